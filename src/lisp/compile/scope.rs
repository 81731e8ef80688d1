//! Local variables: where each lives, and how closures capture them.

use std::rc::Rc;

use super::Compiler;
use crate::lisp::node::Node;
use crate::lisp::{NIL, Result, Symbol, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Name {
    address: usize,
    /// Blocks are named apart from variables.
    is_block: bool,
}

impl Name {
    pub fn of(symbol: &Rc<Symbol>) -> Name {
        Name { address: Rc::as_ptr(symbol).addr(), is_block: false }
    }

    pub fn of_block(symbol: &Rc<Symbol>) -> Name {
        Name { is_block: true, ..Name::of(symbol) }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Slot(usize),
    Captured(usize),
    Sibling(usize),
    /// An argument of an inlined function that is one of the compiler's constants.
    Constant(usize),
    /// A named `let` that is a loop, and the slots of its variables.
    Loop {
        level: u32,
        first_slot: usize,
        count: usize,
    },
}

/// What a variable evidently holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Function,
    Data,
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub name: Name,
    pub place: Place,
    pub kind: Kind,
    pub is_shared: bool,
    is_assigned: bool,
    is_captured: bool,
}

/// The variables of a function, or of a group of functions in turn.
#[derive(Default)]
pub(super) struct Scope {
    pub name: Option<Rc<str>>,
    pub variables: Vec<Variable>,
    pub next_slot: usize,
    pub frame_size: usize,
    pub loops: u32,
    /// The outer variables used here, each with the node that fetches it out there.
    pub captures: Vec<(Variable, Node)>,
}

impl Compiler<'_> {
    pub(super) fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("a form is compiled inside a function")
    }

    /// Run `work`, then forget the variables that it declared.
    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (variables, next_slot) = (self.scope().variables.len(), self.scope().next_slot);
        let result = work(self)?;
        self.scope().variables.truncate(variables);
        self.scope().next_slot = next_slot;
        Ok(result)
    }

    /// Set aside `count` slots, and return the first.
    pub(super) fn reserve(&mut self, count: usize) -> usize {
        let scope = self.scope();
        scope.next_slot += count;
        scope.frame_size = scope.frame_size.max(scope.next_slot);
        scope.next_slot - count
    }

    pub(super) fn declare(&mut self, name: Name, place: Place, kind: Kind) {
        let is_shared = self.shared.contains(&name) && matches!(place, Place::Slot(_));
        self.scope().variables.push(Variable { name, place, kind, is_shared, is_assigned: false, is_captured: false });
    }

    /// Let `name`, which nothing assigns or captures, stand for what is in `place`.
    pub(super) fn declare_alias(&mut self, name: Name, place: Place) {
        let variable =
            Variable { name, place, kind: Kind::Unknown, is_shared: false, is_assigned: false, is_captured: false };
        self.scope().variables.push(variable);
    }

    /// Whether `name` is a local variable that the form never assigns.
    pub(super) fn is_fixed(&mut self, name: Name) -> bool {
        self.taken_as_fixed.insert(name);
        !self.assigned.contains(&name) && self.declaration(name).is_some()
    }

    /// `form` as the name of a variable or function.
    pub(super) fn name(&self, form: &Value) -> Result<Rc<Symbol>> {
        Symbol::of(form).filter(|symbol| !symbol.is_keyword()).ok_or_else(|| match form {
            Value::True => self.error("t is a constant and cannot be used as a name"),
            _ => self.expected("a name", form),
        })
    }

    /// The declaration of `name` that is in force.
    fn declaration(&mut self, name: Name) -> Option<&mut Variable> {
        // The body of an inlined function sees only its own variables.
        if let Some(&first) = self.inlinings.last() {
            return self.scope().variables[first..].iter_mut().rev().find(|variable| variable.name == name);
        }
        let mut variables = self.scopes.iter_mut().rev().flat_map(|scope| scope.variables.iter_mut().rev());
        variables.find(|variable| variable.name == name)
    }

    pub(super) fn kind_of(&mut self, name: Name) -> Option<Kind> {
        self.declaration(name).map(|variable| variable.kind)
    }

    pub(super) fn is_local_function(&mut self, name: Name) -> bool {
        self.declaration(name).is_some_and(|variable| !matches!(variable.place, Place::Slot(_)))
    }

    pub(super) fn mark_assigned(&mut self, name: Name) {
        self.assignments += 1;
        self.is_mistaken |= self.assigned.insert(name) && self.taken_as_fixed.contains(&name);
        self.mark(name, |variable| (variable.is_assigned, variable.kind) = (true, Kind::Unknown));
    }

    fn mark(&mut self, name: Name, change: impl FnOnce(&mut Variable)) {
        if let Some(variable) = self.declaration(name) {
            change(variable);
            if variable.is_assigned && variable.is_captured {
                self.shared.insert(name);
            }
        }
    }

    /// The local variable `name`, captured by each function between here and its declaration.
    pub(super) fn resolve(&mut self, name: Name) -> Option<Variable> {
        if !self.inlinings.is_empty() {
            return self.declaration(name).copied();
        }
        self.resolve_in(self.scopes.len() - 1, name)
    }

    fn resolve_in(&mut self, depth: usize, name: Name) -> Option<Variable> {
        let scope = &self.scopes[depth];
        let mut known = scope.variables.iter().rev().chain(scope.captures.iter().map(|(variable, _)| variable));
        if let Some(variable) = known.find(|variable| variable.name == name) {
            return Some(*variable);
        }
        let outer = self.resolve_in(depth.checked_sub(1)?, name)?;
        self.mark(name, |variable| variable.is_captured = true);
        let fetch = self.place_node(name, outer.place);
        let captures = &mut self.scopes[depth].captures;
        let variable = Variable { place: Place::Captured(captures.len()), ..outer };
        captures.push((variable, fetch));
        Some(variable)
    }

    pub(super) fn place_node(&mut self, name: Name, place: Place) -> Node {
        match place {
            Place::Slot(slot) => Node::Local(slot),
            Place::Captured(index) => Node::Captured(index),
            Place::Sibling(index) => Node::Sibling(index),
            Place::Constant(index) => Node::Constant(self.constants[index].clone()),
            Place::Loop { .. } => {
                // A loop has no value: this makes the form compile again, with a function.
                self.escaping.insert(name);
                Node::Constant(NIL)
            }
        }
    }
}
