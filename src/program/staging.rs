//! Writing files so that none is ever seen half written.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tempfile::{Builder, TempPath};

use crate::fortran::diagnostic::Diagnostic;

const TEMPORARY_PREFIX: &str = ".telaio";

pub(super) struct Stager {
    /// Wait for the disk, as replacing the only copy of a file calls for.
    durable: bool,
    /// How many files can be held open without a name.
    unnamed_limit: u64,
    staged: AtomicU64,
}

/// The whole contents of a file, beside its place. Dropping it leaves no trace.
pub(super) struct Staged {
    holder: Holder,
    target: PathBuf,
}

enum Holder {
    /// It vanishes with the process, however that ends.
    Unnamed(File),
    Named(TempPath),
}

impl Stager {
    pub fn new(durable: bool) -> Stager {
        Stager { durable, unnamed_limit: unnamed::limit(), staged: AtomicU64::new(0) }
    }

    /// `None` when TARGET is a device or a pipe, which is written at once and cannot be replaced.
    pub fn stage(&self, target: &Path, bytes: &[u8]) -> Result<Option<Staged>, Diagnostic> {
        let staged = match target.metadata().ok() {
            Some(existing) if !existing.is_file() => fs::write(target, bytes).map(|()| None),
            existing => self.stage_file(target, existing, bytes).map(Some),
        };
        staged.map_err(|error| unwritable(target, &error))
    }

    fn stage_file(&self, target: &Path, existing: Option<Metadata>, bytes: &[u8]) -> io::Result<Staged> {
        // A link stays a link: the file that it leads to is replaced.
        let target = target.canonicalize().or_else(|_| std::path::absolute(target))?;
        let folder = folder_of(&target);
        fs::create_dir_all(folder)?;
        let may_be_unnamed = self.staged.fetch_add(1, Relaxed) < self.unnamed_limit;
        let (mut file, name) = match may_be_unnamed.then(|| unnamed::create(folder)) {
            Some(Ok(file)) => (file, None),
            _ => {
                let named = Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, |path| File::create_new(path))?;
                let (file, name) = named.into_parts();
                (file, Some(name))
            }
        };
        if let Some(existing) = existing {
            inherit(&file, &existing)?;
        }
        file.write_all(bytes)?;
        if self.durable {
            file.sync_all()?;
        }
        Ok(Staged { holder: name.map_or(Holder::Unnamed(file), Holder::Named), target })
    }
}

impl Staged {
    pub fn commit(self) -> Result<(), Diagnostic> {
        let name = match self.holder {
            Holder::Named(name) => Ok(name),
            // A link cannot replace a file, so it takes a rename too.
            Holder::Unnamed(file) => (Builder::new().prefix(TEMPORARY_PREFIX))
                .make_in(folder_of(&self.target), |path| unnamed::link(&file, path))
                .map(|linked| linked.into_temp_path()),
        };
        let renamed = name.and_then(|name| Ok(name.persist(&self.target)?));
        renamed.map_err(|error| unwritable(&self.target, &error))
    }
}

/// Fails if no file can be made at TARGET, and leaves no trace.
pub(super) fn require_writable(target: &Path) -> Result<(), Diagnostic> {
    let check = || {
        let target = target.canonicalize().or_else(|_| std::path::absolute(target))?;
        let is_device = target.metadata().is_ok_and(|existing| !existing.is_file());
        let nearest = folder_of(&target).ancestors().find(|folder| folder.exists()).filter(|_| !is_device);
        nearest.map_or(Ok(()), |folder| tempfile::tempfile_in(folder).map(drop))
    };
    check().map_err(|error| unwritable(target, &error))
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

fn inherit(file: &File, existing: &Metadata) -> io::Result<()> {
    // Only root may give a file away; for anyone else the new file is their own.
    let _ = fchown(file, None, Some(existing.gid()));
    let _ = fchown(file, Some(existing.uid()), None);
    file.set_permissions(existing.permissions())
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::of_file(path.display().to_string(), format!("cannot write: {error}"))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    use super::{File, Path, io};

    const OPEN_FILES: &str = "/proc/self/fd";

    /// Half of the files that the process may open.
    pub fn limit() -> u64 {
        if !Path::new(OPEN_FILES).is_dir() {
            return 0;
        }
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
        getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 2
    }

    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(open(folder, flags, Mode::from_raw_mode(0o666))?.into())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let handle = format!("{OPEN_FILES}/{}", file.as_raw_fd());
        Ok(linkat(CWD, handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub fn limit() -> u64 {
        0
    }

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
