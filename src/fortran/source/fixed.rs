//! Lines in fixed form.

use std::ops::Range;

use super::lines::{first_nonblank, is_blank};
use super::options::DebugLines;
use super::scanner::{Context, Scanner};
use super::{TextKind, sentinel};
use crate::fortran::tree::OriginFlag;

/// A line cut at its columns. The ranges are offsets in the file.
struct Fields {
    label: Range<usize>,
    continues: bool,
    code: Range<usize>,
    /// The number of blanks that fill a short line.
    padding: usize,
}

impl Scanner<'_> {
    pub(super) fn fixed_line(&mut self) {
        let start = self.range.start;
        let line = &self.bytes[self.range.clone()];
        if matches!(line.first(), Some(b'c' | b'C' | b'*' | b'!')) {
            return self.fixed_comment();
        }
        match self.margins.debug_lines.filter(|_| matches!(line.first(), Some(b'd' | b'D'))) {
            Some(DebugLines::Comments) => return self.comment(start),
            Some(DebugLines::Code) => return self.fixed_code(self.fields(1)),
            None => {}
        }
        let fields = self.fields(0);
        let Some(first) = first_nonblank(&self.bytes[start..fields.code.end]) else {
            return self.note_dropped_text(fields.code.end);
        };
        let is_mark = fields.continues && start + first + 1 == fields.code.start;
        if line[first] != b'!' || is_mark {
            return self.fixed_code(fields);
        }
        // Compilers want a sentinel in column 1, but telaio's own is taken anywhere.
        match sentinel::find(&line[first..], false) {
            Some(found) if !sentinel::is_standard(found.kind) => {
                let text = start + first + found.length..self.range.end;
                self.directive(found.kind, start + first, text, false);
            }
            _ => self.comment(start + first),
        }
    }

    /// Cuts the line, whose first `skipped` columns hold a sentinel. A tab in the first six
    /// columns leads to column 7, or to column 6 when a digit other than 0 follows it.
    fn fields(&self, skipped: usize) -> Fields {
        let Range { start, end } = self.range;
        let line = &self.bytes[start..end];
        let (label_end, continues, code) = match line.iter().take(6).position(|&b| b == b'\t') {
            Some(tab) => {
                let continues = matches!(line.get(tab + 1), Some(b'1'..=b'9'));
                (tab, continues, tab + 1 + usize::from(continues))
            }
            None => {
                let continues = line.get(5).is_some_and(|&b| !is_blank(b) && b != b'0');
                (line.len().min(5), continues, line.len().min(6))
            }
        };
        let available = line.len() - code;
        let width = (self.margins.last_column).map_or(available, |last| last - 6);
        Fields {
            label: start + skipped.min(label_end)..start + label_end,
            continues,
            code: start + code..start + code + width.min(available),
            padding: width.saturating_sub(available),
        }
    }

    fn fixed_comment(&mut self) {
        let start = self.range.start;
        let line = &self.bytes[self.range.clone()];
        match sentinel::find(line, true) {
            Some(found) if sentinel::is_standard(found.kind) => {
                let fields = self.fields(found.length);
                self.directive(found.kind, start, fields.code, fields.continues);
            }
            Some(found) => {
                let continues =
                    found.kind == TextKind::Vendor && matches!(line.get(found.length), Some(b'&' | b'+' | b'1'..=b'9'));
                let text = start + found.length + usize::from(continues)..self.range.end;
                self.directive(found.kind, start, text, continues);
            }
            None if line.get(1) == Some(&b'$') => self.fixed_conditional(),
            None => self.comment(start),
        }
    }

    fn fixed_conditional(&mut self) {
        let fields = self.fields(2);
        let label = &self.bytes[fields.label.clone()];
        let is_code = if fields.continues {
            self.open.is_some() && first_nonblank(label).is_none()
        } else {
            label.iter().all(|&b| b == b' ' || b.is_ascii_digit())
        };
        let code = &self.bytes[fields.code.clone()];
        if is_code && first_nonblank(code).is_some_and(|first| code[first] != b'!') {
            self.conditional = true;
            self.fixed_code(fields);
        } else {
            self.comment(self.range.start);
        }
    }

    fn fixed_code(&mut self, fields: Fields) {
        let label = &self.bytes[fields.label.clone()];
        if let Some(bad) = label.iter().position(|&b| !is_blank(b) && !b.is_ascii_digit()) {
            self.finish();
            let is_debug_line = matches!(label, [b'd' | b'D', b' ' | b'0'..=b'9', ..] | [b'd' | b'D']);
            let message = if is_debug_line {
                "a D in column 1 marks a line that may be code or a comment; say which with --fflags -fd-lines-as-code or -fd-lines-as-comments"
            } else {
                "columns 1 to 5 of fixed form hold only a label; for free form, give --form free"
            };
            return self.fault(fields.label.start + bad, message);
        }
        let first_digit = first_nonblank(label).map(|first| fields.label.start + first);
        match first_digit {
            Some(offset) if fields.continues => {
                self.fault(offset, "a continuation line cannot have a label");
            }
            Some(offset) => {
                self.finish();
                let label = self.label(offset..fields.label.end);
                self.begin(offset, label);
            }
            None if fields.continues => self.resume(),
            None => self.finish(),
        }
        self.after_blank = true;
        self.code(fields.code.clone());
        self.note_dropped_text(fields.code.end);
        // New text must not take the place of the D.
        if let (Some(open), b'd' | b'D') = (&mut self.open, self.bytes[self.range.start]) {
            open.flag(OriginFlag::Frozen);
        }
        for _ in 0..fields.padding {
            if self.context == Context::Code {
                break;
            }
            self.constant_character(b' ');
        }
    }
}
