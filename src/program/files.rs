//! From the PATHs that a user gives to a sorted list of source files.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::{Compilation, Settings};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::source;

#[derive(Clone, Debug)]
pub struct SourcePath {
    /// As the user would write it.
    pub given: PathBuf,
    /// Absolute, and under the real path of the PATH that it was found by.
    pub placed: PathBuf,
    /// With every link followed: two paths name the same file when this is equal.
    pub real: PathBuf,
    /// How the user's build compiles it.
    pub compilation: Option<Arc<Compilation>>,
}

impl SourcePath {
    pub fn name(&self) -> String {
        self.given.display().to_string()
    }

    pub(super) fn target(&self) -> Option<&str> {
        self.compilation.as_ref()?.target.as_deref()
    }
}

#[derive(Debug, Default)]
pub(super) struct Found {
    /// Sorted by place, each file once.
    pub files: Vec<SourcePath>,
    /// The deepest folder that is or holds every PATH.
    pub common_parent: PathBuf,
    /// The symbolic links that were met, to files and to folders.
    pub links: Vec<SourcePath>,
    pub errors: Vec<Diagnostic>,
    /// A walk has met the output folder.
    pub has_skipped: bool,
}

/// The program's own files. With a database, they are all that it lists if there are no PATHS, and a folder gives no
/// others.
pub(super) fn find_own(paths: &[PathBuf], settings: &Settings) -> Result<Found, Diagnostic> {
    let mut found = find(paths, settings.skipped.as_deref());
    if let Some(output) = settings.skipped.as_ref().filter(|_| found.has_skipped) {
        require_only_copies(output, &found.common_parent)?;
    }
    let Some(database) = &settings.database else { return Ok(found) };
    if paths.is_empty() {
        found.files = database.sources().collect();
        found.files.sort_by(|a, b| a.placed.cmp(&b.placed));
        found.common_parent = common_parent(found.files.iter().filter_map(|file| file.placed.parent()));
        return Ok(found);
    }
    found.files.iter_mut().for_each(|file| file.compilation = database.compilations(&file.real).first().cloned());
    found.files.retain(|file| file.compilation.is_some() || paths.contains(&file.given));
    if found.files.is_empty() && found.errors.is_empty() {
        let message = "it lists no file in the folders that were given";
        found.errors.push(Diagnostic::of_file(database.path.display().to_string(), message));
    }
    Ok(found)
}

/// An OUTPUT folder among the inputs must be a mirror of ORIGINALS, or it may hold the user's only copy of a source.
fn require_only_copies(output: &PathBuf, originals: &Path) -> Result<(), Diagnostic> {
    let is_copy = |file: &&SourcePath| file.given.strip_prefix(output).is_ok_and(|name| originals.join(name).exists());
    let message = "this lies in the output folder but is a copy of no input; write somewhere else, or delete it";
    let sources = find(std::slice::from_ref(output), None).files;
    sources.iter().find(|file| !is_copy(file)).map_or(Ok(()), |file| Err(Diagnostic::of_file(file.name(), message)))
}

/// The deepest folder that is or holds each of FOLDERS.
pub fn common_parent<'a>(mut folders: impl Iterator<Item = &'a Path>) -> PathBuf {
    let first = folders.next().unwrap_or(Path::new(""));
    let widen = |so_far: &'a Path, folder: &Path| so_far.ancestors().find(|outer| folder.starts_with(outer));
    folders.try_fold(first, widen).unwrap_or(Path::new("")).into()
}

/// A file is taken whatever its name; a folder gives the Fortran sources below it, but for those in the folder SKIPPED.
pub(super) fn find(paths: &[PathBuf], skipped: Option<&Path>) -> Found {
    let skipped = skipped.and_then(|folder| folder.canonicalize().ok());
    let mut found = Found::default();
    let mut parents = Vec::new();
    for path in paths {
        match found.add(path, skipped.as_deref()) {
            Ok(parent) => parents.push(parent),
            Err(error) => found.errors.push(unreadable(path, &error)),
        }
    }
    found.common_parent = common_parent(parents.iter().map(PathBuf::as_path));

    // Of the paths to one file, keep one that is no link if there is such a path.
    found.files.sort_by(|a, b| (a.placed != a.real, &a.placed).cmp(&(b.placed != b.real, &b.placed)));
    let by_identity: BTreeMap<_, _> = found.files.drain(..).rev().map(|file| (file.real.clone(), file)).collect();
    found.files = by_identity.into_values().collect();
    found.files.sort_by(|a, b| a.placed.cmp(&b.placed));
    found
}

impl Found {
    /// Returns the real folder that PATH is or lies in.
    fn add(&mut self, path: &Path, skipped: Option<&Path>) -> io::Result<PathBuf> {
        if !path.metadata()?.is_dir() {
            let placed = place(path)?;
            let real = path.canonicalize().unwrap_or_else(|_| placed.clone());
            let parent = placed.parent().unwrap_or(&placed).to_owned();
            let file = SourcePath { given: path.into(), placed, real, compilation: None };
            self.links.extend(path.is_symlink().then(|| file.clone()));
            self.files.push(file);
            return Ok(parent);
        }
        let root = path.canonicalize()?;
        self.has_skipped |= skipped.is_some_and(|folder| folder != root && folder.starts_with(&root));
        let before = self.files.len() + self.errors.len();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        let is_output = |entry: &DirEntry| {
            entry.file_type().is_dir() && skipped.is_some() && entry.path().canonicalize().ok().as_deref() == skipped
        };
        let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_ignored(entry.path()) && !is_output(entry);
        for entry in walk.into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) => {
                    let is_source = entry.file_type().is_file() && source::is_fortran(entry.path());
                    let is_link = entry.path_is_symlink() && entry.depth() > 0;
                    if is_source || is_link {
                        let placed = root.join(entry.path().strip_prefix(path).unwrap_or(entry.path()));
                        let real = entry.path().canonicalize()?;
                        let file = SourcePath { given: entry.into_path(), placed, real, compilation: None };
                        self.links.extend(is_link.then(|| file.clone()));
                        self.files.extend(is_source.then_some(file));
                    }
                }
                Err(error) if error.depth() > 0 && error.path().is_some_and(is_ignored) => {}
                Err(error) => {
                    // A link back to a folder that is being read, or a broken link that is not a
                    // source, hides nothing.
                    let at = error.path().unwrap_or(path);
                    let problem = error.io_error().filter(|_| at.is_dir() || source::is_fortran(at));
                    self.errors.extend(problem.map(|problem| unreadable(at, problem)));
                }
            }
        }
        if self.files.len() + self.errors.len() == before {
            return Err(io::Error::other("this folder holds no Fortran source"));
        }
        Ok(root)
    }
}

/// PATH made absolute, with the links in its folder followed but not the one that it may be.
pub(super) fn place(path: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    match (absolute.parent(), absolute.file_name()) {
        (Some(parent), Some(name)) => Ok(parent.canonicalize()?.join(name)),
        _ => absolute.canonicalize(),
    }
}

/// Version control, editors and archivers keep locks, and stale or binary copies, under such names.
fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    [&b"."[..], b"#", b"~$"].iter().any(|start| name.as_encoded_bytes().starts_with(start)) || is_build_tools_own(name)
}

/// CMake and Meson keep the programs with which they probe the compiler in folders of this NAME.
pub(super) fn is_build_tools_own(name: &OsStr) -> bool {
    name == "CMakeFiles" || name == "meson-private"
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::of_file(path.display().to_string(), error.to_string())
}
