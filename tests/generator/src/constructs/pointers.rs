//! Time levels that are exchanged by pointer assignment, and pointers that each iteration aims anew.

use super::loops::{self, Header};
use super::{Construct, as_main_part, condition, datum, observe, refuel, when};
use crate::model::{Generator, Group, LARGEST, Lines, lines, plus};

pub const STATEMENTS: &[Construct<Lines>] = &[("pointer aimed in each iteration", 3, aimed)];

pub const MAIN_PARTS: &[Construct<Lines>] =
    &[("swapped pointers", 8, |g| as_main_part(g, swapped)), ("pointer to each column", 4, |g| as_main_part(g, aimed))];

/// Two pointers to vectors, which may be components.
fn levels(g: &mut Generator) -> [String; 2] {
    let (old, new) = (g.name("lp"), g.name("lp"));
    let declaration = format!("integer, pointer :: {old}(:), {new}(:)");
    if !g.varies(Group::Aliases, "pointer components", 40) {
        g.unit().declarations.push(declaration);
        return [old, new];
    }
    let (ty, holder) = (g.name("record"), g.name("levels"));
    g.unit().declarations.extend(lines!["type :: {ty}", "{declaration}", "end type", "type({ty}) :: {holder}"]);
    [old, new].map(|part| format!("{holder}%{part}"))
}

fn swapped(g: &mut Generator) -> Option<Lines> {
    let ([old, new], spare, store) = (levels(g), g.name("lp"), g.name("la"));
    let sweep = Header::to_size(g, 0, 1, 0);
    let (end, length) = (plus(&sweep.last, 1), sweep.values.high + 2);
    g.unit().declarations.extend(lines!["integer, pointer :: {spare}(:)", "integer, target :: {store}(2*{length})"]);
    let start = if g.chance(55) {
        lines!["allocate ({old}(0:{end}), {new}(0:{end}))", "{old} = 3", "{new} = 4"]
    } else {
        let gap = g.pick(&[length, length, length - 1, 1, 0]);
        let second = format!("{}:{}", gap + 1, gap + length);
        lines!["{store} = 3", "{old}(0:) => {store}(1:{length})", "{new}(0:) => {store}({second})"]
    };
    let steps = loops::over(g, Header::new(1, "3".into(), 3), |g| {
        let update = loops::over(g, sweep, |g| {
            let (at, term) = (g.indices().pop().expect("this loop is open").name, datum(g));
            let sum = format!("{old}({at} - 1) + 3*{old}({at} + 1) + int({at}) + {term}");
            let stored = g.remainder_of(&sum, LARGEST + 1);
            lines!["{new}({at}) = {stored}"]
        });
        let exchange = match g.between(0, 9) {
            0 => lines!["{old} => {new}"],
            1 => lines!["{spare} => {old}", "{old} => {new}", {
                vec![format!("if ({}) {new} => {spare}", condition(g))]
            }],
            _ => lines!["{spare} => {old}", "{old} => {new}", "{new} => {spare}"],
        };
        [update, exchange].concat()
    });
    Some([start, steps, vec![observe(g, &old), observe(g, &new)]].concat())
}

fn aimed(g: &mut Generator) -> Option<Lines> {
    when(loops::may_nest(g))?;
    refuel(g)?;
    let (column, table, which) = (g.name("lp"), g.name("la"), usize::from(g.in_loop()));
    let header = Header::to_size(g, which, 1, 0);
    let last = header.values.high + 1;
    g.unit().declarations.extend(lines!["integer, pointer :: {column}(:)", "integer, target :: {table}(3, 0:{last})"]);
    let nest = loops::over(g, header, |g| {
        let (at, term) = (g.indices().pop().expect("this loop is open").name, datum(g));
        let test = if g.chance(15) { format!("if ({}) ", condition(g)) } else { String::new() };
        let [aim, read] = [(); 2].map(|()| plus(&at, g.pick(&[0, 0, 0, 0, -1, 1])));
        let stored = g.remainder_of(&format!("{column}(1) + {table}(2, {read}) + {term}"), LARGEST + 1);
        lines!["{test}{column} => {table}(:, {aim})", "{column}(2) = {stored}"]
    });
    let mut shown = vec![observe(g, &table)];
    if g.chance(30) {
        shown.push(observe(g, &column));
    }
    Some(lines!["{table} = 5", "{column} => {table}(:, 0)", { nest }, { shown }])
}
