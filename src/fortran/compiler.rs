//! The user's Fortran compiler.

use std::path::Path;
use std::process::{Command, Stdio};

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
