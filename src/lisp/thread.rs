//! Interpreter threads: their primitives, their stacks, the depth limit and Ctrl-C.

use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{Builder, JoinHandle};

use super::{Error, Primitive, Result, profile};
use crate::stacks::Stacks;

/// The functions in Rust that an interpreter starts with, in groups.
pub(crate) type Primitives = &'static [&'static [Primitive]];

/// The stack that an interpreter would like. Only the pages in use take memory.
const AMPLE_STACK: usize = 1 << 30;

/// The stack that it makes do with where address space is rationed.
const LEAST_STACK: usize = 32 << 20;

/// The most that Lisp calls may take. They never get more than half of a stack, since rust_lisp
/// drops lists recursively and the rest is kept for that.
const CALL_STACK: usize = 128 << 20;

/// What calls may take on a thread whose stack is of unknown size.
const SMALL_CALL_STACK: usize = 1 << 20;

static INTERRUPTS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static PRIMITIVES: Cell<Primitives> = const { Cell::new(&[]) };
    static STACK_FLOOR: Cell<usize> = const { Cell::new(usize::MAX) };
    static INTERRUPTS_SEEN: Cell<usize> = const { Cell::new(0) };
}

/// Run `work` on a new thread, which has an interpreter of its own that knows `primitives`.
pub(crate) fn spawn<T: Send + 'static>(
    primitives: Primitives,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    start(primitives, Stacks::first(AMPLE_STACK, LEAST_STACK), work)
}

/// How many of `count` further interpreters there is room for, and their stacks.
pub(crate) fn room_for_helpers(count: usize) -> Stacks {
    Stacks::share(count, AMPLE_STACK, LEAST_STACK)
}

/// As [`spawn`], for another interpreter like this thread's.
pub(crate) fn spawn_helper<T: Send + 'static>(
    stacks: Stacks,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    start(PRIMITIVES.get(), stacks.bytes, work)
}

fn start<T: Send + 'static>(
    primitives: Primitives,
    stack: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    Builder::new().stack_size(stack).spawn(move || {
        PRIMITIVES.set(primitives);
        allow_stack(CALL_STACK.min(stack / 2));
        profile::start_thread();
        let result = work();
        profile::finish_thread();
        result
    })
}

/// The primitives that this thread's interpreter was handed.
pub(super) fn primitives() -> impl Iterator<Item = &'static Primitive> {
    PRIMITIVES.get().iter().copied().flatten()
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

#[inline(always)]
pub(super) fn must_stop() -> bool {
    stack_position() < STACK_FLOOR.get() || INTERRUPTS.load(Relaxed) != INTERRUPTS_SEEN.get()
}

/// Fail if the stack is nearly used up or Ctrl-C was pressed.
#[inline(always)]
pub(crate) fn poll() -> Result<()> {
    if must_stop() { stop() } else { Ok(()) }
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
    Err(Error::too_deep())
}

/// Run one level of a recursion that cannot fail, on a new piece of stack if this one is used up.
/// `work` must not call Lisp or [`poll`], which know only the thread's own stack.
#[inline(always)]
pub(super) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 4 << 20, work)
}

/// Run `work`, then `cleanup`, even after a panic: a unit's panic is contained and the thread goes on.
#[inline(always)]
pub(crate) fn finally<T>(work: impl FnOnce() -> T, cleanup: impl FnOnce()) -> T {
    struct Guard<F: FnOnce()>(Option<F>);
    impl<F: FnOnce()> Drop for Guard<F> {
        fn drop(&mut self) {
            if let Some(cleanup) = self.0.take() {
                cleanup();
            }
        }
    }
    let _guard = Guard(Some(cleanup));
    work()
}
