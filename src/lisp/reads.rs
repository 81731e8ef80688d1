//! What a cached computation depends on besides its arguments: the parameters that it read, and
//! the definitions that were in force.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::procedure::{Macro, Procedure};
use super::thread::finally;
use super::{FromLisp, Symbol, Value, ValueExt, equal};

/// Whether the reads of a global are noted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Watch {
    /// A function, a constant or the library's own state.
    Off,
    Parameter,
    /// Any other variable that the user has given a value.
    Variable,
    /// Such a variable that a cached computation has assigned, as one does a counter. It is no input.
    Scratch,
}

/// A global, and the value that it was found to have.
#[derive(Clone)]
pub(crate) struct Read {
    pub symbol: Rc<Symbol>,
    pub value: Value,
}

thread_local! {
    /// The reads of each computation under way, outermost first.
    static READS: RefCell<Vec<Vec<Read>>> = const { RefCell::new(Vec::new()) };
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    static DEFINITIONS: Cell<u64> = const { Cell::new(0) };
}

impl Read {
    #[inline]
    pub fn holds(&self) -> bool {
        self.symbol.with_value(|value| value.is_some_and(|value| equal(value, &self.value)))
    }

    /// Make the computation under way depend on this too.
    #[inline]
    pub fn repeat(&self) {
        note(&self.symbol, &self.value);
    }
}

/// How many computations are under way.
#[inline(always)]
pub(super) fn depth() -> u32 {
    DEPTH.get()
}

#[inline]
pub(super) fn note(symbol: &Rc<Symbol>, value: &Value) {
    // What a computation has bound for itself is no input of it.
    if symbol.bound_at.get() < depth() {
        READS.with_borrow_mut(|all| {
            if let Some(reads) = all.last_mut()
                && !reads.iter().any(|read| Rc::ptr_eq(&read.symbol, symbol))
            {
                reads.push(Read { symbol: symbol.clone(), value: value.copy() });
            }
        });
    }
}

/// The result of `work`, and what it read. The computation around it has then read that too, even
/// if the result is an error, which it may catch.
pub(crate) fn noting<T>(work: impl FnOnce() -> T) -> (T, Vec<Read>) {
    READS.with_borrow_mut(|all| all.push(Vec::new()));
    DEPTH.set(depth() + 1);
    let mut reads = Vec::new();
    let result = finally(work, || {
        DEPTH.set(depth() - 1);
        reads = READS.with_borrow_mut(Vec::pop).unwrap_or_default();
    });
    reads.retain(|read| read.symbol.watch.get() != Watch::Scratch);
    reads.iter().for_each(Read::repeat);
    (result, reads)
}

/// A number that stands for the definitions in force. Threads that have loaded the same scripts agree on it.
#[inline(always)]
pub(crate) fn definitions() -> u64 {
    DEFINITIONS.get()
}

/// Call this before the user's code gives `symbol` the `value`, or takes its value away.
pub(super) fn before_change(symbol: &Symbol, value: Option<&Value>) {
    if symbol.watch.get() != Watch::Off {
        return;
    }
    if symbol.is_bound() {
        DEFINITIONS.set(FxBuildHasher.hash_one((definitions(), symbol.name())));
    }
    if value.is_some_and(|value| value.foreign::<Procedure>().is_none() && <&Macro>::from_lisp(value).is_none()) {
        symbol.watch.set(Watch::Variable);
    }
}

/// Call this before any `set!` of `symbol`.
#[inline]
pub(super) fn before_assignment(symbol: &Symbol) {
    if symbol.watch.get() == Watch::Variable && symbol.bound_at.get() < depth() {
        symbol.watch.set(Watch::Scratch);
    }
}
