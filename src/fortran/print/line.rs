//! One printed statement, as tokens that a page has yet to break into lines.

use crate::fortran::source::{MacroUse, TextKind};

#[derive(Clone, Debug)]
pub struct Line {
    pub kind: TextKind,
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub class: TokenClass,
    pub text: String,
    pub blank_before: bool,
    /// How many brackets are open before it.
    pub depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TokenClass {
    Keyword,
    /// Names and constants, whose case follows the user's.
    Text,
    /// Punctuation, prose and Hollerith constants, whose case must not change.
    Verbatim,
    Macro {
        expansion: String,
        width: usize,
    },
}

impl Token {
    /// The columns that it may take; a compiler counts those of a macro's expansion.
    pub fn width(&self) -> usize {
        match self.class {
            TokenClass::Macro { width, .. } => width.max(self.text.chars().count()),
            _ => self.text.chars().count(),
        }
    }
}

impl TokenClass {
    pub fn of_macro(used: &MacroUse, expansion: &str) -> TokenClass {
        TokenClass::Macro { expansion: expansion.to_owned(), width: used.width }
    }
}

impl Line {
    /// The text on one line, as the preprocessor would leave it.
    pub fn expanded(&self) -> String {
        let mut text = String::new();
        for token in &self.tokens {
            if token.blank_before && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(match &token.class {
                TokenClass::Macro { expansion, .. } => expansion,
                _ => &token.text,
            });
        }
        text
    }
}
