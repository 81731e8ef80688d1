use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

/// Fails while its switch is on, after spoiling what it was given, as a torn write would.
#[derive(Default)]
struct FaultyDisk {
    slots: HashMap<u64, Vec<u8>>,
    failing: Arc<AtomicBool>,
}

impl Backing for FaultyDisk {
    fn read(&mut self, slot: u64, page: &mut [u8]) -> io::Result<()> {
        if self.failing.load(Ordering::Relaxed) {
            page.fill(0xee);
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        page.copy_from_slice(&self.slots[&slot]);
        Ok(())
    }

    fn write(&mut self, slot: u64, page: &[u8]) -> io::Result<()> {
        if self.failing.load(Ordering::Relaxed) {
            self.slots.insert(slot, vec![0xee; PAGE_SIZE]);
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.slots.insert(slot, page.to_vec());
        Ok(())
    }
}

#[derive(Clone, Debug)]
enum Operation {
    WriteChain(usize),
    ReadChain(Index),
    FreeChain(Index),
    Overwrite(Index),
    SetStatus(Index, Status),
    Pin(Index),
    Unpin(Index),
    Define(u8, usize),
    LookUp(u8),
    Push(usize),
    Mark,
    Release,
    SwitchPolicy(bool),
}

fn operation() -> impl Strategy<Value = Operation> {
    let length = || prop_oneof![0..40usize, PAGE_SIZE - 6..PAGE_SIZE + 2, 0..5 * PAGE_SIZE];
    let status = prop::sample::select(vec![Status::Needed, Status::NotNeeded, Status::SwappedOut]);
    prop_oneof![
        3 => length().prop_map(Operation::WriteChain),
        3 => any::<Index>().prop_map(Operation::ReadChain),
        1 => any::<Index>().prop_map(Operation::FreeChain),
        2 => any::<Index>().prop_map(Operation::Overwrite),
        2 => (any::<Index>(), status).prop_map(|(chain, status)| Operation::SetStatus(chain, status)),
        2 => any::<Index>().prop_map(Operation::Pin),
        1 => any::<Index>().prop_map(Operation::Unpin),
        2 => (0..30u8, length()).prop_map(|(key, length)| Operation::Define(key, length)),
        2 => (0..30u8).prop_map(Operation::LookUp),
        1 => length().prop_map(Operation::Push),
        1 => Just(Operation::Mark),
        1 => Just(Operation::Release),
        1 => any::<bool>().prop_map(Operation::SwitchPolicy),
    ]
}

fn pattern(seed: usize, length: usize) -> Vec<u8> {
    (0..length).map(|index| (index * 31 + index / 251 + seed * 17) as u8).collect()
}

/// A store beside what plain memory would hold after the same operations.
struct Model {
    store: Arc<Store>,
    stack: WorkingStack,
    chains: Vec<(Chain, Vec<u8>)>,
    pins: Vec<Pin>,
    records: HashMap<u8, Vec<u8>>,
    items: Vec<Vec<u8>>,
    marks: Vec<(Mark, usize)>,
}

impl Model {
    fn apply(&mut self, operation: &Operation, seed: usize) -> Result<()> {
        let store = &self.store;
        match *operation {
            Operation::WriteChain(length) => {
                let bytes = pattern(seed, length);
                self.chains.push((store.write_chain(&bytes)?, bytes));
            }
            Operation::Define(key, length) => {
                store.define(RecordKind::Summary, &[key], &pattern(seed, length))?;
                self.records.entry(key).or_insert(pattern(seed, length));
            }
            Operation::LookUp(key) => {
                assert_eq!(store.look_up(RecordKind::Summary, &[key])?.as_ref(), self.records.get(&key));
            }
            Operation::Push(length) => {
                assert_eq!(self.stack.push(&pattern(seed, length))?, self.items.len());
                self.items.push(pattern(seed, length));
            }
            Operation::Mark => self.marks.push((self.stack.mark(), self.items.len())),
            Operation::Release => {
                if let Some((mark, depth)) = self.marks.pop() {
                    self.stack.release(mark)?;
                    self.items.truncate(depth);
                }
            }
            Operation::SwitchPolicy(true) => store.set_policy(Box::new(MostRecentlyUsed)),
            Operation::SwitchPolicy(false) => store.set_policy(Box::new(LeastRecentlyUsed)),
            Operation::Unpin(pin) if !self.pins.is_empty() => {
                self.pins.swap_remove(pin.index(self.pins.len()));
            }
            Operation::Unpin(_) => {}
            _ if self.chains.is_empty() => {}
            Operation::ReadChain(chain) => {
                let (chain, bytes) = chain.get(&self.chains);
                assert_eq!(&store.read_chain(*chain)?, bytes);
            }
            Operation::FreeChain(chain) => {
                let index = chain.index(self.chains.len());
                store.free_chain(self.chains[index].0)?;
                let (freed, _) = self.chains.swap_remove(index);
                assert!(matches!(store.read_chain(freed), Err(Error::Free(_))));
            }
            Operation::Overwrite(chain) => {
                let (chain, bytes) = chain.get_mut(&mut self.chains);
                if let Some(last) = bytes.last_mut() {
                    let place = store.step(chain.first.at(0), chain.length - 1)?.unwrap();
                    store.write(place, &[seed as u8])?;
                    *last = seed as u8;
                }
            }
            Operation::SetStatus(chain, status) => store.set_status(chain.get(&self.chains).0.first, status)?,
            Operation::Pin(chain) => self.pins.push(store.resolve(chain.get(&self.chains).0.first.at(0))?),
        }
        Ok(())
    }

    fn check_pins(&self) {
        for pin in &self.pins {
            let page = pin.reference().page;
            let (_, bytes) = self.chains.iter().find(|(chain, _)| chain.first == page).unwrap();
            let length = bytes.len().min(PAGE_SIZE);
            assert_eq!(pin.read(length).unwrap(), bytes[..length]);
            assert_eq!(self.store.status(page), Status::Required);
        }
    }

    fn check_contents(&self) {
        for (chain, bytes) in &self.chains {
            assert_eq!(&self.store.read_chain(*chain).unwrap(), bytes);
        }
        for key in 0..30 {
            assert_eq!(self.store.look_up(RecordKind::Summary, &[key]).unwrap().as_ref(), self.records.get(&key));
        }
        assert_eq!(self.stack.depth(), self.items.len());
        for (item, bytes) in self.items.iter().enumerate() {
            assert_eq!(&self.stack.get(item).unwrap(), bytes);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_plain_memory_under_io_errors(
        steps in prop::collection::vec((operation(), prop::bool::weighted(0.2)), 0..200),
    ) {
        let disk = FaultyDisk::default();
        let failing = disk.failing.clone();
        let store = Arc::new(Store::with_backing(MIN_WINDOW_PAGES, Box::new(disk)));
        let mut model = Model {
            stack: WorkingStack::new(store.clone()),
            store,
            chains: Vec::new(),
            pins: Vec::new(),
            records: HashMap::new(),
            items: Vec::new(),
            marks: Vec::new(),
        };
        for (seed, (operation, fail)) in steps.iter().enumerate() {
            failing.store(*fail, Ordering::Relaxed);
            let pages = model.store.counters().pages;
            match model.apply(operation, seed) {
                Ok(()) => continue,
                Err(Error::Scratch(_)) => assert!(fail),
                Err(Error::AllPinned(_)) => assert!(model.pins.len() >= MIN_WINDOW_PAGES),
                Err(Error::Pinned(page)) => assert!(model.pins.iter().any(|pin| pin.reference().page == page)),
                Err(other) => panic!("{other}"),
            }
            // The stack keeps the pages that it has won for its next push.
            assert!(model.store.counters().pages == pages || matches!(operation, Operation::Push(_)));
            assert!(model.store.counters().resident <= MIN_WINDOW_PAGES as u64);
            model.check_pins();
        }
        failing.store(false, Ordering::Relaxed);
        model.check_pins();
        model.pins.clear();
        model.check_contents();
    }
}

fn full_window() -> (Store, Vec<PageId>) {
    let store = Store::new(MIN_WINDOW_PAGES);
    let pages = (0..MIN_WINDOW_PAGES).map(|_| store.create_page(None).unwrap()).collect();
    (store, pages)
}

#[test]
fn a_frame_comes_from_a_free_page_then_one_not_needed_then_a_needed_one() {
    let (store, pages) = full_window();
    store.set_status(pages[0], Status::Required).unwrap();
    store.set_status(pages[5], Status::NotNeeded).unwrap();
    store.set_status(pages[6], Status::Free).unwrap();
    let swapped_out_by_one_more = || {
        store.create_page(None).unwrap();
        (0..pages.len()).filter(|&index| store.status(pages[index]) == Status::SwappedOut).collect::<Vec<_>>()
    };
    assert_eq!(swapped_out_by_one_more(), [0; 0]);
    assert_eq!(swapped_out_by_one_more(), [5]);
    assert_eq!(swapped_out_by_one_more(), [1, 5]);
    store.set_status(pages[2], Status::Needed).unwrap();
    store.set_policy(Box::new(MostRecentlyUsed));
    assert_eq!(swapped_out_by_one_more(), [1, 2, 5]);
}

#[test]
fn a_window_of_pinned_pages_is_an_error_until_one_is_unpinned() {
    let (store, pages) = full_window();
    let mut pins: Vec<Pin> = pages.iter().map(|page| store.resolve(page.at(0)).unwrap()).collect();
    assert!(matches!(store.create_page(None), Err(Error::AllPinned(MIN_WINDOW_PAGES))));
    assert!(matches!(store.set_status(pages[0], Status::Free), Err(Error::Pinned(_))));
    pins.remove(3);
    store.create_page(None).unwrap();
    assert_eq!(store.status(pages[3]), Status::SwappedOut);
}

#[test]
fn clean_pages_are_written_once_and_freed_file_space_is_reused() {
    let store = Store::new(MIN_WINDOW_PAGES);
    let bytes = pattern(1, 40 * PAGE_SIZE);
    for round in 1..=3 {
        let chain = store.write_chain(&bytes).unwrap();
        for _ in 0..4 {
            assert_eq!(store.read_chain(chain).unwrap(), bytes);
        }
        store.free_chain(chain).unwrap();
        let counters = store.counters();
        assert!(counters.writes <= 40 * round && counters.reads >= 4 * 32 * round, "{counters:?}");
        assert!(counters.file_pages <= 40 && counters.pages == 0, "{counters:?}");
    }
}

#[test]
fn more_threads_than_frames_share_one_store() {
    let store = Store::new(MIN_WINDOW_PAGES);
    std::thread::scope(|scope| {
        for thread in 0..2 * MIN_WINDOW_PAGES {
            let store = &store;
            scope.spawn(move || {
                for round in 0..20 {
                    let bytes = pattern(thread + round, 3 * PAGE_SIZE + thread);
                    let chain = store.write_chain(&bytes).unwrap();
                    let record = store.create_record(RecordKind::Report, &bytes[..round]).unwrap();
                    assert_eq!(store.read_chain(chain).unwrap(), bytes);
                    assert_eq!(store.resolve_record(record).unwrap().value, bytes[..round]);
                    store.free_chain(chain).unwrap();
                }
            });
        }
    });
}

#[test]
fn marks_are_released_in_reverse_order() {
    let store = Arc::new(Store::new(MIN_WINDOW_PAGES));
    let mut stack = WorkingStack::new(store.clone());
    let outer = stack.mark();
    stack.push(b"scratch").unwrap();
    let inner = stack.mark();
    assert!(matches!(stack.release(outer), Err(Error::OutOfOrder)));
    stack.unwind(outer).unwrap();
    assert!(matches!(stack.release(inner), Err(Error::OutOfOrder)));
    assert!(matches!(stack.get(0), Err(Error::NoItem(0))));
    assert_eq!(store.counters().pages, 0);
}

#[test]
fn dumps_show_bytes_and_text() {
    let store = Store::new(MIN_WINDOW_PAGES);
    let record = store.create_record(RecordKind::GlobalName, b"dgemm").unwrap();
    assert_eq!(
        store.dump_record(record).unwrap(),
        format!("record 1:0: global-name, 5 bytes\n  0000  {:48} |dgemm|\n", "64 67 65 6d 6d")
    );
    assert_eq!(
        store.dump_page(record.page).unwrap(),
        format!("page 1: needed, last of its chain\n  0000  {:48} |....dgemm|\n", "01 00 05 00 64 67 65 6d 6d")
    );
    assert!(matches!(store.resolve_record(record.page.at(1)), Err(Error::NoRecord(_))));
}
