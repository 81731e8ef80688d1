//! Edits a statement where it stands. Only the tokens that differ are replaced, so the others keep their spelling,
//! and the statement keeps its spacing, line breaks and comments. The result is read back before it is used.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::composer::columns;
use super::render::Renderer;
use super::tokens::{divided, token_ranges};
use crate::fortran::parse::{SYNONYMS, read_alike};
use crate::fortran::print::line::{Line, Token};
use crate::fortran::source::{encode, latin1};
use crate::fortran::tree::OriginFlag;

pub struct Patch {
    /// From the statement's first character to the end of its last line, or to its own end if another follows.
    pub range: Range<usize>,
    pub text: String,
    /// The same without what follows the statement.
    pub code: String,
}

/// The source tokens that give way to the printed ones.
pub struct Hunk {
    pub source: Range<usize>,
    pub printed: Range<usize>,
}

/// The lines of a statement as they are in the file.
pub struct Written<'a> {
    pub bytes: &'a [u8],
    pub tokens: Vec<Range<usize>>,
    pub keys: Vec<String>,
}

impl Renderer<'_> {
    /// The edit that turns statement `at`, which prints as `old`, into `new`; None if it has to be written anew.
    pub fn patch(&self, at: usize, old: &Line, new: &Line) -> Option<Patch> {
        let (source, statement) = (self.source, &self.source.statements[at]);
        if statement.file.is_some() || statement.flags.iter().any(|flag| *flag != OriginFlag::Conditional) {
            return None;
        }
        let lines = source.lines_of(at);
        let top = source.line_start(lines.start);
        let end =
            if source.follows_on_line(at + 1) { source.span(at).end } else { source.lines.range(lines.end - 1).end };
        let (bytes, start) = (&source.bytes[top..end], statement.span.text as usize - top);
        let written = Written::of(bytes, &source.scan_statement(bytes, start)?.1)?;
        let wanted = encode(&self.lay_out(new.clone(), statement.label, 0).join("\n"));
        let wanted = source.scan_statement(&wanted, 0)?.0;
        let (old, mut new) = (divided(old, |_| true), divided(new, |_| true));
        self.style.recase(&mut new);
        let (spellings, hunks) = (written.hunks(&old.tokens), written.hunks(&new.tokens));
        // Where the source differs from both in the same way, that is only how the user spells it.
        let is_spelling = |hunk: &&Hunk| {
            let is_same =
                |other: &Hunk| keys(&old.tokens[other.printed.clone()]) == keys(&new.tokens[hunk.printed.clone()]);
            spellings.iter().any(|other| other.source == hunk.source && is_same(other))
        };
        let choices: [Vec<&Hunk>; 2] =
            [hunks.iter().filter(|hunk| !is_spelling(hunk)).collect(), hunks.iter().collect()];
        choices.into_iter().find_map(|hunks| {
            let edited = self.composer(at, &written).compose(&hunks, &new.tokens)?;
            let (text, offsets) = source.scan_statement(&edited, start)?;
            let code = latin1(&edited[start..=*offsets.last()?]);
            let patch = Patch { range: top + start..end, text: latin1(&edited[start..]), code };
            (read_alike(&text, &wanted) && self.leaves_room(at, &patch)).then_some(patch)
        })
    }

    /// Statements that share a line share what is left of it.
    fn leaves_room(&self, at: usize, patch: &Patch) -> bool {
        let source = self.source;
        let before = (0..=at).rev().take_while(|&at| source.follows_on_line(at)).count();
        let after = (at + 1..).take_while(|&at| source.follows_on_line(at)).count();
        let line = &source.bytes[source.lines.range(source.lines_of(at).start)];
        let growth = patch.text.chars().count().saturating_sub(patch.range.len());
        before + after == 0
            || !patch.text.contains('\n')
                && columns(line, source.form) + growth * (before + after + 1) <= source.line_length
    }
}

pub fn key(text: &str) -> String {
    let lower = if text.contains(['\'', '"']) { text.to_owned() } else { text.to_ascii_lowercase() };
    SYNONYMS.iter().find(|(old, _)| *old == lower).map_or(lower, |(_, new)| (*new).to_owned())
}

fn keys(tokens: &[Token]) -> Vec<String> {
    tokens.iter().map(|token| key(&token.text)).collect()
}

impl<'a> Written<'a> {
    /// `offsets` are those of the characters of code.
    fn of(bytes: &'a [u8], offsets: &[usize]) -> Option<Written<'a>> {
        let (mut code, mut places) = (Vec::new(), Vec::new());
        for &offset in offsets {
            if places.last().is_some_and(|last| last + 1 != offset) {
                code.push(b' ');
                places.push(offset);
            }
            code.push(bytes[offset]);
            places.push(offset);
        }
        let ranges = token_ranges(&code);
        let tokens = ranges.iter().map(|range| places[range.start]..places[range.end - 1] + 1).collect();
        (!ranges.is_empty()).then(|| Written {
            bytes,
            tokens,
            keys: ranges.into_iter().map(|range| key(&latin1(&code[range]))).collect(),
        })
    }

    fn hunks(&self, printed: &[Token]) -> Vec<Hunk> {
        let steps = capture_diff_slices(Algorithm::Myers, &self.keys, &keys(printed));
        let (mut hunks, mut source, mut next) = (Vec::new(), 0, 0);
        let equal =
            steps.iter().filter(|step| step.tag() == DiffTag::Equal).map(|step| (step.old_range(), step.new_range()));
        for (old, new) in equal.chain([(self.keys.len()..0, printed.len()..0)]) {
            if source < old.start || next < new.start {
                hunks.push(Hunk { source: source..old.start, printed: next..new.start });
            }
            (source, next) = (old.end, new.end);
        }
        hunks
    }

    /// What stands before token `at`; past the last one, the rest of the line.
    pub fn gap(&self, at: usize) -> Range<usize> {
        let end = self.tokens.get(at).map_or(self.bytes.len(), |token| token.start);
        at.checked_sub(1).map_or(end, |before| self.tokens[before].end)..end
    }

    /// Whether the statement has a blank after its commas, if it has any.
    pub fn spaces_commas(&self) -> Option<bool> {
        let mut commas = (0..self.keys.len()).filter(|&at| self.keys[at] == ",").peekable();
        commas.peek()?;
        Some(commas.any(|at| !self.gap(at + 1).is_empty()))
    }
}
