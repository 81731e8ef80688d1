//! A unit as a flat list with one item for each statement of its text.

use std::mem::discriminant;

use crate::fortran::layout::{Form, Layouts, StatementLayout};
use crate::fortran::print::line::Line;
use crate::fortran::print::statement::{next_branch, sole_action, split_label};
use crate::fortran::print::writer::Writer;
use crate::fortran::tree::{Expr, Id, Label, Statement, StatementKind as Kind, Unit};
use crate::fortran::walk::ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A simple statement, or a one-line IF, WHERE or FORALL.
    Whole,
    Open,
    ElseIf,
    Else,
    Case,
    Close,
}

#[derive(Clone, Copy)]
pub struct Item<'t> {
    pub role: Role,
    pub id: Id,
    pub node: &'t Statement,
    /// Those of a case.
    pub values: &'t [Expr],
    /// How many constructs, and how many loops, are open around it.
    pub depth: usize,
    pub loops: usize,
}

impl Item<'_> {
    /// The source statement that the node with its origin has in this role.
    pub fn statement(&self, layouts: &Layouts) -> Option<usize> {
        let layout = layouts.statement(self.id)?;
        match self.role {
            Role::Else => layout.middle.last().copied(),
            Role::Close => layout.end,
            _ => Some(layout.statement),
        }
    }

    pub fn label(&self) -> Option<Label> {
        if let Kind::Label(label) = self.node.kind { Some(label) } else { None }
    }

    /// A comment line, as far as a compiler without OpenMP can tell.
    pub fn is_remark(&self) -> bool {
        matches!(
            self.node.kind,
            Kind::Omp(_) | Kind::Directive(..) | Kind::Note(_) | Kind::Assertion(..) | Kind::Boundary
        )
    }

    /// Whether the text of one does for the other.
    pub fn reads_like(&self, other: &Item) -> bool {
        let (mine, theirs) = (&self.node.kind, &other.node.kind);
        let is_same_kind =
            self.role == other.role && discriminant(mine) == discriminant(theirs) && ending(mine) == ending(theirs);
        let actions = || self.node.blocks().into_iter().flatten().zip(other.node.blocks().into_iter().flatten());
        is_same_kind
            && match self.role {
                Role::Whole if ending(mine).is_none() => mine == theirs,
                Role::Whole => {
                    self.node.expressions() == other.node.expressions() && actions().all(|(a, b)| a.kind == b.kind)
                }
                Role::Open | Role::ElseIf => self.node.expressions() == other.node.expressions(),
                Role::Case => self.values == other.values,
                Role::Else | Role::Close => true,
            }
    }

    /// Whether the two differ at most in what can be edited within one statement.
    pub fn can_become(&self, other: &Item) -> bool {
        let label = |item: &Item| match &item.node.kind {
            Kind::Declaration(_, text, _) => split_label(text).0,
            _ => None,
        };
        let is_code = |item: &Item| !item.is_remark() && item.label().is_none();
        discriminant(&self.node.kind) == discriminant(&other.node.kind)
            && is_code(self)
            && is_code(other)
            && ending(&self.node.kind) == ending(&other.node.kind)
            && label(self) == label(other)
    }

    /// Whether it has to precede the declarations of variables.
    pub fn opens_declarations(&self) -> bool {
        matches!(&self.node.kind, Kind::Declaration(keyword, ..) if matches!(&**keyword, "use" | "import" | "implicit"))
    }

    /// A DO statement names the label `terminal`.
    pub fn print(&self, writer: &mut Writer, terminal: Option<Label>) -> Line {
        let kind = &self.node.kind;
        match (self.role, sole_action(kind), ending(kind)) {
            (Role::Whole, Some(action), _) => writer.one_line(kind, &action.kind),
            (Role::ElseIf, ..) => writer.branch(kind, self.node.expressions().first().copied()),
            (Role::Else, ..) => writer.branch(kind, None),
            (Role::Case, ..) => writer.case(kind, self.values),
            (Role::Close, _, Some((word, name))) => writer.closing(word, name),
            _ => writer.opening(kind, terminal),
        }
    }
}

/// `is_unchanged` tells the one-line constructs that are as they were in the source.
pub fn flatten<'t>(unit: &'t Unit, layouts: &Layouts, is_unchanged: &dyn Fn(&Statement) -> bool) -> Vec<Item<'t>> {
    let mut flattener = Flattener { layouts, is_unchanged, items: Vec::new(), depth: 0, loops: 0 };
    unit.declarations.iter().chain(&unit.body).for_each(|node| flattener.statement(node));
    flattener.items
}

struct Flattener<'t, 'l> {
    layouts: &'l Layouts,
    is_unchanged: &'l dyn Fn(&Statement) -> bool,
    items: Vec<Item<'t>>,
    depth: usize,
    loops: usize,
}

impl<'t> Flattener<'t, '_> {
    fn push(&mut self, role: Role, id: Id, node: &'t Statement, values: &'t [Expr]) {
        self.items.push(Item { role, id, node, values, depth: self.depth, loops: self.loops });
    }

    fn layout(&self, node: &Statement) -> Option<&StatementLayout> {
        self.layouts.statement(node.id)
    }

    fn form(&self, node: &Statement) -> Option<Form> {
        self.layout(node).map(|layout| layout.form)
    }

    fn inside(&mut self, block: &'t [Statement], is_loop: bool) {
        (self.depth, self.loops) = (self.depth + 1, self.loops + usize::from(is_loop));
        block.iter().for_each(|node| self.statement(node));
        (self.depth, self.loops) = (self.depth - 1, self.loops - usize::from(is_loop));
    }

    fn statement(&mut self, node: &'t Statement) {
        let is_one_line = match self.form(node) {
            Some(Form::Construct | Form::ElseIf) => false,
            Some(Form::OneLine) if (self.is_unchanged)(node) => true,
            _ => sole_action(&node.kind).is_some(),
        };
        let Some((word, _)) = ending(&node.kind).filter(|_| !is_one_line) else {
            return self.push(Role::Whole, node.id, node, &[]);
        };
        self.push(Role::Open, node.id, node, &[]);
        match &node.kind {
            Kind::If(..) | Kind::Where(..) => self.branches(node),
            Kind::Select(.., cases) | Kind::SelectType(.., cases) | Kind::SelectRank(.., cases) => {
                for case in cases {
                    self.push(Role::Case, case.id, node, &case.values);
                    self.inside(&case.body, false);
                }
            }
            _ => node.blocks().into_iter().for_each(|body| self.inside(body, word == "do")),
        }
        self.push(Role::Close, node.id, node, &[]);
    }

    fn branches(&mut self, mut node: &'t Statement) {
        while let Kind::If(.., then, otherwise) | Kind::Where(.., then, otherwise) = &node.kind {
            self.inside(then, false);
            match next_branch(&node.kind).filter(|next| matches!(self.form(next), Some(Form::ElseIf) | None)) {
                Some(next) => node = next,
                None => {
                    if !otherwise.is_empty() || self.layout(node).is_some_and(|layout| !layout.middle.is_empty()) {
                        self.push(Role::Else, node.id, node, &[]);
                    }
                    return self.inside(otherwise, false);
                }
            }
            self.push(Role::ElseIf, node.id, node, &[]);
        }
    }
}
