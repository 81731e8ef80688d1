//! Breaks a printed statement into the lines of a source form.

use super::line::{Line, Token};
use crate::fortran::source::{SourceForm, TextKind};
use crate::fortran::tree::Label;

pub const TAB_WIDTH: usize = 8;
/// The columns before the code of a fixed-form line.
pub const FIXED_MARGIN: usize = 6;
/// How much further a continuation line is indented.
const HANGING_INDENT: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub form: SourceForm,
    pub width: usize,
    /// In fixed form, a tab leads to column 7.
    pub tab_margin: bool,
    pub tab_indent: bool,
    /// What marks a continuation line in fixed form.
    pub mark: char,
    pub upper_case: bool,
}

/// The start of a line, with the number of columns that a compiler counts for it.
struct Start {
    text: String,
    columns: usize,
}

impl Page {
    pub const FREE: Page =
        Page { form: SourceForm::Free, width: 132, tab_margin: false, tab_indent: false, mark: '&', upper_case: false };

    /// `indent` counts from column 7 in fixed form.
    pub fn lay_out(&self, line: &Line, label: Option<Label>, indent: usize) -> Vec<String> {
        let indent = indent.min(self.width / 2 - FIXED_MARGIN);
        let is_comment = matches!(line.kind, TextKind::Telaio | TextKind::Boundary);
        let trailer = if self.form == SourceForm::Free && !is_comment { " &" } else { "" };
        let mut lines = Vec::new();
        let mut start = self.first_start(line.kind, label, indent);
        let mut rest = line.tokens.as_slice();
        while !rest.is_empty() {
            let room = self.width.saturating_sub(start.columns);
            let count = match fitting(rest, room) {
                all if all == rest.len() || is_comment && !is_note(line) => rest.len(),
                _ if is_comment => fitting(rest, room).max(1),
                _ => best_break(rest, fitting(rest, room.saturating_sub(trailer.len()))),
            };
            let (taken, left) = rest.split_at(count.max(1));
            if count == 0 {
                start = self.split_token(line.kind, &taken[0].text, start, &mut lines);
            } else {
                start.text.push_str(&join(taken));
            }
            lines.push(start.text + if left.is_empty() { "" } else { trailer });
            start = self.next_start(line.kind, indent);
            rest = left;
        }
        lines
    }

    /// White space of `columns` columns.
    pub fn blanks(&self, columns: usize) -> String {
        let tabs = if self.tab_indent { columns / TAB_WIDTH } else { 0 };
        "\t".repeat(tabs) + &" ".repeat(columns - tabs * TAB_WIDTH)
    }

    /// All that precedes the code of a statement's first line.
    pub fn margin(&self, label: Option<Label>, indent: usize) -> String {
        self.first_start(TextKind::Code, label, indent).text
    }

    /// The same for a line that continues a statement at `indent`.
    pub fn hanging_margin(&self, indent: usize) -> String {
        self.next_start(TextKind::Code, indent.min(self.width / 2 - FIXED_MARGIN)).text
    }

