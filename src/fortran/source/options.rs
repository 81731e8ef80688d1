//! How a file is to be read, and the limits on what is read.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::fortran::diagnostic::Diagnostic;

/// Also the limit on what the preprocessor gives, and on the sum of a file's INCLUDEs.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The standard's own limit is a million characters.
pub const MAX_STATEMENT_BYTES: usize = 1 << 20;
pub const MAX_INCLUDE_DEPTH: usize = 64;

const FIXED_EXTENSIONS: [&str; 5] = ["f", "for", "ftn", "fpp", "f77"];
const FREE_EXTENSIONS: [&str; 6] = ["f90", "f95", "f03", "f08", "f18", "f23"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub include_dirs: Vec<PathBuf>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// By default the extension decides.
    pub form: Option<SourceForm>,
    /// By default 72 in fixed form and 132 in free form; 0 means no limit.
    pub line_length: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SourceForm {
    Fixed,
    Free,
}

/// Which columns of a line hold code.
#[derive(Clone, Copy, Debug)]
pub(super) struct Margins {
    pub form: SourceForm,
    pub last_column: Option<usize>,
}

/// Whether the extension is one of Fortran's, in either case.
pub fn is_fortran(path: &Path) -> bool {
    form_of(path).is_some()
}

fn form_of(path: &Path) -> Option<SourceForm> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    if FIXED_EXTENSIONS.contains(&extension.as_str()) {
        Some(SourceForm::Fixed)
    } else {
        (FREE_EXTENSIONS.contains(&extension.as_str())).then_some(SourceForm::Free)
    }
}

pub(super) fn asks_for_preprocessor(path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    extension.is_some_and(|extension| extension == "fpp" || extension.starts_with('F'))
}

impl Options {
    pub(super) fn margins(&self, path: &Path) -> Result<Margins, Diagnostic> {
        let refuse = |message| Diagnostic::of_file(path.display().to_string(), message);
        let form = self
            .form
            .or_else(|| form_of(path))
            .ok_or_else(|| refuse("the extension does not tell the source form; give --form fixed or --form free"))?;
        let last_column = match (self.line_length, form) {
            (Some(0), _) => None,
            (Some(40..=10_000), _) => self.line_length,
            (Some(_), _) => return Err(refuse("the line length must be 0 or from 40 to 10000")),
            (None, SourceForm::Fixed) => Some(72),
            (None, SourceForm::Free) => Some(132),
        };
        Ok(Margins { form, last_column })
    }
}

impl Margins {
    pub fn writing_width(self) -> usize {
        self.last_column.unwrap_or(132)
    }
}
