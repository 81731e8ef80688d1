//! Calls, tail calls and the making of closures.

use std::rc::Rc;

use super::slots::{clear, take, with_segment};
use super::{Frame, TailCall};
use crate::lisp::node::{Call, Callee, Lambda, MakeClosure, Node};
use crate::lisp::procedure::{Closure, Procedure};
use crate::lisp::record::{keyword_index, lone_keyword};
use crate::lisp::steps::step;
use crate::lisp::{List, ListExt, NIL, Primitive, Result, Value, ValueExt, profile};

/// Call a closure from Rust.
pub(in crate::lisp) fn apply_closure(
    procedure: &Rc<Procedure>,
    closure: &Closure,
    arguments: &[&Value],
) -> Result<Value> {
    let size = closure.group[closure.index].frame_size.max(arguments.len());
    with_segment(size, |slots| {
        for (slot, argument) in slots.iter_mut().zip(arguments) {
            std::mem::replace(slot, argument.copy()).discard();
        }
        run(procedure, closure, closure.index, slots, arguments.len())
    })
}

/// Run function `index` of a closure's group, and the calls it ends in, on the `count` arguments
/// at the start of `slots`. They are left clear.
#[inline(always)]
fn run(procedure: &Rc<Procedure>, closure: &Closure, index: usize, slots: &mut [Value], count: usize) -> Result<Value> {
    let lambda = &closure.group[index];
    if count != lambda.arity.most || slots.len() < lambda.frame_size {
        return run_in_turn(TailCall { procedure: procedure.clone(), index, start: 0, count }, slots, count);
    }
    let mut frame = Frame { slots, procedure, closure, again: 0, tail_call: None };
    let result = frame.eval_body(lambda);
    if let Some(call) = frame.tail_call {
        // What a body gives in place of the value of its tail call is nil.
        std::mem::forget(result);
        return run_in_turn(call, slots, lambda.frame_size);
    }
    clear(&mut slots[..lambda.frame_size]);
    result
}

/// Make `call` and the calls it ends in, in `slots` of which the first `used` hold something.
#[inline(never)]
fn run_in_turn(mut call: TailCall, slots: &mut [Value], mut used: usize) -> Result<Value> {
    loop {
        let TailCall { ref procedure, index, start, count } = call;
        let Procedure::Closure(closure) = &**procedure else {
            unreachable!("only closures have bodies");
        };
        let lambda = &closure.group[index];
        if slots.len() < lambda.frame_size {
            return run_elsewhere(&call, lambda.frame_size, &mut slots[..used]);
        }
        if start > 0 {
            (0..count).for_each(|offset| slots.swap(offset, start + offset));
        }
        clear(&mut slots[count..used]);
        if count != lambda.arity.most
            && let Err(error) = check_arguments(lambda, &slots[..count]).map(|()| arrange(lambda, slots, count))
        {
            clear(&mut slots[..count]);
            return Err(error);
        }
        used = lambda.frame_size;
        let mut frame = Frame { slots, procedure, closure, again: 0, tail_call: None };
        let result = frame.eval_body(lambda);
        let Some(next) = frame.tail_call else {
            clear(&mut slots[..used]);
            return result;
        };
        std::mem::forget(result);
        call = next;
    }
}

#[inline(never)]
fn run_elsewhere(call: &TailCall, frame_size: usize, used: &mut [Value]) -> Result<Value> {
    with_segment(frame_size.max(call.count), |slots| {
        slots[..call.count].swap_with_slice(&mut used[call.start..][..call.count]);
        clear(used);
        run_in_turn(TailCall { procedure: call.procedure.clone(), start: 0, ..*call }, slots, call.count)
    })
}

#[inline(never)]
fn check_arguments(lambda: &Lambda, arguments: &[Value]) -> Result<()> {
    let check = || {
        lambda.arity.check(arguments.len())?;
        let pairs = arguments.get(lambda.positional..).filter(|_| !lambda.keywords.is_empty()).unwrap_or_default();
        pairs.chunks(2).try_for_each(|pair| {
            keyword_index(&lambda.keywords, &pair[0], 0)?;
            if pair.len() == 2 { Ok(()) } else { Err(lone_keyword(&pair[0])) }
        })
    };
    check().map_err(|error| error.signed(&lambda.name))
}

/// Turn `count` arguments, which have been checked, into the first slots of `lambda`'s frame.
#[inline(never)]
fn arrange(lambda: &Lambda, slots: &mut [Value], count: usize) {
    // `False` is not a Lisp value, so it can mark the arguments left out.
    let leave_out =
        |slots: &mut [Value]| slots.iter_mut().for_each(|slot| std::mem::replace(slot, Value::False).discard());
    let positional = lambda.positional;
    leave_out(&mut slots[count.min(positional)..positional]);
    let rest = List::NIL.prepend(slots[positional..count.max(positional)].iter_mut().map(take));
    let first_keyword = positional + usize::from(lambda.has_rest);
    leave_out(&mut slots[first_keyword..][..lambda.keywords.len()]);
    let mut pairs = rest.items();
    while !lambda.keywords.is_empty()
        && let Some((keyword, value)) = pairs.next().zip(pairs.next())
        && let Ok(index) = keyword_index(&lambda.keywords, &keyword, 0)
    {
        slots[first_keyword + index] = value;
    }
    if lambda.has_rest {
        slots[positional] = Value::List(rest);
    }
}

