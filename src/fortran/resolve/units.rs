//! Puts a unit together, and then those that it contains.

use rustc_hash::FxHashSet;

use super::procedures::take_result_shape;
use super::scope::{Role, Scopes};
use super::table::Resolver;
use super::{Resolved, intrinsics};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::layout::{TypeSpelling, UnitLayout};
use crate::fortran::parse::syntax::{ParsedUnit, Specification};
use crate::fortran::parse::{ParsedFile, Place, is_declarative};
use crate::fortran::symbol::{Attribute, Storage, Symbol, Trait, Type};
use crate::fortran::tree::{Block, Id, Name, Origin, Statement, StatementKind as Kind, Unit, UnitAttribute, UnitKind};

pub fn resolve(
    scopes: &mut Scopes,
    file: &ParsedFile,
    parsed: &ParsedUnit,
    resolved: &mut Resolved,
) -> Result<(), Diagnostic> {
    let header = &parsed.header;
    let host = scopes.stack.last().filter(|_| header.parent.is_none()).map(|host| host.key.clone());
    let inherited = scopes.inherited_interface(header);
    scopes.open_unit(parsed);
    scopes.top().has_opaque_declarations |= has_truncated_lines(file, parsed);
    let mut resolver = Resolver::new(scopes, file, &parsed.constructs);
    resolver.mention_bound_procedures(&parsed.specifications);
    let (declarations, body) = resolver.parts(&parsed.statements);
    if let Some((name, id)) = resolver.doubtful.first() {
        return Err(file.place(*id).diagnostic(
            &file.path,
            format!("this assertion names {name}, which {} neither declares nor uses", header.name),
        ));
    }
    resolver.note_definitions(&parsed.specifications);
    let mut symbols = resolver.own_symbols();
    let Resolver { table, blocks, transferred, .. } = resolver;
    symbols.extend(table.into_values());
    symbols.iter_mut().for_each(|symbol| complete_symbol(scopes, symbol));
    for symbol in symbols.iter_mut().filter(|symbol| transferred.contains(&symbol.name)) {
        if let Some(Type::Derived(_, traits)) = &mut symbol.data_type {
            traits.extend((!traits.contains(&Trait::Procedures)).then_some(Trait::Procedures));
        }
    }
    let mut unit = Unit {
        kind: header.kind,
        name: header.name.clone(),
        key: scopes.top().key.clone(),
        file: file.path.clone(),
        line: file.places[parsed.layout.first].line,
        host,
        dummies: header.dummies.clone(),
        result: (header.kind == UnitKind::Function).then(|| header.result.as_ref().unwrap_or(&header.name).clone()),
        header_type: header.type_text.clone(),
        attributes: attributes(scopes, file, parsed),
        symbols,
        declarations,
        body,
        origins: parsed.ids.clone().map(|id| origin(file, Id(id))).collect(),
    };
    if let Some(interface) = inherited {
        unit.dummies = interface.dummies.into_iter().map(|dummy| dummy.name).collect();
        unit.result = interface.result.map(|result| result.name);
        unit.kind = if unit.result.is_some() { UnitKind::Function } else { UnitKind::Subroutine };
        unit.attributes.extend(interface.attributes);
    }
    let number = resolved.units.len();
    resolved.units.push(unit);
    resolved.layouts.units.push(UnitLayout { blocks, ..layout(scopes, file, parsed) });
    for contained in &parsed.contained {
        resolve(scopes, file, contained, resolved)?;
    }
    if let [host, contained @ ..] = &mut resolved.units[number..] {
        mark_captured(host, contained);
    }
    scopes.stack.pop();
    Ok(())
}

impl Resolver<'_, '_> {
    /// The declarations and the body. Directives above the first statement belong to the body.
    pub(super) fn parts(&mut self, statements: &[Statement]) -> (Block, Block) {
        let (mut declarations, mut start) = (Block::new(), 0);
        for (at, statement) in statements.iter().enumerate() {
            let declared = match &statement.kind {
                Kind::Declaration(..) => None,
                Kind::Directive(_, text) if is_declarative(text) => None,
                Kind::Boundary if at == start => None,
                Kind::Boundary | Kind::Directive(..) | Kind::Assertion(..) | Kind::Note(_) | Kind::Entry(..) => {
                    continue;
                }
                Kind::Label(label) if !self.constructs.jump_targets.contains(label) => continue,
                _ => match self.statement_function(statement) {
                    None => break,
                    function => function,
                },
            };
            declarations.extend(self.block(&statements[start..at + usize::from(declared.is_none())]));
            declarations.extend(declared);
            start = at + 1;
        }
        (declarations, self.block(&statements[start..]))
    }
}

