//! The modules of a program, and what USE takes from them.

use std::sync::Arc;

use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;

use super::compiled::Reading;
use super::declare::Specifications;
use super::derived::{DerivedType, enter_definition};
use super::intrinsics;
use super::scope::{Entity, Exports, Import, Role, Scope, Scopes};
use crate::fortran::compiled::CompiledModule;
use crate::fortran::dialect::Dialect;
use crate::fortran::parse::syntax::{ParsedUnit, Specification, Use};
use crate::fortran::parse::{ParsedFile, module_name, modules_used_by};
use crate::fortran::symbol::Attribute;
use crate::fortran::tree::{Id, Name};

/// The modules and submodules of a program, and the intrinsic ones.
#[derive(Debug, Default)]
pub struct Modules {
    exports: FxHashMap<Name, Arc<Exports>>,
    /// What a submodule of each sees by host association.
    scopes: FxHashMap<Name, Vec<Scope>>,
    pub(super) derived: FxHashMap<Name, DerivedType>,
    /// The external procedures of the program that have the name of a recent intrinsic.
    pub(super) rivals_of_intrinsics: Vec<Name>,
    /// A compiled module may run code that no call in the program names.
    pub hides_code: bool,
}

impl Modules {
    /// The files may come in any order, and may be dropped afterwards.
    pub fn new<'a>(files: impl IntoIterator<Item = &'a ParsedFile>) -> Modules {
        Modules::with_compiled(files, &[])
    }

    /// With the `compiled` modules too, which no file defines.
    pub fn with_compiled<'a>(files: impl IntoIterator<Item = &'a ParsedFile>, compiled: &[CompiledModule]) -> Modules {
        let units = files.into_iter().flat_map(|file| file.units.iter().map(move |unit| (unit, file)));
        let named: Vec<_> = units.filter_map(|(unit, file)| Some((module_name(unit)?, unit, file))).collect();
        let names = named.iter().map(|(name, ..)| name).chain(compiled.iter().map(|module| &module.name));
        let numbers: FxHashMap<&Name, usize> = names.zip(0..).collect();
        let mut uses = DiGraphMap::<usize, ()>::new();
        for (user, (_, unit, _)) in named.iter().enumerate() {
            uses.add_node(user);
            uses.extend(modules_used_by(unit).iter().filter_map(|used| Some((user, *numbers.get(used)?))));
        }
        for (module, user) in compiled.iter().zip(named.len()..) {
            uses.add_node(user);
            uses.extend(module.used_modules().filter_map(|used| Some((user, *numbers.get(used)?))));
        }
        let mut modules = Modules::default();
        // Used modules come first. In a cycle, which no compiler takes, one of them is missing.
        for number in petgraph::algo::kosaraju_scc(&uses).concat() {
            let Some((name, unit, file)) = named.get(number) else {
                modules.add_compiled(&compiled[number - named.len()]);
                continue;
            };
            let mut scopes = Scopes::around(unit, file, &modules);
            scopes.open_unit(unit);
            scopes.top().has_opaque_declarations |= super::units::has_truncated_lines(file, unit);
            let exports = scopes.exports(unit);
            let Scopes { mut stack, derived, marks, .. } = scopes;
            for scope in &mut stack {
                scope.own.values_mut().for_each(|entity| marks.apply(&mut entity.symbol, &scope.key));
            }
            modules.exports.insert(name.clone(), Arc::new(exports));
            modules.scopes.insert(name.clone(), stack);
            derived.into_iter().for_each(|(global, each)| enter_definition(&mut modules.derived, global, each));
        }
        modules
    }

    fn add_compiled(&mut self, module: &CompiledModule) {
        let mut scopes = Scopes::new(self, Dialect::default());
        let mut reading = Reading::new(module, &mut scopes);
        let (exports, hides_code) = (reading.exports(), reading.hides_code);
        let derived = scopes.derived;
        derived.into_iter().for_each(|(global, each)| enter_definition(&mut self.derived, global, each));
        self.exports.insert(module.name.clone(), Arc::new(exports));
        self.hides_code |= hides_code;
    }

    /// What the module `name` exports, if its source was given.
    pub(super) fn source_exports(&self, name: &str) -> Option<&Exports> {
        self.exports.get(name).filter(|_| self.scopes.contains_key(name)).map(Arc::as_ref)
    }

    /// For a program that defines the external procedures `names`.
    pub fn beside<'a>(self, names: impl IntoIterator<Item = &'a Name>) -> Modules {
        let rivals = names.into_iter().filter(|name| intrinsics::is_recent(name));
        Modules { rivals_of_intrinsics: rivals.cloned().collect(), ..self }
    }
}

