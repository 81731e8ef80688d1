//! Printing, files and leaving.

use std::io::{Write, stderr};
use std::path::Path;

use super::strings::{concatenate, format};
use crate::lisp::output::{capture, print};
use crate::lisp::{Error, Function, Result, Value, Values, beside_loading_file, load, primitive, printer, written};

primitive! {
    /// Print the displayed forms of VALUES, run together.
    ///
    /// (with-output-to-string (print "n = " 1)) => "n = 1"
    "print" => fn(values: Values) -> Result<()> {
        Ok(print(&concatenate(values))?)
    }

    /// Print the displayed forms of VALUES, run together, and end the line.
    ///
    /// (with-output-to-string (println "n = " 1)) => "n = 1\n"
    "println" => fn(values: Values) -> Result<()> {
        Ok(print(&(concatenate(values) + "\n"))?)
    }

    /// Print VALUE so that it can be read back.
    ///
    /// (with-output-to-string (write "a")) => "\"a\""
    "write" => fn(value: &Value) -> Result<()> {
        Ok(print(&written(value))?)
    }

    /// Print the whole of VALUE as Lisp data, on indented lines.
    ///
    /// (with-output-to-string (pp '(var a))) => "(var a)\n"
    "pp" => fn(value: &Value) -> Result<()> {
        Ok(print(&(printer::pretty(value, usize::MAX) + "\n"))?)
    }

    /// Call FUNCTION, and return what it prints.
    "call-with-output-string" => fn(function: Function) -> Result<String> {
        let (result, text) = capture(|| function.call(&[]));
        result.map(|_| text)
    }

    /// Print a line, made as by format, to standard error.
    ///
    /// (when (> 1 2) (warn "~a is too large" 1)) => nil
    "warn" => fn(template: &str, values: Values) -> Result<()> {
        Ok(writeln!(stderr(), "{}", format(template, values)?)?)
    }

    /// Return the text of the UTF-8 file at PATH.
    ///
    /// (write-file "note.txt" "hello")
    /// (read-file "note.txt") => "hello"
    "read-file" => fn(path: &str) -> Result<String> {
        std::fs::read_to_string(path).map_err(|error| Error::new(format!("cannot read {path}: {error}")))
    }

    /// Make TEXT the contents of the file at PATH.
    ///
    /// (write-file "note.txt" "hello") => nil
    "write-file" => fn(path: &str, text: &str) -> Result<()> {
        std::fs::write(path, text).map_err(|error| Error::new(format!("cannot write {path}: {error}")))
    }

    /// Evaluate the forms in the file at PATH, and return the last value. While a file is being
    /// loaded, a relative PATH is looked for beside that file, and then in the current folder.
    ///
    /// (write-file "sum.lisp" "(+ 1 2)")
    /// (load "sum.lisp") => 3
    "load" => fn(path: &str) -> Result<Value> {
        load(&beside_loading_file(Path::new(path)))
    }

    /// Leave the program with STATUS, or 0, once pending cleanups have run.
    ///
    /// (when (> 1 2) (exit 1)) => nil
    "exit" => fn(status: Option<u32>) -> Result<()> {
        let status = status.unwrap_or(0).try_into().map_err(|_| Error::new("the status must be below 256"))?;
        Err(Error::exit(status))
    }
}
