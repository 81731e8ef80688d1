//! Tells elements, substrings, calls and intrinsics apart.

use super::constants::literal_integer;
use super::intrinsics;
use super::procedures::make_procedure;
use super::scope::{Meaning, Role};
use super::table::{Resolver, Slot};
use crate::fortran::parse::{parse_type, type_parameters};
use crate::fortran::symbol::{Attribute, Class, Storage, Symbol, Type};
use crate::fortran::tree::{Control, Expr, Name};

/// A resolved expression, with as much of its type and rank as resolution needs.
pub struct Typed {
    pub expression: Expr,
    /// `Typeless` also stands for an intrinsic type that was not worked out.
    pub data_type: Option<Type>,
    pub rank: Option<usize>,
}

/// Whether an expression has to be a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Value,
    Storage,
}

impl Typed {
    pub fn new(expression: Expr, data_type: Option<Type>, rank: Option<usize>) -> Typed {
        Typed { expression, data_type, rank }
    }

    fn plain(expression: Expr, rank: Option<usize>) -> Typed {
        Typed::new(expression, Some(Type::Typeless), rank)
    }

    pub fn map(self, wrap: impl FnOnce(Box<Expr>) -> Expr) -> Typed {
        Typed { expression: wrap(Box::new(self.expression)), ..self }
    }

    pub fn is_of_intrinsic_type(&self) -> bool {
        !matches!(self.data_type, None | Some(Type::Derived(..)))
    }
}

impl Resolver<'_, '_> {
    pub fn expression(&mut self, expression: &Expr) -> Expr {
        self.typed(expression, Use::Value).expression
    }

    pub fn designator(&mut self, expression: &Expr) -> Expr {
        self.typed(expression, Use::Storage).expression
    }

    pub fn optional(&mut self, expression: Option<&Expr>) -> Option<Expr> {
        expression.map(|expression| self.expression(expression))
    }

    pub fn list(&mut self, expressions: &[Expr]) -> Vec<Expr> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn boxed(&mut self, expression: &Option<Box<Expr>>) -> Option<Box<Expr>> {
        self.optional(expression.as_deref()).map(Box::new)
    }

    pub fn control(&mut self, control: &Control) -> Control {
        let [index, first, last, step] = control.expressions().map(|part| self.expression(part));
        Control { index, first, last, step, index_type: None }
    }

    /// Opens a construct to which the indices of `controls` are local. Their bounds are not.
    pub fn open_controls(&mut self, controls: &[Control]) -> Vec<Control> {
        let bounds: Vec<_> = controls
            .iter()
            .map(|control| [&control.first, &control.last, &control.step].map(|part| self.expression(part)))
            .collect();
        let written = controls.first().and_then(|control| control.index_type.as_ref());
        let given = written.and_then(|text| parse_type(text)).map(|spec| self.scopes.specified_type(&spec).0);
        // With the kind as a number, the header means the same wherever it is moved.
        let index_type = match (&given, written) {
            (Some(Type::Integer(Some(kind))), Some(text)) if text != "integer" => Some(format!("integer({kind})")),
            _ => written.cloned(),
        };
        self.open_construct();
        let resolved = controls.iter().zip(bounds).map(|(control, [first, last, step])| {
            if let Some(name) = control.index.base_name() {
                self.declare_index(name);
                if written.is_some() {
                    self.scopes.local(name).symbol.data_type = given.clone().or(Some(Type::Integer(None)));
                }
            }
            Control { index: self.expression(&control.index), first, last, step, index_type: index_type.clone() }
        });
        resolved.collect()
    }

