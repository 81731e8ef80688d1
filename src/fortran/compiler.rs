//! The user's Fortran compiler.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub const MPI_HEADER: &str = "mpif.h";
const MPI_FILES: [&str; 5] = [MPI_HEADER, "mpi.mod", "mpi_f08.mod", "mpi_ext.mod", "mpi_f08_ext.mod"];
const MPI_WRAPPERS: [&str; 2] = ["mpif90", "mpifort"];

/// The included file or compiled module `name` that the compiler finds by itself. A program that needs one of
/// MPI's is built with MPI's wrapper, so that is asked too, unless `$FC` names the compiler.
pub fn find_file(name: &str) -> Option<PathBuf> {
    static OWN: LazyLock<Vec<PathBuf>> = LazyLock::new(|| Compiler::from_environment().folders());
    static OF_MPI: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let is_named = std::env::var("FC").is_ok_and(|setting| !setting.trim().is_empty());
        let wrappers = MPI_WRAPPERS.into_iter().filter(|_| !is_named);
        wrappers.map(|wrapper| Compiler::named(wrapper).folders()).find(|found| !found.is_empty()).unwrap_or_default()
    });
    let within = |folders: &[PathBuf]| folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file());
    within(&OWN).or_else(|| MPI_FILES.contains(&name).then(|| within(&OF_MPI))?)
}

/// A command that means the same in any folder.
#[derive(Clone, Debug)]
pub struct Compiler {
    pub program: String,
    pub options: Vec<String>,
}

impl Compiler {
    pub fn from_environment() -> Compiler {
        Compiler::named(&std::env::var("FC").unwrap_or_default())
    }

    /// `setting` is a path, or a command with options. An empty one means gfortran.
    pub fn named(setting: &str) -> Compiler {
        let is_path = setting.contains('/') && Path::new(setting).is_file();
        let mut words = if is_path { vec![setting] } else { setting.split_whitespace().collect() }.into_iter();
        let program = words.next().unwrap_or("gfortran");
        let absolute = std::path::absolute(program).ok().filter(|_| program.contains('/'));
        Compiler {
            program: absolute.map_or(program.to_owned(), |path| path.display().to_string()),
            options: words.map(String::from).collect(),
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.options);
        command
    }

    /// As a value for `$FC`.
    pub fn setting(&self) -> String {
        std::iter::once(&self.program).chain(&self.options).map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    /// Where it looks for included files and modules, going by the commands that it says it would run.
    fn folders(&self) -> Vec<PathBuf> {
        static OPTION: LazyLock<regex::Regex> = LazyLock::new(|| {
            let (name, value) = ("(?:-I|-J|-fintrinsic-modules-path)", r#"(?:"([^"]*)"|([^" ]+))"#);
            regex::Regex::new(&format!(r#" "?{name}(?:"? |=)?{value}"#)).expect("the pattern is valid")
        });
        let answer = self.command().args(["-###", "-c", "-x", "f95", "/dev/null"]).stdin(Stdio::null()).output();
        let text = answer.map(|answer| String::from_utf8_lossy(&answer.stderr).into_owned()).unwrap_or_default();
        let options = text.lines().filter(|line| line.starts_with(' ')).flat_map(|line| OPTION.captures_iter(line));
        options.filter_map(|option| Some(option.get(1).or(option.get(2))?.as_str().into())).collect()
    }

    /// Asks it, since a wrapper's name does not tell.
    pub fn is_flang(&self) -> bool {
        let answer = self.command().arg("--version").stdin(Stdio::null()).output();
        answer.is_ok_and(|answer| {
            String::from_utf8_lossy(&answer.stdout).lines().take(1).any(|line| line.contains("flang"))
        })
    }
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler::from_environment()
    }
}
