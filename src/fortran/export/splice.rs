//! Turns changes to statements into changes to bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::patch::Patch;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::source::{SourceFile, SourceForm, encode};

/// What happens at one statement, and in the gap before it.
#[derive(Default)]
pub struct Change {
    /// Lines that no other new ones may precede.
    pub foremost: Vec<String>,
    /// Lines that go before the comments above the statement, and lines that go after those.
    pub above_comments: Vec<String>,
    pub below_comments: Vec<String>,
    /// Lines that no other new ones may follow.
    pub last_lines: Vec<String>,
    pub patch: Option<Patch>,
    /// Lines that go directly after the statement.
    pub after: Vec<String>,
    pub drops_comments: bool,
    pub drops_statement: bool,
    pub drops_label: bool,
    /// What starts the statement's line if it has to be given one of its own.
    pub margin: String,
}

pub struct Changes<'s> {
    source: &'s SourceFile,
    changes: BTreeMap<usize, Change>,
}

impl<'s> Changes<'s> {
    pub fn new(source: &'s SourceFile) -> Self {
        Changes { source, changes: BTreeMap::new() }
    }

    pub fn at(&mut self, statement: usize) -> &mut Change {
        self.changes.entry(statement).or_default()
    }

    pub fn apply(self) -> Result<Vec<u8>, Diagnostic> {
        let (mut bytes, mut copied) = (Vec::with_capacity(self.source.bytes.len()), 0);
        for (&at, change) in &self.changes {
            for (range, text) in self.edits(at, change)? {
                let kept = self.source.bytes.get(copied..range.start).ok_or_else(|| self.refusal(at))?;
                bytes.extend_from_slice(kept);
                bytes.extend(encode(&text));
                copied = range.end;
            }
        }
        bytes.extend_from_slice(&self.source.bytes[copied..]);
        Ok(bytes)
    }

    fn refusal(&self, at: usize) -> Diagnostic {
        let statement = &self.source.statements[at];
        let file = statement.file.as_ref().unwrap_or(&self.source.path);
        Diagnostic::new(file, statement.line, 0, "cannot edit here: the statement is included or is made by a macro")
    }

    fn edits(&self, at: usize, change: &Change) -> Result<Vec<(Range<usize>, String)>, Diagnostic> {
        let source = self.source;
        let span = source.span(at);
        let added = [&change.foremost, &change.above_comments, &change.below_comments, &change.last_lines];
        let adds_lines = added.iter().any(|lines| !lines.is_empty());
        let is_apart = source.has_gap_before(at) && source.statements[at].file.is_none();
        if adds_lines && !source.has_gap_before(at) || (change.drops_statement || change.drops_label) && !is_apart {
            return Err(self.refusal(at));
        }
        let line_end = source.line_end_near(span.start);
        let joined = |lines: &[String]| lines.iter().map(|line| format!("{line}{line_end}")).collect::<String>();
        let (above, below) = (
            joined(&change.foremost) + &joined(&change.above_comments),
            joined(&change.below_comments) + &joined(&change.last_lines),
        );
        let follows_dropped = at > 0 && self.changes.get(&(at - 1)).is_some_and(|before| before.drops_statement);
        let mut edits = Vec::new();
        let mut start = span.start;
        if !source.follows_on_line(at) {
            let leading = source.leading_lines(at);
            let (top, bottom) = (source.line_start(leading.start), source.line_start(leading.end));
            edits.push((top..if change.drops_comments { bottom } else { top }, above));
            edits.push((bottom..bottom, below));
            start = bottom;
        } else if adds_lines || change.drops_statement || follows_dropped {
            let margin = if change.drops_statement { String::new() } else { self.margin(at, change) };
            edits.push((
                source.span(at - 1).end..span.start,
                [if follows_dropped { "" } else { line_end }, &above, &below, &margin].concat(),
            ));
        }
        if change.drops_statement {
            let end =
                if source.follows_on_line(at + 1) { span.end } else { source.line_start(source.lines_of(at).end) };
            edits.push((start..end, String::new()));
        } else if change.drops_label {
            let label = &source.bytes[span.start..source.statements[at].span.text as usize];
            let label = &label[..label.len().min(if source.form == SourceForm::Fixed {
                (start + 5).saturating_sub(span.start)
            } else {
                usize::MAX
            })];
            let blanked = label.iter().map(|&byte| if byte.is_ascii_digit() { ' ' } else { byte as char });
            edits.push((span.start..span.start + label.len(), blanked.collect()));
        }
        edits.extend(change.patch.iter().map(|patch| (patch.range.clone(), patch.text.clone())));
        if !change.after.is_empty() {
            if source.follows_on_line(at + 1) || !is_apart {
                return Err(self.refusal(at));
            }
            let end = source.line_start(source.lines_of(at).end);
            let unfinished = if source.bytes[..end].ends_with(b"\n") { "" } else { line_end };
            edits.push((end..end, unfinished.to_owned() + &joined(&change.after)));
        }
        Ok(edits)
    }

    /// In fixed form the rest of a full line keeps its columns, so that the margin cuts it where it did.
    fn margin(&self, at: usize, change: &Change) -> String {
        let source = self.source;
        let line = source.lines.range(source.lines_of(at).start);
        let is_pinned = source.form == SourceForm::Fixed
            && (line.len() > source.line_length || source.lines_of(at).len() > 1 || change.margin.is_empty());
        if is_pinned { " ".repeat((source.span(at).start - line.start).max(6)) } else { change.margin.clone() }
    }
}
