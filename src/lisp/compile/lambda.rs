//! Functions and their parameter lists.

use std::rc::Rc;

use super::scope::{Kind, Name, Place, Scope};
use super::{Compiler, FUNCTION_TAIL, Tail, sequence};
use crate::lisp::node::{Lambda, MakeClosure, Node};
use crate::lisp::{Arity, NIL, Result, Symbol, Value, symbol, symbol_name};

/// A function as written.
pub(super) struct Source<'a> {
    pub name: Rc<str>,
    pub parameters: &'a Value,
    pub body: &'a [Value],
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Section {
    Required,
    Optional,
    Rest,
    Key,
}

struct Parameter {
    section: Section,
    target: Value,
    default: Value,
}

impl Compiler<'_> {
    pub(super) fn top_level(&mut self, form: &Value) -> Result<Lambda> {
        self.scopes = vec![Scope::default()];
        let body = self.value(form)?;
        self.finish_lambda("the top level".into(), &[], body)
    }

    pub(super) fn lambda(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let outer = self.scopes.iter().find_map(|scope| scope.name.as_ref());
        let name = match (self.defining.take(), outer) {
            (Some(global), _) => global,
            (None, Some(outer)) => format!("a lambda of {outer}").into(),
            (None, None) => "lambda".into(),
        };
        self.closure(Source { name, parameters: &arguments[0], body: &arguments[1..] })
    }

    pub(super) fn closure(&mut self, source: Source) -> Result<Node> {
        Ok(self.closures(&[source], &[])?.remove(0))
    }

    /// A node to make each of `sources`, which know each other by `names`.
    pub(super) fn closures(&mut self, sources: &[Source], names: &[Rc<Symbol>]) -> Result<Vec<Node>> {
        self.scopes.push(Scope::default());
        for (index, name) in names.iter().enumerate() {
            self.declare(Name::of(name), Place::Sibling(index), Kind::Function);
        }
        let lambdas = sources.iter().map(|source| self.nested(|this| this.function(source)));
        let group: Rc<[Lambda]> = lambdas.collect::<Result<_>>()?;
        let captured = self.scopes.pop().into_iter().flat_map(|scope| scope.captures);
        let captures: Rc<[Node]> = captured.map(|(_, fetch)| fetch).collect();
        let make =
            |index| Node::Closure(Box::new(MakeClosure { group: group.clone(), index, captures: captures.clone() }));
        Ok((0..sources.len()).map(make).collect())
    }

    fn function(&mut self, source: &Source) -> Result<Lambda> {
        self.scope().name = Some(source.name.clone());
        self.scope().frame_size = 0;
        let parameters = self.parameters(source.parameters)?;
        self.reserve(parameters.len());
        let mut prologue = Vec::new();
        for (slot, parameter) in parameters.iter().enumerate() {
            if matches!(parameter.section, Section::Optional | Section::Key) {
                prologue.push(Node::Default(slot, self.value(&parameter.default)?.into()));
            }
            prologue.extend(self.adopt_slot(&parameter.target, slot)?);
        }
        let body = match source.body {
            [Value::String(_), after_doc @ ..] if !after_doc.is_empty() => after_doc,
            body => body,
        };
        let body = sequence(prologue, self.body(body, FUNCTION_TAIL)?);
        self.finish_lambda(source.name.clone(), &parameters, body)
    }

    fn finish_lambda(&mut self, name: Rc<str>, parameters: &[Parameter], body: Node) -> Result<Lambda> {
        let within = |section| parameters.iter().filter(move |parameter| parameter.section == section);
        let required = within(Section::Required).count();
        let positional = required + within(Section::Optional).count();
        let keyword = |parameter: &Parameter| Ok(symbol(&format!(":{}", self.name(&parameter.target)?.name())));
        Ok(Lambda {
            name,
            start: self.location(),
            arity: Arity { least: required, most: if positional < parameters.len() { usize::MAX } else { positional } },
            positional,
            has_rest: within(Section::Rest).count() == 1,
            keywords: within(Section::Key).map(keyword).collect::<Result<_>>()?,
            frame_size: self.scope().frame_size,
            body,
        })
    }

    fn parameters(&self, list: &Value) -> Result<Vec<Parameter>> {
        let malformed = || self.expected("a parameter list (REQUIRED... &optional X... &rest R &key K...)", list);
        let mut parameters: Vec<Parameter> = Vec::new();
        let mut section = Section::Required;
        let mut awaits_rest = false;
        for item in self.elements(list, "a parameter list")? {
            let marked = match symbol_name(&item) {
                Some("&optional") => Some(Section::Optional),
                Some("&rest" | "&body" | ".") => Some(Section::Rest),
                Some("&key") => Some(Section::Key),
                Some(name) if name.starts_with('&') => return Err(malformed()),
                Some(name) if name != "_" && parameters.iter().any(|other| other.target == item) => {
                    return Err(self.error(format!("the parameter {name} appears twice")));
                }
                _ => None,
            };
            if let Some(next) = marked {
                if next <= section || awaits_rest {
                    return Err(malformed());
                }
                (section, awaits_rest) = (next, next == Section::Rest);
                continue;
            }
            let (target, default) = match (section, &item) {
                (Section::Rest, _) if !std::mem::take(&mut awaits_rest) => return Err(malformed()),
                (Section::Optional | Section::Key, Value::List(_)) => self.pair(&item, "(NAME DEFAULT)")?,
                _ => (item, NIL),
            };
            parameters.push(Parameter { section, target, default });
        }
        if awaits_rest { Err(malformed()) } else { Ok(parameters) }
    }
}
