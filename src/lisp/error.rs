//! Everything that unwinds the Lisp stack, with the backtrace it gathers.

use std::fmt;
use std::rc::Rc;

use super::{NIL, Object, Value, library, printer};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How many frames a long backtrace keeps of its inner end, and of its outer end.
const INNER_FRAMES: usize = 12;
const OUTER_FRAMES: usize = 8;

/// A Lisp error, or another reason to stop evaluating. `?` makes one of any Rust error.
#[derive(Clone)]
pub struct Error(Box<Unwinding>);

#[derive(Clone)]
struct Unwinding {
    cause: Cause,
    /// The line reached in the function that is being left.
    line: Option<u32>,
    trace: Vec<Step>,
    omitted: usize,
    blame: Blame,
}

/// What is known of how an error came about.
#[derive(Clone, Copy, PartialEq)]
enum Blame {
    /// It was signalled on purpose.
    None,
    /// A primitive or a pattern was given a value that it cannot take.
    Misfit,
    /// It has come out of a public function of the library.
    Call,
}

/// A frame of a backtrace, and how many times in a row it occurs.
#[derive(Clone)]
struct Step {
    function: Rc<str>,
    location: Location,
    count: usize,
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
    /// A budget of steps is used up.
    Exhaustion,
    Exit(u8),
}

#[derive(Clone, PartialEq)]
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
        Error(Box::new(Unwinding { cause, line: None, trace: Vec::new(), omitted: 0, blame: Blame::None }))
    }

    /// An error in a primitive, whose name will be put before `message`.
    pub fn new(message: impl Into<String>) -> Error {
        Error::from_cause(Cause::Unsigned(message.into()))
    }

    /// An error whose `message` is complete as it stands.
    pub fn verbatim(message: impl Into<String>) -> Error {
        Error::from_cause(Cause::Failure(message.into(), NIL))
    }

    /// An error with a complete `message`, about a value that does not fit.
    pub(super) fn misfit(message: String) -> Error {
        let mut error = Error::verbatim(message);
        error.0.blame = Blame::Misfit;
        error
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

    pub(super) fn too_deep() -> Error {
        Error::verbatim("recursion is too deep")
    }

    pub(super) fn exhaustion() -> Error {
        Error::from_cause(Cause::Exhaustion)
    }

    pub(super) fn is_exhaustion(&self) -> bool {
        matches!(self.0.cause, Cause::Exhaustion)
    }

    pub(crate) fn exit(status: u8) -> Error {
        Error::from_cause(Cause::Exit(status))
    }

    /// What went wrong, without the backtrace.
    pub fn message(&self) -> String {
        match &self.0.cause {
            Cause::Unsigned(text) | Cause::Failure(text, _) | Cause::Unfinished(text) => text.clone(),
            Cause::Return(..) => "return-from: the block has already ended".into(),
            Cause::Interrupt => "interrupted".into(),
            Cause::Exhaustion => "the budget of steps is used up".into(),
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

    pub(crate) fn is_catchable(&self) -> bool {
        !matches!(self.0.cause, Cause::Return(..) | Cause::Interrupt | Cause::Exhaustion | Cause::Exit(_))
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
            self.0.blame = Blame::Misfit;
        }
        self
    }

    /// Note that the error has left the public `function` for the user's code. It loses the library's frames.
    #[cold]
    pub(super) fn leaving_library(mut self, function: &str) -> Error {
        let is_librarys = |step: &Step| library::has_file(&step.location.file);
        let Unwinding { cause, trace, omitted, blame, .. } = &mut *self.0;
        if trace.first().is_some_and(is_librarys) {
            if let (Cause::Failure(text, _), Blame::Misfit) = (cause, *blame) {
                *text =
                    format!("{function} cannot work with these arguments; see (help {function}). Within it, {text}");
            }
            *blame = Blame::Call;
        }
        trace.retain(|step| !is_librarys(step));
        if trace.len() <= INNER_FRAMES {
            *omitted = 0;
        }
        self
    }

    /// Where the user's code made the call of a public function that has failed.
    pub(crate) fn call_site(&self) -> Option<String> {
        let step = self.0.trace.first().filter(|step| !library::has_file(&step.location.file))?;
        (self.0.blame != Blame::None).then(|| step.location.to_string())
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
        if matches!(self.0.cause, Cause::Return(..)) {
            return self;
        }
        let location = Location { file: start.file.clone(), line };
        match self.0.trace.last_mut() {
            Some(last) if last.function == *function && last.location == location => last.count += 1,
            _ => self.0.trace.push(Step { function: function.clone(), location, count: 1 }),
        }
        if self.0.trace.len() > INNER_FRAMES + OUTER_FRAMES {
            self.0.omitted += self.0.trace.remove(INNER_FRAMES).count;
        }
        self
    }
}

/// The message, then the backtrace, a frame a line.
impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message())?;
        for (index, step) in self.0.trace.iter().enumerate() {
            if index == INNER_FRAMES && self.0.omitted > 0 {
                write!(out, "\n  ... {} more", self.0.omitted)?;
            }
            write!(out, "\n  {}: in {}", step.location, step.function)?;
            if step.count > 1 {
                write!(out, " ({} times)", step.count)?;
            }
        }
        Ok(())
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
