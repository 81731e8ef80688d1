//! The statements of one unit, nested into constructs.

use super::directive;
use super::executable::jumps;
use super::labels::Labels;
use super::reader::Reader;
use super::statement::{Middle, Parsed, looks_executable};
use super::syntax::{Constructs, Specification};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::layout::Form;
use crate::fortran::source::TextKind;
use crate::fortran::tree::{Block, Id, Label, Name, Statement, StatementKind as Kind};

/// The statement that ends a run of statements.
#[expect(clippy::large_enum_variant, reason = "one value at a time, which is taken apart at once")]
pub enum Stop {
    Middle(usize, Middle),
    End(usize, String),
    /// The labelled statement that ends the innermost open loop; true if it is an action.
    Terminal(usize, bool),
    Contains(usize),
    EndOfFile,
}

pub struct OpenConstruct {
    pub at: usize,
    /// The word after END.
    pub ending: &'static str,
    pub name: Option<Name>,
    pub terminal: Option<Label>,
    pub understood: bool,
}

pub struct Builder<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub open: Vec<OpenConstruct>,
    pub labels: Labels,
    /// Those of the unit, or of the innermost open BLOCK.
    pub specifications: Vec<(Id, Specification)>,
    pub constructs: Constructs,
    pub last_specification: Option<usize>,
    /// Whether a statement that cannot be a statement function has been seen.
    pub executing: bool,
}

