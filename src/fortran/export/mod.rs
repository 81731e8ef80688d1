//! Splices the changes in a file's units into its original bytes.
//!
//! Both versions of a unit are flattened to one item for each line of Fortran. Items that agree
//! stay where they are, byte for byte; the others are cut out or written in the file's manner.

mod conditions;
mod declarations;
mod items;
mod matching;
mod page_text;
mod render;
mod splice;
mod style;

use super::diagnostic::Diagnostic;
use super::resolve::Resolved;
use super::source::SourceFile;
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
