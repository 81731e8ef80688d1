//! The unknowns of symbolic values, `(unknown DEPTH ...)`, and their instances in a second
//! iteration, `(other DEPTH ...)`. See lisp-lib/values/terms.lisp.

use super::trees::{map_sharing, search};
use crate::lisp::{ListExt, Result, Value, ValueExt, identical, primitive, symbol};

primitive! {
    /// Whether the value or system TREE may differ between the iterations of a loop at DEPTH.
    "varies?" => fn(depth: i64, tree: &Value) -> Result<bool> {
        let heads = Heads::new();
        search(tree, &mut |part| heads.varies(part, depth))
    }

    /// Return the value or system TREE as it is in a second iteration of the loop at DEPTH.
    "other-instance" => fn(depth: i64, tree: &Value) -> Result<Value> {
        Heads::new().other_instance(tree, depth)
    }
}

struct Heads {
    unknown: Value,
    other: Value,
}

impl Heads {
    fn new() -> Heads {
        Heads { unknown: symbol("unknown"), other: symbol("other") }
    }

    fn varies(&self, part: &Value, depth: i64) -> bool {
        part.as_list().is_some_and(|list| {
            let head = list.first();
            (identical(&head, &self.unknown) || identical(&head, &self.other))
                && matches!(list.after(1).first(), Value::Int(own) if own >= depth)
        })
    }

    fn other_instance(&self, tree: &Value, depth: i64) -> Result<Value> {
        match tree {
            Value::List(list) if self.varies(tree, depth) => Ok(Value::List(list.after(1).cons(self.other.copy()))),
            Value::List(list) => map_sharing(list, |item| self.other_instance(item, depth)),
            _ => Ok(tree.copy()),
        }
    }
}
