//! Integer feasibility by Pugh's Omega test.

use super::arithmetic::narrow;
use super::elimination::{Budget, Shadow, Stop, Usage};
use super::system::{Relation, System};
use super::tidy::orientation;

/// A split into so few cases is cheaper than casting two shadows first.
const FEW_CASES: i128 = 12;
/// Each level removes an unknown; the limit keeps the recursion within a small stack.
const DEPTH_LIMIT: usize = 100;

/// Whether a system has an integer solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feasibility {
    Infeasible,
    Feasible,
    /// The work budget ran out, or a coefficient overflowed.
    Unknown,
}

/// The cases "the form of `row` equals v", for v in `0..values`.
#[derive(Clone, Copy)]
struct Cases {
    row: usize,
    values: i128,
}

impl System {
    pub fn feasibility(&self) -> Feasibility {
        self.clone().into_feasibility()
    }

    /// Parts that share no unknown are solved apart, each with a budget of its own.
    pub fn into_feasibility(mut self) -> Feasibility {
        self.drop_one_sided(&[], &mut Vec::new());
        if self.len() == 0 {
            return Feasibility::Feasible;
        }
        let mut answer = Feasibility::Feasible;
        for part in self.components() {
            match part.solve(&mut Budget::new(), 0) {
                Ok(()) => {}
                Err(Stop::Infeasible) => return Feasibility::Infeasible,
                Err(Stop::GaveUp) => answer = Feasibility::Unknown,
            }
        }
        answer
    }

    /// `Ok` when there is a solution.
    fn solve(mut self, budget: &mut Budget, depth: usize) -> Result<(), Stop> {
        let Some((column, usage)) = self.reduce(&[], budget)? else {
            return Ok(());
        };
        if depth == DEPTH_LIMIT {
            return Err(Stop::GaveUp);
        }
        let slab = self.narrowest_slab();
        if !usage.is_affordable() || slab.is_some_and(|slab| slab.values <= FEW_CASES) {
            return self.solve_cases(&[slab.ok_or(Stop::GaveUp)?], budget, depth);
        }
        let mut solve_shadow = |shadow| {
            let mut system = self.clone();
            system.cast_shadow(column, shadow)?;
            system.solve(budget, depth + 1)
        };
        let dark = solve_shadow(Shadow::Dark);
        if dark.is_ok() {
            return Ok(());
        }
        if solve_shadow(Shadow::Real) == Err(Stop::Infeasible) {
            return Err(Stop::Infeasible);
        }
        let splinters = self.splinters(column, usage);
        match slab {
            // A slab covers every solution, splinters only those outside the dark shadow.
            Some(slab) if slab.values <= count(&splinters) || dark == Err(Stop::GaveUp) => {
                self.solve_cases(&[slab], budget, depth)
            }
            _ => match self.solve_cases(&splinters, budget, depth) {
                Err(Stop::Infeasible) => dark,
                answer => answer,
            },
        }
    }

    fn solve_cases(&self, cases: &[Cases], budget: &mut Budget, depth: usize) -> Result<(), Stop> {
        let mut failure = Stop::Infeasible;
        for &Cases { row, values } in cases {
            for value in 0..values {
                let mut case = self.clone();
                case.relations[row] = Relation::Zero;
                case.row_mut(row)[0] = narrow(i128::from(self.row(row)[0]) - value)?;
                match case.solve(budget, depth + 1) {
                    Ok(()) => return Ok(()),
                    Err(Stop::GaveUp) if budget.is_spent() => return Err(Stop::GaveUp),
                    Err(Stop::GaveUp) => failure = Stop::GaveUp,
                    Err(Stop::Infeasible) => {}
                }
            }
        }
        Err(failure)
    }

    /// A solution outside the dark shadow lies close to one of the unknown's lower bounds, and
    /// likewise to an upper one. Take the side with fewer planes to try.
    fn splinters(&self, column: usize, usage: Usage) -> Vec<Cases> {
        let side = |sign: i64, opposite: i64| -> Vec<Cases> {
            let m = i128::from(opposite);
            (0..self.len())
                .map(|row| (row, i128::from(sign * self.row(row)[column])))
                .filter(|&(_, a)| a > 0)
                .map(|(row, a)| Cases { row, values: (a * m - a - m).div_euclid(m) + 1 })
                .collect()
        };
        let lower = side(1, usage.upper.largest_coefficient);
        let upper = side(-1, usage.lower.largest_coefficient);
        if count(&lower) <= count(&upper) { lower } else { upper }
    }

    /// The form with the fewest values between two opposite inequalities.
    fn narrowest_slab(&self) -> Option<Cases> {
        let pairs = (0..self.len()).flat_map(|row| (0..row).map(move |other| (row, other)));
        pairs
            .filter(|&(row, other)| orientation(self.row(row), self.row(other)) == Some(-1))
            .map(|(row, other)| Cases {
                row,
                values: i128::from(self.row(row)[0]) + i128::from(self.row(other)[0]) + 1,
            })
            .min_by_key(|cases| cases.values)
    }
}

fn count(cases: &[Cases]) -> i128 {
    cases.iter().map(|cases| cases.values).sum()
}
