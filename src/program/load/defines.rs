//! The global names that a file defines.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::fortran::parse::ParsedFile;
use crate::fortran::source::{Lines, latin1};
use crate::fortran::tree::Name;

#[derive(Default)]
pub(super) struct Defines {
    /// A submodule is `ancestor:name`.
    pub modules: Vec<Name>,
    pub procedures: Vec<Name>,
    /// The name of its main program, and the line where that starts.
    pub main: Option<(Name, u32)>,
    pub block_data: bool,
}

impl Defines {
    pub fn of(parsed: &ParsedFile) -> Defines {
        Defines {
            modules: parsed.defined_modules.clone(),
            procedures: parsed.defined_procedures.clone(),
            main: parsed.main_program(),
            block_data: parsed.has_block_data(),
        }
    }

    /// What a file that cannot be parsed seems to define, so that its error is the only one.
    pub fn apparent(bytes: &[u8]) -> Defines {
        static HEADER: LazyLock<Regex> = LazyLock::new(|| {
            let units = r"(module|program)\s+(\w+)\s*(?:[!;]|$)|submodule\s*\(\s*(\w+)[^)]*\)\s*(\w+)|(block\s*data)";
            let pattern = format!(r"(?i-u)^\s*(?:{units}|[^!'\x22]*?\b(?:subroutine|function|entry)\s+(\w+))");
            Regex::new(&pattern).expect("the pattern is valid")
        });
        let (mut defines, lines) = (Defines::default(), Lines::new(bytes));
        for line in 0..lines.count() {
            let Some(found) = HEADER.captures(&bytes[lines.range(line)]) else { continue };
            let part = |number| found.get(number).map(|part| latin1(part.as_bytes()).to_lowercase());
            match part(1).zip(part(2)) {
                Some((word, name)) if word == "program" => defines.main = Some((name, line as u32 + 1)),
                module => defines.modules.extend(module.map(|(_, name)| name)),
            }
            defines.modules.extend(part(3).zip(part(4)).map(|(ancestor, name)| format!("{ancestor}:{name}")));
            defines.block_data |= part(5).is_some();
            defines.procedures.extend(part(6));
        }
        defines
    }
}
