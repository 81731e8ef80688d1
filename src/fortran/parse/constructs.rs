//! DO, IF, SELECT and the other constructs, from their first statement to their last.

use std::mem;

use super::blocks::{Builder, OpenConstruct, Stop, first_block, label_follows};
use super::statement::Middle;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::layout::{Form, Terminal};
use crate::fortran::tree::{Block, Case, Expr, Id, Label, Name, Statement, StatementKind as Kind};
use crate::fortran::walk;

/// A block, with the statement that starts it.
struct Arm {
    id: Id,
    at: usize,
    head: Middle,
    body: Block,
}

/// The statement that ends a construct.
struct Closing {
    at: usize,
    action: bool,
}

impl Builder<'_, '_> {
    /// Appends a construct to `block`. Returns a stop if its last statement also ends an outer loop.
    pub fn construct(
        &mut self,
        at: usize,
        mut kind: Kind,
        terminal: Option<Label>,
        block: &mut Block,
    ) -> Result<Option<Stop>, Diagnostic> {
        let (ending, name) = walk::ending(&kind).expect("only constructs are opened");
        let name = name.clone();
        let id = self.reader.id(at, Form::Construct);
        let outer = (ending == "block").then(|| mem::take(&mut self.specifications));
        self.executing = outer.is_none();
        self.reader.enter(at)?;
        self.open.push(OpenConstruct { at, ending, name, terminal, understood: true });
        let mut first = Block::new();
        let mut arms: Vec<Arm> = Vec::new();
        let mut stop = self.run(&mut first)?;
        while let Stop::Middle(middle, head) = stop {
            if matches!(head, Middle::Opaque) {
                return self.flatten(id, middle, first, arms, block);
            }
            let head = self.check_middle(&kind, arms.last().map(|arm| &arm.head), middle, head)?;
            let form = if matches!(head, Middle::Case(..)) { Form::Case } else { Form::ElseIf };
            let nests = !matches!(head, Middle::Else | Middle::ElseWhere(None));
            let id = if nests { self.reader.id(middle, form) } else { id };
            let mut body = Block::new();
            stop = self.run(&mut body)?;
            arms.push(Arm { id, at: middle, head, body });
        }
        let closing = self.close(stop)?;
        if let Some(outer) = outer {
            self.constructs.blocks.insert(id, mem::replace(&mut self.specifications, outer));
            self.executing = true;
        }
        let shared = terminal.is_some() && self.open.last().is_some_and(|open| open.terminal == terminal);
        let inner_shares = first.last().is_some_and(|last| self.reader.layout(last.id).end == Some(closing.at));
        let layout = self.reader.layout(id);
        layout.end = Some(closing.at);
        layout.terminal =
            terminal.map(|label| Terminal { label, shared: shared || inner_shares, action: closing.action });
        match &mut kind {
            Kind::Select(.., cases) | Kind::SelectType(.., cases) | Kind::SelectRank(.., cases) => {
                *cases = self.cases(id, first, arms)?;
            }
            Kind::If(.., then, otherwise) | Kind::Where(.., then, otherwise) => {
                *then = first;
                *otherwise = self.else_chain(id, arms, closing.at);
            }
            other => first_block(other).into_iter().for_each(|body| body.append(&mut first)),
        }
        block.push(Statement { id, kind });
        if label_follows(ending) {
            self.push_label(closing.at, block);
        }
        self.after(closing, terminal)
    }

    /// A construct whose first statement is not understood is flattened: its blocks stay, and
    /// opaque nodes stand for its own statements, so every path through it meets one.
    pub fn opaque_construct(&mut self, open: OpenConstruct, block: &mut Block) -> Result<Option<Stop>, Diagnostic> {
        let at = open.at;
        self.executing = true;
        self.reader.enter(at)?;
        self.open.push(open);
        self.opaque_rest(at, block)
    }

    /// Gives up on an IF, WHERE or SELECT at a branch that is not understood.
    fn flatten(
        &mut self,
        id: Id,
        unread: usize,
        first: Block,
        arms: Vec<Arm>,
        block: &mut Block,
    ) -> Result<Option<Stop>, Diagnostic> {
        let open = self.open.last_mut().expect("a construct is open");
        open.understood = false;
        if open.name.is_some() || !label_follows(open.ending) {
            // An EXIT already read may name it.
            return Err(self.reader.error(unread, "cannot read this branch of the construct"));
        }
        let at = self.reader.layout(id).statement;
        let blocks = std::iter::once((at, first)).chain(arms.into_iter().map(|arm| (arm.at, arm.body)));
        for (head, body) in blocks {
            block.push(self.opaque(head));
            block.extend(body);
        }
        self.opaque_rest(unread, block)
    }

    fn opaque_rest(&mut self, unread: usize, block: &mut Block) -> Result<Option<Stop>, Diagnostic> {
        let open = self.open.last().expect("a construct is open");
        let (ending, terminal) = (open.ending, open.terminal);
        self.reader.warn_not_understood(unread);
        block.push(self.opaque(unread));
        let mut stop = self.run(block)?;
        while let Stop::Middle(middle, _) = stop {
            block.push(self.opaque(middle));
            stop = self.run(block)?;
        }
        let closing = self.close(stop)?;
        if label_follows(ending) {
            self.push_label(closing.at, block);
        }
        block.push(self.opaque(closing.at));
        self.after(closing, terminal)
    }

