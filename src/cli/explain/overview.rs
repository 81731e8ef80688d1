//! What the text report leads with: where the time goes or, without a profile, a summary.

use std::collections::BTreeMap;

use super::Entry;
use super::ranking::{Measured, Outlook};
use crate::cli::terminal::counted;
use crate::program::{LoopReport, Tally, Verdict};

/// Fewer samples say little about where the time goes.
const FEWEST_SAMPLES: u32 = 100;
const MOST_UNITS: usize = 10;

pub(super) fn outlook(outlook: &Outlook) -> String {
    let Outlook { seconds, samples, cores, speed_up, .. } = *outlook;
    let limit = outlook.speed_up_limit.map(|limit| format!(", and {limit:.1} on any number")).unwrap_or_default();
    let caveat = if samples < FEWEST_SAMPLES { "The run is too short to rank well; give it more work.\n" } else { "" };
    format!(
        "The run took {seconds:.2} s. {} of it will be on threads, and {} is outside all loops.\n\
         Threads can make it at most {speed_up:.1} times as fast on {}{limit}.\n{caveat}\n",
        percent(outlook.threaded_share),
        percent(outlook.outside_share),
        counted(cores, "core"),
    )
}

/// A line for each of ENTRIES.
pub(super) fn ranking(entries: &[Entry]) -> String {
    let row = |Entry { report, measured, .. }: &Entry| {
        let mean = |measured: &Measured| Some((measured.trips? as f64 / measured.runs? as f64).round());
        let cell = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        [
            cell(measured.map(|measured| percent(measured.share))),
            cell(measured.map(|measured| percent(measured.own_share))),
            cell(measured.and_then(|measured| Some(measured.runs?.to_string()))),
            cell(measured.and_then(mean).filter(|&mean| mean > 0.0).map(|mean| mean.to_string())),
            format!("{}:{}", report.file, report.line),
            format!("{} in {}", subject(report), report.unit),
            state(report, *measured).into(),
        ]
    };
    let heading = ["time", "own", "runs", "trips", "place", "loop", "result"].map(String::from);
    table(&[heading].into_iter().chain(entries.iter().map(row)).collect::<Vec<_>>(), 4)
}

pub(super) fn subject(report: &LoopReport) -> String {
    match &report.index {
        _ if report.array_statement => "array statement".into(),
        Some(index) => format!("loop over {index}"),
        None => "loop".into(),
    }
}

fn state(report: &LoopReport, measured: Option<&Measured>) -> &'static str {
    let is_covered = measured.is_some_and(|measured| measured.serial_share < measured.share / 2.0);
    match report.verdict {
        _ if report.threaded && measured.is_some_and(|measured| measured.brief) => {
            "threaded, but too short in this run"
        }
        _ if report.threaded => "threaded",
        Verdict::Serial if is_covered => "serial, with its work on threads",
        Verdict::Parallel if is_covered => "parallel, with its work on threads",
        Verdict::Serial => "serial",
        Verdict::Parallel => "parallel, not threaded",
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The first NUMBERS columns are aligned on the right.
fn table<const N: usize>(rows: &[[String; N]], numbers: usize) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cell = |(at, (text, &width)): (usize, (&String, &usize))| {
            if at < numbers { format!("{text:>width$}") } else { format!("{text:width$}") }
        };
        format!("{}\n", row.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

#[derive(Default)]
pub(super) struct Summary {
    pub tally: Tally,
    /// The serial loops and array statements, by the kind of their first reason.
    kinds: BTreeMap<String, usize>,
    hinted: usize,
    units: BTreeMap<String, usize>,
}

impl Summary {
    pub fn add(&mut self, report: &LoopReport) {
        self.tally.add(report);
        if let Some(reason) = report.reasons.first().filter(|_| report.verdict == Verdict::Serial) {
            *self.kinds.entry(reason.kind.clone()).or_default() += 1;
            *self.units.entry(report.unit.clone()).or_default() += 1;
            self.hinted += usize::from(report.reasons.iter().any(|reason| reason.hint.is_some()));
        }
    }

    pub fn text(&self) -> String {
        let commonest = |counts: &BTreeMap<String, usize>| {
            let mut counts: Vec<_> = counts.iter().collect();
            counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
            let texts = counts.iter().take(MOST_UNITS).map(|(name, count)| format!("{name} {count}"));
            texts.chain((counts.len() > MOST_UNITS).then(|| "...".into())).collect::<Vec<_>>().join(", ")
        };
        let serial = match self.kinds.values().sum() {
            0 => String::new(),
            all => format!(
                "Serial, by reason: {}\nSerial, by unit: {}\nWith a way out: {} of those {all}\n",
                commonest(&self.kinds),
                commonest(&self.units),
                self.hinted
            ),
        };
        format!(
            "Summary: {}\n{serial}--unit NAME and --serial narrow this report; --profile ranks it by time.\n\n",
            tally_text(self.tally)
        )
    }
}

pub(super) fn tally_text(tally: Tally) -> String {
    let Tally { loops, parallel, threaded, array_statements, threaded_statements } = tally;
    let statements = match array_statements {
        0 => String::new(),
        all => format!(", and {threaded_statements} of {}", counted(all, "array statement")),
    };
    let serial = loops - parallel;
    format!(
        "{}: {parallel} parallel, {serial} serial; {threaded} would be threaded{statements}",
        counted(loops, "loop")
    )
}