impl<'r, 'a> Builder<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>) -> Self {
        Builder {
            reader,
            open: Vec::new(),
            labels: Labels::default(),
            specifications: Vec::new(),
            constructs: Constructs::default(),
            last_specification: None,
            executing: false,
        }
    }

    /// Appends statements to `block` up to one that ends it.
    pub fn run(&mut self, block: &mut Block) -> Result<Stop, Diagnostic> {
        while self.reader.next < self.reader.source.len() {
            let at = self.reader.next;
            self.reader.next += 1;
            if self.reader.source[at].kind != TextKind::Code {
                self.comment(at, block)?;
            } else if let Some(stop) = self.code(at, block)? {
                return Ok(stop);
            }
        }
        Ok(Stop::EndOfFile)
    }

    pub fn comment(&mut self, at: usize, block: &mut Block) -> Result<(), Diagnostic> {
        let source = &self.reader.source[at];
        let directive =
            |family: &str| vec![Kind::Directive(family.to_owned(), source.text.trim().to_ascii_lowercase())];
        let kinds = match source.kind {
            TextKind::OpenMp => directive("omp"),
            TextKind::OpenAcc => directive("acc"),
            TextKind::Vendor => directive("vendor"),
            TextKind::Telaio => directive::telaio(&source.text).map_err(|message| self.reader.error(at, message))?,
            TextKind::Boundary | TextKind::Code | TextKind::Conditional => vec![Kind::Boundary],
        };
        for kind in kinds {
            let node = self.reader.node(at, kind);
            if source.kind == TextKind::OpenMp {
                self.specifications.extend(directive::threadprivate(&source.text).map(|names| (node.id, names)));
            }
            block.push(node);
        }
        Ok(())
    }

    fn code(&mut self, at: usize, block: &mut Block) -> Result<Option<Stop>, Diagnostic> {
        let parsed = self.reader.parse(at);
        if !matches!(parsed, Parsed::Declaration(..)) {
            self.constructs.names.extend(super::text::construct_name(&self.reader.places[at].text).0.map(Name::from));
        }
        let label = self.reader.source[at].label;
        if let Some(label) = label {
            let runs = !matches!(parsed, Parsed::Declaration(..));
            self.labels.define(label, at, runs, self.reader)?;
            if runs && !matches!(&parsed, Parsed::End(word) if label_follows(word)) {
                self.push_label(at, block);
            }
        }
        let terminal = label.is_some() && self.open.last().is_some_and(|open| open.terminal == label);
        match parsed {
            Parsed::End(word) => return Ok(Some(Stop::End(at, word))),
            Parsed::Middle(middle) => return Ok(Some(Stop::Middle(at, middle))),
            Parsed::Contains => return Ok(Some(Stop::Contains(at))),
            Parsed::Simple(Kind::Continue) if terminal => return Ok(Some(Stop::Terminal(at, false))),
            Parsed::Open(kind, ends_at) => {
                self.refuse_terminal(at)?;
                return self.construct(at, kind, ends_at, block);
            }
            Parsed::OpaqueOpen(ending, name, terminal) => {
                self.refuse_terminal(at)?;
                return self.opaque_construct(OpenConstruct { at, ending, name, terminal, understood: false }, block);
            }
            Parsed::Declaration(keyword, text, declared) => self.declaration(at, keyword, text, declared, block)?,
            Parsed::Simple(kind) => block.push(self.simple(at, Form::Simple, kind)?),
            Parsed::OneLine(mut kind, offset, action) => {
                self.executing = true;
                let id = self.reader.id(at, Form::OneLine);
                let action = self.simple(at, Form::Action(offset), action)?;
                if let Some(body) = first_block(&mut kind) {
                    body.push(action);
                }
                block.push(Statement { id, kind });
            }
            Parsed::Opaque => self.not_understood(at, block),
        }
        if terminal {
            return Ok(Some(Stop::Terminal(at, true)));
        }
        self.refuse_terminal(at).map(|()| None)
    }

    pub fn push_label(&mut self, at: usize, block: &mut Block) {
        if let Some(label) = self.reader.source[at].label {
            block.push(Statement { id: self.reader.id(at, Form::Label), kind: Kind::Label(label) });
        }
    }

    /// Fails if the statement carries the label that should end an open loop.
    pub fn refuse_terminal(&self, at: usize) -> Result<(), Diagnostic> {
        let Some(label) = self.reader.source[at].label else { return Ok(()) };
        let Some(open) = self.open.iter().find(|open| open.terminal == Some(label)) else { return Ok(()) };
        let line = self.reader.line(open.at);
        Err(self.reader.error(at, format!("label {label} ends the DO loop of line {line} inside another construct")))
    }

    fn simple(&mut self, at: usize, form: Form, mut kind: Kind) -> Result<Statement, Diagnostic> {
        self.executing |= !super::may_define_function(&kind);
        self.labels.jumps.extend(jumps(&kind).into_iter().map(|label| (label, at)));
        match &kind {
            Kind::AssignLabel(_, label) => self.labels.assigned.push((*label, at)),
            Kind::Exit(name) | Kind::Cycle(name)
                if !self.reader.is_fragment && !self.left_construct(at, name)?.understood =>
            {
                kind = Kind::Opaque(self.reader.written(at), Vec::new());
            }
            _ => {}
        }
        let id = self.reader.id(at, form);
        for inner in first_block(&mut kind).into_iter().flatten() {
            inner.id = self.reader.id(at, form);
        }
        Ok(Statement { id, kind })
    }

    fn left_construct(&self, at: usize, name: &Option<Name>) -> Result<&OpenConstruct, Diagnostic> {
        let mut open = self.open.iter().rev();
        let (found, message) = match name {
            Some(text) => (open.find(|open| open.name == *name), format!("no enclosing construct is named {text}")),
            None => (open.find(|open| open.ending == "do"), "EXIT or CYCLE outside a DO loop".to_owned()),
        };
        found.ok_or_else(|| self.reader.error(at, message))
    }

    fn not_understood(&mut self, at: usize, block: &mut Block) {
        self.reader.warn_not_understood(at);
        if self.executing || looks_executable(&self.reader.places[at].text) {
            let node = self.opaque(at);
            // It may still be a statement function, a DATA statement or an ENTRY.
            let text = &self.reader.places[at].text;
            let first_assignment = !self.executing && super::text::is_assignment(text);
            if first_assignment || !looks_executable(text) {
                self.specifications.push((node.id, Specification::Opaque));
            }
            self.executing = true;
            block.push(node);
        } else {
            let node =
                self.reader.node(at, Kind::Declaration("opaque".to_owned(), self.reader.written(at), Vec::new()));
            self.specifications.push((node.id, Specification::Opaque));
            self.note_specification(at);
            block.push(node);
        }
    }

    pub fn note_specification(&mut self, at: usize) {
        if self.open.is_empty() && !self.executing {
            self.last_specification = Some(at);
        }
    }

    /// Resolution keeps those of the node's integers that are labels.
    pub fn opaque(&mut self, at: usize) -> Statement {
        let integers: Vec<Label> = super::text::integers(&self.reader.places[at].text).collect();
        self.labels.possible.extend(&integers);
        self.reader.node(at, Kind::Opaque(self.reader.written(at), integers))
    }
}

/// A jump to the END of these constructs leaves them.
pub fn label_follows(ending: &str) -> bool {
    ["if", "select", "where"].iter().any(|word| ending.starts_with(word))
}

pub fn first_block(kind: &mut Kind) -> Option<&mut Block> {
    match kind {
        Kind::Do(.., body)
        | Kind::While(.., body)
        | Kind::DoConcurrent(.., body)
        | Kind::Forall(.., body)
        | Kind::If(_, _, body, _)
        | Kind::Where(_, _, body, _)
        | Kind::Associate(.., body)
        | Kind::Block(.., body) => Some(body),
        _ => None,
    }
}
