//! Where the variables of a scope live: COMMON, EQUIVALENCE and SAVE, laid out as gfortran does.

use rustc_hash::FxHashMap;

use super::declare::Specifications;
use super::scope::{Entity, Scope, Scopes};
use crate::fortran::parse::syntax::Specification;
use crate::fortran::symbol::{Attribute, Class, Storage, Symbol, Type};
use crate::fortran::tree::{Expr, Name};

/// For each variable, the others that it overlaps, with how many bytes later they start.
type Overlaps = FxHashMap<Name, Vec<(Name, Option<i64>)>>;

impl Scope {
    pub fn storage_for(&self, area: &str, offset: Option<i64>) -> Storage {
        let place = if self.is_module { Storage::Module } else { Storage::Local };
        place(self.key.clone(), format!("{area}{}", self.suffix), offset)
    }
}

impl Scopes<'_> {
    /// The results of a function and its entries share storage.
    pub fn lay_out_storage(&mut self, specifications: &Specifications) {
        let results = &self.top().results.clone();
        self.lay_out_common(specifications);
        let mut overlaps = Overlaps::default();
        let mut join = |a: &Name, b: &Name, distance: Option<i64>| {
            overlaps.entry(a.clone()).or_default().push((b.clone(), distance));
            overlaps.entry(b.clone()).or_default().push((a.clone(), distance.and_then(i64::checked_neg)));
        };
        for pair in results.windows(2) {
            join(&pair[0], &pair[1], Some(0));
        }
        for (_, specification) in specifications {
            let Specification::Equivalence(sets) = specification else { continue };
            for pair in sets.iter().flat_map(|set| set.windows(2)) {
                if let (Some(a), Some(b)) = (pair[0].base_name(), pair[1].base_name()) {
                    join(
                        a,
                        b,
                        self.byte_offset(&pair[0]).zip(self.byte_offset(&pair[1])).and_then(|(x, y)| x.checked_sub(y)),
                    );
                }
            }
        }
        let scope = self.top();
        for index in 0..scope.own.len() {
            let name = scope.own[index].symbol.name.clone();
            if overlaps.contains_key(&name) {
                place_group(scope, take_group(&mut overlaps, name));
            } else if scope.own[index].symbol.storage.is_none() && scope.own[index].symbol.class == Class::Variable {
                scope.own[index].symbol.storage = Some(scope.storage_for(&name, Some(0)));
            }
        }
        mark_lifetimes(scope, specifications, results);
    }

    fn lay_out_common(&mut self, specifications: &Specifications) {
        let mut ends = FxHashMap::<&Name, Option<i64>>::default();
        for (_, specification) in specifications {
            let Specification::Common(blocks) = specification else { continue };
            for (block, members) in blocks {
                let end = ends.entry(block).or_insert(Some(0));
                for member in members {
                    let symbol = self.local(&member.name).seen_from_outside("");
                    let start = self.place_in_common(&symbol, end);
                    self.local(&member.name).symbol.storage = Some(Storage::Common(block.clone(), start));
                }
            }
        }
    }

    /// The offset of `symbol` in a COMMON block that so far ends at `end`, which is moved past it.
    pub fn place_in_common(&self, symbol: &Symbol, end: &mut Option<i64>) -> Option<i64> {
        // Compilers differ in the size of a pointer's descriptor, and in how they pad a record.
        let is_plain = !symbol.has(Attribute::Pointer) && !matches!(symbol.data_type, Some(Type::Derived(..)));
        let size = self.size_in_place(symbol).filter(|_| is_plain);
        let start = end.and_then(|end| if end == 0 { Some(0) } else { size?.aligned(end) });
        *end = start.and_then(|start| start.checked_add(size?.bytes));
        start
    }

    /// How far into its variable the object of an EQUIVALENCE starts.
    fn byte_offset(&self, object: &Expr) -> Option<i64> {
        let character =
            |first: &Option<Box<Expr>>| first.as_ref().map_or(Some(0), |first| self.integer(first)?.checked_sub(1));
        match object {
            Expr::Var(_) => Some(0),
            Expr::Substring(base, first, _) => self.byte_offset(base)?.checked_add(character(first)?),
            Expr::Element(name, subscripts) => {
                let entity = self.entity(name)?;
                if let [Expr::Range(first, ..)] = &subscripts[..] {
                    return character(first);
                }
                let element = self.element_size(entity.symbol.data_type.as_ref()?, entity.folded_value.as_ref())?;
                let (mut offset, mut stride) = (0i64, element.bytes);
                for (subscript, bounds) in subscripts.iter().zip(&entity.folded_shape) {
                    let steps = self.integer(subscript)?.checked_sub(bounds.lower.as_ref()?.as_integer()?)?;
                    offset = offset.checked_add(steps.checked_mul(stride)?)?;
                    stride = stride.checked_mul(bounds.constant_extent()?)?;
                }
                Some(offset)
            }
            _ => None,
        }
    }
}

