//! What passes need to edit declarations, and to see a program as it would be written.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::fortran::{Cache, cached, registered_units, trees_by_index};
use super::programs::{Name, UnitForm};
use super::tree::Form;
use crate::fortran::export::{Graft, Piece, Site, graft, token_ranges};
use crate::fortran::parse::{ParsedFile, Part, declaration_parts};
use crate::fortran::resolve;
use crate::fortran::tree::{Id, Unit};
use crate::lisp::{Error, FromLisp, IntoLisp, Result, Value, list, primitive, symbol, symbol_name};

thread_local! {
    static PARSED: Cache<ParsedFile> = const { RefCell::new(None) };
}

primitive! {
    /// Return the parts of TEXT, which is that of a declaration with KEYWORD, as (RULE PART...) in the terms of the
    /// grammar; or nil. For the KEYWORD type-spec, TEXT is a type.
    "declaration-parts" => fn(keyword: Name, text: &str) -> Result<Option<Value>> {
        Ok(declaration_parts(&keyword.0, text).as_ref().map(part_form))
    }

    /// Return the tokens of the Fortran TEXT and the blanks between them, which join to TEXT.
    "fortran-tokens" => fn(text: &str) -> Result<Vec<String>> {
        let cuts = token_ranges(text.as_bytes()).into_iter().flat_map(|range| [range.start, range.end]);
        let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([text.len()]).filter(|&cut| text.is_char_boundary(cut)).collect();
        Ok(cuts.windows(2).filter(|pair| pair[0] < pair[1]).map(|pair| text[pair[0]..pair[1]].to_owned()).collect())
    }

    /// Return the block of statements written in TEXT, with ids of 0 and names resolved in the scope of UNIT, and the
    /// symbols that the table of UNIT lacks for them.
    "read-statements" => fn(unit: UnitForm, text: &str) -> Result<Value> {
        let (tree, program, file) = (unit.tree()?, &unit.program, unit.program.file_of(unit.index)?);
        let read = program.unit(unit.index)?;
        let parsed = if (&tree.declarations, &tree.dummies) == (&read.declarations, &read.dummies) {
            cached(&PARSED, &unit, |program, file| Ok(program.parse_with(file, &BTreeMap::new())?))?
        } else {
            Rc::new(program.parse_with(file, &[(unit.index, Unit { body: read.body, ..tree.clone() })].into())?)
        };
        let place = (&*parsed, unit.index - file.units.start);
        let (block, symbols) = resolve::parse_statements(text, &tree, place, &file.modules).map_err(Error::new)?;
        Ok(list([block.to_form(), symbols.to_form()]))
    }

    /// Return UNIT as it would be read from its exported file, if the other files stayed as they are. The result
    /// belongs to no program.
    "unit-as-written" => fn(unit: UnitForm) -> Result<Value> {
        let file = unit.program.file_of(unit.index)?;
        let parsed = unit.program.parse_with(file, &trees_by_index(std::slice::from_ref(&unit))?)?;
        let units = resolve::resolve(&parsed, &file.modules)?.units;
        let written = units.get(unit.index - file.units.start).filter(|_| units.len() == file.units.len());
        Ok(written.ok_or_else(|| Error::new("a statement now starts or ends a program unit"))?.to_form())
    }

    /// Return all the units of a new program: that of UNITS, read again with their changes.
    "program-with-units" => fn(units: Vec<UnitForm>) -> Result<Vec<Value>> {
        let (program, trees) = (&units.first().ok_or_else(|| Error::new("there is no unit"))?.program, trees_by_index(&units)?);
        registered_units(program.revised(|file| program.text_with(file, &trees))?)
    }

    /// Return all the units of a new program: that of UNIT as it was read, with GRAFTS, each (SITE PIECE...). SITE is
    /// before, after or inside UNIT, or (FIRST LAST) for the place of the statements from one id to another. A PIECE
    /// is free-form text, or (FIRST LAST) for the lines of those statements.
    "program-with-text" => fn(unit: UnitForm, grafts: Vec<Vec<Value>>) -> Result<Vec<Value>> {
        let grafts = grafts.iter().map(|form| graft_of(form)).collect::<Option<Vec<_>>>().ok_or_else(|| Error::new("a graft is malformed"))?;
        let (program, own) = (&unit.program, unit.program.file_of(unit.index)?);
        let (source, resolved) = program.reopen(own)?;
        let bytes = graft(&source, &resolved, unit.index - own.units.start, &grafts)?;
        registered_units(program.revised(|file| if file.units == own.units { Ok(bytes.clone()) } else { program.text(file) })?)
    }
}

fn part_form(part: &Part) -> Value {
    match part {
        Part::Rule(rule, parts) => list([symbol(rule)].into_iter().chain(parts.iter().map(part_form))),
        Part::Name(name) => symbol(name),
        Part::Text(text) => text.clone().into_lisp(),
        Part::Expression(expression) => expression.to_form(),
    }
}

fn graft_of(form: &[Value]) -> Option<Graft> {
    let ids = |value: &Value| <(i64, i64)>::from_lisp(value).map(|(first, last)| (Id(first), Id(last)));
    let (site, pieces) = form.split_first()?;
    let site = match symbol_name(site) {
        Some("before") => Site::Before,
        Some("after") => Site::After,
        Some("inside") => Site::Inside,
        _ => ids(site).map(|(first, last)| Site::Instead(first, last))?,
    };
    let piece = |value| {
        String::from_lisp(value).map(Piece::Text).or_else(|| ids(value).map(|(first, last)| Piece::Lines(first, last)))
    };
    Some(Graft { site, pieces: pieces.iter().map(piece).collect::<Option<_>>()? })
}
