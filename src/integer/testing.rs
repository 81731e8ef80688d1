//! Seeded generators, and enumeration as the reference that answers are checked against.

use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Relation, System};

/// Every unknown of a [`boxed_system`] lies within this distance of zero.
pub const RADIUS: i64 = 7;

/// A fixed seed; `PROPTEST_CASES` overrides the number of cases.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1991), failure_persistence: None, ..Config::default() }
}

pub fn system(unknowns: usize, equalities: &[&[i64]], inequalities: &[&[i64]]) -> System {
    let mut system = System::new(unknowns);
    for (relation, forms) in [(Relation::Zero, equalities), (Relation::NonNegative, inequalities)] {
        forms.iter().for_each(|form| system.push(relation, form).unwrap());
    }
    system
}

pub fn form(unknowns: usize, largest: i64) -> impl Strategy<Value = Vec<i64>> {
    let coefficient = prop_oneof![-1..=1_i64, -largest..=largest];
    (-3 * largest..=3 * largest, vec(coefficient, unknowns))
        .prop_map(|(constant, coefficients)| [vec![constant], coefficients].concat())
}

pub fn open_system(unknowns: usize, largest: i64) -> impl Strategy<Value = System> {
    let relation = prop_oneof![1 => Just(Relation::Zero), 5 => Just(Relation::NonNegative)];
    vec((relation, form(unknowns, largest)), 0..=5).prop_map(move |constraints| {
        let mut system = System::new(unknowns);
        constraints.iter().for_each(|(relation, form)| system.push(*relation, form).unwrap());
        system
    })
}

pub fn boxed_system(unknowns: usize, largest: i64) -> impl Strategy<Value = System> {
    let range = super::Interval { low: Some(-RADIUS), high: Some(RADIUS) };
    open_system(unknowns, largest)
        .prop_map(move |system| (1..=unknowns).fold(system, |system, column| system.restricted(column, range)))
}

pub fn value(form: &[i64], point: &[i64]) -> i128 {
    let products = form[1..].iter().zip(point).map(|(&a, &x)| i128::from(a) * i128::from(x));
    i128::from(form[0]) + products.sum::<i128>()
}

pub fn holds(system: &System, point: &[i64]) -> bool {
    system.constraints().all(|(relation, form)| match relation {
        Relation::Zero => value(form, point) == 0,
        Relation::NonNegative => value(form, point) >= 0,
    })
}

pub fn grid(dimensions: usize, range: RangeInclusive<i64>) -> Vec<Vec<i64>> {
    (0..dimensions).fold(vec![Vec::new()], |points, _| {
        let longer = |point: Vec<i64>| range.clone().map(move |x| [&point[..], &[x]].concat());
        points.into_iter().flat_map(longer).collect()
    })
}

/// The solutions within [`RADIUS`].
pub fn solutions(system: &System) -> Vec<Vec<i64>> {
    let mut points = grid(system.unknowns(), -RADIUS..=RADIUS);
    points.retain(|point| holds(system, point));
    points
}
