//! Constant expressions and kinds, as gfortran has them. Expressions here are unresolved.

use super::folding::element_count;
use super::scope::{Entity, Meaning, Role, Scope, Scopes};
use super::values::{self, MAX_ELEMENTS, Real, Value, elementally};
use crate::fortran::parse::syntax::TypeSpec;
use crate::fortran::parse::{generic_name, parse_type};
use crate::fortran::symbol::{Attribute, Class, Dimension, Storage, Symbol, Trait, Type};
use crate::fortran::tree::BinaryOperator::{Add, Divide, Multiply, Power, Subtract};
use crate::fortran::tree::{BinaryOperator, Expr, Name, UnaryOperator};

/// The values of the indices of the implied DOs around an expression, innermost last.
pub type Indices<'e> = [(&'e Name, Value)];

impl Scopes<'_> {
    pub fn integer(&self, expression: &Expr) -> Option<i64> {
        expression.as_integer().or_else(|| self.value(expression)?.as_integer())
    }

    fn value(&self, expression: &Expr) -> Option<Value> {
        self.value_with(expression, &[])
    }

    pub fn value_with(&self, expression: &Expr, indices: &Indices) -> Option<Value> {
        let value = |operand: &Expr| self.value_with(operand, indices);
        match expression {
            Expr::Integer(integer) => self.integer_of(*integer, None).or(Some(Value::Integer(*integer, 8))),
            Expr::Literal(data_type, text, _) => literal_value(&self.literal_type(data_type, text), text),
            Expr::Var(name) => match indices.iter().rfind(|(index, _)| *index == name) {
                Some((_, value)) => Some(value.clone()),
                None => self.entity(name)?.constant.clone(),
            },
            Expr::Paren(inner) | Expr::Unary(UnaryOperator::Pos, inner) | Expr::Keyword(_, inner) => value(inner),
            Expr::Unary(UnaryOperator::Neg, inner) => {
                self.operation_value(BinaryOperator::Subtract, [Value::Integer(0, 1), value(inner)?])
            }
            Expr::Unary(UnaryOperator::Not, inner) => {
                self.operation_value(BinaryOperator::Neqv, [Value::Logical(true), value(inner)?])
            }
            Expr::Binary(operator, left, right) => self.operation_value(*operator, [value(left)?, value(right)?]),
            Expr::Array(type_text, items) => {
                let mut elements = Vec::new();
                self.add_elements(items, indices, &mut elements, &mut 0)?;
                let array = Value::Array(elements.into());
                let Some(type_text) = type_text else { return Some(array) };
                let (data_type, length) = self.specified_type(&parse_type(type_text)?);
                array.converted(&data_type).filter(|_| length.is_none())
            }
            Expr::Element(name, arguments) => match self.intrinsic_meant(name) {
                Some(intrinsic) => self.intrinsic_value(intrinsic, arguments, indices),
                None => match self.entity(name) {
                    Some(entity) => {
                        self.element_value(entity.constant.as_ref()?, &entity.folded_shape, arguments, indices)
                    }
                    None => self.structure_value(self.type_named(name)?, arguments, indices),
                },
            },
            Expr::Component(base, inquiry, _)
                if matches!(inquiry.as_str(), "kind" | "len") && self.type_of(base)?.kind().is_some() =>
            {
                self.intrinsic_value(inquiry, std::slice::from_ref(base), indices)
            }
            Expr::Component(base, name, subscripts) => {
                let Value::Record(components) = value(base)? else { return None };
                let (_, whole) = components.iter().find(|(component, _)| component == name)?;
                if subscripts.is_empty() {
                    return Some(whole.clone());
                }
                self.element_value(whole, &self.designated(expression)?.shape, subscripts, indices)
            }
            _ => None,
        }
    }

    fn operation_value(&self, operator: BinaryOperator, operands: [Value; 2]) -> Option<Value> {
        // Arrays that do not conform may be the operands of the user's own operator.
        let has_array = operands.iter().any(|operand| matches!(operand, Value::Array(_)));
        if has_array && self.entity(generic_name(operator)).is_some() {
            return None;
        }
        elementally(&operands, |pair| values::operate(operator, &pair[0], &pair[1]))
    }

    /// `trips` counts the iterations of all implied DOs, which bounds the work.
    fn add_elements(
        &self,
        items: &[Expr],
        indices: &Indices,
        elements: &mut Vec<Value>,
        trips: &mut usize,
    ) -> Option<()> {
        for item in items {
            let Expr::ImpliedDo(control, inner) = item else {
                elements.extend_from_slice(self.value_with(item, indices)?.elements());
                (elements.len() <= MAX_ELEMENTS).then_some(())?;
                continue;
            };
            // A constructor inside an implied DO would start a count of its own.
            (indices.is_empty() || *trips > 0).then_some(())?;
            let bound = |part: &Expr| self.value_with(part, indices)?.as_integer();
            let kind = self.type_of(&control.index)?.kind()?;
            for index in progression(bound(&control.first)?, bound(&control.last)?, bound(&control.step)?)? {
                *trips += 1;
                (*trips <= MAX_ELEMENTS).then_some(())?;
                let indices = [indices, &[(control.index.base_name()?, Value::Integer(index, kind))]].concat();
                self.add_elements(inner, &indices, elements, trips)?;
            }
        }
        Some(())
    }

    /// The numeric components that a structure constructor gives, for a type that extends no other.
    fn structure_value(&self, global: &str, arguments: &[Expr], indices: &Indices) -> Option<Value> {
        let definition = self.definition(global).filter(|each| each.parent.is_none() && each.size.is_some())?;
        // Procedure pointers lose their places among the members.
        let is_in_order = definition.members.iter().all(|member| member.class == Class::Component)
            || !definition.traits.contains(&Trait::Pointers);
        let component = |(position, argument): (usize, &Expr)| {
            let member = match argument {
                Expr::Keyword(name, _) => definition.members.iter().find(|member| member.name == *name)?,
                _ => definition.members.get(position).filter(|_| is_in_order)?,
            };
            let data_type = member.data_type.as_ref().filter(|each| !matches!(each, Type::Character(_)))?;
            let value = self.value_with(argument, indices)?.converted(data_type)?;
            Some((member.name.clone(), shaped(value, &member.shape)?))
        };
        Some(Value::Record(arguments.iter().enumerate().filter_map(component).collect()))
    }

    /// An element, a section or a substring of a named constant.
    fn element_value(
        &self,
        whole: &Value,
        shape: &[Dimension],
        subscripts: &[Expr],
        indices: &Indices,
    ) -> Option<Value> {
        let selected = |subscript: &Expr, lower: i64, upper: i64| -> Option<Vec<i64>> {
            let or = |part: &Option<Box<Expr>>, default| {
                part.as_ref().map_or(Some(default), |part| self.value_with(part, indices)?.as_integer())
            };
            let chosen: Vec<i64> = match subscript {
                Expr::Range(first, last, step) => {
                    progression(or(first, lower)?, or(last, upper)?, or(step, 1)?)?.collect()
                }
                _ => vec![self.value_with(subscript, indices)?.as_integer()?],
            };
            chosen.into_iter().map(|each| (lower..=upper).contains(&each).then(|| each - lower)).collect()
        };
        let elements = match (whole, subscripts) {
            (Value::Character(text), [range]) => {
                let places = selected(range, 1, text.len() as i64)?;
                return Some(Value::Character(places.iter().map(|at| text.as_bytes()[*at as usize] as char).collect()));
            }
            (Value::Array(elements), _) if subscripts.len() == shape.len() => elements,
            _ => return None,
        };
        let mut offsets = vec![0];
        for (subscript, bounds) in subscripts.iter().zip(shape).rev() {
            let steps =
                selected(subscript, bounds.lower.as_ref()?.as_integer()?, bounds.upper.as_ref()?.as_integer()?)?;
            let extent = bounds.constant_extent()?;
            offsets = offsets.iter().flat_map(|outer| steps.iter().map(move |step| outer * extent + step)).collect();
        }
        let mut chosen = offsets.into_iter().map(|offset| elements.get(offset as usize).cloned());
        if subscripts.iter().any(|subscript| matches!(subscript, Expr::Range(..))) {
            return chosen.collect::<Option<_>>().map(Value::Array);
        }
        chosen.next()?
    }

    /// The value that `written` gives to the named constant `entity`, whose shape has been folded.
    pub fn constant_value(&self, entity: &Entity, length: Option<&Expr>, written: &Expr) -> Option<Value> {
        let mut value = self.value(written)?.converted(entity.symbol.data_type.as_ref()?)?;
        if matches!(entity.symbol.data_type, Some(Type::Character(_))) && !entity.symbol.has(Attribute::AssumedLength) {
            let length = usize::try_from(self.integer(length?)?).ok().filter(|length| *length <= MAX_ELEMENTS)?;
            value = elementally(&[value], |each| match each {
                [Value::Character(text)] => Some(Value::Character(format!("{text:length$.length$}"))),
                _ => None,
            })?;
        }
        shaped(value, &entity.folded_shape)
    }

    /// The number of elements of a constant array expression.
    pub fn count_of(&self, expression: &Expr) -> Option<i64> {
        match expression {
            Expr::Array(_, items) if items.iter().all(is_signed_literal) => Some(items.len() as i64),
            _ => Some(self.value(expression)?.elements().len() as i64),
        }
    }

    fn intrinsic_meant<'s>(&'s self, name: &'s str) -> Option<&'s str> {
        match self.meaning(name) {
            Meaning::Own(_, entity) | Meaning::Imported(_, entity) => {
                (entity.role == Role::Intrinsic).then_some(&entity.symbol.name)
            }
            Meaning::Unknown(_) => None,
            Meaning::Undeclared => self.type_named(name).is_none().then_some(name),
        }
    }

    /// The variable, constant or component that a designator names, with folded bounds and length.
    fn designated(&self, designator: &Expr) -> Option<Symbol> {
        match designator {
            Expr::Var(name) | Expr::Element(name, _) => {
                let entity = self
                    .entity(name)
                    .filter(|entity| matches!(entity.symbol.class, Class::Variable | Class::Constant))?;
                let mut symbol = entity.seen_from_outside("");
                if symbol.class == Class::Constant {
                    symbol.value = None;
                }
                if symbol.data_type.is_none() && !matches!(symbol.storage, Some(Storage::Associate(_))) {
                    let (data_type, length) = self.eventual_type(name)?;
                    symbol.set_type(
                        data_type,
                        length.map(|length| self.folded(&length)).filter(|each| each.as_integer().is_some()),
                    );
                }
                Some(symbol).filter(|symbol| !symbol.shape.is_empty() || matches!(designator, Expr::Var(_)))
            }
            Expr::Component(base, name, _) => self.member(&self.type_of(base)?, name),
            _ => None,
        }
    }

    /// The type of a name that no declaration has typed so far.
    fn eventual_type(&self, name: &str) -> Option<(Type, Option<Expr>)> {
        // Its FUNCTION statement, or one that was not understood, may give it another.
        let is_open =
            |scope: &Scope| scope.has_opaque_declarations || scope.results.iter().any(|result| result == name);
        if self.stack.iter().any(is_open) { None } else { self.implicit_type(name) }
    }

    pub fn type_of(&self, expression: &Expr) -> Option<Type> {
        match expression {
            Expr::Literal(data_type, text, _) => Some(self.literal_type(data_type, text)),
            Expr::Var(name) if matches!(self.meaning(name), Meaning::Undeclared) => Some(self.eventual_type(name)?.0),
            Expr::Paren(inner) | Expr::Unary(_, inner) => self.type_of(inner).filter(|each| each.kind().is_some()),
            Expr::Complex(real, imaginary) => {
                let parts = [self.type_of(real)?, self.type_of(imaginary)?];
                let reals: Vec<Type> = parts.into_iter().filter(|part| matches!(part, Type::Real(_))).collect();
                let widest = reals.iter().map(Type::kind).collect::<Option<Vec<_>>>()?.into_iter().max();
                Some(
                    widest.map_or(self.dialect.default_type(&Type::Complex(Some(4))), |kind| Type::Complex(Some(kind))),
                )
            }
            Expr::Binary(Add | Subtract | Multiply | Divide | Power, left, right) => {
                arithmetic_type(self.type_of(left)?, self.type_of(right)?)
            }
            Expr::Component(..) => self.designated(expression)?.data_type,
            _ => match self.designated(expression) {
                Some(symbol) => symbol.data_type,
                None => self.value(expression)?.data_type(),
            },
        }
    }

    pub fn shape_of(&self, expression: &Expr) -> Option<Vec<Dimension>> {
        let whole = match expression {
            Expr::Var(_) => self.designated(expression)?,
            Expr::Component(_, _, subscripts) if subscripts.is_empty() => {
                self.designated(expression).filter(|member| !member.shape.is_empty())?
            }
            Expr::Element(name, subscripts) if self.intrinsic_meant(name).is_none() => {
                return self.section_shape(&self.designated(expression)?.shape, subscripts);
            }
            Expr::Array(..) => {
                let upper = Some(Expr::Integer(self.count_of(expression)?));
                return Some(vec![Dimension { lower: Some(Expr::Integer(1)), upper }]);
            }
            Expr::Literal(..) | Expr::Integer(_) => return Some(Vec::new()),
            _ => return None,
        };
        (!whole.has(Attribute::AssumedRank)).then_some(whole.shape)
    }

    fn section_shape(&self, whole: &[Dimension], subscripts: &[Expr]) -> Option<Vec<Dimension>> {
        let mut shape = Vec::new();
        for (subscript, bounds) in subscripts.iter().zip(whole) {
            let Expr::Range(first, last, step) = subscript else {
                self.integer(subscript)?;
                continue;
            };
            let first = self.integer(first.as_deref().or(bounds.lower.as_ref())?)?;
            let last = self.integer(last.as_deref().or(bounds.upper.as_ref())?)?;
            let trips = trip_count(first, last, step.as_ref().map_or(Some(1), |step| self.integer(step))?)?;
            shape.push(Dimension { lower: Some(Expr::Integer(1)), upper: Some(Expr::Integer(trips)) });
        }
        Some(shape)
    }

    pub fn length_of(&self, expression: &Expr) -> Option<i64> {
        match self.value(expression).as_ref().and_then(|value| value.elements().first()) {
            Some(Value::Character(text)) => Some(text.len() as i64),
            _ => Some(self.designated(expression).filter(|_| !is_substring(expression))?.value?.as_integer()?.max(0)),
        }
    }

    pub fn element_bytes_of(&self, expression: &Expr) -> Option<i64> {
        let data_type = self.type_of(expression)?;
        let length = if let Type::Character(_) = data_type { self.length_of(expression) } else { None };
        Some(self.element_size(&data_type, length.map(Expr::Integer).as_ref())?.bytes)
    }

    /// The type of a literal with its kind filled in.
    pub fn literal_type(&self, data_type: &Type, text: &str) -> Type {
        let named = |kind: &str| kind.parse().ok().or_else(|| self.integer(&Expr::Var(kind.to_owned())));
        match (data_type, text.split_once('_')) {
            (Type::Character(_), _) => {
                let prefix = &text[..text.find(['\'', '"']).unwrap_or(0)];
                Type::Character(prefix.strip_suffix('_').map_or(Some(1), named))
            }
            (_, Some((_, kind))) => self.dialect.explicit_type(&data_type.with_kind(named(kind))),
            (Type::Real(_), None) if text.contains('d') => self.dialect.default_type(&Type::Real(Some(8))),
            (Type::Real(_), None) if text.contains('q') => Type::Real(Some(16)),
            (_, None) => self.dialect.default_type(&data_type.with_kind(Some(4))),
        }
    }

    /// The type that `spec` stands for, with its length or its type parameters as written.
    pub fn specified_type(&self, spec: &TypeSpec) -> (Type, Option<Expr>) {
        match spec {
            TypeSpec::Intrinsic { base, kind, length } => {
                let data_type = match kind {
                    Some(kind) => self.dialect.explicit_type(&base.with_kind(self.integer(kind))),
                    None => self.dialect.default_type(base),
                };
                (data_type, matches!(base, Type::Character(_)).then(|| length.clone().unwrap_or(Expr::Integer(1))))
            }
            TypeSpec::Derived { name, polymorphic, parameters } => {
                (self.derived_type(self.type_named(name).unwrap_or(name), *polymorphic), parameters.clone())
            }
        }
    }

    pub fn implicit_type(&self, name: &str) -> Option<(Type, Option<Expr>)> {
        let letter = name.bytes().next()?;
        let mut rules = self.stack.iter().rev().flat_map(|scope| scope.implicit.iter().rev());
        match rules.find(|(first, last, _)| (*first..=*last).contains(&letter)) {
            Some((.., spec)) => spec.as_ref().map(|spec| self.specified_type(spec)),
            None if (b'i'..=b'n').contains(&letter) => Some((self.dialect.default_type(&Type::Integer(Some(4))), None)),
            None => Some((self.dialect.default_type(&Type::Real(Some(4))), None)),
        }
    }

    /// A bound or a length in a form that holds in every scope.
    pub fn folded(&self, expression: &Expr) -> Expr {
        match expression {
            Expr::Text(_) => expression.clone(),
            _ => self.integer(expression).map_or_else(|| Expr::Text("?".to_owned()), Expr::Integer),
        }
    }

    /// The value of a constant bound or length that is more than arithmetic on small named integers.
    pub fn folded_if_intricate(&self, expression: &Expr) -> Option<Expr> {
        (!self.is_plain_arithmetic(expression)).then(|| self.integer(expression).map(Expr::Integer))?
    }

    fn is_plain_arithmetic(&self, expression: &Expr) -> bool {
        let is_small = |operand: &Expr| self.integer(operand).is_some_and(|value| i32::try_from(value).is_ok());
        match expression {
            Expr::Integer(_) | Expr::Var(_) | Expr::Literal(Type::Integer(_), ..) => true,
            Expr::Paren(_) | Expr::Unary(..) | Expr::Binary(Add | Subtract | Multiply | Divide, ..) => {
                expression.operands().into_iter().all(|operand| self.is_plain_arithmetic(operand) && is_small(operand))
            }
            _ => false,
        }
    }

    /// `expression` if it is a literal with or without a sign, which holds in every scope.
    pub fn plain_constant(&self, expression: &Expr) -> Option<Expr> {
        match expression {
            Expr::Integer(_) => Some(expression.clone()),
            Expr::Literal(data_type, text, _) => {
                Some(Expr::Literal(self.literal_type(data_type, text), text.clone(), literal_integer(expression)))
            }
            Expr::Unary(operator, operand) => Some(Expr::Unary(*operator, Box::new(self.plain_constant(operand)?))),
            _ => None,
        }
    }
}

