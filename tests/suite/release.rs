//! What worked in a release still works. The files in tests/release are frozen.

use crate::support::{Folder, project};

fn released() -> Folder {
    let folder = Folder::new();
    folder.sh(&format!("rm -r examples; cp -r '{}'/* .", project("tests/release").display())).ok();
    folder
}

/// The output of `script`, which must not have a word to say of the user's Lisp.
#[track_caller]
fn quietly(folder: &Folder, script: &str) -> String {
    let run = folder.sh(script);
    assert!(!run.err.contains(".lisp:") && !run.err.contains("<repl>"), "{}", run.err);
    run.ok()
}

#[test]
fn every_released_name_is_public_and_keeps_its_example() {
    let lost = "(load \"names.lisp\")
        (list (> (length with-examples) 400)
              (remove (internal public-name?) (append with-examples others))
              (remove (lambda (name) (string-contains? (second ((internal documentation) name)) \"=>\")) with-examples))";
    assert_eq!(released().eval(lost).ok(), "(t nil nil)\n");
}

#[test]
fn the_released_scripts_run() {
    let folder = released();
    let reordered = quietly(&folder, "telaio parallelize examples/relax.f90 --script examples/reorder.lisp");
    assert!(reordered.contains("!$omp parallel do private(j)\n    do i"), "{reordered}");
    quietly(&folder, "telaio run examples/export.lisp tiled.f90; grep -q ', 32$' tiled.f90; gfortran -c tiled.f90");
    let times = quietly(&folder, "telaio run examples/compare-orders.lisp examples/totals.f90");
    assert_eq!(times.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit())).count(), 5, "{times}");
    let executed = quietly(&folder, "telaio run examples/execute.lisp");
    assert!(executed.starts_with("t\n") && executed.contains("race on a"), "{executed}");
}

#[test]
fn the_released_tutorial_runs() {
    let folder = released();
    let shown = quietly(&folder, "telaio < tutorial.lisp; gfortran -c -fopenmp faster.f90");
    for expected in ["Undid the change to u.", "cannot interchange", "0.5d0*"] {
        assert!(shown.contains(expected), "no {expected:?} in {shown}");
    }
}

#[test]
fn a_released_recipe_replays() {
    let threaded = quietly(&released(), "telaio parallelize examples/relax.f90 --script recipe.lisp");
    assert!(threaded.contains("schedule(dynamic)"), "{threaded}");
}

#[test]
fn a_released_package_file_links() {
    let script = "telaio link examples/processes.f90 --package package.lisp -o task > map
                  gfortran -fopenmp task/*.f90 -o program; sh task/launch.sh ./program | sort";
    assert_eq!(quietly(&released(), script), "odd 50\nsum 3000000\n");
}
