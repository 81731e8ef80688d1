//! Scopes, and the procedures that are being written.

use std::collections::BTreeSet;

use super::{Generator, Lines, Variable, lines};

/// The scope of the program's own module.
pub const MODULE: usize = 0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum ScopeKind {
    #[default]
    Unit,
    Block,
    Associate,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub kind: ScopeKind,
    /// It is entered once, so it may print.
    pub once: bool,
    pub uses: BTreeSet<String>,
    pub declarations: Lines,
    pub statement_functions: Lines,
    pub prologue: Lines,
    pub epilogue: Lines,
    pub contained: Lines,
}

impl Scope {
    /// All that stands between the first and last statement of this scope, when BODY is its work.
    pub fn around(self, implicit_none: bool, body: Lines) -> Lines {
        let implicit = if implicit_none { lines!["implicit none"] } else { vec![] };
        let contains = if self.contained.is_empty() { vec![] } else { lines!["contains"] };
        let uses = self.uses.into_iter().collect();
        let specification = [uses, implicit, self.declarations, self.statement_functions].concat();
        [specification, self.prologue, body, self.epilogue, contains, self.contained].concat()
    }
}

/// Where a procedure is defined.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Home {
    /// External, and called without an interface.
    #[default]
    External,
    /// External, with an interface block.
    Interfaced,
    Module,
    /// Internal to the frame at this depth.
    Internal(usize),
}

#[derive(Clone)]
pub struct Dummy {
    pub name: String,
    pub actual: String,
    /// The type and attributes, without the intent.
    pub declared: String,
    pub bounds: String,
    /// The storage that it can change.
    pub storage: Option<usize>,
}

#[derive(Default)]
pub struct Frame {
    pub home: Home,
    pub implicit_typing: bool,
    pub pure: bool,
    pub elemental: bool,
    pub recursive: bool,
    /// It is called by a generic name, so the ranks of its arguments must match.
    pub generic: bool,
    /// It can gain no dummy.
    pub closed: bool,
    /// It must not change storage whose owner is below this depth, since it runs within an expression.
    pub floor: usize,
    /// Its own scope, then the constructs that are open.
    pub scopes: Vec<usize>,
    pub dummies: Vec<Dummy>,
    /// What an interface body needs ahead of the dummies.
    pub types: Vec<Lines>,
    /// The indices of the loops that are open.
    pub loops: Vec<Variable>,
    /// The storage that it or its callees use, change, and that its dummies stand for.
    pub touched: BTreeSet<usize>,
    pub written: BTreeSet<usize>,
    pub bound: BTreeSet<usize>,
}

impl Generator {
    pub fn depth(&self) -> usize {
        self.frames.len() - 1
    }

    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the main frame stays")
    }

    pub fn innermost(&self) -> usize {
        *self.frames[self.depth()].scopes.last().expect("a frame has its own scope")
    }

    pub fn scope(&mut self) -> &mut Scope {
        let innermost = self.innermost();
        &mut self.scopes[innermost]
    }

    pub fn unit(&mut self) -> &mut Scope {
        let unit = self.frame().scopes[0];
        &mut self.scopes[unit]
    }

    pub fn in_loop(&self) -> bool {
        self.frames.iter().any(|frame| !frame.loops.is_empty())
    }

    /// Whether a statement here runs once, and may have any effect.
    pub fn runs_once(&self) -> bool {
        !self.in_loop() && self.frames.iter().all(|frame| frame.floor == 0 && !frame.pure && !frame.recursive)
    }

    /// Whether a statement here may change what outlasts the call.
    pub fn may_keep_state(&mut self) -> bool {
        self.frame().floor == 0 && !self.frame().pure
    }

    pub(super) fn open_scope(&mut self, kind: ScopeKind) {
        self.scopes.push(Scope { kind, once: self.runs_once(), ..Scope::default() });
        let opened = self.scopes.len() - 1;
        self.frame().scopes.push(opened);
    }

    /// The lines of a construct's scope, in which WRITE gives the work.
    pub fn within(&mut self, kind: ScopeKind, write: impl FnOnce(&mut Self) -> Lines) -> Lines {
        self.open_scope(kind);
        let body = write(self);
        let scope = self.scope().clone();
        self.frame().scopes.pop();
        scope.around(false, body)
    }

    /// Do WORK as if no construct of this frame were open.
    pub fn at_unit_level<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let open = self.frame().scopes.split_off(1);
        let result = work(self);
        self.frame().scopes.extend(open);
        result
    }

    /// Do WORK in the frame at DEPTH, where it makes its call.
    pub fn in_frame<T>(&mut self, depth: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let callees = self.frames.split_off(depth + 1);
        let result = work(self);
        self.frames.extend(callees);
        result
    }

    /// gfortran confines an undeclared index to the construct that it first appears in. Name the open ones
    /// outside all constructs, so that statement functions and internal procedures read the same variables.
    pub fn expose_indices(&mut self) {
        if self.frame().implicit_typing && self.frame().scopes.len() > 1 {
            let mentions: Lines = self.frame().loops.iter().map(|index| format!("{} = 0", index.name)).collect();
            self.unit().prologue.extend(mentions);
        }
    }

    /// The program's module, which this unit can then see.
    pub fn module(&mut self) -> &mut Scope {
        self.use_module();
        &mut self.scopes[MODULE]
    }

    /// Let this unit see the program's module.
    pub fn use_module(&mut self) {
        let depth = match self.frame().home {
            Home::Internal(host) => host,
            _ => self.depth(),
        };
        if self.frames[depth].home != Home::Module {
            self.scopes[self.frames[depth].scopes[0]].uses.insert(format!("use m_{}", self.number));
        }
    }
}
