//! Errors, evaluation, and what the interpreter knows about itself.

use super::strings::{Name, format};
use crate::lisp::{
    Condition, Error, FromLisp, Function, IntoLisp, List, Record, Result, Symbol, Value, Values,
};
use crate::lisp::{eval, help, library, lint, list, macroexpand, primitive, profile, symbol};

primitive! {
    /// Signal an error whose message is made as by format.
    ///
    /// (try (error "bad ~a" 1) (catch e (error-message e))) => "bad 1"
    "error" => fn(template: &str, values: Values) -> Result<()> {
        Err(Error::verbatim(format(template, values)?))
    }

    /// Signal an error that carries VALUE, or signal a caught error again.
    ///
    /// (try (raise '(stop 1)) (catch e (error-value e))) => (stop 1)
    "raise" => fn(value: Value) -> Result<()> {
        Err(<&Condition>::from_lisp(&value).map_or_else(|| Error::raised(value.clone()), |caught| caught.0.clone()))
    }

    /// Whether VALUE is a caught error.
    ///
    /// (try (car 1) (catch e (error? e))) => t
    "error?" => fn(value: &Value) -> Result<bool> {
        Ok(<&Condition>::from_lisp(value).is_some())
    }

    /// Return the message of a caught ERROR.
    ///
    /// (try (/ 1 0) (catch e (error-message e))) => "/: division by zero"
    "error-message" => fn(error: &Condition) -> Result<String> {
        Ok(error.0.message())
    }

    /// Return what was given to raise, or nil for any other ERROR.
    ///
    /// (try (raise 3) (catch e (error-value e))) => 3
    "error-value" => fn(error: &Condition) -> Result<Value> {
        Ok(error.0.value())
    }

    /// Return the message of a caught ERROR, followed by its backtrace.
    ///
    /// (try (error "bad") (catch e (error-report e))) => "bad"
    "error-report" => fn(error: &Condition) -> Result<String> {
        Ok(error.0.to_string())
    }

    /// Evaluate FORM at the top level.
    ///
    /// (eval '(+ 1 2)) => 3
    "eval" => fn(form: &Value) -> Result<Value> {
        eval(form)
    }

    /// Expand FORM until it is no longer a macro call.
    ///
    /// (macroexpand '(inc! n)) => (set! n (+ n 1))
    "macroexpand" => fn(form: &Value) -> Result<Value> {
        macroexpand(form)
    }

    /// Whether the global NAME has a value, or a definition in the library.
    ///
    /// (map bound? '(car no-such-name)) => (t nil)
    "bound?" => fn(name: &Symbol) -> Result<bool> {
        Ok(name.is_bound())
    }

    /// Return the name of RECORD's type, then each field's keyword and value.
    ///
    /// (progn (defrecord cell (row)) (record->list (make-cell :row 1))) => (cell :row 1)
    "record->list" => fn(record: &Record) -> Result<List> {
        let fields = record.fields().flat_map(|(name, value)| [symbol(&format!(":{name}")), value.clone()]);
        Ok(fields.collect::<List>().cons(symbol(record.type_name())))
    }

    /// Return the names of all special forms and globals, loaded or not, in order.
    ///
    /// (pair? (member 'car (global-names))) => t
    "global-names" => fn() -> Result<List> {
        Ok(help::global_names().iter().map(|name| symbol(name)).collect())
    }

    /// Return (usage doc origin) for the global NAME, or nil. The doc is nil if it has none.
    ///
    /// (first (documentation 'cons)) => "(cons item list)"
    "documentation" => fn(name: Name) -> Result<Option<Value>> {
        Ok(help::help(&name.0).map(|help| list([help.usage.into_lisp(), help.doc.into_lisp(), help.origin.into_lisp()])))
    }

    /// Return the names that the library defines with forms that start with HEAD.
    ///
    /// (pair? (member 'push! (library-definitions 'defmacro))) => t
    "library-definitions" => fn(head: Name) -> Result<List> {
        Ok(library::definitions(&head.0)?.into_iter().map(symbol).collect())
    }

    /// Compile the whole library, and return a message for each unbound or twice defined name,
    /// wrong argument count, unknown keyword and malformed form in it.
    "library-problems" => fn() -> Result<Vec<String>> {
        lint::library_problems()
    }

    /// Call FUNCTION, and return its value and a table of the time spent in each Lisp function.
    ///
    /// (first (call-with-profile (lambda () 1))) => 1
    "call-with-profile" => fn(function: Function) -> Result<(Value, String)> {
        let (result, table) = profile::profiled(|| function.call(&[]));
        Ok((result?, table))
    }
}
