//! What the docs and the examples say is so.

use std::fs;

use crate::support::{Folder, project};

#[test]
fn the_library_has_no_problems_and_its_examples_hold() {
    assert_eq!(Folder::new().eval("(append (library-problems) (example-problems))").ok(), "nil\n");
}

#[test]
fn the_reference_is_up_to_date() {
    let folder = Folder::new();
    folder.eval("(write-file \"reference.md\" ((internal reference-text)))").ok();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(project("docs/reference.md"), folder.read("reference.md")).unwrap();
    }
    let is_current = fs::read_to_string(project("docs/reference.md")).unwrap() == folder.read("reference.md");
    assert!(is_current, "run UPDATE_DOCS=1 scripts/test reference");
}

#[test]
fn the_tutorial_is_a_true_transcript() {
    let tutorial = fs::read_to_string(project("docs/tutorial.md")).unwrap();
    let lines = tutorial.split("```text\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    let (mut typed, mut expected) = (String::new(), String::new());
    for line in lines {
        match line.strip_prefix("telaio> ").or(line.strip_prefix("   ...> ")) {
            Some(input) => typed += &format!("{input}\n"),
            None => expected += &format!("{line}\n"),
        }
    }
    let folder = Folder::new();
    assert_eq!(folder.write("typed", typed).sh("telaio < typed 2>&1").out, expected);
    folder.sh("gfortran -c -fopenmp faster.f90").ok();
}

#[test]
fn the_example_scripts_run() {
    let folder = Folder::new();
    let reordered = folder.sh("telaio parallelize examples/relax.f90 --script examples/reorder.lisp").ok();
    assert!(reordered.contains("!$omp parallel do private(j)\n    do i"), "{reordered}");
    folder.sh("telaio run examples/export.lisp tiled.f90; grep -q j_strip tiled.f90; gfortran -c tiled.f90").ok();
    let times = folder.sh("telaio run examples/compare-orders.lisp examples/totals.f90").ok();
    assert_eq!(
        times.lines().filter(|line| line.split(' ').next().unwrap().parse::<f64>().is_ok()).count(),
        5,
        "{times}"
    );
    let executed = folder.sh("telaio run examples/execute.lisp").ok();
    assert!(executed.starts_with("t\n") && executed.contains("race on a"), "{executed}");
    folder.sh("telaio verify --threads 2 examples/products.f90; telaio verify --threads 2 examples/relax.f90").ok();
}

#[test]
fn make_and_cmake_run_telaio_as_a_step() {
    let script = "make -s -C examples/make TELAIO=\"$TELAIO\"; examples/make/totals
                  cmake -S examples/cmake -B build -DTELAIO=\"$TELAIO\" >/dev/null; cmake --build build >/dev/null; build/totals";
    assert_eq!(Folder::new().sh(script).ok().split_whitespace().collect::<Vec<_>>(), ["78", "936", "78", "936"]);
}
