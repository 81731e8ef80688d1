//! The forms that define globals.

use std::rc::Rc;

use super::lambda::Source;
use super::{Author, Compiler, Tail};
use crate::lisp::node::{Define, Definition, Node};
use crate::lisp::record::generated_names;
use crate::lisp::{List, ListExt, NIL, Result, Symbol, Value, ValueExt, identical, list, symbol, symbol_name};

/// Whether `form` is `(def... name (PARAMETER...) "doc" ...)`.
fn is_call_defining(form: &List, name: &Value) -> bool {
    symbol_name(&form.first()).is_some_and(|head| head.starts_with("def"))
        && identical(&form.cdr().first(), name)
        && matches!((form.after(2).first(), form.after(3).first()), (Value::List(_), Value::String(_)))
}

impl Compiler<'_> {
    fn global_name(&self, form: &Value) -> Result<Rc<Symbol>> {
        self.defined_global(self.name(form)?)
    }

    fn definition(&self, head: &str, arguments: &[Value], what: Definition) -> Node {
        let source = (self.author == Author::User).then(|| (self.defining_form(head, arguments), self.location()));
        Node::Define(Box::new(Define { what, source }))
    }

    /// The definition as the user wrote it, which may be a macro call that expands to `(head arguments...)`.
    fn defining_form(&self, head: &str, arguments: &[Value]) -> Value {
        match self.form.value.as_list() {
            Some(written) if head == "define" && is_call_defining(written, &arguments[0]) => self.form.value.clone(),
            _ => list([symbol(head)].into_iter().chain(arguments.iter().cloned())),
        }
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
        // A macro that expands to just this means to make a global, as defun does.
        let expansion = self.expanding.last().and_then(Value::as_list);
        let is_by_macro = expansion.is_some_and(|form| {
            symbol_name(&form.first()) == Some("define") && identical(&form.cdr().first(), &arguments[0])
        });
        if self.scopes.len() > 1 && !is_by_macro {
            return Err(self.error("define makes a global; inside a function use let or labels"));
        }
        if let Some(call) = arguments[0].as_list() {
            let head = [call.first(), Value::List(call.cdr())];
            return self.defun(&[&head, &arguments[1..]].concat(), tail);
        }
        self.variable_definition(arguments, Definition::Value)
    }

    pub(super) fn defparameter(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        if self.scopes.len() > 1 {
            return Err(self.error("defparameter makes a global; inside a function use let or parameterize"));
        }
        self.variable_definition(arguments, Definition::Parameter)
    }

    fn variable_definition(&mut self, arguments: &[Value], kind: fn(Rc<Symbol>, Node) -> Definition) -> Result<Node> {
        if arguments.len() > 3 {
            return Err(self.error("a variable is defined with (define name value [doc])"));
        }
        if let Some(doc) = arguments.get(2).filter(|doc| !matches!(doc, Value::String(_))) {
            return Err(self.expected("a doc string", doc));
        }
        let name = self.global_name(&arguments[0])?;
        self.defining = Some(name.name().into());
        let value = self.value(&arguments[1])?;
        self.defining = None;
        Ok(self.definition("define", arguments, kind(name, value)))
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
        let field_names = fields.iter().filter_map(|(keyword, _)| symbol_name(keyword)).map(|keyword| &keyword[1..]);
        let globals = generated_names(name.name(), field_names).into_iter();
        let globals = globals.map(|(name, _)| self.defined_global(Symbol::intern(&name))).collect::<Result<_>>()?;
        Ok(self.definition("defrecord", arguments, Definition::Record(name, fields, globals)))
    }
}
