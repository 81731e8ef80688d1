//! Trying a version of a program: building it in a scratch folder, running it, and comparing what
//! it writes. The searches that use this, `verify` and `tune`, are in lisp-lib/measure.

mod building;
mod compare;
mod measurements;
mod process;
mod scratch;
mod sources;
mod stopping;
mod toolchain;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

pub use compare::Comparison;
use measurements::Measurements;
use process::Ending;
pub use scratch::{Scratch, clear_up, explained};
pub use stopping::{stop_search, until_stopped};

use crate::fortran::compiler::Compiler;
use crate::program::Program;

const EXECUTABLE: &str = "telaio-trial";
const LOG: &str = "telaio-trial.log";
const STANDARD_OUTPUT: &str = "telaio-trial.out";
/// Written by a program that is being profiled.
const MEASUREMENTS: &str = "telaio-trial.measured";

/// How the user's program is built and run.
#[derive(Default)]
pub struct Harness {
    /// By default those of the user's build, or else the usual ones.
    pub compiler: Option<Compiler>,
    pub flags: Option<String>,
    pub strict_fp: bool,
    /// Shell commands that replace the compiler and the executable.
    pub build: Option<String>,
    pub run: Option<String>,
    pub arguments: Vec<String>,
    pub input: Option<PathBuf>,
    /// Files and folders that the program needs beside it.
    pub data: Vec<PathBuf>,
    pub outputs: Vec<PathBuf>,
    pub comparison: Comparison,
}

pub struct Bench {
    pub program: Arc<Program>,
    pub harness: Harness,
    scratch: Scratch,
    companions: OnceCell<building::Companions>,
    builds: HashMap<Version, Rc<Build>>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Version {
    /// One for each of the program's own files.
    pub texts: Vec<Vec<u8>>,
    pub openmp: bool,
    /// It is to be profiled, so it needs line numbers, and holds code that the user's `-Werror` is not meant for.
    pub is_instrumented: bool,
}

pub struct Build {
    /// Two builds of the same text have the same number.
    pub number: usize,
    pub problem: Option<String>,
    /// Some file differs from the original.
    pub is_changed: bool,
    folder: PathBuf,
}

pub struct Outcome {
    pub seconds: f64,
    pub measurements: Measurements,
    /// The files that it left and that are not compared.
    pub other_files: Vec<String>,
    ending: Ending,
    complaint: String,
    /// Standard output, then each named file; `None` for one that was not written.
    outputs: Vec<Option<Vec<u8>>>,
}

/// Says whether to give up the process that is running.
pub type Watch<'a> = &'a mut dyn FnMut() -> bool;

impl Bench {
    pub fn new(program: Arc<Program>, harness: Harness) -> io::Result<Bench> {
        Ok(Bench { program, harness, scratch: Scratch::new()?, companions: OnceCell::new(), builds: HashMap::new() })
    }

    pub fn build(&mut self, version: Version, watch: Watch) -> io::Result<Rc<Build>> {
        if let Some(build) = self.builds.get(&version) {
            return Ok(build.clone());
        }
        let number = self.builds.len();
        let folder = self.scratch.path().join(number.to_string());
        let problem = self.make(&version, &folder, watch).map_err(explained)?;
        let is_changed = version
            .texts
            .iter()
            .zip(self.program.files())
            .any(|(text, file)| self.program.text(file).is_ok_and(|old| old != *text));
        let build = Rc::new(Build { number, problem, is_changed, folder });
        self.builds.insert(version, build.clone());
        Ok(build)
    }

    /// Run BUILD. What it writes is removed afterwards, so that every run starts alike.
    pub fn run(&self, build: &Build, threads: usize, limit: Duration, watch: Watch) -> io::Result<Outcome> {
        let outcome = self.run_in_new_folder(build, threads, limit, watch).map_err(explained)?;
        if let Some(line) = outcome.complaint.lines().find(|line| line.contains("error while loading shared libraries"))
        {
            return Err(io::Error::other(format!("a library is missing on this machine: {line}")));
        }
        Ok(outcome)
    }

