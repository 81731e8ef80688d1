//! Why a command stopped, and the exit status that says so.

use crate::lisp;
use crate::program::tell;

pub(super) type Result<T> = std::result::Result<T, Failure>;

/// `?` makes one of any Rust or Lisp error.
pub(super) enum Failure {
    /// Bad input or a failed check.
    Error(String),
    Usage(String),
    /// There is nothing more to say.
    Exit(u8),
}

impl Failure {
    /// Print the message, and return the exit status.
    pub fn tell(self) -> u8 {
        let (message, status) = match self {
            Failure::Error(message) => (message, 1),
            Failure::Usage(message) => (message, 2),
            Failure::Exit(status) => return status,
        };
        super::signals::end_if_pipe_is_closed();
        tell(format_args!("error: {message}"));
        status
    }
}

impl From<lisp::Error> for Failure {
    fn from(error: lisp::Error) -> Failure {
        error.exit_status().map_or_else(|| Failure::Error(error.to_string()), Failure::Exit)
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::Error(error.to_string())
    }
}
