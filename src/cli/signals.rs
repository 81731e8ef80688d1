//! Signals. They just end the process until there is something to clean up.

use std::io;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::{flag, iterator::Signals, low_level};

use crate::trial;

/// Those that end the process, but for a SIGHUP that `nohup` has had ignored.
static ENDING: LazyLock<Vec<i32>> = LazyLock::new(|| {
    // A child inherits an ignored signal, and asking the system directly takes unsafe code.
    let survivor = Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).stdin(Stdio::null()).status();
    let is_ignored = survivor.is_ok_and(|status| status.success());
    [SIGINT, SIGTERM, SIGQUIT].into_iter().chain((!is_ignored).then_some(SIGHUP)).collect()
});

static IS_PIPE_CLOSED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Make a write past the file size limit, or to a closed pipe, fail rather than end the process.
pub(super) fn survive_failed_writes() -> io::Result<()> {
    flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)))?;
    flag::register(SIGPIPE, IS_PIPE_CLOSED.clone()).map(drop)
}

/// If the reader of the output has gone, end without a word, as other tools do.
pub(super) fn end_if_pipe_is_closed() {
    if IS_PIPE_CLOSED.load(SeqCst) {
        end_by(SIGPIPE);
    }
}

/// For the REPL, which goes on after an error.
pub(super) fn end_as_soon_as_pipe_is_closed() -> io::Result<()> {
    flag::register_conditional_default(SIGPIPE, Arc::new(AtomicBool::new(true))).map(drop)
}

fn end_by(signal: i32) {
    trial::clear_up(|| {
        let _ = low_level::emulate_default_handler(signal);
        low_level::exit(128 + signal);
    });
}

/// Run WORK with the first signal held back until it has returned. It is given a flag that says
/// one has come. A second signal takes effect at once.
pub(super) fn deferring<T>(work: impl FnOnce(&AtomicBool) -> T) -> io::Result<T> {
    let (has_come, which) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    for &signal in ENDING.iter() {
        flag::register_conditional_default(signal, has_come.clone())?;
        flag::register_usize(signal, which.clone(), signal as usize)?;
        flag::register(signal, has_come.clone())?;
    }
    let result = work(&has_come);
    if has_come.swap(true, SeqCst) {
        low_level::emulate_default_handler(which.load(SeqCst) as i32)?;
    }
    Ok(result)
}

/// Called once by a command that builds and runs programs. From now on a signal ends the process once its children
/// and scratch folders are gone. During a search that can end early, the first signal ends only that.
pub(super) fn clear_up_on_signal() -> io::Result<()> {
    let mut signals = Signals::new(ENDING.iter())?;
    std::thread::spawn(move || signals.forever().find(|_| !trial::stop_search()).map(end_by));
    Ok(())
}
