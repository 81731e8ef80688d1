//! What is known about each global, taken from its definition.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::compile::SPECIAL_FORMS;
use super::error::Location;
use super::{ListExt, Primitive, Result, Symbol, Value, ValueExt, library, names, symbol_name, thread, written};

pub(crate) struct Help {
    /// The name, or a call with the parameters.
    pub usage: String,
    pub doc: Option<String>,
    /// The file that holds the definition.
    pub file: String,
    /// The line of the definition, unless it is in Rust.
    pub line: Option<u32>,
}

impl Help {
    fn new(usage: String, doc: Option<&str>, file: &str, line: Option<u32>) -> Help {
        Help { usage, doc: doc.map(unindent), file: file.into(), line }
    }

    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

/// Every special form and global, loaded or not, in order.
pub(crate) fn global_names() -> BTreeSet<String> {
    let live = Symbol::all().into_iter().filter(|symbol| symbol.is_loaded() || symbol.special.get().is_some());
    let in_library = library::library().into_iter().flat_map(library::Library::names);
    live.map(|symbol| symbol.name().into()).chain(in_library.map(String::from)).collect()
}

/// The user's own global `name` if there is one, and else the library's.
fn described(name: &str) -> Rc<Symbol> {
    let symbol = Symbol::intern(name);
    symbol.own.get().filter(|own| own.is_loaded()).cloned().unwrap_or(symbol)
}

/// Whether `name` is offered to the user: it is a special form, is exported, or is the user's own.
pub(crate) fn is_public(name: &str) -> bool {
    let symbol = described(name);
    symbol.special.get().is_some() || symbol.is_bound() && !names::is_internal(&symbol)
}

/// The names that have an entry in the reference, in order. A record's is that of its constructor.
pub(crate) fn reference_names() -> Result<BTreeSet<String>> {
    let library = library::library()?;
    let first_name = |name: String| library.exported(&name).map_or(name, |entry| entry.names().swap_remove(0));
    Ok(library.listed_as_public().map(first_name).chain(SPECIAL_FORMS.iter().map(|form| form.name.into())).collect())
}

pub(crate) fn help(name: &str) -> Option<Help> {
    let symbol = described(name);
    if let Some(form) = symbol.special.get() {
        return Some(Help::new(format!("({name} {})", form.usage), Some(form.doc), "special forms", None));
    }
    if let Some((form, location)) = &*symbol.definition.borrow() {
        return describe_form(name, form, location);
    }
    if let Some(primitive) = thread::primitives().find(|primitive| primitive.name == name) {
        return Some(Help::new(primitive_usage(primitive), Some(primitive.doc), primitive.file, None));
    }
    let form = library::library().ok()?.exported(name)?.read().ok()?;
    describe_form(name, &form.value, &form.start)
}

fn primitive_usage(primitive: &Primitive) -> String {
    let mut words = vec![primitive.name.to_string()];
    for (name, arity) in primitive.parameters {
        if arity.most > 1 {
            words.push("&rest".into());
        } else if arity.least == 0 && !words.iter().any(|word| word == "&optional") {
            words.push("&optional".into());
        }
        words.push(name.trim_matches('_').replace('_', "-"));
    }
    format!("({})", words.join(" "))
}

/// `(HEAD PARAMETER...)`, with a dot spelled out as &rest.
fn call_text(head: &str, parameters: &Value) -> String {
    let parameters = parameters.as_list().into_iter().flat_map(ListExt::items).map(|parameter| written(&parameter));
    let words = parameters.map(|word| if word == "." { " &rest".into() } else { format!(" {word}") });
    format!("({head}{})", words.collect::<String>())
}

fn describe_form(name: &str, form: &Value, location: &Location) -> Option<Help> {
    let parts: Vec<Value> = form.as_list()?.items().collect();
    let help = |usage: String, doc: Option<&Value>| {
        let doc = doc.and_then(super::FromLisp::from_lisp);
        Help::new(usage, doc, &location.file, Some(location.line))
    };
    Some(match (symbol_name(parts.first()?)?, parts.get(2..)?) {
        ("define" | "defparameter", rest) => help(name.into(), rest.get(1)),
        ("defrecord", [doc @ .., fields]) => {
            let record = symbol_name(&parts[1])?;
            describe_record_part(name, record, help(call_text(&format!("make-{record} &key"), fields), doc.first()))
        }
        ("defun" | "defmacro", [parameters, _]) => help(call_text(name, parameters), None),
        (_, [parameters @ Value::List(_), rest @ ..]) => help(call_text(name, parameters), rest.first()),
        (_, rest) => help(name.into(), rest.first()),
    })
}

/// The help for `name`, one of the functions of `record`, given that of its constructor.
fn describe_record_part(name: &str, record: &str, constructor: Help) -> Help {
    let (options, doc) = match name.strip_prefix(record) {
        _ if name.strip_prefix("make-") == Some(record) => return constructor,
        None | Some("") => return constructor,
        Some("?") => ("", format!("Whether the argument is a record made by make-{record}.")),
        Some("-with") => (" &key field...", "Return a copy of the record with some fields replaced.".into()),
        Some(field) => ("", format!("Return the field {} of a record made by make-{record}.", &field[1..])),
    };
    Help { usage: format!("({name} {record}{options})"), doc: Some(doc), ..constructor }
}

/// Remove the indentation that the lines after the first have in common.
fn unindent(doc: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let common = doc.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    let lines: Vec<&str> = doc.trim().lines().map(|line| line[indentation(line).min(common)..].trim_end()).collect();
    lines.join("\n")
}
