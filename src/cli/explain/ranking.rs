//! A profile beside the verdicts: what each loop takes, and how much of the run will be on threads.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::cli::failure::Result;
use crate::cli::profile::{Profile, Site, to_json};
use crate::cli::session::Session;
use crate::program::{LoopReport, Verdict};

/// The share of the run that a loop must spend off threads for its way out to matter.
const HOT_SHARE: f64 = 0.02;

/// The keys of the JSON's `profile`.
#[derive(Serialize)]
pub(super) struct Outlook {
    pub seconds: f64,
    pub samples: u32,
    pub threaded_share: f64,
    pub outside_share: f64,
    pub cores: usize,
    /// By Amdahl's law, on so many cores and on any number; `None` for no limit.
    pub speed_up: f64,
    pub speed_up_limit: Option<f64>,
}

/// The keys of an entry's `profile`. Shares are of the whole run.
#[derive(Clone, Serialize)]
pub(super) struct Measured {
    pub site: u32,
    /// The site in which it spends most of its time, through calls too.
    pub within: Option<u32>,
    pub share: f64,
    /// Outside the sites within it.
    pub own_share: f64,
    pub serial_share: f64,
    pub runs: Option<i64>,
    pub trips: Option<i64>,
    pub most_trips: Option<i64>,
    /// Its runs were too short to repay threads.
    pub brief: bool,
    /// For a hot loop that stays off threads.
    pub way_out: Option<String>,
    /// Nothing can be done for it; the loops within it have its time.
    pub defers: bool,
    #[serde(skip)]
    depth: usize,
}

pub(super) struct Ranking {
    pub outlook: Outlook,
    /// By the unit's number and the statement's id.
    measured: HashMap<(usize, i64), Measured>,
}

#[derive(Default)]
struct Samples {
    all: u32,
    own: u32,
    serial: u32,
    depth: usize,
    by_parent: HashMap<u32, u32>,
}

impl Ranking {
    /// The phases have run.
    pub fn new(session: &Session, profile: &Profile) -> Result<Ranking> {
        let places: Vec<(u32, usize, i64, u8)> =
            serde_json::from_value(to_json(&session.call("site-places", &[profile.to_lisp()])?))?;
        let numbers: HashMap<(usize, i64), u32> =
            places.iter().map(|&(site, unit, id, _)| ((unit, id), site)).collect();
        let brief: HashSet<u32> = places.iter().filter(|place| place.3 != 0).map(|place| place.0).collect();
        let mut reports = HashMap::new();
        for unit in session.sound_files().flat_map(|file| file.units.clone()) {
            let site = |report: &LoopReport| numbers.get(&(unit, report.statement?)).copied();
            reports.extend(session.program.report(unit)?.into_iter().filter_map(|entry| Some((site(&entry)?, entry))));
        }
        let is_threaded = |site: &u32| !brief.contains(site) && reports.get(site).is_some_and(|report| report.threaded);
        let samples = site_samples(profile, is_threaded);
        let sites: HashMap<u32, &Site> = profile.sites().map(|site| (site.number, site)).collect();
        let measure = |(&place, number): (&(usize, i64), &u32)| {
            Some((place, measured(profile, sites.get(number)?, &samples, reports.get(number)?, brief.contains(number))))
        };
        Ok(Ranking { outlook: outlook(profile, is_threaded), measured: numbers.iter().filter_map(measure).collect() })
    }

    pub fn of(&self, unit: usize, report: &LoopReport) -> Option<&Measured> {
        self.measured.get(&(unit, report.statement?))
    }
}

impl Measured {
    /// The larger share goes first; of equal ones, the outer loop.
    pub fn order(&self, other: &Measured) -> std::cmp::Ordering {
        other.share.total_cmp(&self.share).then(self.depth.cmp(&other.depth))
    }
}

fn share(profile: &Profile, samples: u32) -> f64 {
    f64::from(samples) / f64::from(profile.samples.max(1))
}

fn outlook(profile: &Profile, is_threaded: impl Fn(&u32) -> bool) -> Outlook {
    let share_of = |test: &dyn Fn(&[u32]) -> bool| {
        share(profile, profile.stacks.iter().filter(|stack| test(&stack.sites)).map(|stack| stack.samples).sum())
    };
    let threaded = share_of(&|sites| sites.iter().any(&is_threaded));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Outlook {
        seconds: profile.seconds,
        samples: profile.samples,
        threaded_share: threaded,
        outside_share: share_of(&<[u32]>::is_empty),
        cores,
        speed_up: 1.0 / (1.0 - threaded + threaded / cores as f64),
        speed_up_limit: (threaded < 1.0).then(|| 1.0 / (1.0 - threaded)),
    }
}

fn site_samples(profile: &Profile, is_threaded: impl Fn(&u32) -> bool) -> HashMap<u32, Samples> {
    let mut totals = HashMap::<u32, Samples>::new();
    for stack in &profile.stacks {
        let is_serial = !stack.sites.iter().any(&is_threaded);
        for (depth, &site) in stack.sites.iter().enumerate() {
            let total = totals.entry(site).or_default();
            total.all += stack.samples;
            total.own += if depth + 1 == stack.sites.len() { stack.samples } else { 0 };
            total.serial += if is_serial { stack.samples } else { 0 };
            total.depth = total.depth.max(depth);
            if let Some(outer) = depth.checked_sub(1) {
                *total.by_parent.entry(stack.sites[outer]).or_default() += stack.samples;
            }
        }
    }
    totals
}

fn measured(
    profile: &Profile,
    site: &Site,
    samples: &HashMap<u32, Samples>,
    report: &LoopReport,
    brief: bool,
) -> Measured {
    let none = Samples::default();
    let own = samples.get(&site.number).unwrap_or(&none);
    let parent = own.by_parent.iter().find(|&(_, &count)| count > own.all / 2).map(|(&parent, _)| parent);
    let is_hot = share(profile, own.serial) >= HOT_SHARE && own.serial > own.all / 2;
    let defers = own.own <= own.all / 2 && report.verdict == Verdict::Serial && hint(report).is_none();
    Measured {
        defers,
        site: site.number,
        within: parent,
        share: share(profile, own.all),
        own_share: share(profile, own.own),
        serial_share: share(profile, own.serial),
        runs: site.runs,
        trips: site.trips,
        most_trips: site.most_trips,
        brief,
        way_out: is_hot.then(|| way_out(report, brief, defers)),
        depth: own.depth,
    }
}

fn hint(report: &LoopReport) -> Option<&str> {
    report.reasons.iter().find_map(|reason| reason.hint.as_deref())
}

fn way_out(report: &LoopReport, brief: bool, defers: bool) -> String {
    let kind = report.reasons.first().map_or("", |reason| &reason.kind);
    let advice = match (hint(report), report.verdict, kind) {
        _ if brief => "its runs are too short for threads, so a loop around it must have them",
        (Some(hint), ..) => hint,
        (_, Verdict::Parallel, _) => report.actions.last().map_or("it is not threaded", String::as_str),
        _ if defers => "none for this loop; look at those within it",
        (.., "io") => "do its input and output in a loop of their own",
        (.., "loop-control") => "make it a counted loop with fixed bounds, if its iterations are independent",
        (.., "pure") => "thread a loop around it, or take it out of the PURE procedure or DO CONCURRENT",
        (.., "assertion") => "remove the !$telaio serial comment",
        _ => "none as it is written; it needs a change to the code that removes the reason",
    };
    advice.to_owned()
}
