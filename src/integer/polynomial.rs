//! Polynomials with integer coefficients over any ordered kind of atom.

use super::{Overflow, content};

/// `coefficient` times the product of `atoms`, which are sorted and repeated for powers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term<A> {
    pub coefficient: i64,
    pub atoms: Vec<A>,
}

/// Always canonical: terms are sorted by their atoms, distinct, and neither zero nor constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial<A> {
    constant: i64,
    terms: Vec<Term<A>>,
}

impl<A> From<i64> for Polynomial<A> {
    fn from(constant: i64) -> Self {
        Self { constant, terms: Vec::new() }
    }
}

impl<A: Ord + Clone> Polynomial<A> {
    /// The sum of `constant` and `terms`, which may be in any order and need not be distinct.
    pub fn new(mut constant: i64, mut terms: Vec<Term<A>>) -> Result<Self, Overflow> {
        terms.iter_mut().for_each(|term| term.atoms.sort());
        terms.sort_by(|a, b| a.atoms.cmp(&b.atoms));
        let mut merged: Vec<Term<A>> = Vec::with_capacity(terms.len());
        for term in terms {
            let sum = match merged.last_mut() {
                _ if term.atoms.is_empty() => &mut constant,
                Some(last) if last.atoms == term.atoms => &mut last.coefficient,
                _ => {
                    merged.push(term);
                    continue;
                }
            };
            *sum = sum.checked_add(term.coefficient).ok_or(Overflow)?;
        }
        merged.retain(|term| term.coefficient != 0);
        Ok(Self { constant, terms: merged })
    }

    pub fn atom(atom: A) -> Self {
        Self { constant: 0, terms: vec![Term { coefficient: 1, atoms: vec![atom] }] }
    }

    pub fn constant(&self) -> i64 {
        self.constant
    }

    #[cfg(test)]
    pub fn terms(&self) -> &[Term<A>] {
        &self.terms
    }

    pub fn into_terms(self) -> Vec<Term<A>> {
        self.terms
    }

    pub fn sum(addends: impl IntoIterator<Item = Self>) -> Result<Self, Overflow> {
        let (mut constant, mut terms) = (0_i64, Vec::new());
        for addend in addends {
            constant = constant.checked_add(addend.constant).ok_or(Overflow)?;
            terms.extend(addend.terms);
        }
        Self::new(constant, terms)
    }

    pub fn scale(mut self, factor: i64) -> Result<Self, Overflow> {
        if factor == 0 {
            return Ok(0.into());
        }
        let coefficients = self.terms.iter_mut().map(|term| &mut term.coefficient);
        for value in coefficients.chain([&mut self.constant]) {
            *value = value.checked_mul(factor).ok_or(Overflow)?;
        }
        Ok(self)
    }

    pub fn multiply(self, other: Self) -> Result<Self, Overflow> {
        if other.terms.is_empty() {
            return self.scale(other.constant);
        }
        if self.terms.is_empty() {
            return other.scale(self.constant);
        }
        let mut terms = Vec::new();
        for (a, left) in self.monomials() {
            for (b, right) in other.monomials() {
                let coefficient = a.checked_mul(b).ok_or(Overflow)?;
                terms.push(Term { coefficient, atoms: [left, right].concat() });
            }
        }
        Self::new(0, terms)
    }

    /// The highest power of `atom`.
    pub fn degree(&self, atom: &A) -> usize {
        self.terms.iter().map(|term| power(term, atom)).max().unwrap_or(0)
    }

    /// The polynomial that multiplies the first power of `atom`.
    pub fn coefficient(mut self, atom: &A) -> Result<Self, Overflow> {
        self.terms.retain(|term| power(term, atom) == 1);
        self.terms.iter_mut().for_each(|term| term.atoms.retain(|other| other != atom));
        Self::new(0, self.terms)
    }

    /// Replace atoms, all at once. The first binding of an atom counts.
    pub fn substitute(self, bindings: &[(A, Self)]) -> Result<Self, Overflow> {
        let binding = |atom: &A| bindings.iter().find(|(key, _)| key == atom);
        let (bound, free): (Vec<_>, Vec<_>) =
            (self.terms.into_iter()).partition(|term| term.atoms.iter().any(|atom| binding(atom).is_some()));
        let mut addends = vec![Self { constant: self.constant, terms: free }];
        for Term { coefficient, atoms } in bound {
            let mut factors = atoms.into_iter().map(|atom| match binding(&atom) {
                Some((_, value)) => value.clone(),
                None => Self::atom(atom),
            });
            addends.push(factors.try_fold(coefficient.into(), Self::multiply)?);
        }
        Self::sum(addends)
    }

    /// The gcd of the coefficients and the constant.
    pub fn content(&self) -> Result<i64, Overflow> {
        let divisor = content(self.monomials().map(|(coefficient, _)| coefficient));
        i64::try_from(divisor).map_err(|_| Overflow)
    }

    /// The polynomial as one term, unless it is zero or has several.
    pub fn single_term(&self) -> Option<Term<A>> {
        let mut monomials = self.monomials();
        let (coefficient, atoms) = monomials.next().filter(|_| monomials.next().is_none())?;
        Some(Term { coefficient, atoms: atoms.to_vec() })
    }

    /// The quotient of the terms that the nonzero `divisor` divides, and the other terms.
    pub fn divide(&self, divisor: &Term<A>) -> Result<(Self, Self), Overflow> {
        let (mut quotient, mut remainder) = (Vec::new(), Vec::new());
        for (coefficient, atoms) in self.monomials() {
            let is_multiple = coefficient.wrapping_rem(divisor.coefficient) == 0;
            match cancel(atoms, &divisor.atoms).filter(|_| is_multiple) {
                Some(atoms) => {
                    let coefficient = coefficient.checked_div(divisor.coefficient).ok_or(Overflow)?;
                    quotient.push(Term { coefficient, atoms });
                }
                None => remainder.push(Term { coefficient, atoms: atoms.to_vec() }),
            }
        }
        Ok((Self::new(0, quotient)?, Self::new(0, remainder)?))
    }

    /// Every nonzero term, the constant among them.
    fn monomials(&self) -> impl Iterator<Item = (i64, &[A])> {
        let constant = (self.constant != 0).then_some((self.constant, &[][..]));
        let terms = self.terms.iter().map(|term| (term.coefficient, &term.atoms[..]));
        constant.into_iter().chain(terms)
    }
}

fn power<A: Eq>(term: &Term<A>, atom: &A) -> usize {
    term.atoms.iter().filter(|other| *other == atom).count()
}

/// `atoms` without one occurrence of each of `factors`, if it holds them all.
fn cancel<A: Eq + Clone>(atoms: &[A], factors: &[A]) -> Option<Vec<A>> {
    let mut rest = atoms.to_vec();
    for factor in factors {
        rest.remove(rest.iter().position(|atom| atom == factor)?);
    }
    Some(rest)
}
