//! Finds the mistakes in lisp-lib that loading on demand would hide until they are reached.

use rustc_hash::FxHashMap;

use super::compile::{Author, Note, compile};
use super::help::help;
use super::library::{Entry, Library, library};
use super::procedure::Procedure;
use super::reader::{Form, read_forms};
use super::record::{Role, keyword_index, lone_keyword};
use super::{Error, Result, Symbol, Value, ValueExt};

/// A message with file and line for each problem in the library.
pub(crate) fn library_problems() -> Result<Vec<String>> {
    let library = library()?;
    let mut problems = duplicates(library);
    for (file, text) in library.files {
        match read_forms(text, file, 1) {
            Ok(forms) => forms.iter().for_each(|form| check_form(library, form, &mut problems)),
            Err(error) => problems.push(error.message()),
        }
    }
    problems.dedup();
    problems.extend(undocumented(library));
    Ok(problems)
}

fn undocumented(library: &Library) -> impl Iterator<Item = String> {
    let lacks_doc = |entry: &&Entry| help(&entry.names()[0]).is_some_and(|help| help.doc.is_none());
    let describe = |entry: &Entry| format!("{}:{}: {} has no doc string", entry.file, entry.line, entry.name);
    library.entries.iter().filter(lacks_doc).map(describe)
}

fn duplicates(library: &Library) -> Vec<String> {
    let primitives = crate::primitives::all().map(|primitive| (primitive.name.to_string(), "a primitive".to_string()));
    let definitions = library
        .entries
        .iter()
        .flat_map(|entry| entry.names().into_iter().map(|name| (name, format!("{}:{}", entry.file, entry.line))));
    let mut places = FxHashMap::default();
    let mut problems = Vec::new();
    for (name, place) in primitives.chain(definitions) {
        if let Some(earlier) = places.insert(name.clone(), place.clone()) {
            problems.push(format!("{place}: {name} is defined twice (also {earlier})"));
        }
    }
    problems
}

fn check_form(library: &Library, form: &Form, problems: &mut Vec<String>) {
    let start = &form.start;
    let Some(entry) = library.entries.iter().find(|entry| entry.line == start.line && *entry.file == *start.file)
    else {
        return problems.push(format!("{start}: only (def... NAME forms that start a line are ever loaded"));
    };
    let notes = match compile(&form.value, form, Author::Linted) {
        Ok((_, notes)) => notes,
        Err(error) if error.message().starts_with(entry.file) => {
            return problems.push(error.message());
        }
        Err(error) => return problems.push(format!("{start}: {}", error.message())),
    };
    if let Err(error) = Symbol::intern(&entry.names()[0]).get() {
        problems.push(format!("{start}: {}", error.message()));
    }
    for (note, line) in notes {
        let problem = match note {
            Note::Uses(symbol) | Note::Calls(symbol, _) if !symbol.is_bound() => {
                symbol.get().err().map(|error| error.message())
            }
            Note::Uses(_) => None,
            Note::Calls(symbol, arguments) => {
                check_call(&symbol, &arguments).err().map(|error| error.signed(symbol.name()).message())
            }
            Note::Problem(message) => Some(message),
        };
        problems.extend(problem.map(|problem| format!("{}:{line}: {problem}", start.file)));
    }
}

fn check_call(symbol: &Symbol, arguments: &[Value]) -> Result<()> {
    // A definition that does not load is reported where it stands, and a parameter may be given a function later.
    let Some(value) = symbol.get().ok().filter(|value| !value.is_nil()) else {
        return Ok(());
    };
    let procedure = Procedure::of(&value).ok_or_else(|| Error::new("is called, but is not a procedure"))?;
    procedure.arity().check(arguments.len())?;
    let (keywords, positional) = match &*procedure {
        Procedure::Closure(closure) => {
            (&closure.group[closure.index].keywords, closure.group[closure.index].positional)
        }
        Procedure::Record(record) if matches!(record.role, Role::Make | Role::Change) => {
            (&record.kind.keywords, record.arity().least)
        }
        _ => return Ok(()),
    };
    for pair in arguments.get(positional..).filter(|_| !keywords.is_empty()).unwrap_or_default().chunks(2) {
        if pair.len() == 1 {
            return Err(lone_keyword(&pair[0]));
        }
        if pair[0].foreign().is_some_and(Symbol::is_keyword) {
            keyword_index(keywords, &pair[0], 0)?;
        }
    }
    Ok(())
}
