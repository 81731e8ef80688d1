//! The symbols of a compiled module, in gfortran's own terms.

use super::items::Item;
use super::numbers;
use crate::fortran::tree::Name;

/// By which entries refer to each other; 0 is none.
pub type Number = i64;

#[derive(Debug)]
pub struct Entry {
    pub declared: Declared,
    /// The module that declares it, or "" for a dummy.
    pub module: Name,
    /// Its name in C, if it has one.
    pub label: Name,
    pub components: Vec<Declared>,
    pub next_in_common: Number,
    pub dummies: Vec<Number>,
    pub result: Number,
    pub value: Option<Constant>,
    /// It is a type with bindings or final procedures.
    pub has_procedures: bool,
}

/// What a symbol and a component both have.
#[derive(Debug)]
pub struct Declared {
    pub name: Name,
    /// Such as VARIABLE, PARAMETER, PROCEDURE or DERIVED.
    pub flavor: String,
    pub intent: String,
    pub has_interface: bool,
    /// It is a type whose first component is its parent.
    pub extends: bool,
    pub attributes: Vec<String>,
    /// Such as REAL, DERIVED or CLASS.
    pub base: String,
    /// For a derived type, the number of its entry.
    pub kind: Number,
    /// The procedure whose interface it has.
    pub model: Number,
    /// `None` when that is assumed or deferred.
    pub length: Option<Constant>,
    pub has_deferred_length: bool,
    pub bounds: Option<Bounds>,
    /// It is a component with a default value.
    pub is_initialized: bool,
}

#[derive(Debug)]
pub struct Bounds {
    /// Such as EXPLICIT, DEFERRED or ASSUMED_SIZE.
    pub form: String,
    pub dimensions: Vec<[Option<Constant>; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub enum Constant {
    Integer(i64),
    /// Any other expression.
    Unknown,
}

impl Entry {
    pub(super) fn numbered(items: &[Item]) -> Option<(Number, Entry)> {
        let [number, name, module, label, _, body] = items else { return None };
        let [attributes, components, rest @ ..] = body.list()? else { return None };
        // A type with components says here whether they are private.
        let rest = &rest[usize::from(rest.first()?.word().is_some())..];
        let [data_type, _, next_in_common, dummies, rest @ ..] = rest else { return None };
        let is_constant = attributes.list()?.first()?.word()? == "PARAMETER";
        let (value, rest) = rest.split_at_checked(usize::from(is_constant))?;
        let [bounds, result, rest @ ..] = rest else { return None };
        let procedures = rest.iter().find_map(Item::list)?;
        let entry = Entry {
            declared: Declared::of(name, attributes, data_type, bounds)?,
            module: module.text()?.to_owned(),
            label: label.text()?.to_owned(),
            components: components.list()?.iter().map(Declared::component).collect::<Option<_>>()?,
            next_in_common: next_in_common.number()?,
            dummies: numbers(dummies.list()?)?,
            result: result.number()?,
            value: value.first().and_then(Constant::of),
            has_procedures: procedures.iter().any(|kind| kind.list().is_none_or(|listed| !listed.is_empty())),
        };
        Some((number.number()?, entry))
    }
}

impl Declared {
    fn of(name: &Item, attributes: &Item, data_type: &Item, bounds: &Item) -> Option<Declared> {
        let [flavor, intent, _, interface, _, _, extension, attributes @ ..] = attributes.list()? else { return None };
        let [base, kind, model, _, _, _, length, further @ ..] = data_type.list()? else { return None };
        Some(Declared {
            name: name.text()?.to_owned(),
            flavor: flavor.word()?.to_owned(),
            intent: intent.word()?.to_owned(),
            has_interface: interface.word()? != "UNKNOWN",
            extends: extension.number()? > 0,
            attributes: attributes.iter().map(|each| each.word().map(String::from)).collect::<Option<_>>()?,
            base: base.word()?.to_owned(),
            kind: kind.number()?,
            model: model.number()?,
            length: length.list()?.first().and_then(Constant::of),
            has_deferred_length: further.iter().any(|each| each.word() == Some("DEFERRED_CL")),
            bounds: if bounds.list()?.is_empty() { None } else { Some(Bounds::of(bounds)?) },
            is_initialized: false,
        })
    }

    fn component(item: &Item) -> Option<Declared> {
        let [_, name, data_type, bounds, _, _, attributes, _, rest @ ..] = item.list()? else { return None };
        let declared = Declared::of(name, attributes, data_type, bounds)?;
        let has_value = rest.first().and_then(Item::list).is_some_and(|value| !value.is_empty());
        Some(Declared { is_initialized: has_value && !declared.has("ALLOCATABLE"), ..declared })
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|each| each == attribute)
    }
}

impl Bounds {
    fn of(item: &Item) -> Option<Bounds> {
        let [rank, _, form, ends @ ..] = item.list()? else { return None };
        let dimensions = ends.chunks_exact(2).take(rank.number()?.try_into().unwrap_or(0));
        let dimensions = dimensions.map(|ends| [Constant::of(&ends[0]), Constant::of(&ends[1])]).collect();
        Some(Bounds { form: form.word()?.to_owned(), dimensions })
    }
}

impl Constant {
    /// `None` if no expression stands there.
    fn of(item: &Item) -> Option<Constant> {
        let [form, data_type, _, value, ..] = item.list()? else {
            return (!item.list()?.is_empty()).then_some(Constant::Unknown);
        };
        let is_integer = form.word() == Some("CONSTANT") && data_type.list()?.first()?.word() == Some("INTEGER");
        let value = value.text().filter(|_| is_integer).and_then(|digits| digits.parse().ok());
        Some(value.map_or(Constant::Unknown, Constant::Integer))
    }
}
