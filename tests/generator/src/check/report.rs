//! What a campaign found.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs, io};

use super::bench::{BUILD_INTERLEAVE, furnish};
use super::comparison::{Changes, Fault, Kind};
use crate::model::{Group, Program};

#[derive(Default)]
pub struct Report {
    pub programs: usize,
    pub threaded: usize,
    pub rewritten: usize,
    /// For each group of features, the programs that use it and those of them that fail.
    groups: BTreeMap<Group, (usize, usize)>,
    faults: Vec<Fault>,
}

impl Report {
    pub fn is_clean(&self) -> bool {
        self.faults.is_empty()
    }

    pub(super) fn add(&mut self, programs: &[Program], changes: &BTreeMap<u64, Changes>, faults: Vec<Fault>) {
        self.programs += programs.len();
        self.threaded += changes.values().filter(|changes| changes.threaded).count();
        self.rewritten += changes.values().filter(|changes| changes.rewritten).count();
        for program in programs {
            let fails = faults.iter().any(|fault| fault.number == program.number);
            let mut groups: Vec<_> = program.features.iter().map(|feature| feature.0).collect();
            groups.dedup();
            for group in groups {
                let (used, failed) = self.groups.entry(group).or_default();
                *used += 1;
                *failed += usize::from(fails);
            }
        }
        self.faults.extend(faults);
        self.faults.sort_by_key(|fault| (fault.kind, fault.number));
    }
}

impl Fault {
    fn name(&self) -> String {
        format!("{:?}-{}{}.f90", self.kind, self.number, if self.in_batch { "-batch" } else { "" })
    }

    /// Write the program into FOLDER, under a comment with the commands that show the fault there.
    pub(super) fn keep(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        furnish(folder)?;
        let first = [format!("cp {} before.f90", self.name()), BUILD_INTERLEAVE.to_owned()];
        let last = ["diff before.txt after.txt".to_owned()];
        let commands = first.iter().chain(&self.commands).chain(&last).map(|line| format!("!> {line}\n"));
        let detail = self.detail.lines().take(8).map(|line| format!("! {line}\n"));
        fs::write(folder.join(self.name()), detail.chain(commands).collect::<String>() + &self.source)
    }

    fn headline(&self) -> String {
        let lines = || self.detail.lines().filter(|line| !line.is_empty());
        let error = lines().find(|line| line.to_lowercase().contains("error"));
        error.map_or_else(|| lines().take(2).collect::<Vec<_>>().join(", "), str::to_owned).chars().take(130).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for fault in &self.faults {
            writeln!(out, "{} ({}): {}", fault.name(), fault.setting, fault.headline())?;
        }
        let Report { programs, threaded, rewritten, .. } = self;
        writeln!(out, "{programs} programs, {threaded} threaded, {rewritten} rewritten, {} faults", self.faults.len())?;
        for alike in self.faults.chunk_by(|a, b| a.kind == b.kind) {
            let whose = if alike[0].kind == Kind::InvalidProgram { " (the generator's fault)" } else { "" };
            writeln!(out, "  {:?}{whose}: {}", alike[0].kind, alike.len())?;
        }
        for (group, (used, failed)) in &self.groups {
            writeln!(out, "  {group:?}: {failed} of the {used} programs that use it fail")?;
        }
        Ok(())
    }
}
