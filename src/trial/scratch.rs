//! What must not outlive the process: scratch folders, and the processes that work in them.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

/// A disk that cannot take so many bytes is full.
const LEAST_ROOM: usize = 64 << 10;
const TIME_TO_CLEAR: Duration = Duration::from_secs(5);

pub(super) struct Leftovers {
    folders: Vec<PathBuf>,
    pub groups: Vec<Pid>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { folders: Vec::new(), groups: Vec::new() });

/// Whoever makes a folder or starts a process holds this meanwhile.
pub(super) fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kill and remove all of them, and then call END, which is to end the process. Other threads can make no more.
pub fn clear_up(end: impl FnOnce()) {
    let (leftovers, started) = (leftovers(), Instant::now());
    for &group in &leftovers.groups {
        // It may have ended by itself.
        let _ = kill_process_group(group, Signal::KILL);
    }
    for folder in &leftovers.folders {
        // Files may still appear in it for a moment.
        while fs::remove_dir_all(folder).is_err() && folder.exists() && started.elapsed() < TIME_TO_CLEAR {}
    }
    end();
}

/// A temporary folder, which goes when this is dropped or a signal ends the process.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        let mut leftovers = leftovers();
        let folder = tempfile::TempDir::with_prefix("telaio-").map_err(|error| unusable(&error.kind()))?;
        let path = std::path::absolute(folder.keep())?;
        leftovers.folders.push(path.clone());
        Ok(Scratch(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Fails if the disk is full, when nothing that was written there can be trusted.
    pub(super) fn require_room(&self) -> io::Result<()> {
        let probe = tempfile::tempfile_in(&self.0).and_then(|mut file| file.write_all(&[1; LEAST_ROOM]));
        probe.map_err(|error| unusable(&error))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        let _ = fs::remove_dir_all(&self.0);
        leftovers.folders.retain(|folder| *folder != self.0);
    }
}

pub(super) fn make_folder(path: &Path) -> io::Result<()> {
    let _held = leftovers();
    fs::create_dir_all(path)
}

/// That scratch files cannot be written, for this REASON.
pub(super) fn unusable(reason: &dyn std::fmt::Display) -> io::Error {
    let place = std::env::temp_dir();
    io::Error::other(format!(
        "cannot write in {}: {reason}; make room, or set TMPDIR to another folder",
        place.display()
    ))
}

/// ERROR, with the way out if it means that there is no room.
pub fn explained(error: io::Error) -> io::Error {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    if matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) { unusable(&error) } else { error }
}
