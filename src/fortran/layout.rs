//! Where the nodes of a tree stand among a file's statements: what export needs to splice edits.
//!
//! Every `usize` here that names a statement is an index into `SourceFile::statements`.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::resolve::FUNCTION_NAMES;
use super::tree::{Id, Label, Name};

#[derive(Clone, Debug, Default)]
pub struct Layouts {
    /// The layout of the node with origin N is at N - 1.
    pub statements: Vec<StatementLayout>,
    /// In the order of `Resolved::units`.
    pub units: Vec<UnitLayout>,
}

impl Layouts {
    /// None for a node that has no source.
    pub fn statement(&self, id: Id) -> Option<&StatementLayout> {
        self.statements.get(usize::try_from(id.origin().0 - 1).ok()?)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct StatementLayout {
    /// The statement that holds the node, or that opens the construct.
    pub statement: usize,
    pub form: Form,
    /// The ELSE, ELSE IF or ELSEWHERE that ends the first block, or each CASE of a SELECT.
    pub middle: Vec<usize>,
    /// The END or terminal statement of a construct. An ELSE IF has that of its IF.
    pub end: Option<usize>,
    /// For a DO statement that names a label.
    pub terminal: Option<Terminal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Simple,
    Construct,
    /// A logical IF, or a WHERE or FORALL statement.
    OneLine,
    /// What a `OneLine` statement controls, from this offset in the statement's text.
    Action(usize),
    /// An ELSE IF or a masked ELSEWHERE.
    ElseIf,
    /// One case of a SELECT.
    Case,
    /// A `label` node; the statement is the one that carries the label.
    Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terminal {
    pub label: Label,
    /// Another loop ends on the same statement.
    pub shared: bool,
    /// It is neither CONTINUE nor END DO, so it is also the last node of the innermost body.
    pub action: bool,
}

#[derive(Clone, Debug, Default)]
pub struct UnitLayout {
    /// None for a main program without a PROGRAM statement.
    pub header: Option<usize>,
    /// The header, or else the first statement.
    pub first: usize,
    /// The last specification statement other than a statement function, DATA, FORMAT or ENTRY,
    /// or else the header. New declarations can follow it. It may be in an included file.
    pub last_specification: Option<usize>,
    pub contains: Option<usize>,
    pub end: usize,
    /// Every label that the unit defines, sorted.
    pub labels: Vec<Label>,
    /// For each name that a type declaration of this unit declares, where its type is spelled.
    pub type_specs: FxHashMap<Name, TypeSpelling>,
    pub(super) visible: Vec<Arc<FxHashSet<Name>>>,
    /// By the id of each BLOCK statement.
    pub(super) blocks: FxHashMap<Id, BlockNames>,
}

/// The names to which a BLOCK gives a meaning of its own.
#[derive(Clone, Debug)]
pub(super) enum BlockNames {
    Known(Vec<Arc<FxHashSet<Name>>>),
    /// It uses a module that was not given, or has a declaration that was not understood.
    Any,
}

impl UnitLayout {
    /// Whether the lower-case `name` means something in the unit, its hosts or their modules.
    pub fn sees(&self, name: &str) -> bool {
        self.visible.iter().any(|names| names.contains(name))
    }

    /// The names of intrinsic functions that the unit `sees` with another meaning.
    pub fn hidden_intrinsics(&self) -> Vec<Name> {
        let hidden = |names: &Arc<FxHashSet<Name>>| -> Vec<Name> {
            if names.len() < FUNCTION_NAMES.len() {
                names.iter().filter(|name| FUNCTION_NAMES.contains(name.as_str())).cloned().collect()
            } else {
                FUNCTION_NAMES.iter().filter(|name| names.contains(*name)).cloned().collect()
            }
        };
        self.visible.iter().flat_map(hidden).collect()
    }

    /// Whether the BLOCK `id` may hide what `name` means around it. One without a source hides nothing.
    pub fn block_declares(&self, id: Id, name: &str) -> bool {
        self.blocks.get(&id.origin()).is_some_and(|names| match names {
            BlockNames::Known(sets) => sets.iter().any(|names| names.contains(name)),
            BlockNames::Any => true,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeSpelling {
    pub statement: usize,
    /// The type-spec in the statement's text: `real*8`, `double precision`, `type(point)`.
    pub range: Range<usize>,
    /// The name has a `*length` of its own, so the type-spec alone is not its type.
    pub own_length: bool,
}
