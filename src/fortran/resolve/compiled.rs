//! What a compiled module exports. A name with anything that is not modelled here stays unknown.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::derived::{DerivedType, enter_definition, shared_name, traits_given_by};
use super::intrinsics;
use super::scope::{Entity, Exports, Role, Scopes};
use crate::fortran::compiled::{Bounds, CompiledModule, Constant, Declared, Entry, Number};
use crate::fortran::symbol::{Attribute, Class, Dimension, Storage, Symbol, Target, Trait, Type};
use crate::fortran::tree::{Expr, Name, UnitAttribute};

const ATTRIBUTES: [(&str, Attribute); 13] = [
    ("ALLOCATABLE", Attribute::Allocatable),
    ("POINTER", Attribute::Pointer),
    ("TARGET", Attribute::Target),
    ("VOLATILE", Attribute::Volatile),
    ("ASYNCHRONOUS", Attribute::Volatile),
    ("OPTIONAL", Attribute::Optional),
    ("VALUE", Attribute::Value),
    ("CONTIGUOUS", Attribute::Contiguous),
    ("IS_BIND_C", Attribute::BindC),
    ("PROTECTED", Attribute::Protected),
    ("IN_NAMELIST", Attribute::InNamelist),
    ("THREADPRIVATE", Attribute::Threadprivate),
    ("CODIMENSION", Attribute::Coarray),
];

/// The attributes that say nothing which is not found otherwise.
const REDUNDANT: &str = "DIMENSION DUMMY RESULT DATA IN_COMMON EXTERNAL FUNCTION SUBROUTINE GENERIC ABSTRACT PROCEDURE
    PURE ELEMENTAL RECURSIVE IMPLICIT_PURE ALWAYS_EXPLICIT ARRAY_OUTER_DEPENDENCY MODULE_PROCEDURE IS_C_INTEROP
    SEQUENCE ALLOC_COMP POINTER_COMP PRIVATE_COMP ZERO_COMP";

pub struct Reading<'s, 'm> {
    module: &'s CompiledModule,
    scopes: &'s mut Scopes<'m>,
    commons: FxHashMap<Number, Storage>,
    visited_types: FxHashSet<Number>,
    /// It may run code that no call in the program names.
    pub hides_code: bool,
}

impl<'s, 'm> Reading<'s, 'm> {
    /// Its types are defined in `scopes`.
    pub fn new(module: &'s CompiledModule, scopes: &'s mut Scopes<'m>) -> Self {
        let hides_code = module.used_modules().any(|used| scopes.modules.source_exports(used).is_some());
        let (commons, visited_types) = Default::default();
        let mut reading = Reading { module, scopes, commons, visited_types, hides_code };
        module.entries.keys().for_each(|&number| reading.define_type(number, 0));
        reading.lay_out_commons();
        reading
    }

    pub fn exports(&mut self) -> Exports {
        let (module, mut exports) = (self.module, Exports::default());
        for (name, number) in module.public.iter().filter(|(name, _)| is_written(name)) {
            let entry = number.and_then(|number| module.entries.get(&number));
            match entry.map(|entry| (entry, entry.declared.flavor.as_str())) {
                Some((_, "MODULE")) => _ = exports.modules.insert(name.clone()),
                Some((entry, "DERIVED")) => _ = exports.types.insert(name.to_lowercase(), type_name(entry)),
                _ if module.generics.iter().any(|generic| generic.name == *name) => {}
                _ => {
                    let entity = number.and_then(|number| self.entity(name, number));
                    exports.entities.insert(name.clone(), Arc::new(self.or_unknown(name, entity)));
                }
            }
        }
        for name in module.generics.iter().map(|generic| &generic.name).filter(|name| is_written(name)) {
            exports.entities.extend(self.generic(name).map(|entity| (name.clone(), Arc::new(entity))));
        }
        exports.with_names()
    }

    fn or_unknown(&mut self, name: &str, entity: Option<Entity>) -> Entity {
        self.hides_code |= entity.is_none();
        entity.unwrap_or_else(|| Entity::unknown(name, vec![self.module.name.clone()]))
    }

