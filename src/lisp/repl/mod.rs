//! The read-eval-print loop. What it shows is up to lisp-lib/prelude/repl.lisp.

mod editor;

use std::io::{IsTerminal, stdin};

use rustyline::error::ReadlineError;

use super::compile::Author;
use super::load::eval_form;
use super::reader::{Form, Reader, read_forms};
use super::{Error, Result, ValueExt, call_global, changes, interrupt, output, poll};

const PROMPT: &str = "telaio> ";
const INPUT_NAME: &str = "<repl>";
const HISTORY_FILE: &str = ".telaio_history";

/// Read and evaluate standard input until it ends.
///
/// An error does not end the loop, but in piped input it makes the exit status 1.
pub fn repl() -> Result<()> {
    if stdin().is_terminal() { converse() } else { read_piped() }
}

fn converse() -> Result<()> {
    let mut editor = editor::new()?;
    let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    // The REPL is of use even where the history cannot be kept.
    let _ = history.as_ref().map(|path| editor.load_history(path));
    ctrlc::set_handler(interrupt)?;
    output::tell(concat!("telaio ", env!("CARGO_PKG_VERSION"), ". Type (help) for help, Ctrl-D to leave."));
    loop {
        let text = match editor.readline(PROMPT) {
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                output::tell("error: the input is not UTF-8");
                continue;
            }
            Err(error) => return Err(error.into()),
        };
        editor.add_history_entry(&text)?;
        let _ = history.as_ref().map(|path| editor.append_history(path));
        // A Ctrl-C that came too late for the last evaluation is not meant for this one.
        let _ = poll();
        report(read_forms(&text, INPUT_NAME, 1).and_then(|forms| forms.iter().try_for_each(answer)))?;
    }
}

fn read_piped() -> Result<()> {
    let (mut reader, mut all_well) = (Reader::new(INPUT_NAME, 1), true);
    for (number, line) in (1..).zip(stdin().lines()) {
        let line = line.map_err(|error| Error::verbatim(format!("{INPUT_NAME}:{number}: {error}")))?;
        let reading = reader.feed(&(line + "\n"));
        for form in reader.take_forms() {
            all_well &= report(answer(&form))?;
        }
        if !report(reading)? {
            (reader, all_well) = (Reader::new(INPUT_NAME, number + 1), false);
        }
    }
    all_well &= report(reader.end())?;
    if all_well { Ok(()) } else { Err(Error::exit(1)) }
}

/// Print the error in `result`, and tell whether there was none. Only `exit` is passed on.
fn report(result: Result<()>) -> Result<bool> {
    output::finish_line()?;
    match result {
        Ok(()) => Ok(true),
        Err(error) if error.exit_status().is_some() => Err(error),
        Err(error) => {
            output::tell(format_args!("error: {error}"));
            Ok(false)
        }
    }
}

fn answer(form: &Form) -> Result<()> {
    let value = changes::step(|| eval_form(form, Author::User))?;
    // The nil of a command that only prints, such as help, is noise.
    if !(output::finish_line()? && value.is_nil()) {
        call_global("repl-answer", &[&value])?;
        output::finish_line()?;
    }
    Ok(())
}
