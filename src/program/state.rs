//! What the phases have made of each unit: its edit, its report, its dumps and its errors.

use std::sync::MutexGuard;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, File, LoopReport, Program, Result, Severity, Threaded, get, lock, put, tell};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::tree::{Id, Unit};
use crate::store::{Chain, RecordKind, Reference};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitStatus {
    Parsed,
    /// Stored again, with the tree that was parsed.
    Stored,
    Changed,
    Faulted,
}

#[derive(Default)]
pub(super) struct UnitState {
    edit: Option<Edit>,
    report: Option<Reference>,
    dumps: Vec<Chain>,
    rejected: bool,
    faulted: bool,
}

/// A stored unit, both as export needs it and exactly as the phases left it.
#[derive(Clone, Copy)]
struct Edit {
    /// `None` if it is the tree that was parsed.
    tree: Option<Chain>,
    form: Chain,
    threaded: Threaded,
}

impl Program {
    /// Keep TREE as the unit's new state, along with FORM, the caller's own picture of it. ALONE
    /// says that the change is right whatever becomes of other units. THREADED has the statements
    /// whose work the phases say that they have put on threads.
    pub fn edit(&self, unit: usize, tree: &Unit, form: &impl Serialize, alone: bool, threaded: &[Id]) -> Result<()> {
        let bytes = postcard::to_stdvec(tree)?;
        if !alone && bytes != self.store.read_chain(self.chain(unit)?)? {
            self.changed_jointly.store(true, Relaxed);
        }
        let parsed = self.trees[unit];
        let differs = bytes.len() != parsed.length || bytes != self.store.read_chain(parsed)?;
        let edit = Edit {
            tree: differs.then(|| self.store.write_chain(&bytes)).transpose()?,
            form: put(&self.store, form)?,
            threaded: match threaded {
                [] => Threaded::by_directives(&tree.body),
                ids => Threaded::among(&get::<Unit>(&self.store, parsed)?.body, ids),
            },
        };
        let old = self.state(unit)?.edit.replace(edit);
        self.free(old)
    }

    /// Put every unit back as it was parsed.
    pub fn restore(&self) -> Result<()> {
        self.changed_jointly.store(false, Relaxed);
        self.spoiled.store(false, Relaxed);
        self.states.iter().try_for_each(|state| self.free(std::mem::take(&mut *lock(state)).edit))
    }

    fn free(&self, edit: Option<Edit>) -> Result<()> {
        let mut chains = edit.into_iter().flat_map(|edit| edit.tree.into_iter().chain([edit.form]));
        Ok(chains.try_for_each(|chain| self.store.free_chain(chain))?)
    }

    pub fn status(&self, unit: usize) -> Result<UnitStatus> {
        let state = self.state(unit)?;
        Ok(match state.edit {
            _ if state.faulted => UnitStatus::Faulted,
            Some(Edit { tree: Some(_), .. }) => UnitStatus::Changed,
            Some(_) => UnitStatus::Stored,
            None => UnitStatus::Parsed,
        })
    }

    pub(super) fn is_changed_jointly(&self) -> bool {
        self.changed_jointly.load(Relaxed)
    }

    /// Whether all edits are dropped, because they stand or fall together and one unit has failed.
    pub fn has_lost_all_edits(&self) -> bool {
        self.is_changed_jointly() && self.spoiled.load(Relaxed)
    }

    fn standing_edit(&self, unit: usize) -> Result<Option<Edit>> {
        let state = self.state(unit)?;
        Ok(state.edit.filter(|_| !state.faulted && !self.has_lost_all_edits()))
    }

    /// The tree to write, if it is not the one that was parsed.
    pub fn edited_tree(&self, unit: usize) -> Result<Option<Unit>> {
        let tree = self.standing_edit(unit)?.and_then(|edit| edit.tree);
        tree.map(|tree| get(&self.store, tree)).transpose()
    }

    /// What runs on threads in the tree to write.
    pub fn threaded(&self, unit: usize) -> Result<Threaded> {
        Ok(self.standing_edit(unit)?.map(|edit| edit.threaded).unwrap_or_default())
    }

    pub fn edited_form<T: DeserializeOwned>(&self, unit: usize) -> Result<Option<T>> {
        self.state(unit)?.edit.map(|edit| get(&self.store, edit.form)).transpose()
    }

    /// The chain that holds the unit's latest tree.
    pub fn chain(&self, unit: usize) -> Result<Chain> {
        Ok(self.state(unit)?.edit.and_then(|edit| edit.tree).unwrap_or(self.trees[unit]))
    }

    pub fn set_report(&self, unit: usize, loops: &[LoopReport]) -> Result<()> {
        let record = self.store.create_record(RecordKind::Report, &postcard::to_stdvec(loops)?)?;
        self.state(unit)?.report = Some(record);
        Ok(())
    }

    pub fn report(&self, unit: usize) -> Result<Vec<LoopReport>> {
        let Some(record) = self.state(unit)?.report else { return Ok(Vec::new()) };
        Ok(postcard::from_bytes(&self.store.resolve_record(record)?.value)?)
    }

    pub fn add_dump(&self, unit: usize, text: &str) -> Result<()> {
        self.state(unit)?.dumps.push(put(&self.store, &text.trim_end())?);
        if self.messages.is_immediate() {
            self.tell_dumps()?;
        }
        Ok(())
    }

    /// Print the dumps not yet told, in order of unit.
    pub fn tell_dumps(&self) -> Result<()> {
        for dump in self.states.iter().flat_map(|state| std::mem::take(&mut lock(state).dumps)) {
            tell(get::<String>(&self.store, dump)?);
            self.store.free_chain(dump)?;
        }
        Ok(())
    }

    /// Add a message about a line of the unit. An error keeps the unit's file from being written,
    /// and a fault keeps the unit from being changed.
    pub fn remark(&self, severity: Severity, unit: usize, line: u32, message: &str) -> Result<()> {
        self.messages.add(severity, Diagnostic::new(self.file_of(unit)?.path.name(), line, 0, message));
        self.spoiled.fetch_or(severity != Severity::Warning, Relaxed);
        let mut state = self.state(unit)?;
        state.rejected |= severity == Severity::Error;
        state.faulted |= severity == Severity::Fault;
        Ok(())
    }

    pub fn is_rejected(&self, file: &File) -> bool {
        self.states[file.units.clone()].iter().any(|state| lock(state).rejected)
    }

    fn state(&self, unit: usize) -> Result<MutexGuard<'_, UnitState>> {
        Ok(lock(self.states.get(unit).ok_or(Error::NoUnit(unit))?))
    }
}
