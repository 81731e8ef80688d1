//! Identity, structural equality, hashing and the total order of values.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::symbol::prefix_of;
use super::thread::deeper;
use super::{List, ListExt, Record, Set, Symbol, Value, ValueExt};

/// Lisp's `eq?`. Strings are copied freely, so they go by contents.
#[inline(always)]
pub fn identical(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Foreign(_), Value::Foreign(_)) => left.address() == right.address(),
        (Value::List(a), Value::List(b)) => a.address() == b.address(),
        (Value::Int(a), Value::Int(b)) => a == b,
        _ => identical_atoms(left, right),
    }
}

#[inline(never)]
fn identical_atoms(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::True, Value::True) => true,
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::String(a), Value::String(b)) => a == b,
        _ => false,
    }
}

/// Lisp's `equal?`: lists, sets and records by contents, all else by identity.
#[inline(always)]
pub fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Foreign(_), Value::Foreign(_)) => left.address() == right.address() || equal_objects(left, right),
        (Value::List(a), Value::List(b)) => a.address() == b.address() || equal_lists(a, b),
        (Value::Int(a), Value::Int(b)) => a == b,
        _ => identical_atoms(left, right),
    }
}

/// A test for being `equal` to `wanted`, which is quicker than `equal` on many values.
#[inline]
pub fn equal_to(wanted: &Value) -> impl Fn(&Value) -> bool {
    let symbol = wanted.foreign::<Symbol>().map(|_| wanted.address());
    move |value| symbol.map_or_else(|| equal(value, wanted), |address| value.address() == address)
}

#[inline(never)]
fn equal_lists(left: &List, right: &List) -> bool {
    deeper(|| equal_items(left, right))
}

#[inline(always)]
fn equal_items(left: &List, right: &List) -> bool {
    let (mut left, mut right) = (left.clone(), right.clone());
    while left.address() != right.address() {
        if left.is_empty() || right.is_empty() || !equal(&left.head(), &right.head()) {
            return false;
        }
        (left, right) = (left.cdr(), right.cdr());
    }
    true
}

#[inline(never)]
fn equal_objects(left: &Value, right: &Value) -> bool {
    match Shape::of(left) {
        Shape::Record(a) => right.foreign::<Record>().is_some_and(|b| {
            a.has_type_of(b) && deeper(|| a.values().iter().zip(b.values()).all(|(a, b)| equal(a, b)))
        }),
        Shape::Set(a) => right.foreign::<Set>().is_some_and(|b| deeper(|| a == b)),
        _ => false,
    }
}

