//! Cached analyses and facts, and budgets of steps.

use crate::support::Folder;

/// The value of `lisp`, in which `runs` counts, and `unit` and `caller` are these.
fn value(lisp: &str) -> String {
    let program = "subroutine total(n, a, s)\nreal a(n)\ndo i = 1, n\ns = s + a(i)\nend do\nend
                   subroutine inner(x)\ncall unseen(x)\nend
                   subroutine caller(a)\nreal a(9)\ndo i = 1, 9\ncall inner(a(i))\nend do\nend\n";
    let start = "(define units (fortran_front_end \"x.f90\")) (define runs 0)
                 (define unit (find-unit units 'total)) (define caller (find-unit units 'caller))
                 (use-internal program-fact steps-taken call-with-step-budget call-uncounted)";
    Folder::new().write("x.f90", program).eval(&format!("{start} {lisp}")).ok().trim().to_owned()
}

#[test]
fn a_verdict_follows_the_options_and_the_descriptions() {
    assert_eq!(value("(list (loop-parallel? unit 'i) (set! *strict-fp* t) (loop-parallel? unit 'i))"), "(t t nil)");
    let described = "(list (loop-parallel? caller 'i) (describe-procedure 'unseen) (loop-parallel? caller 'i))";
    assert_eq!(value(described), "(nil unseen t)");
}

