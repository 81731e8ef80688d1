//! From the PATHs that a user gives to a sorted list of source files.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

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
}

impl SourcePath {
    pub fn name(&self) -> String {
        self.given.display().to_string()
    }
}

#[derive(Debug, Default)]
pub(super) struct Found {
    /// Sorted by place, each file once.
    pub files: Vec<SourcePath>,
    /// The deepest folder that is or holds every PATH.
    pub common_parent: PathBuf,
    pub errors: Vec<Diagnostic>,
}

/// A file is taken whatever its name; a folder gives the Fortran sources below it.
pub(super) fn find(paths: &[PathBuf]) -> Found {
    let mut found = Found::default();
    let mut parents = Vec::new();
    for path in paths {
        match found.add(path) {
            Ok(parent) => parents.push(parent),
            Err(error) => found.errors.push(unreadable(path, &error)),
        }
    }
    let holds_all = |folder: &&Path| parents.iter().all(|parent| parent.starts_with(folder));
    found.common_parent =
        parents.first().and_then(|first| first.ancestors().find(holds_all)).unwrap_or(Path::new("")).into();

    // Of the paths to one file, keep one that is no link if there is such a path.
    found.files.sort_by(|a, b| (a.placed != a.real, &a.placed).cmp(&(b.placed != b.real, &b.placed)));
    let by_identity: BTreeMap<_, _> = found.files.drain(..).rev().map(|file| (file.real.clone(), file)).collect();
    found.files = by_identity.into_values().collect();
    found.files.sort_by(|a, b| a.placed.cmp(&b.placed));
    found
}

impl Found {
    /// Returns the real folder that PATH is or lies in.
    fn add(&mut self, path: &Path) -> io::Result<PathBuf> {
        if !path.metadata()?.is_dir() {
            let placed = place(path)?;
            let real = path.canonicalize().unwrap_or_else(|_| placed.clone());
            let parent = placed.parent().unwrap_or(&placed).to_owned();
            self.files.push(SourcePath { given: path.into(), placed, real });
            return Ok(parent);
        }
        let root = path.canonicalize()?;
        let before = self.files.len() + self.errors.len();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && source::is_fortran(entry.path()) => {
                    let placed = root.join(entry.path().strip_prefix(path).unwrap_or(entry.path()));
                    let real = entry.path().canonicalize()?;
                    self.files.push(SourcePath { given: entry.into_path(), placed, real });
                }
                Ok(_) => {}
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

/// Version control, editors and archivers keep stale or binary copies under such names.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::of_file(path.display().to_string(), error.to_string())
}
