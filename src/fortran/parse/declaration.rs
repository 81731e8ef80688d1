//! Specification statements, one at a time. None means not understood.

use super::expression::{arguments, binary_operator, generic_name, optional_arguments, optional_expression, primary};
use super::grammar::{Children, Pair, Rule};
use super::header;
use super::statement::Declared;
use super::syntax::{Declaration, Declarator, Interface, Pass, Role, Specification, TypeDefinition, TypeSpec, Use};
use crate::fortran::symbol::{Attribute, Type};
use crate::fortran::tree::{Expr, Name};

pub fn read(pair: Pair) -> Option<Declared> {
    let rule = pair.as_rule();
    let text = pair.as_str();
    let mut parts = Children::of(pair);
    Some(match rule {
        Rule::interface => {
            Declared::InterfaceBlock(Interface { generic: parts.nth(1).map(generic_spec), ..Interface::default() })
        }
        Rule::derived_type => Declared::TypeBlock(derived_type(parts)?),
        Rule::enumeration => Declared::EnumerationBlock,
        Rule::final_statement => Declared::Final(parts.names()),
        // IMPLICIT NONE (EXTERNAL) leaves implicit typing on.
        Rule::implicit_none if text.ends_with("(external)") => Declared::Complete(Specification::Inert),
        _ => Declared::Complete(specification(rule, parts)?),
    })
}

fn specification(rule: Rule, mut parts: Children) -> Option<Specification> {
    Some(match rule {
        Rule::type_declaration | Rule::procedure | Rule::parameter | Rule::enumerator => {
            Specification::Declaration(declaration(rule, parts)?)
        }
        Rule::attribute_statement => attribute_statement(parts)?,
        Rule::access => Specification::Access {
            public: parts.next()?.as_str() == "public",
            names: parts.map(generic_spec).collect(),
        },
        Rule::implicit_none => Specification::ImplicitNone,
        Rule::implicit => Specification::Implicit(parts.each(Rule::implicit_item, implicit_item)?),
        Rule::common => Specification::Common(groups(parts)?),
        Rule::namelist => Specification::Namelist(groups(parts)?),
        Rule::equivalence => Specification::Equivalence(parts.each(Rule::arguments, arguments)?),
        Rule::cray_pointer => Specification::CrayPointers(parts.each(Rule::arguments, cray_pointer)?),
        Rule::data => Specification::Declaration(data(parts)?),
        Rule::use_statement => Specification::Use(use_statement(parts)?),
        Rule::entry => Specification::Entry(header::subprogram(parts)?),
        Rule::generic => Specification::Interface(Interface {
            public: attributes(&mut parts)?.public,
            generic: Some(generic_spec(parts.next()?)),
            specifics: parts.names(),
            ..Interface::default()
        }),
        Rule::sequence => Specification::Sequence,
        _ => Specification::Inert,
    })
}

/// `operator(.eq.)` and `operator(==)` are both `operator==`.
fn generic_spec(pair: Pair) -> Name {
    let text = pair.as_str();
    match text.strip_prefix("operator(").and_then(|rest| rest.strip_suffix(')')) {
        Some(symbol) => match binary_operator(symbol) {
            Some(operator) => generic_name(operator).to_owned(),
            None => format!("operator{symbol}"),
        },
        None => text.replace("(=)", "="),
    }
}

pub fn type_spec(pair: Pair) -> Option<TypeSpec> {
    let mut parts = Children::of(pair);
    let Some(keyword) = parts.accept(Rule::type_keyword) else {
        return intrinsic_type(&mut parts);
    };
    match parts.accept(Rule::inner_type) {
        Some(inner) => inner_type(inner, keyword.as_str() == "class"),
        None => Some(TypeSpec::Derived { name: "*".to_owned(), polymorphic: true, parameters: None }),
    }
}

pub fn inner_type(pair: Pair, polymorphic: bool) -> Option<TypeSpec> {
    let mut parts = Children::of(pair);
    match parts.name() {
        Some(name) => {
            let parameters = optional_arguments(&mut parts)?.map(|list| Expr::TypeSpec(name.clone(), list));
            Some(TypeSpec::Derived { name, polymorphic, parameters })
        }
        None => intrinsic_type(&mut parts),
    }
}

