//! The things that can be called.

use std::any::Any;
use std::rc::Rc;

use super::node::Lambda;
use super::record::RecordProcedure;
use super::{Arity, Error, FromLisp, Object, Primitive, Result, Symbol, Value, ValueExt, poll, printer, run};

pub(super) enum Procedure {
    Closure(Closure),
    Primitive(&'static Primitive),
    Record(RecordProcedure),
    /// A procedure, and its leading arguments.
    Partial(Rc<Procedure>, Box<[Value]>),
    Wrapped(Function, Box<dyn Wrapper>),
}

/// Rust code that takes the calls of a Lisp function, as a cache does.
pub(crate) trait Wrapper: Any {
    fn call(&self, function: &Function, arguments: &[&Value]) -> Result<Value>;
}

/// A lambda with copies of the variables that it uses. The functions of one
/// `labels` form a group with the same captures and reach each other by index,
/// so no closure ever holds a reference to itself.
pub(super) struct Closure {
    pub group: Rc<[Lambda]>,
    pub index: usize,
    pub captures: Box<[Value]>,
}

/// A Lisp procedure, for Rust to call.
#[derive(Clone)]
pub struct Function(pub(super) Rc<Procedure>);

impl Function {
    #[inline]
    pub fn call(&self, arguments: &[&Value]) -> Result<Value> {
        self.0.apply(arguments)
    }

    /// The procedure with its `leading` arguments filled in.
    pub fn partial(self, leading: &[&Value]) -> Value {
        Value::Foreign(Rc::new(Procedure::Partial(self.0, leading.iter().map(|value| value.copy()).collect())))
    }

    pub(crate) fn wrapped(self, wrapper: impl Wrapper) -> Function {
        Function(Rc::new(Procedure::Wrapped(self, Box::new(wrapper))))
    }

    pub(crate) fn wrapper<T: Wrapper>(&self) -> Option<&T> {
        match &*self.0 {
            Procedure::Wrapped(_, wrapper) => (&**wrapper as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    /// Whether the procedure returns true for `argument`.
    #[inline]
    pub fn accepts(&self, argument: &Value) -> Result<bool> {
        let answer = self.call(&[argument])?;
        let truth = !answer.is_nil();
        answer.discard();
        Ok(truth)
    }
}

/// Call the global function `name`, loading it from the library if need be.
pub fn call_global(name: &str, arguments: &[&Value]) -> Result<Value> {
    Symbol::intern(name).procedure()?.apply(arguments)
}

pub(super) struct Macro(pub Function);

impl Object for Macro {
    const NAME: &'static str = "macro";

    fn summary(&self) -> String {
        self.0.0.name().into()
    }
}

impl Procedure {
    #[inline]
    pub fn of(value: &Value) -> Option<Rc<Procedure>> {
        match value {
            Value::Foreign(object) => object.clone().downcast().ok(),
            _ => None,
        }
    }

    /// The procedure in `value`, which the program calls `name`.
    #[inline]
    pub fn named(value: &Value, name: &str) -> Result<Rc<Procedure>> {
        Procedure::of(value).ok_or_else(|| {
            Error::verbatim(match <&Macro>::from_lisp(value) {
                Some(_) => format!("{name} is a macro; define it before the code that uses it"),
                None => format!("{name} is {}, which is not a procedure", printer::brief(value)),
            })
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Procedure::Closure(closure) => &closure.group[closure.index].name,
            Procedure::Primitive(primitive) => primitive.name,
            Procedure::Record(procedure) => &procedure.name,
            Procedure::Partial(procedure, _) | Procedure::Wrapped(Function(procedure), _) => procedure.name(),
        }
    }

    pub fn arity(&self) -> Arity {
        match self {
            Procedure::Closure(closure) => closure.group[closure.index].arity,
            Procedure::Primitive(primitive) => primitive.arity,
            Procedure::Record(procedure) => procedure.arity(),
            Procedure::Partial(..) => Arity { least: 0, most: usize::MAX },
            Procedure::Wrapped(function, _) => function.0.arity(),
        }
    }

    #[inline(always)]
    pub fn apply(self: &Rc<Self>, arguments: &[&Value]) -> Result<Value> {
        match &**self {
            Procedure::Closure(closure) => run::apply_closure(self, closure, arguments),
            Procedure::Primitive(primitive) => primitive.apply(arguments),
            Procedure::Record(procedure) => procedure.apply(arguments),
            Procedure::Partial(procedure, leading) => procedure.apply_after(leading, arguments),
            Procedure::Wrapped(function, wrapper) => wrapper.call(function, arguments),
        }
    }

    #[inline(never)]
    fn apply_after(self: &Rc<Self>, leading: &[Value], others: &[&Value]) -> Result<Value> {
        poll()?;
        match (leading, others) {
            ([a], [b]) => self.apply(&[a, b]),
            ([a], [b, c]) => self.apply(&[a, b, c]),
            ([a, b], [c]) => self.apply(&[a, b, c]),
            _ => self.apply(&leading.iter().chain(others.iter().copied()).collect::<Vec<_>>()),
        }
    }
}