impl Frame<'_> {
    #[inline(always)]
    fn eval_body(&mut self, lambda: &Lambda) -> Result<Value> {
        step()?;
        let result = if profile::is_on() { self.eval_profiled(lambda) } else { self.eval(&lambda.body) };
        result.map_err(|error| error.leaving(&lambda.name, &lambda.start))
    }

    #[cold]
    fn eval_profiled(&mut self, lambda: &Lambda) -> Result<Value> {
        profile::measure(lambda, || self.eval(&lambda.body))
    }

    #[inline(always)]
    pub(super) fn call(&mut self, call: &Call) -> Result<Value> {
        match &call.callee {
            Callee::Global(symbol) if let Some(procedure) = symbol.original_procedure() => {
                self.call_with(procedure, call)
            }
            Callee::Sibling(index) => self.call_closure(self.procedure, self.closure, *index, call),
            _ => self.call_found(call),
        }
    }

    #[inline(always)]
    fn call_with(&mut self, procedure: &Rc<Procedure>, call: &Call) -> Result<Value> {
        match &**procedure {
            Procedure::Closure(closure) => self.call_closure(procedure, closure, closure.index, call),
            _ => self.call_native(procedure, call),
        }
    }

    #[inline(never)]
    fn call_found(&mut self, call: &Call) -> Result<Value> {
        let procedure = match &call.callee {
            Callee::Global(symbol) => symbol.procedure(),
            Callee::Sibling(_) => Ok(self.procedure.clone()),
            Callee::Computed(node, name) => {
                let computed = self.compute(node)?;
                Procedure::named(self.operand(node, &computed), name)
            }
        };
        self.call_with(&procedure.map_err(|error| error.at(call.line))?, call)
    }

    #[inline(never)]
    fn call_closure(
        &mut self,
        procedure: &Rc<Procedure>,
        closure: &Closure,
        index: usize,
        call: &Call,
    ) -> Result<Value> {
        let (start, count) = (call.first_slot, call.arguments.len());
        self.store_all(start, &call.arguments)?;
        if !call.is_tail {
            return run(procedure, closure, index, &mut self.slots[start..], count)
                .map_err(|error| error.at(call.line));
        }
        // A mistake is found here, while the backtrace can still show this function.
        if count != closure.group[index].arity.most {
            check_arguments(&closure.group[index], &self.slots[start..][..count])
                .map_err(|error| error.at(call.line))?;
        }
        self.tail_call = Some(TailCall { procedure: procedure.clone(), index, start, count });
        Ok(NIL)
    }

    #[inline(always)]
    pub(super) fn store_all(&mut self, start: usize, nodes: &[Node]) -> Result<()> {
        for (slot, node) in (start..).zip(nodes) {
            let value = match node {
                Node::Local(slot) => self.slots[*slot].copy(),
                _ => self.eval(node)?,
            };
            self.store(slot, value);
        }
        Ok(())
    }

    #[inline(never)]
    fn call_native(&mut self, procedure: &Rc<Procedure>, call: &Call) -> Result<Value> {
        self.with_operands(call, |operands| procedure.apply(operands))
    }

    /// Call `primitive`, which is known to take that many arguments.
    #[inline(never)]
    pub(super) fn call_primitive(&mut self, primitive: &Primitive, call: &Call) -> Result<Value> {
        self.with_operands(call, |operands| {
            (primitive.function)(operands).map_err(|error| error.signed(primitive.name))
        })
    }

    /// Call `function` on the arguments of `call`, which are borrowed where they lie.
    #[inline(always)]
    fn with_operands(&mut self, call: &Call, function: impl Fn(&[&Value]) -> Result<Value>) -> Result<Value> {
        let result = match &*call.arguments {
            [a] => {
                let first = self.compute(a)?;
                function(&[self.operand(a, &first)])
            }
            [a, b] => {
                let (first, second) = (self.compute(a)?, self.compute(b)?);
                function(&[self.operand(a, &first), self.operand(b, &second)])
            }
            [a, b, c] => {
                let (first, second, third) = (self.compute(a)?, self.compute(b)?, self.compute(c)?);
                function(&[self.operand(a, &first), self.operand(b, &second), self.operand(c, &third)])
            }
            _ => self.with_many_operands(call, &function),
        };
        result.map_err(|error| error.at(call.line))
    }

    #[inline(never)]
    fn with_many_operands(&mut self, call: &Call, function: &dyn Fn(&[&Value]) -> Result<Value>) -> Result<Value> {
        let nodes = (call.first_slot..).zip(&call.arguments);
        for (slot, node) in nodes.clone() {
            if self.in_place(node).is_none() {
                let value = self.eval(node)?;
                self.store(slot, value);
            }
        }
        let operands = nodes.map(|(slot, node)| self.in_place(node).unwrap_or(&self.slots[slot]));
        match [&Value::True; 16].get_mut(..call.arguments.len()) {
            Some(few) => {
                few.iter_mut().zip(operands).for_each(|(place, operand)| *place = operand);
                function(few)
            }
            None => function(&operands.collect::<Vec<_>>()),
        }
    }

    #[inline(never)]
    pub(super) fn make_closure(&mut self, recipe: &MakeClosure) -> Result<Value> {
        let mut captures = Vec::with_capacity(recipe.captures.len());
        for node in &*recipe.captures {
            captures.push(self.eval(node)?);
        }
        Ok(closure_value(&recipe.group, recipe.index, captures.into()))
    }

    #[inline(never)]
    pub(super) fn sibling(&self, index: usize) -> Result<Value> {
        if index == self.closure.index {
            return Ok(Value::Foreign(self.procedure.clone()));
        }
        Ok(closure_value(&self.closure.group, index, self.closure.captures.clone()))
    }
}

fn closure_value(group: &Rc<[Lambda]>, index: usize, captures: Box<[Value]>) -> Value {
    Value::Foreign(Rc::new(Procedure::Closure(Closure { group: group.clone(), index, captures })))
}
