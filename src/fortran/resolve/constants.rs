//! Constant expressions and kinds, as gfortran has them. Expressions here are unresolved.

use super::folding::element_count;
use super::scope::{Entity, Meaning, Role, Scopes};
use super::values::{self, MAX_ELEMENTS, Real, Value, elementally};
use crate::fortran::parse::syntax::TypeSpec;
use crate::fortran::parse::{generic_name, parse_type};
use crate::fortran::symbol::{Attribute, Class, Dimension, Symbol, Type};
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
                None => self.element_value(self.entity(name)?, arguments, indices),
            },
            Expr::Component(base, inquiry, _)
                if matches!(inquiry.as_str(), "kind" | "len") && self.type_of(base)?.kind().is_some() =>
            {
                self.intrinsic_value(inquiry, std::slice::from_ref(base), indices)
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

    /// An element, a section or a substring of a named constant.
    fn element_value(&self, entity: &Entity, subscripts: &[Expr], indices: &Indices) -> Option<Value> {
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
        let elements = match (entity.constant.as_ref()?, subscripts) {
            (Value::Character(text), [range]) => {
                let places = selected(range, 1, text.len() as i64)?;
                return Some(Value::Character(places.iter().map(|at| text.as_bytes()[*at as usize] as char).collect()));
            }
            (Value::Array(elements), _) if subscripts.len() == entity.folded_shape.len() => elements,
            _ => return None,
        };
        let mut offsets = vec![0];
        for (subscript, bounds) in subscripts.iter().zip(&entity.folded_shape).rev() {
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
        let count =
            usize::try_from(element_count(&entity.folded_shape)?).ok().filter(|count| *count <= MAX_ELEMENTS)?;
        match &value {
            Value::Array(elements) => (elements.len() == count && !entity.folded_shape.is_empty()).then_some(value),
            _ if entity.folded_shape.is_empty() => Some(value),
            _ => Some(Value::Array(vec![value; count].into())),
        }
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
                self.type_implicitly(&mut symbol);
                Some(symbol).filter(|symbol| !symbol.shape.is_empty() || matches!(designator, Expr::Var(_)))
            }
            Expr::Component(base, name, _) => self.member(&self.type_of(base)?, name),
            _ => None,
        }
    }

    pub fn type_of(&self, expression: &Expr) -> Option<Type> {
        match expression {
            Expr::Literal(data_type, text, _) => Some(self.literal_type(data_type, text)),
            Expr::Var(name) if matches!(self.meaning(name), Meaning::Undeclared) => Some(self.implicit_type(name)?.0),
            Expr::Paren(inner) | Expr::Unary(_, inner) => self.type_of(inner).filter(|each| each.kind().is_some()),
            Expr::Complex(real, imaginary) => {
                let parts = [self.type_of(real)?, self.type_of(imaginary)?];
                let reals: Vec<Type> = parts.into_iter().filter(|part| matches!(part, Type::Real(_))).collect();
                let widest = reals.iter().map(Type::kind).collect::<Option<Vec<_>>>()?.into_iter().max();
                Some(
                    widest.map_or(self.dialect.default_type(&Type::Complex(Some(4))), |kind| Type::Complex(Some(kind))),
                )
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
            Expr::Array(..) => {
                let upper = Some(Expr::Integer(self.count_of(expression)?));
                return Some(vec![Dimension { lower: Some(Expr::Integer(1)), upper }]);
            }
            Expr::Literal(..) | Expr::Integer(_) => return Some(Vec::new()),
            _ => return None,
        };
        (!whole.has(Attribute::AssumedRank)).then_some(whole.shape)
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
        use BinaryOperator::{Add, Divide, Multiply, Subtract};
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

/// The values that a loop's index takes, unless they are too many.
fn progression(first: i64, last: i64, step: i64) -> Option<impl Iterator<Item = i64>> {
    let trips = last.checked_sub(first)?.checked_add(step)?.checked_div(step)?;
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
