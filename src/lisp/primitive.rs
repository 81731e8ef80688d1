//! The `primitive!` macro, which makes Rust functions into Lisp ones.

use std::fmt;

use super::{Error, FromLisp, Result, Value, ValueExt, printer};

/// Declare a file's primitives, as its constant `PRIMITIVES`.
///
/// Each has a doc comment, whose `EXPR => VALUE` lines the tests run, a name, and
/// a function. Parameters are [`FromLisp`] types, then `Option`s of them, then
/// perhaps a [`Rest`] or [`Values`]. The result is a `Result` of an `IntoLisp` type.
macro_rules! primitive {
    ($(
        $(#[doc = $doc:literal])+
        $name:literal => fn($($parameter:ident: $type:ty),* $(,)?) -> $result:ty $body:block
    )*) => {
        pub(crate) const PRIMITIVES: &[$crate::lisp::Primitive] = &[$(
            $crate::lisp::Primitive {
                name: $name,
                file: file!(),
                doc: concat!($($doc, "\n"),+),
                parameters: &[$((stringify!($parameter), <$type as $crate::lisp::Parameter>::ARITY)),*],
                arity: $crate::lisp::Arity::total(&[$(<$type as $crate::lisp::Parameter>::ARITY),*]),
                function: |_arguments| {
                    #[inline(always)]
                    fn function($($parameter: $type),*) -> $result $body
                    let mut _position = 0;
                    function($({
                        _position += 1;
                        $crate::lisp::Parameter::take(_arguments, _position - 1, stringify!($parameter))?
                    }),*)
                    .map($crate::lisp::IntoLisp::into_lisp)
                },
            }
        ),*];
    };
}
pub(crate) use primitive;

pub(crate) struct Primitive {
    pub name: &'static str,
    pub file: &'static str,
    pub doc: &'static str,
    pub parameters: &'static [(&'static str, Arity)],
    pub arity: Arity,
    pub function: fn(&[&Value]) -> Result<Value>,
}

impl Primitive {
    #[inline(always)]
    pub(super) fn apply(&self, arguments: &[&Value]) -> Result<Value> {
        self.arity.check(arguments.len()).map_err(|error| error.signed(self.name))?;
        (self.function)(arguments).map_err(|error| error.signed(self.name))
    }
}

/// How many arguments are accepted.
#[derive(Clone, Copy)]
pub(crate) struct Arity {
    pub least: usize,
    pub most: usize,
}

impl Arity {
    pub const fn total(parts: &[Arity]) -> Arity {
        let [first, others @ ..] = parts else {
            return Arity { least: 0, most: 0 };
        };
        let others = Arity::total(others);
        Arity { least: first.least + others.least, most: first.most.saturating_add(others.most) }
    }

    #[inline(always)]
    pub(super) fn allows(self, count: usize) -> bool {
        self.least <= count && count <= self.most
    }

    #[inline(always)]
    pub(super) fn check(self, count: usize) -> Result<()> {
        if !self.allows(count) {
            return Err(self.refuse(count));
        }
        Ok(())
    }

    #[cold]
    fn refuse(self, count: usize) -> Error {
        Error::new(format!("takes {self}, got {count}"))
    }
}

impl fmt::Display for Arity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Arity { least, most } = *self;
        let noun = if least == 1 { "argument" } else { "arguments" };
        match most {
            usize::MAX => write!(out, "at least {least} {noun}"),
            _ if most == least => write!(out, "{least} {noun}"),
            _ => write!(out, "{least} to {most} arguments"),
        }
    }
}

/// All the remaining arguments, converted.
pub struct Rest<T>(pub Vec<T>);

/// All the remaining arguments, as they are.
pub type Values<'a> = &'a [&'a Value];

pub(crate) trait Parameter<'a>: Sized {
    const ARITY: Arity;
    fn take(arguments: Values<'a>, index: usize, name: &str) -> Result<Self>;
}

#[cold]
fn mismatch(index: usize, name: &str, expected: fn() -> String, got: &Value) -> Error {
    let (position, name) = (index + 1, name.replace('_', "-"));
    Error::new(format!("argument {position} ({name}) must be {}, got {}", expected(), printer::brief(got)))
}

impl<'a, T: FromLisp<'a>> Parameter<'a> for T {
    const ARITY: Arity = Arity { least: 1, most: 1 };

    #[inline(always)]
    fn take(arguments: Values<'a>, index: usize, name: &str) -> Result<T> {
        let value = arguments[index];
        T::from_lisp(value).ok_or_else(|| mismatch(index, name, T::expected, value))
    }
}

/// An argument that may be left out, or given as nil where nil is not a `T`.
impl<'a, T: FromLisp<'a>> Parameter<'a> for Option<T> {
    const ARITY: Arity = Arity { least: 0, most: 1 };

    #[inline]
    fn take(arguments: Values<'a>, index: usize, name: &str) -> Result<Self> {
        match arguments.get(index) {
            None => Ok(None),
            Some(value) if value.is_nil() => Ok(T::from_lisp(value)),
            Some(_) => T::take(arguments, index, name).map(Some),
        }
    }
}

impl<'a, T: FromLisp<'a>> Parameter<'a> for Rest<T> {
    const ARITY: Arity = Arity { least: 0, most: usize::MAX };

    #[inline]
    fn take(arguments: Values<'a>, index: usize, name: &str) -> Result<Self> {
        let mut each = Vec::with_capacity(arguments.len().saturating_sub(index));
        for index in index..arguments.len() {
            each.push(T::take(arguments, index, name)?);
        }
        Ok(Rest(each))
    }
}

impl<'a> Parameter<'a> for Values<'a> {
    const ARITY: Arity = Arity { least: 0, most: usize::MAX };

    #[inline(always)]
    fn take(arguments: Values<'a>, index: usize, _: &str) -> Result<Self> {
        Ok(arguments.get(index..).unwrap_or_default())
    }
}
