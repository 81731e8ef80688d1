//! The values of constant expressions, and the operations on them. None means not known.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::fortran::symbol::Type;
use crate::fortran::tree::{BinaryOperator, Name};

/// A larger constant array is not worked out.
pub const MAX_ELEMENTS: usize = 4096;
/// How far, relatively, an inexact real is taken to be from the compiler's value at most.
const DOUBT: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// With its kind.
    Integer(i64, i64),
    Real(Real),
    Logical(bool),
    Character(String),
    /// In element order.
    Array(Arc<[Value]>),
    /// The components of a structure whose values are known.
    Record(Arc<[(Name, Value)]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Real {
    pub value: f64,
    pub kind: i64,
    /// Whether the compiler, which rounds every step correctly, has this very value.
    pub exact: bool,
}

impl Real {
    /// `value` rounded to `kind`. Of the kinds wider than a double, only whole numbers are exact.
    pub fn rounded(value: f64, kind: i64, exact: bool) -> Option<Real> {
        let value = if kind == 4 { f64::from(value as f32) } else { value };
        value.is_finite().then_some(Real { value, kind, exact: exact && (kind <= 8 || is_whole(value)) })
    }

    /// The result of a library function. A double has bits to spare for rounding it to kind 4.
    pub fn through(self, function: impl Fn(f64) -> f64) -> Option<Value> {
        Real::rounded(function(self.value), self.kind, self.exact && self.kind == 4).map(Value::Real)
    }

    /// The integer that `round` makes of it, unless an error in the last places could change that.
    pub fn whole(self, round: fn(f64) -> f64) -> Option<i64> {
        let doubt = if self.exact { 0.0 } else { DOUBT * self.value.abs().max(1.0) };
        let whole = round(self.value - doubt);
        (whole == round(self.value + doubt) && whole.abs() < i64::MAX as f64).then_some(whole as i64)
    }
}

fn is_whole(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64
}

impl Value {
    /// None if `value` does not fit `kind`.
    pub fn integer(value: i64, kind: i64) -> Option<Value> {
        let fits = kind >= 8 || kind > 0 && matches!(value >> (8 * kind - 1), 0 | -1);
        fits.then_some(Value::Integer(value, kind))
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let Value::Integer(value, _) = self { Some(*value) } else { None }
    }

    pub fn as_real(&self, kind: i64) -> Option<Real> {
        match self {
            Value::Integer(value, _) => Real::rounded(*value as f64, kind, is_whole(*value as f64)),
            Value::Real(real) => Real::rounded(real.value, kind, real.exact),
            _ => None,
        }
    }

    /// Its elements; a scalar has one.
    pub fn elements(&self) -> &[Value] {
        if let Value::Array(elements) = self { elements } else { std::slice::from_ref(self) }
    }

    pub fn data_type(&self) -> Option<Type> {
        match self {
            Value::Integer(_, kind) => Some(Type::Integer(Some(*kind))),
            Value::Real(real) => Some(Type::Real(Some(real.kind))),
            Value::Logical(_) | Value::Character(_) | Value::Record(_) => None,
            Value::Array(elements) => elements.first()?.data_type(),
        }
    }

    /// As an assignment converts it. A string keeps its length.
    pub fn converted(&self, to: &Type) -> Option<Value> {
        match (self, to) {
            (Value::Array(elements), _) => {
                elements.iter().map(|element| element.converted(to)).collect::<Option<_>>().map(Value::Array)
            }
            (Value::Integer(value, _), Type::Integer(kind)) => Value::integer(*value, (*kind)?),
            (Value::Real(real), Type::Integer(kind)) => Value::integer(real.whole(f64::trunc)?, (*kind)?),
            (_, Type::Real(kind)) => self.as_real((*kind)?).map(Value::Real),
            (Value::Logical(_), Type::Logical(_))
            | (Value::Character(_), Type::Character(_))
            | (Value::Record(_), Type::Derived(..)) => Some(self.clone()),
            _ => None,
        }
    }

    pub fn compare(&self, other: &Value) -> Option<Ordering> {
        if let (Value::Integer(left, _), Value::Integer(right, _)) = (self, other) {
            return Some(left.cmp(right));
        }
        let (left, right) = as_reals(self, other)?;
        let is_clear = (left.value - right.value).abs() > DOUBT * left.value.abs().max(1.0);
        left.value.partial_cmp(&right.value).filter(|_| is_clear || left.exact && right.exact)
    }
}

/// Both operands in the kind of their operation, if one is real.
pub fn as_reals(left: &Value, right: &Value) -> Option<(Real, Real)> {
    let kinds = [left, right].map(|operand| if let Value::Real(real) = operand { Some(real.kind) } else { None });
    let kind = kinds.into_iter().flatten().max()?;
    Some((left.as_real(kind)?, right.as_real(kind)?))
}

/// Applies `function` to `arguments`, element by element if any is an array.
pub fn elementally(arguments: &[Value], function: impl Fn(&[Value]) -> Option<Value>) -> Option<Value> {
    let Some(array) = arguments.iter().find(|argument| matches!(argument, Value::Array(_))) else {
        return function(arguments);
    };
    let element = |at: usize| {
        let scalars = arguments.iter().map(|argument| match argument {
            Value::Array(elements) => elements.get(at).cloned(),
            scalar => Some(scalar.clone()),
        });
        function(&scalars.collect::<Option<Vec<_>>>()?)
    };
    (0..array.elements().len()).map(element).collect::<Option<_>>().map(Value::Array)
}

/// An intrinsic operation on scalars.
pub fn operate(operator: BinaryOperator, left: &Value, right: &Value) -> Option<Value> {
    use BinaryOperator::*;
    let holds = |test: fn(Ordering) -> bool| Some(Value::Logical(test(left.compare(right)?)));
    match (operator, left, right) {
        (Equal, ..) => holds(Ordering::is_eq),
        (NotEqual, ..) => holds(Ordering::is_ne),
        (Less, ..) => holds(Ordering::is_lt),
        (LessEqual, ..) => holds(Ordering::is_le),
        (Greater, ..) => holds(Ordering::is_gt),
        (GreaterEqual, ..) => holds(Ordering::is_ge),
        (And, Value::Logical(a), Value::Logical(b)) => Some(Value::Logical(*a && *b)),
        (Or, Value::Logical(a), Value::Logical(b)) => Some(Value::Logical(*a || *b)),
        (Eqv | Neqv, Value::Logical(a), Value::Logical(b)) => Some(Value::Logical((a == b) == (operator == Eqv))),
        (Concatenate, Value::Character(a), Value::Character(b)) => {
            (a.len() + b.len() <= MAX_ELEMENTS).then(|| Value::Character(format!("{a}{b}")))
        }
        (_, Value::Integer(a, m), Value::Integer(b, n)) => Value::integer(on_integers(operator, *a, *b)?, *m.max(n)),
        _ => on_reals(operator, as_reals(left, right)?).map(Value::Real),
    }
}

fn on_integers(operator: BinaryOperator, left: i64, right: i64) -> Option<i64> {
    match operator {
        BinaryOperator::Add => left.checked_add(right),
        BinaryOperator::Subtract => left.checked_sub(right),
        BinaryOperator::Multiply => left.checked_mul(right),
        BinaryOperator::Divide => left.checked_div(right),
        BinaryOperator::Power if right < 0 => 1i64.checked_div(left)?.checked_pow(2 - (right & 1) as u32),
        BinaryOperator::Power => left.checked_pow(right.try_into().ok()?),
        _ => None,
    }
}

fn on_reals(operator: BinaryOperator, (left, right): (Real, Real)) -> Option<Real> {
    let mut exact = left.exact && right.exact;
    let value = match operator {
        BinaryOperator::Add => left.value + right.value,
        BinaryOperator::Subtract => left.value - right.value,
        BinaryOperator::Multiply => left.value * right.value,
        BinaryOperator::Divide => left.value / right.value,
        BinaryOperator::Power => {
            let power = left.value.powf(right.value);
            exact &= left.kind == 4 || [left.value, right.value, power].into_iter().all(is_whole);
            power
        }
        _ => return None,
    };
    Real::rounded(value, left.kind, exact)
}
