//! Gives each statement of the preprocessor's output its place in the file as written.

use std::ops::Range;

use super::hash_lines::Survey;
use super::lines::{Lines, first_nonblank};
use super::macros::{MacroUse, open_parentheses};
use super::options::Margins;
use super::preprocess::{Expansion, Preprocessed};
use super::scanner::{self, Scanned};
use super::{SourceForm, SourceStatement, Span, TextKind};
use crate::fortran::tree::OriginFlag;

pub(super) struct Original<'a> {
    bytes: &'a [u8],
    lines: &'a Lines,
    survey: &'a Survey,
    preprocessed: &'a Preprocessed,
    margins: Margins,
    /// For each line, whether it is a `#` line or in a branch that was not taken.
    hidden: Vec<bool>,
}

/// Consecutive lines, indexed from 0, that no statement runs into or out of.
struct Region {
    lines: Range<usize>,
    written: Vec<SourceStatement>,
    expanded: Vec<SourceStatement>,
}

impl<'a> Original<'a> {
    pub fn new(
        bytes: &'a [u8],
        lines: &'a Lines,
        survey: &'a Survey,
        preprocessed: &'a Preprocessed,
        margins: Margins,
    ) -> Self {
        let mut hidden = vec![false; lines.count()];
        let skipped = preprocessed.conditionals.iter().flat_map(|c| c.skipped());
        for range in survey.hash_lines.iter().map(|h| h.lines.clone()).chain(skipped) {
            range.for_each(|line| hidden[line] = true);
        }
        Original { bytes, lines, survey, preprocessed, margins, hidden }
    }

    pub fn place(&self, expanded: Vec<SourceStatement>, expansion: &Expansion) -> Scanned {
        let written = scanner::scan_with_breaks(&self.masked(), self.lines, self.margins);
        let mut statements = Vec::new();
        for region in self.regions(written.statements, expanded, expansion) {
            self.place_region(region, &mut statements);
        }
        Scanned { statements, comments: written.comments, ..Scanned::default() }
    }

    /// The file with blanks for all that the preprocessor drops.
    fn masked(&self) -> Vec<u8> {
        let mut masked = self.bytes.to_vec();
        let hidden = (0..self.lines.count()).filter(|&line| self.hidden[line]);
        let hidden = hidden.map(|line| self.lines.range(line));
        for range in hidden.chain(self.survey.c_comments.iter().cloned()) {
            masked[range].fill(b' ');
        }
        masked
    }

    fn regions(
        &self,
        written: Vec<SourceStatement>,
        expanded: Vec<SourceStatement>,
        expansion: &Expansion,
    ) -> Vec<Region> {
        let count = self.lines.count();
        // How far the region that holds each line has to reach; 0 where nothing starts.
        let mut reach: Vec<usize> = (0..count).map(|l| if self.hidden[l] { l + 1 } else { 0 }).collect();
        let mut cover = |first: usize, last: usize| reach[first] = reach[first].max(last + 1);
        let (mut first, mut depth) = (0, 0);
        for statement in &written {
            if depth <= 0 {
                (first, depth) = (statement.line as usize - 1, 0);
            }
            if statement.kind == TextKind::Code {
                depth += open_parentheses(&statement.text);
            }
            cover(first, self.lines.containing(statement.span.end as usize));
        }
        let expansion_lines = Lines::new(&expansion.text);
        let expanded: Vec<_> = (expanded.into_iter())
            .map(|mut statement| {
                let from = expansion.provenance[statement.line as usize - 1];
                let last = expansion_lines.containing(statement.span.end as usize);
                cover(from.line, expansion.provenance[last].line.max(from.line));
                statement.line = from.header.map_or(from.line, |(_, line)| line) as u32 + 1;
                statement.file = (from.header).map(|(h, _)| expansion.headers[h].display().to_string());
                (from.line, statement)
            })
            .collect();
        let (mut written, mut expanded) = (written.into_iter().peekable(), expanded.into_iter().peekable());
        let mut regions = Vec::new();
        let mut line = 0;
        while let Some(start) = (line..count).find(|&line| reach[line] > 0) {
            let mut end = start + 1;
            line = start;
            while line < end || (line < count && self.survey.joined[line]) {
                end = end.max(reach[line]).max(line + 1);
                line += 1;
            }
            regions.push(Region {
                lines: start..end,
                written: std::iter::from_fn(|| written.next_if(|s| s.line as usize <= end)).collect(),
                expanded: std::iter::from_fn(|| Some(expanded.next_if(|s| s.0 < end)?.1)).collect(),
            });
        }
        regions
    }

