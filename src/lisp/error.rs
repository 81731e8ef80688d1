//! Everything that unwinds the Lisp stack, with the backtrace it gathers.

use std::fmt;
use std::rc::Rc;

use super::{NIL, Object, Value, printer};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Frames kept of a backtrace, from the innermost.
const TRACE_LIMIT: usize = 20;

/// A Lisp error, or another reason to stop evaluating. `?` makes one of any Rust error.
#[derive(Clone)]
pub struct Error(Box<Unwinding>);

#[derive(Clone)]
struct Unwinding {
    cause: Cause,
    /// The line reached in the function that is being left.
    line: Option<u32>,
    trace: Vec<(Rc<str>, Location)>,
    omitted: usize,
}

#[derive(Clone)]
enum Cause {
    /// A message that still lacks the name of the primitive that failed.
    Unsigned(String),
    Failure(String, Value),
    /// Text that ends inside a form.
    Unfinished(String),
    Return(i64, Value),
    Interrupt,
    Exit(u8),
}

#[derive(Clone)]
pub(crate) struct Location {
    pub file: Rc<str>,
    pub line: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

/// A caught error, as Lisp sees it.
pub(crate) struct Condition(pub Error);

impl Object for Condition {
    const NAME: &'static str = "error";

    fn summary(&self) -> String {
        self.0.message()
    }
}

impl Error {
    #[cold]
    fn from_cause(cause: Cause) -> Error {
        Error(Box::new(Unwinding {
            cause,
            line: None,
            trace: Vec::new(),
            omitted: 0,
        }))
    }

    /// An error in a primitive, whose name will be put before `message`.
    pub fn new(message: impl Into<String>) -> Error {
        Error::from_cause(Cause::Unsigned(message.into()))
    }

    /// An error whose `message` is complete as it stands.
    pub fn verbatim(message: impl Into<String>) -> Error {
        Error::from_cause(Cause::Failure(message.into(), NIL))
    }

    /// The error that `(raise value)` makes.
    pub fn raised(value: Value) -> Error {
        let message = match &value {
            Value::String(text) => text.clone(),
            _ => printer::brief(&value),
        };
        Error::from_cause(Cause::Failure(message, value))
    }

    pub(super) fn unfinished(message: String) -> Error {
        Error::from_cause(Cause::Unfinished(message))
    }

    pub(super) fn returning(block: i64, value: Value) -> Error {
        Error::from_cause(Cause::Return(block, value))
    }

    pub(super) fn interrupt() -> Error {
        Error::from_cause(Cause::Interrupt)
    }

    pub(crate) fn exit(status: u8) -> Error {
        Error::from_cause(Cause::Exit(status))
    }

    /// What went wrong, without the backtrace.
    pub fn message(&self) -> String {
        match &self.0.cause {
            Cause::Unsigned(text) | Cause::Failure(text, _) | Cause::Unfinished(text) => {
                text.clone()
            }
            Cause::Return(..) => "return-from: the block has already ended".into(),
            Cause::Interrupt => "interrupted".into(),
            Cause::Exit(status) => format!("exit with status {status}"),
        }
    }

    /// What was given to `raise`, or nil.
    pub fn value(&self) -> Value {
        match &self.0.cause {
            Cause::Failure(_, value) => value.clone(),
            _ => NIL,
        }
    }

    /// The status asked for, if this is a call of `exit`.
    pub fn exit_status(&self) -> Option<u8> {
        match self.0.cause {
            Cause::Exit(status) => Some(status),
            _ => None,
        }
    }

    /// Whether more text could have made this a complete form.
    pub fn is_unfinished(&self) -> bool {
        matches!(self.0.cause, Cause::Unfinished(_))
    }

    pub(super) fn is_catchable(&self) -> bool {
        !matches!(
            self.0.cause,
            Cause::Return(..) | Cause::Interrupt | Cause::Exit(_)
        )
    }

    /// The value that is on its way to `block`, or else the error back.
    pub(super) fn arrive(self, block: i64) -> Result<Value> {
        match self.0.cause {
            Cause::Return(target, value) if target == block => Ok(value),
            _ => Err(self),
        }
    }

    #[cold]
    pub(super) fn signed(mut self, primitive: &str) -> Error {
        if let Cause::Unsigned(text) = &self.0.cause {
            self.0.cause = Cause::Failure(format!("{primitive}: {text}"), NIL);
        }
        self
    }

    #[cold]
    pub(super) fn at(mut self, line: u32) -> Error {
        self.0.line.get_or_insert(line);
        self
    }

    /// Note that the error has left `function`, which starts at `start`.
    #[cold]
    pub(super) fn leaving(mut self, function: &Rc<str>, start: &Location) -> Error {
        let line = self.0.line.take().unwrap_or(start.line);
        if self.0.trace.len() == TRACE_LIMIT {
            self.0.omitted += 1;
        } else if !matches!(self.0.cause, Cause::Return(..)) {
            self.0.trace.push((
                function.clone(),
                Location {
                    file: start.file.clone(),
                    line,
                },
            ));
        }
        self
    }
}

/// The message, then the backtrace, a frame a line.
impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message())?;
        let same =
            |a: &(Rc<str>, Location), b: &(Rc<str>, Location)| a.0 == b.0 && a.1.line == b.1.line;
        for run in self.0.trace.chunk_by(same) {
            let (function, location) = &run[0];
            write!(out, "\n  {location}: in {function}")?;
            if run.len() > 1 {
                write!(out, " ({} times)", run.len())?;
            }
        }
        match self.0.omitted {
            0 => Ok(()),
            count => write!(out, "\n  ... and {count} more"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Error {
        Error::new(error.to_string())
    }
}
