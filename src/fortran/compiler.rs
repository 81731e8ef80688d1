//! The user's Fortran compiler.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

pub const MPI_HEADER: &str = "mpif.h";
const MPI_FILES: [&str; 5] = [MPI_HEADER, "mpi.mod", "mpi_f08.mod", "mpi_ext.mod", "mpi_f08_ext.mod"];
const MPI_WRAPPERS: [&str; 2] = ["mpif90", "mpifort"];

/// A command that means the same in any folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Compiler {
    pub program: String,
    pub options: Vec<String>,
}

/// Compilers that take the same flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Gnu,
    Flang,
    Intel,
    Nvidia,
    Unknown,
}

type Answers<T> = LazyLock<Mutex<HashMap<Compiler, T>>>;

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

    /// The included file or compiled module `name` that it finds by itself. A program that needs one of
    /// MPI's is built with MPI's wrapper, so that is asked too, unless `$FC` names the compiler.
    pub fn find_file(&self, name: &str) -> Option<PathBuf> {
        let within = |folders: Vec<PathBuf>| folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file());
        within(self.folders()).or_else(|| {
            let is_named = std::env::var("FC").is_ok_and(|setting| !setting.trim().is_empty());
            let wrappers = MPI_WRAPPERS.into_iter().filter(|_| !is_named && MPI_FILES.contains(&name));
            within(wrappers.map(|wrapper| Compiler::named(wrapper).folders()).find(|found| !found.is_empty())?)
        })
    }

    /// Where it looks for included files and modules, going by the commands that it says it would run.
    fn folders(&self) -> Vec<PathBuf> {
        static FOLDERS: Answers<Vec<PathBuf>> = LazyLock::new(Mutex::default);
        static OPTION: LazyLock<regex::Regex> = LazyLock::new(|| {
            let (name, value) = ("(?:-I|-J|-fintrinsic-modules-path)", r#"(?:"([^"]*)"|([^" ]+))"#);
            regex::Regex::new(&format!(r#" "?{name}(?:"? |=)?{value}"#)).expect("the pattern is valid")
        });
        self.ask_once(&FOLDERS, &["-###", "-c", "-x", "f95", "/dev/null"], |text| {
            let options = text.lines().filter(|line| line.starts_with(' ')).flat_map(|line| OPTION.captures_iter(line));
            options.filter_map(|option| Some(option.get(1).or(option.get(2))?.as_str().into())).collect()
        })
    }

    /// Asks it, since a wrapper's name does not tell.
    pub fn family(&self) -> Family {
        static FAMILIES: Answers<Family> = LazyLock::new(Mutex::default);
        const SIGNS: [(&str, Family); 6] = [
            ("GNU Fortran", Family::Gnu),
            ("flang", Family::Flang),
            ("ifx", Family::Intel),
            ("ifort", Family::Intel),
            ("nvfortran", Family::Nvidia),
            ("pgfortran", Family::Nvidia),
        ];
        self.ask_once(&FAMILIES, &["--version"], |text| {
            SIGNS.iter().find(|(sign, _)| text.contains(sign)).map_or(Family::Unknown, |(_, family)| *family)
        })
    }

    /// What `read` makes of all that it prints when it is given `arguments`.
    fn ask_once<T: Clone>(&self, answers: &Answers<T>, arguments: &[&str], read: impl FnOnce(&str) -> T) -> T {
        let ask = || {
            let answer = self.command().args(arguments).env("LC_ALL", "C").stdin(Stdio::null()).output();
            let bytes = answer.map(|answer| [answer.stdout, answer.stderr].concat()).unwrap_or_default();
            read(&String::from_utf8_lossy(&bytes))
        };
        answers.lock().unwrap_or_else(PoisonError::into_inner).entry(self.clone()).or_insert_with(ask).clone()
    }
}

impl Family {
    /// What a program is built with when nothing is known of its own build.
    pub fn usual_flags(self) -> &'static [&'static str] {
        match self {
            Family::Gnu => &["-O3", "-march=native", "-std=legacy"],
            Family::Flang => &["-O3", "-march=native"],
            _ => &["-O3"],
        }
    }

    pub fn openmp_flag(self) -> &'static str {
        match self {
            Family::Intel => "-qopenmp",
            Family::Nvidia => "-mp",
            _ => "-fopenmp",
        }
    }

    /// What keeps a product and a sum from being rounded as one.
    pub fn strict_flag(self) -> Option<&'static str> {
        match self {
            Family::Gnu | Family::Flang => Some("-ffp-contract=off"),
            Family::Intel => Some("-fp-model=strict"),
            Family::Nvidia => Some("-Mnofma"),
            Family::Unknown => None,
        }
    }
}
