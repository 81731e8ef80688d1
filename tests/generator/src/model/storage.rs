//! New variables of each storage class: how they are declared, given a value and printed.

use super::frames::MODULE;
use super::variables::{Record, parenthesized};
use super::{Dynamic, Generator, Group, Lines, Range, Role, ScopeKind, Type, Variable, Want, lines};

pub fn constant_bounds(shape: &[Range]) -> String {
    let bounds = |range: &Range| format!("{}:{}", range.low, range.high);
    parenthesized(&shape.iter().map(bounds).collect::<Vec<_>>())
}

fn deferred_bounds(shape: &[Range]) -> String {
    parenthesized(&vec![":".to_owned(); shape.len()])
}

impl Variable {
    /// The type, attributes and bounds of an allocatable or a pointer.
    pub(super) fn deferred(&self) -> (String, String) {
        let attribute = if self.dynamic == Dynamic::Allocatable { "allocatable" } else { "pointer" };
        match self.ty {
            Type::Character(_) if self.role == Role::Resizable => ("character(:), allocatable".into(), String::new()),
            ty => (format!("{ty}, {attribute}"), deferred_bounds(&self.shape)),
        }
    }

    /// A statement that prints a digest of it.
    pub fn shown(&self) -> String {
        let (whole, size) = (self.whole(), self.size());
        match self.ty {
            Type::Character(_) | Type::Logical => format!("print *, {whole}"),
            _ if self.role == Role::Resizable => format!("print *, {whole}"),
            _ if self.shape.is_empty() => format!("call show(1d0*{whole})"),
            Type::Integer(kind) => format!("call show_i{kind}({whole}, {size})"),
            Type::Real(kind) => format!("call show_r{kind}({whole}, {size})"),
        }
    }
}

impl Generator {
    fn random_type(&mut self, role: Role) -> Type {
        let data = role == Role::Data;
        if (data || role == Role::Resizable) && self.uses(Group::Types, "character", 40) {
            Type::Character(self.between(1, 4))
        } else if data && self.uses(Group::Types, "logical", 15) {
            Type::Logical
        } else if data && self.uses(Group::Types, "kinds", 50) {
            self.pick(&[Type::Integer(2), Type::Integer(8), Type::Real(4)])
        } else {
            self.pick(&[Type::INTEGER, Type::INTEGER, Type::Real(8)])
        }
    }

    /// A variable of the innermost scope, with storage of its own, that is not declared yet.
    pub fn undeclared(&mut self, ty: Type, shape: &[Range], role: Role) -> Variable {
        let name = self.name_for(ty, shape.len());
        Variable {
            name,
            record: None,
            ty,
            shape: shape.to_vec(),
            role,
            dynamic: Dynamic::No,
            storage: self.names.len(),
            scope: self.innermost(),
            depth: self.depth(),
            owner: self.depth(),
            common: None,
            sequential: true,
            assumed_size: false,
            read_only: false,
            optional: false,
            incoming: false,
        }
    }

    /// An undeclared variable for WANT, mostly with room to spare.
    fn planned(&mut self, want: &Want) -> Variable {
        let ty = want.ty.unwrap_or_else(|| self.random_type(want.role));
        let mut padded = |range: &Range| {
            let high = range.high.max(1) + self.pick(&[0, 1, 2, 2]);
            Range::new(range.low.min(self.pick(&[1, 1, 0, 0, -1])), high)
        };
        let mut shape: Vec<Range> = want.shape.iter().map(&mut padded).collect();
        if want.role == Role::Resizable {
            shape = if ty.is_number() { vec![Range::new(1, 2)] } else { vec![] };
        }
        self.undeclared(ty, &shape, want.role)
    }

    pub fn register(&mut self, variable: Variable) -> Variable {
        self.variables.push(variable.clone());
        variable
    }

