//! Collects the tokens of one statement.

use super::line::{Line, Token, TokenClass};
use crate::fortran::source::{TextKind, is_word_byte};
use crate::fortran::tree::Expr;

/// Choices of spelling that Fortran leaves open.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    /// `.lt.` rather than `<`.
    pub dotted_relations: bool,
    /// `a(i, j)` rather than `a(i,j)`.
    pub spaced_subscripts: bool,
    /// `enddo` rather than `end do`.
    pub joined_endings: bool,
    /// `integer i` rather than `integer :: i`.
    pub bare_declarations: bool,
}

/// An expression that is to be written as the macro that gave it.
#[derive(Clone, Debug)]
pub struct Abbreviation {
    pub expression: Expr,
    pub spelling: String,
    pub class: TokenClass,
}

#[derive(Default)]
pub struct Writer<'a> {
    pub(super) habits: Habits,
    pub(super) abbreviations: &'a [Abbreviation],
    pub(super) in_subscript: bool,
    tokens: Vec<Token>,
    depth: usize,
    blank: bool,
}

impl<'a> Writer<'a> {
    pub fn new(habits: Habits, abbreviations: &'a [Abbreviation]) -> Self {
        Writer { habits, abbreviations, ..Writer::default() }
    }

    pub fn finish(&mut self, kind: TextKind) -> Line {
        Line { kind, tokens: std::mem::take(&mut self.tokens) }
    }

    pub fn token(&mut self, class: TokenClass, text: &str) -> &mut Self {
        let blank_before = std::mem::take(&mut self.blank);
        self.tokens.push(Token { class, text: text.to_owned(), blank_before, depth: self.depth });
        self
    }

    pub fn blank(&mut self) -> &mut Self {
        self.blank = true;
        self
    }

    pub fn keyword(&mut self, word: &str) -> &mut Self {
        self.token(TokenClass::Keyword, word)
    }

    /// Leaves out the `@N` of a name that is local to a construct, and the `type%` of a component.
    pub fn name(&mut self, name: &str) -> &mut Self {
        let name = name.split('@').next().unwrap_or(name);
        let start = name.rfind('%').filter(|&at| at > 0).map_or(0, |at| at + 1);
        self.token(TokenClass::Text, &name[start..])
    }

    pub fn mark(&mut self, punctuation: &str) -> &mut Self {
        self.token(TokenClass::Verbatim, punctuation)
    }

    pub fn spaced_mark(&mut self, punctuation: &str) -> &mut Self {
        self.blank().mark(punctuation).blank()
    }

    pub fn number(&mut self, number: impl ToString) -> &mut Self {
        self.mark(&number.to_string())
    }

    pub fn comma(&mut self) -> &mut Self {
        self.mark(",");
        self.blank = !self.in_subscript || self.habits.spaced_subscripts;
        self
    }

    pub fn open(&mut self, bracket: &str) -> &mut Self {
        self.mark(bracket).depth += 1;
        self
    }

    pub fn close(&mut self, bracket: &str) -> &mut Self {
        self.mark(bracket).depth -= 1;
        self
    }

    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.comma();
            }
            write(self, item);
        }
        self
    }

    /// Fortran that the tree holds as text. A line may break at its blanks and after its commas.
    pub fn text(&mut self, text: &str) -> &mut Self {
        if may_hold_hollerith(text) {
            return self.mark(text);
        }
        let (mut start, mut quote) = (0, None);
        for (at, character) in text.char_indices() {
            match (quote, character) {
                (None, '\'' | '"') => quote = Some(character),
                (Some(open), _) if open == character => quote = None,
                (None, ' ' | '\t' | ',') => {
                    self.nonempty_text(&text[start..at + usize::from(character == ',')]);
                    self.blank |= character != ',';
                    start = at + 1;
                }
                _ => {}
            }
        }
        self.nonempty_text(&text[start..]);
        self
    }

    fn nonempty_text(&mut self, text: &str) {
        if !text.is_empty() {
            self.token(TokenClass::Text, text);
        }
    }
}

fn may_hold_hollerith(text: &str) -> bool {
    let counts = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1].eq_ignore_ascii_case(&b'h');
    let is_one_name = text.starts_with(char::is_alphabetic) && text.bytes().all(is_word_byte);
    !is_one_name && text.as_bytes().windows(2).any(counts)
}
