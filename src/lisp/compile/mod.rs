//! Forms to nodes: macros are expanded and variables resolved, once.

mod binding;
mod control;
mod definition;
mod forms;
mod globals;
mod inlining;
mod lambda;
mod pattern;
mod quotation;
mod scope;
mod shortcuts;
mod walks;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use forms::{SPECIAL_FORMS, Special};
pub(super) use inlining::Small;
use scope::{Kind, Name, Place, Scope};
pub(super) use walks::is_taken_for_granted;

use super::error::Location;
use super::node::{Again, Call, Callee, Lambda, Node};
use super::procedure::Macro;
use super::reader::Form;
use super::{Error, FromLisp, Function, List, ListExt, NIL, Result, Symbol, Value, ValueExt};
use super::{boundary, library, poll, printer, steps};

/// Who wrote a form. The library's definitions never replace the user's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    User,
    Library,
    /// The library, with notes kept for the linter.
    Linted,
}

/// What the linter needs to know of a form, each with its line.
pub(super) enum Note {
    Uses(Rc<Symbol>),
    Calls(Rc<Symbol>, Vec<Value>),
    Problem(String),
}

/// How deep macro calls may nest in what other macro calls expand to.
pub(super) const EXPANSION_LIMIT: u32 = 2000;

/// How much a form is the last thing to do: of the loops at this level and
/// deeper, and at level 0 of the function too.
type Tail = u32;
const FUNCTION_TAIL: Tail = 0;
const NOT_TAIL: Tail = u32::MAX;

pub(super) struct Compiler<'a> {
    form: &'a Form,
    author: Author,
    line: u32,
    /// One for each lambda being compiled, outermost first.
    scopes: Vec<Scope>,
    /// Names of variables that are both assigned and captured.
    shared: FxHashSet<Name>,
    /// Names of named `let`s that have to be real functions.
    escaping: FxHashSet<Name>,
    /// Each macro call seen, by address, with its expansion.
    expansions: FxHashMap<usize, (List, Value)>,
    /// The expansions being compiled, outermost first.
    expanding: Vec<Value>,
    /// The internal names that the user's form is to replace.
    replaced: Vec<String>,
    /// The global whose value is being compiled.
    defining: Option<Rc<str>>,
    assignments: usize,
    /// Names of variables that are assigned, and of those that were asked about as if they were not.
    assigned: FxHashSet<Name>,
    taken_as_fixed: FxHashSet<Name>,
    /// Whether one was asked about before its assignment was seen.
    is_mistaken: bool,
    /// For each inlined body being compiled, the place of its first variable among those in scope.
    inlinings: Vec<usize>,
    constants: Vec<Value>,
    notes: Vec<(Note, u32)>,
}

/// Compile `value`, which is `form` or a part of it, as a function of no arguments.
pub(super) fn compile(value: &Value, form: &Form, author: Author) -> Result<(Lambda, Vec<(Note, u32)>)> {
    let mut compiler = Compiler {
        form,
        author,
        line: form.start.line,
        scopes: Vec::new(),
        shared: FxHashSet::default(),
        escaping: FxHashSet::default(),
        expansions: FxHashMap::default(),
        expanding: Vec::new(),
        replaced: Vec::new(),
        defining: None,
        assignments: 0,
        assigned: FxHashSet::default(),
        taken_as_fixed: FxHashSet::default(),
        is_mistaken: false,
        inlinings: Vec::new(),
        constants: Vec::new(),
        notes: Vec::new(),
    };
    // Variables are first taken to be plain and named lets to be loops. If that
    // proves wrong, the form is compiled again from the same expansions.
    loop {
        let known = compiler.shared.len() + compiler.escaping.len();
        let lambda = compiler.top_level(value)?;
        if compiler.shared.len() + compiler.escaping.len() == known && !std::mem::take(&mut compiler.is_mistaken) {
            return Ok((lambda, compiler.notes));
        }
        compiler.notes.clear();
    }
}

/// The expander of the global macro `symbol`, if it is one.
pub(super) fn expander(symbol: &Symbol) -> Result<Option<Function>> {
    if !symbol.is_loaded() && (symbol.is_users || !library::defines_macro(symbol.name())) {
        return Ok(None);
    }
    Ok(<&Macro>::from_lisp(&symbol.value()?).map(|found| found.0.clone()))
}

