//! What a profiled run leaves behind. The Fortran that writes it is in lisp-lib/measure/probes.lisp.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::process::Command;

/// The name of the variable that tells the run which file to write.
pub(super) const VARIABLE: &str = "TELAIO_MEASUREMENTS";

/// A source file and a line in it.
pub type Frame = (String, usize);

#[derive(Default)]
pub struct Measurements {
    /// Each stack that was seen, innermost frame first, with its number of samples.
    pub stacks: Vec<(Vec<Frame>, usize)>,
    pub counts: Vec<Vec<i64>>,
}

/// Read FILE, if the run wrote it. Only the frames of what was built below SCRATCH are kept.
pub(super) fn read(file: &Path, scratch: &Path) -> io::Result<Measurements> {
    let Ok(bytes) = fs::read(file) else { return Ok(Measurements::default()) };
    let text = String::from_utf8_lossy(&bytes);
    let records = |word: &'static str| text.lines().filter_map(move |line| line.strip_prefix(word));
    let mut stacks = BTreeMap::<Vec<u64>, usize>::new();
    records("stack").for_each(|record| *stacks.entry(addresses(record)).or_default() += 1);
    let wanted: BTreeSet<u64> = stacks.keys().flatten().copied().collect();
    let (mut frames, scratch) = (BTreeMap::new(), scratch.canonicalize()?);
    for (binary, span) in mappings(records("map ")).into_iter().filter(|(binary, _)| binary.starts_with(&scratch)) {
        let own: Vec<u64> = wanted.range(span.clone()).copied().collect();
        if !own.is_empty() {
            frames.extend(own.iter().copied().zip(source_frames(binary, span.start, &own)?));
        }
    }
    let located = |stack: &[u64]| stack.iter().filter_map(|address| frames.get(address)).flatten().cloned().collect();
    Ok(Measurements {
        stacks: stacks.iter().map(|(stack, &samples)| (located(stack), samples)).collect(),
        counts: records("counts ").map(|record| record.split(' ').flat_map(str::parse).collect()).collect(),
    })
}

/// All but the first are return addresses, whose calls end just before them.
fn addresses(record: &str) -> Vec<u64> {
    let numbers = record.split_whitespace().flat_map(|word| u64::from_str_radix(word, 16));
    numbers.enumerate().map(|(depth, address)| address.saturating_sub(u64::from(depth > 0))).collect()
}

/// The addresses that each file spans, from the lines of /proc/self/maps, which are in order.
fn mappings<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeMap<&'a Path, Range<u64>> {
    let mapping = |line: &'a str| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        let [start, end] = [start, end].map(|address| u64::from_str_radix(address, 16).ok());
        Some((Path::new(&line[line.find('/')?..]), start?..end?))
    };
    let mut spans = BTreeMap::new();
    for (path, span) in lines.filter_map(mapping) {
        spans.entry(path).or_insert(span.clone()).end = span.end;
    }
    spans
}

/// For each of ADDRESSES in BINARY, which was loaded at START: its line, and those of the calls inlined there.
fn source_frames(binary: &Path, start: u64, addresses: &[u64]) -> io::Result<Vec<Vec<Frame>>> {
    let base = if is_position_independent(binary)? { start } else { 0 };
    let mut input = tempfile::tempfile()?;
    input
        .write_all(addresses.iter().map(|address| format!("{:x}\n", address - base)).collect::<String>().as_bytes())?;
    input.rewind()?;
    let output =
        Command::new("addr2line").args(["--addresses", "--inlines", "--exe"]).arg(binary).stdin(input).output();
    let output = output.map_err(|error| io::Error::other(format!("cannot run addr2line, from binutils: {error}")))?;
    let frame = |line: &str| {
        let (file, number) = line.split(" (discriminator").next()?.rsplit_once(':')?;
        Some((file.to_owned(), number.parse().ok().filter(|&number| number > 0)?))
    };
    let text = format!("\n{}", String::from_utf8_lossy(&output.stdout));
    Ok(text.split("\n0x").skip(1).map(|lines| lines.lines().filter_map(frame).collect()).collect())
}

fn is_position_independent(binary: &Path) -> io::Result<bool> {
    const ET_DYN: u16 = 3;
    let mut header = [0; 18];
    fs::File::open(binary)?.read_exact(&mut header)?;
    Ok(u16::from_ne_bytes([header[16], header[17]]) == ET_DYN)
}
