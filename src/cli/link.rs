//! `telaio link`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::failure::{Failure, Result};
use super::options::{Inputs, PhaseOptions};
use super::session::Session;
use super::signals;
use crate::lisp::{FromLisp, IntoLisp, list, symbol};
use crate::program::Destination;

const EXAMPLES: &str = "\
Examples:
  telaio link src -L ../blas                 the map
  telaio link src --overlay -o small         share the work arrays of routines that never meet
  telaio link src --virtual grid -o paged    keep the array grid in a file
  telaio link src --package task.lisp -o task";

/// Resolve global names and print the memory map; build overlays, virtual arrays and task packages
#[derive(Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("change").multiple(true)))]
pub(super) struct Link {
    /// Show the overlay windows; with -o, make large local arrays share them
    #[arg(long, group = "change", conflicts_with = "package")]
    overlay: bool,
    /// Move this array, written NAME or UNIT:NAME, to a file
    #[arg(long = "virtual", value_name = "ARRAY", group = "change", requires = "output", conflicts_with = "package")]
    virtual_arrays: Vec<String>,
    /// Write a main program that runs the processes described in FILE concurrently
    #[arg(long, value_name = "FILE", group = "change", requires = "output")]
    package: Option<String>,
    /// Write the changed program to this folder
    #[arg(short, long, value_name = "DIR", requires = "change")]
    output: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    phases: PhaseOptions,
}

impl Link {
    pub fn run(mut self) -> Result<()> {
        self.inputs.output_folder = self.output.clone();
        Session::run_with_phases(&self.inputs, &self.phases, false, |session| {
            session.require_sound()?;
            let arrays = list(self.virtual_arrays.iter().map(|name| name.to_lowercase().into_lisp()));
            let arguments = [self.overlay.into_lisp(), arrays, self.package.clone().into_lisp()];
            let answer = session.call("link-command", &arguments)?;
            if crate::lisp::identical(&answer, &symbol("failed")) || session.program.messages.failed() {
                return Err(Failure::Exit(1));
            }
            if let Some(folder) = &self.output {
                let program = &session.program;
                let mut plan = program.plan(program.own_files(), &Destination::Folder(folder.clone()))?;
                for (name, text) in Vec::<(String, String)>::from_lisp(&answer).unwrap_or_default() {
                    plan = plan.with_generated(folder.join(name), text.into_bytes())?;
                }
                signals::deferring(|interrupted| {
                    plan.write(|file| program.rewrite_with_stored_edits(file), interrupted)
                })??;
            }
            Ok(String::new())
        })
    }
}
