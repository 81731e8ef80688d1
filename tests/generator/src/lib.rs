//! Generates valid, deterministic Fortran programs, and compares each before and after telaio.
//!
//! `model` knows what is valid, `constructs` is the language that is drawn from, and `check` builds and runs.

mod check;
mod constructs;
mod model;

pub use check::{Campaign, Report, write_programs};
