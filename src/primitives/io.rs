//! Printing, files and leaving.

use std::io::{Write, stderr, stdout};
use std::path::Path;

use super::strings::{concatenate, format};
use crate::lisp::{Error, Result, Value, Values, load, primitive, printer, written};

primitive! {
    /// Print the displayed forms of VALUES, run together.
    "print" => fn(values: Values) -> Result<()> {
        print(&concatenate(values))
    }

    /// Print the displayed forms of VALUES, run together, and end the line.
    "println" => fn(values: Values) -> Result<()> {
        print(&(concatenate(values) + "\n"))
    }

    /// Print VALUE so that it can be read back.
    "write" => fn(value: &Value) -> Result<()> {
        print(&written(value))
    }

    /// Print the whole of VALUE on indented lines.
    "pp" => fn(value: &Value) -> Result<()> {
        print(&(printer::pretty(value, usize::MAX) + "\n"))
    }

    /// Print a line, made as by format, to standard error.
    "warn" => fn(template: &str, values: Values) -> Result<()> {
        Ok(writeln!(stderr(), "{}", format(template, values)?)?)
    }

    /// Return the text of the UTF-8 file at PATH.
    "read-file" => fn(path: &str) -> Result<String> {
        std::fs::read_to_string(path).map_err(|error| Error::new(format!("cannot read {path}: {error}")))
    }

    /// Make TEXT the contents of the file at PATH.
    "write-file" => fn(path: &str, text: &str) -> Result<()> {
        std::fs::write(path, text).map_err(|error| Error::new(format!("cannot write {path}: {error}")))
    }

    /// Evaluate the forms in the file at PATH, and return the last value.
    "load" => fn(path: &str) -> Result<Value> {
        load(Path::new(path))
    }

    /// Leave the program with STATUS, or 0, once pending cleanups have run.
    "exit" => fn(status: Option<u32>) -> Result<()> {
        let status = status.unwrap_or(0).try_into().map_err(|_| Error::new("the status must be below 256"))?;
        Err(Error::exit(status))
    }
}

fn print(text: &str) -> Result<()> {
    let mut out = stdout().lock();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}
