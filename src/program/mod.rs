//! A whole program: its files, its units in the paged store, and what the phases make of them.
//!
//! Only outlines stay in memory. Source text, trees and reports are read from the store on demand.

mod build;
mod c_sources;
mod calls;
mod dormant;
mod files;
mod library;
mod links;
mod load;
mod messages;
mod names;
mod outline;
mod output;
mod parallel;
mod registry;
mod report;
mod revision;
mod rewrite;
mod running;
mod settings;
mod staging;
mod state;
mod timings;
pub mod workers;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use build::{Compilation, Database};
pub use calls::Calls;
pub use dormant::{dormant_names, lean};
pub use files::{SourcePath, common_parent};
pub use load::Main;
pub use messages::{Messages, Severity, tell};
pub use outline::Outline;
pub use output::{Destination, Plan};
pub(crate) use parallel::contain;
pub use registry::{any_failed, registered};
pub use report::{LoopReport, Reason, Reduction, Tally, Threaded, Verdict};
pub use rewrite::Rewritten;
pub use running::slow_unit;
pub use settings::Settings;
pub use state::UnitStatus;
pub use timings::Timings;

use state::UnitState;

use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::resolve::Modules;
use crate::fortran::tree::Unit;
use crate::store::{self, Chain, RecordKind, Store};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("the store holds a damaged value: {0}")]
    Damaged(#[from] postcard::Error),
    #[error(transparent)]
    File(#[from] Diagnostic),
    #[error("cannot start a thread: {0}")]
    Thread(#[from] rayon::ThreadPoolBuildError),
    #[error("the program has no unit {0}")]
    NoUnit(usize),
    #[error("{0}")]
    Choice(String),
    #[error("interrupted; nothing was written")]
    Interrupted,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Shared by all threads. Units are numbered by file and then in source order; the user's files
/// come sorted, and those from libraries after them.
pub struct Program {
    pub settings: Settings,
    pub store: Arc<Store>,
    pub messages: Messages,
    pub timings: Timings,
    /// The folder that an output folder mirrors.
    pub common_parent: PathBuf,
    /// How many main programs were left out in favour of the one that was asked for.
    pub other_mains: usize,
    /// The modules that were given and that other files cannot use, each with what the user must do.
    pub unusable_modules: BTreeMap<String, String>,
    /// The symbolic links that were met in the folders.
    links: Vec<SourcePath>,
    recent_names: names::RecentNames,
    files: Vec<File>,
    outlines: Vec<Outline>,
    calls: Vec<Calls>,
    trees: Vec<Chain>,
    states: Vec<Mutex<UnitState>>,
    /// The real paths of all that was read, which no output may replace.
    inputs: BTreeSet<PathBuf>,
    complete: bool,
    /// A whole-program phase has changed units, and those changes may be right only together.
    changed_jointly: AtomicBool,
    /// Some unit has had an error or a fault.
    spoiled: AtomicBool,
}

/// A file that loaded without error.
pub struct File {
    pub path: SourcePath,
    /// From `-L`: analysed, but never edited or reported.
    pub library: bool,
    pub units: Range<usize>,
    text: Chain,
    included: Vec<PathBuf>,
    /// What its names were resolved against.
    pub modules: Arc<Modules>,
}

impl Program {
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// The numbers of the files that are not from a library.
    pub fn own_files(&self) -> Range<usize> {
        0..self.files.partition_point(|file| !file.library)
    }

    pub fn size(&self) -> usize {
        self.outlines.len()
    }

    /// Every file loaded, no module is missing or may run code unseen, and there is exactly one main program.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    pub fn outline(&self, unit: usize) -> Result<&Outline> {
        self.outlines.get(unit).ok_or(Error::NoUnit(unit))
    }

    pub fn calls(&self, unit: usize) -> Result<&Calls> {
        self.calls.get(unit).ok_or(Error::NoUnit(unit))
    }

    pub fn file_of(&self, unit: usize) -> Result<&File> {
        Ok(&self.files[self.outline(unit)?.file])
    }

    /// The units that define the procedure KEY.
    pub fn definitions(&self, key: &str) -> Result<Vec<usize>> {
        let found = self.store.look_up(RecordKind::GlobalName, key.as_bytes())?;
        Ok(found.map(|bytes| postcard::from_bytes(&bytes)).transpose()?.unwrap_or_default())
    }

    /// The file's bytes as they were when it was loaded.
    pub fn text(&self, file: &File) -> Result<Vec<u8>> {
        Ok(self.store.read_chain(file.text)?)
    }

    /// The unit as parsed.
    pub fn unit(&self, unit: usize) -> Result<Unit> {
        get(&self.store, *self.trees.get(unit).ok_or(Error::NoUnit(unit))?)
    }

    /// Count PATH among the inputs.
    pub fn protect(&mut self, path: &Path) {
        self.inputs.extend(path.canonicalize());
    }
}

fn put(store: &Store, value: &impl Serialize) -> Result<Chain> {
    Ok(store.write_chain(&postcard::to_stdvec(value)?)?)
}

fn get<T: DeserializeOwned>(store: &Store, chain: Chain) -> Result<T> {
    Ok(postcard::from_bytes(&store.read_chain(chain)?)?)
}

/// A fault on one unit must not stop the others, so a poisoned lock is used as it is.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