pub(super) fn expand(expander: &Function, call: &List) -> Result<Value> {
    let arguments: Vec<Value> = call.cdr().items().collect();
    steps::uncounted(|| expander.call(&arguments.iter().collect::<Vec<_>>()))
}

pub(super) fn endless(name: &Symbol) -> String {
    format!("the expansion of {} does not end: macro calls are nested more than {EXPANSION_LIMIT} deep", name.name())
}

fn sequence(statements: Vec<Node>, last: Node) -> Node {
    if statements.is_empty() { last } else { Node::Sequence(statements.into(), last.into()) }
}

impl Compiler<'_> {
    fn location(&self) -> Location {
        Location { file: self.form.start.file.clone(), line: self.line }
    }

    fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::verbatim(format!("{}: {message}", self.location()))
    }

    fn expected(&self, what: &str, got: &Value) -> Error {
        self.error(format!("expected {what}, got {}", printer::brief(got)))
    }

    fn note(&mut self, note: impl FnOnce() -> Note) {
        if self.author == Author::Linted {
            self.notes.push((note(), self.line));
        }
    }

    /// The elements of `form`, which has to be a list: `what`.
    fn elements(&self, form: &Value, what: &str) -> Result<Vec<Value>> {
        form.as_list().map(|list| list.items().collect()).ok_or_else(|| self.expected(what, form))
    }

    /// Run `work` with the line of `form`, if that is known, as the current one.
    fn at<T>(&mut self, form: &Value, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.line;
        if let Some(line) = form.as_list().and_then(|list| self.form.lines.get(&list.address())) {
            self.line = *line;
        }
        let result = work(self);
        self.line = outer;
        result
    }

    fn value(&mut self, form: &Value) -> Result<Node> {
        self.expression(form, NOT_TAIL)
    }

    fn values(&mut self, forms: &[Value]) -> Result<Vec<Node>> {
        forms.iter().map(|form| self.value(form)).collect()
    }

    fn body(&mut self, forms: &[Value], tail: Tail) -> Result<Node> {
        let Some((last, others)) = forms.split_last() else {
            return Ok(Node::Constant(NIL));
        };
        Ok(sequence(self.values(others)?, self.expression(last, tail)?))
    }

    fn expression(&mut self, form: &Value, tail: Tail) -> Result<Node> {
        poll()?;
        match (form, Symbol::of(form)) {
            (Value::List(list), _) if !list.is_empty() => self.at(form, |this| this.compound(list, tail)),
            (_, Some(symbol)) if !symbol.is_keyword() => Ok(self.variable(symbol)),
            _ => Ok(Node::Constant(form.clone())),
        }
    }

    fn variable(&mut self, symbol: Rc<Symbol>) -> Node {
        let name = Name::of(&symbol);
        let Some(variable) = self.resolve(name) else {
            let symbol = self.global(symbol);
            self.note(|| Note::Uses(symbol.clone()));
            return Node::Global(symbol, self.line);
        };
        let place = self.place_node(name, variable.place);
        if variable.is_shared { Node::Unshare(place.into()) } else { place }
    }

    fn compound(&mut self, form: &List, tail: Tail) -> Result<Node> {
        let head = form.first();
        let arguments: Vec<Value> = form.cdr().items().collect();
        if let Some(symbol) = self.reached(&head)? {
            // The linter holds a macro to the names in its template, and not the macro's users.
            return self.global_call(symbol, form, &arguments, tail, false);
        }
        let Some(symbol) = Symbol::of(&head).filter(|symbol| !symbol.is_keyword()) else {
            let callee = Callee::Computed(self.value(&head)?, "the operator".into());
            return Ok(Node::Call(self.call(callee, &arguments, tail)?));
        };
        let name = Name::of(&symbol);
        let kind = self.kind_of(name);
        // A variable may well be called `block` or `case`; only a local function hides the form.
        if let Some(special) = symbol.special.get().filter(|_| kind != Some(Kind::Function)) {
            return special.compile(self, &arguments, tail);
        }
        let Some(variable) = self.resolve(name) else {
            return self.global_call(self.global(symbol), form, &arguments, tail, true);
        };
        if self.author == Author::Linted && kind != Some(Kind::Function) {
            self.check_called_variable(&symbol, kind);
        }
        let callee = match variable.place {
            Place::Loop { level, first_slot, count } if tail <= level && count == arguments.len() => {
                let first_spare = self.scope().next_slot;
                let values = self.nested(|this| this.operands(&arguments))?.into_iter().map(|(_, node)| node).collect();
                return Ok(Node::Again(Box::new(Again { level, first_slot, values, first_spare })));
            }
            Place::Sibling(index) => Callee::Sibling(index),
            _ => Callee::Computed(self.variable(symbol.clone()), symbol.name().into()),
        };
        Ok(Node::Call(self.call(callee, &arguments, tail)?))
    }

    fn check_called_variable(&mut self, symbol: &Symbol, kind: Option<Kind>) {
        let problem = match kind {
            _ if symbol.is_bound() => "a variable that hides the global of that name",
            Some(Kind::Data) => "a variable that holds no function",
            _ => return,
        };
        self.note(|| Note::Problem(format!("{} is called, but here it is {problem}", symbol.name())));
    }

    fn global_call(
        &mut self,
        symbol: Rc<Symbol>,
        form: &List,
        arguments: &[Value],
        tail: Tail,
        is_use: bool,
    ) -> Result<Node> {
        if is_use {
            self.note(|| Note::Uses(symbol.clone()));
        }
        if let Some(expander) = expander(&symbol)? {
            if self.expanding.len() >= EXPANSION_LIMIT as usize {
                return Err(self.error(endless(&symbol)));
            }
            let expansion = self.expansion(&expander, form)?;
            self.expanding.push(expansion.clone());
            let node = self.expression(&expansion, tail);
            self.expanding.pop();
            return node;
        }
        self.note(|| Note::Calls(symbol.clone(), arguments.to_vec()));
        // The user's code stays as it was written, for the sake of its backtraces.
        if self.author == Author::Library {
            if let Some(node) = self.walk(&symbol, arguments)? {
                return Ok(node);
            }
            if let Some(node) = self.inlined(&symbol, arguments, tail)? {
                return Ok(node);
            }
        }
        if let Some(entrance) = self.entrance(&symbol) {
            let callee = Callee::Computed(entrance, symbol.name().into());
            return Ok(Node::Call(self.call(callee, arguments, NOT_TAIL)?));
        }
        let mut call = self.call(Callee::Global(symbol.clone()), arguments, tail)?;
        if let Some(first @ Node::Global(..)) = call.arguments.first_mut()
            && let Node::Global(passed, _) = &*first
            && let Some(entrance) = self.entrance(passed).filter(|_| boundary::calls_first_argument(&symbol))
        {
            *first = entrance;
        }
        Ok(shortcuts::shortcut(symbol, call))
    }

    /// What stands for the global `symbol`, if that is a public function of the library and this is the user's code.
    fn entrance(&self, symbol: &Rc<Symbol>) -> Option<Node> {
        (self.author == Author::User).then(|| boundary::entrance(symbol)).flatten().map(Node::Constant)
    }

    /// What the macro call `form` expands to, which is the same each time that the form is compiled.
    fn expansion(&mut self, expander: &Function, form: &List) -> Result<Value> {
        if let Some((_, expansion)) = self.expansions.get(&form.address()) {
            return Ok(expansion.clone());
        }
        let expansion =
            expand(expander, form).map_err(|error| error.leaving(&"a macro call".into(), &self.location()))?;
        self.expansions.insert(form.address(), (form.clone(), expansion.clone()));
        Ok(expansion)
    }

    fn call(&mut self, callee: Callee, arguments: &[Value], tail: Tail) -> Result<Box<Call>> {
        let first_slot = self.scope().next_slot;
        let arguments = self.nested(|this| this.operands(arguments))?.into_iter().map(|(_, node)| node).collect();
        Ok(Box::new(Call { callee, arguments, first_slot, is_tail: tail == FUNCTION_TAIL, line: self.line }))
    }

    /// The node of each of `arguments`, with a slot that is set aside for its value.
    fn operands(&mut self, arguments: &[Value]) -> Result<Vec<(usize, Node)>> {
        let assignments = self.assignments;
        let mut operands = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let node = self.value(argument)?;
            operands.push((self.reserve(1), node));
        }
        if self.assignments == assignments {
            return Ok(operands);
        }
        // Plain variables are borrowed last of all, too late if another argument assigns them.
        Ok(operands.into_iter().map(|(slot, node)| (slot, Node::Sequence([].into(), node.into()))).collect())
    }
}