impl<'m> Scopes<'m> {
    /// The scopes that an outermost unit starts from: none, unless it is a submodule.
    pub fn around(unit: &ParsedUnit, file: &ParsedFile, modules: &'m Modules) -> Scopes<'m> {
        let mut scopes = Scopes::new(modules, file.dialect);
        if let Some(parent) = &unit.header.parent {
            scopes.stack = modules.scopes.get(parent).cloned().unwrap_or_else(|| {
                scopes.missing.push((parent.clone(), None));
                let import = Import { exports: Arc::new(unknown_module(parent)), hidden: Vec::new() };
                vec![Scope { key: parent.clone(), is_module: true, imports: vec![import], ..Scope::default() }]
            });
        }
        scopes
    }

    /// `neighbours` are the specifications of its scope.
    pub fn use_module(&mut self, statement: &Use, at: Id, neighbours: &Specifications) {
        self.top().other_names.push(statement.module.clone());
        let given = self.modules.exports.get(&statement.module).filter(|_| statement.intrinsic != Some(true));
        let exports =
            given.cloned().or_else(|| intrinsics::module(&statement.module).map(Arc::new)).unwrap_or_else(|| {
                self.missing.push((statement.module.clone(), Some(at)));
                Arc::new(unknown_module(&statement.module))
            });
        let mut listed = Exports::default();
        // The operators of an intrinsic module are for its own types alone.
        let is_intrinsic = given.is_none() && exports.unknown.is_empty();
        for (local, name) in statement.names.iter().filter(|(_, name)| !(is_intrinsic && name.starts_with("operator")))
        {
            listed.types.extend(exports.types.get(name).map(|global| (local.clone(), global.clone())));
            let entity = exports.entities.get(name).cloned().or_else(|| {
                let origin =
                    if exports.unknown.is_empty() { vec![statement.module.clone()] } else { exports.unknown.clone() };
                (!exports.types.contains_key(name)).then(|| Arc::new(Entity::unknown(name, origin)))
            });
            listed.entities.extend(entity.map(|entity| (local.clone(), entity)));
        }
        let imports = &mut self.top().imports;
        imports.push(Import { exports: Arc::new(listed.with_names()), hidden: Vec::new() });
        if !statement.only {
            // A rename in any USE of the module takes the old name away.
            let uses = neighbours.iter().filter_map(|(_, specification)| match specification {
                Specification::Use(other) if other.module == statement.module => Some(&other.names),
                _ => None,
            });
            let renamed = uses.flatten().filter(|(local, name)| local != name);
            imports.push(Import { exports, hidden: renamed.map(|(_, name)| name.clone()).collect() });
        }
    }

    /// What the innermost scope, which is the module `unit`, makes public.
    fn exports(&self, unit: &ParsedUnit) -> Exports {
        let scope = self.stack.last().expect("the module is open");
        let (default, listed) = accessibility(unit);
        let is_public = |name: &Name| *listed.get(name.as_str()).unwrap_or(&default);
        let mut exports = Exports::default();
        for import in &scope.imports {
            let passes = |name: &Name| is_public(name) && !import.hidden.contains(name);
            let types = import.exports.types.iter().filter(|(name, _)| passes(name));
            exports.types.extend(types.map(|(name, global)| (name.clone(), global.clone())));
            for (name, entity) in import.exports.entities.iter().filter(|(name, _)| passes(name)) {
                let merged = (entity.role == Role::Generic).then(|| self.generic(name).map(Arc::new)).flatten();
                exports.entities.insert(name.clone(), merged.unwrap_or_else(|| entity.clone()));
            }
        }
        for (name, entity) in scope.own.iter().filter(|(name, _)| is_public(name)) {
            let entity = self.generic(name).unwrap_or_else(|| entity.clone());
            let mut symbol = entity.seen_from_outside(&scope.key);
            if scope.has_opaque_declarations {
                symbol.attributes.push(Attribute::Volatile);
            }
            exports.entities.insert(
                name.clone(),
                Arc::new(Entity {
                    role: entity.role,
                    constant: entity.constant,
                    origin: entity.origin,
                    ..Entity::of(symbol)
                }),
            );
        }
        for entity in
            exports.entities.values_mut().filter(|entity| !self.marks.of(&entity.symbol, &scope.key).is_empty())
        {
            self.marks.apply(&mut Arc::make_mut(entity).symbol, &scope.key);
        }
        exports.types.extend(
            scope.types.iter().filter(|(name, _)| is_public(name)).map(|(name, global)| (name.clone(), global.clone())),
        );
        let unknown = scope.unknown_modules();
        if default {
            exports.unknown =
                unknown.into_iter().chain(scope.has_opaque_declarations.then(|| scope.key.clone())).collect();
            exports.unknown.sort();
            exports.unknown.dedup();
        } else {
            for name in listed
                .iter()
                .filter(|(name, public)| **public && !exports.types.contains_key(**name))
                .map(|(name, _)| *name)
            {
                exports
                    .entities
                    .entry(name.to_owned())
                    .or_insert_with(|| Arc::new(Entity::unknown(name, unknown.clone())));
            }
        }
        // gfortran passes on the names of the modules that this one uses.
        let passed_on = scope.imports.iter().flat_map(|import| &import.exports.modules);
        exports.modules = passed_on.chain(&scope.other_names).cloned().collect();
        exports.with_names()
    }
}

impl Exports {
    pub fn with_names(self) -> Exports {
        let entities = self
            .entities
            .iter()
            .filter(|(name, entity)| entity.role != Role::Intrinsic || entity.symbol.name != **name);
        let names = entities.map(|(name, _)| name).chain(self.types.keys()).chain(&self.modules).cloned().collect();
        Exports { names: Arc::new(names), ..self }
    }
}

fn unknown_module(name: &str) -> Exports {
    Exports { unknown: vec![name.to_owned()], ..Exports::default() }
}

/// Whether names are public by default, and the exceptions.
fn accessibility(unit: &ParsedUnit) -> (bool, FxHashMap<&str, bool>) {
    let (mut default, mut listed) = (true, FxHashMap::default());
    for (_, specification) in &unit.specifications {
        match specification {
            Specification::Access { public, names } if names.is_empty() => default = *public,
            Specification::Access { public, names } => listed.extend(names.iter().map(|name| (name.as_str(), *public))),
            Specification::Declaration(declaration) => {
                listed.extend(
                    declaration
                        .declarators
                        .iter()
                        .filter_map(|entity| Some((entity.name.as_str(), declaration.public?))),
                );
            }
            Specification::Type(definition) => {
                listed.extend(definition.public.map(|public| (definition.name.as_str(), public)))
            }
            Specification::Interface(interface) => listed.extend(interface.generic.as_deref().zip(interface.public)),
            _ => {}
        }
    }
    (default, listed)
}
