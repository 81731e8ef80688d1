//! The one bridge from Rust to Lisp. Each file declares its functions with
//! `primitive!` and is listed here.

mod comparison;
mod environment;
mod higher_order;
mod io;
mod lists;
mod numbers;
mod search;
mod sets;
mod strings;
mod tables;
mod trees;

use crate::lisp::Primitive;

const GROUPS: &[&[Primitive]] = &[
    comparison::PRIMITIVES,
    environment::PRIMITIVES,
    higher_order::PRIMITIVES,
    io::PRIMITIVES,
    lists::PRIMITIVES,
    numbers::PRIMITIVES,
    search::PRIMITIVES,
    sets::PRIMITIVES,
    strings::PRIMITIVES,
    tables::PRIMITIVES,
    trees::PRIMITIVES,
];

pub(crate) fn all() -> impl Iterator<Item = &'static Primitive> {
    GROUPS.iter().copied().flatten()
}
