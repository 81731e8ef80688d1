//! Procedures that a statement reaches without naming them.

use super::calls::{callable, function_body};
use super::{Construct, body, scope};
use crate::model::{Call, Generator, LARGEST, Lines, Signature, Value, lines};

pub const STATEMENTS: &[Construct<Lines>] = &[
    ("generic name", 3, generic),
    ("overriding binding", 2, binding),
    ("defined assignment", 2, assignment),
    ("finalizer", 2, finalizer),
];

pub const VALUES: &[Construct<Value>] = &[("defined operator", 3, operator)];

/// A module subroutine whose one argument is the innermost index.
fn action(g: &mut Generator) -> Option<Call> {
    callable(g)?;
    Some(g.procedure(Signature { callback: true, in_module: true, ..Signature::default() }, |g, _| body(g)))
}

fn generic(g: &mut Generator) -> Option<Lines> {
    callable(g)?;
    let Call { name, arguments, .. } =
        g.procedure(Signature { in_module: true, generic: true, ..Signature::default() }, |g, _| body(g));
    let generic = g.name("generic");
    g.module().declarations.extend(lines!["interface {generic}", "procedure {name}", "end interface"]);
    Some(lines!["call {generic}({arguments})"])
}

/// The declared type's binding does nothing; the dynamic type's does the work.
fn binding(g: &mut Generator) -> Option<Lines> {
    let Call { name, arguments, .. } = action(g)?;
    let [base, extension, idle, busy, object] = ["record", "record", "idle", "busy", "object"].map(|stem| g.name(stem));
    let bound = |procedure: &str| lines!["contains", "procedure, nopass :: act => {procedure}", "end type"];
    let types = lines!["type :: {base}", { bound(&idle) }, "type, extends({base}) :: {extension}", { bound(&busy) }];
    g.module().declarations.extend(types);
    g.module().contained.extend(lines!["subroutine {idle}(item)", "end subroutine"]);
    g.module().contained.extend(lines!["subroutine {busy}(item)", "call {name}(item)", "end subroutine"]);
    g.unit().declarations.push(format!("class({base}), allocatable :: {object}"));
    g.unit().prologue.push(format!("allocate ({extension} :: {object})"));
    Some(lines!["call {object}%act({arguments})"])
}

fn assignment(g: &mut Generator) -> Option<Lines> {
    let Call { name, arguments, .. } = action(g)?;
    let [record, assign, object] = ["record", "assign", "object"].map(|stem| g.name(stem));
    let interface = lines!["interface assignment(=)", "procedure {assign}", "end interface"];
    g.module().declarations.extend(lines!["type :: {record}", "integer :: part", "end type", { interface }]);
    let dummies = lines!["type({record}), intent(out) :: self", "integer, intent(in) :: item"];
    let work = lines!["self%part = item", "call {name}(item)", "end subroutine"];
    g.module().contained.extend(lines!["subroutine {assign}(self, item)", { dummies }, { work }]);
    g.unit().declarations.push(format!("type({record}) :: {object}"));
    Some(lines!["{object} = {arguments}"])
}

fn finalizer(g: &mut Generator) -> Option<Lines> {
    let Call { name, arguments, .. } = action(g)?;
    let [record, finish, object] = ["record", "finish", "object"].map(|stem| g.name(stem));
    g.module().declarations.extend(lines![
        "type :: {record}",
        "integer :: part",
        "contains",
        "final :: {finish}",
        "end type"
    ]);
    let work = lines!["type({record}) :: self", "call {name}(self%part)"];
    g.module().contained.extend(lines!["subroutine {finish}(self)", { work }, "end subroutine"]);
    Some(scope::block_of(g, |g| {
        g.scope().declarations.push(format!("type({record}) :: {object}"));
        lines!["{object}%part = {arguments}"]
    }))
}

fn operator(g: &mut Generator) -> Option<Value> {
    callable(g)?;
    let signature = Signature { result: Some("integer"), reads_only: true, ..Signature::default() };
    let Call { name, arguments, .. } =
        g.procedure(Signature { callback: true, in_module: true, ..signature }, function_body);
    let apply = g.name("kf");
    let operator: String =
        apply.bytes().map(|byte| char::from(if byte.is_ascii_digit() { byte - b'0' + b'a' } else { byte })).collect();
    g.module().declarations.extend(lines!["interface operator(.{operator}.)", "procedure {apply}", "end interface"]);
    let work = lines!["integer, intent(in) :: item", "{apply} = {name}(item)"];
    g.module().contained.extend(lines!["function {apply}(item)", { work }, "end function"]);
    Some(Value::integer_up_to(LARGEST, format!("(.{operator}. {arguments})")))
}
