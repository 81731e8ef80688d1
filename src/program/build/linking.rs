//! The libraries that a program is linked with. No database has them, but CMake and Meson leave them beside it.

use std::fs;
use std::path::Path;

use super::{Compilation, Database};
use crate::fortran::flags::Flags;

impl Database {
    /// What follows the objects of the program whose main file is compiled as MAIN. The project's own libraries are
    /// left out if they have not been built, since their sources are in the database.
    pub fn libraries(&self, main: &Compilation) -> Vec<String> {
        let recorded = in_link_script(main).or_else(|| in_ninja_file(main)).unwrap_or_default();
        let recorded = Flags::sort(&shlex::split(&recorded).unwrap_or_default(), &main.directory);
        let threads = recorded.compiling.into_iter().filter(|flag| flag == "-pthread" || flag == "-fopenmp");
        let all = main.flags.linking.iter().cloned().chain(recorded.linking).chain(threads);
        all.filter(|word| !Path::new(word).is_absolute() || Path::new(word).exists()).collect()
    }
}

/// For Make, CMake writes the command among the objects of the target.
fn in_link_script(main: &Compilation) -> Option<String> {
    let name = format!("{}.dir", main.target.as_ref()?);
    let folder = main.flags.output.as_ref()?.ancestors().find(|folder| folder.ends_with(&name))?;
    fs::read_to_string(folder.join("link.txt")).ok()
}

/// The variables of the statement that links the object of MAIN.
fn in_ninja_file(main: &Compilation) -> Option<String> {
    let text = fs::read_to_string(main.directory.join("build.ninja")).ok()?;
    let object = main.flags.output.as_ref()?.strip_prefix(&main.directory).ok()?.to_str()?.replace(' ', "$ ");
    let links_it = |line: &str| line.split_once("_LINKER").is_some_and(|(_, inputs)| inputs.contains(&object));
    let variables = text.lines().skip_while(|line| !links_it(line)).skip(1).take_while(|line| line.starts_with(' '));
    let values = variables.filter_map(|line| line.trim_start().strip_prefix("LINK_")?.split_once(" = "));
    let words = values.map(|(_, value)| value.replace("$ ", " ").replace("$:", ":").replace("$$", "$"));
    Some(words.collect::<Vec<_>>().join(" "))
}
