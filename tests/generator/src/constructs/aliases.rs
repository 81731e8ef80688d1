//! Second names for storage, and reads that the statement does not show.

use super::loops::{self, Header};
use super::{Construct, body, reductions, refuel, simple_term, simple_value, when};
use crate::model::{
    Dynamic, Generator, Group, LARGEST, Lines, Place, Range, Role, ScopeKind, Signature, Type, Value, Variable, Want,
    lines,
};

pub const STATEMENTS: &[Construct<Lines>] = &[
    ("ASSOCIATE", 10, associate),
    ("pointer assignment", 8, aim),
    ("pointer function stored into", 1, pointer_function),
];
pub const MAIN_PARTS: &[Construct<Lines>] = &[("ASSOCIATE", 8, associate), ("pointer moves away", 4, pointer_moves)];
pub const VALUES: &[Construct<Value>] = &[("statement function", 10, statement_function)];

fn associate(g: &mut Generator) -> Option<Lines> {
    refuel(g)?;
    if g.varies(Group::Aliases, "ASSOCIATE of substring", 12) {
        let text = g.variable(&Want::write(Role::Data, &[]).of(Type::Character(4)));
        let first = g.between(1, 3);
        let selector = format!("{}({first}:{})", text.whole(), first + 1);
        return Some(named(g, &selector, &text, Type::Character(2), &[], body));
    }
    let extent = g.sizes[usize::from(g.in_loop())].values().high;
    let shape = g.pick(&[vec![], vec![Range::new(1, extent)], vec![Range::new(1, extent)]]);
    let (role, write) = (g.pick(&[Role::Data, Role::Data, Role::Sum]), g.chance(50));
    let view = g.view(&Want { write, ..Want::read(role, &shape) }, false);
    Some(named(g, &view.text, &view.of, view.ty, &view.shape, |g| {
        let alias = g.visible().pop().expect("it was just named");
        let measured = alias.shape.len() == 1 && alias.shape[0].low == 1 && alias.size() < 40;
        if !measured || g.loop_due || !loops::may_nest(g) || g.chance(50) {
            return body(g);
        }
        loops::over(g, Header::new(1, format!("size({})", alias.name), alias.size()), body)
    }))
}

/// An ASSOCIATE construct that gives SELECTOR, which is all or part of OF, a new name.
fn named(
    g: &mut Generator,
    selector: &str,
    of: &Variable,
    ty: Type,
    shape: &[Range],
    write: impl FnOnce(&mut Generator) -> Lines,
) -> Lines {
    let read_only = !g.may_write(of);
    g.touch(of, false);
    let mut name = String::new();
    let inside = g.within(ScopeKind::Associate, |g| {
        let new = g.undeclared(ty, shape, of.role);
        name = g.register(Variable { storage: of.storage, owner: of.owner, sequential: false, read_only, ..new }).name;
        write(g)
    });
    lines!["associate ({name} => {selector})", { inside }, "end associate"]
}

fn known_pointer(g: &mut Generator, want: &Want) -> Option<Variable> {
    let mut pointers = g.candidates(want);
    pointers.retain(|variable| matches!(variable.dynamic, Dynamic::Pointer(_)));
    g.pick_recent(&pointers).inspect(|pointer| g.touch(pointer, true))
}

fn new_pointer(g: &mut Generator, want: &Want) -> Variable {
    let pointer = g.module_pointer(want);
    g.touch(&pointer, true);
    pointer
}

fn aim(g: &mut Generator) -> Option<Lines> {
    let pointer = known_pointer(g, &Want::write(Role::Data, &[]))?;
    let Dynamic::Pointer(target) = &pointer.dynamic else { return None };
    when(g.visible().contains(target))?;
    Some(vec![g.aim(&pointer)])
}

/// The ASSOCIATE name stays with the old target, which overlaps the new one.
fn pointer_moves(g: &mut Generator) -> Option<Lines> {
    refuel(g)?;
    let shape = [Range::new(1, g.sizes[0].values().high)];
    let pointer = new_pointer(g, &Want::write(Role::Data, &shape).of(Type::INTEGER));
    Some(named(g, &pointer.name, &pointer, pointer.ty, &pointer.shape, |g| {
        lines![{ vec![g.aim(&pointer)] }, { body(g) }]
    }))
}

fn pointer_function(g: &mut Generator) -> Option<Lines> {
    // Within a BLOCK or an ASSOCIATE, gfortran 12 calls the function too early.
    when(g.may_call() && g.may_keep_state() && g.frame().scopes.len() == 1)?;
    let signature = Signature { result: Some("integer, pointer"), explicit: true, ..Signature::default() };
    let call = g.procedure(signature, |g, result| {
        let subscript = g.plain_subscript();
        let pointer = new_pointer(g, &Want::write(Role::Data, &[subscript.values]).of(Type::INTEGER));
        let element = Place::new(pointer, &[subscript]).text;
        lines!["{result} => {element}"]
    });
    let stored = simple_value(g);
    let (target, stored) = (call.text(), g.converted(Type::INTEGER, stored));
    // As the first statement of a unit, it would be read as a statement function.
    Some(lines!["continue", "{target} = {stored}"])
}

pub fn statement_function(g: &mut Generator) -> Option<Value> {
    let argument = simple_term(g);
    let argument = g.below(LARGEST + 1, argument).integer();
    g.expose_indices();
    let (name, dummy) = (g.name("kf"), g.name("kx"));
    g.at_unit_level(|g| {
        let sums = g.candidates(&Want::read(Role::Sum, &[]));
        let hidden = if sums.is_empty() || g.chance(30) { simple_value(g) } else { reductions::running_total(g)? };
        let defined = g.sum(Value::integer_up_to(LARGEST, dummy.clone()), hidden);
        g.unit().declarations.push(format!("integer :: {name}, {dummy}"));
        g.unit().statement_functions.push(format!("{name}({dummy}) = {}", defined.text));
        Some(Value::integer_up_to(defined.most, format!("{name}({argument})")))
    })
}
