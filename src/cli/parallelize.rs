//! `telaio parallelize`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::{Failure, Result};
use super::options::{Inputs, PhaseOptions};
use super::session::Session;
use super::terminal::{self, counted};
use super::{diff, signals};
use crate::program::{Destination, Plan, Threaded, tell};

const EXAMPLES: &str = "\
Examples:
  telaio parallelize solver.f90 -o threaded.f90
  telaio parallelize src -L ../blas -o threaded   mirror a folder; read callees from a library
  telaio parallelize src --diff | git apply
  telaio parallelize src --in-place --strict-fp";

/// Restructure loops and add OpenMP directives
///
/// With one file and no other destination, the result goes to standard output.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Parallelize {
    /// Write to this file, or to this folder, which mirrors the inputs from their common parent
    #[arg(short, long, value_name = "FILE|DIR", conflicts_with = "in_place")]
    output: Option<PathBuf>,
    /// Print the changes as a patch
    #[arg(long)]
    diff: bool,
    /// Replace the files that change
    #[arg(long)]
    in_place: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    phases: PhaseOptions,
}

impl Parallelize {
    pub fn run(mut self) -> Result<()> {
        self.inputs.output_folder = self.output.clone();
        let destination = self.destination()?;
        Session::run_with_phases(&self.inputs, &self.phases, false, |session| {
            let program = &session.program;
            // A destination that cannot be used is refused before the long work.
            let plan = destination.map(|destination| program.plan(program.own_files(), &destination)).transpose()?;
            session.run_pipeline()?;
            let changed = program.timings.measure("(write files)", || self.deliver(session, plan))?;
            if program.other_mains > 0 && changed > 0 && (self.in_place || self.diff) {
                tell("warning: the changes hold for this main program alone; build others from the original files");
            }
            summary(session, changed)
        })
    }

    fn destination(&self) -> Result<Option<Destination>> {
        let several = self.inputs.are_several();
        match self.output.as_deref().filter(|path| *path != Path::new("-")) {
            Some(path) if several && path.is_file() => {
                Err(Failure::Usage(format!("{} is a file, but several inputs need a folder", path.display())))
            }
            Some(path) => Ok(Some(Destination::named(path, several))),
            None if self.in_place => Ok(Some(Destination::InPlace)),
            None if several && !self.diff => {
                Err(Failure::Usage("a folder or several files need -o DIR, --diff or --in-place".into()))
            }
            None => Ok(None),
        }
    }

    /// Returns how many files have changed.
    fn deliver(&self, session: &Session, plan: Option<Plan>) -> Result<usize> {
        let program = &session.program;
        let mut changed = 0;
        if self.diff || plan.is_none() {
            session.hide_progress();
            let base = diff::other_base(program);
            for file in session.sound_files() {
                let text = program.rewrite_with_stored_edits(file)?;
                changed += usize::from(text.changed.is_some());
                match &text.changed {
                    _ if !self.diff => terminal::print(text.bytes())?,
                    Some(new) => {
                        terminal::print(diff::patch(&diff::path_of(file, base.as_deref()), &text.original, new))?
                    }
                    None => {}
                }
            }
            if let Some(base) = base.filter(|_| self.diff && changed > 0) {
                tell(format_args!("note: apply the patch in {}, where its paths start", base.display()));
            }
        }
        let Some(plan) = plan else { return Ok(changed) };
        Ok(signals::deferring(|interrupted| plan.write(|file| program.rewrite_with_stored_edits(file), interrupted))??)
    }
}

fn summary(session: &Session, changed: usize) -> Result<String> {
    let (mut loops, mut threaded) = (0, Threaded::default());
    for unit in session.sound_files().flat_map(|file| file.units.clone()) {
        loops += session.program.outline(unit)?.loops;
        threaded = threaded + session.program.threaded(unit)?;
    }
    let files = counted(session.sound_files().count(), "file");
    let statements = match threaded.array_statements {
        0 => String::new(),
        count => format!(" and {} threaded", counted(count, "array statement")),
    };
    Ok(format!(
        "{files} with {}: {} written{statements}, {} changed",
        counted(loops, "loop"),
        counted(threaded.loops, "parallel loop"),
        counted(changed, "file")
    ))
}
