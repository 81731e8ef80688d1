//! What running a unit needs and its tree leaves out: derived types, initial values and where constants come from.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::declare::Specifications;
use super::scope::{Role, Scopes};
use super::table::Resolver;
use super::{Modules, Resolved, units};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::parse::ParsedFile;
use crate::fortran::parse::syntax::{Declaration, Specification, TypeDefinition};
use crate::fortran::symbol::{Attribute, Class, Symbol};
use crate::fortran::tree::{Expr, Name, Unit};

/// Keeps the constructs in initial values from taking the numbers that those of the statements have.
const FIRST_SPARE_CONSTRUCT: usize = 1 << 30;

/// Those of one unit and its BLOCKs.
#[derive(Debug, Default)]
pub struct Definitions {
    pub types: Vec<DefinedType>,
    /// Each name of a type that is in sight, with the global one.
    pub type_names: Vec<(Name, Name)>,
    /// The generic operators and assignments that are in sight.
    pub operators: Vec<Symbol>,
    /// Those that it declares itself.
    pub procedure_pointers: Vec<Name>,
    pub initial_values: Vec<(Name, Expr)>,
    pub constants: Vec<(Name, Arc<ConstantOrigin>)>,
}

#[derive(Debug)]
pub struct DefinedType {
    pub key: Name,
    pub parent: Option<Name>,
    /// Its own, in order, each with its default value.
    pub components: Vec<(Symbol, Option<Expr>)>,
    pub bindings: Vec<Symbol>,
    pub generics: Vec<(Name, Vec<Name>)>,
    pub has_finalizer: bool,
    /// It has type parameters, or a statement that was not understood.
    pub is_incomplete: bool,
}

/// The unit that declares a named constant, its name there, and its declared length.
#[derive(Debug)]
pub struct ConstantOrigin {
    pub owner: Name,
    pub name: Name,
    pub length: Option<i64>,
}

/// The units of `file` with their definitions. Their tables also hold the names that those use, and the
/// named constants that are in sight.
pub fn definitions(file: &ParsedFile, modules: &Modules) -> Result<Vec<(Unit, Definitions)>, Diagnostic> {
    let (mut resolved, mut found) = (Resolved::default(), FxHashMap::default());
    for unit in &file.units {
        let mut scopes = Scopes::around(unit, file, modules);
        scopes.definitions = Some(found);
        units::resolve(&mut scopes, file, unit, &mut resolved)?;
        found = scopes.definitions.unwrap_or_default();
    }
    let with_definitions = |unit: Unit| {
        let definitions = found.remove(&unit.key).unwrap_or_default();
        (unit, definitions)
    };
    Ok(resolved.units.into_iter().map(with_definitions).collect())
}

impl Scopes<'_> {
    pub fn constant_origin(&self, constant: &Symbol) -> Option<Arc<ConstantOrigin>> {
        let scope = self.stack.last()?;
        let length = constant.value.as_ref().and_then(|length| self.integer(length));
        let name = format!("{}{}", constant.name, scope.suffix);
        Some(Arc::new(ConstantOrigin { owner: scope.key.clone(), name, length }))
    }

    /// In order, so that the tables come out the same in every run.
    fn names_in_sight(&self) -> Vec<Name> {
        let imports = || self.stack.iter().flat_map(|scope| &scope.imports).map(|import| &import.exports);
        let own = self.stack.iter().flat_map(|scope| scope.own.keys().chain(scope.types.keys()));
        let imported = imports().flat_map(|exports| exports.entities.keys().chain(exports.types.keys()));
        let mut names: Vec<Name> = own.chain(imported).cloned().collect();
        names.sort();
        names.dedup();
        names
    }
}

impl Resolver<'_, '_> {
    /// Records what the innermost scope, which has `specifications`, defines and sees, if that is asked for.
    pub fn note_definitions(&mut self, specifications: &Specifications) {
        let Some(mut all) = self.scopes.definitions.take() else { return };
        let found = all.entry(self.scopes.top().key.clone()).or_default();
        let opened = self.opened;
        self.opened = FIRST_SPARE_CONSTRUCT + self.table.len();
        self.scopes.names_in_sight().iter().for_each(|name| self.note_name(name, found));
        let scope = self.scopes.top();
        let is_pointer = |entry: &&Symbol| entry.class == Class::Procedure && entry.has(Attribute::Pointer);
        let pointers = scope.own.values().map(|entity| &entity.symbol).filter(is_pointer);
        found.procedure_pointers.extend(pointers.map(|entry| format!("{}{}", entry.name, scope.suffix)));
        for (_, specification) in specifications {
            match specification {
                Specification::Type(written) => found.types.extend(self.defined_type(written)),
                Specification::Declaration(declaration) => self.note_initial_values(declaration, found),
                _ => {}
            }
        }
        self.opened = opened;
        self.scopes.definitions = Some(all);
    }

    fn note_name(&mut self, name: &Name, found: &mut Definitions) {
        found.type_names.extend(self.scopes.type_named(name).map(|global| (name.clone(), global.clone())));
        let Some(entity) = self.scopes.entity(name) else { return };
        if entity.role == Role::Generic && (name.starts_with("operator") || name == "assignment=") {
            found.operators.extend(self.scopes.generic(name).map(|generic| generic.symbol));
        } else if entity.symbol.class == Class::Constant {
            let origin = entity.origin.clone();
            let (here, _) = self.mention(name);
            found.constants.extend(origin.map(|origin| (here, origin)));
        }
    }

    fn note_initial_values(&mut self, declaration: &Declaration, found: &mut Definitions) {
        for declarator in &declaration.declarators {
            let is_constant =
                self.scopes.entity(&declarator.name).is_some_and(|entity| entity.symbol.class == Class::Constant);
            if let Some(value) = declarator.value.as_ref().filter(|_| !is_constant) {
                found.initial_values.push((self.mention(&declarator.name).0, self.expression(value)));
            }
        }
    }

    fn defined_type(&mut self, written: &TypeDefinition) -> Option<DefinedType> {
        let key = self.scopes.type_named(&written.name)?.clone();
        let definition = self.scopes.definition(&key)?.clone();
        let member = |name: &Name, is_procedure: bool| {
            let is_it = |member: &&Symbol| member.name == *name && (member.class == Class::Procedure) == is_procedure;
            definition.members.iter().find(is_it).cloned()
        };
        let mut components = Vec::new();
        for declaration in &written.components {
            for declarator in &declaration.declarators {
                let default = declarator.value.as_ref().map(|value| self.expression(value));
                components.push((member(&declarator.name, declaration.role.is_some())?, default));
            }
        }
        let bound = written.bindings.iter().flat_map(|binding| &binding.declarators);
        Some(DefinedType {
            key,
            parent: definition.parent.clone(),
            components,
            bindings: bound.filter_map(|declarator| member(&declarator.name, true)).collect(),
            generics: written.generics.clone(),
            has_finalizer: !written.finals.is_empty(),
            is_incomplete: written.incomplete,
        })
    }
}
