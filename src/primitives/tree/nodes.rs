//! The forms of units, statements and expressions, as `fortran::tree` describes them.

use super::codec::*;
use crate::fortran::tree::{
    BinaryOperator, Case, Clause, Control, Expr, Id, Origin, OriginFlag, Statement, StatementKind, UnaryOperator, Unit,
    UnitAttribute, UnitKind,
};
use crate::lisp::{List, ListExt, Value, symbol_name};

structure! {
    Unit = "unit", "a unit" () sparse: false {
        ":kind" kind: Node,
        ":name" name: Word,
        ":key" key: Word,
        ":file" file: Text,
        ":line" line: Node,
        ":host" host: Maybe<Word>,
        ":dummies" dummies: Many<Word>,
        ":result" result: Maybe<Word>,
        ":header-type" header_type: Maybe<Text>,
        ":attributes" attributes: Many<Node>,
        ":symbols" symbols: Many<Node>,
        ":declarations" declarations: Many<Node>,
        ":body" body: Many<Node>,
        ":origins" origins: Many<Node>,
    }
}

structure!(Origin = "origin", "an origin" (id: Node, line: Node, column: Node, file: Maybe<Text>, flags: Trailing<Node>));
structure! {
    Control = "control", "a loop control" (index: Node, first: Node, last: Node, step: Node) sparse: true {
        ":type" index_type: Maybe<Text>,
    }
}

structure!(Case = "case", "a case" (id: Node, values: Many<Node>, body: Many<Node>));
structure!(Clause = "clause", "a clause" (word: Word, modifier: Maybe<Word>, arguments: Trailing<Node>));

constants! {
    UnitKind, "a kind of unit" {
        Program = "program", Subroutine = "subroutine", Function = "function", Module = "module",
        Submodule = "submodule", BlockData = "block-data",
    }
    UnitAttribute, "an attribute of a unit" {
        Pure = "pure", Elemental = "elemental", Recursive = "recursive", BindC = "bind-c",
        HasEntries = "has-entries", HasContains = "has-contains",
        OpaqueDeclarations = "opaque-declarations", VariesWithOpenmp = "varies-with-openmp",
        PromotedKinds = "promoted-kinds", ChecksRecursion = "checks-recursion", TrapsUndefined = "traps-undefined",
        TruncatedLines = "truncated-lines",
    }
    OriginFlag, "a flag of an origin" {
        Conditional = "conditional", Frozen = "frozen", Unreachable = "unreachable",
    }
    UnaryOperator, "a unary operator" { Neg = "neg", Pos = "pos", Not = "not" }
    BinaryOperator, "a binary operator" {
        Add = "+", Subtract = "-", Multiply = "*", Divide = "/", Power = "**", Concatenate = "//",
        Equal = "==", NotEqual = "/=", Less = "<", LessEqual = "<=", Greater = ">",
        GreaterEqual = ">=", And = "and", Or = "or", Eqv = "eqv", Neqv = "neqv",
    }
}

tagged! {
    StatementKind {
        Assign(target: Node, value: Node) = "assign",
        Point(pointer: Node, target: Node) = "point",
        Do(name: Maybe<Word>, control: Spliced, body: Many<Node>) = "do",
        While(name: Maybe<Word>, condition: Maybe<Node>, body: Many<Node>) = "while",
        DoConcurrent(name: Maybe<Word>, controls: Many<Node>, mask: Maybe<Node>, locals: Many<Node>, body: Many<Node>) = "do-concurrent",
        Forall(name: Maybe<Word>, controls: Many<Node>, mask: Maybe<Node>, body: Many<Node>) = "forall",
        If(name: Maybe<Word>, condition: Node, then: Many<Node>, otherwise: Many<Node>) = "if",
        Where(name: Maybe<Word>, mask: Node, then: Many<Node>, otherwise: Many<Node>) = "where",
        Select(name: Maybe<Word>, selector: Node, cases: Many<Node>) = "select",
        SelectType(name: Maybe<Word>, selector: Node, cases: Many<Node>) = "select-type",
        SelectRank(name: Maybe<Word>, selector: Node, cases: Many<Node>) = "select-rank",
        Associate(name: Maybe<Word>, bindings: Many<Node>, body: Many<Node>) = "associate",
        Block(name: Maybe<Word>, locals: Many<Node>, body: Many<Node>) = "block",
        Call(procedure: Word, arguments: Trailing<Node>) = "call",
        IntrinsicCall(subroutine: Word, arguments: Trailing<Node>) = "intrinsic-call",
        BoundCall(binding: Word, object: Node, arguments: Trailing<Node>) = "bound-call",
        DefinedAssign(procedure: Word, target: Node, value: Node) = "defined-assign",
        Label(label: Node) = "label",
        Goto(label: Node) = "goto",
        ComputedGoto(index: Node, labels: Trailing<Node>) = "computed-goto",
        AssignedGoto(variable: Node, labels: Trailing<Node>) = "assigned-goto",
        ArithmeticIf(value: Node, labels: Trailing<Node>) = "arithmetic-if",
        AssignLabel(variable: Node, label: Node) = "assign-label",
        Exit(name: Maybe<Word>) = "exit",
        Cycle(name: Maybe<Word>) = "cycle",
        Return(alternate: Maybe<Node>) = "return",
        Stop(verb: Word, code: Maybe<Node>, options: Trailing<Node>) = "stop",
        ImageControl(verb: Word, arguments: Trailing<Node>) = "image-control",
        Continue = "continue",
        Io(verb: Word, specifiers: Many<Node>, items: Trailing<Node>) = "io",
        Allocation(verb: Word, specifiers: Many<Node>, objects: Trailing<Node>) = "allocation",
        Entry(name: Word, dummies: Trailing<Node>) = "entry",
        Declaration(keyword: Word, text: Text, names: Trailing<Word>) = "declaration",
        Directive(family: Word, text: Text) = "directive",
        Assertion(kind: Word, arguments: Trailing<Node>) = "assertion",
        Note(text: Text) = "note",
        Omp(clauses: Trailing<ClauseOrWord>) = "omp",
        Boundary = "boundary",
        Opaque(text: Text, labels: Trailing<Node>) = "opaque",
    }
}

