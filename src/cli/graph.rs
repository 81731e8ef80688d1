//! `telaio graph`.

use clap::Args;

use super::failure::Result;
use super::options::Inputs;
use super::session::Session;
use super::terminal;
use crate::lisp::{self, IntoLisp, symbol};

const EXAMPLES: &str = "\
Examples:
  telaio graph solver.f90 --kind cfg --unit sweep > sweep.svg
  telaio graph src --kind calls --format dot | dot -Tpdf > calls.pdf";

/// Draw a graph of a unit or of the program, on standard output
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Graph {
    /// Control flow, dominators, postdominators, control dependence, data dependence or calls
    #[arg(long, value_parser = ["cfg", "dom", "postdom", "cdg", "ddg", "calls"])]
    kind: String,
    /// The unit to draw [default: the first that has statements; for calls, all]
    #[arg(long, value_name = "NAME")]
    unit: Option<String>,
    /// SVG needs no Graphviz
    #[arg(long, default_value = "svg", value_parser = ["svg", "dot"])]
    format: String,
    #[command(flatten)]
    inputs: Inputs,
}

impl Graph {
    pub fn run(self) -> Result<()> {
        Session::run(&self.inputs, |session| {
            session.require_sound()?;
            let unit = self.unit.as_ref().map(|name| symbol(&name.to_lowercase())).into_lisp();
            let text = session.call("graph-command", &[symbol(&self.kind), unit, symbol(&self.format)])?;
            terminal::print(lisp::displayed(&text))?;
            Ok(String::new())
        })
    }
}