/// The kinds of value, in the order that `compare` gives them.
enum Shape<'a> {
    Number(f64),
    Symbol(u64, &'a str),
    String(&'a str),
    List(&'a List),
    Set(&'a Set),
    Record(&'a Record),
    Other,
}

impl Shape<'_> {
    #[inline]
    fn of(value: &Value) -> Shape<'_> {
        match value {
            Value::Int(number) => Shape::Number(*number as f64),
            Value::Float(number) => Shape::Number(*number),
            Value::True => Shape::Symbol(u64::from(b't') << 56, "t"),
            Value::String(text) => Shape::String(text),
            Value::List(list) => Shape::List(list),
            _ => {
                if let Some(symbol) = value.foreign::<Symbol>() {
                    Shape::Symbol(symbol.prefix, symbol.name())
                } else if let Some(record) = value.foreign() {
                    Shape::Record(record)
                } else {
                    value.foreign().map_or(Shape::Other, Shape::Set)
                }
            }
        }
    }

    fn rank(&self) -> u64 {
        match self {
            Shape::Number(_) => 0,
            Shape::Symbol(..) => 1,
            Shape::String(_) => 2,
            Shape::List(_) => 3,
            Shape::Set(_) => 4,
            Shape::Record(_) => 5,
            Shape::Other => 6,
        }
    }
}

/// Lisp's `compare`, which gives `Equal` exactly when the values are `equal`.
pub fn compare(left: &Value, right: &Value) -> Ordering {
    if let (Value::Int(a), Value::Int(b)) = (left, right) {
        return a.cmp(b);
    }
    if identical(left, right) {
        return Ordering::Equal;
    }
    let by_address = || left.address().cmp(&right.address());
    let is_float = |value| matches!(value, &Value::Float(_));
    match (Shape::of(left), Shape::of(right)) {
        (Shape::Number(a), Shape::Number(b)) => a.total_cmp(&b).then(is_float(left).cmp(&is_float(right))),
        (Shape::Symbol(a, a_name), Shape::Symbol(b, b_name)) => {
            a.cmp(&b).then_with(|| a_name.cmp(b_name)).then_with(by_address)
        }
        (Shape::String(a), Shape::String(b)) => a.cmp(b),
        (Shape::List(a), Shape::List(b)) => deeper(|| compare_in_turn(a.each(), b.each())),
        (Shape::Set(a), Shape::Set(b)) => deeper(|| compare_in_turn(a.iter(), b.iter())),
        (Shape::Record(a), Shape::Record(b)) => {
            a.compare_types(b).then_with(|| deeper(|| compare_in_turn(a.values().iter(), b.values().iter())))
        }
        (a, b) => a.rank().cmp(&b.rank()).then_with(by_address),
    }
}

fn compare_in_turn<T: Deref<Target = Value>>(
    left: impl Iterator<Item = T>,
    mut right: impl Iterator<Item = T>,
) -> Ordering {
    for a in left {
        match right.next().map_or(Ordering::Greater, |b| compare(&a, &b)) {
            Ordering::Equal => {}
            order => return order,
        }
    }
    right.next().map_or(Ordering::Equal, |_| Ordering::Less)
}

/// A number that never contradicts `compare`, and usually settles it.
pub(super) fn sort_key(value: &Value) -> u64 {
    sort_key_within(value, u64::BITS / 3)
}

/// Each level takes three bits, so only so many `levels` matter.
fn sort_key_within(value: &Value, levels: u32) -> u64 {
    let shape = Shape::of(value);
    let detail = match shape {
        Shape::Number(number) if number.is_sign_negative() => !number.to_bits(),
        Shape::Number(number) => number.to_bits() | 1 << 63,
        Shape::Symbol(prefix, _) => prefix,
        Shape::String(text) => prefix_of(text),
        Shape::List(list) if !list.is_empty() && levels > 0 => sort_key_within(&list.first(), levels - 1),
        _ => 0,
    };
    shape.rank() << 61 | detail >> 3
}

/// A value as the key of a hash table, under `equal`.
#[derive(Clone)]
pub struct Key(pub Value);

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Key) -> bool {
        equal(&self.0, &other.0)
    }
}

impl Eq for Key {}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        Sought(&self.0).hash(state);
    }
}

#[inline(always)]
fn hash_start(value: &Value, state: &mut impl Hasher, budget: &mut u32) {
    *budget -= 1;
    match value {
        Value::Int(number) => state.write_i64(*number),
        Value::List(list) => hash_each(list.each(), state, budget),
        _ if value.foreign::<Symbol>().is_some() => state.write_usize(value.address()),
        _ => hash_other(value, state, budget),
    }
}

#[inline(never)]
fn hash_other(value: &Value, state: &mut impl Hasher, budget: &mut u32) {
    match Shape::of(value) {
        Shape::Number(number) => state.write_u64(number.to_bits().rotate_left(20)),
        Shape::String(text) => text.hash(state),
        Shape::Set(set) => hash_each(set.iter(), state, budget),
        Shape::Record(record) => hash_each(record.values().iter(), state, budget),
        _ => state.write_usize(value.address()),
    }
}

#[inline(never)]
fn hash_each<T: Deref<Target = Value>>(items: impl Iterator<Item = T>, state: &mut impl Hasher, budget: &mut u32) {
    state.write_u8(1);
    for item in items {
        if *budget == 0 {
            break;
        }
        hash_start(&item, state, budget);
    }
}

/// A [`Key`] to look for, which need not be copied.
pub struct Sought<'a>(pub &'a Value);

impl Hash for Sought<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Hashing only the start keeps a whole program unit cheap as a key.
        hash_start(self.0, state, &mut 256);
    }
}

impl indexmap::Equivalent<Key> for Sought<'_> {
    #[inline]
    fn equivalent(&self, key: &Key) -> bool {
        equal(self.0, &key.0)
    }
}
