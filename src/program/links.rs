//! The symbolic links among the inputs, as they are in an output folder.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::{Program, common_parent};
use crate::fortran::diagnostic::Diagnostic;

pub(super) struct Link {
    pub path: PathBuf,
    leads_to: PathBuf,
}

impl Program {
    /// The links that FOLDER needs so as to build as the inputs did. HOLDS says whether it gets a file at or below a
    /// path. A source that is reached only through a link is written in the link's place instead.
    pub(super) fn mirrored_links(&self, folder: &Path, holds: impl Fn(&Path) -> bool) -> Vec<Link> {
        let mirrored = |placed: &Path| Some(folder.join(placed.strip_prefix(&self.common_parent).ok()?));
        let included = || self.files.iter().flat_map(|file| &file.included).filter_map(|path| path.canonicalize().ok());
        let mut links: Vec<Link> = Vec::new();
        for link in &self.links {
            let Some(path) = mirrored(&link.placed) else { continue };
            if holds(&path) || links.iter().any(|outer| path.starts_with(&outer.path)) {
                continue;
            }
            let kept =
                self.files.iter().find(|file| file.path.real == link.real).map_or(&link.real, |file| &file.path.placed);
            if mirrored(kept).is_some_and(|target| holds(&target)) {
                links.push(Link { path, leads_to: relative(kept, link.placed.parent().unwrap_or(&link.placed)) });
            } else if link.real.is_dir() && included().any(|file| file.starts_with(&link.real)) {
                links.push(Link { path, leads_to: link.real.clone() });
            }
        }
        links
    }
}

/// The way to TARGET from FOLDER.
fn relative(target: &Path, folder: &Path) -> PathBuf {
    let depth = common_parent([target, folder].into_iter()).iter().count();
    let way: PathBuf = folder.iter().skip(depth).map(|_| "..".as_ref()).chain(target.iter().skip(depth)).collect();
    if way.as_os_str().is_empty() { ".".into() } else { way }
}

impl Link {
    /// It replaces a file or a link, but no folder.
    pub fn make(&self) -> Result<(), Diagnostic> {
        let make = || -> io::Result<()> {
            let folder = self.path.parent().unwrap_or(&self.path);
            fs::create_dir_all(folder)?;
            let link =
                tempfile::Builder::new().prefix(".telaio").make_in(folder, |path| symlink(&self.leads_to, path))?;
            Ok(link.into_temp_path().persist(&self.path)?)
        };
        make().map_err(|error| super::staging::unwritable(&self.path, &error))
    }
}
