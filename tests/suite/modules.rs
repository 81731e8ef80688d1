//! The user's names and the library's, and the lint of the library's layers.

use crate::support::Folder;

fn value(text: &str) -> String {
    telaio::eval(text).unwrap()
}

const SLANT: &str = "(interchange (read-unit \"examples/kernels.f90\" 'slant) 'j)";

#[test]
fn a_script_that_has_every_internal_name_for_itself_changes_nothing() {
    let folder = Folder::new();
    let internal = "(dolist (entry ((internal library-references)))
                      (unless (or (bound? (car entry)) (member (second entry) '(defrecord defanswer)))
                        (println (format \"(defun ~s (. any) 'mine)\" (car entry)))))";
    let script = folder.eval(internal).ok();
    assert!(script.lines().count() > 1000);
    folder.write("mine.lisp", script);
    let both = "mkdir in; cp examples/*.f90 in; telaio parallelize -q in -o a; telaio parallelize -q in -o b --script mine.lisp";
    assert_eq!(folder.sh(&format!("{both} -j 3 2>&1; diff -r a b")).ok(), "");
    folder.eval(&format!("(load \"mine.lisp\") {SLANT}")).fails(1, "would reverse");
    let macros = "(load \"mine.lisp\")
        (defanalysis size (unit) \"Its statements.\" (length (unit-body unit)))
        (deftransformation vanish (unit loop) \"No loop.\" :obstacle (constantly nil) :rewrite (constantly nil))
        (defphase clear (unit) \"No loops.\" :needs (size) (vanish unit 'i))
        (define unit (read-unit \"examples/kernels.f90\" 'shift))
        (list (size (run-phases unit '(clear))) (force (delay (with-output-to-string (print (padding 1))))))";
    assert_eq!(folder.eval(macros).ok(), "(0 \"mine\")\n");
}

#[test]
fn an_internal_name_is_reached_only_on_purpose() {
    assert!(telaio::eval("(padding 1)").unwrap_err().contains("(use-internal padding)"));
    assert!(telaio::eval("(set! +line-width+ 1)").unwrap_err().contains("(internal +line-width+)"));
    assert!(telaio::eval("(steps-taken)").unwrap_err().contains("internal"));
    assert!(telaio::eval("(internal no-such-name)").unwrap_err().contains("does not define no-such-name"));
    assert!(telaio::eval("(use-internal padding) (defun padding ())").unwrap_err().contains("replace-internal"));
    assert_eq!(value("(defun padding (n) n) (list (padding 1) ((internal padding) 1))"), "(1 \" \")");
    assert_eq!(value("(set! (internal +line-width+) 7) (use-internal +line-width+) +line-width+"), "7");
    assert_eq!(value("(parameterize (((internal +line-width+) 7)) (internal +line-width+))"), "7");
    let replaced = "(replace-internal (defun padding (width) \"!\")) (with-output-to-string (apropos \"set-size\"))";
    assert!(value(replaced).starts_with("\"set-size!"));
}

#[test]
fn replacing_a_public_name_is_told_once() {
    let folder = Folder::new();
    folder.write("same.lisp", "(define old unit-name)\n(defun unit-name (unit) (old unit))");
    let run = folder.sh("telaio parallelize -q examples/kernels.f90 --script same.lisp -j 4");
    assert_eq!(run.err, "same.lisp:2: note: this replaces the built-in unit-name, in the library too\n");
}

#[test]
fn workers_find_the_users_function_and_record_under_internal_names() {
    let folder = Folder::new();
    folder.write(
        "map.lisp",
        "(defrecord promise (index))
         (defun padding (program index) (make-promise :index index))
         (defphase list-units (program) \"Print.\"
           (println (map promise-index (program-map program 'padding '(2 1 0)))))",
    );
    let run = folder.sh("telaio parallelize examples/kernels.f90 --script map.lisp --phases list-units -j 3 -o x.f90");
    assert_eq!(run.ok(), "(2 1 0)\n");
}

/// The problems of a library of two layers, with `low` and `high` added to them, and `shared` to the exports of `low`.
fn problems(low: &str, high: &str, shared: &str) -> Vec<String> {
    let folder = Folder::new();
    let exports = format!(
        "(defexports low \"Low.\" :public (library-problems for-each println) :shared (spot ask later {shared}))"
    );
    folder.write("lib/layers.lisp", "(deflayers layers \"Order.\" low high)").write("lib/low/exports.lisp", exports);
    folder.write("lib/high/exports.lisp", "(defexports high \"High.\" :public (top) :commands (main))");
    let base = "(defrecord spot \"A place.\" (x))\n(defhook size (x) \"How large X is.\")
(defun secret (x) \"Private.\" (list 'top (size x)))\n(defun ask (x) \"Shared.\" (secret x))
(defmacro later (x) \"Shared.\" `((internal secret) ,x))\n";
    folder.write("lib/low/a.lisp", format!("{base}{low}"));
    let base = "(defanswer size (x) \"Twice.\" (* 2 x))\n(defun main () \"Command.\" (later 1))
(defun top () \"Public.\" (ask (spot-x (make-spot :x 4))))\n";
    folder.write("lib/high/b.lisp", format!("{base}{high}"));
    let printed = folder.sh("TELAIO_LISP_LIB=lib telaio eval '(for-each println (library-problems)) (top)'").ok();
    assert!(printed.ends_with("(top 8)\n"), "{printed}");
    printed.lines().filter(|line| line.starts_with("lib/")).map(String::from).collect()
}

#[test]
fn the_lint_holds_a_library_to_its_layers() {
    assert_eq!(problems("", "", ""), [""; 0]);
    for (low, high, shared, expected) in [
        ("(defun up () \"Up.\" (top))", "", "", "lib/low/a.lisp:6: up uses top, of the later layer high"),
        (
            "",
            "(defun peek () \"In.\" (map secret nil))",
            "",
            "lib/high/b.lisp:4: peek uses secret, which is private to low",
        ),
        ("", "(defun peek () \"In.\" (internal secret))", "", "peek uses secret, which is private to low"),
        ("", "", "secret", "secret is shared, but no other folder uses it"),
        ("", "", "top", "top is exported, but low does not define it"),
        ("(defun idle () \"Unused.\" (idle))", "", "", "idle is internal, and nothing uses it"),
        ("(defhook lost () \"Unanswered.\")", "", "", "the hook lost needs one answer, and has 0"),
        ("", "(defanswer size (x) \"Again.\" x)", "", "the hook size needs one answer, and has 2"),
        ("", "(defanswer stray () \"No hook.\" 1)", "", "stray answers no hook"),
        (
            "(defhook near () \"Near.\")\n(defanswer near () \"Here.\" 1)",
            "",
            "",
            "must be answered in a layer after low",
        ),
        ("(defun shown () \"Shown.\n\n  (shown) => 1\" 1)", "", "", "shown has an example, but"),
    ] {
        let found = problems(low, high, shared);
        assert!(found.iter().any(|problem| problem.contains(expected)), "no {expected:?} in {found:?}");
    }
}
