//! The paged store: one window of fixed-size pages in memory, over a scratch file.
//!
//! Text memory, the dictionary and the working stack all take their pages from the same window.
//! Nothing here knows Lisp or Fortran.

mod backing;
mod dictionary;
mod dump;
mod policy;
mod stack;
#[cfg(test)]
mod tests;
mod text;
mod window;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

pub use backing::Backing;
pub use dictionary::RecordKind;
pub use policy::{LeastRecentlyUsed, MostRecentlyUsed, Policy};
pub use stack::{Mark, WorkingStack};
pub use text::Chain;
pub use window::Pin;

use dictionary::Dictionary;
use window::Window;

pub const PAGE_SIZE: usize = 4096;
pub const MIN_WINDOW_PAGES: usize = 8;
pub const DEFAULT_WINDOW_PAGES: usize = 4096;

/// Page numbers are never used twice, so a reference to a freed page is always noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PageId(pub u64);

impl fmt::Display for PageId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A place in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reference {
    pub page: PageId,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Pinned in the window.
    Required,
    Needed,
    /// In the window, and the first to leave it.
    NotNeeded,
    SwappedOut,
    Free,
}

impl Status {
    pub const ALL: [Status; 5] =
        [Status::Required, Status::Needed, Status::NotNeeded, Status::SwappedOut, Status::Free];

    pub fn name(self) -> &'static str {
        match self {
            Status::Required => "required",
            Status::Needed => "needed",
            Status::NotNeeded => "not-needed",
            Status::SwappedOut => "swapped-out",
            Status::Free => "free",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Pages read from the scratch file.
    pub reads: u64,
    /// Pages written to the scratch file.
    pub writes: u64,
    /// Pages that are not free.
    pub pages: u64,
    /// Pages in the window.
    pub resident: u64,
    /// The size of the scratch file, in pages.
    pub file_pages: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("all {0} pages of the window are pinned; unpin one or raise --window-pages")]
    AllPinned(usize),
    #[error("page {0} is pinned")]
    Pinned(PageId),
    #[error("page {0} is free")]
    Free(PageId),
    #[error("{length} bytes at offset {offset} do not lie within a page of {PAGE_SIZE} bytes")]
    OutsidePage { offset: usize, length: usize },
    #[error("page {0} already has a successor")]
    AlreadyLinked(PageId),
    #[error("the chain that starts at page {0} has been cut short")]
    BrokenChain(PageId),
    #[error("no record starts at page {}, offset {}", .0.page, .0.offset)]
    NoRecord(Reference),
    #[error("the working stack has no item {0}")]
    NoItem(usize),
    #[error("the working stack is released in reverse order, and this mark is not the newest")]
    OutOfOrder,
    #[error("cannot use the scratch file: {0}; TMPDIR chooses its folder")]
    Scratch(#[from] io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

/// Shared between threads. Whole chains and records are copied under the window's lock and pin
/// nothing, so any number of threads can work in the smallest window.
pub struct Store {
    window: Mutex<Window>,
    /// Always locked before the window.
    dictionary: Mutex<Dictionary>,
}

impl Store {
    /// A store over an unlinked scratch file, which is made when the first page leaves the window.
    pub fn new(window_pages: usize) -> Store {
        Store::with_backing(window_pages, Box::<backing::ScratchFile>::default())
    }

    pub fn with_backing(window_pages: usize, backing: Box<dyn Backing>) -> Store {
        Store { window: Mutex::new(Window::new(window_pages, backing)), dictionary: Mutex::default() }
    }

    pub fn set_policy(&self, policy: Box<dyn Policy>) {
        self.window().set_policy(policy);
    }

    pub fn counters(&self) -> Counters {
        self.window().counters()
    }

    fn window(&self) -> MutexGuard<'_, Window> {
        self.window.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn dictionary(&self) -> MutexGuard<'_, Dictionary> {
        self.dictionary.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
