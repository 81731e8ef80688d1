//! Procedures: their interfaces, and what a reference to each may run.

use super::declare::Specifications;
use super::intrinsics;
use super::scope::{Entity, Meaning, Role, Scope, Scopes};
use crate::fortran::parse::syntax::{self, Header, Interface, ParsedUnit, Specification, TypeSpec};
use crate::fortran::symbol::{Attribute, Class, Dimension, Storage, Symbol, Target, Type};
use crate::fortran::tree::{Expr, Name, UnitKind};

impl Scopes<'_> {
    /// Makes contained procedures known by name before anything can mention them.
    pub fn announce(&mut self, contained: &[ParsedUnit]) {
        for unit in contained.iter().filter(|unit| unit.header.separate.is_none()) {
            for header in unit.headers() {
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
            if header.separate.is_some() {
                self.keep_separate_interface(header);
            }
            self.close_procedure(body);
        }
        if let Some(generic) = &interface.generic {
            self.local(generic).symbol.class = Class::Procedure;
        }
    }

    /// Keeps what the innermost scope, an interface body, declares for a MODULE PROCEDURE to take.
    fn keep_separate_interface(&mut self, header: &Header) {
        let [.., host, body] = &mut self.stack[..] else { return };
        let is_unknown = |folded: &Option<Expr>| matches!(folded, Some(Expr::Text(text)) if text == "?");
        let keep = |folded: &mut Option<Expr>, written: &Option<Expr>| {
            if is_unknown(folded) {
                folded.clone_from(written);
            }
        };
        let entities = header.dummies.iter().chain(&body.results).filter_map(|name| body.own.get(name));
        let symbols = entities.map(|entity| {
            let mut symbol = Symbol { storage: entity.symbol.storage.clone(), ..entity.seen_from_outside(&body.key) };
            keep(&mut symbol.value, &entity.symbol.value);
            for (folded, written) in symbol.shape.iter_mut().zip(&entity.symbol.shape) {
                keep(&mut folded.lower, &written.lower);
                keep(&mut folded.upper, &written.upper);
            }
            symbol
        });
        host.separate.insert(header.name.clone(), symbols.collect());
    }

    /// The procedure `unit`, whose scope is the innermost, and its entries, each with its name.
    fn targets_of<'u>(&mut self, unit: &'u ParsedUnit) -> Vec<(&'u Name, Target)> {
        let scope = &*self.top();
        let outline = |name: &Name| match scope.own.get(name) {
            Some(entity) => Symbol { storage: entity.symbol.storage.clone(), ..entity.seen_from_outside(&scope.key) },
            None => Symbol::new(name, Class::Variable),
        };
        let prefix = scope.key.strip_suffix(&unit.header.name).unwrap_or_default();
        let target = |header: &Header| {
            let is_function = unit.header.kind == UnitKind::Function;
            let result = is_function.then(|| header.result.as_ref().unwrap_or(&header.name));
            Target {
                key: format!("{prefix}{}", header.name),
                attributes: unit.header.attributes.clone(),
                interface: true,
                dummies: header.dummies.iter().map(outline).collect(),
                result: result.map(outline).map(Box::new),
                pass: None,
            }
        };
        unit.headers().map(|header| (&header.name, target(header))).collect()
    }

    /// Leaves the scope of the procedure `unit`, and declares it in the scope around.
    fn close_procedure(&mut self, unit: &ParsedUnit) {
        let targets = self.targets_of(unit);
        self.stack.pop();
        targets.into_iter().for_each(|(name, target)| self.set_procedure(name, target));
    }

    /// An external procedure knows its own interface, and its name is not an intrinsic's there.
    pub fn declare_own_procedures(&mut self, unit: &ParsedUnit) {
        for (name, target) in self.targets_of(unit) {
            if matches!(self.meaning(name), Meaning::Undeclared | Meaning::Unknown(_)) {
                self.set_procedure(name, target);
            }
        }
    }

    pub fn complete_procedures(&mut self, specifications: &Specifications, contained: &[ParsedUnit]) {
        for unit in contained.iter().filter(|unit| unit.header.separate != Some(syntax::Separate::Inherited)) {
            let is_given = unit.header.separate.is_some() && self.entity(&unit.header.name).is_some();
            if !is_given {
                self.open_unit(unit);
                self.close_procedure(unit);
            }
        }
        for (_, specification) in specifications {
            if let Specification::Declaration(declaration) = specification
                && let Some(model) = &declaration.interface
            {
                let linkage = if declaration.attributes.contains(&Attribute::BindC) { "c::" } else { "" };
                for declarator in &declaration.declarators {
                    let key = format!("{linkage}{}", declarator.name);
                    let target = self.interface_of(model);
                    let is_unknown = target.is_none() && !intrinsics::is_function(model);
                    self.set_procedure(
                        &declarator.name,
                        target.map_or(Target::implicit(key.clone()), |target| Target { key, ..target }),
                    );
                    if is_unknown {
                        let symbol = &mut self.local(&declarator.name).symbol;
                        *symbol = symbol.clone().with_unknown_rank();
                    }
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

    /// The interface that `procedure(name)` stands for.
    pub fn interface_of(&self, name: &str) -> Option<Target> {
        let only = || self.entity(name)?.symbol.targets.first().filter(|_| self.generic(name).is_none()).cloned();
        self.specifics(name).and_then(|mut targets| targets.pop()).or_else(only)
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
        if symbol.targets.is_empty() {
            symbol = symbol.with_unknown_rank();
        }
        Some(Entity { role: Role::Generic, ..Entity::of(symbol) })
    }
}

pub fn common_result_type(targets: &[Target]) -> Option<Type> {
    let mut types = targets.iter().map(|target| target.result.as_ref()?.data_type.as_ref());
    let first = types.next()??;
    types.all(|other| other == Some(first)).then(|| first.clone())
}

/// Gives a function the shape of its results; if their ranks differ, its own is unknown.
pub fn take_result_shape(symbol: &mut Symbol) {
    let mut results = symbol.targets.iter().filter_map(|target| target.result.as_deref());
    let Some(first) = results.next() else { return };
    let others: Vec<&Symbol> = results.collect();
    if others.iter().all(|other| other.shape == first.shape) {
        symbol.shape = first.shape.clone();
    } else if others.iter().all(|other| other.shape.len() == first.shape.len()) {
        symbol.shape = vec![Dimension { lower: None, upper: None }; first.shape.len()];
    } else {
        *symbol = symbol.clone().with_unknown_rank();
    }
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
