//! Equality, order and the kinds of value.

use crate::lisp::{FromLisp, Function, ListExt, Record, Result, Symbol, Value, ValueExt};
use crate::lisp::{compare, equal, identical, primitive, symbol_name};

primitive! {
    /// Whether A and B are the same symbol, number, string, list cell or object.
    ///
    /// (eq? 'a 'a) => t
    /// (eq? (list 1) (list 1)) => nil
    "eq?" => fn(a: &Value, b: &Value) -> Result<bool> {
        Ok(identical(a, b))
    }

    /// Whether A and B are eq?, or lists, sets or records with equal contents.
    ///
    /// (equal? (list 1 "a") (list 1 "a")) => t
    /// (equal? 1 1.0) => nil
    "equal?" => fn(a: &Value, b: &Value) -> Result<bool> {
        Ok(equal(a, b))
    }

    /// Return -1, 0 or 1 as A comes before, with or after B. Numbers come first, then symbols
    /// by name, strings, lists, sets and records.
    ///
    /// (compare '(a 2) '(a 10)) => -1
    "compare" => fn(a: &Value, b: &Value) -> Result<i64> {
        Ok(compare(a, b) as i64)
    }

    /// Whether VALUE is false, that is, nil.
    ///
    /// (not 0) => nil
    "not" => fn(value: &Value) -> Result<bool> {
        Ok(value.is_nil())
    }

    /// Whether VALUE is the empty list.
    ///
    /// (null? '()) => t
    "null?" => fn(value: &Value) -> Result<bool> {
        Ok(value.is_nil())
    }

    /// Whether VALUE is a list with at least one element.
    ///
    /// (pair? nil) => nil
    "pair?" => fn(value: &Value) -> Result<bool> {
        Ok(value.as_list().is_some_and(|list| !list.is_empty()))
    }

    /// Whether VALUE is a list, empty or not.
    ///
    /// (list? nil) => t
    "list?" => fn(value: &Value) -> Result<bool> {
        Ok(value.as_list().is_some())
    }

    /// Whether VALUE is a symbol. Keywords and t are; nil is not.
    ///
    /// (map symbol? '(a t :k nil)) => (t t t nil)
    "symbol?" => fn(value: &Value) -> Result<bool> {
        Ok(symbol_name(value).is_some())
    }

    /// Whether VALUE is a symbol that starts with a colon.
    ///
    /// (keyword? :k) => t
    "keyword?" => fn(value: &Value) -> Result<bool> {
        Ok(value.foreign().is_some_and(Symbol::is_keyword))
    }

    /// Whether VALUE is a string.
    ///
    /// (string? "a") => t
    "string?" => fn(value: &Value) -> Result<bool> {
        Ok(matches!(value, Value::String(_)))
    }

    /// Whether VALUE is an integer.
    ///
    /// (integer? 1.0) => nil
    "integer?" => fn(value: &Value) -> Result<bool> {
        Ok(matches!(value, Value::Int(_)))
    }

    /// Whether VALUE is a floating-point number.
    ///
    /// (float? 1.0) => t
    "float?" => fn(value: &Value) -> Result<bool> {
        Ok(matches!(value, Value::Float(_)))
    }

    /// Whether VALUE is an integer or a float.
    ///
    /// (number? 1.5) => t
    "number?" => fn(value: &Value) -> Result<bool> {
        Ok(matches!(value, Value::Int(_) | Value::Float(_)))
    }

    /// Whether VALUE can be called.
    ///
    /// (procedure? car) => t
    "procedure?" => fn(value: &Value) -> Result<bool> {
        Ok(Function::from_lisp(value).is_some())
    }

    /// Whether VALUE is a record of any type.
    ///
    /// (record? '(a)) => nil
    "record?" => fn(value: &Value) -> Result<bool> {
        Ok(value.foreign::<Record>().is_some())
    }

    /// Return VALUE.
    ///
    /// (identity 1) => 1
    "identity" => fn(value: Value) -> Result<Value> {
        Ok(value)
    }
}
