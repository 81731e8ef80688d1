//! Conversions between Lisp values and Rust types.

use std::any::Any;
use std::rc::Rc;

use super::procedure::Procedure;
use super::{Function, List, ListExt, NIL, Record, Set, Symbol, Value, ValueExt};

/// A type that a primitive can take as an argument.
pub trait FromLisp<'a>: Sized {
    /// What completes "argument 1 must be ...", such as "an integer".
    fn expected() -> String;
    fn from_lisp(value: &'a Value) -> Option<Self>;
}

/// A type that a primitive can return.
pub trait IntoLisp {
    fn into_lisp(self) -> Value;
}

/// A Rust type that Lisp can hold. Return it from a primitive, and take it back
/// as `&T` or `Rc<T>`. It is `equal?` only to itself.
pub trait Object: Any {
    const NAME: &'static str;

    /// What is printed after the name in `#<name ...>`.
    fn summary(&self) -> String {
        String::new()
    }
}

pub(super) struct Opaque {
    object: Rc<dyn Any>,
    describe: fn(&dyn Any) -> (&'static str, String),
}

impl Opaque {
    pub fn describe(&self) -> (&'static str, String) {
        (self.describe)(&*self.object)
    }
}

fn with_article(noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
    format!("{article} {noun}")
}

impl<T: Object> IntoLisp for Rc<T> {
    fn into_lisp(self) -> Value {
        let describe = |object: &dyn Any| (T::NAME, object.downcast_ref().map(T::summary).unwrap_or_default());
        Value::Foreign(Rc::new(Opaque { object: self, describe }))
    }
}

impl<T: Object> IntoLisp for T {
    fn into_lisp(self) -> Value {
        Rc::new(self).into_lisp()
    }
}

impl<'a, T: Object> FromLisp<'a> for &'a T {
    fn expected() -> String {
        with_article(T::NAME)
    }

    #[inline]
    fn from_lisp(value: &'a Value) -> Option<Self> {
        value.foreign::<Opaque>()?.object.downcast_ref()
    }
}

impl<T: Object> FromLisp<'_> for Rc<T> {
    fn expected() -> String {
        with_article(T::NAME)
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        value.foreign::<Opaque>()?.object.clone().downcast().ok()
    }
}

macro_rules! from_lisp {
    ($a:lifetime: $($type:ty, $expected:literal, |$value:ident| $body:expr;)*) => {$(
        impl<$a> FromLisp<$a> for $type {
            fn expected() -> String {
                $expected.into()
            }

            #[inline]
            fn from_lisp($value: &$a Value) -> Option<Self> {
                $body
            }
        }
    )*};
}

from_lisp! { 'a:
    &'a Value, "a value", |value| Some(value);
    Value, "a value", |value| Some(value.copy());
    bool, "a value", |value| Some(!value.is_nil());
    i64, "an integer", |value| match value {
        Value::Int(number) => Some(*number),
        _ => None,
    };
    usize, "a non-negative integer", |value| i64::from_lisp(value)?.try_into().ok();
    u32, "a non-negative 32-bit integer", |value| i64::from_lisp(value)?.try_into().ok();
    f64, "a number", |value| match value {
        Value::Float(number) => Some(*number),
        _ => i64::from_lisp(value).map(|number| number as f64),
    };
    &'a str, "a string", |value| match value {
        Value::String(text) => Some(text),
        _ => None,
    };
    String, "a string", |value| <&str>::from_lisp(value).map(String::from);
    &'a List, "a list", |value| value.as_list();
    List, "a list", |value| value.as_list().cloned();
    &'a Symbol, "a symbol other than t", |value| value.foreign();
    &'a Set, "a set", |value| value.foreign();
    &'a Record, "a record", |value| value.foreign();
    Function, "a procedure", |value| Procedure::of(value).map(Function);
}

impl<T: for<'a> FromLisp<'a>> FromLisp<'_> for Vec<T> {
    fn expected() -> String {
        format!("a list of which each element is {}", T::expected())
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        let mut items = Vec::new();
        for item in value.as_list()?.each() {
            items.push(T::from_lisp(&item)?);
        }
        Some(items)
    }
}

impl<A: for<'a> FromLisp<'a>, B: for<'a> FromLisp<'a>> FromLisp<'_> for (A, B) {
    fn expected() -> String {
        format!("a list of {} and {}", A::expected(), B::expected())
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        let (list, rest) = value.as_list().map(|list| (list, list.cdr()))?;
        if rest.is_empty() || !rest.cdr().is_empty() {
            return None;
        }
        Some((A::from_lisp(&list.head())?, B::from_lisp(&rest.head())?))
    }
}

macro_rules! into_lisp {
    ($($type:ty, |$this:pat_param| $body:expr;)*) => {$(
        impl IntoLisp for $type {
            #[inline]
            fn into_lisp(self) -> Value {
                let $this = self;
                $body
            }
        }
    )*};
}

into_lisp! {
    Value, |value| value;
    (), |()| NIL;
    bool, |truth| if truth { Value::True } else { NIL };
    i64, |number| Value::Int(number);
    u32, |number| Value::Int(number.into());
    usize, |count| Value::Int(count as i64);
    f64, |number| Value::Float(number);
    String, |text| Value::String(text);
    &str, |text| Value::String(text.into());
    List, |items| Value::List(items);
    Set, |set| Value::Foreign(Rc::new(set));
    Function, |function| Value::Foreign(function.0);
}

impl<T: IntoLisp> IntoLisp for Option<T> {
    #[inline]
    fn into_lisp(self) -> Value {
        self.map_or(NIL, T::into_lisp)
    }
}

impl<T: IntoLisp> IntoLisp for Vec<T> {
    fn into_lisp(self) -> Value {
        Value::List(List::NIL.prepend(self.into_iter().map(T::into_lisp)))
    }
}

impl<A: IntoLisp, B: IntoLisp> IntoLisp for (A, B) {
    fn into_lisp(self) -> Value {
        let (first, second) = (self.0.into_lisp(), self.1.into_lisp());
        Value::List(List::NIL.cons(second).cons(first))
    }
}
