//! Questions that negate constraints: implication, redundancy and set difference.

use super::Feasibility;
use super::system::{Relation, System, unknowns_of};
use super::tidy::orientation;

/// How many constraints one set difference may cut along.
const CUT_LIMIT: usize = 2000;

impl System {
    /// Whether every integer point is proved to satisfy `other`.
    pub fn implies(&self, other: &Self) -> bool {
        other.constraints().all(|(relation, form)| self.implies_constraint(relation, form))
    }

    /// For each constraint, whether it is needed beside `context` and the other needed ones.
    /// Of two equivalent constraints, the first stays.
    pub fn essential(&self, context: &Self) -> Vec<bool> {
        let mut needed = vec![true; self.len()];
        for index in (0..self.len()).rev() {
            let mut others = self.with_room(context.len());
            others.retain(|other, _| other != index && needed[other]);
            others.extend(context);
            let (relation, form) = (self.relations[index], self.row(index));
            needed[index] = !(others.bounds_like(form) && others.implies_constraint(relation, form));
        }
        needed
    }

    /// Whether every integer point is proved to satisfy one of `covers`.
    pub fn is_covered_by(&self, covers: &[Self]) -> bool {
        self.subtract(covers).next().is_none()
    }

    /// Disjoint pieces, none provably empty, that hold every point outside all of `covers`.
    /// Within the budget they hold no other point.
    pub fn subtract(&self, covers: &[Self]) -> impl Iterator<Item = Self> {
        let mut pending = Vec::new();
        if self.may_be_feasible() {
            pending.push((self.clone(), covers));
        }
        let mut cuts = 0;
        std::iter::from_fn(move || {
            loop {
                let (piece, covers) = pending.pop()?;
                let Some((cover, rest)) = covers.split_first().filter(|_| cuts < CUT_LIMIT) else {
                    return Some(piece);
                };
                cuts += cover.len();
                pending.extend(piece.cut(cover).into_iter().rev().map(|part| (part, rest)));
            }
        })
    }

    /// The parts outside `cover`: one for each of its constraints that can be the first to fail.
    fn cut(mut self, cover: &Self) -> Vec<Self> {
        let mut common = self.with_room(cover.len());
        common.extend(cover);
        // Where the solver gives up on the whole, it would spend its budget again on each part.
        if common.into_feasibility() != Feasibility::Feasible {
            return vec![self];
        }
        let mut parts = Vec::new();
        for (relation, form) in cover.constraints() {
            let before = parts.len();
            let violations = relation.signs().filter_map(|sign| self.violating(sign, form));
            parts.extend(violations.filter(Self::may_be_feasible));
            if parts.len() > before {
                self.push_row(relation, form);
            }
        }
        parts
    }

    fn implies_constraint(&self, relation: Relation, form: &[i64]) -> bool {
        relation.signs().all(|sign| {
            let violation = self.violating(sign, form);
            violation.is_none_or(|system| system.into_feasibility() == Feasibility::Infeasible)
        })
    }

    /// The points where `sign * form` is negative; `None` when a single row rules them out.
    fn violating(&self, sign: i64, form: &[i64]) -> Option<Self> {
        let is_stated = self.constraints().any(|(relation, row)| {
            orientation(row, form)
                .is_some_and(|turn| relation.signs().any(|own| own * turn == sign && own * row[0] <= sign * form[0]))
        });
        if is_stated {
            return None;
        }
        let mut system = self.with_room(1);
        let row = system.push_blank(Relation::NonNegative);
        for (cell, &value) in row.iter_mut().zip(form) {
            *cell = -sign * value;
        }
        // At the edge of the range the boundary is left in, which errs on the side of more points.
        row[0] = (row[0] - 1).max(-i64::MAX);
        Some(system)
    }

    /// Whether each unknown of `form` is bounded on the side on which `form` bounds it.
    /// A system with solutions cannot imply the constraint otherwise.
    fn bounds_like(&self, form: &[i64]) -> bool {
        unknowns_of(form).all(|column| {
            self.constraints().any(|(relation, row)| {
                relation.signs().any(|sign| sign * row[column].signum() == form[column].signum())
            })
        })
    }

    fn may_be_feasible(&self) -> bool {
        self.feasibility() != Feasibility::Infeasible
    }
}
