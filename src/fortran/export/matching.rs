//! Decides which items of a changed unit stay where they stand in the source.

use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{Item, Role};
use crate::fortran::layout::Layouts;
use crate::fortran::tree::{Id, Label};

pub struct Matcher<'a, 't> {
    pub layouts: &'a Layouts,
    pub old: &'a [Item<'t>],
    pub new: &'a [Item<'t>],
    /// Whether the text of the old item can be edited where it stands, to do for the new one.
    pub is_patched: &'a dyn Fn(usize) -> bool,
    /// The statement that ends the unit's body.
    pub end: usize,
}

impl Matcher<'_, '_> {
    /// For each new item, the old one whose text it keeps.
    pub fn kept(&self) -> Vec<Option<usize>> {
        let positions: FxHashMap<(Id, Role), usize> =
            self.old.iter().enumerate().map(|(at, item)| ((item.id, item.role), at)).collect();
        let candidate = |(new, item): (usize, &Item)| {
            positions.get(&(item.id, item.role)).copied().filter(|&at| {
                self.old[at].loops == item.loops && (self.old[at].reads_like(item) || (self.is_patched)(new))
            })
        };
        let mut kept = longest_ascending(self.new.iter().enumerate().map(candidate).collect());
        let partners = partners(self.new);
        loop {
            let written_labels = self
                .new
                .iter()
                .zip(&kept)
                .filter(|(_, kept)| kept.is_none())
                .filter_map(|(item, _)| item.label())
                .collect();
            let staying: FxHashSet<usize> = kept.iter().flatten().copied().collect();
            let lost: Vec<usize> = (0..kept.len())
                .filter(|&at| kept[at].is_some() && !self.can_stay(at, &kept, &partners, &written_labels, &staying))
                .collect();
            if lost.is_empty() {
                return kept;
            }
            lost.into_iter().for_each(|at| kept[at] = None);
        }
    }

    /// Items that share a source statement, as those at the end of a labelled loop do, stay only together.
    fn can_stay(
        &self,
        at: usize,
        kept: &[Option<usize>],
        partners: &[usize],
        written_labels: &FxHashSet<Label>,
        staying: &FxHashSet<usize>,
    ) -> bool {
        let item = &self.new[at];
        let statement_of =
            |at: usize| kept.get(at).map_or(Some(self.end), |old| self.old[(*old)?].statement(self.layouts));
        let statement = statement_of(at);
        let terminal = self.layouts.statement(item.id).and_then(|layout| layout.terminal);
        let shares_with_previous = at > 0 && statement_of(at - 1) == statement;
        match (item.role, terminal) {
            (Role::Whole, _) if item.label().is_some() => {
                statement_of(at + 1) == statement.map(|own| own.min(self.end))
                    || shares_with_previous && self.new[at - 1].role == Role::Close
            }
            (Role::Open, Some(_)) => kept[partners[at]].is_some(),
            (Role::Close, Some(terminal)) => {
                let earlier = (0..kept[at].unwrap_or(0))
                    .rev()
                    .take_while(|&old| self.old[old].statement(self.layouts) == statement);
                let is_shared = earlier.clone().any(|old| staying.contains(&old));
                let keeps_action = earlier.clone().any(|old| {
                    staying.contains(&old) && self.old[old].role == Role::Whole && self.old[old].label().is_none()
                });
                !written_labels.contains(&terminal.label)
                    && (shares_with_previous || !is_shared)
                    && (keeps_action || !terminal.action)
            }
            _ => true,
        }
    }
}

/// For an item that opens a construct, the one that closes it, and the other way round.
pub fn partners(items: &[Item]) -> Vec<usize> {
    let mut partners: Vec<usize> = (0..items.len()).collect();
    let mut open = Vec::new();
    for (at, item) in items.iter().enumerate() {
        match item.role {
            Role::Open => open.push(at),
            Role::Close => partners.swap(at, open.pop().unwrap_or(at)),
            _ => {}
        }
    }
    partners
}

/// `candidates` with as few taken out as leaves the rest ascending.
fn longest_ascending(candidates: Vec<Option<usize>>) -> Vec<Option<usize>> {
    let mut tails: Vec<usize> = Vec::new();
    let mut previous = vec![None; candidates.len()];
    for (at, candidate) in candidates.iter().enumerate().filter(|(_, candidate)| candidate.is_some()) {
        let length = tails.partition_point(|&tail| candidates[tail] < *candidate);
        previous[at] = length.checked_sub(1).map(|before| tails[before]);
        tails.splice(length..tails.len().min(length + 1), [at]);
    }
    let mut kept = vec![None; candidates.len()];
    for at in std::iter::successors(tails.last().copied(), |&at| previous[at]) {
        kept[at] = candidates[at];
    }
    kept
}