    pub fn typed(&mut self, expression: &Expr, usage: Use) -> Typed {
        match expression {
            Expr::Integer(_) => {
                Typed::new(expression.clone(), Some(self.scopes.dialect.default_type(&Type::Integer(Some(4)))), Some(0))
            }
            Expr::Literal(data_type, text, _) => {
                let data_type = self.scopes.literal_type(data_type, text);
                Typed::new(
                    Expr::Literal(data_type.clone(), text.clone(), literal_integer(expression)),
                    Some(data_type),
                    Some(0),
                )
            }
            Expr::Var(name) => self.variable(name),
            Expr::Element(name, arguments) => self.applied(name, arguments, usage),
            Expr::Component(base, name, arguments) => self.component(base, name, arguments, usage),
            Expr::BoundFunction(name, object, arguments) => {
                let (binding, object) = self.binding(name, object);
                let data_type = self.table[&binding].data_type.clone();
                Typed::new(Expr::BoundFunction(binding, Box::new(object), self.list(arguments)), data_type, None)
            }
            Expr::Substring(base, first, last) => {
                let (first, last) = (self.boxed(first), self.boxed(last));
                self.typed(base, Use::Storage).map(|base| Expr::Substring(base, first, last))
            }
            Expr::Coindexed(base, cosubscripts) => {
                let cosubscripts = self.list(cosubscripts);
                self.typed(base, Use::Storage).map(|base| Expr::Coindexed(base, cosubscripts))
            }
            Expr::TypeSpec(name, parameters) => {
                Typed::plain(Expr::TypeSpec(name.clone(), self.list(parameters)), Some(0))
            }
            Expr::Range(first, last, step) => {
                Typed::plain(Expr::Range(self.boxed(first), self.boxed(last), self.boxed(step)), Some(1))
            }
            Expr::Intrinsic(name, arguments) => self.intrinsic(name, arguments),
            Expr::Array(type_text, items) => self.constructor(type_text.as_ref(), items),
            Expr::ImpliedDo(control, items) => {
                let control = Box::new(self.control(control));
                Typed::plain(
                    Expr::ImpliedDo(control, items.iter().map(|item| self.typed(item, usage).expression).collect()),
                    None,
                )
            }
            Expr::Complex(real, imaginary) => Typed::plain(
                Expr::Complex(Box::new(self.expression(real)), Box::new(self.expression(imaginary))),
                Some(0),
            ),
            Expr::Paren(inner) => self.typed(inner, Use::Value).map(Expr::Paren),
            Expr::Keyword(name, value) => self.typed(value, usage).map(|value| Expr::Keyword(name.clone(), value)),
            Expr::Unary(..) | Expr::Binary(..) | Expr::DefinedOperation(..) => self.operation(expression),
            _ => Typed::plain(expression.clone(), Some(0)),
        }
    }

    /// The node for the type `text`, if a parameter of it is not constant.
    pub fn variable_type_spec(&mut self, text: &str) -> Option<Expr> {
        let (name, parameters) = type_parameters(text)?;
        let is_variable = |parameter: &Expr| match parameter {
            Expr::Keyword(_, value) if matches!(**value, Expr::Text(_)) => false,
            _ => !matches!(parameter, Expr::Text(_)) && self.scopes.integer(parameter).is_none(),
        };
        parameters.iter().any(is_variable).then(|| Expr::TypeSpec(name.to_owned(), self.list(&parameters)))
    }

    fn constructor(&mut self, type_text: Option<&String>, items: &[Expr]) -> Typed {
        let spec = type_text.and_then(|text| self.variable_type_spec(text));
        let items: Vec<Typed> = items.iter().map(|item| self.constructor_item(item)).collect();
        let data_type = match type_text {
            Some(text) => parse_type(text).map(|spec| self.scopes.specified_type(&spec).0),
            None => items.first().map_or(Some(Type::Typeless), |first| first.data_type.clone()),
        };
        let type_text = type_text.filter(|_| spec.is_none()).cloned();
        let items = spec.into_iter().chain(items.into_iter().map(|item| item.expression));
        Typed::new(Expr::Array(type_text, items.collect()), data_type, Some(1))
    }

