//! Arithmetic. Integers have 64 bits, and overflow is an error.

use std::cmp::Ordering;

use num_integer::Integer;

use crate::lisp::{Error, FromLisp, IntoLisp, Rest, Result, Value, primitive};
use Number::{Float, Int};

primitive! {
    /// Return the sum of NUMBERS.
    ///
    /// (+ 1 2 0.5) => 3.5
    "+" => fn(numbers: Rest<Number>) -> Result<Number> {
        numbers.0.into_iter().try_fold(Int(0), Number::add)
    }

    /// Subtract OTHERS from NUMBER, or negate it if there are none.
    ///
    /// (- 5 1 2) => 2
    /// (- 5) => -5
    "-" => fn(number: Number, others: Rest<Number>) -> Result<Number> {
        if others.0.is_empty() {
            return number.multiply(Int(-1));
        }
        others.0.into_iter().try_fold(number, Number::subtract)
    }

    /// Return the product of NUMBERS.
    ///
    /// (* 2 3 4) => 24
    "*" => fn(numbers: Rest<Number>) -> Result<Number> {
        numbers.0.into_iter().try_fold(Int(1), Number::multiply)
    }

    /// Divide NUMBER by each divisor. Integers that divide exactly give an integer.
    ///
    /// (list (/ 6 3) (/ 7 2)) => (2 3.5)
    "/" => fn(number: Number, divisor: Number, others: Rest<Number>) -> Result<Number> {
        others.0.into_iter().try_fold(number.divide(divisor)?, Number::divide)
    }

    /// Return the sum of the list NUMBERS.
    ///
    /// (sum '(1 2 3)) => 6
    "sum" => fn(numbers: Vec<Number>) -> Result<Number> {
        numbers.into_iter().try_fold(Int(0), Number::add)
    }

    /// Return the product of the list NUMBERS.
    ///
    /// (product '(2 3)) => 6
    "product" => fn(numbers: Vec<Number>) -> Result<Number> {
        numbers.into_iter().try_fold(Int(1), Number::multiply)
    }

    /// Return NUMBER plus one.
    ///
    /// (1+ 1) => 2
    "1+" => fn(number: Number) -> Result<Number> {
        number.add(Int(1))
    }

    /// Return NUMBER minus one.
    ///
    /// (1- 1) => 0
    "1-" => fn(number: Number) -> Result<Number> {
        number.subtract(Int(1))
    }

    /// Divide, rounding towards zero as Fortran does.
    ///
    /// (quotient -7 2) => -3
    "quotient" => fn(number: i64, divisor: i64) -> Result<i64> {
        divide_with(number, divisor, |a, b| a / b)
    }

    /// Return what quotient leaves over, which has the sign of NUMBER.
    ///
    /// (remainder -7 2) => -1
    "remainder" => fn(number: i64, divisor: i64) -> Result<i64> {
        divide_with(number, divisor, |a, b| a % b)
    }

    /// Return what floor-div leaves over, which has the sign of DIVISOR.
    ///
    /// (mod -7 2) => 1
    "mod" => fn(number: i64, divisor: i64) -> Result<i64> {
        divide_with(number, divisor, |a, b| a.mod_floor(&b))
    }

    /// Divide, rounding down.
    ///
    /// (floor-div -7 2) => -4
    "floor-div" => fn(number: i64, divisor: i64) -> Result<i64> {
        divide_with(number, divisor, |a, b| Integer::div_floor(&a, &b))
    }

    /// Divide, rounding up.
    ///
    /// (ceiling-div 7 2) => 4
    "ceiling-div" => fn(number: i64, divisor: i64) -> Result<i64> {
        divide_with(number, divisor, |a, b| Integer::div_ceil(&a, &b))
    }

    /// Return NUMBER without its sign.
    ///
    /// (abs -2) => 2
    "abs" => fn(number: Number) -> Result<Number> {
        if number.float() < 0.0 { number.multiply(Int(-1)) } else { Ok(number) }
    }

    /// Return -1, 0 or 1 as NUMBER is negative, zero or positive.
    ///
    /// (sign -2.5) => -1
    "sign" => fn(number: f64) -> Result<i64> {
        Ok(i64::from(number > 0.0) - i64::from(number < 0.0))
    }

    /// Return the least of the numbers.
    ///
    /// (min 2 1 3) => 1
    "min" => fn(number: Number, others: Rest<Number>) -> Result<Number> {
        Ok(others.0.into_iter().fold(number, |a, b| if b.order(a).is_lt() { b } else { a }))
    }

    /// Return the greatest of the numbers.
    ///
    /// (max 2 1 3) => 3
    "max" => fn(number: Number, others: Rest<Number>) -> Result<Number> {
        Ok(others.0.into_iter().fold(number, |a, b| if b.order(a).is_gt() { b } else { a }))
    }

    /// Return the greatest common divisor of INTEGERS, or 0 for none.
    ///
    /// (gcd 12 -18) => 6
    "gcd" => fn(integers: Rest<i64>) -> Result<i64> {
        narrow(integers.0.into_iter().fold(0, |a: i128, b| a.gcd(&b.into())))
    }

    /// Return the least common multiple of INTEGERS.
    ///
    /// (lcm 4 6) => 12
    "lcm" => fn(integers: Rest<i64>) -> Result<i64> {
        integers.0.into_iter().try_fold(1, |a, b| narrow(i128::from(a).lcm(&b.into())))
    }

    /// Raise BASE to POWER. An integer to a non-negative integer power is an integer.
    ///
    /// (list (expt 2 10) (expt 2 -1)) => (1024 0.5)
    "expt" => fn(base: Number, power: Number) -> Result<Number> {
        match (base, power) {
            (Int(base), Int(power @ 0..)) => {
                // Past 64 only the parity of the power can matter.
                let power = power.min(64 + power % 2) as u32;
                base.checked_pow(power).map(Int).ok_or_else(overflow)
            }
            _ => real(base.float().powf(power.float())),
        }
    }

    /// Return the square root of NUMBER, as a float.
    ///
    /// (sqrt 9) => 3.0
    "sqrt" => fn(number: f64) -> Result<Number> {
        real(number.sqrt())
    }

    /// Return the logarithm of NUMBER, natural unless BASE is given.
    ///
    /// (log 4 2) => 2.0
    "log" => fn(number: f64, base: Option<f64>) -> Result<Number> {
        real(base.map_or(number.ln(), |base| number.log(base)))
    }

    /// Return the greatest integer that is not above NUMBER.
    ///
    /// (floor -1.5) => -2
    "floor" => fn(number: Number) -> Result<i64> {
        number.to_integer(f64::floor)
    }

    /// Return the least integer that is not below NUMBER.
    ///
    /// (ceiling 1.5) => 2
    "ceiling" => fn(number: Number) -> Result<i64> {
        number.to_integer(f64::ceil)
    }

    /// Return the nearest integer, with halves away from zero.
    ///
    /// (round 2.5) => 3
    "round" => fn(number: Number) -> Result<i64> {
        number.to_integer(f64::round)
    }

    /// Return NUMBER as a float.
    ///
    /// (float 2) => 2.0
    "float" => fn(number: f64) -> Result<f64> {
        Ok(number)
    }

    /// Whether all the numbers have the same value.
    ///
    /// (= 1 1.0) => t
    "=" => fn(a: Number, b: Number, others: Rest<Number>) -> Result<bool> {
        Ok(chain(a, b, others, Ordering::is_eq))
    }

    /// Whether A and B have different values.
    ///
    /// (/= 1 2) => t
    "/=" => fn(a: Number, b: Number) -> Result<bool> {
        Ok(a.order(b).is_ne())
    }

    /// Whether each number is less than the next.
    ///
    /// (< 1 2 2) => nil
    "<" => fn(a: Number, b: Number, others: Rest<Number>) -> Result<bool> {
        Ok(chain(a, b, others, Ordering::is_lt))
    }

    /// Whether no number is greater than the next.
    ///
    /// (<= 1 2 2) => t
    "<=" => fn(a: Number, b: Number, others: Rest<Number>) -> Result<bool> {
        Ok(chain(a, b, others, Ordering::is_le))
    }

    /// Whether each number is greater than the next.
    ///
    /// (> 3 2 1) => t
    ">" => fn(a: Number, b: Number, others: Rest<Number>) -> Result<bool> {
        Ok(chain(a, b, others, Ordering::is_gt))
    }

    /// Whether no number is less than the next.
    ///
    /// (>= 2 2 3) => nil
    ">=" => fn(a: Number, b: Number, others: Rest<Number>) -> Result<bool> {
        Ok(chain(a, b, others, Ordering::is_ge))
    }

    /// Whether NUMBER is zero.
    ///
    /// (zero? 0.0) => t
    "zero?" => fn(number: f64) -> Result<bool> {
        Ok(number == 0.0)
    }

    /// Whether NUMBER is above zero.
    ///
    /// (positive? 0) => nil
    "positive?" => fn(number: f64) -> Result<bool> {
        Ok(number > 0.0)
    }

    /// Whether NUMBER is below zero.
    ///
    /// (negative? -1) => t
    "negative?" => fn(number: f64) -> Result<bool> {
        Ok(number < 0.0)
    }

    /// Whether INTEGER is even.
    ///
    /// (even? -2) => t
    "even?" => fn(integer: i64) -> Result<bool> {
        Ok(integer.is_even())
    }

    /// Whether INTEGER is odd.
    ///
    /// (odd? -1) => t
    "odd?" => fn(integer: i64) -> Result<bool> {
        Ok(integer.is_odd())
    }
}

