//! A Lisp-hosted, source-to-source parallelizing toolkit for Fortran.

pub mod fortran;
pub mod store;
