//! The labelled programs in tests/cases.

use std::fs;

use crate::support::{Folder, project};

/// A folder with the files of one KIND of case, and the name and text of each program.
fn cases(kind: &str) -> (Folder, Vec<(String, String)>) {
    let (folder, mut programs) = (Folder::new(), Vec::new());
    for entry in fs::read_dir(project("tests/cases").join(kind)).unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        folder.write(&name, fs::read(entry.path()).unwrap());
        if !name.ends_with(".h") && !name.ends_with(".inc") {
            programs.push((name.clone(), folder.read(&name)));
        }
    }
    programs.sort();
    assert!(programs.len() > 5);
    (folder, programs)
}

/// The line of each loop that is labelled VERDICT.
fn labelled(text: &str, verdict: &str) -> Vec<usize> {
    let label = format!("! expect: {verdict}");
    text.lines().enumerate().filter(|(_, line)| line.contains(&label)).map(|(index, _)| index + 2).collect()
}

/// Returns the parallel loops that were missed.
fn check(kind: &str) -> Vec<String> {
    let (folder, programs) = cases(kind);
    let mut missed = Vec::new();
    for (name, text) in programs {
        let loops = folder.loops(&name);
        let verdict = |line: usize| loops.iter().find(|entry| entry["line"] == line).unwrap()["verdict"].clone();
        labelled(&text, "serial").into_iter().for_each(|line| assert_eq!(verdict(line), "serial", "{name}:{line}"));
        missed.extend(
            labelled(&text, "parallel")
                .into_iter()
                .filter(|&line| verdict(line) != "parallel")
                .map(|line| format!("{name}:{line}")),
        );
        assert!(
            loops.iter().all(|entry| (entry["verdict"] == "serial") != entry["reasons"].as_array().unwrap().is_empty())
        );
        folder
            .sh(&format!(
                "echo {name}; telaio parallelize --phases none {name} | cmp - {name}
                 telaio parallelize --min-work 0 {name} -o once/
                 telaio parallelize --min-work 0 once/{name} | cmp - once/{name}
                 telaio verify --min-work 0 --fflags '-O0 -std=legacy -w' --threads 1,2,7 --tolerance 0 {name}"
            ))
            .ok();
    }
    missed
}

#[test]
fn loops_get_their_verdicts_and_keep_their_results() {
    assert_eq!(check("loops"), [""; 0]);
}

#[test]
fn blocks_cells_and_packed_buffers_get_their_verdicts_and_keep_their_results() {
    assert_eq!(check("blocks"), [""; 0]);
}

#[test]
fn every_form_is_read_and_keeps_its_results() {
    assert_eq!(check("forms"), [""; 0]);
}

#[test]
fn what_was_once_wrong_stays_right() {
    assert_eq!(check("regressions"), [""; 0]);
}

#[test]
fn a_test_that_iterations_are_apart_is_not_joined_with_one_of_size() {
    let (folder, _) = cases("regressions");
    let text = folder.sh("telaio parallelize distance_test_beside_size_test.f90").ok();
    assert!(text.contains("if (k >= 2000) then") && text.contains("k + 5001 >= "), "{text}");
}

#[test]
fn a_second_run_leaves_blocks_of_steps_that_have_no_directive() {
    let (folder, _) = cases("regressions");
    folder.write("small.lisp", "(set! *depth-tile* 6)");
    let run = "telaio parallelize --min-work 0 --script small.lisp";
    folder.sh(&format!("{run} blocks_after_a_serial_part.f90 > once.f90; {run} once.f90 | cmp - once.f90")).ok();
}

#[test]
fn a_second_run_finds_no_reordered_calls_to_thread() {
    let folder = Folder::new();
    folder.write(
        "calls.f90",
        "real(8) :: x(3, 200), z(200); read *, x, z
        do j = 1, 30
          do i = 1, 200
            z(i) = z(i)/2 + short(x(:, i) - 1, 2d0)
          end do
        end do
        print *, sum(z)
        contains; real(8) function short(u, t); real(8) :: u(3), t; integer :: k; short = 0
          do k = 1, 3; if (u(k) > t) exit; short = short + u(k); end do; short = short + k
        end function; end",
    );
    folder.sh("telaio parallelize calls.f90 > once.f90; telaio parallelize once.f90 | cmp - once.f90").ok();
}

