//! The intrinsic functions in constant expressions. None means not known.

use std::cmp::Ordering;

use super::constants::Indices;
use super::scope::Scopes;
use super::values::{self, MAX_ELEMENTS, Real, Value, elementally};
use crate::fortran::symbol::{Dimension, Type};
use crate::fortran::tree::{BinaryOperator, Expr};

/// The x87 format, which other machines lack.
pub const HAS_KIND_10: bool = cfg!(any(target_arch = "x86", target_arch = "x86_64"));

struct RealModel {
    kind: i64,
    digits: i64,
    precision: i64,
    range: i64,
    max_exponent: i64,
}

const REAL_MODELS: [RealModel; 4] = [
    RealModel { kind: 4, digits: 24, precision: 6, range: 37, max_exponent: 128 },
    RealModel { kind: 8, digits: 53, precision: 15, range: 307, max_exponent: 1024 },
    RealModel { kind: 10, digits: 64, precision: 18, range: 4931, max_exponent: 16384 },
    RealModel { kind: 16, digits: 113, precision: 33, range: 4931, max_exponent: 16384 },
];

/// Each kind with its decimal range.
const INTEGER_KINDS: [(i64, i64); 5] = [(1, 2), (2, 4), (4, 9), (8, 18), (16, 38)];

/// The keywords of the functions that are folded when they are called with some.
fn keywords(name: &str) -> &'static [&'static str] {
    match name {
        "selected_real_kind" | "ieee_selected_real_kind" => &["p", "r"],
        "selected_int_kind" => &["r"],
        "int" | "nint" | "floor" | "ceiling" | "real" | "abs" => &["a", "kind"],
        "size" | "lbound" | "ubound" => &["array", "dim", "kind"],
        "len" | "len_trim" => &["string", "kind"],
        "mod" | "modulo" => &["a", "p"],
        "ishft" | "ishftc" | "shiftl" | "shiftr" | "shifta" => &["i", "shift", "size"],
        "ibset" | "ibclr" | "btest" | "ibits" => &["i", "pos", "len"],
        "iand" | "ior" | "ieor" | "not" | "bit_size" => &["i", "j"],
        "merge" => &["tsource", "fsource", "mask"],
        "sum" | "product" | "maxval" | "minval" | "maxloc" | "minloc" => &["array", "dim", "mask"],
        "findloc" => &["array", "value", "dim"],
        "index" => &["string", "substring", "back"],
        "scan" | "verify" => &["string", "set", "back"],
        "reshape" => &["source", "shape"],
        "max" | "min" => &["a1", "a2", "a3", "a4"],
        _ => &["x"],
    }
}

/// The arguments by position, with None for one that is left out.
fn in_order<'e>(name: &str, arguments: &'e [Expr]) -> Option<Vec<Option<&'e Expr>>> {
    let mut ordered = Vec::new();
    for (position, argument) in arguments.iter().enumerate() {
        let (position, value) = match argument {
            Expr::Keyword(word, value) => (keywords(name).iter().position(|known| known == word)?, &**value),
            value => (position, value),
        };
        ordered.resize(ordered.len().max(position + 1), None);
        ordered[position] = Some(value);
    }
    Some(ordered)
}

