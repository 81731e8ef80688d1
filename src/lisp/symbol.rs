//! Interned symbols. Each holds the global variable of its name.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::compile::{Small, Special};
use super::error::Location;
use super::procedure::Procedure;
use super::reads::{self, Watch};
use super::{Error, Result, Value, ValueExt, advice, library, thread};

pub struct Symbol {
    name: Rc<str>,
    /// The first bytes of the name, which settle most comparisons.
    pub(super) prefix: u64,
    value: RefCell<Option<Value>>,
    /// The first value, if that was a procedure. While it is intact, a call needs no more than this.
    original: OnceCell<Rc<Procedure>>,
    /// Whether the global has had no value but its first, which is the library's if there is one.
    pub(super) intact: Cell<bool>,
    /// The library's definition, if it is small enough to be inlined.
    pub(super) small: OnceCell<Option<Small>>,
    pub(super) special: Cell<Option<Special>>,
    /// The form that defined the global, unless the library did.
    pub(super) definition: RefCell<Option<(Value, Location)>>,
    pub(super) is_primitive: Cell<bool>,
    /// Whether the user has ever given it another value.
    pub(super) is_replaced: Cell<bool>,
    /// The user's global of this name, if this one is internal to the library.
    pub(super) own: OnceCell<Rc<Symbol>>,
    /// Whether this is such a global of the user's.
    pub(super) is_users: bool,
    /// Whether `use-internal` has given the user this one instead.
    pub(super) is_opened: Cell<bool>,
    pub(super) watch: Cell<Watch>,
    /// How many cached computations were under way when `parameterize` bound it.
    pub(super) bound_at: Cell<u32>,
}

type Table = FxHashMap<Rc<str>, Rc<Symbol>>;

thread_local! {
    static SYMBOLS: RefCell<Table> = RefCell::new(initial_symbols());
    static GENERATED: Cell<u64> = const { Cell::new(0) };
}

fn initial_symbols() -> Table {
    let mut table = Table::with_capacity_and_hasher(4096, Default::default());
    for primitive in thread::primitives() {
        let symbol = intern_in(&mut table, primitive.name);
        symbol.set(Value::Foreign(Rc::new(Procedure::Primitive(primitive))));
        symbol.is_primitive.set(true);
    }
    for form in super::compile::SPECIAL_FORMS {
        intern_in(&mut table, form.name).special.set(Some(form));
    }
    table
}

fn intern_in(table: &mut Table, name: &str) -> Rc<Symbol> {
    if let Some(symbol) = table.get(name) {
        return symbol.clone();
    }
    let symbol = Symbol::new(name, false);
    table.insert(symbol.name.clone(), symbol.clone());
    symbol
}

/// The symbol called `name`. A name that starts with a colon gives a keyword.
pub fn symbol(name: &str) -> Value {
    match name {
        "t" => Value::True,
        _ => Value::Foreign(Symbol::intern(name)),
    }
}

/// The symbol with a fixed name, looked up just once on each thread.
macro_rules! known_symbol {
    ($name:literal) => {{
        thread_local!(static SYMBOL: $crate::lisp::Value = $crate::lisp::symbol($name));
        SYMBOL.with($crate::lisp::ValueExt::copy)
    }};
}
pub(crate) use known_symbol;

/// The name of `value` if it is a symbol.
#[inline]
pub fn symbol_name(value: &Value) -> Option<&str> {
    match value {
        Value::True => Some("t"),
        _ => value.foreign().map(Symbol::name),
    }
}

/// The value of the global `name`, loaded from the library if need be.
pub fn global(name: &str) -> Result<Value> {
    Symbol::intern(name).get()
}

/// Give the global `name` a value.
pub fn define_global(name: &str, value: Value) {
    Symbol::intern(name).set(value);
}

/// The first eight bytes of `text`, as a number that sorts as the text does.
pub(super) fn prefix_of(text: &str) -> u64 {
    let mut bytes = [0; 8];
    let count = text.len().min(8);
    bytes[..count].copy_from_slice(&text.as_bytes()[..count]);
    u64::from_be_bytes(bytes)
}