    fn constructor_item(&mut self, item: &Expr) -> Typed {
        let Expr::ImpliedDo(control, items) = item else { return self.typed(item, Use::Value) };
        let control = self.open_controls(std::slice::from_ref(control)).remove(0);
        let items: Vec<Typed> = items.iter().map(|item| self.constructor_item(item)).collect();
        self.close_construct();
        let data_type = items.first().and_then(|first| first.data_type.clone());
        Typed::new(
            Expr::ImpliedDo(Box::new(control), items.into_iter().map(|item| item.expression).collect()),
            data_type,
            Some(1),
        )
    }

    fn variable(&mut self, name: &str) -> Typed {
        if let Some(Role::Namelist(members)) = self.scopes.entity(name).map(|entity| &entity.role) {
            let members = members.clone().into_iter().map(|member| self.namelist_member(member)).collect();
            return Typed::plain(Expr::Namelist(name.to_owned(), members), None);
        }
        let (name, slot) = self.mention(name);
        let symbol = self.symbol(slot);
        Typed::new(Expr::Var(name), symbol.data_type.clone(), rank_of(symbol))
    }

    /// A group from another scope may list a variable that its name does not reach here.
    fn namelist_member(&mut self, member: Symbol) -> Expr {
        let is_reached = match self.scopes.meaning(&member.name) {
            Meaning::Own(level, entity) | Meaning::Imported(level, entity) => {
                entity.seen_from_outside(&self.scopes.stack[level].key).storage == member.storage
            }
            _ => false,
        };
        let (name, slot) = if is_reached {
            self.mention(&member.name)
        } else {
            self.enter(Symbol { name: format!("{}@0", member.name), ..member })
        };
        self.symbol(slot).add(Attribute::InNamelist);
        Expr::Var(name)
    }

    /// The intrinsic that `name` stands for where it is called.
    pub fn intrinsic_called(&mut self, name: &str, is_intrinsic: fn(&str) -> bool) -> Option<Name> {
        match self.scopes.meaning(name) {
            Meaning::Undeclared => {
                let has_rival = self.scopes.modules.rivals_of_intrinsics.iter().any(|rival| rival == name);
                (is_intrinsic(name) && !has_rival).then(|| name.to_owned())
            }
            Meaning::Own(_, entity) | Meaning::Imported(_, entity) if entity.role == Role::Intrinsic => {
                Some(name.to_owned())
            }
            // A type declaration alone does not take the name from the intrinsic.
            Meaning::Own(level, entity)
                if is_intrinsic(name)
                    && !intrinsics::is_recent(name)
                    && is_merely_typed(&entity.symbol)
                    && !entity.mentioned =>
            {
                let entity = &mut self.scopes.stack[level].own[name];
                (entity.role, entity.symbol.class) = (Role::Intrinsic, Class::Procedure);
                Some(name.to_owned())
            }
            _ => None,
        }
    }

    /// `name(arguments)`
    fn applied(&mut self, name: &str, arguments: &[Expr], usage: Use) -> Typed {
        let is_substring = matches!(arguments, [Expr::Range(..)]);
        if usage == Use::Value && !is_substring {
            if let Some(global) = self.scopes.type_named(name).filter(|_| self.scopes.entity(name).is_none()) {
                let data_type = self.scopes.derived_type(global, false);
                return Typed::new(Expr::Structure(name.to_owned(), self.list(arguments)), Some(data_type), Some(0));
            }
            if let Some(intrinsic) = self.intrinsic_called(name, intrinsics::is_function) {
                return self.intrinsic(&intrinsic, arguments);
            }
        }
        let (name, slot) = self.mention(name);
        let (arguments, rank) = self.subscripts(arguments);
        let symbol = self.symbol(slot);
        let data_type = symbol.data_type.clone();
        let has_range = arguments.iter().any(|argument| matches!(argument, Expr::Range(..)));
        match (symbol.class, rank_of(symbol), &arguments[..]) {
            (Class::StatementFunction, ..) => Typed::new(Expr::StatementFunction(name, arguments), data_type, Some(0)),
            (Class::Variable | Class::Constant, Some(0), [Expr::Range(first, last, None)]) => {
                Typed::new(Expr::Substring(Box::new(Expr::Var(name)), first.clone(), last.clone()), data_type, Some(0))
            }
            (Class::Variable | Class::Constant, None | Some(1..), _) => {
                Typed::new(Expr::Element(name, arguments), data_type, rank)
            }
            (Class::Variable | Class::Unknown, ..) if usage == Use::Storage || has_range => {
                Typed::new(Expr::Element(name, arguments), data_type, rank)
            }
            _ => {
                let data_type = self.called(slot, true);
                let symbol = self.symbol(slot);
                let is_scalar = rank_of(symbol).is_some() && symbol.targets.iter().all(|target| !target.interface);
                Typed::new(Expr::Function(name, arguments), data_type, is_scalar.then_some(0))
            }
        }
    }