/// Adds what follows from its type and its targets.
pub(super) fn complete_symbol(scopes: &Scopes, symbol: &mut Symbol) {
    take_result_shape(symbol);
    if let Some(derived @ Type::Derived(..)) = &symbol.data_type {
        symbol.bytes = scopes.element_size(derived, None).map(|size| size.bytes);
    }
    for target in &mut symbol.targets {
        target.dummies.iter_mut().chain(target.result.as_deref_mut()).for_each(|inner| complete_symbol(scopes, inner));
    }
}

fn own_places<'f>(file: &'f ParsedFile, parsed: &ParsedUnit) -> &'f [Place] {
    &file.places[parsed.layout.first..=parsed.layout.contains.unwrap_or(parsed.layout.end)]
}

pub fn has_truncated_lines(file: &ParsedFile, parsed: &ParsedUnit) -> bool {
    own_places(file, parsed).iter().any(|place| place.is_truncated)
}

fn attributes(scopes: &Scopes, file: &ParsedFile, parsed: &ParsedUnit) -> Vec<UnitAttribute> {
    let found = [
        (
            parsed.specifications.iter().any(|(_, specification)| specification.as_entry().is_some()),
            UnitAttribute::HasEntries,
        ),
        (!parsed.contained.is_empty(), UnitAttribute::HasContains),
        (scopes.stack.iter().any(|scope| scope.has_opaque_declarations), UnitAttribute::OpaqueDeclarations),
        (own_places(file, parsed).iter().any(|place| place.varies_with_openmp), UnitAttribute::VariesWithOpenmp),
        (file.dialect.promotes_kinds(), UnitAttribute::PromotedKinds),
        (file.dialect.checks_recursion(), UnitAttribute::ChecksRecursion),
        (file.dialect.traps_undefined(), UnitAttribute::TrapsUndefined),
        (has_truncated_lines(file, parsed), UnitAttribute::TruncatedLines),
    ];
    let found = found.into_iter().filter_map(|(holds, attribute)| holds.then_some(attribute));
    parsed.header.attributes.iter().copied().chain(found).collect()
}

fn origin(file: &ParsedFile, id: Id) -> Origin {
    let place = file.place(id);
    Origin { id, line: place.line, column: place.column, file: place.file.clone(), flags: place.flags.clone() }
}

fn layout(scopes: &Scopes, file: &ParsedFile, parsed: &ParsedUnit) -> UnitLayout {
    let mut layout = parsed.layout.clone();
    for (id, specification) in &parsed.specifications {
        if let Specification::Declaration(declaration) = specification
            && declaration.spelling > 0
        {
            let statement = file.layouts[id.0 as usize - 1].statement;
            for declarator in &declaration.declarators {
                let spelling =
                    TypeSpelling { statement, range: 0..declaration.spelling, own_length: declarator.length.is_some() };
                layout.type_specs.insert(declarator.name.clone(), spelling);
            }
        }
    }
    for scope in &scopes.stack {
        layout.visible.extend(scope.imports.iter().map(|import| import.exports.names.clone()));
        let own = scope.names.get_or_init(|| scope.own_names(|entity| entity.role == Role::Intrinsic));
        layout.visible.push(own.clone());
    }
    layout.visible.extend(scopes.sees_unknown_module().then(|| intrinsics::FUNCTION_NAMES.clone()));
    layout
}

fn mark_captured(host: &mut Unit, contained: &[Unit]) {
    let areas = contained.iter().flat_map(|unit| &unit.symbols).filter_map(|symbol| match &symbol.storage {
        Some(Storage::Local(owner, area, _)) if *owner == host.key => Some(area),
        _ => None,
    });
    let areas: FxHashSet<&Name> = areas.collect();
    // Code that was not understood, or a name that may be a missing module's, may mean any of them.
    let is_unclear = contained.iter().any(|unit| {
        unit.attributes.contains(&UnitAttribute::OpaqueDeclarations)
            || unit.symbols.iter().any(|symbol| matches!(symbol.storage, Some(Storage::Unknown(_))))
    });
    for symbol in &mut host.symbols {
        let area = match &symbol.storage {
            Some(Storage::Local(_, area, _)) => area,
            Some(Storage::Dummy) => &symbol.name,
            _ => continue,
        };
        if is_unclear || areas.contains(area) || !contained.is_empty() && symbol.has(Attribute::InStatementFunction) {
            symbol.add(Attribute::Captured);
        }
    }
}
