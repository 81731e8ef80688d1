//! The one bridge from Rust to Lisp. Each file declares its functions with
//! `primitive!` and is listed here.

mod analyses;
mod comparison;
mod constraints;
mod definitions;
mod dependence;
mod digraph;
mod editing;
mod environment;
mod fortran;
mod graphs;
mod higher_order;
mod instances;
mod io;
mod lists;
mod machine_numbers;
mod matrices;
mod numbers;
mod pictures;
mod polynomials;
mod programs;
mod search;
mod sets;
mod store;
mod strings;
mod tables;
mod tree;
mod trees;
mod trials;
mod unknowns;

pub(crate) const ALL: crate::lisp::Primitives = &[
    analyses::PRIMITIVES,
    comparison::PRIMITIVES,
    constraints::PRIMITIVES,
    definitions::PRIMITIVES,
    dependence::PRIMITIVES,
    editing::PRIMITIVES,
    environment::PRIMITIVES,
    fortran::PRIMITIVES,
    graphs::PRIMITIVES,
    higher_order::PRIMITIVES,
    instances::PRIMITIVES,
    io::PRIMITIVES,
    lists::PRIMITIVES,
    machine_numbers::PRIMITIVES,
    matrices::PRIMITIVES,
    numbers::PRIMITIVES,
    pictures::PRIMITIVES,
    polynomials::PRIMITIVES,
    programs::PRIMITIVES,
    search::PRIMITIVES,
    sets::PRIMITIVES,
    store::PRIMITIVES,
    strings::PRIMITIVES,
    tables::PRIMITIVES,
    trees::PRIMITIVES,
    trials::PRIMITIVES,
];
