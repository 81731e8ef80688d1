//! Whole programs: their units, outlines, dictionary, workers and reports.

use std::ops::Deref;
use std::sync::Arc;

use super::tree::Form;
use crate::fortran::tree::{Id, Unit};
use crate::lisp::{Datum, Error, FromLisp, Function, IntoLisp, List, ListExt, NIL, Rest, Result, Value, ValueExt};
use crate::lisp::{GlobalName, list, primitive, symbol, symbol_name};
use crate::program::{self, LoopReport, Program, Severity, UnitStatus, contain, workers};
use crate::store::RecordKind;

/// A program, which Lisp knows by a number that means the same on every thread.
pub(super) struct Handle {
    pub number: usize,
    pub program: Arc<Program>,
}

impl Deref for Handle {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}

impl FromLisp<'_> for Handle {
    fn expected() -> String {
        "a program, which is the :program of a unit".into()
    }

    fn from_lisp(value: &Value) -> Option<Handle> {
        let number = usize::from_lisp(value)?;
        Some(Handle { number, program: program::registered(number)? })
    }
}

impl Handle {
    /// The unit as parsed, with the keys that lead back here.
    pub fn unit_form(&self, index: usize) -> Result<Value> {
        let unit = self.unit(index)?;
        let dormant = program::dormant_names(&unit);
        let in_order = unit.symbols.iter().filter(|entry| dormant.contains(&entry.name));
        let extra =
            (!dormant.is_empty()).then(|| [symbol(":dormant"), list(in_order.map(|entry| symbol(&entry.name)))]);
        Ok(self.housed(&unit, index, extra.into_iter().flatten()))
    }

    fn housed(&self, unit: &Unit, index: usize, extra: impl Iterator<Item = Value>) -> Value {
        let home = [symbol(":program"), self.number.into_lisp(), symbol(":index"), index.into_lisp()];
        list(unit.to_form().as_list().into_iter().flat_map(ListExt::items).chain(home).chain(extra))
    }
}

/// A unit's form, with the program that it belongs to.
pub(super) struct UnitForm {
    pub form: Value,
    pub program: Handle,
    pub index: usize,
}

impl FromLisp<'_> for UnitForm {
    fn expected() -> String {
        "a unit with its :program and :index".into()
    }

    fn from_lisp(value: &Value) -> Option<UnitForm> {
        let plist = value.as_list().filter(|form| symbol_name(&form.first()) == Some("unit"))?.cdr();
        let program = Handle::from_lisp(&getf(&plist, ":program"))?;
        let index = usize::from_lisp(&getf(&plist, ":index")).filter(|&index| index < program.size())?;
        Some(UnitForm { form: value.clone(), program, index })
    }
}

impl UnitForm {
    pub fn tree(&self) -> Result<Unit> {
        Ok(Unit::from_form(&self.form)?)
    }

    /// The other units that had to change with it.
    pub fn companions(&self) -> Vec<UnitForm> {
        let listed = self.form.as_list().map_or(NIL, |form| getf(&form.cdr(), ":companions"));
        Vec::from_lisp(&listed).unwrap_or_default()
    }

    /// The statements that `record-action` has been told are threaded.
    fn threaded_ids(&self) -> Vec<Id> {
        let actions = self.form.as_list().map_or(NIL, |form| getf(&form.cdr(), ":actions"));
        let id = |action: &Vec<Value>| match action.as_slice() {
            [id, _, threaded] if bool::from_lisp(threaded)? => i64::from_lisp(id).map(Id),
            _ => None,
        };
        Vec::<Vec<Value>>::from_lisp(&actions).unwrap_or_default().iter().filter_map(id).collect()
    }
}

/// A name given as a symbol or a string, in any case.
pub(super) struct Name(pub String);

impl FromLisp<'_> for Name {
    fn expected() -> String {
        "a symbol or a string".into()
    }

    fn from_lisp(value: &Value) -> Option<Name> {
        Some(Name(symbol_name(value).or(<&str>::from_lisp(value))?.to_ascii_lowercase()))
    }
}

pub(super) fn getf(plist: &List, key: &str) -> Value {
    super::tree::after_key(plist, key).map_or(NIL, |rest| rest.first())
}

pub(super) fn plist<const N: usize>(entries: [(&str, Value); N]) -> Value {
    list(entries.into_iter().flat_map(|(key, value)| [symbol(key), value]))
}

