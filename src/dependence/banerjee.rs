//! Banerjee's test: does the constant lie between the extreme values of the subscript difference?

use super::Direction;
use crate::integer::{Interval, Relation, System};

/// One loop's share, `source * i - sink * j`, of a dependence equation.
#[derive(Clone, Copy, Debug)]
pub struct LoopTerm {
    pub source: i64,
    pub sink: i64,
    /// The values that both `i` and `j` range over.
    pub bounds: Interval,
    /// How `i` compares with `j`; `None` leaves them unrelated.
    pub direction: Option<Direction>,
}

/// Whether the sum of `terms` may equal `constant`.
pub fn banerjee_test(terms: &[LoopTerm], constant: i64) -> bool {
    let total = terms.iter().try_fold(Interval::point(0), |sum, term| Some(sum + term.values()?));
    total.is_some_and(|total| total.contains(constant))
}

/// The same test on a whole system: whether each constraint can hold within the constant bounds.
pub(super) fn bounds_test(system: &System) -> bool {
    let ranges = system.simple_bounds();
    !ranges.iter().any(|range| range.is_empty())
        && system.constraints().all(|(relation, form)| {
            let values = Interval::of_form(form, &ranges);
            match relation {
                Relation::Zero => values.contains(0),
                Relation::NonNegative => values.high.is_none_or(|high| high >= 0),
            }
        })
}

impl LoopTerm {
    /// Bounds on the term; `None` when no pair of iterations has the direction.
    fn values(&self) -> Option<Interval> {
        let is_ordered = matches!(self.direction, Some(Direction::Less | Direction::Greater));
        if self.bounds.is_empty() || (is_ordered && self.bounds.constant().is_some()) {
            return None;
        }
        Some(self.extremes().unwrap_or(Interval::ALL))
    }

    /// `None` on overflow.
    fn extremes(&self) -> Option<Interval> {
        let (a, b) = (self.source, self.sink.checked_neg()?);
        match self.direction {
            None => Some(self.bounds.scale(a) + self.bounds.scale(b)),
            Some(Direction::Equal) => Some(self.bounds.scale(a.checked_add(b)?)),
            Some(Direction::Less) => ordered_extremes(a, b, self.bounds),
            Some(Direction::Greater) => ordered_extremes(b, a, self.bounds),
        }
    }
}

/// Bounds on `a * x + b * y` for `x < y`. The region is a triangle, perhaps an endless one, so
/// the extremes lie on its edges: `y = x + 1`, `x = low` and `y = high`.
fn ordered_extremes(a: i64, b: i64, bounds: Interval) -> Option<Interval> {
    let Interval { low, high } = bounds;
    let xs = Interval { low, high: high.and_then(|high| high.checked_sub(1)) };
    let ys = Interval { low: low.map(|low| low.saturating_add(1)), high };
    let diagonal = xs.scale(a.checked_add(b)?) + Interval::point(b);
    let edge = match (low, high) {
        (Some(low), _) => Interval::point(low).scale(a) + ys.scale(b),
        (None, Some(high)) => xs.scale(a) + Interval::point(high).scale(b),
        (None, None) => Interval { low: Some(1), high: None }.scale(b),
    };
    Some(diagonal.hull(edge))
}
