//! The page table and the frames in memory.
//!
//! An operation that fails leaves every page with the contents that it had.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::policy::{LeastRecentlyUsed, Policy, Resident};
use super::{Backing, Counters, Error, PAGE_SIZE, PageId, Reference, Result, Status};

type Bytes = Box<[u8]>;

/// A page's memory. The window can take it back only while it holds the one handle to it.
#[derive(Clone)]
struct Frame(Arc<Mutex<Bytes>>);

impl Frame {
    fn bytes(&self) -> MutexGuard<'_, Bytes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

/// Keeps a page in the window until it is dropped. It shares the ownership of the page's frame, so
/// it cannot dangle, and the frame cannot be given to another page.
#[derive(Clone)]
pub struct Pin {
    frame: Frame,
    reference: Reference,
}

impl Pin {
    #[cfg(test)]
    pub fn reference(&self) -> Reference {
        self.reference
    }

    /// The LENGTH bytes from the pinned place on. This never touches the scratch file.
    pub fn read(&self, length: usize) -> Result<Vec<u8>> {
        Ok(self.frame.bytes()[within_page(self.reference.offset, length)?].to_vec())
    }
}

struct InWindow {
    frame: Frame,
    usage: Resident,
    /// Pinned by its status rather than by a `Pin`.
    required: bool,
}

impl InWindow {
    fn is_pinned(&self) -> bool {
        self.required || self.frame.is_shared()
    }
}

#[derive(Default)]
struct Page {
    /// Links are kept here, not in the page, so that a chain is freed without being read.
    next: Option<PageId>,
    previous: Option<PageId>,
    slot: Option<u64>,
}

pub(super) struct Window {
    capacity: usize,
    pages: FxHashMap<PageId, Page>,
    resident: FxHashMap<PageId, InWindow>,
    eviction_order: BTreeSet<((u8, u64), PageId)>,
    free_frames: Vec<Frame>,
    free_slots: Vec<u64>,
    backing: Box<dyn Backing>,
    policy: Box<dyn Policy>,
    clock: u64,
    created: u64,
    counters: Counters,
}

impl Window {
    pub fn new(capacity: usize, backing: Box<dyn Backing>) -> Window {
        Window {
            capacity,
            pages: FxHashMap::default(),
            resident: FxHashMap::default(),
            eviction_order: BTreeSet::new(),
            free_frames: Vec::new(),
            free_slots: Vec::new(),
            backing,
            policy: Box::new(LeastRecentlyUsed),
            clock: 0,
            created: 0,
            counters: Counters::default(),
        }
    }

    pub fn set_policy(&mut self, policy: Box<dyn Policy>) {
        self.eviction_order = self.resident.iter().map(|(&id, page)| (policy.rank(page.usage), id)).collect();
        self.policy = policy;
    }

    pub fn counters(&self) -> Counters {
        Counters { pages: self.pages.len() as u64, resident: self.resident.len() as u64, ..self.counters }
    }

    /// A new page of zeros, which follows AFTER in its chain.
    pub fn create(&mut self, after: Option<PageId>) -> Result<PageId> {
        if let Some(previous) = after
            && self.next(previous)?.is_some()
        {
            return Err(Error::AlreadyLinked(previous));
        }
        let frame = self.take_frame()?;
        frame.bytes().fill(0);
        self.created += 1;
        let id = PageId(self.created);
        self.pages.insert(id, Page { previous: after, ..Page::default() });
        if let Some(previous) = after.and_then(|previous| self.pages.get_mut(&previous)) {
            previous.next = Some(id);
        }
        self.admit(id, frame, true);
        Ok(id)
    }

    pub fn next(&self, id: PageId) -> Result<Option<PageId>> {
        Ok(self.pages.get(&id).ok_or(Error::Free(id))?.next)
    }

    /// Append LENGTH bytes from AT to OUTPUT.
    pub fn read(&mut self, at: Reference, length: usize, output: &mut Vec<u8>) -> Result<()> {
        let range = within_page(at.offset, length)?;
        output.extend_from_slice(&self.touch(at.page, |_| ())?.frame.bytes()[range]);
        Ok(())
    }

    pub fn write(&mut self, at: Reference, bytes: &[u8]) -> Result<()> {
        let range = within_page(at.offset, bytes.len())?;
        self.touch(at.page, |usage| usage.dirty = true)?.frame.bytes()[range].copy_from_slice(bytes);
        Ok(())
    }

    pub fn pin(&mut self, reference: Reference) -> Result<Pin> {
        within_page(reference.offset, 0)?;
        let frame = self.touch(reference.page, |_| ())?.frame.clone();
        Ok(Pin { frame, reference })
    }

