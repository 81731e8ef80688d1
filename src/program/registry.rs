//! Programs by number, which is how Lisp values on any thread refer to them.

use std::sync::{Arc, Mutex};

use super::{Program, lock};

static PROGRAMS: Mutex<Vec<Arc<Program>>> = Mutex::new(Vec::new());

impl Program {
    /// Keep the program for the life of the process, and return its handle.
    pub fn register(self) -> (usize, Arc<Program>) {
        let program = Arc::new(self);
        let mut programs = lock(&PROGRAMS);
        programs.push(program.clone());
        (programs.len() - 1, program)
    }
}

pub fn registered(handle: usize) -> Option<Arc<Program>> {
    lock(&PROGRAMS).get(handle).cloned()
}

/// Whether any program has had an error or a fault.
pub fn any_failed() -> bool {
    lock(&PROGRAMS).iter().any(|program| program.messages.failed())
}
