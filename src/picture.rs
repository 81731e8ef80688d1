//! Drawing a labelled graph, as SVG or as DOT.

use std::fmt::Write;

use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation::TopToBottom;
use layout::core::color::Color;
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

/// Laying out more nodes and edges than this takes minutes, and gives a picture that nobody can read.
pub const MAX_SVG_PARTS: usize = 800;

const FONT_SIZE: usize = 14;
/// Of a monospaced font, in units of its size.
const CHARACTER_WIDTH: f64 = 0.62;

pub struct Picture {
    pub nodes: Vec<String>,
    /// From, to and label.
    pub edges: Vec<(usize, usize, String)>,
}

impl Picture {
    pub fn dot(&self) -> String {
        let mut text = String::from("digraph {\n  node [shape=box, fontname=monospace];\n");
        for (number, label) in self.nodes.iter().enumerate() {
            _ = writeln!(text, "  n{number} [label={}];", dot_string(label));
        }
        for (from, to, label) in &self.edges {
            _ = writeln!(text, "  n{from} -> n{to} [label={}];", dot_string(label));
        }
        text + "}\n"
    }

    pub fn svg(&self) -> String {
        let mut graph = VisualGraph::new(TopToBottom);
        let look = StyleAttr::new(Color::fast("slategray"), 1, Some(Color::fast("aliceblue")), 4, FONT_SIZE);
        let mut add = |label: &str| {
            let label = printable(label);
            let columns = label.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f64;
            let size = Point::new(columns * CHARACTER_WIDTH + 1.5, label.lines().count() as f64 + 1.2);
            graph.add_node(Element::create(
                ShapeKind::new_box(&label),
                look.clone(),
                TopToBottom,
                size.scale(FONT_SIZE as f64),
            ))
        };
        let handles: Vec<_> = self.nodes.iter().map(|label| add(label)).collect();
        if handles.is_empty() {
            add("(nothing)");
        }
        for (from, to, label) in &self.edges {
            let mut arrow = Arrow::simple(&printable(label));
            arrow.look = StyleAttr::new(Color::fast("slategray"), 1, None, 0, FONT_SIZE - 2);
            graph.add_edge(arrow, handles[*from], handles[*to]);
        }
        let mut writer = SVGWriter::new();
        graph.do_it(false, false, false, &mut writer);
        let style = "<style>svg { background: white } text { font-family: monospace !important }</style></svg>\n";
        writer.finalize().trim_end().trim_end_matches("</svg>").to_owned() + style
    }
}

/// XML has no way to write most control characters.
fn printable(label: &str) -> String {
    label.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// Graphviz reads entities, as well as backslashes, in a label.
fn dot_string(label: &str) -> String {
    let escaped =
        printable(label).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n");
    format!("\"{escaped}\"")
}
