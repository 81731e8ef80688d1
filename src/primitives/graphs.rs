//! Immutable directed graphs whose nodes are any values.

use std::rc::Rc;

use indexmap::IndexSet;
use petgraph::Direction::{self, Incoming, Outgoing};
use rustc_hash::FxBuildHasher;

use super::digraph::Digraph;
use crate::lisp::{Error, FromLisp, Key, List, ListExt, Object, Result, Value, ValueExt, list, primitive, printer};

primitive! {
    /// Return the graph of NODES and EDGES. An edge is (FROM TO) or (FROM TO LABEL).
    /// The order of NODES breaks every tie.
    ///
    /// (successors (make-graph '(a b) '((a b yes))) 'a) => (b)
    "make-graph" => fn(nodes: &List, edges: Vec<Edge>) -> Result<Graph> {
        let nodes = Nodes(nodes.items().map(Key).collect());
        let ends = |edge: &Edge| Ok((nodes.number(&edge.from)?, nodes.number(&edge.to)?));
        let ends: Vec<_> = edges.iter().map(ends).collect::<Result<_>>()?;
        let shape = Digraph::new(nodes.0.len(), ends);
        Ok(Graph { nodes: Rc::new(nodes), edges: edges.into(), is_reversed: false, shape })
    }

    /// Whether VALUE is a graph.
    ///
    /// (graph? (make-graph nil nil)) => t
    "graph?" => fn(value: &Value) -> Result<bool> {
        Ok(<&Graph>::from_lisp(value).is_some())
    }

    /// Return the distinct nodes of GRAPH.
    ///
    /// (graph-nodes (make-graph '(b a b) nil)) => (b a)
    "graph-nodes" => fn(graph: &Graph) -> Result<Vec<Value>> {
        Ok(graph.nodes.named(0..graph.nodes.0.len()))
    }

    /// Whether NODE is in GRAPH.
    ///
    /// (graph-node? (make-graph '(a) nil) 'b) => nil
    "graph-node?" => fn(graph: &Graph, node: Value) -> Result<bool> {
        Ok(graph.nodes.0.contains(&Key(node)))
    }

    /// Return the edges of GRAPH, as they were given.
    ///
    /// (graph-edges (make-graph '(a b) '((a b yes)))) => ((a b yes))
    "graph-edges" => fn(graph: &Graph) -> Result<Value> {
        Ok(list(graph.edges.iter().map(|Edge { from, to, label }| {
            let ends = if graph.is_reversed { [to, from] } else { [from, to] };
            Value::List(label.clone().prepend(ends.into_iter().map(Value::copy)))
        })))
    }

    /// Return the distinct nodes that an edge of GRAPH leads to from NODE, in edge order.
    ///
    /// (successors (make-graph '(a b c) '((a c) (a b))) 'a) => (c b)
    "successors" => fn(graph: &Graph, node: &Value) -> Result<Vec<Value>> {
        graph.neighbors(node, Outgoing)
    }

    /// Return the distinct nodes from which an edge of GRAPH leads to NODE, in edge order.
    ///
    /// (predecessors (make-graph '(a b) '((a b))) 'b) => (a)
    "predecessors" => fn(graph: &Graph, node: &Value) -> Result<Vec<Value>> {
        graph.neighbors(node, Incoming)
    }

    /// Return GRAPH with every edge turned round.
    ///
    /// (graph-edges (graph-reverse (make-graph '(a b) '((a b yes))))) => ((b a yes))
    "graph-reverse" => fn(graph: &Graph) -> Result<Graph> {
        let (nodes, edges) = (graph.nodes.clone(), graph.edges.clone());
        Ok(Graph { nodes, edges, is_reversed: !graph.is_reversed, shape: graph.shape.reversed() })
    }

    /// Return the nodes that ROOT leads to, each before its successors but for back edges.
    ///
    /// (reverse-postorder (make-graph '(c b a) '((a b) (b c) (c a))) 'a) => (a b c)
    "reverse-postorder" => fn(graph: &Graph, root: &Value) -> Result<Vec<Value>> {
        Ok(graph.nodes.named(graph.shape.reverse_postorder(graph.nodes.number(root)?)))
    }

    /// Return ROOTS and all the nodes that they lead to, in node order.
    ///
    /// (reachable (make-graph '(a b c) '((a b) (b c))) '(b)) => (b c)
    "reachable" => fn(graph: &Graph, roots: &List) -> Result<Vec<Value>> {
        let roots: Vec<_> = roots.items().map(|root| graph.nodes.number(&root)).collect::<Result<_>>()?;
        Ok(graph.nodes.named(graph.shape.reachable(&roots)))
    }

    /// Return the nodes of GRAPH so that every edge runs forward, or nil when it has a cycle.
    ///
    /// (topological-order (make-graph '(a b c) '((c a)))) => (b c a)
    "topological-order" => fn(graph: &Graph) -> Result<Option<Vec<Value>>> {
        Ok(graph.shape.topological_order().map(|order| graph.nodes.named(order)))
    }

    /// Return the strongly connected components of GRAPH, in topological order.
    ///
    /// (graph-components (make-graph '(a b c) '((a b) (b a) (c a)))) => ((c) (a b))
    "graph-components" => fn(graph: &Graph) -> Result<Vec<Vec<Value>>> {
        Ok(graph.nodes.groups(graph.shape.strong_components()))
    }

    /// Return the components of GRAPH when its edges run both ways.
    ///
    /// (graph-connected-components (make-graph '(a b c) '((c a)))) => ((a c) (b))
    "graph-connected-components" => fn(graph: &Graph) -> Result<Vec<Vec<Value>>> {
        Ok(graph.nodes.groups(graph.shape.connected_components()))
    }

    /// Return (NODE DOMINATOR) for each node that ROOT leads to, but for ROOT.
    ///
    /// (graph-immediate-dominators (make-graph '(a b c) '((a b) (b c) (a c))) 'a) => ((b a) (c a))
    "graph-immediate-dominators" => fn(graph: &Graph, root: &Value) -> Result<Vec<Vec<Value>>> {
        let pairs = graph.shape.immediate_dominators(graph.nodes.number(root)?);
        Ok(graph.nodes.groups(pairs.into_iter().map(<[usize; 2]>::from)))
    }
}

