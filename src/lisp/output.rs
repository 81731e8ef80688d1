//! What Lisp prints: to standard output, or into a string.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};

thread_local! {
    static CAPTURED: RefCell<Option<String>> = const { RefCell::new(None) };
    static LAST_PRINTED: Cell<Option<char>> = const { Cell::new(None) };
}

pub(crate) fn print(text: &str) -> io::Result<()> {
    if CAPTURED.with_borrow_mut(|captured| captured.as_mut().map(|captured| captured.push_str(text))).is_some() {
        return Ok(());
    }
    LAST_PRINTED.set(text.chars().next_back().or(LAST_PRINTED.get()));
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// Run `work`, and return its result with all that it printed.
pub(crate) fn capture<T>(work: impl FnOnce() -> T) -> (T, String) {
    let outer = CAPTURED.replace(Some(String::new()));
    let result = work();
    (result, CAPTURED.replace(outer).unwrap_or_default())
}

/// End a line that was left open, and tell whether anything was printed since the last call.
pub(super) fn finish_line() -> io::Result<bool> {
    if LAST_PRINTED.get().is_some_and(|last| last != '\n') {
        print("\n")?;
    }
    Ok(LAST_PRINTED.take().is_some())
}

/// Print a line to standard error, where a failure has nowhere to be reported.
pub(super) fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
