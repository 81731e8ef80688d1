//! Cheap simplifications that keep a system's integer points.

use super::elimination::Stop;
use super::system::{Relation, System, sole_unknown};
use super::{Interval, content};

impl System {
    /// Tighten every row and merge the parallel ones.
    pub(super) fn tidy(&mut self) -> Result<(), Stop> {
        // The fingerprint of each row seen so far, or `None` once the row is known to be redundant.
        let mut prints: Vec<Option<i64>> = Vec::with_capacity(self.len());
        for index in 0..self.len() {
            let mut print = self.tighten(index)?.then(|| fingerprint(self.row(index)));
            for (earlier, earlier_print) in prints.iter_mut().enumerate() {
                let Some(own) = print else { break };
                if *earlier_print != Some(own) && *earlier_print != Some(own.wrapping_neg()) {
                    continue;
                }
                match self.merge(earlier, index)? {
                    Some(redundant) if redundant == index => print = None,
                    Some(_) => *earlier_print = None,
                    None => {}
                }
            }
            prints.push(print);
        }
        self.retain(|index, _| prints[index].is_some());
        Ok(())
    }

    /// Divide a row by the gcd of its coefficients, rounding the constant down. Say whether it
    /// constrains anything.
    pub(super) fn tighten(&mut self, index: usize) -> Result<bool, Stop> {
        let equality = self.relations[index] == Relation::Zero;
        let row = self.row_mut(index);
        match content(row[1..].iter().copied()).cast_signed() {
            1 => Ok(true),
            0 if row[0] < 0 || (equality && row[0] != 0) => Err(Stop::Infeasible),
            0 => Ok(false),
            divisor if equality && row[0] % divisor != 0 => Err(Stop::Infeasible),
            divisor => {
                row.iter_mut().for_each(|cell| *cell = cell.div_euclid(divisor));
                Ok(true)
            }
        }
    }

    /// If two rows are parallel and one can stand for both, the index of the other.
    fn merge(&mut self, earlier: usize, later: usize) -> Result<Option<usize>, Stop> {
        let Some(sign) = orientation(self.row(earlier), self.row(later)) else {
            return Ok(None);
        };
        // The value of one row's form where the other's is zero.
        let value = |of: usize, at: usize| i128::from(self.row(of)[0]) - i128::from(sign * self.row(at)[0]);
        let (at_earlier, at_later) = (value(later, earlier), value(earlier, later));
        match (self.relations[earlier], self.relations[later]) {
            (Relation::Zero, Relation::Zero) if at_earlier == 0 => Ok(Some(later)),
            (Relation::Zero, Relation::NonNegative) if at_earlier >= 0 => Ok(Some(later)),
            (Relation::NonNegative, Relation::Zero) if at_later >= 0 => Ok(Some(earlier)),
            (Relation::Zero, _) | (_, Relation::Zero) => Err(Stop::Infeasible),
            _ if sign > 0 => Ok(Some(if at_earlier >= 0 { later } else { earlier })),
            _ if at_earlier < 0 => Err(Stop::Infeasible),
            _ if at_earlier > 0 => Ok(None),
            _ => {
                self.relations[later] = Relation::Zero;
                Ok(Some(earlier))
            }
        }
    }

    /// Drop the inequalities that follow from the bounds on single unknowns. Elimination makes
    /// many of these, and would go on to multiply them.
    pub(super) fn drop_implied_by_bounds(&mut self) -> Result<(), Stop> {
        let ranges = self.simple_bounds();
        let mut needed = Vec::with_capacity(self.len());
        for (relation, row) in self.constraints() {
            let values = Interval::of_form(row, &ranges);
            if values.high.is_some_and(|high| high < 0) {
                return Err(Stop::Infeasible);
            }
            let implied = relation == Relation::NonNegative && values.low >= Some(0);
            needed.push(!implied || sole_unknown(row).is_some());
        }
        self.retain(|index, _| needed[index]);
        Ok(())
    }
}

/// 1 when two forms have the same coefficients, -1 when they have opposite ones.
pub(super) fn orientation(first: &[i64], second: &[i64]) -> Option<i64> {
    let pairs = || first[1..].iter().zip(&second[1..]);
    [1, -1].into_iter().find(|sign| pairs().all(|(a, b)| *a == sign * b))
}

/// A linear hash of the coefficients: opposite forms get opposite fingerprints.
fn fingerprint(form: &[i64]) -> i64 {
    const BASE: i64 = 1_000_003;
    form[1..].iter().fold(0, |hash, &a| hash.wrapping_mul(BASE).wrapping_add(a))
}
