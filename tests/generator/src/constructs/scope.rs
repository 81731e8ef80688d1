//! BLOCK constructs, and names that mean different things in different places.

use super::loops::{self, Header};
use super::{Construct, body, keep, refuel, simple_value, when};
use crate::model::{
    Dynamic, Generator, Group, Home, Lines, Place, Role, ScopeKind, Signature, Type, Value, Variable, Want, lines,
};

pub const STATEMENTS: &[Construct<Lines>] = &[
    ("BLOCK", 10, block),
    ("USE in BLOCK", 8, block_with_use),
    ("NAMELIST in callee", 8, namelist_in_callee),
    ("constructor's index in host", 3, constructor_index),
];
pub const MAIN_PARTS: &[Construct<Lines>] = &[("BLOCK", 10, block)];

pub fn block_of(g: &mut Generator, write: impl FnOnce(&mut Generator) -> Lines) -> Lines {
    lines!["block", { g.within(ScopeKind::Block, write) }, "end block"]
}

fn block(g: &mut Generator) -> Option<Lines> {
    refuel(g)?;
    Some(block_of(g, |g| {
        if g.varies(Group::Scope, "BLOCK hides a name", 60) {
            hide_a_name(g);
        }
        body(g)
    }))
}

/// Declare a local with the name of a size or of a variable from outside.
fn hide_a_name(g: &mut Generator) {
    let is_size = |variable: &Variable| g.sizes.iter().any(|size| size.storage == variable.storage);
    let mut outer = g.visible();
    outer.retain(|variable| is_size(variable) || variable.role == Role::Data);
    if let Some(Variable { name, .. }) = g.pick_recent(&outer) {
        let local = Variable { name, ..g.undeclared(Type::INTEGER, &[], Role::Data) };
        g.declare(&local, "", "");
        g.start(&local);
        g.register(local);
    }
}

/// A module variable that only the BLOCK sees, perhaps renamed, perhaps declared by nothing but PUBLIC.
fn block_with_use(g: &mut Generator) -> Option<Lines> {
    when(g.may_keep_state())?;
    refuel(g)?;
    Some(block_of(g, |g| {
        let variable = Variable { depth: 0, owner: 0, ..g.undeclared(Type::INTEGER, &[], Role::Data) };
        let (module, name, other) = (g.global_name("m"), variable.name.clone(), g.name("k"));
        let (inner, list) =
            g.pick(&[(name.clone(), String::new()), (other.clone(), format!(", only: {name} => {other}"))]);
        let declaration = g.pick(&["integer ::", "integer ::", "public"]);
        g.modules.extend(lines!["module {module}", "{declaration} {inner}", "end module"]);
        g.scope().uses.insert(format!("use {module}{list}"));
        let stored = simple_value(g);
        let store = g.store(&Place::new(variable.clone(), &[]), stored);
        g.register(variable);
        lines!["{store}", { body(g) }]
    }))
}

fn namelist_in_callee(g: &mut Generator) -> Option<Lines> {
    when(g.runs_once() && g.may_call())?;
    let call = g.procedure(Signature { explicit: true, ..Signature::default() }, |g, _| {
        let mut plain = g.candidates(&Want::write(Role::Data, &[]).whole());
        plain.retain(|variable| {
            variable.record.is_none() && variable.dynamic == Dynamic::No && variable.shape.is_empty()
        });
        let Some(member) = g.pick_recent(&plain) else { return vec![] };
        g.touch(&member, true);
        let group = g.name("group");
        g.unit().declarations.push(format!("namelist /{group}/ {}", member.name));
        let store = g.chance(60).then(|| g.store(&Place::new(member, &[]), Value::constant(7)));
        lines![{ store.into_iter().collect() }, "write (*, {group})"]
    });
    Some(vec![format!("call {}", call.text())])
}

/// An internal function counts with an undeclared name that its host uses only in a constructor.
fn constructor_index(g: &mut Generator) -> Option<Lines> {
    let host = g.frame().implicit_typing && !matches!(g.frame().home, Home::Internal(_));
    when(host && g.may_call() && loops::may_nest(g))?;
    let (index, function, items) = (g.name("i"), g.name("kf"), g.name("la"));
    g.unit().declarations.push(format!("integer :: {items}(3)"));
    g.unit().prologue.push(format!("{items} = [({index}, {index} = 1, 3)]"));
    let counting = lines!["{function} = 0", "do {index} = 1, last", "{function} = {function} + {index}", "end do"];
    g.unit().contained.extend(lines!["function {function}(last)", { counting }, "end function"]);
    let header = Header::to_size(g, 1, 1, 0);
    Some(loops::over(g, header, |g| {
        let last = simple_value(g);
        let call = format!("{function}({} + {items}(2))", g.below(8, last).integer());
        vec![keep(g, Value::integer_up_to(45, call))]
    }))
}
