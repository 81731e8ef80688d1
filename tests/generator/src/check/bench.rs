//! A folder in which commands are run, and remembered so that a fault can be shown again.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use tempfile::TempDir;

use super::setting::{Build, SMALL_TILES};
use crate::model::Program;

const INTERLEAVE: &str = include_str!("interleave.c");
pub const BUILD_INTERLEAVE: &str = "gfortran -O1 -c interleave.c";
const COMPILE: &str = "gfortran -w -pipe -ffp-contract=off -fno-backtrace -fdiagnostics-plain-output";
const CHECKS: &str = "-std=f2008 -fall-intrinsics -fcheck=all,no-array-temps";
const POISON: &str = "-finit-integer=-77777 -finit-real=nan -finit-character=63 -finit-derived";
const RUN: &str = "MALLOC_PERTURB_=85 OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive";

/// What each program printed, or why it did not end.
pub type Outputs = BTreeMap<u64, Result<String, String>>;
/// What a command gave, or its messages if it failed.
pub type Attempt<T> = io::Result<Result<T, String>>;

pub struct Bench {
    folder: TempDir,
    /// The option for a quicker linker, if there is one.
    linker: &'static str,
    pub fixed_form: bool,
    pub history: Vec<String>,
}

/// Write the files that the commands need into FOLDER.
pub fn furnish(folder: &Path) -> io::Result<()> {
    fs::write(folder.join("interleave.c"), INTERLEAVE)?;
    fs::write(folder.join("small-tiles.lisp"), SMALL_TILES)
}

impl Bench {
    pub fn new() -> io::Result<Bench> {
        let mut bench = Bench { folder: TempDir::new()?, linker: "", fixed_form: false, history: vec![] };
        furnish(bench.folder.path())?;
        bench.command(BUILD_INTERLEAVE)?.map_err(io::Error::other)?;
        if bench.command("ld.gold --version")?.is_ok() {
            bench.linker = "-fuse-ld=gold";
        }
        Ok(bench)
    }

    pub fn write(&self, name: &str, text: &str) -> io::Result<()> {
        fs::write(self.folder.path().join(name), text)
    }

    fn shell(&self, line: &str) -> io::Result<(bool, String, String)> {
        let mut shell = Command::new("sh");
        let output = shell.args(["-c", line]).current_dir(self.folder.path()).stdin(Stdio::null()).output()?;
        let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok((output.status.success(), out, format!("{messages}{}", output.status)))
    }

    pub fn command(&mut self, line: &str) -> Attempt<()> {
        self.history.push(line.to_owned());
        let (succeeded, _, messages) = self.shell(&format!("ulimit -t 300; {line}"))?;
        Ok(if succeeded { Ok(()) } else { Err(messages) })
    }

    pub fn read(&self, name: &str) -> io::Result<String> {
        fs::read_to_string(self.folder.path().join(name))
    }

    fn compiler(&self) -> String {
        format!("{COMPILE}{}", if self.fixed_form { " -ffixed-form" } else { "" })
    }

    /// Build NAME with every check. Poison would make large variables part of the file, so they get none.
    pub fn build_reference(&mut self, name: &str, large: bool) -> Attempt<()> {
        let (compile, poison, linker) = (self.compiler(), if large { "" } else { POISON }, self.linker);
        self.command(&format!("{compile} {CHECKS} {poison} {linker} {name}.f90 -o {name}"))
    }

    pub fn build(&mut self, name: &str, build: Build, openmp: bool) -> Attempt<()> {
        let (compile, linker) = (self.compiler(), self.linker);
        if build != Build::Interleaved {
            let openmp = if openmp && build != Build::WithoutOpenMp { "-fopenmp" } else { "" };
            return self.command(&format!("{compile} -O{} {openmp} {linker} {name}.f90 -o {name}", build.level()));
        }
        let instrumented = "-fsanitize=thread --param tsan-instrument-func-entry-exit=0";
        let link = format!("gfortran {linker} {name}.o interleave.o -pthread -Wl,--wrap=_gfortran_st_flush -o {name}");
        match self.command(&format!("{compile} -fopenmp {instrumented} -c {name}.f90 && {link}"))? {
            // The stand-in has only the common entry points.
            Err(messages) if messages.contains("undefined reference") && messages.contains("GOMP_") => {
                self.history.pop();
                self.build(name, Build::Threaded(0), openmp)
            }
            other => Ok(other),
        }
    }

    /// Run the programs NUMBERS of the executable NAME. After one has crashed, the rest are run anew.
    pub fn run(&mut self, name: &str, numbers: &[u64]) -> io::Result<Outputs> {
        self.history.push(format!("{RUN} ./{name} > {name}.txt"));
        let mut outputs = Outputs::new();
        while let Some(&first) = numbers.iter().find(|number| !outputs.contains_key(number)) {
            let limits = "ulimit -c 0; ulimit -s 8192; ulimit -t 10";
            let (ended, out, messages) = self.shell(&format!("{limits}; {RUN} {}={first} ./{name}", Program::FIRST))?;
            let mut current = first;
            for line in out.lines() {
                current = line.strip_prefix('#').and_then(|number| number.parse().ok()).unwrap_or(current);
                if let Ok(printed) = outputs.entry(current).or_insert(Ok(String::new())) {
                    *printed += &format!("{line}\n");
                }
            }
            outputs.entry(first).or_insert(Ok(String::new()));
            if !ended {
                outputs.insert(current, Err(messages));
            }
        }
        Ok(outputs)
    }
}
