//! Splices the changes in a file's units into its original bytes.
//!
//! Both versions of a unit are flattened to one item for each line of Fortran. Items that agree
//! stay where they are, byte for byte. In one that has changed, only the tokens that differ are
//! replaced. The others are cut out or written in the file's manner.

mod composer;
mod conditions;
mod declarations;
mod graft;
mod header;
mod items;
mod matching;
mod page_text;
mod patch;
mod render;
mod splice;
mod style;
mod tokens;

pub use graft::{Graft, Piece, Site, graft};
pub use tokens::token_ranges;

use super::diagnostic::Diagnostic;
use super::resolve::Resolved;
use super::source::{Lines, SourceFile};
use super::tree::Unit;

/// The bytes of `source` with `units` in place of those of `original`, in the same order.
pub fn export(source: &SourceFile, original: &Resolved, units: &[Unit]) -> Result<Vec<u8>, Diagnostic> {
    let mut changes = splice::Changes::new(source);
    for ((old, new), layout) in original.units.iter().zip(units).zip(&original.layouts.units) {
        if old != new {
            render::Renderer::new(source, &original.layouts, layout, old).change(new, &mut changes)?;
        }
    }
    changes.apply()
}

/// Whether `source`, with `unit` at `position` among those of `original`, has all its lines and only `!$` lines more.
pub fn adds_only_comments(source: &SourceFile, original: &Resolved, position: usize, unit: &Unit) -> bool {
    let (layouts, mut changes) = (&original.layouts, splice::Changes::new(source));
    let renderer = render::Renderer::new(source, layouts, &layouts.units[position], &original.units[position]);
    let Ok(bytes) = renderer.change(unit, &mut changes).and_then(|()| changes.apply()) else { return false };
    let mut old = lines(&source.bytes).peekable();
    let is_allowed = |line: &[u8]| old.next_if_eq(&line).is_some() || line.trim_ascii_start().starts_with(b"!$");
    lines(&bytes).all(is_allowed) && old.next().is_none()
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = Lines::new(bytes);
    (0..lines.count()).map(move |line| &bytes[lines.range(line)])
}