fn names(names: &[String]) -> Value {
    list(names.iter().map(|name| symbol(name)))
}

primitive! {
    /// Return the number of units in PROGRAM, which are numbered from 0.
    "program-size" => fn(program: Handle) -> Result<usize> {
        Ok(program.size())
    }

    /// Return unit INDEX of PROGRAM for analysis alone: without what its :dormant key would list.
    "program-lean-unit" => fn(program: Handle, index: usize) -> Result<Value> {
        Ok(program.housed(&program::lean(program.unit(index)?), index, std::iter::empty()))
    }

    /// Return unit INDEX of PROGRAM as it was parsed.
    "program-unit" => fn(program: Handle, index: usize) -> Result<Value> {
        program.unit_form(index)
    }

    /// Return unit INDEX of PROGRAM as it was last stored, or else as it was parsed.
    "program-current-unit" => fn(program: Handle, index: usize) -> Result<Value> {
        match program.edited_form::<Datum>(index)? {
            Some(form) => form.to_value(),
            None => program.unit_form(index),
        }
    }

    /// Make UNIT the current state of that unit of its program, which is what a command writes.
    /// Unless ALONE is true, the change is taken to be right only along with those to other units,
    /// so that a fault in any unit undoes them all.
    "program-store-unit!" => fn(unit: UnitForm, alone: Option<bool>) -> Result<()> {
        if let Some(other) = unit.companions().first() {
            let other = &unit.program.outline(other.index)?.key;
            let hint = "make it outside any phase, and call reread";
            return Err(Error::verbatim(format!("this change reaches {other} too; {hint}")));
        }
        let form = Datum::from_value(&unit.form)?;
        Ok(unit.program.edit(unit.index, &unit.tree()?, &form, alone == Some(true), &unit.threaded_ids())?)
    }

    /// Return the state of unit INDEX of PROGRAM: parsed, stored (with the same tree), changed or
    /// faulted.
    "program-unit-status" => fn(program: Handle, index: usize) -> Result<Value> {
        Ok(symbol(match program.status(index)? {
            UnitStatus::Parsed => "parsed",
            UnitStatus::Stored => "stored",
            UnitStatus::Changed => "changed",
            UnitStatus::Faulted => "faulted",
        }))
    }

    /// Put every unit of PROGRAM back as it was parsed.
    "program-restore!" => fn(program: Handle) -> Result<()> {
        Ok(program.restore()?)
    }

    /// Return the indices of the units of PROGRAM that define the procedure or entry KEY.
    "program-definitions" => fn(program: Handle, key: Name) -> Result<Vec<usize>> {
        Ok(program.definitions(&key.0)?)
    }

    /// Return a property list about unit INDEX of PROGRAM, without loading its tree: :key :kind
    /// :name :file :line :host :attributes :library :loops :commons, and from the call graph
    /// :callees :callers :unresolved :escapes :component :recursive :wave.
    "program-outline" => fn(program: Handle, index: usize) -> Result<Value> {
        let (outline, calls, file) = (program.outline(index)?, program.calls(index)?, program.file_of(index)?);
        let indices = |units: &[usize]| units.to_vec().into_lisp();
        Ok(plist([
            (":key", symbol(&outline.key)),
            (":kind", outline.kind.to_form()),
            (":name", symbol(&outline.name)),
            (":file", file.path.name().into_lisp()),
            (":line", outline.line.into_lisp()),
            (":host", outline.host.as_deref().map(symbol).into_lisp()),
            (":attributes", outline.attributes.to_form()),
            (":library", file.library.into_lisp()),
            (":loops", outline.loops.into_lisp()),
            (":commons", names(&outline.commons)),
            (":callees", indices(&calls.callees)),
            (":callers", indices(&calls.callers)),
            (":unresolved", names(&calls.unresolved)),
            (":escapes", calls.escapes.into_lisp()),
            (":component", indices(&calls.component)),
            (":recursive", calls.recursive.into_lisp()),
            (":wave", calls.wave.into_lisp()),
        ]))
    }

    /// Return the keys that PROGRAM calls and that a C file beside its sources defines, if that C code
    /// can reach nothing of PROGRAM but what it is passed.
    "program-c-routines" => fn(program: Handle) -> Result<Vec<Value>> {
        Ok(program.c_routines().iter().map(|key| symbol(key)).collect())
    }

    /// Return what the user must do if the module NAME of PROGRAM was given but cannot be used, or else nil.
    "program-module-trouble" => fn(program: Handle, name: Name) -> Result<Option<String>> {
        Ok(program.unusable_modules.get(&name.0).cloned())
    }

    /// Whether every file of PROGRAM loaded, no module is missing, and it has one main program.
    "program-complete?" => fn(program: Handle) -> Result<bool> {
        Ok(program.is_complete())
    }

    /// Return the value under KEY in PROGRAM's dictionary, or DEFAULT.
    "dictionary-ref" => fn(program: Handle, key: Datum, default: Option<Value>) -> Result<Value> {
        match program.store.look_up(RecordKind::Summary, &postcard::to_stdvec(&key)?)? {
            Some(bytes) => from_bytes(&bytes),
            None => Ok(default.unwrap_or(NIL)),
        }
    }

    /// Put VALUE under KEY in PROGRAM's dictionary, which all workers share, unless a value is
    /// there already. Both are plain data.
    "dictionary-put!" => fn(program: Handle, key: Datum, value: &Value) -> Result<()> {
        program.store.define(RecordKind::Summary, &postcard::to_stdvec(&key)?, &to_bytes(value)?)?;
        Ok(())
    }

    /// Call FUNCTION, a global function or its name, with PROGRAM, an index and ARGUMENTS, for each of
    /// INDICES, on the worker threads if there are any. Return the results in order. Arguments and
    /// results are plain data. A call that fails is reported as an internal fault and gives nil.
    "program-map" => fn(program: Handle, function: &Value, indices: Vec<usize>, arguments: Rest<Value>) -> Result<Vec<Value>> {
        workers::map(&program.program, program.number, &GlobalName::of_function(function)?, indices, &arguments.0)
    }

    /// Make LOOPS, a property list for each loop, the report on unit INDEX of PROGRAM.
    "program-report!" => fn(program: Handle, index: usize, loops: &Value) -> Result<()> {
        Ok(program.set_report(index, &Vec::<LoopReport>::from_form(loops)?)?)
    }

    /// Return the loops last reported for unit INDEX of PROGRAM, with their names as strings.
    "program-report" => fn(program: Handle, index: usize) -> Result<Value> {
        Ok(program.report(index)?.to_form())
    }

    /// Warn about LINE of unit INDEX of PROGRAM.
    "program-warn!" => fn(program: Handle, index: usize, line: u32, message: &str) -> Result<()> {
        Ok(program.remark(Severity::Warning, index, line, message)?)
    }

    /// Report bad input at LINE of unit INDEX of PROGRAM. Its file is not written, and the exit
    /// status is 1.
    "program-error!" => fn(program: Handle, index: usize, line: u32, message: &str) -> Result<()> {
        Ok(program.remark(Severity::Error, index, line, message)?)
    }

    /// Report an internal fault on unit INDEX of PROGRAM, which is then written unchanged. The
    /// exit status is 1.
    "program-fault!" => fn(program: Handle, index: usize, message: &str) -> Result<()> {
        Ok(program.remark(Severity::Fault, index, program.outline(index)?.line, message)?)
    }

    /// Add TEXT to the dumps of unit INDEX of PROGRAM, which go to standard error in order of unit.
    "program-dump!" => fn(program: Handle, index: usize, text: &str) -> Result<()> {
        Ok(program.add_dump(index, text)?)
    }

    /// Call THUNK, and add the time that it takes to the account NAME of PROGRAM. A panic in a
    /// primitive becomes an error here.
    "call-timed" => fn(program: Handle, name: Name, thunk: Function) -> Result<Value> {
        program.timings.measure(&name.0, || contain(|| thunk.call(&[]))).map_err(Error::verbatim)?
    }
}

pub(super) fn to_bytes(value: &Value) -> Result<Vec<u8>> {
    Ok(postcard::to_stdvec(&Datum::from_value(value)?)?)
}

pub(super) fn from_bytes(bytes: &[u8]) -> Result<Value> {
    match postcard::take_from_bytes::<Datum>(bytes) {
        Ok((datum, [])) => datum.to_value(),
        _ => Err(Error::new("these bytes do not hold a Lisp value")),
    }
}
