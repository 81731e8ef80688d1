//! The commonest primitives, done in place. Unusual operands go to the primitive itself.

use super::{Frame, truth};
use crate::lisp::node::{Call, Callee, Operation};
use crate::lisp::{IntoLisp, ListExt, Result, Value, ValueExt, equal, identical};

#[cold]
fn call_primitive(call: &Call, operands: &[&Value]) -> Result<Value> {
    let Callee::Global(symbol) = &call.callee else {
        unreachable!("only globals are inlined");
    };
    symbol.procedure()?.apply(operands).map_err(|error| error.at(call.line))
}

impl Frame<'_> {
    #[inline(always)]
    fn with_one<T>(&mut self, call: &Call, operation: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
        let node = &call.arguments[0];
        if let Some(value) = self.in_place(node) {
            return operation(value);
        }
        operation(&self.value(node)?)
    }

    #[inline(always)]
    fn with_two<T>(&mut self, call: &Call, operation: impl FnOnce(&Value, &Value) -> Result<T>) -> Result<T> {
        let (a, b) = (&call.arguments[0], &call.arguments[1]);
        if let (Some(left), Some(right)) = (self.in_place(a), self.in_place(b)) {
            return operation(left, right);
        }
        let (first, second) = (self.compute(a)?, self.compute(b)?);
        let result = operation(self.operand(a, &first), self.operand(b, &second));
        first.discard();
        second.discard();
        result
    }

    #[inline(never)]
    pub(super) fn inline(&mut self, operation: Operation, call: &Call) -> Result<Value> {
        match operation {
            Operation::Car | Operation::Cdr | Operation::Cadr => {
                self.with_one(call, |value| match (value, operation) {
                    (Value::List(list), Operation::Car) => Ok(list.first()),
                    (Value::List(list), Operation::Cdr) => Ok(Value::List(list.cdr())),
                    (Value::List(list), _) => Ok(list.cdr().first()),
                    _ => call_primitive(call, &[value]),
                })
            }
            Operation::Add | Operation::Subtract => self.with_two(call, |left, right| {
                let result = match (left, right, operation) {
                    (Value::Int(a), Value::Int(b), Operation::Add) => a.checked_add(*b),
                    (Value::Int(a), Value::Int(b), _) => a.checked_sub(*b),
                    _ => None,
                };
                result.map_or_else(|| call_primitive(call, &[left, right]), |number| Ok(Value::Int(number)))
            }),
            Operation::Cons => self.cons(call),
            _ => self.inline_test(operation, call).map(bool::into_lisp),
        }
    }

    #[inline(never)]
    fn cons(&mut self, call: &Call) -> Result<Value> {
        let first = self.value(&call.arguments[0])?;
        match self.value(&call.arguments[1])? {
            Value::List(rest) => Ok(Value::List(rest.cons(first))),
            other => call_primitive(call, &[&first, &other]),
        }
    }

    #[inline(never)]
    pub(super) fn inline_test(&mut self, operation: Operation, call: &Call) -> Result<bool> {
        match operation {
            Operation::Not => Ok(!self.test(&call.arguments[0])?),
            Operation::IsPair => self.with_one(call, |value| Ok(value.as_list().is_some_and(|list| !list.is_empty()))),
            Operation::Identical => self.with_two(call, |left, right| Ok(identical(left, right))),
            Operation::Equal => self.with_two(call, |left, right| Ok(equal(left, right))),
            Operation::Less | Operation::AtMost | Operation::Greater | Operation::AtLeast | Operation::SameNumber => {
                self.with_two(call, |left, right| match (left, right) {
                    (Value::Int(a), Value::Int(b)) => Ok(match operation {
                        Operation::Less => a < b,
                        Operation::AtMost => a <= b,
                        Operation::Greater => a > b,
                        Operation::AtLeast => a >= b,
                        _ => a == b,
                    }),
                    _ => call_primitive(call, &[left, right]).map(truth),
                })
            }
            Operation::Car
            | Operation::Cdr
            | Operation::Cadr
            | Operation::Add
            | Operation::Subtract
            | Operation::Cons => self.inline(operation, call).map(truth),
        }
    }
}
