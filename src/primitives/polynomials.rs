//! Polynomials, written as an integer or `(poly CONSTANT (COEFFICIENT ATOM...)...)`.

use std::cmp::Ordering;

use crate::integer::{Polynomial, Term};
use crate::lisp::{
    Error, FromLisp, IntoLisp, List, ListExt, Rest, Result, Value, ValueExt, compare, equal, known_symbol, primitive,
    symbol_name,
};

pub(super) type Poly = Polynomial<Atom>;

primitive! {
    /// Return the polynomial that is just ATOM, which may be any value.
    ///
    /// (poly-atom 'n) => (poly 0 (1 n))
    "poly-atom" => fn(atom: Atom) -> Result<Poly> {
        Ok(Poly::atom(atom))
    }

    /// Return the sum of POLYS.
    ///
    /// (poly+ (poly-atom 'n) 1 (poly-atom 'i)) => (poly 1 (1 i) (1 n))
    "poly+" => fn(polys: Rest<Poly>) -> Result<Poly> {
        Ok(Poly::sum(polys.0)?)
    }

    /// Return POLY less each of OTHERS, or POLY negated when there are none.
    ///
    /// (poly- '(poly 3 (1 n)) (poly-atom 'n)) => 3
    /// (poly- (poly-atom 'n)) => (poly 0 (-1 n))
    "poly-" => fn(poly: Poly, others: Rest<Poly>) -> Result<Poly> {
        if others.0.is_empty() {
            return Ok(poly.scale(-1)?);
        }
        Ok(Poly::sum([poly, Poly::sum(others.0)?.scale(-1)?])?)
    }

    /// Return the product of POLYS.
    ///
    /// (poly* 2 '(poly 1 (1 n)) (poly-atom 'n)) => (poly 0 (2 n) (2 n n))
    "poly*" => fn(polys: Rest<Poly>) -> Result<Poly> {
        Ok(polys.0.into_iter().try_fold(1.into(), Poly::multiply)?)
    }

    /// Return the constant term of POLY.
    ///
    /// (poly-constant '(poly 3 (1 n))) => 3
    "poly-constant" => fn(poly: Written) -> Result<i64> {
        Ok(poly.constant)
    }

    /// Return the terms of POLY but its constant, each as (COEFFICIENT ATOM...).
    ///
    /// (poly-terms '(poly 3 (2 i n))) => ((2 i n))
    "poly-terms" => fn(poly: Written) -> Result<List> {
        Ok(poly.terms)
    }

    /// Return the distinct atoms of POLY, in compare order.
    ///
    /// (poly-atoms '(poly 3 (2 i n) (1 n))) => (i n)
    "poly-atoms" => fn(poly: Poly) -> Result<Vec<Atom>> {
        Ok(atoms_of([poly]))
    }

    /// Return the highest power of ATOM in POLY.
    ///
    /// (poly-degree '(poly 0 (1 i n n)) 'n) => 2
    "poly-degree" => fn(poly: Poly, atom: Atom) -> Result<usize> {
        Ok(poly.degree(&atom))
    }

    /// Return the polynomial that multiplies the first power of ATOM in POLY.
    ///
    /// (poly-coefficient '(poly 5 (2 i) (1 i n)) 'i) => (poly 2 (1 n))
    "poly-coefficient" => fn(poly: Poly, atom: Atom) -> Result<Poly> {
        Ok(poly.coefficient(&atom)?)
    }

    /// Return POLY with atoms replaced, all at once. BINDINGS is a list of (ATOM POLY).
    ///
    /// (poly-substitute '(poly 0 (2 i)) '((i (poly 1 (1 j))))) => (poly 2 (2 j))
    "poly-substitute" => fn(poly: Poly, bindings: Vec<(Atom, Poly)>) -> Result<Poly> {
        Ok(poly.substitute(&bindings)?)
    }

    /// Return the greatest common divisor of the coefficients and the constant of POLY.
    ///
    /// (poly-content '(poly 4 (-6 i))) => 2
    "poly-content" => fn(poly: Poly) -> Result<i64> {
        Ok(poly.content()?)
    }

    /// Return (QUOTIENT REMAINDER) for a DIVISOR of one term. The terms that it does not
    /// divide exactly stay whole in REMAINDER.
    ///
    /// (poly-divide '(poly 0 (1 i) (1 j n)) (poly-atom 'n)) => ((poly 0 (1 j)) (poly 0 (1 i)))
    "poly-divide" => fn(poly: Poly, divisor: Poly) -> Result<(Poly, Poly)> {
        let term = divisor.single_term().ok_or_else(|| Error::new("the divisor must be one term, and not zero"))?;
        Ok(poly.divide(&term)?)
    }
}

