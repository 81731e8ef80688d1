//! Help with the usual mistakes about names.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Mutex;

use super::error::Location;
use super::procedure::Procedure;
use super::{Error, Symbol, Value, help, library, output};

/// Names from Scheme and Common Lisp, and what takes their place.
const FOREIGN_NAMES: &[(&[&str], &str)] = &[
    (&["#t", "true"], "true is written t"),
    (&["#f", "false"], "false is written nil"),
    (&["#", "function"], "a function is a plain value, with no #' before it"),
    (&["funcall"], "call a function in a variable as (f x)"),
    (&["setq", "setf"], "use set!"),
    (&["incf", "decf"], "use inc!"),
    (&["defvar", "defconstant"], "use define"),
    (&["letrec", "flet"], "use labels"),
    (&["mapcar"], "use map"),
    (&["mapcan"], "use append-map"),
    (&["reduce", "foldl", "fold-left"], "use (fold function initial list)"),
    (&["remove-if-not"], "use filter"),
    (&["some"], "use any"),
    (&["caddr"], "use third"),
    (&["list-ref"], "use (nth index list)"),
    (&["eq", "eql", "eqv?"], "use eq?"),
    (&["==", "string=?", "string="], "use equal?, or = for numbers"),
    (&["display", "princ"], "use print"),
    (&["newline", "terpri"], "use (println)"),
    (&["string-append", "concatenate", "number->string"], "use str"),
    (&["make-hash-table"], "use make-table"),
    (&["handler-case", "guard"], "use (try body... (catch e handler...))"),
    (&["quit"], "use (exit)"),
];

/// How alike two names must be for one to be taken as a slip for the other.
const LIKENESS: f32 = 0.8;

pub(super) fn undefined(name: &str) -> Error {
    let foreign = FOREIGN_NAMES.iter().find(|(names, _)| names.contains(&name));
    let advice = foreign.map(|(_, advice)| advice.to_string()).or_else(|| {
        let names = help::global_names();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let lowered = name.to_lowercase();
        let close = similar::get_close_matches(lowered.as_str(), &names, 5, LIKENESS);
        close.into_iter().find(|name| help::is_public(name)).map(|name| format!("did you mean {name}?"))
    });
    Error::verbatim(match advice {
        Some(advice) => format!("{name} is not defined; {advice}"),
        None => format!("{name} is not defined"),
    })
}

pub(super) fn internal(name: &str) -> Error {
    Error::verbatim(format!(
        "{name} is not defined; the library's is internal and may change, but (internal {name}) or \
         (use-internal {name}) reaches it"
    ))
}

/// The notices that have been given. Each worker thread loads a script again.
static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Say so if the user's definition of `symbol` as `value` replaces a public one.
pub(super) fn check_replacement(symbol: &Rc<Symbol>, value: &Value, location: &Location) {
    if symbol.definition.borrow().is_some() || !symbol.is_bound() || !library::is_public(symbol.name()) {
        return;
    }
    let new = Procedure::of(value).map(|procedure| procedure.arity());
    let notice = match symbol.procedure().map(|procedure| procedure.arity()) {
        Ok(old) if new.is_none_or(|new| new.least > old.least || new.most < old.most) => format!(
            "{location}: warning: this replaces the built-in function {}, which takes {old}, in the library too; \
             choose another name unless that is meant",
            symbol.name()
        ),
        _ => format!("{location}: note: this replaces the built-in {}, in the library too", symbol.name()),
    };
    if TOLD.lock().is_ok_and(|mut told| told.insert(notice.clone())) {
        output::tell(notice);
    }
}
