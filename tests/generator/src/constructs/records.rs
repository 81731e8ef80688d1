//! Components as bounds, accumulators and work space.

use super::loops::{self, Header};
use super::{Construct, as_main_part, condition, datum, keep, observe, refuel, statement, when};
use crate::model::{Generator, Group, LARGEST, Lines, Value, lines, plus};

pub const STATEMENTS: &[Construct<Lines>] = &[("loop over a record", 4, over_record)];

pub const MAIN_PARTS: &[Construct<Lines>] = &[
    ("components as bounds and sums", 14, |g| as_main_part(g, over_record)),
    ("component allocated in each element", 3, |g| as_main_part(g, ragged)),
    ("sum by a defined operator", 3, |g| as_main_part(g, defined_sum)),
];

/// Let this unit use a new module with the lines of DEFINITION.
fn use_new_module(g: &mut Generator, definition: Lines) {
    let module = g.global_name("m");
    g.modules.extend(lines!["module {module}", { definition }, "end module"]);
    g.unit().uses.insert(format!("use {module}"));
}

fn innermost_index(g: &mut Generator) -> String {
    let index = g.indices().pop().expect("a loop is open");
    g.spell(&index)
}

/// A type with nested, allocatable and bound parts, and the name of that type.
fn grid_type(g: &mut Generator) -> String {
    let [inner, grid, peek, put] = ["record", "record", "kf", "put"].map(|stem| g.name(stem));
    let (read, written) = (g.pick(&["n", "cells(at)", "cells(at - 1)", "part%first"]), g.pick(&["at", "at", "at + 1"]));
    let definition = lines![
        "type :: {inner}",
        "integer :: first, best, bins(0:3)",
        "end type",
        "type :: {grid}",
        "integer :: n, total",
        "type({inner}) :: part",
        "integer, allocatable :: cells(:), others(:)",
        "contains",
        "procedure :: peek => {peek}",
        "procedure :: put => {put}",
        "end type",
        "contains",
        "pure function {peek}(self, at)",
        "class({grid}), intent(in) :: self",
        "integer, intent(in) :: at",
        "{peek} = self%{read}",
        "end function",
        "pure subroutine {put}(self, at, item)",
        "class({grid}), intent(inout) :: self",
        "integer, value :: at, item",
        "self%others({written}) = item",
        "end subroutine"
    ];
    use_new_module(g, definition);
    grid
}

/// One use of the components of GRID, or of the record SCRATCH, in a loop.
fn record_statement(g: &mut Generator, grid: &str, scratch: &str) -> Lines {
    let (at, term) = (innermost_index(g), datum(g));
    let near = plus(&at, g.pick(&[0, 0, 0, 0, -1, 1]));
    let (array, source) = (g.pick(&["cells", "others"]), g.pick(&["cells", "others"]));
    let stored = |g: &Generator, text: String| format!("{grid}%{array}({at}) = {}", g.remainder_of(&text, LARGEST + 1));
    match g.between(0, 15) {
        0..=2 => lines!["{grid}%total = {grid}%total + {term}"],
        3 => lines!["{grid}%part%best = max({grid}%part%best, {term})"],
        4..=5 => {
            let bin = format!("{grid}%part%bins({})", g.remainder_of(&format!("{grid}%cells({at})"), 4));
            lines!["{bin} = {bin} + {term}"]
        }
        6..=7 => {
            let test = if g.chance(25) { format!("if ({}) ", condition(g)) } else { String::new() };
            let used = stored(g, format!("{scratch}%part%best + {scratch}%n"));
            lines!["{scratch}%n = {at}", "{test}{scratch}%part%best = {term}", "{used}"]
        }
        8 => vec![stored(g, format!("{grid}%peek({at}) + {term}"))],
        9 => lines!["call {grid}%put({at}, {term})"],
        10 if g.varies(Group::Records, "summed component read", 50) => vec![stored(g, format!("{grid}%total"))],
        11 if g.varies(Group::Records, "bound changed in its loop", 50) => lines!["{grid}%n = max({grid}%n - 1, 0)"],
        _ => vec![stored(g, format!("{grid}%{source}({near}) + {term} + {grid}%n"))],
    }
}

