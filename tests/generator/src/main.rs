use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use telaio_generator::Campaign;

fn main() -> ExitCode {
    let campaign = Campaign::parse();
    match campaign.run() {
        Ok(report) => {
            // A reader that stops early is no fault.
            write!(io::stdout(), "{report}").ok();
            if report.is_clean() {
                return ExitCode::SUCCESS;
            }
            eprintln!("The failing programs are in {}", campaign.keep.display());
        }
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}
