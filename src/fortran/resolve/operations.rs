//! Tells intrinsic operations and assignments from those that may call a procedure.

use super::expressions::{Typed, Use};
use super::procedures::common_result_type;
use super::table::Resolver;
use crate::fortran::parse::generic_name;
use crate::fortran::symbol::{Attribute, Class, Symbol, Target, Trait, Type};
use crate::fortran::tree::{Expr, StatementKind, UnaryOperator};

const ASSIGNMENT: &str = "assignment=";

impl Resolver<'_, '_> {
    pub fn operation(&mut self, operation: &Expr) -> Typed {
        let name = match operation {
            Expr::Unary(UnaryOperator::Neg, _) => "operator-",
            Expr::Unary(UnaryOperator::Pos, _) => "operator+",
            Expr::Unary(UnaryOperator::Not, _) => "operator.not.",
            Expr::Binary(operator, ..) => generic_name(*operator),
            Expr::DefinedOperation(name, _) => name,
            _ => unreachable!("only operations come here"),
        };
        let operands: Vec<Typed> =
            operation.operands().into_iter().map(|operand| self.typed(operand, Use::Value)).collect();
        if matches!(operation, Expr::DefinedOperation(..)) || self.may_be_extended(name, &operands) {
            let data_type = self.enter_operator(name, &operands);
            return Typed::new(
                Expr::DefinedOperation(
                    name.to_owned(),
                    operands.into_iter().map(|operand| operand.expression).collect(),
                ),
                data_type,
                None,
            );
        }
        let rank = operands.iter().try_fold(0, |rank, operand| Some(operand.rank?.max(rank)));
        let data_type = operands.iter().all(Typed::is_of_intrinsic_type).then_some(Type::Typeless);
        let mut operands = operands.into_iter().map(|operand| Box::new(operand.expression));
        let mut next = || operands.next().expect("the operands are as many as before");
        let resolved = match operation {
            Expr::Unary(operator, _) => Expr::Unary(*operator, next()),
            Expr::Binary(operator, ..) => Expr::Binary(*operator, next(), next()),
            _ => unreachable!("it was taken as defined"),
        };
        Typed::new(resolved, data_type, rank)
    }

    pub fn assignment(&mut self, target: &Expr, value: &Expr) -> StatementKind {
        let sides = [self.typed(target, Use::Storage), self.typed(value, Use::Value)];
        let is_defined = self.may_be_extended(ASSIGNMENT, &sides);
        if is_defined {
            self.enter_operator(ASSIGNMENT, &sides);
        }
        let [target, value] = sides.map(|side| side.expression);
        if is_defined {
            StatementKind::DefinedAssign(ASSIGNMENT.to_owned(), target, value)
        } else {
            StatementKind::Assign(target, value)
        }
    }

    fn may_be_extended(&self, name: &str, operands: &[Typed]) -> bool {
        let generic = self.scopes.entity(name);
        if operands.iter().all(Typed::is_of_intrinsic_type) {
            // An extension to intrinsic types can only be for operands that the operator refuses.
            let is_scalar_number = |operand: &Typed| {
                operand.rank == Some(0)
                    && match operand.data_type {
                        Some(Type::Complex(_)) => !name.contains(['<', '>']),
                        Some(Type::Integer(_) | Type::Real(_)) => true,
                        _ => false,
                    }
            };
            let takes_intrinsic_types = |target: &Target| {
                target
                    .dummies
                    .iter()
                    .all(|dummy| !matches!(dummy.data_type, Some(Type::Derived(ref name, _)) if name != "*"))
            };
            let is_arithmetic = !name.contains('.') && name != "operator//";
            return generic.is_some()
                && !(is_arithmetic && operands.iter().all(is_scalar_number))
                && self.scopes.generic(name).is_none_or(|generic| {
                    generic.symbol.targets.is_empty() || generic.symbol.targets.iter().any(takes_intrinsic_types)
                });
        }
        let derived = || {
            operands
                .iter()
                .filter_map(|operand| operand.data_type.as_ref())
                .filter(|each| matches!(each, Type::Derived(..)))
        };
        generic.is_some()
            || self.scopes.sees_unknown_module()
            || operands
                .iter()
                .any(|operand| operand.data_type.is_none() && self.comes_from_unknown(&operand.expression))
            || derived().any(|each| name != ASSIGNMENT || self.scopes.member(each, name).is_some())
    }

    fn comes_from_unknown(&self, operand: &Expr) -> bool {
        match operand {
            Expr::Paren(inner) | Expr::Coindexed(inner, _) => self.comes_from_unknown(inner),
            Expr::Component(..) | Expr::BoundFunction(..) | Expr::DefinedOperation(..) => true,
            Expr::Var(name) | Expr::Element(name, _) | Expr::Function(name, _) => {
                self.table.get(name).is_some_and(|symbol| symbol.class != Class::Constant)
            }
            _ => false,
        }
    }

    /// Adds what this use of the operator may run to its symbol, and returns the result's type.
    fn enter_operator(&mut self, name: &str, operands: &[Typed]) -> Option<Type> {
        let mut parts: Vec<Symbol> = self.scopes.generic(name).map(|generic| generic.symbol).into_iter().collect();
        let mut is_known = !self.scopes.sees_unknown_module() && parts.is_empty() == self.scopes.entity(name).is_none();
        for operand in operands {
            is_known &= operand
                .data_type
                .as_ref()
                .map_or(!self.comes_from_unknown(&operand.expression), |each| !each.traits().contains(&Trait::Unknown));
            parts.extend(operand.data_type.as_ref().and_then(|each| self.scopes.member(each, name)));
        }
        is_known &=
            !parts.is_empty() && parts.iter().all(|part| !part.targets.is_empty() && !part.has(Attribute::Indirect));
        let targets: Vec<Target> =
            parts.into_iter().flat_map(|part| part.targets).map(|target| Target { pass: None, ..target }).collect();
        let is_certain =
            is_known && operands.iter().any(|operand| matches!(operand.data_type, Some(Type::Derived(..))));
        let data_type = common_result_type(&targets).filter(|_| is_certain);
        let is_first = !self.table.contains_key(name);
        let (_, slot) =
            self.enter(Symbol { attributes: vec![Attribute::MaybeIntrinsic], ..Symbol::new(name, Class::Procedure) });
        let known = &mut self.symbol(slot).targets;
        if is_known && (is_first || !known.is_empty()) {
            for target in targets {
                if !known.contains(&target) {
                    known.push(target);
                }
            }
        } else {
            known.clear();
        }
        data_type
    }
}
