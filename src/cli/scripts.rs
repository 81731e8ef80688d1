//! `telaio eval` and `telaio run`.

use std::path::PathBuf;

use clap::Args;

use super::failure::Result;
use super::{signals, terminal};
use crate::lisp::{self, IntoLisp};

/// Print the value of a Lisp expression
#[derive(Args)]
#[command(after_help = "Example:\n  telaio eval '(echelon (quote ((2 4) (3 5))))'")]
pub(super) struct Eval {
    /// One or more forms; the value of the last is printed
    #[arg(allow_hyphen_values = true)]
    expression: String,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let value = lisp::eval_text(&self.expression, "<eval>")?;
        terminal::print(lisp::written(&value) + "\n")
    }
}

/// Run a Lisp script
#[derive(Args)]
#[command(after_help = "Example:\n  telaio run survey.lisp solver.f90")]
pub(super) struct Run {
    /// The Lisp file
    script: PathBuf,
    /// Given to the script as *arguments*
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

impl Run {
    pub fn run(self) -> Result<()> {
        signals::clear_up_on_signal()?;
        lisp::define_global("*arguments*", self.arguments.into_lisp());
        lisp::load(&self.script)?;
        Ok(())
    }
}
