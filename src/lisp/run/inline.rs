//! The commonest primitives, done in place. Unusual operands go to the primitive itself.

use std::rc::Rc;

use super::{Frame, truth};
use crate::lisp::node::{Call, Callee, Field, Operation};
use crate::lisp::{IntoLisp, List, ListExt, NIL, Result, Symbol, Value, ValueExt, equal, identical};

#[cold]
fn call_instead(call: &Call, operands: &[&Value]) -> Result<Value> {
    let Callee::Global(symbol) = &call.callee else {
        unreachable!("only globals are inlined");
    };
    symbol.procedure()?.apply(operands).map_err(|error| error.at(call.line))
}

impl Frame<'_> {
    #[inline(always)]
    fn with_one<T>(&mut self, call: &Call, operation: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
        let node = &call.arguments[0];
        let computed = self.compute(node)?;
        operation(self.operand(node, &computed))
    }

    #[inline(always)]
    fn with_two<T>(&mut self, call: &Call, operation: impl FnOnce(&Value, &Value) -> Result<T>) -> Result<T> {
        let [a, b] = &*call.arguments else { unreachable!("the compiler has counted the operands") };
        let (first, second) = (self.compute(a)?, self.compute(b)?);
        operation(self.operand(a, &first), self.operand(b, &second))
    }

    #[inline(always)]
    pub(super) fn inline(&mut self, operation: Operation, call: &Call) -> Result<Value> {
        match operation {
            Operation::Element(index) => self.element(index, call),
            Operation::Drop(count) => self.after(count, call),
            Operation::Add | Operation::Subtract => self.add(operation, call),
            Operation::Cons => self.cons(call),
            _ => self.inline_truth(operation, call),
        }
    }

    #[inline(always)]
    pub(super) fn inline_test(&mut self, operation: Operation, call: &Call) -> Result<bool> {
        match operation {
            Operation::Not => self.not(call),
            Operation::IsPair | Operation::IsInteger => self.is_kind(operation, call),
            Operation::Identical => self.are_identical(call),
            Operation::Equal => self.are_equal(call),
            Operation::Less | Operation::AtMost | Operation::Greater | Operation::AtLeast | Operation::SameNumber => {
                self.are_in_order(operation, call)
            }
            _ => self.is_true(operation, call),
        }
    }

    #[inline(never)]
    fn inline_truth(&mut self, operation: Operation, call: &Call) -> Result<Value> {
        self.inline_test(operation, call).map(bool::into_lisp)
    }

    #[inline(never)]
    fn is_true(&mut self, operation: Operation, call: &Call) -> Result<bool> {
        self.inline(operation, call).map(truth)
    }

    #[inline(never)]
    fn element(&mut self, index: u8, call: &Call) -> Result<Value> {
        self.with_one(call, |value| match value {
            Value::List(list) if index == 0 => Ok(list.first()),
            Value::List(list) => Ok(list.after(index.into()).first()),
            _ => call_instead(call, &[value]),
        })
    }

    #[inline(never)]
    fn after(&mut self, count: u8, call: &Call) -> Result<Value> {
        self.with_one(call, |value| match value {
            Value::List(list) => Ok(Value::List(list.after(count.into()))),
            _ => call_instead(call, &[value]),
        })
    }

    #[inline(never)]
    fn add(&mut self, operation: Operation, call: &Call) -> Result<Value> {
        self.with_two(call, |left, right| {
            let result = match (left, right, operation) {
                (Value::Int(a), Value::Int(b), Operation::Add) => a.checked_add(*b),
                (Value::Int(a), Value::Int(b), _) => a.checked_sub(*b),
                _ => None,
            };
            result.map_or_else(|| call_instead(call, &[left, right]), |number| Ok(Value::Int(number)))
        })
    }

    #[inline(never)]
    fn cons(&mut self, call: &Call) -> Result<Value> {
        let (first, node) = (self.value(&call.arguments[0])?, &call.arguments[1]);
        let computed = self.compute(node)?;
        match self.operand(node, &computed) {
            Value::List(rest) => Ok(Value::List(rest.cons(first))),
            other => call_instead(call, &[&first, other]),
        }
    }

    #[inline(never)]
    pub(super) fn field(&mut self, field: &Field, call: &Call) -> Result<Value> {
        self.with_one(call, |value| match field.kind.instance(value) {
            Some(record) => Ok(record.values()[field.index].copy()),
            None => call_instead(call, &[value]),
        })
    }

    #[inline(never)]
    pub(super) fn member(&mut self, tails: &[(Rc<Symbol>, List)], call: &Call) -> Result<Value> {
        self.with_one(call, |item| {
            let found = tails.iter().find(|(symbol, _)| Rc::as_ptr(symbol).addr() == item.address());
            Ok(found.map_or(NIL, |(_, tail)| Value::List(tail.clone())))
        })
    }

    #[inline(never)]
    fn not(&mut self, call: &Call) -> Result<bool> {
        Ok(!self.test(&call.arguments[0])?)
    }

    #[inline(never)]
    fn is_kind(&mut self, operation: Operation, call: &Call) -> Result<bool> {
        self.with_one(call, |value| {
            Ok(match value {
                Value::List(list) => operation == Operation::IsPair && !list.is_empty(),
                Value::Int(_) => operation == Operation::IsInteger,
                _ => false,
            })
        })
    }

    #[inline(never)]
    fn are_identical(&mut self, call: &Call) -> Result<bool> {
        self.with_two(call, |left, right| Ok(identical(left, right)))
    }

    #[inline(never)]
    fn are_equal(&mut self, call: &Call) -> Result<bool> {
        self.with_two(call, |left, right| Ok(equal(left, right)))
    }

    #[inline(never)]
    fn are_in_order(&mut self, operation: Operation, call: &Call) -> Result<bool> {
        self.with_two(call, |left, right| match (left, right) {
            (Value::Int(a), Value::Int(b)) => Ok(match operation {
                Operation::Less => a < b,
                Operation::AtMost => a <= b,
                Operation::Greater => a > b,
                Operation::AtLeast => a >= b,
                _ => a == b,
            }),
            _ => call_instead(call, &[left, right]).map(truth),
        })
    }
}
