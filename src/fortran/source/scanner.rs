//! Joins the code of consecutive lines into statements. What both source forms share.

use std::ops::Range;

use super::lines::{Lines, is_blank, is_word_byte, latin1, strip_prefix_ignoring_case};
use super::options::Margins;
use super::{MAX_STATEMENT_BYTES, SourceForm, SourceStatement, Span, TextKind, sentinel};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::tree::{Label, OriginFlag};

#[derive(Default)]
pub(super) struct Scanned {
    pub statements: Vec<SourceStatement>,
    pub comments: Vec<Range<u32>>,
    /// The first thing that a compiler would refuse. Scanning goes on past it, because the text
    /// of a file need not be Fortran until it is preprocessed.
    pub fault: Option<Diagnostic>,
    /// Where each character of code stands, if that was asked for.
    pub offsets: Option<Vec<usize>>,
}

impl Scanned {
    pub fn or_first_fault(mut self, file: &str) -> Result<Scanned, Diagnostic> {
        match self.fault.take() {
            Some(fault) => Err(Diagnostic { file: file.into(), ..fault }),
            None => Ok(self),
        }
    }
}

pub(super) fn scan(bytes: &[u8], lines: &Lines, margins: Margins) -> Scanned {
    Scanner::new(bytes, margins, margins.form == SourceForm::Free).run(lines)
}

/// Records breaks in fixed form too: the preprocessor ends a word at a blank.
pub(super) fn scan_with_breaks(bytes: &[u8], lines: &Lines, margins: Margins) -> Scanned {
    Scanner::new(bytes, margins, true).run(lines)
}

pub(super) fn scan_with_offsets(bytes: &[u8], lines: &Lines, margins: Margins) -> Scanned {
    let mut scanner = Scanner::new(bytes, margins, false);
    scanner.output.offsets = Some(Vec::new());
    scanner.run(lines)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Code,
    Quoted(u8),
    /// With the number of characters still to come.
    Hollerith(usize),
}

pub(super) struct Scanner<'a> {
    pub bytes: &'a [u8],
    pub margins: Margins,
    pub output: Scanned,
    /// The number, from 1, and the extent of the line being read.
    pub line: u32,
    pub range: Range<usize>,
    /// The line is behind `!$`.
    pub conditional: bool,
    /// The statement being joined; its text is in `text`.
    pub open: Option<SourceStatement>,
    /// Directives met since the open statement's last line: comments, if it goes on.
    pub directives: Vec<SourceStatement>,
    pub context: Context,
    pub after_blank: bool,
    /// The last free-form line of code, or of a directive, ended in `&`.
    pub continued: bool,
    pub directive_continued: bool,
    text: Vec<u8>,
    records_breaks: bool,
}

impl<'a> Scanner<'a> {
    fn new(bytes: &'a [u8], margins: Margins, records_breaks: bool) -> Self {
        Scanner {
            bytes,
            margins,
            output: Scanned::default(),
            line: 0,
            range: 0..0,
            conditional: false,
            open: None,
            directives: Vec::new(),
            context: Context::Code,
            after_blank: false,
            continued: false,
            directive_continued: false,
            text: Vec::new(),
            records_breaks,
        }
    }

    fn run(mut self, lines: &Lines) -> Scanned {
        for index in 0..lines.count() {
            self.line += 1;
            self.range = lines.range(index);
            self.conditional = false;
            match self.margins.form {
                // A line marker that an earlier preprocessor left.
                _ if self.bytes.get(self.range.start) == Some(&b'#') => {}
                SourceForm::Fixed => self.fixed_line(),
                SourceForm::Free => self.free_line(),
            }
        }
        if self.continued {
            self.fault_in_statement("the file ends where `&` asks for a continuation line");
        }
        self.finish();
        self.output
    }

    pub fn fault(&mut self, offset: usize, message: &str) {
        let column = (offset - self.range.start + 1) as u32;
        (self.output.fault).get_or_insert_with(|| Diagnostic::new("", self.line, column, message));
    }

