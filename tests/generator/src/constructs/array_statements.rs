//! Assignments to arrays and sections, WHERE, FORALL and elemental calls.

use super::array_expressions::{Extent, Operands, data, section, shape};
use super::loops::{self, Header};
use super::{Construct, as_main_part, condition, keep, observe, simple_term, when};
use crate::model::{Generator, Group, LARGEST, Lines, Place, Range, Role, Subscript, Type, Value, Want, lines, plus};

pub const STATEMENTS: &[Construct<Lines>] = &[
    ("array assignment", 10, assignment),
    ("WHERE construct", 3, masked),
    ("FORALL", 3, forall),
    ("elemental subroutine", 2, elemental_call),
    ("whole arrays", 4, whole_arrays),
];

pub const MAIN_PARTS: &[Construct<Lines>] = &[
    ("run of array statements", 12, |g| as_main_part(g, run)),
    ("run on whole arrays", 12, |g| as_main_part(g, whole_arrays)),
];

/// An assignment to a section with SHAPE, whose array becomes one of the OPERANDS.
fn store(g: &mut Generator, shape: &[Extent], operands: &mut Operands) -> String {
    let (array, target) = section(g, shape, &operands.near, true);
    operands.near.push(array);
    let stored = operands.expression(g, shape, 2);
    format!("{} = {}", target.text, g.below(LARGEST + 1, stored).text)
}

fn assignment(g: &mut Generator) -> Option<Lines> {
    let shape = shape(g)?;
    Some(vec![store(g, &shape, &mut Operands::default())])
}

fn masked(g: &mut Generator) -> Option<Lines> {
    let shape = shape(g)?;
    Some(where_construct(g, &shape, &mut Operands::default(), store))
}

/// A WHERE construct whose assignments ASSIGN writes. Its masks may read what they store.
fn where_construct(
    g: &mut Generator,
    shape: &[Extent],
    operands: &mut Operands,
    mut assign: impl FnMut(&mut Generator, &[Extent], &mut Operands) -> String,
) -> Lines {
    let first = assign(g, shape, operands);
    let mask = operands.mask(g, shape);
    if g.chance(30) {
        return lines!["where ({mask}) {first}"];
    }
    let mut all = lines!["where ({mask})", "{first}"];
    if g.chance(40) {
        all.push(assign(g, shape, operands));
    }
    if g.chance(30) {
        all.extend([format!("elsewhere ({})", operands.mask(g, shape)), assign(g, shape, operands)]);
    }
    if g.chance(50) {
        all.extend(["elsewhere".to_owned(), assign(g, shape, operands)]);
    }
    lines![{ all }, "end where"]
}

/// An assignment for a FORALL over the INDICES, whose right side may read any element of its target.
fn forall_assignment(g: &mut Generator, indices: &[Subscript]) -> String {
    let roomy: Vec<_> = indices.iter().map(|index| Range::new(0, index.values.high + 1)).collect();
    let ty = g.pick(&[Type::INTEGER, Type::Real(8)]);
    let array = g.variable(&Want::write(Role::Data, &roomy).of(ty));
    let others: Vec<_> = indices.iter().map(|index| index.shifted(g.pick(&[0, 0, -1, 1]))).collect();
    let (old, term) = (g.read(&Place::new(array.clone(), &others)), simple_term(g));
    let stored = if g.chance(70) { g.sum(old, term) } else { term };
    g.store(&Place::new(array, indices), stored)
}

/// The triplets and the mask of a FORALL over the SIZES, and its assignments, within the OUTER indices.
fn forall_parts(g: &mut Generator, sizes: &[usize], outer: &[Subscript]) -> (Vec<String>, Lines) {
    let Some((size, inner)) = sizes.split_first() else {
        let count = g.pick(&[1, 1, 2]);
        let assignments: Lines = (0..count).map(|_| forall_assignment(g, outer)).collect();
        return (if g.chance(30) { vec![condition(g)] } else { vec![] }, assignments);
    };
    let Header { first, last, values, .. } = Header::to_size(g, *size, 1, 0);
    let (index, (mut header, assignments)) = loops::iterating(g, values, |g| {
        let index = g.indices().pop().expect("this loop is open");
        let indices = [outer.to_vec(), vec![g.subscript_of(&index)]].concat();
        forall_parts(g, inner, &indices)
    });
    header.insert(0, format!("{} = {first}:{last}", index.name));
    (header, assignments)
}

fn forall(g: &mut Generator) -> Option<Lines> {
    when(loops::may_nest(g))?;
    let sizes = if g.in_loop() { vec![1] } else { g.pick(&[vec![0], vec![0, 1]]) };
    let (header, assignments) = forall_parts(g, &sizes, &[]);
    let header = header.join(", ");
    Some(match assignments.as_slice() {
        [only] => lines!["forall ({header}) {only}"],
        _ => lines!["forall ({header})", { assignments }, "end forall"],
    })
}

fn elemental_call(g: &mut Generator) -> Option<Lines> {
    let shape = shape(g)?;
    let (array, target) = section(g, &shape, &[], true);
    let (name, source, ty) = (g.name("update"), Operands::default().expression(g, &shape, 1), array.ty);
    let updated = g.remainder_of("3*int(x) + ky", LARGEST + 1);
    let definition = lines!["{ty}, intent(inout) :: x", "integer, intent(in) :: ky", "x = {updated}"];
    g.module().contained.extend(lines!["elemental subroutine {name}(x, ky)", { definition }, "end subroutine"]);
    // A copy, since the arguments must not overlap.
    let (copy, rank) = (g.name("la"), vec![":"; shape.len()].join(", "));
    g.unit().declarations.push(format!("integer, allocatable :: {copy}({rank})"));
    let (target, source) = (target.text, source.text);
    Some(lines!["{copy} = {source}", "call {name}({target}, {copy})"])
}

