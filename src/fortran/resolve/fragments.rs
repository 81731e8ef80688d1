//! Reads pieces of Fortran for a unit that is already resolved.

use super::Modules;
use super::scope::{Entity, Meaning, Scope, Scopes};
use super::table::Resolver;
use super::units::complete_symbol;
use crate::fortran::parse::syntax::{Constructs, ParsedUnit};
use crate::fortran::parse::{self, ParsedFile};
use crate::fortran::source;
use crate::fortran::symbol::{Attribute, Class, Storage, Symbol};
use crate::fortran::tree::{Block, Expr, Id, Unit};

/// Reads a free-form expression whose names are those of `unit`'s table.
pub fn parse_expression(text: &str, unit: &Unit) -> Result<Expr, String> {
    let parsed = parse::parse_expression(text).ok_or_else(|| format!("cannot read `{text}` as an expression"))?;
    let (file, constructs, modules) = (ParsedFile::default(), Constructs::default(), Modules::default());
    let mut scopes = Scopes::new(&modules, file.dialect);
    scopes.stack.push(Scope { key: unit.key.clone(), ..Scope::default() });
    for symbol in &unit.symbols {
        if let Some((owner, member)) = symbol.name.split_once('%') {
            let member = Symbol { name: member.to_owned(), ..symbol.clone() };
            scopes.derived.entry(owner.to_owned()).or_default().members.push(member);
        }
    }
    enter_table(&mut scopes, unit);
    let known = scopes.top().own.len();
    let mut resolver = Resolver::new(&mut scopes, &file, &constructs);
    let expression = resolver.expression(&parsed);
    let entered = resolver.table.into_keys().find(|name| !has_symbol(unit, name));
    match scopes.top().own.keys().nth(known).cloned().or(entered) {
        Some(name) => Err(format!("{} has no symbol {name}", unit.name)),
        None => Ok(expression),
    }
}

/// Reads free-form statements in the scope of `unit`, which is number `position` of `file`. Their ids are 0. They
/// come with the symbols that the unit's table lacks.
pub fn parse_statements(
    text: &str,
    unit: &Unit,
    (file, position): (&ParsedFile, usize),
    modules: &Modules,
) -> Result<(Block, Vec<Symbol>), String> {
    let fragment = read_fragment(text)?;
    let parsed = &fragment.units[0];
    let chain = file.units.iter().flat_map(chains).nth(position).ok_or("the unit is not in its file")?;
    let mut scopes = Scopes::around(chain[0], file, modules);
    for (depth, scope) in chain.iter().enumerate() {
        scopes.open_unit(scope);
        // A host declares some names by using them.
        if depth + 1 < chain.len() {
            Resolver::new(&mut scopes, file, &scope.constructs).parts(&scope.statements);
        }
    }
    enter_table(&mut scopes, unit);
    if !parsed.specifications.is_empty() {
        scopes.declare(&parsed.specifications);
        scopes.complete(&parsed.specifications, &[]);
    }
    let known = scopes.top().own.len();
    let mut resolver = Resolver::new(&mut scopes, &fragment, &parsed.constructs);
    resolver.opened =
        unit.symbols.iter().filter_map(|symbol| symbol.name.split_once('@')?.1.parse().ok()).max().unwrap_or(0);
    let mut block = resolver.block(&parsed.statements);
    block.iter_mut().for_each(|statement| statement.set_ids(Id(0)));
    let mut used = resolver.scopes.top().own.values().skip(known).map(|entity| &entity.symbol);
    if let Some(stranger) = used.find(|symbol| symbol.class == Class::Variable) {
        return Err(format!("{} has no symbol {}", unit.name, stranger.name));
    }
    let mut symbols = resolver.own_symbols();
    symbols.extend(resolver.table.into_values());
    symbols.retain(|symbol| !has_symbol(unit, &symbol.name));
    symbols.iter_mut().for_each(|symbol| complete_symbol(&scopes, symbol));
    Ok((block, symbols))
}

fn has_symbol(unit: &Unit, name: &str) -> bool {
    unit.symbols.iter().any(|symbol| symbol.name == name)
}

/// `text` as a main program.
fn read_fragment(text: &str) -> Result<ParsedFile, String> {
    let file = source::from_text(format!("{text}\nend\n").as_bytes())
        .and_then(|source| parse::read(&source, true))
        .map_err(|error| format!("line {}: {}", error.line, error.message))?;
    match (file.warnings.first(), &file.units[..]) {
        (Some(warning), _) => Err(format!("line {}: {}", warning.line, warning.message)),
        (None, [only]) if only.layout.header.is_none() && only.layout.contains.is_none() => Ok(file),
        _ => Err("the text holds a whole program unit, or the end of one; add that with add-procedure".to_owned()),
    }
}

/// For `unit` and each that it contains, in source order, the units from `unit` down to it.
fn chains(unit: &ParsedUnit) -> Vec<Vec<&ParsedUnit>> {
    let inner = unit.contained.iter().flat_map(chains).map(|chain| [vec![unit], chain].concat());
    std::iter::once(vec![unit]).chain(inner).collect()
}

/// Gives the innermost scope the names of `unit`'s table that no declaration has. Those of constructs come last.
fn enter_table(scopes: &mut Scopes, unit: &Unit) {
    let named = || unit.symbols.iter().filter(|symbol| !symbol.name.contains('%'));
    for symbol in
        named().filter(|symbol| !symbol.name.contains('@')).chain(named().filter(|symbol| symbol.name.contains('@')))
    {
        let bare = symbol.name.split('@').next().unwrap_or_default();
        let is_missing = match scopes.meaning(bare) {
            Meaning::Undeclared => true,
            Meaning::Unknown(_) => !matches!(symbol.storage, Some(Storage::Unknown(_))),
            _ => symbol.class == Class::StatementFunction || symbol.has(Attribute::New),
        };
        if is_missing {
            scopes.top().own.insert(bare.to_owned(), Entity::of(symbol.clone()));
        }
    }
}
