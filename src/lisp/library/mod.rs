//! lisp-lib, loaded a definition at a time.
//!
//! Start-up only finds where each top-level `(def... NAME` form lies. A form is
//! read and compiled when a global that it defines is first needed.

mod exports;

use std::cell::RefCell;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

pub(super) use exports::Exports;

use super::compile::Author;
use super::load::eval_form;
use super::reader::{Form, read_forms};
use super::record::generated_names;
use super::{Error, ListExt, Result, Symbol, Value, ValueExt, finally, memo, symbol, symbol_name};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/lisp-lib");

/// Names a folder to use in place of the built-in library.
const FOLDER_VARIABLE: &str = "TELAIO_LISP_LIB";

static LIBRARY: LazyLock<Result<Library, String>> = LazyLock::new(Library::open);

thread_local! {
    /// The definitions being loaded, by position in the library.
    static LOADING: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Library {
    /// In order of path.
    pub files: Vec<File>,
    pub entries: Vec<Entry>,
    /// The forms that are about the library, and define no global.
    pub declarations: Vec<Entry>,
    by_name: FxHashMap<String, usize>,
    public: OnceLock<FxHashSet<String>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct File {
    pub path: &'static str,
    /// The folder at the top of the library that holds it, or "".
    folder: &'static str,
    pub text: &'static str,
}

/// A top-level definition.
pub(super) struct Entry {
    pub head: &'static str,
    pub name: &'static str,
    pub file: &'static str,
    pub folder: &'static str,
    pub line: u32,
    text: &'static str,
}

pub(super) fn library() -> Result<&'static Library> {
    LIBRARY.as_ref().map_err(Error::verbatim)
}

pub(super) fn entry(name: &str) -> Option<&'static Entry> {
    LIBRARY.as_ref().ok()?.entry(name)
}

/// Whether a folder exports `name`, which may be a primitive's, to users.
pub(super) fn is_public(name: &str) -> bool {
    // With no library there is nothing to hide, and its error is told when it is needed.
    LIBRARY.as_ref().map_or(true, |library| library.public.get_or_init(|| library.public_names()).contains(name))
}

pub(super) fn has_file(path: &str) -> bool {
    LIBRARY.as_ref().is_ok_and(|library| library.files.iter().any(|file| file.path == path))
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
    let mut entry = &library.entries[index];
    if entry.head == "defhook" {
        let answer = library.entries.iter().find(|answer| answer.head == "defanswer" && answer.name == name);
        entry = answer.ok_or_else(|| Error::verbatim(format!("{}: the hook {name} has no answer", entry.place())))?;
    }
    if LOADING.with_borrow(|loading| loading.contains(&index)) {
        return Err(Error::verbatim(format!("{}: the definition of {name} needs itself", entry.place())));
    }
    LOADING.with_borrow_mut(|loading| loading.push(index));
    let load = || memo::free_of_charge(|| eval_form(&entry.code()?, Author::Library).map(drop));
    finally(load, || LOADING.with_borrow_mut(|loading| loading.truncate(loading.len() - 1)))
}

/// Have the library's functions compiled again when they are next needed.
pub(super) fn unload_functions() {
    let is_function = |entry: &Entry| !matches!(entry.head, "define" | "defparameter" | "defrecord" | "defmacro");
    for symbol in Symbol::all() {
        if symbol.is_loaded() && !symbol.is_replaced.get() && entry(symbol.name()).is_some_and(is_function) {
            symbol.replace(None);
        }
    }
}

/// The globals that a form `(head name ...)` defines. `form` gives the whole of it.
pub(super) fn defined_names(head: &str, name: &str, form: impl FnOnce() -> Option<Value>) -> Vec<String> {
    if head == "defrecord"
        && let Some(Value::List(fields)) = form().and_then(|form| form.as_list()?.items().last())
    {
        let fields: Vec<Value> =
            fields.items().map(|field| field.as_list().map_or(field.clone(), ListExt::first)).collect();
        return generated_names(name, fields.iter().filter_map(symbol_name))
            .into_iter()
            .map(|(name, _)| name)
            .collect();
    }
    // A phase may share its name with the transformation that it applies.
    vec![if head == "defphase" { format!("{name}-phase") } else { name.into() }]
}

impl Entry {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    /// The bytes of its text.
    pub fn length(&self) -> usize {
        self.text.len()
    }

    pub fn read(&self) -> Result<Form> {
        Ok(read_forms(self.text, self.file, self.line)?.swap_remove(0))
    }

    /// The form to compile. An answer is simply the function of its hook's name.
    pub fn code(&self) -> Result<Form> {
        let mut form = self.read()?;
        if let ("defhook" | "defanswer", Value::List(parts)) = (self.head, &form.value) {
            form.lines.remove(&parts.address());
            form.value = Value::List(parts.cdr().cons(symbol("defun")));
        }
        Ok(form)
    }

    /// The globals that the form defines.
    pub fn names(&self) -> Vec<String> {
        defined_names(self.head, self.name, || Some(self.read().ok()?.value))
    }
}

impl Library {
    /// Every global that the library defines.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// The definition of the global `name`; of a hook, that is its declaration.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.by_name.get(name).map(|&index| &self.entries[index])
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
        let (declarations, entries): (Vec<Entry>, Vec<Entry>) =
            files.iter().flat_map(find_definitions).partition(|entry| matches!(entry.head, "defexports" | "deflayers"));
        let mut by_name = FxHashMap::with_capacity_and_hasher(2 * entries.len(), Default::default());
        for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.head != "defanswer") {
            by_name.extend(entry.names().into_iter().map(|name| (name, index)));
        }
        Ok(Library { files, entries, declarations, by_name, public: OnceLock::new() })
    }
}

impl File {
    /// The file at `within` the library, which messages call `path`.
    fn new(path: String, within: &Path, bytes: &'static [u8]) -> File {
        let folder = within.parent().and_then(|parent| parent.iter().next()).unwrap_or_default();
        let text = str::from_utf8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned().leak());
        File { path: path.leak(), folder: folder.to_string_lossy().into_owned().leak(), text }
    }
}

fn is_lisp(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "lisp")
}

fn read_built_in(folder: &'static Dir, files: &mut Vec<File>) {
    for file in folder.files().filter(|file| is_lisp(file.path())) {
        files.push(File::new(format!("lisp-lib/{}", file.path().display()), file.path(), file.contents()));
    }
    folder.dirs().for_each(|inner| read_built_in(inner, files));
}

fn read_folder(folder: &Path, files: &mut Vec<File>) -> std::io::Result<()> {
    for found in WalkDir::new(folder) {
        let path = found?.into_path();
        if is_lisp(&path) {
            let within = path.strip_prefix(folder).unwrap_or(&path);
            files.push(File::new(path.display().to_string(), within, std::fs::read(&path)?.leak()));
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

fn find_definitions(&File { path: file, folder, text }: &File) -> Vec<Entry> {
    let text = text.trim_start_matches('\u{feff}');
    let starts = form_starts(text);
    let ends = starts.iter().skip(1).map(|(offset, _)| *offset).chain([text.len()]);
    let entries = starts.iter().zip(ends).filter_map(|(&(start, line), end)| {
        let text = &text[start..end];
        let mut words = text.split(|c: char| c.is_whitespace() || "()".contains(c)).filter(|word| !word.is_empty());
        let head = words.next().filter(|head| head.starts_with("def"))?;
        Some(Entry { head, name: words.next()?, file, folder, line, text })
    });
    entries.collect()
}
