//! Comparing a batch of programs before and after telaio, and narrowing a fault down to one of them.

use std::collections::BTreeMap;
use std::io;

use super::bench::{Bench, Outputs};
use super::setting::Setting;
use crate::model::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The generator's own fault.
    InvalidProgram,
    TelaioFails,
    DoesNotCompile,
    Crashes,
    PrintsOtherwise,
    SecondRunChanges,
}

pub struct Fault {
    pub kind: Kind,
    pub number: u64,
    /// It shows only with the other programs of its file.
    pub in_batch: bool,
    pub detail: String,
    pub setting: Setting,
    pub source: String,
    pub commands: Vec<String>,
}

/// What telaio made of a program.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub threaded: bool,
    pub rewritten: bool,
}

/// A fault of a batch, and the programs that seem to have it; none if that cannot be told.
struct Symptom {
    kind: Kind,
    suspects: Vec<u64>,
    detail: String,
    /// The other programs were not checked to the end.
    blocks: bool,
}

pub struct Comparison<'a> {
    pub bench: &'a mut Bench,
    pub telaio: &'a str,
    pub setting: Setting,
    pub changes: BTreeMap<u64, Changes>,
}

/// The text of each program in SOURCE.
fn parts(source: &str) -> BTreeMap<u64, &str> {
    source.split(Program::MARK).filter_map(|part| Some((part.lines().next()?.parse().ok()?, part))).collect()
}

/// A symptom that stops the batch, and blames the programs of SOURCE whose lines MESSAGES name.
fn blocked(kind: Kind, source: &str, messages: String) -> Symptom {
    let owner = |place: &str| {
        let line = place.split(':').next()?.parse().ok()?;
        source.lines().take(line).filter_map(|line| line.strip_prefix(Program::MARK)).last()?.parse::<u64>().ok()
    };
    let suspects = messages.split(".f90:").skip(1).filter_map(owner).collect();
    Symptom { kind, suspects, detail: messages, blocks: true }
}

fn symptom(kind: Kind, number: u64, detail: String) -> Symptom {
    Symptom { kind, suspects: vec![number], detail, blocks: false }
}

fn first_difference(expected: &str, got: &str) -> String {
    let (expected, got) =
        expected.lines().zip(got.lines()).find(|(a, b)| a != b).unwrap_or(("more or less", "the rest"));
    format!("expected {}\ngot {}", expected.trim(), got.trim())
}