    fn run_in_new_folder(&self, build: &Build, threads: usize, limit: Duration, watch: Watch) -> io::Result<Outcome> {
        let Harness { run, arguments, input, data, outputs, .. } = &self.harness;
        let place = TempDir::new_in(self.scratch.path())?;
        let folder = place.path();
        let mut command = match run {
            Some(script) => {
                sources::copy_tree(&build.folder, folder, folder)?;
                shell(&format!("{script} \"$@\""))
            }
            None => Command::new(build.folder.join(EXECUTABLE)),
        };
        for path in data {
            sources::copy_tree(path, &folder.join(path.file_name().unwrap_or_default()), self.scratch.path())?;
        }
        command.args(arguments).current_dir(folder).env("OMP_NUM_THREADS", threads.to_string());
        command.env(measurements::VARIABLE, std::path::absolute(folder.join(MEASUREMENTS))?);
        // Either could give it fewer threads than it is said to run on.
        command.env_remove("OMP_DYNAMIC").env_remove("OMP_THREAD_LIMIT");
        command.stdin(input.as_ref().map(fs::File::open).transpose()?.map_or(Stdio::null(), Stdio::from));
        command.stdout(fs::File::create(folder.join(STANDARD_OUTPUT))?).stderr(fs::File::create(folder.join(LOG))?);
        let given = file_names(folder);
        let (ending, time) = self.supervise(command, limit, watch)?;
        if ending == Ending::Signalled(signal_hook::consts::SIGXFSZ) {
            return Err(scratch::unusable(&"File size limit exceeded"));
        }
        // A program whose output is cut short may well go on.
        self.scratch.require_room()?;
        let is_other = |name: &String| !given.contains(name) && !outputs.contains(&name.into());
        let names = [Path::new(STANDARD_OUTPUT)].into_iter().chain(outputs.iter().map(PathBuf::as_path));
        let read = |name| (ending != Ending::TimedOut).then(|| fs::read(folder.join(name)).ok()).flatten();
        Ok(Outcome {
            seconds: time.as_secs_f64(),
            measurements: measurements::read(&folder.join(MEASUREMENTS), self.scratch.path())?,
            other_files: file_names(folder).into_iter().filter(is_other).collect(),
            ending,
            complaint: last_lines(&folder.join(LOG)),
            outputs: names.map(read).collect(),
        })
    }

    /// A process that is killed leaves its temporary files behind, so they go in the scratch folder.
    fn supervise(&self, mut command: Command, limit: Duration, watch: Watch) -> io::Result<(Ending, Duration)> {
        command.env("TMPDIR", self.scratch.path());
        process::run(command, limit, watch)
    }

    fn output_names(&self) -> impl Iterator<Item = String> {
        let files = self.harness.outputs.iter().map(|path| path.display().to_string());
        ["standard output".to_string()].into_iter().chain(files)
    }

    /// Why OUTCOME cannot be what other runs are compared with.
    pub fn flaw(&self, outcome: &Outcome) -> Option<String> {
        if !matches!(outcome.ending, Ending::Exited(0..126)) || outcome.complaint.contains("Fortran runtime error") {
            let lacks_file = outcome.complaint.contains("No such file");
            let advice =
                if lacks_file { "\nit runs in an empty folder; name the files that it reads with --data" } else { "" };
            let advice = if self.harness.run.is_some() { "" } else { advice };
            return Some(format!("it {}\n{}", outcome.ending, outcome.complaint).trim_end().to_owned() + advice);
        }
        let missing = self.output_names().zip(&outcome.outputs).find(|(_, bytes)| bytes.is_none());
        missing.map(|(name, _)| format!("it does not write {name}"))
    }

    /// Whether OUTCOME has nothing to compare but its exit status.
    pub fn is_silent(&self, outcome: &Outcome) -> bool {
        outcome.outputs.iter().flatten().all(|bytes| self.harness.comparison.difference(bytes, b"", ["", ""]).is_none())
    }

    /// The first way in which GOT differs from EXPECTED. LABELS name the two.
    pub fn difference(&self, expected: &Outcome, got: &Outcome, labels: [&str; 2]) -> Option<String> {
        if got.ending != expected.ending {
            let text = format!("it {}, and the {} {}\n{}", got.ending, labels[0], expected.ending, got.complaint);
            return Some(text.trim_end().into());
        }
        self.output_names().zip(expected.outputs.iter().zip(&got.outputs)).find_map(|(name, pair)| match pair {
            (Some(expected), Some(got)) => {
                Some(format!("{name}, {}", self.harness.comparison.difference(expected, got, labels)?))
            }
            (None, None) => None,
            _ => Some(format!("only one of them writes {name}")),
        })
    }

    /// A pattern for `--ignore` that leaves out every line in which two runs differ, if each has words to know it by.
    pub fn varying_lines(&self, one: &Outcome, other: &Outcome) -> Option<String> {
        let pairs = one.outputs.iter().flatten().zip(other.outputs.iter().flatten());
        let patterns = pairs.map(|(one, other)| self.harness.comparison.patterns_of_differences(one, other));
        let patterns: indexmap::IndexSet<String> =
            patterns.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
        (!patterns.is_empty()).then(|| Vec::from_iter(patterns).join("|"))
    }
}

/// SCRIPT as a command whose further arguments are the script's `$@`, and so stay text.
fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script, "sh"]);
    command
}

/// In order.
fn file_names(folder: &Path) -> Vec<String> {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = files.filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.display().to_string())).collect()
}

fn last_lines(log: &Path) -> String {
    let bytes = fs::read(log).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.lines().collect();
    lines[lines.len().saturating_sub(20)..].join("\n")
}
