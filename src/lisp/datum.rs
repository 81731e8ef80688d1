//! A copy of a value that can go to another thread or into a store.

use serde::{Deserialize, Serialize};

use super::{Error, FromLisp, IntoLisp, ListExt, Record, Result, Set, Value, ValueExt};
use super::{make_record, poll, printer, symbol, symbol_name};

/// Plain data: no procedures, and nothing mutable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    Int(i64),
    Float(f64),
    String(String),
    Symbol(String),
    List(Vec<Datum>),
    Set(Vec<Datum>),
    /// The name of the record's type, and its fields.
    Record(String, Vec<(String, Datum)>),
}

impl Datum {
    pub fn from_value(value: &Value) -> Result<Datum> {
        poll()?;
        Ok(match value {
            Value::Int(number) => Datum::Int(*number),
            Value::Float(number) => Datum::Float(*number),
            Value::String(text) => Datum::String(text.clone()),
            Value::List(list) => Datum::List(list.items().map(|item| Datum::from_value(&item)).collect::<Result<_>>()?),
            _ => {
                if let Some(name) = symbol_name(value) {
                    Datum::Symbol(name.into())
                } else if let Some(set) = value.foreign::<Set>() {
                    Datum::Set(set.iter().map(Datum::from_value).collect::<Result<_>>()?)
                } else if let Some(record) = value.foreign::<Record>() {
                    let fields = record.fields().map(|(name, value)| Ok((name.into(), Datum::from_value(value)?)));
                    Datum::Record(record.type_name().into(), fields.collect::<Result<_>>()?)
                } else {
                    return Err(Error::new(format!("{} is not plain data", printer::brief(value))));
                }
            }
        })
    }

    /// The value in this thread's interpreter, which must know the record types.
    pub fn to_value(&self) -> Result<Value> {
        Ok(match self {
            Datum::Int(number) => Value::Int(*number),
            Datum::Float(number) => Value::Float(*number),
            Datum::String(text) => Value::String(text.clone()),
            Datum::Symbol(name) => symbol(name),
            Datum::List(items) => Value::List(items.iter().map(Datum::to_value).collect::<Result<_>>()?),
            Datum::Set(items) => items.iter().map(Datum::to_value).collect::<Result<Set>>()?.into_lisp(),
            Datum::Record(name, fields) => {
                let fields = fields.iter().map(|(field, datum)| Ok((field.as_str(), datum.to_value()?)));
                make_record(name, fields.collect::<Result<Vec<_>>>()?)?
            }
        })
    }
}

impl FromLisp<'_> for Datum {
    fn expected() -> String {
        "plain data (numbers, strings, symbols, lists, sets and records)".into()
    }

    fn from_lisp(value: &Value) -> Option<Datum> {
        Datum::from_value(value).ok()
    }
}
