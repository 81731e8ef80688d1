//! Statements to program units whose names are not yet resolved.

use super::diagnostic::Diagnostic;
use super::tree::Name;

/// A file's units before name resolution. Parsing the same file again gives the same ids.
#[derive(Debug, Default)]
pub struct ParsedFile {
    /// The modules that it defines; a submodule is `ancestor:name`.
    pub defined_modules: Vec<Name>,
    /// The modules that it uses or extends, intrinsic ones too.
    pub used_modules: Vec<Name>,
}

/// Takes a `source::SourceFile`.
pub fn parse<SourceFile>(_source: &SourceFile) -> Result<ParsedFile, Diagnostic> {
    Ok(ParsedFile::default())
}
