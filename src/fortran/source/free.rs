//! Lines in free form.

use super::lines::{first_nonblank, is_blank};
use super::scanner::{Context, Scanner};
use super::sentinel::{self, Sentinel};

impl Scanner<'_> {
    pub(super) fn free_line(&mut self) {
        let Some(start) = self.next_nonblank(self.range.start) else {
            return;
        };
        if self.bytes[start] != b'!' {
            return self.free_code(start);
        }
        let comment = &self.bytes[start..self.range.end];
        if let Some(found) = sentinel::find(comment, false) {
            return if self.continued { self.comment(start) } else { self.free_directive(found, start) };
        }
        let is_conditional = match comment {
            [_, b'$', next, ..] => is_blank(*next) || self.continued,
            _ => false,
        };
        match is_conditional.then(|| self.next_nonblank(start + 2)).flatten() {
            Some(code) if self.bytes[code] != b'!' => {
                self.conditional = true;
                self.free_code(code);
            }
            _ => self.comment(start),
        }
    }

    fn next_nonblank(&self, from: usize) -> Option<usize> {
        first_nonblank(&self.bytes[from..self.range.end]).map(|blanks| from + blanks)
    }

    fn free_directive(&mut self, found: Sentinel, start: usize) {
        let mut text = start + found.length;
        if let Some(first) = self.next_nonblank(text)
            && self.directive_continued
            && self.bytes[first] == b'&'
        {
            text = first + 1;
        }
        self.directive(found.kind, start, text..self.range.end, self.directive_continued);
    }

    fn free_code(&mut self, mut start: usize) {
        self.directive_continued = false;
        if std::mem::take(&mut self.continued) {
            self.resume();
            if self.bytes[start] == b'&' {
                start += 1;
            } else if self.context == Context::Code {
                self.after_blank = true;
            }
        } else {
            self.finish();
        }
        self.code(start..self.range.end);
        self.note_long_line(start);
        if !self.continued {
            self.finish();
        }
    }
}
