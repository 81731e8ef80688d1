//! Checking many programs. Starting a compiler costs more than a small program does, so most share a file.

mod bench;
mod comparison;
mod report;
mod setting;

pub use report::Report;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io, thread};

use crate::constructs;
use crate::model::{Program, Style};
use bench::Bench;
use comparison::Comparison;
use setting::Setting;

/// Of each so many programs, one is a main program and the others share a file.
const BATCH: u64 = 25;

/// Generate valid Fortran programs, and compare each before and after telaio.
#[derive(clap::Parser)]
pub struct Campaign {
    /// The telaio binary
    pub telaio: PathBuf,
    /// How many programs
    pub count: u64,
    /// The same seed gives the same programs
    #[arg(default_value_t = 1)]
    pub seed: u64,
    /// Check on N cores
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    pub jobs: u16,
    /// Keep each failing program in this folder
    #[arg(short, long, value_name = "DIR", default_value = "target/faults")]
    pub keep: PathBuf,
}

/// Writes `count` main programs into `folder`, for another check to use. Every fifth is in fixed form.
pub fn write_programs(folder: &Path, count: u64, seed: u64) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    (0..count).try_for_each(|number| {
        let style = Style { alone: true, large: false, strict: true, fixed_form: number % 5 == 4 };
        let source = Program::source(&[&Program::generate(seed, number, style, constructs::program)]);
        fs::write(folder.join(format!("p{number}.{}", if style.fixed_form { "f" } else { "f90" })), source)
    })
}

impl Campaign {
    pub fn run(&self) -> io::Result<Report> {
        let telaio = self.telaio.canonicalize();
        let telaio = telaio.map_err(|error| io::Error::other(format!("{}: {error}", self.telaio.display())))?;
        let telaio = format!("'{}'", telaio.to_string_lossy().replace('\'', r"'\''"));
        let starts = (0..self.count).step_by(BATCH as usize);
        let batches = starts.flat_map(|start| [start..start + 1, start + 1..self.count.min(start + BATCH)]);
        let (batches, report) = (Mutex::new(batches.filter(|batch| !batch.is_empty())), Mutex::default());
        let work = || {
            let mut bench = Bench::new()?;
            let next = || batches.lock().expect("no worker panics").next();
            std::iter::from_fn(next).try_for_each(|numbers| self.check(&mut bench, &telaio, numbers, &report))
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..self.jobs).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
        })?;
        Ok(report.into_inner().expect("no worker panics"))
    }

    fn check(&self, bench: &mut Bench, telaio: &str, numbers: Range<u64>, report: &Mutex<Report>) -> io::Result<()> {
        let mut random = fastrand::Rng::with_seed(!fastrand::Rng::with_seed(self.seed).u64(..) ^ numbers.start);
        let setting = Setting::draw(&mut random, numbers.start.is_multiple_of(BATCH));
        let generate = |number| Program::generate(self.seed, number, setting.style, constructs::program);
        let programs: Vec<_> = numbers.map(generate).collect();
        let mut comparison = Comparison { bench, telaio, setting, changes: Default::default() };
        let faults = comparison.faults(&programs.iter().collect::<Vec<_>>())?;
        faults.iter().try_for_each(|fault| fault.keep(&self.keep))?;
        report.lock().expect("no worker panics").add(&programs, &comparison.changes, faults);
        Ok(())
    }
}
