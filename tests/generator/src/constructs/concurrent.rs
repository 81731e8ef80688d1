//! DO CONCURRENT with several indices in any order, steps, a mask and variables of its own.

use super::loops::{self, Header};
use super::{Construct, as_main_part, condition, datum, simple_value};
use crate::model::{Generator, LARGEST, Lines, Place, Role, Subscript, Value, Want, lines};

pub const MAIN_PARTS: &[Construct<Lines>] = &[("DO CONCURRENT nest", 8, |g| as_main_part(g, nest))];

/// Statements that store only into an element of a new array at the INDICES, in some order.
fn work(g: &mut Generator, indices: &[Subscript]) -> Lines {
    let (first, stored, mut own) = (datum(g), simple_value(g), indices.to_vec());
    own.rotate_left(g.between(0, indices.len() as i64 - 1) as usize);
    let shape: Vec<_> = own.iter().map(|subscript| subscript.values).collect();
    let target = Place::new(g.local_variable(&Want::write(Role::Data, &shape)), &own);
    if g.chance(50) {
        return vec![g.store(&target, stored)];
    }
    let temporary = g.name("k");
    let stored = g.sum(Value::integer_up_to(LARGEST, temporary.clone()), stored);
    let (declaration, store) = (format!("integer :: {temporary}"), g.store(&target, stored));
    if g.chance(50) {
        return lines!["block", "{declaration}", "{temporary} = {first}", "{store}", "end block"];
    }
    g.unit().declarations.push(declaration);
    lines!["{temporary} = {first}", "{store}"]
}

/// The triplets and the mask for the SIZES, and the body, within the OUTER indices.
fn parts(g: &mut Generator, sizes: &[usize], outer: &[Subscript]) -> (Vec<String>, Lines) {
    let Some((size, inner)) = sizes.split_first() else {
        let mask = if g.chance(25) { vec![condition(g)] } else { vec![] };
        return (mask, work(g, outer));
    };
    let first = g.pick(&[1, 1, 2, 0]);
    let Header { first, last, values, .. } = Header::to_size(g, *size, first, 0);
    let (index, (mut header, body)) = loops::iterating(g, values, |g| {
        let index = g.indices().pop().expect("this loop is open");
        let indices = [outer.to_vec(), vec![g.subscript_of(&index)]].concat();
        parts(g, inner, &indices)
    });
    // gfortran 12 sizes the array for a mask by the extents, even negative ones.
    let last = if first == "2" && header.len() > inner.len() { format!("max({last}, 1)") } else { last };
    let range = match g.between(0, 9) {
        0 => format!("{last}:{first}:-1"),
        1 => format!("{first}:{last}:2"),
        _ => format!("{first}:{last}"),
    };
    header.insert(0, format!("{} = {range}", index.name));
    (header, body)
}

fn nest(g: &mut Generator) -> Option<Lines> {
    let small = g.sizes[0].values().high < 40;
    let sizes = g.pick(&[vec![0], vec![0, 1], vec![1, 0], if small { vec![1, 0, 1] } else { vec![0, 1] }]);
    let (header, body) = parts(g, &sizes, &[]);
    let header = header.join(", ");
    Some(lines!["do concurrent ({header})", { body }, "end do"])
}
