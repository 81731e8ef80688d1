//! The forms that define globals.

use std::rc::Rc;

use super::lambda::Source;
use super::{Author, Compiler, Tail};
use crate::lisp::node::{Define, Definition, Node};
use crate::lisp::{ListExt, NIL, Result, Symbol, Value, ValueExt, list, symbol};

impl Compiler<'_> {
    fn global_name(&self, form: &Value) -> Result<Rc<Symbol>> {
        let name = self.name(form)?;
        match name.special.get() {
            Some(_) => Err(self.error(format!("{} is a special form and cannot be redefined", name.name()))),
            None => Ok(name),
        }
    }

    fn definition(&self, head: &str, arguments: &[Value], what: Definition) -> Node {
        let form = || list([symbol(head)].into_iter().chain(arguments.iter().cloned()));
        let source = (self.author == Author::User).then(|| (form(), self.location()));
        Node::Define(Box::new(Define { what, source }))
    }

    fn named_function(&mut self, arguments: &[Value]) -> Result<(Rc<Symbol>, Node)> {
        let name = self.global_name(&arguments[0])?;
        let function =
            self.closure(Source { name: name.name().into(), parameters: &arguments[1], body: &arguments[2..] })?;
        Ok((name, function))
    }

    pub(super) fn defun(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let (name, function) = self.named_function(arguments)?;
        Ok(self.definition("defun", arguments, Definition::Value(name, function)))
    }

    pub(super) fn defmacro(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let (name, expander) = self.named_function(arguments)?;
        Ok(self.definition("defmacro", arguments, Definition::Macro(name, expander)))
    }

    pub(super) fn define(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        if self.scopes.len() > 1 {
            return Err(self.error("define makes a global; inside a function use let or labels"));
        }
        if let Some(call) = arguments[0].as_list() {
            let head = [call.first(), Value::List(call.cdr())];
            return self.defun(&[&head, &arguments[1..]].concat(), tail);
        }
        if arguments.len() > 3 {
            return Err(self.error("a variable is defined with (define name value [doc])"));
        }
        if let Some(doc) = arguments.get(2).filter(|doc| !matches!(doc, Value::String(_))) {
            return Err(self.expected("a doc string", doc));
        }
        let what = Definition::Value(self.global_name(&arguments[0])?, self.value(&arguments[1])?);
        Ok(self.definition("define", arguments, what))
    }

    pub(super) fn defrecord(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let name = self.name(&arguments[0])?;
        let ([Value::String(_), written] | [written]) = &arguments[1..] else {
            return Err(self.expected("a doc string", &arguments[1]));
        };
        let mut fields: Vec<(Value, Option<Node>)> = Vec::new();
        for field in self.elements(written, "a list of fields")? {
            let (field, default) = match field {
                Value::List(_) => {
                    let (field, default) = self.pair(&field, "a field (NAME DEFAULT)")?;
                    let source =
                        Source { name: format!("make-{}", name.name()).into(), parameters: &NIL, body: &[default] };
                    (field, Some(self.closure(source)?))
                }
                _ => (field, None),
            };
            let field = self.name(&field)?;
            let keyword = symbol(&format!(":{}", field.name()));
            if field.name() == "with" || fields.iter().any(|(other, _)| *other == keyword) {
                return Err(self.error(format!("{}-{} would be defined twice", name.name(), field.name())));
            }
            fields.push((keyword, default));
        }
        Ok(self.definition("defrecord", arguments, Definition::Record(name, fields)))
    }
}