    /// Declare VARIABLE in its scope, unless implicit typing does.
    pub fn declare(&mut self, variable: &Variable, attributes: &str, bounds: &str) {
        let Variable { name, ty, scope, .. } = variable;
        let implied = self.frame().implicit_typing
            && self.frame().scopes[0] == *scope
            && [Type::INTEGER, Type::Real(4)].contains(ty)
            && attributes.is_empty()
            && bounds.is_empty();
        if !implied {
            self.scopes[*scope].declarations.push(format!("{ty}{attributes} :: {name}{bounds}"));
        }
    }

    /// Give VARIABLE a value at the start of the innermost scope, and perhaps print it at the end.
    pub fn start(&mut self, variable: &Variable) {
        let (whole, size, seed) = (variable.whole(), variable.size(), self.between(1, 99));
        let varied = self.scope().once && !variable.shape.is_empty();
        let statement = match variable.ty {
            Type::Character(_) => format!("{whole} = '{}'", &"pqrs"[seed as usize % 3..]),
            Type::Logical => format!("{whole} = {}", self.pick(&[".true.", ".false."])),
            Type::Integer(kind) if varied => format!("call fill_i{kind}({whole}, {size}, {seed})"),
            Type::Real(kind) if varied => format!("call fill_r{kind}({whole}, {size}, {seed})"),
            _ => format!("{whole} = {seed}"),
        };
        self.scope().prologue.push(statement);
        let result = variable.size() > self.sizes[1].values().high + 4 || variable.role == Role::Sum;
        if self.scope().once && self.chance(if result { 95 } else { 45 }) {
            self.scope().epilogue.push(variable.shown());
        }
    }

    /// Bounds that are computed when the program runs.
    pub(super) fn run_time_bounds(&mut self, shape: &[Range]) -> String {
        let mut bounds = |range: &Range| match (range.low, self.spell_number(range.high)) {
            (1, high) => high,
            (low, high) => format!("{low}:{high}"),
        };
        parenthesized(&shape.iter().map(&mut bounds).collect::<Vec<_>>())
    }

    pub fn local_variable(&mut self, want: &Want) -> Variable {
        let make = |g: &mut Self| {
            let variable = g.planned(want);
            g.local_storage(variable)
        };
        if self.scope().kind == ScopeKind::Block && self.chance(50) { make(self) } else { self.at_unit_level(make) }
    }

    fn local_storage(&mut self, variable: Variable) -> Variable {
        let (in_unit, scalar) = (self.scope().kind == ScopeKind::Unit, variable.shape.is_empty());
        let ordinary = variable.role != Role::Resizable && variable.ty.is_number();
        if ordinary && !self.scope().once && self.may_keep_state() && self.uses(Group::Calls, "saved local", 40) {
            let attributes = self.pick(&["", ", save"]);
            self.declare(&variable, attributes, &(constant_bounds(&variable.shape) + " = 3"));
            return self.register(Variable { owner: 0, ..variable });
        }
        if ordinary && in_unit && variable.shape.len() < 2 && self.uses(Group::Aliases, "EQUIVALENCE", 40) {
            return self.equivalenced(variable);
        }
        let automatic = self.depth() > 0 && in_unit && variable.role != Role::Resizable;
        if automatic && !scalar && self.uses(Group::Calls, "automatic array", 60) {
            let bounds = self.run_time_bounds(&variable.shape);
            self.declare(&variable, "", &bounds);
        } else if let Type::Character(length) = variable.ty
            && automatic
            && scalar
            && self.uses(Group::Calls, "automatic length", 60)
        {
            let size = self.sizes[1].clone();
            let length = super::plus(&self.spell(&size), length - size.values().high);
            self.scope().declarations.push(format!("character({length}) :: {}", variable.name));
        } else {
            return self.stored_anywhere(variable);
        }
        self.start(&variable);
        self.register(variable)
    }

    pub fn module_variable(&mut self, want: &Want) -> Variable {
        let make = |g: &mut Self| {
            g.use_module();
            let variable = Variable { scope: MODULE, ..g.planned(want) };
            g.stored_anywhere(variable)
        };
        self.in_frame(0, |g| g.at_unit_level(make))
    }

