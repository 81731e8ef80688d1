//! Ending a search early, with what it has found so far.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::lisp;

#[derive(Clone, Copy, PartialEq)]
enum Search {
    None,
    Running,
    Stopped,
}

static SEARCH: Mutex<Search> = Mutex::new(Search::None);

fn search() -> MutexGuard<'static, Search> {
    SEARCH.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Interrupt the search that is running. Returns false if none is.
pub fn stop_search() -> bool {
    let mut search = search();
    let is_running = *search == Search::Running;
    if is_running {
        *search = Search::Stopped;
        lisp::interrupt();
    }
    is_running
}

/// What WORK returns, or `None` if it has been stopped.
pub fn until_stopped<T>(work: impl FnOnce() -> T) -> Option<T> {
    *search() = Search::Running;
    let result = work();
    let mut search = search();
    if *search == Search::Stopped {
        // WORK may have ended before it saw the interrupt.
        let _ = lisp::poll();
        return None;
    }
    *search = Search::None;
    Some(result)
}
