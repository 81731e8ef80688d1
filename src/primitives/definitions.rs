//! The definitions that the executor needs beside the trees.

use super::fortran::trees_by_index;
use super::programs::{Handle, UnitForm, plist};
use super::tree::Form;
use crate::fortran::resolve::{DefinedType, Definitions, Modules, definitions};
use crate::fortran::tree::{Name, Unit};
use crate::lisp::{IntoLisp, NIL, Result, Value, list, primitive, symbol};

primitive! {
    /// Return a property list for each unit of PROGRAM, as it is with the units CHANGED exported:
    /// its :types, :type-names, :operators, :procedure-pointers, :initial-values and :constants, and
    /// the :unit whose symbols they speak of.
    "unit-definitions" => fn(program: Handle, changed: Vec<UnitForm>) -> Result<Vec<Value>> {
        let trees = trees_by_index(&changed)?;
        let files: Vec<_> = program.files().iter().map(|file| program.parse_with(file, &trees)).collect::<Result<_, _>>()?;
        let (modules, mut forms) = (Modules::new(&files), Vec::new());
        for file in &files {
            forms.extend(definitions(file, &modules)?.iter().map(|(unit, found)| definitions_form(unit, found)));
        }
        Ok(forms)
    }
}

fn definitions_form(unit: &Unit, found: &Definitions) -> Value {
    let constants = found.constants.iter().map(|(name, origin)| {
        list([symbol(name), symbol(&origin.owner), symbol(&origin.name), origin.length.into_lisp()])
    });
    plist([
        (":unit", unit.to_form()),
        (":types", list(found.types.iter().map(type_form))),
        (":type-names", list(found.type_names.iter().map(|(name, key)| list([symbol(name), symbol(key)])))),
        (":operators", list(found.operators.iter().map(Form::to_form))),
        (
            ":initial-values",
            list(found.initial_values.iter().map(|(name, value)| list([symbol(name), value.to_form()]))),
        ),
        (":procedure-pointers", list(found.procedure_pointers.iter().map(|name| symbol(name)))),
        (":constants", list(constants)),
    ])
}

fn type_form(defined: &DefinedType) -> Value {
    let components = defined
        .components
        .iter()
        .map(|(entry, value)| list([entry.to_form(), value.as_ref().map_or(NIL, Form::to_form)]));
    let generic =
        |(name, specifics): &(Name, Vec<Name>)| list([name].into_iter().chain(specifics).map(|name| symbol(name)));
    plist([
        (":key", symbol(&defined.key)),
        (":parent", defined.parent.as_deref().map_or(NIL, symbol)),
        (":components", list(components)),
        (":bindings", list(defined.bindings.iter().map(Form::to_form))),
        (":generics", list(defined.generics.iter().map(generic))),
        (":finalized", defined.has_finalizer.into_lisp()),
        (":incomplete", defined.is_incomplete.into_lisp()),
    ])
}
