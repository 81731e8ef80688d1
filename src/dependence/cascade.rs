//! The tests in order of cost.

use super::banerjee::bounds_test;
use super::gcd_test;
use crate::integer::{Feasibility, Relation, System};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Independent,
    Dependent,
    Unknown,
}

/// What settled a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Gcd,
    Banerjee,
    Exact,
    /// Nothing did: the exact test ran out of work, or of 64-bit integers.
    Budget,
}

/// Whether the accesses that `system` relates can meet, and the first test that could tell.
pub fn decide(system: &System) -> (Verdict, Test) {
    if !equations_are_solvable(system) {
        return (Verdict::Independent, Test::Gcd);
    }
    if !bounds_test(system) {
        return (Verdict::Independent, Test::Banerjee);
    }
    match system.feasibility() {
        Feasibility::Infeasible => (Verdict::Independent, Test::Exact),
        Feasibility::Feasible => (Verdict::Dependent, Test::Exact),
        Feasibility::Unknown => (Verdict::Unknown, Test::Budget),
    }
}

/// The GCD test on each equation, then its generalized form on all of them together.
fn equations_are_solvable(system: &System) -> bool {
    let equations = || system.constraints().filter(|(relation, _)| *relation == Relation::Zero);
    let together = || system.filtered(|relation, _| relation == Relation::Zero).into_feasibility();
    equations().all(|(_, form)| gcd_test(&form[1..], form[0]))
        && (equations().count() < 2 || together() != Feasibility::Infeasible)
}
