//! The user's own build, as its `compile_commands.json` records it.

mod linking;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::SourcePath;
use super::files::{is_build_tools_own, place};
use crate::fortran::compiler::Compiler;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::flags::Flags;
use crate::fortran::source;

const USUAL_NAME: &str = "compile_commands.json";
/// Each runs the compiler that follows it.
const LAUNCHERS: [&str; 3] = ["ccache", "sccache", "distcc"];

#[derive(Debug, Default)]
pub struct Database {
    pub path: PathBuf,
    /// By the real path of the file, and then in the order of the database.
    fortran: BTreeMap<PathBuf, Vec<Arc<Compilation>>>,
    /// Those of C and other languages.
    pub companions: Vec<Compilation>,
}

/// One way in which one file is compiled.
#[derive(Debug)]
pub struct Compilation {
    /// Absolute.
    pub file: PathBuf,
    pub directory: PathBuf,
    pub compiler: Compiler,
    pub flags: Flags,
    /// The program or library that it is compiled for, where the name of the output tells.
    pub target: Option<String>,
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

impl Database {
    /// PATH is the file, or the folder that holds it.
    pub fn read(path: &Path) -> Result<Database, Diagnostic> {
        let path = if path.is_dir() { path.join(USUAL_NAME) } else { path.to_owned() };
        let name = path.display().to_string();
        let refuse = |message: String| Diagnostic::of_file(&name, message);
        let unreadable = |error| refuse(format!("cannot read: {error}"));
        let (bytes, placed) = (std::fs::read(&path).map_err(unreadable)?, place(&path).map_err(unreadable)?);
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let entries: Vec<Entry> = serde_json::from_slice(json).map_err(|error| {
            let told = error.to_string();
            let message = format!("not a list of compile commands: {}", told.split(" at line ").next().unwrap_or(""));
            Diagnostic::new(&name, error.line() as u32, error.column() as u32, message)
        })?;
        let mut database = Database::default();
        for entry in entries {
            let compilation = Compilation::of(entry, placed.parent().unwrap_or(&placed)).map_err(refuse)?;
            if compilation.file.iter().any(is_build_tools_own) {
                continue;
            }
            if compilation.is_fortran() {
                let real = compilation.file.canonicalize().unwrap_or_else(|_| compilation.file.clone());
                database.fortran.entry(real).or_default().push(Arc::new(compilation));
            } else {
                database.companions.push(compilation);
            }
        }
        if database.fortran.is_empty() {
            let hint = "Bear records only what is compiled while it runs, so clean the build first";
            return Err(refuse(format!("it lists no Fortran file; {hint}")));
        }
        Ok(Database { path, ..database })
    }

    /// Every Fortran file, named from the current folder if it lies below that.
    pub(super) fn sources(&self) -> impl Iterator<Item = SourcePath> {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        self.fortran.iter().map(move |(real, compilations)| {
            let placed = compilations[0].file.clone();
            let given = placed.strip_prefix(&here).unwrap_or(&placed).to_owned();
            SourcePath { given, placed, real: real.clone(), compilation: Some(compilations[0].clone()) }
        })
    }

    /// The ways in which the file with this REAL path is compiled.
    pub(super) fn compilations(&self, real: &Path) -> &[Arc<Compilation>] {
        self.fortran.get(real).map_or(&[], Vec::as_slice)
    }

    pub(super) fn compilation_for(&self, real: &Path, target: &str) -> Option<&Arc<Compilation>> {
        self.compilations(real).iter().find(|compilation| compilation.target.as_deref() == Some(target))
    }
}

impl Compilation {
    /// HOME is the folder of the database.
    fn of(entry: Entry, home: &Path) -> Result<Compilation, String> {
        let directory = home.join(entry.directory);
        let file = directory.join(&entry.file);
        let words = entry.arguments.or_else(|| shlex::split(&entry.command?)).unwrap_or_default();
        let is_launcher = |word: &String| LAUNCHERS.iter().any(|launcher| Path::new(word).ends_with(launcher));
        let mut words = words.into_iter().skip_while(is_launcher);
        let program = words.next().ok_or_else(|| {
            format!("the entry for {} needs \"arguments\", or a \"command\" whose quotes match", entry.file.display())
        })?;
        let program = if program.contains('/') { directory.join(program).display().to_string() } else { program };
        let words = words.filter(|word| directory.join(word) != file).map(|word| expanded(word, &directory));
        let flags = Flags::sort(&words.collect::<Result<Vec<_>, _>>()?.concat(), &directory);
        Ok(Compilation {
            file: place(&file).unwrap_or(file),
            target: flags.output.as_deref().and_then(|output| target_of(output, &directory)),
            compiler: Compiler { program, options: Vec::new() },
            directory,
            flags,
        })
    }

    fn is_fortran(&self) -> bool {
        let flags = &self.flags.compiling;
        let names_form = flags.iter().any(|flag| flag == "-ffree-form" || flag == "-ffixed-form");
        let is_c = self.file.extension().is_some_and(|extension| extension == "c");
        source::is_fortran(&self.file) || names_form && !is_c
    }
}

/// WORD, or the words in the file that it names with `@`.
fn expanded(word: String, directory: &Path) -> Result<Vec<String>, String> {
    let Some(path) = word.strip_prefix('@').map(|name| directory.join(name)) else { return Ok(vec![word]) };
    let text = std::fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    shlex::split(&text.replace('\r', " ")).ok_or_else(|| format!("the quotes in {} do not match", path.display()))
}

/// CMake keeps the objects of a target in `NAME.dir`, and Meson in `NAME.p`. An output that is no object is a program.
fn target_of(output: &Path, directory: &Path) -> Option<String> {
    let folders = output.strip_prefix(directory).unwrap_or(output).parent()?.iter().filter_map(|name| name.to_str());
    let by_folder = folders.rev().find_map(|name| name.strip_suffix(".dir").or(name.strip_suffix(".p")));
    let is_program = output.extension().is_none_or(|extension| extension == "x" || extension == "exe");
    by_folder.or(output.file_name()?.to_str().filter(|_| is_program)).map(String::from)
}
