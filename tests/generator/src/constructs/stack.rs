//! Variables and temporaries that do not fit on a stack. Few elements are touched, to keep the run short.

use super::{Construct, keep, refuel, simple_term, when};
use crate::model::{Generator, LARGEST, Lines, Signature, Value, lines};

pub const STATEMENTS: &[Construct<Lines>] =
    &[("large local", 12, large_local), ("large local of callee", 12, in_callee), ("large temporary", 3, temporary)];

fn allowed(g: &mut Generator) -> Option<()> {
    when(g.style.large && !g.frame().pure && !g.frame().recursive)
}

/// A constant expression for about MILLIONS elements.
fn extent(g: &mut Generator, millions: i64) -> String {
    let spelled = [
        format!("{millions}000000"),
        format!("int({millions}e6)"),
        format!("ishft({millions}, 20)"),
        format!("{millions}*10**6"),
        format!("nint({millions}.0*1000)*kind(1d0)*125"),
    ];
    let (name, spelled) = (g.name("nbig"), g.pick(&spelled));
    g.unit().declarations.push(format!("integer, parameter :: {name} = {spelled}"));
    name
}

/// Work space of which both ends are stored and then read.
fn large_local(g: &mut Generator) -> Option<Lines> {
    allowed(g)?;
    let kinds = [("real(8)", 2), ("real(selected_real_kind(12))", 2), ("integer", 3), ("integer(2)", 1)];
    let ((ty, millions), name, record) = (g.pick(&kinds), g.name("big"), g.name("record"));
    let last = extent(g, millions);
    let (declaration, [start, end]) = match g.between(0, 3) {
        0 => (
            lines!["type :: {record}", "{ty} :: part({last})", "end type", "type({record}) :: {name}"],
            ["1", &last].map(|at| format!("{name}%part({at})")),
        ),
        1 => (
            lines!["type :: {record}", "{ty} :: part", "end type", "type({record}) :: {name}({last})"],
            ["1", &last].map(|at| format!("{name}({at})%part")),
        ),
        _ => (lines!["{ty} :: {name}({last})"], ["1", &last].map(|at| format!("{name}({at})"))),
    };
    g.unit().declarations.extend(declaration);
    let stored = simple_term(g);
    let stored = g.below(LARGEST + 1, stored).text;
    let kept = keep(g, Value::integer_up_to(2 * LARGEST, format!("int({start} + {end})")));
    Some(lines!["{start} = {stored}", "{end} = {start}", "{kept}"])
}

fn in_callee(g: &mut Generator) -> Option<Lines> {
    when(g.style.large && g.may_call())?;
    refuel(g)?;
    let call = g.procedure(Signature::default(), |g, _| large_local(g).or_else(|| in_callee(g)).unwrap_or_default());
    Some(vec![format!("call {}", call.text())])
}

/// An assignment that needs a copy of a whole large array.
fn temporary(g: &mut Generator) -> Option<Lines> {
    allowed(g)?;
    when(g.runs_once())?;
    let (name, last) = (g.name("big"), extent(g, 1));
    g.unit().declarations.push(format!("complex(8), save :: {name}({last})"));
    let copy = g.pick(&[format!("{name}({last}:1:-1)"), format!("{name} + {name}({last}:1:-1)")]);
    Some(lines!["{name} = 0", "{name}(1) = 4", "{name} = {copy}", "call show(dble({name}({last})))"])
}
