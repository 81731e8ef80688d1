//! Routines that have no Fortran source because a C file beside the sources, or in their build, defines them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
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
        let companions = self.settings.database.iter().flat_map(|database| &database.companions);
        let mut paths: BTreeSet<PathBuf> = companions.map(|companion| companion.file.clone()).collect();
        let sources = self.files.iter().map(|file| &file.path.real).chain(&paths);
        let folders: BTreeSet<PathBuf> = sources.filter_map(|path| Some(path.parent()?.into())).collect();
        paths.extend(folders.iter().flat_map(|folder| c_files(folder)));
        let contents = paths.iter().filter_map(|path| std::fs::read(path).ok());
        let texts: Vec<String> = contents.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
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

/// The C sources and headers in FOLDER.
fn c_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "c" || extension == "h"))
}
