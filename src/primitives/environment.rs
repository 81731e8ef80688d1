//! Errors, evaluation, and what the interpreter knows about itself.

use super::strings::{Name, format};
use crate::lisp::{Condition, Error, FromLisp, Function, IntoLisp, List, Record, Result, Symbol, Value, Values};
use crate::lisp::{GlobalName, NIL, global, memo, steps};
use crate::lisp::{changes, eval, examples, help, library, lint, list, macroexpand, primitive, profile, symbol};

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

    /// Return FILE:LINE of the user's call that a public function failed in with the caught ERROR, or nil
    /// if it had another cause.
    "error-call-site" => fn(error: &Condition) -> Result<Option<String>> {
        Ok(error.0.call_site())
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

    /// Whether the global NAME has a value, or a public definition in the library.
    ///
    /// (map bound? '(car no-such-name)) => (t nil)
    "bound?" => fn(name: &Symbol) -> Result<bool> {
        Ok(GlobalName::for_user(name.name()).symbol().is_bound())
    }

    /// Return the name of RECORD's type, then each field's keyword and value.
    ///
    /// (progn (defrecord cell (row)) (record->list (make-cell :row 1))) => (cell :row 1)
    "record->list" => fn(record: &Record) -> Result<List> {
        let fields = record.fields().flat_map(|(name, value)| [symbol(&format!(":{name}")), value.clone()]);
        Ok(fields.collect::<List>().cons(symbol(record.type_name())))
    }

    /// Return the public names and the user's own, in order.
    "public-names" => fn() -> Result<List> {
        let names = help::global_names();
        Ok(names.iter().filter(|name| help::is_public(name)).map(|name| symbol(name)).collect())
    }

    /// Return the names that have an entry in the reference, in order.
    "reference-names" => fn() -> Result<List> {
        Ok(help::reference_names()?.iter().map(|name| symbol(name)).collect())
    }

    /// Whether NAME is public or the user's own.
    "public-name?" => fn(name: Name) -> Result<bool> {
        Ok(help::is_public(&name.0))
    }

    /// Return (USAGE DOC FILE LINE) for the global NAME, or nil. The doc and line may be nil.
    "documentation" => fn(name: Name) -> Result<Option<Value>> {
        Ok(help::help(&name.0).map(|help| {
            list([help.usage.into_lisp(), help.doc.into_lisp(), help.file.into_lisp(), help.line.into_lisp()])
        }))
    }

    /// Return the value of the global NAME as the library's code sees it; eval sees it as the user's does.
    "library-value" => fn(name: &Symbol) -> Result<Value> {
        global(name.name())
    }

    /// Return the names that the library defines with forms that start with HEAD.
    ///
    /// (pair? (member 'push! (library-definitions 'defmacro))) => t
    "library-definitions" => fn(head: Name) -> Result<List> {
        Ok(library::definitions(&head.0)?.into_iter().map(symbol).collect())
    }

    /// Compile the whole library, and return a message for each mistake that this reveals.
    "library-problems" => fn() -> Result<Vec<String>> {
        lint::library_problems()
    }

    /// Return (NAME HEAD FILE (USED-NAME...)) for each definition in the library. A record's name
    /// stands for all that it defines, and primitives are left out.
    "library-references" => fn() -> Result<Value> {
        lint::library_references()
    }

    /// Return what THUNK does; but if that takes more than STEPS calls and loop iterations, leave it,
    /// past any try, and return what EXHAUSTED does.
    "call-with-step-budget" => fn(steps: usize, thunk: Function, exhausted: Function) -> Result<Value> {
        steps::within(steps as u64, || thunk.call(&[]))?.map_or_else(|| exhausted.call(&[]), Ok)
    }

    /// Call THUNK, whose steps count towards no budget around it.
    "call-uncounted" => fn(thunk: Function) -> Result<Value> {
        memo::free_of_charge(|| thunk.call(&[]))
    }

    /// Return the count of steps on this thread. Only the difference of two counts has a meaning.
    "steps-taken" => fn() -> Result<usize> {
        Ok(steps::taken() as usize)
    }

    /// Run the examples in all doc strings, and return a message for each that fails.
    "example-problems" => fn() -> Result<Vec<String>> {
        examples::example_problems()
    }

    /// Call FUNCTION, and return its value and a table of the time spent in each Lisp function.
    "call-with-profile" => fn(function: Function) -> Result<(Value, String)> {
        let (result, table) = profile::profiled(|| function.call(&[]));
        Ok((result?, table))
    }

    /// Take back the last REPL input that changed globals, and return their names.
    "undo-changes!" => fn() -> Result<List> {
        Ok(changes::undo().into_iter().map(|symbol| Value::Foreign(symbol)).collect())
    }

    /// Return (NAME OLD-VALUE VALUE) for each global that had a value before the last REPL input
    /// that changed any.
    "last-changes" => fn() -> Result<List> {
        let each = changes::last_step(|change| {
            Some(list([symbol(change.symbol.name()), change.before.clone()?, change.symbol.value().unwrap_or(NIL)]))
        });
        Ok(each.into_iter().flatten().collect())
    }
}
