//! The nested scopes of a unit, and what a name means in them.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Modules;
use super::definitions::{ConstantOrigin, Definitions};
use super::derived::DerivedType;
use super::marks::Marks;
use super::values::Value;
use crate::fortran::dialect::Dialect;
use crate::fortran::parse::syntax::TypeSpec;
use crate::fortran::symbol::{Attribute, Class, Dimension, Storage, Symbol, Type};
use crate::fortran::tree::{Expr, Id, Name};

pub type Ordered<T> = IndexMap<Name, T, FxBuildHasher>;

#[derive(Clone, Debug)]
pub struct Entity {
    /// Its bounds and value are as written, and not yet resolved.
    pub symbol: Symbol,
    /// The same in a form that holds in every scope.
    pub folded_shape: Vec<Dimension>,
    pub folded_value: Option<Expr>,
    /// What a named constant is, if that could be worked out.
    pub constant: Option<Value>,
    pub origin: Option<Arc<ConstantOrigin>>,
    pub role: Role,
    pub mentioned: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Plain,
    Generic,
    Intrinsic,
    Namelist(Vec<Symbol>),
}

/// What one USE statement makes visible.
#[derive(Clone, Debug, Default)]
pub struct Exports {
    pub entities: FxHashMap<Name, Arc<Entity>>,
    /// Local names of types, with their global ones.
    pub types: FxHashMap<Name, Name>,
    /// The missing modules that any other name may come from.
    pub unknown: Vec<Name>,
    /// The module itself and those that it uses.
    pub modules: FxHashSet<Name>,
    pub names: Arc<FxHashSet<Name>>,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub exports: Arc<Exports>,
    /// Names that a rename has taken away.
    pub hidden: Vec<Name>,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The key of the unit that it is, or is part of.
    pub key: Name,
    pub is_module: bool,
    pub is_procedure: bool,
    /// `@N` in a construct.
    pub suffix: String,
    pub own: Ordered<Entity>,
    pub types: FxHashMap<Name, Name>,
    pub imports: Vec<Import>,
    /// By first letter; the last entry for a letter counts, and None stands for IMPLICIT NONE.
    pub implicit: Vec<(u8, u8, Option<TypeSpec>)>,
    pub has_opaque_declarations: bool,
    pub saves_all: bool,
    pub has_contained: bool,
    /// The result variables of a function and its entries.
    pub results: Vec<Name>,
    /// The size past which compiler flags make a local static.
    pub static_above: Option<i64>,
    /// The names of its unit, entries, constructs and modules, which no entity stands for.
    pub other_names: Vec<Name>,
    /// The dummies and results of its separate module procedures, with the bounds that they read.
    pub separate: FxHashMap<Name, Vec<Symbol>>,
    /// Its own names, once they are all known.
    pub names: OnceLock<Arc<FxHashSet<Name>>>,
}

pub struct Scopes<'m> {
    pub modules: &'m Modules,
    /// Outermost first.
    pub stack: Vec<Scope>,
    pub derived: FxHashMap<Name, DerivedType>,
    /// Each with the USE statement that asks for it.
    pub missing: Vec<(Name, Option<Id>)>,
    pub dialect: Dialect,
    pub marks: Marks,
    /// By the key of their unit, if they are asked for.
    pub definitions: Option<FxHashMap<Name, Definitions>>,
}

