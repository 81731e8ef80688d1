//! The names and labels that a file's source uses. Finding them means reading the file again, so
//! those of the files asked about last are kept for all threads.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::{Program, Result};
use crate::fortran::layout::UnitLayout;

const MOST_FILES: usize = 100;

pub struct FileNames {
    /// Every word of the file and of those that it includes, in lower case.
    pub words: FxHashSet<String>,
    units: Vec<UnitLayout>,
}

/// By the number of the file, the latest last.
#[derive(Default)]
pub(super) struct RecentNames(Mutex<VecDeque<(usize, Arc<FileNames>)>>);

impl Program {
    /// What ASK says of the names of the file that holds UNIT, and of the layout of UNIT.
    pub fn with_names<T>(&self, unit: usize, ask: impl FnOnce(&FileNames, &UnitLayout) -> T) -> Result<T> {
        let (number, file) = (self.outline(unit)?.file, self.file_of(unit)?);
        let recent = || self.recent_names.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent().iter().rev().find(|(other, _)| *other == number).map(|(_, names)| names.clone());
        let names = match known {
            Some(names) => names,
            None => {
                let (source, resolved) = self.reopen(file)?;
                let names = Arc::new(FileNames { words: source.words().clone(), units: resolved.layouts.units });
                let mut recent = recent();
                if recent.len() == MOST_FILES {
                    recent.pop_front();
                }
                recent.push_back((number, names.clone()));
                names
            }
        };
        Ok(ask(&names, &names.units[unit - file.units.start]))
    }
}
