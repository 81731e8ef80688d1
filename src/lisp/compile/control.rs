//! Conditionals, loops and non-local exits.

use super::scope::{Kind, Name, Place};
use super::{Compiler, NOT_TAIL, Tail};
use crate::lisp::node::{Gathering, Node, Walk};
use crate::lisp::{NIL, Result, Value, symbol_name};

pub(super) fn is_else(form: &Value) -> bool {
    matches!(symbol_name(form), Some("else" | "t"))
}

impl Compiler<'_> {
    fn branch(&mut self, test: &Value, then: &[Value], otherwise: &[Value], tail: Tail) -> Result<Node> {
        Ok(Node::If([self.value(test)?, self.body(then, tail)?, self.body(otherwise, tail)?].into()))
    }

    pub(super) fn if_(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        self.branch(&arguments[0], &arguments[1..2], &arguments[2..], tail)
    }

    pub(super) fn when(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        self.branch(&arguments[0], &arguments[1..], &[], tail)
    }

    pub(super) fn unless(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        self.branch(&arguments[0], &[], &arguments[1..], tail)
    }

    /// The first element of the clause `form`, and the others.
    pub(super) fn clause(&self, form: &Value) -> Result<(Value, Vec<Value>)> {
        let mut parts = self.elements(form, "a clause")?;
        if parts.is_empty() {
            return Err(self.expected("a clause", form));
        }
        Ok((parts.remove(0), parts))
    }

    pub(super) fn cond(&mut self, clauses: &[Value], tail: Tail) -> Result<Node> {
        let Some((clause, later)) = clauses.split_first() else {
            return Ok(Node::Constant(NIL));
        };
        let (test, body) = self.clause(clause)?;
        Ok(if is_else(&test) && later.is_empty() && !body.is_empty() {
            self.body(&body, tail)?
        } else if body.is_empty() {
            Node::Or([self.value(&test)?].into(), self.cond(later, tail)?.into())
        } else {
            Node::If([self.value(&test)?, self.body(&body, tail)?, self.cond(later, tail)?].into())
        })
    }

    pub(super) fn and(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        let (last, others) = arguments.split_last().unwrap_or((&Value::True, &[]));
        Ok(Node::And(self.values(others)?.into(), self.expression(last, tail)?.into()))
    }

    pub(super) fn or(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        let (others, last) = arguments.split_at(arguments.len().saturating_sub(1));
        Ok(Node::Or(self.values(others)?.into(), self.body(last, tail)?.into()))
    }

    pub(super) fn while_(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        Ok(Node::While([self.value(&arguments[0])?, self.body(&arguments[1..], NOT_TAIL)?].into()))
    }

    pub(super) fn dolist(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let (target, items) = self.pair(&arguments[0], "(NAME LIST)")?;
        let items = self.value(&items)?;
        self.nested(|this| {
            let (element, body) = (this.destructuring(&target, items)?, this.body(&arguments[1..], NOT_TAIL)?);
            Ok(Node::Walk(Box::new(Walk { name: "dolist", gathering: Gathering::Nothing, element, body })))
        })
    }

    pub(super) fn block(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let name = Name::of_block(&self.name(&arguments[0])?);
        self.nested(|this| {
            let slot = this.reserve(1);
            this.declare(name, Place::Slot(slot), Kind::Unknown);
            Ok(Node::Block(slot, this.body(&arguments[1..], NOT_TAIL)?.into()))
        })
    }

    pub(super) fn return_from(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let symbol = self.name(&arguments[0])?;
        let name = Name::of_block(&symbol);
        let block =
            self.resolve(name).ok_or_else(|| self.error(format!("there is no block named {} here", symbol.name())))?;
        Ok(Node::Return([self.place_node(name, block.place), self.body(&arguments[1..], NOT_TAIL)?].into()))
    }

    pub(super) fn try_(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        const SHAPE: &str = "a last clause (catch NAME HANDLER...)";
        let (body, clause) = arguments.split_at(arguments.len() - 1);
        match &self.elements(&clause[0], SHAPE)?[..] {
            [head, variable, handler @ ..] if symbol_name(head) == Some("catch") => {
                let body = self.body(body, NOT_TAIL)?;
                self.nested(|this| Ok(Node::Try(Box::new((body, this.target(variable)?, this.body(handler, tail)?)))))
            }
            _ => Err(self.expected(SHAPE, &clause[0])),
        }
    }

    pub(super) fn unwind_protect(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        Ok(Node::Protect([self.value(&arguments[0])?, self.body(&arguments[1..], NOT_TAIL)?].into()))
    }
}
