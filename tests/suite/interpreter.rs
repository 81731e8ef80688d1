//! The Lisp host.

use std::cell::RefCell;
use std::rc::Rc;

use crate::support::Folder;

#[test]
fn it_agrees_with_rust_lisp_on_the_forms_that_both_have() {
    for text in [
        "(+ 1 (* 2 3) (- 10 4))",
        "(let ((a 2) (b 3)) (if (< a b) (list a b) 0))",
        "(cond ((> 1 2) 5) ((> 2 1) 6))",
        "(defun fib (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))) (fib 12)",
        "(define add (lambda (a) (lambda (b) (+ a b)))) ((add 1) 2)",
        "(map (lambda (x) (* x x)) (filter (lambda (x) (> x 1)) (range 0 5)))",
        "(cons (car '(1 2)) (reverse (cdr '(3 4 5))))",
        "(begin (define x 1) (list x (nth 1 '(a b c)) (length '(1 2 3))))",
    ] {
        let environment = Rc::new(RefCell::new(rust_lisp::default_env()));
        let forms = rust_lisp::parser::parse(text).map(Result::unwrap);
        let expected = rust_lisp::interpreter::eval_block(environment, forms).unwrap();
        assert_eq!(telaio::eval(text).unwrap(), expected.to_string(), "{text}");
    }
}

#[test]
fn the_faults_of_rust_lisp_are_closed() {
    for (text, value) in [
        ("(let ((f 1)) `(,f ,@'(2 3)))", "(1 2 3)"),
        ("(cond (t 1 2))", "2"),
        ("(let next ((n 1000000)) (if (zero? n) 'done (next (1- n))))", "done"),
        ("(length (range 1000000))", "1000000"),
        ("(let ((h (make-table))) (table-set! h (list 1 2) 'found) (table-ref h (list 1 2)))", "found"),
    ] {
        assert_eq!(telaio::eval(text).unwrap(), value);
    }
    for (text, message) in [
        ("((lambda (a) a) 1 2)", "got 2"),
        ("((lambda (a b) a) 1)", "got 1"),
        ("(* 4611686018427387904 2)", "overflow"),
        ("(defun deep (n) (1+ (deep n))) (deep 0)", "too deep"),
        ("(echelon '((9223372036854775807 2) (-9223372036854775807 9223372036854775807)))", "overflow"),
    ] {
        assert!(telaio::eval(text).unwrap_err().contains(message), "{text}");
    }
}

#[test]
fn an_error_has_a_backtrace_with_file_and_line() {
    let folder = Folder::new();
    folder.write("bad.lisp", "(defun inner (x)\n  (+ 1 (car x)))\n(println (inner 3))\n");
    folder.sh("telaio run bad.lisp").fails(1, "bad.lisp:2");
    folder.write("open.lisp", "(println 1)\n(+ 1\n").sh("telaio run open.lisp").fails(1, "open.lisp:2");
}

#[test]
fn a_script_can_redefine_a_library_function() {
    let folder = Folder::new();
    folder.write("all.lisp", "(replace-internal (defun work-threshold () 0))");
    assert!(!folder.sh("telaio parallelize examples/totals.f90").ok().contains("!$omp"));
    assert!(folder.sh("telaio parallelize examples/totals.f90 --script all.lisp").ok().contains("!$omp"));
}

#[test]
fn a_refusal_names_the_dependence() {
    let message = "kernels.f90:64: cannot interchange: would reverse the flow dependence a(i,j) -> a(i+1,j-1), line 64, distance (1,-1)";
    Folder::new().eval("(interchange (read-unit \"examples/kernels.f90\" 'slant) 'j)").fails(1, message);
}

#[test]
fn endless_macro_expansion_is_an_error() {
    for text in [
        "(defmacro m () '(m)) (m)",
        "(defmacro m (x) `(m (,x))) (defun f () (m 1))",
        "(defmacro m () '(progn (m) (m))) (m)",
        "(defmacro m () '(list (m))) (m)",
        "(defmacro m () '(m)) (macroexpand '(m))",
    ] {
        assert!(telaio::eval(text).unwrap_err().contains("the expansion of m does not end"), "{text}");
    }
}

#[test]
fn a_very_deep_tree_works_or_is_an_error() {
    let folder = Folder::new();
    folder.write(
        "deep.lisp",
        "(defun deep (wrap) (fold (lambda (tree _) (wrap tree)) 'x (range 1000000)))
         (defrecord box (inside))
         (defanalysis same (unit tree) \"TREE.\" tree)
         (dolist (wrap (list list (lambda (tree) (make-box :inside tree))))
           (let ((a (deep wrap)) (b (deep wrap)))
             (assert (and (equal? a b) (= (compare a b) 0) (= (set-size (set-of a b)) 1) (eq? (same nil a) (same nil b))
                          (table-ref (list->table `((,a t))) b) (> (string-length (str a)) 100000)))
             (dolist (work (list (lambda () (collect-nodes '(y) a)) (lambda () (substitute '((x y)) a))
                                 (lambda () (rewrite identity a)) (lambda () (occurs? 'y a)) (lambda () (eval a))
                                 (lambda () (with-output-to-string (pp a)))
                                 (lambda () (let ((stack (make-working-stack (make-store))))
                                              (assert (equal? b (stack-ref stack (stack-push! stack a))))))))
               (try (work) (catch fault (assert (string-contains? (error-message fault) \"too deep\") \"~a\" fault))))))
         (println 'survived)",
    );
    assert_eq!(folder.sh("telaio run deep.lisp; ulimit -v 2000000; telaio run deep.lisp").ok(), "survived\nsurvived\n");
}

#[test]
fn it_runs_in_two_gigabytes_of_address_space() {
    let script =
        "mkdir in; for n in $(seq 20); do sed \"s/subroutine [a-z]*/&$n/\" examples/kernels.f90 > in/$n.f90; done
                  telaio parallelize in -o a -j 1; ulimit -v 2000000; telaio parallelize in -o b -j 16; diff -r a b
                  telaio eval '(defun deep (n) (1+ (deep n))) (deep 0)'";
    Folder::new().sh(script).fails(1, "too deep");
}
