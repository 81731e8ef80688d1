//! Tests of the `telaio` command, in one binary so that they link once.

mod builds;
mod by_hand;
mod caches;
mod cases;
mod causes;
mod commands;
mod compilers;
mod docs;
mod editing;
mod eliminations;
mod generated;
mod hints;
mod input;
mod interpreter;
mod libraries;
mod link;
mod measuring;
mod modules;
mod planner;
mod random;
mod release;
mod resolving;
mod screens;
mod searches;
mod support;
mod unix;