    /// `None` if `name` is only the constructor of a type.
    fn generic(&mut self, name: &str) -> Option<Entity> {
        let parts = || self.module.generics.iter().filter(|generic| generic.name == name);
        if let Some(intrinsic) = parts().find_map(|generic| of_intrinsic_module(&generic.module, name)) {
            return Some(intrinsic);
        }
        let specifics = parts().flat_map(|generic| &generic.specifics).map(|number| self.module.entries.get(number));
        let procedures = specifics.filter(|entry| entry.is_none_or(|entry| entry.declared.flavor != "DERIVED"));
        let targets: Option<Vec<Target>> = procedures.map(|entry| self.target(entry?)).collect();
        if targets.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        self.hides_code |= targets.is_none();
        let symbol = Symbol { targets: targets.unwrap_or_default(), ..Symbol::new(name, Class::Procedure) };
        Some(Entity { role: Role::Generic, ..Entity::of(symbol) })
    }

    /// What the entry `number` is, which USE gives as `name`.
    fn entity(&self, name: &str, number: Number) -> Option<Entity> {
        let entry = self.module.entries.get(&number)?;
        let declared = &entry.declared;
        if let Some(source) = self.scopes.modules.source_exports(&entry.module) {
            return source.entities.get(&declared.name).map(|entity| Entity::clone(entity));
        }
        if let Some(entity) = of_intrinsic_module(&entry.module, &declared.name) {
            return Some(entity);
        }
        let symbol = match declared.flavor.as_str() {
            "PROCEDURE" if declared.has("INTRINSIC") => {
                return (declared.name == name)
                    .then(|| Entity { role: Role::Intrinsic, ..Entity::new(name, Class::Procedure) });
            }
            "PROCEDURE" => {
                let target = self.target(entry)?;
                let result = target.result.as_ref().map(|result| result.data_type.clone());
                let data_type = result.unwrap_or_else(|| self.data_type(declared).filter(|_| declared.has("FUNCTION")));
                Symbol { data_type, targets: vec![target], ..Symbol::new(&declared.name, Class::Procedure) }
            }
            "PARAMETER" => {
                let value = if let Some(Constant::Integer(value)) = entry.value { Some(value) } else { None };
                Symbol { value: value.map(Expr::Integer), ..self.symbol(declared, Class::Constant)? }
            }
            "VARIABLE" => {
                Symbol { storage: Some(self.storage(number, entry)?), ..self.symbol(declared, Class::Variable)? }
            }
            _ => return None,
        };
        Some(Entity::of(symbol))
    }

    fn storage(&self, number: Number, entry: &Entry) -> Option<Storage> {
        if self.module.equivalenced.contains(&number) || entry.declared.has("CODIMENSION") {
            None
        } else if entry.declared.has("IN_COMMON") {
            self.commons.get(&number).cloned()
        } else {
            Some(Storage::Module(entry.module.clone(), entry.declared.name.clone(), Some(0)))
        }
    }

    fn lay_out_commons(&mut self) {
        for block in self.module.commons.iter().filter(|block| block.is_plain) {
            let (mut number, mut end) = (block.first, Some(0));
            while let Some(entry) = self.module.entries.get(&number).filter(|_| !self.commons.contains_key(&number)) {
                let start = match self.symbol(&entry.declared, Class::Variable) {
                    Some(symbol) => self.scopes.place_in_common(&symbol, &mut end),
                    None => end.take().and(None),
                };
                self.commons.insert(number, Storage::Common(block.name.clone(), start));
                number = entry.next_in_common;
            }
        }
    }

