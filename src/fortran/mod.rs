//! Fortran source to tree and back. Nothing here knows Lisp.

pub mod diagnostic;
pub mod source;
pub mod symbol;
pub mod tree;
