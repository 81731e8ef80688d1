//! Extremes with their positions, and checks that would end the run.

use super::loops::{self, Header};
use super::{Construct, as_main_part, condition, datum, keep, observe, simple_term, statement, when};
use crate::model::{Generator, Group, LARGEST, Lines, Role, Type, Value, Want, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[("extreme with its position", 6, located), ("failing check", 6, check)];

pub const MAIN_PARTS: &[Construct<Lines>] = &[("search", 8, |g| as_main_part(g, search))];

/// An IF construct that keeps the extreme of a value with many ties in BEST, and where it was met in the POSITIONS.
fn comparison(g: &mut Generator, best: &str, positions: &[String]) -> Lines {
    let candidate = datum(g);
    let candidate = format!("100*{}", g.remainder_of(&candidate, 4));
    let mut stores = lines!["{best} = {candidate}"];
    for position in positions {
        let place = if g.chance(85) { g.plain_subscript().text } else { datum(g) };
        let at = g.between(0, stores.len() as i64) as usize;
        stores.insert(at, format!("{position} = {place}"));
    }
    let relation = g.pick(&[">", ">", "<", "<", ">=", "<="]);
    let (left, right) = if g.chance(75) { (candidate.as_str(), best) } else { (best, candidate.as_str()) };
    let also = if g.chance(15) { format!(" .and. {}", condition(g)) } else { String::new() };
    lines!["if ({left} {relation} {right}{also}) then", { stores }, "end if"]
}

/// With any variables, which other statements may use too.
fn located(g: &mut Generator) -> Option<Lines> {
    let [best, position] = [(); 2].map(|()| {
        let ty = g.pick(&[Type::INTEGER, Type::Real(8)]);
        g.place_at(&Want::write(Role::Data, &[]).of(ty), &[]).text
    });
    Some(comparison(g, &best, &[position]))
}

/// With variables of its own, in a nest of one or two loops.
fn search(g: &mut Generator) -> Option<Lines> {
    let ty = g.pick(&[Type::INTEGER, Type::Real(4), Type::Real(8)]);
    let (best, row, column, start) = (g.name_for(ty, 0), g.name("k"), g.name("k"), g.pick(&[0, 100, 150, 300, 900]));
    g.unit().declarations.extend(lines!["{ty} :: {best}", "integer :: {row}, {column}"]);
    let core = |g: &mut Generator| {
        let mut all = comparison(g, &best, &[row.clone(), column.clone()]);
        if g.varies(Group::Loops, "search spoiled", 15) {
            let read = g.pick(&[format!("int({best})"), row.clone()]);
            all.push(keep(g, Value::integer_up_to(LARGEST, read)));
        }
        if g.chance(25) { [all, statement(g)].concat() } else { all }
    };
    let nest = loops::counted(g, |g| {
        if !loops::may_nest(g) || g.chance(60) {
            return core(g);
        }
        let inner = Header::to_size(g, 1, 1, 0);
        loops::over(g, inner, core)
    });
    let shown = observe(g, &format!("[int({best}), {row}, {column}]"));
    Some(lines!["{best} = {start}", "{row} = 0", "{column} = 0", { nest }, "{shown}"])
}

/// A branch that ends the run, under a test that no value meets.
fn check(g: &mut Generator) -> Option<Lines> {
    when(g.may_keep_state())?;
    let tested = simple_term(g).text;
    let stop = g.pick(&["error stop", "error stop 3", "error stop 'bad'", "stop 2", "stop"]);
    Some(if g.chance(50) {
        lines!["if ({tested} > 5000) {stop}"]
    } else {
        lines!["if ({tested} > 5000) then", "print *, 'bad', {tested}", "{stop}", "end if"]
    })
}