    /// Notes that the name is called, and returns the type of its result.
    pub fn called(&mut self, slot: Slot, is_function: bool) -> Option<Type> {
        let mut symbol = std::mem::replace(self.symbol(slot), Symbol::new("", Class::Unknown));
        if symbol.class == Class::Variable {
            symbol.attributes.retain(|attribute| *attribute != Attribute::MaybeShared);
            let is_own = matches!(slot, Slot::Own(..));
            if is_own || !self.is_dummy_of_host(&symbol.name) {
                make_procedure(&mut symbol);
            } else {
                symbol.class = Class::Procedure;
                symbol.add(Attribute::Indirect);
            }
            symbol.data_type = symbol.data_type.filter(|_| is_function);
        }
        if is_function
            && symbol.class == Class::Procedure
            && !symbol.has(Attribute::AssumedRank)
            && matches!(&symbol.targets[..], [only] if !only.interface)
        {
            self.scopes.type_implicitly(&mut symbol);
        }
        let data_type = symbol.data_type.clone();
        *self.symbol(slot) = symbol;
        data_type
    }

    fn is_dummy_of_host(&self, name: &str) -> bool {
        self.scopes.entity(name).is_some_and(|entity| entity.symbol.storage == Some(Storage::Dummy))
    }

    /// With the rank of the section that they select.
    fn subscripts(&mut self, subscripts: &[Expr]) -> (Vec<Expr>, Option<usize>) {
        let mut rank = Some(0);
        let resolved = subscripts.iter().map(|subscript| {
            let typed = self.typed(subscript, Use::Value);
            rank = rank.zip(typed.rank).map(|(sum, rank)| sum + rank);
            typed.expression
        });
        (resolved.collect(), rank)
    }

    fn intrinsic(&mut self, name: &str, arguments: &[Expr]) -> Typed {
        if let ("loc" | "%loc" | "c_loc", [object]) = (name, arguments)
            && let Some(base) = object.base_name()
        {
            self.mark(base, Attribute::Target);
        }
        let arguments: Vec<Typed> = arguments.iter().map(|argument| self.typed(argument, Use::Value)).collect();
        let passes_type_on =
            ["merge", "reshape", "spread", "pack", "unpack", "cshift", "eoshift", "transpose", "transfer"]
                .contains(&name);
        let may_be_derived = ["null", "reduce", "c_loc", "c_funloc", "ieee_class", "get_team"].contains(&name);
        let is_intrinsic = !may_be_derived && (!passes_type_on || arguments.iter().all(Typed::is_of_intrinsic_type));
        let may_be_array = match name {
            "shape" | "lcobound" | "ucobound" | "coshape" | "failed_images" | "stopped_images" => true,
            "this_image" => !arguments.is_empty(),
            "bessel_jn" | "bessel_yn" => arguments.len() > 2,
            _ => passes_type_on,
        };
        let is_scalar = !may_be_array && arguments.iter().all(|argument| argument.rank == Some(0));
        let call =
            Expr::Intrinsic(name.to_owned(), arguments.into_iter().map(|argument| argument.expression).collect());
        Typed::new(call, is_intrinsic.then_some(Type::Typeless), is_scalar.then_some(0))
    }

