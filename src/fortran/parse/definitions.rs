//! Declarations in their place, and those that span statements: interfaces, types, enumerations.

use super::blocks::Builder;
use super::statement::{Declared, Parsed};
use super::syntax::{Interface, Specification, TypeDefinition};
use super::{header, units};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::source::TextKind;
use crate::fortran::tree::{Block, Expr, Name, StatementKind as Kind};

/// A statement inside an interface block, a type definition or an enumeration.
#[expect(clippy::large_enum_variant, reason = "one value at a time, which is taken apart at once")]
enum Inner {
    Declared(Declared),
    Contains,
    Opaque,
    End,
}

impl Builder<'_, '_> {
    pub fn declaration(
        &mut self,
        at: usize,
        keyword: &str,
        text: String,
        declared: Declared,
        block: &mut Block,
    ) -> Result<(), Diagnostic> {
        let kind = match &declared {
            Declared::Complete(Specification::Entry(entry)) => {
                let dummy = |name: &Name| if name == "*" { Expr::Text(name.clone()) } else { Expr::Var(name.clone()) };
                Kind::Entry(entry.name.clone(), entry.dummies.iter().map(dummy).collect())
            }
            Declared::Complete(Specification::Common(blocks)) => {
                Kind::Declaration(keyword.to_owned(), text, blocks.iter().map(|(name, _)| name.clone()).collect())
            }
            _ => Kind::Declaration(keyword.to_owned(), text, Vec::new()),
        };
        let node = self.reader.node(at, kind);
        let id = node.id;
        block.push(node);
        let specification = match declared {
            Declared::Complete(specification) => specification,
            Declared::InterfaceBlock(interface) => self.interface_block(at, interface, block)?,
            Declared::TypeBlock(definition) => self.type_block(at, definition, block)?,
            Declared::EnumerationBlock => self.enumeration_block(at, block)?,
            Declared::Final(_) => return Err(self.reader.error(at, "FINAL outside a type definition")),
        };
        self.specifications.push((id, specification));
        if !matches!(keyword, "data" | "format" | "entry") {
            self.note_specification(self.reader.next - 1);
        }
        Ok(())
    }

    fn push_declaration(&mut self, at: usize, keyword: &str, text: String, block: &mut Block) {
        block.push(self.reader.node(at, Kind::Declaration(keyword.to_owned(), text, Vec::new())));
    }

    /// Passes over comments to the next statement of what `start` opened.
    fn next_inside(&mut self, start: usize, word: &str, block: &mut Block) -> Result<usize, Diagnostic> {
        while let Some(statement) = self.reader.source.get(self.reader.next) {
            let at = self.reader.next;
            if statement.kind == TextKind::Code {
                return Ok(at);
            }
            self.reader.next += 1;
            self.comment(at, block)?;
        }
        let word = word.to_ascii_uppercase();
        Err(self.reader.error(start, format!("this {word} is not closed: the file ends before END {word}")))
    }

    fn inner(&mut self, start: usize, word: &str, block: &mut Block) -> Result<Inner, Diagnostic> {
        let at = self.next_inside(start, word, block)?;
        self.reader.next += 1;
        let (keyword, text, inner) = match self.reader.parse(at) {
            Parsed::Declaration(keyword, text, declared) => (keyword, text, Inner::Declared(declared)),
            Parsed::Contains => ("contains", "contains".to_owned(), Inner::Contains),
            Parsed::End(ending) if ending.starts_with(word) => ("end", end_text(word, &ending), Inner::End),
            Parsed::Opaque => {
                self.reader.warn_not_understood(at);
                ("opaque", self.reader.written(at), Inner::Opaque)
            }
            _ => return Err(self.misplaced(start, word)),
        };
        self.push_declaration(at, keyword, text, block);
        if let (Inner::Opaque, Some(node)) = (&inner, block.last()) {
            self.specifications.push((node.id, Specification::Opaque));
        }
        Ok(inner)
    }

    /// The error for the statement just read.
    fn misplaced(&self, start: usize, word: &str) -> Diagnostic {
        let (word, line) = (word.to_ascii_uppercase(), self.reader.line(start));
        self.reader.error(self.reader.next - 1, format!("expected END {word} to close the {word} of line {line}"))
    }

    fn interface_block(
        &mut self,
        start: usize,
        mut interface: Interface,
        block: &mut Block,
    ) -> Result<Specification, Diagnostic> {
        loop {
            let at = self.next_inside(start, "interface", block)?;
            let source = &self.reader.source[at];
            if let Some((header, text)) =
                header::read(header::INTERFACE_BODY, &self.reader.places[at].text, &source.breaks)
            {
                let word = units::ending(&header);
                self.push_declaration(at, word, text, block);
                let mut body = units::unit(self.reader, header, Some(at))?;
                // The body's statements are only text to the unit around it.
                for mut node in body.statements.drain(..) {
                    match &mut node.kind {
                        Kind::Declaration(_, _, blocks) => blocks.clear(),
                        Kind::Boundary | Kind::Directive(..) => {}
                        _ => continue,
                    }
                    block.push(node);
                }
                self.push_declaration(body.layout.end, "end", format!("end {word}"), block);
                interface.specifics.push(body.header.name.clone());
                interface.bodies.push(body);
                continue;
            }
            match self.inner(start, "interface", block)? {
                Inner::Declared(Declared::Complete(Specification::Declaration(list))) if list.spelling == 0 => {
                    interface.specifics.extend(list.declarators.into_iter().map(|declarator| declarator.name));
                }
                Inner::Opaque => {}
                Inner::End => return Ok(Specification::Interface(interface)),
                _ => return Err(self.misplaced(start, "interface")),
            }
        }
    }

    fn type_block(
        &mut self,
        start: usize,
        mut definition: TypeDefinition,
        block: &mut Block,
    ) -> Result<Specification, Diagnostic> {
        let mut contains = false;
        loop {
            match self.inner(start, "type", block)? {
                Inner::Declared(Declared::Complete(specification)) => match specification {
                    Specification::Declaration(binding) if contains => definition.bindings.push(binding),
                    Specification::Declaration(component) => definition.components.push(component),
                    Specification::Interface(generic) => {
                        definition.generics.extend(generic.generic.map(|name| (name, generic.specifics)));
                    }
                    Specification::Sequence => definition.sequence = true,
                    Specification::Access { .. } | Specification::Inert => {}
                    _ => return Err(self.misplaced(start, "type")),
                },
                Inner::Declared(Declared::Final(names)) => definition.finals.extend(names),
                Inner::Declared(_) => return Err(self.misplaced(start, "type")),
                Inner::Contains => contains = true,
                Inner::Opaque => definition.incomplete = true,
                Inner::End => return Ok(Specification::Type(definition)),
            }
        }
    }

    fn enumeration_block(&mut self, start: usize, block: &mut Block) -> Result<Specification, Diagnostic> {
        let mut enumerators = Vec::new();
        loop {
            match self.inner(start, "enum", block)? {
                Inner::Declared(Declared::Complete(Specification::Declaration(list))) => {
                    enumerators.extend(list.declarators)
                }
                Inner::End => return Ok(Specification::Enumeration(enumerators)),
                _ => return Err(self.misplaced(start, "enum")),
            }
        }
    }
}

fn end_text(word: &str, ending: &str) -> String {
    format!("end {word} {}", &ending[word.len()..]).trim_end().to_owned()
}
