//! Trying a version of a program: building it in a scratch folder, running it, and comparing what
//! it writes. The searches that use this, `verify` and `tune`, are in lisp-lib/measure.

mod compare;
mod measurements;
mod process;
mod sources;

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tempfile::TempDir;

pub use compare::Comparison;
use measurements::Measurements;
use process::Ending;

use crate::fortran::compiler::Compiler;
use crate::program::Program;

/// Set when the user asks a command that runs trials to stop.
pub static STOPPING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

const BUILD_TIME_LIMIT: Duration = Duration::from_secs(3600);
const EXECUTABLE: &str = "telaio-trial";
const LOG: &str = "telaio-trial.log";
const STANDARD_OUTPUT: &str = "telaio-trial.out";
/// Written by a program that is being profiled.
const MEASUREMENTS: &str = "telaio-trial.measured";

/// How the user's program is built and run.
#[derive(Default)]
pub struct Harness {
    pub compiler: Compiler,
    pub flags: String,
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
    scratch: TempDir,
    builds: HashMap<(Vec<Vec<u8>>, bool), Rc<Build>>,
}

pub struct Build {
    /// Two builds of the same text have the same number.
    pub number: usize,
    pub problem: Option<String>,
    folder: PathBuf,
}

pub struct Outcome {
    pub seconds: f64,
    pub measurements: Measurements,
    ending: Ending,
    complaint: String,
    /// Standard output, then each named file; `None` for one that was not written.
    outputs: Vec<Option<Vec<u8>>>,
}

/// Says whether to give up the process that is running.
pub type Watch<'a> = &'a mut dyn FnMut() -> bool;

impl Bench {
    pub fn new(program: Arc<Program>, harness: Harness) -> io::Result<Bench> {
        Ok(Bench { program, harness, scratch: TempDir::with_prefix("telaio-")?, builds: HashMap::new() })
    }

    /// Build the program with TEXTS for its own files, and with line numbers if it is to be PROFILED.
    pub fn build(&mut self, texts: Vec<Vec<u8>>, openmp: bool, profiled: bool, watch: Watch) -> io::Result<Rc<Build>> {
        let key = (texts, openmp);
        if let Some(build) = self.builds.get(&key) {
            return Ok(build.clone());
        }
        let number = self.builds.len();
        let folder = self.scratch.path().join(number.to_string());
        let flags = format!("{}{}", self.harness.flags, if openmp { " -fopenmp" } else { "" });
        let flags = if profiled { flags + " -g" } else { flags };
        if self.harness.build.is_some() {
            sources::copy_tree(&self.program.common_parent, &folder, self.scratch.path())?;
        }
        let paths = sources::write(&self.program, &key.0, &folder)?;
        let mut command = match &self.harness.build {
            Some(script) => shell(script),
            None => {
                let mut command = shell(r#"exec "$@""#);
                command.arg(&self.harness.compiler.program).args(&self.harness.compiler.options);
                command.args(flags.split_whitespace());
                command
                    .args(sources::compiler_arguments(&self.program, &paths, self.harness.compiler.is_flang())?)
                    .args(["-o", EXECUTABLE]);
                command
            }
        };
        let log = fs::File::create(folder.join(LOG))?;
        command.current_dir(&folder).env("FC", self.harness.compiler.setting()).env("FFLAGS", flags);
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let (ending, _) = self.supervise(command, BUILD_TIME_LIMIT, watch)?;
        let problem = (ending != Ending::Exited(0)).then(|| format!("{ending}:\n{}", last_lines(&folder.join(LOG))));
        let build = Rc::new(Build { number, problem, folder });
        self.builds.insert(key, build.clone());
        Ok(build)
    }

    /// Run BUILD. What it writes is removed afterwards, so that every run starts alike.
    pub fn run(&self, build: &Build, threads: usize, limit: Duration, watch: Watch) -> io::Result<Outcome> {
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
        command.stdin(input.as_ref().map(fs::File::open).transpose()?.map_or(Stdio::null(), Stdio::from));
        command.stdout(fs::File::create(folder.join(STANDARD_OUTPUT))?).stderr(fs::File::create(folder.join(LOG))?);
        let (ending, time) = self.supervise(command, limit, watch)?;
        let names = [Path::new(STANDARD_OUTPUT)].into_iter().chain(outputs.iter().map(PathBuf::as_path));
        let read = |name| (ending != Ending::TimedOut).then(|| fs::read(folder.join(name)).ok()).flatten();
        Ok(Outcome {
            seconds: time.as_secs_f64(),
            measurements: measurements::read(&folder.join(MEASUREMENTS), self.scratch.path())?,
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
            return Some(format!("it {}\n{}", outcome.ending, outcome.complaint).trim_end().into());
        }
        let missing = self.output_names().zip(&outcome.outputs).find(|(_, bytes)| bytes.is_none());
        missing.map(|(name, _)| format!("it does not write {name}"))
    }

    /// The first way in which GOT differs from EXPECTED.
    pub fn difference(&self, expected: &Outcome, got: &Outcome) -> Option<String> {
        if got.ending != expected.ending {
            return Some(
                format!("it {}, and the original {}\n{}", got.ending, expected.ending, got.complaint).trim_end().into(),
            );
        }
        self.output_names().zip(expected.outputs.iter().zip(&got.outputs)).find_map(|(name, pair)| match pair {
            (Some(expected), Some(got)) => {
                Some(format!("{name}, {}", self.harness.comparison.difference(expected, got)?))
            }
            (None, None) => None,
            _ => Some(format!("only one of them writes {name}")),
        })
    }
}

/// SCRIPT as a command whose further arguments are the script's `$@`, and so stay text.
fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script, "sh"]);
    command
}

fn last_lines(log: &Path) -> String {
    let bytes = fs::read(log).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.lines().collect();
    lines[lines.len().saturating_sub(20)..].join("\n")
}
