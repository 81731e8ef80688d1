//! Derived types: their components and bindings.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::declare::Specifications;
use super::intrinsics;
use super::procedures::common_result_type;
use super::scope::{Entity, Scopes};
use super::sizes::Size;
use crate::fortran::parse::syntax::{Declaration, Pass, Specification, TypeDefinition, TypeSpec};
use crate::fortran::symbol::{Attribute, Class, Symbol, Target, Trait, Type};
use crate::fortran::tree::{Expr, Name};

/// Ends the walk up a cycle of parent types, which no compiler takes.
const MAX_ANCESTORS: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct DerivedType {
    pub parent: Option<Name>,
    /// Data components, procedure pointers and specific bindings, under their bare names.
    pub members: Vec<Symbol>,
    pub generics: Vec<(Name, Vec<Name>)>,
    pub not_overridable: Vec<Name>,
    pub traits: Vec<Trait>,
    pub size: Option<Size>,
    /// The name that a SEQUENCE or BIND(C) type has in every unit that defines it alike.
    pub shared_name: Option<Name>,
}

/// Definitions of one SEQUENCE type may differ in their initial values, so their traits add up.
pub fn enter_definition(known: &mut FxHashMap<Name, DerivedType>, global: Name, mut definition: DerivedType) {
    definition.traits.extend(known.get(&global).into_iter().flat_map(|earlier| &earlier.traits));
    definition.traits.sort_by_key(|each| *each as u8);
    definition.traits.dedup();
    known.insert(global, definition);
}

/// Types agree if their names do, and the names, types, shapes and attributes of their components.
pub fn shared_name(name: &str, components: &[Symbol]) -> Name {
    let mut hasher = DefaultHasher::new();
    for component in components {
        let is_indirect = [Attribute::Pointer, Attribute::Allocatable].map(|attribute| component.has(attribute));
        (&component.name, &component.value, is_indirect).hash(&mut hasher);
        component.shape.iter().for_each(|bounds| (&bounds.lower, &bounds.upper).hash(&mut hasher));
        match &component.data_type {
            // What it points to may be defined later.
            Some(Type::Derived(inner, _)) if is_indirect.contains(&true) => inner.rsplit("::").next().hash(&mut hasher),
            Some(Type::Derived(inner, _)) => inner.hash(&mut hasher),
            other => other.hash(&mut hasher),
        }
    }
    format!("sequence-{:016x}::{name}", hasher.finish())
}