    fn fault_in_statement(&mut self, message: &str) {
        let (line, column) = (self.open.as_ref()).map_or((self.line, 0), |s| (s.line, s.column));
        (self.output.fault).get_or_insert_with(|| Diagnostic::new("", line, column, message));
    }

    pub fn comment(&mut self, start: usize) {
        (self.output.comments).push(start as u32..self.range.end as u32);
    }

    fn statement_at(&self, kind: TextKind, offset: usize) -> SourceStatement {
        let column = (offset - self.range.start + 1) as u32;
        SourceStatement::new(kind, self.line, column, Span::of(offset..offset))
    }

    pub fn begin(&mut self, offset: usize, label: Option<Label>) {
        let mut statement = self.statement_at(TextKind::Code, offset);
        statement.label = label;
        if self.conditional {
            statement.flags.push(OriginFlag::Conditional);
        }
        self.open = Some(statement);
    }

    /// Takes the current line as a continuation of the open statement.
    pub fn resume(&mut self) {
        self.directives.clear();
        if let Some(open) = &mut self.open
            && open.has(OriginFlag::Conditional) != self.conditional
        {
            open.varies_with_openmp = true;
            open.flag(OriginFlag::Frozen);
        }
    }

    pub fn finish(&mut self) {
        if self.context != Context::Code {
            self.fault_in_statement(match self.context {
                Context::Quoted(_) => "a character constant is not closed",
                _ => "a Hollerith constant is longer than its statement",
            });
            self.context = Context::Code;
        }
        if self.text.len() > MAX_STATEMENT_BYTES {
            self.fault_in_statement(&format!(
                "the statement is longer than the limit of {MAX_STATEMENT_BYTES} characters"
            ));
        }
        if let Some(mut statement) = self.open.take().filter(|_| !self.text.is_empty()) {
            statement.text = match str::from_utf8(&self.text) {
                Ok(text) if text.is_ascii() => text.to_owned(),
                _ => widen(&self.text, &mut statement.breaks),
            };
            self.output.statements.push(statement);
        }
        self.text.clear();
        self.output.statements.append(&mut self.directives);
    }

    /// Reads a directive line whose sentinel is at `start`; `text` is what follows the sentinel.
    pub fn directive(&mut self, kind: TextKind, start: usize, text: Range<usize>, continues: bool) {
        let end = text.start + sentinel::text_length(kind, &self.bytes[text.clone()]);
        if let Some(mark) = memchr::memchr(b'!', &self.bytes[end..text.end]) {
            self.comment(end + mark);
        }
        let mut words = &self.bytes[text.start..end];
        self.directive_continued = false;
        if self.margins.form == SourceForm::Free
            && kind != TextKind::Telaio
            && let Some(before) = words.strip_suffix(b"&")
        {
            (words, self.directive_continued) = (before, true);
        }
        if !(continues && self.directives.last().is_some_and(|last| last.kind == kind)) {
            self.directives.push(self.statement_at(kind, start));
            words = words.trim_ascii_start();
        }
        if let Some(directive) = self.directives.last_mut() {
            directive.text.push_str(&latin1(words));
            directive.span.end = end as u32;
        }
    }

    /// Adds the code in `range` to the open statement, ending it at each `;`.
    pub fn code(&mut self, range: Range<usize>) {
        let free = self.margins.form == SourceForm::Free;
        let mut offset = range.start;
        while offset < range.end {
            let byte = self.bytes[offset];
            if byte == b'&' && free && self.ends_line(offset) {
                self.continued = true;
                if let Some(mark) = memchr::memchr(b'!', &self.bytes[offset..range.end]) {
                    self.comment(offset + mark);
                }
                return;
            }
            match byte {
                _ if self.context != Context::Code => {
                    self.constant_character(byte);
                    self.extend_to(offset + 1);
                }
                _ if is_blank(byte) => self.after_blank = true,
                b'!' => return self.comment(offset),
                b';' => self.finish(),
                b'0'..=b'9' if self.open.is_none() => {
                    offset = self.leading_label(offset..range.end);
                    continue;
                }
                _ => self.code_character(offset, byte),
            }
            offset += 1;
        }
    }

