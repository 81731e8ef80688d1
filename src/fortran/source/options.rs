//! How a file is to be read, and the limits on what is read.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::fortran::compiler::Compiler;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::dialect::Dialect;
use crate::fortran::flags::Flags;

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
    /// The same for one form alone, where `line_length` is not given.
    pub fixed_line_length: Option<usize>,
    pub free_line_length: Option<usize>,
    /// By default the extension decides.
    pub preprocess: Option<bool>,
    pub debug_lines: Option<DebugLines>,
    pub dialect: Dialect,
    /// What preprocesses the file and knows the folders of the system, if that is not `$FC`.
    pub compiler: Option<Compiler>,
}

/// What the lines of fixed form with a D in column 1 are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DebugLines {
    Code,
    Comments,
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
    /// The last column is the compiler's default, which the user's build may well change.
    pub is_assumed: bool,
    pub debug_lines: Option<DebugLines>,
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

impl Options {
    /// With what the compiler's `flags` say, after all that has been said.
    pub fn with_flags(mut self, flags: &Flags) -> Options {
        for flag in flags.meaningful() {
            let length = |prefix: &str| flag.strip_prefix(prefix)?.get(1..)?.replace("none", "0").parse().ok();
            match flag.as_str() {
                "-cpp" | "-nocpp" => self.preprocess = Some(flag == "-cpp"),
                "-ffixed-form" => self.form = Some(SourceForm::Fixed),
                "-ffree-form" => self.form = Some(SourceForm::Free),
                "-fd-lines-as-code" => self.debug_lines = Some(DebugLines::Code),
                "-fd-lines-as-comments" => self.debug_lines = Some(DebugLines::Comments),
                _ if flag.starts_with("-I") => self.include_dirs.push(flag[2..].into()),
                _ if flag.starts_with("-D") => self.defines.push(flag[2..].into()),
                _ if flag.starts_with("-U") => self.defines.retain(|define| define.split('=').next() != flag.get(2..)),
                _ => {
                    self.fixed_line_length = length("-ffixed-line-length").or(self.fixed_line_length);
                    self.free_line_length = length("-ffree-line-length").or(self.free_line_length);
                    self.dialect.note(&flag);
                }
            }
        }
        self
    }

    pub fn compiler(&self) -> Compiler {
        self.compiler.clone().unwrap_or_else(Compiler::from_environment)
    }

    /// The form that the file at `path` is read in.
    pub fn form_of(&self, path: &Path) -> Option<SourceForm> {
        self.form.or_else(|| form_of(path))
    }

    pub(super) fn asks_for_preprocessor(&self, path: &Path) -> bool {
        let extension = path.extension().and_then(|extension| extension.to_str());
        self.preprocess.unwrap_or(extension.is_some_and(|extension| extension == "fpp" || extension.starts_with('F')))
    }

    pub(super) fn margins(&self, path: &Path) -> Result<Margins, Diagnostic> {
        let refuse = |message| Diagnostic::of_file(path.display().to_string(), message);
        let form = self
            .form_of(path)
            .ok_or_else(|| refuse("the extension does not tell the source form; give --form fixed or --form free"))?;
        let of_form = if form == SourceForm::Fixed { self.fixed_line_length } else { self.free_line_length };
        let given = self.line_length.or(of_form.map(|length| if length > 10_000 { 0 } else { length }));
        let last_column = match (given, form) {
            (Some(0), _) => None,
            (Some(40..=10_000), _) => given,
            (Some(_), _) => return Err(refuse("the line length must be 0 or from 40 to 10000")),
            (None, SourceForm::Fixed) => Some(72),
            (None, SourceForm::Free) => Some(132),
        };
        Ok(Margins { form, last_column, is_assumed: given.is_none(), debug_lines: self.debug_lines })
    }
}

impl Margins {
    pub fn writing_width(self) -> usize {
        self.last_column.unwrap_or(132)
    }
}
