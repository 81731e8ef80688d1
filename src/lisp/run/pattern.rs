//! Taking lists apart with patterns, and building them from templates.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Frame, truth};
use crate::lisp::node::{Destructure, Match, Node, Pattern, Shared, Template};
use crate::lisp::printer::brief;
use crate::lisp::procedure::Procedure;
use crate::lisp::{Error, Held, List, ListExt, NIL, Result, Value, ValueExt, equal, identical};

impl Frame<'_> {
    /// The body of the first clause that fits, with its variables bound.
    #[inline(never)]
    pub(super) fn choose_clause<'m>(&mut self, matching: &'m Match) -> Result<&'m Node> {
        let subject = Held::new(self.value(&matching.subject)?);
        let head = subject.as_list().filter(|_| matching.has_heads).map_or(0, |list| list.head().address());
        for clause in &matching.clauses {
            if (clause.head == 0 || clause.head == head)
                && self.fits(&clause.pattern, &subject)?
                && clause.guard.as_ref().map_or(Ok(true), |guard| self.test(guard))?
            {
                return Ok(&clause.body);
            }
        }
        Err(Error::misfit(format!("match: no clause fits {}", brief(&subject))).at(matching.line))
    }

    #[inline(never)]
    pub(super) fn destructure(&mut self, binding: &Destructure) -> Result<Value> {
        let value = self.value(&binding.value)?;
        self.bind_or_fail(binding, value)?;
        Ok(NIL)
    }

    #[inline(always)]
    pub(super) fn bind_or_fail(&mut self, binding: &Destructure, value: Value) -> Result<()> {
        let Pattern::Bind(slot) = binding.pattern else { return self.fit_or_fail(binding, Held::new(value)) };
        self.store(slot, value);
        Ok(())
    }

    #[inline(never)]
    fn fit_or_fail(&mut self, binding: &Destructure, value: Held) -> Result<()> {
        if self.fits(&binding.pattern, &value)? {
            return Ok(());
        }
        let message = format!("{} does not fit the pattern {}", brief(&value), brief(&binding.source));
        Err(Error::misfit(message).at(binding.line))
    }

    /// `fits`, for a value that is not needed afterwards.
    #[inline(always)]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) -> Result<bool> {
        match pattern {
            Pattern::Bind(slot) => {
                self.store(*slot, value);
                Ok(true)
            }
            _ => self.fits(pattern, &Held::new(value)),
        }
    }

    #[inline(always)]
    fn fits(&mut self, pattern: &Pattern, value: &Value) -> Result<bool> {
        match pattern {
            Pattern::Any => Ok(true),
            Pattern::OneOf(symbols) => Ok(symbols.iter().any(|symbol| Rc::as_ptr(symbol).addr() == value.address())),
            Pattern::List(elements, rest) => match value {
                Value::List(list) => self.fits_list(elements, rest.as_deref(), list),
                _ => Ok(false),
            },
            _ => self.fits_other(pattern, value),
        }
    }

    #[inline(never)]
    fn fits_other(&mut self, pattern: &Pattern, value: &Value) -> Result<bool> {
        Ok(match pattern {
            Pattern::Any | Pattern::OneOf(_) | Pattern::List(..) => self.fits(pattern, value)?,
            Pattern::Bind(slot) => {
                self.store(*slot, value.copy());
                true
            }
            Pattern::BindShared(slot) => {
                self.store(*slot, Value::Foreign(Rc::new(Shared(RefCell::new(value.copy())))));
                true
            }
            Pattern::True(inner) => !value.is_nil() && self.bind(inner, value.copy())?,
            Pattern::Identical(literal) => identical(literal, value),
            Pattern::Equal(literal) => equal(literal, value),
            Pattern::Same(variable) => equal(&self.eval(variable)?, value),
            Pattern::Or(parts) | Pattern::And(parts) => {
                let decisive = matches!(pattern, Pattern::Or(_));
                for part in parts {
                    if self.fits(part, value)? == decisive {
                        return Ok(decisive);
                    }
                }
                !decisive
            }
            Pattern::Satisfies(predicate, line) => self.satisfies(predicate, value).map_err(|error| error.at(*line))?,
        })
    }

    #[inline(never)]
    fn fits_list(&mut self, elements: &[Pattern], others: Option<&Pattern>, list: &List) -> Result<bool> {
        let mut rest = list.clone();
        for element in elements {
            if rest.is_empty() || !(matches!(element, Pattern::Any) || self.bind(element, rest.first())?) {
                return Ok(false);
            }
            rest = rest.cdr();
        }
        match others {
            Some(Pattern::Any) => Ok(true),
            Some(pattern) => self.bind(pattern, Value::List(rest)),
            None => Ok(rest.is_empty()),
        }
    }

    #[inline(never)]
    fn satisfies(&mut self, predicate: &Node, value: &Value) -> Result<bool> {
        let procedure = match predicate {
            Node::Global(symbol, _) => symbol.procedure()?,
            _ => Procedure::named(&self.eval(predicate)?, "the pattern's predicate")?,
        };
        procedure.apply(&[value]).map(truth)
    }

    #[inline(never)]
    pub(super) fn fill(&mut self, template: &Template) -> Result<Value> {
        let mut items = Vec::with_capacity(template.parts.len());
        let mut tail = List::NIL;
        for (index, (node, is_spliced)) in template.parts.iter().enumerate() {
            match self.value(node)? {
                value if !is_spliced => items.push(value),
                Value::List(list) if index + 1 == template.parts.len() => tail = list,
                Value::List(list) => list.items().for_each(|item| items.push(item)),
                other => {
                    let message = format!("only a list can be spliced into a list, got {}", brief(&other));
                    return Err(Error::misfit(message).at(template.line));
                }
            }
        }
        Ok(Value::List(tail.prepend(items.into_iter())))
    }
}
