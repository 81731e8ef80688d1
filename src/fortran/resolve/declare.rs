//! Enters a unit's or a BLOCK's specification statements in the innermost scope.

use super::scope::{Entity, Meaning, Role, Scope, Scopes};
use crate::fortran::parse::module_name;
use crate::fortran::parse::syntax::{self, Declaration, Declarator, Header, ParsedUnit, Separate, Specification};
use crate::fortran::symbol::{Attribute, Class, Dimension, Storage, Symbol, Target, Type};
use crate::fortran::tree::{Expr, Id, Name, UnitKind};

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
        self.open(unit, Scope { key, is_module, ..Scope::default() });
    }

    pub fn open(&mut self, unit: &ParsedUnit, scope: Scope) {
        let inherited = self.inherited_interface(&unit.header);
        self.stack.push(scope);
        for symbol in inherited.iter().flat_map(|target| target.dummies.iter().chain(target.result.as_deref())) {
            self.top().own.insert(symbol.name.clone(), Entity::of(symbol.clone()));
        }
        let entries = unit.specifications.iter().filter_map(|(_, specification)| specification.as_entry());
        let headers: Vec<&Header> = std::iter::once(&unit.header).chain(entries).collect();
        for name in headers.iter().flat_map(|header| &header.dummies).filter(|name| *name != "*") {
            self.local(name).symbol.storage = Some(Storage::Dummy);
        }
        let results = self.declare_results(&headers);
        self.announce(&unit.contained);
        self.declare(&unit.specifications);
        if let (Some(spec), Some(result)) = (&unit.header.result_type, results.first()) {
            let (data_type, length) = self.specified_type(spec);
            self.local(result).symbol.set_type(data_type, length);
        }
        self.complete(&unit.specifications, &unit.contained, &results);
    }

    pub fn inherited_interface(&self, header: &Header) -> Option<Target> {
        let entity = self.entity(&header.name).filter(|_| header.separate == Some(Separate::Inherited))?;
        entity.symbol.targets.iter().find(|target| target.key.ends_with(&format!("::{}", header.name))).cloned()
    }

    fn declare_results(&mut self, headers: &[&Header]) -> Vec<Name> {
        let of_function = headers.iter().filter(|_| headers[0].kind == UnitKind::Function);
        let results: Vec<Name> =
            of_function.map(|header| header.result.as_ref().unwrap_or(&header.name).clone()).collect();
        results.iter().for_each(|result| _ = self.local(result));
        results
    }

    pub fn declare(&mut self, specifications: &Specifications) {
        self.announce_types(specifications);
        for (id, specification) in specifications {
            match specification {
                Specification::Use(statement) => self.use_module(statement, *id),
                Specification::ImplicitNone => self.top().implicit.push((0, u8::MAX, None)),
                Specification::Implicit(rules) => {
                    let ranges = rules.iter().flat_map(|(spec, ranges)| {
                        ranges.iter().map(|&(first, last)| (first, last, Some(spec.clone())))
                    });
                    self.top().implicit.extend(ranges);
                }
                Specification::Declaration(declaration) => {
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
        let only_volatile = declaration.type_spec.is_none() && declaration.attributes == [Attribute::Volatile];
        let symbol = match self.meaning(name) {
            Meaning::Own(level, entity) if level + 1 == self.stack.len() => entity.symbol.clone(),
            Meaning::Own(level, entity) | Meaning::Imported(level, entity) if only_volatile => {
                entity.seen_from_outside(&self.stack[level].key)
            }
            _ => Symbol::new(name, Class::Variable),
        };
        let mut symbol = self.described(symbol, declaration, declarator);
        let mut folded_value = None;
        if symbol.class == Class::Constant && declaration.role == Some(syntax::Role::Constant) {
            self.type_implicitly(&mut symbol);
            let is_integer = matches!(symbol.data_type, Some(Type::Integer(_))) && symbol.shape.is_empty();
            let integer = declarator
                .value
                .as_ref()
                .filter(|_| is_integer)
                .and_then(|value| self.integer(value))
                .map(Expr::Integer);
            folded_value = integer.clone().or_else(|| self.plain_constant(declarator.value.as_ref()?));
            symbol.value = integer.or_else(|| declarator.value.clone());
        }
        let entity = self.local(name);
        entity.symbol = symbol;
        entity.folded_value = folded_value.or(entity.folded_value.take());
        if declaration.role == Some(syntax::Role::Intrinsic) {
            entity.role = Role::Intrinsic;
        }
    }

    /// `symbol` with what one declaration says of it.
    pub fn described(&self, mut symbol: Symbol, declaration: &Declaration, declarator: &Declarator) -> Symbol {
        if let Some(spec) = declaration.type_spec.as_ref().filter(|_| symbol.class != Class::Constant) {
            let (data_type, length) = self.specified_type(spec);
            match (&data_type, &declarator.length) {
                (Type::Character(_), own) => symbol.set_type(data_type, own.clone().or(length)),
                (Type::Complex(_), Some(bytes)) => {
                    symbol.set_type(data_type.with_kind(self.integer(bytes).map(|bytes| bytes / 2)), None)
                }
                (_, Some(bytes)) => symbol.set_type(data_type.with_kind(self.integer(bytes)), None),
                (_, None) => symbol.set_type(data_type, None),
            }
        }
        if let Some(bounds) = declarator.bounds.as_ref().or(declaration.bounds.as_ref()) {
            symbol.shape = bounds.iter().map(dimension).collect();
            if matches!(&bounds[..], [Expr::Text(dots)] if dots == "..") {
                symbol.add(Attribute::AssumedRank);
            }
        }
        declaration.attributes.iter().for_each(|attribute| symbol.add(*attribute));
        if declarator.coarray {
            symbol.add(Attribute::Volatile);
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
    pub fn complete(&mut self, specifications: &Specifications, contained: &[ParsedUnit], results: &[Name]) {
        self.declare_listed_names(specifications);
        for index in 0..self.top().own.len() {
            let mut entity = std::mem::replace(&mut self.top().own[index], Entity::new("", Class::Variable));
            if entity.symbol.class == Class::Variable {
                self.type_implicitly(&mut entity.symbol);
            }
            self.fold(&mut entity);
            self.top().own[index] = entity;
        }
        self.lay_out_storage(specifications, results);
        self.complete_procedures(specifications, contained);
        self.complete_types(specifications);
        for (_, specification) in specifications {
            if let Specification::Namelist(groups) = specification {
                groups.iter().for_each(|(group, members)| self.extend_namelist(group, members));
            }
        }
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

    /// Names that EQUIVALENCE and NAMELIST are the first to mention.
    fn declare_listed_names(&mut self, specifications: &Specifications) {
        for (_, specification) in specifications {
            match specification {
                Specification::Equivalence(sets) => {
                    sets.iter()
                        .flatten()
                        .filter_map(Expr::base_name)
                        .for_each(|name| self.local(name).symbol.add(Attribute::Equivalenced));
                }
                Specification::Namelist(groups) => {
                    for member in groups.iter().flat_map(|(_, members)| members) {
                        if matches!(self.meaning(&member.name), Meaning::Undeclared)
                            || self.top().own.contains_key(&member.name)
                        {
                            self.local(&member.name).symbol.add(Attribute::InNamelist);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn extend_namelist(&mut self, group: &Name, members: &[Declarator]) {
        let member = |member: &Declarator| match self.meaning(&member.name) {
            Meaning::Own(level, entity) | Meaning::Imported(level, entity) => {
                Symbol { name: member.name.clone(), ..entity.seen_from_outside(&self.stack[level].key) }
            }
            _ => Entity::unknown(&member.name, Vec::new()).symbol,
        };
        let mut members: Vec<Symbol> = members.iter().map(member).collect();
        let entity = self.local(group);
        if let Role::Namelist(earlier) = &mut entity.role {
            members.splice(..0, earlier.drain(..));
        }
        entity.role = Role::Namelist(members);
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