fn over_record(g: &mut Generator) -> Option<Lines> {
    when(loops::may_nest(g))?;
    refuel(g)?;
    let (ty, grid, scratch) = (grid_type(g), g.name("grid"), g.name("scratch"));
    g.unit().declarations.push(format!("type({ty}) :: {grid}, {scratch}"));
    let which = usize::from(g.in_loop());
    let Header { last, values, .. } = Header::to_size(g, which, 1, 0);
    let start = lines![
        "{grid}%n = {last}",
        "{grid}%total = 0",
        "{grid}%part%first = 1",
        "{grid}%part%best = 3",
        "{grid}%part%bins = 0",
        "{scratch}%part%best = 5",
        "allocate ({grid}%cells(0:{grid}%n + 1), {grid}%others(0:{grid}%n + 1))",
        "{grid}%cells = 7",
        "{grid}%others = 2"
    ];
    let named = g.varies(Group::Records, "ASSOCIATE name as bound", 20).then(|| g.name("n"));
    let last = named.clone().unwrap_or_else(|| {
        g.pick(&[
            format!("{grid}%n"),
            format!("{grid}%n"),
            format!("size({grid}%cells, dim=1) - 2"),
            format!("ubound({grid}%others, 1, kind=8) - 1"),
        ])
    });
    let first = g.pick(&["1".to_owned(), format!("{grid}%part%first"), format!("lbound({grid}%cells, 1) + 1")]);
    let mut nest = loops::over(g, Header { first, last, step: String::new(), values }, |g| {
        let count = g.between(1, 3);
        let own: Lines = (0..count).flat_map(|_| record_statement(g, &grid, &scratch)).collect();
        if g.chance(15) { [own, statement(g)].concat() } else { own }
    });
    if let Some(name) = named {
        nest = lines!["associate ({name} => {grid}%n)", { nest }, "end associate"];
    }
    let mut results = format!("{grid}%total + {grid}%n + {grid}%part%best + {grid}%part%bins(1)");
    if g.chance(25) {
        results += &format!(" + {scratch}%part%best");
    }
    let mut shown = vec![keep(g, Value::integer_up_to(1 << 22, results))];
    shown.extend(["cells", "others"].map(|array| observe(g, &format!("{grid}%{array}"))));
    Some(lines![{ start }, { nest }, { shown }, "deallocate ({grid}%cells, {grid}%others)"])
}

fn ragged(g: &mut Generator) -> Option<Lines> {
    let (ty, rows) = (g.name("record"), g.name("rows"));
    use_new_module(g, lines!["type :: {ty}", "integer, allocatable :: items(:)", "end type"]);
    let (filling, reading) = (Header::to_size(g, 0, 1, 0), Header::to_size(g, 0, 1, 0));
    g.unit().declarations.push(format!("type({ty}) :: {rows}(0:{})", filling.values.high));
    let fill = loops::over(g, filling, |g| {
        let (at, term, length) = (innermost_index(g), datum(g), datum(g));
        let (row, length) = (format!("{rows}({at})%items"), g.remainder_of(&length, 4));
        g.pick(&[
            lines!["allocate ({row}({length}))", "{row} = {term}"],
            lines!["{row} = spread({term}, 1, 1 + {length})"],
            lines!["{row} = [{term}, size({rows}({at} - 1)%items)]"],
        ])
    });
    let read = loops::over(g, reading, |g| {
        let at = innermost_index(g);
        vec![keep(g, Value::integer_up_to(4 * LARGEST, format!("sum({rows}({at})%items)")))]
    });
    Some(lines!["{rows}(0)%items = [1]", { fill }, { read }])
}

/// The operator mostly adds each component to its like.
fn defined_sum(g: &mut Generator) -> Option<Lines> {
    let [ty, add, total] = ["record", "add", "total"].map(|stem| g.name(stem));
    let weighted = g.remainder_of("3*left%down + right%down", LARGEST + 1);
    let down =
        g.pick(&["left%down + right%down", "right%down + left%down", "left%down + right%across", weighted.as_str()]);
    let definition = lines![
        "type :: {ty}",
        "integer :: across, down",
        "end type",
        "interface operator(+)",
        "procedure {add}",
        "end interface",
        "contains",
        "pure function {add}(left, right) result(both)",
        "type({ty}), intent(in) :: left, right",
        "type({ty}) :: both",
        "both%across = left%across + right%across",
        "both%down = {down}",
        "end function"
    ];
    use_new_module(g, definition);
    g.unit().declarations.push(format!("type({ty}) :: {total}"));
    let header = Header::to_size(g, 0, 1, 0);
    let nest = loops::over(g, header, |g| {
        let (across, down) = (datum(g), datum(g));
        lines!["{total} = {total} + {ty}({across}, {down})"]
    });
    let shown = observe(g, &format!("[{total}%across, {total}%down]"));
    Some(lines!["{total} = {ty}(1, 2)", { nest }, "{shown}"])
}
