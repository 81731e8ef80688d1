//! Reading, printing and exporting Fortran.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::thread::LocalKey;

use super::programs::{Handle, Name, UnitForm};
use super::tree::{Form, Fragment};
use crate::fortran::layout::UnitLayout;
use crate::fortran::source::{Lines, Options, SourceFile, SourceForm};
use crate::fortran::tree::{Id, Unit, UnitAttribute};
use crate::fortran::{export, flags, print, resolve};
use crate::lisp::printer::brief;
use crate::lisp::{
    Error, FromLisp, Result, Value, ValueExt, Values, call_global, list, primitive, symbol, symbol_name,
};
use crate::program::{Destination, File, Program, Settings, Severity, tell};

/// One value, or a list of them.
struct OneOrMore<T>(Vec<T>);

impl<T: for<'a> FromLisp<'a>> FromLisp<'_> for OneOrMore<T> {
    fn expected() -> String {
        format!("{} or a list of them", T::expected())
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        T::from_lisp(value).map(|one| vec![one]).or_else(|| Vec::from_lisp(value)).map(OneOrMore)
    }
}

primitive! {
    /// Load PATH, a file, a folder or a list of them, as one program, and return its units.
    /// OPTIONS are :include-dirs, :defines and :libraries, each a string or a list of them, :form,
    /// which is fixed or free, :line-length, and :fflags, a string of compiler flags.
    /// Warnings go to standard error.
    ///
    /// (map unit-name (fortran_front_end "examples/relax.f90")) => (relax)
    "fortran_front_end" => fn(path: OneOrMore<String>, options: Values) -> Result<Vec<Value>> {
        front_end(path, options)
    }

    /// Another name for fortran_front_end.
    ///
    /// (length (fortran-front-end "examples/relax.f90")) => 1
    "fortran-front-end" => fn(path: OneOrMore<String>, options: Values) -> Result<Vec<Value>> {
        front_end(path, options)
    }

    /// Splice the changes in UNITS, a unit or a list of them, into the text of their files. Return
    /// that text or, given PATH, write it there: to a file, or to a folder that mirrors the inputs.
    /// An input is never overwritten. It is an error if a change cannot be exported, or leaves a
    /// name undeclared or a call that does not fit.
    ///
    /// (equal? (export-fortran (fortran_front_end "examples/relax.f90")) (read-file "examples/relax.f90")) => t
    "export-fortran" => fn(units: OneOrMore<UnitForm>, path: Option<&str>) -> Result<Option<String>> {
        trees_by_index(&units.0)?;
        let checked = call_global("exportable-units", &[&list(units.0.into_iter().map(|unit| unit.form))])?;
        export(&Vec::from_lisp(&checked).unwrap_or_default(), path.map(Path::new))
    }

    /// Return NODE, an expression, statement, block or unit, as free-form Fortran.
    ///
    /// (fortran-text '(element a (var i) (+ (var j) 1))) => "a(i,j+1)"
    "fortran-text" => fn(node: &Value) -> Result<String> {
        Ok(match Fragment::from_form(node)? {
            Fragment::Unit(unit) => print::unit(&unit),
            Fragment::Block(block) => print::block(&block),
            Fragment::Expression(expression) => print::expression(&expression),
        })
    }

    /// Return the expression written in TEXT, with its names resolved in UNIT.
    ///
    /// (parse-expression (read-unit "examples/relax.f90" 'relax) "u(i, 1)") => (element u (var i) 1)
    "parse-expression" => fn(unit: &Value, text: &str) -> Result<Value> {
        Ok(resolve::parse_expression(text, &Unit::from_form(unit)?).map_err(Error::new)?.to_form())
    }

    /// Whether NAME, in any case, is visible in UNIT, is a macro, or occurs in the text of its file
    /// or of what that includes. If not, a new variable may have it.
    "name-taken?" => fn(unit: UnitForm, name: Name) -> Result<bool> {
        Ok(unit.program.with_names(unit.index, |file, layout| file.words.contains(&name.0) || layout.sees(&name.0))?)
    }

    /// Whether NAME is visible in the source of UNIT: declared or used in it, in a host, or in a
    /// module that one of them uses. The names of constructs, entries, units and modules count too.
    "name-declared?" => fn(unit: UnitForm, name: Name) -> Result<bool> {
        if resolve::FUNCTION_NAMES.contains(name.0.as_str()) {
            return Ok(unit.program.outline(unit.index)?.hidden_intrinsics.contains(&name.0));
        }
        with_layout(&unit, |layout| layout.sees(&name.0))
    }

    /// Whether the BLOCK of UNIT whose statement has the id BLOCK gives the bare NAME a meaning of its
    /// own, by a declaration or a USE. With a module that was not given, it may do so for any name.
    "block-declares?" => fn(unit: UnitForm, block: i64, name: Name) -> Result<bool> {
        with_layout(&unit, |layout| layout.block_declares(Id(block), &name.0))
    }

    /// Whether the flags that UNIT is built with would make a new local of BYTES bytes static, so that
    /// threads which call UNIT would share it. BYTES is nil when it is not known.
    "new-local-static?" => fn(unit: UnitForm, bytes: Option<i64>) -> Result<bool> {
        let limit = unit.program.settings.options_for(&unit.program.file_of(unit.index)?.path).dialect.static_above();
        let is_recursive = unit.program.outline(unit.index)?.attributes.contains(&UnitAttribute::Recursive);
        Ok(!is_recursive && limit.is_some_and(|limit| bytes.is_none_or(|bytes| bytes > limit)))
    }

    /// Return a property list of all that a tree can hold: the heads of :statements, :expressions,
    /// :storages and :types, and the :attributes, :unit-attributes, :classes and :traits.
    "tree-kinds" => fn() -> Result<Value> {
        Ok(named_lists(super::tree::kinds()))
    }

    /// Return the names of the intrinsic :functions and :subroutines, those of intrinsic modules too.
    /// An INTRINSIC statement, or a rename in a USE, can give a node any other name.
    "intrinsic-names" => fn() -> Result<Value> {
        Ok(named_lists([":functions", ":subroutines"].into_iter().zip(resolve::intrinsic_names())))
    }

    /// Whether a statement in the source of UNIT has LABEL.
    "label-taken?" => fn(unit: UnitForm, label: u32) -> Result<bool> {
        with_layout(&unit, |layout| layout.labels.binary_search(&label).is_ok())
    }

    /// Return nil if UNIT is a well-formed tree, and otherwise a message that names the bad node.
    ///
    /// (tree-problem 3) => "malformed form: expected a unit, got 3"
    "tree-problem" => fn(unit: &Value) -> Result<Option<String>> {
        Ok(Unit::from_form(unit).err().map(|problem| problem.to_string()))
    }

    /// Whether `export-fortran` would only add lines that start with !$ to the file of UNIT.
    "adds-only-comments?" => fn(unit: UnitForm) -> Result<bool> {
        let parsed = cached(&PARSED, &unit, |program, file| Ok(program.reopen(file)?))?;
        let position = unit.index - unit.program.file_of(unit.index)?.units.start;
        Ok(export::adds_only_comments(&parsed.0, &parsed.1, position, &unit.tree()?))
    }

    /// Return the text of line LINE of UNIT's file, or nil if it has no such line.
    ///
    /// (source-line (read-unit "examples/relax.f90" 'relax) 2) => "program relax"
    "source-line" => fn(unit: UnitForm, line: usize) -> Result<Option<String>> {
        let text = cached(&TEXT, &unit, |program, file| {
            let bytes = program.text(file)?;
            Ok((Lines::new(&bytes), bytes))
        })?;
        let (lines, bytes) = &*text;
        let index = line.checked_sub(1).filter(|&index| index < lines.count());
        Ok(index.map(|index| String::from_utf8_lossy(&bytes[lines.range(index)]).into()))
    }
}

