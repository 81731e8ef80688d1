//! Records, and the procedures that `defrecord` makes for them.

use std::cmp::Ordering;
use std::rc::Rc;

use super::procedure::Procedure;
use super::{Arity, Error, Function, IntoLisp, NIL, Result, Symbol, Value, ValueExt};
use super::{printer, symbol_name};

/// An immutable value with named fields.
pub struct Record {
    kind: Rc<RecordType>,
    values: Box<[Value]>,
}

pub(super) struct RecordType {
    pub name: String,
    pub constructor: Rc<Symbol>,
    /// The fields, as keywords.
    pub keywords: Vec<Value>,
    /// For each field, the procedure that computes its default.
    pub defaults: Vec<Option<Function>>,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Make,
    Test,
    Change,
    Get(usize),
}

/// The names that `(defrecord name (fields...))` defines.
pub(super) fn generated_names<'a>(name: &str, fields: impl Iterator<Item = &'a str>) -> Vec<(String, Role)> {
    let mut names = vec![
        (format!("make-{name}"), Role::Make),
        (format!("{name}?"), Role::Test),
        (format!("{name}-with"), Role::Change),
    ];
    names.extend(fields.enumerate().map(|(index, field)| (format!("{name}-{field}"), Role::Get(index))));
    names
}

impl Record {
    pub fn type_name(&self) -> &str {
        &self.kind.name
    }

    /// Each field's name and value.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.kind.field_names().zip(&self.values)
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub(super) fn keywords(&self) -> &[Value] {
        &self.kind.keywords
    }

    pub(super) fn constructor(&self) -> &Symbol {
        &self.kind.constructor
    }

    pub(super) fn has_type_of(&self, other: &Record) -> bool {
        Rc::ptr_eq(&self.kind, &other.kind)
    }

    pub(super) fn compare_types(&self, other: &Record) -> Ordering {
        let by_address = Rc::as_ptr(&self.kind).cmp(&Rc::as_ptr(&other.kind));
        if by_address.is_eq() { by_address } else { self.kind.name.cmp(&other.kind.name).then(by_address) }
    }
}

impl RecordType {
    #[inline(always)]
    pub fn instance<'a>(self: &Rc<Self>, value: &'a Value) -> Option<&'a Record> {
        value.foreign::<Record>().filter(|record| Rc::ptr_eq(&record.kind, self))
    }

    fn field_names(&self) -> impl Iterator<Item = &str> {
        self.keywords.iter().filter_map(symbol_name).map(|keyword| &keyword[1..])
    }

    /// The procedures, in the order of `generated_names`.
    pub fn procedures(self: &Rc<Self>) -> impl Iterator<Item = Value> {
        generated_names(&self.name, self.field_names()).into_iter().map(|(name, role)| {
            Value::Foreign(Rc::new(Procedure::Record(RecordProcedure { name, kind: self.clone(), role })))
        })
    }
}

/// The place of `keyword` among `keywords`, which is most often `guess`.
#[inline(always)]
pub(super) fn keyword_index(keywords: &[Value], keyword: &Value, guess: usize) -> Result<usize> {
    let is_it = |known: &Value| known.address() == keyword.address();
    if keywords.get(guess).is_some_and(is_it) {
        return Ok(guess);
    }
    keywords.iter().position(is_it).ok_or_else(|| unknown_keyword(keywords, keyword))
}

#[cold]
fn unknown_keyword(keywords: &[Value], keyword: &Value) -> Error {
    let known: Vec<_> = keywords.iter().filter_map(symbol_name).collect();
    Error::new(format!("unknown keyword {}; it takes {}", printer::brief(keyword), known.join(" ")))
}

pub(super) fn lone_keyword(keyword: &Value) -> Error {
    Error::new(format!("{} needs to be a keyword followed by a value", printer::brief(keyword)))
}

pub(super) struct RecordProcedure {
    pub name: String,
    pub kind: Rc<RecordType>,
    pub role: Role,
}

impl RecordProcedure {
    pub fn arity(&self) -> Arity {
        match self.role {
            Role::Make => Arity { least: 0, most: usize::MAX },
            Role::Change => Arity { least: 1, most: usize::MAX },
            Role::Test | Role::Get(_) => Arity { least: 1, most: 1 },
        }
    }

    #[inline]
    pub fn apply(&self, arguments: &[&Value]) -> Result<Value> {
        if let (Role::Get(index), [value]) = (self.role, arguments)
            && let Some(record) = self.kind.instance(value)
        {
            return Ok(record.values[index].copy());
        }
        self.apply_other(arguments).map_err(|error| error.signed(&self.name))
    }

    #[inline(never)]
    fn apply_other(&self, arguments: &[&Value]) -> Result<Value> {
        self.arity().check(arguments.len())?;
        match self.role {
            Role::Test => Ok(self.kind.instance(arguments[0]).is_some().into_lisp()),
            Role::Make => self.build(None, arguments),
            Role::Change | Role::Get(_) => match self.kind.instance(arguments[0]) {
                Some(record) => self.build(Some(record), &arguments[1..]),
                None => Err(Error::new(format!(
                    "argument 1 must be a record of type {}, got {}",
                    self.kind.name,
                    printer::brief(arguments[0])
                ))),
            },
        }
    }

    fn build(&self, original: Option<&Record>, mut pairs: &[&Value]) -> Result<Value> {
        let kind = &self.kind;
        // `False` is not a Lisp value, so it can mark the fields not given.
        let mut values: Box<[Value]> = kind.keywords.iter().map(|_| Value::False).collect();
        let mut next = 0;
        while let [keyword, value, later @ ..] = pairs {
            let index = keyword_index(&kind.keywords, keyword, next)?;
            std::mem::replace(&mut values[index], value.copy()).discard();
            (next, pairs) = (index + 1, later);
        }
        if let [keyword] = pairs {
            return Err(lone_keyword(keyword));
        }
        for (index, value) in values.iter_mut().enumerate() {
            if matches!(value, Value::False) {
                let given = match (original, &kind.defaults[index]) {
                    (Some(record), _) => record.values[index].copy(),
                    (None, Some(default)) => default.call(&[])?,
                    (None, None) => NIL,
                };
                std::mem::forget(std::mem::replace(value, given));
            }
        }
        Ok(Value::Foreign(Rc::new(Record { kind: kind.clone(), values })))
    }
}
