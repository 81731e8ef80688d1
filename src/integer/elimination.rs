//! Removing unknowns from a system: by equalities, and by Fourier-Motzkin elimination.
//!
//! `kept` marks, by column, the unknowns that have to stay; columns past its end may go.

use super::Overflow;
use super::arithmetic::{combine, narrow, nearest_quotient};
use super::system::{Relation, System, unknowns_of};

/// The work allowed for one question, in cells visited.
const WORK_LIMIT: usize = 4_000_000;
/// The most rows that eliminating one unknown may create.
const ROW_LIMIT: usize = 600;
/// From this many new rows on, a search for redundant ones pays.
const PRUNING_THRESHOLD: usize = 8;

/// Why work on a system ended early. The system is then left in no useful state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Infeasible,
    GaveUp,
}

impl From<Overflow> for Stop {
    fn from(_: Overflow) -> Self {
        Self::GaveUp
    }
}

/// Work is counted, not timed, so that answers are the same on every machine.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn new() -> Self {
        Self(WORK_LIMIT)
    }

    /// Pay for a pass over `system`, which includes comparing its rows in pairs.
    pub(super) fn charge(&mut self, system: &System) -> Result<(), Stop> {
        self.0 = self.0.saturating_sub(system.len() * (system.width + system.len() / 8));
        if self.is_spent() { Err(Stop::GaveUp) } else { Ok(()) }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shadow {
    /// Holds wherever a real value of the unknown exists.
    Real,
    /// Holds where the bounds are so far apart that an integer must lie between them.
    Dark,
}

/// The inequalities that bound an unknown from one side.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    rows: usize,
    pub(super) largest_coefficient: i64,
}

/// How an unknown occurs in a system.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) lower: Side,
    pub(super) upper: Side,
    in_equality: bool,
}

impl Usage {
    /// Whether the real and the dark shadow are the same.
    fn is_exact(self) -> bool {
        self.lower.largest_coefficient <= 1 || self.upper.largest_coefficient <= 1
    }

    pub(super) fn is_affordable(self) -> bool {
        self.pairs() <= ROW_LIMIT
    }

    fn pairs(self) -> usize {
        self.lower.rows * self.upper.rows
    }

    fn is_only_bounded(self) -> bool {
        !self.in_equality && self.lower.rows + self.upper.rows > 0
    }
}

fn is_kept(kept: &[bool], column: usize) -> bool {
    kept.get(column) == Some(&true)
}

impl System {
    /// Eliminate all that can go without changing the integer points of the kept unknowns.
    /// Return the best candidate among the unknowns that inequalities still hold.
    ///
    /// An unknown may also stay behind in a single equality, which then states a stride.
    pub(super) fn reduce(&mut self, kept: &[bool], budget: &mut Budget) -> Result<Option<(usize, Usage)>, Stop> {
        let mut usages = Vec::new();
        loop {
            budget.charge(self)?;
            self.eliminate_equalities(kept)?;
            self.tidy()?;
            if self.next_equality(kept).is_some() {
                continue;
            }
            self.drop_one_sided(kept, &mut usages);
            let candidates = usages.iter().copied().enumerate();
            let best = candidates
                .filter(|&(column, usage)| usage.is_only_bounded() && !is_kept(kept, column))
                .min_by_key(|(_, usage)| (!usage.is_exact(), usage.pairs()));
            match best {
                Some((column, usage)) if usage.is_exact() && usage.is_affordable() => {
                    self.cast_shadow(column, Shadow::Real)?;
                }
                _ => return Ok(best),
            }
        }
    }

    /// Drop the rows that some unknown can satisfy by going far enough in one direction.
    /// `usages` is left describing the rest.
    pub(super) fn drop_one_sided(&mut self, kept: &[bool], usages: &mut Vec<Usage>) {
        loop {
            self.survey(usages);
            let is_free = |column: usize| {
                let usage = usages[column];
                usage.is_only_bounded() && usage.pairs() == 0 && !is_kept(kept, column)
            };
            if !(1..self.width).any(is_free) {
                return;
            }
            self.retain(|_, row| !unknowns_of(row).any(is_free));
        }
    }

    fn survey(&self, usages: &mut Vec<Usage>) {
        usages.clear();
        usages.resize(self.width, Usage::default());
        for (relation, row) in self.constraints() {
            for column in unknowns_of(row) {
                let usage = &mut usages[column];
                usage.in_equality |= relation == Relation::Zero;
                let side = if row[column] > 0 { &mut usage.lower } else { &mut usage.upper };
                side.rows += 1;
                side.largest_coefficient = side.largest_coefficient.max(row[column].abs());
            }
        }
    }

