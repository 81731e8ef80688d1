//! The pieces from which each node's form is declared once, for both directions.

use std::fmt;
use std::marker::PhantomData;

use crate::lisp::printer::brief;
use crate::lisp::{IntoLisp, List, ListExt, NIL, Value, ValueExt, symbol, symbol_name};

pub(super) type Result<T> = std::result::Result<T, Malformed>;

/// Why a form does not convert, with the nodes around the fault from the innermost out.
#[derive(Debug)]
pub(in crate::primitives) struct Malformed(String, Surroundings);

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Surroundings {
    None,
    Node,
    Statement,
}

impl Malformed {
    #[cold]
    pub(super) fn expected(what: &str, got: &Value) -> Malformed {
        Malformed(format!("expected {what}, got {}", brief(got)), Surroundings::None)
    }

    /// Name FORM, unless something as telling has been named.
    #[cold]
    pub(super) fn within(self, form: &Value, level: Surroundings) -> Malformed {
        if self.1 >= level {
            return self;
        }
        Malformed(format!("{}, in {}", self.0, brief(form)), level)
    }

    #[cold]
    pub(super) fn under(self, key: &str) -> Malformed {
        match self.1 {
            Surroundings::None => Malformed(format!("{} for {key}", self.0), self.1),
            _ => self,
        }
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "malformed form: {}", self.0)
    }
}

impl std::error::Error for Malformed {}

/// How a Rust value of type T stands among the elements of a list.
pub(super) trait Codec<T> {
    /// VALUE's elements, followed by REST.
    fn put(value: &T, rest: List) -> List;
    /// Read a value from the front of ELEMENTS, and move past it.
    fn take(elements: &mut List) -> Result<T>;
}

/// The form that the type's own comment gives.
pub(super) struct Node;
/// A name, as a symbol.
pub(super) struct Word;
/// A string.
pub(super) struct Text;
/// A string, or a symbol that stands for its name.
pub(super) struct WordOrText;
/// A value, or nil for none.
pub(super) struct Maybe<C>(PhantomData<C>);
/// A list of values.
pub(super) struct Many<C>(PhantomData<C>);
/// Values up to the end of the enclosing list.
pub(super) struct Trailing<C>(PhantomData<C>);
/// A node's fields without its head and its parentheses.
pub(super) struct Spliced;

pub(super) fn next(elements: &mut List, what: &str) -> Result<Value> {
    if elements.is_empty() {
        return Err(Malformed(format!("{what} is missing"), Surroundings::None));
    }
    let first = elements.first();
    *elements = elements.cdr();
    Ok(first)
}

/// The next element, as CONVERT reads it.
pub(super) fn atom<T>(elements: &mut List, what: &str, convert: impl FnOnce(&Value) -> Option<T>) -> Result<T> {
    let value = next(elements, what)?;
    convert(&value).ok_or_else(|| Malformed::expected(what, &value))
}

pub(super) fn headed(head: &str, fields: List, rest: List) -> List {
    rest.cons(Value::List(fields.cons(symbol(head))))
}

/// Read FORM as `(HEAD FIELD...)`. READ gives `None` for a head that is not one of WHAT's, and
/// must use up the fields.
pub(super) fn read_node<T>(
    form: &Value,
    what: &str,
    level: Surroundings,
    read: impl FnOnce(&str, &mut List) -> Result<Option<T>>,
) -> Result<T> {
    let wrong = || Malformed::expected(what, form);
    let list = form.as_list().ok_or_else(wrong)?;
    let (head, mut fields) = (list.first(), list.cdr());
    let node = read(symbol_name(&head).ok_or_else(wrong)?, &mut fields).map_err(|fault| fault.within(form, level))?;
    let node = node.ok_or_else(wrong)?;
    if !fields.is_empty() {
        return Err(Malformed::expected("no more fields", &fields.first()).within(form, level));
    }
    Ok(node)
}

impl Codec<String> for Word {
    fn put(name: &String, rest: List) -> List {
        rest.cons(symbol(name))
    }

