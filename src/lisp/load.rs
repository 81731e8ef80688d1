//! Evaluating forms, text and files.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::compile::{Author, EXPANSION_LIMIT, compile, endless, expand, expander};
use super::error::Location;
use super::procedure::{Closure, Procedure};
use super::reader::{Form, read_forms};
use super::{Error, ListExt, NIL, Result, Symbol, Value, ValueExt, names, poll, symbol_name};

thread_local! {
    /// The folder of the file that is being loaded.
    static LOADING_FOLDER: RefCell<Option<PathBuf>> = const { RefCell::new(None) };
}

/// Evaluate `value` as a top-level form.
pub fn eval(value: &Value) -> Result<Value> {
    let start = Location { file: "<eval>".into(), line: 1 };
    eval_form(&Form { value: value.clone(), start, lines: Default::default() }, Author::User)
}

/// Evaluate the forms in `text` and return the last value. Messages call it `file`.
pub fn eval_text(text: &str, file: &str) -> Result<Value> {
    read_forms(text, file, 1)?.iter().try_fold(NIL, |_, form| eval_form(form, Author::User))
}

/// Evaluate the forms in a file and return the last value.
pub fn load(path: &Path) -> Result<Value> {
    let name = path.display().to_string();
    let text =
        std::fs::read_to_string(path).map_err(|error| Error::verbatim(format!("cannot read {name}: {error}")))?;
    // A comment must end with its line, however lines end.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let outer = LOADING_FOLDER.replace(path.parent().map(Path::to_owned));
    // A script may name its interpreter on the first line.
    let result = eval_text(&if text.starts_with("#!") { format!(";{text}") } else { text }, &name);
    LOADING_FOLDER.set(outer);
    result
}

/// `path` taken from the folder of the file that is being loaded, unless it is only found from the current one.
pub fn beside_loading_file(path: &Path) -> PathBuf {
    let beside = LOADING_FOLDER.with_borrow(|folder| folder.as_ref().map(|folder| folder.join(path)));
    beside.filter(|beside| beside.exists() || !path.exists()).unwrap_or_else(|| path.to_owned())
}

/// Expand `form` until it is not a macro call.
pub fn macroexpand(form: &Value) -> Result<Value> {
    expand_fully(form, Author::User, &mut 0)
}

/// `count` is that of the expansions which have led to `form`.
fn expand_fully(form: &Value, author: Author, count: &mut u32) -> Result<Value> {
    let global = |symbol| if author == Author::User { names::users(symbol) } else { symbol };
    let mut form = form.clone();
    while let Some(call) = form.as_list()
        && let Some(symbol) = Symbol::of(&call.first()).map(global)
        && let Some(expander) = expander(&symbol)?
    {
        *count += 1;
        if *count > EXPANSION_LIMIT {
            return Err(Error::verbatim(endless(&symbol)));
        }
        form = expand(&expander, call)?;
    }
    Ok(form)
}

pub(super) fn eval_form(form: &Form, author: Author) -> Result<Value> {
    eval_part(&form.value, form, author, 0)
}

fn eval_part(part: &Value, form: &Form, author: Author, mut expansions: u32) -> Result<Value> {
    poll()?;
    let part = expand_fully(part, author, &mut expansions)
        .map_err(|error| error.leaving(&"a macro call".into(), &form.start))?;
    // Each form of a top-level progn can use the macros that those before it define.
    if let Some(list) = part.as_list()
        && matches!(symbol_name(&list.first()), Some("progn" | "begin"))
    {
        return list.cdr().items().try_fold(NIL, |_, part| eval_part(&part, form, author, expansions));
    }
    let (lambda, _) = compile(&part, form, author)?;
    Rc::new(Procedure::Closure(Closure { group: Rc::new([lambda]), index: 0, captures: [].into() })).apply(&[])
}
