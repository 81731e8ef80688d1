//! Nests of the shapes that the planner rewrites, with any variables and now and then any other statement.

use super::loops::{self, Header};
use super::{Construct, aliases, reductions, simple_term, statement, when};
use crate::model::{Generator, Lines, Place, Range, Role, Signature, Subscript, Type, Value, Want, lines, plus};

pub const MAIN_PARTS: &[Construct<Lines>] = &[
    ("matrix product", 5, product),
    ("stencil", 4, stencil),
    ("inner accumulation", 6, accumulation),
    ("sweeps in callees", 6, planes),
];

/// A perfect nest over HEADERS, whose body WRITE gives from their indices.
fn nest(g: &mut Generator, headers: &[(usize, i64)], write: fn(&mut Generator, &[Subscript]) -> Lines) -> Lines {
    match headers {
        [] => {
            let indices: Vec<_> = g.indices().iter().map(|index| g.subscript_of(index)).collect();
            let core = write(g, &indices);
            if g.chance(15) { [core, statement(g)].concat() } else { core }
        }
        [(size, margin), inner @ ..] => {
            let header = Header::to_size(g, *size, 1 + margin, -margin);
            loops::over(g, header, |g| nest(g, inner, write))
        }
    }
}

pub fn start(g: &mut Generator) -> Option<()> {
    when(g.sizes[0].values().high < 40)?;
    g.loop_due = false;
    Some(())
}

pub fn matrix(g: &mut Generator, role: Role, write: bool, subscripts: &[Subscript]) -> Place {
    let fresh = g.chance(70);
    g.place_at(&Want { write, fresh, ..Want::read(role, &[]).of(Type::Real(8)) }, subscripts)
}

fn product(g: &mut Generator) -> Option<Lines> {
    start(g)?;
    let headers = [(0, 0), (g.pick(&[0, 1]), 0), (1, 0)];
    Some(nest(g, &headers, |g, indices| {
        let mut order = indices.to_vec();
        order.rotate_left(g.pick(&[0, 0, 1, 2]));
        let [j, i, k] = &order[..] else { unreachable!("the nest has three loops") };
        let mut element = |role, write, a: &Subscript, b: &Subscript| {
            let subscripts = if g.chance(70) { [a.clone(), b.clone()] } else { [b.clone(), a.clone()] };
            matrix(g, role, write, &subscripts).text
        };
        let (c, a, b) =
            (element(Role::Sum, true, i, j), element(Role::Data, false, i, k), element(Role::Data, false, k, j));
        lines!["{c} = {c} + {a} * {b}"]
    }))
}

/// An element that the inner loop accumulates into, and that the term may read in some hidden way.
fn accumulation(g: &mut Generator) -> Option<Lines> {
    start(g)?;
    Some(nest(g, &[(0, 0), (1, 0)], |g, indices| {
        let total = matrix(g, Role::Sum, true, &indices[..1]).text;
        let element = matrix(g, Role::Data, false, &[indices[1].clone(), indices[0].clone()]).text;
        let hidden = if g.chance(60) { aliases::statement_function(g) } else { reductions::running_total(g) };
        let other = hidden.unwrap_or(Value::constant(1)).text;
        lines!["{total} = {total} + {element} + {other}"]
    }))
}

fn stencil(g: &mut Generator) -> Option<Lines> {
    start(g)?;
    let steps = g.pick(&[1, 3, 9, 17]);
    let size = g.sizes[1].clone();
    let last = plus(&g.spell(&size), steps - size.values().high);
    let headers = [(0, 1), (g.pick(&[0, 1]), 1)];
    let rank = g.pick(&[1, 2, 2]);
    Some(loops::over(g, Header::new(1, last, steps), |g| nest(g, &headers[..rank], sweep)))
}

/// A point takes the mean of its neighbours, in place or into another array.
fn sweep(g: &mut Generator, indices: &[Subscript]) -> Lines {
    let point: Vec<_> = indices[1..].iter().rev().cloned().collect();
    let around = |at: &Subscript| Range::new(at.values.low - 1, at.values.high + 1);
    let want = Want::write(Role::Data, &point.iter().map(around).collect::<Vec<_>>()).of(Type::Real(8));
    let (source, target) = (g.variable(&want), g.variable(&want));
    let mut total = if g.chance(20) { simple_term(g) } else { Value::constant(1) };
    for (dimension, offset) in (0..point.len()).flat_map(|dimension| [(dimension, -1), (dimension, 1)]) {
        let mut neighbour = point.clone();
        neighbour[dimension] = point[dimension].shifted(offset);
        let term = g.read(&Place::new(source.clone(), &neighbour));
        total = g.sum(total, term);
    }
    let target = Place::new(target, &point).text;
    vec![format!("{target} = aint(({})/5d0)", total.text)]
}

/// The range of the size number WHICH, without its ends, and perhaps DOWNWARDS.
fn interior(g: &mut Generator, which: usize, downwards: bool) -> Header {
    let header = Header::to_size(g, which, 2, -1);
    if downwards { Header { first: header.last, last: header.first, step: ", -1".into(), ..header } } else { header }
}

/// A loop over planes that calls sweeps over rows, which mostly run the same way.
fn planes(g: &mut Generator) -> Option<Lines> {
    start(g)?;
    when(g.may_call())?;
    let (backwards, downwards) = (g.chance(30), g.chance(30));
    let header = interior(g, 1, backwards);
    Some(loops::over(g, header, |g| {
        let calls = (0..g.pick(&[1, 1, 2, 3])).map(|_| {
            let call = g.procedure(Signature::default(), |g, _| {
                let mut all = if g.chance(10) { statement(g) } else { vec![] };
                for _ in 0..g.pick(&[1, 1, 2]) {
                    let contrary = g.chance(10);
                    let header = interior(g, 0, downwards != contrary);
                    all.extend(loops::over(g, header, row));
                }
                all
            });
            format!("call {}", call.text())
        });
        calls.collect()
    }))
}

/// A cell of a plane, or of a work array that serves all planes, takes from its neighbours.
fn row(g: &mut Generator) -> Lines {
    let point: Vec<_> = g.indices().iter().rev().take(2).map(|index| g.subscript_of(index)).collect();
    let around = |at: &Subscript| Range::new(at.values.low - 1, at.values.high + 1);
    let ranges: Vec<_> = point.iter().map(around).collect();
    let rank = g.pick(&[1, 2, 2, 2]);
    let incoming = g.chance(90);
    let target = g.variable(&Want { incoming, ..Want::write(Role::Data, &ranges[..rank]) });
    let mut total = Value::constant(1);
    for term in 0..3 {
        let rank = if term == 0 { rank } else { g.pick(&[1, 2]) };
        let source = if term == 0 { target.clone() } else { g.variable(&Want::read(Role::Data, &ranges[..rank])) };
        let neighbour: Vec<_> = point[..rank].iter().map(|at| at.shifted(g.pick(&[-1, -1, 0, 0, 1]))).collect();
        let value = g.read(&Place::new(source, &neighbour));
        total = g.sum(total, value);
    }
    let core = vec![g.store(&Place::new(target, &point[..rank]), total)];
    if g.chance(15) { [core, statement(g)].concat() } else { core }
}
