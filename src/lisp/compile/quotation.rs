//! Quotation and quasiquotation.

use super::{Compiler, Tail};
use crate::lisp::node::{Node, Template};
use crate::lisp::{ListExt, Result, Value, ValueExt, list, poll, symbol_name};

/// The `x` of `(mark x)`.
pub(super) fn marked(form: &Value, mark: &str) -> Option<Value> {
    let list = form.as_list()?;
    let rest = list.cdr();
    (symbol_name(&list.first()) == Some(mark) && !rest.is_empty() && rest.cdr().is_empty()).then(|| rest.first())
}

/// The reader leaves the dot of `(a . b)` in the list, as a symbol.
pub(super) fn is_dot(form: &Value) -> bool {
    symbol_name(form) == Some(".")
}

impl Compiler<'_> {
    pub(super) fn quote(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        Ok(Node::Constant(arguments[0].clone()))
    }

    pub(super) fn quasiquote(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        self.template(&arguments[0], 0)
    }

    pub(super) fn stray_unquote(&mut self, _: &[Value], _: Tail) -> Result<Node> {
        Err(self.error("a comma needs a backquote around it"))
    }

    /// `depth` counts the backquotes entered within the outermost.
    fn template(&mut self, form: &Value, depth: usize) -> Result<Node> {
        poll()?;
        let Value::List(items) = form else {
            return Ok(Node::Constant(form.clone()));
        };
        let depth = match (marked(form, "unquote"), marked(form, "unquote-splicing"), depth) {
            (Some(inner), _, 0) => return self.value(&inner),
            (_, Some(_), 0) => return Err(self.error(",@ needs a list around it")),
            (Some(_), ..) | (_, Some(_), _) => depth - 1,
            _ => depth + usize::from(marked(form, "quasiquote").is_some()),
        };
        let items: Vec<Value> = items.items().collect();
        let (items, tail) = match &items[..] {
            [front @ .., dot, last] if depth == 0 && is_dot(dot) && last.as_list().is_some() => (front, Some(last)),
            all => (all, None),
        };
        let mut parts = Vec::new();
        for item in items {
            parts.push(match marked(item, "unquote-splicing").filter(|_| depth == 0) {
                Some(inner) => (self.value(&inner)?, true),
                None => (self.template(item, depth)?, false),
            });
        }
        if let Some(tail) = tail {
            parts.push((self.template(tail, depth)?, true));
        }
        let constants = parts.iter().map(|part| match part {
            (Node::Constant(value), false) => Some(value.clone()),
            _ => None,
        });
        Ok(match constants.collect::<Option<Vec<_>>>() {
            Some(values) => Node::Constant(list(values)),
            None => Node::Template(Box::new(Template { parts: parts.into(), line: self.line })),
        })
    }
}
