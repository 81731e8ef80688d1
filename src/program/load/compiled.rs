//! The modules that have no source: their compiled files, and one warning for each that has none.

use std::collections::BTreeMap;

use crate::fortran::compiled::{self, CompiledModule};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::resolve::is_intrinsic_module;
use crate::fortran::source::Options;
use crate::fortran::tree::Name;

#[derive(Default)]
pub(super) struct Compiled {
    pub modules: Vec<CompiledModule>,
    /// The names that were sought, with what is wrong with the file if one was found.
    sought: BTreeMap<Name, Option<String>>,
}

impl Compiled {
    pub fn seek(&mut self, name: &Name, options: &Options) {
        if is_intrinsic_module(name) || name.contains(':') || self.sought.contains_key(name) {
            return;
        }
        let problem = compiled::find(name, options).and_then(|path| match CompiledModule::read(name, &path) {
            Ok(module) => {
                self.modules.push(module);
                None
            }
            Err(problem) => Some(format!("{} {problem}", path.display())),
        });
        self.sought.insert(name.clone(), problem);
    }

    /// That the module `name`, which is used at `place`, is missing.
    pub fn warning(&self, name: &Name, place: Diagnostic) -> Diagnostic {
        let way_out = match self.sought.get(name) {
            _ if self.modules.iter().any(|module| module.name == *name) => "add the file that defines it".to_owned(),
            Some(Some(problem)) => format!("{problem}; add its source, or give each USE of it an ONLY list"),
            Some(None) => format!("add its source, or name the folder of {name}.mod with -I"),
            None => "add the file that defines it".to_owned(),
        };
        let message = format!("module {name} was not given, so any name that may come from it is unknown; {way_out}");
        Diagnostic { message, ..place }
    }
}
