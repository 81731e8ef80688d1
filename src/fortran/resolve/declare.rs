//! Enters a unit's or a BLOCK's specification statements in the innermost scope.

use super::scope::{Entity, Role, Scope, Scopes};
use super::values::Value;
use crate::fortran::parse::module_name;
use crate::fortran::parse::syntax::{self, Declaration, Declarator, Header, ParsedUnit, Separate, Specification};
use crate::fortran::symbol::{Attribute, Class, Dimension, Storage, Symbol, Target, Type};
use crate::fortran::tree::{Expr, Id, Name, UnitAttribute, UnitKind};

pub type Specifications = [(Id, Specification)];

impl Scopes<'_> {
    /// The key that a unit has if the innermost scope contains it.
    pub fn key_within(&self, header: &Header) -> Name {
        match (self.stack.last(), self.stack.first()) {
            (_, Some(outermost)) if header.separate.is_some() => {
                format!("{}::{}", outermost.key.split(':').next().unwrap_or_default(), header.name)
            }
            (Some(host), _) => format!("{}::{}", host.key, header.name),
            (None, _) => header.name.clone(),
        }
    }

    /// Pushes the scope of `unit`, with all that it declares and contains.
    pub fn open_unit(&mut self, unit: &ParsedUnit) {
        let module = module_name(unit);
        let is_module = module.is_some();
        let key = module.unwrap_or_else(|| self.key_within(&unit.header));
        let is_external = self.stack.is_empty();
        self.open(unit, Scope { key, is_module, ..Scope::default() });
        if is_external && matches!(unit.header.kind, UnitKind::Subroutine | UnitKind::Function) {
            self.declare_own_procedures(unit);
        }
    }

    pub fn open(&mut self, unit: &ParsedUnit, mut scope: Scope) {
        let headers: Vec<&Header> = unit.headers().collect();
        let inherited = self.inherited_interface(&unit.header);
        let mut attributes =
            unit.header.attributes.iter().chain(inherited.iter().flat_map(|target| &target.attributes));
        let is_procedure = matches!(unit.header.kind, UnitKind::Subroutine | UnitKind::Function);
        let may_be_static = !attributes.any(|attribute| *attribute == UnitAttribute::Recursive);
        scope.static_above = self.dialect.static_above().filter(|_| may_be_static);
        scope.is_procedure = is_procedure;
        scope.has_contained = !unit.contained.is_empty();
        scope.other_names.extend(headers.iter().map(|header| &header.name).chain(&unit.constructs.names).cloned());
        scope.other_names.extend(unit.header.parent.iter().flat_map(|parent| parent.split(':')).map(Name::from));
        if let Some(target) = inherited {
            let declared = self.stack.iter().rev().find_map(|host| host.separate.get(&unit.header.name));
            scope
                .own
                .extend(declared.into_iter().flatten().map(|symbol| (symbol.name.clone(), Entity::of(symbol.clone()))));
            scope.results.extend(target.result.map(|result| result.name));
        }
        self.stack.push(scope);
        for name in headers.iter().flat_map(|header| &header.dummies).filter(|name| *name != "*") {
            self.local(name).symbol.storage = Some(Storage::Dummy);
        }
        self.declare_results(&headers);
        self.announce(&unit.contained);
        self.announce_types(&unit.specifications);
        // The result's type may come from a USE, or be defined below; declarations may ask for its kind.
        let is_use = |(_, specification): &(Id, Specification)| matches!(specification, Specification::Use(_));
        let after_uses = unit.specifications.iter().rposition(is_use).map_or(0, |last| last + 1);
        for part in [&unit.specifications[..after_uses], &unit.specifications[after_uses..]] {
            self.declare(part);
            if let (Some(spec), Some(result)) = (&unit.header.result_type, self.top().results.first().cloned()) {
                let (data_type, length) = self.specified_type(spec);
                self.local(&result).symbol.set_type(data_type, length);
            }
        }
        self.complete(&unit.specifications, &unit.contained);
    }

    pub fn inherited_interface(&self, header: &Header) -> Option<Target> {
        let entity = self.entity(&header.name).filter(|_| header.separate == Some(Separate::Inherited))?;
        entity.symbol.targets.iter().find(|target| target.key.ends_with(&format!("::{}", header.name))).cloned()
    }

    fn declare_results(&mut self, headers: &[&Header]) {
        for header in headers.iter().filter(|_| headers[0].kind == UnitKind::Function) {
            let result = header.result.as_ref().unwrap_or(&header.name);
            self.local(result);
            self.top().results.push(result.clone());
        }
    }

    pub fn declare(&mut self, specifications: &Specifications) {
        for (id, specification) in specifications {
            match specification {
                Specification::Use(statement) => self.use_module(statement, *id, specifications),
                Specification::ImplicitNone => self.top().implicit.push((0, u8::MAX, None)),
                Specification::Implicit(rules) => {
                    let ranges = rules.iter().flat_map(|(spec, ranges)| {
                        ranges.iter().map(|&(first, last)| (first, last, Some(spec.clone())))
                    });
                    self.top().implicit.extend(ranges);
                }
                Specification::Declaration(declaration) if !declaration.is_only_volatile() => {
                    declaration.declarators.iter().for_each(|declarator| self.declare_entity(declaration, declarator));
                }
                Specification::Common(blocks) => {
                    blocks
                        .iter()
                        .flat_map(|(_, members)| members)
                        .for_each(|member| self.declare_entity(&Declaration::default(), member));
                }
                Specification::CrayPointers(pairs) => {
                    pairs.iter().for_each(|(pointer, pointee)| self.declare_cray_pointer(pointer, pointee))
                }
                Specification::Enumeration(enumerators) => self.declare_enumerators(enumerators),
                Specification::Interface(interface) => self.declare_interface(interface),
                Specification::Type(definition) => self.define_type(definition),
                Specification::Opaque => self.top().has_opaque_declarations = true,
                Specification::SaveAll => self.top().saves_all = true,
                _ => {}
            }
        }
    }

    fn declare_entity(&mut self, declaration: &Declaration, declarator: &Declarator) {
        let name = &declarator.name;
        let known = self.top().own.get(name).map(|entity| entity.symbol.clone());
        let symbol =
            self.described(known.unwrap_or_else(|| Symbol::new(name, Class::Variable)), declaration, declarator);
        let mut entity = Entity {
            symbol,
            ..self.top().own.get(name).cloned().unwrap_or_else(|| Entity::new(name, Class::Variable))
        };
        // Later declarations may ask for its size.
        self.fold(&mut entity);
        match (declaration.role, &declarator.value) {
            (Some(syntax::Role::Constant), Some(written)) => self.define_constant(&mut entity, written),
            (Some(syntax::Role::Intrinsic), _) => entity.role = Role::Intrinsic,
            _ => {}
        }
        *self.local(name) = entity;
    }

    fn define_constant(&self, entity: &mut Entity, written: &Expr) {
        self.type_implicitly(&mut entity.symbol);
        if let [Dimension { lower: Some(lower), upper: Some(upper @ Expr::Text(_)) }] = &mut entity.symbol.shape[..]
            && let Some(last) = self.count_of(written).and_then(|count| self.integer(lower)?.checked_add(count - 1))
        {
            *upper = Expr::Integer(last);
            self.fold(entity);
        }
        entity.origin = self.constant_origin(&entity.symbol);
        entity.constant = self.constant_value(entity, entity.symbol.value.as_ref(), written);
        let integer = entity.constant.as_ref().and_then(Value::as_integer).map(Expr::Integer);
        entity.folded_value = integer.clone().or_else(|| self.plain_constant(written));
        entity.symbol.value = integer.or_else(|| Some(written.clone()));
    }

    /// `symbol` with what one declaration says of it.
    pub fn described(&self, mut symbol: Symbol, declaration: &Declaration, declarator: &Declarator) -> Symbol {
        if let Some(spec) = declaration.type_spec.as_ref().filter(|_| symbol.class != Class::Constant) {
            let (data_type, length) = self.specified_type(spec);
            match (&data_type, &declarator.length) {
                (Type::Character(_), own) => symbol.set_type(data_type, own.clone().or(length)),
                (Type::Complex(_), Some(bytes)) => {
                    let kind = self.integer(bytes).map(|bytes| bytes / 2);
                    symbol.set_type(self.dialect.explicit_type(&data_type.with_kind(kind)), None)
                }
                (_, Some(bytes)) => {
                    symbol.set_type(self.dialect.explicit_type(&data_type.with_kind(self.integer(bytes))), None)
                }
                (_, None) => symbol.set_type(data_type, length),
            }
        }
        if let Some(bounds) = declarator.bounds.as_ref().or(declaration.bounds.as_ref()) {
            symbol.shape = bounds.iter().map(dimension).collect();
            if matches!(&bounds[..], [Expr::Text(dots)] if dots == "..") {
                symbol.add(Attribute::AssumedRank);
            }
        }
        declaration.attributes.iter().for_each(|attribute| symbol.add(*attribute));
        if let Some(cobounds) = [&declarator.cobounds, &declaration.cobounds].into_iter().find(|each| !each.is_empty())
        {
            symbol.cobounds = cobounds.clone();
            symbol.add(Attribute::Coarray);
        }
        match declaration.role {
            Some(syntax::Role::Constant) => symbol.class = Class::Constant,
            Some(_) => symbol.class = Class::Procedure,
            None if declarator.value.is_some() => {
                [Attribute::Saved, Attribute::Initialized].into_iter().for_each(|attribute| symbol.add(attribute))
            }
            None => {}
        }
        symbol
    }

    fn declare_cray_pointer(&mut self, pointer: &Name, pointee: &Declarator) {
        let declaration =
            Declaration { attributes: vec![Attribute::Pointer, Attribute::Cray], ..Declaration::default() };
        self.declare_entity(&declaration, pointee);
        self.declare_entity(&declaration, &Declarator { name: pointer.clone(), ..Declarator::default() });
        self.local(pointer).symbol.data_type.get_or_insert(Type::Integer(Some(8)));
    }

    fn declare_enumerators(&mut self, enumerators: &[Declarator]) {
        let mut next = Some(0);
        for enumerator in enumerators {
            let value = enumerator.value.as_ref().map_or(next, |value| self.integer(value));
            let symbol = Symbol {
                data_type: Some(Type::Integer(Some(4))),
                value: value.map(Expr::Integer),
                ..Symbol::new(&enumerator.name, Class::Constant)
            };
            *self.local(&enumerator.name) = Entity::of(symbol);
            next = value.and_then(|value| value.checked_add(1));
        }
    }

    pub fn type_implicitly(&self, symbol: &mut Symbol) {
        if symbol.data_type.is_none()
            && let Some((data_type, length)) = self.implicit_type(&symbol.name)
        {
            symbol.set_type(data_type, length);
            symbol.add(Attribute::Implicit);
        }
    }

    /// Settles what depends on all of the scope's statements.
    pub fn complete(&mut self, specifications: &Specifications, contained: &[ParsedUnit]) {
        self.declare_listed_names(specifications);
        for index in 0..self.top().own.len() {
            let mut entity = std::mem::replace(&mut self.top().own[index], Entity::new("", Class::Variable));
            if entity.symbol.class == Class::Variable && entity.role == Role::Plain {
                self.type_implicitly(&mut entity.symbol);
            }
            self.fold(&mut entity);
            // No symbol has a place for what the length of an external function reads.
            let has_hidden_length =
                entity.symbol.class == Class::Procedure && matches!(entity.folded_value, Some(Expr::Text(_)));
            self.top().has_opaque_declarations |= has_hidden_length;
            self.top().own[index] = entity;
        }
        self.lay_out_storage(specifications);
        self.complete_procedures(specifications, contained);
        self.complete_types(specifications);
        self.mark_listed_names(specifications);
    }

    pub fn fold(&self, entity: &mut Entity) {
        let fold = |bound: &Option<Expr>| bound.as_ref().map(|bound| self.folded(bound));
        entity.folded_shape = entity
            .symbol
            .shape
            .iter()
            .map(|bounds| Dimension { lower: fold(&bounds.lower), upper: fold(&bounds.upper) })
            .collect();
        if entity.symbol.class != Class::Constant {
            entity.folded_value = fold(&entity.symbol.value);
        }
    }
}

fn dimension(bounds: &Expr) -> Dimension {
    match bounds {
        Expr::Range(lower, upper, _) => {
            Dimension { lower: lower.as_deref().cloned(), upper: upper.as_deref().cloned() }
        }
        Expr::Text(dots) if dots == ".." => Dimension { lower: None, upper: None },
        upper => Dimension { lower: Some(Expr::Integer(1)), upper: Some(upper.clone()) },
    }
}