    fn member_of(&mut self, owner: &Typed, name: &str) -> Option<Symbol> {
        match (owner.data_type.as_ref()?, name) {
            (Type::Complex(kind), "re" | "im") => {
                Some(inquiry(&format!("complex{}%{name}", kind.unwrap_or(0)), Type::Real(*kind)))
            }
            (derived @ Type::Derived(..), _) => self.scopes.member(derived, name),
            (_, "kind" | "len") => Some(inquiry(&format!("intrinsic%{name}"), Type::Integer(Some(4)))),
            _ => None,
        }
    }

    /// The symbol of `object%name` where that is called, and the object.
    pub fn binding(&mut self, name: &str, object: &Expr) -> (Name, Expr) {
        let object = self.typed(object, Use::Storage);
        let symbol = self.member_of(&object, name).unwrap_or_else(|| unknown_binding(name));
        (self.enter(symbol).0, object.expression)
    }

    fn component(&mut self, base: &Expr, name: &str, arguments: &[Expr], usage: Use) -> Typed {
        let owner = self.typed(base, Use::Storage);
        let (arguments, section_rank) = self.subscripts(arguments);
        let may_be_call = usage == Use::Value
            && !arguments.is_empty()
            && !arguments.iter().any(|argument| matches!(argument, Expr::Range(..)));
        let known = self.member_of(&owner, name);
        let own_rank = known
            .as_ref()
            .and_then(|symbol| if arguments.is_empty() { Some(symbol.shape.len()) } else { section_rank });
        let is_scalar = known.as_ref().is_some_and(|symbol| symbol.shape.is_empty());
        let symbol = known.unwrap_or_else(|| {
            if may_be_call {
                unknown_binding(name)
            } else {
                Symbol::new(&format!("unknown%{name}"), Class::Component).with_unknown_rank()
            }
        });
        let (class, data_type) = (symbol.class, symbol.data_type.clone());
        let (name, _) = self.enter(symbol);
        let base = Box::new(owner.expression);
        match &arguments[..] {
            [_, ..] if class == Class::Procedure => {
                Typed::new(Expr::BoundFunction(name, base, arguments), data_type, None)
            }
            [Expr::Range(first, last, None)] if is_scalar => {
                let whole = Box::new(Expr::Component(base, name, Vec::new()));
                Typed::new(Expr::Substring(whole, first.clone(), last.clone()), data_type, owner.rank)
            }
            _ => Typed::new(
                Expr::Component(base, name, arguments),
                data_type,
                owner.rank.zip(own_rank).map(|(outer, inner)| outer + inner),
            ),
        }
    }
}

fn inquiry(name: &str, data_type: Type) -> Symbol {
    Symbol { data_type: Some(data_type), ..Symbol::new(name, Class::Component) }
}

fn unknown_binding(name: &str) -> Symbol {
    Symbol { attributes: vec![Attribute::Indirect], ..Symbol::new(&format!("class::unknown%{name}"), Class::Procedure) }
        .with_unknown_rank()
}

fn is_merely_typed(symbol: &Symbol) -> bool {
    symbol.class == Class::Variable
        && symbol.shape.is_empty()
        && symbol.attributes.iter().all(|attribute| matches!(attribute, Attribute::Saved | Attribute::AssumedLength))
        && matches!(symbol.storage, Some(Storage::Local(..) | Storage::Module(..)))
}

fn rank_of(symbol: &Symbol) -> Option<usize> {
    let is_unknown = symbol.class == Class::Unknown || symbol.has(Attribute::AssumedRank);
    (!is_unknown).then_some(symbol.shape.len())
}
