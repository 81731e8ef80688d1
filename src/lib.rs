//! A Lisp-hosted, source-to-source parallelizing toolkit for Fortran.

pub mod cli;
pub mod dependence;
pub mod fortran;
pub mod integer;
pub mod lisp;
mod picture;
mod primitives;
mod program;
pub mod store;
mod trial;
