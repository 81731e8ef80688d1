//! The statements and expressions that programs are made of.
//!
//! To add a construct, write a function that returns its lines, or `None` where it would not be valid, and list it
//! in its module's `STATEMENTS` or `VALUES`. It gets variables, subscripts and nested statements from the model.

mod aliases;
mod allocation;
mod array_expressions;
mod array_statements;
mod arrays;
mod calls;
mod concurrent;
mod control;
mod floating_point;
mod lanes;
mod loops;
mod nests;
mod obstacles;
mod overloading;
mod pointers;
mod records;
mod reductions;
mod scope;
mod scratch;
mod searches;
mod spellings;
mod stack;
mod sweeps;
mod work_arrays;

use crate::model::{Feature, Generator, Group, LARGEST, Lines, Role, Value, Want};

/// A name for reports, a weight, and the function that writes it.
type Construct<T> = (&'static str, i64, fn(&mut Generator) -> Option<T>);
type Table<T> = [(Group, &'static [Construct<T>])];

const STATEMENTS: &Table<Lines> = &[
    (Group::Aliases, aliases::STATEMENTS),
    (Group::Allocation, allocation::STATEMENTS),
    (Group::Types, arrays::STATEMENTS),
    (Group::Calls, calls::STATEMENTS),
    (Group::Types, overloading::STATEMENTS),
    (Group::Loops, control::STATEMENTS),
    (Group::FloatingPoint, floating_point::STATEMENTS),
    (Group::Loops, reductions::STATEMENTS),
    (Group::Scope, scope::STATEMENTS),
    (Group::Stack, stack::STATEMENTS),
    (Group::Arrays, array_statements::STATEMENTS),
    (Group::Records, records::STATEMENTS),
    (Group::Aliases, pointers::STATEMENTS),
    (Group::Loops, searches::STATEMENTS),
    (Group::Loops, obstacles::STATEMENTS),
    (Group::Calls, scratch::STATEMENTS),
];

/// What the main loop can be, or stand in.
const MAIN_PARTS: &Table<Lines> = &[
    (Group::Aliases, aliases::MAIN_PARTS),
    (Group::FloatingPoint, floating_point::MAIN_PARTS),
    (Group::Loops, nests::MAIN_PARTS),
    (Group::Loops, sweeps::MAIN_PARTS),
    (Group::Loops, lanes::MAIN_PARTS),
    (Group::Loops, spellings::MAIN_PARTS),
    (Group::Scope, scope::MAIN_PARTS),
    (Group::Arrays, array_statements::MAIN_PARTS),
    (Group::Records, records::MAIN_PARTS),
    (Group::Aliases, pointers::MAIN_PARTS),
    (Group::Calls, work_arrays::MAIN_PARTS),
    (Group::Loops, concurrent::MAIN_PARTS),
    (Group::Loops, searches::MAIN_PARTS),
    (Group::Loops, obstacles::MAIN_PARTS),
];

const VALUES: &Table<Value> = &[
    (Group::Aliases, aliases::VALUES),
    (Group::Allocation, allocation::VALUES),
    (Group::Types, arrays::VALUES),
    (Group::Calls, calls::VALUES),
    (Group::Types, overloading::VALUES),
    (Group::Loops, reductions::VALUES),
    (Group::Arrays, array_expressions::VALUES),
];

fn constructs<T: 'static>(table: &Table<T>) -> impl Iterator<Item = (Feature, &'static Construct<T>)> {
    table.iter().flat_map(|(group, all)| all.iter().map(|construct| ((*group, construct.0), construct)))
}

/// The statements of a whole program.
pub fn program(g: &mut Generator) -> Lines {
    let statements =
        constructs(STATEMENTS).chain(constructs(MAIN_PARTS)).map(|(feature, construct)| (feature, construct.1));
    let all = statements.chain(constructs(VALUES).map(|(feature, construct)| (feature, construct.1)));
    let mut stars: Vec<_> = all.flat_map(|(feature, weight)| vec![feature; weight.min(6) as usize]).collect();
    let large = g.style.large && g.chance(60);
    stars.retain(|feature| (feature.0 == Group::Stack) == large);
    if g.style.alone && g.chance(12) {
        stars = constructs(&[(Group::FloatingPoint, floating_point::MAIN_PARTS)]).map(|(feature, _)| feature).collect();
    }
    let star = g.pick(&stars);
    g.focus_on(star);
    body(g)
}

/// One of the constructs in TABLE that this program allows, or `None` with the weight PLAIN.
fn choose<T: 'static>(g: &mut Generator, table: &Table<T>, plain: i64) -> Option<T> {
    let allowed: Vec<_> = constructs(table).filter(|(feature, _)| g.allows(*feature)).collect();
    let (star, plain) = (g.star, if g.calm { 2 * plain } else { plain });
    let weight =
        |(feature, construct): &(Feature, &Construct<T>)| if star == Some(*feature) { 200 } else { construct.1 };
    let mut draw = g.between(1, allowed.iter().map(weight).sum::<i64>() + plain);
    let (feature, (_, _, write)) = allowed.into_iter().find(|choice| {
        draw -= weight(choice);
        draw <= 0
    })?;
    g.star.take_if(|star| *star == feature);
    let written = write(g).inspect(|_| g.record(feature));
    if written.is_none() {
        g.star = star;
    }
    written
}

/// Take the fuel for a construct that holds statements, if there is any.
fn refuel(g: &mut Generator) -> Option<()> {
    (g.fuel > 0).then(|| g.fuel -= 1)
}

fn when(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The statements of a procedure or of a construct.
fn body(g: &mut Generator) -> Lines {
    if g.loop_due {
        return main_part(g);
    }
    let count = if g.fuel > 0 && !g.calm { g.pick(&[1, 1, 2, 2, 3]) } else { g.pick(&[1, 1, 1, 2]) };
    (0..count).flat_map(|_| statement(g)).collect()
}

/// The main loop, perhaps in procedures and constructs, then statements that may need what it leaves.
fn main_part(g: &mut Generator) -> Lines {
    let mut all = if g.depth() < 2 && g.chance(30) {
        calls::subroutine(g)
    } else {
        choose(g, MAIN_PARTS, 14).unwrap_or_else(|| {
            g.loop_due = false;
            loops::counted(g, loop_body)
        })
    };
    g.loop_due = false;
    if g.chance(45) {
        g.fuel = g.fuel.max(1);
        all.extend(match g.between(0, 9) {
            0..=1 => loops::counted(g, loop_body),
            2..=3 => calls::callback(g).unwrap_or_default(),
            4..=6 => revisit(g).unwrap_or_default(),
            _ => statement(g),
        });
    }
    all
}

/// Statements, then one that keeps a result of this iteration, and perhaps a store into what they used.
fn loop_body(g: &mut Generator) -> Lines {
    let starring_value = constructs(VALUES).any(|(feature, _)| g.star == Some(feature));
    if starring_value && g.calm {
        let result = value(g);
        return [vec![keep(g, result)], revisit(g).unwrap_or_default()].concat();
    }
    let mut all = body(g);
    if g.chance(15) {
        all.extend(revisit(g).unwrap_or_default());
    }
    if g.chance(80) {
        let result = if g.star.is_some() && g.chance(80) { value(g) } else { recent_value(g) };
        all.push(keep(g, result));
    }
    match g.between(0, 9) {
        0..=4 => all.extend(revisit(g).unwrap_or_default()),
        5 => all.extend(statement(g)),
        _ => {}
    }
    all
}

/// A store into what was used a moment ago, perhaps by a callee or under another name. It makes the one
/// dependence that an analysis can miss.
fn revisit(g: &mut Generator) -> Option<Lines> {
    let variable = g.recent(&[Role::Data, Role::Resizable], true)?;
    if variable.role == Role::Resizable {
        return allocation::change(g);
    }
    let (target, index) = (g.element_of(variable, true), g.plain_subscript());
    let mut stored = Value::integer_up_to(index.values.high, index.text);
    if g.chance(25) {
        let old = g.read(&target);
        stored = g.sum(g.product(Value::constant(3), old), stored);
    }
    Some(vec![g.store(&target, stored)])
}

/// The value of what was used a moment ago.
fn recent_value(g: &mut Generator) -> Value {
    match g.recent(&[Role::Data, Role::Resizable], false) {
        Some(variable) if variable.role == Role::Resizable => allocation::contents(g, &variable),
        Some(variable) => {
            let place = g.element_of(variable, false);
            g.read(&place)
        }
        None => simple_term(g),
    }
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
    let want = Want { fresh: g.calm || g.chance(60), ..Want::write(Role::Data, &[]) };
    let target = g.in_passing(|g| {
        let own: Vec<_> = g.indices().iter().take(3).rev().map(|index| g.subscript_of(index)).collect();
        if own.is_empty() || g.chance(20) { g.own_element(&want) } else { g.place_at(&want, &own) }
    });
    g.store(&target, value)
}

/// A statement that prints the data in ARRAY, or else keeps their sum.
fn observe(g: &mut Generator, array: &str) -> String {
    if g.runs_once() {
        return format!("call show_i4(int({array}), size({array}))");
    }
    keep(g, Value::integer_up_to(1 << 30, format!("sum(int({array}))")))
}

/// A default integer that may be stored as data, with no call and no array expression.
fn datum(g: &mut Generator) -> String {
    let value = simple_value(g);
    g.below(LARGEST + 1, value).integer()
}

/// What WRITE gives, in place of the main loop.
fn as_main_part(g: &mut Generator, write: fn(&mut Generator) -> Option<Lines>) -> Option<Lines> {
    g.loop_due = false;
    write(g)
}

fn value(g: &mut Generator) -> Value {
    combination(g, |g| choose(g, VALUES, 18).unwrap_or_else(|| simple_term(g)))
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
