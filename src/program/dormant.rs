//! The COMMON variables that a unit declares and never uses. A unit that includes a large header has
//! hundreds, and analysis is much quicker without them.

use rustc_hash::FxHashSet;

use crate::fortran::symbol::{Attribute, Class, Storage, Symbol};
use crate::fortran::tree::{Expr, Name, Statement, StatementKind, Unit, UnitAttribute};

/// Fewer than this cost little, and messages are clearer with the unit's own names.
const FEWEST: usize = 32;

const PLAIN_DECLARATIONS: [&str; 8] =
    ["integer", "real", "double-precision", "logical", "character", "common", "parameter", "dimension"];

#[derive(Default)]
struct Mentions<'a> {
    names: FxHashSet<&'a str>,
    directives: Vec<String>,
    /// A statement is kept as text, which may name any variable.
    has_text: bool,
}

impl<'a> Mentions<'a> {
    fn of(unit: &'a Unit) -> Mentions<'a> {
        let mut mentions = Mentions::default();
        mentions.block(&unit.declarations);
        mentions.block(&unit.body);
        for symbol in &unit.symbols {
            let bounds = symbol.shape.iter().flat_map(|bounds| [&bounds.lower, &bounds.upper]).flatten();
            bounds.chain(&symbol.value).chain(&symbol.cobounds).for_each(|value| mentions.expression(value));
        }
        mentions
    }

    fn block(&mut self, block: &'a [Statement]) {
        for statement in block {
            match &statement.kind {
                StatementKind::Directive(_, text) => self.directives.push(text.to_ascii_lowercase()),
                kind => self.has_text |= matches!(kind, StatementKind::Opaque(..)),
            }
            statement.expressions().into_iter().for_each(|expression| self.expression(expression));
            statement.blocks().into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn expression(&mut self, expression: &'a Expr) {
        if let Expr::Var(name) | Expr::Element(name, _) = expression {
            self.names.insert(name);
        }
        expression.operands().into_iter().for_each(|operand| self.expression(operand));
    }
}

fn is_plain_common(symbol: &Symbol) -> bool {
    matches!(symbol.storage, Some(Storage::Common(..)))
        && symbol.attributes.iter().all(|attribute| matches!(attribute, Attribute::Implicit | Attribute::Saved))
}

/// The names of the dormant variables of `unit`, if it has many.
pub fn dormant_names(unit: &Unit) -> FxHashSet<Name> {
    let candidates = || unit.symbols.iter().filter(|symbol| is_plain_common(symbol));
    if candidates().count() < FEWEST || unit.attributes.contains(&UnitAttribute::OpaqueDeclarations) {
        return FxHashSet::default();
    }
    let mentions = Mentions::of(unit);
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"_$".contains(c);
    let words: FxHashSet<&str> = mentions.directives.iter().flat_map(|text| text.split(is_separator)).collect();
    // A directive may name a whole block.
    let is_named = |symbol: &&Symbol| {
        mentions.names.contains(symbol.name.as_str())
            || words.contains(symbol.name.as_str())
            || matches!(&symbol.storage, Some(Storage::Common(block, _)) if words.contains(block.as_str()))
    };
    let unused = candidates().filter(|symbol| !is_named(symbol)).map(|symbol| &symbol.name);
    let names: FxHashSet<Name> = unused.cloned().collect();
    if mentions.has_text || names.len() < FEWEST { FxHashSet::default() } else { names }
}

/// `unit` without its dormant variables. If it has any, it also loses the integer constants that nothing names, and
/// the declarations that its symbols make needless.
pub fn lean(mut unit: Unit) -> Unit {
    let dormant = dormant_names(&unit);
    if dormant.is_empty() {
        return unit;
    }
    unit.symbols.retain(|symbol| !dormant.contains(&symbol.name));
    let named: FxHashSet<Name> = Mentions::of(&unit).names.into_iter().map(Name::from).collect();
    let is_integer_constant =
        |symbol: &Symbol| symbol.class == Class::Constant && matches!(symbol.value, Some(Expr::Integer(_)));
    unit.symbols.retain(|symbol| !is_integer_constant(symbol) || named.contains(&symbol.name));
    let is_plain = |statement: &mut Statement| match &statement.kind {
        StatementKind::Declaration(keyword, ..) => PLAIN_DECLARATIONS.contains(&keyword.as_str()),
        kind => matches!(kind, StatementKind::Boundary),
    };
    let dropped: FxHashSet<_> = unit.declarations.extract_if(.., is_plain).map(|statement| statement.id).collect();
    unit.origins.retain(|origin| !dropped.contains(&origin.id));
    unit
}
