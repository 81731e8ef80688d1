//! `parallelize`, `explain`, `phases` and `graph`.

use crate::support::{Folder, project};

#[test]
fn an_assertion_from_the_report_frees_its_loop() {
    let folder = Folder::new();
    assert!(
        folder.sh("telaio explain examples/scatter.f90 --observe").ok().contains("consider !$telaio independent(a)")
    );
    let text = folder.read("examples/scatter.f90");
    folder.write("x.f90", text.replace("  do i = 1, n\n    a(", "  !$telaio independent(a)\n  do i = 1, n\n    a("));
    assert_eq!(folder.verdicts("examples/scatter.f90"), ["parallel", "serial"]);
    assert_eq!(folder.verdicts("x.f90"), ["parallel", "parallel"]);
}

#[test]
fn observing_suggests_nothing_that_would_lose_a_result() {
    let program = |shown: &str| {
        format!(
            "integer :: k(9), i, t\nk = [(10 - i, i = 1, 9)]\nt = 0\ndo i = 1, 9\nif (k(i) > 0) t = i\n\
             if (k(i) < 10) k(i) = t\nend do\nprint *, {shown}\nend\n"
        )
    };
    let folder = Folder::new();
    let observed = |shown| folder.write("x.f90", program(shown)).sh("telaio explain x.f90 --observe").ok();
    assert!(observed("k").contains("consider !$telaio private(t)"));
    assert!(!observed("t").contains("consider"));
}

#[test]
fn a_library_supplies_only_what_is_called() {
    let folder = Folder::new();
    folder.write("x.f90", "real a(9,9)\ndo j = 1, 9\ncall clear(9, a(1,j))\nend do\nend\n");
    folder
        .write("lib/scalars.f90", folder.read("examples/scalars.f90"))
        .write("lib/broken.f90", "subroutine other\ndo\n");
    assert_eq!(folder.verdicts("x.f90"), ["serial"]);
    assert_eq!(folder.verdicts("x.f90 -L lib"), ["parallel"]);
}

#[test]
fn a_cheap_fact_is_tested_at_run_time() {
    let text = "subroutine s(n, a, inc)\nreal a(*)\nk = 1\ndo i = 1, n\na(k) = 2*a(k)\nk = k + inc\nend do\nend\n";
    let output = Folder::new().write("x.f90", text).sh("telaio parallelize x.f90").ok();
    assert!(output.contains("inc /= 0") && output.contains("!$telaio serial:"), "{output}");
}

#[test]
fn array_statements_are_reported_beside_the_loops() {
    let folder = Folder::new();
    folder.write(
        "x.f90",
        "subroutine s(n, a, b)\nreal a(n), b(n)\na = sin(b)\ndo i = 2, n\nb(i) = b(i-1)\nend do\nend\n",
    );
    let report: serde_json::Value =
        serde_json::from_str(&folder.sh("telaio explain --format json x.f90").ok()).unwrap();
    let [only_loop, statement] = ["loops", "array_statements"].map(|key| report[key][0].as_object().unwrap());
    assert!(only_loop["line"] == 4 && statement["line"] == 3 && only_loop.keys().eq(statement.keys()), "{report}");
    assert!(folder.sh("telaio explain x.f90").ok().contains("array statement in s"));
}

#[test]
fn strict_fp_keeps_a_sum_of_reals_serial() {
    let folder = Folder::new();
    folder.write("x.f90", "subroutine s(n, a, t)\nreal a(n)\nt = 0\ndo i = 1, n\nt = t + a(i)\nend do\nend\n");
    assert_eq!(folder.loops("x.f90")[0]["reductions"][0]["reorders"], true);
    assert_eq!(folder.loops("x.f90 --strict-fp")[0]["reasons"][0]["kind"], "rounding");
}

