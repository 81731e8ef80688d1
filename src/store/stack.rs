//! The working stack: scratch space that is released in reverse order.

use std::ops::Range;
use std::sync::Arc;

use super::{Error, PAGE_SIZE, PageId, Reference, Result, Store};

/// A point that the stack can be cut back to. No two marks of a stack are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub u64);

/// Items packed end to end in a chain of pages. Each thread has a stack of its own.
pub struct WorkingStack {
    store: Arc<Store>,
    pages: Vec<PageId>,
    items: Vec<Range<usize>>,
    /// Each with the number of items below it.
    marks: Vec<(Mark, usize)>,
    marks_made: u64,
}

impl WorkingStack {
    pub fn new(store: Arc<Store>) -> WorkingStack {
        WorkingStack { store, pages: Vec::new(), items: Vec::new(), marks: Vec::new(), marks_made: 0 }
    }

    /// The number of items.
    pub fn depth(&self) -> usize {
        self.items.len()
    }

    /// Add an item and return its number, counted from the bottom.
    pub fn push(&mut self, bytes: &[u8]) -> Result<usize> {
        let item = self.top()..self.top() + bytes.len();
        let mut window = self.store.window();
        while self.pages.len() * PAGE_SIZE < item.end {
            self.pages.push(window.create(self.pages.last().copied())?);
        }
        let mut rest = bytes;
        for (place, length) in pieces(&self.pages, item.clone()) {
            window.write(place, &rest[..length])?;
            rest = &rest[length..];
        }
        self.items.push(item);
        Ok(self.items.len() - 1)
    }

    pub fn get(&self, item: usize) -> Result<Vec<u8>> {
        let range = self.items.get(item).ok_or(Error::NoItem(item))?;
        let mut window = self.store.window();
        let mut bytes = Vec::with_capacity(range.len());
        for (place, length) in pieces(&self.pages, range.clone()) {
            window.read(place, length, &mut bytes)?;
        }
        Ok(bytes)
    }

    pub fn mark(&mut self) -> Mark {
        self.marks_made += 1;
        self.marks.push((Mark(self.marks_made), self.items.len()));
        Mark(self.marks_made)
    }

    /// Drop MARK, which must be the newest, and the items above it.
    pub fn release(&mut self, mark: Mark) -> Result<()> {
        match self.marks.last() {
            Some(&(newest, _)) if newest == mark => self.unwind(mark),
            _ => Err(Error::OutOfOrder),
        }
    }

    /// Drop MARK and everything above it, newer marks too, as the end of a phase does.
    pub fn unwind(&mut self, mark: Mark) -> Result<()> {
        let position = self.marks.iter().rposition(|&(held, _)| held == mark).ok_or(Error::OutOfOrder)?;
        self.items.truncate(self.marks[position].1);
        self.marks.truncate(position);
        let kept = self.top().div_ceil(PAGE_SIZE);
        self.store.window().free_all(&self.pages[kept..])?;
        self.pages.truncate(kept);
        Ok(())
    }

    fn top(&self) -> usize {
        self.items.last().map_or(0, |item| item.end)
    }
}

impl Drop for WorkingStack {
    fn drop(&mut self) {
        // This fails only if a page is pinned from outside; it then lives as long as the store.
        let _ = self.store.window().free_all(&self.pages);
    }
}

/// The parts of RANGE that lie in each page, as places and lengths.
fn pieces(pages: &[PageId], mut range: Range<usize>) -> impl Iterator<Item = (Reference, usize)> {
    std::iter::from_fn(move || {
        let offset = range.start % PAGE_SIZE;
        let length = range.len().min(PAGE_SIZE - offset);
        let piece = (length > 0).then(|| (pages[range.start / PAGE_SIZE].at(offset), length));
        range.start += length;
        piece
    })
}
