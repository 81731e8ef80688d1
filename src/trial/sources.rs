//! A program's files in a scratch folder, and the arguments that compile them.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf, absolute};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use walkdir::WalkDir;

use crate::fortran::source::SourceForm;
use crate::fortran::tree::{StatementKind, UnitKind};
use crate::program::Program;

/// Copy the file or folder FROM, but for version history and the folder SKIPPED.
pub(super) fn copy_tree(from: &Path, to: &Path, skipped: &Path) -> io::Result<()> {
    let wanted = |entry: &walkdir::DirEntry| entry.file_name() != ".git" && entry.path() != skipped;
    for entry in WalkDir::new(from).follow_links(true).into_iter().filter_entry(wanted) {
        let entry = entry?;
        let target: PathBuf = to.iter().chain(entry.path().iter().skip(from.iter().count())).collect();
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &target)?;
            // `make` is to rebuild what depends on the sources, which are written afterwards.
            fs::File::open(target)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

/// Write TEXTS, one for each own file, below FOLDER. Returns where every file of the program is.
pub(super) fn write(program: &Program, texts: &[Vec<u8>], folder: &Path) -> io::Result<Vec<PathBuf>> {
    let place = |(number, file): (usize, &crate::program::File)| {
        let Some(text) = texts.get(number) else { return Ok(file.path.placed.clone()) };
        let relative = file.path.placed.strip_prefix(&program.common_parent).map_err(io::Error::other)?;
        let path = folder.join(relative);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        // A copy may be read-only.
        let _ = fs::remove_file(&path);
        fs::write(&path, text)?;
        Ok(Path::new(".").join(relative))
    };
    program.files().iter().enumerate().map(place).collect()
}

/// The options that the program was read with, as the compiler spells them, and then PATHS in an order
/// in which each module is compiled before its users.
pub(super) fn compiler_arguments(program: &Program, paths: &[PathBuf], is_flang: bool) -> io::Result<Vec<OsString>> {
    let options = &program.settings.source;
    let mut arguments: Vec<OsString> = options.defines.iter().map(|define| format!("-D{define}").into()).collect();
    let mut homes: Vec<&Path> = program.files().iter().filter_map(|file| file.path.placed.parent()).collect();
    homes.dedup();
    // The scratch folder comes first, so that no old .mod file beside the sources is taken.
    arguments.push("-I.".into());
    for folder in homes.into_iter().chain(options.include_dirs.iter().map(PathBuf::as_path)) {
        arguments.extend(["-I".into(), absolute(folder)?.into()]);
    }
    arguments
        .extend(options.form.map(|form| if form == SourceForm::Fixed { "-ffixed-form" } else { "-ffree-form" }.into()));
    if let Some(length) = options.line_length {
        let length = if length == 0 { "none".into() } else { length.to_string() };
        // flang sets no limit in free form.
        let forms = if is_flang { &["fixed"][..] } else { &["fixed", "free"] };
        arguments.extend(forms.iter().map(|form| format!("-f{form}-line-length-{length}").into()));
    }
    for file in module_order(program).map_err(io::Error::other)? {
        if !is_flang {
            arguments.extend(["-x".into(), language(&paths[file]).into()]);
        }
        arguments.push(paths[file].clone().into());
    }
    Ok(arguments)
}

/// gfortran does not know every usual extension.
fn language(path: &Path) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("f77") => "f77",
        Some("F77") => "f77-cpp-input",
        Some("f18" | "f23") => "f95",
        Some("F18" | "F23") => "f95-cpp-input",
        _ => "none",
    }
}

fn module_order(program: &Program) -> crate::program::Result<Vec<usize>> {
    let outlines = (0..program.size()).map(|unit| program.outline(unit)).collect::<Result<Vec<_>, _>>()?;
    let modules: Vec<_> =
        outlines.iter().filter(|outline| matches!(outline.kind, UnitKind::Module | UnitKind::Submodule)).collect();
    let mut needs = DiGraphMap::<usize, ()>::new();
    for (file, content) in program.files().iter().enumerate() {
        needs.add_node(file);
        for unit in content.units.clone().filter(|_| !modules.is_empty()) {
            let unit = program.unit(unit)?;
            let uses = unit.declarations.iter().filter_map(|statement| match &statement.kind {
                StatementKind::Declaration(keyword, text, _) if keyword == "use" => Some(text.to_lowercase()),
                _ => None,
            });
            let text = uses.chain(unit.host).chain([unit.key]).collect::<Vec<_>>().join(" ");
            let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            let names = |word: &&str, name: &str| *word == name || word.strip_prefix("use") == Some(name);
            for module in modules.iter().filter(|module| words.iter().any(|word| names(word, &module.name))) {
                needs.add_edge(file, module.file, ());
            }
        }
    }
    Ok(kosaraju_scc(&needs).concat())
}