    pub fn status(&self, id: PageId) -> Status {
        match self.resident.get(&id) {
            Some(page) if page.is_pinned() => Status::Required,
            Some(page) if page.usage.needed => Status::Needed,
            Some(_) => Status::NotNeeded,
            None if self.pages.contains_key(&id) => Status::SwappedOut,
            None => Status::Free,
        }
    }

    pub fn set_status(&mut self, id: PageId, status: Status) -> Result<()> {
        self.next(id)?;
        let resident = self.resident.get(&id);
        match status {
            Status::SwappedOut | Status::Free if resident.is_some_and(InWindow::is_pinned) => {
                return Err(Error::Pinned(id));
            }
            Status::Free => self.free(id),
            Status::SwappedOut | Status::NotNeeded if resident.is_none() => {}
            Status::SwappedOut => self.swap_out(id)?,
            Status::Required | Status::Needed | Status::NotNeeded => {
                let page = self.touch(id, |usage| usage.needed = status != Status::NotNeeded)?;
                page.required = status == Status::Required;
            }
        }
        Ok(())
    }

    /// Let the page be among the first to leave, unless it is pinned.
    pub fn done_with(&mut self, id: PageId) -> Result<()> {
        match self.status(id) {
            Status::Needed => self.set_status(id, Status::NotNeeded),
            _ => Ok(()),
        }
    }

    fn free(&mut self, id: PageId) {
        self.release_frame(id);
        let Some(page) = self.pages.remove(&id) else {
            return;
        };
        self.free_slots.extend(page.slot);
        if let Some(previous) = page.previous.and_then(|previous| self.pages.get_mut(&previous)) {
            previous.next = None;
        }
    }

    /// Bring the page into the window and record a use of it.
    fn touch(&mut self, id: PageId, change: impl FnOnce(&mut Resident)) -> Result<&mut InWindow> {
        if !self.resident.contains_key(&id) {
            self.swap_in(id)?;
        }
        let page = self.resident.get_mut(&id).ok_or(Error::Free(id))?;
        self.eviction_order.remove(&(self.policy.rank(page.usage), id));
        self.clock += 1;
        page.usage.last_use = self.clock;
        page.usage.needed = true;
        change(&mut page.usage);
        self.eviction_order.insert((self.policy.rank(page.usage), id));
        Ok(page)
    }

    fn swap_in(&mut self, id: PageId) -> Result<()> {
        let slot = self.pages.get(&id).and_then(|page| page.slot).ok_or(Error::Free(id))?;
        let frame = self.take_frame()?;
        self.backing.read(slot, &mut frame.bytes())?;
        self.counters.reads += 1;
        self.admit(id, frame, false);
        Ok(())
    }

    fn admit(&mut self, id: PageId, frame: Frame, dirty: bool) {
        self.clock += 1;
        let usage = Resident { needed: true, dirty, last_use: self.clock };
        self.eviction_order.insert((self.policy.rank(usage), id));
        self.resident.insert(id, InWindow { frame, usage, required: false });
    }

    fn take_frame(&mut self) -> Result<Frame> {
        if self.resident.len() >= self.capacity {
            let mut candidates = self.eviction_order.iter().map(|&(_, id)| id);
            let victim = candidates.find(|id| !self.resident[id].is_pinned());
            self.swap_out(victim.ok_or(Error::AllPinned(self.capacity))?)?;
        }
        let fresh = || Frame(Arc::new(Mutex::new(vec![0; PAGE_SIZE].into())));
        Ok(self.free_frames.pop().unwrap_or_else(fresh))
    }

    fn swap_out(&mut self, id: PageId) -> Result<()> {
        let resident = &self.resident[&id];
        if resident.usage.dirty {
            let page = self.pages.get_mut(&id).ok_or(Error::Free(id))?;
            let slot = *page.slot.get_or_insert_with(|| {
                self.free_slots.pop().unwrap_or_else(|| {
                    self.counters.file_pages += 1;
                    self.counters.file_pages - 1
                })
            });
            self.backing.write(slot, &resident.frame.bytes())?;
            self.counters.writes += 1;
        }
        self.release_frame(id);
        Ok(())
    }

    fn release_frame(&mut self, id: PageId) {
        let Some(page) = self.resident.remove(&id) else {
            return;
        };
        self.eviction_order.remove(&(self.policy.rank(page.usage), id));
        if let Ok(bytes) = Arc::try_unwrap(page.frame.0) {
            self.free_frames.push(Frame(Arc::new(bytes)));
        }
    }
}

fn within_page(offset: usize, length: usize) -> Result<Range<usize>> {
    match offset.checked_add(length) {
        Some(end) if end <= PAGE_SIZE => Ok(offset..end),
        _ => Err(Error::OutsidePage { offset, length }),
    }
}