    fn target(&self, entry: &Entry) -> Option<Target> {
        let declared = &entry.declared;
        let key = if !declared.has("EXTERNAL") || declared.has("MODULE_PROCEDURE") {
            format!("{}::{}", entry.module, declared.name)
        } else if entry.label.is_empty() || entry.label == declared.name {
            declared.name.clone()
        } else {
            format!("c::{}", declared.name)
        };
        if !is_modelled(declared) || !(declared.has_interface || declared.has("EXTERNAL")) {
            return None;
        }
        if !declared.has_interface {
            return Some(Target::implicit(key));
        }
        let mut models = std::iter::successors(Some(entry), |entry| self.module.entries.get(&entry.declared.model));
        let model = models.by_ref().take(MAX_DEPTH).find(|model| model.declared.model == 0)?;
        let dummies = model.dummies.iter().map(|number| self.dummy(&self.module.entries.get(number)?.declared));
        let result = &self.module.entries.get(&model.result).unwrap_or(model).declared;
        let result = if declared.has("FUNCTION") { Some(self.symbol(result, Class::Variable)?) } else { None };
        let attributes = [
            ("PURE", UnitAttribute::Pure),
            ("ELEMENTAL", UnitAttribute::Elemental),
            ("RECURSIVE", UnitAttribute::Recursive),
            ("IS_BIND_C", UnitAttribute::BindC),
        ];
        Some(Target {
            key,
            attributes: attributes.into_iter().filter(|(word, _)| declared.has(word)).map(|(_, each)| each).collect(),
            interface: true,
            dummies: dummies.collect::<Option<_>>()?,
            result: result.map(Box::new),
            pass: None,
        })
    }

    fn dummy(&self, declared: &Declared) -> Option<Symbol> {
        let symbol = if declared.flavor == "PROCEDURE" {
            let pointer = declared.has("PROC_POINTER").then_some(Attribute::Pointer);
            let attributes = pointer.into_iter().chain([Attribute::Indirect]).collect();
            Symbol { attributes, ..Symbol::new(&declared.name, Class::Procedure) }
        } else {
            self.symbol(declared, Class::Variable)?
        };
        Some(Symbol { storage: Some(Storage::Dummy), ..symbol })
    }

    fn symbol(&self, declared: &Declared, class: Class) -> Option<Symbol> {
        let mut symbol = Symbol::new(&declared.name, class);
        // A polymorphic object is a record whose first component has its type, shape and attributes.
        let container = self.module.entries.get(&declared.kind).filter(|_| declared.base == "CLASS");
        let data = container.map_or(Some(declared), |container| container.components.first())?;
        symbol.data_type = Some(match self.data_type(data)? {
            Type::Derived(name, _) if container.is_some() => self.scopes.derived_type(&name, true),
            other => other,
        });
        for (word, attribute) in ATTRIBUTES {
            let is_address = word == "POINTER" && container.is_some_and(|each| !each.declared.name.ends_with('p'));
            if declared.has(word) || data.has(word) && !is_address {
                symbol.add(attribute);
            }
        }
        symbol.attributes.extend(match declared.intent.as_str() {
            "IN" => Some(Attribute::IntentIn),
            "OUT" => Some(Attribute::IntentOut),
            "INOUT" => Some(Attribute::IntentInout),
            _ => None,
        });
        symbol.attributes.extend(declared.is_initialized.then_some(Attribute::Initialized));
        match declared.length {
            _ if declared.base != "CHARACTER" => {}
            _ if declared.has_deferred_length => symbol.add(Attribute::DeferredLength),
            None => symbol.add(Attribute::AssumedLength),
            Some(length) => symbol.value = Some(folded(length)),
        }
        is_modelled(declared).then(|| shaped(symbol, data.bounds.as_ref()))?
    }

    fn data_type(&self, declared: &Declared) -> Option<Type> {
        let kind = Some(declared.kind);
        Some(match declared.base.as_str() {
            "INTEGER" => Type::Integer(kind),
            "REAL" => Type::Real(kind),
            "COMPLEX" => Type::Complex(kind),
            "LOGICAL" => Type::Logical(kind),
            "CHARACTER" => Type::Character(kind),
            "ASSUMED" => self.scopes.derived_type("*", false),
            "DERIVED" => self.scopes.derived_type(&type_name(self.module.entries.get(&declared.kind)?), false),
            _ => return None,
        })
    }

