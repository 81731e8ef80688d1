//! The dependence tests.

use super::matrices::widened;
use super::polynomials::Written;
use super::unknowns::{Constraint, Unknowns};
use crate::dependence::{self, Direction, LoopTerm, Test, Verdict};
use crate::integer::{Interval, Matrix};
use crate::lisp::{Error, FromLisp, IntoLisp, Result, Value, ValueExt, list, primitive, symbol, symbol_name};

primitive! {
    /// Whether the sum of COEFFICIENTS times integers can be CONSTANT. Given a matrix and a
    /// vector, whether x times the matrix can be the vector: the generalized test.
    ///
    /// (gcd-test '(2 -4) 1) => nil
    /// (gcd-test '((1 1) (-1 -1)) '(0 1)) => nil
    /// (gcd-test '(2 3) 1) => t
    "gcd-test" => fn(coefficients: &Value, constant: &Value) -> Result<bool> {
        if let (Some(coefficients), Some(constant)) = (Vec::<i64>::from_lisp(coefficients), i64::from_lisp(constant)) {
            return Ok(dependence::gcd_test(&coefficients, constant));
        }
        let (matrix, vector) = (Matrix::from_lisp(coefficients).zip(Vec::<i64>::from_lisp(constant)))
            .ok_or_else(|| Error::new("takes a list of integers and an integer, or a matrix and a list of integers"))?;
        Ok(dependence::generalized_gcd_test(&widened(matrix, vector.len()), &vector)?)
    }

    /// Whether CONSTANT lies between the extremes of the sum of SOURCE times i less SINK times j.
    /// For each loop, BOUNDS has (LOW HIGH), with nil where unknown, and DIRECTIONS has <, =, > or *.
    ///
    /// (banerjee-test '(1) '(1) 10 '((1 10)) '(*)) => nil
    /// (banerjee-test '(1) '(1) -1 '((1 nil)) '(<)) => t
    "banerjee-test" => fn(
        source: Vec<i64>,
        sink: Vec<i64>,
        constant: i64,
        bounds: Vec<Interval>,
        directions: Vec<AnyDirection>,
    ) -> Result<bool> {
        if [sink.len(), bounds.len(), directions.len()] != [source.len(); 3] {
            return Err(Error::new("source, sink, bounds and directions must each have one element per loop"));
        }
        let term = |k: usize| LoopTerm { source: source[k], sink: sink[k], bounds: bounds[k], direction: directions[k].0 };
        let terms: Vec<_> = (0..source.len()).map(term).collect();
        Ok(dependence::banerjee_test(&terms, constant))
    }

    /// Return (VERDICT TEST): independent, dependent or unknown, as SYSTEM has an integer solution,
    /// and the first of gcd, banerjee and exact that could tell, or else budget.
    ///
    /// (decide-dependence '((= (poly 1 (2 i) (-2 j))))) => (independent gcd)
    /// (decide-dependence '((= (poly 1 (1 i) (-1 j))))) => (dependent exact)
    "decide-dependence" => fn(system: Vec<Constraint>) -> Result<(Verdict, Test)> {
        Ok(dependence::decide(&Unknowns::new().last_system(&system)?))
    }

    /// Return every (DIRECTIONS DISTANCES TEST) that SYSTEM allows. DIFFERENCES has the sink
    /// iteration less the source iteration of each common loop, outermost first.
    ///
    /// (dependence-vectors '((= (poly 1 (1 i) (-1 j)))) '((poly 0 (-1 i) (1 j)))) => (((<) (1) exact))
    "dependence-vectors" => fn(system: Vec<Constraint>, differences: Vec<Written>) -> Result<Value> {
        let mut unknowns = Unknowns::new();
        let forms: Vec<_> = differences.iter().map(|poly| unknowns.form(poly)).collect::<Result<_>>()?;
        let vectors = dependence::dependence_vectors(&unknowns.last_system(&system)?, &forms)?;
        Ok(list(vectors.into_iter().map(|vector| {
            list([vector.directions.into_lisp(), vector.distances.into_lisp(), vector.test.into_lisp()])
        })))
    }
}

/// A direction, or `*`.
struct AnyDirection(Option<Direction>);

impl FromLisp<'_> for AnyDirection {
    fn expected() -> String {
        "one of <, =, > and *".into()
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        Some(Self(match symbol_name(value)? {
            "<" => Some(Direction::Less),
            "=" => Some(Direction::Equal),
            ">" => Some(Direction::Greater),
            "*" => None,
            _ => return None,
        }))
    }
}

impl FromLisp<'_> for Interval {
    fn expected() -> String {
        "(LOW HIGH), with nil for what is unknown".into()
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        if value.is_nil() {
            return Some(Self::ALL);
        }
        let end = |end: Value| {
            if end.is_nil() { Some(None) } else { i64::from_lisp(&end).map(Some) }
        };
        let (low, high) = FromLisp::from_lisp(value)?;
        Some(Self { low: end(low)?, high: end(high)? })
    }
}

impl IntoLisp for Direction {
    fn into_lisp(self) -> Value {
        symbol(match self {
            Self::Less => "<",
            Self::Equal => "=",
            Self::Greater => ">",
        })
    }
}

impl IntoLisp for Verdict {
    fn into_lisp(self) -> Value {
        symbol(match self {
            Self::Independent => "independent",
            Self::Dependent => "dependent",
            Self::Unknown => "unknown",
        })
    }
}

impl IntoLisp for Test {
    fn into_lisp(self) -> Value {
        symbol(match self {
            Self::Gcd => "gcd",
            Self::Banerjee => "banerjee",
            Self::Exact => "exact",
            Self::Budget => "budget",
        })
    }
}