fn intrinsic_type(parts: &mut Children) -> Option<TypeSpec> {
    let base = match parts.accept(Rule::intrinsic_type)?.as_str() {
        "integer" => Type::Integer(Some(4)),
        "byte" => Type::Integer(Some(1)),
        "real" => Type::Real(Some(4)),
        "doubleprecision" => Type::Real(Some(8)),
        "complex" => Type::Complex(Some(4)),
        "doublecomplex" => Type::Complex(Some(8)),
        "logical" => Type::Logical(Some(4)),
        _ => Type::Character(Some(1)),
    };
    let character = matches!(base, Type::Character(_));
    let (mut kind, mut length) = (None, None);
    match (optional_length(parts)?, &base) {
        (None, _) => {}
        (size, Type::Character(_)) => length = size,
        (Some(Expr::Integer(bytes)), Type::Complex(_)) => kind = Some(Expr::Integer(bytes / 2)),
        (size, _) => kind = size,
    }
    for (position, parameter) in optional_arguments(parts)?.into_iter().flatten().enumerate() {
        match parameter {
            Expr::Keyword(name, value) if name == "len" => length = Some(*value),
            Expr::Keyword(_, value) => kind = Some(*value),
            value if character && position == 0 => length = Some(value),
            value => kind = Some(value),
        }
    }
    Some(TypeSpec::Intrinsic { base, kind, length })
}

pub fn optional_length(parts: &mut Children) -> Option<Option<Expr>> {
    let Some(length) = parts.accept(Rule::length) else { return Some(None) };
    let value = length.into_inner().next()?;
    match value.as_rule() {
        Rule::label => Some(Some(Expr::Integer(value.as_str().parse().ok()?))),
        _ => arguments(value)?.pop().map(Some),
    }
}

fn declaration(rule: Rule, mut parts: Children) -> Option<Declaration> {
    parts.accept(Rule::module_word);
    let spelled = parts.accept(Rule::type_spec);
    let interface = parts.name();
    let mut declaration = Declaration { interface, ..attributes(&mut parts)? };
    match rule {
        Rule::type_declaration => declaration.spelling = spelled.as_ref()?.as_str().len(),
        Rule::procedure => declaration.role = Some(Role::External),
        _ => declaration.role = Some(Role::Constant),
    }
    if let Some(spelled) = spelled {
        declaration.type_spec = Some(type_spec(spelled)?);
    }
    declaration.declarators = parts.each(Rule::entity, declarator)?;
    Some(declaration)
}

fn attributes(parts: &mut Children) -> Option<Declaration> {
    let mut declaration = Declaration::default();
    while let Some(attribute) = parts.accept(Rule::attribute) {
        let mut parts = Children::of(attribute);
        add_attribute(&mut declaration, &parts.name()?, optional_arguments(&mut parts)?)?;
        declaration.cobounds.extend(cobounds(&mut parts)?);
    }
    Some(declaration)
}

fn cobounds(parts: &mut Children) -> Option<Vec<Expr>> {
    parts.accept(Rule::coshape).map_or(Some(Vec::new()), arguments)
}

fn add_attribute(declaration: &mut Declaration, word: &str, list: Option<Vec<Expr>>) -> Option<()> {
    let operand = match list.as_deref() {
        Some([Expr::Var(name), ..]) => name.clone(),
        _ => Name::new(),
    };
    let mut add = |attribute| declaration.attributes.push(attribute);
    match (word, operand.as_str()) {
        ("allocatable", _) => add(Attribute::Allocatable),
        ("pointer", _) => add(Attribute::Pointer),
        ("target", _) => add(Attribute::Target),
        ("save", _) => add(Attribute::Saved),
        ("volatile" | "asynchronous", _) => add(Attribute::Volatile),
        ("codimension", _) => add(Attribute::Coarray),
        ("intent", "in") => add(Attribute::IntentIn),
        ("intent", "out") => add(Attribute::IntentOut),
        ("intent", "inout") => add(Attribute::IntentInout),
        ("optional", _) => add(Attribute::Optional),
        ("value", _) => add(Attribute::Value),
        ("contiguous", _) => add(Attribute::Contiguous),
        ("bind", _) => add(Attribute::BindC),
        ("protected", _) => add(Attribute::Protected),
        ("dimension", _) => declaration.bounds = list,
        ("parameter", _) => declaration.role = Some(Role::Constant),
        ("external", _) => declaration.role = Some(Role::External),
        ("intrinsic", _) => declaration.role = Some(Role::Intrinsic),
        ("public" | "private", _) => declaration.public = Some(word == "public"),
        ("nopass", _) => declaration.pass = Pass::Nothing,
        ("pass", "") | ("deferred" | "kind" | "len", _) => {}
        ("pass", _) => declaration.pass = Pass::Named(operand),
        ("non_overridable", _) => declaration.non_overridable = true,
        _ => return None,
    }
    Some(())
}

