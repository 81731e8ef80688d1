//! Replaces INCLUDE lines with the statements of their files.

use std::path::{Path, PathBuf};

use super::lines::{self, Lines, encode, strip_prefix_ignoring_case};
use super::options::Margins;
use super::scanner;
use super::{MAX_FILE_BYTES, MAX_INCLUDE_DEPTH, MISSING_INCLUDE, Options, SourceStatement, TextKind};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::tree::OriginFlag;

/// Counted for each inclusion beside the file's size, so that tiny files reach the limit too.
const BYTES_PER_INCLUSION: usize = 512;

pub(super) struct Includes<'a> {
    path: &'a Path,
    options: &'a Options,
    margins: Margins,
    /// The path and contents of each file that was included, once.
    pub contents: Vec<(PathBuf, Vec<u8>)>,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    bytes_read: usize,
}

impl<'a> Includes<'a> {
    pub fn new(path: &'a Path, options: &'a Options, margins: Margins) -> Self {
        Includes { path, options, margins, contents: Vec::new(), open: Vec::new(), bytes_read: 0 }
    }

    pub fn expand(&mut self, statements: Vec<SourceStatement>) -> Result<Vec<SourceStatement>, Diagnostic> {
        if statements.iter().all(|s| included_name(s).is_none()) {
            return Ok(statements);
        }
        let mut expanded = Vec::with_capacity(statements.len());
        for mut statement in statements {
            let Some(name) = included_name(&statement) else {
                expanded.push(statement);
                continue;
            };
            let inner = self.read(&name, &statement)?;
            statement.kind = TextKind::Boundary;
            expanded.push(statement.clone());
            for mut included in inner.into_iter().chain([statement.clone()]) {
                included.bury(statement.span);
                included.varies_with_openmp |= statement.varies_with_openmp;
                if statement.has(OriginFlag::Conditional) {
                    included.flag(OriginFlag::Conditional);
                }
                expanded.push(included);
            }
        }
        Ok(expanded)
    }

    fn read(&mut self, name: &str, line: &SourceStatement) -> Result<Vec<SourceStatement>, Diagnostic> {
        let includer = line.file.as_ref().map_or(self.path, Path::new);
        let refuse = |message: String| Diagnostic::new(includer.display().to_string(), line.line, line.column, message);
        let path = self
            .find(name, includer)
            .ok_or_else(|| refuse(format!("cannot find the included file '{name}'{MISSING_INCLUDE}")))?;
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        if self.open.contains(&identity) {
            return Err(refuse(format!("'{name}' includes itself")));
        }
        if self.open.len() == MAX_INCLUDE_DEPTH {
            return Err(refuse(format!("included files nest deeper than the limit of {MAX_INCLUDE_DEPTH}")));
        }
        let file = path.display().to_string();
        let bytes = lines::read_file(&path)?;
        lines::check_text(&file, &bytes)?;
        self.bytes_read += bytes.len() + BYTES_PER_INCLUSION;
        if self.bytes_read > MAX_FILE_BYTES {
            return Err(refuse(format!(
                "the included files add up to more than the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        let scanned = scanner::scan(&bytes, &Lines::new(&bytes), self.margins);
        let mut statements = scanned.or_first_fault(&file)?.statements;
        for statement in &mut statements {
            statement.file = Some(file.clone());
        }
        if !self.contents.iter().any(|(known, _)| *known == path) {
            self.contents.push((path.clone(), bytes));
        }
        self.open.push(identity);
        let expanded = self.expand(statements);
        self.open.pop();
        expanded
    }

    fn find(&self, name: &str, includer: &Path) -> Option<PathBuf> {
        (self.path.parent().into_iter())
            .chain(self.options.include_dirs.iter().map(PathBuf::as_path))
            .chain(includer.parent())
            .map(|folder| folder.join(name))
            .find(|path| path.is_file())
            .or_else(|| self.options.compiler().find_file(name))
    }
}

fn included_name(statement: &SourceStatement) -> Option<String> {
    let rest = strip_prefix_ignoring_case(statement.text.as_bytes(), "include")?;
    let [open @ (b'\'' | b'"'), name @ .., close] = rest else {
        return None;
    };
    let name = encode(str::from_utf8(name).ok()?);
    (statement.kind == TextKind::Code && open == close).then(|| String::from_utf8_lossy(&name).trim_end().to_owned())
}
