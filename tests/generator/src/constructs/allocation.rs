//! Allocation status and shape as state.

use super::loops::{self, Header};
use super::{Construct, arrays, condition, keep, refuel, simple_term, simple_value, when};
use crate::model::{Generator, LARGEST, Lines, Role, Signature, Type, Value, Variable, Want, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[
    ("reallocation on assignment", 14, reallocate),
    ("scalar stored into allocatable", 10, overwrite),
    ("growth", 6, grow),
    ("ALLOCATE again", 8, allocate_again),
    ("MOVE_ALLOC", 3, move_allocation),
    ("absent under a test", 8, absent),
];

pub const VALUES: &[Construct<Value>] = &[("shape read", 16, inspect)];

const LONGEST: i64 = 12;

fn resizable(g: &mut Generator, write: bool) -> Variable {
    g.variable(&Want { write, ..Want::read(Role::Resizable, &[]) })
}

fn new_size(g: &mut Generator) -> String {
    let size = simple_term(g);
    format!("1 + {}", g.below(4, size).integer())
}

pub fn contents(g: &mut Generator, variable: &Variable) -> Value {
    g.touch(variable, false);
    let name = &variable.name;
    match variable.ty {
        Type::Character(_) => Value::integer_up_to(200, format!("len({name}) + iachar({name}(1:1))")),
        ty => arrays::total(name, ty, LONGEST),
    }
}

/// CHANGE, then mostly a statement that keeps what VARIABLE holds now.
fn observed(g: &mut Generator, variable: &Variable, mut change: Lines) -> Option<Lines> {
    let held = contents(g, variable);
    change.extend(g.chance(50).then(|| keep(g, held)));
    Some(change)
}

fn reallocate(g: &mut Generator) -> Option<Lines> {
    let (size, stored, variable) = (new_size(g), simple_value(g), resizable(g, true));
    let new = match variable.ty {
        Type::Character(_) => format!("repeat({}, {size})", g.letter(stored)),
        ty => format!("spread({}, 1, {size})", g.converted(ty, stored)),
    };
    observed(g, &variable, vec![format!("{} = {new}", variable.name)])
}

/// A statement that stores into all of VARIABLE and keeps its size.
fn filled(g: &mut Generator, variable: &Variable) -> String {
    let stored = simple_value(g);
    let all = if variable.ty.is_number() { "" } else { "(:)" };
    format!("{}{all} = {}", variable.name, g.converted(variable.ty, stored))
}

fn overwrite(g: &mut Generator) -> Option<Lines> {
    let variable = resizable(g, true);
    let store = filled(g, &variable);
    observed(g, &variable, vec![store])
}

fn grow(g: &mut Generator) -> Option<Lines> {
    let (test, Variable { name, ty, .. }) = (condition(g), resizable(g, true));
    Some(match ty {
        Type::Character(_) => lines!["if ({test} .and. len({name}) < {LONGEST}) {name} = {name}//'y'"],
        _ => lines!["if ({test} .and. size({name}) < {LONGEST}) {name} = [{name}, {name}(1)]"],
    })
}

fn allocation(name: &str, ty: Type, size: &str) -> Lines {
    match ty {
        Type::Character(_) => lines!["allocate (character({size}) :: {name})", "{name}(:) = 'z'"],
        _ => lines!["allocate ({name}({size}))", "{name} = 5"],
    }
}

fn allocate_again(g: &mut Generator) -> Option<Lines> {
    let (size, variable) = (new_size(g), resizable(g, true));
    let (name, test) = (&variable.name, g.pick(&[String::new(), format!("if (allocated({})) ", variable.name)]));
    observed(g, &variable, lines!["{test}deallocate ({name})", { allocation(name, variable.ty, &size) }])
}

fn move_allocation(g: &mut Generator) -> Option<Lines> {
    let (size, variable) = (new_size(g), resizable(g, true));
    when(variable.ty.is_number())?;
    let (name, ty, spare) = (&variable.name, variable.ty, g.name("spare"));
    g.unit().declarations.push(format!("{ty}, allocatable :: {spare}(:)"));
    observed(g, &variable, lines![{ allocation(&spare, ty, &size) }, "call move_alloc({spare}, {name})"])
}

/// Any change to a resizable variable.
pub fn change(g: &mut Generator) -> Option<Lines> {
    g.pick(&[overwrite, overwrite, grow, grow, reallocate, allocate_again])(g)
}

fn inspect(g: &mut Generator) -> Option<Value> {
    let variable = resizable(g, false);
    let size = Value::integer_up_to(LONGEST, format!("size({})", variable.name));
    Some(if variable.ty.is_number() && g.chance(40) { size } else { contents(g, &variable) })
}

/// A loop over an array that is not there, under the test that says so.
fn absent(g: &mut Generator) -> Option<Lines> {
    when(loops::may_nest(g))?;
    refuel(g)?;
    let name = g.name("missing");
    let guarded = |g: &mut Generator, inquiry: &str| {
        let nest = loops::over(g, Header::new(1, format!("size({name})"), 3), |g| {
            let index = g.indices().pop().expect("this loop is open").name;
            vec![keep(g, Value::integer_up_to(LARGEST, format!("{name}({index})")))]
        });
        lines!["if ({inquiry}({name})) then", { nest }, "end if"]
    };
    if g.may_call() && g.chance(30) {
        let signature = Signature { absent: Some(name.clone()), explicit: true, ..Signature::default() };
        let call = g
            .procedure(signature, |g, _| {
                if g.trips < 20 { loops::counted(g, |g| guarded(g, "present")) } else { guarded(g, "present") }
            })
            .text();
        return Some(lines!["call {call}"]);
    }
    let (attribute, inquiry) = g.pick(&[("allocatable", "allocated"), ("pointer", "associated")]);
    g.unit().declarations.push(format!("integer, {attribute} :: {name}(:)"));
    g.unit().prologue.extend((attribute == "pointer").then(|| format!("nullify ({name})")));
    Some(guarded(g, inquiry))
}