    fn sentinel(&self, kind: TextKind) -> Option<&'static str> {
        let [lower, upper] = match kind {
            TextKind::Code => return None,
            TextKind::OpenMp => ["!$omp", "!$OMP"],
            TextKind::OpenAcc => ["!$acc", "!$ACC"],
            TextKind::Vendor => ["!dir$", "!DIR$"],
            TextKind::Telaio => ["!$telaio"; 2],
            TextKind::Conditional if self.form == SourceForm::Fixed => ["!$   "; 2],
            TextKind::Conditional => ["!$"; 2],
            TextKind::Boundary => ["!"; 2],
        };
        Some(if self.upper_case { upper } else { lower })
    }

    fn first_start(&self, kind: TextKind, label: Option<Label>, indent: usize) -> Start {
        let label = label.map_or(String::new(), |label| label.to_string());
        match (self.form, self.sentinel(kind)) {
            (SourceForm::Fixed, Some(sentinel)) => Start::of(format!("{sentinel} ")),
            (SourceForm::Fixed, None) if self.tab_margin => self.fixed_start(format!("{label}\t"), indent),
            (SourceForm::Fixed, None) => self.fixed_start(format!("{label:>5} "), indent),
            (SourceForm::Free, Some(sentinel)) => Start::of(format!("{}{sentinel} ", self.blanks(indent))),
            (SourceForm::Free, None) if label.is_empty() => Start::of(self.blanks(indent)),
            (SourceForm::Free, None) => Start::of(format!("{:indent$}", label + " ")),
        }
    }

    fn next_start(&self, kind: TextKind, indent: usize) -> Start {
        let blanks = if self.form == SourceForm::Free { self.blanks(indent) } else { String::new() };
        match (self.form, self.sentinel(kind)) {
            _ if matches!(kind, TextKind::Telaio | TextKind::Boundary) => Start::of(format!("{blanks}!   ")),
            (_, Some(sentinel)) => Start::of(format!("{blanks}{sentinel}& ")),
            (SourceForm::Free, None) => Start::of(self.blanks(indent + HANGING_INDENT)),
            (SourceForm::Fixed, None) => self.fixed_start(self.continuation_margin(), indent + HANGING_INDENT),
        }
    }

    fn continuation_margin(&self) -> String {
        if self.tab_margin { "\t1".into() } else { format!("     {}", self.mark) }
    }

    fn fixed_start(&self, margin: String, indent: usize) -> Start {
        let blanks = self.blanks(indent);
        Start { columns: FIXED_MARGIN + blanks.len(), text: margin + &blanks }
    }

    /// Spreads a token that fits no line over several, and returns the last. In fixed form each is
    /// filled to the last column, since a short one would put blanks into a character constant.
    fn split_token(&self, kind: TextKind, token: &str, mut start: Start, lines: &mut Vec<String>) -> Start {
        let free = self.form == SourceForm::Free;
        let characters: Vec<char> = token.chars().collect();
        let mut rest = characters.as_slice();
        loop {
            let room = (self.width - start.columns).saturating_sub(if free { " &".len() } else { 0 });
            let (taken, left) = rest.split_at(room.min(rest.len()));
            start.text.extend(taken);
            if left.is_empty() {
                return start;
            }
            lines.push(start.text + if free { "&" } else { "" });
            start = match self.sentinel(kind) {
                Some(sentinel) => Start::of(format!("{sentinel}&")),
                None if free => Start::of("&".into()),
                None => self.fixed_start(self.continuation_margin(), 0),
            };
            rest = left;
        }
    }
}

impl Start {
    fn of(text: String) -> Start {
        Start { columns: text.len(), text }
    }
}

/// A note may go on in plain comments; an assertion has to stay on one line.
fn is_note(line: &Line) -> bool {
    line.tokens.first().is_some_and(|first| first.text.ends_with(':'))
}

fn join(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.blank_before && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

/// How many of `tokens` fit in `room` columns.
fn fitting(tokens: &[Token], room: usize) -> usize {
    let mut used = 0;
    let fits = |(position, token): &(usize, &Token)| {
        used += token.width() + usize::from(token.blank_before && *position > 0);
        used <= room
    };
    tokens.iter().enumerate().take_while(fits).count()
}

/// Where to end a line that can hold `most` tokens: late, in few brackets, and at a blank.
fn best_break(tokens: &[Token], most: usize) -> usize {
    let ugliness = |&at: &usize| {
        let (before, after) = (&tokens[at - 1], &tokens[at]);
        let clings = !after.blank_before && matches!(after.text.as_str(), "," | "(" | ")" | "]" | ":");
        let after_operator = before.blank_before && !before.text.starts_with(char::is_alphanumeric);
        40 * usize::from(clings) + 3 * after.depth + 4 * usize::from(!after.blank_before) + usize::from(after_operator)
    };
    ((most / 2).max(1)..=most).rev().min_by_key(ugliness).unwrap_or(0)
}
