//! One run of a command over a program: loading it, running Lisp on it, and the closing words.

use std::sync::Arc;
use std::time::Instant;

use super::failure::{Failure, Result};
use super::options::{Inputs, PhaseOptions};
use super::profile::Profile;
use super::terminal;
use crate::lisp::{self, FromLisp, IntoLisp, Value, ValueExt};
use crate::program::{File, Program, tell, workers};

pub(super) struct Session<'a> {
    pub program: Arc<Program>,
    /// The program, as Lisp knows it.
    pub handle: Value,
    inputs: &'a Inputs,
    started: Instant,
}

impl<'a> Session<'a> {
    /// Load the program and give it to WORK, which returns the closing summary. The program's
    /// messages are told however that ends.
    pub fn run(inputs: &'a Inputs, work: impl FnOnce(&Session) -> Result<String>) -> Result<()> {
        Session::open(inputs, None)?.conclude(work)
    }

    /// As [`Session::run`], with an interpreter set up from OPTIONS on each thread that
    /// `program-map` uses. EXPLAINING has the phases end with a report on each unit.
    pub fn run_with_phases(
        inputs: &'a Inputs,
        options: &PhaseOptions,
        explaining: bool,
        work: impl FnOnce(&Session) -> Result<String>,
    ) -> Result<()> {
        options.configure(explaining)?;
        let session = Session::open(inputs, Some(options))?;
        let (for_workers, jobs) = (options.clone(), session.program.settings.jobs);
        let setup = move || for_workers.configure(explaining).is_ok();
        session.conclude(|session| {
            if let Some(path) = &options.use_profile {
                lisp::call_global("use-profile!", &[&session.handle, &Profile::read(path)?.to_lisp()])?;
            }
            let summary = workers::with_workers(jobs, setup, || work(session))?;
            if options.dump_as == "pages" {
                session.tell_records()?;
            }
            Ok(summary)
        })
    }

    fn open(inputs: &'a Inputs, options: Option<&PhaseOptions>) -> Result<Session<'a>> {
        let started = Instant::now();
        let mut settings = inputs.settings()?;
        if !inputs.quiet {
            settings.progress = terminal::progress_bar();
        }
        let mut program = Program::load(&inputs.paths, settings)?;
        program.timings.add("(read files)", started.elapsed());
        options
            .iter()
            .flat_map(|options| options.choice.script.iter().chain(&options.use_profile))
            .for_each(|path| program.protect(path));
        let (handle, program) = program.register();
        Ok(Session { program, handle: handle.into_lisp(), inputs, started })
    }

    /// Run the phases that are on.
    pub fn run_pipeline(&self) -> Result<()> {
        lisp::call_global("run-pipeline", &[&self.handle])?;
        Ok(())
    }

    /// Call the Lisp function NAME on the program and ARGUMENTS. The user is shown only the message of
    /// an error that it signals for bad input.
    pub fn call(&self, name: &str, arguments: &[Value]) -> Result<Value> {
        self.hide_progress();
        let arguments = lisp::list([self.handle.clone()].into_iter().chain(arguments.iter().cloned()));
        let answer = lisp::call_global("call-command", &[&lisp::symbol(name), &arguments])?;
        match <(Value, Value)>::from_lisp(&answer) {
            Some((problem, value)) if problem.is_nil() => Ok(value),
            Some((problem, _)) => Err(Failure::Error(lisp::displayed(&problem))),
            None => Err(Failure::Error("call-command must return a problem and a value".into())),
        }
    }

    /// Stop unless every file has loaded.
    pub fn require_sound(&self) -> Result<()> {
        if self.program.messages.failed() { Err(Failure::Exit(1)) } else { Ok(()) }
    }

    /// The files that were asked for and have no error.
    pub fn sound_files(&self) -> impl Iterator<Item = &File> {
        let own = &self.program.files()[self.program.own_files()];
        own.iter().filter(|file| !self.program.is_rejected(file))
    }

    /// Take the progress bar off the terminal, before something is printed.
    pub fn hide_progress(&self) {
        let progress = &self.program.settings.progress;
        progress.finish_and_clear();
        progress.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }

    fn conclude(&self, work: impl FnOnce(&Session) -> Result<String>) -> Result<()> {
        let program = &self.program;
        let outcome = work(self);
        self.hide_progress();
        let dumped = program.tell_dumps();
        program.messages.tell();
        let summary = outcome?;
        dumped?;
        if program.has_lost_all_edits() {
            tell("note: no unit is changed, since a whole-program phase made changes that are right only together");
        }
        if self.inputs.time_phases {
            self.tell_times();
        }
        if !self.inputs.quiet && !summary.is_empty() && !program.own_files().is_empty() {
            tell(summary);
        }
        if program.messages.failed() { Err(Failure::Exit(1)) } else { Ok(()) }
    }

    fn tell_records(&self) -> Result<()> {
        self.hide_progress();
        for record in self.program.store.records() {
            tell(self.program.store.dump_record(record)?.trim_end());
        }
        Ok(())
    }

    fn tell_times(&self) {
        let (seconds, store) = (self.started.elapsed().as_secs_f64(), self.program.store.counters());
        tell(self.program.timings.table());
        tell(format_args!("{seconds:>9.3} {:>7}  elapsed; work on single units is summed over the threads", ""));
        tell(format_args!(
            "store: {} pages, {} in the window; {} read, {} written",
            store.pages, store.resident, store.reads, store.writes
        ));
    }
}
