//! Declarations of the variables and constants that passes add.

use super::line::{Line, Token};
use super::writer::Writer;
use crate::fortran::source::TextKind;
use crate::fortran::symbol::{Attribute, Class, Dimension, Symbol, Type};
use crate::fortran::tree::Expr;

const ATTRIBUTE_WORDS: [(Attribute, &str); 5] = [
    (Attribute::Allocatable, "allocatable"),
    (Attribute::Pointer, "pointer"),
    (Attribute::Target, "target"),
    (Attribute::Volatile, "volatile"),
    (Attribute::Saved, "save"),
];

/// The symbols that need a declaration, constants first since bounds may use them.
pub fn new_symbols(symbols: &[Symbol]) -> Vec<&Symbol> {
    let of_class = |class| {
        symbols.iter().filter(move |symbol| symbol.class == class && symbol.attributes.contains(&Attribute::New))
    };
    of_class(Class::Constant).chain(of_class(Class::Variable)).collect()
}

pub fn attribute_words(symbol: &Symbol) -> Vec<&'static str> {
    let present = ATTRIBUTE_WORDS.iter().filter(|(attribute, _)| symbol.attributes.contains(attribute));
    let parameter = (symbol.class == Class::Constant).then_some("parameter");
    parameter.into_iter().chain(present.map(|&(_, word)| word)).collect()
}

/// The type of `symbol` with gfortran's kind numbers, unless its kind or length is unknown.
pub fn plain_type(symbol: &Symbol) -> Option<String> {
    Some(match symbol.data_type.as_ref()? {
        Type::Integer(Some(4)) => "integer".into(),
        Type::Real(Some(4)) => "real".into(),
        Type::Real(Some(8)) => "double precision".into(),
        Type::Complex(Some(4)) => "complex".into(),
        Type::Logical(Some(4)) => "logical".into(),
        Type::Character(Some(1)) if symbol.class == Class::Variable => {
            format!("character(len={})", super::expression(symbol.value.as_ref()?))
        }
        Type::Derived(name, _) => format!("type({})", name.rsplit("::").next()?.split('@').next()?),
        other => {
            let (word, kind) = word_and_kind(other)?;
            format!("{word}({})", kind?)
        }
    })
}

/// The keyword and kind of a numeric or logical type.
pub fn word_and_kind(data_type: &Type) -> Option<(&'static str, Option<i64>)> {
    match *data_type {
        Type::Integer(kind) => Some(("integer", kind)),
        Type::Real(kind) => Some(("real", kind)),
        Type::Complex(kind) => Some(("complex", kind)),
        Type::Logical(kind) => Some(("logical", kind)),
        _ => None,
    }
}

impl Writer<'_> {
    /// Declares `symbols`, which have the same type and attributes.
    pub fn declaration(&mut self, type_spec: &[Token], symbols: &[&Symbol]) -> Line {
        for token in type_spec {
            if token.blank_before {
                self.blank();
            }
            self.token(token.class.clone(), &token.text);
        }
        let attributes = symbols.first().map(|symbol| attribute_words(symbol)).unwrap_or_default();
        for word in &attributes {
            self.comma().keyword(word);
        }
        if !(attributes.is_empty() && self.habits.bare_declarations) {
            self.spaced_mark("::");
        }
        self.blank().separated(symbols, |writer, symbol| writer.entity(symbol)).finish(TextKind::Code)
    }

    fn entity(&mut self, symbol: &Symbol) {
        self.name(&symbol.name);
        let deferred = [Attribute::Allocatable, Attribute::Pointer].iter().any(|a| symbol.attributes.contains(a));
        if !symbol.shape.is_empty() {
            let bounds = symbol
                .shape
                .iter()
                .map(|dimension| if deferred { Expr::Range(None, None, None) } else { bounds(dimension) });
            self.subscripts(&bounds.collect::<Vec<_>>());
        }
        if let (Class::Constant, Some(value)) = (symbol.class, &symbol.value) {
            self.spaced_mark("=").expression(value);
        }
    }
}

fn bounds(dimension: &Dimension) -> Expr {
    match (&dimension.lower, &dimension.upper) {
        (Some(Expr::Integer(1)), Some(upper)) => upper.clone(),
        (lower, upper) => Expr::Range(lower.clone().map(Box::new), upper.clone().map(Box::new), None),
    }
}
