//! Bytes to statements: source forms, INCLUDE and the preprocessor.

use super::tree::{Label, OriginFlag};

/// One logical statement or significant comment of a file, with its lines joined.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceStatement {
    pub kind: TextKind,
    pub label: Option<Label>,
    /// One character a byte, in the case written, without comments. In code, no blank is left
    /// outside character constants, and a Hollerith constant `4Hab'c` reads `4H'ab''c'`.
    pub text: String,
    /// Offsets into `text` before which free-form blanks stood.
    pub breaks: Vec<u32>,
    /// Line and byte column of its start, from 1, in the file that holds it.
    pub line: u32,
    pub column: u32,
    /// The included file that holds it, if it is not in the file that was asked for.
    pub file: Option<String>,
    pub flags: Vec<OriginFlag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Code,
    /// The text of directives is what follows the sentinel, with its blanks.
    OpenMp,
    OpenAcc,
    Vendor,
    Telaio,
    /// An INCLUDE line or a run of `#` lines. Included statements stand between two boundaries;
    /// `#` lines inside a statement put one before it.
    Boundary,
}
