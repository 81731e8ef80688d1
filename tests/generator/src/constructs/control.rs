//! Branches, early exits, counters and DO CONCURRENT.

use super::loops::{self, Header};
use super::{Construct, assignment, body, condition, refuel, simple_term, simple_value, statement, value, when};
use crate::model::{Generator, Lines, Place, Range, Role, Subscript, Type, Want, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[
    ("IF", 8, branch),
    ("SELECT CASE", 2, select_case),
    ("CYCLE and EXIT", 3, leave_early),
    ("counter", 5, counter),
    ("DO CONCURRENT", 3, concurrent),
];

fn branch(g: &mut Generator) -> Option<Lines> {
    refuel(g)?;
    let (test, first) = (condition(g), body(g));
    let other = if g.chance(35) { lines!["else", { statement(g) }] } else { vec![] };
    Some(lines!["if ({test}) then", { first }, { other }, "end if"])
}

fn select_case(g: &mut Generator) -> Option<Lines> {
    refuel(g)?;
    let selector = simple_term(g);
    let selector = g.below(4, selector).integer();
    let cases = lines!["case (0)", { statement(g) }, "case (2:)", { statement(g) }];
    Some(lines!["select case ({selector})", { cases }, "end select"])
}

fn leave_early(g: &mut Generator) -> Option<Lines> {
    when(loops::may_nest(g))?;
    let Header { first, last, values, .. } = Header::to_size(g, 1, 1, 0);
    let (index, body) = loops::iterating(g, values, |g| {
        let (before, test, verb) = (assignment(g), condition(g), g.pick(&["cycle", "cycle", "exit"]));
        lines!["{before}", "if ({test}) {verb}", { vec![assignment(g)] }]
    });
    let name = index.name;
    Some(lines!["do {name} = {first}, {last}", { body }, "end do"])
}

/// A loop whose subscript is counted up beside the index.
fn counter(g: &mut Generator) -> Option<Lines> {
    when(loops::may_nest(g))?;
    refuel(g)?;
    let header = Header::to_size(g, 1, 1, 0);
    let (step, kind, early) = (g.between(1, 3), g.pick(&[2, 4, 4, 8]), g.chance(50));
    let values = Range::new(step, step * header.values.high);
    let name = g.control("k", Type::Integer(kind), values).name;
    let nest = loops::over(g, header, |g| {
        let stored = value(g);
        let target = g.place_at(&Want::write(Role::Data, &[]), &[Subscript { text: name.clone(), values }]);
        let store = g.store(&target, stored);
        if !early {
            let test = if g.chance(30) { format!("if ({}) ", condition(g)) } else { String::new() };
            return lines!["{store}", "{test}{name} = {name} + {step}"];
        }
        lines!["{name} = {name} + {step}", "{store}"]
    });
    let start = if early { 0 } else { step };
    Some(lines!["{name} = {start}", { nest }])
}

fn concurrent(g: &mut Generator) -> Option<Lines> {
    when(loops::may_nest(g))?;
    let Header { first, last, values, .. } = Header::to_size(g, 1, 1, 0);
    let (index, store) = loops::iterating(g, values, |g| {
        let stored = simple_value(g);
        let index = g.indices().pop().expect("this loop is open");
        let own = [g.subscript_of(&index)];
        let target = g.local_variable(&Want::write(Role::Data, &[values]));
        g.store(&Place::new(target, &own), stored)
    });
    let name = index.name;
    Some(lines!["do concurrent ({name} = {first}:{last})", "{store}", "end do"])
}