impl Scopes<'_> {
    pub fn definition(&self, global: &str) -> Option<&DerivedType> {
        self.derived
            .get(global)
            .or_else(|| self.modules.derived.get(global))
            .or_else(|| intrinsics::derived_type(global))
    }

    pub fn derived_type(&self, global: &str, polymorphic: bool) -> Type {
        let definition = self.definition(global);
        let global = definition.and_then(|definition| definition.shared_name.as_deref()).unwrap_or(global);
        let mut traits = definition.map_or(vec![Trait::Unknown], |definition| definition.traits.clone());
        traits.extend(polymorphic.then_some(Trait::Polymorphic));
        Type::Derived(global.to_owned(), traits)
    }

    /// A pointer component may name a type that is defined later.
    pub fn announce_types(&mut self, specifications: &Specifications) {
        let scope = self.top();
        for (_, specification) in specifications {
            if let Specification::Type(definition) = specification {
                let global = format!("{}{}::{}", scope.key, scope.suffix.replace('@', "::"), definition.name);
                scope.types.insert(definition.name.clone(), global);
            }
        }
    }

    pub fn define_type(&mut self, written: &TypeDefinition) {
        let global = self.top().types[&written.name].clone();
        let mut definition = DerivedType { generics: written.generics.clone(), ..DerivedType::default() };
        let mut traits = Vec::new();
        if let Some(parent) = &written.parent {
            let (data_type, _) =
                self.specified_type(&TypeSpec::Derived { name: parent.clone(), polymorphic: false, parameters: None });
            traits.extend_from_slice(data_type.traits());
            definition.parent = Some(self.type_named(parent).unwrap_or(parent).clone());
            definition.members.push(Symbol {
                data_type: Some(data_type),
                attributes: vec![Attribute::Parent],
                ..Symbol::new(parent, Class::Component)
            });
        }
        for declaration in &written.components {
            for declarator in &declaration.declarators {
                let mut entity = Entity::of(self.described(
                    Symbol::new(&declarator.name, Class::Component),
                    declaration,
                    declarator,
                ));
                self.fold(&mut entity);
                let mut member = entity.seen_from_outside("");
                traits.extend(traits_given_by(&member, &global));
                member.attributes.retain(|attribute| *attribute != Attribute::Saved);
                definition.members.push(member);
            }
        }
        let runs_unseen = |name: &Name| name.starts_with("assignment") || name.ends_with("formatted)");
        if !written.finals.is_empty() || written.generics.iter().any(|(name, _)| runs_unseen(name)) {
            traits.push(Trait::Procedures);
        }
        traits.extend(written.incomplete.then_some(Trait::Unknown));
        traits.extend(written.sequence.then_some(Trait::Sequence));
        definition.size = self.record_size(&definition.members).filter(|_| !written.incomplete);
        definition.shared_name = written.sequence.then(|| shared_name(&written.name, &definition.members));
        definition.traits = traits;
        if let Some(shared) = definition.shared_name.clone() {
            let elsewhere = self.modules.derived.get(&shared);
            definition.traits.extend(elsewhere.into_iter().flat_map(|elsewhere| &elsewhere.traits));
            self.top().types.insert(written.name.clone(), shared.clone());
            enter_definition(&mut self.derived, shared, definition.clone());
        }
        self.derived.remove(&global);
        enter_definition(&mut self.derived, global, definition);
    }

    /// Bindings name procedures that are declared after the type.
    pub fn complete_types(&mut self, specifications: &Specifications) {
        for (_, specification) in specifications {
            let Specification::Type(written) = specification else { continue };
            let pointers = written.components.iter().filter(|declaration| declaration.role.is_some());
            let procedures: Vec<Symbol> =
                pointers.chain(&written.bindings).flat_map(|declaration| self.bindings(declaration)).collect();
            let global = self.top().types[&written.name].clone();
            let definition = self.derived.get_mut(&global).expect("it has been defined");
            definition.members.retain(|member| member.class == Class::Component);
            definition.members.extend(procedures);
            let fixed = written
                .bindings
                .iter()
                .filter(|binding| binding.non_overridable)
                .flat_map(|binding| &binding.declarators);
            definition.not_overridable = fixed.map(|declarator| declarator.name.clone()).collect();
        }
    }

    fn bindings(&self, declaration: &Declaration) -> Vec<Symbol> {
        let is_indirect = declaration.interface.is_some() || declaration.attributes.contains(&Attribute::Pointer);
        let bindings = declaration.declarators.iter().map(|declarator| {
            let procedure = match &declarator.value {
                _ if is_indirect => declaration.interface.as_ref(),
                Some(Expr::Var(procedure)) => Some(procedure),
                _ => Some(&declarator.name),
            };
            let mut symbol = Symbol::new(&declarator.name, Class::Procedure);
            for target in procedure
                .and_then(|name| {
                    if is_indirect { self.interface_of(name).map(|only| vec![only]) } else { self.specifics(name) }
                })
                .unwrap_or_default()
            {
                let pass = match &declaration.pass {
                    Pass::First => Some(0),
                    Pass::Named(name) => {
                        target.dummies.iter().position(|dummy| dummy.name == *name).map(|at| at as u32)
                    }
                    Pass::Nothing => None,
                };
                symbol.targets.push(Target { pass, ..target });
            }
            symbol.data_type = common_result_type(&symbol.targets);
            if symbol.targets.is_empty() && procedure.is_some() {
                symbol = symbol.with_unknown_rank();
            }
            symbol.attributes.extend(is_indirect.then_some(Attribute::Indirect));
            symbol
        });
        bindings.collect()
    }

    fn lineage<'s>(&'s self, global: &'s str) -> impl Iterator<Item = (&'s str, &'s DerivedType)> {
        let named = |global: &'s str| Some((global, self.definition(global)?));
        std::iter::successors(named(global), move |(_, definition)| named(definition.parent.as_ref()?))
            .take(MAX_ANCESTORS)
    }

    /// The component or binding `name` of an object of `owner`, under its name in a symbol table.
    pub fn member(&self, owner: &Type, name: &str) -> Option<Symbol> {
        let Type::Derived(global, traits) = owner else { return None };
        let is_polymorphic = traits.contains(&Trait::Polymorphic);
        let specific = |name: &str| {
            self.lineage(global).find_map(|(declarer, definition)| {
                let mut member = definition.members.iter().find(|member| member.name == name)?.clone();
                if member.class == Class::Procedure
                    && is_polymorphic
                    && !definition.not_overridable.contains(&member.name)
                {
                    member.add(Attribute::Indirect);
                }
                Some((declarer, member))
            })
        };
        let generics = self
            .lineage(global)
            .flat_map(|(_, definition)| &definition.generics)
            .filter(|(generic, _)| generic == name);
        let specifics: Vec<Symbol> =
            generics.flat_map(|(_, names)| names).map(|name| Some(specific(name)?.1)).collect::<Option<_>>()?;
        let (declarer, mut member) =
            if specifics.is_empty() { specific(name)? } else { (global.as_str(), generic_binding(specifics)) };
        if let Some(Type::Derived(inner, traits)) = &member.data_type {
            member.data_type = Some(self.derived_type(inner, traits.contains(&Trait::Polymorphic)));
        }
        let dispatch = if member.has(Attribute::Indirect) { "class::" } else { "" };
        Some(Symbol { name: format!("{dispatch}{declarer}%{name}"), ..member })
    }
}

fn generic_binding(specifics: Vec<Symbol>) -> Symbol {
    let mut symbol = Symbol::new("", Class::Procedure);
    symbol
        .attributes
        .extend(specifics.iter().any(|specific| specific.has(Attribute::Indirect)).then_some(Attribute::Indirect));
    if specifics.iter().all(|specific| !specific.targets.is_empty()) {
        symbol.targets = specifics.into_iter().flat_map(|specific| specific.targets).collect();
    } else {
        symbol = symbol.with_unknown_rank();
    }
    Symbol { data_type: common_result_type(&symbol.targets), ..symbol }
}

pub fn traits_given_by(component: &Symbol, owner: &str) -> Vec<Trait> {
    let mut traits: Vec<Trait> =
        component.has(Attribute::Initialized).then_some(Trait::Initialized).into_iter().collect();
    if component.has(Attribute::Pointer) {
        traits.push(Trait::Pointers);
        return traits;
    }
    traits.extend(component.has(Attribute::Allocatable).then_some(Trait::Allocatables));
    if let Some(Type::Derived(name, inner)) = &component.data_type {
        let known =
            inner.iter().filter(|each| **each != Trait::Sequence && (name != owner || **each != Trait::Unknown));
        // An extension that nobody showed us may hold anything.
        traits.extend(known.map(|each| if *each == Trait::Polymorphic { Trait::Unknown } else { *each }));
    }
    traits
}
