//! Which loops and array statements a report is on.

use std::cmp::Ordering;

use clap::Args;

use super::overview::Summary;
use super::ranking::{Measured, Ranking};
use crate::cli::failure::{Failure, Result};
use crate::cli::session::Session;
use crate::program::{File, LoopReport, Verdict};

#[derive(Args)]
pub(super) struct Narrowing {
    /// Report only on these procedures or main programs, and on those that a module or host of that name contains
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    unit: Vec<String>,
    /// Report only on what is serial
    #[arg(long)]
    serial: bool,
}

pub(super) struct Selection<'a> {
    pub session: &'a Session<'a>,
    pub narrowing: &'a Narrowing,
    pub ranking: Option<&'a Ranking>,
}

pub(super) struct Entry<'a> {
    pub file: &'a File,
    pub unit: usize,
    /// Its place among the reports of its unit, where the loops come first.
    pub position: usize,
    pub report: LoopReport,
    pub measured: Option<&'a Measured>,
}

impl Narrowing {
    pub fn is_on(&self) -> bool {
        self.serial || !self.unit.is_empty()
    }

    pub fn check(&self, session: &Session) -> Result<()> {
        let outlines = || (0..session.program.size()).flat_map(|unit| session.program.outline(unit));
        match self.unit.iter().find(|name| !outlines().any(|outline| is_named(&outline.key, name))) {
            Some(name) => Err(Failure::Error(format!("the program has no unit called {name}"))),
            None => Ok(()),
        }
    }
}

fn is_named(key: &str, name: &str) -> bool {
    key.split("::").chain([key]).any(|part| part.eq_ignore_ascii_case(name))
}

impl<'a> Selection<'a> {
    /// Give each file and its entries to SHOW, one file at a time.
    pub fn for_each_file(&self, mut show: impl FnMut(&'a File, Vec<Entry<'a>>) -> Result<()>) -> Result<()> {
        let (program, Narrowing { unit: names, serial }) = (&self.session.program, self.narrowing);
        for file in self.session.sound_files() {
            let mut entries = Vec::new();
            for unit in file.units.clone() {
                let key = &program.outline(unit)?.key;
                if names.is_empty() || names.iter().any(|name| is_named(key, name)) {
                    entries.extend(program.report(unit)?.into_iter().enumerate().map(|(position, report)| {
                        let measured = self.ranking.and_then(|ranking| ranking.of(unit, &report));
                        Entry { file, unit, position, report, measured }
                    }));
                }
            }
            entries.retain(|entry| !serial || entry.report.verdict == Verdict::Serial);
            show(file, entries)?;
        }
        Ok(())
    }

    /// All entries, the longest first.
    pub fn by_time(&self) -> Result<Vec<Entry<'a>>> {
        let mut all = Vec::new();
        self.for_each_file(|_, entries| {
            all.extend(entries);
            Ok(())
        })?;
        all.sort_by(|a, b| match (a.measured, b.measured) {
            (Some(a), Some(b)) => a.order(b),
            (Some(_), None) => Ordering::Less,
            (None, other) => other.map_or(Ordering::Equal, |_| Ordering::Greater),
        });
        Ok(all)
    }

    pub fn summary(&self) -> Result<Summary> {
        let mut summary = Summary::default();
        self.for_each_file(|_, entries| {
            entries.iter().for_each(|entry| summary.add(&entry.report));
            Ok(())
        })?;
        Ok(summary)
    }
}