impl Scopes<'_> {
    pub fn intrinsic_value(&self, name: &str, arguments: &[Expr], indices: &Indices) -> Option<Value> {
        let arguments = in_order(name, arguments)?;
        // The outer None: it is there but not known.
        let optional = |at: usize| match arguments.get(at).copied().flatten() {
            Some(argument) => self.value_with(argument, indices)?.as_integer().map(Some),
            None => Some(None),
        };
        let first = || *arguments.first()?;
        match name {
            "selected_real_kind" | "ieee_selected_real_kind" => {
                let (precision, range) = (optional(0)?.unwrap_or(0), optional(1)?.unwrap_or(0));
                let mut models = REAL_MODELS.iter().filter(|model| model.kind != 10 || HAS_KIND_10);
                self.integer_of(models.find(|model| model.precision >= precision && model.range >= range)?.kind, None)
            }
            "size" | "lbound" | "ubound" | "shape" | "rank" => {
                let (dimension, kind) =
                    if name == "shape" { (None, optional(1)?) } else { (optional(1)?, optional(2)?) };
                self.shape_inquiry(name, &self.shape_of(first()?)?, dimension, kind)
            }
            "maxloc" | "minloc" | "findloc" => {
                let dimension = optional(if name == "findloc" { 2 } else { 1 })?;
                let operands = arguments.iter().flatten().map(|argument| self.value_with(argument, indices));
                let position = location(name, &operands.collect::<Option<Vec<_>>>()?, dimension.is_some())?;
                let position = self.integer_of(position, None).filter(|_| self.is_vector(first()))?;
                Some(if dimension.is_some() { position } else { Value::Array([position].into()) })
            }
            "sum" | "product" | "maxval" | "minval" if arguments.len() > 1 => {
                let array = self.value_with(first()?, indices)?;
                let mask = match arguments[1..] {
                    [None, Some(mask)] => self.value_with(mask, indices)?,
                    [Some(_)] if self.is_vector(first()) && optional(1) == Some(Some(1)) => Value::Logical(true),
                    [Some(mask)] => self.value_with(mask, indices)?,
                    _ => return None,
                };
                self.transformational(name, &[packed(&array, &mask)?])
            }
            "len" => self.integer_of(self.length_of(first()?)?, optional(1)?),
            "storage_size" => self.integer_of(self.element_bytes_of(first()?)?.checked_mul(8)?, optional(1)?),
            "sizeof" | "c_sizeof" => {
                let elements = element_count(&self.shape_of(first()?)?)?;
                Value::integer(self.element_bytes_of(first()?)?.checked_mul(elements)?, 8)
            }
            "kind" | "huge" | "tiny" | "epsilon" | "digits" | "precision" | "range" | "radix" | "bit_size"
            | "maxexponent" | "minexponent" => self.type_inquiry(name, &self.type_of(first()?)?),
            _ => {
                let values = arguments.iter().map(|argument| self.value_with((*argument)?, indices));
                let values: Vec<Value> = values.collect::<Option<_>>()?;
                self.transformational(name, &values).or_else(|| elementally(&values, |each| self.elemental(name, each)))
            }
        }
    }

    fn is_vector(&self, array: Option<&Expr>) -> bool {
        array.and_then(|array| self.shape_of(array)).is_some_and(|shape| shape.len() == 1)
    }

    /// An integer of the kind that a KIND argument asks for, or of the default one.
    pub fn integer_of(&self, value: i64, kind: Option<i64>) -> Option<Value> {
        Value::integer(value, self.type_with(Type::Integer(Some(4)), kind).kind()?)
    }

    fn type_with(&self, usual: Type, kind: Option<i64>) -> Type {
        match kind {
            Some(_) => self.dialect.explicit_type(&usual.with_kind(kind)),
            None => self.dialect.default_type(&usual),
        }
    }

    fn shape_inquiry(
        &self,
        name: &str,
        shape: &[Dimension],
        dimension: Option<i64>,
        kind: Option<i64>,
    ) -> Option<Value> {
        let of = |bounds: &Dimension| {
            let answer = match (name, bounds.constant_extent()?) {
                ("lbound", 0) => 1,
                ("lbound", _) => bounds.lower.as_ref()?.as_integer()?,
                ("ubound", 1..) => bounds.upper.as_ref()?.as_integer()?,
                (_, extent) => extent,
            };
            self.integer_of(answer, kind)
        };
        match (name, dimension) {
            (_, Some(dimension)) => of(shape.get(usize::try_from(dimension).ok()?.checked_sub(1)?)?),
            ("size", None) => self.integer_of(element_count(shape)?, kind),
            ("rank", None) => self.integer_of(shape.len() as i64, None),
            _ => shape.iter().map(of).collect::<Option<_>>().map(Value::Array),
        }
    }

    fn type_inquiry(&self, name: &str, data_type: &Type) -> Option<Value> {
        let kind = data_type.kind().filter(|kind| (1..=16).contains(kind))?;
        let model = REAL_MODELS.iter().find(|model| model.kind == kind);
        let real = |single: f32, double: f64| {
            let value = [(4, f64::from(single)), (8, double)].into_iter().find(|each| each.0 == kind)?.1;
            Real::rounded(value, kind, true).map(Value::Real)
        };
        let answer = match (name, data_type) {
            ("kind", _) => kind,
            ("radix", _) => 2,
            ("huge", Type::Integer(_)) => {
                return (kind <= 8).then(|| Value::Integer(i64::MAX >> (64 - 8 * kind), kind));
            }
            ("bit_size", Type::Integer(_)) => return Value::integer(8 * kind, kind),
            ("digits", Type::Integer(_)) => 8 * kind - 1,
            ("range", Type::Integer(_)) => INTEGER_KINDS.iter().find(|each| each.0 == kind)?.1,
            ("huge", _) => return real(f32::MAX, f64::MAX),
            ("tiny", _) => return real(f32::MIN_POSITIVE, f64::MIN_POSITIVE),
            ("epsilon", _) => return real(f32::EPSILON, f64::EPSILON),
            ("digits", _) => model?.digits,
            ("precision", _) => model?.precision,
            ("range", _) => model?.range,
            ("maxexponent", _) => model?.max_exponent,
            ("minexponent", _) => 3 - model?.max_exponent,
            _ => return None,
        };
        self.integer_of(answer, None)
    }

    fn transformational(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        let count = |array: &[Value]| array.iter().filter(|each| **each == Value::Logical(true)).count();
        match (name, arguments) {
            ("sum", [Value::Array(array)]) => reduced(BinaryOperator::Add, array),
            ("product", [Value::Array(array)]) => reduced(BinaryOperator::Multiply, array),
            ("maxval", [Value::Array(array)]) => extreme(Ordering::Greater, array),
            ("minval", [Value::Array(array)]) => extreme(Ordering::Less, array),
            ("count", [Value::Array(mask)]) => self.integer_of(count(mask) as i64, None),
            ("any", [Value::Array(mask)]) => Some(Value::Logical(count(mask) > 0)),
            ("all", [Value::Array(mask)]) => Some(Value::Logical(count(mask) == mask.len())),
            ("dot_product", [_, _]) => {
                let terms =
                    elementally(arguments, |pair| values::operate(BinaryOperator::Multiply, &pair[0], &pair[1]));
                reduced(BinaryOperator::Add, terms?.elements())
            }
            ("reshape", [Value::Array(source), Value::Array(shape)]) => {
                let size = usize::try_from(reduced(BinaryOperator::Multiply, shape)?.as_integer()?).ok()?;
                Some(Value::Array(source.get(..size)?.into()))
            }
            ("pack", [array, mask]) => packed(array, mask),
            ("selected_logical_kind", [Value::Integer(bits, _)]) => {
                self.integer_of(INTEGER_KINDS.iter().find(|kind| 8 * kind.0 >= *bits)?.0, None)
            }
            ("trim", [Value::Character(text)]) => Some(Value::Character(text.trim_end_matches(' ').to_owned())),
            ("repeat", [Value::Character(text), Value::Integer(times, _)]) => {
                let times = usize::try_from(*times).ok()?;
                (text.len().checked_mul(times)? <= MAX_ELEMENTS).then(|| Value::Character(text.repeat(times)))
            }
            ("selected_int_kind", [Value::Integer(range, _)]) => {
                self.integer_of(INTEGER_KINDS.iter().find(|kind| kind.1 >= *range)?.0, None)
            }
            ("selected_char_kind", [Value::Character(set)]) => match set.trim_end().to_ascii_lowercase().as_str() {
                "ascii" | "default" => self.integer_of(1, None),
                "iso_10646" => self.integer_of(4, None),
                _ => None,
            },
            _ => None,
        }
    }

    fn elemental(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        let kind = arguments.get(1).and_then(Value::as_integer);
        match (name, arguments) {
            ("int" | "ifix" | "idint", [value, ..]) => value.converted(&self.type_with(Type::Integer(Some(4)), kind)),
            ("real" | "float" | "sngl", [value, ..]) => value.converted(&self.type_with(Type::Real(Some(4)), kind)),
            ("dble" | "dfloat", [value]) => value.converted(&self.type_with(Type::Real(Some(8)), None)),
            ("nint" | "idnint", [Value::Real(real), ..]) => self.integer_of(real.whole(f64::round)?, kind),
            ("floor", [Value::Real(real), ..]) => self.integer_of(real.whole(f64::floor)?, kind),
            ("ceiling", [Value::Real(real), ..]) => self.integer_of(real.whole(f64::ceil)?, kind),
            ("max" | "max0" | "amax1" | "dmax1", _) => extreme(Ordering::Greater, arguments),
            ("min" | "min0" | "amin1" | "dmin1", _) => extreme(Ordering::Less, arguments),
            ("merge", [yes, no, Value::Logical(mask)]) => Some(if *mask { yes } else { no }.clone()),
            ("len_trim", [Value::Character(text), ..]) => {
                self.integer_of(text.trim_end_matches(' ').len() as i64, kind)
            }
            ("ichar" | "iachar", [Value::Character(text), ..]) => self.integer_of(text.bytes().next()?.into(), kind),
            ("index" | "scan" | "verify", [Value::Character(text), Value::Character(other), back @ ..])
                if back.len() < 2 =>
            {
                self.integer_of(search(name, text, other, back == [Value::Logical(true)]), None)
            }
            ("maskr" | "maskl", [Value::Integer(count, _), ..]) => {
                let kind = self.type_with(Type::Integer(Some(4)), kind).kind()?;
                let unused = (8 * kind).checked_sub(*count)?;
                on_bits(if name == "maskr" { "shiftr" } else { "shiftl" }, kind, &[-1, unused])
            }
            ("btest", [Value::Integer(word, _), Value::Integer(at @ 0..64, _)]) => {
                Some(Value::Logical(word >> at & 1 == 1))
            }
            ("popcnt" | "poppar" | "leadz" | "trailz", [Value::Integer(word, kind)]) => {
                self.integer_of(on_bits(name, *kind, &[*word])?.as_integer()?, None)
            }
            (_, [Value::Real(real)]) => on_real(name, *real),
            (_, [Value::Integer(_, kind), ..]) => {
                let integers: Vec<i64> = arguments.iter().map(Value::as_integer).collect::<Option<_>>()?;
                match on_integers(name, &integers) {
                    Some(result) => Value::integer(result, *kind),
                    None => on_bits(name, *kind, &integers),
                }
            }
            _ => None,
        }
    }
}

