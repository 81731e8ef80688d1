//! The statements that start a program unit.

use super::declaration::{optional_length, type_spec};
use super::expression::optional_arguments;
use super::grammar::{Children, Rule, match_whole};
use super::syntax::{Header, Separate, TypeSpec};
use super::text;
use crate::fortran::symbol::Type;
use crate::fortran::tree::{Expr, Unit, UnitAttribute, UnitKind};

/// Without blanks `module procedure f` is also a module's header, so the place decides.
pub const OUTERMOST: &[Rule] = &[Rule::module, Rule::subprogram, Rule::program, Rule::submodule, Rule::block_data];
pub const CONTAINED: &[Rule] = &[Rule::subprogram, Rule::separate];
pub const INTERFACE_BODY: &[Rule] = &[Rule::subprogram];

/// The attributes that a pass can give a procedure or take away.
pub const PREFIXES: [(UnitAttribute, &str); 3] =
    [(UnitAttribute::Recursive, "recursive"), (UnitAttribute::Pure, "pure"), (UnitAttribute::Elemental, "elemental")];

/// Reads a header by one of `rules`, and gives its text with blanks as well.
pub fn read(rules: &[Rule], statement: &str, breaks: &[u32]) -> Option<(Header, String)> {
    let pair = rules.iter().find_map(|&rule| match_whole(rule, statement))?;
    let rule = pair.as_rule();
    // `real functional(n)` declares an array.
    let keyword = pair.clone().into_inner().find(|part| part.as_rule() == Rule::function);
    if keyword.is_some_and(|word| !breaks.is_empty() && !breaks.contains(&(word.as_span().end() as u32))) {
        return None;
    }
    let spaced = text::spaced(&pair);
    let mut parts = Children::of(pair);
    let header = match rule {
        Rule::subprogram => subprogram(parts)?,
        Rule::program => Header::new(UnitKind::Program, parts.name()?),
        Rule::module => Header::new(UnitKind::Module, parts.name()?),
        Rule::block_data => Header::new(UnitKind::BlockData, parts.name().as_deref().unwrap_or("block-data")),
        Rule::submodule => {
            let mut names = parts.names();
            let header = Header::new(UnitKind::Submodule, names.pop()?);
            Header { parent: Some(names.join(":")), ..header }
        }
        _ => {
            Header { separate: Some(Separate::Inherited), ..Header::new(UnitKind::Subroutine, parts.nth(1)?.as_str()) }
        }
    };
    Some((header, spaced))
}

/// A SUBROUTINE, FUNCTION or ENTRY statement.
pub fn subprogram(mut parts: Children) -> Option<Header> {
    let mut header = Header::new(UnitKind::Subroutine, "");
    let mut prefixes = Vec::new();
    while header.name.is_empty() {
        let part = parts.next()?;
        match part.as_rule() {
            Rule::name => header.name = part.as_str().to_owned(),
            Rule::type_spec => {
                header.type_text = Some(part.as_str().to_owned());
                header.result_type = Some(type_spec(part)?);
            }
            _ => prefixes.push(part.as_str()),
        }
    }
    let has = |word| prefixes.contains(&word);
    let attributes = [
        (has("pure") || has("elemental") && !has("impure"), UnitAttribute::Pure),
        (has("elemental"), UnitAttribute::Elemental),
        (has("recursive"), UnitAttribute::Recursive),
    ];
    header.attributes.extend(attributes.into_iter().filter_map(|(given, attribute)| given.then_some(attribute)));
    header.separate = has("module").then_some(Separate::Declared);
    if has("function") {
        header.kind = UnitKind::Function;
    }
    if let Some(own) = optional_length(&mut parts)? {
        let Some(TypeSpec::Intrinsic { base: Type::Character(_), length, .. }) = &mut header.result_type else {
            return None;
        };
        *length = Some(own);
    }
    if let Some(dummies) = parts.accept(Rule::dummies) {
        header.dummies = dummies.into_inner().map(|dummy| dummy.as_str().to_owned()).collect();
    }
    for suffix in parts {
        add_suffix(&mut header, Children::of(suffix))?;
    }
    Some(header)
}

/// The header `statement` of the unit `old`, with what `new` has in its place. None if it has no place for that.
pub fn revised(statement: &str, old: &Unit, new: &Unit) -> Option<String> {
    let statement = text::fold_case(statement);
    let rules = if old.host.is_some() { CONTAINED } else { OUTERMOST };
    let pair = rules.iter().find_map(|&rule| match_whole(rule, &statement))?;
    if pair.as_rule() != Rule::subprogram {
        let is_named_only = (&old.dummies, &old.result, &old.header_type, &old.attributes)
            == (&new.dummies, &new.result, &new.header_type, &new.attributes);
        let spaced = text::spaced(&pair);
        return spaced.strip_suffix(&old.name).filter(|_| is_named_only).map(|start| format!("{start}{}", new.name));
    }
    let parts: Vec<_> = pair.into_inner().collect();
    let written = |rule| parts.iter().filter(move |part| part.as_rule() == rule).map(|part| part.as_str());
    let mut prefixes: Vec<&str> = written(Rule::procedure_prefix).collect();
    for (attribute, word) in PREFIXES {
        match (old.attributes.contains(&attribute), new.attributes.contains(&attribute)) {
            (false, true) => prefixes.push(word),
            (true, false) => prefixes.retain(|prefix| *prefix != word),
            _ => {}
        }
    }
    let type_place = parts.iter().position(|part| part.as_rule() == Rule::type_spec).unwrap_or(usize::MAX);
    let (before, after) = prefixes.split_at(type_place.min(prefixes.len()));
    let keyword = written(Rule::subroutine).chain(written(Rule::function));
    let words = before.iter().copied().chain(new.header_type.as_deref()).chain(after.iter().copied()).chain(keyword);
    let mut header: String =
        words.flat_map(|word| [word, " "]).chain([&*new.name]).chain(written(Rule::length)).collect();
    if written(Rule::dummies).next().is_some() || !new.dummies.is_empty() {
        header += &format!("({})", new.dummies.join(", "));
    }
    header.extend(new.result.iter().filter(|result| **result != new.name).map(|result| format!(" result({result})")));
    header
        .extend(written(Rule::attribute).filter(|suffix| suffix.starts_with("bind")).flat_map(|suffix| [" ", suffix]));
    Some(header)
}

fn add_suffix(header: &mut Header, mut parts: Children) -> Option<()> {
    match (parts.name()?.as_str(), optional_arguments(&mut parts)??.as_slice()) {
        ("result", [Expr::Var(result)]) => header.result = Some(result.clone()),
        ("bind", [_, label @ ..]) => {
            header.attributes.push(UnitAttribute::BindC);
            header.renamed = label.iter().any(|label| !is_label_of(label, &header.name));
        }
        _ => return None,
    }
    Some(())
}

fn is_label_of(label: &Expr, name: &str) -> bool {
    let Expr::Keyword(_, value) = label else { return false };
    matches!(&**value, Expr::Literal(_, text, _) if text.trim_matches(['\'', '"']) == name)
}
