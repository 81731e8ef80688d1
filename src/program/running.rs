//! The units that are being worked on, so that the progress bar can name a slow one.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const SLOW: Duration = Duration::from_secs(2);

/// The oldest first.
static RUNNING: Mutex<Vec<(Instant, String)>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<(Instant, String)>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Run WORK, which is on the unit NAME.
pub(super) fn working_on<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let entry = (Instant::now(), name.to_owned());
    running().push(entry.clone());
    crate::lisp::finally(work, || running().retain(|other| *other != entry))
}

/// The unit that has been worked on longest, with its seconds so far, if that is long.
pub fn slow_unit() -> Option<String> {
    let running = running();
    let (start, name) = running.first().filter(|(start, _)| start.elapsed() >= SLOW)?;
    Some(format!("{name}, {} s", start.elapsed().as_secs()))
}
