//! Work space that a callee keeps to itself, and that may or may not carry a value from call to call.

use super::{Construct, calls::callable, datum, keep};
use crate::model::{Generator, LARGEST, Lines, Value, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[("scratch filled in stages", 4, staged)];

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