#[test]
fn a_second_run_rewrites_nothing_around_or_beside_the_work_of_the_first() {
    let (folder, _) = cases("regressions");
    for options in ["--min-work 60 --disable vectorize", "--min-work 0 --disable arrays"] {
        let run = format!("telaio parallelize {options}");
        let script =
            format!("{run} second_run_around_a_rewritten_nest.f90 > once.f90; {run} once.f90 | cmp - once.f90");
        folder.sh(&script).ok();
    }
}

#[test]
fn calls_scopes_aliases_and_allocation_keep_their_results() {
    assert_eq!(check("language"), [""; 0]);
}

/// Checks the cases of KIND, and that of their labelled loops just those labelled `threaded` are.
fn check_threading(kind: &str) {
    assert_eq!(check(kind), [""; 0]);
    let (folder, programs) = cases(kind);
    for (name, text) in programs {
        let report = folder.sh(&format!("telaio explain --min-work 0 --format json {name}")).ok();
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        for (label, threaded) in [("threaded", true), ("serial", false)] {
            for line in labelled(&text, label) {
                let entry = report["loops"].as_array().unwrap().iter().find(|entry| entry["line"] == line).unwrap();
                assert_eq!(entry["threaded"], threaded, "{name}:{line}");
            }
        }
    }
}

#[test]
fn flags_and_early_exits_are_set_aside_as_labelled() {
    check_threading("flags");
}

#[test]
fn scatters_are_threaded_as_labelled() {
    check_threading("scatters");
    let (folder, _) = cases("scatters");
    let output = |name| folder.sh(&format!("telaio parallelize {name}")).ok();
    assert_eq!(output("atomic_updates.f90").matches("!$omp atomic").count(), 3);
    let in_callees = folder.sh("telaio parallelize --min-work 0 scatter_in_a_callee.f90").ok();
    let in_callees = in_callees.split_once("end program").unwrap().1;
    assert_eq!(in_callees.matches("!$omp atomic").count(), 5);
    assert_eq!(in_callees.matches("!$omp critical(telaio_sum)").count(), 4);
    // So few updates do not repay copies of so large an array.
    assert!(!output("too_large_for_a_stack.f90").contains("density_sum"));
}

#[test]
fn wavefronts_cross_calls_as_labelled() {
    check_threading("wavefronts");
}

