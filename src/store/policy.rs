//! Which page gives up its frame when no frame is free.

/// What a policy knows of a page in the window.
#[derive(Clone, Copy, Debug)]
pub struct Resident {
    pub needed: bool,
    /// Changed since it was last written to the scratch file.
    pub dirty: bool,
    /// Grows with every use of any page.
    pub last_use: u64,
}

/// Orders pages for eviction. A policy affects speed only: it cannot choose a pinned page.
pub trait Policy: Send {
    /// The unpinned page of the lowest rank leaves first.
    fn rank(&self, page: Resident) -> (u8, u64);
}

/// Pages that are not needed before needed ones, and the longest unused of those. The default.
pub struct LeastRecentlyUsed;

impl Policy for LeastRecentlyUsed {
    fn rank(&self, page: Resident) -> (u8, u64) {
        (page.needed.into(), page.last_use)
    }
}

/// Pages that are not needed before needed ones, and the last used of those. It suits repeated
/// scans of more pages than the window holds.
pub struct MostRecentlyUsed;

impl Policy for MostRecentlyUsed {
    fn rank(&self, page: Resident) -> (u8, u64) {
        (page.needed.into(), u64::MAX - page.last_use)
    }
}
