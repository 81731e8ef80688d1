//! Writes the lines of a statement with some of its tokens replaced, and keeps them within the margin.

use std::ops::Range;

use super::patch::{Hunk, Written, key};
use super::render::Renderer;
use crate::fortran::print::line::Token;
use crate::fortran::print::page::FIXED_MARGIN;
use crate::fortran::source::{SourceForm, encode, is_word_byte};
use crate::fortran::tree::OriginFlag;

pub struct Composer<'a> {
    written: &'a Written<'a>,
    form: SourceForm,
    room: usize,
    last_column: Option<usize>,
    line_break: Option<String>,
    text: Vec<u8>,
    /// The line being written differs from the source.
    is_edited: bool,
    /// Where the last token that follows a blank starts, or 0.
    word_start: usize,
}

impl Renderer<'_> {
    pub fn composer<'c>(&'c self, at: usize, written: &'c Written) -> Composer<'c> {
        let (source, statement) = (self.source, &self.source.statements[at]);
        let growth: usize = statement.macros.iter().map(|used| used.width.saturating_sub(used.spelling.len())).sum();
        let trailer = if source.form == SourceForm::Free { " &" } else { "" };
        let margin = self.style.page.hanging_margin(source.indent_of(at));
        let line_break = [trailer, source.line_end_near(source.span(at).start), &margin].concat();
        Composer {
            written,
            form: source.form,
            room: source.line_length.saturating_sub(growth + trailer.len()),
            last_column: source.last_fixed_column(),
            line_break: (!statement.has(OriginFlag::Conditional)).then_some(line_break),
            text: written.bytes[..written.tokens[0].start].to_vec(),
            is_edited: false,
            word_start: 0,
        }
    }
}

