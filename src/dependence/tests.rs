use std::collections::BTreeMap;

use ndarray::array;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::integer::testing::{form, grid, holds, seeded, system, value};
use crate::integer::{Interval, Relation, System};

/// Loops with affine bounds inside 0..=7, and the subscripts of two accesses to one array.
#[derive(Debug)]
struct Nest {
    depth: usize,
    bounds: Vec<Vec<i64>>,
    subscripts: Vec<(Vec<i64>, Vec<i64>)>,
}

fn nests() -> impl Strategy<Value = Nest> {
    (1..=3_usize, prop_oneof![Just(1), Just(3), Just(12)]).prop_flat_map(|(depth, largest)| {
        let ranges = vec((0..=2_i64, 2..=7_i64), depth);
        let subscripts = vec((form(depth, largest), form(depth, largest)), 1..=2);
        (ranges, vec(form(depth, 2), 0..=2), subscripts).prop_map(move |(ranges, mut bounds, subscripts)| {
            for (level, (low, high)) in ranges.into_iter().enumerate() {
                for (constant, sign) in [(-low, 1), (high, -1)] {
                    let mut bound = vec![0; depth + 1];
                    (bound[0], bound[level + 1]) = (constant, sign);
                    bounds.push(bound);
                }
            }
            Nest { depth, bounds, subscripts }
        })
    })
}

impl Nest {
    /// The unknowns are the source iteration, then the sink iteration.
    fn system(&self) -> System {
        let mut system = System::new(2 * self.depth);
        for bound in &self.bounds {
            let at_sink = [&bound[..1], &vec![0; self.depth], &bound[1..]].concat();
            system.push(Relation::NonNegative, bound).unwrap();
            system.push(Relation::NonNegative, &at_sink).unwrap();
        }
        for (source, sink) in &self.subscripts {
            let mut equation = source.clone();
            equation[0] -= sink[0];
            equation.extend(sink[1..].iter().map(|b| -b));
            system.push(Relation::Zero, &equation).unwrap();
        }
        system
    }

    fn differences(&self) -> Vec<Vec<i64>> {
        let difference = |level| {
            let mut form = vec![0; 2 * self.depth + 1];
            (form[level], form[level + self.depth]) = (-1, 1);
            form
        };
        (1..=self.depth).map(difference).collect()
    }

    fn enumerate(&self) -> BTreeMap<Vec<Direction>, Vec<Option<i64>>> {
        let bounds: Vec<&[i64]> = self.bounds.iter().map(Vec::as_slice).collect();
        let space = system(self.depth, &[], &bounds);
        let mut iterations = grid(self.depth, 0..=7);
        iterations.retain(|point| holds(&space, point));
        let mut vectors = BTreeMap::new();
        for (i, j) in iterations.iter().flat_map(|i| iterations.iter().map(move |j| (i, j))) {
            if self.subscripts.iter().all(|(source, sink)| value(source, i) == value(sink, j)) {
                let directions = i.iter().zip(j).map(|(&i, &j)| direction(i, j)).collect();
                let distances: Vec<_> = i.iter().zip(j).map(|(i, j)| Some(j - i)).collect();
                let known: &mut Vec<_> = vectors.entry(directions).or_insert(distances.clone());
                for (known, distance) in known.iter_mut().zip(distances) {
                    *known = distance.filter(|_| *known == distance);
                }
            }
        }
        vectors
    }
}

fn direction(source: i64, sink: i64) -> Direction {
    [Direction::Less, Direction::Equal, Direction::Greater][((source - sink).signum() + 1) as usize]
}

fn loop_terms() -> impl Strategy<Value = LoopTerm> {
    let end = || proptest::option::weighted(0.8, -3..=3_i64);
    let direction = proptest::option::of((-1..=1_i64).prop_map(|sign| direction(sign, 0)));
    (-3..=3_i64, -3..=3_i64, end(), end(), direction).prop_map(|(source, sink, low, high, direction)| LoopTerm {
        source,
        sink,
        bounds: Interval { low, high },
        direction,
    })
}

/// The extreme values of a term, with `far` in place of a missing bound.
fn extremes(term: &LoopTerm, far: i64) -> Option<(i64, i64)> {
    let pairs = grid(2, term.bounds.low.unwrap_or(-far)..=term.bounds.high.unwrap_or(far));
    let values = (pairs.iter())
        .filter(|pair| term.direction.is_none_or(|wanted| wanted == direction(pair[0], pair[1])))
        .map(|pair| term.source * pair[0] - term.sink * pair[1]);
    values.clone().min().zip(values.max())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn vectors_match_enumeration(nest in nests()) {
        let expected = nest.enumerate();
        let verdict = if expected.is_empty() { Verdict::Independent } else { Verdict::Dependent };
        prop_assert_eq!(decide(&nest.system()).0, verdict);
        let vectors = dependence_vectors(&nest.system(), &nest.differences()).unwrap();
        prop_assert!(vectors.iter().all(|vector| vector.test == Test::Exact));
        let found: Vec<_> = vectors.into_iter().map(|v| (v.directions, v.distances)).collect();
        prop_assert_eq!(found, Vec::from_iter(expected));
    }

    #[test]
    fn banerjee_finds_the_true_extremes(terms in vec(loop_terms(), 0..=2), constant in -9..=9_i64) {
        let total = terms.iter().try_fold((0, 0), |(low, high), term| {
            extremes(term, 60).map(|(least, most)| (low + least, high + most))
        });
        let expected = total.is_some_and(|(low, high)| (low..=high).contains(&constant));
        prop_assert_eq!(banerjee_test(&terms, constant), expected);
    }

    #[test]
    fn gcd_test_matches_enumeration(a in -6..=6_i64, b in -6..=6_i64, constant in -6..=6_i64) {
        let expected = grid(2, -12..=12).iter().any(|x| a * x[0] + b * x[1] == constant);
        prop_assert_eq!(gcd_test(&[a, b], constant), expected);
        prop_assert_eq!(generalized_gcd_test(&array![[a], [b]], &[constant]), Ok(expected));
    }
}

#[test]
fn the_cheapest_sufficient_test_decides() {
    let independent = |test| (Verdict::Independent, test);
    let up_to_ten: &[&[i64]] = &[&[-1, 1], &[10, -1], &[-1, 0, 1], &[10, 0, -1]];
    let up_to_n: &[&[i64]] = &[&[-1, 1], &[0, -1, 0, 1], &[-1, 0, 1], &[0, 0, -1, 1]];
    assert_eq!(decide(&system(2, &[&[1, 2, -2]], up_to_ten)), independent(Test::Gcd));
    assert_eq!(decide(&system(2, &[&[0, 1, 1], &[1, 1, -1]], &[])), independent(Test::Gcd));
    assert_eq!(decide(&system(2, &[&[10, 1, -1]], up_to_ten)), independent(Test::Banerjee));
    assert_eq!(decide(&system(3, &[&[0, 1, -1, 1]], up_to_n)), independent(Test::Exact));
    assert_eq!(decide(&system(3, &[&[1, 1, -1]], up_to_n)), (Verdict::Dependent, Test::Exact));
}

#[test]
fn overflow_in_the_bounds_test_means_may_depend() {
    let bounds = Interval { low: Some(1), high: Some(i64::MAX) };
    let term = LoopTerm { source: i64::MAX, sink: i64::MAX, bounds, direction: None };
    assert!(banerjee_test(&[term], 0));
}
