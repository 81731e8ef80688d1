//! The statements and expressions that programs are made of.
//!
//! To add a construct, write a function that returns its lines, or `None` where it would not be valid, and list it
//! in its module's `STATEMENTS` or `VALUES`. It gets variables, subscripts and nested statements from the model.

mod aliases;
mod allocation;
mod arrays;
mod calls;
mod control;
mod floating_point;
mod loops;
mod nests;
mod reductions;
mod scope;
mod stack;

use crate::model::{Generator, Group, Lines, Role, Value, Want, lines};

/// A name for reports, a weight, and the function that writes it.
type Construct<T> = (&'static str, i64, fn(&mut Generator) -> Option<T>);
type Table<T> = [(Group, &'static [Construct<T>])];

const STATEMENTS: &Table<Lines> = &[
    (Group::Aliases, aliases::STATEMENTS),
    (Group::Allocation, allocation::STATEMENTS),
    (Group::Types, arrays::STATEMENTS),
    (Group::Calls, calls::STATEMENTS),
    (Group::Loops, control::STATEMENTS),
    (Group::FloatingPoint, floating_point::STATEMENTS),
    (Group::Loops, reductions::STATEMENTS),
    (Group::Scope, scope::STATEMENTS),
    (Group::Stack, stack::STATEMENTS),
];

/// What the main loop can be, or stand in.
const MAIN_PARTS: &Table<Lines> = &[
    (Group::Aliases, aliases::MAIN_PARTS),
    (Group::FloatingPoint, floating_point::MAIN_PARTS),
    (Group::Loops, nests::MAIN_PARTS),
    (Group::Scope, scope::MAIN_PARTS),
];

const VALUES: &Table<Value> = &[
    (Group::Aliases, aliases::VALUES),
    (Group::Allocation, allocation::VALUES),
    (Group::Types, arrays::VALUES),
    (Group::Calls, calls::VALUES),
    (Group::Loops, reductions::VALUES),
];

/// One of the constructs in TABLE that this program allows, or `None` with the weight PLAIN.
fn choose<T>(g: &mut Generator, table: &Table<T>, plain: i64) -> Option<T> {
    let all = table.iter().flat_map(|(group, constructs)| constructs.iter().map(|construct| (*group, construct)));
    let allowed: Vec<_> = all.filter(|(group, construct)| g.allows((*group, construct.0))).collect();
    let total: i64 = allowed.iter().map(|(_, construct)| construct.1).sum();
    let mut draw = g.between(1, total + plain);
    let (group, (name, _, write)) = allowed.into_iter().find(|(_, construct)| {
        draw -= construct.1;
        draw <= 0
    })?;
    write(g).inspect(|_| g.record((group, name)))
}

/// Take the fuel for a construct that holds statements, if there is any.
fn refuel(g: &mut Generator) -> Option<()> {
    (g.fuel > 0).then(|| g.fuel -= 1)
}

fn when(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The statements of a program or of a construct.
pub fn body(g: &mut Generator) -> Lines {
    if g.loop_due {
        return main_part(g);
    }
    let count = if g.fuel > 0 { g.pick(&[1, 2, 2, 3]) } else { g.pick(&[1, 1, 2]) };
    (0..count).flat_map(|_| statement(g)).collect()
}

/// The main loop, perhaps in procedures and constructs, then statements that may need what it leaves.
fn main_part(g: &mut Generator) -> Lines {
    let mut all = if g.depth() < 2 && g.chance(35) {
        calls::subroutine(g)
    } else {
        choose(g, MAIN_PARTS, 14).unwrap_or_else(|| {
            g.loop_due = false;
            loops::counted(g, loop_body)
        })
    };
    g.loop_due = false;
    if g.chance(35) {
        g.fuel = g.fuel.max(1);
        all.extend(if g.chance(25) { loops::counted(g, loop_body) } else { statement(g) });
    }
    all
}

/// Statements, then one that keeps a result of this iteration.
fn loop_body(g: &mut Generator) -> Lines {
    let first = body(g);
    if g.chance(25) {
        return first;
    }
    let result = value(g);
    let kept = keep(g, result);
    let last = if g.chance(20) { statement(g) } else { vec![] };
    lines![{ first }, "{kept}", { last }]
}

fn statement(g: &mut Generator) -> Lines {
    choose(g, STATEMENTS, 16).unwrap_or_else(|| match g.between(0, 9) {
        0..=1 if loops::may_nest(g) && refuel(g).is_some() => loops::counted(g, body),
        2 if g.may_call() && refuel(g).is_some() => calls::subroutine(g),
        0..=5 => vec![assignment(g)],
        _ => {
            let (value, temporary) = (value(g), g.place_at(&Want::write(Role::Data, &[]), &[]));
            vec![g.store(&temporary, value)]
        }
    })
}

fn assignment(g: &mut Generator) -> String {
    let value = value(g);
    let target = g.own_element(&Want::write(Role::Data, &[]));
    g.store(&target, value)
}

/// A statement that stores VALUE where no other iteration does.
fn keep(g: &mut Generator, value: Value) -> String {
    let fresh = g.chance(70);
    let target = g.own_element(&Want { fresh, ..Want::write(Role::Data, &[]) });
    g.store(&target, value)
}

fn value(g: &mut Generator) -> Value {
    combination(g, |g| choose(g, VALUES, 22).unwrap_or_else(|| simple_term(g)))
}

/// A value with no call and no array expression.
fn simple_value(g: &mut Generator) -> Value {
    combination(g, simple_term)
}

fn combination(g: &mut Generator, term: fn(&mut Generator) -> Value) -> Value {
    let first = term(g);
    if g.chance(40) {
        return first;
    }
    let second = term(g);
    if g.chance(70) { g.sum(first, second) } else { g.product(first, second) }
}

fn simple_term(g: &mut Generator) -> Value {
    match g.pick_recent(&g.indices()) {
        Some(index) if g.chance(25) => Value::integer_up_to(index.values().high, g.spell(&index)),
        _ => {
            let source = g.source();
            g.read(&source)
        }
    }
}

/// A test that holds in some iterations.
fn condition(g: &mut Generator) -> String {
    let value = simple_term(g);
    format!("{} {} 1", g.remainder_of(&value.integer(), 4), g.pick(&["==", "/=", ">"]))
}
