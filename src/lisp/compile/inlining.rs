//! Puts the body of a small library function in place of the library's calls of it. The call is
//! still made once the user has replaced the function.

use std::rc::Rc;

use super::scope::{Name, Place};
use super::{Compiler, FUNCTION_TAIL, Tail, sequence};
use crate::lisp::node::{Call, Callee, Inlined, Node};
use crate::lisp::{FromLisp, ListExt, Result, Symbol, Value, ValueExt, library, list, symbol_name};

/// A longer definition is not even read.
const LONGEST_TEXT: usize = 600;
const MOST_ATOMS: usize = 16;
const DEEPEST_INLINING: usize = 3;

/// The special forms that make no closure, assign nothing and name no loop.
const PLAIN_FORMS: &[&str] =
    &["and", "or", "if", "when", "unless", "cond", "case", "match", "matches?", "quote", "quasiquote", "unquote"];

/// A function that is one small expression.
pub(in crate::lisp) struct Small {
    required: Vec<Rc<Symbol>>,
    rest: Option<Rc<Symbol>>,
    body: Value,
}

impl Small {
    fn of(symbol: &Rc<Symbol>) -> Option<Small> {
        let entry =
            library::entry(symbol.name()).filter(|entry| entry.head == "defun" && entry.length() <= LONGEST_TEXT)?;
        let [_, _, parameters, Value::String(_), body] = &Vec::<Value>::from_lisp(&entry.read().ok()?.value)?[..]
        else {
            return None;
        };
        let mut required: Vec<Rc<Symbol>> =
            parameters.as_list()?.items().map(|name| Symbol::of(&name)).collect::<Option<_>>()?;
        let has_rest = matches!(&required[..], [.., mark, _] if matches!(mark.name(), "." | "&rest"));
        let rest = required.pop_if(|_| has_rest).inspect(|_| drop(required.pop()));
        let is_plain = !required.iter().any(|name| name.name().starts_with('&')) && size(body, symbol)? <= MOST_ATOMS;
        is_plain.then(|| Small { required, rest, body: body.clone() })
    }
}

/// The number of atoms in `form`; `None` if it mentions `function` or holds a form that is not plain.
fn size(form: &Value, function: &Rc<Symbol>) -> Option<usize> {
    let Value::List(parts) = form else { return (form.address() != Rc::as_ptr(function).addr()).then_some(1) };
    let head = parts.first();
    if symbol_name(&head) == Some("quote") {
        return Some(1);
    }
    if let Some(head) = head.foreign::<Symbol>()
        && (head.special.get().is_some() && !PLAIN_FORMS.contains(&head.name()) || library::defines_macro(head.name()))
    {
        return None;
    }
    parts.items().map(|part| size(&part, function)).sum()
}

impl Compiler<'_> {
    /// The call of `symbol` on `arguments` with its body in place, if it is small.
    pub(super) fn inlined(&mut self, symbol: &Rc<Symbol>, arguments: &[Value], tail: Tail) -> Result<Option<Node>> {
        let Some(small) = symbol.small.get_or_init(|| Small::of(symbol)) else { return Ok(None) };
        let fits = match arguments.get(small.required.len()..) {
            Some(others) if small.rest.is_some() => others.iter().all(|form| constant(form).is_some()),
            others => others.is_some_and(<[Value]>::is_empty),
        };
        if !fits || self.inlinings.len() == DEEPEST_INLINING {
            return Ok(None);
        }
        self.nested(|this| {
            let (stores, mut places) = this.places(arguments)?;
            let operands = places.iter().map(|place| this.place_node(Name::of(symbol), *place)).collect();
            let call = Call {
                callee: Callee::Global(symbol.clone()),
                arguments: operands,
                first_slot: this.nested(|this| Ok(this.reserve(arguments.len())))?,
                is_tail: tail == FUNCTION_TAIL,
                line: this.line,
            };
            places.truncate(small.required.len());
            places.push(this.constant_place(list(arguments[small.required.len()..].iter().filter_map(constant))));
            let first_visible = this.scope().variables.len();
            for (name, place) in small.required.iter().chain(&small.rest).zip(places) {
                this.declare_alias(Name::of(name), place);
            }
            this.inlinings.push(first_visible);
            let body = this.expression(&small.body, tail);
            this.inlinings.pop();
            Ok(Some(sequence(stores, Node::Inlined(Box::new(Inlined { symbol: symbol.clone(), body: body?, call })))))
        })
    }

    /// Where the value of each of `arguments` is to be found, and the statements that put it there.
    fn places(&mut self, arguments: &[Value]) -> Result<(Vec<Node>, Vec<Place>)> {
        let (mut stores, mut places) = (Vec::new(), Vec::new());
        for (slot, node) in self.operands(arguments)? {
            places.push(match node {
                Node::Local(slot) => Place::Slot(slot),
                Node::Captured(index) => Place::Captured(index),
                Node::Constant(value) => self.constant_place(value),
                node => {
                    stores.push(Node::Store(slot, node.into()));
                    Place::Slot(slot)
                }
            });
        }
        Ok((stores, places))
    }

    fn constant_place(&mut self, value: Value) -> Place {
        self.constants.push(value);
        Place::Constant(self.constants.len() - 1)
    }
}

/// The value of `form`, if it is quoted or stands for itself.
pub(super) fn constant(form: &Value) -> Option<Value> {
    match form {
        Value::List(parts) if !parts.is_empty() => super::quotation::marked(form, "quote"),
        _ => form.foreign::<Symbol>().is_none_or(Symbol::is_keyword).then(|| form.copy()),
    }
}
