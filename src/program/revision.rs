//! A program read again with other text in some of its files. Nothing is written to the disk.

use std::collections::BTreeMap;

use super::{File, Program, Result, Severity, files};
use crate::fortran::parse::{ParsedFile, parse};
use crate::fortran::tree::Unit;

impl Program {
    /// The program in which each own file has the text that TEXT_OF gives for it. The warnings were told before.
    pub fn revised(&self, text_of: impl Fn(&File) -> Result<Vec<u8>>) -> Result<Program> {
        let own = &self.files[self.own_files()];
        let texts = own.iter().map(|file| Ok((file.path.real.clone(), text_of(file)?))).collect::<Result<_>>()?;
        let found = files::Found {
            files: own.iter().map(|file| file.path.clone()).collect(),
            common_parent: self.common_parent.clone(),
            links: self.links.clone(),
            ..Default::default()
        };
        let mut program = Program::load_found(found, self.settings.clone(), &texts)?;
        program.inputs.extend(self.inputs.iter().cloned());
        program.other_mains = self.other_mains;
        match program.messages.take().into_iter().find(|message| message.severity != Severity::Warning) {
            Some(error) => Err(error.diagnostic.into()),
            None => Ok(program),
        }
    }

    /// The text of FILE with TREES in place of the units with those numbers.
    pub fn text_with(&self, file: &File, trees: &BTreeMap<usize, Unit>) -> Result<Vec<u8>> {
        let rewritten = self.rewrite(file, |unit| Ok(trees.get(&unit).cloned()))?;
        Ok(rewritten.changed.unwrap_or(rewritten.original))
    }

    /// That text, parsed.
    pub fn parse_with(&self, file: &File, trees: &BTreeMap<usize, Unit>) -> Result<ParsedFile> {
        Ok(parse(&self.source(file, self.text_with(file, trees)?)?)?)
    }
}
