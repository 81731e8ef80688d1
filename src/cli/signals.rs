//! Signals. Until files are being written there is nothing to clean up, so they just end the process.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use signal_hook::{consts, flag, low_level};

#[cfg(unix)]
const ENDING: &[i32] = &[consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGQUIT];
#[cfg(not(unix))]
const ENDING: &[i32] = consts::TERM_SIGNALS;

/// Make a write past the file size limit fail, as on a full disk, rather than end the process.
pub(super) fn survive_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::new(AtomicBool::new(false)))?;
    Ok(())
}

/// Run WORK with the first signal held back until it has returned. It is given a flag that says
/// one has come. A second signal takes effect at once.
pub(super) fn deferring<T>(work: impl FnOnce(&AtomicBool) -> T) -> io::Result<T> {
    let (has_come, which) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    for &signal in ENDING {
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

/// From now on the first signal only sets FLAG, and a second one takes effect.
pub(super) fn noting(flag: &Arc<AtomicBool>) -> io::Result<()> {
    for &signal in ENDING {
        flag::register_conditional_default(signal, flag.clone())?;
        flag::register(signal, flag.clone())?;
    }
    Ok(())
}
