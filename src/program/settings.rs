//! How a program is loaded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::ProgressBar;

use super::{Database, Main, SourcePath};
use crate::fortran::compiler::Family;
use crate::fortran::flags::Flags;
use crate::fortran::source::Options;
use crate::store::DEFAULT_WINDOW_PAGES;

#[derive(Clone)]
pub struct Settings {
    /// What `-I`, `-D`, `--form` and `--line-length` say. A file is read with [`Settings::options_for`].
    pub given: Options,
    /// The words of `--fflags`.
    pub flags: Vec<String>,
    pub database: Option<Arc<Database>>,
    pub main: Main,
    /// The output folder, which a walk does not enter.
    pub skipped: Option<PathBuf>,
    /// Folders that are searched for the procedures and modules that the program lacks.
    pub libraries: Vec<PathBuf>,
    pub jobs: usize,
    pub window_pages: usize,
    pub progress: ProgressBar,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            given: Options::default(),
            flags: Vec::new(),
            database: None,
            main: Main::default(),
            skipped: None,
            libraries: Vec::new(),
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            window_pages: DEFAULT_WINDOW_PAGES,
            progress: ProgressBar::hidden(),
        }
    }
}

impl Settings {
    /// How the file at PATH is read: as its build says, and then as the user does.
    pub fn options_for(&self, path: &SourcePath) -> Options {
        let mut options = Options::default();
        if let Some(compilation) = &path.compilation {
            options = options.with_flags(&compilation.flags);
            // Only gfortran's preprocessor and modules are understood.
            options.compiler = Some(compilation.compiler.clone()).filter(|compiler| compiler.family() == Family::Gnu);
        }
        options.include_dirs.extend_from_slice(&self.given.include_dirs);
        options.defines.extend_from_slice(&self.given.defines);
        let options = options.with_flags(&Flags::sort(&self.flags, Path::new("")));
        Options { form: self.given.form.or(options.form), line_length: self.given.line_length, ..options }
    }
}
