//! What a unit knows of each name. The comments give the Lisp forms.

use serde::{Deserialize, Serialize};

use super::tree::{Expr, Name};

/// `(symbol NAME :class C :type T :shape S :attributes (..) :storage S :value E :formals (..)
/// :targets (..) :like NAME :bytes N :cobounds (..))`, leaving out the keys whose value is nil.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: Name,
    pub class: Class,
    /// `:type`; for a procedure, that of its result.
    pub data_type: Option<Type>,
    /// Empty for a scalar. Named constants of other scopes are folded to their values; a bound
    /// that mentions another scope's variable is `(text "?")`.
    pub shape: Vec<Dimension>,
    pub attributes: Vec<Attribute>,
    pub storage: Option<Storage>,
    /// A named constant's value (an integer scalar is folded when it can be), the body of a
    /// statement function, the length of a character variable (nil when assumed or deferred), or
    /// the `type-spec` of a variable whose type has parameters.
    pub value: Option<Expr>,
    /// A statement function's dummies, which are local to it.
    pub formals: Vec<Name>,
    /// What a reference to a procedure may run. Empty when nothing at all is known.
    pub targets: Vec<Target>,
    /// For a `new` variable, the one whose type is to be spelled again.
    pub like: Option<Name>,
    /// The size of one element of a derived type, unless that is unknown or polymorphic.
    pub bytes: Option<i64>,
    /// Those of a coarray, each an expression or a range.
    pub cobounds: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    Variable,
    Constant,
    Procedure,
    StatementFunction,
    Component,
    /// It may come from a module that was not given. With arguments it is a `function` node.
    Unknown,
}

/// `(integer KIND)`, `(real KIND)`, `(complex KIND)`, `(logical KIND)`, `(character KIND)`,
/// `(derived NAME TRAIT...)` or `(typeless)`. KIND is gfortran's number, or nil when unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    Integer(Option<i64>),
    Real(Option<i64>),
    Complex(Option<i64>),
    Logical(Option<i64>),
    Character(Option<i64>),
    Derived(Name, Vec<Trait>),
    Typeless,
}

/// What a derived type holds, at any depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trait {
    Pointers,
    Allocatables,
    /// A final procedure, or a defined assignment or I/O procedure that may run unseen.
    Procedures,
    Initialized,
    Polymorphic,
    /// SEQUENCE or BIND(C), so other units may define it too. A type that holds one lacks this.
    Sequence,
    /// Its definition was not seen.
    Unknown,
}

/// `(bounds LOWER UPPER)`. The lower bound is nil only when deferred. The upper one is nil when
/// deferred or assumed from the actual's shape, and `(text "*")` for an assumed size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub lower: Option<Expr>,
    pub upper: Option<Expr>,
}

/// Kebab-case symbols in Lisp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attribute {
    Allocatable,
    /// Also a Cray pointee, and a Cray pointer itself.
    Pointer,
    /// Also a variable whose address LOC takes.
    Target,
    Cray,
    /// By SAVE, DATA or an initialiser.
    Saved,
    Initialized,
    /// VOLATILE or ASYNCHRONOUS.
    Volatile,
    Coarray,
    DeferredLength,
    AssumedLength,
    IntentIn,
    IntentOut,
    IntentInout,
    Optional,
    Value,
    Contiguous,
    AssumedRank,
    BindC,
    Protected,
    Equivalenced,
    InNamelist,
    Threadprivate,
    /// A local of a procedure or program that one of its internal procedures mentions.
    Captured,
    /// An implicitly typed name of a host that some compilers share with its internal procedures,
    /// while others give each of them a local of that name.
    MaybeShared,
    /// Mentioned in the body of a statement function, other than as its dummy.
    InStatementFunction,
    /// Declared by implicit typing alone.
    Implicit,
    /// A procedure that may also be the intrinsic operation or procedure of that name.
    MaybeIntrinsic,
    /// A procedure that is known only at run time: its targets give the interface alone.
    Indirect,
    /// The component of an extended type that stands for its parent.
    Parent,
    /// Added by a pass; export declares it.
    New,
}