    fn ends_line(&self, ampersand: usize) -> bool {
        let rest = &self.bytes[ampersand + 1..self.range.end];
        match rest.iter().find(|&&byte| !is_blank(byte)) {
            None => true,
            Some(&byte) => byte == b'!' && self.context == Context::Code,
        }
    }

    /// Opens a statement at the label that starts `range`, and returns the label's end.
    fn leading_label(&mut self, range: Range<usize>) -> usize {
        let digits = (self.bytes[range.clone()].iter()).take_while(|b| b.is_ascii_digit());
        let end = range.start + digits.count();
        let label = self.label(range.start..end);
        self.begin(range.start, label);
        end
    }

    /// The value of the digits in `range`.
    pub fn label(&mut self, range: Range<usize>) -> Option<Label> {
        let digits = self.bytes[range.clone()].iter().filter(|b| b.is_ascii_digit());
        let value = digits.fold(0u32, |value, digit| value.saturating_mul(10).saturating_add(u32::from(digit - b'0')));
        if !(1..=99_999).contains(&value) {
            self.fault(range.start, "a statement label must be from 1 to 99999");
        }
        Some(value)
    }

    fn extend_to(&mut self, end: usize) {
        if let Some(open) = &mut self.open {
            open.span.end = end as u32;
        }
        self.output.offsets.iter_mut().for_each(|offsets| offsets.push(end - 1));
    }

    fn code_character(&mut self, offset: usize, byte: u8) {
        if self.open.is_none() {
            self.begin(offset, None);
        }
        let Some(open) = &mut self.open else { return };
        let separated = self.after_blank && self.margins.form == SourceForm::Free;
        if self.text.is_empty() {
            open.span.text = offset as u32;
        } else if self.after_blank && self.records_breaks {
            open.breaks.push(self.text.len() as u32);
        }
        open.span.end = offset as u32 + 1;
        self.output.offsets.iter_mut().for_each(|offsets| offsets.push(offset));
        self.after_blank = false;
        if matches!(byte, b'H' | b'h')
            && !separated
            && let Some(count) = hollerith_count(&self.text, open.label.is_some())
        {
            self.text.extend([byte, b'\'']);
            self.context = Context::Hollerith(count);
            return;
        }
        if matches!(byte, b'\'' | b'"') {
            self.context = Context::Quoted(byte);
        }
        self.text.push(byte);
    }

    /// Adds a character to the open constant. A doubled quote closes it and opens it again.
    pub fn constant_character(&mut self, byte: u8) {
        self.text.push(byte);
        match self.context {
            Context::Quoted(quote) if quote == byte => self.context = Context::Code,
            Context::Hollerith(remaining) => {
                if byte == b'\'' {
                    self.text.push(byte);
                }
                self.context = Context::Hollerith(remaining - 1);
                if remaining == 1 {
                    self.text.push(b'\'');
                    self.context = Context::Code;
                }
            }
            _ => {}
        }
    }
}

/// Decodes text with bytes past ASCII, which take two places each, and moves the breaks to match.
fn widen(bytes: &[u8], breaks: &mut [u32]) -> String {
    let (mut counted, mut wide) = (0, 0);
    for offset in breaks {
        wide += bytes[counted..*offset as usize].iter().filter(|b| !b.is_ascii()).count();
        counted = *offset as usize;
        *offset += wide as u32;
    }
    latin1(bytes)
}

/// The length of the Hollerith constant that an `H` after `text` would open.
fn hollerith_count(text: &[u8], labelled: bool) -> Option<usize> {
    let digits = text.iter().rev().take_while(|b| b.is_ascii_digit()).count();
    let (before, count) = text.split_at(text.len() - digits);
    let count: usize = str::from_utf8(count).ok()?.parse().ok()?;
    let (&previous, head) = before.split_last()?;
    let opens = match previous {
        // Not in `real*8 height`.
        b'*' => !head.iter().all(|&byte| is_word_byte(byte)),
        // An edit descriptor needs no comma after it, as in `1x4habcd`.
        _ if is_word_byte(previous) => labelled && strip_prefix_ignoring_case(text, "format(").is_some(),
        _ => true,
    };
    (opens && count > 0).then_some(count)
}
