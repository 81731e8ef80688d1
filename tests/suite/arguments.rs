//! What a person at the REPL, or writing a script, is shown.

use crate::support::Folder;

const UNIT: &str = "(define unit (read-unit \"examples/kernels.f90\" \"SHIFT\"))";

#[test]
fn names_may_be_strings() {
    let same = "(define unit (read-unit \"examples/kernels.f90\" 'multiply))
                (list (equal? (export-fortran (permute unit \"I\" '(\"j\" k \"i\"))) (export-fortran (permute unit 'i '(j k i))))
                      (eq? (find-symbol unit \"A\") (find-symbol unit 'a)) (phase-enabled? \"thread\")
                      (map (partial loop-parallel? unit) '(\"i\" \"j\")))";
    assert_eq!(Folder::new().eval(same).ok(), "(t t t (t t))\n");
}

#[test]
fn a_wrong_argument_is_reported_at_the_users_call() {
    let folder = Folder::new();
    for (call, message) in [
        ("(tile unit 'i 32)", "tile: argument 3 (sizes) must be a list of integers, got 32"),
        ("(interchange (list unit) 'i)", "(unit) must be a unit, got a list of 1 unit; find-unit takes one"),
        ("(map loop-index '(i))", "loop-index: argument 1 (loop) must be a loop"),
        ("(execute unit :steps 'many)", "execute: :steps must be an integer, got many"),
        ("(postfix \"a\")", "postfix cannot work with these arguments"),
        ("(find-loop unit 'z)", "shift has no loop at z"),
    ] {
        folder.write("x.lisp", format!("{UNIT}\n(defun mine ()\n  {call})\n(mine)"));
        let err = folder.sh("telaio run x.lisp").err;
        let lines: Vec<&str> = err.lines().collect();
        assert!(lines[0].contains(message), "{err}");
        assert_eq!(lines[1..], ["  x.lisp:3: in mine", "  x.lisp:4: in the top level"]);
    }
    folder.sh("TELAIO_BACKTRACE=1 telaio run x.lisp").fails(1, "in find-loop");
}

#[test]
fn no_public_function_shows_the_library_for_a_wrong_argument() {
    Folder::new().sh("telaio run tests/lisp/wrong-arguments.lisp").ok();
}

#[test]
fn a_wrong_call_in_a_phase_is_no_internal_fault() {
    let folder = Folder::new();
    folder.write("x.lisp", "(defphase mine (unit) \"Tile.\"\n  (tile unit 'i 32))");
    let finished = folder.sh("telaio parallelize -q examples/relax.f90 --script x.lisp -o new.f90");
    assert_eq!(finished.err.lines().count(), 1, "{}", finished.err);
    finished.fails(1, "the phase mine failed on relax: x.lisp:2: tile: argument 3");
    assert!(!folder.path("new.f90").exists());
    folder.write("x.lisp", "(defphase mine (unit) \"Fail.\" (error \"boom\"))");
    folder.sh("telaio parallelize examples/relax.f90 --script x.lisp").fails(1, "internal fault");
}

#[test]
fn load_looks_beside_the_loading_file_and_then_in_the_current_folder() {
    let folder = Folder::new();
    folder.write("a/main.lisp", "(println (load \"b/one.lisp\") (load \"two.lisp\") (load \"three.lisp\"))");
    folder.write("a/b/one.lisp", "(load \"two.lisp\")").write("a/b/two.lisp", "1").write("a/two.lisp", "2");
    folder.write("two.lisp", "0").write("three.lisp", "3");
    assert_eq!(folder.sh("telaio run a/main.lisp").ok(), "123\n");
    assert_eq!(folder.eval("(try (load \"a/main.lisp\") (load \"two.lisp\") (catch _ nil))").ok(), "123\n0\n");
}

#[test]
fn the_repl_lists_the_results_of_analyses() {
    let folder = Folder::new();
    let forms = "(dominators unit) (loop-dependences unit 'i) (reaching-definitions unit) (use-def-chains unit)
                 (loop-refusals unit 'i) (flow-graph unit) (list->table '((40 25)))";
    let shown = folder.write("input", format!("{UNIT} {forms}")).sh("telaio < input").ok();
    for line in [
        "line 41: b(i) = a(i-1)  => line 40\n",
        "flow   a(i) [line 40] -> a(i-1) [line 41]  over (i): (<), distance (1)\n",
        "{a at line 40, a at entry,",
        "i at line 41: b(i) = a(i-1)  => line 39\n",
        "line 40: flow dependence",
        "line 39: do i = 2, n    -> line 40, exit\n",
        "table of 1\n  40  => 25\n",
    ] {
        assert!(shown.contains(line), "no {line} in {shown}");
    }
}

#[test]
fn apropos_finds_the_jobs_that_people_look_for() {
    for (word, name) in [("rename", "rename-variable"), ("outline", "outline-loop"), ("directives", "loop-sections")] {
        assert!(Folder::new().eval(&format!("(apropos \"{word}\")")).ok().contains(name), "{word}");
    }
}
