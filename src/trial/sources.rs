//! A program's files in a scratch folder, and the order in which they are compiled.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use walkdir::WalkDir;

use super::scratch::make_folder;
use crate::fortran::tree::{StatementKind, UnitKind};
use crate::program::Program;

/// Copy the file or folder FROM, but for version history and the folder SKIPPED.
pub(super) fn copy_tree(from: &Path, to: &Path, skipped: &Path) -> io::Result<()> {
    let wanted = |entry: &walkdir::DirEntry| entry.file_name() != ".git" && entry.path() != skipped;
    for entry in WalkDir::new(from).follow_links(true).into_iter().filter_entry(wanted) {
        let entry = match entry {
            // A link that leads nowhere, as an editor's lock does, or back to a folder that is being copied.
            Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => continue,
            entry => entry?,
        };
        let target: PathBuf = to.iter().chain(entry.path().iter().skip(from.iter().count())).collect();
        if entry.file_type().is_dir() {
            make_folder(&target)?;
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
        make_folder(path.parent().unwrap_or(folder))?;
        // A copy may be read-only.
        let _ = fs::remove_file(&path);
        fs::write(&path, text)?;
        Ok(Path::new(".").join(relative))
    };
    program.files().iter().enumerate().map(place).collect()
}

/// The numbers of the files, in an order in which each module is compiled before its users.
pub(super) fn module_order(program: &Program) -> crate::program::Result<Vec<usize>> {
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
