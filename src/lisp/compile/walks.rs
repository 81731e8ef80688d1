//! Compiles the library's calls of `map` and its like as loops, with no closure and no call for an
//! element. If the user replaces one of these primitives, the library is compiled again without that.

use std::rc::Rc;

use super::inlining::constant;
use super::scope::{Kind, Name, Place};
use super::{Compiler, NOT_TAIL, expander, sequence};
use crate::lisp::node::{Gathering, Node, Walk};
use crate::lisp::{FromLisp, ListExt, Result, Symbol, Value, ValueExt, list, symbol_name};

const WALKS: &[(&str, Gathering)] = &[
    ("map", Gathering::Map),
    ("filter", Gathering::Select(true)),
    ("remove", Gathering::Select(false)),
    ("filter-map", Gathering::FilterMap),
    ("append-map", Gathering::AppendMap),
    ("any", Gathering::Any),
    ("every", Gathering::Every),
    ("find", Gathering::Find),
    ("count", Gathering::Count),
    ("for-each", Gathering::Nothing),
    ("fold", Gathering::Fold(0)),
];

/// Whether compiled code may take the global `name` to be the primitive, without checking.
pub(in crate::lisp) fn is_taken_for_granted(name: &str) -> bool {
    name == "partial" || WALKS.iter().any(|(walk, _)| *walk == name)
}

/// What is done for each element.
struct Visit {
    parameters: Vec<Value>,
    body: Vec<Value>,
}

fn is_target(form: &Value) -> bool {
    match symbol_name(form) {
        Some(name) => !name.starts_with(['&', '.']),
        None => form.as_list().is_some_and(|form| symbol_name(&form.first()) == Some("quasiquote")),
    }
}

impl Compiler<'_> {
    /// The call of `symbol` on `arguments` as a loop, if it walks over one list.
    pub(super) fn walk(&mut self, symbol: &Symbol, arguments: &[Value]) -> Result<Option<Node>> {
        let found = WALKS.iter().find(|(name, _)| *name == symbol.name()).filter(|_| symbol.intact.get());
        let (name, gathering, function, initial, items) = match (found, arguments) {
            (Some(&(name, Gathering::Fold(_))), [function, initial, items]) => {
                (name, Gathering::Fold(0), function, Some(initial), items)
            }
            (Some(&(name, gathering)), [function, items]) if name != "fold" => (name, gathering, function, None, items),
            _ => return Ok(None),
        };
        self.nested(|this| {
            let mut stores = Vec::new();
            let Visit { parameters, body } = this.visit(function, 1 + usize::from(initial.is_some()), &mut stores)?;
            let so_far = initial.map(|initial| this.keep(initial, &mut stores)).transpose()?;
            let items = this.value(items)?;
            let element = this.destructuring(&parameters[parameters.len() - 1], items)?;
            let (gathering, body) = match so_far {
                Some(slot) => {
                    let prologue = this.adopt_slot(&parameters[0], slot)?.into_iter().collect();
                    (Gathering::Fold(slot), Node::Store(slot, sequence(prologue, this.body(&body, NOT_TAIL)?).into()))
                }
                None => (gathering, this.body(&body, NOT_TAIL)?),
            };
            Ok(Some(sequence(stores, Node::Walk(Box::new(Walk { name, gathering, element, body })))))
        })
    }

    /// What `function` does with `count` arguments. What must be evaluated just once goes to `stores`.
    fn visit(&mut self, function: &Value, count: usize, stores: &mut Vec<Node>) -> Result<Visit> {
        let function = self.expanded_once(function)?;
        let parts = Vec::<Value>::from_lisp(&function).unwrap_or_default();
        let head = parts.first().and_then(Symbol::of).filter(|head| self.is_global(head));
        let (callee, leading) = match (head.as_ref().map(|head| (head.name(), head.intact.get())), &parts[..]) {
            (Some(("lambda", _)), [_, parameters, body @ ..])
                if let Some(parameters) = Vec::<Value>::from_lisp(parameters)
                    && parameters.len() == count
                    && parameters.iter().all(is_target) =>
            {
                return Ok(Visit { parameters, body: body.to_vec() });
            }
            (Some(("partial", true)), [_, callee, leading @ ..]) => (callee, leading),
            _ => (&function, &[][..]),
        };
        let is_named = Symbol::of(callee).is_some_and(|name| name.special.get().is_none() && self.is_steady(&name));
        let mut call = vec![if is_named { callee.copy() } else { self.kept_as_name(callee, stores)? }];
        for form in leading {
            let is_steady =
                constant(form).is_some() || Symbol::of(form).is_some_and(|name| self.is_fixed(Name::of(&name)));
            call.push(if is_steady { form.copy() } else { self.kept_as_name(form, stores)? });
        }
        let parameters: Vec<Value> = (0..count).map(|_| Symbol::hidden("element")).collect();
        call.extend(parameters.iter().cloned());
        Ok(Visit { parameters, body: vec![list(call)] })
    }

    fn is_global(&mut self, name: &Rc<Symbol>) -> bool {
        self.kind_of(Name::of(name)).is_none()
    }

    /// Whether `name` is the same function for each element.
    fn is_steady(&mut self, name: &Rc<Symbol>) -> bool {
        self.is_global(name) || self.is_fixed(Name::of(name))
    }

    /// `form`, or its expansion if it is a macro call such as `match-lambda`.
    fn expanded_once(&mut self, form: &Value) -> Result<Value> {
        if let Value::List(call) = form
            && let Some(head) = Symbol::of(&call.first()).filter(|head| self.is_global(head))
            && let Some(expander) = expander(&head)?
        {
            return self.expansion(&expander, call);
        }
        Ok(form.copy())
    }

    /// The slot that one more of `stores` puts the value of `form` in.
    fn keep(&mut self, form: &Value, stores: &mut Vec<Node>) -> Result<usize> {
        let value = self.value(form)?;
        let slot = self.reserve(1);
        stores.push(Node::Store(slot, value.into()));
        Ok(slot)
    }

    fn kept_as_name(&mut self, form: &Value, stores: &mut Vec<Node>) -> Result<Value> {
        let (slot, name) = (self.keep(form, stores)?, Symbol::hidden("function"));
        self.declare(Name::of(&self.name(&name)?), Place::Slot(slot), Kind::Unknown);
        Ok(name)
    }
}
