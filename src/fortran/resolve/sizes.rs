//! How many bytes things take, as gfortran lays them out on a 64-bit machine.

use super::folding::element_count;
use super::scope::Scopes;
use crate::fortran::symbol::{Attribute, Class, Symbol, Trait, Type};
use crate::fortran::tree::Expr;

const ADDRESS: i64 = 8;
const DESCRIPTOR_HEAD: i64 = 5 * ADDRESS;
const DESCRIPTOR_DIMENSION: i64 = 3 * ADDRESS;

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub bytes: i64,
    pub alignment: i64,
}

impl Size {
    pub const fn of_addresses(count: i64) -> Size {
        Size { bytes: count * ADDRESS, alignment: ADDRESS }
    }

    /// The first offset from `offset` on at which it may start.
    pub fn aligned(self, offset: i64) -> Option<i64> {
        Some(offset.checked_add(self.alignment - 1)? / self.alignment * self.alignment)
    }
}

/// Symbols here have folded bounds and lengths.
impl Scopes<'_> {
    pub fn element_size(&self, data_type: &Type, length: Option<&Expr>) -> Option<Size> {
        if let Type::Derived(name, traits) = data_type {
            return self.definition(name).filter(|_| !traits.contains(&Trait::Polymorphic))?.size;
        }
        let alignment = data_type.kind().filter(|kind| (1..=16).contains(kind))?;
        let alignment = if alignment == 10 { 16 } else { alignment };
        let parts = match data_type {
            Type::Character(_) => length?.as_integer()?.max(0),
            Type::Complex(_) => 2,
            _ => 1,
        };
        Some(Size { bytes: parts.checked_mul(alignment)?, alignment })
    }

    /// The room that a variable or component takes in place, without what it points to.
    pub fn size_in_place(&self, symbol: &Symbol) -> Option<Size> {
        if symbol.class == Class::Procedure {
            return Some(Size::of_addresses(1));
        }
        if symbol.has(Attribute::Pointer) || symbol.has(Attribute::Allocatable) {
            return Some(descriptor_size(symbol));
        }
        let element = self.element_size(symbol.data_type.as_ref()?, symbol.value.as_ref())?;
        Some(Size { bytes: element.bytes.checked_mul(element_count(&symbol.shape)?)?, ..element })
    }

    pub fn record_size(&self, components: &[Symbol]) -> Option<Size> {
        let mut record = Size { bytes: 0, alignment: 1 };
        for component in components {
            let size = self.size_in_place(component)?;
            record.bytes = size.aligned(record.bytes)?.checked_add(size.bytes)?;
            record.alignment = record.alignment.max(size.alignment);
        }
        Some(Size { bytes: record.aligned(record.bytes)?, ..record })
    }
}

fn descriptor_size(symbol: &Symbol) -> Size {
    let dimensions = (symbol.shape.len() + symbol.cobounds.len()) as i64;
    let data = if dimensions == 0 { ADDRESS } else { DESCRIPTOR_HEAD + dimensions * DESCRIPTOR_DIMENSION };
    let further_addresses = [
        symbol.data_type.as_ref().is_some_and(|each| each.traits().contains(&Trait::Polymorphic)),
        matches!(&symbol.data_type, Some(Type::Derived(name, _)) if name == "*"),
        symbol.has(Attribute::DeferredLength),
        symbol.has(Attribute::Coarray),
    ];
    Size::of_addresses(data / ADDRESS + further_addresses.into_iter().map(i64::from).sum::<i64>())
}
