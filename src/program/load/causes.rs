//! The likely cause of a file's messages: the wrong source form, a stray `!$` line or macros that are not defined.

use std::collections::BTreeSet;

use super::draft::{Desk, Draft, Stage};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::parse::{NOT_UNDERSTOOD, parse};
use crate::fortran::source::{self, Options, SourceFile, SourceForm, SourceStatement, TextKind};
use crate::fortran::symbol::{Class, Symbol};
use crate::fortran::tree::{Name, OriginFlag, Unit, UnitAttribute};
use crate::program::{Result, Severity, contain};

/// Each of so many `!$` lines, the nearest to an error, is tried as its cause.
const MOST_SUSPECTS: usize = 40;

/// The variables that have no type though every declaration was understood, which no compiler takes.
pub(super) fn untyped_names(units: &[Unit]) -> Vec<Name> {
    let is_untyped = |symbol: &&Symbol| symbol.class == Class::Variable && symbol.data_type.is_none();
    let understood = units.iter().filter(|unit| !unit.attributes.contains(&UnitAttribute::OpaqueDeclarations));
    understood.flat_map(|unit| &unit.symbols).filter(is_untyped).map(|symbol| symbol.name.clone()).collect()
}

pub(super) fn is_troubled(draft: &Draft) -> bool {
    match &draft.stage {
        Stage::Loaded(loaded) => !loaded.untyped.is_empty() || loaded.warnings.iter().any(is_not_understood),
        Stage::Failed(severity, error) => *severity == Severity::Error && error.line > 0,
        Stage::AwaitingModules => false,
    }
}

fn is_not_understood(warning: &Diagnostic) -> bool {
    warning.message.starts_with(NOT_UNDERSTOOD)
}

/// Reword the messages of DRAFT. Nothing else about it changes.
pub(super) fn name_likely_cause(draft: &mut Draft, desk: &Desk) -> Result<()> {
    let (options, bytes) = (desk.settings.options_for(&draft.path), draft.bytes(desk)?);
    let read = |options: &Options| source::from_bytes(&draft.path.given, bytes.clone(), options).ok();
    let other_form = || {
        let is_fixed = options.form_of(&draft.path.given)? == SourceForm::Fixed;
        let (form, name) = if is_fixed { (SourceForm::Free, "free") } else { (SourceForm::Fixed, "fixed") };
        let is_clean = is_clean(&read(&Options { form: Some(form), ..options.clone() })?);
        is_clean.then(|| format!("the file seems to be in {name} form; if so, give --form {name}"))
    };
    let source = read(&options);
    match &mut draft.stage {
        Stage::Failed(_, error) if source.as_ref().is_some_and(is_clean) || error.message.contains("--f") => {}
        Stage::Failed(_, error) => {
            if let Some(stray) = source.as_ref().and_then(|source| stray_conditional(source, error)) {
                *error = stray;
            } else if let Some(cause) = other_form().or_else(|| Macros::in_failure(source.as_ref()?, error)) {
                error.message = format!("{}; {cause}", error.message);
            }
        }
        Stage::Loaded(loaded) => {
            let (mut unread, others): (Vec<_>, Vec<_>) = loaded.warnings.drain(..).partition(is_not_understood);
            if let Some(cause) = unread.first().and_then(|_| other_form()) {
                unread.truncate(1);
                unread[0].message = format!("{}; {cause}", unread[0].message);
            } else if let Some(source) = &source {
                unread = Macros::new(source, &unread).reword(unread, &loaded.untyped);
            }
            loaded.warnings = [unread, others].concat();
        }
        Stage::AwaitingModules => {}
    }
    Ok(())
}

fn is_clean(source: &SourceFile) -> bool {
    contain(|| parse(source).is_ok_and(|parsed| !parsed.warnings().iter().any(is_not_understood))).unwrap_or(false)
}

/// The line behind `!$` without which the file has no ERROR.
fn stray_conditional(source: &SourceFile, error: &Diagnostic) -> Option<Diagnostic> {
    let is_conditional = |statement: &SourceStatement| statement.has(OriginFlag::Conditional);
    let parses_without = |is_dropped: &dyn Fn(&SourceStatement) -> bool| {
        let mut rest = source.clone();
        rest.statements.retain(|statement| !is_dropped(statement));
        contain(|| parse(&rest).is_ok()).unwrap_or(false)
    };
    let mut suspects: Vec<_> = source.statements.iter().filter(|statement| is_conditional(statement)).collect();
    if suspects.is_empty() || !parses_without(&is_conditional) {
        return None;
    }
    suspects.sort_by_key(|statement| statement.line.abs_diff(error.line));
    let alone = suspects.iter().take(MOST_SUSPECTS).find(|suspect| parses_without(&|other| other == **suspect));
    let stray = alone.unwrap_or(&suspects[0]);
    let message = "this line behind !$ is code in an OpenMP build, and does not fit the constructs around it; \
                   delete it, or make it a plain comment";
    Some(Diagnostic::new(stray.file.as_ref().unwrap_or(&source.path), stray.line, stray.column, message))
}

/// Tells which words of a file look like macros that nothing has defined.
struct Macros<'a> {
    source: &'a SourceFile,
    /// The words of the statements that were understood, as they are written.
    known: BTreeSet<&'a str>,
}

