//! Which global a name stands for, and the forms that reach the library's internal ones.

use std::rc::Rc;

use super::quotation::marked;
use super::{Author, Compiler, NOT_TAIL, Note, Tail};
use crate::lisp::node::Node;
use crate::lisp::{ListExt, NIL, Result, Symbol, Value, ValueExt, library, names, symbol_name};

impl Compiler<'_> {
    /// The global that the name `symbol` stands for here.
    pub(super) fn global(&self, symbol: Rc<Symbol>) -> Rc<Symbol> {
        if self.author != Author::User || self.is_replaced(&symbol) { symbol } else { names::users(symbol) }
    }

    fn is_replaced(&self, symbol: &Symbol) -> bool {
        self.replaced.iter().any(|name| name == symbol.name())
    }

    /// As `global`, for a name that is being defined.
    pub(super) fn defined_global(&self, symbol: Rc<Symbol>) -> Result<Rc<Symbol>> {
        let name = symbol.name();
        if symbol.special.get().is_some() {
            return Err(self.error(format!("{name} is a special form and cannot be redefined")));
        }
        if self.author == Author::User && symbol.is_opened.get() && !self.is_replaced(&symbol) {
            return Err(
                self.error(format!("{name} is the library's since use-internal; put replace-internal around this"))
            );
        }
        Ok(self.global(symbol))
    }

    /// The library's global, if `form` is `(internal NAME)`.
    pub(super) fn reached(&mut self, form: &Value) -> Result<Option<Rc<Symbol>>> {
        marked(form, "internal").map(|name| self.library_global(&name)).transpose()
    }

    fn library_global(&mut self, name: &Value) -> Result<Rc<Symbol>> {
        let symbol = self.name(name)?;
        if !symbol.is_primitive.get() && !library::defines(symbol.name()) {
            return Err(self.error(format!("the library does not define {}", symbol.name())));
        }
        Ok(symbol)
    }

    /// The global that `form`, a name or `(internal NAME)`, is to assign.
    pub(super) fn assigned_global(&mut self, form: &Value) -> Result<Rc<Symbol>> {
        if let Some(symbol) = self.reached(form)? {
            return Ok(symbol);
        }
        let symbol = self.global(self.name(form)?);
        self.note(|| Note::Uses(symbol.clone()));
        Ok(symbol)
    }

    pub(super) fn internal(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        Ok(Node::Global(self.library_global(&arguments[0])?, self.line))
    }

    pub(super) fn use_internal(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        for name in arguments {
            let symbol = self.library_global(name)?;
            if symbol.own.get().is_some_and(|own| own.is_loaded()) {
                return Err(self.error(format!("you have a {0} of your own; write (internal {0})", symbol.name())));
            }
            symbol.is_opened.set(names::is_internal(&symbol));
        }
        Ok(Node::Constant(NIL))
    }

    pub(super) fn replace_internal(&mut self, arguments: &[Value], _: Tail) -> Result<Node> {
        let definition = &arguments[0];
        let parts = definition
            .as_list()
            .filter(|parts| symbol_name(&parts.first()).is_some_and(|head| head.starts_with("def")));
        let parts = parts.ok_or_else(|| self.expected("a definition", definition))?;
        let name = parts.cdr().first();
        let name = self.name(&name.as_list().map_or(name.copy(), ListExt::first))?;
        let defined = library::defined_names(symbol_name(&parts.first()).unwrap_or_default(), name.name(), || {
            Some(definition.copy())
        });
        self.library_global(&crate::lisp::symbol(&defined[0]))?;
        let outer = std::mem::replace(&mut self.replaced, defined);
        let node = self.expression(definition, NOT_TAIL);
        self.replaced = outer;
        node
    }
}
