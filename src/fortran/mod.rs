//! Fortran source to tree and back. Nothing here knows Lisp.
//!
//! 1. `source::read` joins a file's lines into statements.
//! 2. [`parse::parse`] turns those into units. It needs no other file.
//! 3. [`resolve::Modules::new`] reads the declarations of the files that define modules, and of [`compiled`] ones.
//! 4. [`resolve::resolve`] gives each unit its [`tree`] and [`symbol`] table, and export its
//!    [`layout`].
//! 5. [`export::export`] splices the changes that passes made into the original bytes.

pub mod compiled;
pub mod compiler;
pub mod diagnostic;
pub mod dialect;
pub mod export;
pub mod flags;
pub mod layout;
pub mod parse;
pub mod print;
pub mod resolve;
pub mod source;
pub mod symbol;
pub mod tree;
mod walk;
