//! Drawing a labelled graph, as SVG or as DOT.

use std::fmt::Write;

use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation::TopToBottom;
use layout::core::color::Color;
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use regex::{Captures, Regex};

/// Laying out more nodes and edges than this takes minutes, and gives a picture that nobody can read.
pub const MAX_SVG_PARTS: usize = 800;

const MARGIN: f64 = 12.0;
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
        framed(&writer.finalize())
    }
}

/// The drawing SVG on a white canvas that just holds it. The one from layout-rs is far too tall, and
/// cuts off the labels at its sides.
fn framed(svg: &str) -> String {
    let pattern = |text| Regex::new(text).expect("the pattern is well formed");
    let number = |found: &Captures, group: usize| found[group].parse::<f64>().unwrap_or(0.0);
    let mut corners = Vec::new();
    for shape in pattern(r#"<rect x="([^"]*)" y="([^"]*)" width="([^"]*)" height="([^"]*)""#).captures_iter(svg) {
        let [x, y, width, height] = [1, 2, 3, 4].map(|group| number(&shape, group));
        corners.extend([(x, y), (x + width, y + height)]);
    }
    let span = pattern(r#"dy="1.0em">([^<]*)<"#);
    for text in pattern(r#"(?s)x="([^"]*)" y="([^"]*)" class="[^"]*">(.*?)</text>"#).captures_iter(svg) {
        let widths: Vec<usize> = span.captures_iter(&text[3]).map(|line| line[1].chars().count()).collect();
        let half = (widths.iter().max().unwrap_or(&0) * FONT_SIZE) as f64 * CHARACTER_WIDTH / 2.0;
        let (x, y) = (number(&text, 1), number(&text, 2));
        corners.extend([(x - half, y), (x + half, y + ((widths.len() + 1) * FONT_SIZE) as f64)]);
    }
    let point = pattern(r"(-?[\d.]+) (-?[\d.]+)");
    for path in pattern(r#" d="([^"]*)""#).captures_iter(svg) {
        corners.extend(point.captures_iter(&path[1]).map(|found| (number(&found, 1), number(&found, 2))));
    }
    let ends = |side: fn(&(f64, f64)) -> f64| {
        let (low, high) =
            corners.iter().map(side).fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
        (low.floor() - MARGIN, (high - low).ceil() + 2.0 * MARGIN)
    };
    let ((left, width), (top, height)) = (ends(|corner| corner.0), ends(|corner| corner.1));
    let head = format!(
        "<svg width=\"{width}\" height=\"{height}\" viewBox=\"{left} {top} {width} {height}\" style=\"background: white\" \
         xmlns=\"http://www.w3.org/2000/svg\"><style>text {{ font-family: monospace !important }}</style>"
    );
    pattern("<svg [^>]*>").replace(svg, head).into_owned() + "\n"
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
