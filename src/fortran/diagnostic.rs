//! The one type for errors and warnings about Fortran input.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Prints as `file:line:column: message`. Whether it is an error or a warning follows from where
/// it is returned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub file: String,
    /// From 1; 0 when the message is about the whole file.
    pub line: u32,
    /// In bytes, from 1; 0 when the message is about the whole line.
    pub column: u32,
    pub message: String,
}

impl Diagnostic {
    pub fn new(file: impl Into<String>, line: u32, column: u32, message: impl Into<String>) -> Self {
        Diagnostic { file: file.into(), line, column, message: message.into() }
    }

    pub fn of_file(file: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(file, 0, 0, message)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file)?;
        for number in [self.line, self.column].into_iter().take_while(|&number| number > 0) {
            write!(f, ":{number}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Diagnostic {}