#[derive(Clone, Copy)]
enum Number {
    Int(i64),
    Float(f64),
}

impl FromLisp<'_> for Number {
    fn expected() -> String {
        "a number".into()
    }

    fn from_lisp(value: &Value) -> Option<Number> {
        match value {
            Value::Int(number) => Some(Int(*number)),
            Value::Float(number) => Some(Float(*number)),
            _ => None,
        }
    }
}

impl IntoLisp for Number {
    fn into_lisp(self) -> Value {
        match self {
            Int(number) => Value::Int(number),
            Float(number) => Value::Float(number),
        }
    }
}

impl Number {
    fn float(self) -> f64 {
        match self {
            Int(number) => number as f64,
            Float(number) => number,
        }
    }

    fn combine(
        self,
        other: Number,
        exact: fn(i64, i64) -> Option<i64>,
        inexact: fn(f64, f64) -> f64,
    ) -> Result<Number> {
        match (self, other) {
            (Int(a), Int(b)) => exact(a, b).map(Int).ok_or_else(overflow),
            _ => real(inexact(self.float(), other.float())),
        }
    }

    fn add(self, other: Number) -> Result<Number> {
        self.combine(other, i64::checked_add, |a, b| a + b)
    }

    fn subtract(self, other: Number) -> Result<Number> {
        self.combine(other, i64::checked_sub, |a, b| a - b)
    }

