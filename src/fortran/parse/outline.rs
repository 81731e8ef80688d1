//! The parts of a declaration as the grammar has them, for passes that edit one.

use super::grammar::{Pair, Rule, match_whole};
use super::{expression, statement, text};
use crate::fortran::source::{self, encode};
use crate::fortran::tree::{Expr, Name};

pub enum Part {
    /// The name of a rule of the grammar, with what it holds; if nothing, with its text.
    Rule(String, Vec<Part>),
    Name(Name),
    Text(String),
    /// Its names are not resolved.
    Expression(Expr),
}

/// The parts of the text of a `declaration` node with `keyword`, or of the type `written` if that is `type-spec`.
pub fn declaration_parts(keyword: &str, written: &str) -> Option<Part> {
    let source = source::from_text(&encode(written)).ok()?;
    let [only] = &source.statements[..] else { return None };
    let squeezed = text::fold_case(&only.text);
    part(match keyword {
        _ if text::parenthesis_depth(&squeezed) > super::MAX_PARENTHESES => return None,
        "subroutine" | "function" => match_whole(Rule::subprogram, &squeezed)?,
        "statement-function" => match_whole(Rule::assignment, &squeezed)?,
        "type-spec" => match_whole(Rule::type_spec, &squeezed)?,
        _ => statement::match_declaration(&squeezed)?.1,
    })
}

fn part(pair: Pair) -> Option<Part> {
    let (rule, written) = (pair.as_rule(), pair.as_str());
    let listed = |pair: Pair| Some(expression::arguments(pair)?.into_iter().map(Part::Expression).collect());
    let parts = match rule {
        Rule::name => return Some(Part::Name(written.to_owned())),
        Rule::expression => return expression::expression(pair).map(Part::Expression),
        Rule::reference | Rule::group => return expression::primary(pair).map(Part::Expression),
        Rule::arguments | Rule::coshape => listed(pair)?,
        Rule::data_values => listed(match_whole(Rule::arguments, &format!("({})", &written[1..written.len() - 1]))?)?,
        _ if pair.clone().into_inner().next().is_none() => vec![Part::Text(written.to_owned())],
        _ => pair.into_inner().map(part).collect::<Option<_>>()?,
    };
    Some(Part::Rule(format!("{rule:?}").replace('_', "-"), parts))
}
