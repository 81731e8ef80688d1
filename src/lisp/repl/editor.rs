//! What the line editor needs to know of Lisp.

use std::borrow::Cow;
use std::cell::Cell;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use crate::lisp::reader::{bracket_pairs, ends_in_string};
use crate::lisp::{help, read};

#[derive(Default)]
pub(super) struct LispHelper {
    files: FilenameCompleter,
    /// The offset of the bracket shown as the partner of the one at the cursor.
    partner: Cell<Option<usize>>,
}

impl Helper for LispHelper {}

impl Hinter for LispHelper {
    type Hint = String;
}

/// Enter starts a new line for as long as a form is open.
impl Validator for LispHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(match read(context.input(), "") {
            Err(error) if error.is_unfinished() => ValidationResult::Incomplete,
            _ => ValidationResult::Valid(None),
        })
    }
}

/// Completes file names inside a string, and globals elsewhere.
impl Completer for LispHelper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..cursor];
        if ends_in_string(before) {
            return self.files.complete_path(line, cursor);
        }
        let start = before
            .trim_end_matches(|c: char| !c.is_whitespace() && !"()'`,@".contains(c))
            .len();
        let word = &before[start..];
        let names = help::global_names()
            .into_iter()
            .filter(|name| !word.is_empty() && name.starts_with(word));
        Ok((
            start,
            names
                .map(|name| Pair {
                    display: name.clone(),
                    replacement: name,
                })
                .collect(),
        ))
    }
}

/// Unlike rustyline's own, this passes over brackets in strings and comments.
impl Highlighter for LispHelper {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        match self
            .partner
            .get()
            .and_then(|at| Some((line.get(..at)?, line.get(at..=at)?, line.get(at + 1..)?)))
        {
            Some((before, bracket, after)) => {
                format!("{before}\x1b[1;34m{bracket}\x1b[0m{after}").into()
            }
            None => line.into(),
        }
    }

    fn highlight_char(&self, line: &str, cursor: usize, kind: CmdKind) -> bool {
        let partner = bracket_pairs(line)
            .into_iter()
            .find_map(|(open, close)| match kind {
                CmdKind::ForcedRefresh => None,
                _ if close + 1 == cursor => Some(open),
                _ => (open == cursor).then_some(close),
            });
        self.partner.replace(partner).is_some() || partner.is_some()
    }
}
