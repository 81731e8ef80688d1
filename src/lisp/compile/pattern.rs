//! Patterns, and the forms that choose by them.

use std::rc::Rc;

use super::control::is_else;
use super::quotation::{is_dot, marked};
use super::scope::{Kind, Name, Place};
use super::{Compiler, Tail};
use crate::lisp::node::{Clause, Match, Node, Pattern};
use crate::lisp::{ListExt, NIL, Result, Symbol, Value, ValueExt, poll, symbol_name};

/// The variables of the pattern being compiled.
#[derive(Default)]
struct Variables {
    slots: Vec<(Name, usize)>,
    /// Those that have a value at this point, in this alternative.
    bound: Vec<Name>,
}

fn literal(value: &Value) -> Pattern {
    match value {
        Value::List(list) if !list.is_empty() => Pattern::Equal(value.clone()),
        Value::Foreign(_) if symbol_name(value).is_none() => Pattern::Equal(value.clone()),
        _ => Symbol::of(value)
            .map_or_else(|| Pattern::Identical(value.clone()), |symbol| Pattern::OneOf([symbol].into())),
    }
}

fn either(patterns: Vec<Pattern>) -> Pattern {
    let symbols =
        patterns.iter().map(|pattern| if let Pattern::OneOf(symbols) = pattern { Some(&**symbols) } else { None });
    match symbols.collect::<Option<Vec<_>>>() {
        Some(symbols) => Pattern::OneOf(symbols.concat().into()),
        None => Pattern::Or(patterns.into()),
    }
}

/// Take the test of the leading symbol out of `pattern`, and return the symbol's address, or 0.
fn split_head(pattern: &mut Pattern) -> usize {
    if let Pattern::List(elements, _) = pattern
        && let Some(Pattern::OneOf(heads)) = elements.first()
        && let [head] = &**heads
        // Only interned symbols are sure to keep their address.
        && !head.name().contains('#')
    {
        let address = Rc::as_ptr(head).addr();
        elements[0] = Pattern::Any;
        return address;
    }
    0
}