#[test]
fn arguments_are_the_same_only_if_they_are_equal() {
    let lisp = "(defanalysis same (unit x) \"X.\" (inc! runs) x)
                (list (map (partial same unit) '((element a 1) (element a 2) (element a 1) (do 9 (a)) (do 9 (b)))) runs)";
    assert_eq!(value(lisp), "(((element a 1) (element a 2) (element a 1) (do 9 (a)) (do 9 (b))) 4)");
}

#[test]
fn a_result_holds_while_what_it_read_does() {
    let analyses = "(defparameter *p* 1) (define scale 1) (defun helper () (* scale *p*))
                    (defanalysis inner (unit) \"Reads.\" (helper))
                    (defanalysis outer (unit) \"Reads through another.\" (inc! runs) (inner unit))
                    (defanalysis own (unit) \"Binds.\" (inc! runs) (parameterize ((*p* 5)) (inner unit)))
                    (defun fact () (program-fact (unit-program unit) 'mine (lambda () (inc! runs) (inner unit))))
                    (inner unit)";
    for (lisp, expected) in [
        ("(outer unit) (parameterize ((*p* 2)) (outer unit)) (parameterize ((*p* 1)) (outer unit)) runs", "(1 2 1 2)"),
        ("(outer unit) (set! *min-work* 3) (outer unit) runs", "(1 3 1 1)"),
        ("(own unit) (set! *p* 2) (own unit) runs", "(5 2 5 1)"),
        ("(outer unit) (set! scale 3) (outer unit)", "(1 3 3)"),
        ("(outer unit) (fact) (defun helper () 7) (outer unit) (fact)", "(1 1 helper 7 7)"),
        ("(fact) (set! *p* 2) (fact) (set! *p* 1) (fact) runs", "(1 2 2 1 1 2)"),
    ] {
        assert_eq!(value(&format!("{analyses} (list {lisp})")), expected, "{lisp}");
    }
}

#[test]
fn a_scope_says_which_versions_share_a_result() {
    let versions = "(defun declaring (like)
                      (edit-unit unit (lambda () (declare-variable! unit 'extra :like like) `((,(find-loop unit 'i) nil)))))
                    (dolist (version (list unit (unit-with unit :actions '(done)) (unit-with unit :anything 1)
                                           (unit-with unit :body nil) (declaring 'n) (declaring 's) caller))
                      (print (counted version 'x)))";
    for (scope, expected) in [("", "1123456nil"), (":scope statement", "1121134nil"), (":scope tree", "1111111nil")] {
        assert_eq!(
            value(&format!("(defanalysis counted (unit x) \"Count.\" {scope} (inc! runs)) {versions}")),
            expected
        );
    }
}

#[test]
fn a_budget_ends_the_work_whatever_it_catches() {
    let budget = "(defun within (steps work) (call-with-step-budget steps work (constantly 'over)))
                  (defun forever () (while t (try (let again () (again)) (catch _ nil))))";
    for (lisp, expected) in [
        ("(within 1000 (lambda () (dotimes (i 500) i) 'done))", "done"),
        ("(list (within 1000 (lambda () (unwind-protect (forever) (dotimes (i 9) (inc! runs))))) runs)", "(over 9)"),
        ("(within 1000 (lambda () (list (within 10 forever))))", "(over)"),
        ("(within 10 (lambda () (list (within 1000 forever))))", "over"),
        ("(within 10 (lambda () (call-uncounted (lambda () (dotimes (i 500) i) 'done))))", "done"),
    ] {
        assert_eq!(value(&format!("{budget} {lisp}")), expected, "{lisp}");
    }
}

#[test]
fn the_count_of_steps_does_not_depend_on_who_worked_first() {
    // The first call from a place in a script also makes the checker of its arguments.
    let lisp = "(defun refusals (unit) (loop-refusals unit 'i))
                (refusals unit)
                (defun steps (before)
                  ((internal call-with-unit-as-read) caller
                   (lambda () (before) (let ((start (steps-taken))) (refusals caller) (- (steps-taken) start)))))
                (let ((counts (map steps (list list list
                                               (lambda () (program-fact (unit-program caller) 'mine
                                                                        (lambda () (loop-parallel? caller 'i))))))))
                  (list (> (first counts) 100) (length (unique counts))))";
    assert_eq!(value(lisp), "(t 1)");
}

#[test]
fn a_unit_over_its_budget_gets_a_warning_and_the_run_goes_on() {
    let nest = "do j = 2, n\ndo i = 2, n\na(i, j) = a(i - 1, j) + b(j, i)\nb(j, i) = a(i, j)\nend do\nend do\n";
    let small = |name| format!("subroutine {name}(n, a)\nreal a(n)\ndo i = 1, n\na(i) = i\nend do\nend\n");
    let large = format!("subroutine large(n, a, b)\nreal a(n, n), b(n, n)\n{}end\n", nest.repeat(30));
    let folder = Folder::new();
    folder.write("x.f90", [small("before"), large.clone(), small("after")].concat());
    folder.write(
        "budget.lisp",
        "(use-internal *phase-steps* *statement-steps*) (set! *phase-steps* 4000) (set! *statement-steps* 1)",
    );
    let run = |options| folder.sh(&format!("telaio parallelize -q --min-work 0 {options} x.f90"));
    let (one, three, free) = (run("--script budget.lisp -j 1"), run("--script budget.lisp -j 3"), run(""));
    assert!(
        one.err.contains("warning: x.f90:7: large is too intricate for the phase thread, which leaves it as it is"),
        "{}",
        one.err
    );
    assert!(one.err.lines().all(|line| line.contains("large is too intricate")), "{}", one.err);
    assert_eq!((&one.out, &one.err, one.status), (&three.out, &three.err, three.status));
    let output = one.ok();
    assert!(output.contains(&large) && output.matches("!$omp parallel do").count() == 2, "{output}");
    assert_eq!(free.err, "");
    assert!(!free.ok().contains(&large));
}

#[test]
fn a_callee_that_writes_a_dormant_variable_keeps_its_loop_serial() {
    let common: String = (1..=40).map(|number| format!("common /state/ v{number}\n")).collect();
    let program = format!(
        "subroutine note(x)\n{common}v40 = v40 / 2 + x\nend
         subroutine work(a, b)\nreal a(99), b(99)\n{common}do i = 1, 99\ncall note(a(i))\nend do
         do i = 1, 99\nb(i) = a(i)\nend do\nend\n"
    );
    let folder = Folder::new();
    folder.write("x.f90", program);
    assert_eq!(folder.eval("(length ((internal dormant-names) (read-unit \"x.f90\" 'work)))").ok(), "40\n");
    let loops = folder.loops("--min-work 0 x.f90");
    let outcomes: Vec<_> =
        loops.iter().map(|entry| (entry["verdict"].as_str().unwrap(), entry["threaded"] == true)).collect();
    assert_eq!(outcomes, [("serial", false), ("parallel", true)]);
    let [reason] = &loops[0]["reasons"].as_array().unwrap()[..] else { panic!("{}", loops[0]) };
    assert!(
        reason["kind"] == "dependence" && reason["variable"] == "v40" && reason["call_path"][0] == "note",
        "{reason}"
    );
}
