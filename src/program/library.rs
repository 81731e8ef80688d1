//! Source libraries: finding the files that define a global name.

use std::collections::{BTreeMap, BTreeSet};

use super::parallel::contain;
use super::{Messages, Outline, Result, Settings, Severity, SourcePath, files};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::parse::parse;
use crate::fortran::resolve::{Modules, resolve};
use crate::fortran::source::{self, TextKind};
use crate::fortran::tree::Name;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GlobalName {
    Procedure(Name),
    Module(Name),
    SubmodulesOf(Name),
}

/// What a name follows in a statement that defines it, once blanks are gone.
const DEFINING_WORDS: [&str; 5] = ["subroutine", "function", "entry", "module", "submodule("];

pub(super) struct Libraries<'a> {
    settings: &'a Settings,
    /// `None` once it has been handed out.
    files: Vec<Option<SourcePath>>,
    /// For each name, the files that seem to define it. Made at the first search, without parsing.
    index: Option<BTreeMap<Name, Vec<usize>>>,
    sought: BTreeSet<GlobalName>,
}

impl<'a> Libraries<'a> {
    /// The program's OWN files are left out, should they lie in a library's folder. The other files of its
    /// build count as a library.
    pub fn open(settings: &'a Settings, own: &[SourcePath], messages: &Messages) -> Libraries<'a> {
        let mut found = files::find(&settings.libraries, settings.skipped.as_deref());
        if let Some(database) = &settings.database {
            found.files.retain(|file| database.compilations(&file.real).is_empty());
            found.files.extend(database.sources());
        }
        found.errors.into_iter().for_each(|error| messages.add(Severity::Error, error));
        let own: BTreeSet<_> = own.iter().map(|file| &file.real).collect();
        let files = found.files.into_iter().filter(|file| !own.contains(&file.real)).map(Some).collect();
        Libraries { settings, files, index: None, sought: BTreeSet::new() }
    }

    pub fn files(&self) -> impl Iterator<Item = &SourcePath> {
        self.files.iter().flatten()
    }

    /// Hand out the files that define one of WANTED. One that seems to, but cannot be parsed, is
    /// among them, so that its error is reported.
    pub fn take_providers(&mut self, mut wanted: BTreeSet<GlobalName>) -> Result<Vec<SourcePath>> {
        wanted.retain(|name| self.sought.insert(name.clone()));
        if wanted.is_empty() || self.files.is_empty() {
            return Ok(Vec::new());
        }
        let index = match &mut self.index {
            Some(index) => index,
            absent => absent.insert(build_index(&self.files, self.settings)?),
        };
        let candidates: BTreeSet<usize> =
            wanted.iter().filter_map(|name| index.get(name.spelling())).flatten().copied().collect();
        let candidates = candidates.into_iter().filter_map(|number| Some((number, self.files[number].as_ref()?)));
        let providers = self.settings.in_parallel("searching libraries", candidates.collect(), |(number, file)| {
            let provides = match contain(|| defined_names(file, &self.settings.options_for(file))) {
                Ok(Ok(names)) => names.iter().any(|name| wanted.contains(name)),
                _ => true,
            };
            Ok(provides.then_some(number))
        })?;
        Ok(providers.into_iter().flatten().filter_map(|number| self.files[number].take()).collect())
    }
}

impl GlobalName {
    fn spelling(&self) -> &str {
        let (GlobalName::Procedure(name) | GlobalName::Module(name) | GlobalName::SubmodulesOf(name)) = self;
        name.split(':').next().unwrap_or(name)
    }
}

fn build_index(files: &[Option<SourcePath>], settings: &Settings) -> Result<BTreeMap<Name, Vec<usize>>> {
    let names = settings.in_parallel("indexing libraries", files.iter().collect(), |file| {
        Ok(file.as_ref().map(|file| apparent_names(file, &settings.options_for(file))).unwrap_or_default())
    })?;
    let mut index = BTreeMap::<Name, Vec<usize>>::new();
    for (number, names) in names.into_iter().enumerate() {
        names.into_iter().for_each(|name| index.entry(name).or_default().push(number));
    }
    Ok(index)
}

/// At least the global names that the file defines. Of an unreadable file, only its name is known.
fn apparent_names(file: &SourcePath, options: &source::Options) -> BTreeSet<Name> {
    let Ok(source) = source::read(&file.given, options) else {
        return file.given.file_stem().map(|stem| stem.to_string_lossy().to_lowercase()).into_iter().collect();
    };
    let mut names = BTreeSet::new();
    for statement in source.statements.iter().filter(|statement| statement.kind == TextKind::Code) {
        let text = statement.text.to_ascii_lowercase();
        for (start, word) in DEFINING_WORDS.iter().flat_map(|word| text.match_indices(word)) {
            let rest = text[start + word.len()..].bytes();
            names.insert(rest.take_while(|&byte| source::is_word_byte(byte)).map(char::from).collect());
        }
    }
    names
}

fn defined_names(file: &SourcePath, options: &source::Options) -> Result<Vec<GlobalName>, Diagnostic> {
    let parsed = parse(&source::read(&file.given, options)?)?;
    let units = resolve(&parsed, &Modules::new([&parsed]))?.units;
    let procedures = units.iter().flat_map(|unit| Outline::of(unit, &Default::default(), &[]).defines);
    let mut names: Vec<_> = procedures.map(GlobalName::Procedure).collect();
    for module in &parsed.defined_modules {
        names.push(GlobalName::Module(module.clone()));
        names.extend(module.split_once(':').map(|(ancestor, _)| GlobalName::SubmodulesOf(ancestor.into())));
    }
    Ok(names)
}
