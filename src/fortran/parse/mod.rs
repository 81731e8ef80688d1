//! Statements to program units whose names are not yet resolved.

mod blocks;
mod constructs;
mod declaration;
mod definitions;
mod directive;
mod executable;
mod expression;
mod grammar;
mod header;
mod labels;
mod outline;
mod reader;
mod statement;
pub(super) mod syntax;
mod text;
mod units;

pub(super) use directive::is_declarative;
pub(super) use expression::{generic_name, type_parameters};
pub(super) use header::{PREFIXES, revised as revised_header};
pub use outline::{Part, declaration_parts};
pub(super) use statement::{SYNONYMS, read_alike};
pub(super) use text::with_blanks;

use super::diagnostic::Diagnostic;
use super::dialect::Dialect;
use super::layout::StatementLayout;
use super::source::{SourceFile, SourceStatement, TextKind};
use super::tree::{Expr, Id, Label, Name, OriginFlag, StatementKind, UnitKind};
use syntax::{ParsedUnit, Specification, TypeSpec};

pub const MAX_PARENTHESES: usize = 256;
pub const MAX_NESTING: usize = 256;
/// How the warning about an opaque statement starts.
pub const NOT_UNDERSTOOD: &str = "statement not understood";

/// A file's units before name resolution. Parsing the same file again gives the same ids.
#[derive(Debug, Default)]
pub struct ParsedFile {
    /// The modules that it defines; a submodule is `ancestor:name`.
    pub defined_modules: Vec<Name>,
    /// The modules that it uses or extends, intrinsic ones too.
    pub used_modules: Vec<Name>,
    /// The external procedures that it defines.
    pub defined_procedures: Vec<Name>,
    pub(super) dialect: Dialect,
    pub(super) path: String,
    pub(super) units: Vec<ParsedUnit>,
    pub(super) places: Vec<Place>,
    pub(super) layouts: Vec<StatementLayout>,
    pub(super) warnings: Vec<Diagnostic>,
}

/// What is kept of a source statement.
#[derive(Debug)]
pub(super) struct Place {
    /// In the form that the grammar reads.
    pub text: String,
    pub label: Option<Label>,
    pub line: u32,
    pub column: u32,
    pub file: Option<String>,
    pub flags: Vec<OriginFlag>,
    pub varies_with_openmp: bool,
    pub is_truncated: bool,
}

impl Place {
    fn of(statement: &SourceStatement) -> Place {
        let is_code = statement.kind == TextKind::Code;
        Place {
            text: if is_code { text::fold_case(&statement.text) } else { String::new() },
            label: statement.label,
            line: statement.line,
            column: statement.column,
            file: statement.file.clone(),
            flags: statement.flags.clone(),
            varies_with_openmp: statement.varies_with_openmp,
            is_truncated: statement.overflow.is_some(),
        }
    }

    pub fn diagnostic(&self, path: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.file.as_deref().unwrap_or(path), self.line, self.column, message)
    }
}

impl ParsedFile {
    /// The name of its main program, and the line where that starts.
    pub fn main_program(&self) -> Option<(Name, u32)> {
        let unit = self.units.iter().find(|unit| unit.header.kind == UnitKind::Program)?;
        Some((unit.header.name.clone(), self.places[unit.layout.first].line))
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn has_block_data(&self) -> bool {
        self.units.iter().any(|unit| unit.header.kind == UnitKind::BlockData)
    }

    pub(super) fn place(&self, id: Id) -> &Place {
        &self.places[self.layouts[id.0 as usize - 1].statement]
    }
}

pub fn parse(source: &SourceFile) -> Result<ParsedFile, Diagnostic> {
    read(source, false)
}

/// A fragment may jump to labels, and leave constructs, that it does not hold.
pub(super) fn read(source: &SourceFile, is_fragment: bool) -> Result<ParsedFile, Diagnostic> {
    let mut reader = reader::Reader::new(&source.path, &source.statements)?;
    reader.is_fragment = is_fragment;
    reader.warn_of_overflows();
    let units = units::file(&mut reader)?;
    let mut used_modules: Vec<Name> = units.iter().flat_map(modules_used_by).collect();
    used_modules.sort();
    used_modules.dedup();
    Ok(ParsedFile {
        defined_modules: units.iter().filter_map(module_name).collect(),
        used_modules,
        defined_procedures: units.iter().flat_map(external_names).collect(),
        dialect: source.dialect,
        path: source.path.clone(),
        units,
        places: reader.places,
        layouts: reader.layouts,
        warnings: reader.warnings,
    })
}

/// An expression whose names are not resolved.
pub(super) fn parse_expression(written: &str) -> Option<Expr> {
    let squeezed = text::squeeze(written);
    let is_shallow = text::parenthesis_depth(&squeezed) <= MAX_PARENTHESES;
    expression::expression(is_shallow.then(|| grammar::match_whole(grammar::Rule::expression, &squeezed))??)
}

/// The type before `::` in an array constructor.
pub(super) fn parse_type(text: &str) -> Option<TypeSpec> {
    let (input, rule) = (format!("{text})"), grammar::Rule::inner_type);
    declaration::inner_type(grammar::match_start(rule, &input).filter(|pair| pair.as_str() == text)?, false)
}

fn external_names(unit: &ParsedUnit) -> impl Iterator<Item = Name> {
    let is_procedure = matches!(unit.header.kind, UnitKind::Subroutine | UnitKind::Function);
    unit.headers().filter(move |_| is_procedure).map(|header| header.name.clone())
}

pub(super) fn module_name(unit: &ParsedUnit) -> Option<Name> {
    match unit.header.kind {
        UnitKind::Module => Some(unit.header.name.clone()),
        UnitKind::Submodule => Some(format!("{}:{}", unit.header.ancestor()?, unit.header.name)),
        _ => None,
    }
}

pub(super) fn modules_used_by(unit: &ParsedUnit) -> Vec<Name> {
    let mut found: Vec<Name> = unit.header.parent.iter().cloned().collect();
    for (_, specification) in unit.specifications.iter().chain(unit.constructs.blocks.values().flatten()) {
        match specification {
            Specification::Use(used) => found.push(used.module.clone()),
            Specification::Interface(interface) => found.extend(interface.bodies.iter().flat_map(modules_used_by)),
            _ => {}
        }
    }
    found.extend(unit.contained.iter().flat_map(modules_used_by));
    found
}

/// Whether a statement has the shape of a statement function's definition.
pub(super) fn may_define_function(kind: &StatementKind) -> bool {
    matches!(kind, StatementKind::Assign(Expr::Element(_, formals), _) if formals.iter().all(|formal| matches!(formal, Expr::Var(_))))
}