pub fn literal_integer(literal: &Expr) -> Option<i64> {
    let Expr::Literal(Type::Integer(_), text, _) = literal else { return None };
    text.split('_').next()?.parse().ok()
}

fn literal_value(data_type: &Type, text: &str) -> Option<Value> {
    let digits = text.split('_').next()?;
    match data_type {
        Type::Integer(kind) => Some(Value::Integer(digits.parse().ok()?, (*kind)?)),
        Type::Real(Some(4)) => {
            Real::rounded(digits.replace('d', "e").parse::<f32>().ok()?.into(), 4, true).map(Value::Real)
        }
        Type::Real(kind) => {
            Real::rounded(digits.replace(['d', 'q'], "e").parse().ok()?, (*kind)?, true).map(Value::Real)
        }
        Type::Logical(_) => Some(Value::Logical(text.starts_with(".t"))),
        // What a backslash means depends on a flag.
        Type::Character(_) if text.is_ascii() && !text.contains('\\') => {
            let start = text.find(['\'', '"'])?;
            let quote = &text[start..=start];
            Some(Value::Character(text.get(start + 1..text.len() - 1)?.replace(&quote.repeat(2), quote)))
        }
        Type::Typeless => {
            let (radix, quoted) = text.split_at_checked(1)?;
            let radix = [("b", 2), ("o", 8), ("z", 16)].into_iter().find(|each| each.0 == radix)?.1;
            Value::integer(i64::from_str_radix(quoted.trim_matches(['\'', '"']), radix).ok()?, 4)
        }
        _ => None,
    }
}