/// The elements of `array` for which `mask` holds.
fn packed(array: &Value, mask: &Value) -> Option<Value> {
    let mask = elementally(&[array.clone(), mask.clone()], |pair| pair[1].converted(&Type::Logical(None)))?;
    let chosen = array.elements().iter().zip(mask.elements()).filter(|(_, holds)| **holds == Value::Logical(true));
    Some(Value::Array(chosen.map(|(element, _)| element.clone()).collect()))
}

/// MAXLOC, MINLOC or FINDLOC in a vector, with no further operand than DIM.
fn location(name: &str, operands: &[Value], has_dimension: bool) -> Option<i64> {
    let (array, wanted) = match (name, &operands[..operands.len() - usize::from(has_dimension)]) {
        ("maxloc", [array]) => (array, extreme(Ordering::Greater, array.elements())?),
        ("minloc", [array]) => (array, extreme(Ordering::Less, array.elements())?),
        ("findloc", [array, wanted]) => (array, wanted.clone()),
        _ => return None,
    };
    let orders: Vec<Ordering> = array.elements().iter().map(|each| each.compare(&wanted)).collect::<Option<_>>()?;
    Some(orders.into_iter().position(Ordering::is_eq).map_or(0, |at| at as i64 + 1))
}

/// INDEX, SCAN or VERIFY.
fn search(name: &str, text: &str, other: &str, backwards: bool) -> i64 {
    let is_wanted = |each: char| other.contains(each) == (name == "scan");
    let found = match (name, backwards) {
        ("index", false) => text.find(other),
        ("index", true) => text.rfind(other),
        (_, false) => text.find(is_wanted),
        (_, true) => text.rfind(is_wanted),
    };
    found.map_or(0, |at| at as i64 + 1)
}