// Integers and operators have no fixed head, and are added below.
tagged! {
    Expr {
        Var(name: Word) = "var",
        Element(array: Word, subscripts: Trailing<Node>) = "element",
        Literal(data_type: Node, text: Text, value: Maybe<Node>) = "literal",
        Component(base: Node, name: Word, subscripts: Trailing<Node>) = "component",
        Coindexed(base: Node, cosubscripts: Trailing<Node>) = "coindexed",
        Substring(base: Node, first: Maybe<Node>, last: Maybe<Node>) = "substring",
        Range(first: Maybe<Node>, last: Maybe<Node>, step: Maybe<Node>) = "range",
        Function(procedure: Word, arguments: Trailing<Node>) = "function",
        Intrinsic(name: Word, arguments: Trailing<Node>) = "intrinsic",
        StatementFunction(name: Word, arguments: Trailing<Node>) = "statement-function",
        BoundFunction(binding: Word, object: Node, arguments: Trailing<Node>) = "bound-function",
        DefinedOperation(operator: Word, operands: Trailing<Node>) = "defined-operation",
        Structure(name: Word, arguments: Trailing<Node>) = "structure",
        Array(type_text: Maybe<Text>, items: Trailing<Node>) = "array",
        TypeSpec(name: Word, parameters: Trailing<Node>) = "type-spec",
        ImpliedDo(control: Spliced, items: Trailing<Node>) = "implied-do",
        Complex(real: Node, imaginary: Node) = "complex",
        Paren(inner: Node) = "paren",
        Keyword(name: Word, value: Node) = "keyword",
        Jump(label: Node) = "jump",
        Namelist(group: Word, members: Trailing<Node>) = "namelist",
        Text(text: Text) = "text",
    }
}

impl Codec<Expr> for Node {
    fn put(expression: &Expr, rest: List) -> List {
        let (head, fields) = match expression {
            Expr::Integer(value) => return rest.cons(Value::Int(*value)),
            Expr::Unary(operator, operand) => (operator.name(), Node::put(operand, List::NIL)),
            Expr::Binary(operator, left, right) => (operator.name(), put_all!(List::NIL; left => Node, right => Node,)),
            _ => expression.head_and_fields().expect("every other expression is declared above"),
        };
        headed(head, fields, rest)
    }

    fn take(elements: &mut List) -> Result<Expr> {
        let form = next(elements, "an expression")?;
        if let Value::Int(value) = form {
            return Ok(Expr::Integer(value));
        }
        read_node(&form, "an expression", Surroundings::Node, |head, fields| {
            if let Some(operator) = BinaryOperator::named(head) {
                Ok(Some(Expr::Binary(operator, Node::take(fields)?, Node::take(fields)?)))
            } else if let Some(operator) = UnaryOperator::named(head) {
                Ok(Some(Expr::Unary(operator, Node::take(fields)?)))
            } else {
                Expr::from_fields(head, fields)
            }
        })
    }
}

impl Codec<Statement> for Node {
    fn put(statement: &Statement, rest: List) -> List {
        let (head, fields) = statement.kind.head_and_fields().expect("every statement is declared above");
        headed(head, Node::put(&statement.id, fields), rest)
    }

    fn take(elements: &mut List) -> Result<Statement> {
        read_node(&next(elements, "a statement")?, "a statement", Surroundings::Statement, |head, fields| {
            if !StatementKind::HEADS.contains(&head) {
                return Ok(None);
            }
            let id = Node::take(fields)?;
            Ok(StatementKind::from_fields(head, fields)?.map(|kind| Statement { id, kind }))
        })
    }
}

impl Codec<Id> for Node {
    fn put(id: &Id, rest: List) -> List {
        rest.cons(Value::Int(id.0))
    }

    fn take(elements: &mut List) -> Result<Id> {
        atom(elements, "a statement id", |value| match value {
            Value::Int(id @ 0..) => Some(Id(*id)),
            _ => None,
        })
    }
}

impl Codec<Control> for Spliced {
    fn put(control: &Control, rest: List) -> List {
        control.expressions().into_iter().rev().fold(rest, |rest, part| Node::put(part, rest))
    }

    fn take(elements: &mut List) -> Result<Control> {
        let mut part = || Node::take(elements);
        Ok(Control { index: part()?, first: part()?, last: part()?, step: part()?, index_type: None })
    }
}

impl Codec<Box<Control>> for Spliced {
    fn put(control: &Box<Control>, rest: List) -> List {
        Spliced::put(&**control, rest)
    }

    fn take(elements: &mut List) -> Result<Box<Control>> {
        Spliced::take(elements).map(Box::new)
    }
}

struct ClauseOrWord;

impl Codec<Clause> for ClauseOrWord {
    fn put(clause: &Clause, rest: List) -> List {
        Node::put(clause, rest)
    }

    fn take(elements: &mut List) -> Result<Clause> {
        match symbol_name(&elements.first()) {
            Some(_) => Ok(Clause { word: Word::take(elements)?, modifier: None, arguments: Vec::new() }),
            None => Node::take(elements),
        }
    }
}
