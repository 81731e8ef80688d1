//! The resolved tree of a program unit.
//!
//! Each variant's comment gives its Lisp form. No list there starts with a Fortran name, so a
//! search by node head cannot be misled by a variable called `do` or `call`.

use serde::{Deserialize, Serialize};

use super::symbol::Symbol;

/// A lower-case name. One that is local to a construct ends in `@N`, which is not printed.
pub type Name = String;
pub type Label = u32;
pub type Block = Vec<Statement>;

/// Identifies a statement within its file: `copy * COPY_STRIDE + origin`.
///
/// The origin counts from 1 and leads to the source range; it is 0 in a statement that has no
/// source. The copy number is 0 in what the front end makes and keeps a pass's copies apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id(pub i64);

impl Id {
    pub const COPY_STRIDE: i64 = 10_000_000;

    pub fn origin(self) -> Id {
        Id(self.0 % Self::COPY_STRIDE)
    }
}

/// `(unit :kind K :name N :key K :file "f" :line L :host H :dummies (..) :result R :header-type "T"
/// :attributes (..) :symbols (..) :declarations (..) :body (..) :origins (..))`
///
/// Contained procedures are units of their own. A unit is self-contained: its table holds every
/// name that it declares or mentions, wherever that was declared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub kind: UnitKind,
    pub name: Name,
    /// The global name: `dgemm`, `module::procedure`, `host::internal`; `main` if it has none.
    pub key: Name,
    pub file: String,
    pub line: u32,
    /// The key of the unit that contains this one.
    pub host: Option<Name>,
    /// `*` stands for an alternate return.
    pub dummies: Vec<Name>,
    pub result: Option<Name>,
    /// The type that stands in a FUNCTION statement, as text.
    pub header_type: Option<String>,
    pub attributes: Vec<UnitAttribute>,
    pub symbols: Vec<Symbol>,
    pub declarations: Block,
    pub body: Block,
    pub origins: Vec<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitKind {
    Program,
    Subroutine,
    Function,
    Module,
    Submodule,
    BlockData,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnitAttribute {
    /// PURE, or ELEMENTAL without IMPURE.
    Pure,
    Elemental,
    Recursive,
    BindC,
    HasEntries,
    HasContains,
    /// A declaration was not understood, so any variable may share storage or be saved.
    OpaqueDeclarations,
    /// The text differs without `_OPENMP`, so it must not be restructured.
    VariesWithOpenmp,
    /// Compiler flags change kinds, so those of bare integers and of intrinsics are not the usual ones.
    PromotedKinds,
    /// Compiler flags make it stop the run if it is entered twice at once, unless it is RECURSIVE.
    ChecksRecursion,
    /// Compiler flags make arithmetic on a real that was never set stop the run.
    TrapsUndefined,
    /// A line has what looks like code past its last column. Comes with `OpaqueDeclarations`.
    TruncatedLines,
}

/// `(origin ID LINE COLUMN FILE FLAG...)`: where a statement stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub id: Id,
    pub line: u32,
    pub column: u32,
    /// The included file that holds it, if it is not in the unit's own.
    pub file: Option<String>,
    pub flags: Vec<OriginFlag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OriginFlag {
    /// Behind the `!$` sentinel: it runs only in the OpenMP build.
    Conditional,
    /// Its text cannot be changed or moved, but lines can be put before it.
    Frozen,
    /// Nothing can be put before it: it is included, or comes from inside a macro.
    Unreachable,
}

/// `(KIND ID FIELD...)`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub id: Id,
    pub kind: StatementKind,
}