pub enum Meaning<'s> {
    /// Declared in the scope at this level of the stack.
    Own(usize, &'s Entity),
    Imported(usize, &'s Entity),
    Unknown(Vec<Name>),
    Undeclared,
}

impl Entity {
    pub fn new(name: &str, class: Class) -> Entity {
        Entity::of(Symbol::new(name, class))
    }

    /// For a symbol whose bounds and value hold in every scope.
    pub fn of(symbol: Symbol) -> Entity {
        let constant = match (symbol.class, &symbol.data_type, &symbol.value) {
            (Class::Constant, Some(Type::Integer(Some(kind))), Some(Expr::Integer(value)))
                if symbol.shape.is_empty() =>
            {
                Some(Value::Integer(*value, *kind))
            }
            _ => None,
        };
        Entity {
            constant,
            origin: None,
            folded_shape: symbol.shape.clone(),
            folded_value: symbol.value.clone(),
            symbol,
            role: Role::Plain,
            mentioned: false,
        }
    }

    pub fn unknown(name: &str, modules: Vec<Name>) -> Entity {
        Entity::of(Symbol { storage: Some(Storage::Unknown(modules)), ..Symbol::new(name, Class::Unknown) })
    }

    /// The symbol as another unit sees it. `owner` is the key of the unit that declares it.
    pub fn seen_from_outside(&self, owner: &str) -> Symbol {
        let mut symbol =
            Symbol { shape: self.folded_shape.clone(), value: self.folded_value.clone(), ..self.symbol.clone() };
        if symbol.storage == Some(Storage::Dummy) {
            symbol.storage = Some(Storage::Local(owner.to_owned(), symbol.name.clone(), Some(0)));
        }
        if symbol.class == Class::StatementFunction {
            // Its body speaks of names that may mean something else there.
            symbol = Symbol { data_type: symbol.data_type, ..Symbol::new(&symbol.name, Class::Procedure) };
        }
        symbol.cobounds.fill(Expr::Text("?".to_owned()));
        symbol.attributes.retain(|attribute| *attribute != Attribute::Implicit);
        symbol
    }
}

impl Scope {
    pub fn imported(&self, name: &str) -> impl Iterator<Item = &Entity> {
        let open = self.imports.iter().filter(move |import| !import.hidden.iter().any(|hidden| hidden == name));
        open.filter_map(move |import| import.exports.entities.get(name).map(Arc::as_ref))
    }

    fn type_named(&self, name: &str) -> Option<&Name> {
        let open = self.imports.iter().filter(|import| !import.hidden.iter().any(|hidden| hidden == name));
        self.types.get(name).or_else(|| open.filter_map(|import| import.exports.types.get(name)).next())
    }

    /// The names that it declares, but for `except`.
    pub fn own_names(&self, except: impl Fn(&Entity) -> bool) -> Arc<FxHashSet<Name>> {
        let own = self.own.iter().filter(|(_, entity)| !except(entity)).map(|(name, _)| name);
        Arc::new(own.chain(self.types.keys()).chain(&self.other_names).cloned().collect())
    }

    pub fn unknown_modules(&self) -> Vec<Name> {
        self.imports.iter().flat_map(|import| import.exports.unknown.iter().cloned()).collect()
    }
}

impl<'m> Scopes<'m> {
    pub fn new(modules: &'m Modules, dialect: Dialect) -> Self {
        Scopes {
            modules,
            stack: Vec::new(),
            derived: FxHashMap::default(),
            missing: Vec::new(),
            dialect,
            marks: Marks::default(),
            definitions: None,
        }
    }

    pub fn top(&mut self) -> &mut Scope {
        self.stack.last_mut().expect("a scope is open")
    }

    /// The innermost scope's own entity of that name, which is a variable until more is known.
    pub fn local(&mut self, name: &str) -> &mut Entity {
        let own = &mut self.top().own;
        let index = own
            .get_index_of(name)
            .unwrap_or_else(|| own.insert_full(name.to_owned(), Entity::new(name, Class::Variable)).0);
        &mut own[index]
    }

    pub fn meaning<'s>(&'s self, name: &'s str) -> Meaning<'s> {
        for (level, scope) in self.stack.iter().enumerate().rev() {
            if let Some(entity) = scope.own.get(name) {
                return Meaning::Own(level, entity);
            }
            if let Some(entity) = scope.imported(name).next() {
                return Meaning::Imported(level, entity);
            }
            if scope.type_named(name).is_some() {
                break;
            }
            let unknown = scope.unknown_modules();
            if !unknown.is_empty() {
                return Meaning::Unknown(unknown);
            }
        }
        Meaning::Undeclared
    }

    pub fn entity<'s>(&'s self, name: &'s str) -> Option<&'s Entity> {
        match self.meaning(name) {
            Meaning::Own(_, entity) | Meaning::Imported(_, entity) => Some(entity),
            Meaning::Unknown(_) | Meaning::Undeclared => None,
        }
    }

    /// The global name of the type that is called `name` here.
    pub fn type_named(&self, name: &str) -> Option<&Name> {
        self.stack.iter().rev().find_map(|scope| scope.type_named(name))
    }

    pub fn sees_unknown_module(&self) -> bool {
        self.stack.iter().flat_map(|scope| &scope.imports).any(|import| !import.exports.unknown.is_empty())
    }
}