/// Where a variable lives. Two names overlap only if they have the same area, or through
/// pointers, association or argument passing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Storage {
    /// `(dummy)`: an argument of this unit or of one of its entries.
    Dummy,
    /// `(local OWNER AREA OFFSET)`. OWNER is the key of the procedure or program that declares it:
    /// this unit, or a host, whose dummies look like this too. AREA is its name there, or the first
    /// name of its EQUIVALENCE group; results of entries are one group. OFFSET is in bytes, or nil.
    Local(Name, Name, Option<i64>),
    /// `(module MODULE AREA OFFSET)`, under the name in the module that declares it.
    Module(Name, Name, Option<i64>),
    /// `(common BLOCK OFFSET)`; blank COMMON is `//`. Equivalenced names are members too.
    Common(Name, Option<i64>),
    /// `(associate SELECTOR)`: a name given by ASSOCIATE, SELECT TYPE or SELECT RANK.
    Associate(Expr),
    /// `(construct)`: the index of an implied DO in a constructor, of a FORALL or of a
    /// DO CONCURRENT, or a statement function's dummy. Locals of a BLOCK are `local`.
    Construct,
    /// `(unknown MODULE...)`: the missing modules that it may come from.
    Unknown(Vec<Name>),
}

/// `(target KEY :attributes (..) :dummies (SYMBOL...) :result SYMBOL :pass N :interface t)`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub key: Name,
    pub attributes: Vec<super::tree::UnitAttribute>,
    /// Whether the interface is explicit; if not, the other fields are empty.
    pub interface: bool,
    /// Names, types, ranks and attributes only.
    pub dummies: Vec<Symbol>,
    pub result: Option<Box<Symbol>>,
    /// For a binding, the position of the passed object among the dummies, from 0.
    pub pass: Option<u32>,
}

impl Symbol {
    pub fn new(name: &str, class: Class) -> Symbol {
        Symbol {
            name: name.to_owned(),
            class,
            data_type: None,
            shape: Vec::new(),
            attributes: Vec::new(),
            storage: None,
            value: None,
            formals: Vec::new(),
            targets: Vec::new(),
            like: None,
            bytes: None,
            cobounds: Vec::new(),
        }
    }

    pub fn has(&self, attribute: Attribute) -> bool {
        self.attributes.contains(&attribute)
    }

    pub(super) fn add(&mut self, attribute: Attribute) {
        if !self.has(attribute) {
            self.attributes.push(attribute);
        }
    }

    pub(super) fn set_type(&mut self, data_type: Type, length: Option<Expr>) {
        self.data_type = Some(data_type);
        self.value = None;
        match length {
            Some(Expr::Text(_)) => self.add(Attribute::AssumedLength),
            Some(Expr::Range(..)) => self.add(Attribute::DeferredLength),
            length => self.value = length,
        }
    }

    pub(super) fn with_unknown_rank(mut self) -> Symbol {
        self.shape = vec![Dimension { lower: None, upper: None }];
        self.add(Attribute::AssumedRank);
        self
    }
}

impl Type {
    pub fn kind(&self) -> Option<i64> {
        match *self {
            Type::Integer(kind)
            | Type::Real(kind)
            | Type::Complex(kind)
            | Type::Logical(kind)
            | Type::Character(kind) => kind,
            Type::Derived(..) | Type::Typeless => None,
        }
    }

    pub(super) fn with_kind(&self, kind: Option<i64>) -> Type {
        match self {
            Type::Integer(_) => Type::Integer(kind),
            Type::Real(_) => Type::Real(kind),
            Type::Complex(_) => Type::Complex(kind),
            Type::Logical(_) => Type::Logical(kind),
            Type::Character(_) => Type::Character(kind),
            Type::Derived(..) | Type::Typeless => self.clone(),
        }
    }

    pub fn traits(&self) -> &[Trait] {
        if let Type::Derived(_, traits) = self { traits } else { &[] }
    }
}

impl Dimension {
    /// The number of subscript values, if both bounds are plain integers.
    pub(super) fn constant_extent(&self) -> Option<i64> {
        Some(self.upper.as_ref()?.as_integer()?.checked_sub(self.lower.as_ref()?.as_integer()?)?.checked_add(1)?.max(0))
    }
}

impl Target {
    /// A procedure whose interface is not known.
    pub(super) fn implicit(key: Name) -> Target {
        Target { key, attributes: Vec::new(), interface: false, dummies: Vec::new(), result: None, pass: None }
    }
}
