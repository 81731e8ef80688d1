//! Expressions whose values are whole, never negative, and small enough to be exact in any type.

use super::{Generator, Group, Place, Role, Type};

/// The most that a data variable holds.
pub const LARGEST: i64 = 1023;
/// The most that any part of an expression comes to; a default real holds it exactly.
const EXACT: i64 = 1 << 23;

#[derive(Clone)]
pub struct Value {
    pub text: String,
    pub most: i64,
    /// It is a default integer.
    pub plain: bool,
}

impl Value {
    pub fn constant(number: i64) -> Value {
        Value::integer_up_to(number, number.to_string())
    }

    pub fn integer_up_to(most: i64, text: String) -> Value {
        Value { text, most, plain: true }
    }

    pub fn integer(&self) -> String {
        if self.plain { self.text.clone() } else { format!("int({})", self.text) }
    }

    pub fn factor(&self) -> String {
        if self.text.contains(" + ") { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl Generator {
    /// The default integer TEXT brought below LIMIT, which is a power of two.
    pub fn remainder_of(&self, text: &str, limit: i64) -> String {
        format!("{}({text}, {})", self.remainder, if self.remainder == "iand" { limit - 1 } else { limit })
    }

    /// VALUE, brought below the power of two LIMIT if it may reach it.
    pub fn below(&self, limit: i64, value: Value) -> Value {
        if value.most < limit {
            return value;
        }
        Value::integer_up_to(limit - 1, self.remainder_of(&value.integer(), limit))
    }

    pub fn sum(&self, left: Value, right: Value) -> Value {
        let [left, right] = [left, right].map(|value| self.below(EXACT / 2, value));
        let text = format!("{} + {}", left.text, right.text);
        Value { text, most: left.most + right.most, plain: left.plain && right.plain }
    }

    pub fn product(&self, left: Value, right: Value) -> Value {
        let [left, right] = [left, right].map(|value| self.below(2048, value));
        let text = format!("{} * {}", left.factor(), right.factor());
        Value { text, most: left.most * right.most, plain: left.plain && right.plain }
    }

    pub fn read(&mut self, place: &Place) -> Value {
        let text = place.text.clone();
        match place.variable.ty {
            Type::Character(length) => {
                let at = self.between(1, length);
                Value::integer_up_to(
                    127,
                    self.pick(&[format!("iachar({text}({at}:{at}))"), format!("len_trim({text})")]),
                )
            }
            Type::Logical => Value::integer_up_to(7, format!("merge(7, 2, {text})")),
            Type::Integer(2) => Value::integer_up_to(LARGEST, format!("int({text})")),
            Type::INTEGER if place.variable.role == Role::Sum => {
                Value::integer_up_to(LARGEST, self.remainder_of(&text, LARGEST + 1))
            }
            _ if place.variable.role == Role::Sum => {
                Value::integer_up_to(LARGEST, format!("int(iand(int({text}, 8), {LARGEST}_8))"))
            }
            ty => Value { text, most: LARGEST, plain: ty == Type::INTEGER },
        }
    }

    pub fn letter(&self, value: Value) -> String {
        format!("achar(65 + {})", self.below(16, value).integer())
    }

    /// An expression of type TY that depends on VALUE and may be stored as data.
    pub fn converted(&mut self, ty: Type, value: Value) -> String {
        match ty {
            Type::Character(_) => format!("{}//'x'", self.letter(value)),
            Type::Logical => format!("{} > 1", self.below(4, value).text),
            _ => self.below(LARGEST + 1, value).text,
        }
    }

    pub fn store(&mut self, place: &Place, value: Value) -> String {
        if let Type::Character(length) = place.variable.ty
            && self.varies(Group::Types, "substring", 25)
        {
            let at = self.between(1, length);
            return format!("{}({at}:{at}) = {}", place.text, self.letter(value));
        }
        format!("{} = {}", place.text, self.converted(place.variable.ty, value))
    }
}
