//! Array expressions of a given shape. Their elements are default integers or `real(8)`, and they may be empty.

use super::{Construct, simple_term, when};
use crate::model::{Generator, Group, LARGEST, Range, Role, Type, Value, Variable, Want, lines, plus};

pub const VALUES: &[Construct<Value>] = &[("array expression reduced", 8, reduced)];

/// The most elements that a statement computes in all its runs.
const MOST_ELEMENTS: i64 = 40_000;

#[derive(Clone)]
pub struct Extent {
    pub text: String,
    pub value: i64,
}

/// Arrays that operands are often taken from, so that the sides of a statement overlap.
#[derive(Default)]
pub struct Operands {
    /// They are used in sections, where they have room.
    pub near: Vec<Variable>,
    /// Their names. They have just the shape of the statement.
    pub whole: Vec<Value>,
}

pub fn data(text: String, ty: Type) -> Value {
    Value { text, most: LARGEST, plain: ty == Type::INTEGER }
}

fn constant_extent(g: &mut Generator) -> Extent {
    let value = g.pick(&[0, 1, 2, 3, 3, 4, 5]);
    Extent { text: value.to_string(), value }
}

fn extent(g: &mut Generator, which: usize) -> Extent {
    if g.chance(15) {
        return constant_extent(g);
    }
    let size = g.sizes[which].clone();
    Extent { text: g.spell(&size), value: size.values().high }
}

pub fn elements(shape: &[Extent]) -> i64 {
    shape.iter().map(|extent| extent.value.max(1)).product()
}

/// A shape of rank 1 or 2 that a statement here can afford.
pub fn shape(g: &mut Generator) -> Option<Vec<Extent>> {
    let long = usize::from(g.in_loop() && g.chance(70));
    let sizes = g.pick(&[vec![long], vec![long], vec![long, 1], vec![1, long]]);
    let shape: Vec<Extent> = sizes.into_iter().map(|which| extent(g, which)).collect();
    when(g.trips * elements(&shape) <= MOST_ELEMENTS)?;
    Some(shape)
}

/// A subscript triplet that selects EXTENT elements, and the subscripts that it spans.
fn triplet(g: &mut Generator, extent: &Extent) -> (Range, String) {
    let low = g.pick(&[1, 1, 1, 1, 2, 2, 0, -1]);
    let (span, high) = (Range::new(low, low + extent.value - 1), plus(&extent.text, low - 1));
    if g.varies(Group::Arrays, "reversed section", 10) {
        (span, format!("{high}:{low}:-1"))
    } else if g.varies(Group::Arrays, "strided section", 10) {
        let high = plus(&format!("2*{}", extent.text), low - 2);
        (Range::new(low, low + 2 * extent.value - 2), format!("{low}:{high}:2"))
    } else {
        (span, format!("{low}:{high}"))
    }
}

/// A section with SHAPE, and the array that it is of.
pub fn section(g: &mut Generator, shape: &[Extent], near: &[Variable], write: bool) -> (Variable, Value) {
    let mut parts: Vec<_> = shape.iter().map(|extent| triplet(g, extent)).collect();
    if shape.len() == 1 && g.chance(if g.in_loop() { 60 } else { 20 }) {
        let fixed = g.plain_subscript();
        parts.insert(g.pick(&[0, 1, 1]), (fixed.values, fixed.text));
    }
    let (spans, subscripts): (Vec<Range>, Vec<String>) = parts.into_iter().unzip();
    let has_room = |array: &&Variable| {
        array.shape.len() == spans.len() && array.shape.iter().zip(&spans).all(|(bounds, span)| bounds.covers(*span))
    };
    let array = match near.iter().rfind(has_room) {
        Some(array) if g.varies(Group::Arrays, "sides overlap", 45) => array.clone(),
        _ => {
            let roomy: Vec<_> = spans.iter().map(|span| Range::new(span.low - 1, span.high + 1)).collect();
            let ty = g.pick(&[Type::INTEGER, Type::Real(8)]);
            g.variable(&Want { write, ..Want::read(Role::Data, &roomy).of(ty) })
        }
    };
    let value = data(array.part(&subscripts), array.ty);
    (array, value)
}

fn scalar(g: &mut Generator) -> Value {
    let term = simple_term(g);
    let term = g.below(LARGEST + 1, term);
    Value::integer_up_to(term.most, term.integer())
}

/// The constant NUMBER in the type of VALUE.
fn typed_as(value: &Value, number: i64) -> String {
    format!("{number}{}", if value.plain { "" } else { "d0" })
}

