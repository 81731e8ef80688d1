//! Finds which part of an expanded statement each macro of the written one gave.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lines::{Lines, is_word_byte, latin1};
use super::{SourceStatement, hash_lines};

/// Bounds the search in a statement with very many macros.
const MAX_MATCH_STEPS: usize = 20_000;
const MAX_MACROS_IN_STATEMENT: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct MacroUse {
    /// Its expansion in the statement's text.
    pub range: Range<usize>,
    /// Its name and arguments.
    pub spelling: String,
    /// No fewer than the columns that it takes, as written or expanded.
    pub width: usize,
}

/// Every name that some `#define` or `-D` may make a macro, and whether it takes arguments.
#[derive(Clone, Debug, Default)]
pub(super) struct MacroNames(FxHashMap<String, bool>);

impl MacroNames {
    /// Takes what follows `#define` or `-D`.
    pub fn define(&mut self, definition: &[u8]) {
        let definition = definition.trim_ascii_start();
        let length = definition.iter().take_while(|&&b| is_word_byte(b)).count();
        let takes_arguments = definition.get(length) == Some(&b'(');
        self.0.insert(latin1(&definition[..length]), takes_arguments);
    }

    pub fn define_all_in(&mut self, bytes: &[u8]) {
        let lines = Lines::new(bytes);
        for line in 0..lines.count() {
            if let Some((b"define", rest)) = hash_lines::split(&bytes[lines.range(line)]) {
                self.define(rest);
            }
        }
    }

    pub fn contains(&self, word: &str) -> bool {
        self.0.contains_key(word)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The macro calls in a statement as written, in order.
    fn calls(&self, written: &SourceStatement) -> Option<Vec<Range<usize>>> {
        let text = written.text.as_bytes();
        let mut calls = Vec::new();
        let mut at = 0;
        while at < text.len() {
            let mut end = token_end(written, at);
            match self.0.get(written.text.get(at..end).unwrap_or_default()) {
                Some(true) if text.get(end) == Some(&b'(') => {
                    end = group_end(text, end)?;
                    calls.push(at..end);
                }
                Some(false) => calls.push(at..end),
                _ => {}
            }
            at = end;
        }
        Some(calls)
    }

    /// None when `expanded` is not `written` with something balanced in the place of each macro,
    /// or could be so in more than one way.
    pub fn align(&self, written: &SourceStatement, expanded: &SourceStatement) -> Option<Vec<MacroUse>> {
        if written.kind != expanded.kind || written.label != expanded.label {
            return None;
        }
        if written.text == expanded.text {
            return Some(Vec::new());
        }
        let calls = self.calls(written)?;
        let start = calls.first().filter(|_| calls.len() <= MAX_MACROS_IN_STATEMENT)?.start;
        let text = written.text.as_bytes();
        let next_starts = calls.iter().skip(1).map(|call| call.start).chain([text.len()]);
        let mut matcher = Matcher {
            expanded: expanded.text.as_bytes(),
            between: (calls.iter().zip(next_starts)).map(|(call, next)| &text[call.end..next]).collect(),
            steps: 0,
            path: Vec::new(),
            solutions: Vec::new(),
        };
        if !matcher.expanded.starts_with(&text[..start]) {
            return None;
        }
        matcher.search(start);
        if matcher.steps > MAX_MATCH_STEPS {
            return None;
        }
        let (ranges, others) = matcher.solutions.split_first()?;
        let blanks = ((expanded.span.end - expanded.span.text) as usize).saturating_sub(expanded.text.len());
        let uses = calls.into_iter().zip(ranges).map(|(call, range)| MacroUse {
            width: call.len().max(range.len() + if range.len() > 1 { blanks } else { 0 }),
            spelling: spelling(written, call),
            range: range.clone(),
        });
        // An ambiguous statement is still the one written; only its macros cannot be told apart.
        let whole = MacroUse {
            range: 0..expanded.text.len(),
            spelling: spelling(written, 0..text.len()),
            width: text.len().max(expanded.text.len() + blanks),
        };
        Some(if others.is_empty() { uses.collect() } else { vec![whole] })
    }
}

struct Matcher<'a> {
    expanded: &'a [u8],
    /// The written text after each macro.
    between: Vec<&'a [u8]>,
    steps: usize,
    path: Vec<Range<usize>>,
    solutions: Vec<Vec<Range<usize>>>,
}

impl Matcher<'_> {
    /// Tries each balanced expansion of the next macro from `start`, until two ways are found.
    fn search(&mut self, start: usize) {
        let Some(&after) = self.between.get(self.path.len()) else {
            if start == self.expanded.len() {
                self.solutions.push(self.path.clone());
            }
            return;
        };
        let mut end = Some(start);
        while let Some(at) = end.filter(|_| self.solutions.len() < 2) {
            self.steps += 1;
            if self.steps > MAX_MATCH_STEPS {
                return;
            }
            if self.expanded[at..].starts_with(after) {
                self.path.push(start..at);
                self.search(at + after.len());
                self.path.pop();
            }
            end = group_end(self.expanded, at);
        }
    }
}

/// The end of the character, constant or parenthesised group at `start`.
fn group_end(text: &[u8], start: usize) -> Option<usize> {
    let mut depth = 0usize;
    let mut at = start;
    loop {
        match *text.get(at)? {
            b'(' => depth += 1,
            b')' => depth = depth.checked_sub(1)?,
            quote @ (b'\'' | b'"') => at += 1 + memchr::memchr(quote, &text[at + 1..])?,
            _ => {}
        }
        at += 1;
        if depth == 0 {
            return Some(at);
        }
    }
}

fn token_end(statement: &SourceStatement, start: usize) -> usize {
    let text = statement.text.as_bytes();
    match text[start] {
        b'\'' | b'"' => group_end(text, start).unwrap_or(text.len()),
        byte if is_word_byte(byte) => (start + 1..text.len())
            .find(|&at| !is_word_byte(text[at]) || has_break(statement, at))
            .unwrap_or(text.len()),
        _ => start + 1,
    }
}

fn has_break(statement: &SourceStatement, offset: usize) -> bool {
    statement.breaks.binary_search(&(offset as u32)).is_ok()
}

fn spelling(written: &SourceStatement, range: Range<usize>) -> String {
    let mut spelling = String::new();
    for (offset, character) in written.text[range.clone()].char_indices() {
        if offset > 0 && has_break(written, range.start + offset) {
            spelling.push(' ');
        }
        spelling.push(character);
    }
    spelling
}

/// How many more parentheses open than close, as when the arguments of a macro take several lines.
pub(super) fn open_parentheses(text: &str) -> isize {
    let mut quote = None;
    let mut depth = 0;
    for byte in text.bytes() {
        match (quote, byte) {
            (None, b'(') => depth += 1,
            (None, b')') => depth -= 1,
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    depth
}
