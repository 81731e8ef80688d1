//! Name resolution: parsed units to trees with symbol tables.

use super::diagnostic::Diagnostic;
use super::layout::Layouts;
use super::parse::ParsedFile;
use super::tree::{Block, Expr, Name, Unit};

/// The modules and submodules of a program, and the intrinsic ones.
#[derive(Debug)]
pub struct Modules {}

impl Modules {
    /// The files may come in any order, and may be dropped afterwards.
    pub fn new<'a>(_files: impl IntoIterator<Item = &'a ParsedFile>) -> Modules {
        Modules {}
    }
}

#[derive(Debug, Default)]
pub struct Resolved {
    /// In source order, a host before what it contains.
    pub units: Vec<Unit>,
    /// Those of parsing too.
    pub warnings: Vec<Diagnostic>,
    pub layouts: Layouts,
    /// The modules that the file needs and that were not given.
    pub missing_modules: Vec<Name>,
}

/// `modules` must have been built with `file` if that defines any. The only error is a
/// `!$telaio` line that names something undeclared.
pub fn resolve(_file: &ParsedFile, _modules: &Modules) -> Result<Resolved, Diagnostic> {
    Ok(Resolved::default())
}

/// Reads a free-form expression whose names are those of `unit`'s table.
pub fn parse_expression(_text: &str, _unit: &Unit) -> Result<Expr, String> {
    Err("not written yet".into())
}

/// Reads free-form executable statements whose names are those of `unit`'s table. Their ids are 0.
pub fn parse_statements(_text: &str, _unit: &Unit) -> Result<Block, String> {
    Err("not written yet".into())
}
