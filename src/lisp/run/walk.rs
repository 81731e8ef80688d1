//! Loops over a list: `dolist`, and `map` and its like where the compiler has put them in place.

use super::Frame;
use super::slots::take;
use crate::lisp::node::{Gathering, Walk};
use crate::lisp::steps::step;
use crate::lisp::value::Items;
use crate::lisp::{Error, List, ListExt, NIL, Result, Value, ValueExt, printer};

#[cold]
fn not_a_list(walk: &Walk, what: &str, value: &Value) -> Error {
    Error::misfit(format!("{}: {what}, got {}", walk.name, printer::brief(value))).at(walk.element.line)
}

/// A list in the making.
#[derive(Default)]
struct Gathered {
    front: Vec<Value>,
    /// Most lists are short, and one of a single element needs no vector.
    last: Option<Value>,
}

impl Gathered {
    #[inline(always)]
    fn push(&mut self, value: Value) {
        if let Some(earlier) = self.last.replace(value) {
            self.front.push(earlier);
        }
    }

    fn before(self, tail: List) -> Value {
        let Some(last) = self.last else { return Value::List(tail) };
        Value::List(tail.cons(last).prepend(self.front.into_iter()))
    }
}

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn walk(&mut self, walk: &Walk) -> Result<Value> {
        let items = match self.value(&walk.element.value)? {
            Value::List(list) => Items::of(list),
            other => return Err(not_a_list(walk, "needs a list", &other)),
        };
        match walk.gathering {
            Gathering::Nothing | Gathering::Fold(_) => self.for_each(walk, items),
            Gathering::Any | Gathering::Every | Gathering::Find | Gathering::Count => self.search(walk, items),
            _ if items.rest().is_empty() => Ok(NIL),
            _ => self.gather(walk, items),
        }
    }

    #[inline(always)]
    fn enter(&mut self, walk: &Walk, item: Value) -> Result<()> {
        step()?;
        self.bind_or_fail(&walk.element, item)
    }

    #[inline(never)]
    fn for_each(&mut self, walk: &Walk, items: Items) -> Result<Value> {
        for item in items {
            self.enter(walk, item)?;
            self.perform(&walk.body)?;
        }
        Ok(if let Gathering::Fold(slot) = walk.gathering { take(&mut self.slots[slot]) } else { NIL })
    }

    #[inline(never)]
    fn search(&mut self, walk: &Walk, mut items: Items) -> Result<Value> {
        let mut count = 0;
        while let Some(item) = items.peek() {
            self.enter(walk, item)?;
            if walk.gathering == Gathering::Any {
                let value = self.eval(&walk.body)?;
                if !value.is_nil() {
                    return Ok(value);
                }
                std::mem::forget(value);
            } else {
                match (walk.gathering, self.test(&walk.body)?) {
                    (Gathering::Every, false) => return Ok(NIL),
                    (Gathering::Find, true) => return Ok(items.rest().first()),
                    (_, found) => count += i64::from(found),
                }
            }
            items.advance();
        }
        Ok(match walk.gathering {
            Gathering::Every => Value::True,
            Gathering::Count => Value::Int(count),
            _ => NIL,
        })
    }

    #[inline(never)]
    fn gather(&mut self, walk: &Walk, mut items: Items) -> Result<Value> {
        let (mut gathered, mut tail) = (Gathered::default(), List::NIL);
        while let Some(item) = items.peek() {
            self.enter(walk, item)?;
            if let Gathering::Select(wanted) = walk.gathering {
                if self.test(&walk.body)? == wanted {
                    gathered.push(items.rest().first());
                }
            } else {
                match (walk.gathering, self.eval(&walk.body)?) {
                    (Gathering::Map, value) => gathered.push(value),
                    (_, value) if value.is_nil() => std::mem::forget(value),
                    (Gathering::FilterMap, value) => gathered.push(value),
                    (_, Value::List(list)) => {
                        Items::of(std::mem::replace(&mut tail, list)).for_each(|item| gathered.push(item));
                    }
                    (_, other) => return Err(not_a_list(walk, "the function's value must be a list", &other)),
                }
            }
            items.advance();
        }
        Ok(gathered.before(tail))
    }
}
