//! The mutable containers: tables and vectors.

use std::cell::RefCell;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::lists::{as_list, check_length};
use crate::lisp::{
    Error, FromLisp, Function, Key, List, ListExt, NIL, Object, Result, Sought, Value, ValueExt, primitive,
};

/// A map with structural keys that remembers the order of insertion.
pub(super) type Map<T> = IndexMap<Key, T, FxBuildHasher>;

#[derive(Default)]
struct Table(RefCell<Map<Value>>);

impl Object for Table {
    const NAME: &'static str = "table";

    fn summary(&self) -> String {
        format!("of {}", self.0.borrow().len())
    }
}

struct Vector(RefCell<Vec<Value>>);

impl Object for Vector {
    const NAME: &'static str = "vector";

    fn summary(&self) -> String {
        format!("of {}", self.0.borrow().len())
    }
}

primitive! {
    /// Return an empty table. Keys are compared with equal?, and kept in order of insertion.
    ///
    /// (table-count (make-table)) => 0
    "make-table" => fn() -> Result<Table> {
        Ok(Table::default())
    }

    /// Whether VALUE is a table.
    ///
    /// (table? (make-table)) => t
    "table?" => fn(value: &Value) -> Result<bool> {
        Ok(<&Table>::from_lisp(value).is_some())
    }

    /// Return a table of ENTRIES, each (key value). A later entry replaces an earlier one.
    ///
    /// (table-ref (list->table '(((a b) 1))) '(a b)) => 1
    "list->table" => fn(entries: Vec<(Value, Value)>) -> Result<Table> {
        Ok(Table(RefCell::new(entries.into_iter().map(|(key, value)| (Key(key), value)).collect())))
    }

    /// Return the entries of TABLE, each (key value).
    ///
    /// (table->list (list->table '((b 1) (a 2)))) => ((b 1) (a 2))
    "table->list" => fn(table: &Table) -> Result<Vec<(Value, Value)>> {
        Ok(table.0.borrow().iter().map(|(key, value)| (key.0.copy(), value.copy())).collect())
    }

    /// Return the value of KEY in TABLE, or DEFAULT.
    ///
    /// (table-ref (make-table) 'a 0) => 0
    "table-ref" => fn(table: &Table, key: &Value, default: Option<&Value>) -> Result<Option<Value>> {
        Ok(table.0.borrow().get(&Sought(key)).or(default).map(Value::copy))
    }

    /// Whether TABLE has an entry for KEY.
    ///
    /// (table-has? (list->table '((a nil))) 'a) => t
    "table-has?" => fn(table: &Table, key: &Value) -> Result<bool> {
        Ok(table.0.borrow().contains_key(&Sought(key)))
    }

    /// Give KEY the VALUE in TABLE, and return VALUE.
    ///
    /// (let ((h (make-table))) (table-set! h 'a 1) (table-ref h 'a)) => 1
    "table-set!" => fn(table: &Table, key: Value, value: Value) -> Result<Value> {
        table.0.borrow_mut().insert(Key(key), value.copy());
        Ok(value)
    }

    /// Remove the entry for KEY, and tell whether there was one.
    ///
    /// (let ((h (list->table '((a 1) (b 2))))) (table-remove! h 'a) (table-keys h)) => (b)
    "table-remove!" => fn(table: &Table, key: Value) -> Result<bool> {
        Ok(table.0.borrow_mut().shift_remove(&Key(key)).is_some())
    }

    /// Put VALUE in front of the list that KEY has in TABLE, and return the list.
    ///
    /// (let ((h (make-table))) (table-push! h 'a 1) (table-push! h 'a 2)) => (2 1)
    "table-push!" => fn(table: &Table, key: Value, value: Value) -> Result<List> {
        let mut entries = table.0.borrow_mut();
        let known = entries.entry(Key(key)).or_insert(NIL);
        let Value::List(old) = known else {
            let other = known.copy();
            // The message may print this very table.
            drop(entries);
            return as_list(&other, "the key's value").cloned();
        };
        let new = old.cons(value);
        *old = new.clone();
        Ok(new)
    }

    /// Return the value of KEY, first setting it to (COMPUTE) if TABLE has none.
    ///
    /// (table-ensure! (list->table '((a 1))) 'a (lambda () 2)) => 1
    "table-ensure!" => fn(table: &Table, key: Value, compute: Function) -> Result<Value> {
        let key = Key(key);
        if let Some(value) = table.0.borrow().get(&key) {
            return Ok(value.copy());
        }
        let value = compute.call(&[])?;
        table.0.borrow_mut().insert(key, value.copy());
        Ok(value)
    }

    /// Return the keys of TABLE, oldest first.
    ///
    /// (table-keys (list->table '((b 1) (a 2)))) => (b a)
    "table-keys" => fn(table: &Table) -> Result<List> {
        Ok(List::NIL.prepend(table.0.borrow().keys().map(|key| key.0.copy())))
    }

    /// Return the values of TABLE, in the order of its keys.
    ///
    /// (table-values (list->table '((b 1) (a 2)))) => (1 2)
    "table-values" => fn(table: &Table) -> Result<List> {
        Ok(List::NIL.prepend(table.0.borrow().values().map(Value::copy)))
    }

    /// Return the number of entries in TABLE.
    ///
    /// (table-count (list->table '((a 1) (a 2)))) => 1
    "table-count" => fn(table: &Table) -> Result<usize> {
        Ok(table.0.borrow().len())
    }

    /// Return a new table with the entries of TABLE.
    ///
    /// (let ((h (make-table))) (table-set! (table-copy h) 'a 1) (table-count h)) => 0
    "table-copy" => fn(table: &Table) -> Result<Table> {
        Ok(Table(table.0.clone()))
    }

    /// Return a vector of LENGTH copies of FILL.
    ///
    /// (vector->list (make-vector 2 0)) => (0 0)
    "make-vector" => fn(length: usize, fill: Option<Value>) -> Result<Vector> {
        check_length(length)?;
        Ok(Vector(RefCell::new(vec![fill.unwrap_or(NIL); length])))
    }

    /// Whether VALUE is a vector.
    ///
    /// (vector? '(1)) => nil
    "vector?" => fn(value: &Value) -> Result<bool> {
        Ok(<&Vector>::from_lisp(value).is_some())
    }

    /// Return a vector of the list ITEMS.
    ///
    /// (vector-length (list->vector '(a b))) => 2
    "list->vector" => fn(items: Vec<Value>) -> Result<Vector> {
        Ok(Vector(RefCell::new(items)))
    }

    /// Return the elements of VECTOR.
    ///
    /// (vector->list (list->vector '(a b))) => (a b)
    "vector->list" => fn(vector: &Vector) -> Result<List> {
        Ok(List::NIL.prepend(vector.0.borrow().iter().map(Value::copy)))
    }

    /// Return the number of elements in VECTOR.
    ///
    /// (vector-length (make-vector 3)) => 3
    "vector-length" => fn(vector: &Vector) -> Result<usize> {
        Ok(vector.0.borrow().len())
    }

    /// Return the element of VECTOR at INDEX, counting from 0.
    ///
    /// (vector-ref (list->vector '(a b)) 1) => b
    "vector-ref" => fn(vector: &Vector, index: usize) -> Result<Value> {
        let items = vector.0.borrow();
        items.get(index).map(Value::copy).ok_or_else(|| out_of_range(index, items.len()))
    }

    /// Put VALUE at INDEX of VECTOR, and return VALUE.
    ///
    /// (let ((v (make-vector 2))) (vector-set! v 1 'a) (vector->list v)) => (nil a)
    "vector-set!" => fn(vector: &Vector, index: usize, value: Value) -> Result<Value> {
        let mut items = vector.0.borrow_mut();
        let length = items.len();
        *items.get_mut(index).ok_or_else(|| out_of_range(index, length))? = value.copy();
        Ok(value)
    }
}

fn out_of_range(index: usize, length: usize) -> Error {
    Error::new(format!("index {index} is past the end of a vector of {length}"))
}