    pub fn module_pointer(&mut self, want: &Want) -> Variable {
        let make = |g: &mut Self| {
            g.use_module();
            let variable = Variable { scope: MODULE, ..g.planned(want) };
            g.pointer(variable)
        };
        self.in_frame(0, |g| g.at_unit_level(make))
    }

    /// The storage classes that both a procedure and a module have.
    fn stored_anywhere(&mut self, mut variable: Variable) -> Variable {
        let resizable = variable.role == Role::Resizable;
        if resizable || self.uses(Group::Allocation, "allocatable", if variable.shape.is_empty() { 20 } else { 60 }) {
            variable.dynamic = Dynamic::Allocatable;
            self.declare_deferred(&variable);
            if !resizable || variable.ty.is_number() {
                let bounds = self.run_time_bounds(&variable.shape);
                self.scope().prologue.push(format!("allocate ({}{bounds})", variable.name));
            }
        } else if variable.shape.len() < 2 && variable.ty.is_number() && self.uses(Group::Aliases, "pointer", 50) {
            return self.pointer(variable);
        } else if self.uses(Group::Calls, "derived type", 55) {
            variable = self.component(variable);
        } else {
            self.declare(&variable, "", &constant_bounds(&variable.shape));
            self.perhaps_in_namelist(&variable);
        }
        self.start(&variable);
        self.register(variable)
    }

    fn declare_deferred(&mut self, variable: &Variable) {
        let (declared, bounds) = variable.deferred();
        self.scopes[variable.scope].declarations.push(format!("{declared} :: {}{bounds}", variable.name));
    }

    fn perhaps_in_namelist(&mut self, variable: &Variable) {
        if self.scope().kind == ScopeKind::Unit && self.scope().once && self.uses(Group::Scope, "NAMELIST", 25) {
            let group = self.name("group");
            self.scopes[variable.scope].declarations.push(format!("namelist /{group}/ {}", variable.name));
            self.scope().epilogue.push(format!("write (*, {group})"));
        }
    }

    fn pointer(&mut self, variable: Variable) -> Variable {
        let whole = [Range::new(1, 2 * variable.size() + 2)];
        let target = self.undeclared(variable.ty, &whole, variable.role);
        let target = Variable { scope: variable.scope, storage: variable.storage, ..target };
        self.declare(&target, ", target", &constant_bounds(&whole));
        self.start(&target);
        let pointer = Variable { dynamic: Dynamic::Pointer(Box::new(target.clone())), sequential: false, ..variable };
        self.declare_deferred(&pointer);
        self.register(target);
        let aiming = self.aim(&pointer);
        self.scope().prologue.push(aiming);
        self.register(pointer)
    }

    /// A statement that points POINTER at some part of its target.
    pub fn aim(&mut self, pointer: &Variable) -> String {
        let Dynamic::Pointer(target) = &pointer.dynamic else { unreachable!("{} is no pointer", pointer.name) };
        let (first, step) = (self.between(1, 3), self.pick(&[1, 1, 1, 2]));
        let (name, target, last) = (&pointer.name, &target.name, first + step * (pointer.size() - 1));
        match pointer.shape.first() {
            Some(Range { low, .. }) => format!("{name}({low}:) => {target}({first}:{last}:{step})"),
            None => format!("{name} => {target}({first})"),
        }
    }

    fn equivalenced(&mut self, variable: Variable) -> Variable {
        let whole = [Range::new(1, variable.size() + 2)];
        let other = Variable { storage: variable.storage, ..self.undeclared(variable.ty, &whole, variable.role) };
        self.declare(&other, "", &constant_bounds(&whole));
        self.declare(&variable, "", &constant_bounds(&variable.shape));
        let first = variable.part(&variable.shape.iter().map(|range| range.low.to_string()).collect::<Vec<_>>());
        let statement = format!("equivalence ({first}, {}({}))", other.name, self.between(1, 3));
        self.scope().declarations.push(statement);
        self.start(&other);
        self.register(other);
        self.register(variable)
    }

