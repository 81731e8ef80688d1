//! The typed tree and the loop reports as Lisp forms, and back.

mod codec;
mod nodes;
mod reports;
mod symbols;
#[cfg(test)]
mod tests;

use codec::{Codec, Constant, Many, Node, Tagged};
pub(super) use codec::{Malformed, after_key};

use crate::fortran::symbol::{Attribute, Class, Storage, Trait, Type};
use crate::fortran::tree::{BinaryOperator, Block, Expr, Statement, StatementKind, UnaryOperator, Unit, UnitAttribute};
use crate::lisp::{List, ListExt, Value, ValueExt, symbol_name};
use crate::program::LoopReport;

/// A type that has one Lisp form.
pub(super) trait Form: Sized {
    fn to_form(&self) -> Value;
    fn from_form(form: &Value) -> Result<Self, Malformed>;
}

macro_rules! whole_forms {
    ($($type:ty: $codec:ty),*) => {$(
        impl Form for $type {
            fn to_form(&self) -> Value {
                <$codec>::put(self, List::NIL).first()
            }

            fn from_form(form: &Value) -> Result<Self, Malformed> {
                <$codec>::take(&mut List::NIL.cons(form.clone()))
            }
        }
    )*};
}

whole_forms! {
    Unit: Node,
    Block: Many<Node>,
    Statement: Node,
    Expr: Node,
    Vec<crate::fortran::symbol::Symbol>: Many<Node>,
    crate::fortran::symbol::Symbol: Node,
    Vec<LoopReport>: Many<Node>,
    crate::fortran::tree::UnitKind: Node,
    Vec<UnitAttribute>: Many<Node>
}

/// The heads or names that each part of a tree may have, as the codecs declare them.
pub(super) fn kinds() -> [(&'static str, Vec<&'static str>); 8] {
    [
        (":statements", StatementKind::HEADS.to_vec()),
        (":expressions", [Expr::HEADS, UnaryOperator::NAMES, BinaryOperator::NAMES].concat()),
        (":attributes", Attribute::NAMES.to_vec()),
        (":unit-attributes", UnitAttribute::NAMES.to_vec()),
        (":storages", Storage::HEADS.to_vec()),
        (":classes", Class::NAMES.to_vec()),
        (":traits", Trait::NAMES.to_vec()),
        (":types", Type::HEADS.to_vec()),
    ]
}

/// Any part of a tree that can be printed as Fortran.
pub(super) enum Fragment {
    Unit(Box<Unit>),
    Block(Block),
    Expression(Expr),
}

impl Fragment {
    pub fn from_form(form: &Value) -> Result<Fragment, Malformed> {
        let head = form.as_list().map(ListExt::first);
        Ok(match head.as_ref().map(|head| (head, symbol_name(head))) {
            Some((_, Some("unit"))) => Fragment::Unit(Box::new(Unit::from_form(form)?)),
            Some((_, Some(head))) if StatementKind::HEADS.contains(&head) => {
                Fragment::Block(vec![Statement::from_form(form)?])
            }
            Some((Value::List(_), _)) => Fragment::Block(Block::from_form(form)?),
            _ => Fragment::Expression(Expr::from_form(form)?),
        })
    }
}
