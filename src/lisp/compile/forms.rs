//! The table of special forms, with their help.

use super::{Compiler, Tail};
use crate::lisp::node::Node;
use crate::lisp::{Result, Value};

pub(in crate::lisp) type Special = &'static SpecialForm;

pub(in crate::lisp) struct SpecialForm {
    pub name: &'static str,
    /// What follows the name.
    pub usage: &'static str,
    pub doc: &'static str,
    counts: (usize, usize),
    compile: fn(&mut Compiler, &[Value], Tail) -> Result<Node>,
}

impl SpecialForm {
    pub(super) fn compile(&self, compiler: &mut Compiler, arguments: &[Value], tail: Tail) -> Result<Node> {
        let (least, most) = self.counts;
        if !(least..=most).contains(&arguments.len()) {
            return Err(compiler.error(format!("{0} is written ({0} {1})", self.name, self.usage)));
        }
        (self.compile)(compiler, arguments, tail)
    }
}

const MANY: usize = usize::MAX;

macro_rules! special_forms {
    ($($(#[doc = $doc:literal])+ $name:literal $usage:literal $counts:tt => $method:ident;)*) => {
        pub(in crate::lisp) const SPECIAL_FORMS: &[SpecialForm] = &[$(SpecialForm {
            name: $name,
            usage: $usage,
            doc: concat!($($doc, "\n"),+),
            counts: $counts,
            compile: |compiler, arguments, tail| compiler.$method(arguments, tail),
        }),*];
    };
}

special_forms! {
    /// Return DATUM unevaluated. Written 'DATUM.
    ///
    /// '(a b) => (a b)
    "quote" "datum" (1, 1) => quote;
    /// Return TEMPLATE with each ,X replaced by a value and each ,@X by a list's elements.
    /// Written `TEMPLATE.
    ///
    /// `(1 ,(+ 1 1) ,@(list 3 4) . ,(list 5)) => (1 2 3 4 5)
    "quasiquote" "template" (1, 1) => quasiquote;
    /// Inside a backquote, put in the value of FORM. Written ,FORM.
    ///
    /// `(1 ,(+ 1 1)) => (1 2)
    "unquote" "form" (1, 1) => stray_unquote;
    /// Inside a backquote, put in the elements of FORM's value. Written ,@FORM.
    ///
    /// `(1 ,@(list 2 3)) => (1 2 3)
    "unquote-splicing" "form" (1, 1) => stray_unquote;
    /// Evaluate THEN if TEST is not nil, and otherwise ELSE.
    ///
    /// (if (< 1 2) 'yes 'no) => yes
    "if" "test then [else]" (2, 3) => if_;
    /// Evaluate BODY if TEST is true.
    ///
    /// (when (< 1 2) 'a 'b) => b
    "when" "test body..." (1, MANY) => when;
    /// Evaluate BODY if TEST is nil.
    ///
    /// (unless (< 1 2) 'a) => nil
    "unless" "test body..." (1, MANY) => unless;
    /// Evaluate the BODY of the first true TEST. The last TEST may be else.
    ///
    /// (cond ((> 1 2) 'a) (else 'b 'c)) => c
    "cond" "(test body...)..." (0, MANY) => cond;
    /// Evaluate the BODY whose KEYS, a datum or a list of them, include VALUE. The last may be else.
    ///
    /// (case 'b ((a b) 1) (c 2) (else 3)) => 1
    "case" "value (keys body...)..." (1, MANY) => case;
    /// Return nil at the first FORM that is nil, and otherwise the last value.
    ///
    /// (and 1 2) => 2
    "and" "form..." (0, MANY) => and;
    /// Return the first value that is not nil.
    ///
    /// (or nil 2 3) => 2
    "or" "form..." (0, MANY) => or;
    /// Evaluate the FORMs in turn and return the last value.
    ///
    /// (progn 1 2) => 2
    "progn" "form..." (0, MANY) => body;
    /// Another name for progn.
    ///
    /// (begin 1 2) => 2
    "begin" "form..." (0, MANY) => body;
    /// Evaluate BODY for as long as TEST is true.
    ///
    /// (let ((n 1)) (while (< n 100) (set! n (* n 2))) n) => 128
    "while" "test body..." (1, MANY) => while_;
    /// Evaluate BODY with NAME, or a backquote pattern, bound to each element of LIST.
    ///
    /// (let ((n 0)) (dolist (`(,a ,b) '((1 2) (3 4))) (inc! n (* a b))) n) => 14
    "dolist" "(name list) body..." (1, MANY) => dolist;
    /// Evaluate the VALUEs, then BODY with each NAME, or backquote pattern, bound.
    /// With a LOOP name, BODY can call LOOP to start again with new values.
    ///
    /// (let ((a 1) (`(,b ,c) '(2 3))) (+ a b c)) => 6
    /// (let next ((n 4) (total 0)) (if (zero? n) total (next (- n 1) (+ total n)))) => 10
    "let" "[loop] ((name value)...) body..." (1, MANY) => let_;
    /// Like let, but each VALUE sees the names before it.
    ///
    /// (let* ((a 1) (b (+ a 1))) b) => 2
    "let*" "((name value)...) body..." (1, MANY) => let_star;
    /// Evaluate BODY with local functions that can call themselves and each other.
    ///
    /// (labels ((size (x) (if (pair? x) (sum (map size x)) 1))) (size '(a (b c)))) => 3
    "labels" "((name parameters body...)...) body..." (1, MANY) => labels;
    /// Evaluate THEN with NAME, or a backquote pattern, bound if VALUE is true and fits; otherwise ELSE.
    ///
    /// (if-let (`(,key ,value) (assoc 'b '((a 1)))) value 'none) => none
    "if-let" "(name value) then [else]" (2, 3) => if_let;
    /// Evaluate BODY with NAME, or a backquote pattern, bound if VALUE is true and fits.
    ///
    /// (when-let (n (find even? '(1 2))) (* n 10)) => 20
    "when-let" "(name value) body..." (1, MANY) => when_let;
    /// Like when-let for several bindings in turn, stopping at the first that fails.
    ///
    /// (when-let* ((a 1) (b nil)) 'both) => nil
    "when-let*" "((name value)...) body..." (1, MANY) => when_let_star;
    /// Give the local or global variable NAME a new VALUE, and return it.
    ///
    /// (let ((a 1)) (set! a 2) a) => 2
    "set!" "name value" (2, 2) => set;
    /// Evaluate BODY with new values in globals, and restore them however it ends.
    ///
    /// (parameterize ((*arguments* '("a"))) *arguments*) => ("a")
    "parameterize" "((name value)...) body..." (1, MANY) => parameterize;
    /// Make a function. PARAMETERS are names or backquote patterns, then &optional,
    /// &rest and &key ones; an optional or keyword one may be (NAME DEFAULT).
    ///
    /// ((lambda (a &optional (b 2) &key (c 3)) (list a b c)) 1) => (1 2 3)
    "lambda" "parameters body..." (1, MANY) => lambda;
    /// Define the global function NAME. See lambda for PARAMETERS.
    ///
    /// (progn (defun twice (x) "Double X." (* 2 x)) (twice 4)) => 8
    "defun" "name parameters [doc] body..." (2, MANY) => defun;
    /// Define a macro: a function from the forms in a call to the form that replaces it.
    ///
    /// (progn (defmacro swapped (f a b) `(,f ,b ,a)) (swapped - 1 3)) => 2
    "defmacro" "name parameters [doc] body..." (2, MANY) => defmacro;
    /// Define the global variable NAME. (define (NAME PARAMETER...) BODY...) is a defun.
    ///
    /// (progn (define dozen 12) dozen) => 12
    "define" "name value [doc]" (2, MANY) => define;
    /// Define a global that is meant to be changed with parameterize. A cached result that has read it
    /// holds only while it has the same value.
    ///
    /// (progn (defparameter *depth* 1 "How deep to go.") *depth*) => 1
    "defparameter" "name value [doc]" (2, 3) => defparameter;
    /// Define an immutable record type, with make-NAME, NAME?, NAME-with and a NAME-FIELD
    /// for each FIELD, which may be (FIELD DEFAULT).
    ///
    /// (progn (defrecord spot (x (y 0))) (spot-y (spot-with (make-spot :x 1) :x 2))) => 0
    "defrecord" "name [doc] (field...)" (2, 3) => defrecord;
    /// Return the library's global NAME, though it is internal and may change in any release. The
    /// form may also be called, and stand for the name in set! and parameterize.
    ///
    /// ((internal padding) 2) => "  "
    "internal" "name" (1, 1) => internal;
    /// From here on, let each NAME stand for the library's internal global.
    ///
    /// (progn (use-internal padding) (padding 1)) => " "
    "use-internal" "name..." (1, MANY) => use_internal;
    /// Evaluate DEFINITION so that it replaces an internal global of the library, for all its callers.
    ///
    /// (replace-internal (defun print-introduction () (print "Hello")))
    /// (with-output-to-string (help)) => "Hello"
    "replace-internal" "definition" (1, 1) => replace_internal;
    /// Evaluate the BODY of the first PATTERN that fits VALUE; it is an error if none does.
    /// A pattern is _, a variable, a literal, 'DATUM, a backquoted list with ,PATTERN and a last
    /// ,@PATTERN, (or PATTERN...), (and PATTERN...) or (? PREDICATE [PATTERN]).
    ///
    /// (match '(+ x 0) (`(+ ,a ,(? zero?)) a) (other other)) => x
    /// (match '(1 2) (`(,a ,b) :when (> a b) 'down) (_ 'up)) => up
    "match" "value (pattern [:when test] body...)..." (1, MANY) => match_;
    /// Whether VALUE fits PATTERN.
    ///
    /// (matches? '(a a) `(,x ,x)) => t
    "matches?" "value pattern" (2, 2) => matches;
    /// Evaluate BODY, which return-from can leave early.
    ///
    /// (block found (dolist (n '(1 2 3)) (when (even? n) (return-from found n)))) => 2
    "block" "name body..." (1, MANY) => block;
    /// Leave the enclosing block NAME with VALUE, even from inside a lambda.
    ///
    /// (block out (map (lambda (x) (return-from out x)) '(1 2))) => 1
    "return-from" "name [value]" (1, 2) => return_from;
    /// Evaluate BODY; on an error, evaluate HANDLER with NAME bound to it. Ctrl-C is not caught.
    ///
    /// (try (error "no ~a" 'luck) (catch e (error-message e))) => "no luck"
    "try" "body... (catch name handler...)" (1, MANY) => try_;
    /// Evaluate FORM, then CLEANUP however FORM ended.
    ///
    /// (let ((n 0)) (block b (unwind-protect (return-from b) (inc! n))) n) => 1
    "unwind-protect" "form cleanup..." (1, MANY) => unwind_protect;
}
