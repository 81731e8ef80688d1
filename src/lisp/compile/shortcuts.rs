//! Calls of primitives and accessors that need no look-up, for as long as the global keeps its value.

use std::rc::Rc;

use crate::lisp::node::{Call, Field, Node, Operation, Tails};
use crate::lisp::procedure::Procedure;
use crate::lisp::record::{RecordProcedure, Role};
use crate::lisp::{List, ListExt, Symbol, Value, library};

/// The quickest node for `call`, which is of the global `symbol`.
pub(super) fn shortcut(symbol: Rc<Symbol>, call: Box<Call>) -> Node {
    if !symbol.is_users && library::entry(symbol.name()).is_some_and(|entry| entry.head == "defrecord") {
        // If the record does not load, the call will say so.
        let _ = symbol.value();
    }
    let count = call.arguments.len();
    match symbol.original_procedure().map(|procedure| &**procedure) {
        Some(Procedure::Record(RecordProcedure { kind, role: Role::Get(index), .. })) if count == 1 => {
            Node::Field(Box::new(Field { kind: kind.clone(), index: *index }), symbol, call)
        }
        Some(&Procedure::Primitive(primitive)) if primitive.arity.allows(count) => {
            match (operation(primitive.name, count), &*call.arguments) {
                (Some(operation), _) => Node::Inline(operation, symbol, call),
                (_, [_, Node::Constant(Value::List(items))])
                    if primitive.name == "member"
                        && let Some(tails) = tails_by_symbol(items) =>
                {
                    Node::Member(tails, symbol, call)
                }
                _ => Node::Primitive(primitive, symbol, call),
            }
        }
        _ => Node::Call(call),
    }
}

/// Each element of `items` and the list from there on, if all are symbols.
fn tails_by_symbol(items: &List) -> Option<Tails> {
    items.items().enumerate().map(|(index, item)| Some((Symbol::of(&item)?, items.after(index)))).collect()
}

fn operation(name: &str, arguments: usize) -> Option<Operation> {
    Some(match (name, arguments) {
        ("not" | "null?", 1) => Operation::Not,
        ("pair?", 1) => Operation::IsPair,
        ("integer?", 1) => Operation::IsInteger,
        ("car" | "first", 1) => Operation::Element(0),
        ("cadr" | "second", 1) => Operation::Element(1),
        ("third", 1) => Operation::Element(2),
        ("fourth", 1) => Operation::Element(3),
        ("cdr" | "rest", 1) => Operation::Drop(1),
        ("cddr", 1) => Operation::Drop(2),
        ("+", 2) => Operation::Add,
        ("-", 2) => Operation::Subtract,
        ("<", 2) => Operation::Less,
        ("<=", 2) => Operation::AtMost,
        (">", 2) => Operation::Greater,
        (">=", 2) => Operation::AtLeast,
        ("=", 2) => Operation::SameNumber,
        ("eq?", 2) => Operation::Identical,
        ("equal?", 2) => Operation::Equal,
        ("cons", 2) => Operation::Cons,
        _ => return None,
    })
}