impl Operands {
    /// The operands for a part of the statement that has another shape.
    fn sections_only(&self) -> Operands {
        Operands { near: self.near.clone(), whole: vec![] }
    }

    /// An expression with SHAPE, whose operations nest at most DEPTH deep.
    pub fn expression(&self, g: &mut Generator, shape: &[Extent], depth: i64) -> Value {
        if depth == 0 || g.chance(15) {
            return match g.pick_recent(&self.whole) {
                Some(whole) if g.chance(80) => whole,
                _ => section(g, shape, &self.near, false).1,
            };
        }
        if let Some(transformed) = self.transformed(g, shape, depth - 1) {
            return transformed;
        }
        let left = self.expression(g, shape, depth - 1);
        let right = if g.chance(30) { scalar(g) } else { self.expression(g, shape, depth - 1) };
        match g.between(0, 9) {
            0..=5 => g.sum(left, right),
            6..=7 => g.product(left, right),
            8 => {
                Value::integer_up_to(left.most.max(right.most), format!("max({}, {})", left.integer(), right.integer()))
            }
            _ => {
                let text = format!("merge({}, {}, {})", left.integer(), right.integer(), self.mask(g, shape));
                Value::integer_up_to(left.most.max(right.most), text)
            }
        }
    }

    pub fn mask(&self, g: &mut Generator, shape: &[Extent]) -> String {
        let tested = self.expression(g, shape, 0);
        format!("{} > {}", tested.text, g.pick(&[0, 40, 300, 500, 900, 2000]))
    }

    /// Now and then, a reference to a function whose result is not made of its argument's elements in place.
    fn transformed(&self, g: &mut Generator, shape: &[Extent], depth: i64) -> Option<Value> {
        let others = self.sections_only();
        let cheap = g.trips * elements(shape) * (g.sizes[1].values().high + 5) <= 4 * MOST_ELEMENTS;
        if g.uses(Group::Arrays, "CSHIFT and EOSHIFT", 25) {
            let array = self.expression(g, shape, depth);
            return Some(shifted(g, array, shape.len() as i64));
        }
        if g.uses(Group::Arrays, "elemental function", 20) {
            let array = self.expression(g, shape, depth);
            return Some(elemental(g, array));
        }
        if shape.len() == 1 && g.uses(Group::Arrays, "array-valued function", 20) {
            let array = self.expression(g, shape, depth);
            return Some(array_valued(g, array));
        }
        if shape.len() == 2 && g.uses(Group::Arrays, "TRANSPOSE", 25) {
            let array = others.expression(g, &[shape[1].clone(), shape[0].clone()], depth);
            return Some(Value { text: format!("transpose({})", array.text), ..array });
        }
        if shape.len() == 2 && g.uses(Group::Arrays, "SPREAD", 25) {
            let dimension = g.pick(&[0_usize, 1]);
            let array = others.expression(g, &[shape[1 - dimension].clone()], depth);
            let text = format!("spread({}, {}, {})", array.text, dimension + 1, shape[dimension].text);
            return Some(Value { text, ..array });
        }
        if cheap && g.uses(Group::Arrays, "MATMUL", 25) {
            return others.matrix_product(g, shape);
        }
        if cheap && shape.len() == 1 && g.uses(Group::Arrays, "reduction with DIM", 30) {
            let (mut both, dimension) = (shape.to_vec(), g.pick(&[0_usize, 1]));
            both.insert(dimension, extent(g, 1));
            return Some(others.reduction(g, &both, Some(dimension + 1)));
        }
        None
    }

    fn matrix_product(&self, g: &mut Generator, shape: &[Extent]) -> Option<Value> {
        let (inner, rows) = (extent(g, 1), shape[0].clone());
        // gfortran's run-time checks reject some products of empty arrays.
        when(inner.value > 0 && shape.iter().all(|extent| extent.value > 0))?;
        let shapes = match shape.get(1) {
            Some(columns) => [vec![rows, inner.clone()], vec![inner.clone(), columns.clone()]],
            None if g.chance(70) => [vec![rows, inner.clone()], vec![inner.clone()]],
            None => [vec![inner.clone()], vec![inner.clone(), rows]],
        };
        let [left, right] = shapes.map(|shape| {
            let operand = self.expression(g, &shape, 0);
            // libgfortran crashes on a negative stride, which a dummy may have too. A sum is contiguous.
            let forwards = g.depth() == 0 && !operand.text.contains(":-1,") && !operand.text.contains(":-1)");
            if forwards { operand } else { Value { text: format!("{} + 0", operand.text), ..operand } }
        });
        let (most, plain) = (inner.value * left.most * right.most, left.plain && right.plain);
        Some(g.below(LARGEST + 1, Value { text: format!("matmul({}, {})", left.text, right.text), most, plain }))
    }

