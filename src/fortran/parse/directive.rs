//! Comments that mean something: the user's directives, and `!$telaio` lines.

use super::expression::{argument, optional_arguments};
use super::grammar::{Children, Pair, Rule, match_whole};
use super::syntax::Specification;
use super::{MAX_PARENTHESES, text};
use crate::fortran::tree::{Expr, StatementKind};

/// A note, or the assertions of one line.
pub fn telaio(line: &str) -> Result<Vec<StatementKind>, String> {
    let line = line.trim();
    let word = line.find(|character: char| !character.is_ascii_alphanumeric() && !"-_".contains(character));
    if word.is_some_and(|end| end > 0 && line[end..].starts_with(':')) {
        return Ok(vec![StatementKind::Note(line.to_owned())]);
    }
    let squeezed = text::squeeze(line.split('!').next().unwrap_or(line));
    let shallow = text::parenthesis_depth(&squeezed) <= MAX_PARENTHESES;
    let matched = shallow.then(|| match_whole(Rule::assertions, &squeezed)).flatten();
    matched.and_then(|pair| pair.into_inner().map(assertion).collect()).ok_or_else(|| {
        format!(
            "cannot read `!$telaio {line}`: expected serial, independent(NAME,..), private(NAME,..), \
             reduction(OPERATOR:NAME,..), permutation(NAME,..), pure(NAME,..), assume(CONDITION) or stop_is_failure"
        )
    })
}

fn assertion(pair: Pair) -> Option<StatementKind> {
    let mut parts = Children::of(pair);
    if let Some(reduced) = parts.accept(Rule::reduced) {
        return reduction(reduced);
    }
    let kind = parts.next()?.as_str();
    let list = optional_arguments(&mut parts)?.unwrap_or_default();
    let valid = match (kind, list.as_slice()) {
        ("serial" | "stop_is_failure", _) => true,
        ("assume", [condition]) => {
            !matches!(condition, Expr::Keyword(..) | Expr::Range(..) | Expr::Text(_) | Expr::Jump(_))
        }
        ("assume", _) | (_, []) => false,
        ("pure", names) => names.iter().all(|name| matches!(name, Expr::Var(_))),
        (_, paths) => paths.iter().all(is_path),
    };
    valid.then(|| StatementKind::Assertion(kind.to_owned(), list))
}

/// The operator, if one is written, comes first among the arguments.
fn reduction(pair: Pair) -> Option<StatementKind> {
    const OPERATORS: [&str; 11] = ["+", "*", "max", "min", "iand", "ior", "ieor", ".and.", ".or.", ".eqv.", ".neqv."];
    let mut parts = Children::of(pair);
    let operator = parts.text(Rule::reducer);
    let paths = parts.each(Rule::argument, argument)?;
    let valid = operator.as_deref().is_none_or(|operator| OPERATORS.contains(&operator)) && paths.iter().all(is_path);
    let list: Vec<Expr> = operator.map(Expr::Text).into_iter().chain(paths).collect();
    valid.then(|| StatementKind::Assertion("reduction".to_owned(), list))
}

/// A name, or components of one with no subscript: `a`, `g%inner%a`.
fn is_path(argument: &Expr) -> bool {
    match argument {
        Expr::Component(base, _, subscripts) => subscripts.is_empty() && is_path(base),
        other => matches!(other, Expr::Var(_)),
    }
}

/// What an OpenMP THREADPRIVATE directive declares.
pub fn threadprivate(directive: &str) -> Option<Specification> {
    let squeezed = text::squeeze(directive);
    let list = squeezed.strip_prefix("threadprivate(")?.split(')').next()?;
    let (blocks, names): (Vec<_>, Vec<_>) = list.split(',').partition(|item| item.starts_with('/'));
    let bare = |items: Vec<&str>| items.iter().map(|item| item.trim_matches('/').to_owned()).collect();
    Some(Specification::Threadprivate { names: bare(names), blocks: bare(blocks) })
}

/// Whether a directive belongs with the declarations rather than with the statement after it.
pub fn is_declarative(directive: &str) -> bool {
    ["threadprivate", "declare", "requires", "routine", "attributes"].iter().any(|word| directive.starts_with(word))
}