/// `value` as all of an object of `shape`.
fn shaped(value: Value, shape: &[Dimension]) -> Option<Value> {
    let count = usize::try_from(element_count(shape)?).ok().filter(|count| *count <= MAX_ELEMENTS)?;
    match &value {
        Value::Array(elements) => (elements.len() == count && !shape.is_empty()).then_some(value),
        _ if shape.is_empty() => Some(value),
        _ => Some(Value::Array(vec![value; count].into())),
    }
}

fn arithmetic_type(left: Type, right: Type) -> Option<Type> {
    let widest = Some(left.kind()?.max(right.kind()?));
    match (&left, &right) {
        (Type::Integer(_), Type::Integer(_)) | (Type::Real(_), Type::Real(_)) => Some(left.with_kind(widest)),
        (Type::Integer(_), Type::Real(_) | Type::Complex(_)) => Some(right),
        (Type::Real(_) | Type::Complex(_), Type::Integer(_)) => Some(left),
        (Type::Real(_) | Type::Complex(_), Type::Real(_) | Type::Complex(_)) => Some(Type::Complex(widest)),
        _ => None,
    }
}

fn trip_count(first: i64, last: i64, step: i64) -> Option<i64> {
    Some(last.checked_sub(first)?.checked_add(step)?.checked_div(step)?.max(0))
}

/// The values that a loop's index takes, unless they are too many.
fn progression(first: i64, last: i64, step: i64) -> Option<impl Iterator<Item = i64>> {
    let trips = trip_count(first, last, step)?;
    (trips <= MAX_ELEMENTS as i64).then(|| (0..trips).map(move |trip| first + trip * step))
}

fn is_signed_literal(expression: &Expr) -> bool {
    match expression {
        Expr::Unary(_, operand) => is_signed_literal(operand),
        _ => matches!(expression, Expr::Integer(_) | Expr::Literal(..) | Expr::Complex(..)),
    }
}

/// `x%s(1:2)` may be a section too, whose length is then left unknown.
fn is_substring(designator: &Expr) -> bool {
    matches!(designator, Expr::Component(_, _, subscripts) if matches!(subscripts[..], [Expr::Range(..)]))
}
