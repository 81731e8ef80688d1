//! One file on its way into a program.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::causes;
use super::defines::Defines;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::parse::{self, ParsedFile};
use crate::fortran::resolve::{self, Modules};
use crate::fortran::source::{self, SourceFile};
use crate::fortran::tree::Name;
use crate::program::parallel::contain;
use crate::program::{Error, Outline, Result, Settings, Severity, SourcePath, put};
use crate::store::{Chain, Store};

pub(super) struct Draft {
    pub path: SourcePath,
    pub library: bool,
    /// `None` if it could not be read.
    pub text: Option<Chain>,
    pub included: Vec<PathBuf>,
    pub defines: Defines,
    pub used_modules: Vec<Name>,
    /// Kept for a file that defines modules. Others are parsed again, to save memory.
    pub parsed: Option<ParsedFile>,
    pub stage: Stage,
}

pub(super) enum Stage {
    AwaitingModules,
    Loaded(Loaded),
    Failed(Severity, Diagnostic),
}

pub(super) struct Loaded {
    pub units: Vec<(Outline, Chain)>,
    pub modules: Arc<Modules>,
    pub warnings: Vec<Diagnostic>,
    /// Variables that have no type.
    pub untyped: Vec<Name>,
    pub missing_modules: Vec<(Name, Diagnostic)>,
}

/// What every draft needs.
pub(super) struct Desk<'a> {
    pub settings: &'a Settings,
    pub store: &'a Store,
    pub no_modules: Arc<Modules>,
    /// By real path, what is read in place of a file.
    pub texts: &'a BTreeMap<PathBuf, Vec<u8>>,
}

impl Draft {
    /// Parse the file, and resolve it too if it needs nothing of the other files.
    pub fn read(path: SourcePath, library: bool, desk: &Desk) -> Result<Draft> {
        let mut draft = Draft {
            path,
            library,
            text: None,
            included: Vec::new(),
            defines: Defines::default(),
            used_modules: Vec::new(),
            parsed: None,
            stage: Stage::AwaitingModules,
        };
        draft.advance(|draft| {
            let bytes =
                desk.texts.get(&draft.path.real).cloned().map_or_else(|| source::read_file(&draft.path.given), Ok)?;
            draft.text = Some(desk.store.write_chain(&bytes)?);
            let source = source::from_bytes(&draft.path.given, bytes, &desk.settings.options_for(&draft.path))?;
            draft.included = source.included_paths();
            let parsed = parse::parse(&source)?;
            draft.defines = Defines::of(&parsed);
            draft.used_modules = parsed.used_modules.clone();
            if !draft.defines.modules.is_empty() {
                draft.parsed = Some(parsed);
            } else if !resolve::depends_on_other_files(&parsed) {
                return load(&parsed, &desk.no_modules, desk);
            }
            Ok(Stage::AwaitingModules)
        })?;
        if draft.has_failed() {
            draft.defines = Defines::apparent(&draft.bytes(desk)?);
        }
        Ok(draft)
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.stage, Stage::Failed(..))
    }

    pub fn bytes(&self, desk: &Desk) -> Result<Vec<u8>> {
        Ok(self.text.map(|text| desk.store.read_chain(text)).transpose()?.unwrap_or_default())
    }

    pub fn source(&self, desk: &Desk) -> Result<SourceFile> {
        Ok(source::from_bytes(&self.path.given, self.bytes(desk)?, &desk.settings.options_for(&self.path))?)
    }

    pub fn resolve(&mut self, modules: &Arc<Modules>, desk: &Desk) -> Result<()> {
        self.advance(|draft| match &draft.parsed {
            Some(parsed) => load(parsed, modules, desk),
            None => load(&parse::parse(&draft.source(desk)?)?, modules, desk),
        })
    }

    /// What is wrong with this file alone stays in its stage; only the store's failure is returned.
    fn advance(&mut self, step: impl FnOnce(&mut Draft) -> Result<Stage>) -> Result<()> {
        self.stage = match contain(|| step(self)) {
            Ok(Err(Error::File(error))) => Stage::Failed(Severity::Error, error),
            Ok(stage) => stage?,
            Err(panic) => Stage::Failed(Severity::Fault, Diagnostic::of_file(self.path.name(), panic)),
        };
        Ok(())
    }

    pub fn outlines(&self) -> impl Iterator<Item = &Outline> {
        let units = match &self.stage {
            Stage::Loaded(loaded) => &loaded.units[..],
            _ => &[],
        };
        units.iter().map(|(outline, _)| outline)
    }
}

fn load(parsed: &ParsedFile, modules: &Arc<Modules>, desk: &Desk) -> Result<Stage> {
    let resolved = resolve::resolve(parsed, modules)?;
    let units = (resolved.units.iter().zip(&resolved.layouts.units))
        .map(|(unit, layout)| Ok((Outline::of(unit, layout, &resolved.units), put(desk.store, unit)?)));
    Ok(Stage::Loaded(Loaded {
        units: units.collect::<Result<_>>()?,
        modules: modules.clone(),
        untyped: causes::untyped_names(&resolved.units),
        warnings: resolved.warnings,
        missing_modules: resolved.missing_modules,
    }))
}
