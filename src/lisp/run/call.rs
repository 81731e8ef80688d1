//! Calls, tail calls and the making of closures.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Frame, TailCall};
use crate::lisp::node::{Call, Callee, Lambda, MakeClosure, Node};
use crate::lisp::procedure::{Closure, Procedure};
use crate::lisp::record::{keyword_index, lone_keyword};
use crate::lisp::steps::step;
use crate::lisp::{List, ListExt, NIL, Result, Value, ValueExt, profile};

thread_local! {
    static SPARE_STACKS: RefCell<Vec<Vec<Value>>> = const { RefCell::new(Vec::new()) };
}

/// Call a closure from Rust.
pub(in crate::lisp) fn apply_closure(
    procedure: &Rc<Procedure>,
    closure: &Closure,
    arguments: &[&Value],
) -> Result<Value> {
    let mut stack = SPARE_STACKS.with_borrow_mut(Vec::pop).unwrap_or_default();
    for argument in arguments {
        stack.push(argument.copy());
    }
    let result = match arrange_arguments(&closure.group[closure.index], &mut stack, 0) {
        Ok(()) => run(procedure, closure.index, &mut stack, 0),
        Err(error) => Err(error),
    };
    truncate(&mut stack, 0);
    SPARE_STACKS.with_borrow_mut(|spare| spare.push(stack));
    result
}

#[inline(always)]
pub(super) fn truncate(stack: &mut Vec<Value>, length: usize) {
    while stack.len() > length {
        if let Some(value) = stack.pop() {
            value.discard();
        }
    }
}

/// Run a function of a closure's group, and the calls it ends in, on the arguments from `base` up.
#[inline(always)]
fn run(procedure: &Rc<Procedure>, index: usize, stack: &mut Vec<Value>, base: usize) -> Result<Value> {
    let mut next = None;
    let result = run_body(procedure, index, stack, base, &mut next);
    match next {
        None => result,
        Some(call) => run_tail_calls(call, stack, base),
    }
}

#[inline(never)]
fn run_tail_calls(mut call: TailCall, stack: &mut Vec<Value>, base: usize) -> Result<Value> {
    loop {
        let count = stack.len() - call.start;
        for offset in 0..count {
            stack.swap(base + offset, call.start + offset);
        }
        truncate(stack, base + count);
        let mut next = None;
        let result = run_body(&call.procedure, call.index, stack, base, &mut next);
        match next {
            None => return result,
            Some(next) => call = next,
        }
    }
}

#[inline(always)]
fn run_body(
    procedure: &Rc<Procedure>,
    index: usize,
    stack: &mut Vec<Value>,
    base: usize,
    next: &mut Option<TailCall>,
) -> Result<Value> {
    let Procedure::Closure(closure) = &**procedure else {
        unreachable!("only closures have bodies");
    };
    let lambda = &closure.group[index];
    step()?;
    while stack.len() < base + lambda.frame_size {
        stack.push(NIL);
    }
    let mut frame = Frame { stack, base, procedure, closure, again: 0, tail_call: None };
    let result = if profile::is_on() { frame.eval_profiled(lambda) } else { frame.eval(&lambda.body) };
    *next = frame.tail_call;
    if next.is_none() {
        truncate(stack, base);
    }
    result.map_err(|error| error.leaving(&lambda.name, &lambda.start))
}

/// Turn the arguments from `base` up into the first slots of `lambda`'s frame.
#[inline(always)]
fn arrange_arguments(lambda: &Lambda, stack: &mut Vec<Value>, base: usize) -> Result<()> {
    let count = stack.len() - base;
    if count == lambda.arity.most {
        return Ok(());
    }
    arrange_optional(lambda, stack, base).map_err(|error| error.signed(&lambda.name))
}

#[inline(never)]
fn arrange_optional(lambda: &Lambda, stack: &mut Vec<Value>, base: usize) -> Result<()> {
    lambda.arity.check(stack.len() - base)?;
    let end = base + lambda.positional;
    // `False` is not a Lisp value, so it can mark the arguments left out.
    stack.resize(end.max(stack.len()), Value::False);
    let rest = List::NIL.prepend(stack.drain(end..));
    if lambda.has_rest {
        stack.push(Value::List(rest.clone()));
    }
    if lambda.keywords.is_empty() {
        return Ok(());
    }
    let first = stack.len();
    stack.resize(first + lambda.keywords.len(), Value::False);
    let mut pairs = rest.items();
    while let Some(keyword) = pairs.next() {
        let index = keyword_index(&lambda.keywords, &keyword, 0)?;
        stack[first + index] = pairs.next().ok_or_else(|| lone_keyword(&keyword))?;
    }
    Ok(())
}

