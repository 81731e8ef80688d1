//! `telaio explain`.

mod html;
mod json;
mod overview;
mod ranking;
mod selection;
mod text;

use std::path::PathBuf;

use clap::{Arg, ArgGroup, Args, ValueEnum};

use super::failure::Result;
use super::options::{Inputs, PhaseOptions};
use super::profile::Profile;
use super::session::Session;
use super::terminal::counted;
use super::trials::Running;
use crate::program::Destination;
use ranking::Ranking;
use selection::{Entry, Narrowing, Selection};

const EXAMPLES: &str = "\
Examples:
  telaio explain solver.f90
  telaio explain src --serial --unit relax
  telaio explain src --profile --save-profile run.json -- 512 < input.txt
  telaio explain src --format html > report.html
  telaio explain src --format json | jq '.loops[] | select(.verdict == \"serial\")'";

/// Say of each loop whether it can run in parallel, and if not, why
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(with_paths_after_dashes),
          group(ArgGroup::new("run_options").args(["fc", "build", "data"]).multiple(true).requires("profile")))]
pub(super) struct Explain {
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Build and run the program, and list its loops by their share of the time
    #[arg(long, conflicts_with = "use_profile")]
    profile: bool,
    /// Write that profile to FILE, for --use-profile
    #[arg(long, value_name = "FILE", requires = "profile")]
    save_profile: Option<PathBuf>,
    #[command(flatten)]
    narrowing: Narrowing,
    /// Also run the program in telaio, and list the serial loops in which that run meets no conflict
    #[arg(long, conflicts_with = "format")]
    observe: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    phases: PhaseOptions,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

/// With no program to run, what follows `--` is paths.
fn with_paths_after_dashes(argument: Arg) -> Arg {
    if argument.get_id() == "paths" { argument.required_unless_present("arguments") } else { argument }
}

impl Explain {
    pub fn run(mut self) -> Result<()> {
        if self.profile {
            self.running.prepare(&mut self.inputs)?;
        } else {
            self.inputs.paths.extend(self.running.arguments.drain(..).map(PathBuf::from));
        }
        Session::run_with_phases(&self.inputs, &self.phases, true, |session| {
            self.narrowing.check(session)?;
            let profile = match &self.phases.use_profile {
                Some(path) => Some(Profile::read(path)?),
                None => self.profile.then(|| self.take_profile(session)).transpose()?,
            };
            session.run_pipeline()?;
            session.hide_progress();
            let ranking = profile.map(|profile| Ranking::new(session, &profile)).transpose()?;
            let selection = Selection { session, narrowing: &self.narrowing, ranking: ranking.as_ref() };
            let summary = selection.summary()?;
            match self.format {
                Format::Text => text::print(&selection, &summary)?,
                Format::Json => json::print(&selection)?,
                Format::Html => html::print(&selection)?,
            }
            if self.observe {
                session.require_sound()?;
                session.call("observe-command", &[])?;
            }
            let files = counted(session.sound_files().count(), "file");
            Ok(format!("{files} with {}", overview::tally_text(summary.tally)))
        })
    }

    /// A file that cannot be written is refused before the run.
    fn take_profile(&self, session: &Session) -> Result<Profile> {
        let program = &session.program;
        let plan = |path: &PathBuf, text: String| -> Result<_> {
            Ok(program.plan([], &Destination::File(path.clone()))?.with_generated(path.clone(), text.into_bytes())?)
        };
        self.save_profile.as_ref().map(|path| plan(path, String::new())).transpose()?;
        let measure = |options| Profile::from_lisp(&session.call("profile-command", &[options])?);
        let profile = self.running.with_options(session, &self.inputs, [], measure)?;
        if let Some(path) = &self.save_profile {
            plan(path, profile.text())?.write(|file| program.rewrite(file, |_| Ok(None)), &false.into())?;
        }
        Ok(profile)
    }
}
