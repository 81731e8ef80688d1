//! Attributes that one scope gives to a variable, and that hold in the scopes around it too.

use rustc_hash::FxHashMap;

use crate::fortran::symbol::{Attribute, Storage, Symbol};

#[derive(Debug, Default)]
pub struct Marks(FxHashMap<Storage, Vec<Attribute>>);

impl Marks {
    /// `owner` is the key of the unit in which `symbol` is seen.
    pub fn add(&mut self, symbol: &Symbol, owner: &str, attribute: Attribute) {
        if let Some(place) = place(symbol, owner) {
            self.0.entry(place).or_default().push(attribute);
        }
    }

    pub fn of(&self, symbol: &Symbol, owner: &str) -> &[Attribute] {
        if self.0.is_empty() {
            return &[];
        }
        place(symbol, owner).and_then(|place| self.0.get(&place)).map_or(&[], Vec::as_slice)
    }

    pub fn apply(&self, symbol: &mut Symbol, owner: &str) {
        self.of(symbol, owner).iter().for_each(|attribute| symbol.add(*attribute));
    }
}

/// The storage of a variable as every scope sees it.
fn place(symbol: &Symbol, owner: &str) -> Option<Storage> {
    match symbol.storage.as_ref()? {
        Storage::Dummy => Some(Storage::Local(owner.to_owned(), symbol.name.clone(), Some(0))),
        place @ (Storage::Local(..) | Storage::Module(..) | Storage::Common(..)) => Some(place.clone()),
        Storage::Associate(_) | Storage::Construct | Storage::Unknown(_) => None,
    }
}
