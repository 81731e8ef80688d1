//! Name resolution: parsed units to trees with symbol tables.

mod compiled;
mod constants;
mod declare;
mod definitions;
mod derived;
mod expressions;
mod folding;
mod fragments;
mod intrinsics;
mod listed;
mod marks;
mod modules;
mod operations;
mod procedures;
mod scope;
mod sizes;
mod statements;
mod storage;
mod table;
mod units;
mod values;

pub use definitions::{DefinedType, Definitions, definitions};
pub use fragments::{parse_expression, parse_statements};
pub use intrinsics::{FUNCTION_NAMES, is_recent as is_recent_intrinsic, names as intrinsic_names};
pub use modules::Modules;

use super::diagnostic::Diagnostic;
use super::layout::Layouts;
use super::parse::ParsedFile;
use super::tree::{Name, Unit};

#[derive(Debug, Default)]
pub struct Resolved {
    /// In source order, a host before what it contains.
    pub units: Vec<Unit>,
    /// Those of parsing too.
    pub warnings: Vec<Diagnostic>,
    pub layouts: Layouts,
    /// The modules that the file needs and that were not given, each with the place that first needs it.
    pub missing_modules: Vec<(Name, Diagnostic)>,
}

/// Whether what a name in `file` means may depend on the program's other files.
pub fn depends_on_other_files(file: &ParsedFile) -> bool {
    !file.defined_modules.is_empty()
        || !file.used_modules.is_empty()
        || file.places.iter().any(|place| intrinsics::may_call_recent(&place.text))
}

pub fn is_intrinsic_module(name: &str) -> bool {
    intrinsics::module(name).is_some()
}

/// `modules` must have been built with `file` if that defines any. The only error is a
/// `!$telaio` line that names something undeclared.
pub fn resolve(file: &ParsedFile, modules: &Modules) -> Result<Resolved, Diagnostic> {
    let mut resolved = Resolved { warnings: file.warnings.clone(), ..Resolved::default() };
    resolved.layouts.statements = file.layouts.clone();
    for unit in &file.units {
        let mut scopes = scope::Scopes::around(unit, file, modules);
        let first = resolved.units.len();
        units::resolve(&mut scopes, file, unit, &mut resolved)?;
        for unit in &mut resolved.units[first..] {
            unit.symbols.iter_mut().for_each(|symbol| scopes.marks.apply(symbol, &unit.key));
        }
        for (module, at) in scopes.missing {
            if resolved.missing_modules.iter().all(|(known, _)| *known != module) {
                let place = at.map_or(&file.places[unit.layout.first], |id| file.place(id));
                resolved.missing_modules.push((module, place.diagnostic(&file.path, "")));
            }
        }
    }
    Ok(resolved)
}
