//! The state of a program that is being written, and the rules that keep it valid.
//!
//! Statements come first. A statement asks for a variable, and gets one that is in scope or a new one, which is
//! then declared, given a value at the start of its scope, and perhaps printed at the end. A procedure is written
//! at its one call, so it can gain a dummy, and the call an actual argument, whenever its body asks. The
//! generator knows every size and the range of every value, and so keeps subscripts in bounds and sums exact.

mod features;
mod frames;
mod lookup;
mod names;
mod passing;
mod places;
mod procedures;
mod program;
mod storage;
mod text;
mod values;
mod variables;

pub use features::{Feature, Group};
pub use frames::{Frame, Home, Scope, ScopeKind};
pub use lookup::Want;
pub use places::{Place, Subscript};
pub use procedures::{Call, Signature};
pub use program::{Program, Style};
pub use text::Lines;
pub(crate) use text::lines;
pub use values::{LARGEST, Value};
pub use variables::{Dynamic, Range, Role, Type, Variable, plus};

use std::collections::{BTreeMap, BTreeSet};

pub struct Generator {
    random: fastrand::Rng,
    /// Ends each global name, so that programs can share a file.
    number: u64,
    pub style: Style,
    focus: Group,
    /// The construct that this program is to use if it can.
    pub star: Option<Feature>,
    /// Statements seldom share a variable by chance, so that a loop has only the dependences that are meant.
    pub calm: bool,
    enabled: BTreeMap<Feature, bool>,
    used: BTreeSet<Feature>,
    names: Vec<String>,
    labels: usize,
    variables: Vec<Variable>,
    /// The storage that statements have used, latest last.
    history: Vec<usize>,
    scopes: Vec<Scope>,
    /// The calls that lead to the statement being written.
    frames: Vec<Frame>,
    /// Modules that precede the program's own.
    pub modules: Lines,
    pub externals: Lines,
    /// The two sizes that loops run to.
    pub sizes: Vec<Variable>,
    /// How the program keeps values small: `mod`, `modulo` or `iand`. The other names are free to be hidden.
    remainder: &'static str,
    /// At most how often the statement being written runs.
    pub trips: i64,
    /// How many more constructs may hold statements.
    pub fuel: i32,
    /// The loop that the program is about has yet to be written.
    pub loop_due: bool,
}

impl Generator {
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.random.i64(low..=high)
    }

    pub fn chance(&mut self, percent: i64) -> bool {
        self.between(1, 100) <= percent
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.between(0, choices.len() as i64 - 1) as usize].clone()
    }

    /// One of CHOICES, more often a late one.
    pub fn pick_recent<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        let last = choices.len().checked_sub(1)? as i64;
        let back = (0..3).map(|_| self.between(0, last)).min()?;
        Some(choices[(last - back) as usize].clone())
    }
}
