//! What the line editor needs to know of Lisp.

use std::borrow::Cow;
use std::cell::Cell;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Cmd, CompletionType, ConditionalEventHandler, Config, Context, Editor, Event, EventContext};
use rustyline::{EventHandler, Helper, KeyCode, KeyEvent, Modifiers, RepeatCount};

use super::PROMPT;
use crate::lisp::reader::{Brackets, brackets};
use crate::lisp::{help, read};

const HISTORY_LENGTH: usize = 1000;

pub(super) fn new() -> rustyline::Result<Editor<LispHelper, FileHistory>> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LENGTH)?.build();
    let mut editor = Editor::with_config(config)?;
    editor.set_helper(Some(LispHelper::default()));
    editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::NONE), EventHandler::Conditional(Box::new(Indenter)));
    Ok(editor)
}

#[derive(Default)]
pub(super) struct LispHelper {
    files: FilenameCompleter,
    /// The offset of the bracket shown as the partner of the one at the cursor.
    partner: Cell<Option<usize>>,
}

impl Helper for LispHelper {}

fn is_unfinished(text: &str) -> bool {
    read(text, "").is_err_and(|error| error.is_unfinished())
}

/// Enter starts a new line for as long as a form is open.
impl Validator for LispHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if is_unfinished(context.input()) { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

/// Indents that new line by two columns from the innermost open bracket.
struct Indenter;

impl ConditionalEventHandler for Indenter {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        let before = &context.line()[..context.pos()];
        let Brackets { open, in_string, .. } = brackets(before);
        let bracket = *open.last().filter(|_| !in_string && is_unfinished(context.line()))?;
        let column = match before[..bracket].rsplit_once('\n') {
            Some((_, start)) => start.chars().count(),
            None => PROMPT.len() + before[..bracket].chars().count(),
        };
        let step = if before[bracket..].starts_with("((") { 1 } else { 2 };
        Some(Cmd::Insert(1, format!("\n{}", " ".repeat(column + step))))
    }
}

/// Parameters that are shown but cannot be inserted.
pub(super) struct Parameters(String);

impl Hint for Parameters {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

/// After a bracket, a name and a space, shows what the function takes.
impl Hinter for LispHelper {
    type Hint = Parameters;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Parameters> {
        let call = &line[line.rfind('(')?..];
        let name = call[1..].strip_suffix(' ').filter(|name| cursor == line.len() && !name.contains(' '))?;
        let usage = help::help(name).filter(|_| !brackets(line).in_string)?.usage;
        Some(Parameters(usage.strip_prefix(call)?.into()))
    }
}

/// Completes file names inside a string, and public names elsewhere.
impl Completer for LispHelper {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..cursor];
        if brackets(before).in_string {
            return self.files.complete_path(line, cursor);
        }
        let start = before.trim_end_matches(|c: char| !c.is_whitespace() && !"()'`,@".contains(c)).len();
        let word = &before[start..];
        let fits = |name: &String| !word.is_empty() && name.starts_with(word) && help::is_public(name);
        let names = help::global_names().into_iter().filter(fits);
        Ok((start, names.map(|name| Pair { display: name.clone(), replacement: name }).collect()))
    }
}

/// Unlike rustyline's own, this passes over brackets in strings and comments.
impl Highlighter for LispHelper {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        match self.partner.get().and_then(|at| Some((line.get(..at)?, line.get(at..=at)?, line.get(at + 1..)?))) {
            Some((before, bracket, after)) => format!("{before}\x1b[1;7m{bracket}\x1b[0m{after}").into(),
            None => line.into(),
        }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("\x1b[2m{hint}\x1b[0m").into()
    }

    fn highlight_char(&self, line: &str, cursor: usize, kind: CmdKind) -> bool {
        let partner = brackets(line).pairs.into_iter().find_map(|(open, close)| match kind {
            CmdKind::ForcedRefresh => None,
            _ if close + 1 == cursor => Some(open),
            _ => (open == cursor).then_some(close),
        });
        self.partner.replace(partner).is_some() || partner.is_some()
    }
}
