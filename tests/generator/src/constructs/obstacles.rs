//! What keeps a loop serial as it is written, but not in a version of it: flags, exits, strings and large scatters.

use super::calls::callable;
use super::loops::{self, Header};
use super::{Construct, as_main_part, body, condition, datum, keep, loop_body, observe, revisit, statement, when};
use crate::model::{Generator, Lines, Role, Type, Value, Want, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[("hazard behind a flag", 8, flagged), ("internal WRITE", 4, formatted)];

pub const MAIN_PARTS: &[Construct<Lines>] =
    &[("early exit", 8, |g| as_main_part(g, leaving)), ("large scatter", 5, |g| as_main_part(g, scatter))];

/// A clock is read, and a dependence may be made, under a test of a scalar that other statements may change.
fn flagged(g: &mut Generator) -> Option<Lines> {
    when(g.may_keep_state())?;
    let flag = g.place_at(&Want::read(Role::Data, &[]).of(Type::INTEGER), &[]).text;
    let test = match g.between(0, 3) {
        0 => format!("{flag} > 5000"),
        1 => format!("{flag} > 20 .and. {}", condition(g)),
        _ => format!("{} {} 1", g.remainder_of(&flag, 4), g.pick(&["==", "/=", ">"])),
    };
    let tick = g.name("k");
    g.unit().declarations.push(format!("integer :: {tick}"));
    let branch = lines!["call system_clock({tick})", { revisit(g).unwrap_or_default() }];
    Some(match g.between(0, 3) {
        0 => {
            let after = g.label();
            lines!["if (.not. ({test})) goto {after}", { branch }, "{after} continue"]
        }
        1 => lines!["if ({test}) then", { branch }, "else", { statement(g) }, "end if"],
        _ => lines!["if ({test}) then", { branch }, "end if"],
    })
}

fn formatted(g: &mut Generator) -> Option<Lines> {
    let (text, value) = (g.name("s"), datum(g));
    g.unit().declarations.push(format!("character(8) :: {text}"));
    let code = Value::integer_up_to(255, format!("iachar({text}(8:8))"));
    Some(lines!["write ({text}, '(i8)') {value}", { vec![keep(g, code)] }])
}

/// Many operations on the integer NAME, which stays small.
fn long_computation(g: &mut Generator, name: &str) -> Lines {
    let step = g.name("k");
    g.unit().declarations.push(format!("integer :: {step}"));
    let (start, next) = (datum(g), g.remainder_of(&format!("5*{name} + {step}"), 64));
    lines!["{name} = {start}", "do {step} = 1, 120", "{name} = {next}", "end do"]
}

/// A loop that is left on a test of data which it may or may not change.
fn leaving(g: &mut Generator) -> Option<Lines> {
    let Header { first, last, values, .. } = Header::to_size(g, 0, 1, 0);
    let work = g.name("k");
    g.unit().declarations.push(format!("integer :: {work}"));
    let (index, inside) = loops::iterating(g, values, |g| {
        let before = if g.chance(40) { body(g) } else { vec![] };
        let tested = datum(g);
        let test = format!("{} == 1", g.remainder_of(&tested, 8));
        let last_words = if g.chance(40) { revisit(g).unwrap_or_default() } else { vec![] };
        let computed = long_computation(g, &work);
        let kept = vec![keep(g, Value::integer_up_to(63, work.clone()))];
        let after = if g.chance(50) { loop_body(g) } else { vec![] };
        lines![{ before }, "if ({test}) then", { last_words }, "exit", "end if", { computed }, { kept }, { after }]
    });
    let name = index.name;
    let reached = keep(g, Value::integer_up_to(values.high + 1, format!("int({name})")));
    Some(lines!["do {name} = {first}, {last}", { inside }, "end do", "{reached}"])
}

/// Additions to an array that is too large for a copy on the stack, with much work for each or with little.
fn scatter(g: &mut Generator) -> Option<Lines> {
    when(g.may_keep_state())?;
    let (bins, place) = (g.name("k"), g.name("k"));
    g.unit().declarations.extend(lines!["integer, save :: {bins}(0:70000)", "integer :: {place}"]);
    let nest = loops::counted(g, |g| {
        let found = if g.chance(50) { long_computation(g, &place) } else { vec![format!("{place} = {}", datum(g))] };
        let (at, added) = (g.remainder_of(&place, 8), datum(g));
        let further = if g.chance(30) { statement(g) } else { vec![] };
        let update = match g.chance(50).then(|| adder(g)).flatten() {
            Some(adder) => format!("call {adder}({bins}, int({at}), int({added}))"),
            None => format!("{bins}({at}) = {bins}({at}) + {added}"),
        };
        lines![{ found }, "{update}", { further }]
    });
    let shown = observe(g, &format!("{bins}(0:7)"));
    Some(lines!["{bins}(0:7) = 0", { nest }, "{shown}"])
}

/// A subroutine that adds to one element of an assumed-size array, or keeps the greatest there, or does neither.
fn adder(g: &mut Generator) -> Option<String> {
    callable(g)?;
    let name = g.global_name("adder");
    let value = g.pick(&["ka(ki) + kv", "kv + ka(ki) - 1", "max(ka(ki), kv)", "mod(2*ka(ki) + kv, 97)"]);
    g.externals.extend(lines![
        "subroutine {name}(ka, ki, kv)",
        "integer :: ka(0:*), ki, kv",
        "ka(ki) = {value}",
        "end subroutine"
    ]);
    Some(name)
}