impl<'a> Macros<'a> {
    fn new(source: &'a SourceFile, unread: &[Diagnostic]) -> Macros<'a> {
        let understood = code(source).filter(|statement| !unread.iter().any(|place| is_at(statement, place)));
        Macros { source, known: understood.flat_map(words).collect() }
    }

    fn in_failure(source: &'a SourceFile, error: &Diagnostic) -> Option<String> {
        let macros = Macros::new(source, std::slice::from_ref(error));
        let names = Some(macros.suspects_at(error)).filter(|names| !names.is_empty());
        let names = names.unwrap_or_else(|| tested_in_vain(source));
        (!names.is_empty()).then(|| macros.advice(names))
    }

    /// No name of Fortran starts with an underscore. Capitals stand out only among small letters.
    fn suspects_at(&self, place: &Diagnostic) -> BTreeSet<&'a str> {
        let has_small_letters = self.known.iter().any(|word| !is_in_capitals(word));
        let is_known = |word: &str| self.known.iter().any(|known| known.eq_ignore_ascii_case(word));
        let stands_out = |word: &str| {
            self.source.preprocessed.is_some() && is_in_capitals(word) && (has_small_letters || word.contains('_'))
        };
        let written = code(self.source).filter(|statement| is_at(statement, place)).flat_map(words);
        written.filter(|word| word.starts_with('_') || stands_out(word) && !is_known(word)).collect()
    }

    /// One warning in place of all of UNREAD that macros explain, and for the UNTYPED names in capitals.
    fn reword(&self, unread: Vec<Diagnostic>, untyped: &[Name]) -> Vec<Diagnostic> {
        let (explained, mut others): (Vec<_>, Vec<_>) =
            unread.into_iter().partition(|place| !self.suspects_at(place).is_empty());
        let mut names: BTreeSet<&str> = explained.iter().flat_map(|place| self.suspects_at(place)).collect();
        let mut first = explained.into_iter().next();
        for statement in code(self.source) {
            for word in words(statement).filter(|word| is_in_capitals(word) && untyped.contains(&word.to_lowercase())) {
                let file = statement.file.as_ref().unwrap_or(&self.source.path);
                first.get_or_insert_with(|| Diagnostic::new(file, statement.line, 0, format!("{word} has no type")));
                names.insert(word);
            }
        }
        let advised =
            |first: Diagnostic| Diagnostic { message: format!("{}; {}", first.message, self.advice(names)), ..first };
        others.extend(first.map(advised));
        others
    }

    fn advice(&self, names: BTreeSet<&str>) -> String {
        let (what, them) = if names.len() == 1 { ("a macro that is", "it") } else { ("macros that are", "them") };
        let preprocessor = if self.source.preprocessed.is_some() { "" } else { " and --fflags -cpp" };
        let names = Vec::from_iter(names).join(", ");
        format!("{names} may be {what} not defined: give {them} with -D{preprocessor}, or use --compile-commands")
    }
}

/// The macros that are tested by the conditionals with several branches of which none was taken.
fn tested_in_vain(source: &SourceFile) -> BTreeSet<&str> {
    let conditionals = source.preprocessed.iter().flat_map(|preprocessed| &preprocessed.conditionals);
    let in_vain = conditionals.filter(|conditional| {
        conditional.within.is_none()
            && conditional.branches.len() > 1
            && conditional.branches.iter().all(|branch| !branch.taken)
    });
    let lines = in_vain.flat_map(|conditional| &conditional.branches).flat_map(|branch| branch.lines.clone());
    let tested = lines.flat_map(|line| source::words(&source.bytes[source.lines.range(line)]).skip(1));
    tested.map(|(_, word)| word).filter(|word| *word != "defined" && !source.is_macro(word)).collect()
}

fn code(source: &SourceFile) -> impl Iterator<Item = &SourceStatement> {
    source.statements.iter().filter(|statement| statement.kind == TextKind::Code)
}

fn is_at(statement: &SourceStatement, place: &Diagnostic) -> bool {
    (statement.line, statement.column) == (place.line, place.column)
        && statement.file.as_ref().is_none_or(|file| *file == place.file)
}

/// The words of a statement, up to its first character constant.
fn words(statement: &SourceStatement) -> impl Iterator<Item = &str> {
    let text = statement.text.split(['\'', '"']).next().unwrap_or_default();
    let cuts = || statement.breaks.iter().map(|&offset| offset as usize).filter(|&offset| offset < text.len());
    let pieces = [0].into_iter().chain(cuts()).zip(cuts().chain([text.len()]));
    let pieces = pieces.filter_map(|(start, end)| text.get(start..end));
    // The kind of a constant such as `1._wp` is no name.
    let is_kind = |piece: &str, at: usize| piece[at..].starts_with('_') && piece[..at].ends_with('.');
    pieces
        .flat_map(move |piece| source::words(piece.as_bytes()).filter(move |(at, _)| !is_kind(piece, *at)))
        .map(|(_, word)| word)
}

fn is_in_capitals(word: &str) -> bool {
    word.len() > 1 && !word.bytes().any(|byte| byte.is_ascii_lowercase())
}
