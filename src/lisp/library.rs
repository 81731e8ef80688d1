//! lisp-lib, loaded a definition at a time.
//!
//! Start-up only finds where each top-level `(def... NAME` form lies. A form is
//! read and compiled when a global that it defines is first needed.

use std::cell::RefCell;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::compile::Author;
use super::load::eval_form;
use super::reader::{Form, read_forms};
use super::record::generated_names;
use super::{Error, ListExt, Result, Value, ValueExt, symbol_name};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/lisp-lib");

/// Names a folder to use in place of the built-in library.
const FOLDER_VARIABLE: &str = "TELAIO_LISP_LIB";

static LIBRARY: LazyLock<Result<Library, String>> = LazyLock::new(Library::open);

thread_local! {
    /// The definitions being loaded, by position in the library.
    static LOADING: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Library {
    /// The path and text of each file, in order of path.
    pub files: &'static [(String, String)],
    pub entries: Vec<Entry>,
    by_name: FxHashMap<String, usize>,
}

/// A top-level definition.
pub(super) struct Entry {
    pub head: &'static str,
    pub name: &'static str,
    pub file: &'static str,
    pub line: u32,
    text: &'static str,
}

pub(super) fn library() -> Result<&'static Library> {
    LIBRARY.as_ref().map_err(Error::verbatim)
}

pub(super) fn entry(name: &str) -> Option<&'static Entry> {
    let library = LIBRARY.as_ref().ok()?;
    library.by_name.get(name).map(|&index| &library.entries[index])
}

pub(crate) fn defines(name: &str) -> bool {
    entry(name).is_some()
}

pub(super) fn defines_macro(name: &str) -> bool {
    entry(name).is_some_and(|entry| entry.head == "defmacro")
}

/// The names defined by forms that start with `head`, in the library's order.
pub(crate) fn definitions(head: &str) -> Result<Vec<&'static str>> {
    Ok(library()?.entries.iter().filter(|entry| entry.head == head).map(|entry| entry.name).collect())
}

/// Evaluate the library's definition of `name`, if it has one.
pub(super) fn load_definition(name: &str) -> Result<()> {
    let library = library()?;
    let Some(&index) = library.by_name.get(name) else {
        return Ok(());
    };
    let entry = &library.entries[index];
    if LOADING.with_borrow(|loading| loading.contains(&index)) {
        return Err(Error::verbatim(format!("{}:{}: the definition of {name} needs itself", entry.file, entry.line)));
    }
    LOADING.with_borrow_mut(|loading| loading.push(index));
    let result = entry.read().and_then(|form| eval_form(&form, Author::Library));
    LOADING.with_borrow_mut(Vec::pop);
    result.map(drop)
}

impl Entry {
    pub fn read(&self) -> Result<Form> {
        Ok(read_forms(self.text, self.file, self.line)?.swap_remove(0))
    }

    /// The globals that the form defines.
    pub fn names(&self) -> Vec<String> {
        if self.head == "defrecord"
            && let Ok(form) = self.read()
            && let Some(Value::List(fields)) = form.value.as_list().and_then(|parts| parts.items().last())
        {
            let fields: Vec<Value> =
                fields.items().map(|field| field.as_list().map_or(field.clone(), ListExt::first)).collect();
            return generated_names(self.name, fields.iter().filter_map(symbol_name))
                .into_iter()
                .map(|(name, _)| name)
                .collect();
        }
        // A phase may share its name with the transformation that it applies.
        let suffix = if self.head == "defphase" { "-phase" } else { "" };
        vec![format!("{}{suffix}", self.name)]
    }
}

impl Library {
    /// Every global that the library defines.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    fn open() -> Result<Library, String> {
        let mut files = Vec::new();
        match std::env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()) {
            Some(folder) => {
                read_folder(folder.as_ref(), &mut files).map_err(|error| format!("{FOLDER_VARIABLE}: {error}"))?
            }
            None => read_built_in(&BUILT_IN, &mut files),
        }
        files.sort();
        let files = &*files.leak();
        let entries: Vec<Entry> = files.iter().flat_map(|(path, text)| find_definitions(path, text)).collect();
        let names = entries
            .iter()
            .enumerate()
            .flat_map(|(index, entry)| entry.names().into_iter().map(move |name| (name, index)));
        Ok(Library { files, by_name: names.collect(), entries })
    }
}

fn is_lisp(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension == "lisp")
}

fn read_built_in(folder: &Dir, files: &mut Vec<(String, String)>) {
    for file in folder.files().filter(|file| is_lisp(file.path())) {
        files.push((format!("lisp-lib/{}", file.path().display()), String::from_utf8_lossy(file.contents()).into()));
    }
    folder.dirs().for_each(|inner| read_built_in(inner, files));
}

fn read_folder(folder: &std::path::Path, files: &mut Vec<(String, String)>) -> std::io::Result<()> {
    for found in WalkDir::new(folder) {
        let path = found?.into_path();
        if is_lisp(&path) {
            files.push((path.display().to_string(), String::from_utf8_lossy(&std::fs::read(&path)?).into()));
        }
    }
    Ok(())
}

/// The offset and line of each bracket that opens a line, outside strings and comments.
fn form_starts(text: &str) -> Vec<(usize, u32)> {
    let mut starts = Vec::new();
    let (mut offset, mut in_string) = (0, false);
    for (line, text) in (1..).zip(text.split_inclusive('\n')) {
        if !in_string && text.starts_with('(') {
            starts.push((offset, line));
        }
        offset += text.len();
        if !text.contains('"') {
            continue;
        }
        let mut bytes = text.bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                b'"' => in_string = !in_string,
                b'\\' if in_string => drop(bytes.next()),
                b';' if !in_string => break,
                _ => {}
            }
        }
    }
    starts
}

fn find_definitions(file: &'static str, text: &'static str) -> Vec<Entry> {
    let text = text.trim_start_matches('\u{feff}');
    let starts = form_starts(text);
    let ends = starts.iter().skip(1).map(|(offset, _)| *offset).chain([text.len()]);
    let entries = starts.iter().zip(ends).filter_map(|(&(start, line), end)| {
        let text = &text[start..end];
        let mut words = text.split(|c: char| c.is_whitespace() || "()".contains(c)).filter(|word| !word.is_empty());
        let head = words.next().filter(|head| head.starts_with("def"))?;
        Some(Entry { head, name: words.next()?, file, line, text })
    });
    entries.collect()
}
