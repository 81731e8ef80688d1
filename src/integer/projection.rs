//! What a system says about some of its unknowns: projections, images and ranges.

use super::elimination::{Budget, Shadow, Stop, removable};
use super::system::{Relation, System};
use super::{Feasibility, Interval, Overflow};

/// Where to look for a bound that a projection lost by dropping constraints.
const FAR: i64 = 1 << 24;

/// `system` holds at every projected point, and nowhere else if `exact`.
#[derive(Debug)]
pub struct Projection {
    pub system: System,
    pub exact: bool,
}

impl System {
    /// Eliminate the unknowns whose column `kept` does not mark. `None` when there is no solution.
    pub fn project(&self, kept: &[bool]) -> Option<Projection> {
        let projection = self.shadow(kept, Self::is_inside_dark_shadow)?;
        let witness = if projection.exact { &projection.system } else { self };
        (witness.feasibility() != Feasibility::Infeasible).then_some(projection)
    }

    /// A system whose first unknowns take exactly the values that `forms` take on this one.
    /// It is as small as exact elimination makes it, and so cheap to question many times.
    pub fn image(&self, forms: &[Vec<i64>]) -> Result<Self, Overflow> {
        let graph = self.with_values_of(forms)?;
        let mut image = graph.clone();
        Ok(match image.reduce(&vec![true; forms.len() + 1], &mut Budget::new()) {
            Ok(_) => image.without_unused_columns(forms.len()),
            Err(Stop::Infeasible) => Self::contradiction(forms.len()),
            Err(Stop::GaveUp) => graph,
        })
    }

    /// Bounds on the values of `form`, the tightest ones within the budget. `None` when there is
    /// no solution.
    pub fn range(&self, form: &[i64]) -> Result<Option<Interval>, Overflow> {
        Ok(self.with_values_of(&[form])?.range_of_unknown(1))
    }

    /// As [`Self::range`], for the unknown in `column`.
    pub fn range_of_unknown(&self, column: usize) -> Option<Interval> {
        let kept: Vec<bool> = (0..=column).map(|other| other == column).collect();
        let Projection { system, exact } = self.shadow(&kept, |_, _, _| false)?;
        let outer = system.simple_bounds()[column];
        if exact {
            return Some(outer);
        }
        match self.feasibility() {
            Feasibility::Infeasible => None,
            Feasibility::Unknown => Some(outer),
            Feasibility::Feasible => {
                let is_beyond = |low, high| {
                    let outside = self.restricted(column, Interval { low, high });
                    outside.into_feasibility() == Feasibility::Infeasible
                };
                let low = outer.low.or_else(|| is_beyond(None, Some(-FAR)).then_some(-FAR));
                let high = outer.high.or_else(|| is_beyond(Some(FAR), None).then_some(FAR));
                Some(Interval {
                    low: low.map(|low| advance(low, 1, |x| is_beyond(None, Some(x)))),
                    high: high.map(|high| advance(high, -1, |x| is_beyond(Some(x), None))),
                })
            }
        }
    }

    /// Project by real shadows. `is_exact(before, column, after)` may vouch for a doubtful step.
    fn shadow(&self, kept: &[bool], is_exact: ExactnessCheck) -> Option<Projection> {
        match self.clone().into_shadow(kept, is_exact) {
            Ok(projection) => Some(projection),
            Err(Stop::Infeasible) => None,
            Err(Stop::GaveUp) => {
                let mut system = self.filtered(|_, row| removable(row, kept).next().is_none());
                system.tidy().ok()?;
                Some(Projection { system, exact: false })
            }
        }
    }

    fn into_shadow(mut self, kept: &[bool], is_exact: ExactnessCheck) -> Result<Projection, Stop> {
        let mut budget = Budget::new();
        let mut exact = true;
        while let Some((column, usage)) = self.reduce(kept, &mut budget)? {
            if usage.is_affordable() {
                let before = self.clone();
                self.cast_shadow(column, Shadow::Real)?;
                exact = exact && is_exact(&before, column, &self);
            } else {
                self.retain(|_, row| row[column] == 0);
                exact = false;
            }
        }
        let lost_stride = self.retain(|_, row| removable(row, kept).next().is_none());
        Ok(Projection { system: self, exact: exact && !lost_stride })
    }

    /// The true projection lies between the two shadows, so it is known when they coincide.
    fn is_inside_dark_shadow(&self, column: usize, real: &Self) -> bool {
        let mut dark = self.clone();
        dark.cast_shadow(column, Shadow::Dark).is_ok() && real.implies(&dark)
    }

    /// The same system after new first unknowns, one equal to each of `forms`.
    fn with_values_of(&self, forms: &[impl AsRef<[i64]>]) -> Result<Self, Overflow> {
        let added = forms.len();
        let mut system = Self::with_capacity(self.unknowns() + added, self.len() + added);
        let mut push_shifted = |relation, form: &[i64]| {
            let row = system.push_blank(relation);
            row[0] = form[0];
            row[added + 1..added + form.len()].copy_from_slice(&form[1..]);
        };
        for form in forms.iter().map(AsRef::as_ref) {
            if form.contains(&i64::MIN) {
                return Err(Overflow);
            }
            push_shifted(Relation::Zero, form);
        }
        for (relation, row) in self.constraints() {
            push_shifted(relation, row);
        }
        for index in 0..added {
            system.row_mut(index)[index + 1] = -1;
        }
        Ok(system)
    }

    fn without_unused_columns(&self, leading: usize) -> Self {
        let is_used = |column: usize| self.constraints().any(|(_, row)| row[column] != 0);
        let columns: Vec<usize> = (0..self.width).filter(|&c| c <= leading || is_used(c)).collect();
        let rows = self.constraints();
        Self {
            width: columns.len(),
            cells: rows.flat_map(|(_, row)| columns.iter().map(|&column| row[column])).collect(),
            relations: self.relations.clone(),
        }
    }
}

type ExactnessCheck = fn(&System, usize, &System) -> bool;

/// Move a sound `bound` inwards, in direction `sign`, past all values that are proved to be
/// beyond the range. Steps double until one fails, and then halve.
fn advance(mut bound: i64, sign: i64, is_beyond: impl Fn(i64) -> bool) -> i64 {
    let (mut step, mut growing) = (1_i64, true);
    while step > 0 {
        match bound.checked_add(sign * step).filter(|next| is_beyond(next - sign)) {
            Some(next) => bound = next,
            None => growing = false,
        }
        step = if growing { step.saturating_mul(2) } else { step / 2 };
    }
    bound
}
