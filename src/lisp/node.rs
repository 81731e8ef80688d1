//! Compiled code: macros expanded, and every variable resolved to its place.

use std::cell::RefCell;
use std::rc::Rc;

use super::error::Location;
use super::record::RecordType;
use super::{Arity, List, Primitive, Symbol, Value};

/// Each symbol of a list, and the list from there on.
pub(super) type Tails = Box<[(Rc<Symbol>, List)]>;

#[repr(u8)]
pub(super) enum Node {
    Constant(Value),
    /// A slot of the running function's frame.
    Local(usize),
    Captured(usize),
    /// Another function of the running closure's group, or itself.
    Sibling(usize),
    Global(Rc<Symbol>, u32),
    /// The contents of a [`Shared`] variable.
    Unshare(Box<Node>),

    /// Put a value in a slot, for a new binding; gives nil.
    Store(usize, Box<Node>),
    /// Fill a slot whose optional or keyword argument was left out.
    Default(usize, Box<Node>),
    Destructure(Box<Destructure>),
    SetLocal(usize, Box<Node>),
    SetShared(Box<[Node; 2]>),
    SetGlobal(Box<SetGlobal>),
    Define(Box<Define>),
    Parameterize(Box<[SetGlobal]>, Box<Node>),

    /// Statements, then the value.
    Sequence(Box<[Node]>, Box<Node>),
    If(Box<[Node; 3]>),
    And(Box<[Node]>, Box<Node>),
    Or(Box<[Node]>, Box<Node>),
    Match(Box<Match>),
    /// Whether the value fits the pattern.
    Matches(Box<(Node, Pattern)>),
    While(Box<[Node; 2]>),
    Walk(Box<Walk>),
    /// A named `let` that is only ever called in tail position, and its nesting level.
    Loop(u32, Box<Node>),
    Again(Box<Again>),
    /// A block, whose identity is kept in the slot.
    Block(usize, Box<Node>),
    /// The block's identity, and the value.
    Return(Box<[Node; 2]>),
    /// The body, the error's variable and the handler.
    Try(Box<(Node, Pattern, Node)>),
    Protect(Box<[Node; 2]>),

    Closure(Box<MakeClosure>),
    Template(Box<Template>),
    Call(Box<Call>),

    // Each of these is a shortcut for its call, for as long as the symbol is intact.
    Inline(Operation, Rc<Symbol>, Box<Call>),
    Primitive(&'static Primitive, Rc<Symbol>, Box<Call>),
    Field(Box<Field>, Rc<Symbol>, Box<Call>),
    /// `member` of a constant list of symbols: each of them, and the list from there on.
    Member(Tails, Rc<Symbol>, Box<Call>),
    Inlined(Box<Inlined>),
}

pub(super) struct Field {
    pub kind: Rc<RecordType>,
    pub index: usize,
}

/// The body of the function `symbol`, which does what `call` does.
pub(super) struct Inlined {
    pub symbol: Rc<Symbol>,
    pub body: Node,
    pub call: Call,
}

/// Start the loop at `level` again, with new values in its slots.
pub(super) struct Again {
    pub level: u32,
    pub first_slot: usize,
    pub values: Box<[Node]>,
    /// Where the values wait until all have been computed.
    pub first_spare: usize,
}

/// Run the body for each element of the destructured value.
pub(super) struct Walk {
    /// The form or primitive that was written.
    pub name: &'static str,
    pub gathering: Gathering,
    pub element: Destructure,
    pub body: Node,
}

/// What a walk makes of the values of its body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gathering {
    Nothing,
    /// The body stores its value in this slot.
    Fold(usize),
    Map,
    FilterMap,
    AppendMap,
    /// The elements for which the body is true, or false.
    Select(bool),
    Any,
    Every,
    Find,
    Count,
}

/// A variable that is both assigned and captured, so that copies will not do.
pub(super) struct Shared(pub RefCell<Value>);

pub(super) struct Lambda {
    pub name: Rc<str>,
    pub start: Location,
    pub arity: Arity,
    /// Slots hold these required and optional arguments, the rest list, then the keywords.
    pub positional: usize,
    pub has_rest: bool,
    pub keywords: Vec<Value>,
    pub frame_size: usize,
    pub body: Node,
}

pub(super) struct MakeClosure {
    pub group: Rc<[Lambda]>,
    pub index: usize,
    pub captures: Rc<[Node]>,
}

pub(super) struct Call {
    pub callee: Callee,
    pub arguments: Box<[Node]>,
    /// The arguments have the slots from here on, above all that are in use.
    pub first_slot: usize,
    pub is_tail: bool,
    pub line: u32,
}

pub(super) enum Callee {
    Global(Rc<Symbol>),
    Sibling(usize),
    /// Any other expression, and what to call it in a message.
    Computed(Node, String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Not,
    IsPair,
    IsInteger,
    Element(u8),
    Drop(u8),
    Add,
    Subtract,
    Less,
    AtMost,
    Greater,
    AtLeast,
    SameNumber,
    Identical,
    Equal,
    Cons,
}

pub(super) struct Destructure {
    pub pattern: Pattern,
    pub value: Node,
    /// The pattern as written.
    pub source: Value,
    pub line: u32,
}

pub(super) struct SetGlobal {
    pub symbol: Rc<Symbol>,
    pub value: Node,
    pub is_by_user: bool,
    pub line: u32,
}

pub(super) struct Define {
    pub what: Definition,
    /// The user's defining form. The library's definitions have none, and never replace anything.
    pub source: Option<(Value, Location)>,
}

pub(super) enum Definition {
    Value(Rc<Symbol>, Node),
    Parameter(Rc<Symbol>, Node),
    Macro(Rc<Symbol>, Node),
    /// The name, each field's keyword and default procedure, and the globals to define.
    Record(Rc<Symbol>, Vec<(Value, Option<Node>)>, Vec<Rc<Symbol>>),
}

pub(super) struct Match {
    pub subject: Node,
    pub clauses: Box<[Clause]>,
    /// Whether any clause has a head.
    pub has_heads: bool,
    pub line: u32,
}

pub(super) struct Clause {
    /// If not 0, the address of the symbol that the subject has to start with.
    pub head: usize,
    pub pattern: Pattern,
    pub guard: Option<Node>,
    pub body: Node,
}

#[repr(u8)]
pub(super) enum Pattern {
    Any,
    Bind(usize),
    BindShared(usize),
    /// Anything but nil that fits the inner pattern.
    True(Box<Pattern>),
    Identical(Value),
    /// One of these symbols.
    OneOf(Box<[Rc<Symbol>]>),
    Equal(Value),
    /// Equal to a variable bound earlier in the pattern.
    Same(Node),
    /// The first elements and, unless they are all, the pattern for the others.
    List(Box<[Pattern]>, Option<Box<Pattern>>),
    Or(Box<[Pattern]>),
    And(Box<[Pattern]>),
    Satisfies(Node, u32),
}

/// A quasiquoted list.
pub(super) struct Template {
    /// Each part, and whether it is spliced in.
    pub parts: Box<[(Node, bool)]>,
    pub line: u32,
}
