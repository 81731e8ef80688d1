//! A record of the globals that the user's code defines and assigns, so that this can be undone.
//!
//! What the library assigns, such as its caches and counters, is not recorded.

use std::cell::RefCell;
use std::rc::Rc;

use super::error::Location;
use super::{Symbol, Value, compile, library, reads};

/// How many steps can be undone.
const STEP_LIMIT: usize = 1000;

/// A global as it was before a step changed it.
pub(crate) struct Change {
    pub symbol: Rc<Symbol>,
    pub before: Option<Value>,
    definition: Option<(Value, Location)>,
}

thread_local! {
    static RECORDING: RefCell<Option<Vec<Change>>> = const { RefCell::new(None) };
    static STEPS: RefCell<Vec<Vec<Change>>> = const { RefCell::new(Vec::new()) };
}

/// Call this before the user's code gives `symbol` the `value`.
pub(super) fn note(symbol: &Rc<Symbol>, value: &Value) {
    announce(symbol, value);
    RECORDING.with_borrow_mut(|recording| {
        if let Some(changes) = recording
            && !changes.iter().any(|change| Rc::ptr_eq(&change.symbol, symbol))
        {
            changes.push(Change {
                symbol: symbol.clone(),
                before: symbol.loaded_value(),
                definition: symbol.definition.borrow().clone(),
            });
        }
    });
}

/// As `note`, for a change that takes itself back.
pub(super) fn announce(symbol: &Symbol, value: &Value) {
    reads::before_change(symbol, Some(value));
    if symbol.is_bound() && !symbol.is_replaced.replace(true) {
        symbol.intact.set(false);
        if compile::is_taken_for_granted(symbol.name()) {
            library::unload_functions();
        }
    }
}

fn record<T>(work: impl FnOnce() -> T) -> (T, Vec<Change>) {
    let outer = RECORDING.replace(Some(Vec::new()));
    let result = work();
    (result, RECORDING.replace(outer).unwrap_or_default())
}

fn revert(change: Change) -> Rc<Symbol> {
    reads::before_change(&change.symbol, None);
    change.symbol.replace(change.before);
    change.symbol.definition.replace(change.definition);
    change.symbol
}

/// Run `work`, then undo its changes.
pub(super) fn without_trace<T>(work: impl FnOnce() -> T) -> T {
    let (result, changes) = record(work);
    changes.into_iter().map(revert).for_each(drop);
    result
}

/// Run `work` as a step that `undo` can take back.
pub(super) fn step<T>(work: impl FnOnce() -> T) -> T {
    let (result, changes) = record(work);
    if !changes.is_empty() {
        STEPS.with_borrow_mut(|steps| {
            steps.drain(..steps.len().saturating_sub(STEP_LIMIT - 1));
            steps.push(changes);
        });
    }
    result
}

/// Take back the last step, and return the globals that this restores.
pub(crate) fn undo() -> Vec<Rc<Symbol>> {
    STEPS.with_borrow_mut(Vec::pop).into_iter().flatten().map(revert).collect()
}

/// What `describe` makes of each change in the last step.
pub(crate) fn last_step<T>(describe: impl Fn(&Change) -> T) -> Vec<T> {
    STEPS.with_borrow(|steps| steps.last().into_iter().flatten().map(describe).collect())
}
