//! Interpreter threads: their stacks, the depth limit and Ctrl-C.

use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{Builder, JoinHandle};

use super::{Error, Result, profile};

/// The stack an interpreter thread needs. Only the pages in use take memory.
const STACK_SIZE: usize = 1 << 30;

/// The share of it that Lisp calls may take. rust_lisp drops lists
/// recursively, and the rest is kept for that.
const CALL_STACK: usize = STACK_SIZE / 8;

/// What calls may take on a thread whose stack is of unknown size.
const SMALL_CALL_STACK: usize = 1 << 20;

static INTERRUPTS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static STACK_FLOOR: Cell<usize> = const { Cell::new(usize::MAX) };
    static INTERRUPTS_SEEN: Cell<usize> = const { Cell::new(0) };
}

/// Run `work` on a new thread, which has an interpreter of its own.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    Builder::new().stack_size(STACK_SIZE).spawn(|| {
        enter_thread();
        let result = work();
        profile::finish_thread();
        result
    })
}

fn enter_thread() {
    allow_stack(CALL_STACK);
    profile::start_thread();
}

fn allow_stack(bytes: usize) {
    STACK_FLOOR.set(stack_position().saturating_sub(bytes));
    INTERRUPTS_SEEN.set(INTERRUPTS.load(Relaxed));
}

/// Stop the evaluation under way on every thread.
pub fn interrupt() {
    INTERRUPTS.fetch_add(1, Relaxed);
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// Fail if the stack is nearly used up or Ctrl-C was pressed.
#[inline(always)]
pub(crate) fn poll() -> Result<()> {
    if stack_position() < STACK_FLOOR.get() || INTERRUPTS.load(Relaxed) != INTERRUPTS_SEEN.get() {
        return stop();
    }
    Ok(())
}

#[cold]
fn stop() -> Result<()> {
    if STACK_FLOOR.get() == usize::MAX {
        allow_stack(SMALL_CALL_STACK);
        return Ok(());
    }
    let interrupts = INTERRUPTS.load(Relaxed);
    if INTERRUPTS_SEEN.replace(interrupts) != interrupts {
        return Err(Error::interrupt());
    }
    Err(Error::verbatim("recursion is too deep"))
}
