//! Routines that have no Fortran source because a C file beside the sources defines them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Program;

/// The name in a function's definition, without the underscore that Fortran compilers add.
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[\w \t*]*?\b(\w+?)_?\s*\([^;{}()]*\)\s*\{").expect("a valid pattern"));

/// A name as the linker knows a Fortran routine or COMMON block.
static LINK_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b(\w+?)_{1,2}\b").expect("a valid pattern"));

/// Ways to reach Fortran's data that show no `LINK_NAME`.
static HIDDEN_REACH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"##|_MOD_|__BLNK__|\b_Q[MP]|\b(FC|F77|FortranCInterface)_|\b(__)?asm(__)?\b|\bdlsym\b")
        .expect("a valid pattern")
});

impl Program {
    /// The keys that are called, have no Fortran source and are defined in C. None if C code might name a routine or
    /// a global variable of the program, or be handed a procedure.
    pub fn c_routines(&self) -> Vec<String> {
        let folders: BTreeSet<&Path> = self.files.iter().filter_map(|file| file.path.real.parent()).collect();
        let texts: Vec<String> = folders.into_iter().flat_map(c_texts).collect();
        let names = |pattern: &Regex| -> BTreeSet<String> {
            texts.iter().flat_map(|text| pattern.captures_iter(text)).map(|found| found[1].to_lowercase()).collect()
        };
        let (defined, linked) = (names(&DEFINITION), names(&LINK_NAME));
        let mut globals = self.outlines.iter().flat_map(|outline| outline.defines.iter().chain(&outline.commons));
        if self.calls.iter().any(|calls| calls.escapes)
            || globals.any(|name| linked.contains(name.as_str()))
            || texts.iter().any(|text| HIDDEN_REACH.is_match(text))
        {
            return Vec::new();
        }
        let unresolved: BTreeSet<&str> =
            self.calls.iter().flat_map(|calls| &calls.unresolved).map(|key| key.as_str()).collect();
        defined.into_iter().filter(|name| unresolved.contains(name.as_str())).collect()
    }
}

/// The text of each C source and header in FOLDER.
fn c_texts(folder: &Path) -> Vec<String> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "c" || extension == "h"))
        .filter_map(|path| std::fs::read(path).ok())
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .collect()
}