/// In a construct, NAME is its construct name or nil.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "loops are common, and are matched by value")]
pub enum StatementKind {
    /// `(assign ID TARGET VALUE)`: intrinsic assignment.
    Assign(Expr, Expr),
    /// `(point ID POINTER TARGET)`
    Point(Expr, Expr),
    /// `(do ID NAME (var I) FIRST LAST STEP BODY)`. A missing step is 1. The CONTINUE that ends a
    /// labelled loop is not in the body.
    Do(Option<Name>, Control, Block),
    /// `(while ID NAME CONDITION BODY)`; the condition is nil in an endless DO.
    While(Option<Name>, Option<Expr>, Block),
    /// `(do-concurrent ID NAME (CONTROL...) MASK ((keyword local (var X))...) BODY)`
    DoConcurrent(Option<Name>, Vec<Control>, Option<Expr>, Vec<Expr>, Block),
    /// `(forall ID NAME (CONTROL...) MASK BODY)`
    Forall(Option<Name>, Vec<Control>, Option<Expr>, Block),
    /// `(if ID NAME CONDITION THEN ELSE)`: a logical or block IF. An ELSE IF is the only statement
    /// of an ELSE block.
    If(Option<Name>, Expr, Block, Block),
    /// `(where ID NAME MASK THEN ELSE)`; a masked ELSEWHERE nests as an ELSE IF does.
    Where(Option<Name>, Expr, Block, Block),
    /// `(select ID NAME SELECTOR (CASE...))`
    Select(Option<Name>, Expr, Vec<Case>),
    /// `(select-type ID NAME SELECTOR (CASE...))`; the selector is `(keyword NAME E)` when it
    /// is given a name. The names used in the cases have `associate` storage.
    SelectType(Option<Name>, Expr, Vec<Case>),
    /// `(select-rank ID NAME SELECTOR (CASE...))`
    SelectRank(Option<Name>, Expr, Vec<Case>),
    /// `(associate ID NAME ((keyword X SELECTOR)...) BODY)`
    Associate(Option<Name>, Vec<Expr>, Block),
    /// `(block ID NAME ((var LOCAL)...) BODY)`; the body starts with its declarations.
    Block(Option<Name>, Vec<Expr>, Block),
    /// `(call ID PROCEDURE ARGUMENT...)`
    Call(Name, Vec<Expr>),
    /// `(intrinsic-call ID SUBROUTINE ARGUMENT...)`
    IntrinsicCall(Name, Vec<Expr>),
    /// `(bound-call ID BINDING OBJECT ARGUMENT...)`: a type-bound or component procedure, whose
    /// symbol is `type%binding`.
    BoundCall(Name, Expr, Vec<Expr>),
    /// `(defined-assign ID SYMBOL TARGET VALUE)`: an assignment that may call a procedure.
    DefinedAssign(Name, Expr, Expr),
    /// `(label ID N)` stands before what a jump to N runs next; only jump targets appear. The
    /// label of a loop's end is last in the innermost body, that of an END IF follows the IF.
    Label(Label),
    /// `(goto ID N)`
    Goto(Label),
    /// `(computed-goto ID INDEX N...)`
    ComputedGoto(Expr, Vec<Label>),
    /// `(assigned-goto ID (var V) N...)`; with no list in the source, every assigned label.
    AssignedGoto(Expr, Vec<Label>),
    /// `(arithmetic-if ID VALUE N N N)`
    ArithmeticIf(Expr, Vec<Label>),
    /// `(assign-label ID (var V) N)`
    AssignLabel(Expr, Label),
    /// `(exit ID NAME)`
    Exit(Option<Name>),
    /// `(cycle ID NAME)`
    Cycle(Option<Name>),
    /// `(return ID ALTERNATE)`
    Return(Option<Expr>),
    /// `(stop ID VERB CODE)`; VERB is `stop`, `error-stop` or `pause`. `(keyword quiet E)` may follow.
    Stop(Name, Option<Expr>, Vec<Expr>),
    /// `(image-control ID VERB ARGUMENT...)`: `sync-all`, `lock`, `event-post` and their like. The two
    /// ends of a CRITICAL or CHANGE TEAM construct are one each, with `(keyword construct (text NAME))`.
    ImageControl(Name, Vec<Expr>),
    /// `(continue ID)`
    Continue,
    /// `(io ID VERB ((keyword K E)...) ITEM...)`; every specifier has its keyword.
    Io(Name, Vec<Expr>, Vec<Expr>),
    /// `(allocation ID VERB ((keyword K E)...) OBJECT...)`; VERB is `allocate`, `deallocate` or
    /// `nullify`. The bounds of an object are its subscripts.
    Allocation(Name, Vec<Expr>, Vec<Expr>),
    /// `(entry ID NAME (var DUMMY)...)`
    Entry(Name, Vec<Expr>),
    /// `(declaration ID KEYWORD "text" NAME...)`: any statement that does not run, FORMAT and DATA
    /// too. The names are the blocks of a COMMON statement.
    Declaration(Name, String, Vec<Name>),
    /// `(directive ID FAMILY "text")`: the user's own; FAMILY is `omp`, `acc` or `vendor`. The text
    /// is lower case, joined and without its sentinel.
    Directive(Name, String),
    /// `(assertion ID KIND ARGUMENT...)`: `!$telaio independent(a)` and its like.
    Assertion(Name, Vec<Expr>),
    /// `(note ID "text")`: a `!$telaio` comment that telaio writes; it starts with a word and `:`.
    Note(String),
    /// `(omp ID CLAUSE...)`: a directive that a pass adds.
    Omp(Vec<Clause>),
    /// `(boundary ID)`: an INCLUDE line or a `#` line. Text must not move across it.
    Boundary,
    /// `(opaque ID "text" N...)`: not understood; it may do anything, or jump to the labels.
    Opaque(String, Vec<Label>),
}