impl Composer<'_> {
    pub fn compose(mut self, hunks: &[&Hunk], printed: &[Token]) -> Option<Vec<u8>> {
        let written = self.written;
        let (mut next, mut owes_gap) = (0, true);
        for hunk in hunks {
            self.keep(next..hunk.source.start, owes_gap)?;
            owes_gap = self.replace(hunk, printed)?;
            next = hunk.source.end;
        }
        self.keep(next..written.tokens.len(), owes_gap)?;
        self.gap(written.tokens.len());
        Some(self.text)
    }

    fn keep(&mut self, tokens: Range<usize>, owes_gap: bool) -> Option<()> {
        for at in tokens.clone() {
            if owes_gap || at > tokens.start {
                self.gap(at);
            }
            let token = &self.written.bytes[self.written.tokens[at].clone()];
            self.token(token, at == tokens.start)?;
        }
        Some(())
    }

    /// Returns whether the gap before the next source token is still to be written.
    fn replace(&mut self, hunk: &Hunk, printed: &[Token]) -> Option<bool> {
        let (written, Range { start, end }) = (self.written, hunk.source.clone());
        let tokens = &printed[hunk.printed.clone()];
        let first = tokens.first().map_or_else(|| written.keys[start].clone(), |token| key(&token.text));
        // What starts with a comma or an operator leans on the token before it, and anything else on the one after.
        let leans_back = start > 0 && (end == written.keys.len() || !first.starts_with(|c: char| c.is_alphanumeric()));
        let is_exchange = start < end && !tokens.is_empty();
        let (keeps_before, keeps_after) = (is_exchange || !leans_back, is_exchange || leans_back);
        let mut dropped = start + usize::from(keeps_before)..end + usize::from(!keeps_after);
        if dropped.any(|at| at < written.keys.len() && written.bytes[written.gap(at)].contains(&b'!')) {
            return None;
        }
        if keeps_before {
            self.gap(start);
        }
        self.is_edited = true;
        let spaces_commas = written.spaces_commas();
        let has_blank = |at: usize| match printed.get(at) {
            Some(token) if at > 0 && printed[at - 1].text == "," => token.blank_before && spaces_commas != Some(false),
            token => token.is_some_and(|token| token.blank_before),
        };
        for (at, token) in hunk.printed.clone().zip(tokens) {
            let is_first = at == hunk.printed.start;
            self.blank(has_blank(at) && !(is_first && keeps_before));
            self.token(&encode(&token.text), is_first)?;
        }
        // How the source goes on after another token says nothing of a comma, a bracket or a sign.
        let binds_next = tokens.last().is_some_and(|last| match last.text.as_str() {
            "," | "(" => true,
            "-" | "+" => {
                printed[..hunk.printed.end - 1].last().is_some_and(|before| [",", "(", "="].contains(&&*before.text))
            }
            _ => false,
        });
        let is_blank = end < written.keys.len() && written.bytes[written.gap(end)].iter().all(|&byte| byte == b' ');
        let keeps_after = keeps_after && !(binds_next && is_blank);
        self.blank(!keeps_after && !tokens.is_empty() && has_blank(hunk.printed.end));
        Some(keeps_after)
    }

    fn blank(&mut self, is_wanted: bool) {
        self.text.extend(is_wanted.then_some(b' '));
    }

    fn column(&self) -> usize {
        columns(last_line(&self.text), self.form)
    }

    fn trim_to(&mut self, column: usize) {
        while self.column() > column && self.text.pop_if(|last| *last == b' ').is_some() {}
    }

    /// At a seam, two words are kept apart.
    fn token(&mut self, token: &[u8], is_at_seam: bool) -> Option<()> {
        let joins = self.text.last().is_some_and(|&last| is_word_byte(last)) && is_word_byte(token[0]);
        self.blank(is_at_seam && self.is_edited && joins);
        let here = self.text.len();
        if self.text.ends_with(b" ") {
            self.word_start = here;
        }
        let start = self.word_start.min(here);
        if self.is_edited && self.column() + token.len() > self.room {
            // What clings to the token goes with it, if that is not much.
            let is_near = here - start < self.room / 4 && !self.text[start..].contains(&b'\n') && start > 0;
            let carried = self.text.split_off(if is_near { start } else { here });
            self.trim_to(0);
            let is_begun = last_line(&self.text).iter().skip(FIXED_MARGIN).any(|&byte| byte != b' ' && byte != b'&');
            let line_break = self.line_break.as_ref().filter(|_| is_begun && self.column() <= self.room)?;
            self.text.extend(encode(line_break).into_iter().chain(carried));
            self.word_start = 0;
            if self.column() + token.len() > self.room {
                return None;
            }
        }
        self.text.extend(token);
        Some(())
    }

    /// A sequence number stays past the last column, and an ampersand before it.
    fn gap(&mut self, at: usize) {
        let bytes = self.written.bytes;
        for offset in self.written.gap(at) {
            match (bytes[offset], self.last_column) {
                _ if !self.is_edited => {}
                (byte, Some(last))
                    if byte != b'\r' && byte != b'\n' && columns(last_line(&bytes[..offset]), self.form) == last =>
                {
                    self.trim_to(last);
                    self.text.resize(self.text.len() + last.saturating_sub(self.column()), b' ');
                    self.is_edited = false;
                }
                (b'&', _) => self.trim_to(self.room + 1),
                (b'!' | b'\n', _) => self.is_edited = false,
                _ => {}
            }
            self.text.push(bytes[offset]);
        }
    }
}

/// The last line of `text`.
fn last_line(text: &[u8]) -> &[u8] {
    &text[memchr::memrchr(b'\n', text).map_or(0, |newline| newline + 1)..]
}

/// In fixed form a tab leads to column 7, or to column 6 if it marks a continuation.
pub fn columns(line: &[u8], form: SourceForm) -> usize {
    match line.iter().take(FIXED_MARGIN).position(|&byte| byte == b'\t').filter(|_| form == SourceForm::Fixed) {
        Some(tab) => line.len() - tab - 1 + FIXED_MARGIN - usize::from(matches!(line.get(tab + 1), Some(b'1'..=b'9'))),
        None => line.len(),
    }
}
