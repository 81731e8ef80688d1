//! Builds one unit's symbol table as its statements mention names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::{Entity, Meaning, Ordered, Role, Scope, Scopes};
use super::storage::is_made_static;
use crate::fortran::layout::BlockNames;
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
    pub blocks: FxHashMap<Id, BlockNames>,
    /// The names in input or output statements for which an interface block may supply a procedure.
    pub transferred: FxHashSet<Name>,
    /// How many constructs have been opened, which gives the next its suffix.
    pub opened: usize,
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
            blocks: FxHashMap::default(),
            transferred: FxHashSet::default(),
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
            Meaning::Unknown(modules) => return self.enter_unknown(name, modules),
            Meaning::Undeclared => self.declare_implicitly(name),
        };
        let is_outside_constructs = self.scopes.stack.len() == self.base + 1;
        let scope = &mut self.scopes.stack[level];
        let (index, _, entity) = scope.own.get_full_mut(name).expect("it was just found");
        entity.mentioned = true;
        if is_outside_constructs {
            entity.symbol.attributes.retain(|attribute| *attribute != Attribute::MaybeShared);
        }
        ([entity.symbol.name.as_str(), &scope.suffix].concat(), Slot::Own(level, index))
    }

    /// A name that a missing module may declare. In a BLOCK it may as well be the variable outside.
    fn enter_unknown(&mut self, name: &str, modules: Vec<Name>) -> (Name, Slot) {
        let stack = &mut self.scopes.stack;
        let level = stack.iter().rposition(|scope| !scope.unknown_modules().is_empty()).unwrap_or(self.base);
        let key = format!("{name}{}", stack[level].suffix);
        for outer in stack.iter_mut().take(level).skip(self.base).filter_map(|scope| scope.own.get_mut(name)) {
            outer.symbol.add(Attribute::Captured);
        }
        self.enter(Entity::unknown(&key, modules).symbol)
    }

    /// Gives the variable `name` an attribute here, and wherever else it is seen.
    pub fn mark(&mut self, name: &str, attribute: Attribute) {
        let (_, slot) = self.mention(name);
        self.symbol(slot).add(attribute);
        self.scopes.mark(name, attribute);
    }

    /// Notes a name that some compiler may take for a variable of the unit, which its internal
    /// procedures then share.
    pub fn declare_if_shared(&mut self, name: &str) {
        let unit = &self.scopes.stack[self.base];
        if unit.has_contained && !unit.is_module && self.scopes.is_implicitly_new(name) {
            self.declare_implicitly(name);
        }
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
        // Until it is mentioned outside every construct: gfortran keeps it within a BLOCK or an ASSOCIATE.
        if scope.has_contained {
            symbol.add(Attribute::MaybeShared);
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
        self.declare_if_shared(name);
        let outer = self.scopes.entity(name).and_then(|entity| entity.symbol.data_type.clone());
        let data_type = outer.or_else(|| Some(self.scopes.implicit_type(name)?.0)).or(Some(Type::Integer(None)));
        *self.scopes.local(name) =
            Entity::of(Symbol { data_type, storage: Some(Storage::Construct), ..Symbol::new(name, Class::Variable) });
    }

    /// A bound or a length.
    fn extent(&mut self, written: Option<&Expr>) -> Option<Expr> {
        self.scopes.folded_if_intricate(written?).or_else(|| self.optional(written))
    }

    /// The symbols of the innermost scope, with their bounds and values resolved.
    pub fn own_symbols(&mut self) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        // Resolving a bound may declare a further name.
        while let Some((_, entity)) = self.scopes.top().own.get_index(symbols.len()) {
            let mut symbol = entity.symbol.clone();
            let (unit, entity) =
                (&self.scopes.stack[self.base], &self.scopes.stack[self.scopes.stack.len() - 1].own[symbols.len()]);
            // What a main program declares outside its constructs is static whatever the flags.
            let is_construct = self.scopes.stack.len() > self.base + 1;
            if (unit.is_procedure || is_construct) && is_made_static(self.scopes, unit, entity) {
                self.scopes.mark(&symbol.name, Attribute::Saved);
            }
            if symbol.class != Class::StatementFunction {
                let shape = symbol.shape.iter().map(|bounds| Dimension {
                    lower: self.extent(bounds.lower.as_ref()),
                    upper: self.extent(bounds.upper.as_ref()),
                });
                symbol.shape = shape.collect();
                symbol.value = match symbol.class {
                    Class::Constant => self.optional(symbol.value.as_ref()),
                    _ => self.extent(symbol.value.as_ref()),
                };
                symbol.cobounds = self.list(&symbol.cobounds);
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
