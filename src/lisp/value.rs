//! Cheap ways to look at, copy and drop rust_lisp's values.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::rc::Rc;

use super::{List, Value};

/// The empty list, which is also false.
pub const NIL: Value = Value::NIL;

/// The list of `items`.
pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Value::List(items.into_iter().collect())
}

/// What the host needs of a [`Value`].
pub trait ValueExt {
    fn is_nil(&self) -> bool;
    fn as_list(&self) -> Option<&List>;
    /// The Rust value inside a `Value::Foreign`.
    fn foreign<T: Any>(&self) -> Option<&T>;
    /// Where a `Value::Foreign` lives, which is its identity; 0 for all other values.
    fn address(&self) -> usize;
    /// `clone`, with the common cases inline.
    fn copy(&self) -> Value;
    /// `drop`, with the common cases inline.
    fn discard(self);
}

impl ValueExt for Value {
    #[inline(always)]
    fn is_nil(&self) -> bool {
        matches!(self, Value::List(List::NIL) | Value::False)
    }

    #[inline(always)]
    fn as_list(&self) -> Option<&List> {
        match self {
            Value::List(list) => Some(list),
            _ => None,
        }
    }

    #[inline(always)]
    fn foreign<T: Any>(&self) -> Option<&T> {
        match self {
            Value::Foreign(object) => object.downcast_ref(),
            _ => None,
        }
    }

    #[inline(always)]
    fn address(&self) -> usize {
        match self {
            Value::Foreign(object) => Rc::as_ptr(object).addr(),
            _ => 0,
        }
    }

    #[inline(always)]
    fn copy(&self) -> Value {
        #[inline(never)]
        fn other(value: &Value) -> Value {
            value.clone()
        }
        match self {
            Value::List(list) => Value::List(list.clone()),
            Value::Foreign(object) => Value::Foreign(object.clone()),
            Value::Int(number) => Value::Int(*number),
            _ => other(self),
        }
    }

    #[inline(always)]
    fn discard(self) {
        #[inline(never)]
        fn other(value: Value) {
            drop(value);
        }
        match self {
            Value::List(list) => drop(list),
            Value::Foreign(object) => drop(object),
            Value::Int(_) | Value::True | Value::False => std::mem::forget(self),
            _ => other(self),
        }
    }
}

/// A value that is dropped by `discard`.
pub struct Held(ManuallyDrop<Value>);

impl Held {
    #[inline(always)]
    pub fn new(value: Value) -> Held {
        Held(ManuallyDrop::new(value))
    }
}

impl Deref for Held {
    type Target = Value;

    #[inline(always)]
    fn deref(&self) -> &Value {
        &self.0
    }
}

impl Drop for Held {
    #[inline(always)]
    fn drop(&mut self) {
        std::mem::replace(&mut *self.0, NIL).discard();
    }
}

/// What the host needs of a [`List`].
pub trait ListExt {
    fn is_empty(&self) -> bool;
    /// The first element, or nil.
    fn first(&self) -> Value;
    /// `first`, for a value that is only looked at.
    #[inline(always)]
    fn head(&self) -> Held {
        Held::new(self.first())
    }
    fn items(&self) -> Items;
    /// `items`, for values that are only looked at.
    #[inline(always)]
    fn each(&self) -> HeldItems {
        HeldItems(self.items())
    }
    fn length(&self) -> usize;
    /// What is left after `count` elements.
    fn after(&self, count: usize) -> List;
    /// `front` followed by this list, which is shared.
    fn prepend(self, front: impl DoubleEndedIterator<Item = Value>) -> List;
    /// Where the first cell lives, which is the list's identity; 0 for nil.
    fn address(&self) -> usize;
}

impl ListExt for List {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        matches!(self, &List::NIL)
    }

    #[inline(always)]
    fn first(&self) -> Value {
        if self.is_empty() {
            return NIL;
        }
        match self.car() {
            Ok(value) => value,
            Err(_) => NIL,
        }
    }

    #[inline(always)]
    fn items(&self) -> Items {
        Items(self.clone())
    }

    fn length(&self) -> usize {
        let (mut rest, mut length) = (self.clone(), 0);
        while !rest.is_empty() {
            rest = rest.cdr();
            length += 1;
        }
        length
    }

    #[inline(always)]
    fn after(&self, count: usize) -> List {
        let mut rest = if count == 0 { self.clone() } else { self.cdr() };
        for _ in 1..count {
            if rest.is_empty() {
                break;
            }
            rest = rest.cdr();
        }
        rest
    }

    #[inline]
    fn prepend(self, front: impl DoubleEndedIterator<Item = Value>) -> List {
        front.rev().fold(self, |rest, item| rest.cons(item))
    }

    #[inline(always)]
    fn address(&self) -> usize {
        // rust_lisp hashes a list by writing the address of its first cell last.
        struct LastWord(usize);
        impl Hasher for LastWord {
            fn finish(&self) -> u64 {
                self.0 as u64
            }
            fn write(&mut self, _: &[u8]) {}
            #[inline(always)]
            fn write_usize(&mut self, word: usize) {
                self.0 = word;
            }
        }
        let mut last = LastWord(0);
        self.hash(&mut last);
        last.0
    }
}

/// The elements of a list.
#[derive(Clone)]
pub struct Items(List);

impl Items {
    #[inline(always)]
    pub fn of(list: List) -> Items {
        Items(list)
    }

    /// The next element, which stays the next until `advance` is called.
    #[inline(always)]
    pub fn peek(&self) -> Option<Value> {
        (!self.0.is_empty()).then(|| self.0.first())
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.0 = self.0.cdr();
    }

    /// The elements not yet visited.
    pub fn rest(&self) -> &List {
        &self.0
    }
}

/// The elements of a list, for values that are only looked at.
pub struct HeldItems(Items);

impl Iterator for HeldItems {
    type Item = Held;

    #[inline(always)]
    fn next(&mut self) -> Option<Held> {
        self.0.next().map(Held::new)
    }
}

impl Iterator for Items {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        if self.0.is_empty() {
            return None;
        }
        let item = self.0.first();
        self.0 = self.0.cdr();
        Some(item)
    }
}