/// STATEMENTS, perhaps as the body of a time loop.
fn repeated(g: &mut Generator, statements: impl FnOnce(&mut Generator) -> Lines) -> Lines {
    if loops::may_nest(g) && g.chance(25) {
        loops::over(g, Header::new(1, "3".into(), 3), statements)
    } else {
        statements(g)
    }
}

/// Neighbours of one shape, which may be fused.
fn run(g: &mut Generator) -> Option<Lines> {
    let (shape, mut operands) = (shape(g)?, Operands::default());
    Some(repeated(g, |g| {
        let mut all = vec![];
        for _ in 0..g.between(1, 4) {
            all.extend(match g.between(0, 11) {
                0..=1 => where_construct(g, &shape, &mut operands, store),
                2 => forall(g).unwrap_or_default(),
                3 => elemental_call(g).unwrap_or_default(),
                4..=5 => {
                    let result = operands.reduction(g, &shape, None);
                    vec![keep(g, result)]
                }
                _ => vec![store(g, &shape, &mut operands)],
            });
        }
        all
    }))
}

/// A new array of this unit with just SHAPE and any lower bounds, and the statements that give it varied values.
fn exact_array(g: &mut Generator, shape: &[Extent]) -> (Value, Lines) {
    let (ty, allocatable, seed) = (g.pick(&[Type::INTEGER, Type::Real(8)]), g.chance(60), g.between(1, 99));
    let name = g.name_for(ty, shape.len());
    let bounds = shape.iter().map(|extent| {
        let low = g.pick(&[1, 1, 1, 0, -2, 3]);
        let high = if allocatable { plus(&extent.text, low - 1) } else { (low + extent.value - 1).to_string() };
        format!("{low}:{high}")
    });
    let (bounds, rank) = (bounds.collect::<Vec<_>>().join(", "), vec![":"; shape.len()].join(", "));
    let mut start = vec![];
    if allocatable {
        g.unit().declarations.push(format!("{ty}, allocatable :: {name}({rank})"));
        start = lines!["if (allocated({name})) deallocate ({name})", "allocate ({name}({bounds}))"];
    } else {
        g.unit().declarations.push(format!("{ty} :: {name}({bounds})"));
    }
    let tag = if ty == Type::INTEGER { "i4" } else { "r8" };
    let filled = format!("call fill_{tag}({name}, size({name}), {seed})");
    start.push(if g.frame().pure { format!("{name} = {seed}") } else { filled });
    (data(name, ty), start)
}

/// An assignment that allocates a new array, or allocates it again. It becomes one of the OPERANDS.
fn intermediate(g: &mut Generator, shape: &[Extent], operands: &mut Operands) -> Lines {
    let (ty, depth) = (g.pick(&[Type::INTEGER, Type::Real(8)]), g.between(0, 2));
    let (name, stored) = (g.name_for(ty, shape.len()), operands.expression(g, shape, depth));
    let [rank, other] = [":", "0:2"].map(|bounds| vec![bounds; shape.len()].join(", "));
    g.unit().declarations.push(format!("{ty}, allocatable :: {name}({rank})"));
    if g.chance(30) {
        g.unit().prologue.push(format!("allocate ({name}({other}))"));
    }
    let mut all = vec![format!("{name} = {}", g.below(LARGEST + 1, stored).text)];
    if g.varies(Group::Arrays, "bounds read after assignment", 25) {
        all.push(keep(g, Value::integer_up_to(600, format!("lbound({name}, 1) + size({name}, 1) + 9"))));
    }
    operands.whole.push(data(name, ty));
    all
}

/// Statements on arrays that are named whole, some of which only carry values from one to the next.
fn whole_arrays(g: &mut Generator) -> Option<Lines> {
    let shape = shape(g)?;
    let count = g.between(1, 3);
    let (arrays, starts): (Vec<Value>, Vec<Lines>) = (0..count).map(|_| exact_array(g, &shape)).unzip();
    let mut operands = Operands { whole: arrays.clone(), near: vec![] };
    let assign = |g: &mut Generator, shape: &[Extent], operands: &mut Operands| {
        let (target, stored) = (g.pick(&arrays).text, operands.expression(g, shape, 2));
        format!("{target} = {}", g.below(LARGEST + 1, stored).text)
    };
    let work = repeated(g, |g| {
        let mut all = vec![];
        for _ in 0..g.between(0, 3) {
            all.extend(match g.between(0, 9) {
                0..=3 => intermediate(g, &shape, &mut operands),
                4 => where_construct(g, &shape, &mut operands, assign),
                5..=6 => {
                    let result = operands.reduction(g, &shape, None);
                    vec![keep(g, result)]
                }
                _ => vec![assign(g, &shape, &mut operands)],
            });
        }
        all.push(assign(g, &shape, &mut operands));
        all
    });
    if g.chance(75) {
        operands.whole.truncate(arrays.len());
    }
    let shown: Lines = operands.whole.iter().map(|array| observe(g, &array.text)).collect();
    Some([starts.concat(), work, shown].concat())
}
