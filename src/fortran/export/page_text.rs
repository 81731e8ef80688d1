//! Where the statements of a file stand among its lines and comments.

use std::ops::Range;

use crate::fortran::print::page::{FIXED_MARGIN, TAB_WIDTH};
use crate::fortran::source::{SourceFile, SourceForm, Span, TextKind, latin1};
use crate::fortran::tree::OriginFlag;

impl SourceFile {
    pub(super) fn span(&self, at: usize) -> Range<usize> {
        let Span { start, end, .. } = self.statements[at].span;
        start as usize..end as usize
    }

    /// The indices of the lines that the statement is on.
    pub(super) fn lines_of(&self, at: usize) -> Range<usize> {
        let span = self.span(at);
        self.lines.containing(span.start)..self.lines.containing(span.end.max(span.start + 1) - 1) + 1
    }

    /// Where a line starts, or the file ends.
    pub(super) fn line_start(&self, line: usize) -> usize {
        if line < self.lines.count() { self.lines.start(line) } else { self.bytes.len() }
    }

    pub(super) fn follows_on_line(&self, at: usize) -> bool {
        at > 0 && at < self.statements.len() && self.lines_of(at - 1).end > self.lines_of(at).start
    }

    /// Whether text can be put between the statement and the one before.
    pub(super) fn has_gap_before(&self, at: usize) -> bool {
        let is_plain_code =
            |at: usize| self.statements[at].kind == TextKind::Code && !self.statements[at].has(OriginFlag::Conditional);
        at == 0 || self.span(at - 1).end <= self.span(at).start && (!self.follows_on_line(at) || is_plain_code(at))
    }

    /// The lines of comments between the statement and the one before.
    pub(super) fn leading_lines(&self, at: usize) -> Range<usize> {
        let first = self.lines_of(at).start;
        at.checked_sub(1).map_or(0, |before| self.lines_of(before).end).min(first)..first
    }

    pub(super) fn line_text(&self, line: usize) -> String {
        latin1(&self.bytes[self.lines.range(line)])
    }

    /// The comments on and between the statement's own lines.
    pub(super) fn comments_within(&self, at: usize) -> Vec<String> {
        let end = if self.follows_on_line(at + 1) { self.span(at).end } else { self.line_start(self.lines_of(at).end) };
        let first = self.comments.partition_point(|comment| (comment.start as usize) < self.span(at).start);
        let within = self.comments[first..].iter().take_while(|comment| (comment.start as usize) < end);
        let texts = within.map(|comment| latin1(&self.bytes[comment.start as usize..comment.end as usize]));
        texts
            .filter(|text| !text.trim().is_empty())
            .map(|text| format!("!{}", text.trim_start().chars().skip(1).collect::<String>()))
            .collect()
    }

    /// The column of the first code on the statement's line; from column 7 in fixed form.
    pub(super) fn indent_of(&self, at: usize) -> usize {
        let first_on_line = (0..=at).rev().find(|&at| !self.follows_on_line(at)).unwrap_or(at);
        let text = self.statements[first_on_line].span.text as usize;
        let margin = &self.bytes[self.line_start(self.lines.containing(text)).min(text)..text];
        let margin = match self.form {
            SourceForm::Free => margin,
            SourceForm::Fixed => {
                &margin[margin
                    .iter()
                    .take(FIXED_MARGIN)
                    .position(|&byte| byte == b'\t')
                    .map_or(FIXED_MARGIN, |tab| tab + 1)
                    .min(margin.len())..]
            }
        };
        margin
            .iter()
            .fold(0, |column, &byte| if byte == b'\t' { (column / TAB_WIDTH + 1) * TAB_WIDTH } else { column + 1 })
    }

    /// The line end that the file has around `offset`.
    pub(super) fn line_end_near(&self, offset: usize) -> &'static str {
        let (before, after) = self.bytes.split_at(offset.min(self.bytes.len()));
        let newline = memchr::memchr(b'\n', after).map(|at| offset + at).or_else(|| memchr::memrchr(b'\n', before));
        if newline.is_some_and(|at| at > 0 && self.bytes[at - 1] == b'\r') { "\r\n" } else { "\n" }
    }
}
