use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::integer::testing::*;
use crate::integer::{Feasibility, Interval, Relation, System};

fn small_systems() -> impl Strategy<Value = System> {
    prop_oneof![boxed_system(3, 2), boxed_system(3, 9), boxed_system(3, 40)]
}

/// A simplex has no opposite faces, so the solver cannot enumerate a slab and has to splinter.
fn simplex_systems() -> impl Strategy<Value = System> {
    open_system(3, 12).prop_map(|mut inside| {
        inside.extend(&system(3, &[], &[&[2, 1], &[2, 0, 1], &[2, 0, 0, 1], &[3, -1, -1, -1]]));
        inside
    })
}

fn extreme_systems() -> impl Strategy<Value = System> {
    let cell = prop_oneof![-2..=2_i64, Just(i64::MAX), Just(-i64::MAX), -(1_i64 << 40)..1 << 40];
    (boxed_system(2, 2), vec((any::<bool>(), vec(cell, 3)), 1..3)).prop_map(|(mut system, rows)| {
        for (equality, form) in rows {
            let relation = if equality { Relation::Zero } else { Relation::NonNegative };
            system.push(relation, &form).unwrap();
        }
        system
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn feasibility_matches_enumeration(system in prop_oneof![small_systems(), simplex_systems()]) {
        let empty = solutions(&system).is_empty();
        let expected = if empty { Feasibility::Infeasible } else { Feasibility::Feasible };
        prop_assert_eq!(system.feasibility(), expected);
    }

    #[test]
    fn an_unbounded_system_with_a_point_is_feasible(system in open_system(3, 9)) {
        if !solutions(&system).is_empty() {
            prop_assert_eq!(system.feasibility(), Feasibility::Feasible);
        }
    }

    #[test]
    fn range_matches_enumeration(
        system in prop_oneof![small_systems(), simplex_systems()],
        form in form(3, 5),
    ) {
        let values: Vec<i64> = solutions(&system).iter().map(|x| value(&form, x) as i64).collect();
        let expected = Interval { low: values.iter().copied().min(), high: values.iter().copied().max() };
        prop_assert_eq!(system.range(&form).unwrap(), expected.low.and(Some(expected)));
    }

    #[test]
    fn projection_holds_the_points_and_no_others_when_exact(system in small_systems(), kept in 0..=2_usize) {
        let points: BTreeSet<_> = solutions(&system).iter().map(|x| x[..kept].to_vec()).collect();
        let Some(projection) = system.project(&vec![true; kept + 1]) else {
            prop_assert!(points.is_empty());
            return Ok(());
        };
        prop_assert!(!points.is_empty());
        for (_, form) in projection.system.constraints() {
            prop_assert!(form[kept + 1..].iter().all(|&a| a == 0));
        }
        for point in grid(kept, -RADIUS - 2..=RADIUS + 2) {
            if projection.exact || points.contains(&point) {
                prop_assert_eq!(holds(&projection.system, &point), points.contains(&point));
            }
        }
    }

    #[test]
    fn subtraction_matches_enumeration(system in boxed_system(2, 3), covers in vec(open_system(2, 3), 0..5)) {
        let mut outside = solutions(&system);
        outside.retain(|point| !covers.iter().any(|cover| holds(cover, point)));
        prop_assert_eq!(system.is_covered_by(&covers), outside.is_empty());
        let pieces: Vec<_> = system.subtract(&covers).map(|piece| solutions(&piece)).collect();
        prop_assert!(pieces.iter().all(|piece| !piece.is_empty()));
        let mut union = pieces.concat();
        union.sort();
        prop_assert_eq!(union, outside);
    }

    #[test]
    fn implication_matches_enumeration(system in boxed_system(2, 3), other in open_system(2, 2)) {
        let expected = solutions(&system).iter().all(|point| holds(&other, point));
        prop_assert_eq!(system.implies(&other), expected);
    }

    #[test]
    fn essential_constraints_keep_the_points(system in open_system(2, 3), context in boxed_system(2, 3)) {
        let with_context = |needed: &[bool]| {
            let mut both = system.clone();
            both.retain(|index, _| needed[index]);
            both.extend(&context);
            solutions(&both)
        };
        let needed = system.essential(&context);
        let points = with_context(&needed);
        prop_assert_eq!(&points, &with_context(&vec![true; needed.len()]));
        for index in (0..needed.len()).filter(|&index| needed[index]) {
            let mut fewer = needed.clone();
            fewer[index] = false;
            prop_assert_ne!(&points, &with_context(&fewer));
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn huge_coefficients_never_give_a_wrong_answer(system in extreme_systems(), other in extreme_systems()) {
        let points = solutions(&system);
        let wrong = if points.is_empty() { Feasibility::Feasible } else { Feasibility::Infeasible };
        prop_assert_ne!(system.feasibility(), wrong);
        let (range, projection) = (system.range(&[0, 1]).unwrap(), system.project(&[true, true]));
        let implied = system.implies(&other);
        for point in points {
            prop_assert!(range.unwrap().contains(point[0]));
            prop_assert!(holds(&projection.as_ref().unwrap().system, &point));
            prop_assert!(!implied || holds(&other, &point));
        }
    }
}

#[test]
fn a_polygon_can_miss_every_integer_point() {
    // 27 <= 11x + 13y <= 45 and -10 <= 7x - 9y <= 4
    let rows: &[&[i64]] = &[&[-27, 11, 13], &[45, -11, -13], &[10, 7, -9], &[4, -7, 9]];
    assert_eq!(system(2, &[], rows).feasibility(), Feasibility::Infeasible);
}

#[test]
fn a_stride_makes_a_projection_inexact_but_a_whole_tile_does_not() {
    let is_exact = |system: System| system.project(&[true, true]).unwrap().exact;
    assert!(!is_exact(system(2, &[&[0, 1, -2]], &[])));
    assert!(!is_exact(system(2, &[], &[&[0, 1, -4], &[2, -1, 4]])));
    assert!(is_exact(system(2, &[], &[&[0, 1, -4], &[3, -1, 4]])));
}

#[test]
fn a_hard_part_is_unknown_and_does_not_hide_an_easy_contradiction() {
    // A subset-sum problem with 40 large weights.
    let weights = (1..=40).map(|k: i64| 1_000_003 * k.pow(5) % 999_999_999_989);
    let mut hard = System::new(41);
    let equation: Vec<i64> = [-7_777_777_777_777].into_iter().chain(weights).collect();
    hard.push(Relation::Zero, &equation).unwrap();
    let bit = Interval { low: Some(0), high: Some(1) };
    let hard = (1..=40).fold(hard, |system, column| system.restricted(column, bit));
    assert_eq!(hard.feasibility(), Feasibility::Unknown);
    let empty = hard.restricted(41, Interval { low: Some(1), high: Some(0) });
    assert_eq!(empty.feasibility(), Feasibility::Infeasible);
}
