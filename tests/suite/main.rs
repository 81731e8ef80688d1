//! Tests of the `telaio` command, in one binary so that they link once.

mod cases;
mod commands;
mod compilers;
mod docs;
mod generated;
mod hints;
mod input;
mod interpreter;
mod link;
mod measuring;
mod planner;
mod random;
mod resolving;
mod screens;
mod support;
