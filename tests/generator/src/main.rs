use std::process::ExitCode;

use clap::Parser;
use telaio_generator::Campaign;

fn main() -> ExitCode {
    let campaign = Campaign::parse();
    match campaign.run() {
        Ok(report) => {
            print!("{report}");
            if report.is_clean() {
                return ExitCode::SUCCESS;
            }
            println!("The failing programs are in {}", campaign.keep.display());
        }
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}
