//! The assertions that `explain` offers, those that are refused, and the run-time tests that are not written.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, project};

const SENTINEL: &str = "!$telaio ";

/// A folder that holds the file NAME of tests/cases/assertions, and its text.
fn sample(name: &str) -> (Folder, String) {
    let text = fs::read_to_string(project("tests/cases/assertions").join(name)).unwrap();
    let folder = Folder::new();
    folder.write(name, &text);
    (folder, text)
}

/// The assertions that the hints of one loop's REPORT ask for.
fn offered(report: &Value) -> Vec<String> {
    let hints = report["reasons"].as_array().unwrap().iter().filter_map(|reason| reason["hint"].as_str());
    hints.flat_map(|hint| hint.split(SENTINEL).skip(1)).map(|text| text.trim_end_matches(" and ").to_owned()).collect()
}

fn loop_at(loops: &[Value], line: usize) -> &Value {
    loops.iter().find(|report| report["line"] == line).unwrap()
}

/// Checks that each offer for the file NAME is accepted and frees its loop. Returns how many there were.
fn take_each_offer(folder: &Folder, name: &str) -> usize {
    let text = folder.read(name);
    let mut taken = 0;
    for report in folder.loops(name) {
        let (assertions, line) = (offered(&report), report["line"].as_u64().unwrap() as usize);
        if assertions.is_empty() {
            continue;
        }
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        for assertion in &assertions {
            lines.insert(line - 1, format!("{SENTINEL}{assertion}"));
        }
        let advised = format!("advised_{name}");
        let loops = folder.write(&advised, lines.join("\n") + "\n").loops(&advised);
        assert_eq!(loop_at(&loops, line + assertions.len())["verdict"], "parallel", "{name}:{line}: {assertions:?}");
        taken += 1;
    }
    taken
}

#[test]
fn just_the_assertions_that_may_be_true_are_offered() {
    let (folder, text) = sample("offers.f90");
    let loops = folder.loops("offers.f90");
    for (index, line) in text.lines().enumerate() {
        if let Some(expected) = line.trim().strip_prefix("! offer:") {
            let report = loop_at(&loops, index + 2);
            assert_eq!(report["verdict"], "serial", "{report}");
            assert_eq!(offered(report).join(" "), expected.trim(), "{report}");
        }
    }
    assert!(take_each_offer(&folder, "offers.f90") >= 9);
}

#[test]
fn every_offer_for_the_labelled_loops_frees_its_loop() {
    let folder = Folder::new();
    for entry in fs::read_dir(project("tests/cases/loops")).unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        let text = fs::read_to_string(entry.path()).unwrap();
        folder.write(&name, &text);
        take_each_offer(&folder, &name);
        // These loops carry real dependences, so an assertion that freed one would be false.
        let loops = folder.loops(&name);
        for (index, _) in text.lines().enumerate().filter(|(_, line)| line.contains("! expect: serial")) {
            assert_eq!(offered(loop_at(&loops, index + 2)), [""; 0], "{name}:{}", index + 2);
        }
    }
}

#[test]
fn the_true_obstacle_is_named_first() {
    let loops = sample("offers.f90").0.loops("offers.f90");
    let message = |index: usize| loops[index]["reasons"][0]["message"].as_str().unwrap().to_owned();
    assert!(message(0).starts_with("output dependence: x(order(j))"), "{}", message(0));
    assert!(message(1).starts_with("anti dependence: x(j+1)"), "{}", message(1));
}

#[test]
fn each_provably_false_assertion_is_an_error() {
    let (folder, text) = sample("false.f90");
    let run = folder.sh("telaio parallelize false.f90");
    for (index, line) in text.lines().enumerate().filter(|(_, line)| line.contains(SENTINEL)) {
        let place = format!("false.f90:{}: {SENTINEL}", index + 1);
        assert!(run.err.contains(&place), "{line} at {place} was accepted:\n{}", run.err);
    }
    run.fails(1, "is false");
}

#[test]
fn assertions_that_may_be_true_are_accepted() {
    sample("true.f90").0.sh("telaio parallelize true.f90").ok();
}

#[test]
fn a_test_that_leaves_the_loop_nothing_to_do_is_not_written() {
    let (folder, text) = sample("useless_tests.f90");
    assert_eq!(folder.sh("telaio parallelize --phases thread useless_tests.f90").ok(), text);
    // Without a test of the work, a loop may be short, but its stores must still be within bounds.
    let output = folder.sh("telaio parallelize --phases thread --min-work 0 useless_tests.f90").ok();
    assert_eq!(output.lines().filter(|line| line.contains("if (")).collect::<Vec<_>>(), ["  if (n <= 20) then"]);
}
