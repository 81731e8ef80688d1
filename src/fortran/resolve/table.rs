//! Builds one unit's symbol table as its statements mention names.

use super::scope::{Entity, Meaning, Ordered, Role, Scope, Scopes};
use crate::fortran::parse::ParsedFile;
use crate::fortran::parse::syntax::Constructs;
use crate::fortran::symbol::{Attribute, Class, Dimension, Storage, Symbol, Type};
use crate::fortran::tree::{Expr, Id, Name};

pub struct Resolver<'r, 'm> {
    pub scopes: &'r mut Scopes<'m>,
    pub file: &'r ParsedFile,
    pub constructs: &'r Constructs,
    /// The level of the unit's own scope.
    pub base: usize,
    /// All but the unit's own names.
    pub table: Ordered<Symbol>,
    /// The assertion being read, and the names that nothing but an assertion has mentioned.
    pub assertion: Option<Id>,
    pub doubtful: Vec<(Name, Id)>,
    opened: usize,
}

/// Where the symbol of a name that has been mentioned is kept.
#[derive(Clone, Copy)]
pub enum Slot {
    Own(usize, usize),
    Table(usize),
}

impl<'r, 'm> Resolver<'r, 'm> {
    /// For the unit whose scope is the innermost.
    pub fn new(scopes: &'r mut Scopes<'m>, file: &'r ParsedFile, constructs: &'r Constructs) -> Self {
        let base = scopes.stack.len() - 1;
        Resolver {
            scopes,
            file,
            constructs,
            base,
            table: Ordered::default(),
            assertion: None,
            doubtful: Vec::new(),
            opened: 0,
        }
    }

    pub fn symbol(&mut self, slot: Slot) -> &mut Symbol {
        match slot {
            Slot::Own(level, index) => &mut self.scopes.stack[level].own[index].symbol,
            Slot::Table(index) => &mut self.table[index],
        }
    }

    /// The name that the tree has for `name`, and its symbol. An undeclared one is a variable.
    pub fn mention(&mut self, name: &str) -> (Name, Slot) {
        if self.assertion.is_none() {
            self.doubtful.retain(|(doubtful, _)| doubtful != name);
        }
        let level = match self.scopes.meaning(name) {
            Meaning::Own(level, entity) if level >= self.base && entity.role != Role::Generic => level,
            Meaning::Own(level, entity) | Meaning::Imported(level, entity) => {
                let scope = &self.scopes.stack[level];
                let key = format!("{name}{}", scope.suffix);
                if let Some(index) = self.table.get_index_of(&key) {
                    return (key, Slot::Table(index));
                }
                let symbol = self
                    .scopes
                    .generic(name)
                    .map_or_else(|| entity.seen_from_outside(&scope.key), |generic| generic.symbol);
                return self.enter(Symbol { name: key, ..symbol });
            }
            Meaning::Unknown(modules) => return self.enter(Entity::unknown(name, modules).symbol),
            Meaning::Undeclared => self.declare_implicitly(name),
        };
        let scope = &mut self.scopes.stack[level];
        let (index, _, entity) = scope.own.get_full_mut(name).expect("it was just found");
        entity.mentioned = true;
        ([entity.symbol.name.as_str(), &scope.suffix].concat(), Slot::Own(level, index))
    }

    /// Adds a symbol from another scope, unless it is there already.
    pub fn enter(&mut self, symbol: Symbol) -> (Name, Slot) {
        let name = symbol.name.clone();
        let entry = self.table.entry(name.clone());
        let index = entry.index();
        entry.or_insert(symbol);
        (name, Slot::Table(index))
    }

    fn declare_implicitly(&mut self, name: &str) -> usize {
        let mut symbol = Symbol::new(name, Class::Variable);
        self.scopes.type_implicitly(&mut symbol);
        let scope = &mut self.scopes.stack[self.base];
        symbol.storage = Some(scope.storage_for(name, Some(0)));
        if scope.saves_all {
            symbol.add(Attribute::Saved);
        }
        let mut entity = Entity::of(symbol);
        self.scopes.fold(&mut entity);
        self.scopes.stack[self.base].own.insert(name.to_owned(), entity);
        self.doubtful.extend(self.assertion.map(|id| (name.to_owned(), id)));
        self.base
    }

    pub fn open_construct(&mut self) {
        self.opened += 1;
        let key = self.scopes.stack[self.base].key.clone();
        self.scopes.stack.push(Scope { key, suffix: format!("@{}", self.opened), ..Scope::default() });
    }

    /// Moves the innermost scope's names to the table, and returns those of its variables.
    pub fn close_construct(&mut self) -> Vec<Expr> {
        let symbols = self.own_symbols();
        self.scopes.stack.pop();
        let variables = symbols
            .iter()
            .filter(|symbol| symbol.class == Class::Variable)
            .map(|symbol| Expr::Var(symbol.name.clone()))
            .collect();
        self.table.extend(symbols.into_iter().map(|symbol| (symbol.name.clone(), symbol)));
        variables
    }

    /// Gives the innermost construct a variable with the type that `name` has around it.
    pub fn declare_index(&mut self, name: &str) {
        let outer = self.scopes.entity(name).and_then(|entity| entity.symbol.data_type.clone());
        let data_type = outer.or_else(|| Some(self.scopes.implicit_type(name)?.0)).or(Some(Type::Integer(None)));
        *self.scopes.local(name) =
            Entity::of(Symbol { data_type, storage: Some(Storage::Construct), ..Symbol::new(name, Class::Variable) });
    }

    /// The symbols of the innermost scope, with their bounds and values resolved.
    pub fn own_symbols(&mut self) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        // Resolving a bound may declare a further name.
        while let Some((_, entity)) = self.scopes.top().own.get_index(symbols.len()) {
            let mut symbol = entity.symbol.clone();
            if symbol.class != Class::StatementFunction {
                let shape = symbol.shape.iter().map(|bounds| Dimension {
                    lower: self.optional(bounds.lower.as_ref()),
                    upper: self.optional(bounds.upper.as_ref()),
                });
                symbol.shape = shape.collect();
                symbol.value = self.optional(symbol.value.as_ref());
            }
            symbols.push(symbol);
        }
        let scope = self.scopes.top();
        let is_needed = |entity: &Entity| match entity.role {
            Role::Plain => {
                entity.symbol.class != Class::Procedure
                    || entity.mentioned
                    || scope.is_module
                    || entity.symbol.has(Attribute::Indirect)
            }
            Role::Intrinsic => entity.mentioned,
            Role::Generic | Role::Namelist(_) => false,
        };
        let needed = symbols.into_iter().zip(scope.own.values()).filter(|(_, entity)| is_needed(entity));
        needed.map(|(symbol, _)| Symbol { name: symbol.name + &scope.suffix, ..symbol }).collect()
    }
}