impl Symbol {
    fn new(name: &str, is_users: bool) -> Rc<Symbol> {
        Rc::new(Symbol {
            name: name.into(),
            prefix: prefix_of(name),
            value: RefCell::new(None),
            original: OnceCell::new(),
            intact: Cell::new(true),
            small: OnceCell::new(),
            special: Cell::new(None),
            definition: RefCell::new(None),
            is_primitive: Cell::new(false),
            is_replaced: Cell::new(false),
            own: OnceCell::new(),
            is_users,
            is_opened: Cell::new(false),
            watch: Cell::new(Watch::Off),
            bound_at: Cell::new(0),
        })
    }

    /// The user's global with the name of this internal one.
    pub(super) fn namesake(&self) -> Rc<Symbol> {
        self.own.get_or_init(|| Symbol::new(&self.name, true)).clone()
    }

    pub(crate) fn intern(name: &str) -> Rc<Symbol> {
        SYMBOLS.with_borrow_mut(|table| intern_in(table, name))
    }

    /// A symbol that is equal to no other.
    pub(crate) fn generate(stem: &str) -> Value {
        GENERATED.set(GENERATED.get() + 1);
        Value::Foreign(Symbol::new(&format!("{stem}#{}", GENERATED.get()), false))
    }

    /// A name for the compiler's own use.
    pub(super) fn hidden(name: &str) -> Value {
        Value::Foreign(Symbol::new(name, false))
    }

    pub(super) fn all() -> Vec<Rc<Symbol>> {
        SYMBOLS.with_borrow(|table| table.values().cloned().collect())
    }

    pub(super) fn of(value: &Value) -> Option<Rc<Symbol>> {
        match value {
            Value::Foreign(object) => object.clone().downcast().ok(),
            _ => None,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_keyword(&self) -> bool {
        self.name.len() > 1 && self.name.starts_with(':')
    }

    pub(super) fn is_loaded(&self) -> bool {
        self.value.borrow().is_some()
    }

    /// Whether the global has a value, or would get one from the library.
    pub(crate) fn is_bound(&self) -> bool {
        self.is_loaded() || !self.is_users && library::defines(&self.name)
    }

    /// The value, which the cached computations under way then depend on.
    #[inline]
    pub(super) fn get(self: &Rc<Self>) -> Result<Value> {
        let value = self.value()?;
        if self.watch.get() != Watch::Off {
            reads::note(self, &value);
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn with_value<T>(&self, look: impl FnOnce(Option<&Value>) -> T) -> T {
        look(self.value.borrow().as_ref())
    }

    #[inline]
    pub(crate) fn value(&self) -> Result<Value> {
        if let Some(value) = &*self.value.borrow() {
            return Ok(value.copy());
        }
        self.autoload()
    }

    #[cold]
    fn autoload(&self) -> Result<Value> {
        if self.is_users {
            return Err(advice::internal(&self.name));
        }
        library::load_definition(&self.name)?;
        let value = self.value.borrow().clone();
        value.ok_or_else(|| match self.special.get() {
            Some(_) => Error::verbatim(format!("{} is a special form, not a value", self.name)),
            None => advice::undefined(&self.name),
        })
    }

    #[inline(always)]
    pub(super) fn original_procedure(&self) -> Option<&Rc<Procedure>> {
        self.original.get().filter(|_| self.intact.get())
    }

    pub(super) fn procedure(self: &Rc<Self>) -> Result<Rc<Procedure>> {
        match self.original_procedure() {
            Some(procedure) => Ok(procedure.clone()),
            None => Procedure::named(&self.get()?, &self.name),
        }
    }

    pub(super) fn loaded_value(&self) -> Option<Value> {
        self.value.borrow().clone()
    }

    #[inline]
    pub(super) fn set(&self, value: Value) {
        self.replace(Some(value));
    }

    /// With no value, the global goes back to the library's definition.
    pub(super) fn replace(&self, value: Option<Value>) {
        if self.is_loaded() {
            self.intact.set(false);
        } else if let Some(procedure) = value.as_ref().and_then(Procedure::of)
            // A call of a parameter must go the way that notes the read.
            && self.watch.get() == Watch::Off
            && self.intact.get()
        {
            self.original.get_or_init(|| procedure);
        }
        if let Some(old) = self.value.replace(value) {
            old.discard();
        }
    }
}
