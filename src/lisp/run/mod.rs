//! Evaluation of compiled code.
//!
//! Frames live on one vector of values. A primitive borrows its arguments from
//! there, so one that calls back into Lisp does so on another vector.

mod call;
mod control;
mod inline;
mod pattern;

use std::rc::Rc;

pub(super) use call::apply_closure;

use super::node::{Node, Shared};
use super::procedure::{Closure, Procedure};
use super::{IntoLisp, NIL, Result, Value, ValueExt};

struct Frame<'a> {
    stack: &'a mut Vec<Value>,
    base: usize,
    procedure: &'a Rc<Procedure>,
    closure: &'a Closure,
    /// The level of the loop to start again once the evaluation under way has returned, or 0.
    again: u32,
    /// The call to make in place of this one once its body has returned.
    tail_call: Option<TailCall>,
}

struct TailCall {
    procedure: Rc<Procedure>,
    index: usize,
    /// Where its arguments start on the stack.
    start: usize,
}

impl Frame<'_> {
    #[inline(always)]
    fn slot(&self, slot: usize) -> &Value {
        &self.stack[self.base + slot]
    }

    #[inline(always)]
    fn store(&mut self, slot: usize, value: Value) {
        std::mem::replace(&mut self.stack[self.base + slot], value).discard();
    }

    /// `eval`, without a call for the simplest nodes.
    #[inline(always)]
    fn value(&mut self, node: &Node) -> Result<Value> {
        match node {
            Node::Local(slot) => Ok(self.slot(*slot).copy()),
            Node::Call(call) => self.call(call),
            Node::Inline(operation, symbol, call) if symbol.intact.get() => self.inline(*operation, call),
            _ => self.eval(node),
        }
    }

    fn eval(&mut self, mut node: &Node) -> Result<Value> {
        loop {
            node = match node {
                Node::Constant(value) => return Ok(value.copy()),
                Node::Local(slot) => return Ok(self.slot(*slot).copy()),
                Node::Captured(index) => return Ok(self.closure.captures[*index].copy()),
                Node::Call(call) => return self.call(call),
                Node::Inline(operation, symbol, call) if symbol.intact.get() => {
                    return self.inline(*operation, call);
                }
                Node::Inline(_, _, call) => return self.call(call),
                Node::If(parts) => &parts[if self.test(&parts[0])? { 1 } else { 2 }],
                Node::Match(matching) => self.choose_clause(matching)?,
                Node::Sequence(statements, last) => {
                    for statement in statements {
                        self.perform(statement)?;
                    }
                    last
                }
                Node::And(tests, last) => {
                    for test in tests {
                        if !self.test(test)? {
                            return Ok(NIL);
                        }
                    }
                    last
                }
                Node::Or(choices, last) => {
                    for choice in choices {
                        let value = self.value(choice)?;
                        if !value.is_nil() {
                            return Ok(value);
                        }
                        value.discard();
                    }
                    last
                }
                Node::Matches(_) => return self.test(node).map(bool::into_lisp),
                Node::Global(symbol, line) => return symbol.get().map_err(|error| error.at(*line)),
                Node::Closure(recipe) => return self.make_closure(recipe),
                Node::Sibling(index) => return Ok(self.sibling(*index)),
                Node::Template(template) => return self.fill(template),
                Node::Unshare(variable) => return self.unshare(variable),
                Node::Store(..) => return self.perform(node).map(|()| NIL),
                Node::Default(slot, value) => return self.default(*slot, value),
                Node::Destructure(binding) => return self.destructure(binding),
                Node::SetLocal(slot, value) => return self.set_local(*slot, value),
                Node::SetShared(parts) => return self.set_shared(parts),
                Node::SetGlobal(assignment) => return self.set_global(assignment),
                Node::Define(define) => return self.define(define),
                Node::Parameterize(bindings, body) => return self.parameterize(bindings, body),
                Node::While(parts) => return self.repeat_while(parts),
                Node::Each(parts) => return self.each(&parts.0, &parts.1),
                Node::Loop(level, body) => return self.repeat(*level, body),
                Node::Again { level, first_slot, values } => return self.go_again(*level, *first_slot, values),
                Node::Block(slot, body) => return self.block(*slot, body),
                Node::Return(parts) => return self.return_from(parts),
                Node::Try(parts) => return self.attempt(&parts.0, &parts.1, &parts.2),
                Node::Protect(parts) => return self.protect(parts),
            };
        }
    }

    /// Evaluate `node` for its effect.
    #[inline(always)]
    fn perform(&mut self, node: &Node) -> Result<()> {
        if let Node::Store(slot, value) | Node::SetLocal(slot, value) = node {
            let value = self.value(value)?;
            self.store(*slot, value);
        } else {
            self.eval(node)?.discard();
        }
        Ok(())
    }

    /// Whether `node` is true, without making its value where that can be avoided.
    fn test(&mut self, node: &Node) -> Result<bool> {
        match node {
            Node::Local(slot) => Ok(!self.slot(*slot).is_nil()),
            Node::Inline(operation, symbol, call) if symbol.intact.get() => self.inline_test(*operation, call),
            Node::And(tests, last) | Node::Or(tests, last) => {
                let decisive = matches!(node, Node::Or(..));
                for test in tests {
                    if self.test(test)? == decisive {
                        return Ok(decisive);
                    }
                }
                self.test(last)
            }
            Node::Matches(parts) => {
                let value = self.value(&parts.0)?;
                self.bind(&parts.1, value)
            }
            _ => self.value(node).map(truth),
        }
    }

    #[inline(never)]
    fn unshare(&mut self, variable: &Node) -> Result<Value> {
        Ok(shared(&self.value(variable)?).0.borrow().copy())
    }
}

#[inline(always)]
fn truth(value: Value) -> bool {
    let truth = !value.is_nil();
    value.discard();
    truth
}

fn shared(variable: &Value) -> &Shared {
    variable.foreign().expect("the compiler shares a variable wherever it is bound")
}
