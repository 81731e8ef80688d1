//! The options that the commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum, ValueHint};

use super::failure::{Failure, Result};
use super::machine;
use crate::fortran::flags;
use crate::fortran::source::{self, SourceForm};
use crate::lisp::{self, IntoLisp, Value, list, symbol};
use crate::program::{Database, Main, Settings};
use crate::store::{DEFAULT_WINDOW_PAGES, MIN_WINDOW_PAGES};

const READING: &str = "Reading Fortran";
const PHASES: &str = "Phases";
const RUNNING: &str = "Running";
const DEBUGGING: &str = "Debugging";

/// Each thread has an interpreter, so more would only use up memory.
const MAX_JOBS: usize = 256;

// Which program is read, and how.
#[derive(Args)]
pub(super) struct Inputs {
    /// Fortran files, or folders of them; together they are one program
    #[arg(required_unless_present = "compile_commands", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Take the files, and the flags of each, from this compile_commands.json; no PATH is then needed
    #[arg(long, value_name = "FILE", help_heading = READING)]
    pub compile_commands: Option<PathBuf>,
    /// Take this main program, with the files that it reaches; NAME may also be its file or its target in the build
    #[arg(long, value_name = "NAME", help_heading = READING)]
    pub main: Option<String>,
    /// Look in DIR for included files and compiled modules
    #[arg(short = 'I', value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = READING)]
    pub include_dirs: Vec<PathBuf>,
    /// Define a macro for the preprocessor
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = READING)]
    pub defines: Vec<String>,
    /// Look in DIR for the sources of procedures and modules that the program lacks
    #[arg(short = 'L', value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = READING)]
    pub libraries: Vec<PathBuf>,
    /// The source form [default: from each file's extension]
    #[arg(long, help_heading = READING)]
    pub form: Option<Form>,
    /// The last column of code, or 0 for no limit [default: 72 fixed, 132 free]
    #[arg(long, value_name = "N", value_parser = line_length, help_heading = READING)]
    pub line_length: Option<usize>,
    /// The compiler flags that the sources are built with; verify and tune build with them
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, help_heading = READING)]
    pub fflags: Option<String>,
    /// Work on N threads [default: one for each core]
    #[arg(short, long, value_name = "N", help_heading = RUNNING)]
    pub jobs: Option<NonZeroUsize>,
    /// Keep N pages of 4 KiB of the store in memory
    #[arg(long, value_name = "N", default_value_t = DEFAULT_WINDOW_PAGES, help_heading = RUNNING,
          value_parser = RangedU64ValueParser::<usize>::new().range(MIN_WINDOW_PAGES as u64..))]
    pub window_pages: usize,
    /// Show no progress bar and no summary
    #[arg(short, long, help_heading = RUNNING)]
    pub quiet: bool,
    /// Say where the time went
    #[arg(long, help_heading = DEBUGGING)]
    pub time_phases: bool,
    /// The program is to be linked, so it may have only one main program.
    #[arg(skip)]
    pub is_linked: bool,
    /// The folder that the command writes to.
    #[arg(skip)]
    pub output_folder: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Form {
    Fixed,
    Free,
}

fn line_length(text: &str) -> std::result::Result<usize, &'static str> {
    let length = text.parse().ok().filter(|length| matches!(length, 0 | 40..=10_000));
    length.ok_or("it must be 0 or from 40 to 10000")
}

impl Inputs {
    /// Whether the paths may stand for more than one file.
    pub fn are_several(&self) -> bool {
        self.paths.len() != 1 || self.paths.iter().any(|path| path.is_dir())
    }

    pub fn settings(&self) -> Result<Settings> {
        let defaults = Settings::default();
        Ok(Settings {
            given: source::Options {
                include_dirs: self.include_dirs.clone(),
                defines: self.defines.clone(),
                form: self.form.map(|form| match form {
                    Form::Fixed => SourceForm::Fixed,
                    Form::Free => SourceForm::Free,
                }),
                line_length: self.line_length,
                ..source::Options::default()
            },
            flags: flags::split(self.fflags.as_deref().unwrap_or_default()),
            database: self.compile_commands.as_deref().map(Database::read).transpose()?.map(Arc::new),
            main: self.main.clone().map_or(if self.is_linked { Main::Only } else { Main::All }, Main::Named),
            skipped: self.output_folder.clone(),
            libraries: self.libraries.clone(),
            jobs: self.jobs.map_or(defaults.jobs, usize::from).min(MAX_JOBS),
            window_pages: self.window_pages,
            ..defaults
        })
    }
}