    /// Defines the entry `number` if it is a type, after the types of its components.
    fn define_type(&mut self, number: Number, depth: usize) {
        let Some(entry) = self.module.entries.get(&number).filter(|entry| entry.declared.flavor == "DERIVED") else {
            return;
        };
        let global = type_name(entry);
        let is_given = self.scopes.modules.source_exports(&entry.module).is_some();
        if !is_written(&entry.declared.name) || global == "*" || is_given || depth > MAX_DEPTH {
            return;
        }
        if intrinsics::derived_type(&global).is_some() || !self.visited_types.insert(number) {
            return;
        }
        let components = || entry.components.iter().filter(|component| is_written(&component.name));
        for component in components().filter(|component| component.base == "DERIVED" && !component.has("POINTER")) {
            self.define_type(component.kind, depth + 1);
        }
        let members: Vec<Symbol> = components().filter_map(|each| self.symbol(each, Class::Component)).collect();
        let is_whole = !entry.has_procedures && is_modelled(&entry.declared) && members.len() == components().count();
        self.hides_code |= !is_whole;
        let mut definition = self.definition(&entry.declared, &global, members, is_whole);
        if let Some(shared) = definition.shared_name.clone() {
            let elsewhere = self.scopes.modules.derived.get(&shared);
            definition.traits.extend(elsewhere.into_iter().flat_map(|elsewhere| &elsewhere.traits));
            enter_definition(&mut self.scopes.derived, shared, definition.clone());
        }
        enter_definition(&mut self.scopes.derived, global, definition);
    }

    fn definition(&self, declared: &Declared, global: &str, mut members: Vec<Symbol>, is_whole: bool) -> DerivedType {
        let mut definition = DerivedType::default();
        if let Some(first) = members.first_mut().filter(|_| declared.extends)
            && let Some(Type::Derived(parent, _)) = &first.data_type
        {
            definition.parent = Some(parent.clone());
            first.attributes = vec![Attribute::Parent];
        }
        definition.traits = members.iter().flat_map(|member| traits_given_by(member, global)).collect();
        if !is_whole {
            definition.traits.extend([Trait::Unknown, Trait::Procedures]);
        } else if declared.has("SEQUENCE") || declared.has("IS_BIND_C") {
            definition.traits.push(Trait::Sequence);
            definition.shared_name = Some(shared_name(&declared.name.to_lowercase(), &members));
        }
        definition.size = self.scopes.record_size(&members).filter(|_| is_whole);
        DerivedType { members, ..definition }
    }
}

/// Ends a walk through types or interfaces in a damaged file.
const MAX_DEPTH: usize = 256;

/// Whether a program could have `name`, which gfortran may have made up.
fn is_written(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
}

fn is_modelled(declared: &Declared) -> bool {
    let known = || REDUNDANT.split_whitespace().chain(ATTRIBUTES.map(|(word, _)| word));
    declared.attributes.iter().all(|attribute| known().any(|word| word == attribute))
}

fn of_intrinsic_module(module: &str, name: &str) -> Option<Entity> {
    Some(Entity::clone(intrinsics::module(module.trim_start_matches('_'))?.entities.get(name)?))
}

fn type_name(entry: &Entry) -> Name {
    match entry.declared.has("UNLIMITED_POLY") {
        true => "*".to_owned(),
        false => format!("{}::{}", entry.module.trim_start_matches('_'), entry.declared.name.to_lowercase()),
    }
}

fn folded(constant: Constant) -> Expr {
    match constant {
        Constant::Integer(value) => Expr::Integer(value),
        Constant::Unknown => Expr::Text("?".to_owned()),
    }
}

fn shaped(mut symbol: Symbol, bounds: Option<&Bounds>) -> Option<Symbol> {
    let Some(Bounds { form, dimensions }) = bounds else { return Some(symbol) };
    let dimension =
        |[lower, upper]: &[Option<Constant>; 2]| Dimension { lower: lower.map(folded), upper: upper.map(folded) };
    symbol.shape = dimensions.iter().map(dimension).collect();
    match form.as_str() {
        "EXPLICIT" | "ASSUMED_SHAPE" => {}
        "DEFERRED" => symbol.shape.fill(Dimension { lower: None, upper: None }),
        "ASSUMED_SIZE" => symbol.shape.last_mut()?.upper = Some(Expr::Text("*".to_owned())),
        "ASSUMED_RANK" => return Some(symbol.with_unknown_rank()),
        _ => return None,
    }
    Some(symbol)
}
