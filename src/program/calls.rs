//! The call graph of a program, from the outlines of its units.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use petgraph::graph::DiGraph;

use super::outline::Outline;
use crate::fortran::tree::{Name, UnitAttribute};

/// A unit's place in the call graph. The numbers are those of units, in rising order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Calls {
    pub callees: Vec<usize>,
    pub callers: Vec<usize>,
    /// The keys that it calls and no unit defines.
    pub unresolved: Vec<Name>,
    /// It may be reached other than by a call to its name.
    pub escapes: bool,
    /// Its strongly connected component.
    pub component: Arc<[usize]>,
    pub recursive: bool,
    /// 0 when nothing outside its component calls it, else 1 + the largest wave of those callers.
    pub wave: usize,
}

pub(super) type Definitions<'a> = BTreeMap<&'a str, Vec<usize>>;

/// The units that define each procedure key. A key that also stands for a function in C has none.
pub(super) fn definitions(outlines: &[Outline]) -> Definitions<'_> {
    let mut definitions = Definitions::new();
    let in_c: BTreeSet<&Name> = outlines.iter().flat_map(|outline| &outline.c_calls).collect();
    for (unit, outline) in outlines.iter().enumerate() {
        let is_bound = outline.attributes.contains(&UnitAttribute::BindC);
        for key in outline.defines.iter().filter(|key| is_bound || !in_c.contains(key)) {
            definitions.entry(key).or_default().push(unit);
        }
    }
    definitions
}

pub(super) fn call_graph(outlines: &[Outline], definitions: &Definitions) -> Vec<Calls> {
    let defining = |keys: &[Name]| -> BTreeSet<usize> {
        keys.iter().filter_map(|key| definitions.get(key.as_str())).flatten().copied().collect()
    };
    let mut units = vec![Calls::default(); outlines.len()];
    for (unit, outline) in outlines.iter().enumerate() {
        let callees = defining(&outline.calls);
        callees.iter().for_each(|&callee| units[callee].callers.push(unit));
        defining(&outline.exposes).into_iter().for_each(|exposed| units[exposed].escapes = true);
        let calls = &mut units[unit];
        calls.callees = callees.into_iter().collect();
        calls.escapes |= outline.attributes.contains(&UnitAttribute::BindC);
        calls.escapes |= outline.defines.iter().any(|key| !definitions.contains_key(key.as_str()));
        calls.unresolved =
            outline.calls.iter().filter(|key| !definitions.contains_key(key.as_str())).cloned().collect();
    }
    assign_waves(&mut units);
    units
}

fn assign_waves(units: &mut [Calls]) {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = units.iter().map(|_| graph.add_node(())).collect();
    for (caller, calls) in units.iter().enumerate() {
        graph.extend_with_edges(calls.callees.iter().map(|&callee| (nodes[caller], nodes[callee])));
    }
    // Kosaraju's algorithm does not recurse, so a call chain of any length is safe. It lists
    // callees first.
    for members in petgraph::algo::kosaraju_scc(&graph).into_iter().rev() {
        let members: BTreeSet<usize> = members.into_iter().map(|node| node.index()).collect();
        let callers = members.iter().flat_map(|&member| &units[member].callers);
        let outer_callers = callers.filter(|caller| !members.contains(caller));
        let wave = outer_callers.map(|&caller| units[caller].wave + 1).max().unwrap_or(0);
        let component: Arc<[usize]> = members.into_iter().collect();
        for &member in component.iter() {
            let calls = &mut units[member];
            calls.recursive = component.len() > 1 || calls.callees.contains(&member);
            calls.component = component.clone();
            calls.wave = wave;
        }
    }
}
