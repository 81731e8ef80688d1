//! Graph algorithms over numbered nodes. Answers come in a fixed order, and nothing recurses.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::{IndexMap, IndexSet};
use petgraph::Direction::{self, Incoming};
use petgraph::algo::{dominators, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, DfsPostOrder, Walker};

/// Nodes are numbered from zero; there is at most one edge from one node to another.
pub struct Digraph(DiGraph<(), (), usize>);

impl Digraph {
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let edges: IndexSet<_, rustc_hash::FxBuildHasher> = edges.into_iter().collect();
        let mut graph = DiGraph::with_capacity(nodes, edges.len());
        for _ in 0..nodes {
            graph.add_node(());
        }
        graph.extend_with_edges(edges);
        Self(graph)
    }

    pub fn reversed(&self) -> Self {
        Self::new(self.0.node_count(), self.edges().map(|(from, to)| (to, from)))
    }

    /// In the order of the edges.
    pub fn neighbors(&self, node: usize, direction: Direction) -> Vec<usize> {
        // petgraph lists the newest edge first.
        let mut neighbors = numbers(self.0.neighbors_directed(node.into(), direction));
        neighbors.reverse();
        neighbors
    }

    pub fn reverse_postorder(&self, root: usize) -> Vec<usize> {
        let mut order = numbers(DfsPostOrder::new(&self.0, root.into()).iter(&self.0));
        order.reverse();
        order
    }

    /// The roots and all that they lead to, in node order.
    pub fn reachable(&self, roots: &[usize]) -> Vec<usize> {
        let mut search = Dfs::empty(&self.0);
        search.stack.extend(roots.iter().copied().map(NodeIndex::new));
        let mut reached = numbers(search.iter(&self.0));
        reached.sort_unstable();
        reached
    }

    /// The first order, lexicographically, in which every edge runs forward; `None` on a cycle.
    pub fn topological_order(&self) -> Option<Vec<usize>> {
        let in_degree = |node| self.0.neighbors_directed(node, Incoming).count();
        let mut waiting: Vec<usize> = self.0.node_indices().map(in_degree).collect();
        let sources = (0..waiting.len()).filter(|&node| waiting[node] == 0);
        let mut ready: BinaryHeap<_> = sources.map(Reverse).collect();
        let mut order = Vec::with_capacity(waiting.len());
        while let Some(Reverse(node)) = ready.pop() {
            order.push(node);
            for next in self.0.neighbors(node.into()).map(NodeIndex::index) {
                waiting[next] -= 1;
                if waiting[next] == 0 {
                    ready.push(Reverse(next));
                }
            }
        }
        (order.len() == waiting.len()).then_some(order)
    }

    /// Strongly connected components in topological order; ties and members in node order.
    pub fn strong_components(&self) -> Vec<Vec<usize>> {
        // petgraph's Tarjan recurses; its Kosaraju does not.
        let mut components: Vec<_> = kosaraju_scc(&self.0).into_iter().map(numbers).collect();
        components.iter_mut().for_each(|members| members.sort_unstable());
        components.sort_unstable();
        let mut owner = vec![0; self.0.node_count()];
        for (component, members) in components.iter().enumerate() {
            members.iter().for_each(|&node| owner[node] = component);
        }
        let links = self.edges().map(|(from, to)| (owner[from], owner[to]));
        let condensation = Self::new(components.len(), links.filter(|(from, to)| from != to));
        let order = condensation.topological_order().expect("a condensation has no cycle");
        order.into_iter().map(|component| std::mem::take(&mut components[component])).collect()
    }

    /// Components when edges run both ways, they and their members in node order.
    pub fn connected_components(&self) -> Vec<Vec<usize>> {
        let mut sets = UnionFind::new(self.0.node_count());
        for (from, to) in self.edges() {
            sets.union(from, to);
        }
        let mut components: IndexMap<usize, Vec<usize>> = IndexMap::new();
        for (node, label) in sets.into_labeling().into_iter().enumerate() {
            components.entry(label).or_default().push(node);
        }
        components.into_values().collect()
    }

    /// Each node that `root` leads to, but for `root` itself, with its immediate dominator.
    pub fn immediate_dominators(&self, root: usize) -> Vec<(usize, usize)> {
        let tree = dominators::simple_fast(&self.0, root.into());
        let entry = |node: NodeIndex<usize>| Some((node.index(), tree.immediate_dominator(node)?.index()));
        self.0.node_indices().filter_map(entry).collect()
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()))
    }
}

fn numbers(nodes: impl IntoIterator<Item = NodeIndex<usize>>) -> Vec<usize> {
    nodes.into_iter().map(NodeIndex::index).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::integer::testing::seeded;

    const NODES: usize = 7;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn components_and_dominators_match_their_definitions(edges in vec((0..NODES, 0..NODES), 0..12)) {
            let graph = Digraph::new(NODES, edges.clone());
            let reaches = |from, to| graph.reachable(&[from]).contains(&to);
            let components = graph.strong_components();
            let place = |node| components.iter().position(|members| members.contains(&node)).unwrap();
            let parents: IndexMap<_, _> = graph.immediate_dominators(0).into_iter().collect();
            for (a, b) in (0..NODES).flat_map(|a| (0..NODES).map(move |b| (a, b))) {
                prop_assert_eq!(place(a) == place(b), reaches(a, b) && reaches(b, a));
                prop_assert!(!reaches(a, b) || place(a) <= place(b));
                let without_a = Digraph::new(NODES, edges.iter().copied().filter(|edge| edge.0 != a));
                let dominates = a != b && reaches(0, b) && !without_a.reachable(&[0]).contains(&b);
                let mut ancestors = std::iter::successors(parents.get(&b), |&node| parents.get(node));
                prop_assert_eq!(ancestors.any(|&node| node == a), dominates);
            }
        }
    }

    #[test]
    fn a_long_path_needs_no_stack() {
        let all: Vec<usize> = (0..100_000).collect();
        let path = Digraph::new(all.len(), all.windows(2).map(|pair| (pair[0], pair[1])));
        assert_eq!(path.reverse_postorder(0), all);
        assert_eq!(path.reversed().reachable(&[all.len() - 1]), all);
        assert_eq!(path.strong_components().concat(), all);
        assert_eq!(path.immediate_dominators(0).len(), all.len() - 1);
        assert_eq!(path.connected_components(), [all]);
    }
}
