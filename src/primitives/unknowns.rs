//! Constraints on polynomials as affine systems, in which each monomial is one unknown.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::polynomials::{Written, write_poly};
use crate::integer::{Overflow, Relation, System};
use crate::lisp::{
    Error, FromLisp, Key, List, ListExt, Result, Value, ValueExt, compare, known_symbol, list, symbol_name,
};

/// `(>= POLY)` or `(= POLY)`.
pub(super) struct Constraint<P = Written>(pub Relation, pub P);

impl<P: for<'a> FromLisp<'a>> FromLisp<'_> for Constraint<P> {
    fn expected() -> String {
        "a constraint, (>= POLY) or (= POLY)".into()
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        let (relation, poly) = <(Value, P)>::from_lisp(value)?;
        match symbol_name(&relation)? {
            ">=" => Some(Self(Relation::NonNegative, poly)),
            "=" => Some(Self(Relation::Zero, poly)),
            _ => None,
        }
    }
}

pub(super) fn write_constraint(relation: Relation, poly: Value) -> Value {
    let head = match relation {
        Relation::NonNegative => known_symbol!(">="),
        Relation::Zero => known_symbol!("="),
    };
    Value::List(List::NIL.cons(poly).cons(head))
}

/// Constraints that were read while the number of unknowns was still growing.
pub(super) struct Rows {
    cells: Vec<i64>,
    /// Each row's relation, and where it ends in `cells`.
    ends: Vec<(Relation, usize)>,
}

/// The monomials met so far, as sorted lists of atoms. Numbering them by first appearance makes
/// every answer depend on the arguments alone.
pub(super) struct Unknowns {
    monomials: IndexSet<Key, FxBuildHasher>,
    /// Atoms already seen, with their columns. Most are met again at the same address, which spares hashing them.
    seen: Vec<(List, usize)>,
}

impl Unknowns {
    pub fn new() -> Self {
        Self { monomials: IndexSet::with_capacity_and_hasher(14, FxBuildHasher), seen: Vec::with_capacity(32) }
    }

    pub fn form(&mut self, poly: &Written) -> Result<Vec<i64>> {
        let mut form = Vec::new();
        self.append_form(poly, &mut form)?;
        Ok(form)
    }

    pub fn rows<'a>(&mut self, constraints: impl IntoIterator<Item = &'a Constraint>) -> Result<Rows> {
        let mut rows = Rows { cells: Vec::with_capacity(128), ends: Vec::with_capacity(16) };
        for Constraint(relation, poly) in constraints {
            self.append_form(poly, &mut rows.cells)?;
            rows.ends.push((*relation, rows.cells.len()));
        }
        Ok(rows)
    }

    /// `rows` over all the unknowns met so far.
    pub fn system(&self, rows: &Rows) -> Result<System> {
        let mut system = System::with_capacity(self.monomials.len(), rows.ends.len());
        let mut start = 0;
        for &(relation, end) in &rows.ends {
            system.push(relation, &rows.cells[start..end])?;
            start = end;
        }
        Ok(system)
    }

    /// The system of `constraints`, which must be the last thing read.
    pub fn last_system<'a>(&mut self, constraints: impl IntoIterator<Item = &'a Constraint>) -> Result<System> {
        let rows = self.rows(constraints)?;
        self.system(&rows)
    }

    /// The atoms of each column after the constant.
    pub fn monomials(&self) -> impl Iterator<Item = &List> {
        self.monomials.iter().filter_map(|monomial| monomial.0.as_list())
    }

    /// `system` as a list of constraints on canonical polynomials.
    pub fn write(&self, system: &System) -> Value {
        let monomials: Vec<&List> = self.monomials().collect();
        list(system.constraints().map(|(relation, form)| {
            let mut used: Vec<usize> = (0..monomials.len()).filter(|&index| form[index + 1] != 0).collect();
            used.sort_by(|&a, &b| compare(&self.monomials[a].0, &self.monomials[b].0));
            let terms = used.into_iter().map(|index| (form[index + 1], monomials[index].clone()));
            write_constraint(relation, write_poly(form[0], terms))
        }))
    }

    fn append_form(&mut self, poly: &Written, cells: &mut Vec<i64>) -> Result<()> {
        let start = cells.len();
        cells.push(poly.constant);
        for term in poly.terms() {
            let (coefficient, atoms) = term.ok_or_else(|| Error::new("a term must be (COEFFICIENT ATOM...)"))?;
            let place = start + self.column(atoms);
            if place >= cells.len() {
                cells.resize(place + 1, 0);
            }
            cells[place] = cells[place].checked_add(coefficient).ok_or(Overflow)?;
        }
        Ok(())
    }

    fn column(&mut self, mut atoms: List) -> usize {
        if atoms.is_empty() {
            return 0;
        }
        if !atoms.after(1).is_empty() {
            let mut sorted: Vec<Value> = atoms.items().collect();
            sorted.sort_by(compare);
            atoms = List::NIL.prepend(sorted.into_iter());
        } else if let Value::List(atom) = atoms.first() {
            if let Some((_, column)) = self.seen.iter().find(|(known, _)| known.address() == atom.address()) {
                return *column;
            }
            let column = self.monomials.insert_full(Key(Value::List(atoms))).0 + 1;
            if self.seen.len() < self.seen.capacity() {
                self.seen.push((atom, column));
            }
            return column;
        }
        self.monomials.insert_full(Key(Value::List(atoms))).0 + 1
    }
}
