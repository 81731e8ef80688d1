//! Choosing one main program of several, and the files that it reaches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::draft::{Desk, Draft, Stage};
use super::{missing_procedures, undefined_modules};
use crate::fortran::resolve::is_recent_intrinsic;
use crate::fortran::source;
use crate::fortran::tree::{Name, UnitKind};
use crate::program::{Error, Result, Settings, SourcePath};

/// Which main program is taken.
#[derive(Clone, Debug, Default)]
pub enum Main {
    #[default]
    All,
    /// It is an error if there are several.
    Only,
    Named(String),
}

/// What a file may be taken for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Module(Name),
    Procedure(Name),
    /// The initial values of a COMMON block.
    Data(Name),
}

/// The files that the main program has not been found to reach.
#[derive(Default)]
pub(super) struct Reserve {
    drafts: Vec<Draft>,
    main: Option<SourcePath>,
    /// How many main programs are left out.
    pub rivals: usize,
}

impl Reserve {
    /// Leave in DRAFTS only the main program that is asked for, and the files of its target.
    pub fn set_aside(drafts: &mut Vec<Draft>, desk: &Desk) -> Result<Reserve> {
        let choices = choices(drafts, desk.settings);
        let (number, target) = match &desk.settings.main {
            Main::Only if choices.iter().any(|choice| choice.draft != choices[0].draft) => {
                return Err(listing("there are several main programs", &choices.iter().collect::<Vec<_>>()));
            }
            Main::All | Main::Only => return Ok(Reserve::default()),
            Main::Named(name) => {
                choose(name, &choices).map(|choice| (choice.draft, choice.target.map(String::from)))?
            }
        };
        if let (Some(database), Some(target)) = (&desk.settings.database, &target) {
            let changed = drafts.iter_mut().filter(|draft| draft.path.target() != Some(target));
            let changed =
                changed.filter_map(|draft| Some((database.compilation_for(&draft.path.real, target)?, draft)));
            desk.settings.in_parallel("reading", changed.collect(), |(compilation, draft)| {
                let path = SourcePath { compilation: Some(compilation.clone()), ..draft.path.clone() };
                Draft::read(path, false, desk).map(|again| *draft = again)
            })?;
        }
        let main = drafts.remove(number);
        let (rivals, others): (Vec<_>, Vec<_>) = drafts.drain(..).partition(|draft| draft.defines.main.is_some());
        let (linked, others) =
            others.into_iter().partition(|draft| target.is_some() && draft.path.target() == target.as_deref());
        let reserve = Reserve { drafts: others, main: Some(main.path.clone()), rivals: rivals.len() };
        *drafts = linked;
        drafts.push(main);
        Ok(reserve)
    }

    /// The files that define the modules which TAKEN use, and the submodules of those that they define.
    pub fn take_modules(&mut self, taken: &[Draft]) -> Vec<Draft> {
        let defined: BTreeSet<&str> = taken.iter().flat_map(|draft| &draft.defines.modules).map(Name::as_str).collect();
        let extends = |name: &&Name| name.split_once(':').is_some_and(|(ancestor, _)| defined.contains(ancestor));
        let offered = self.drafts.iter().flat_map(|draft| &draft.defines.modules);
        let submodules = offered.filter(extends).filter(|name| !defined.contains(name.as_str()));
        // Like a module, a procedure that has the name of a recent intrinsic changes what names mean.
        let intrinsics = |draft: &Draft| -> Vec<Need> {
            let names = draft.defines.procedures.iter().filter(|name| is_recent_intrinsic(name));
            names.cloned().map(Need::Procedure).collect()
        };
        let replaced: Vec<Need> = taken.iter().flat_map(intrinsics).collect();
        let rivals = self.drafts.iter().flat_map(intrinsics).filter(|need| !replaced.contains(need));
        let needs = undefined_modules(taken).chain(submodules).cloned().map(Need::Module).chain(rivals).collect();
        self.take(&needs, |draft| {
            draft.defines.modules.iter().cloned().map(Need::Module).chain(intrinsics(draft)).collect()
        })
    }

    /// The files that define the procedures which TAKEN call, or the values in their COMMON blocks.
    pub fn take_procedures(&mut self, taken: &[Draft]) -> Vec<Draft> {
        let is_initialized: BTreeSet<Need> = taken.iter().flat_map(data_in).collect();
        let commons = taken.iter().flat_map(Draft::outlines).flat_map(|outline| &outline.commons);
        let data = commons.cloned().chain([Name::new()]).map(Need::Data);
        let data = data.filter(|need| !is_initialized.contains(need));
        let needs = missing_procedures(taken).cloned().map(Need::Procedure).chain(data).collect();
        self.take(&needs, |draft| {
            draft.defines.procedures.iter().cloned().map(Need::Procedure).chain(data_in(draft)).collect()
        })
    }

    /// The files whose procedures may be reached by the names that the linker knows: from the build's C files,
    /// through an interface with BIND(C), or as the error handler of LAPACK.
    pub fn take_foreign(&mut self, taken: &[Draft], desk: &Desk) -> Result<Vec<Draft>> {
        if self.drafts.is_empty() || missing_procedures(taken).next().is_none() {
            return Ok(Vec::new());
        }
        let mut names = BTreeSet::from([Name::from("xerbla")]);
        for companion in desk.settings.database.iter().flat_map(|database| &database.companions) {
            let text = std::fs::read(&companion.file).unwrap_or_default();
            names.extend(source::words(&text).map(|(_, word)| word.trim_end_matches('_').to_lowercase()));
        }
        for draft in taken {
            names.extend(binding_labels(&draft.bytes(desk)?));
        }
        let defined: BTreeSet<&Name> = taken.iter().flat_map(|draft| &draft.defines.procedures).collect();
        let needs = names.into_iter().filter(|name| !defined.contains(name)).map(Need::Procedure).collect();
        Ok(self.take(&needs, |draft| {
            let labels = binding_labels(&draft.bytes(desk).unwrap_or_default());
            draft.defines.procedures.iter().cloned().chain(labels).map(Need::Procedure).collect()
        }))
    }

