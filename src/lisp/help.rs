//! What is known about each global, taken from its definition.

use std::collections::BTreeSet;

use super::{ListExt, Primitive, Symbol, Value, ValueExt, library, symbol_name, written};

pub(crate) struct Help {
    /// The name, or a call with the parameters.
    pub usage: String,
    pub doc: Option<String>,
    /// "special form", "primitive", or the file and line of the definition.
    pub origin: String,
}

/// Every special form and global, loaded or not, in order.
pub(crate) fn global_names() -> BTreeSet<String> {
    let live = Symbol::all()
        .into_iter()
        .filter(|symbol| symbol.is_loaded() || symbol.special.get().is_some());
    let entries = library::library()
        .into_iter()
        .flat_map(|library| &library.entries);
    live.map(|symbol| symbol.name().into())
        .chain(entries.flat_map(library::Entry::names))
        .collect()
}

pub(crate) fn help(name: &str) -> Option<Help> {
    let symbol = Symbol::intern(name);
    if let Some(form) = symbol.special.get() {
        return Some(Help {
            usage: format!("({name} {})", form.usage),
            doc: Some(unindent(form.doc)),
            origin: "special form".into(),
        });
    }
    if let Some((form, location)) = &*symbol.definition.borrow() {
        return describe_form(name, form, location.to_string());
    }
    if let Some(primitive) = crate::primitives::all().find(|primitive| primitive.name == name) {
        return Some(Help {
            usage: primitive_usage(primitive),
            doc: Some(unindent(primitive.doc)),
            origin: "primitive".into(),
        });
    }
    let form = library::entry(name)
        .or_else(|| {
            library::entry(&format!("make-{name}")).filter(|entry| entry.head == "defrecord")
        })?
        .read()
        .ok()?;
    describe_form(name, &form.value, form.start.to_string())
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

fn describe_form(name: &str, form: &Value, origin: String) -> Option<Help> {
    let parts: Vec<Value> = form.as_list()?.items().collect();
    let call = |parameters: &Value| {
        let words = parameters
            .as_list()
            .into_iter()
            .flat_map(ListExt::items)
            .map(|parameter| format!(" {}", written(&parameter)));
        format!("({name}{})", words.collect::<String>())
    };
    let text = |doc: Option<&Value>| match doc {
        Some(Value::String(text)) => Some(unindent(text)),
        _ => None,
    };
    let (usage, doc) = match (symbol_name(parts.first()?)?, parts.get(2..)?) {
        ("define" | "defparameter", rest) => (name.into(), text(rest.get(1))),
        ("defrecord", [doc @ .., fields]) => {
            let record = symbol_name(&parts[1])?;
            let usage = call(fields).replacen(name, &format!("make-{record} &key"), 1);
            if name == record || name == format!("make-{record}") {
                (usage, text(doc.first()))
            } else {
                let changes = if name == format!("{record}-with") {
                    " &key ..."
                } else {
                    ""
                };
                return Some(Help {
                    usage: format!("({name} {record}{changes})"),
                    doc: None,
                    origin: format!("record {usage}, {origin}"),
                });
            }
        }
        ("defun" | "defmacro", [parameters, _]) => (call(parameters), None),
        (_, [parameters @ Value::List(_), rest @ ..]) => (call(parameters), text(rest.first())),
        (_, rest) => (name.into(), text(rest.first())),
    };
    Some(Help { usage, doc, origin })
}

/// Remove the indentation that the lines after the first have in common.
fn unindent(doc: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let common = doc
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty())
        .map(indentation)
        .min()
        .unwrap_or(0);
    let lines: Vec<&str> = doc
        .trim()
        .lines()
        .map(|line| &line[indentation(line).min(common)..])
        .collect();
    lines.join("\n")
}
