//! Integer constant expressions and kinds, as gfortran has them. Expressions here are unresolved.

use super::scope::{Meaning, Role, Scopes};
use crate::fortran::parse::syntax::TypeSpec;
use crate::fortran::symbol::{Class, Type};
use crate::fortran::tree::{BinaryOperator, Expr, UnaryOperator};

/// Each kind with its decimal precision and exponent range. Kind 10 depends on the machine.
const REAL_KINDS: [(i64, i64, i64); 2] = [(4, 6, 37), (8, 15, 307)];
const INTEGER_KINDS: [(i64, i64); 5] = [(1, 2), (2, 4), (4, 9), (8, 18), (16, 38)];

impl Scopes<'_> {
    pub fn integer(&self, expression: &Expr) -> Option<i64> {
        match expression {
            Expr::Integer(value) => Some(*value),
            Expr::Literal(Type::Integer(_), text, _) => text.split('_').next()?.parse().ok(),
            Expr::Var(name) => match self.entity(name).filter(|entity| entity.symbol.class == Class::Constant)? {
                entity if matches!(entity.symbol.data_type, Some(Type::Integer(_))) => {
                    entity.folded_value.as_ref()?.as_integer()
                }
                _ => None,
            },
            Expr::Paren(inner) | Expr::Unary(UnaryOperator::Pos, inner) | Expr::Keyword(_, inner) => {
                self.integer(inner)
            }
            Expr::Unary(UnaryOperator::Neg, inner) => self.integer(inner)?.checked_neg(),
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.integer(left)?, self.integer(right)?);
                match operator {
                    BinaryOperator::Add => left.checked_add(right),
                    BinaryOperator::Subtract => left.checked_sub(right),
                    BinaryOperator::Multiply => left.checked_mul(right),
                    BinaryOperator::Divide => left.checked_div(right),
                    BinaryOperator::Power => left.checked_pow(right.try_into().ok()?),
                    _ => None,
                }
            }
            Expr::Element(name, arguments) if self.may_be_intrinsic(name) => self.intrinsic_value(name, arguments),
            _ => None,
        }
    }

    fn may_be_intrinsic(&self, name: &str) -> bool {
        match self.meaning(name) {
            Meaning::Own(_, entity) | Meaning::Imported(_, entity) => {
                entity.role == Role::Intrinsic && entity.symbol.name == name
            }
            Meaning::Unknown(_) => false,
            Meaning::Undeclared => true,
        }
    }

    fn intrinsic_value(&self, name: &str, arguments: &[Expr]) -> Option<i64> {
        let values = || arguments.iter().map(|argument| self.integer(argument)).collect::<Option<Vec<_>>>();
        let positional = !arguments.iter().any(|argument| matches!(argument, Expr::Keyword(..)));
        match (name, arguments) {
            ("kind", [Expr::Var(name)]) => self.entity(name)?.symbol.data_type.as_ref()?.kind(),
            ("kind", [Expr::Literal(data_type, text, _)]) => self.literal_type(data_type, text).kind(),
            ("kind", [Expr::Integer(_)]) => Some(4),
            ("kind", [Expr::Complex(real, imaginary)]) => match (&**real, &**imaginary) {
                (Expr::Literal(a @ Type::Real(_), left, _), Expr::Literal(b @ Type::Real(_), right, _)) => {
                    Some(self.literal_type(a, left).kind()?.max(self.literal_type(b, right).kind()?))
                }
                _ => None,
            },
            ("selected_int_kind", [range]) => {
                let range = self.integer(range)?;
                INTEGER_KINDS.iter().find(|kind| kind.1 >= range).map(|kind| kind.0)
            }
            ("selected_real_kind", _) => {
                let wanted = |position: usize, keyword: &str| {
                    let is_it = |(at, argument): &(usize, &Expr)| {
                        if let Expr::Keyword(name, _) = argument { name == keyword } else { *at == position }
                    };
                    arguments.iter().enumerate().find(is_it).map_or(Some(0), |(_, argument)| self.integer(argument))
                };
                let (precision, range) = (wanted(0, "p")?, wanted(1, "r")?);
                REAL_KINDS.iter().find(|kind| kind.1 >= precision && kind.2 >= range).map(|kind| kind.0)
            }
            ("max" | "max0", _) => values()?.into_iter().max(),
            ("min" | "min0", _) => values()?.into_iter().min(),
            ("abs" | "iabs", [only]) => self.integer(only)?.checked_abs(),
            ("mod", [left, right]) if positional => self.integer(left)?.checked_rem(self.integer(right)?),
            _ => None,
        }
    }

    /// The type of a literal with its kind filled in.
    pub fn literal_type(&self, data_type: &Type, text: &str) -> Type {
        let named = |kind: &str| kind.parse().ok().or_else(|| self.integer(&Expr::Var(kind.to_owned())));
        let suffix = text.split_once('_').map(|(_, kind)| named(kind));
        match data_type {
            Type::Character(_) => {
                let prefix = &text[..text.find(['\'', '"']).unwrap_or(0)];
                Type::Character(prefix.strip_suffix('_').map_or(Some(1), named))
            }
            Type::Real(_) if suffix.is_none() && text.contains('d') => Type::Real(Some(8)),
            Type::Real(_) if suffix.is_none() && text.contains('q') => Type::Real(Some(16)),
            other => other.with_kind(suffix.unwrap_or(Some(4))),
        }
    }

    /// The type that `spec` stands for, with the length of a character type as written.
    pub fn specified_type(&self, spec: &TypeSpec) -> (Type, Option<Expr>) {
        match spec {
            TypeSpec::Intrinsic { base, kind, length } => {
                let data_type = kind.as_ref().map_or(base.clone(), |kind| base.with_kind(self.integer(kind)));
                (data_type, matches!(base, Type::Character(_)).then(|| length.clone().unwrap_or(Expr::Integer(1))))
            }
            TypeSpec::Derived { name, polymorphic } => {
                (self.derived_type(self.type_named(name).unwrap_or(name), *polymorphic), None)
            }
        }
    }

    pub fn implicit_type(&self, name: &str) -> Option<(Type, Option<Expr>)> {
        let letter = name.bytes().next()?;
        let mut rules = self.stack.iter().rev().flat_map(|scope| scope.implicit.iter().rev());
        match rules.find(|(first, last, _)| (*first..=*last).contains(&letter)) {
            Some((.., spec)) => spec.as_ref().map(|spec| self.specified_type(spec)),
            None if (b'i'..=b'n').contains(&letter) => Some((Type::Integer(Some(4)), None)),
            None => Some((Type::Real(Some(4)), None)),
        }
    }

    /// A bound or a length in a form that holds in every scope.
    pub fn folded(&self, expression: &Expr) -> Expr {
        match expression {
            Expr::Text(_) => expression.clone(),
            _ => self.integer(expression).map_or_else(|| Expr::Text("?".to_owned()), Expr::Integer),
        }
    }

    /// `expression` if it is a literal with or without a sign, which holds in every scope.
    pub fn plain_constant(&self, expression: &Expr) -> Option<Expr> {
        match expression {
            Expr::Integer(_) => Some(expression.clone()),
            Expr::Literal(data_type, text, _) => {
                Some(Expr::Literal(self.literal_type(data_type, text), text.clone(), self.integer(expression)))
            }
            Expr::Unary(operator, operand) => Some(Expr::Unary(*operator, Box::new(self.plain_constant(operand)?))),
            _ => None,
        }
    }
}
