//! A file's text with its changed units spliced in.

use super::parallel::contain;
use super::{Error, File, Program, Result, Severity};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::export;
use crate::fortran::parse::parse;
use crate::fortran::resolve::{Resolved, resolve};
use crate::fortran::source::{self, SourceFile};
use crate::fortran::tree::Unit;

pub struct Rewritten {
    pub original: Vec<u8>,
    /// `None` when no byte differs.
    pub changed: Option<Vec<u8>>,
}

impl Rewritten {
    pub fn bytes(&self) -> &[u8] {
        self.changed.as_ref().unwrap_or(&self.original)
    }
}

impl Program {
    /// BYTES, read as FILE was.
    pub fn source(&self, file: &File, bytes: Vec<u8>) -> Result<SourceFile> {
        Ok(source::from_bytes(&file.path.given, bytes, &self.settings.options_for(&file.path))?)
    }

    /// Read the stored text again, for what is too large to keep: statements and their layouts.
    pub fn reopen(&self, file: &File) -> Result<(SourceFile, Resolved)> {
        let source = self.source(file, self.text(file)?)?;
        let resolved = resolve(&parse(&source)?, &file.modules)?;
        let mut is_same = resolved.units.len() == file.units.len();
        if !file.included.is_empty() {
            for (unit, tree) in file.units.clone().zip(&resolved.units) {
                is_same &= self.unit(unit)? == *tree;
            }
        }
        if !is_same {
            return Err(
                Diagnostic::of_file(file.path.name(), "a file that it includes has changed since it was read").into()
            );
        }
        Ok((source, resolved))
    }

    /// The file with each unit replaced by what EDITED gives for its number, if anything.
    pub fn rewrite(&self, file: &File, edited: impl Fn(usize) -> Result<Option<Unit>>) -> Result<Rewritten> {
        let edits = file.units.clone().map(edited).collect::<Result<Vec<_>>>()?;
        if edits.iter().all(Option::is_none) {
            return Ok(Rewritten { original: self.text(file)?, changed: None });
        }
        let (source, resolved) = self.reopen(file)?;
        let units: Vec<Unit> =
            edits.into_iter().zip(&resolved.units).map(|(edit, unit)| edit.unwrap_or_else(|| unit.clone())).collect();
        let bytes = export::export(&source, &resolved, &units)?;
        Ok(Rewritten { changed: (bytes != source.bytes).then_some(bytes), original: source.bytes })
    }

    /// The file with its stored edits. If they cannot be spliced in, that is a fault, and the file
    /// comes back as it was.
    pub fn rewrite_with_stored_edits(&self, file: &File) -> Result<Rewritten> {
        let mut fault = match contain(|| self.rewrite(file, |unit| self.edited_tree(unit))) {
            Ok(Err(Error::File(fault))) => fault,
            Ok(outcome) => return outcome,
            Err(panic) => Diagnostic::of_file(file.path.name(), panic),
        };
        if self.is_changed_jointly() {
            fault.message.push_str("; other files depend on the changes to this one");
            return Err(fault.into());
        }
        fault.message.push_str("; the file is left unchanged");
        self.messages.add(Severity::Fault, fault);
        self.rewrite(file, |_| Ok(None))
    }
}
