//! Loading a program: its own files, then what they need from libraries.

mod causes;
mod choice;
mod compiled;
mod defines;
mod draft;
mod reports;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

pub use choice::Main;
use choice::Reserve;
use compiled::Compiled;
use draft::{Desk, Draft, Stage};

use super::library::{GlobalName, Libraries};
use super::{File, Messages, Program, Result, Settings, Severity, SourcePath, calls, files};
use crate::fortran::resolve::Modules;
use crate::fortran::tree::{Name, UnitKind};
use crate::store::{RecordKind, Store};

impl Program {
    /// Load the files and folders at PATHS as one program. A file that cannot be loaded is left
    /// out, with an error among the program's messages.
    pub fn load(paths: &[PathBuf], settings: Settings) -> Result<Program> {
        Program::load_found(files::find_own(paths, &settings)?, settings, &BTreeMap::new())
    }

    /// TEXTS are read in place of the files with those real paths.
    pub(super) fn load_found(
        found: files::Found,
        settings: Settings,
        texts: &BTreeMap<PathBuf, Vec<u8>>,
    ) -> Result<Program> {
        let store = Arc::new(Store::new(settings.window_pages));
        let messages = Messages::default();
        found.errors.into_iter().for_each(|error| messages.add(Severity::Error, error));
        let mut libraries = Libraries::open(&settings, &found.files, &messages);
        let mut inputs: BTreeSet<PathBuf> = found.files.iter().map(|file| file.real.clone()).collect();
        inputs.extend(settings.database.iter().flat_map(|database| database.path.canonicalize()));
        inputs.extend(libraries.files().map(|file| file.real.clone()));

        let desk = Desk { settings: &settings, store: &store, no_modules: Arc::new(Modules::new([])), texts };
        let mut drafts = read(found.files, false, &desk)?;
        // A file that another includes is a part of that one, whatever its extension.
        let included = real_includes(&drafts);
        drafts.retain(|draft| !included.contains(&draft.path.real));
        let mut reserve = Reserve::set_aside(&mut drafts, &desk)?;
        let compiled = gather(&mut drafts, &mut reserve, &mut libraries, &desk)?;
        inputs.extend(included);
        inputs.extend(real_includes(&drafts));
        drafts.sort_by(|a, b| (a.library, &a.path.placed).cmp(&(b.library, &b.path.placed)));
        reports::tell(&mut drafts, &compiled, &desk, &messages)?;

        let mut program = Program {
            settings,
            store,
            messages,
            timings: Default::default(),
            common_parent: found.common_parent,
            other_mains: reserve.rivals,
            unusable_modules: reports::unusable_modules(&drafts),
            links: found.links,
            recent_names: Default::default(),
            files: Vec::new(),
            outlines: Vec::new(),
            calls: Vec::new(),
            trees: Vec::new(),
            states: Vec::new(),
            inputs,
            complete: true,
            changed_jointly: false.into(),
            spoiled: false.into(),
        };
        drafts.into_iter().for_each(|draft| program.add(draft));
        program.link()?;
        Ok(program)
    }

    fn add(&mut self, draft: Draft) {
        let (Stage::Loaded(loaded), Some(text)) = (draft.stage, draft.text) else { return };
        let first = self.size();
        for (mut outline, tree) in loaded.units {
            outline.file = self.files.len();
            self.outlines.push(outline);
            self.trees.push(tree);
            self.states.push(Default::default());
        }
        self.complete &= loaded.missing_modules.is_empty() && !loaded.modules.hides_code;
        self.files.push(File {
            path: draft.path,
            library: draft.library,
            units: first..self.size(),
            text,
            included: draft.included,
            modules: loaded.modules,
        });
    }

    /// Enter the global names in the dictionary and build the call graph.
    fn link(&mut self) -> Result<()> {
        let definitions = calls::definitions(&self.outlines);
        let mut modules = calls::Definitions::new();
        for (unit, outline) in self.outlines.iter().enumerate() {
            if outline.kind == UnitKind::Module {
                modules.entry(&outline.key).or_default().push(unit);
            }
        }
        for (key, units) in &definitions {
            self.store.define(RecordKind::GlobalName, key.as_bytes(), &postcard::to_stdvec(units)?)?;
            // What is contained twice is covered by the warning about its host.
            if !key.contains("::") {
                self.warn_of_repeats(key, units, "a call may mean either")?;
            }
        }
        for (name, units) in &modules {
            self.warn_of_repeats(
                &format!("module {name}"),
                units,
                "other files that use it know nothing of it; leave one out, or choose a program with --main",
            )?;
        }
        self.calls = calls::call_graph(&self.outlines, &definitions);
        let mains = self.outlines.iter().filter(|outline| outline.kind == UnitKind::Program).count();
        self.complete &= mains == 1 && !self.messages.failed();
        Ok(())
    }

    fn warn_of_repeats(&self, name: &str, units: &[usize], consequence: &str) -> Result<()> {
        for &repeat in &units[1..] {
            let (file, line) = (self.file_of(units[0])?.path.name(), self.outlines[units[0]].line);
            let message = format!("{name} is also defined at {file}:{line}; {consequence}");
            self.remark(Severity::Warning, repeat, self.outlines[repeat].line, &message)?;
        }
        Ok(())
    }
}

