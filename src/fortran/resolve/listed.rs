//! Names that a specification statement mentions without declaring them.

use super::declare::Specifications;
use super::scope::{Entity, Meaning, Role, Scopes};
use crate::fortran::parse::syntax::{Declaration, Declarator, Specification, TypeSpec};
use crate::fortran::symbol::{Attribute, Symbol};
use crate::fortran::tree::{Expr, Name};

impl Declaration {
    /// VOLATILE and ASYNCHRONOUS statements may name a variable of a host or of a module.
    pub fn is_only_volatile(&self) -> bool {
        self.type_spec.is_none() && self.attributes == [Attribute::Volatile]
    }

    fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let parameters = self.type_spec.iter().flat_map(|spec| match spec {
            TypeSpec::Intrinsic { kind, length, .. } => [kind, length],
            TypeSpec::Derived { parameters, .. } => [parameters, &None],
        });
        let own = self
            .declarators
            .iter()
            .flat_map(|each| each.bounds.iter().flatten().chain(&each.length).chain(&each.value));
        parameters.flatten().chain(self.bounds.iter().flatten()).chain(own)
    }
}

impl Specification {
    /// Names among which are those of the procedures that it binds to a type or gives to a pointer.
    pub fn possible_procedures(&self) -> Vec<&Name> {
        fn add_names<'e>(expression: &'e Expr, names: &mut Vec<&'e Name>) {
            names.extend(if let Expr::Var(name) = expression { Some(name) } else { None });
            expression.operands().into_iter().for_each(|operand| add_names(operand, names));
        }
        let (mut names, declarations): (Vec<&Name>, Vec<&Declaration>) = match self {
            Specification::Declaration(declaration) => (Vec::new(), vec![declaration]),
            Specification::Type(written) => {
                let bindings = written.bindings.iter().flat_map(|binding| &binding.declarators);
                let names = bindings.map(|binding| &binding.name).chain(&written.finals);
                (names.collect(), written.components.iter().chain(&written.bindings).collect())
            }
            Specification::Interface(each)
                if each.generic.as_ref().is_some_and(|name| name.ends_with("formatted)")) =>
            {
                (each.specifics.iter().collect(), Vec::new())
            }
            _ => return Vec::new(),
        };
        let declarators = declarations.into_iter().flat_map(|declaration| &declaration.declarators);
        declarators.filter_map(|declarator| declarator.value.as_ref()).for_each(|value| add_names(value, &mut names));
        names
    }
}

impl Scopes<'_> {
    /// Makes variables of those that nothing else declares.
    pub fn declare_listed_names(&mut self, specifications: &Specifications) {
        for (_, specification) in specifications {
            match specification {
                Specification::Equivalence(sets) => {
                    for name in sets.iter().flatten().filter_map(Expr::base_name) {
                        self.local(name).symbol.add(Attribute::Equivalenced);
                    }
                }
                Specification::Namelist(groups) => {
                    for (group, members) in groups {
                        self.local(group).role = Role::Namelist(Vec::new());
                        members.iter().for_each(|member| _ = self.declare_if_new(&member.name));
                    }
                }
                _ => {}
            }
        }
        for (_, specification) in specifications {
            match specification {
                Specification::Access { names, .. } => {
                    let plain = names.iter().filter(|name| !name.contains(|each: char| "=(.+-*/<>".contains(each)));
                    plain.for_each(|name| _ = self.declare_if_new(name));
                }
                Specification::Declaration(declaration) if declaration.is_only_volatile() => {
                    for Declarator { name, .. } in &declaration.declarators {
                        self.declare_if_new(name);
                        self.top().own.get_mut(name).into_iter().for_each(|own| own.symbol.add(Attribute::Volatile));
                    }
                }
                Specification::Declaration(declaration) if self.top().is_module || self.top().has_contained => {
                    declaration.indices.iter().for_each(|index| self.declare_shared_index(index));
                    declaration.expressions().for_each(|each| self.declare_mentioned(each, &mut Vec::new()));
                }
                _ => {}
            }
        }
    }

    /// The variable `name`, if implicit typing declares it just now.
    fn declare_if_new(&mut self, name: &str) -> Option<&mut Entity> {
        self.is_implicitly_new(name).then(|| self.local(name))
    }

    pub fn is_implicitly_new(&self, name: &str) -> bool {
        matches!(self.meaning(name), Meaning::Undeclared)
            && self.type_named(name).is_none()
            && self.implicit_type(name).is_some()
    }

    fn declare_mentioned<'e>(&mut self, expression: &'e Expr, indices: &mut Vec<&'e Name>) {
        let outer = indices.len();
        match expression {
            Expr::ImpliedDo(control, _) => indices.extend(control.index.base_name()),
            Expr::Var(name) if !indices.contains(&name) => _ = self.declare_if_new(name),
            Expr::Var(name) if !self.top().is_module => self.declare_shared_index(name),
            _ => {}
        }
        expression.operands().into_iter().for_each(|operand| self.declare_mentioned(operand, indices));
        indices.truncate(outer);
    }

    /// gfortran makes the index of an implied DO a variable of the scope: in a module, only that of a DATA statement.
    fn declare_shared_index(&mut self, name: &str) {
        if let Some(entity) = self.declare_if_new(name) {
            entity.symbol.add(Attribute::MaybeShared);
        }
    }

    /// Gives listed variables their attributes, once all have their storage.
    pub fn mark_listed_names(&mut self, specifications: &Specifications) {
        for (_, specification) in specifications {
            match specification {
                Specification::Namelist(groups) => {
                    groups.iter().for_each(|(group, members)| self.extend_namelist(group, members));
                }
                Specification::Declaration(declaration) if declaration.is_only_volatile() => {
                    declaration.declarators.iter().for_each(|each| _ = self.mark(&each.name, Attribute::Volatile));
                }
                _ => {}
            }
        }
    }

    /// Gives the variable `name` an attribute wherever it was declared, and returns its symbol.
    pub fn mark(&mut self, name: &str, attribute: Attribute) -> Option<Symbol> {
        let (Meaning::Own(level, entity) | Meaning::Imported(level, entity)) = self.meaning(name) else { return None };
        let symbol = entity.seen_from_outside(&self.stack[level].key);
        self.marks.add(&symbol, &self.stack[level].key, attribute);
        Some(symbol)
    }

    fn extend_namelist(&mut self, group: &Name, members: &[Declarator]) {
        for Declarator { name, .. } in members {
            let symbol =
                self.mark(name, Attribute::InNamelist).unwrap_or_else(|| Entity::unknown(name, Vec::new()).symbol);
            if let Role::Namelist(listed) = &mut self.local(group).role {
                listed.push(Symbol { name: name.clone(), ..symbol });
            }
        }
    }
}