    /// VARIABLE as a component of a new record.
    fn component(&mut self, variable: Variable) -> Variable {
        let (type_name, ty) = (self.name("record"), variable.ty);
        let is_array = !variable.shape.is_empty() && self.chance(30);
        let bounds = constant_bounds(&variable.shape);
        let (outer, inner) = if is_array { (bounds.as_str(), "") } else { ("", bounds.as_str()) };
        let allocatable = !inner.is_empty() && self.varies(Group::Allocation, "allocatable component", 25);
        let part = if allocatable {
            self.scope().prologue.push(format!("allocate ({}%part{inner})", variable.name));
            format!("{ty}, allocatable :: part{}", deferred_bounds(&variable.shape))
        } else {
            format!("{ty} :: part{inner}")
        };
        let components = lines!["integer :: spare", "{part}", "end type"];
        let repeated = variable.scope != MODULE && !allocatable;
        let access = if repeated && ty.is_number() && self.varies(Group::Calls, "BIND(C) type", 25) {
            lines!["type, bind(c) :: {type_name}", { components }]
        } else if repeated && self.varies(Group::Calls, "SEQUENCE type", 60) {
            lines!["type :: {type_name}", "sequence", { components }]
        } else {
            let module = self.global_name("m");
            self.modules.extend(lines!["module {module}", "type :: {type_name}", { components }, "end module"]);
            lines!["use {module}"]
        };
        self.admit_type(variable.scope, &access);
        self.scopes[variable.scope].declarations.push(format!("type({type_name}) :: {}{outer}", variable.name));
        let record = Some(Record { type_name, component: "part".into(), is_array, access });
        Variable { record, sequential: !is_array, ..variable }
    }

    pub(super) fn admit_type(&mut self, scope: usize, access: &Lines) {
        match access.as_slice() {
            [statement] => drop(self.scopes[scope].uses.insert(statement.clone())),
            definition => self.scopes[scope].declarations.extend_from_slice(definition),
        }
    }

    /// A variable in a COMMON block, which the first frame declares too, under another name.
    pub(super) fn common_variable(&mut self, want: &Want) -> Variable {
        let fits = |first: &&Variable| {
            let room = first.shape.len() == want.shape.len()
                && first.shape.iter().zip(&want.shape).all(|(bounds, wanted)| bounds.covers(*wanted));
            let named = self.visible().iter().any(|other| other.storage == first.storage);
            first.common.is_some() && room && !named && self.suits(first, want)
        };
        let redeclared = |first: &Variable| self.variables.iter().filter(|v| v.common == first.common).count() > 1;
        let known = self.variables.iter().filter(fits).find(|first| !redeclared(first)).cloned();
        let first = known.filter(|_| self.depth() > 0).unwrap_or_else(|| {
            let make = |g: &mut Self| {
                let variable = Variable { common: Some(g.global_name("shared")), ..g.planned(want) };
                g.start(&variable);
                g.declare_common(variable)
            };
            self.in_frame(0, |g| g.at_unit_level(make))
        });
        if self.depth() == 0 {
            return first;
        }
        let name = self.name_for(first.ty, first.shape.len());
        let scope = self.frame().scopes[0];
        self.declare_common(Variable { name, scope, incoming: true, ..first })
    }

    fn declare_common(&mut self, variable: Variable) -> Variable {
        self.declare(&variable, "", &constant_bounds(&variable.shape));
        let block = variable.common.as_deref().unwrap_or_default();
        self.scopes[variable.scope].declarations.push(format!("common /{block}/ {}", variable.name));
        self.register(variable)
    }

    /// A new integer of this unit that takes VALUES, and that the caller will assign.
    pub fn control(&mut self, stem: &str, ty: Type, values: Range) -> Variable {
        self.at_unit_level(|g| {
            let variable = Variable { name: g.name(stem), ..g.undeclared(ty, &[], Role::Control(values)) };
            g.declare(&variable, "", "");
            g.register(variable)
        })
    }
}
