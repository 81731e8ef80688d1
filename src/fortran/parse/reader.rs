//! A position among a file's statements, with the ids, layouts and warnings made so far.

use super::statement::{self, Parsed};
use super::{MAX_PARENTHESES, NOT_UNDERSTOOD, Place, text};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::layout::{Form, StatementLayout};
use crate::fortran::source::{SourceStatement, TextKind};
use crate::fortran::tree::{Id, OriginFlag, Statement, StatementKind};

pub struct Reader<'a> {
    path: &'a str,
    pub source: &'a [SourceStatement],
    pub places: Vec<Place>,
    pub next: usize,
    pub layouts: Vec<StatementLayout>,
    pub warnings: Vec<Diagnostic>,
    pub is_fragment: bool,
    /// Of constructs, interface bodies and contained procedures together.
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(path: &'a str, source: &'a [SourceStatement]) -> Result<Self, Diagnostic> {
        let places = source.iter().map(Place::of).collect();
        let reader = Reader {
            path,
            source,
            places,
            next: 0,
            layouts: Vec::new(),
            warnings: Vec::new(),
            is_fragment: false,
            depth: 0,
        };
        let too_deep = |statement: &SourceStatement| {
            statement.kind == TextKind::Code
                && statement.text.len() > MAX_PARENTHESES
                && text::parenthesis_depth(&statement.text) > MAX_PARENTHESES
        };
        match source.iter().position(too_deep) {
            Some(at) => Err(reader.error(at, format!("parentheses nest more than {MAX_PARENTHESES} deep"))),
            None => Ok(reader),
        }
    }

    pub fn error(&self, at: usize, message: impl Into<String>) -> Diagnostic {
        self.places[at].diagnostic(self.path, message)
    }

    pub fn line(&self, at: usize) -> u32 {
        self.source[at].line
    }

    /// The index of the next statement that is code.
    pub fn next_code(&self) -> Option<usize> {
        (self.next..self.source.len()).find(|&at| self.source[at].kind == TextKind::Code)
    }

    pub fn parse(&self, at: usize) -> Parsed {
        let first_break = self.source[at].breaks.iter().find(|&&offset| offset > 0);
        statement::parse(&self.places[at].text, first_break.map(|&offset| offset as usize))
    }

    /// The statement with the blanks that it was written with.
    pub fn written(&self, at: usize) -> String {
        text::with_blanks(&self.places[at].text, self.source[at].breaks.iter().map(|&offset| offset as usize))
    }

    pub fn warn_not_understood(&mut self, at: usize) {
        const SHOWN: usize = 60;
        let written = self.written(at);
        let shown: String = written.chars().take(SHOWN).flat_map(printable).collect();
        let more = if written.chars().count() > SHOWN { "..." } else { "" };
        let is_conditional = self.source[at].has(OriginFlag::Conditional);
        let note = if is_conditional { "; a line behind !$ is code in an OpenMP build" } else { "" };
        let message = format!("{NOT_UNDERSTOOD}, so it may do anything: {shown}{more}{note}");
        self.warnings.push(self.error(at, message));
    }

    pub fn warn_of_overflows(&mut self) {
        for (at, statement) in self.source.iter().enumerate() {
            if let Some(column) = statement.overflow {
                let message = format!(
                    "this statement seems to go on past column {column}, where the compiler may cut it, so its unit is \
                     left as it is; give the --line-length that it is built with"
                );
                self.warnings.push(self.error(at, message));
            }
        }
    }

    pub fn id(&mut self, statement: usize, form: Form) -> Id {
        self.layouts.push(StatementLayout { statement, form, middle: Vec::new(), end: None, terminal: None });
        Id(self.layouts.len() as i64)
    }

    pub fn node(&mut self, at: usize, kind: StatementKind) -> Statement {
        Statement { id: self.id(at, Form::Simple), kind }
    }

    pub fn layout(&mut self, id: Id) -> &mut StatementLayout {
        &mut self.layouts[id.0 as usize - 1]
    }

    pub fn enter(&mut self, at: usize) -> Result<(), Diagnostic> {
        self.depth += 1;
        if self.depth > super::MAX_NESTING {
            return Err(self.error(at, format!("blocks nest more than {} deep", super::MAX_NESTING)));
        }
        Ok(())
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }
}

fn printable(character: char) -> Vec<char> {
    if character.is_control() { character.escape_default().collect() } else { vec![character] }
}
