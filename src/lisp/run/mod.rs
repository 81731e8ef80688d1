//! Evaluation of compiled code.
//!
//! A frame is a run of slots. The compiler gives the arguments of a call the slots after the
//! variables that are in use there, and the frame of the function called starts at those.

mod call;
mod control;
mod inline;
mod pattern;
mod slots;
mod walk;

use std::rc::Rc;

pub(super) use call::apply_closure;

use super::node::{Node, Shared};
use super::procedure::{Closure, Procedure};
use super::value::Held;
use super::{IntoLisp, NIL, Result, Value, ValueExt};

struct Frame<'a> {
    /// This frame's slots, and room for those of the calls that it makes.
    slots: &'a mut [Value],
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
    /// The slot of its first argument.
    start: usize,
    count: usize,
}

impl Frame<'_> {
    #[inline(always)]
    fn store(&mut self, slot: usize, value: Value) {
        std::mem::replace(&mut self.slots[slot], value).discard();
    }

    /// `eval`, without a call for the simplest nodes.
    #[inline(always)]
    fn value(&mut self, node: &Node) -> Result<Value> {
        match node {
            Node::Local(slot) => Ok(self.slots[*slot].copy()),
            Node::Call(call) => self.call(call),
            _ => self.eval(node),
        }
    }

    /// The value of `node` where it lies, if it need not be computed.
    #[inline(always)]
    fn in_place<'a>(&'a self, node: &'a Node) -> Option<&'a Value> {
        match node {
            Node::Local(slot) => Some(&self.slots[*slot]),
            Node::Constant(value) => Some(value),
            Node::Captured(index) => Some(&self.closure.captures[*index]),
            _ => None,
        }
    }

    /// The value of `node`, unless `operand` can borrow it where it lies.
    #[inline(always)]
    fn compute(&mut self, node: &Node) -> Result<Option<Held>> {
        match node {
            Node::Local(_) | Node::Constant(_) | Node::Captured(_) => Ok(None),
            _ => Ok(Some(Held::new(self.eval(node)?))),
        }
    }

    #[inline(always)]
    fn operand<'a>(&'a self, node: &'a Node, computed: &'a Option<Held>) -> &'a Value {
        match computed {
            Some(value) => value,
            None => self.in_place(node).unwrap_or(&Value::True),
        }
    }

    /// Every arm here is a jump or a call in tail position, which keeps this function's own cost low.
    fn eval(&mut self, node: &Node) -> Result<Value> {
        match node {
            Node::Constant(value) => copy(value),
            Node::Local(slot) => copy(&self.slots[*slot]),
            Node::Captured(index) => copy(&self.closure.captures[*index]),
            Node::Call(call) => self.call(call),
            Node::Inline(operation, symbol, call) if symbol.intact.get() => self.inline(*operation, call),
            Node::Primitive(primitive, symbol, call) if symbol.intact.get() => self.call_primitive(primitive, call),
            Node::Field(field, symbol, call) if symbol.intact.get() => self.field(field, call),
            Node::Member(tails, symbol, call) if symbol.intact.get() => self.member(tails, call),
            Node::Inline(_, _, call)
            | Node::Primitive(_, _, call)
            | Node::Field(_, _, call)
            | Node::Member(_, _, call) => self.call(call),
            Node::Inlined(inlined) if inlined.symbol.intact.get() => self.eval(&inlined.body),
            Node::Inlined(inlined) => self.call(&inlined.call),
            Node::If(_) | Node::Match(_) | Node::Sequence(..) | Node::And(..) | Node::Or(..) => self.choose(node),
            Node::Matches(_) => self.truth_value(node),
            Node::Global(symbol, line) => control::global(symbol, *line),
            Node::Closure(recipe) => self.make_closure(recipe),
            Node::Sibling(index) => self.sibling(*index),
            Node::Template(template) => self.fill(template),
            Node::Unshare(variable) => self.unshare(variable),
            Node::Store(..) => self.statement(node),
            Node::Default(slot, value) => self.default(*slot, value),
            Node::Destructure(binding) => self.destructure(binding),
            Node::SetLocal(slot, value) => self.set_local(*slot, value),
            Node::SetShared(parts) => self.set_shared(parts),
            Node::SetGlobal(assignment) => self.set_global(assignment),
            Node::Define(define) => self.define(define),
            Node::Parameterize(bindings, body) => self.parameterize(bindings, body),
            Node::While(parts) => self.repeat_while(parts),
            Node::Walk(walk) => self.walk(walk),
            Node::Loop(level, body) => self.repeat(*level, body),
            Node::Again(again) => self.go_again(again),
            Node::Block(slot, body) => self.block(*slot, body),
            Node::Return(parts) => self.return_from(parts),
            Node::Try(parts) => self.attempt(&parts.0, &parts.1, &parts.2),
            Node::Protect(parts) => self.protect(parts),
        }
    }

    /// Evaluate one of the nodes that end by evaluating a part of theirs.
    #[inline(never)]
    fn choose(&mut self, mut node: &Node) -> Result<Value> {
        loop {
            node = match node {
                Node::If(parts) => &parts[if self.test(&parts[0])? { 1 } else { 2 }],
                Node::Match(matching) => self.choose_clause(matching)?,
                Node::Sequence(statements, last) => {
                    self.perform_all(statements)?;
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
                        let value = self.eval(choice)?;
                        if !value.is_nil() {
                            return Ok(value);
                        }
                        std::mem::forget(value);
                    }
                    last
                }
                Node::Inlined(inlined) if inlined.symbol.intact.get() => &inlined.body,
                _ => return self.eval(node),
            };
        }
    }

    /// Evaluate `node` for its effect.
    #[inline(always)]
    fn perform(&mut self, node: &Node) -> Result<()> {
        if let Node::Store(slot, value) | Node::SetLocal(slot, value) = node {
            let value = self.eval(value)?;
            self.store(*slot, value);
        } else {
            self.eval(node)?.discard();
        }
        Ok(())
    }

    #[inline(always)]
    fn perform_all(&mut self, statements: &[Node]) -> Result<()> {
        for statement in statements {
            self.perform(statement)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn statement(&mut self, node: &Node) -> Result<Value> {
        self.perform(node).map(|()| NIL)
    }

    /// Whether `node` is true, without making its value where that can be avoided.
    fn test(&mut self, node: &Node) -> Result<bool> {
        match node {
            Node::Local(slot) => Ok(!self.slots[*slot].is_nil()),
            Node::Inline(operation, symbol, call) if symbol.intact.get() => self.inline_test(*operation, call),
            Node::Inlined(inlined) if inlined.symbol.intact.get() => self.test(&inlined.body),
            Node::And(..) | Node::Or(..) | Node::Sequence(..) | Node::Matches(_) => self.test_parts(node),
            _ => self.test_value(node),
        }
    }

    #[inline(never)]
    fn test_value(&mut self, node: &Node) -> Result<bool> {
        Ok(truth(self.eval(node)?))
    }

    #[inline(never)]
    fn test_parts(&mut self, node: &Node) -> Result<bool> {
        match node {
            Node::And(tests, last) | Node::Or(tests, last) => {
                let decisive = matches!(node, Node::Or(..));
                for test in tests {
                    if self.test(test)? == decisive {
                        return Ok(decisive);
                    }
                }
                self.test(last)
            }
            Node::Sequence(statements, last) => {
                self.perform_all(statements)?;
                self.test(last)
            }
            Node::Matches(parts) => {
                let value = self.value(&parts.0)?;
                self.bind(&parts.1, value)
            }
            _ => self.test_value(node),
        }
    }

    #[inline(never)]
    fn truth_value(&mut self, node: &Node) -> Result<Value> {
        self.test(node).map(bool::into_lisp)
    }

    #[inline(never)]
    fn unshare(&mut self, variable: &Node) -> Result<Value> {
        let computed = self.compute(variable)?;
        Ok(shared(self.operand(variable, &computed)).0.borrow().copy())
    }
}

#[inline(never)]
fn copy(value: &Value) -> Result<Value> {
    Ok(value.copy())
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
