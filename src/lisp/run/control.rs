//! Assignment, definition, loops and non-local exits.

use std::cell::Cell;
use std::rc::Rc;

use super::slots::take;
use super::{Frame, shared};
use crate::lisp::node::{Again, Define, Definition, Node, Pattern, SetGlobal};
use crate::lisp::procedure::{Macro, Procedure};
use crate::lisp::reads::{self, Watch};
use crate::lisp::record::RecordType;
use crate::lisp::steps::step;
use crate::lisp::{Condition, Error, FromLisp, Function, IntoLisp, NIL, Result};
use crate::lisp::{Symbol, Value, ValueExt, advice, changes, finally};

thread_local! {
    static BLOCKS_ENTERED: Cell<i64> = const { Cell::new(0) };
}

#[inline(never)]
pub(super) fn global(symbol: &Rc<Symbol>, line: u32) -> Result<Value> {
    symbol.get().map_err(|error| error.at(line))
}

/// Swap a global's value, and the depth at which it was bound, with those given.
fn exchange((binding, value, depth): &mut (&SetGlobal, Value, u32)) {
    let symbol = &binding.symbol;
    if binding.is_by_user {
        changes::announce(symbol, value);
    }
    symbol.set(std::mem::replace(value, symbol.loaded_value().unwrap_or(NIL)));
    *depth = symbol.bound_at.replace(*depth);
}

impl Frame<'_> {
    #[inline(never)]
    pub(super) fn default(&mut self, slot: usize, value: &Node) -> Result<Value> {
        if matches!(self.slots[slot], Value::False) {
            let value = self.eval(value)?;
            self.store(slot, value);
        }
        Ok(NIL)
    }

    #[inline(never)]
    pub(super) fn set_local(&mut self, slot: usize, value: &Node) -> Result<Value> {
        let value = self.value(value)?;
        self.store(slot, value.copy());
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn set_shared(&mut self, [variable, value]: &[Node; 2]) -> Result<Value> {
        let value = self.value(value)?;
        shared(&self.eval(variable)?).0.replace(value.copy());
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn set_global(&mut self, assignment: &SetGlobal) -> Result<Value> {
        let SetGlobal { symbol, value, is_by_user, line } = assignment;
        let value = self.value(value)?;
        symbol.value().map_err(|error| error.at(*line))?;
        if *is_by_user {
            changes::note(symbol, &value);
        }
        reads::before_assignment(symbol);
        symbol.set(value.copy());
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn define(&mut self, define: &Define) -> Result<Value> {
        let install = |symbol: &Rc<Symbol>, value| {
            match &define.source {
                Some((_, location)) => {
                    advice::check_replacement(symbol, &value, location);
                    changes::note(symbol, &value);
                }
                None if symbol.is_loaded() => return,
                None => {}
            }
            if matches!(define.what, Definition::Parameter(..)) {
                symbol.watch.set(Watch::Parameter);
            }
            symbol.set(value);
            symbol.definition.replace(define.source.clone());
        };
        let (Definition::Value(name, _)
        | Definition::Parameter(name, _)
        | Definition::Macro(name, _)
        | Definition::Record(name, ..)) = &define.what;
        match &define.what {
            Definition::Value(_, value) | Definition::Parameter(_, value) => install(name, self.eval(value)?),
            Definition::Macro(_, expander) => install(name, Macro(self.function(expander)?).into_lisp()),
            Definition::Record(_, fields, globals) => {
                let defaults =
                    fields.iter().map(|(_, default)| default.as_ref().map(|node| self.function(node)).transpose());
                let kind = Rc::new(RecordType {
                    name: name.name().into(),
                    constructor: globals[0].clone(),
                    keywords: fields.iter().map(|(keyword, _)| keyword.clone()).collect(),
                    defaults: defaults.collect::<Result<_>>()?,
                });
                globals.iter().zip(kind.procedures()).for_each(|(symbol, procedure)| install(symbol, procedure));
            }
        }
        Ok(Value::Foreign(if name.is_users { Symbol::intern(name.name()) } else { name.clone() }))
    }

    fn function(&mut self, lambda: &Node) -> Result<Function> {
        Procedure::named(&self.eval(lambda)?, "lambda").map(Function)
    }

    #[inline(never)]
    pub(super) fn parameterize(&mut self, bindings: &[SetGlobal], body: &Node) -> Result<Value> {
        let mut saved = Vec::with_capacity(bindings.len());
        for binding in bindings {
            saved.push((binding, self.value(&binding.value)?, reads::depth()));
            binding.symbol.value().map_err(|error| error.at(binding.line))?;
        }
        saved.iter_mut().for_each(exchange);
        finally(|| self.eval(body), || saved.iter_mut().rev().for_each(exchange))
    }

    #[inline(never)]
    pub(super) fn repeat_while(&mut self, [test, body]: &[Node; 2]) -> Result<Value> {
        while self.test(test)? {
            step()?;
            self.perform(body)?;
        }
        Ok(NIL)
    }

    #[inline(never)]
    pub(super) fn repeat(&mut self, level: u32, body: &Node) -> Result<Value> {
        loop {
            let value = self.eval(body)?;
            if self.again != level {
                return Ok(value);
            }
            value.discard();
            self.again = 0;
            step()?;
        }
    }

    #[inline(never)]
    pub(super) fn go_again(&mut self, again: &Again) -> Result<Value> {
        self.store_all(again.first_spare, &again.values)?;
        for offset in 0..again.values.len() {
            let value = take(&mut self.slots[again.first_spare + offset]);
            self.store(again.first_slot + offset, value);
        }
        self.again = again.level;
        Ok(NIL)
    }

    #[inline(never)]
    pub(super) fn block(&mut self, slot: usize, body: &Node) -> Result<Value> {
        let identity = BLOCKS_ENTERED.replace(BLOCKS_ENTERED.get() + 1);
        self.store(slot, Value::Int(identity));
        self.eval(body).or_else(|error| error.arrive(identity))
    }

    #[inline(never)]
    pub(super) fn return_from(&mut self, [block, value]: &[Node; 2]) -> Result<Value> {
        let identity = i64::from_lisp(&self.eval(block)?).expect("a block's slot holds its identity");
        Err(Error::returning(identity, self.eval(value)?))
    }

    #[inline(never)]
    pub(super) fn attempt(&mut self, body: &Node, variable: &Pattern, handler: &Node) -> Result<Value> {
        match self.eval(body) {
            Err(error) if error.is_catchable() => {
                self.bind(variable, Condition(error).into_lisp())?;
                self.eval(handler)
            }
            result => result,
        }
    }

    #[inline(never)]
    pub(super) fn protect(&mut self, [body, cleanup]: &[Node; 2]) -> Result<Value> {
        let result = self.eval(body);
        self.perform(cleanup)?;
        result
    }
}
