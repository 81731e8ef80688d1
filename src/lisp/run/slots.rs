//! The memory of frames. It comes in segments: a call from Rust takes one, and so does a call that
//! finds no room in its caller's.

use std::cell::{Cell, RefCell};

use crate::lisp::{Error, NIL, Result, Value, ValueExt};

const SEGMENT_SLOTS: usize = 64;
const MOST_SPARE: usize = 256;
const MOST_IN_USE: usize = 100_000;

thread_local! {
    static SPARE: RefCell<Vec<Box<[Value]>>> = const { RefCell::new(Vec::new()) };
    static IN_USE: Cell<usize> = const { Cell::new(0) };
}

/// Give `work` at least `size` slots, which it must leave clear.
#[inline(always)]
pub(super) fn with_segment(size: usize, work: impl FnOnce(&mut [Value]) -> Result<Value>) -> Result<Value> {
    let mut segment = match SPARE.with_borrow_mut(Vec::pop) {
        Some(segment) if segment.len() >= size => segment,
        _ => new_segment(size)?,
    };
    IN_USE.set(IN_USE.get() + 1);
    let result = work(&mut segment);
    IN_USE.set(IN_USE.get() - 1);
    SPARE.with_borrow_mut(|spare| {
        if spare.len() < MOST_SPARE {
            spare.push(segment);
        }
    });
    result
}

#[cold]
fn new_segment(size: usize) -> Result<Box<[Value]>> {
    if IN_USE.get() >= MOST_IN_USE {
        return Err(Error::too_deep());
    }
    Ok((0..size.max(SEGMENT_SLOTS)).map(|_| NIL).collect())
}

#[inline(always)]
pub(super) fn take(slot: &mut Value) -> Value {
    std::mem::replace(slot, NIL)
}

#[inline(always)]
pub(super) fn clear(slots: &mut [Value]) {
    for slot in slots {
        take(slot).discard();
    }
}
