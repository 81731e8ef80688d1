//! cargo run -p telaio-generator --example write -- FOLDER COUNT SEED

use std::io;
use std::path::PathBuf;

use clap::Parser;

/// Write generated main programs into a folder.
#[derive(Parser)]
struct Arguments {
    folder: PathBuf,
    count: u64,
    seed: u64,
}

fn main() -> io::Result<()> {
    let Arguments { folder, count, seed } = Arguments::parse();
    telaio_generator::write_programs(&folder, count, seed)
}