/// `(control (var I) FIRST LAST STEP)`, spliced without its head into `do` and `implied-do`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Control {
    pub index: Expr,
    pub first: Expr,
    pub last: Expr,
    pub step: Expr,
    /// `:type "integer(8)"`: the type-spec of a DO CONCURRENT or FORALL header, on each of its controls.
    pub index_type: Option<String>,
}

/// `(case ID (VALUE...) BODY)`; no values in the default case, `(text "..")` for a type guard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub id: Id,
    pub values: Vec<Expr>,
    pub body: Block,
}

/// `(clause WORD MODIFIER ARGUMENT...)` prints as `word(modifier:a, b)`, or as `word` alone.
/// A bare symbol is short for a clause with nothing but its word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clause {
    pub word: Name,
    pub modifier: Option<Name>,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    /// A bare Lisp integer: a literal of default kind. Only passes make negative ones.
    Integer(i64),
    /// `(literal TYPE "text" VALUE)`: any other constant, as written. TYPE is as in a symbol;
    /// VALUE is the integer that it stands for, or nil.
    Literal(super::symbol::Type, String, Option<i64>),
    /// `(var NAME)`: a scalar, a whole array, a named constant, or a procedure as an argument.
    Var(Name),
    /// `(element ARRAY SUBSCRIPT...)`: an element or a section.
    Element(Name, Vec<Expr>),
    /// `(component BASE type%name SUBSCRIPT...)`; `type%name` is in the symbol table, under the
    /// type that declares it. `%re`, `%im`, `%kind` and `%len` are components too.
    Component(Box<Expr>, Name, Vec<Expr>),
    /// `(coindexed BASE COSUBSCRIPT...)`; in an ALLOCATE, these are the cobounds.
    Coindexed(Box<Expr>, Vec<Expr>),
    /// `(substring BASE FIRST LAST)`
    Substring(Box<Expr>, Option<Box<Expr>>, Option<Box<Expr>>),
    /// `(range FIRST LAST STEP)`: a subscript triplet or a case range, with nil for what is omitted.
    Range(Option<Box<Expr>>, Option<Box<Expr>>, Option<Box<Expr>>),
    /// `(function PROCEDURE ARGUMENT...)`
    Function(Name, Vec<Expr>),
    /// `(intrinsic NAME ARGUMENT...)`, under the name written: `dmax1` stays `dmax1`.
    Intrinsic(Name, Vec<Expr>),
    /// `(statement-function NAME ARGUMENT...)`; its symbol holds the definition.
    StatementFunction(Name, Vec<Expr>),
    /// `(bound-function BINDING OBJECT ARGUMENT...)`
    BoundFunction(Name, Box<Expr>, Vec<Expr>),
    /// `(defined-operation SYMBOL OPERAND...)`: an operator that may call a procedure; its symbol
    /// is `operator+`, `operator.cross.` and so on.
    DefinedOperation(Name, Vec<Expr>),
    /// `(structure TYPE ARGUMENT...)`
    Structure(Name, Vec<Expr>),
    /// `(array TYPE-TEXT ITEM...)`; a type that is not constant is a `type-spec` before the items.
    Array(Option<String>, Vec<Expr>),
    /// `(type-spec NAME PARAMETER...)`: a type whose length or other parameter reads a variable.
    TypeSpec(Name, Vec<Expr>),
    /// `(implied-do (var I) FIRST LAST STEP ITEM...)`; in a constructor the index is local to it.
    ImpliedDo(Box<Control>, Vec<Expr>),
    /// `(complex RE IM)`
    Complex(Box<Expr>, Box<Expr>),
    /// `(paren E)`
    Paren(Box<Expr>),
    /// `(neg E)`, `(pos E)`, `(not E)`
    Unary(UnaryOperator, Box<Expr>),
    /// `(OPERATOR LEFT RIGHT)` with one of `+ - * / ** // == /= < <= > >= and or eqv neqv`.
    Binary(BinaryOperator, Box<Expr>, Box<Expr>),
    /// `(keyword NAME E)`
    Keyword(Name, Box<Expr>),
    /// `(jump N)`: an alternate return, or the label of ERR=, END= or EOR=.
    Jump(Label),
    /// `(namelist GROUP (var MEMBER)...)`
    Namelist(Name, Vec<Expr>),
    /// `(text "..")`: printed as it is and reads nothing: `*`, a format label, a type, a word.
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UnaryOperator {
    Neg,
    Pos,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Concatenate,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    And,
    Or,
    Eqv,
    Neqv,
}
