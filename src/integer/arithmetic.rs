//! Checked scalar arithmetic.

use num_integer::Integer;

/// A result does not fit in 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("integer overflow")]
pub struct Overflow;

/// The greatest common divisor of `values`; 0 when they are all zero.
pub fn content(values: impl IntoIterator<Item = i64>) -> u64 {
    let mut divisor = 0;
    for value in values {
        match value.unsigned_abs() {
            0 => {}
            1 => return 1,
            magnitude => divisor = magnitude.gcd(&divisor),
        }
    }
    divisor
}

/// Whether `value` is a multiple of `divisor`. Zero divides only zero.
pub fn divides(divisor: u64, value: i64) -> bool {
    value.unsigned_abs().is_multiple_of(divisor)
}

/// `value` in 64 bits. `i64::MIN` is refused, so that the result can always be negated.
#[inline]
pub(super) fn narrow(value: i128) -> Result<i64, Overflow> {
    match i64::try_from(value) {
        Ok(i64::MIN) | Err(_) => Err(Overflow),
        Ok(value) => Ok(value),
    }
}

/// `a * x + b * y`, for factors `a` and `b` other than `i64::MIN`.
#[inline]
pub(super) fn combine(a: i64, x: i64, b: i64, y: i64) -> Result<i64, Overflow> {
    narrow(i128::from(a) * i128::from(x) + i128::from(b) * i128::from(y))
}

/// The quotient that leaves the smallest remainder, which halves Euclid's steps.
pub(super) fn nearest_quotient(dividend: i128, divisor: i128) -> i128 {
    let (quotient, remainder) = dividend.div_rem(&divisor);
    if remainder.unsigned_abs() > divisor.unsigned_abs() / 2 {
        quotient + remainder.signum() * divisor.signum()
    } else {
        quotient
    }
}