fn declarator(pair: Pair) -> Option<Declarator> {
    let mut parts = Children::of(pair);
    let name = parts.name()?;
    let bounds = optional_arguments(&mut parts)?;
    let cobounds = cobounds(&mut parts)?;
    let length = optional_length(&mut parts)?;
    parts.accept(Rule::arrow);
    let value = optional_expression(&mut parts)?.or_else(|| parts.text(Rule::data_values).map(Expr::Text));
    Some(Declarator { name, bounds, length, value, cobounds })
}

fn attribute_statement(mut parts: Children) -> Option<Specification> {
    let word = parts.next()?.as_str();
    let mut declaration = Declaration::default();
    add_attribute(&mut declaration, word, optional_arguments(&mut parts)?)?;
    if parts.peek().is_none() {
        return (word == "save").then_some(Specification::SaveAll);
    }
    let entities = parts.filter(|part| part.as_rule() == Rule::entity);
    declaration.declarators = entities.map(declarator).collect::<Option<_>>()?;
    Some(Specification::Declaration(declaration))
}

fn implicit_item(pair: Pair) -> Option<(TypeSpec, Vec<(u8, u8)>)> {
    let mut parts = Children::of(pair);
    let type_spec = match parts.accept(Rule::type_spec) {
        Some(pair) => type_spec(pair)?,
        None => intrinsic_type(&mut parts)?,
    };
    let range = |pair: Pair| Some((pair.as_str().bytes().next()?, pair.as_str().bytes().last()?));
    Some((type_spec, parts.each(Rule::letter_range, range)?))
}

/// The blocks of a COMMON statement, or the groups of a NAMELIST.
fn groups(mut parts: Children) -> Option<Vec<(Name, Vec<Declarator>)>> {
    let mut groups = Vec::new();
    while parts.peek().is_some() {
        let name = parts.accept(Rule::block_name).and_then(|block| Children::of(block).name());
        groups.push((name.unwrap_or_else(|| "//".to_owned()), parts.each(Rule::member, declarator)?));
    }
    Some(groups)
}

fn cray_pointer(pair: Pair) -> Option<(Name, Declarator)> {
    let (pointer, name, bounds) = match <[Expr; 2]>::try_from(arguments(pair)?).ok()? {
        [Expr::Var(pointer), Expr::Var(name)] => (pointer, name, None),
        [Expr::Var(pointer), Expr::Element(name, bounds)] => (pointer, name, Some(bounds)),
        _ => return None,
    };
    Some((pointer, Declarator { name, bounds, ..Declarator::default() }))
}

/// DATA, as the attributes that it gives.
fn data(parts: Children) -> Option<Declaration> {
    let objects = parts.filter(|part| part.as_rule() != Rule::data_values);
    let mut objects: Vec<Expr> = objects.map(primary).collect::<Option<_>>()?;
    let (mut declarators, mut indices) = (Vec::new(), Vec::new());
    while let Some(object) = objects.pop() {
        match object {
            Expr::Var(name) | Expr::Element(name, _) => declarators.push(Declarator { name, ..Declarator::default() }),
            Expr::Component(base, ..) | Expr::Substring(base, ..) => objects.push(*base),
            Expr::ImpliedDo(control, items) => {
                indices.extend(control.index.base_name().cloned());
                objects.extend(items);
            }
            _ => return None,
        }
    }
    declarators.reverse();
    let attributes = vec![Attribute::Saved, Attribute::Initialized];
    Some(Declaration { attributes, declarators, indices, ..Declaration::default() })
}

fn use_statement(mut parts: Children) -> Option<Use> {
    let intrinsic = parts.accept(Rule::nature).map(|nature| nature.as_str() == "intrinsic");
    let module = parts.name()?;
    let only = parts.accept(Rule::only).is_some();
    let names = parts.each(Rule::rename, |rename| {
        let mut names = rename.into_inner().map(generic_spec);
        let local = names.next()?;
        Some((local.clone(), names.next().unwrap_or(local)))
    })?;
    Some(Use { module, intrinsic, only, names })
}

fn derived_type(mut parts: Children) -> Option<TypeDefinition> {
    let mut definition = TypeDefinition::default();
    while let Some(attribute) = parts.accept(Rule::attribute) {
        match attribute.as_str() {
            word @ ("public" | "private") => definition.public = Some(word == "public"),
            "abstract" => {}
            "bind(c)" => definition.sequence = true,
            other => definition.parent = Some(other.strip_prefix("extends(")?.strip_suffix(')')?.to_owned()),
        }
    }
    definition.name = parts.name()?;
    definition.incomplete = parts.next().is_some();
    Some(definition)
}
