//! Files as bytes, and bytes as lines and words.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use super::MAX_FILE_BYTES;
use crate::fortran::diagnostic::Diagnostic;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Where the lines of a text are. Lines are indexed from 0.
#[derive(Clone, Debug)]
pub struct Lines {
    /// Without line ends, and without a byte order mark.
    ranges: Vec<Range<u32>>,
    length: usize,
}

impl Lines {
    pub fn new(bytes: &[u8]) -> Lines {
        let mut start = bytes.len() - bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).len();
        let unfinished = (!bytes.ends_with(b"\n")).then_some(bytes.len());
        let mut ranges = Vec::with_capacity(bytes.len() / 32);
        for newline in memchr::memchr_iter(b'\n', bytes).chain(unfinished) {
            let mut end = newline;
            while end > start && bytes[end - 1] == b'\r' {
                end -= 1;
            }
            ranges.push(start as u32..end as u32);
            start = newline + 1;
        }
        Lines { ranges, length: bytes.len() }
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    pub fn range(&self, line: usize) -> Range<usize> {
        self.ranges[line].start as usize..self.ranges[line].end as usize
    }

    /// Where a line starts; past the last one, the end of the text.
    pub fn start(&self, line: usize) -> usize {
        (self.ranges.get(line)).map_or(self.length, |range| range.start as usize)
    }

    /// The line that holds the byte at `offset`.
    pub fn containing(&self, offset: usize) -> usize {
        (self.ranges).partition_point(|range| range.start as usize <= offset).saturating_sub(1)
    }
}

/// Reads one byte as one character.
pub fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// Undoes [`latin1`]. A character that no byte gave is written in UTF-8.
pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match u8::try_from(character) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// Control-Z ends files that were saved under DOS.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0c' | b'\r' | b'\x1a')
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

/// The runs of letters, digits and underscores that do not start with a digit, with their offsets.
pub fn words(bytes: &[u8]) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    bytes.split(|&b| !is_word_byte(b)).filter_map(move |run| {
        let start = offset;
        offset += run.len() + 1;
        let word = str::from_utf8(run).ok()?;
        (!run.first()?.is_ascii_digit()).then_some((start, word))
    })
}

pub(super) fn first_nonblank(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|&byte| !is_blank(byte))
}

pub(super) fn strip_prefix_ignoring_case<'a>(bytes: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (head, rest) = bytes.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// Stops one byte past the size limit, which [`check_text`] then refuses.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let read = || -> std::io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let limit = MAX_FILE_BYTES as u64 + 1;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| Diagnostic::of_file(path.display().to_string(), format!("cannot read: {error}")))
}

pub(super) fn check_text(name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
    let message = if bytes.len() > MAX_FILE_BYTES {
        format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
    } else if matches!(
        bytes,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..]
    ) {
        "the file is in UTF-16, which Fortran compilers do not read; save it as UTF-8".into()
    } else if let Some(offset) = memchr::memchr(0, bytes) {
        format!("this is a binary file, not Fortran source: byte {} is NUL", offset + 1)
    } else if !bytes.contains(&b'\n') && bytes.trim_ascii_end().contains(&b'\r') {
        "its lines end in a carriage return alone; save it with LF or CRLF line ends".into()
    } else {
        return Ok(());
    };
    Err(Diagnostic::of_file(name, message))
}
