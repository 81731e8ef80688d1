//! The forms that bind and assign variables.

use std::rc::Rc;

use super::lambda::Source;
use super::scope::{Kind, Name, Place};
use super::{Author, Compiler, Tail, sequence};
use crate::lisp::node::{Callee, Destructure, Node, Pattern, SetGlobal};
use crate::lisp::{ListExt, Result, Symbol, Value, ValueExt, list, symbol_name};

/// Primitives whose result is never a function.
const DATA_MAKERS: &[&str] = &[
    "list",
    "cons",
    "append",
    "reverse",
    "map",
    "filter",
    "remove",
    "filter-map",
    "append-map",
    "sort",
    "unique",
    "length",
    "count",
    "position",
    "+",
    "-",
    "*",
    "min",
    "max",
    "sum",
    "str",
    "format",
    "make-table",
    "cdr",
    "rest",
];

fn kind_of(value: &Node) -> Kind {
    match value {
        Node::Closure(_) => Kind::Function,
        Node::Constant(constant) if !constant.is_nil() => Kind::Data,
        Node::Template(_) => Kind::Data,
        Node::Call(call) | Node::Inline(_, _, call) | Node::Primitive(_, _, call) => match &call.callee {
            Callee::Global(symbol) if DATA_MAKERS.contains(&symbol.name()) => Kind::Data,
            _ => Kind::Unknown,
        },
        _ => Kind::Unknown,
    }
}