    /// An expression with SHAPE that is reduced, along DIMENSION if one is given.
    pub fn reduction(&self, g: &mut Generator, shape: &[Extent], dimension: Option<usize>) -> Value {
        let depth = g.between(0, 1);
        let array = self.expression(g, shape, depth);
        let (array, count) = (g.below(LARGEST + 1, array), elements(shape));
        let along = dimension.map_or(String::new(), |number| format!(", dim={number}"));
        let masked = g.varies(Group::Arrays, "reduction with MASK", 30);
        let mask = if masked { format!(", mask={}", self.mask(g, shape)) } else { String::new() };
        let (text, whole) = (array.text.clone(), array.integer());
        let result = match g.between(0, 11) {
            0 => Value { text: format!("max({}, maxval({text}{along}{mask}))", typed_as(&array, 0)), ..array },
            1 => Value { text: format!("min({}, minval({text}{along}{mask}))", typed_as(&array, LARGEST)), ..array },
            2 => Value::integer_up_to(count, format!("count({text} > 300{along})")),
            3 => Value::integer_up_to(5, format!("merge(5, 2, {}({text} > 20{along}))", g.pick(&["any", "all"]))),
            4 => Value::integer_up_to(2, format!("product(1 - 2*{}{along}{mask}) + 1", g.remainder_of(&whole, 2))),
            5 => {
                let small = g.remainder_of(&whole, 32);
                Value::integer_up_to(1024 * count, format!("nint(norm2(1d0*{small}{along})**2)"))
            }
            6..=7 => {
                let (function, tied) = (g.pick(&["maxloc", "minloc"]), g.pick(&[g.remainder_of(&whole, 4), text]));
                let place = format!("{function}({tied}{along}{mask})");
                let longest = shape.iter().map(|extent| extent.value).max().unwrap_or(0);
                Value::integer_up_to(2 * longest, if dimension.is_some() { place } else { format!("sum({place})") })
            }
            8 if shape.len() == 1 => {
                let other = self.expression(g, shape, 0);
                let (most, plain) = (count * array.most * other.most, array.plain && other.plain);
                Value { text: format!("dot_product({text}, {})", other.text), most, plain }
            }
            _ => Value { text: format!("sum({text}{along}{mask})"), most: count * array.most, ..array },
        };
        g.below(LARGEST + 1, result)
    }
}

fn shifted(g: &mut Generator, array: Value, rank: i64) -> Value {
    let unknown = scalar(g);
    let unknown = format!("{} - 3", g.remainder_of(&unknown.text, 8));
    let shift = g.pick(&["1", "-1", "1", "-1", "2", "0", "-50", unknown.as_str()]).to_owned();
    let dimension = if rank == 1 && g.chance(70) { String::new() } else { format!(", dim={}", g.between(1, rank)) };
    let text = match g.between(0, 3) {
        0 => format!("eoshift({}, {shift}{dimension})", array.text),
        1 => format!("eoshift({}, {shift}, {}{dimension})", array.text, typed_as(&array, 7)),
        _ => format!("cshift({}, {shift}{dimension})", array.text),
    };
    Value { text, most: array.most.max(7), ..array }
}

fn elemental(g: &mut Generator, array: Value) -> Value {
    let (name, other, result) = (g.name("kf"), scalar(g).text, g.remainder_of("3*kx + ky", LARGEST + 1));
    let definition = lines!["integer, intent(in) :: kx, ky", "{name} = {result}"];
    g.module().contained.extend(lines!["elemental function {name}(kx, ky)", { definition }, "end function"]);
    Value::integer_up_to(LARGEST, format!("{name}({}, {other})", array.integer()))
}

fn array_valued(g: &mut Generator, array: Value) -> Value {
    let name = g.name("kf");
    let work = g.pick(&[
        lines!["{name} = lx(size(lx):1:-1)"],
        lines!["{name} = cshift(lx, 1)"],
        lines!["{name} = 1", "{name}(2:) = lx(:size(lx) - 1)"],
    ]);
    let declarations = lines!["integer, intent(in) :: lx(:)", "integer :: {name}(size(lx))"];
    g.module().contained.extend(lines!["pure function {name}(lx)", { declarations }, { work }, "end function"]);
    Value::integer_up_to(array.most.max(1), format!("{name}({})", array.integer()))
}

fn reduced(g: &mut Generator) -> Option<Value> {
    let shape = shape(g)?;
    let dimension = (shape.len() == 1 && g.chance(30)).then_some(1);
    Some(Operands::default().reduction(g, &shape, dimension))
}
