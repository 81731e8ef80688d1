//! Accumulations, and the uses of an accumulator that spoil them.

use super::{Construct, condition, value};
use crate::model::{Generator, LARGEST, Lines, Place, Range, Role, Subscript, Type, Value, Want, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[
    ("sum", 12, sum),
    ("maximum or minimum", 6, extreme),
    ("bits", 2, bits),
    ("truth", 2, truth),
    ("recurrence", 3, recurrence),
];

pub const VALUES: &[Construct<Value>] = &[("accumulator read", 3, running_total)];

/// A scalar, an element chosen by the indices, or a bin of a histogram.
fn accumulator(g: &mut Generator, want: &Want) -> Place {
    match g.between(0, 9) {
        0..=5 => g.place_at(want, &[]),
        6..=8 => {
            let subscripts = g.subscripts(1);
            g.place_at(want, &subscripts)
        }
        _ => {
            let key = super::simple_term(g);
            let bin = Subscript { text: g.below(4, key).integer(), values: Range::new(0, 3) };
            g.place_at(want, &[bin])
        }
    }
}

pub fn sum(g: &mut Generator) -> Option<Lines> {
    let total = accumulator(g, &Want::write(Role::Sum, &[])).text;
    let term = value(g);
    let term = g.below(LARGEST + 1, term).text;
    Some(vec![g.pick(&[format!("{total} = {total} + {term}"), format!("{total} = {term} + {total}")])])
}

fn extreme(g: &mut Generator) -> Option<Lines> {
    let best = accumulator(g, &Want::write(Role::Data, &[]).of(Type::INTEGER)).text;
    let candidate = super::simple_value(g);
    let candidate = g.below(LARGEST + 1, candidate).integer();
    let (function, relation) = g.pick(&[("max", ">"), ("min", "<")]);
    Some(if g.chance(30) {
        lines!["{best} = {function}({best}, {candidate})"]
    } else {
        lines!["if ({candidate} {relation} {best}) {best} = {candidate}"]
    })
}

fn bits(g: &mut Generator) -> Option<Lines> {
    let set = accumulator(g, &Want::write(Role::Data, &[]).of(Type::INTEGER)).text;
    let (term, function) = (value(g), g.pick(&["ior", "ieor", "iand"]));
    let term = g.below(LARGEST + 1, term).integer();
    Some(lines!["{set} = {function}({set}, {term})"])
}

fn truth(g: &mut Generator) -> Option<Lines> {
    let flag = accumulator(g, &Want::write(Role::Data, &[]).of(Type::Logical)).text;
    let (test, operator) = (condition(g), g.pick(&[".and.", ".or.", ".neqv.", ".eqv."]));
    Some(lines!["{flag} = {flag} {operator} {test}"])
}

/// A value that each iteration takes from the one before.
fn recurrence(g: &mut Generator) -> Option<Lines> {
    let state = accumulator(g, &Want::write(Role::Data, &[]));
    let (old, term) = (g.read(&state), super::simple_term(g));
    let next = g.sum(g.product(Value::constant(3), old), term);
    Some(vec![g.store(&state, next)])
}

pub fn running_total(g: &mut Generator) -> Option<Value> {
    let total = g.pick_recent(&g.candidates(&Want::read(Role::Sum, &[])));
    let place = match total {
        Some(total) => g.element_of(total, false),
        None => g.place_at(&Want::read(Role::Sum, &[]), &[]),
    };
    Some(g.read(&place))
}