#[test]
fn work_arrays_and_other_loop_forms_are_threaded() {
    let folder = Folder::new();
    let output = |name: &str| {
        folder
            .sh(&format!(
                "telaio parallelize --min-work 0 '{}'",
                project("tests/cases/regressions").join(name).display()
            ))
            .ok()
    };
    assert_eq!(output("common_work_array.f").matches("THREADPRIVATE(/WORK/)").count(), 2);
    assert!(!output("offsets_from_outer_index.f90").contains("g innermost"));
    assert_eq!(output("raised_loops.f").matches("PARALLEL DO").count(), 4);
}

#[test]
fn each_workload_gets_its_plan_and_a_second_run_changes_nothing() {
    let folder = Folder::new();
    for (name, plan) in [
        ("adi.f90", "j innermost"),
        ("cholsolve.f90", "steps in blocks"),
        ("covar.f90", "j jammed"),
        ("heat2d.f", "n pipelined"),
        ("matmul.f", "k jammed"),
        ("nbody.f90", "j split at its test"),
        ("quadrature.f90", "counters computed"),
        ("sor.f", "skewed along j"),
    ] {
        folder.write(name, std::fs::read(project("benches/programs/plain").join(name)).unwrap());
        assert!(folder.loops(name).iter().any(|entry| entry["actions"].to_string().contains(plan)), "{name}");
        folder.sh(&format!("telaio parallelize {name} -o new/; telaio parallelize new/{name} | cmp - new/{name}")).ok();
        let directives_only = folder.sh(&format!("telaio parallelize {name} --disable interchange,restructure")).ok();
        assert!(!directives_only.contains("rewritten"));
    }
    let tiny = project("benches/programs/plain/oscillator.f90");
    folder.sh(&format!("telaio parallelize '{0}' | cmp - '{0}'", tiny.display())).ok();
}

#[test]
fn one_region_can_hold_a_time_loop() {
    let folder = Folder::new();
    let options = "examples/relax.f90 --disable restructure --enable join-regions";
    assert!(folder.sh(&format!("telaio parallelize {options}")).ok().contains("!$omp parallel\n  do sweep"));
    folder.sh(&format!("telaio verify --threads 2 {options}")).ok();
}

#[test]
fn each_thread_keeps_its_scratch_arrays_through_a_time_loop() {
    let folder = Folder::new();
    folder.write("adi.f90", std::fs::read(project("benches/programs/plain/adi.f90")).unwrap());
    let output = folder.sh("telaio parallelize adi.f90").ok();
    assert!(output.contains("!$omp parallel private(e_by_j, f_by_j, e_by_i, f_by_i)\n  allocate"), "{output}");
    folder.sh("telaio verify --threads 1,3 --fflags '-O1 -fcheck=bounds' adi.f90").ok();
}

#[test]
fn a_parallel_loop_stays_so_when_a_nest_in_it_is_rewritten() {
    let folder = Folder::new();
    folder.write("x.f90", std::fs::read(project("benches/programs/plain/quadrature.f90")).unwrap());
    let output = folder.sh("telaio parallelize x.f90").ok();
    let directive = output.lines().take_while(|line| line.trim() != "do j = 1, nd").last().unwrap();
    assert!(output.contains("i innermost") && directive.contains("!$omp parallel do"), "{output}");
}

