//! The two namespaces. The library's code sees all of its globals. The user's sees the public ones,
//! and for the name of an internal one has a global of its own.

use std::rc::Rc;

use super::{Error, FromLisp, IntoLisp, Result, Symbol, Value, identical, library, symbol_name};

/// Whether the library or a primitive has the global `symbol`, and does not offer it to the user.
pub(super) fn is_internal(symbol: &Symbol) -> bool {
    !symbol.is_users
        && (symbol.is_primitive.get() || library::defines(symbol.name()))
        && !library::is_public(symbol.name())
}

/// The global that the name `symbol` stands for in the user's code.
pub(super) fn users(symbol: Rc<Symbol>) -> Rc<Symbol> {
    if symbol.is_opened.get() || !is_internal(&symbol) { symbol } else { symbol.namesake() }
}

/// A global, named in a way that holds on every thread.
#[derive(Clone)]
pub(crate) struct GlobalName {
    pub(super) name: String,
    /// Whether it is the user's namesake of an internal global.
    pub(super) is_users: bool,
}

impl GlobalName {
    pub fn of(symbol: &Symbol) -> GlobalName {
        GlobalName { name: symbol.name().into(), is_users: symbol.is_users }
    }

    /// What `name` stands for in the user's code.
    pub fn for_user(name: &str) -> GlobalName {
        GlobalName::of(&users(Symbol::intern(name)))
    }

    /// The global that `function` names in the user's code, or else one whose value it is.
    pub fn of_function(function: &Value) -> Result<GlobalName> {
        if let Some(name) = symbol_name(function) {
            return Ok(GlobalName::for_user(name));
        }
        let holders =
            Symbol::all().into_iter().flat_map(|symbol| symbol.own.get().cloned().into_iter().chain([symbol]));
        let mut holders: Vec<_> = holders
            .filter(|symbol| symbol.with_value(|value| value.is_some_and(|value| identical(value, function))))
            .collect();
        // Other threads are sure to have the library's globals.
        holders.sort_by_key(|symbol| (!library::defines(symbol.name()), symbol.name().to_owned()));
        let holder = holders.first().ok_or_else(|| Error::new("needs a global function, or the name of one"))?;
        Ok(GlobalName::of(holder))
    }

    pub fn symbol(&self) -> Rc<Symbol> {
        let symbol = Symbol::intern(&self.name);
        if self.is_users { symbol.namesake() } else { symbol }
    }

    pub fn call(&self, arguments: &[&Value]) -> Result<Value> {
        self.symbol().procedure()?.apply(arguments)
    }
}

impl IntoLisp for GlobalName {
    fn into_lisp(self) -> Value {
        (self.name, self.is_users).into_lisp()
    }
}

impl FromLisp<'_> for GlobalName {
    fn expected() -> String {
        "the name of a global".into()
    }

    fn from_lisp(value: &Value) -> Option<GlobalName> {
        FromLisp::from_lisp(value).map(|(name, is_users)| GlobalName { name, is_users })
    }
}