impl Compiler<'_> {
    pub(super) fn pair(&self, form: &Value, what: &str) -> Result<(Value, Value)> {
        let pair: [Value; 2] = self.elements(form, what)?.try_into().map_err(|_| self.expected(what, form))?;
        Ok(pair.into())
    }

    fn bindings(&self, form: &Value) -> Result<Vec<(Value, Value)>> {
        self.elements(form, "a list of bindings")?
            .iter()
            .map(|binding| self.pair(binding, "a binding (NAME VALUE)"))
            .collect()
    }

    /// Declare the variables of `target`, a name or a backquote pattern.
    pub(super) fn target(&mut self, target: &Value) -> Result<Pattern> {
        if target.as_list().is_none_or(|list| symbol_name(&list.first()) != Some("quasiquote")) {
            self.name(target)?;
        }
        self.pattern(target)
    }

    pub(super) fn destructuring(&mut self, target: &Value, value: Node) -> Result<Destructure> {
        Ok(Destructure { pattern: self.target(target)?, value, source: target.clone(), line: self.line })
    }

    /// Declare `target`, and return the statement that gives it `value`.
    fn bind(&mut self, target: &Value, value: Node) -> Result<Node> {
        let binding = self.destructuring(target, value)?;
        let Pattern::Bind(slot) = binding.pattern else {
            return Ok(Node::Destructure(binding.into()));
        };
        if let Some(variable) = self.scope().variables.last_mut() {
            variable.kind = kind_of(&binding.value);
        }
        Ok(Node::Store(slot, binding.value.into()))
    }

    /// Declare `target` for a value that is already in `slot`.
    pub(super) fn adopt_slot(&mut self, target: &Value, slot: usize) -> Result<Option<Node>> {
        match self.name(target).map(|symbol| Name::of(&symbol)) {
            Ok(name) if !self.shared.contains(&name) => {
                self.declare(name, Place::Slot(slot), Kind::Unknown);
                Ok(None)
            }
            _ => self.bind(target, Node::Local(slot)).map(Some),
        }
    }

    pub(super) fn let_(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        if let [name @ Value::Foreign(_), bindings, body @ ..] = arguments {
            return self.named_let(self.name(name)?, bindings, body, tail);
        }
        self.nested(|this| {
            let outer = this.scope().variables.len();
            let (mut statements, mut variables) = (Vec::new(), Vec::new());
            for (target, value) in this.bindings(&arguments[0])? {
                let value = this.value(&value)?;
                statements.push(this.bind(&target, value)?);
                variables.extend(this.scope().variables.drain(outer..));
            }
            this.scope().variables.extend(variables);
            Ok(sequence(statements, this.body(&arguments[1..], tail)?))
        })
    }

    pub(super) fn let_star(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        self.nested(|this| {
            let mut statements = Vec::new();
            for (target, value) in this.bindings(&arguments[0])? {
                let value = this.value(&value)?;
                statements.push(this.bind(&target, value)?);
            }
            Ok(sequence(statements, this.body(&arguments[1..], tail)?))
        })
    }

    fn named_let(&mut self, name: Rc<Symbol>, bindings: &Value, body: &[Value], tail: Tail) -> Result<Node> {
        let (targets, values): (Vec<_>, Vec<_>) = self.bindings(bindings)?.into_iter().unzip();
        if self.escaping.contains(&Name::of(&name)) {
            let source = Source { name: self.local_name(&name), parameters: &list(targets), body };
            let callee = Callee::Computed(self.closures(&[source], &[name])?.remove(0), String::new());

            return Ok(Node::Call(self.call(callee, &values, tail)?));
        }
        self.nested(|this| {
            let first_slot = this.reserve(targets.len());
            let starts = (first_slot..).zip(this.values(&values)?).map(|(slot, value)| Node::Store(slot, value.into()));
            this.scope().loops += 1;
            let level = this.scope().loops;
            this.declare(Name::of(&name), Place::Loop { level, first_slot, count: targets.len() }, Kind::Function);
            let mut prologue = Vec::new();
            for (slot, target) in (first_slot..).zip(&targets) {
                prologue.extend(this.adopt_slot(target, slot)?);
            }
            let body = sequence(prologue, this.body(body, tail.min(level))?);
            this.scope().loops -= 1;
            Ok(sequence(starts.collect(), Node::Loop(level, body.into())))
        })
    }

    /// What backtraces call the local function `name`.
    fn local_name(&self, name: &Symbol) -> Rc<str> {
        match self.scopes.iter().find_map(|scope| scope.name.as_ref()) {
            Some(outer) => format!("{} of {outer}", name.name()).into(),
            None => name.name().into(),
        }
    }

    pub(super) fn labels(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        const SHAPE: &str = "a function (NAME PARAMETERS BODY...)";
        let functions = self.elements(&arguments[0], "a list of functions")?;
        let parts: Vec<_> = functions.iter().map(|function| self.elements(function, SHAPE)).collect::<Result<_>>()?;
        let (mut names, mut sources) = (Vec::new(), Vec::new());
        for (function, parts) in functions.iter().zip(&parts) {
            let [name, parameters, body @ ..] = &parts[..] else {
                return Err(self.expected(SHAPE, function));
            };
            let name = self.name(name)?;
            sources.push(Source { name: self.local_name(&name), parameters, body });
            names.push(name);
        }
        self.nested(|this| {
            let closures = this.closures(&sources, &names)?;
            let statements = parts.iter().zip(closures).map(|(parts, closure)| this.bind(&parts[0], closure));
            Ok(sequence(statements.collect::<Result<_>>()?, this.body(&arguments[1..], tail)?))
        })
    }

    /// The test that `value` is true and fits `target`, whose variables it declares.
    fn conditional_binding(&mut self, (target, value): &(Value, Value)) -> Result<Node> {
        let value = self.value(value)?;
        Ok(Node::Matches(Box::new((value, Pattern::True(self.target(target)?.into())))))
    }

    pub(super) fn if_let(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        let binding = self.pair(&arguments[0], "a binding (NAME VALUE)")?;
        let (test, then) =
            self.nested(|this| Ok((this.conditional_binding(&binding)?, this.expression(&arguments[1], tail)?)))?;
        Ok(Node::If([test, then, self.body(&arguments[2..], tail)?].into()))
    }

    pub(super) fn when_let_star(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        self.nested(|this| {
            let bindings = this.bindings(&arguments[0])?;
            let tests = bindings.iter().map(|binding| this.conditional_binding(binding)).collect::<Result<_>>()?;
            Ok(Node::And(tests, this.body(&arguments[1..], tail)?.into()))
        })
    }

    pub(super) fn when_let(&mut self, arguments: &[Value], tail: Tail) -> Result<Node> {
        self.when_let_star(&[&[list([arguments[0].clone()])], &arguments[1..]].concat(), tail)
    }

    pub(super) fn set(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let local = Symbol::of(&arguments[0]).filter(|symbol| self.kind_of(Name::of(symbol)).is_some());
        let Some(symbol) = local else {
            return Ok(Node::SetGlobal(self.global_assignment(&arguments[0], &arguments[1])?.into()));
        };
        let (name, value) = (Name::of(&symbol), self.value(&arguments[1])?);
        let variable = self.resolve(name).expect("the variable is declared");
        self.mark_assigned(name);
        match variable.place {
            Place::Slot(slot) if !variable.is_shared => Ok(Node::SetLocal(slot, value.into())),
            // A captured variable that is not shared yet will be when the form is compiled again.
            Place::Slot(_) | Place::Captured(_) if !self.is_local_function(name) => {
                Ok(Node::SetShared([self.place_node(name, variable.place), value].into()))
            }
            _ => Err(self.error(format!("the local function {} cannot be assigned", symbol.name()))),
        }
    }

    fn global_assignment(&mut self, target: &Value, value: &Value) -> Result<SetGlobal> {
        let (symbol, value) = (self.assigned_global(target)?, self.value(value)?);
        Ok(SetGlobal { symbol, value, is_by_user: self.author == Author::User, line: self.line })
    }

    pub(super) fn parameterize(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let mut bindings = Vec::new();
        for (target, value) in self.bindings(&arguments[0])? {
            bindings.push(self.global_assignment(&target, &value)?);
        }
        Ok(Node::Parameterize(bindings.into(), self.body(&arguments[1..], super::NOT_TAIL)?.into()))
    }
}
