//! `telaio phases`.

use clap::Args;

use super::failure::Result;
use super::options::PhaseChoice;
use super::terminal;
use crate::lisp;

/// List the phases in order, and which are on
#[derive(Args)]
#[command(after_help = "Example:\n  telaio phases --script mine.lisp   the directory as a script leaves it")]
pub(super) struct Phases {
    #[command(flatten)]
    choice: PhaseChoice,
}

impl Phases {
    pub fn run(self) -> Result<()> {
        self.choice.configure()?;
        let (outcome, directory) = lisp::output::capture(|| lisp::call_global("print-phases", &[]));
        outcome?;
        terminal::print(directory)
    }
}
