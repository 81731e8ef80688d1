//! Work arrays, sections, and array expressions.

use super::loops::{self, Header};
use super::{Construct, keep, refuel, simple_term, simple_value, value, when};
use crate::model::{Generator, LARGEST, Lines, Place, Range, Role, Type, Value, Variable, Want, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[
    ("work array", 12, work_array),
    ("whole array stored", 10, whole_store),
    ("sections", 6, sections),
    ("WHERE", 2, masked),
];

pub const VALUES: &[Construct<Value>] =
    &[("array reduced", 8, reduced), ("constructor", 3, constructor), ("type-spec", 4, type_spec)];

/// Array expressions are too slow in a statement that runs very often.
pub fn affordable(g: &mut Generator) -> Option<()> {
    when(g.trips <= 1000)
}

pub fn short_vector(g: &mut Generator, write: bool) -> Variable {
    let extent = g.pick(&[2, 4, g.sizes[1].values().high]);
    let (ty, shape) = (g.pick(&[Type::INTEGER, Type::INTEGER, Type::Real(8)]), [Range::new(1, extent)]);
    g.variable(&Want { write, ..Want::read(Role::Data, &shape).of(ty).whole() })
}

pub fn total(vector: &str, ty: Type, size: i64) -> Value {
    Value { text: format!("sum({vector})"), most: LARGEST * size, plain: ty == Type::INTEGER }
}

/// A vector that a loop fills, or nearly fills, and that is then read.
fn work_array(g: &mut Generator) -> Option<Lines> {
    when(loops::may_nest(g))?;
    refuel(g)?;
    let first = g.pick(&[1, 1, 1, 2]);
    let (filled, read) = (Header::to_size(g, 1, first, 0), Header::to_size(g, 1, 1, 0));
    let work = g.variable(&Want::write(Role::Data, &[Range::new(1, filled.values.high)]));
    let element = |g: &mut Generator| {
        let index = g.indices().pop().expect("a loop is open");
        Place::new(work.clone(), &[g.subscript_of(&index)])
    };
    let fill = loops::over(g, filled, |g| {
        let (stored, target) = (value(g), element(g));
        vec![g.store(&target, stored)]
    });
    let reading = loops::over(g, read, |g| {
        let source = element(g);
        let result = g.read(&source);
        vec![keep(g, result)]
    });
    Some([fill, reading].concat())
}

pub fn whole_store(g: &mut Generator) -> Option<Lines> {
    affordable(g)?;
    let (stored, vector) = (simple_value(g), short_vector(g, true));
    let (target, stored) = (vector.whole(), g.converted(vector.ty, stored));
    Some(lines!["{target} = {stored}"])
}

fn section(g: &mut Generator, write: bool, extent: i64) -> String {
    let (low, step) = (g.between(1, 2), g.pick(&[1, 1, 2]));
    let high = low + step * (extent - 1);
    let mut parts = vec![(Range::new(low, high), format!("{low}:{high}:{step}"))];
    if g.chance(60) {
        let fixed = g.plain_subscript();
        parts.insert(g.pick(&[0, 1, 1]), (fixed.values, fixed.text));
    }
    let (shape, subscripts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    g.variable(&Want { write, ..Want::read(Role::Data, &shape).of(Type::INTEGER) }).part(&subscripts)
}

fn sections(g: &mut Generator) -> Option<Lines> {
    let extent = g.between(2, 4);
    let (source, target, term) = (section(g, false, extent), section(g, true, extent), simple_term(g));
    let stored = g.remainder_of(&format!("{source} + {}", term.integer()), LARGEST + 1);
    Some(lines!["{target} = {stored}"])
}

fn masked(g: &mut Generator) -> Option<Lines> {
    let (mask, target, term) = (section(g, false, 3), section(g, true, 3), simple_term(g));
    let stored = g.converted(Type::INTEGER, term);
    Some(lines!["where ({mask} > 300) {target} = {stored}"])
}

fn reduced(g: &mut Generator) -> Option<Value> {
    affordable(g)?;
    let vector = short_vector(g, false);
    let sum = total(&vector.whole(), vector.ty, vector.size());
    Some(if g.chance(70) { sum } else { Value { text: format!("maxval({})", vector.whole()), ..sum } })
}

fn constructor(g: &mut Generator) -> Option<Value> {
    let (index, item) = loops::iterating(g, Range::new(1, 3), |g| {
        let item = simple_term(g);
        g.below(LARGEST + 1, item).integer()
    });
    Some(total(&format!("[({item}, {} = 1, 3)]", index.name), Type::INTEGER, 3))
}

fn type_spec(g: &mut Generator) -> Option<Value> {
    let source = g.variable(&Want::read(Role::Data, &[]).of(Type::INTEGER)).whole();
    let length = g.remainder_of(&source, 8);
    Some(Value::integer_up_to(8, format!("sum(len_trim([character(len=1 + {length}) :: 'abcdefgh']))")))
}
