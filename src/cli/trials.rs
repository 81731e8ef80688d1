//! `telaio verify` and `telaio tune`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::Args;
use regex::bytes::Regex;

use super::failure::{Failure, Result};
use super::options::{Inputs, PhaseOptions};
use super::session::Session;
use super::signals;
use crate::lisp::{self, IntoLisp, Value, ValueExt, list, symbol};
use crate::trial::{Scratch, explained};

const BUILDING: &str = "Building and running the program";
const TRIALS: &str = "Comparing";

const INPUT: &str = "input";

const VERIFY_EXAMPLES: &str = "\
Examples:
  telaio verify solver.f90
  telaio verify --compile-commands build/compile_commands.json --main solver
  telaio verify src --ignore 'seconds' --compare result.dat -- 512 < input.txt
  telaio verify src --build 'make FC=\"$FC\" FFLAGS=\"$FFLAGS\"' --run ./solver";

const TUNE_EXAMPLES: &str = "\
Examples:
  telaio tune solver.f90 --budget 120 -o solver.lisp
  telaio parallelize solver.f90 --script solver.lisp -o fast.f90";

/// Build the program before and after, run both, and compare
#[derive(Args)]
#[command(after_help = VERIFY_EXAMPLES)]
pub(super) struct Verify {
    #[command(flatten)]
    trial: Trial,
}

/// Search for the fastest phases and parameters by measuring, and write them as a recipe
#[derive(Args)]
#[command(after_help = TUNE_EXAMPLES)]
pub(super) struct Tune {
    /// Stop searching after about so many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, value_parser = seconds)]
    budget: f64,
    /// Write the recipe to this file
    #[arg(short, long, value_name = "FILE", default_value = "recipe.lisp")]
    output: PathBuf,
    #[command(flatten)]
    trial: Trial,
}

#[derive(Args)]
struct Trial {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    phases: PhaseOptions,
    #[command(flatten)]
    running: Running,
    /// Compare this file that the program writes, too
    #[arg(long, value_name = "FILE", value_parser = relative_path, help_heading = TRIALS)]
    compare: Vec<String>,
    /// Leave out the lines that match this regular expression, such as timings
    #[arg(long, value_name = "PATTERN", value_parser = Regex::new, help_heading = TRIALS)]
    ignore: Vec<Regex>,
    /// The relative difference allowed between reals [default: 1e-9; 0 with --strict-fp]
    #[arg(long, value_name = "X", value_parser = tolerance, help_heading = TRIALS)]
    tolerance: Option<f64>,
    /// The absolute difference allowed between reals
    #[arg(long, value_name = "X", value_parser = tolerance, help_heading = TRIALS)]
    abs_tolerance: Option<f64>,
    /// The numbers of threads to run on [default: 1, 2, 3 and every core]
    #[arg(long, value_name = "N,N", value_delimiter = ',', help_heading = TRIALS,
          value_parser = clap::value_parser!(i64).range(1..=1024))]
    threads: Vec<i64>,
}

// How the program is built and run.
#[derive(Args)]
pub(super) struct Running {
    /// The compiler [default: that of --compile-commands, $FC, or gfortran]
    #[arg(long, value_name = "COMMAND", help_heading = BUILDING)]
    fc: Option<String>,
    /// Build with this shell command, in a copy of the inputs' folder, with $FC and $FFLAGS set
    #[arg(long, value_name = "COMMAND", requires = "run", help_heading = BUILDING)]
    build: Option<String>,
    /// Run with this shell command, in a copy of the folder that was built in
    #[arg(long, value_name = "COMMAND", requires = "build", help_heading = BUILDING)]
    run: Option<String>,
    /// Copy this file or folder to where the program runs
    #[arg(long, value_name = "PATH", help_heading = BUILDING)]
    data: Vec<String>,
    /// How long the original may run
    #[arg(long, value_name = "SECONDS", default_value_t = 600.0, value_parser = seconds, help_heading = BUILDING)]
    timeout: f64,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARGUMENT")]
    pub arguments: Vec<String>,
}

fn tolerance(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0).ok_or("it must be a number from 0 up")
}

