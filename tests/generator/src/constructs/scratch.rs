//! Work space that a callee keeps to itself or is left by its caller, and that may or may not carry a value from call to call.

use super::{Construct, calls::callable, datum, keep};
use crate::model::{Generator, LARGEST, Lines, Value, lines};

pub const STATEMENTS: &[Construct<Lines>] =
    &[("scratch filled in stages", 4, staged), ("scratch filled for a callee", 4, handed)];

/// A function that fills saved or COMMON work space by subscripts that double, and perhaps reads one element more.
fn staged(g: &mut Generator) -> Option<Lines> {
    callable(g)?;
    let (function, block) = (g.global_name("staged"), g.global_name("spare"));
    let stages = g.between(1, 3);
    let last = (1 << stages) + i64::from(g.chance(30));
    let storage = g.pick(&["save kw".to_string(), "data kw /9*0/".to_string(), format!("common /{block}/ kw")]);
    let storage = if last > 1 << stages { "data kw /9*0/".to_string() } else { storage };
    g.externals.extend(lines![
        "integer function {function}(kx)",
        "integer :: kx, kw(9), kn, kl, ki",
        "{storage}",
        "kw(1) = kx",
        "kn = 1",
        "do kl = 1, {stages}",
        "do ki = 1, kn",
        "kw(kn + ki) = kw(ki) + kl",
        "end do",
        "kn = 2*kn",
        "end do",
        "{function} = mod(abs(sum(kw(1:{last}))), {LARGEST})",
        "kw({last}) = kx",
        "end function"
    ]);
    g.unit().declarations.push(format!("integer, external :: {function}"));
    let argument = datum(g);
    Some(vec![keep(g, Value::integer_up_to(LARGEST, format!("{function}(({argument}) + 0)")))])
}

/// COMMON work space that is filled here and read by a function. An element may be left from an earlier time.
fn handed(g: &mut Generator) -> Option<Lines> {
    callable(g)?;
    let (function, block, work) = (g.global_name("handed"), g.global_name("spare"), g.name("work"));
    g.externals.extend(lines![
        "integer function {function}()",
        "integer :: kw(2)",
        "common /{block}/ kw",
        "{function} = mod(abs(kw(1) + 3*kw(2)), {LARGEST})",
        "end function",
        "block data {block}_start",
        "integer :: kw(2)",
        "common /{block}/ kw",
        "data kw /2*0/",
        "end block data"
    ]);
    let declarations = lines!["integer, external :: {function}", "integer :: {work}(2)", "common /{block}/ {work}"];
    g.unit().declarations.extend(declarations);
    let (first, second) = (datum(g), datum(g));
    let now_and_then = if g.chance(30) { format!("if (mod({work}(1), 3) == 0) ") } else { String::new() };
    let kept = keep(g, Value::integer_up_to(LARGEST, format!("{function}()")));
    Some(lines!["{work}(1) = {first}", "{now_and_then}{work}(2) = {second}", "{kept}"])
}