    fn after(&self, closing: Closing, terminal: Option<Label>) -> Result<Option<Stop>, Diagnostic> {
        if terminal.is_some() && self.open.last().is_some_and(|open| open.terminal == terminal) {
            return Ok(Some(Stop::Terminal(closing.at, closing.action)));
        }
        self.refuse_terminal(closing.at).map(|()| None)
    }

    /// Checks that `stop` ends the innermost open construct, and closes that.
    fn close(&mut self, stop: Stop) -> Result<Closing, Diagnostic> {
        self.reader.leave();
        let open = self.open.pop().expect("a construct is open");
        let word = open.ending.to_ascii_uppercase();
        let expected = match open.terminal {
            Some(label) => format!("label {label}"),
            None => format!("END {word}{}", open.name.as_ref().map_or(String::new(), |name| format!(" {name}"))),
        };
        let found = match stop {
            Stop::Terminal(at, action) => return Ok(Closing { at, action }),
            Stop::End(at, ending) => {
                let named = ending.strip_prefix(open.ending) == Some(open.name.as_deref().unwrap_or(""));
                if named && (open.terminal.is_none() || open.terminal == self.reader.source[at].label) {
                    return Ok(Closing { at, action: false });
                }
                at
            }
            Stop::Middle(at, _) | Stop::Contains(at) => at,
            Stop::EndOfFile => {
                return Err(self
                    .reader
                    .error(open.at, format!("this {word} is not closed: the file ends before {expected}")));
            }
        };
        let line = self.reader.line(open.at);
        Err(self.reader.error(found, format!("expected {expected} to close the {word} of line {line}")))
    }

    fn check_middle(
        &mut self,
        kind: &Kind,
        previous: Option<&Middle>,
        at: usize,
        head: Middle,
    ) -> Result<Middle, Diagnostic> {
        self.refuse_terminal(at)?;
        let finished = matches!(previous, Some(Middle::Else | Middle::ElseWhere(None)));
        match (kind, head) {
            (Kind::If(..), head @ (Middle::Else | Middle::ElseIf(_))) if !finished => Ok(head),
            // ELSE and a construct name that starts with `where`.
            (Kind::If(Some(_), ..), Middle::ElseWhere(None)) if !finished => Ok(Middle::Else),
            (Kind::Where(..), head @ Middle::ElseWhere(_)) if !finished => Ok(head),
            (Kind::Select(..), head @ Middle::Case(_, None)) => Ok(head),
            (Kind::SelectType(..) | Kind::SelectRank(..), head @ Middle::Case(..)) => Ok(head),
            _ => {
                let open = self.open.last().expect("a construct is open");
                let (word, line) = (open.ending.to_ascii_uppercase(), self.reader.line(open.at));
                Err(self.reader.error(at, format!("this statement cannot continue the {word} of line {line}")))
            }
        }
    }

    /// The ELSE block of the construct `id`: each conditional arm nests in the one before it.
    fn else_chain(&mut self, id: Id, arms: Vec<Arm>, end: usize) -> Block {
        let mut owner = id;
        for arm in &arms {
            self.reader.layout(owner).middle.push(arm.at);
            self.reader.layout(arm.id).end = Some(end);
            owner = arm.id;
        }
        arms.into_iter().rev().fold(Block::new(), |otherwise, arm| {
            let node: fn(Option<Name>, Expr, Block, Block) -> Kind = match arm.head {
                Middle::ElseIf(_) => Kind::If,
                _ => Kind::Where,
            };
            match arm.head {
                Middle::ElseIf(condition) | Middle::ElseWhere(Some(condition)) => {
                    vec![Statement { id: arm.id, kind: node(None, condition, arm.body, otherwise) }]
                }
                _ => arm.body,
            }
        })
    }

    fn cases(&mut self, id: Id, mut before: Block, arms: Vec<Arm>) -> Result<Vec<Case>, Diagnostic> {
        let is_comment =
            |kind: &Kind| matches!(kind, Kind::Boundary | Kind::Directive(..) | Kind::Note(_) | Kind::Label(_));
        if let Some(stray) = before.iter().find(|node| !is_comment(&node.kind)) {
            let at = self.reader.layout(stray.id).statement;
            return Err(self.reader.error(at, "expected the first case of the SELECT"));
        }
        // A `#` line before the first case must still keep the construct from being moved.
        before.retain(|node| node.kind == Kind::Boundary);
        let mut cases = Vec::new();
        for mut arm in arms {
            let Middle::Case(values, guard) = arm.head else { continue };
            self.reader.layout(id).middle.push(arm.at);
            self.constructs.guards.extend(guard.map(|guard| (arm.id, guard)));
            arm.body.splice(..0, before.drain(..));
            cases.push(Case { id: arm.id, values, body: arm.body });
        }
        Ok(cases)
    }
}
