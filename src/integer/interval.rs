//! Interval arithmetic that widens where it would overflow.

use std::ops::Add;

/// The integers from `low` to `high`; a missing end is unbounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

impl Interval {
    pub const ALL: Self = Self { low: None, high: None };

    pub fn point(value: i64) -> Self {
        Self { low: Some(value), high: Some(value) }
    }

    pub fn is_empty(self) -> bool {
        self.low.zip(self.high).is_some_and(|(low, high)| low > high)
    }

    pub fn contains(self, value: i64) -> bool {
        self.low.is_none_or(|low| low <= value) && self.high.is_none_or(|high| value <= high)
    }

    /// The only member, if there is exactly one.
    pub fn constant(self) -> Option<i64> {
        self.low.filter(|_| self.low == self.high)
    }

    /// An interval that holds every member times `factor`.
    pub fn scale(self, factor: i64) -> Self {
        let scaled = |end: Option<i64>| end?.checked_mul(factor);
        match factor {
            0 => Self::point(0),
            1.. => Self { low: scaled(self.low), high: scaled(self.high) },
            _ => Self { low: scaled(self.high), high: scaled(self.low) },
        }
    }

    /// The smallest interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.zip(other.low).map(|(a, b)| a.min(b)),
            high: self.high.zip(other.high).map(|(a, b)| a.max(b)),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { low: self.low.into_iter().chain(other.low).max(), high: self.high.into_iter().chain(other.high).min() }
    }

    /// An interval that holds the values of an affine `form` when each unknown stays in its `ranges`.
    pub fn of_form(form: &[i64], ranges: &[Self]) -> Self {
        let terms = form.iter().zip(ranges).skip(1).filter(|(a, _)| **a != 0);
        terms.fold(Self::point(form[0]), |sum, (&a, range)| sum + range.scale(a))
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |a: Option<i64>, b: Option<i64>| a?.checked_add(b?);
        Self { low: sum(self.low, other.low), high: sum(self.high, other.high) }
    }
}