/// Add to DRAFTS the files that they need, and resolve them all. Returns the modules that have no source.
fn gather(drafts: &mut Vec<Draft>, reserve: &mut Reserve, libraries: &mut Libraries, desk: &Desk) -> Result<Compiled> {
    let mut compiled = Compiled::default();
    loop {
        let mut needed = reserve.take_modules(drafts);
        if needed.is_empty() {
            needed = read(libraries.take_providers(missing_modules(drafts))?, true, desk)?;
        }
        if needed.is_empty() {
            seek_compiled(drafts, &mut compiled, desk);
            resolve(drafts, &compiled, desk)?;
            needed = reserve.take_procedures(drafts);
        }
        if needed.is_empty() {
            let wanted = missing_procedures(drafts).cloned().map(GlobalName::Procedure).collect();
            needed = read(libraries.take_providers(wanted)?, true, desk)?;
        }
        if needed.is_empty() {
            needed = reserve.take_foreign(drafts, desk)?;
        }
        if needed.is_empty() {
            return Ok(compiled);
        }
        drafts.extend(needed);
    }
}

/// Each module that no file defines is sought with the flags of the first file that uses it.
fn seek_compiled(drafts: &[Draft], compiled: &mut Compiled, desk: &Desk) {
    let mut undefined: BTreeSet<&Name> = undefined_modules(drafts).collect();
    for draft in drafts {
        for name in draft.used_modules.iter().filter(|name| undefined.remove(name)) {
            compiled.seek(name, &desk.settings.options_for(&draft.path));
        }
    }
}

fn read(files: Vec<SourcePath>, library: bool, desk: &Desk) -> Result<Vec<Draft>> {
    desk.settings.in_parallel("reading", files, |path| Draft::read(path, library, desk))
}

/// The real paths of the files that some other file includes.
fn real_includes(drafts: &[Draft]) -> BTreeSet<PathBuf> {
    let of_draft = |draft: &'_ Draft| {
        let real = draft.included.iter().filter_map(|path| path.canonicalize().ok());
        real.filter(|path| *path != draft.path.real).collect::<Vec<_>>()
    };
    drafts.iter().flat_map(of_draft).collect()
}

/// Resolve the files that wait for modules. A module that several files define is known only
/// within each of them: nothing says which one the other files will be built with.
fn resolve(drafts: &mut [Draft], compiled: &Compiled, desk: &Desk) -> Result<()> {
    let is_waiting = |draft: &Draft| matches!(draft.stage, Stage::AwaitingModules);
    if !drafts.iter().any(is_waiting) {
        return Ok(());
    }
    let mut definers = BTreeMap::<&Name, usize>::new();
    for name in drafts.iter().flat_map(|draft| &draft.defines.modules) {
        *definers.entry(name).or_default() += 1;
    }
    let is_unrivalled = |draft: &&Draft| draft.defines.modules.iter().all(|name| definers[name] == 1);
    let unrivalled: Vec<_> = drafts.iter().filter(is_unrivalled).filter_map(|draft| draft.parsed.as_ref()).collect();
    let procedures = || drafts.iter().flat_map(|draft| &draft.defines.procedures);
    let shared = Arc::new(Modules::with_compiled(unrivalled.iter().copied(), &compiled.modules).beside(procedures()));
    let modules_of = |draft: &Draft| match &draft.parsed {
        Some(own) if !is_unrivalled(&draft) => Arc::new(
            Modules::with_compiled(unrivalled.iter().copied().chain([own]), &compiled.modules).beside(procedures()),
        ),
        _ => shared.clone(),
    };
    let modules: Vec<_> = drafts.iter().filter(|draft| is_waiting(draft)).map(modules_of).collect();
    let waiting = drafts.iter_mut().filter(|draft| is_waiting(draft)).zip(modules).collect();
    desk.settings
        .in_parallel("resolving", waiting, |(draft, modules): (&mut Draft, _)| draft.resolve(&modules, desk))?;
    Ok(())
}

fn undefined_modules(drafts: &[Draft]) -> impl Iterator<Item = &Name> {
    let defined: BTreeSet<&Name> = drafts.iter().flat_map(|draft| &draft.defines.modules).collect();
    drafts.iter().flat_map(|draft| &draft.used_modules).filter(move |name| !defined.contains(name))
}

fn missing_modules(drafts: &[Draft]) -> BTreeSet<GlobalName> {
    let used = undefined_modules(drafts);
    let from_libraries = drafts.iter().filter(|draft| draft.library).flat_map(|draft| &draft.defines.modules);
    let submodules = from_libraries.cloned().map(GlobalName::SubmodulesOf);
    used.cloned().map(GlobalName::Module).chain(submodules).collect()
}

fn missing_procedures(drafts: &[Draft]) -> impl Iterator<Item = &Name> {
    let outlines = || drafts.iter().flat_map(Draft::outlines);
    let defined: BTreeSet<&Name> = outlines().flat_map(|outline| &outline.defines).collect();
    let called = outlines().flat_map(|outline| outline.calls.iter().chain(&outline.exposes));
    called.filter(move |key| !defined.contains(key))
}