impl Frame<'_> {
    #[cold]
    fn eval_profiled(&mut self, lambda: &Lambda) -> Result<Value> {
        profile::measure(lambda, || self.eval(&lambda.body))
    }

    #[inline(never)]
    pub(super) fn call(&mut self, call: &Call) -> Result<Value> {
        let procedure = match &call.callee {
            Callee::Global(symbol) => symbol.procedure(),
            Callee::Sibling(_) => Ok(self.procedure.clone()),
            Callee::Computed(node, name) => self.computed_callee(node, name),
        };
        let procedure = procedure.map_err(|error| error.at(call.line))?;
        let Procedure::Closure(closure) = &*procedure else {
            return self.call_native(&procedure, call);
        };
        let index = match call.callee {
            Callee::Sibling(index) => index,
            _ => closure.index,
        };
        let start = self.stack.len();
        self.push_all(&call.arguments)?;
        arrange_arguments(&closure.group[index], self.stack, start).map_err(|error| error.at(call.line))?;
        if call.is_tail {
            self.tail_call = Some(TailCall { procedure, index, start });
            return Ok(NIL);
        }
        run(&procedure, index, self.stack, start).map_err(|error| error.at(call.line))
    }

    #[inline(never)]
    fn computed_callee(&mut self, node: &Node, name: &str) -> Result<Rc<Procedure>> {
        let computed = self.compute(node)?;
        Procedure::named(self.operand(node, &computed), name)
    }

    #[inline(always)]
    pub(super) fn push_all(&mut self, nodes: &[Node]) -> Result<()> {
        for node in nodes {
            let value = self.value(node)?;
            self.stack.push(value);
        }
        Ok(())
    }

    /// The value of `node`, or nil if `operand` can borrow it where it lies.
    #[inline(always)]
    pub(super) fn compute(&mut self, node: &Node) -> Result<Value> {
        match node {
            Node::Local(_) | Node::Constant(_) | Node::Captured(_) => Ok(NIL),
            _ => self.value(node),
        }
    }

    #[inline(always)]
    pub(super) fn operand<'a>(&'a self, node: &'a Node, computed: &'a Value) -> &'a Value {
        self.in_place(node).unwrap_or(computed)
    }

    #[inline(always)]
    pub(super) fn in_place<'a>(&'a self, node: &'a Node) -> Option<&'a Value> {
        match node {
            Node::Local(slot) => Some(self.slot(*slot)),
            Node::Constant(value) => Some(value),
            Node::Captured(index) => Some(&self.closure.captures[*index]),
            _ => None,
        }
    }

    #[inline(never)]
    fn call_native(&mut self, procedure: &Rc<Procedure>, call: &Call) -> Result<Value> {
        let result = match &*call.arguments {
            [a] => {
                let first = self.compute(a)?;
                let result = procedure.apply(&[self.operand(a, &first)]);
                first.discard();
                result
            }
            [a, b] => {
                let (first, second) = (self.compute(a)?, self.compute(b)?);
                let result = procedure.apply(&[self.operand(a, &first), self.operand(b, &second)]);
                first.discard();
                second.discard();
                result
            }
            nodes => self.call_native_with_many(procedure, nodes),
        };
        result.map_err(|error| error.at(call.line))
    }

    #[inline(never)]
    fn call_native_with_many(&mut self, procedure: &Rc<Procedure>, nodes: &[Node]) -> Result<Value> {
        let start = self.stack.len();
        for node in nodes {
            let value = self.compute(node)?;
            self.stack.push(value);
        }
        let operands = nodes.iter().zip(&self.stack[start..]).map(|(node, computed)| self.operand(node, computed));
        let mut few = [&Value::True; 16];
        let result = match few.get_mut(..nodes.len()) {
            Some(few) => {
                few.iter_mut().zip(operands).for_each(|(place, operand)| *place = operand);
                procedure.apply(few)
            }
            None => procedure.apply(&operands.collect::<Vec<_>>()),
        };
        truncate(self.stack, start);
        result
    }

    #[inline(never)]
    pub(super) fn make_closure(&mut self, recipe: &MakeClosure) -> Result<Value> {
        let mut captures = Vec::with_capacity(recipe.captures.len());
        for node in &*recipe.captures {
            captures.push(self.value(node)?);
        }
        Ok(closure_value(&recipe.group, recipe.index, captures.into()))
    }

    #[inline(never)]
    pub(super) fn sibling(&self, index: usize) -> Value {
        if index == self.closure.index {
            return Value::Foreign(self.procedure.clone());
        }
        closure_value(&self.closure.group, index, self.closure.captures.clone())
    }
}

fn closure_value(group: &Rc<[Lambda]>, index: usize, captures: Box<[Value]>) -> Value {
    Value::Foreign(Rc::new(Procedure::Closure(Closure { group: group.clone(), index, captures })))
}
