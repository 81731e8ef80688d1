//! Lines whose meaning depends on where the compiler cuts them.

use super::lines::{is_blank, is_word_byte};
use super::scanner::{Context, Scanner};

const SEQUENCE_FIELD: usize = 8;

impl Scanner<'_> {
    /// For a line of fixed form whose code, which has been read, ends at `end`.
    pub(super) fn note_dropped_text(&mut self, end: usize) {
        let is_in_comment = self.output.comments.last().is_some_and(|comment| comment.end as usize > end);
        let dropped = &self.bytes[end..self.range.end];
        if self.margins.is_assumed
            && !dropped.is_empty()
            && !is_in_comment
            && looks_like_code(self.bytes[end - 1], dropped)
        {
            self.note_overflow();
        }
    }

    /// For a line of free form, which has been read whole from `start`. The compiler refuses to cut
    /// one unless its warnings are off, and even then most do not compile once they are cut.
    pub(super) fn note_long_line(&mut self, start: usize) {
        let Some(end) = self.margins.last_column.map(|last| self.range.start + last) else { return };
        let comment = self.output.comments.last().filter(|comment| comment.start as usize > self.range.start);
        let code_end = comment.map_or(self.range.end, |comment| comment.start as usize);
        let (Some(kept), Some(dropped)) = (self.bytes.get(start..end), self.bytes.get(end..code_end)) else { return };
        let is_between_words = kept.last().is_some_and(|last| !is_word_byte(*last))
            || dropped.first().is_some_and(|first| !is_word_byte(*first));
        let goes_on = dropped.trim_ascii().first().is_some_and(|first| b"+-*/.;".contains(first));
        if goes_on && is_between_words && !self.continued && self.context == Context::Code && could_end_statement(kept)
        {
            self.note_overflow();
        }
    }

    fn note_overflow(&mut self) {
        if let Some(statement) = self.open.as_mut().or(self.output.statements.last_mut()) {
            statement.overflow = self.margins.last_column;
        }
    }
}

/// Whether the text after the character `last_kept` is more than a sequence number, a remark or the
/// `&` of a file that is meant for both forms.
fn looks_like_code(last_kept: u8, dropped: &[u8]) -> bool {
    let dropped = dropped.split(|byte| *byte == b'!').next().unwrap_or_default().trim_ascii_end();
    let text = dropped.trim_ascii_start();
    let has_any = |marks: &[u8]| text.iter().any(|byte| marks.contains(byte));
    if !text.iter().any(|byte| is_word_byte(*byte)) {
        return has_any(b"(),'\"");
    }
    let starts_with_operator =
        b"+-*/.,;=<>%:)".contains(&text[0]) && !text.starts_with(b"***") && !text.starts_with(b"--");
    let is_prose = text.windows(3).any(|three| is_word_byte(three[0]) && is_blank(three[1]) && is_word_byte(three[2]));
    let is_sequence_number = dropped.len() == SEQUENCE_FIELD && dropped[SEQUENCE_FIELD - 1].is_ascii_digit();
    let runs_on = !is_blank(last_kept) && text.len() == dropped.len() && !is_sequence_number;
    starts_with_operator || runs_on || has_any(b"=") || has_any(b"(),+*") && !is_prose
}

fn could_end_statement(text: &[u8]) -> bool {
    let count = |marks: &[u8]| text.iter().filter(|byte| marks.contains(byte)).count();
    let ends_in_operand = text.trim_ascii_end().last().is_some_and(|last| is_word_byte(*last) || *last == b')');
    ends_in_operand && count(b"([") == count(b")]") && count(b"'") % 2 == 0 && count(b"\"") % 2 == 0
}
