//! Pictures of graphs.

use super::programs::Name;
use crate::lisp::{Error, Result, primitive};
use crate::picture::{MAX_SVG_PARTS, Picture};

primitive! {
    /// Return a graph as the text of an `svg` or `dot` file, as FORMAT says. LABELS are those of its
    /// nodes, and each of EDGES is ((FROM TO) LABEL), with positions in LABELS.
    "render-graph" => fn(labels: Vec<String>, edges: Vec<((usize, usize), String)>, format: Name) -> Result<String> {
        if edges.iter().any(|((from, to), _)| *from.max(to) >= labels.len()) {
            return Err(Error::new("an edge leads to no node"));
        }
        let parts = labels.len() + edges.len();
        let picture = Picture { nodes: labels, edges: edges.into_iter().map(|((from, to), label)| (from, to, label)).collect() };
        match format.0.as_str() {
            "dot" => Ok(picture.dot()),
            "svg" if parts > MAX_SVG_PARTS => Err(Error::verbatim(format!(
                "the graph has {parts} nodes and edges, and at most {MAX_SVG_PARTS} are laid out as SVG; ask for dot"
            ))),
            "svg" => Ok(picture.svg()),
            other => Err(Error::new(format!("the format must be svg or dot, got {other}"))),
        }
    }
}
