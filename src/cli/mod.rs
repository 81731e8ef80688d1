//! The command line.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::lisp::{self, IntoLisp};

/// A Lisp-hosted, source-to-source parallelizing toolkit for Fortran.
///
/// With no command, starts the Lisp REPL.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Print the value of a Lisp expression
    Eval {
        #[arg(allow_hyphen_values = true)]
        expression: String,
    },
    /// Run a Lisp script
    Run {
        script: PathBuf,
        /// Given to the script as *arguments*
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

/// Run the command that the process was started with.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let interpreter = lisp::spawn(|| match run(arguments.command) {
        Ok(()) => 0,
        Err(error) => error.exit_status().unwrap_or_else(|| {
            eprintln!("error: {error}");
            1
        }),
    });
    match interpreter {
        Ok(thread) => thread.join().map_or(ExitCode::FAILURE, ExitCode::from),
        Err(error) => {
            eprintln!("error: cannot start the interpreter: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Option<Command>) -> lisp::Result<()> {
    match command {
        None => lisp::repl(),
        Some(Command::Eval { expression }) => {
            let value = lisp::eval_text(&expression, "<eval>")?;
            Ok(writeln!(std::io::stdout(), "{}", lisp::written(&value))?)
        }
        Some(Command::Run { script, arguments }) => {
            lisp::define_global("*arguments*", arguments.into_lisp());
            lisp::load(&script).map(drop)
        }
    }
}
