//! Calls of every style. The model decides where each procedure is defined and how it gets its data.

use super::{Construct, arrays, body, refuel, simple_term, simple_value, statement, value, when};
use crate::model::{Generator, LARGEST, Lines, Range, Role, Signature, Type, Value, Variable, Want, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[
    ("subroutine", 14, |g| callable(g).map(|()| subroutine(g))),
    ("subroutine that clears", 6, clearing),
    ("subroutine with state", 6, stateful),
    ("function with effects", 5, effectful),
    ("callback", 8, callback),
    ("declaration reads variable", 8, sized_by_variable),
];

pub const VALUES: &[Construct<Value>] = &[("function", 9, function), ("deferred-length result", 3, string_function)];

pub fn callable(g: &mut Generator) -> Option<()> {
    when(g.may_call())?;
    refuel(g)
}

fn some_values(g: &mut Generator) -> Vec<Value> {
    let passed = g.chance(25).then(|| simple_value(g));
    passed.map(|value| g.below(LARGEST + 1, value)).into_iter().collect()
}

pub fn subroutine(g: &mut Generator) -> Lines {
    let values = some_values(g);
    let call = g.procedure(Signature { values, ..Signature::default() }, |g, _| body(g)).text();
    lines!["call {call}"]
}

fn clearing(g: &mut Generator) -> Option<Lines> {
    callable(g)?;
    let call = g.procedure(Signature::default(), |g, _| arrays::whole_store(g).unwrap_or_default()).text();
    Some(lines!["call {call}"])
}

/// A subroutine that advances a state and hands out its value, as a source of random numbers does.
fn stateful(g: &mut Generator) -> Option<Lines> {
    callable(g)?;
    let call = g.procedure(Signature::default(), |g, _| {
        let state = g.place_at(&Want::write(Role::Data, &[]).of(Type::INTEGER), &[]);
        let old = g.read(&state);
        let next = g.sum(g.product(Value::constant(5), old.clone()), Value::constant(1));
        let handed = g.in_passing(|g| g.place_at(&Want { fresh: true, ..Want::write(Role::Data, &[]) }, &[]));
        vec![g.store(&state, next), g.store(&handed, old)]
    });
    Some(vec![format!("call {}", call.text())])
}

pub fn function_body(g: &mut Generator, result: &str) -> Lines {
    let first = if g.chance(40) { statement(g) } else { vec![] };
    let returned = if first.is_empty() { value(g) } else { super::recent_value(g) };
    let returned = g.converted(Type::INTEGER, returned);
    lines![{ first }, "{result} = {returned}"]
}

fn function(g: &mut Generator) -> Option<Value> {
    callable(g)?;
    let signature =
        Signature { result: Some("integer"), reads_only: true, values: some_values(g), ..Signature::default() };
    Some(Value::integer_up_to(LARGEST, g.procedure(signature, function_body).text()))
}

fn string_function(g: &mut Generator) -> Option<Value> {
    callable(g)?;
    let result = Some("character(:), allocatable");
    let call =
        g.procedure(Signature { result, reads_only: true, explicit: true, ..Signature::default() }, |g, result| {
            let length = simple_value(g);
            let length = g.below(16, length).integer();
            lines!["{result} = repeat('*', {length})"]
        });
    Some(Value::integer_up_to(16, format!("len_trim({})", call.text())))
}

/// A function that may change anything, so that nothing else in its statement may be what it touches.
fn effectful(g: &mut Generator) -> Option<Lines> {
    callable(g)?;
    let signature = Signature { result: Some("integer"), ..Signature::default() };
    let call = g.procedure(signature, |g, result| [statement(g), function_body(g, result)].concat());
    let returned = Value::integer_up_to(LARGEST, call.text());
    if g.chance(35) {
        let signature = Signature { values: vec![returned], ..Signature::default() };
        let outer = g.procedure(signature, |g, _| arrays::whole_store(g).unwrap_or_default()).text();
        return Some(lines!["call {outer}"]);
    }
    let subscripts = [g.plain_subscript()];
    let target =
        g.place_at(&Want { excluded: call.touched, ..Want::write(Role::Data, &[]).of(Type::INTEGER) }, &subscripts);
    Some(vec![g.store(&target, returned)])
}

/// A procedure that is called through a dummy procedure or a procedure pointer.
pub fn callback(g: &mut Generator) -> Option<Lines> {
    callable(g)?;
    let call = g.procedure(Signature { callback: true, ..Signature::default() }, |g, _| body(g));
    let (callee, argument) = (call.name, call.arguments);
    if g.chance(25) {
        let pointer = g.name("hook");
        g.unit().declarations.push(format!("procedure(), pointer :: {pointer}"));
        return Some(lines!["{pointer} => {callee}", "call {pointer}({argument})"]);
    }
    let (apply, dummy, index) = (g.global_name("apply"), g.name("hook"), g.name("k"));
    let definition = lines!["subroutine {apply}({dummy}, {index})", "external {dummy}", "call {dummy}({index})"];
    g.externals.extend(lines![{ definition }, "end subroutine"]);
    Some(lines!["call {apply}({callee}, {argument})"])
}

/// A procedure or a BLOCK with a local whose size is read from a variable, which it may then change.
fn sized_by_variable(g: &mut Generator) -> Option<Lines> {
    callable(g)?;
    let work = |g: &mut Generator| {
        let role = g.pick(&[Role::Data, Role::Sum]);
        let source = g.variable(&Want { incoming: true, ..Want::read(role, &[]).of(Type::INTEGER) });
        let size = format!("1 + {}", g.remainder_of(&source.whole(), 8));
        let local = g.undeclared(Type::INTEGER, &[Range::new(1, 1)], Role::Reserved).name;
        let (declaration, inquiry) = g
            .pick(&[(format!("integer :: {local}({size})"), "size"), (format!("character({size}) :: {local}"), "len")]);
        g.scope().declarations.push(declaration);
        let kept = super::keep(g, Value::integer_up_to(8, format!("{inquiry}({local})")));
        lines!["{kept}", { changed(g, source) }]
    };
    if g.chance(25) {
        return Some(super::scope::block_of(g, work));
    }
    let call = g.procedure(Signature::default(), |g, _| work(g)).text();
    Some(lines!["call {call}"])
}

fn changed(g: &mut Generator, variable: Variable) -> Lines {
    if !g.may_write(&variable) || g.chance(30) {
        return vec![];
    }
    g.touch(&variable, true);
    let (name, term) = (variable.whole(), simple_term(g));
    let term = g.converted(Type::INTEGER, term);
    if variable.role == Role::Sum { lines!["{name} = {name} + 1"] } else { lines!["{name} = {term}"] }
}
