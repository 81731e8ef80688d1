//! The messages about loading, with one for each cause.

use std::collections::{BTreeMap, BTreeSet};

use super::compiled::Compiled;
use super::draft::{Desk, Draft, Stage};
use super::{Main, causes};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::source::{MISSING_INCLUDE, Options};
use crate::fortran::tree::Name;
use crate::program::{Compilation, Messages, Result, Severity};

pub(super) fn tell(drafts: &mut [Draft], compiled: &Compiled, desk: &Desk, messages: &Messages) -> Result<()> {
    let troubled = drafts.iter_mut().filter(|draft| causes::is_troubled(draft)).collect();
    desk.settings.in_parallel("reading", troubled, |draft| causes::name_likely_cause(draft, desk))?;
    tell_failures(drafts, messages);
    let of_files = drafts.iter().flat_map(|draft| match &draft.stage {
        Stage::Loaded(loaded) => loaded.warnings.clone(),
        _ => Vec::new(),
    });
    let warnings = of_files.chain(missing_modules(drafts, compiled)).chain(several_compilations(drafts, desk));
    warnings.for_each(|warning| messages.add(Severity::Warning, warning));
    Ok(())
}

/// An included file that is missing is told of once, however many files need it.
fn tell_failures(drafts: &[Draft], messages: &Messages) {
    let mut lacking = BTreeMap::<&str, (&Diagnostic, Vec<String>)>::new();
    for draft in drafts {
        match &draft.stage {
            Stage::Failed(_, error) if error.message.ends_with(MISSING_INCLUDE) => {
                lacking.entry(&error.message).or_insert((error, Vec::new())).1.push(draft.path.name());
            }
            Stage::Failed(severity, error) => messages.add(*severity, error.clone()),
            _ => {}
        }
    }
    for (error, files) in lacking.into_values() {
        let message = format!("{}{}", error.message, likewise(&files[1..]));
        messages.add(Severity::Error, Diagnostic { message, ..error.clone() });
    }
}

/// The end of a message that also holds for the OTHERS.
fn likewise(others: &[String]) -> String {
    const SHOWN: usize = 3;
    match others.len() {
        0 => String::new(),
        1..=SHOWN => format!(" (the same in {})", others.join(", ")),
        count => format!(" (the same in {} and {} more)", others[..SHOWN].join(", "), count - SHOWN),
    }
}

/// The modules that were given and that other files cannot use, each with what the user must do. That has had its
/// message: the file has an error, or defines a module that another file does too.
pub(super) fn unusable_modules(drafts: &[Draft]) -> BTreeMap<Name, String> {
    let mut definers = BTreeMap::<&Name, usize>::new();
    drafts.iter().flat_map(|draft| &draft.defines.modules).for_each(|name| *definers.entry(name).or_default() += 1);
    let mut unusable = BTreeMap::new();
    for draft in drafts {
        let way_out = match draft.defines.modules.iter().find(|name| definers[name] > 1) {
            Some(name) => format!("give only one of the files that define module {name}"),
            None if draft.has_failed() => format!("mend the error in {}", draft.path.name()),
            None => continue,
        };
        unusable.extend(draft.defines.modules.iter().map(|name| (name.clone(), way_out.clone())));
    }
    unusable
}

/// Each that was not given, at its first use.
fn missing_modules(drafts: &[Draft], compiled: &Compiled) -> Vec<Diagnostic> {
    let mut told: BTreeSet<Name> = unusable_modules(drafts).into_keys().collect();
    let missing = drafts.iter().flat_map(|draft| match &draft.stage {
        Stage::Loaded(loaded) => &loaded.missing_modules[..],
        _ => &[],
    });
    missing
        .filter(|(name, _)| told.insert(name.clone()))
        .map(|(name, place)| compiled.warning(name, place.clone()))
        .collect()
}

/// That the build compiles files in ways that differ in meaning, unless the user has named the way to take.
fn several_compilations(drafts: &[Draft], desk: &Desk) -> Option<Diagnostic> {
    let database = desk.settings.database.as_ref()?;
    // Each target has a folder of its own for modules, so folders tell nothing.
    let meaning = |way: &Compilation| Options { include_dirs: Vec::new(), ..Options::default().with_flags(&way.flags) };
    let is_named =
        |draft: &Draft| matches!(&desk.settings.main, Main::Named(name) if draft.path.target() == Some(name));
    let varies = |draft: &&Draft| {
        let ways = database.compilations(&draft.path.real);
        !is_named(draft) && ways.iter().any(|way| meaning(way) != meaning(&ways[0]))
    };
    let mut varying = drafts.iter().filter(varies);
    let first = &varying.next()?.path;
    let others = likewise(&varying.map(|draft| draft.path.name()).collect::<Vec<_>>());
    let way = first.target().map_or("its first".into(), |target| format!("those of {target}; --main takes a target"));
    let message = format!("the build compiles it with different flags{others}, and the result holds only for {way}");
    Some(Diagnostic::of_file(first.name(), message))
}