pub fn element_count(shape: &[Dimension]) -> Option<i64> {
    shape.iter().try_fold(1i64, |count, bounds| count.checked_mul(bounds.constant_extent()?))
}

fn reduced(operator: BinaryOperator, elements: &[Value]) -> Option<Value> {
    let (first, rest) = elements.split_first()?;
    rest.iter().try_fold(first.clone(), |result, element| values::operate(operator, &result, element))
}

/// The greatest or the least, in the widest kind among them.
fn extreme(wanted: Ordering, elements: &[Value]) -> Option<Value> {
    let widest = elements.iter().filter_map(Value::data_type).max_by_key(Type::kind)?;
    let (first, rest) = elements.split_first()?;
    let best = rest.iter().try_fold(first, |best, next| Some(if next.compare(best)? == wanted { next } else { best }));
    best?.converted(&widest)
}

fn on_real(name: &str, real: Real) -> Option<Value> {
    let exactly = |value: f64, exact| Real::rounded(value, real.kind, exact).map(Value::Real);
    match name {
        "abs" | "dabs" => exactly(real.value.abs(), real.exact),
        "sqrt" | "dsqrt" => exactly(real.value.sqrt(), real.exact),
        "aint" | "dint" => exactly(real.whole(f64::trunc)? as f64, true),
        "anint" | "dnint" => exactly(real.whole(f64::round)? as f64, true),
        "exp" | "dexp" => real.through(f64::exp),
        "log" | "alog" | "dlog" => real.through(f64::ln),
        "log10" | "alog10" | "dlog10" => real.through(f64::log10),
        "sin" | "dsin" => real.through(f64::sin),
        "cos" | "dcos" => real.through(f64::cos),
        "tan" | "dtan" => real.through(f64::tan),
        "asin" | "dasin" => real.through(f64::asin),
        "acos" | "dacos" => real.through(f64::acos),
        "atan" | "datan" => real.through(f64::atan),
        _ => None,
    }
}

