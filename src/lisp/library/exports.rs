//! What each folder offers, as its `defexports` form says, and the order of the folders.

use rustc_hash::FxHashSet;

use super::{Entry, Library};
use crate::lisp::{Error, FromLisp, Result, Value, symbol_name};

/// A `defexports` form.
#[derive(Default)]
pub(in crate::lisp) struct Exports {
    /// For users.
    pub public: Vec<String>,
    /// For later folders.
    pub shared: Vec<String>,
    /// For the commands, which call them from Rust.
    pub commands: Vec<String>,
}

fn names(values: &[Value]) -> Option<Vec<String>> {
    values.iter().map(|value| symbol_name(value).map(String::from)).collect()
}

impl Entry {
    /// What follows the name and the doc string.
    fn contents(&self) -> Result<Option<Vec<Value>>> {
        Ok(match Vec::<Value>::from_lisp(&self.read()?.value).as_deref() {
            Some([_, _, Value::String(_), contents @ ..]) => Some(contents.to_vec()),
            _ => None,
        })
    }

    fn malformed(&self, usage: &str) -> Error {
        Error::verbatim(format!("{}: {1} is written ({1} {usage})", self.place(), self.head))
    }

    pub fn exports(&self) -> Result<Exports> {
        let malformed = || self.malformed("FOLDER \"doc\" :public (NAME...) :shared (NAME...) :commands (NAME...)");
        let mut exports = Exports::default();
        for pair in self.contents()?.ok_or_else(malformed)?.chunks(2) {
            let list = match symbol_name(&pair[0]) {
                Some(":public") => &mut exports.public,
                Some(":shared") => &mut exports.shared,
                Some(":commands") => &mut exports.commands,
                _ => return Err(malformed()),
            };
            list.extend(pair.get(1).and_then(|list| names(&Vec::from_lisp(list)?)).ok_or_else(malformed)?);
        }
        Ok(exports)
    }

    /// The folders of a `deflayers` form.
    pub fn layers(&self) -> Result<Vec<String>> {
        self.contents()?.and_then(|folders| names(&folders)).ok_or_else(|| self.malformed("layers \"doc\" FOLDER..."))
    }
}

impl Library {
    pub fn declarations(&self, head: &'static str) -> impl Iterator<Item = &Entry> {
        self.declarations.iter().filter(move |entry| entry.head == head)
    }

    /// The definition that an exported `name` stands for. A record goes by its own name.
    pub fn exported(&self, name: &str) -> Option<&Entry> {
        self.entry(name).or_else(|| self.entry(&format!("make-{name}")).filter(|entry| entry.head == "defrecord"))
    }

    /// The names as the folders list them for users. The linter reports a list that cannot be read.
    pub fn listed_as_public(&self) -> impl Iterator<Item = String> {
        self.declarations("defexports").flat_map(Entry::exports).flat_map(|exports| exports.public)
    }

    /// Every public global. A phase is public, since options name it.
    pub(super) fn public_names(&self) -> FxHashSet<String> {
        let listed = self.listed_as_public().flat_map(|name| self.exported(&name).map_or(vec![name], Entry::names));
        listed.chain(self.entries.iter().filter(|entry| entry.head == "defphase").flat_map(Entry::names)).collect()
    }
}