#[test]
fn what_a_whole_program_phase_adds_keeps_its_ids_on_every_worker() {
    let (folder, _) = cases("wavefronts");
    folder.write(
        "ids.lisp",
        r#"(defphase count-afresh (program) "As a new worker does." :after wavefronts (set! (internal *last-copy*) 0))
           (defphase check-ids (unit) "Fail unless new ids are past the old." :after count-afresh
             (let ((id (statement-id (new-statement 'continue))))
               (if (every (lambda (old) (< (statement-id old) id)) (unit-statements unit)) unit (error "taken"))))"#,
    );
    folder.sh("telaio parallelize --min-work 0 -j 1 --script ids.lisp all_rows_by_diagonals.f90").ok();
}

#[test]
fn hidden_scratch_is_found_as_labelled() {
    check_threading("scratch");
}

#[test]
fn array_statements_are_threaded_as_labelled_and_keep_their_results() {
    assert_eq!(check("arrays"), [""; 0]);
    let (folder, programs) = cases("arrays");
    for (name, text) in programs {
        let report = folder.sh(&format!("telaio explain --min-work 0 --format json {name}")).ok();
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let statements = report["array_statements"].as_array().unwrap();
        for (index, label) in text.lines().enumerate().filter(|(_, line)| line.contains("! array:")) {
            let entry = statements.iter().find(|entry| entry["line"] == index + 2).unwrap();
            assert_eq!(entry["threaded"], label.ends_with("threaded"), "{name}:{}", index + 2);
        }
    }
}

#[test]
fn the_level_to_thread_is_chosen_as_labelled_and_regions_never_nest() {
    let (folder, programs) = cases("levels");
    let stand_in = project("tests/generator/src/check/interleave.c");
    for (name, text) in programs {
        let loops = folder.loops(&name);
        for (index, line) in text.lines().enumerate() {
            let Some((_, label)) = line.split_once("! level: ") else { continue };
            let entry = loops.iter().find(|entry| entry["line"] == index + 2).unwrap();
            assert_eq!(entry["threaded"], !label.starts_with("not"), "{name}:{}", index + 2);
            assert!(entry["actions"].to_string().contains(label), "{name}: {}", entry["actions"]);
        }
        let threaded = loops.iter().filter(|entry| entry["threaded"] == true).count();
        // The stand-in for libgomp aborts if a region opens within another.
        let script = format!(
            "echo {name}; telaio parallelize {name} -o once/ 2>&1 | grep ': {threaded} parallel loop'
             telaio parallelize once/{name} | cmp - once/{name}
             telaio verify --fflags -O0 --threads 1,2,7 --tolerance 0 {name}
             gfortran {name} -o before; gfortran -fopenmp -c once/{name} -o after.o
             gfortran after.o {} -pthread -Wl,--wrap=_gfortran_st_flush -o after
             test \"$(./before)\" = \"$(./after)\"",
            stand_in.display()
        );
        folder.sh(&script).ok();
    }
}

#[test]
fn a_store_that_other_threads_may_make_stays_under_its_mask() {
    let (folder, _) = cases("arrays");
    let output = folder.sh("telaio parallelize masks_of_threads.f90").ok();
    let stores: Vec<&str> = output.lines().filter(|line| line.contains("a(i_) =")).collect();
    assert!(!stores.is_empty() && stores.iter().all(|line| line.trim().starts_with("if (")), "{output}");
}

#[test]
fn a_loop_that_allocates_results_is_preceded_by_a_freed_block() {
    let (folder, _) = cases("arrays");
    let output = |options| folder.sh(&format!("telaio parallelize {options} results_on_the_heap.f90")).ok();
    assert!(output("").contains("deallocate (heap_block)\n  do step"));
    assert!(!output("--disable arrays").contains("heap_block"));
}

#[test]
fn pointers_are_followed_or_tested_and_keep_their_results() {
    assert_eq!(check("pointers"), [""; 0]);
}

#[test]
fn the_output_runs_within_the_default_stack() {
    let (folder, programs) = cases("stack");
    for (name, _) in programs {
        let script = format!(
            "echo {name}; ulimit -s 8192; gfortran {name} -o before
             telaio parallelize {name} -o once/ 2> warnings
             telaio parallelize once/{name} | cmp - once/{name}
             if cmp -s {name} once/{name}; then grep -q 'nothing is changed\\|not threaded' warnings; exit; fi
             gfortran -fopenmp once/{name} -o after
             test \"$(./before)\" = \"$(OMP_NUM_THREADS=3 ./after)\""
        );
        folder.sh(&script).ok();
    }
}

#[test]
fn a_thread_with_first_values_takes_its_iterations_in_order() {
    let (folder, _) = cases("language");
    folder.write("dynamic.lisp", "(use-internal *schedule*) (set! *schedule* 'dynamic)");
    let output = folder.sh("telaio parallelize --min-work 0 --script dynamic.lisp first_values_read_in_order.f90").ok();
    assert!(output.contains("schedule(static, 1) firstprivate(a)"), "{output}");
    assert!(output.contains("schedule(dynamic)"), "{output}");
}

#[test]
fn every_kind_in_a_tree_is_modelled_or_listed_as_unknown() {
    assert_eq!(Folder::new().sh("telaio run tests/lisp/model.lisp").ok(), "nil\n(opaque opaque alias opaque)\n");
}

#[test]
fn trees_print_and_parse_back_and_every_analysis_runs() {
    for kind in ["loops", "forms"] {
        let (folder, programs) = cases(kind);
        let names: Vec<String> = programs.into_iter().map(|(name, _)| name).collect();
        folder.sh(&format!("telaio run tests/lisp/survey.lisp analyses {}", names.join(" "))).ok();
    }
}

#[test]
fn each_scalar_phase_alone_keeps_the_results() {
    let phases =
        "constants copies common-subexpressions hoist-invariants dead-code unreachable-code raise-loops inductions";
    let mut changes = String::new();
    for kind in ["loops", "forms", "regressions"] {
        let (folder, programs) = cases(kind);
        folder.write("check.lisp", "(set! *check-trees* t)");
        for (name, _) in programs {
            let script = format!(
                "rm -f expected
                 for phase in {phases}; do
                   telaio parallelize -q --script check.lisp --phases $phase {name} -o new/
                   cmp -s {name} new/{name} && continue
                   echo $phase {name}
                   test -e expected || {{ gfortran -std=legacy -w {name} -o before; ./before > expected; }}
                   gfortran -std=legacy -w -I. new/{name} -o after
                   ./after | cmp - expected
                 done"
            );
            changes += &folder.sh(&script).ok();
        }
    }
    for phase in phases.split(' ') {
        assert!(changes.contains(phase), "{phase} changed nothing");
    }
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn the_executor_agrees_with_gfortran_and_sees_races() {
    let (folder, programs) = cases("loops");
    let (mut agreeing, mut races) = (0, 0);
    for (name, text) in programs {
        let lines: Vec<String> = labelled(&text, "serial").iter().map(usize::to_string).collect();
        let answer = folder.sh(&format!("telaio run tests/lisp/execute-case.lisp {name} {}", lines.join(" "))).ok();
        let (serial, forced) = answer.split_once('\n').unwrap();
        if serial.starts_with("refused") {
            assert!(serial.contains("does not cover") && serial.contains(&format!("{name}:")), "{answer}");
            continue;
        }
        let expected = numbers(&folder.sh(&format!("gfortran -std=legacy -w {name} -o case && ./case")).ok());
        let got = numbers(serial);
        let close = |(a, b): (&f64, &f64)| {
            (a - b).abs() <= 1e-6 * a.abs() + if a.fract() == 0.0 && b.fract() == 0.0 { 0.0 } else { 0.051 }
        };
        assert!(
            !got.is_empty() && got.len() == expected.len() && got.iter().zip(&expected).all(close),
            "{name}: {got:?} {expected:?}"
        );
        agreeing += 1;
        for outcome in forced.lines().filter(|line| line.starts_with("printed") || line.starts_with("refused")) {
            assert!(outcome.contains("race on") || outcome.contains("leaves the parallel loop"), "{name}: {outcome}");
            races += 1;
        }
    }
    assert!(agreeing >= 40 && races >= 15, "{agreeing} agree, with {races} races");
}

#[test]
fn files_as_people_save_them_get_the_same_verdicts() {
    let folder = Folder::new();
    for sample in ["examples/totals.f90", "tests/cases/loops/triangular_forward_solve.f"] {
        let text = fs::read_to_string(project(sample)).unwrap();
        let name = format!("a folder/x.{}", sample.rsplit('.').next().unwrap());
        let expected = folder.write(&name, &text).verdicts(&format!("'{name}'"));
        let variants = [
            text.replace('\n', "\r\n").into_bytes(),
            text.replacen('\n', "\r\n", 4).into_bytes(),
            format!("\u{feff}{text}").into_bytes(),
            [b"! caf\xe9\n", text.as_bytes()].concat(),
            format!("! café\n\x0c\n{}", text.trim_end()).into_bytes(),
        ];
        for bytes in variants {
            assert_eq!(folder.write(&name, &bytes).verdicts(&format!("'{name}'")), expected);
            assert_eq!(folder.sh(&format!("telaio parallelize --phases none '{name}'")).bytes, bytes);
            folder.sh(&format!("telaio verify --min-work 0 --fflags -w --threads 2 '{name}'")).ok();
        }
    }
}