    fn multiply(self, other: Number) -> Result<Number> {
        self.combine(other, i64::checked_mul, |a, b| a * b)
    }

    fn divide(self, other: Number) -> Result<Number> {
        match (self, other) {
            _ if other.float() == 0.0 => Err(division_by_zero()),
            (Int(a), Int(b)) if a.wrapping_rem(b) != 0 => real(a as f64 / b as f64),
            _ => self.combine(other, i64::checked_div, |a, b| a / b),
        }
    }

    fn order(self, other: Number) -> Ordering {
        match (self, other) {
            (Int(a), Int(b)) => a.cmp(&b),
            _ => self.float().partial_cmp(&other.float()).unwrap_or(Ordering::Equal),
        }
    }

    fn to_integer(self, rounding: fn(f64) -> f64) -> Result<i64> {
        match self {
            Int(number) => Ok(number),
            Float(number) => narrow(rounding(number) as i128),
        }
    }
}

fn overflow() -> Error {
    Error::new("integer overflow")
}

fn division_by_zero() -> Error {
    Error::new("division by zero")
}

fn narrow(number: i128) -> Result<i64> {
    number.try_into().map_err(|_| overflow())
}

fn real(number: f64) -> Result<Number> {
    if number.is_finite() { Ok(Float(number)) } else { Err(Error::new("the result is not a finite number")) }
}

fn divide_with(number: i64, divisor: i64, division: fn(i128, i128) -> i128) -> Result<i64> {
    if divisor == 0 { Err(division_by_zero()) } else { narrow(division(number.into(), divisor.into())) }
}

fn chain(a: Number, b: Number, others: Rest<Number>, holds: fn(Ordering) -> bool) -> bool {
    [a, b].into_iter().chain(others.0).is_sorted_by(|a, b| holds(a.order(*b)))
}