fn seconds(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|number| (0.01..=1e7).contains(number)).ok_or("it must be from 0.01 to 10000000")
}

fn relative_path(text: &str) -> std::result::Result<String, &'static str> {
    let is_relative = !text.starts_with('/') && !text.split('/').any(|part| part == "..");
    is_relative.then(|| text.into()).ok_or("it must lie within the folder that the program runs in")
}

impl Verify {
    pub fn run(mut self) -> Result<()> {
        self.trial.run(|session, options| {
            if session.call("verify-command", &[options])?.is_nil() { Err(Failure::Exit(1)) } else { Ok(()) }
        })
    }
}

impl Tune {
    pub fn run(mut self) -> Result<()> {
        self.trial.run(|session, options| {
            let plan = session.program.plan([], &crate::program::Destination::File(self.output.clone()))?;
            let plan = plan.with_generated(self.output.clone(), Vec::new())?;
            let recipe = session.call("tune-command", &[options, self.budget.into_lisp()])?;
            let plan = plan.with_generated(self.output.clone(), lisp::displayed(&recipe).into_bytes())?;
            let program = &session.program;
            plan.write(|file| program.rewrite(file, |_| Ok(None)), &false.into())?;
            super::terminal::print(format!("the recipe is in {}\n", self.output.display()))
        })
    }
}

impl Trial {
    /// Give WORK the session, and the options as a property list.
    fn run(&mut self, work: impl FnOnce(&Session, Value) -> Result<()>) -> Result<()> {
        self.running.prepare(&mut self.inputs)?;
        Session::run_with_phases(&self.inputs, &self.phases, false, |session| {
            let comparing = [
                (":outputs", self.compare.clone().into_lisp()),
                (":ignore", list(self.ignore.iter().map(|pattern| pattern.to_string().into_lisp()))),
                (":tolerance", self.tolerance.into_lisp()),
                (":abs-tolerance", self.abs_tolerance.into_lisp()),
                (":threads", self.threads.clone().into_lisp()),
            ];
            self.running.with_options(session, &self.inputs, comparing, |options| work(session, options))?;
            Ok(String::new())
        })
    }
}

impl Running {
    /// To be called before INPUTS are loaded.
    pub fn prepare(&self, inputs: &mut Inputs) -> Result<()> {
        inputs.is_linked = self.build.is_none();
        Ok(signals::clear_up_on_signal()?)
    }

    /// Give WORK these options and OTHERS, as a property list.
    pub fn with_options<T>(
        &self,
        session: &Session,
        inputs: &Inputs,
        others: impl IntoIterator<Item = (&'static str, Value)>,
        work: impl FnOnce(Value) -> Result<T>,
    ) -> Result<T> {
        if let Some(missing) = self.data.iter().find(|path| !std::path::Path::new(path).exists()) {
            return Err(Failure::Error(format!("{missing}: there is no such file or folder")));
        }
        session.require_sound()?;
        let input = saved_input(session)?;
        let entries = [
            (":fc", self.fc.clone().into_lisp()),
            (":fflags", inputs.fflags.clone().into_lisp()),
            (":build", self.build.clone().into_lisp()),
            (":run", self.run.clone().into_lisp()),
            (":stdin", input.as_ref().map(|folder| folder.path().join(INPUT).display().to_string()).into_lisp()),
            (":arguments", self.arguments.clone().into_lisp()),
            (":data", self.data.clone().into_lisp()),
            (":timeout", self.timeout.into_lisp()),
        ];
        work(list(entries.into_iter().chain(others).flat_map(|(key, value)| [symbol(key), value])))
    }
}

/// Each run reads standard input afresh. It is left alone if the program does not want it,
/// since it may be a pipe that never ends.
fn saved_input(session: &Session) -> Result<Option<Scratch>> {
    if io::stdin().is_terminal() || session.call("reads-standard-input?", &[])?.is_nil() {
        return Ok(None);
    }
    let folder = Scratch::new()?;
    io::copy(&mut io::stdin(), &mut File::create(folder.path().join(INPUT))?).map_err(explained)?;
    Ok(Some(folder))
}
