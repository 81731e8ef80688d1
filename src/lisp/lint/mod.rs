//! Finds the mistakes in lisp-lib that loading on demand would hide until they are reached.

mod layers;

use rustc_hash::FxHashMap;

use super::compile::{Author, Note, compile};
use super::examples::has_example;
use super::help::{global_names, help, is_public};
use super::library::{Entry, Library, library};
use super::procedure::Procedure;
use super::reader::read_forms;
use super::record::{Role, keyword_index, lone_keyword};
use super::{Error, IntoLisp, ListExt, Result, Symbol, Value, ValueExt, list, symbol, symbol_name, thread};

/// What a form of the library refers to.
struct Definition {
    entry: &'static Entry,
    /// The globals that it uses once macros are expanded, each with the line of its first use.
    uses: Vec<(String, u32)>,
    quoted: Vec<String>,
}

/// A message with file and line for each problem in the library.
pub(crate) fn library_problems() -> Result<Vec<String>> {
    let library = library()?;
    let mut problems = duplicates(library);
    problems.extend(stray_forms(library));
    let definitions: Vec<_> = library.entries.iter().map(|entry| check_definition(entry, &mut problems)).collect();
    problems.dedup();
    problems.extend(undocumented(library));
    problems.extend(hidden_examples());
    problems.extend(layers::export_problems(library));
    problems.extend(layers::hook_problems(library));
    problems.extend(layers::layer_problems(library, &definitions).unwrap_or_else(|error| vec![error.message()]));
    Ok(problems)
}

/// `(NAME HEAD FILE (USED-NAME...))` for each definition. A record's names go by the record's own.
pub(crate) fn library_references() -> Result<Value> {
    let library = library()?;
    let listed = |entry: &Entry| if entry.head == "defphase" { symbol(&entry.names()[0]) } else { symbol(entry.name) };
    Ok(list(library.entries.iter().map(|entry| {
        let mut used: Vec<Value> = Vec::new();
        for other in check_definition(entry, &mut Vec::new()).uses.iter().filter_map(|(name, _)| library.entry(name)) {
            let name = listed(other);
            if !used.iter().any(|known| known.address() == name.address()) {
                used.push(name);
            }
        }
        list([listed(entry), symbol(entry.head), entry.file.into_lisp(), used.into_lisp()])
    })))
}

fn stray_forms(library: &Library) -> Vec<String> {
    let mut problems = Vec::new();
    for file in &library.files {
        let entries = library.entries.iter().chain(&library.declarations).filter(|entry| entry.file == file.path);
        let lines: Vec<u32> = entries.map(|entry| entry.line).collect();
        match read_forms(file.text, file.path, 1) {
            Ok(forms) => problems.extend(
                (forms.iter().filter(|form| !lines.contains(&form.start.line)))
                    .map(|form| format!("{}: only (def... NAME forms that start a line are ever loaded", form.start)),
            ),
            Err(error) => problems.push(error.message()),
        }
    }
    problems
}

/// An example is written for users, and runs as their code.
fn hidden_examples() -> impl Iterator<Item = String> {
    global_names().into_iter().filter(|name| !is_public(name)).filter_map(|name| {
        let help = help(&name).filter(|help| help.doc.as_deref().is_some_and(has_example))?;
        Some(format!("{}: {name} has an example, but no exports.lisp lists it as :public", help.place()))
    })
}

fn undocumented(library: &Library) -> impl Iterator<Item = String> {
    let lacks_doc = |entry: &&Entry| help(&entry.names()[0]).is_some_and(|help| help.doc.is_none());
    let describe = |entry: &Entry| format!("{}:{}: {} has no doc string", entry.file, entry.line, entry.name);
    library.entries.iter().filter(lacks_doc).map(describe)
}

fn duplicates(library: &Library) -> Vec<String> {
    let primitives = thread::primitives().map(|primitive| (primitive.name.to_string(), "a primitive".to_string()));
    let definitions = library
        .entries
        .iter()
        .filter(|entry| entry.head != "defanswer")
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

fn check_definition(entry: &'static Entry, problems: &mut Vec<String>) -> Definition {
    let mut definition = Definition { entry, uses: Vec::new(), quoted: Vec::new() };
    let compiled = entry.code().and_then(|form| {
        definition.scan(&form.value, false);
        compile(&form.value, &form, Author::Linted)
    });
    let mut report = |error: Error| match error.message() {
        message if message.starts_with(entry.file) => problems.push(message),
        message => problems.push(format!("{}: {message}", entry.place())),
    };
    let notes = compiled.map(|(_, notes)| notes).map_err(&mut report);
    if notes.is_ok()
        && !matches!(entry.head, "defhook" | "defanswer")
        && let Err(error) = Symbol::intern(&entry.names()[0]).value()
    {
        report(error);
    }
    for (note, line) in notes.unwrap_or_default() {
        let problem = match note {
            Note::Uses(symbol) if !symbol.is_bound() => symbol.value().err().map(|error| error.message()),
            Note::Uses(symbol) => {
                definition.add_use(symbol.name(), line);
                None
            }
            Note::Calls(symbol, arguments) => {
                check_call(&symbol, &arguments).err().map(|error| error.signed(symbol.name()).message())
            }
            Note::Problem(message) => Some(message),
        };
        problems.extend(problem.map(|problem| format!("{}:{line}: {problem}", entry.file)));
    }
    definition
}

impl Definition {
    fn add_use(&mut self, name: &str, line: u32) {
        if !self.uses.iter().any(|(known, _)| known == name) {
            self.uses.push((name.into(), line));
        }
    }

    /// Note the quoted names in `form`, and those that it reaches with `internal`, as a macro's template does.
    fn scan(&mut self, form: &Value, is_quoted: bool) {
        let Value::List(parts) = form else {
            return self.quoted.extend(symbol_name(form).filter(|_| is_quoted).map(String::from));
        };
        let is_quoted = match (symbol_name(&parts.first()), symbol_name(&parts.cdr().first())) {
            (Some("internal"), Some(name)) => return self.add_use(name, self.entry.line),
            (Some("quote" | "quasiquote"), _) => true,
            (Some("unquote" | "unquote-splicing"), _) => false,
            _ => is_quoted,
        };
        parts.items().for_each(|part| self.scan(&part, is_quoted));
    }
}

fn check_call(symbol: &Symbol, arguments: &[Value]) -> Result<()> {
    // A definition that does not load is reported where it stands, and a parameter may be given a function later.
    let Some(value) = symbol.value().ok().filter(|value| !value.is_nil()) else {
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
