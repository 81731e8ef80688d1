//! Bytes to statements: source forms, INCLUDE and the preprocessor.

mod align;
mod fixed;
mod free;
mod hash_lines;
mod include;
mod lines;
mod macros;
mod options;
mod overflow;
mod preprocess;
mod scanner;
mod sentinel;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

pub use lines::{Lines, encode, is_word_byte, latin1, read_file, words};
pub use macros::MacroUse;
pub use options::{MAX_FILE_BYTES, MAX_INCLUDE_DEPTH, MAX_STATEMENT_BYTES, Options, SourceForm, is_fortran};
pub use preprocess::Preprocessed;

use super::diagnostic::Diagnostic;
use super::dialect::Dialect;
use super::tree::{Label, OriginFlag};

/// How the message about an included file that is not found ends.
pub const MISSING_INCLUDE: &str = "; name its folder with -I";

/// A file's bytes, and the statements that a compiler would find in it.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: String,
    pub form: SourceForm,
    pub dialect: Dialect,
    /// The last column that holds code. New text stays within it.
    pub line_length: usize,
    pub bytes: Vec<u8>,
    pub lines: Lines,
    pub statements: Vec<SourceStatement>,
    /// The comments in `bytes`, in order and without their line ends.
    pub comments: Vec<Range<u32>>,
    pub preprocessed: Option<Preprocessed>,
    /// The contents of the files that it includes.
    included: Vec<(PathBuf, Vec<u8>)>,
    names: OnceLock<FxHashSet<String>>,
    margins: options::Margins,
}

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
    /// The text here differs without `_OPENMP`, or a `!$` line continues it.
    pub varies_with_openmp: bool,
    /// The last column of a line past which it seems to go on, where compilers may or may not cut it.
    pub overflow: Option<usize>,
    pub span: Span,
    /// The parts of `text` that macros gave.
    pub macros: Vec<MacroUse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Code,
    /// The text of directives is what follows the sentinel, with its blanks.
    OpenMp,
    OpenAcc,
    Vendor,
    Telaio,
    /// Code to be printed behind `!$`. What is read there is `Code`, with a flag.
    Conditional,
    /// An INCLUDE line or a run of `#` lines. Included statements stand between two boundaries;
    /// `#` lines inside a statement put one before it. Also a macro that expands to nothing.
    Boundary,
}

/// Where a statement stands in `SourceFile::bytes`. One that is included, or is one of several
/// from a macro, has the span of the text that brought it in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Its label, or else its first character.
    pub start: u32,
    /// Its first character after the label.
    pub text: u32,
    pub end: u32,
}

/// Reads a file and those that it includes.
pub fn read(path: &Path, options: &Options) -> Result<SourceFile, Diagnostic> {
    from_bytes(path, lines::read_file(path)?, options)
}

/// As [`read`]; `path` gives the form, the name in messages and the first place for includes.
pub fn from_bytes(path: &Path, bytes: Vec<u8>, options: &Options) -> Result<SourceFile, Diagnostic> {
    let name = path.display().to_string();
    lines::check_text(&name, &bytes)?;
    let margins = options.margins(path)?;
    let lines = Lines::new(&bytes);
    let mut includes = include::Includes::new(path, options, margins);
    let (scanned, preprocessed) = if options.asks_for_preprocessor(path) || hash_lines::has_directives(&bytes, &lines) {
        let (scanned, preprocessed) = preprocess::scan(path, &bytes, &lines, options, margins, &mut includes.contents)?;
        (scanned, Some(preprocessed))
    } else {
        let scanned = scanner::scan(&bytes, &lines, margins).or_first_fault(&name)?;
        (scanned, None)
    };
    let statements = includes.expand(scanned.statements)?;
    Ok(SourceFile {
        path: name,
        form: margins.form,
        dialect: options.dialect,
        line_length: margins.writing_width(),
        bytes,
        lines,
        statements,
        comments: scanned.comments,
        preprocessed,
        included: includes.contents,
        names: OnceLock::new(),
        margins,
    })
}

/// Reads free-form `text` that comes from no file.
pub fn from_text(text: &[u8]) -> Result<SourceFile, Diagnostic> {
    from_bytes(Path::new("text.f90"), text.to_vec(), &Options { line_length: Some(0), ..Options::default() })
}

impl SourceFile {
    /// The text of the statement that starts at `start` in `lines`, which have this file's form and whose macros
    /// are not expanded, and where each of its characters stands.
    pub fn scan_statement(&self, lines: &[u8], start: usize) -> Option<(String, Vec<usize>)> {
        let scanned = scanner::scan_with_offsets(lines, &Lines::new(lines), self.margins).or_first_fault("").ok()?;
        let statement = scanned.statements.into_iter().find(|statement| statement.span.text as usize >= start)?;
        let mut offsets = scanned.offsets?;
        offsets.retain(|offset| (start..statement.span.end as usize).contains(offset));
        Some((statement.text, offsets))
    }

    /// The column past which a fixed-form line holds no code.
    pub fn last_fixed_column(&self) -> Option<usize> {
        self.margins.last_column.filter(|_| self.form == SourceForm::Fixed)
    }

    pub fn included_paths(&self) -> Vec<PathBuf> {
        self.included.iter().map(|(path, _)| path.clone()).collect()
    }

    /// Every word of the file, of what it includes and of its macros, in lower case.
    pub fn words(&self) -> &FxHashSet<String> {
        self.names.get_or_init(|| {
            // Joined statements show the names that blanks or continuation lines break up.
            let joined = self.statements.iter().map(|s| s.text.as_bytes());
            let macros = self.preprocessed.iter().flat_map(|p| p.macros.names());
            (self.included.iter().map(|(_, bytes)| bytes.as_slice()))
                .chain([self.bytes.as_slice()])
                .chain(joined)
                .chain(macros.map(str::as_bytes))
                .flat_map(words)
                .map(|(_, word)| word.to_ascii_lowercase())
                .collect()
        })
    }

    /// Whether the preprocessor may replace this very spelling.
    pub fn is_macro(&self, word: &str) -> bool {
        (self.preprocessed.as_ref()).is_some_and(|p| p.macros.contains(word))
    }
}

impl SourceStatement {
    fn new(kind: TextKind, line: u32, column: u32, span: Span) -> Self {
        SourceStatement {
            kind,
            label: None,
            text: String::new(),
            breaks: Vec::new(),
            line,
            column,
            file: None,
            flags: Vec::new(),
            varies_with_openmp: false,
            overflow: None,
            span,
            macros: Vec::new(),
        }
    }

    pub fn has(&self, flag: OriginFlag) -> bool {
        self.flags.contains(&flag)
    }

    fn flag(&mut self, flag: OriginFlag) {
        if !self.has(flag) {
            self.flags.push(flag);
        }
    }

    /// Marks it as brought in by the text at `span`, in the middle of which nothing can be put.
    fn bury(&mut self, span: Span) {
        self.span = span;
        self.flag(OriginFlag::Frozen);
        self.flag(OriginFlag::Unreachable);
    }
}

impl Span {
    fn of(range: Range<usize>) -> Span {
        Span { start: range.start as u32, text: range.start as u32, end: range.end as u32 }
    }
}