/// The distinct atoms of `polys`, sorted.
pub(super) fn atoms_of(polys: impl IntoIterator<Item = Poly>) -> Vec<Atom> {
    let terms = polys.into_iter().flat_map(Poly::into_terms);
    let mut atoms: Vec<Atom> = terms.flat_map(|term| term.atoms).collect();
    atoms.sort();
    atoms.dedup();
    atoms
}

/// A value in `compare` order, which is the same on every thread.
pub(super) struct Atom(pub Value);

impl Clone for Atom {
    fn clone(&self) -> Self {
        Self(self.0.copy())
    }
}

impl PartialEq for Atom {
    fn eq(&self, other: &Self) -> bool {
        equal(&self.0, &other.0)
    }
}

impl Eq for Atom {}

impl PartialOrd for Atom {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Atom {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(&self.0, &other.0)
    }
}

impl FromLisp<'_> for Atom {
    fn expected() -> String {
        "an atom".into()
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        Some(Self(value.copy()))
    }
}

impl IntoLisp for Atom {
    fn into_lisp(self) -> Value {
        self.0
    }
}

/// A polynomial as it was written, with its terms not yet looked at.
pub(super) struct Written {
    pub constant: i64,
    terms: List,
}

impl Written {
    /// Each term's coefficient and atoms; `None` for one that is malformed.
    pub fn terms(&self) -> impl Iterator<Item = Option<(i64, List)>> {
        self.terms.each().map(|term| {
            let term = term.as_list()?;
            Some((i64::from_lisp(&term.head())?, term.cdr()))
        })
    }
}

impl FromLisp<'_> for Written {
    fn expected() -> String {
        "a polynomial".into()
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        if let Value::Int(constant) = *value {
            return Some(Self { constant, terms: List::NIL });
        }
        let list = value.as_list().filter(|list| symbol_name(&list.head()) == Some("poly"))?.cdr();
        Some(Self { constant: i64::from_lisp(&list.head())?, terms: list.cdr() })
    }
}

impl FromLisp<'_> for Poly {
    fn expected() -> String {
        Written::expected()
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        let written = Written::from_lisp(value)?;
        let mut terms = Vec::new();
        for term in written.terms() {
            let (coefficient, written) = term?;
            let mut atoms = Vec::with_capacity(1);
            written.items().for_each(|atom| atoms.push(Atom(atom)));
            terms.push(Term { coefficient, atoms });
        }
        Poly::new(written.constant, terms).ok()
    }
}

impl IntoLisp for Poly {
    fn into_lisp(self) -> Value {
        let constant = self.constant();
        let terms = self.into_terms().into_iter();
        write_poly(
            constant,
            terms.map(|term| (term.coefficient, List::NIL.prepend(term.atoms.into_iter().map(|atom| atom.0)))),
        )
    }
}

/// The polynomial with `terms`, which must be canonical.
pub(super) fn write_poly(constant: i64, terms: impl DoubleEndedIterator<Item = (i64, List)>) -> Value {
    let terms = List::NIL.prepend(terms.map(|(coefficient, atoms)| Value::List(atoms.cons(Value::Int(coefficient)))));
    if terms.is_empty() {
        return Value::Int(constant);
    }
    Value::List(terms.cons(Value::Int(constant)).cons(known_symbol!("poly")))
}