// Which phases run.
#[derive(Args, Clone)]
pub(super) struct PhaseChoice {
    /// Run these phases, in this order; `none` parses and writes back
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', help_heading = PHASES)]
    pub phases: Vec<String>,
    /// Turn phases on
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', help_heading = PHASES)]
    pub enable: Vec<String>,
    /// Turn phases off
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', help_heading = PHASES)]
    pub disable: Vec<String>,
    /// Load Lisp that defines or chooses phases
    #[arg(long, value_name = "FILE", help_heading = PHASES)]
    pub script: Vec<PathBuf>,
}

// Which phases run, and how.
#[derive(Args, Clone)]
pub(super) struct PhaseOptions {
    #[command(flatten)]
    pub choice: PhaseChoice,
    /// Keep every floating-point result the same, bit for bit
    #[arg(long, help_heading = PHASES)]
    pub strict_fp: bool,
    /// Thread no loop that can end the run, so that the first failing iteration is the one that reports
    #[arg(long, help_heading = PHASES)]
    pub strict_stop: bool,
    /// Thread no loop whose estimated work is below N; 0 threads every nest that can be
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..), help_heading = PHASES)]
    pub min_work: Option<i64>,
    /// Add only !$ lines, so that deleting them gives the input back
    #[arg(long, help_heading = PHASES)]
    pub comments_only: bool,
    /// Choose what to thread by this profile, from explain --save-profile, and leave cold code as it is
    #[arg(long, value_name = "FILE", help_heading = PHASES)]
    pub use_profile: Option<PathBuf>,
    /// Plan for a typical machine, the same everywhere, or for the vectors, caches and cores of this one
    #[arg(long, default_value = "generic", value_parser = ["generic", "native"], help_heading = PHASES)]
    pub machine: String,
    /// Print each unit after PHASE, or after `parse`, on standard error
    #[arg(long, value_name = "PHASE", value_delimiter = ',', help_heading = DEBUGGING)]
    pub dump_after: Vec<String>,
    /// How units are dumped, after a phase or a fault
    #[arg(long, value_name = "FORM", default_value = "fortran", help_heading = DEBUGGING,
          value_parser = ["fortran", "lisp", "pages", "none"])]
    pub dump_as: String,
}

impl PhaseChoice {
    /// Set up this thread's interpreter. The scripts go first, since the options may name their phases.
    pub fn configure(&self) -> Result<()> {
        self.script.iter().try_for_each(|script| lisp::load(script).map(drop))?;
        configure([
            (":phases", names(&self.phases)),
            (":enable", names(&self.enable)),
            (":disable", names(&self.disable)),
        ])
    }
}

impl PhaseOptions {
    /// Set up this thread's interpreter. A script sees the parameters that were given, and cannot
    /// override them.
    pub fn configure(&self, explaining: bool) -> Result<()> {
        let parameters = [
            (":strict-fp", self.strict_fp.into_lisp()),
            (":strict-stop", self.strict_stop.into_lisp()),
            (":min-work", self.min_work.into_lisp()),
            (":comments-only", self.comments_only.into_lisp()),
            (":explaining", explaining.into_lisp()),
            (":dump-as", symbol(&self.dump_as)),
        ];
        configure(parameters.clone())?;
        if self.machine == "native" {
            let known = machine::native().into_iter().flat_map(|(key, value)| [symbol(key), value.into_lisp()]);
            lisp::call_global("use-machine!", &known.collect::<Vec<_>>().iter().collect::<Vec<_>>())?;
        }
        self.choice.configure()?;
        configure(parameters.into_iter().chain([(":dump-after", names(&self.dump_after))]))
    }
}

fn names(names: &[String]) -> Value {
    list(names.iter().map(|name| symbol(name.trim())))
}

fn configure(options: impl IntoIterator<Item = (&'static str, Value)>) -> Result<()> {
    let options = list(options.into_iter().flat_map(|(key, value)| [symbol(key), value]));
    let configured = lisp::call_global("configure", &[&options]);
    configured.map(drop).map_err(|error| Failure::Usage(error.message()))
}