struct Graph {
    nodes: Rc<Nodes>,
    edges: Rc<[Edge]>,
    /// Whether `edges` are to be read backwards.
    is_reversed: bool,
    shape: Digraph,
}

impl Graph {
    fn neighbors(&self, node: &Value, direction: Direction) -> Result<Vec<Value>> {
        Ok(self.nodes.named(self.shape.neighbors(self.nodes.number(node)?, direction)))
    }
}

impl Object for Graph {
    const NAME: &'static str = "graph";

    fn summary(&self) -> String {
        format!("{} nodes, {} edges", self.nodes.0.len(), self.edges.len())
    }
}

struct Nodes(IndexSet<Key, FxBuildHasher>);

impl Nodes {
    fn number(&self, node: &Value) -> Result<usize> {
        let missing = || Error::new(format!("{} is not a node of the graph", printer::brief(node)));
        self.0.get_index_of(&Key(node.copy())).ok_or_else(missing)
    }

    fn named(&self, numbers: impl IntoIterator<Item = usize>) -> Vec<Value> {
        numbers.into_iter().map(|number| self.0[number].0.copy()).collect()
    }

    fn groups(&self, groups: impl IntoIterator<Item: IntoIterator<Item = usize>>) -> Vec<Vec<Value>> {
        groups.into_iter().map(|group| self.named(group)).collect()
    }
}

struct Edge {
    from: Value,
    to: Value,
    /// Empty, or the one label.
    label: List,
}

impl FromLisp<'_> for Edge {
    fn expected() -> String {
        "an edge, (FROM TO) or (FROM TO LABEL)".into()
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        let mut items = value.as_list()?.items();
        let edge = Self { from: items.next()?, to: items.next()?, label: items.rest().clone() };
        edge.label.after(1).is_empty().then_some(edge)
    }
}
