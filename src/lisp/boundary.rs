//! Where the user's code calls the library's. Arguments are checked there, and an error stops there: the
//! library's own frames mean nothing to its user.

use std::cell::OnceCell;
use std::rc::Rc;

use super::procedure::Procedure;
use super::{Error, FromLisp, Function, ListExt, Result, Symbol, Value, ValueExt, Wrapper, call_global, library, list};

/// Set to keep the library's frames in backtraces.
const BACKTRACE_VARIABLE: &str = "TELAIO_BACKTRACE";

/// The function that makes the check for another. A library of the user's own need not have it.
const CHECKER: &str = "argument-checker";

/// The functions that call their first argument, which is checked as if it had been called by name.
const CALLERS: &[&str] = &[
    "any",
    "append-map",
    "apply",
    "count",
    "every",
    "filter",
    "filter-map",
    "find",
    "fold",
    "for-each",
    "group-by",
    "map",
    "partial",
    "partition",
    "remove",
    "sort-by",
];

struct Entrance {
    global: Rc<Symbol>,
    parameters: Value,
    /// What checks and converts a list of arguments, if any need that.
    checker: OnceCell<Option<Function>>,
}

/// What the user's code is to call in place of `global`, if that is a public function of the library.
pub(super) fn entrance(global: &Rc<Symbol>) -> Option<Value> {
    let entry = library::entry(global.name()).filter(|_| library::is_public(global.name()))?;
    if global.is_users
        || global.is_replaced.get()
        || matches!(entry.head, "defmacro" | "defrecord" | "defparameter" | "define")
    {
        return None;
    }
    let parameters = entry.read().ok()?.value.as_list()?.after(2).first();
    let function = Function(global.procedure().ok()?);
    let entrance = Entrance { global: global.clone(), parameters, checker: OnceCell::new() };
    Some(Value::Foreign(function.wrapped(entrance).0))
}

pub(super) fn calls_first_argument(global: &Symbol) -> bool {
    CALLERS.contains(&global.name())
}

impl Entrance {
    fn checker(&self) -> Result<Option<&Function>> {
        if self.checker.get().is_none() && library::defines(CHECKER) {
            let name = Value::Foreign(self.global.clone());
            let checker = call_global(CHECKER, &[&name, &self.parameters])?;
            self.checker.get_or_init(|| Function::from_lisp(&checker));
        }
        Ok(self.checker.get().and_then(Option::as_ref))
    }

    fn checked_call(&self, procedure: &Rc<Procedure>, arguments: &[&Value]) -> Result<Value> {
        let Some(checker) = self.checker()?.filter(|_| procedure.arity().allows(arguments.len())) else {
            return procedure.apply(arguments);
        };
        let checked = checker.call(&[&list(arguments.iter().map(|argument| argument.copy()))])?;
        let checked: Vec<Value> = checked.as_list().into_iter().flat_map(ListExt::items).collect();
        procedure.apply(&checked.iter().collect::<Vec<_>>())
    }
}

impl Wrapper for Entrance {
    fn call(&self, _: &Function, arguments: &[&Value]) -> Result<Value> {
        let procedure = self.global.procedure()?;
        if self.global.is_replaced.get() {
            return procedure.apply(arguments);
        }
        self.checked_call(&procedure, arguments).map_err(|error| told_to_caller(error, self.global.name()))
    }
}

fn told_to_caller(error: Error, function: &str) -> Error {
    if std::env::var_os(BACKTRACE_VARIABLE).is_some() { error } else { error.leaving_library(function) }
}
