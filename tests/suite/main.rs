//! Tests of the `telaio` command, in one binary so that they link once.

mod cases;
mod commands;
mod docs;
mod generated;
mod input;
mod interpreter;
mod link;
mod measuring;
mod random;
mod resolving;
mod screens;
mod support;
