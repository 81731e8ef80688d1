//! Nests that the planner rewrites only in their normal form: flattened, with offsets, temporaries, tests, helpers
//! and sections.

use super::loops::{self, Header};
use super::nests::{matrix, start};
use super::{Construct, condition, keep, statement};
use crate::model::{Generator, Group, Lines, Range, Role, Signature, Subscript, Type, Value, Want, lines, plus};

pub const MAIN_PARTS: &[Construct<Lines>] = &[
    ("respelled product", 6, product),
    ("respelled stencil", 6, stencil),
    ("running counter", 4, running_counter),
    ("product of sections", 4, sections),
];

/// An open loop's index, and the number of the size that it runs to.
type Axis = (Subscript, usize);

/// A loop along the size number SIZE without MARGIN at its ends, perhaps counting from 0.
fn along(g: &mut Generator, size: usize, margin: i64, write: impl FnOnce(&mut Generator, Axis) -> Lines) -> Lines {
    let shift = i64::from(g.varies(Group::Loops, "zero-based loop", 25));
    let header = Header::to_size(g, size, 1 + margin - shift, -margin - shift);
    loops::over(g, header, |g| {
        let index = g.indices().pop().expect("this loop is open");
        let subscript = g.subscript_of(&index).shifted(shift);
        write(g, (subscript, size))
    })
}

/// How an array of two dimensions is stored: as such, or flat with columns so much longer than its rows. Columns that
/// are too short overlap.
fn padding(g: &mut Generator) -> Option<i64> {
    g.varies(Group::Loops, "flattened array", 65).then(|| g.pick(&[0, 0, 0, 2, -1]))
}

/// The subscripts for ROW and COLUMN of an array with PADDING. What sets an offset for them is added to SETUP.
fn subscripts(g: &mut Generator, padding: Option<i64>, row: &Axis, column: &Axis, setup: &mut Lines) -> Vec<Subscript> {
    let Some(padding) = padding else { return vec![row.0.clone(), column.0.clone()] };
    let size = g.sizes[row.1].clone();
    let (pitch, columns) = (plus(&g.spell(&size), padding), column.0.values.high + 1);
    let values = Range::new(1, (size.values().high + 3) * columns);
    let mut offset = format!("({} - 1)*({pitch})", column.0.text);
    if g.varies(Group::Loops, "offset temporary", 50) {
        let kind = g.pick(&[4, 4, 4, 8]);
        let name = g.control("k", Type::Integer(kind), Range::new(0, values.high)).name;
        setup.push(format!("{name} = {offset}"));
        offset = name;
    }
    vec![Subscript { text: format!("{} + {offset}", row.0.text), values }]
}

/// VALUE itself, or a scalar that SETUP gives it to.
fn indirectly(g: &mut Generator, value: String, setup: &mut Lines) -> String {
    if !g.varies(Group::Loops, "temporary in a nest", 35) {
        return value;
    }
    let want = Want { fresh: g.chance(80), ..Want::write(Role::Data, &[]).of(Type::Real(8)) };
    let scalar = g.place_at(&want, &[]).text;
    setup.push(format!("{scalar} = {value}"));
    scalar
}

/// BODY, perhaps under a test of the index AT, of a size or of data, which may be written as a jump.
fn tested(g: &mut Generator, at: &Axis, other: &Axis, body: Lines) -> Lines {
    if !g.varies(Group::Loops, "test in a nest", 45) {
        return body;
    }
    let size = g.pick(&g.sizes.clone());
    let (index, relation) = (&at.0.text, g.pick(&["==", "/=", "/=", ">", "<="]));
    let test = match g.between(0, 4) {
        0 => format!("{index} {relation} {}", other.0.text),
        1 => format!("{index} {relation} {} .and. {} /= 2", g.pick(&[1, 2, 3]), other.0.text),
        2 => format!("{index} {relation} {}", g.spell(&size)),
        3 => format!("{} {relation} {}", g.spell(&size), size.values().high),
        _ => condition(g),
    };
    if g.chance(50) {
        return lines!["if ({test}) then", { body }, "end if"];
    }
    let label = g.label();
    lines!["if (.not. ({test})) goto {label}", { body }, "{label} continue"]
}

/// What WRITE gives, perhaps in a subroutine.
fn in_helper(g: &mut Generator, write: impl FnOnce(&mut Generator) -> Lines) -> Lines {
    if g.may_call() && g.varies(Group::Calls, "inner loop in a helper", 30) {
        let call = g.procedure(Signature::default(), |g, _| write(g)).text();
        return lines!["call {call}"];
    }
    write(g)
}

/// AXIS, which is that of the open loop number DEPTH, as this frame names it.
fn respelled(g: &mut Generator, depth: usize, axis: &Axis) -> Axis {
    let index = g.indices()[depth].clone();
    (g.subscript_of(&index).shifted(axis.0.values.low - index.values().low), axis.1)
}

