//! Program units as parsed.
//!
//! Executable statements already have the shape of the final tree, but nothing in them is
//! resolved: `name(..)` is always an `Element`, `x%f()` a `BoundFunction` and `x%f(1)` a
//! `Component`, and no literal has a kind. Every label has a node, and a statement function is
//! still an assignment.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::fortran::layout::UnitLayout;
use crate::fortran::symbol::{Attribute, Type};
use crate::fortran::tree::{Block, Expr, Id, Label, Name, UnitAttribute, UnitKind};

#[derive(Debug)]
pub struct ParsedUnit {
    pub header: Header,
    pub specifications: Vec<(Id, Specification)>,
    /// Declarations and executable statements, in source order.
    pub statements: Block,
    pub constructs: Constructs,
    pub contained: Vec<ParsedUnit>,
    /// The origins of its nodes.
    pub ids: Range<i64>,
    pub layout: UnitLayout,
}

impl ParsedUnit {
    /// Its own, and then those of its entries.
    pub fn headers(&self) -> impl Iterator<Item = &Header> {
        let entries = self.specifications.iter().filter_map(|(_, specification)| specification.as_entry());
        std::iter::once(&self.header).chain(entries)
    }
}

/// What the tree has no place for.
#[derive(Debug, Default)]
pub struct Constructs {
    /// The declarations of each BLOCK.
    pub blocks: FxHashMap<Id, Vec<(Id, Specification)>>,
    pub guards: FxHashMap<Id, Guard>,
    pub jump_targets: FxHashSet<Label>,
    /// The labels, other than of formats, in ASSIGN statements.
    pub assigned_labels: Vec<Label>,
    pub names: Vec<Name>,
}

#[derive(Debug)]
pub enum Guard {
    Type(TypeSpec),
    Rank(Expr),
}

/// The first statement of a unit, or an ENTRY.
#[derive(Clone, Debug)]
pub struct Header {
    pub kind: UnitKind,
    pub name: Name,
    pub dummies: Vec<Name>,
    pub result: Option<Name>,
    pub result_type: Option<TypeSpec>,
    pub type_text: Option<String>,
    pub attributes: Vec<UnitAttribute>,
    /// BIND(C) gives it a linker name other than its own.
    pub renamed: bool,
    pub separate: Option<Separate>,
    /// Of a submodule: `ancestor` or `ancestor:parent`.
    pub parent: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separate {
    /// MODULE SUBROUTINE or MODULE FUNCTION.
    Declared,
    /// MODULE PROCEDURE, which takes its dummies from its interface.
    Inherited,
}

impl Header {
    pub fn new(kind: UnitKind, name: impl Into<Name>) -> Self {
        Header {
            kind,
            name: name.into(),
            dummies: Vec::new(),
            result: None,
            result_type: None,
            type_text: None,
            attributes: Vec::new(),
            renamed: false,
            separate: None,
            parent: None,
        }
    }

    /// The module that a submodule belongs to.
    pub fn ancestor(&self) -> Option<&str> {
        self.parent.as_ref()?.split(':').next()
    }
}

#[derive(Clone, Debug)]
pub enum TypeSpec {
    /// The type holds the kind that applies when `kind` is not given.
    Intrinsic { base: Type, kind: Option<Expr>, length: Option<Expr> },
    /// `class(*)` and `type(*)` have the name `*`. The parameters are one `Expr::TypeSpec`.
    Derived { name: Name, polymorphic: bool, parameters: Option<Expr> },
}

#[derive(Debug)]
pub enum Specification {
    Use(Use),
    Implicit(Vec<(TypeSpec, Vec<(u8, u8)>)>),
    ImplicitNone,
    Declaration(Declaration),
    SaveAll,
    /// With no names it sets the default.
    Access {
        public: bool,
        names: Vec<Name>,
    },
    Common(Vec<(Name, Vec<Declarator>)>),
    Namelist(Vec<(Name, Vec<Declarator>)>),
    Equivalence(Vec<Vec<Expr>>),
    CrayPointers(Vec<(Name, Declarator)>),
    Enumeration(Vec<Declarator>),
    Interface(Interface),
    Type(TypeDefinition),
    Entry(Header),
    Threadprivate {
        names: Vec<Name>,
        blocks: Vec<Name>,
    },
    Sequence,
    /// FORMAT, IMPORT and the like.
    Inert,
    Opaque,
}

#[derive(Debug)]
pub struct Use {
    pub module: Name,
    pub intrinsic: Option<bool>,
    pub only: bool,
    /// Each local name with its name in the module.
    pub names: Vec<(Name, Name)>,
}

/// A type declaration, a PROCEDURE statement, or a statement that gives names an attribute.
#[derive(Clone, Debug, Default)]
pub struct Declaration {
    pub type_spec: Option<TypeSpec>,
    /// The length of the type-spec that starts the statement, or 0.
    pub spelling: usize,
    pub attributes: Vec<Attribute>,
    pub bounds: Option<Vec<Expr>>,
    pub role: Option<Role>,
    pub public: Option<bool>,
    /// In `procedure(name)`.
    pub interface: Option<Name>,
    pub pass: Pass,
    pub non_overridable: bool,
    pub cobounds: Vec<Expr>,
    /// Those of the implied DOs of a DATA statement.
    pub indices: Vec<Name>,
    pub declarators: Vec<Declarator>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Constant,
    External,
    Intrinsic,
}

/// Which dummy of a binding receives the object.
#[derive(Clone, Debug, Default)]
pub enum Pass {
    #[default]
    First,
    Named(Name),
    Nothing,
}

#[derive(Clone, Debug, Default)]
pub struct Declarator {
    pub name: Name,
    pub bounds: Option<Vec<Expr>>,
    pub length: Option<Expr>,
    /// What follows `=` or `=>`; `/../` values are a `Text`.
    pub value: Option<Expr>,
    pub cobounds: Vec<Expr>,
}

/// An interface block or a GENERIC statement.
#[derive(Debug, Default)]
pub struct Interface {
    /// A name, `operator+`, `assignment=` or `write(formatted)`.
    pub generic: Option<Name>,
    pub public: Option<bool>,
    pub specifics: Vec<Name>,
    pub bodies: Vec<ParsedUnit>,
}

#[derive(Debug, Default)]
pub struct TypeDefinition {
    pub name: Name,
    pub parent: Option<Name>,
    pub public: Option<bool>,
    pub components: Vec<Declaration>,
    pub bindings: Vec<Declaration>,
    pub generics: Vec<(Name, Vec<Name>)>,
    pub finals: Vec<Name>,
    /// SEQUENCE or BIND(C).
    pub sequence: bool,
    /// It has type parameters, or a statement that was not understood.
    pub incomplete: bool,
}

impl Specification {
    pub fn as_entry(&self) -> Option<&Header> {
        if let Specification::Entry(header) = self { Some(header) } else { None }
    }
}