/// Removes the variables that overlap `first`, and gives each its distance from it.
fn take_group(overlaps: &mut Overlaps, first: Name) -> Vec<(Name, Option<i64>)> {
    let (mut group, mut pending) = (Vec::new(), vec![(first, Some(0i64))]);
    while let Some((name, offset)) = pending.pop() {
        if let Some(others) = overlaps.remove(&name) {
            pending.extend(
                others
                    .into_iter()
                    .map(|(other, distance)| (other, offset.and_then(|offset| offset.checked_add(distance?)))),
            );
            group.push((name, offset));
        }
    }
    group
}

fn place_group(scope: &mut Scope, group: Vec<(Name, Option<i64>)>) {
    let anchor = group.iter().find_map(|(name, offset)| match &scope.own[name].symbol.storage {
        Some(Storage::Common(block, start)) => {
            Some((block.clone(), start.and_then(|start| start.checked_sub((*offset)?))))
        }
        _ => None,
    });
    let shared: Vec<Attribute> = [Attribute::Saved, Attribute::Volatile]
        .into_iter()
        .filter(|each| group.iter().any(|(name, _)| scope.own[name].symbol.has(*each)))
        .collect();
    let lowest = group.iter().filter_map(|(_, offset)| *offset).min().unwrap_or(0);
    for (name, offset) in &group {
        let storage = match &anchor {
            Some((block, base)) => Storage::Common(block.clone(), base.and_then(|base| base.checked_add((*offset)?))),
            None => scope.storage_for(&group[0].0, offset.and_then(|offset| offset.checked_sub(lowest))),
        };
        let symbol = &mut scope.own[name].symbol;
        symbol.storage = Some(storage);
        shared.iter().chain([&Attribute::Equivalenced]).for_each(|attribute| symbol.add(*attribute));
    }
}

fn mark_lifetimes(scope: &mut Scope, specifications: &Specifications, results: &[Name]) {
    for (_, specification) in specifications {
        if !matches!(specification, Specification::SaveAll | Specification::Threadprivate { .. }) {
            continue;
        }
        for Entity { symbol, .. } in scope.own.values_mut() {
            match (specification, &symbol.storage) {
                (Specification::SaveAll, Some(Storage::Local(..))) if !results.contains(&symbol.name) => {
                    symbol.add(Attribute::Saved)
                }
                (Specification::Threadprivate { blocks, .. }, Some(Storage::Common(block, _)))
                    if blocks.contains(block) =>
                {
                    symbol.add(Attribute::Threadprivate)
                }
                (Specification::Threadprivate { names, .. }, _) if names.contains(&symbol.name) => {
                    symbol.add(Attribute::Threadprivate)
                }
                _ => {}
            }
        }
    }
}

/// Whether compiler flags make the local `entity` of the innermost scope static.
pub fn is_made_static(scopes: &Scopes, unit: &Scope, entity: &Entity) -> bool {
    let (Some(limit), Some(Storage::Local(..))) = (unit.static_above, &entity.symbol.storage) else { return false };
    let is_variable = |part: &Expr| {
        part.base_name().and_then(|name| scopes.entity(name)).is_some_and(|named| named.symbol.class == Class::Variable)
    };
    let bounds = entity.symbol.shape.iter().flat_map(|bounds| [&bounds.lower, &bounds.upper]);
    let mut extents = bounds.chain([&entity.symbol.value]).flatten();
    let is_automatic = extents.any(|extent| scopes.integer(extent).is_none() && extent.any(&is_variable));
    !is_automatic
        && !unit.results.contains(&entity.symbol.name)
        && scopes.size_in_place(&entity.seen_from_outside("")).is_none_or(|size| size.bytes > limit)
}
