//! Where a program's files go, and writing them all or not at all.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::links::Link;
use super::staging::{Staged, Stager, require_writable};
use super::{Error, File, Program, Result, Rewritten, Severity, files};
use crate::fortran::diagnostic::Diagnostic;

#[derive(Clone, Debug)]
pub enum Destination {
    File(PathBuf),
    /// It mirrors the inputs from their common parent.
    Folder(PathBuf),
    InPlace,
}

impl Destination {
    /// PATH is a folder if there are SEVERAL files, if it is one already, or if it ends in a slash.
    pub fn named(path: &Path, several: bool) -> Destination {
        let ends_in_slash = path.to_string_lossy().ends_with(std::path::is_separator);
        if several || ends_in_slash || path.is_dir() {
            Destination::Folder(path.into())
        } else {
            Destination::File(path.into())
        }
    }
}

/// Output paths that have been checked against the inputs.
pub struct Plan<'a> {
    program: &'a Program,
    in_place: bool,
    outputs: BTreeMap<PathBuf, Content<'a>>,
    links: Vec<Link>,
}

enum Content<'a> {
    Source(&'a File),
    /// An included file, so that the output folder builds as the input did.
    CopyOf(PathBuf),
    Generated(Vec<u8>),
}

impl Program {
    /// Fails if writing the files with these NUMBERS to DESTINATION would replace an input.
    pub fn plan(
        &self,
        numbers: impl IntoIterator<Item = usize>,
        destination: &Destination,
    ) -> Result<Plan<'_>, Diagnostic> {
        let mut outputs = BTreeMap::new();
        let mirrored = |folder: &Path, placed: &Path| Some(folder.join(placed.strip_prefix(&self.common_parent).ok()?));
        for file in numbers.into_iter().map(|number| &self.files[number]) {
            let target = match destination {
                Destination::File(path) => Some(path.clone()),
                Destination::Folder(folder) => mirrored(folder, &file.path.placed),
                Destination::InPlace => Some(file.path.given.clone()),
            };
            let from_library = || Diagnostic::of_file(file.path.name(), "a file from a library is never written");
            outputs.insert(target.filter(|_| !file.library).ok_or_else(from_library)?, Content::Source(file));
            if let Destination::Folder(folder) = destination {
                for included in &file.included {
                    if let Some(target) = files::place(included).ok().and_then(|placed| mirrored(folder, &placed)) {
                        outputs.entry(target).or_insert_with(|| Content::CopyOf(included.clone()));
                    }
                }
            }
        }
        let in_place = matches!(destination, Destination::InPlace);
        let links = match destination {
            Destination::Folder(folder) => self.mirrored_links(folder, |path| {
                outputs.range(path.to_owned()..).next().is_some_and(|(first, _)| first.starts_with(path))
            }),
            _ => Vec::new(),
        };
        let replaces_input = |target: &&PathBuf| !in_place && self.inputs.contains(&eventual_path(target));
        if let Some(target) = outputs
            .keys()
            .chain(links.iter().map(|link| &link.path).filter(|path| !path.is_symlink()))
            .find(replaces_input)
        {
            let message = "this is an input, and an output would overwrite it; write somewhere else, or use --in-place";
            return Err(Diagnostic::of_file(target.display().to_string(), message));
        }
        outputs.keys().next().filter(|_| !in_place).map(|first| require_writable(first)).transpose()?;
        Ok(Plan { program: self, in_place, outputs, links })
    }
}

/// The real path that TARGET will have once its folders exist: `new/../a.f` is `a.f`.
fn eventual_path(target: &Path) -> PathBuf {
    if let Ok(real) = target.canonicalize() {
        return real;
    }
    let mut path = PathBuf::new();
    for component in std::path::absolute(target).unwrap_or_default().components() {
        if component == Component::ParentDir {
            path.pop();
        } else {
            path.push(component);
        }
        path = path.canonicalize().unwrap_or(path);
    }
    path
}

impl Plan<'_> {
    /// The plan with a file that telaio makes from nothing. It replaces no input and no other output.
    pub fn with_generated(mut self, target: PathBuf, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let is_taken = self.outputs.get(&target).is_some_and(|content| !matches!(content, Content::Generated(_)));
        let is_folder = matches!(Destination::named(&target, false), Destination::Folder(_));
        if is_taken || is_folder || self.program.inputs.contains(&eventual_path(&target)) {
            let message = "this is an input or a folder, and an output would overwrite it; write somewhere else";
            return Err(Diagnostic::of_file(target.display().to_string(), message));
        }
        require_writable(&target)?;
        self.outputs.insert(target, Content::Generated(bytes));
        Ok(self)
    }

    /// Write each file as REWRITE gives it, but for those with an error, and return how many
    /// changed. No file is replaced until all are on the disk, so a full disk or INTERRUPTED
    /// leaves everything as it was.
    pub fn write(self, rewrite: impl Fn(&File) -> Result<Rewritten> + Sync, interrupted: &AtomicBool) -> Result<usize> {
        let changed = AtomicUsize::new(0);
        let stager = Stager::new(self.in_place);
        let stage = |(target, content): (PathBuf, Content)| {
            if interrupted.load(Relaxed) {
                return Err(Error::Interrupted);
            }
            let file = match content {
                Content::Source(file) if self.program.is_rejected(file) => return Ok(None),
                Content::Source(file) => file,
                Content::Generated(bytes) => return Ok(stager.stage(&target, &bytes)?),
                Content::CopyOf(included) => return Ok(stager.stage(&target, &read(&included)?)?),
            };
            let text = rewrite(file)?;
            changed.fetch_add(text.changed.is_some().into(), Relaxed);
            if self.in_place && text.changed.is_none() {
                return Ok(None);
            }
            if self.in_place && read(&target)? != text.original {
                return Err(Diagnostic::of_file(
                    file.path.name(),
                    "it has changed since it was read; nothing was written",
                )
                .into());
            }
            if self.in_place && target.metadata().is_ok_and(|existing| existing.nlink() > 1) {
                let message = "this file has other hard links, and they will keep the old text";
                self.program.messages.add(Severity::Warning, Diagnostic::of_file(file.path.name(), message));
            }
            Ok(stager.stage(&target, text.bytes())?)
        };
        let staged = self.program.settings.in_parallel("writing", self.outputs.into_iter().collect(), stage)?;
        if interrupted.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        if self.in_place {
            self.program.settings.progress.suspend(|| self.program.messages.tell());
        }
        staged.into_iter().flatten().try_for_each(Staged::commit)?;
        self.links.iter().try_for_each(Link::make)?;
        Ok(changed.into_inner())
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    fs::read(path).map_err(|error| Diagnostic::of_file(path.display().to_string(), error.to_string()))
}