    /// Of the files that OFFER what one of NEEDS asks for, those nearest to the main program's.
    fn take(&mut self, needs: &BTreeSet<Need>, offers: impl Fn(&Draft) -> Vec<Need>) -> Vec<Draft> {
        let Some(main) = &self.main else { return Vec::new() };
        let nearness = |draft: &Draft| draft.path.placed.iter().zip(&main.placed).take_while(|(a, b)| a == b).count();
        let mut providers = BTreeMap::<Need, Vec<usize>>::new();
        for (number, draft) in self.drafts.iter().enumerate() {
            for need in offers(draft).into_iter().filter(|need| needs.contains(need)) {
                providers.entry(need).or_default().push(number);
            }
        }
        let mut chosen = BTreeSet::new();
        for numbers in providers.values() {
            let nearest = numbers.iter().map(|&number| nearness(&self.drafts[number])).max();
            chosen.extend(numbers.iter().filter(|&&number| Some(nearness(&self.drafts[number])) == nearest).copied());
        }
        chosen.into_iter().rev().map(|number| self.drafts.remove(number)).collect()
    }
}

/// The blocks that the file's BLOCK DATA units set. Until they are known, one with no name stands for them.
fn data_in(draft: &Draft) -> Vec<Need> {
    if draft.defines.block_data && !matches!(draft.stage, Stage::Loaded(_)) {
        return vec![Need::Data(Name::new())];
    }
    let units = draft.outlines().filter(|outline| outline.kind == UnitKind::BlockData);
    units.flat_map(|outline| &outline.commons).cloned().map(Need::Data).collect()
}

/// The names and labels of the procedures in TEXT that have BIND(C).
fn binding_labels(text: &[u8]) -> Vec<Name> {
    static BOUND: LazyLock<Regex> = LazyLock::new(|| {
        let label = r#"(?:\s*,[\s&]*name\s*=[\s&]*["'](\w+))?"#;
        let pattern = format!(r"(?i-u)(?:subroutine|function)\s+(\w+)(?:[^\n]|&\s*\n)*?bind\s*\(\s*c{label}");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let labels = BOUND.captures_iter(text).filter_map(|found| found.get(2).or(found.get(1)));
    labels.map(|label| source::latin1(label.as_bytes()).trim_end_matches('_').to_lowercase()).collect()
}

/// A main program, as it is compiled for one target.
struct Choice<'a> {
    draft: usize,
    program: &'a str,
    line: u32,
    path: &'a SourcePath,
    target: Option<&'a str>,
}

fn choices<'a>(drafts: &'a [Draft], settings: &'a Settings) -> Vec<Choice<'a>> {
    let mut all = Vec::new();
    for (draft, Draft { defines, path, .. }) in drafts.iter().enumerate() {
        let Some((program, line)) = &defines.main else { continue };
        let compilations = settings.database.iter().flat_map(|database| database.compilations(&path.real));
        let mut targets: Vec<_> = compilations.map(|compilation| compilation.target.as_deref()).collect();
        targets.dedup();
        targets.resize(targets.len().max(1), None);
        all.extend(targets.into_iter().map(|target| Choice { draft, program, line: *line, path, target }));
    }
    all
}

/// NAME is that of a target, of a program or of its file, in that order.
fn choose<'a>(name: &str, choices: &'a [Choice<'a>]) -> Result<&'a Choice<'a>> {
    let real = Path::new(name).canonicalize().ok();
    let tests: [&dyn Fn(&Choice) -> bool; 4] = [
        &|choice| choice.target == Some(name),
        &|choice| choice.program.eq_ignore_ascii_case(name),
        &|choice| Some(&choice.path.real) == real.as_ref(),
        &|choice| choice.path.placed.ends_with(name) || choice.path.placed.with_extension("").ends_with(name),
    ];
    let passing = tests.map(|test| choices.iter().filter(|choice| test(choice)).collect::<Vec<_>>());
    match passing.iter().find(|found| !found.is_empty()) {
        Some(found) if found.iter().all(|choice| choice.draft == found[0].draft) => Ok(found[0]),
        Some(found) => Err(listing(&format!("several main programs are called {name}"), found)),
        None if choices.is_empty() => Err(Error::Choice(format!("there is no main program, so none is called {name}"))),
        None => Err(listing(&format!("no main program is called {name}"), &choices.iter().collect::<Vec<_>>())),
    }
}

/// PROBLEM, and for each of CHOICES an option that takes it.
fn listing(problem: &str, choices: &[&Choice]) -> Error {
    let option = |choice: &Choice| {
        let is_its_own = |name: &&str| {
            let rivals = choices.iter().filter(|other| other.draft != choice.draft);
            rivals.into_iter().all(|other| other.target != Some(name) && other.program != *name)
        };
        let name = choice.target.into_iter().chain([choice.program]).find(is_its_own);
        let name = name.map_or_else(|| choice.path.name(), String::from);
        shlex::try_quote(&name).map_or(name.clone(), String::from)
    };
    let options: Vec<String> = choices.iter().map(|choice| option(choice)).collect();
    let width = options.iter().map(String::len).max().unwrap_or(0);
    let lines = options.iter().zip(choices).map(|(option, choice)| {
        format!("\n  --main {option:width$}  program {} at {}:{}", choice.program, choice.path.name(), choice.line)
    });
    Error::Choice(format!("{problem}; choose one:{}", lines.collect::<String>()))
}
