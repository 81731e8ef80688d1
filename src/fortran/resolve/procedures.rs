//! Procedures: their interfaces, and what a reference to each may run.

use super::declare::Specifications;
use super::intrinsics;
use super::scope::{Entity, Role, Scope, Scopes};
use crate::fortran::parse::syntax::{self, Header, Interface, ParsedUnit, Specification, TypeSpec};
use crate::fortran::symbol::{Attribute, Class, Storage, Symbol, Target, Type};
use crate::fortran::tree::{Name, UnitKind};

impl Scopes<'_> {
    /// Makes contained procedures known by name before anything can mention them.
    pub fn announce(&mut self, contained: &[ParsedUnit]) {
        for unit in contained.iter().filter(|unit| unit.header.separate.is_none()) {
            let entries = unit.specifications.iter().filter_map(|(_, specification)| specification.as_entry());
            for header in std::iter::once(&unit.header).chain(entries) {
                let target = Target::implicit(self.key_within(header));
                self.set_procedure(&header.name, target);
            }
        }
    }

    fn set_procedure(&mut self, name: &str, target: Target) {
        let entity = self.local(name);
        entity.symbol.class = Class::Procedure;
        entity.symbol.data_type = target.result.as_ref().and_then(|result| result.data_type.clone());
        entity.symbol.targets = vec![target];
    }

    pub fn declare_interface(&mut self, interface: &Interface) {
        for body in &interface.bodies {
            let header = &body.header;
            let key = match header.separate {
                Some(_) => self.key_within(header),
                None if header.renamed => format!("c::{}", header.name),
                None => header.name.clone(),
            };
            self.open(body, Scope { key, implicit: default_typing(), ..Scope::default() });
            let target = self.close_as_target(header);
            self.set_procedure(&header.name, target);
        }
        if let Some(generic) = &interface.generic {
            self.local(generic).symbol.class = Class::Procedure;
        }
    }

    fn close_as_target(&mut self, header: &Header) -> Target {
        let scope = self.stack.pop().expect("the procedure is open");
        let outline = |name: &Name| match scope.own.get(name) {
            Some(entity) => Symbol { storage: entity.symbol.storage.clone(), ..entity.seen_from_outside(&scope.key) },
            None => Symbol::new(name, Class::Variable),
        };
        let result = (header.kind == UnitKind::Function).then(|| header.result.as_ref().unwrap_or(&header.name));
        Target {
            key: scope.key.clone(),
            attributes: header.attributes.clone(),
            interface: true,
            dummies: header.dummies.iter().map(outline).collect(),
            result: result.map(outline).map(Box::new),
            pass: None,
        }
    }

    pub fn complete_procedures(&mut self, specifications: &Specifications, contained: &[ParsedUnit]) {
        for unit in contained.iter().filter(|unit| unit.header.separate != Some(syntax::Separate::Inherited)) {
            let is_given = unit.header.separate.is_some() && self.entity(&unit.header.name).is_some();
            if !is_given {
                self.open_unit(unit);
                let target = self.close_as_target(&unit.header);
                self.set_procedure(&unit.header.name, target);
            }
        }
        for (_, specification) in specifications {
            if let Specification::Declaration(declaration) = specification
                && let Some(model) = &declaration.interface
            {
                for declarator in &declaration.declarators {
                    let key = declarator.name.clone();
                    let target = self.specifics(model).and_then(|mut targets| targets.pop());
                    self.set_procedure(
                        &declarator.name,
                        target.map_or(Target::implicit(key.clone()), |target| Target { key, ..target }),
                    );
                }
            }
        }
        for entity in self
            .top()
            .own
            .values_mut()
            .filter(|entity| entity.symbol.class == Class::Procedure && entity.role == Role::Plain)
        {
            make_procedure(&mut entity.symbol);
        }
        self.complete_generics(specifications);
    }

    fn complete_generics(&mut self, specifications: &Specifications) {
        let mut generics = super::scope::Ordered::<Option<Vec<Target>>>::default();
        for (_, specification) in specifications {
            if let Specification::Interface(Interface { generic: Some(name), specifics, .. }) = specification {
                let added: Option<Vec<_>> = specifics.iter().map(|specific| self.specifics(specific)).collect();
                let targets = generics.entry(name.clone()).or_insert(Some(Vec::new()));
                *targets = targets.take().zip(added).map(|(targets, added)| [targets, added.concat()].concat());
            }
        }
        for (name, targets) in generics {
            let entity = self.local(&name);
            entity.role = Role::Generic;
            entity.symbol.targets = targets.unwrap_or_default();
        }
    }

    /// What the procedure `name` runs, if that is known before run time.
    pub fn specifics(&self, name: &str) -> Option<Vec<Target>> {
        let symbol = &self.entity(name)?.symbol;
        let own = |target: &&Target| symbol.targets.len() == 1 || target.key.rsplit("::").next() == Some(&symbol.name);
        let targets: Vec<Target> = symbol.targets.iter().filter(own).cloned().collect();
        (!targets.is_empty() && !symbol.has(Attribute::Indirect)).then_some(targets)
    }

    /// The generic `name` with the specific procedures of every scope and module that extends it.
    pub fn generic(&self, name: &str) -> Option<Entity> {
        self.entity(name).filter(|entity| entity.role == Role::Generic)?;
        let visible = self.stack.iter().flat_map(|scope| scope.own.get(name).into_iter().chain(scope.imported(name)));
        let parts: Vec<&Entity> = visible
            .filter(|entity| matches!(entity.role, Role::Generic) || entity.symbol.class == Class::Unknown)
            .collect();
        let mut symbol = Symbol::new(name, Class::Procedure);
        if !self.sees_unknown_module() && parts.iter().all(|part| !part.symbol.targets.is_empty()) {
            for target in parts.iter().flat_map(|part| &part.symbol.targets) {
                if !symbol.targets.iter().any(|known| known.key == target.key) {
                    symbol.targets.push(target.clone());
                }
            }
        }
        if intrinsics::is_function(name) || intrinsics::is_subroutine(name) || self.type_named(name).is_some() {
            symbol.add(Attribute::MaybeIntrinsic);
        } else {
            symbol.data_type = common_result_type(&symbol.targets);
        }
        Some(Entity { role: Role::Generic, ..Entity::of(symbol) })
    }
}

pub fn common_result_type(targets: &[Target]) -> Option<Type> {
    let mut types = targets.iter().map(|target| target.result.as_ref()?.data_type.as_ref());
    let first = types.next()??;
    types.all(|other| other == Some(first)).then(|| first.clone())
}

/// Settles a name that turns out to be an external or a dummy procedure.
pub fn make_procedure(symbol: &mut Symbol) {
    symbol.class = Class::Procedure;
    symbol.value = None;
    if symbol.storage == Some(Storage::Dummy) || symbol.has(Attribute::Pointer) {
        symbol.add(Attribute::Indirect);
    } else {
        symbol.storage = None;
        if symbol.targets.is_empty() {
            symbol.targets.push(Target::implicit(symbol.name.clone()));
        }
    }
}

/// An interface body does not inherit its host's IMPLICIT statements.
fn default_typing() -> Vec<(u8, u8, Option<TypeSpec>)> {
    let of = |base| Some(TypeSpec::Intrinsic { base, kind: None, length: None });
    vec![(0, u8::MAX, of(Type::Real(Some(4)))), (b'i', b'n', of(Type::Integer(Some(4))))]
}
