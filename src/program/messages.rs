//! Warnings and errors, gathered from all threads and told in a fixed order.

use std::fmt;
use std::io::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::lock;
use crate::fortran::diagnostic::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    /// Bad input.
    Error,
    /// A failure in telaio or in a script.
    Fault,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub severity: Severity,
    pub diagnostic: Diagnostic,
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let severity = match self.severity {
            Severity::Warning => "warning",
            Severity::Error => "error",
            Severity::Fault => "internal fault",
        };
        write!(formatter, "{severity}: {}", self.diagnostic)
    }
}

#[derive(Default)]
pub struct Messages {
    pending: Mutex<Vec<Message>>,
    failed: AtomicBool,
    immediate: AtomicBool,
}

impl Messages {
    pub fn add(&self, severity: Severity, diagnostic: Diagnostic) {
        self.failed.fetch_or(severity != Severity::Warning, Relaxed);
        lock(&self.pending).push(Message { severity, diagnostic });
        if self.is_immediate() {
            self.tell();
        }
    }

    /// The messages not yet told, by file and line.
    pub fn take(&self) -> Vec<Message> {
        let mut messages = std::mem::take(&mut *lock(&self.pending));
        messages.sort_by_cached_key(|Message { severity, diagnostic: at }| {
            (at.file.clone(), at.line, at.column, *severity, at.message.clone())
        });
        messages.dedup();
        messages
    }

    pub fn tell(&self) {
        self.take().into_iter().for_each(tell);
    }

    /// From now on tell each message as it comes, as a person at the REPL expects.
    pub fn tell_immediately(&self) {
        self.immediate.store(true, Relaxed);
    }

    pub fn is_immediate(&self) -> bool {
        self.immediate.load(Relaxed)
    }

    /// Whether there has been anything worse than a warning.
    pub fn failed(&self) -> bool {
        self.failed.load(Relaxed)
    }
}

/// Print a line on standard error. If that is closed, there is no one left to tell.
pub fn tell(line: impl fmt::Display) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}