fn on_integers(name: &str, arguments: &[i64]) -> Option<i64> {
    match (name, arguments) {
        ("abs" | "iabs", [a]) => a.checked_abs(),
        ("mod", [a, p]) => a.checked_rem(*p),
        ("modulo", [a, p]) => {
            a.checked_rem(*p).map(|rest| if rest != 0 && (rest < 0) != (*p < 0) { rest + p } else { rest })
        }
        ("sign" | "isign", [a, b]) => a.checked_abs().map(|size| if *b < 0 { -size } else { size }),
        ("dim" | "idim", [x, y]) => Some(x.checked_sub(*y)?.max(0)),
        ("iand" | "and", [i, j]) => Some(i & j),
        ("ior" | "or", [i, j]) => Some(i | j),
        ("ieor" | "xor", [i, j]) => Some(i ^ j),
        ("not", [i]) => Some(!i),
        ("shifta" | "rshift", [i, shift @ 0..64]) => Some(i >> shift),
        _ => None,
    }
}

/// The functions that see their first argument as a word of `kind` bytes.
fn on_bits(name: &str, kind: i64, arguments: &[i64]) -> Option<Value> {
    let width = Some(kind).filter(|kind| (1..=8).contains(kind))? * 8;
    let ones = |count: i64| (1u128 << count) - 1;
    let (word, counts) = arguments.split_first()?;
    let word = *word as u128 & ones(width);
    let rotated = |shift: i64, size: i64| {
        let (low, shift) = (word & ones(size), shift.rem_euclid(size));
        word & !ones(size) | (low << shift | low >> (size - shift)) & ones(size)
    };
    if counts.iter().any(|count| !(-width..=width).contains(count)) {
        return None;
    }
    let result = match (name, counts) {
        ("ishft" | "shiftl" | "lshift", [shift @ 0..=64]) => word << shift,
        ("ishft", [shift]) => word >> -shift,
        ("shiftr", [shift @ 0..=64]) => word >> shift,
        ("ishftc", [shift]) => rotated(*shift, width),
        ("ishftc", [shift, size @ 1..=64]) => rotated(*shift, *size),
        ("ibset", [at @ 0..=64]) => word | 1 << at,
        ("ibclr", [at @ 0..=64]) => word & !(1 << at),
        ("ibits", [at @ 0..=64, length @ 0..=64]) => word >> at & ones(*length),
        ("popcnt", []) => word.count_ones().into(),
        ("poppar", []) => (word.count_ones() & 1).into(),
        ("leadz", []) => u128::from(word.leading_zeros()) - (128 - width as u128),
        ("trailz", []) => u128::from(word.trailing_zeros()).min(width as u128),
        _ => return None,
    };
    Some(Value::Integer((result as i64) << (64 - width) >> (64 - width), kind))
}
