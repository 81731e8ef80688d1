//! Reads pieces of Fortran against the symbol table of a unit that is already resolved.

use std::path::Path;

use super::Modules;
use super::scope::{Entity, Scope, Scopes};
use super::table::Resolver;
use crate::fortran::parse::syntax::Constructs;
use crate::fortran::parse::{self, ParsedFile};
use crate::fortran::source::{self, Options};
use crate::fortran::symbol::Symbol;
use crate::fortran::tree::{Block, Expr, Id, Unit};

/// Reads a free-form expression whose names are those of `unit`'s table.
pub fn parse_expression(text: &str, unit: &Unit) -> Result<Expr, String> {
    let parsed = parse::parse_expression(text).ok_or_else(|| format!("cannot read `{text}` as an expression"))?;
    within(unit, &ParsedFile::default(), &Constructs::default(), |resolver| resolver.expression(&parsed))
}

/// Reads free-form executable statements whose names are those of `unit`'s table. Their ids are 0.
pub fn parse_statements(text: &str, unit: &Unit) -> Result<Block, String> {
    let options = Options { line_length: Some(0), ..Options::default() };
    let source = source::from_bytes(Path::new("text.f90"), format!("{text}\nend\n").into_bytes(), &options);
    let file = source
        .and_then(|source| parse::parse(&source))
        .map_err(|error| format!("line {}: {}", error.line, error.message))?;
    if let Some(warning) = file.warnings.first() {
        return Err(format!("line {}: {}", warning.line, warning.message));
    }
    let [parsed] = &file.units[..] else { return Err("the text holds an END statement".to_owned()) };
    if parsed.layout.header.is_some() || !parsed.specifications.is_empty() {
        return Err("only executable statements can be read".to_owned());
    }
    let mut block = within(unit, &file, &parsed.constructs, |resolver| resolver.block(&parsed.statements))?;
    block.iter_mut().for_each(|statement| statement.set_ids(Id(0)));
    Ok(block)
}

fn within<T>(
    unit: &Unit,
    file: &ParsedFile,
    constructs: &Constructs,
    read: impl FnOnce(&mut Resolver) -> T,
) -> Result<T, String> {
    let modules = Modules::default();
    let mut scopes = Scopes::new(&modules, file.dialect);
    let mut scope = Scope { key: unit.key.clone(), ..Scope::default() };
    for symbol in &unit.symbols {
        if let Some((owner, member)) = symbol.name.split_once('%') {
            scopes
                .derived
                .entry(owner.to_owned())
                .or_default()
                .members
                .push(Symbol { name: member.to_owned(), ..symbol.clone() });
        } else if let Some((bare, _)) = symbol.name.split_once('@') {
            scope.own.entry(bare.to_owned()).or_insert_with(|| Entity::of(symbol.clone()));
        } else {
            scope.own.insert(symbol.name.clone(), Entity::of(symbol.clone()));
        }
    }
    let known = scope.own.len();
    scopes.stack.push(scope);
    let mut resolver = Resolver::new(&mut scopes, file, constructs);
    let result = read(&mut resolver);
    let entered = resolver.table.into_keys().find(|name| !unit.symbols.iter().any(|symbol| symbol.name == *name));
    match scopes.top().own.keys().nth(known).cloned().or(entered) {
        Some(name) => Err(format!("{} has no symbol {name}", unit.name)),
        None => Ok(result),
    }
}