    fn place_region(&self, region: Region, placed: &mut Vec<SourceStatement>) {
        if let Some(macros) = self.pair(&region) {
            let pairs = region.written.into_iter().zip(region.expanded);
            for ((written, mut statement), macros) in pairs.zip(macros) {
                (statement.line, statement.column) = (written.line, written.column);
                (statement.span, statement.macros) = (written.span, macros);
                placed.push(statement);
            }
            return;
        }
        let first = region.lines.start;
        let extent = self.lines.start(first)..self.lines.range(region.lines.end - 1).end;
        let mut span = Span::of(extent.clone());
        let boundary = |span| SourceStatement::new(TextKind::Boundary, first as u32 + 1, 1, span);
        if self.hidden[first] || region.expanded.is_empty() {
            return place_behind_boundary(boundary(span), region.expanded, placed);
        }
        if self.hidden[region.lines.clone()].contains(&true) {
            placed.push(boundary(Span::of(extent.start..extent.start)));
        }
        span.start += first_nonblank(&self.bytes[extent]).unwrap_or(0) as u32;
        span.text = span.start;
        if let (Some(written), Some(expanded)) = (region.written.first(), region.expanded.first())
            && (written.line, written.label) == (first as u32 + 1, expanded.label)
        {
            (span.start, span.text) = (written.span.start, written.span.text);
        }
        for (index, mut statement) in region.expanded.into_iter().enumerate() {
            statement.span = span;
            statement.flag(OriginFlag::Frozen);
            if index > 0 || self.survey.joined[first] {
                statement.flag(OriginFlag::Unreachable);
            }
            placed.push(statement);
        }
    }

    /// The macros of each statement, if every written one gave exactly one expanded one.
    fn pair(&self, region: &Region) -> Option<Vec<Vec<MacroUse>>> {
        let count = region.written.len();
        if count == 0 || count != region.expanded.len() || !self.is_plain(&region.lines) {
            return None;
        }
        let pairs = region.written.iter().zip(&region.expanded);
        pairs
            .map(|(written, expanded)| {
                let macros = self.preprocessed.macros.align(written, expanded)?;
                let is_whole = macros.iter().any(|m| m.range.len() == expanded.text.len());
                let doubtful = count > 1 && is_whole || !macros.is_empty() && self.overflows(&region.lines);
                (!doubtful).then_some(macros)
            })
            .collect()
    }

    /// Whether the lines are free of `#` lines, backslashes and C comments.
    fn is_plain(&self, lines: &Range<usize>) -> bool {
        let comments = &self.survey.c_comments;
        let next = comments.partition_point(|comment| comment.end <= self.lines.start(lines.start));
        !lines.clone().any(|line| self.hidden[line] || self.survey.joined[line])
            && comments.get(next).is_none_or(|comment| comment.start >= self.lines.start(lines.end))
    }

    /// Text past the last column may come within it once macros are expanded.
    fn overflows(&self, lines: &Range<usize>) -> bool {
        let limit = self.margins.last_column.filter(|_| self.margins.form == SourceForm::Fixed);
        limit.is_some_and(|limit| {
            lines.clone().any(|line| {
                let text = self.bytes[self.lines.range(line)].trim_ascii_end();
                text.len() + if text.iter().take(6).any(|&b| b == b'\t') { 5 } else { 0 } > limit
            })
        })
    }
}

/// Adds a boundary, or extends the one just before it, and then what its `#include` brings in.
fn place_behind_boundary(boundary: SourceStatement, included: Vec<SourceStatement>, placed: &mut Vec<SourceStatement>) {
    match placed.last_mut() {
        Some(last) if last.kind == TextKind::Boundary && last.flags.is_empty() => {
            last.span.end = boundary.span.end;
        }
        _ => placed.push(boundary.clone()),
    }
    if !included.is_empty() {
        let span = boundary.span;
        for mut statement in included.into_iter().chain([boundary]) {
            statement.bury(span);
            placed.push(statement);
        }
    }
}
