//! The dictionary: typed, append-only records for what passes between phases and units.
//!
//! A record lies within one page: a byte for its kind, a byte that says whether the value follows
//! or is in a chain, two bytes of length, then the value or the chain's first page and length.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::window::Window;
use super::{Chain, Error, PAGE_SIZE, PageId, Pin, Reference, Result, Store};

const HEADER_SIZE: usize = 4;
const LARGEST_INLINE_VALUE: usize = PAGE_SIZE - HEADER_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecordKind {
    GlobalName = 1,
    Summary,
    Report,
}

impl RecordKind {
    pub const ALL: [RecordKind; 3] = [RecordKind::GlobalName, RecordKind::Summary, RecordKind::Report];

    pub fn name(self) -> &'static str {
        match self {
            RecordKind::GlobalName => "global-name",
            RecordKind::Summary => "summary",
            RecordKind::Report => "report",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub kind: RecordKind,
    pub value: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Dictionary {
    /// Where the next record goes, if it fits.
    end: Option<Reference>,
    records: BTreeMap<Reference, RecordKind>,
    keys: FxHashMap<RecordKind, FxHashMap<Box<[u8]>, Reference>>,
}

impl Dictionary {
    fn create(&mut self, window: &mut Window, kind: RecordKind, value: &[u8]) -> Result<Reference> {
        if value.len() <= LARGEST_INLINE_VALUE {
            return self.append(window, kind, false, value);
        }
        let chain = window.write_chain(value)?;
        let link = [chain.first.0.to_le_bytes(), (chain.length as u64).to_le_bytes()];
        let appended = self.append(window, kind, true, link.as_flattened());
        if appended.is_err() {
            window.free_all(&window.pages_from(chain.first)?)?;
        }
        appended
    }

    fn append(&mut self, window: &mut Window, kind: RecordKind, chained: bool, body: &[u8]) -> Result<Reference> {
        let record = [&[kind as u8, chained.into()], &(body.len() as u16).to_le_bytes(), body].concat();
        let place = match self.end {
            Some(end) if end.offset + record.len() <= PAGE_SIZE => end,
            _ => window.create(None)?.at(0),
        };
        window.write(place, &record)?;
        self.end = Some(place.page.at(place.offset + record.len()));
        self.records.insert(place, kind);
        Ok(place)
    }

    fn kind_at(&self, reference: Reference) -> Result<RecordKind> {
        self.records.get(&reference).copied().ok_or(Error::NoRecord(reference))
    }

    fn find(&self, kind: RecordKind, key: &[u8]) -> Option<Reference> {
        self.keys.get(&kind)?.get(key).copied()
    }
}

impl Store {
    pub fn create_record(&self, kind: RecordKind, value: &[u8]) -> Result<Reference> {
        self.dictionary().create(&mut self.window(), kind, value)
    }

    pub fn resolve_record(&self, reference: Reference) -> Result<Record> {
        let kind = self.dictionary().kind_at(reference)?;
        let mut window = self.window();
        let (mut header, mut body) = (Vec::new(), Vec::new());
        window.read(reference, HEADER_SIZE, &mut header)?;
        let length = u16::from_le_bytes([header[2], header[3]]).into();
        window.read(reference.page.at(reference.offset + HEADER_SIZE), length, &mut body)?;
        let value = match (header[1], body.as_chunks()) {
            (0, _) => body,
            (_, (&[first, length], [])) => window.read_chain(Chain {
                first: PageId(u64::from_le_bytes(first)),
                length: u64::from_le_bytes(length) as usize,
            })?,
            _ => return Err(Error::NoRecord(reference)),
        };
        Ok(Record { kind, value })
    }

    /// Keep the record's page in the window; dropping the pin unpins it.
    pub fn pin_record(&self, reference: Reference) -> Result<Pin> {
        self.dictionary().kind_at(reference)?;
        self.resolve(reference)
    }

    /// Create a record under KEY, unless one of this kind is there: the first stays.
    pub fn define(&self, kind: RecordKind, key: &[u8], value: &[u8]) -> Result<Reference> {
        let mut dictionary = self.dictionary();
        if let Some(first) = dictionary.find(kind, key) {
            return Ok(first);
        }
        let reference = dictionary.create(&mut self.window(), kind, value)?;
        dictionary.keys.entry(kind).or_default().insert(key.into(), reference);
        Ok(reference)
    }

    pub fn look_up(&self, kind: RecordKind, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let found = self.dictionary().find(kind, key);
        found.map(|reference| Ok(self.resolve_record(reference)?.value)).transpose()
    }

    /// Every record, oldest first.
    pub fn records(&self) -> Vec<Reference> {
        self.dictionary().records.keys().copied().collect()
    }
}
