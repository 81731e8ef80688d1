//! The direct children of tree nodes, for searches that treat most kinds alike.

use super::tree::{Block, Control, Expr, Id, Name, Statement, StatementKind};

/// The word after END and the construct name, if `kind` is a construct.
pub(super) fn ending(kind: &StatementKind) -> Option<(&'static str, &Option<Name>)> {
    use StatementKind::*;
    Some(match kind {
        Do(name, ..) | While(name, ..) | DoConcurrent(name, ..) => ("do", name),
        If(name, ..) => ("if", name),
        Where(name, ..) => ("where", name),
        Forall(name, ..) => ("forall", name),
        Select(name, ..) | SelectType(name, ..) | SelectRank(name, ..) => ("select", name),
        Associate(name, ..) => ("associate", name),
        Block(name, ..) => ("block", name),
        _ => return None,
    })
}

impl Statement {
    /// The blocks that it holds, in source order.
    pub fn blocks(&self) -> Vec<&Block> {
        use StatementKind::*;
        match &self.kind {
            Do(.., body)
            | While(.., body)
            | DoConcurrent(.., body)
            | Forall(.., body)
            | Associate(.., body)
            | Block(.., body) => vec![body],
            If(.., then, otherwise) | Where(.., then, otherwise) => vec![then, otherwise],
            Select(.., cases) | SelectType(.., cases) | SelectRank(.., cases) => {
                cases.iter().map(|case| &case.body).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Gives it, and all that it holds, the same id.
    pub(super) fn set_ids(&mut self, id: Id) {
        use StatementKind::*;
        self.id = id;
        let blocks = match &mut self.kind {
            Do(.., body)
            | While(.., body)
            | DoConcurrent(.., body)
            | Forall(.., body)
            | Associate(.., body)
            | Block(.., body) => vec![body],
            If(.., then, otherwise) | Where(.., then, otherwise) => vec![then, otherwise],
            Select(.., cases) | SelectType(.., cases) | SelectRank(.., cases) => {
                cases.iter_mut().for_each(|case| case.id = id);
                cases.iter_mut().map(|case| &mut case.body).collect()
            }
            _ => Vec::new(),
        };
        blocks.into_iter().flatten().for_each(|inner| inner.set_ids(id));
    }

    /// Its own expressions, without those of the statements that it holds.
    pub fn expressions(&self) -> Vec<&Expr> {
        use StatementKind::*;
        match &self.kind {
            Assign(left, right) | Point(left, right) | DefinedAssign(_, left, right) => vec![left, right],
            Do(_, control, _) => control.expressions().into(),
            DoConcurrent(_, controls, mask, locals, _) => {
                controls.iter().flat_map(Control::expressions).chain(mask).chain(locals).collect()
            }
            Forall(_, controls, mask, _) => controls.iter().flat_map(Control::expressions).chain(mask).collect(),
            Select(_, selector, cases) | SelectType(_, selector, cases) | SelectRank(_, selector, cases) => {
                std::iter::once(selector).chain(cases.iter().flat_map(|case| &case.values)).collect()
            }
            If(_, only, ..)
            | Where(_, only, ..)
            | ComputedGoto(only, _)
            | AssignedGoto(only, _)
            | ArithmeticIf(only, _)
            | AssignLabel(only, _) => vec![only],
            While(_, optional, _) | Return(optional) => optional.iter().collect(),
            Stop(_, code, options) => code.iter().chain(options).collect(),
            Associate(_, list, _)
            | Block(_, list, _)
            | Call(_, list)
            | IntrinsicCall(_, list)
            | ImageControl(_, list)
            | Entry(_, list)
            | Assertion(_, list) => list.iter().collect(),
            BoundCall(_, object, arguments) => std::iter::once(object).chain(arguments).collect(),
            Io(_, specifiers, items) | Allocation(_, specifiers, items) => specifiers.iter().chain(items).collect(),
            Omp(clauses) => clauses.iter().flat_map(|clause| &clause.arguments).collect(),
            Label(_) | Goto(_) | Exit(_) | Cycle(_) | Continue | Declaration(..) | Directive(..) | Note(_)
            | Boundary | Opaque(..) => Vec::new(),
        }
    }
}

impl Control {
    pub fn expressions(&self) -> [&Expr; 4] {
        [&self.index, &self.first, &self.last, &self.step]
    }
}

impl Expr {
    pub fn as_integer(&self) -> Option<i64> {
        if let Expr::Integer(value) = self { Some(*value) } else { None }
    }

    /// The variable that a designator is a part of.
    pub fn base_name(&self) -> Option<&Name> {
        match self {
            Expr::Var(name) | Expr::Element(name, _) => Some(name),
            Expr::Component(base, ..) | Expr::Substring(base, ..) | Expr::Coindexed(base, _) => base.base_name(),
            _ => None,
        }
    }

    /// Whether `test` holds for it or for anything in it.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.any(test))
    }

    pub fn operands(&self) -> Vec<&Expr> {
        use Expr::*;
        match self {
            Integer(_) | Literal(..) | Var(_) | Jump(_) | Text(_) => Vec::new(),
            Paren(only) | Unary(_, only) | Keyword(_, only) => vec![only],
            Complex(left, right) | Binary(_, left, right) => vec![left, right],
            Element(_, list)
            | Function(_, list)
            | Intrinsic(_, list)
            | StatementFunction(_, list)
            | DefinedOperation(_, list)
            | Structure(_, list)
            | Array(_, list)
            | TypeSpec(_, list)
            | Namelist(_, list) => list.iter().collect(),
            Component(base, _, list) | BoundFunction(_, base, list) | Coindexed(base, list) => {
                std::iter::once(&**base).chain(list).collect()
            }
            Substring(base, first, last) => {
                [Some(&**base), first.as_deref(), last.as_deref()].into_iter().flatten().collect()
            }
            Range(first, last, step) => [first, last, step].into_iter().filter_map(Option::as_deref).collect(),
            ImpliedDo(control, items) => control.expressions().into_iter().chain(items).collect(),
        }
    }
}