fn named_lists(lists: impl IntoIterator<Item = (&'static str, Vec<&'static str>)>) -> Value {
    list(lists.into_iter().flat_map(|(key, names)| [symbol(key), list(names.into_iter().map(symbol))]))
}

/// Something derived from the file last asked about, under the numbers of its program and itself.
pub(super) type Cache<T> = RefCell<Option<((usize, usize), Rc<T>)>>;

thread_local! {
    static PARSED: Cache<(SourceFile, resolve::Resolved)> = const { RefCell::new(None) };
    static TEXT: Cache<(Lines, Vec<u8>)> = const { RefCell::new(None) };
}

pub(super) fn cached<T>(
    cache: &'static LocalKey<Cache<T>>,
    unit: &UnitForm,
    derive: impl FnOnce(&Program, &File) -> Result<T>,
) -> Result<Rc<T>> {
    let key = (unit.program.number, unit.program.outline(unit.index)?.file);
    let value = match cache.take() {
        Some((held, value)) if held == key => value,
        _ => Rc::new(derive(&unit.program, unit.program.file_of(unit.index)?)?),
    };
    cache.set(Some((key, value.clone())));
    Ok(value)
}

fn with_layout(unit: &UnitForm, ask: impl FnOnce(&UnitLayout) -> bool) -> Result<bool> {
    Ok(unit.program.with_names(unit.index, |_, layout| ask(layout))?)
}

