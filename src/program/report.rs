//! What the phases found out about each loop. The field names are the keys of `explain`'s JSON.

use serde::{Deserialize, Serialize};

use crate::fortran::tree::{Id, Statement, StatementKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoopReport {
    pub file: String,
    pub unit: String,
    pub line: u32,
    pub index: Option<String>,
    pub verdict: Verdict,
    pub private: Vec<String>,
    pub reductions: Vec<Reduction>,
    pub reasons: Vec<Reason>,
    pub threaded: bool,
    pub actions: Vec<String>,
    /// It is on an array statement. In the JSON this is no key: it chooses the list.
    pub array_statement: bool,
    /// The id by which a profile finds it. This is no key either.
    pub statement: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Parallel,
    Serial,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reduction {
    pub operator: String,
    pub variable: String,
    /// Threading it changes the rounding.
    pub reorders: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub kind: String,
    pub variable: Option<String>,
    pub line: u32,
    pub message: String,
    pub other_line: Option<u32>,
    pub call_path: Vec<String>,
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub loops: usize,
    pub parallel: usize,
    pub threaded: usize,
    pub array_statements: usize,
    pub threaded_statements: usize,
}

impl Tally {
    pub fn add(&mut self, report: &LoopReport) {
        if report.array_statement {
            self.array_statements += 1;
            self.threaded_statements += usize::from(report.threaded);
            return;
        }
        self.loops += 1;
        self.parallel += usize::from(report.verdict == Verdict::Parallel);
        self.threaded += usize::from(report.threaded);
    }
}

/// How many of the user's loops and array statements run on threads, counted as their reports are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threaded {
    pub loops: usize,
    pub array_statements: usize,
}

impl Threaded {
    /// Those of the parsed BLOCK that have one of IDS.
    pub(super) fn among(block: &[Statement], ids: &[Id]) -> Threaded {
        Threaded::count(block, &|statement| match statement.kind {
            _ if !ids.contains(&statement.id) => Threaded::default(),
            StatementKind::Do(..) | StatementKind::While(..) | StatementKind::DoConcurrent(..) => Threaded::LOOP,
            _ => Threaded { loops: 0, array_statements: 1 },
        })
    }

    /// For a phase that adds directives to BLOCK and records no action.
    pub(super) fn by_directives(block: &[Statement]) -> Threaded {
        Threaded::count(block, &|statement| {
            let StatementKind::Omp(clauses) = &statement.kind else { return Threaded::default() };
            let has = |word: &str| clauses.iter().any(|clause| clause.word == word);
            if has("do") && !has("end") { Threaded::LOOP } else { Threaded::default() }
        })
    }

    const LOOP: Threaded = Threaded { loops: 1, array_statements: 0 };

    fn count(block: &[Statement], own: &impl Fn(&Statement) -> Threaded) -> Threaded {
        block.iter().fold(Threaded::default(), |total, statement| {
            statement
                .blocks()
                .into_iter()
                .fold(total + own(statement), |total, inner| total + Threaded::count(inner, own))
        })
    }
}

impl std::ops::Add for Threaded {
    type Output = Threaded;

    fn add(self, other: Threaded) -> Threaded {
        Threaded { loops: self.loops + other.loops, array_statements: self.array_statements + other.array_statements }
    }
}
