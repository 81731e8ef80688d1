//! The forms of a unit's symbol table, as `fortran::symbol` describes them.

use super::codec::*;
use crate::fortran::symbol::{Attribute, Class, Dimension, Storage, Symbol, Target, Trait, Type};
use crate::lisp::List;

structure! {
    Symbol = "symbol", "a symbol table entry" (name: Word) sparse: true {
        ":class" class: Node,
        ":type" data_type: Maybe<Node>,
        ":shape" shape: Many<Node>,
        ":attributes" attributes: Many<Node>,
        ":storage" storage: Maybe<Node>,
        ":value" value: Maybe<Node>,
        ":formals" formals: Many<Word>,
        ":targets" targets: Many<Node>,
        ":like" like: Maybe<Word>,
        ":bytes" bytes: Maybe<Node>,
        ":cobounds" cobounds: Many<Node>,
    }
}

structure! {
    Target = "target", "a target" (key: Word) sparse: true {
        ":attributes" attributes: Many<Node>,
        ":dummies" dummies: Many<Node>,
        ":result" result: Maybe<Node>,
        ":pass" pass: Maybe<Node>,
        ":interface" interface: Node,
    }
}

structure!(Dimension = "bounds", "bounds" (lower: Maybe<Node>, upper: Maybe<Node>));

constants! {
    Class, "a class of symbol" {
        Variable = "variable", Constant = "constant", Procedure = "procedure",
        StatementFunction = "statement-function", Component = "component", Unknown = "unknown",
    }
    Trait, "a trait of a derived type" {
        Pointers = "pointers", Allocatables = "allocatables", Procedures = "procedures",
        Initialized = "initialized", Polymorphic = "polymorphic", Sequence = "sequence", Unknown = "unknown",
    }
    Attribute, "an attribute of a symbol" {
        Allocatable = "allocatable", Pointer = "pointer", Target = "target", Cray = "cray",
        Saved = "saved", Initialized = "initialized", Volatile = "volatile", IntentIn = "intent-in",
        IntentOut = "intent-out", IntentInout = "intent-inout", Optional = "optional",
        Value = "value", Contiguous = "contiguous", AssumedRank = "assumed-rank", BindC = "bind-c",
        Protected = "protected", Equivalenced = "equivalenced", InNamelist = "in-namelist",
        Threadprivate = "threadprivate", Captured = "captured",
        InStatementFunction = "in-statement-function", Implicit = "implicit",
        MaybeIntrinsic = "maybe-intrinsic", Indirect = "indirect", Parent = "parent", New = "new", Coarray = "coarray",
        DeferredLength = "deferred-length", AssumedLength = "assumed-length", MaybeShared = "maybe-shared",
    }
}

tagged! {
    Type {
        Integer(kind: Maybe<Node>) = "integer",
        Real(kind: Maybe<Node>) = "real",
        Complex(kind: Maybe<Node>) = "complex",
        Logical(kind: Maybe<Node>) = "logical",
        Character(kind: Maybe<Node>) = "character",
        Derived(name: Word, traits: Trailing<Node>) = "derived",
        Typeless = "typeless",
    }
}

tagged! {
    Storage {
        Dummy = "dummy",
        Local(owner: Word, area: Word, offset: Maybe<Node>) = "local",
        Module(module: Word, area: Word, offset: Maybe<Node>) = "module",
        Common(block: Word, offset: Maybe<Node>) = "common",
        Associate(selector: Node) = "associate",
        Construct = "construct",
        Unknown(modules: Trailing<Word>) = "unknown",
    }
}

macro_rules! by_head {
    ($($type:ty = $what:literal),*) => {$(
        impl Codec<$type> for Node {
            fn put(node: &$type, rest: List) -> List {
                let (head, fields) = node.head_and_fields().expect("every variant is declared above");
                headed(head, fields, rest)
            }

            fn take(elements: &mut List) -> Result<$type> {
                read_node(&next(elements, $what)?, $what, Surroundings::Node, <$type>::from_fields)
            }
        }
    )*};
}

by_head!(Type = "a type", Storage = "a storage");