    fn take(elements: &mut List) -> Result<String> {
        atom(elements, "a name", |value| symbol_name(value).map(String::from))
    }
}

impl Codec<String> for Text {
    fn put(text: &String, rest: List) -> List {
        rest.cons(Value::String(text.clone()))
    }

    fn take(elements: &mut List) -> Result<String> {
        match next(elements, "a string")? {
            Value::String(text) => Ok(text),
            other => Err(Malformed::expected("a string", &other)),
        }
    }
}

impl Codec<String> for WordOrText {
    fn put(text: &String, rest: List) -> List {
        Text::put(text, rest)
    }

    fn take(elements: &mut List) -> Result<String> {
        match elements.first() {
            Value::String(_) => Text::take(elements),
            _ => Word::take(elements),
        }
    }
}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        impl Codec<$type> for Node {
            fn put(value: &$type, rest: List) -> List {
                rest.cons(value.into_lisp())
            }

            fn take(elements: &mut List) -> Result<$type> {
                use crate::lisp::FromLisp;
                let value = next(elements, "a field")?;
                <$type>::from_lisp(&value).ok_or_else(|| Malformed::expected(&<$type>::expected(), &value))
            }
        }
    )*};
}

scalars!(i64, u32, bool);

impl<T> Codec<Box<T>> for Node
where
    Node: Codec<T>,
{
    fn put(value: &Box<T>, rest: List) -> List {
        <Node as Codec<T>>::put(value, rest)
    }

    fn take(elements: &mut List) -> Result<Box<T>> {
        <Node as Codec<T>>::take(elements).map(Box::new)
    }
}

impl<T, C: Codec<T>> Codec<Option<T>> for Maybe<C> {
    fn put(value: &Option<T>, rest: List) -> List {
        match value {
            Some(value) => C::put(value, rest),
            None => rest.cons(NIL),
        }
    }

    fn take(elements: &mut List) -> Result<Option<T>> {
        if elements.is_empty() || !elements.first().is_nil() {
            return C::take(elements).map(Some);
        }
        *elements = elements.cdr();
        Ok(None)
    }
}

impl<T, C: Codec<T>> Codec<Vec<T>> for Trailing<C> {
    fn put(values: &Vec<T>, rest: List) -> List {
        values.iter().rev().fold(rest, |rest, value| C::put(value, rest))
    }

    fn take(elements: &mut List) -> Result<Vec<T>> {
        let mut values = Vec::new();
        while !elements.is_empty() {
            values.push(C::take(elements)?);
        }
        Ok(values)
    }
}

impl<T, C: Codec<T>> Codec<Vec<T>> for Many<C> {
    fn put(values: &Vec<T>, rest: List) -> List {
        rest.cons(Value::List(Trailing::<C>::put(values, List::NIL)))
    }

    fn take(elements: &mut List) -> Result<Vec<T>> {
        Trailing::<C>::take(&mut atom(elements, "a list", |value| value.as_list().cloned())?)
    }
}