fn front_end(paths: OneOrMore<String>, options: Values) -> Result<Vec<Value>> {
    let program = Program::load(&to_paths(paths), settings(options)?)?;
    let (warnings, errors): (Vec<_>, Vec<_>) =
        program.messages.take().into_iter().partition(|message| message.severity == Severity::Warning);
    warnings.into_iter().for_each(tell);
    if !errors.is_empty() {
        let lines: Vec<String> = errors.iter().map(|error| error.diagnostic.to_string()).collect();
        return Err(Error::verbatim(lines.join("\n")));
    }
    registered_units(program)
}

/// Keep PROGRAM, and return the units of its own files.
pub(super) fn registered_units(program: Program) -> Result<Vec<Value>> {
    program.messages.tell_immediately();
    let (number, program) = program.register();
    let program = Handle { number, program };
    let own_units = program.files()[program.own_files()].iter().flat_map(|file| file.units.clone());
    own_units.map(|index| program.unit_form(index)).collect()
}

fn to_paths(names: OneOrMore<String>) -> Vec<PathBuf> {
    names.0.into_iter().map(PathBuf::from).collect()
}

/// The VALUE of the keyword option KEY.
pub(super) fn option<'a, T: FromLisp<'a>>(key: &Value, value: &'a Value) -> Result<T> {
    T::from_lisp(value)
        .ok_or_else(|| Error::new(format!("{} must be {}, got {}", brief(key), T::expected(), brief(value))))
}

fn settings(options: Values) -> Result<Settings> {
    let (mut source, mut libraries) = (Options::default(), Vec::new());
    let mut flags = String::new();
    for pair in options.chunks(2) {
        let &[key, value] = pair else { return Err(Error::new(format!("{} has no value", brief(pair[0])))) };
        match symbol_name(key) {
            Some(":form" | ":line-length" | ":fflags") if value.is_nil() => {}
            Some(":include-dirs") => source.include_dirs = to_paths(option(key, value)?),
            Some(":defines") => source.defines = option::<OneOrMore<String>>(key, value)?.0,
            Some(":libraries") => libraries = to_paths(option(key, value)?),
            Some(":line-length") => source.line_length = Some(option(key, value)?),
            Some(":fflags") => flags = option(key, value)?,
            Some(":form") => {
                source.form = Some(match option::<Name>(key, value)?.0.as_str() {
                    "fixed" => SourceForm::Fixed,
                    "free" => SourceForm::Free,
                    other => return Err(Error::new(format!(":form must be fixed or free, got {other}"))),
                });
            }
            _ => {
                let known = ":include-dirs, :defines, :libraries, :form, :line-length and :fflags";
                return Err(Error::new(format!("unknown option {}; the options are {known}", brief(key))));
            }
        }
    }
    Ok(Settings { given: source, flags: flags::split(&flags), libraries, ..Settings::default() })
}

fn export(units: &[UnitForm], path: Option<&Path>) -> Result<Option<String>> {
    let program = &units.first().ok_or_else(|| Error::new("there is no unit to export"))?.program;
    let trees = trees_by_index(units)?;
    let files = trees.keys().map(|&unit| Ok(program.outline(unit)?.file)).collect::<Result<BTreeSet<_>>>()?;
    let rewrite = |file: &File| program.program.rewrite(file, |unit| Ok(trees.get(&unit).cloned()));
    let Some(path) = path else {
        let texts = files
            .iter()
            .map(|&file| Ok(String::from_utf8_lossy(rewrite(&program.files()[file])?.bytes()).into_owned()));
        return texts.collect::<Result<String>>().map(Some);
    };
    let destination = Destination::named(path, files.len() > 1);
    program.plan(files, &destination)?.write(rewrite, &AtomicBool::new(false))?;
    Ok(None)
}

/// The trees of UNITS, which must be different units of one program, and those of their companions.
pub(super) fn trees_by_index(units: &[UnitForm]) -> Result<BTreeMap<usize, Unit>> {
    let mut trees = BTreeMap::new();
    for unit in units {
        if unit.program.number != units[0].program.number {
            return Err(Error::new("the units belong to different programs"));
        }
        if trees.insert(unit.index, unit.tree()?).is_some() {
            return Err(Error::new(format!("{} is given twice", unit.program.outline(unit.index)?.key)));
        }
    }
    for companion in units.iter().flat_map(UnitForm::companions) {
        let (tree, parsed) = (companion.tree()?, companion.program.unit(companion.index)?);
        if trees.insert(companion.index, tree.clone()).is_some_and(|given| given != parsed && given != tree) {
            let hint = "call reread after a change that reaches other units";
            return Err(Error::new(format!("{} has been changed in two ways at once; {hint}", parsed.key)));
        }
    }
    Ok(trees)
}