impl Comparison<'_> {
    /// The faults of PROGRAMS, each with as few of them as still show it.
    pub fn faults(&mut self, programs: &[&Program]) -> io::Result<Vec<Fault>> {
        let source = Program::source(programs);
        let numbers: Vec<_> = programs.iter().map(|program| program.number).collect();
        self.bench.history.clear();
        self.bench.fixed_form = self.setting.style.fixed_form;
        let symptoms = self.symptoms(&source, &numbers)?;
        let Some(first) = symptoms.first() else { return Ok(vec![]) };
        let (kind, detail, commands) = (first.kind, first.detail.clone(), self.bench.history.clone());
        let (number, in_batch) = (*first.suspects.first().unwrap_or(&numbers[0]), numbers.len() > 1);
        let whole = Fault { kind, number, in_batch, detail, setting: self.setting, source, commands };
        if programs.len() == 1 {
            return Ok(vec![whole]);
        }
        let suspected = |program: &&Program| symptoms.iter().any(|symptom| symptom.suspects.contains(&program.number));
        let (suspects, others): (Vec<_>, Vec<_>) = programs.iter().copied().partition(suspected);
        let mut groups: Vec<&[&Program]> = suspects.chunks(1).collect();
        if suspects.is_empty() {
            groups.extend(others.chunks(others.len().div_ceil(2)));
        } else if !others.is_empty() && symptoms.iter().any(|symptom| symptom.blocks) {
            groups.push(&others);
        }
        let mut faults = vec![];
        for group in groups {
            faults.extend(self.faults(group)?);
        }
        Ok(if faults.is_empty() { vec![whole] } else { faults })
    }

    fn parallelize(&mut self, from: &str, to: &str) -> io::Result<Result<String, String>> {
        let form = if self.setting.style.fixed_form { " --form fixed" } else { "" };
        let line = format!(
            "{} parallelize -q -j 1 --dump-as none{form} {} {from}.f90 > {to}.f90",
            self.telaio, self.setting.options
        );
        Ok(match self.bench.command(&line)? {
            Ok(()) => Ok(self.bench.read(&format!("{to}.f90"))?),
            Err(messages) => Err(messages),
        })
    }

    fn symptoms(&mut self, source: &str, numbers: &[u64]) -> io::Result<Vec<Symptom>> {
        self.bench.write("before.f90", source)?;
        if let Err(messages) = self.bench.build_reference("before", self.setting.style.large)? {
            return Ok(vec![blocked(Kind::InvalidProgram, source, messages)]);
        }
        let expected = self.bench.run("before", numbers)?;
        let failed = |(number, output): (&u64, &Result<_, String>)| {
            Some(Symptom { blocks: true, ..symptom(Kind::InvalidProgram, *number, output.clone().err()?) })
        };
        let invalid: Vec<_> = expected.iter().filter_map(failed).collect();
        if !invalid.is_empty() {
            return Ok(invalid);
        }
        let after = match self.parallelize("before", "after")? {
            Ok(after) => after,
            Err(messages) => return Ok(vec![blocked(Kind::TelaioFails, source, messages)]),
        };
        for (number, text) in parts(&after) {
            let (threaded, rewritten) = (text.contains("!$omp parallel"), text.contains("!$telaio rewritten"));
            self.changes.entry(number).or_insert(Changes { threaded, rewritten });
        }
        if after == source && !self.setting.style.large {
            return Ok(vec![]);
        }
        if let Err(messages) = self.bench.build("after", self.setting.build, true)? {
            return Ok(vec![blocked(Kind::DoesNotCompile, &after, messages)]);
        }
        let mut symptoms = self.differences(&expected, numbers)?;
        if self.setting.second_run {
            symptoms.extend(self.instabilities(&after)?);
        }
        Ok(symptoms)
    }

    /// Where the compiler optimizes, a difference counts only if the original is right at that level too.
    fn differences(&mut self, expected: &Outputs, numbers: &[u64]) -> io::Result<Vec<Symptom>> {
        let mut got = self.bench.run("after", numbers)?;
        got.retain(|number, output| expected.get(number) != Some(output));
        if !got.is_empty() && self.setting.build.level() > 0 {
            let shown = self.bench.history.len();
            self.bench.build("before", self.setting.build, false)?.map_err(io::Error::other)?;
            let optimized = self.bench.run("before", numbers)?;
            got.retain(|number, _| expected.get(number) == optimized.get(number));
            self.bench.history.truncate(shown);
        }
        let difference = |(number, output): (u64, Result<String, String>)| match (output, expected.get(&number)) {
            (Ok(got), Some(Ok(expected))) => symptom(Kind::PrintsOtherwise, number, first_difference(expected, &got)),
            (Ok(messages) | Err(messages), _) => symptom(Kind::Crashes, number, messages),
        };
        Ok(got.into_iter().map(difference).collect())
    }

    fn instabilities(&mut self, after: &str) -> io::Result<Vec<Symptom>> {
        let again = match self.parallelize("after", "again")? {
            Ok(again) => again,
            Err(messages) => return Ok(vec![blocked(Kind::TelaioFails, after, messages)]),
        };
        let second = parts(&again);
        let changed = |(number, text): (u64, &str)| {
            let other = second.get(&number).copied().unwrap_or_default();
            (other != text).then(|| symptom(Kind::SecondRunChanges, number, first_difference(text, other)))
        };
        Ok(parts(after).into_iter().filter_map(changed).collect())
    }
}