/// An enum whose variants are told apart by the heads of their forms.
pub(super) trait Tagged: Sized {
    const HEADS: &[&str];
    fn head_and_fields(&self) -> Option<(&'static str, List)>;
    fn from_fields(head: &str, fields: &mut List) -> Result<Option<Self>>;
}

/// An enum whose variants are bare symbols.
pub(super) trait Constant: Sized {
    const NAMES: &[&str];
    fn name(&self) -> &'static str;
    fn named(name: &str) -> Option<Self>;
}

/// What follows KEY in PLIST.
pub(in crate::primitives) fn after_key(plist: &List, key: &str) -> Option<List> {
    let mut rest = plist.clone();
    while !rest.is_empty() && symbol_name(&rest.first()) != Some(key) {
        rest = rest.after(2);
    }
    (!rest.is_empty()).then(|| rest.cdr())
}

/// The value of KEY in PLIST, where a key that is left out means nil.
pub(super) fn property<T, C: Codec<T>>(plist: &List, key: &str) -> Result<T> {
    let mut value = after_key(plist, key).unwrap_or_else(|| List::NIL.cons(NIL));
    C::take(&mut value).map_err(|fault| fault.under(key))
}

/// `put_all!(REST; VALUE: CODEC, ...)` puts the values, in order, before REST.
macro_rules! put_all {
    ($rest:expr;) => { $rest };
    ($rest:expr; $value:expr => $codec:ty, $($others:tt)*) => {
        <$codec>::put($value, put_all!($rest; $($others)*))
    };
}

/// Declare `Variant(field: Codec, ...) = "head"` for the variants of an enum.
macro_rules! tagged {
    ($type:ty { $($variant:ident $(($($field:ident: $codec:ty),*))? = $head:literal,)* }) => {
        impl Tagged for $type {
            const HEADS: &[&str] = &[$($head),*];

            fn head_and_fields(&self) -> Option<(&'static str, List)> {
                $(if let Self::$variant $(($($field),*))? = self {
                    return Some(($head, put_all!(List::NIL; $($($field => $codec,)*)?)));
                })*
                None
            }

            fn from_fields(head: &str, fields: &mut List) -> Result<Option<Self>> {
                Ok(Some(match head {
                    $($head => Self::$variant $(($(<$codec>::take(fields)?),*))?,)*
                    _ => return Ok(None),
                }))
            }
        }
    };
}

/// Declare `Variant = "symbol"` for all the variants of each enum.
macro_rules! constants {
    ($($type:ty, $what:literal { $($variant:ident = $name:literal),* $(,)? })*) => {$(
        impl Constant for $type {
            const NAMES: &[&str] = &[$($name),*];

            fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl Codec<$type> for Node {
            fn put(constant: &$type, rest: List) -> List {
                rest.cons(crate::lisp::symbol(constant.name()))
            }

            fn take(elements: &mut List) -> Result<$type> {
                atom(elements, $what, |value| <$type>::named(crate::lisp::symbol_name(value)?))
            }
        }
    )*};
}

/// Declare a struct as `(head FIELD... :key VALUE...)`. Unknown keys are ignored, and `sparse`
/// leaves out the keys whose value is nil.
macro_rules! structure {
    ($type:ident = $head:literal, $what:literal ($($field:ident: $codec:ty),*)
     $(sparse: $sparse:literal { $($key:literal $keyed:ident: $keyed_codec:ty,)* })?) => {
        impl Codec<$type> for Node {
            fn put(node: &$type, rest: List) -> List {
                let keys = List::NIL;
                $(let keys = put_properties!(keys, $sparse; $($key &node.$keyed => $keyed_codec,)*);)?
                headed($head, put_all!(keys; $(&node.$field => $codec,)*), rest)
            }

            fn take(elements: &mut List) -> Result<$type> {
                read_node(&next(elements, $what)?, $what, Surroundings::Node, |head, fields| {
                    if head != $head {
                        return Ok(None);
                    }
                    $(let $field = <$codec>::take(fields)?;)*
                    $(
                        let plist = std::mem::replace(fields, List::NIL);
                        $(let $keyed = property::<_, $keyed_codec>(&plist, $key)?;)*
                    )?
                    Ok(Some($type { $($field,)* $($($keyed,)*)? }))
                })
            }
        }
    };
}

macro_rules! put_properties {
    ($rest:expr, $sparse:expr;) => { $rest };
    ($rest:expr, $sparse:expr; $key:literal $value:expr => $codec:ty, $($others:tt)*) => {
        with_key($key, <$codec>::put($value, put_properties!($rest, $sparse; $($others)*)), $sparse)
    };
}

/// Put KEY before ELEMENTS, which start with its value.
pub(super) fn with_key(key: &str, elements: List, sparse: bool) -> List {
    if sparse && elements.first().is_nil() { elements.cdr() } else { elements.cons(symbol(key)) }
}

pub(super) use {constants, put_all, put_properties, structure, tagged};