    /// Replace the inequalities on `column`, which no equality holds, by their pairwise combinations.
    pub(super) fn cast_shadow(&mut self, column: usize, shadow: Shadow) -> Result<(), Stop> {
        let (rows, width) = (self.len(), self.width);
        for lower in 0..rows {
            let a = self.row(lower)[column];
            if a <= 0 {
                continue;
            }
            for upper in 0..rows {
                let b = -self.row(upper)[column];
                if b <= 0 {
                    continue;
                }
                let start = self.cells.len();
                self.push_blank(Relation::NonNegative);
                let (old, new) = self.cells.split_at_mut(start);
                let pairs = old[lower * width..].iter().zip(&old[upper * width..]);
                for (cell, (&x, &y)) in new.iter_mut().zip(pairs) {
                    *cell = combine(b, x, a, y)?;
                }
                if shadow == Shadow::Dark {
                    new[0] = combine(1, new[0], 1 - a, b - 1)?;
                }
            }
        }
        let created = self.len() - rows;
        self.retain(|_, row| row[column] == 0);
        if created >= PRUNING_THRESHOLD {
            self.drop_implied_by_bounds()?;
        }
        Ok(())
    }

    fn eliminate_equalities(&mut self, kept: &[bool]) -> Result<(), Stop> {
        while let Some(index) = self.next_equality(kept) {
            self.tighten(index)?;
            let column = self.isolate(index, kept)?;
            self.substitute(index, column)?;
            if self.row(index)[column].abs() == 1 {
                self.retain(|other, _| other != index);
            }
        }
        Ok(())
    }

    /// The equality with the smallest coefficient to solve for. Finished strides are passed over.
    fn next_equality(&self, kept: &[bool]) -> Option<usize> {
        let mut best: Option<(i64, usize)> = None;
        for index in (0..self.len()).filter(|&index| self.relations[index] == Relation::Zero) {
            let row = self.row(index);
            let Some(column) = smallest_unknown(row, kept) else {
                continue;
            };
            let candidate = (row[column].abs(), index);
            if candidate.0 == 1 {
                return Some(index);
            }
            let is_stride = removable(row, kept).count() == 1
                && self.constraints().filter(|(_, row)| row[column] != 0).count() == 1;
            if !is_stride && best.is_none_or(|best| candidate < best) {
                best = Some(candidate);
            }
        }
        best.map(|(_, index)| index)
    }

    /// Change variables, by Euclid's algorithm on columns, until the equality has a removable
    /// unknown with a unit coefficient or only one removable unknown. Return its column.
    fn isolate(&mut self, index: usize, kept: &[bool]) -> Result<usize, Overflow> {
        loop {
            let row = self.row(index);
            let pivot = smallest_unknown(row, kept).expect("the equality has a removable unknown");
            if row[pivot].abs() == 1 || removable(row, kept).count() == 1 {
                return Ok(pivot);
            }
            for column in (1..self.width).filter(|&c| c != pivot && !is_kept(kept, c)) {
                let row = self.row(index);
                let quotient = narrow(nearest_quotient(row[column].into(), row[pivot].into()))?;
                for row in self.cells.chunks_exact_mut(self.width) {
                    row[column] = combine(1, row[column], -quotient, row[pivot])?;
                }
            }
        }
    }

    /// Clear `column` from every other row with multiples of the equality at `index`.
    fn substitute(&mut self, index: usize, column: usize) -> Result<(), Overflow> {
        let width = self.width;
        let (before, rest) = self.cells.split_at_mut(index * width);
        let (equality, after) = rest.split_at_mut(width);
        let pivot = equality[column];
        for row in before.chunks_exact_mut(width).chain(after.chunks_exact_mut(width)) {
            let factor = -pivot.signum() * row[column];
            if factor != 0 {
                for (cell, &step) in row.iter_mut().zip(&*equality) {
                    *cell = combine(pivot.abs(), *cell, factor, step)?;
                }
            }
        }
        Ok(())
    }
}

/// The unknowns of `form` that are not kept.
pub(super) fn removable(form: &[i64], kept: &[bool]) -> impl Iterator<Item = usize> {
    unknowns_of(form).filter(|&column| !is_kept(kept, column))
}

fn smallest_unknown(form: &[i64], kept: &[bool]) -> Option<usize> {
    removable(form, kept).min_by_key(|&column| form[column].abs())
}
