//! `telaio explain`.

mod html;
mod text;

use clap::{Args, ValueEnum};

use super::failure::Result;
use super::options::{Inputs, PhaseOptions};
use super::session::Session;
use super::terminal::{self, counted};
use crate::program::{File, LoopReport, Tally};

const EXAMPLES: &str = "\
Examples:
  telaio explain solver.f90
  telaio explain src --format html > report.html
  telaio explain src --format json | jq '.loops[] | select(.verdict == \"serial\")'";

/// Say of each loop whether it can run in parallel, and if not, why
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Explain {
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also run the program in telaio, and list the serial loops in which that run meets no conflict
    #[arg(long, conflicts_with = "format")]
    observe: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    phases: PhaseOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        Session::run_with_phases(&self.inputs, &self.phases, true, |session| {
            session.run_pipeline()?;
            session.hide_progress();
            let tally = match self.format {
                Format::Text => print_text(session)?,
                Format::Json => print_json(session)?,
                Format::Html => html::print(session)?,
            };
            if self.observe {
                session.require_sound()?;
                session.call("observe-command", &[])?;
            }
            let Tally { loops, parallel, threaded, array_statements, threaded_statements } = tally;
            let statements = match array_statements {
                0 => String::new(),
                all => format!(", and {threaded_statements} of {}", counted(all, "array statement")),
            };
            let files = counted(session.sound_files().count(), "file");
            Ok(format!(
                "{files} with {}: {parallel} parallel, {} serial; {threaded} would be threaded{statements}",
                counted(loops, "loop"),
                loops - parallel
            ))
        })
    }
}

/// Give each file and its loops and array statements to SHOW, one file at a time.
fn for_each_file(session: &Session, mut show: impl FnMut(&File, &[LoopReport]) -> Result<()>) -> Result<Tally> {
    let mut tally = Tally::default();
    for file in session.sound_files() {
        let mut loops = Vec::new();
        for unit in file.units.clone() {
            loops.extend(session.program.report(unit)?);
        }
        loops.iter().for_each(|report| tally.add(report));
        show(file, &loops)?;
    }
    Ok(tally)
}

fn print_text(session: &Session) -> Result<Tally> {
    let colour = terminal::wants_colour();
    for_each_file(session, |file, loops| {
        terminal::print(text::render(&file.path.name(), &session.program.text(file)?, loops, colour))
    })
}

/// One loop a line, so that the report is never whole in memory and can be searched with grep.
fn print_json(session: &Session) -> Result<Tally> {
    terminal::print("{\"loops\": [")?;
    let tally = print_entries(session, false)?;
    terminal::print("\n], \"array_statements\": [")?;
    print_entries(session, true)?;
    terminal::print("\n]}\n")?;
    Ok(tally)
}

/// The reports on the ARRAY_STATEMENTS, or else on the loops.
fn print_entries(session: &Session, array_statements: bool) -> Result<Tally> {
    let mut separator = "\n";
    for_each_file(session, |_, reports| {
        let mut entries = Vec::new();
        for report in reports.iter().filter(|report| report.array_statement == array_statements) {
            let mut entry = serde_json::to_value(report)?;
            if let Some(keys) = entry.as_object_mut() {
                keys.shift_remove("array_statement");
            }
            entries.extend(std::mem::replace(&mut separator, ",\n").bytes());
            serde_json::to_writer(&mut entries, &entry)?;
        }
        terminal::print(entries)
    })
}
