//! NaN, infinity, the IEEE flags and modes, and arithmetic that rounds.

use super::{Construct, body, loops, simple_term, when};
use crate::model::{Generator, Lines, Place, Role, Type, Variable, Want, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[("NaN or infinite extreme", 10, extreme), ("rounding", 20, rounding)];
pub const MAIN_PARTS: &[Construct<Lines>] = &[("IEEE flag", 2, flag), ("IEEE rounding mode", 1, rounding_mode)];

/// A real variable of this unit that no other statement has, and that is printed.
fn reserved(g: &mut Generator, ty: Type, want: &Want, start: &str) -> Option<Variable> {
    when(g.unit().once)?;
    g.at_unit_level(|g| {
        let variable = g.undeclared(ty, &want.shape, Role::Reserved);
        let bounds: Vec<_> = want.shape.iter().map(|range| format!("({}:{})", range.low, range.high)).collect();
        g.declare(&variable, "", &bounds.concat());
        g.unit().prologue.push(format!("{} = {start}", variable.name));
        g.unit().epilogue.push(variable.shown());
        Some(variable)
    })
}

/// An element of such a variable for this iteration.
fn reserved_element(g: &mut Generator, ty: Type) -> Option<String> {
    let subscript = g.plain_subscript();
    let variable = reserved(g, ty, &Want::write(Role::Reserved, &[subscript.values]), "0")?;
    Some(Place::new(variable, &[subscript]).text)
}

fn extreme(g: &mut Generator) -> Option<Lines> {
    let [nan, infinity, minus_infinity] =
        ["-1", "2139095040", "-8388608"].map(|bits| format!("transfer({bits} + command_argument_count(), 1.0)"));
    let start = g.pick(&[&nan, &nan, &infinity, &minus_infinity, "5"]).to_owned();
    let best = reserved(g, Type::Real(4), &Want::write(Role::Reserved, &[]), &start)?.name;
    let mut candidate = format!("real({})", simple_term(g).text);
    if g.chance(30) {
        let odd = g.pick(&[nan, infinity, minus_infinity]);
        let odd = reserved(g, Type::Real(4), &Want::read(Role::Reserved, &[]), &odd)?.name;
        candidate = format!("merge({odd}, {candidate}, {})", super::condition(g));
    }
    let relation = g.pick(&[">", "<", ">="]);
    Some(lines!["if ({candidate} {relation} {best}) {best} = {candidate}"])
}

/// Results that depend on the order of a sum, or on which `sin` is called.
fn rounding(g: &mut Generator) -> Option<Lines> {
    when(g.style.strict)?;
    let ty = g.pick(&[Type::Real(4), Type::Real(8)]);
    let term = simple_term(g).factor();
    let term = g.pick(&[format!("{term}/7d0"), format!("sin({term}/7d0)"), format!("exp({term}/700d0)")]);
    if g.chance(50) {
        let element = reserved_element(g, ty)?;
        return Some(lines!["{element} = {term}"]);
    }
    let total = reserved(g, ty, &Want::write(Role::Reserved, &[]), "0.1")?.name;
    Some(lines!["{total} = {total} + {term}"])
}

/// A loop in which each iteration divides by what DIVISOR gives, after the statement SETTING.
fn dividing(g: &mut Generator, setting: String, divisor: fn(&mut Generator) -> String) -> Option<Lines> {
    // These rightly keep the loops of every other program in the file serial.
    when(g.style.alone && g.unit().once)?;
    g.loop_due = false;
    g.unit().uses.insert("use, intrinsic :: ieee_arithmetic".into());
    let nest = loops::counted(g, |g| {
        let (quotient, divisor) = (reserved_element(g, Type::Real(4)).expect("the unit runs once"), divisor(g));
        lines!["{quotient} = 1.0/({divisor})", { if g.chance(30) { body(g) } else { vec![] } }]
    });
    Some(lines!["{setting}", { nest }])
}

fn flag(g: &mut Generator) -> Option<Lines> {
    let nest = dividing(g, "call ieee_set_flag(ieee_divide_by_zero, .false.)".into(), |g| {
        format!("{} - {}", g.plain_subscript().text, g.between(2, 7))
    })?;
    let raised = g.name("raised");
    g.unit().declarations.push(format!("logical :: {raised}"));
    Some(lines![{ nest }, "call ieee_get_flag(ieee_divide_by_zero, {raised})", "print *, {raised}"])
}

fn rounding_mode(g: &mut Generator) -> Option<Lines> {
    let nest =
        dividing(g, "call ieee_set_rounding_mode(ieee_down)".into(), |g| format!("{} + 3", g.plain_subscript().text))?;
    Some(lines![{ nest }, "call ieee_set_rounding_mode(ieee_nearest)"])
}