fn product(g: &mut Generator) -> Option<Lines> {
    start(g)?;
    let (middle, depth) = (g.pick(&[0, 1]), g.indices().len());
    Some(along(g, 0, 0, |g, outer| {
        along(g, middle, 0, |g, next| {
            in_helper(g, |g| {
                along(g, 1, 0, |g, inner| {
                    let mut order = [respelled(g, depth, &outer), respelled(g, depth + 1, &next), inner.clone()];
                    order.rotate_left(g.pick(&[0, 0, 1, 2]));
                    let [j, i, k] = &order;
                    let mut setup = vec![];
                    let [c, a, b] = [(Role::Sum, i, j), (Role::Data, i, k), (Role::Data, k, j)].map(|(role, x, y)| {
                        let padding = padding(g);
                        let at = subscripts(g, padding, x, y, &mut setup);
                        matrix(g, role, role == Role::Sum, &at).text
                    });
                    let (a, b) = (indirectly(g, a, &mut setup), indirectly(g, b, &mut setup));
                    let extra = if g.chance(8) { statement(g) } else { vec![] };
                    let update = tested(g, &inner, j, lines!["{c} = {c} + {a} * {b}"]);
                    [setup, update, extra].concat()
                })
            })
        })
    }))
}

fn stencil(g: &mut Generator) -> Option<Lines> {
    start(g)?;
    let (steps, size, depth) = (g.pick(&[1, 3, 9, 17]), g.sizes[1].clone(), g.indices().len());
    let last = plus(&g.spell(&size), steps - size.values().high);
    Some(loops::over(g, Header::new(1, last, steps), |g| {
        along(g, 0, 1, |g, outer| {
            in_helper(g, |g| {
                let across = g.pick(&[0, 1]);
                along(g, across, 1, |g, row| {
                    let column = respelled(g, depth + 1, &outer);
                    sweep(g, &row, &column)
                })
            })
        })
    }))
}

/// A point takes the mean of its neighbours, in place or into another array.
fn sweep(g: &mut Generator, row: &Axis, column: &Axis) -> Lines {
    let (padding, mut setup) = (padding(g), vec![]);
    let moved = |axis: &Axis, offset| (axis.0.shifted(offset), axis.1);
    let points = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]
        .map(|(i, j)| subscripts(g, padding, &moved(row, i), &moved(column, j), &mut setup));
    let reach = |k: usize| Range::new(1, points.iter().map(|point| point[k].values.high).max().unwrap_or(1));
    let want = Want::write(Role::Data, &(0..points[0].len()).map(reach).collect::<Vec<_>>()).of(Type::Real(8));
    let (source, target) = (g.variable(&want), g.variable(&want));
    let texts = |point: &[Subscript]| point.iter().map(|subscript| subscript.text.clone()).collect::<Vec<_>>();
    let terms: Vec<_> = points[1..].iter().map(|point| indirectly(g, source.part(&texts(point)), &mut setup)).collect();
    let mean = indirectly(g, format!("aint(({})/5d0)", terms.join(" + ")), &mut setup);
    let store = tested(g, row, column, vec![format!("{} = {mean}", target.part(&texts(&points[0])))]);
    [setup, store].concat()
}

/// A table that a counter walks through while an inner sum fills it. The counter may be read afterwards.
fn running_counter(g: &mut Generator) -> Option<Lines> {
    start(g)?;
    let (step, kind, skip) = (g.between(1, 2), g.pick(&[4, 4, 8]), g.between(0, 1));
    let values = Range::new(1, (step * g.sizes[1].values().high + 1) * (g.sizes[0].values().high + 1));
    let name = g.control("k", Type::Integer(kind), values).name;
    let nest = along(g, 0, 0, |g, j| {
        let rows = along(g, 1, 0, |g, i| {
            let total = matrix(g, Role::Sum, true, &[Subscript { text: name.clone(), values }]).text;
            let sum = along(g, 1, 0, |g, k| {
                let [a, b] = [[&i, &k], [&k, &j]].map(|at| matrix(g, Role::Data, false, &at.map(|x| x.0.clone())).text);
                lines!["{total} = {total} + {a} * {b}"]
            });
            lines!["{name} = {name} + {step}", { sum }]
        });
        lines![{ rows }, "{name} = {name} + {skip}"]
    });
    let after = g.chance(40).then(|| keep(g, Value::integer_up_to(values.high, format!("int({name})"))));
    Some(lines!["{name} = 0", { nest }, { Vec::from_iter(after) }])
}

/// A matrix product whose innermost loop is a section.
fn sections(g: &mut Generator) -> Option<Lines> {
    start(g)?;
    Some(along(g, 0, 0, |g, (j, _)| {
        along(g, 1, 0, |g, (i, _)| {
            let size = g.pick(&g.sizes.clone());
            let last = if g.chance(70) { g.spell(&size) } else { plus(&i.text, -1) };
            let k =
                Subscript { text: format!("1:{last}"), values: Range::new(1, size.values().high.max(i.values.high)) };
            let summing = g.chance(50);
            let [c, a, b] = if summing { [[&i, &j], [&i, &k], [&k, &j]] } else { [[&k, &j], [&k, &i], [&i, &j]] };
            let mut element =
                |role, at: [&Subscript; 2]| matrix(g, role, role == Role::Sum, &at.map(Clone::clone)).text;
            let (c, a, b) = (element(Role::Sum, c), element(Role::Data, a), element(Role::Data, b));
            let term = match summing {
                true => g.pick(&[format!("dot_product({a}, {b})"), format!("sum({a} * {b})")]),
                false => format!("{a} * {b}"),
            };
            lines!["{c} = {c} + {term}"]
        })
    }))
}
