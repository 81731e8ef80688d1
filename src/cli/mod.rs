//! The command line.
//!
//! Each command is a file with its clap arguments and a `run` method. One that reads Fortran
//! flattens [`options::Inputs`] into them, and works in a [`session::Session`].

mod diff;
mod explain;
mod failure;
mod graph;
mod link;
mod machine;
mod options;
mod parallelize;
mod phases;
mod profile;
mod scripts;
mod session;
mod signals;
mod terminal;
mod trials;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::lisp;
use crate::program::{any_failed, tell};
use failure::Result;

const EXAMPLES: &str = "\
Examples:
  telaio explain solver.f90            why each loop is parallel or serial
  telaio parallelize src -o threaded   write a copy of the folder, with OpenMP
  telaio verify src                    build both versions, run them and compare
  telaio                               start the Lisp REPL

Exit status: 0 done, 1 bad input or a failed check, 2 bad usage.";

/// A Lisp-hosted, source-to-source parallelizing toolkit for Fortran.
///
/// With no command, starts the Lisp REPL.
#[derive(Parser)]
#[command(name = "telaio", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Parallelize(parallelize::Parallelize),
    Explain(explain::Explain),
    Verify(trials::Verify),
    Tune(trials::Tune),
    Graph(graph::Graph),
    Link(link::Link),
    Phases(phases::Phases),
    Eval(scripts::Eval),
    Run(scripts::Run),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(telaio completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Run the command that the process was started with.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let interpreter = lisp::spawn(crate::primitives::ALL, || match run(arguments.command) {
        Ok(()) => any_failed().into(),
        Err(failure) => failure.tell(),
    });
    match interpreter {
        Ok(thread) => thread.join().map_or(ExitCode::FAILURE, ExitCode::from),
        Err(error) => {
            tell(format_args!("error: cannot start the interpreter: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Option<Command>) -> Result<()> {
    signals::survive_failed_writes()?;
    match command {
        None => {
            signals::end_as_soon_as_pipe_is_closed()?;
            Ok(lisp::repl()?)
        }
        Some(Command::Parallelize(command)) => command.run(),
        Some(Command::Explain(command)) => command.run(),
        Some(Command::Verify(command)) => command.run(),
        Some(Command::Tune(command)) => command.run(),
        Some(Command::Graph(command)) => command.run(),
        Some(Command::Link(command)) => command.run(),
        Some(Command::Phases(command)) => command.run(),
        Some(Command::Eval(command)) => command.run(),
        Some(Command::Run(command)) => command.run(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "telaio", &mut script);
            terminal::print(script)
        }
    }
}