#[test]
fn new_variables_are_declared_before_code_that_follows_a_changed_declaration() {
    let folder = Folder::new();
    folder.write("x.f90", "program p\nreal a(9)\na(1) = 2\nprint *, int(a(1))\nend\n").write(
        "edit.lisp",
        "(defphase edit (unit) \"Shrink A, and add a variable.\"
           (let ((old (first (unit-body unit))))
             ((internal without-storage)
              (edit-unit unit (lambda ()
                                (let ((new `(var ,(declare-variable! unit 'b :like 'a))))
                                  `((,old (,(new-assignment new 3) ,(new-assignment (third old) new)))))))
              'a)))",
    );
    let script = "telaio parallelize x.f90 --script edit.lisp --phases edit -o y.f90; gfortran y.f90; ./a.out";
    assert_eq!(folder.sh(script).ok().trim(), "3");
}

#[test]
fn output_is_the_same_for_any_threads_and_window() {
    let script = "mkdir in; cp examples/kernels.f90 examples/scalars.f90 examples/relax.f90 in
                  telaio parallelize in -o a -j 1; telaio parallelize in -o b -j 5 --window-pages 8; diff -r a b";
    Folder::new().sh(script).ok();
}

#[test]
fn a_faulty_phase_is_blamed_and_its_unit_left_alone() {
    let folder = Folder::new();
    let phase = "(defphase spoil (unit) \"Break one unit.\" :before thread
                   (if (eq? (unit-name unit) 'wave) (unit-with unit :body (list (new-assignment '(var z) 0))) unit))";
    folder.write("spoil.lisp", phase);
    assert!(folder.sh("telaio phases --script spoil.lisp").ok().contains("Break one unit."));
    folder
        .sh("telaio parallelize examples/kernels.f90 --script spoil.lisp -o out.f90")
        .fails(1, "the phase spoil failed on wave");
    assert!(folder.read("out.f90").contains("!$omp") && !folder.read("out.f90").contains("z = 0"));
    folder.write("again.lisp", "(defphase again (unit) \"Never end.\" (transfer-control! 'again) unit)");
    folder.sh("telaio parallelize examples/totals.f90 --script again.lisp --dump-as none").fails(1, "runaway");
}

#[test]
fn phases_can_be_timed_and_dumped() {
    let run =
        Folder::new().sh("telaio parallelize examples/totals.f90 --time-phases --dump-after thread --dump-as lisp");
    assert!(run.err.contains("totals after thread\n(unit") && run.err.contains("restructure"), "{}", run.err);
}

#[test]
fn every_graph_is_drawn_and_source_text_stays_text() {
    let folder = Folder::new();
    folder.write("x.f90", "do i = 1, 2\nif (i < 2) print *, '</text><script>\"\\N'\nend do\nend\n");
    for kind in ["cfg", "dom", "postdom", "cdg", "ddg", "calls"] {
        let svg = folder
            .sh(&format!(
                "telaio graph x.f90 --kind {kind}; telaio graph examples/scalars.f90 --unit tangle --kind {kind}"
            ))
            .ok();
        assert!(svg.matches("</svg>").count() == 2 && !svg.contains("<script"), "{svg}");
    }
    assert!(folder.sh("telaio graph x.f90 --kind cfg --format dot").ok().contains(r#"<script>\"\\N"#));
    folder.sh("telaio graph x.f90 --kind cfg --unit nonesuch").fails(1, "there are: ");
}

#[test]
fn completions_and_help_are_plain_text() {
    let text =
        Folder::new().sh("telaio completions bash; telaio verify --help; telaio explain examples/scatter.f90").ok();
    assert!(text.contains("--min-work") && text.contains("Examples:") && !text.contains('\x1b'));
}

#[test]
fn constants_of_two_blocks_are_told_apart() {
    let block =
        |value: &str, target: &str| format!("block\nreal, parameter :: c = {value}\n{target} = int(c*x)\nend block\n");
    let text = format!(
        "subroutine s(a, x)\nreal a(*)\ndo i = 1, 99\n{}{}a(i+k) = a(i+m)\nend do\nend\n",
        block("1.0", "k"),
        block("30.0", "m")
    );
    assert_eq!(Folder::new().write("x.f90", text).verdicts("x.f90"), ["serial"]);
}

#[test]
fn collapsing_an_empty_inner_loop_divides_by_no_zero() {
    let folder = Folder::new();
    folder.write("x.f90", "subroutine s(a)\nreal a(3,3)\ndo j = 1, 3\ndo i = 1, 0\na(i,j) = 0\nend do\nend do\nend\n");
    folder.eval("(export-fortran (collapse (read-unit \"x.f90\" 's) 'j) \"y.f90\")").ok();
    folder.sh("gfortran -c y.f90").ok();
}

#[test]
fn restructuring_after_threading_leaves_a_threaded_nest_alone() {
    let output = Folder::new().sh("telaio parallelize examples/products.f90 --phases thread,restructure").ok();
    assert!(output.contains("!$omp parallel do") && !output.contains("rewritten"), "{output}");
}
