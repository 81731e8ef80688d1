//! A count of Lisp calls and loop iterations. Unlike a clock, it gives the same answer on every run.

use std::cell::Cell;

use super::thread::{finally, must_stop};
use super::{Error, Result, poll};

const UNLIMITED: u64 = u64::MAX;

thread_local! {
    static TAKEN: Cell<u64> = const { Cell::new(0) };
    static LIMIT: Cell<u64> = const { Cell::new(UNLIMITED) };
    static IS_COUNTED: Cell<bool> = const { Cell::new(true) };
}

/// Count a step, and [`poll`].
#[inline(always)]
pub(super) fn step() -> Result<()> {
    let taken = TAKEN.get() + 1;
    TAKEN.set(taken);
    if taken > LIMIT.get() || must_stop() { stop() } else { Ok(()) }
}

#[cold]
fn stop() -> Result<()> {
    poll()?;
    if TAKEN.get() <= LIMIT.get() {
        return Ok(());
    }
    // Cleanups must be able to run on the way out.
    LIMIT.set(UNLIMITED);
    Err(Error::exhaustion())
}

pub(crate) fn taken() -> u64 {
    TAKEN.get()
}

pub(super) fn set_taken(steps: u64) {
    TAKEN.set(steps);
}

pub(super) fn is_counted() -> bool {
    IS_COUNTED.get()
}

/// The result of `work`, or `None` if it needs more than `steps`.
pub(crate) fn within<T>(steps: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let (outer, own) = (LIMIT.get(), TAKEN.get().saturating_add(steps));
    LIMIT.set(outer.min(own));
    let result = finally(work, || LIMIT.set(outer));
    match result {
        Err(error) if error.is_exhaustion() && outer <= own => {
            LIMIT.set(UNLIMITED);
            Err(error)
        }
        Err(error) if !error.is_exhaustion() && !error.is_catchable() => Err(error),
        _ if TAKEN.get() > own => {
            TAKEN.set(own);
            Ok(None)
        }
        _ => result.map(Some),
    }
}

/// Run `work` outside any budget, and leave the count as it was.
pub(crate) fn apart<T>(work: impl FnOnce() -> T) -> T {
    let (taken, limit) = (TAKEN.get(), LIMIT.replace(UNLIMITED));
    finally(work, || {
        TAKEN.set(taken);
        LIMIT.set(limit);
    })
}

/// As [`apart`], for work that this thread may or may not be the one to do.
pub(crate) fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    let was_counted = IS_COUNTED.replace(false);
    finally(|| apart(work), || IS_COUNTED.set(was_counted))
}