impl Compiler<'_> {
    pub(super) fn match_(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        let subject = self.value(&arguments[0])?;
        let clauses =
            arguments[1..].iter().map(|form| self.at(form, |this| this.nested(|this| this.match_clause(form, tail))));
        let clauses: Box<[Clause]> = clauses.collect::<Result<_>>()?;
        let has_heads = clauses.iter().any(|clause| clause.head != 0);
        Ok(Node::Match(Box::new(Match { subject, clauses, has_heads, line: self.line })))
    }

    fn match_clause(&mut self, form: &Value, tail: Tail) -> Result<Clause> {
        let (pattern, rest) = self.clause(form)?;
        let mut pattern = self.pattern(&pattern)?;
        let (guard, body) = match &rest[..] {
            [word, guard, body @ ..] if symbol_name(word) == Some(":when") => (Some(self.value(guard)?), body),
            body => (None, body),
        };
        Ok(Clause { head: split_head(&mut pattern), pattern, guard, body: self.body(body, tail)? })
    }

    pub(super) fn matches(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let value = self.value(&arguments[0])?;
        self.nested(|this| Ok(Node::Matches(Box::new((value, this.pattern(&arguments[1])?)))))
    }

    pub(super) fn case(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        let subject = self.value(&arguments[0])?;
        let mut clauses = Vec::new();
        for form in &arguments[1..] {
            let (keys, body) = self.clause(form)?;
            let pattern = match &keys {
                Value::List(keys) if !keys.is_empty() => either(keys.items().map(|key| literal(&key)).collect()),
                _ if is_else(&keys) => Pattern::Any,
                _ => literal(&keys),
            };
            clauses.push(Clause { head: 0, pattern, guard: None, body: self.body(&body, tail)? });
        }
        clauses.push(Clause { head: 0, pattern: Pattern::Any, guard: None, body: Node::Constant(NIL) });
        Ok(Node::Match(Box::new(Match { subject, clauses: clauses.into(), has_heads: false, line: self.line })))
    }

    /// Compile the pattern `form`, declaring its variables.
    pub(super) fn pattern(&mut self, form: &Value) -> Result<Pattern> {
        self.subpattern(form, &mut Variables::default())
    }

    fn subpattern(&mut self, form: &Value, variables: &mut Variables) -> Result<Pattern> {
        poll()?;
        if let Some(symbol) = Symbol::of(form).filter(|symbol| !symbol.is_keyword()) {
            return Ok(self.pattern_variable(symbol, variables));
        }
        if form.as_list().is_none_or(ListExt::is_empty) {
            return Ok(literal(form));
        }
        let (head, parts) = self.clause(form)?;
        Ok(match (symbol_name(&head), &parts[..]) {
            (Some("quote"), [datum]) => literal(datum),
            (Some("quasiquote"), [template]) => self.template_pattern(template, variables)?,
            (Some("and"), _) => {
                Pattern::And(parts.iter().map(|part| self.subpattern(part, variables)).collect::<Result<_>>()?)
            }
            (Some("or"), _) => self.alternatives(&parts, variables)?,
            (Some("?"), [predicate]) => Pattern::Satisfies(self.value(predicate)?, self.line),
            (Some("?"), [predicate, inner]) => Pattern::And(
                [Pattern::Satisfies(self.value(predicate)?, self.line), self.subpattern(inner, variables)?].into(),
            ),
            _ => {
                return Err(self.expected("a pattern (one for a list starts with a backquote)", form));
            }
        })
    }

    fn pattern_variable(&mut self, symbol: Rc<Symbol>, variables: &mut Variables) -> Pattern {
        let name = Name::of(&symbol);
        if symbol.name() == "_" {
            return Pattern::Any;
        }
        if variables.bound.contains(&name) {
            return Pattern::Same(self.variable(symbol));
        }
        variables.bound.push(name);
        let known = variables.slots.iter().find(|(other, _)| *other == name).map(|(_, slot)| *slot);
        let slot = known.unwrap_or_else(|| {
            let slot = self.reserve(1);
            self.declare(name, Place::Slot(slot), Kind::Unknown);
            variables.slots.push((name, slot));
            slot
        });
        if self.shared.contains(&name) { Pattern::BindShared(slot) } else { Pattern::Bind(slot) }
    }

    fn alternatives(&mut self, forms: &[Value], variables: &mut Variables) -> Result<Pattern> {
        let before = variables.bound.len();
        let mut first: Option<Vec<Name>> = None;
        let mut patterns = Vec::new();
        for form in forms {
            variables.bound.truncate(before);
            patterns.push(self.subpattern(form, variables)?);
            let first = first.get_or_insert_with(|| variables.bound.clone());
            if first.len() != variables.bound.len() || !first.iter().all(|name| variables.bound.contains(name)) {
                return Err(self.error("the alternatives of an or pattern must bind the same variables"));
            }
        }
        Ok(either(patterns))
    }

    fn template_pattern(&mut self, form: &Value, variables: &mut Variables) -> Result<Pattern> {
        poll()?;
        if let Some(inner) = marked(form, "unquote") {
            return self.subpattern(&inner, variables);
        }
        if marked(form, "unquote-splicing").is_some() || is_dot(form) {
            return Err(self.error("in a pattern, ,@ and . can only stand for the end of a list"));
        }
        let items: Vec<Value> = match form {
            Value::List(list) if !list.is_empty() => list.items().collect(),
            _ => return Ok(literal(form)),
        };
        let spliced = items.last().and_then(|last| marked(last, "unquote-splicing"));
        let (front, dotted) = match &items[..] {
            [front @ .., dot, last] if is_dot(dot) => (front, Some(last)),
            [front @ .., _] if spliced.is_some() => (front, None),
            all => (all, None),
        };
        let elements = front.iter().map(|item| self.template_pattern(item, variables)).collect::<Result<_>>()?;
        let rest = match (dotted, spliced) {
            (Some(last), _) => Some(self.template_pattern(last, variables)?),
            (None, Some(inner)) => Some(self.subpattern(&inner, variables)?),
            (None, None) => None,
        };
        Ok(Pattern::List(elements, rest.map(Box::new)))
    }
}
