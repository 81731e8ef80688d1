//! Counted loops, and other ways to write them.

use super::keep;
use crate::model::{Generator, Group, Lines, Range, Type, Value, Variable, lines, plus};

const MOST_TRIPS: i64 = 12_000;

pub struct Header {
    pub first: String,
    pub last: String,
    pub step: String,
    pub values: Range,
}

impl Header {
    pub fn new(first: i64, last: String, most: i64) -> Header {
        Header { first: first.to_string(), last, step: String::new(), values: Range::new(first, most) }
    }

    /// From FIRST to the size number WHICH, plus BEYOND.
    pub fn to_size(g: &mut Generator, which: usize, first: i64, beyond: i64) -> Header {
        let size = g.sizes[which].clone();
        Header::new(first, plus(&g.spell(&size), beyond), size.values().high + beyond)
    }
}

pub fn may_nest(g: &mut Generator) -> bool {
    g.trips * (g.sizes[1].values().high + 1).max(6) <= MOST_TRIPS && g.indices().len() < 3
}

fn header(g: &mut Generator) -> Header {
    let long = !g.in_loop() || g.sizes[0].values().high < 24 && g.trips < 400 && g.chance(30);
    let (first, beyond) = g.pick(&[(1, 0), (1, 0), (1, 0), (2, 0), (2, -1), (0, -1)]);
    let mut header = Header::to_size(g, usize::from(!long), first, beyond);
    if g.in_loop() && g.uses(Group::Loops, "constant bounds", 60) {
        header = Header::new(1, "4".into(), 4);
    } else if let Some(outer) = g.indices().pop().filter(|outer| outer.values().high * g.trips < MOST_TRIPS)
        && g.uses(Group::Loops, "triangle", 50)
    {
        header = Header::new(1, g.spell(&outer), outer.values().high);
    }
    if g.uses(Group::Loops, "downwards", 45) {
        Header { first: header.last, last: header.first, step: ", -1".into(), ..header }
    } else if g.uses(Group::Loops, "step", 40) {
        let step = g.between(2, 3);
        let size = g.sizes[1].clone();
        let unknown = plus(&g.spell(&size), step - size.values().high);
        Header { step: format!(", {}", g.pick(&[step.to_string(), unknown])), ..header }
    } else {
        header
    }
}

/// What WRITE gives while a loop over a new index with VALUES is open.
pub fn iterating<T>(g: &mut Generator, values: Range, write: impl FnOnce(&mut Generator) -> T) -> (Variable, T) {
    let kind = if g.uses(Group::Types, "kind of index", 50) { g.pick(&[2, 8]) } else { 4 };
    let index = g.control("i", Type::Integer(kind), values);
    g.frame().loops.push(index.clone());
    g.trips *= values.extent();
    let result = write(g);
    g.trips /= values.extent();
    g.frame().loops.pop();
    (index, result)
}

pub fn over(g: &mut Generator, header: Header, write: impl FnOnce(&mut Generator) -> Lines) -> Lines {
    let Header { first, last, step, values } = header;
    let (index, body) = iterating(g, values, write);
    let name = index.name.clone();
    let mut all = if step.is_empty() && g.uses(Group::Loops, "DO WHILE", 30) {
        lines!["{name} = {first}", "do while ({name} <= {last})", { body }, "{name} = {name} + 1", "end do"]
    } else if step.is_empty() && g.uses(Group::Loops, "loop that steps first", 20) {
        let (stepping, leaving) = (format!("{name} = {name} + 1"), format!("if ({name} > {last}) exit"));
        let top =
            g.pick(&[lines!["do while ({name} < {last})", "{stepping}"], lines!["do", "{stepping}", "{leaving}"]]);
        lines!["{name} = {first} - 1", { top }, { body }, "end do"]
    } else if step.is_empty() && g.uses(Group::Loops, "GOTO loop", 20) {
        let (top, after) = (g.label(), g.label());
        let test = lines!["{name} = {first}", "{top} if ({name} > {last}) goto {after}"];
        lines![{ test }, { body }, "{name} = {name} + 1", "goto {top}", "{after} continue"]
    } else if g.uses(Group::Scope, "construct name", 70) {
        let label = g.name("loop");
        lines!["{label}: do {name} = {first}, {last}{step}", { body }, "end do {label}"]
    } else {
        lines!["do {name} = {first}, {last}{step}", { body }, "end do"]
    };
    if g.uses(Group::Loops, "index read afterwards", 50) {
        let after = Value { text: format!("int({name}) + 3"), most: values.high + 6, plain: true };
        all.push(keep(g, after));
    }
    all
}

pub fn counted(g: &mut Generator, write: impl FnOnce(&mut Generator) -> Lines) -> Lines {
    let header = header(g);
    over(g, header, write)
}
