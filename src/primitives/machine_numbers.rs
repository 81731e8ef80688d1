//! Fortran's arithmetic, where Lisp's own differs, for the executor.

use super::programs::Name;
use crate::lisp::{Error, Result, primitive};

primitive! {
    /// Return NUMBER rounded to single precision.
    "round-to-single" => fn(number: f64) -> Result<f64> {
        finite(f64::from(number as f32))
    }

    /// Return the function NAME of X and, if it takes two arguments, Y; nil if there is no such function.
    "real-function" => fn(name: Name, x: f64, y: Option<f64>) -> Result<Option<f64>> {
        let value = match (name.0.as_str(), y) {
            ("sqrt", None) => x.sqrt(),
            ("exp", None) => x.exp(),
            ("log", None) => x.ln(),
            ("log10", None) => x.log10(),
            ("sin", None) => x.sin(),
            ("cos", None) => x.cos(),
            ("tan", None) => x.tan(),
            ("asin", None) => x.asin(),
            ("acos", None) => x.acos(),
            ("atan", None) => x.atan(),
            ("sinh", None) => x.sinh(),
            ("cosh", None) => x.cosh(),
            ("tanh", None) => x.tanh(),
            ("asinh", None) => x.asinh(),
            ("acosh", None) => x.acosh(),
            ("atanh", None) => x.atanh(),
            ("aint", None) => x.trunc(),
            ("anint", None) => x.round(),
            ("atan2", Some(y)) => x.atan2(y),
            ("hypot", Some(y)) => x.hypot(y),
            ("mod", Some(y)) => x % y,
            ("**", Some(y)) => x.powf(y),
            _ => return Ok(None),
        };
        finite(value).map(Some)
    }

    /// Return the function NAME of the bits of A and B: iand, ior or ieor.
    "bit-function" => fn(name: Name, a: i64, b: i64) -> Result<i64> {
        match name.0.as_str() {
            "iand" => Ok(a & b),
            "ior" => Ok(a | b),
            "ieor" => Ok(a ^ b),
            other => Err(Error::new(format!("there is no bit function {other}"))),
        }
    }

    /// Return the integer A of WIDTH bits, shifted left by COUNT or right by minus that. Zeros come in.
    "shifted-bits" => fn(a: i64, count: i64, width: u32) -> Result<i64> {
        let spare = i64::BITS.checked_sub(width).filter(|_| width > 0).ok_or_else(|| Error::new("no such width"))?;
        let (bits, distance) = (a.cast_unsigned() << spare, u32::try_from(count.unsigned_abs()).unwrap_or(u32::MAX));
        let shifted = if count < 0 { bits.unbounded_shr(distance) } else { bits.unbounded_shl(distance) };
        Ok(shifted.cast_signed() >> spare)
    }

    /// Return X with DIGITS after the point, and as `1.5e3` if it is to be SCIENTIFIC.
    "real-digits" => fn(x: f64, digits: usize, scientific: bool) -> Result<String> {
        let digits = digits.min(u16::MAX.into());
        Ok(if scientific { format!("{x:.digits$e}") } else { format!("{x:.digits$}") })
    }

    /// Return the code of the first character of TEXT, or nil.
    "character-code" => fn(text: &str) -> Result<Option<i64>> {
        Ok(text.chars().next().map(|character| u32::from(character).into()))
    }

    /// Return the string of the one character with CODE.
    "code-character" => fn(code: u32) -> Result<String> {
        char::from_u32(code).map(String::from).ok_or_else(|| Error::new(format!("no character has the code {code}")))
    }
}

fn finite(value: f64) -> Result<f64> {
    value.is_finite().then_some(value).ok_or_else(|| Error::verbatim("the result is not a finite number"))
}
