//! Immutable sets. An operation that changes nothing returns the set it was given.

use std::rc::Rc;

use crate::lisp::{FromLisp, IntoLisp, List, ListExt, Rest, Result, Set, Value, ValueExt, Values, primitive};

primitive! {
    /// Whether VALUE is a set.
    ///
    /// (set? empty-set) => t
    "set?" => fn(value: &Value) -> Result<bool> {
        Ok(value.foreign::<Set>().is_some())
    }

    /// Return the set of MEMBERS.
    ///
    /// (set->list (set-of 'b 'a 'b)) => (a b)
    "set-of" => fn(members: Values) -> Result<Set> {
        Ok(members.iter().map(|member| member.copy()).collect())
    }

    /// Return the set of the elements of LIST.
    ///
    /// (equal? (list->set '(2 1)) (set-of 1 2)) => t
    "list->set" => fn(list: &List) -> Result<Set> {
        Ok(list.items().collect())
    }

    /// Return the members of SET in compare order.
    ///
    /// (set->list (set-of "s" 'a 2)) => (2 a "s")
    "set->list" => fn(set: &Set) -> Result<List> {
        Ok(List::NIL.prepend(set.iter().map(Value::copy)))
    }

    /// Return the number of members of SET.
    ///
    /// (set-size (set-of 1 1)) => 1
    "set-size" => fn(set: &Set) -> Result<usize> {
        Ok(set.len())
    }

    /// Whether SET has no members.
    ///
    /// (set-empty? empty-set) => t
    "set-empty?" => fn(set: &Set) -> Result<bool> {
        Ok(set.is_empty())
    }

    /// Whether ITEM is in SET.
    ///
    /// (set-member? (set-of '(a 1)) '(a 1)) => t
    "set-member?" => fn(set: &Set, item: &Value) -> Result<bool> {
        Ok(set.contains(item))
    }

    /// Whether every member of A is in B.
    ///
    /// (set-subset? (set-of 1) (set-of 1 2)) => t
    "set-subset?" => fn(a: &Set, b: &Set) -> Result<bool> {
        Ok(a.is_subset(b))
    }

    /// Return SET with ITEM.
    ///
    /// (set->list (set-add (set-of 2) 1)) => (1 2)
    "set-add" => fn(set: Held, item: &Value) -> Result<Held> {
        Ok(set.update(|set| set.with(item)))
    }

    /// Return SET without ITEM.
    ///
    /// (set->list (set-remove (set-of 1 2) 1)) => (2)
    "set-remove" => fn(set: Held, item: &Value) -> Result<Held> {
        Ok(set.update(|set| set.without(item)))
    }

    /// Return the set of the members of all the SETS.
    ///
    /// (set->list (set-union (set-of 1) (set-of 3) (set-of 1 2))) => (1 2 3)
    "set-union" => fn(sets: Rest<Held>) -> Result<Held> {
        let union = sets.0.into_iter().reduce(|a, b| {
            let (larger, smaller) = if a.0.len() < b.0.len() { (b, a) } else { (a, b) };
            larger.update(|set| set.union(&smaller.0))
        });
        Ok(union.unwrap_or_default())
    }

    /// Return the members of SET that are in all the OTHERS.
    ///
    /// (set->list (set-intersection (set-of 1 2) (set-of 2 3))) => (2)
    "set-intersection" => fn(set: Held, others: Rest<&Set>) -> Result<Held> {
        Ok(others.0.iter().fold(set, |set, other| set.update(|set| set.select(other, true))))
    }

    /// Return the members of SET that are in none of the OTHERS.
    ///
    /// (set->list (set-difference (set-of 1 2) (set-of 2 3))) => (1)
    "set-difference" => fn(set: Held, others: Rest<&Set>) -> Result<Held> {
        Ok(others.0.iter().fold(set, |set, other| set.update(|set| set.select(other, false))))
    }
}

/// A set that can be returned without a copy.
#[derive(Default)]
struct Held(Rc<Set>);

impl Held {
    fn update(self, change: impl FnOnce(&Set) -> Option<Set>) -> Held {
        change(&self.0).map_or(self, |set| Held(Rc::new(set)))
    }
}

impl FromLisp<'_> for Held {
    fn expected() -> String {
        <&Set>::expected()
    }

    fn from_lisp(value: &Value) -> Option<Held> {
        let Value::Foreign(object) = value else {
            return None;
        };
        object.clone().downcast().ok().map(Held)
    }
}

impl IntoLisp for Held {
    fn into_lisp(self) -> Value {
        Value::Foreign(self.0)
    }
}
