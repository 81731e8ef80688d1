//! The labels of one unit, and the jumps to them.

use rustc_hash::FxHashMap;

use super::reader::Reader;
use super::syntax::Constructs;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::tree::Label;

#[derive(Default)]
pub struct Labels {
    /// The statement that carries each, and whether it is executable.
    defined: FxHashMap<Label, (usize, bool)>,
    /// Each with the statement that names it.
    pub jumps: Vec<(Label, usize)>,
    pub assigned: Vec<(Label, usize)>,
    /// The integers in statements that were not understood.
    pub possible: Vec<Label>,
}

impl Labels {
    pub fn define(&mut self, label: Label, at: usize, runs: bool, reader: &Reader) -> Result<(), Diagnostic> {
        match self.defined.insert(label, (at, runs)) {
            Some((other, _)) => {
                Err(reader.error(at, format!("label {label} is already defined on line {}", reader.line(other))))
            }
            None => Ok(()),
        }
    }

    /// Checks every jump, records the targets, and returns the labels in use.
    pub fn finish(self, constructs: &mut Constructs, reader: &Reader) -> Result<Vec<Label>, Diagnostic> {
        let runs = |label: &Label| self.defined.get(label).is_some_and(|&(_, runs)| runs);
        if reader.is_fragment {
            let ends_loop =
                |label| reader.layouts.iter().any(|layout| layout.terminal.is_some_and(|end| end.label == label));
            let open = self.defined.keys().copied().filter(|&label| !ends_loop(label));
            constructs.jump_targets = open.chain(self.jumps.iter().map(|&(label, _)| label)).collect();
            return Ok(Vec::new());
        }
        let mut named = self.jumps.iter().chain(&self.assigned);
        if let Some((label, at)) = named.find(|(label, _)| !self.defined.contains_key(label)) {
            return Err(reader.error(*at, format!("label {label} is not defined")));
        }
        if let Some((label, at)) = self.jumps.iter().find(|(label, _)| !runs(label)) {
            return Err(reader.error(*at, format!("label {label} is not on an executable statement")));
        }
        let mut assigned: Vec<Label> = self.assigned.iter().map(|&(label, _)| label).filter(runs).collect();
        assigned.sort_unstable();
        assigned.dedup();
        let jumps = self.jumps.iter().map(|&(label, _)| label);
        let possible = self.possible.iter().copied().filter(runs);
        constructs.jump_targets = jumps.chain(possible).chain(assigned.iter().copied()).collect();
        constructs.assigned_labels = assigned;
        let mut labels: Vec<Label> = self.defined.into_keys().collect();
        labels.sort_unstable();
        Ok(labels)
    }
}
