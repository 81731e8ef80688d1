//! The read-eval-print loop.

mod editor;

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use super::compile::Author;
use super::load::eval_form;
use super::reader::{Form, read_forms};
use super::{Error, Result, Value, ValueExt, call_global, define_global, global, interrupt, poll};

const PROMPT: &str = "telaio> ";
const INPUT_NAME: &str = "<repl>";
const HISTORY_LENGTH: usize = 1000;

/// Read and evaluate standard input until it ends.
///
/// An error does not end the loop, but in piped input it makes the exit status 1.
pub fn repl() -> Result<()> {
    if stdin().is_terminal() {
        converse()
    } else {
        read_piped()
    }
}

fn converse() -> Result<()> {
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .max_history_size(HISTORY_LENGTH)?
        .build();
    let mut editor: Editor<_, FileHistory> = Editor::with_config(config)?;
    editor.set_helper(Some(editor::LispHelper::default()));
    let history = history_file();
    // The REPL is of use even where the history cannot be kept.
    let _ = history.as_ref().map(|path| editor.load_history(path));
    ctrlc::set_handler(interrupt)?;
    println!(
        "telaio {}. Type (help) for help, Ctrl-D to leave.",
        env!("CARGO_PKG_VERSION")
    );
    loop {
        let text = match editor.readline(PROMPT) {
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error.into()),
        };
        editor.add_history_entry(&text)?;
        let _ = history.as_ref().map(|path| editor.append_history(path));
        // A Ctrl-C that came too late for the last evaluation is not meant for this one.
        let _ = poll();
        respond(read_forms(&text, INPUT_NAME, 1))?;
    }
}

fn history_file() -> Option<PathBuf> {
    std::env::home_dir().map(|home| home.join(".telaio_history"))
}

fn read_piped() -> Result<()> {
    let (mut pending, mut first_line, mut all_well) = (String::new(), 1, true);
    loop {
        let has_ended = stdin().read_line(&mut pending)? == 0;
        let forms = read_forms(&pending, INPUT_NAME, first_line);
        if !has_ended && forms.as_ref().is_err_and(Error::is_unfinished) {
            continue;
        }
        all_well &= respond(forms)?;
        if has_ended {
            return if all_well {
                Ok(())
            } else {
                Err(Error::exit(1))
            };
        }
        first_line += pending.lines().count() as u32;
        pending.clear();
    }
}

/// Evaluate and show each form up to the first error, and tell whether there was none.
fn respond(forms: Result<Vec<Form>>) -> Result<bool> {
    match forms.and_then(|forms| {
        forms
            .iter()
            .try_for_each(|form| show(eval_form(form, Author::User)?))
    }) {
        Ok(()) => Ok(true),
        Err(error) if error.exit_status().is_some() => Err(error),
        Err(error) => {
            eprintln!("error: {error}");
            Ok(false)
        }
    }
}

fn show(value: Value) -> Result<()> {
    // Commands that only print, such as help, leave *1 alone.
    if !value.is_nil() {
        define_global("*3", global("*2")?);
        define_global("*2", global("*1")?);
        define_global("*1", value.clone());
    }
    call_global("repl-show", &[&value]).map(drop)
}
