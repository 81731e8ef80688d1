//! A quick share of the seeded random tests in tests/lisp; docs/testing.md says how to run more.

use crate::support::Folder;

fn run(script: &str, count: usize) {
    assert!(
        Folder::new()
            .sh(&format!("telaio run tests/lisp/{script}.lisp {count} 1"))
            .ok()
            .starts_with(&count.to_string())
    );
}

#[test]
fn dependences_equal_those_found_by_enumeration() {
    run("dependences", 300);
}

#[test]
fn threading_verdicts_hold_under_enumeration() {
    run("verdicts", 300);
}

#[test]
fn flow_analyses_agree_with_their_oracles() {
    run("flow", 100);
}

#[test]
fn transformed_programs_print_the_same() {
    run("transformations", 100);
}

#[test]
fn the_executor_agrees_with_gfortran() {
    run("executor", 20);
}
