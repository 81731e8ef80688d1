//! Text memory: pages, and byte strings of any length as chains of them.

use super::window::Window;
use super::{Error, PAGE_SIZE, PageId, Pin, Reference, Result, Status, Store};

/// LENGTH bytes that fill linked pages from the start of FIRST.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chain {
    pub first: PageId,
    pub length: usize,
}

impl PageId {
    pub fn at(self, offset: usize) -> Reference {
        Reference { page: self, offset }
    }
}

impl Store {
    /// A new page of zeros, linked to follow AFTER if that is given.
    pub fn create_page(&self, after: Option<PageId>) -> Result<PageId> {
        self.window().create(after)
    }

    /// Bring the page into the window and keep it there while the pin lives.
    pub fn resolve(&self, reference: Reference) -> Result<Pin> {
        self.window().pin(reference)
    }

    /// Overwrite bytes within one page.
    pub fn write(&self, at: Reference, bytes: &[u8]) -> Result<()> {
        self.window().write(at, bytes)
    }

    /// The place DISTANCE bytes further along the chain, or `None` past its last page.
    pub fn step(&self, from: Reference, distance: usize) -> Result<Option<Reference>> {
        let window = self.window();
        let mut place = from.page.at(from.offset.saturating_add(distance));
        window.next(place.page)?;
        while place.offset >= PAGE_SIZE {
            let Some(next) = window.next(place.page)? else {
                return Ok(None);
            };
            place = next.at(place.offset - PAGE_SIZE);
        }
        Ok(Some(place))
    }

    pub fn status(&self, page: PageId) -> Status {
        self.window().status(page)
    }

    /// A pinned page can be neither swapped out nor freed. `Needed` and `NotNeeded` undo `Required`,
    /// but not a `Pin`.
    pub fn set_status(&self, page: PageId, status: Status) -> Result<()> {
        self.window().set_status(page, status)
    }

    /// Store BYTES in new pages; on failure, none is kept.
    pub fn write_chain(&self, bytes: &[u8]) -> Result<Chain> {
        self.window().write_chain(bytes)
    }

    pub fn read_chain(&self, chain: Chain) -> Result<Vec<u8>> {
        self.window().read_chain(chain)
    }

    /// Free all of the chain's pages or, if one is pinned, none.
    pub fn free_chain(&self, chain: Chain) -> Result<()> {
        let mut window = self.window();
        let pages = window.pages_from(chain.first)?;
        window.free_all(&pages)
    }

    pub fn chain_pages(&self, chain: Chain) -> Result<Vec<PageId>> {
        self.window().pages_from(chain.first)
    }
}

impl Window {
    pub(super) fn write_chain(&mut self, bytes: &[u8]) -> Result<Chain> {
        let first = self.create(None)?;
        let mut pages = vec![first];
        let written = bytes.chunks(PAGE_SIZE).enumerate().try_for_each(|(index, part)| {
            if index > 0 {
                pages.push(self.create(Some(pages[index - 1]))?);
            }
            self.write(pages[index].at(0), part)
        });
        if written.is_err() {
            self.free_all(&pages)?;
        }
        written.map(|()| Chain { first, length: bytes.len() })
    }

    /// The reader has its own copy afterwards, so the pages are no longer needed.
    pub(super) fn read_chain(&mut self, chain: Chain) -> Result<Vec<u8>> {
        let pages = self.pages_from(chain.first)?;
        if pages.len() * PAGE_SIZE < chain.length {
            return Err(Error::BrokenChain(chain.first));
        }
        let mut bytes = Vec::with_capacity(chain.length);
        for page in pages {
            self.read(page.at(0), PAGE_SIZE.min(chain.length - bytes.len()), &mut bytes)?;
            self.done_with(page)?;
        }
        Ok(bytes)
    }

    pub(super) fn pages_from(&self, first: PageId) -> Result<Vec<PageId>> {
        let mut pages = vec![first];
        while let Some(next) = self.next(pages[pages.len() - 1])? {
            pages.push(next);
        }
        Ok(pages)
    }

    pub(super) fn free_all(&mut self, pages: &[PageId]) -> Result<()> {
        if let Some(&pinned) = pages.iter().find(|&&page| self.status(page) == Status::Required) {
            return Err(Error::Pinned(pinned));
        }
        pages.iter().try_for_each(|&page| self.set_status(page, Status::Free))
    }
}
