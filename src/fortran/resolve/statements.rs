//! Resolves the names in statements, and opens the scopes of constructs.

use super::declare::Specifications;
use super::expressions::{Typed, Use};
use super::intrinsics;
use super::scope::{Entity, Meaning};
use super::table::Resolver;
use crate::fortran::layout::BlockNames;
use crate::fortran::parse::may_define_function;
use crate::fortran::parse::syntax::Guard;
use crate::fortran::source::words;
use crate::fortran::symbol::{Attribute, Class, Dimension, Storage, Symbol, Type};
use crate::fortran::tree::{Block, Case, Expr, Id, Name, Statement, StatementKind as Kind};

impl Resolver<'_, '_> {
    pub fn block(&mut self, block: &[Statement]) -> Block {
        let targets = &self.constructs.jump_targets;
        let needed =
            block.iter().filter(|statement| !matches!(&statement.kind, Kind::Label(label) if !targets.contains(label)));
        needed.map(|statement| Statement { id: statement.id, kind: self.statement(statement) }).collect()
    }

    fn statement(&mut self, statement: &Statement) -> Kind {
        match &statement.kind {
            Kind::Assign(target, value) => self.assignment(target, value),
            Kind::Point(pointer, target) => Kind::Point(self.designator(pointer), self.expression(target)),
            Kind::Call(name, arguments) => self.call(name, arguments),
            Kind::BoundCall(name, object, arguments) => {
                let (binding, object) = self.binding(name, object);
                Kind::BoundCall(binding, object, self.list(arguments))
            }
            Kind::ComputedGoto(index, labels) => Kind::ComputedGoto(self.expression(index), labels.clone()),
            Kind::AssignedGoto(variable, labels) => {
                let labels = if labels.is_empty() { &self.constructs.assigned_labels } else { labels };
                Kind::AssignedGoto(self.expression(variable), labels.clone())
            }
            Kind::ArithmeticIf(value, labels) => Kind::ArithmeticIf(self.expression(value), labels.clone()),
            Kind::AssignLabel(variable, label) => Kind::AssignLabel(self.expression(variable), *label),
            Kind::Return(alternate) => Kind::Return(self.optional(alternate.as_ref())),
            Kind::Stop(verb, code, options) => {
                Kind::Stop(verb.clone(), self.optional(code.as_ref()), self.list(options))
            }
            Kind::ImageControl(verb, arguments) => Kind::ImageControl(verb.clone(), self.list(arguments)),
            Kind::Io(verb, specifiers, items) => self.transfer(verb, specifiers, items),
            Kind::Allocation(verb, options, objects) => Kind::Allocation(
                verb.clone(),
                options.iter().map(|option| self.allocation_option(option)).collect(),
                objects.iter().map(|object| self.designator(object)).collect(),
            ),
            Kind::Entry(name, dummies) => Kind::Entry(name.clone(), self.list(dummies)),
            Kind::Declaration(keyword, text, _) if keyword == "format" => {
                let label = self.file.place(statement.id).label.map_or(String::new(), |label| format!("{label} "));
                Kind::Declaration(keyword.clone(), label + text, Vec::new())
            }
            Kind::Assertion(word, arguments) => {
                self.assertion = Some(statement.id);
                let arguments = self.list(arguments);
                self.assertion = None;
                Kind::Assertion(word.clone(), arguments)
            }
            Kind::Opaque(text, integers) => {
                self.mention_words(text);
                Kind::Opaque(
                    text.clone(),
                    integers.iter().copied().filter(|label| self.constructs.jump_targets.contains(label)).collect(),
                )
            }
            _ => self.construct(statement),
        }
    }

    /// What a statement that was not understood mentions must be in the table, to be seen as used.
    fn mention_words(&mut self, text: &str) {
        for (_, word) in words(text.as_bytes()) {
            if self.scopes.entity(word).is_some() {
                self.expression(&Expr::Var(word.to_owned()));
            } else if !intrinsics::is_function(word) && !intrinsics::is_subroutine(word) {
                self.declare_if_shared(word);
            }
        }
    }

    fn transfer(&mut self, verb: &str, specifiers: &[Expr], items: &[Expr]) -> Kind {
        const GENERICS: [&str; 4] = ["read(formatted)", "read(unformatted)", "write(formatted)", "write(unformatted)"];
        let usage = if verb == "read" { Use::Storage } else { Use::Value };
        let specifiers = self.list(specifiers);
        let items: Vec<Expr> = items.iter().map(|item| self.typed(item, usage).expression).collect();
        if GENERICS.iter().any(|generic| self.scopes.entity(generic).is_some()) {
            specifiers.iter().chain(&items).for_each(|item| self.note_transferred(item));
        }
        Kind::Io(verb.to_owned(), specifiers, items)
    }

    fn note_transferred(&mut self, item: &Expr) {
        if let Expr::Var(name) | Expr::Element(name, _) | Expr::Function(name, _) = item {
            self.transferred.insert(name.clone());
        }
        item.operands().into_iter().for_each(|operand| self.note_transferred(operand));
    }

    fn allocation_option(&mut self, option: &Expr) -> Expr {
        if let Expr::Keyword(word, value) = option
            && let Expr::Text(text) = &**value
            && let Some(spec) = self.variable_type_spec(text)
        {
            return Expr::Keyword(word.clone(), Box::new(spec));
        }
        self.expression(option)
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) -> Kind {
        if let Some(intrinsic) = self.intrinsic_called(name, intrinsics::is_subroutine) {
            return Kind::IntrinsicCall(intrinsic, self.list(arguments));
        }
        let (name, slot) = self.mention(name);
        self.called(slot, false);
        Kind::Call(name, self.list(arguments))
    }

    fn construct(&mut self, statement: &Statement) -> Kind {
        match &statement.kind {
            Kind::Do(name, control, body) => Kind::Do(name.clone(), self.control(control), self.block(body)),
            Kind::While(name, condition, body) => {
                Kind::While(name.clone(), self.optional(condition.as_ref()), self.block(body))
            }
            Kind::If(name, condition, then, otherwise) => {
                Kind::If(name.clone(), self.expression(condition), self.block(then), self.block(otherwise))
            }
            Kind::Where(name, mask, then, otherwise) => {
                Kind::Where(name.clone(), self.expression(mask), self.block(then), self.block(otherwise))
            }
            Kind::DoConcurrent(name, controls, mask, locality, body) => {
                let controls = self.open_controls(controls);
                let kind = Kind::DoConcurrent(
                    name.clone(),
                    controls,
                    self.optional(mask.as_ref()),
                    self.list(locality),
                    self.block(body),
                );
                self.close_construct();
                kind
            }
            Kind::Forall(name, controls, mask, body) => {
                let controls = self.open_controls(controls);
                let kind = Kind::Forall(name.clone(), controls, self.optional(mask.as_ref()), self.block(body));
                self.close_construct();
                kind
            }
            Kind::Select(name, selector, cases) => {
                let selector = self.expression(selector);
                let cases = cases.iter().map(|case| Case {
                    id: case.id,
                    values: self.list(&case.values),
                    body: self.block(&case.body),
                });
                Kind::Select(name.clone(), selector, cases.collect())
            }
            Kind::SelectType(name, selector, cases) => {
                Kind::SelectType(name.clone(), self.expression(selector), self.guarded(selector, cases))
            }
            Kind::SelectRank(name, selector, cases) => {
                Kind::SelectRank(name.clone(), self.expression(selector), self.guarded(selector, cases))
            }
            Kind::Associate(name, associations, body) => self.associate(name, associations, body),
            Kind::Block(name, _, body) => self.block_construct(statement.id, name, body),
            other => other.clone(),
        }
    }

    fn associate(&mut self, name: &Option<Name>, associations: &[Expr], body: &[Statement]) -> Kind {
        let symbols: Vec<Symbol> =
            associations.iter().filter_map(|association| self.associate_name(association)).collect();
        self.open_construct();
        let associations = symbols.into_iter().filter_map(|symbol| {
            let Some(Storage::Associate(selector)) = symbol.storage.clone() else { return None };
            let name = symbol.name.clone();
            *self.scopes.local(&name) = Entity::of(symbol);
            Some(Expr::Keyword(self.mention(&name).0, Box::new(selector)))
        });
        let kind = Kind::Associate(name.clone(), associations.collect(), self.block(body));
        self.close_construct();
        kind
    }

    /// The symbol that `name => selector`, or a bare name, declares.
    fn associate_name(&mut self, association: &Expr) -> Option<Symbol> {
        let (name, selector) = match association {
            Expr::Keyword(name, selector) => (name, &**selector),
            Expr::Var(name) => (name, association),
            _ => return None,
        };
        let Typed { expression, data_type, rank } = self.typed(selector, Use::Value);
        Some(Symbol {
            data_type: data_type.filter(|data_type| *data_type != Type::Typeless),
            shape: deferred_shape(rank.unwrap_or(0)),
            attributes: rank.is_none().then_some(Attribute::AssumedRank).into_iter().collect(),
            storage: Some(Storage::Associate(expression)),
            ..Symbol::new(name, Class::Variable)
        })
    }

    fn guarded(&mut self, selector: &Expr, cases: &[Case]) -> Vec<Case> {
        let cases = cases.iter().map(|case| {
            let associated = self.associate_name(selector);
            self.open_construct();
            if let Some(mut symbol) = associated {
                match self.constructs.guards.get(&case.id) {
                    Some(Guard::Type(spec)) => symbol.data_type = Some(self.scopes.specified_type(spec).0),
                    Some(Guard::Rank(rank)) => {
                        symbol.shape =
                            deferred_shape(self.scopes.integer(rank).map_or(1, |rank| rank.clamp(0, 15) as usize));
                        symbol.attributes.clear();
                    }
                    None => {}
                }
                let name = symbol.name.clone();
                *self.scopes.local(&name) = Entity::of(symbol);
            }
            let body = self.block(&case.body);
            self.close_construct();
            Case { id: case.id, values: case.values.clone(), body }
        });
        cases.collect()
    }

    fn block_construct(&mut self, id: Id, name: &Option<Name>, body: &[Statement]) -> Kind {
        let specifications = self.constructs.blocks.get(&id).map_or(&[][..], Vec::as_slice);
        self.open_construct();
        self.scopes.announce_types(specifications);
        self.scopes.declare(specifications);
        self.scopes.complete(specifications, &[]);
        let scope = self.scopes.top();
        let imported = scope.imports.iter().map(|import| import.exports.names.clone());
        let names = BlockNames::Known(imported.chain([scope.own_names(|_| false)]).collect());
        let is_known = !scope.has_opaque_declarations && scope.unknown_modules().is_empty();
        self.blocks.insert(id, if is_known { names } else { BlockNames::Any });
        self.mention_bound_procedures(specifications);
        let body = self.block(body);
        self.note_definitions(specifications);
        self.scopes.stack[self.base].has_opaque_declarations |= self.scopes.top().has_opaque_declarations;
        Kind::Block(name.clone(), self.close_construct(), body)
    }

    /// Enters the procedures that declarations bind or point to, which may then run with no call by name.
    pub fn mention_bound_procedures(&mut self, specifications: &Specifications) {
        for name in specifications.iter().flat_map(|(_, specification)| specification.possible_procedures()) {
            if self.scopes.entity(name).is_some_and(|entity| entity.symbol.class == Class::Procedure) {
                self.mention(name);
            }
        }
    }

    /// Defines the statement function that `statement` declares, if it is not an assignment.
    pub fn statement_function(&mut self, statement: &Statement) -> Option<Statement> {
        let Kind::Assign(Expr::Element(name, formals), body) = &statement.kind else { return None };
        let is_free = match self.scopes.meaning(name) {
            Meaning::Own(level, entity) if level == self.base => {
                entity.symbol.class == Class::Variable && entity.symbol.shape.is_empty()
            }
            Meaning::Own(_, entity) | Meaning::Imported(_, entity) => {
                let mut results = entity.symbol.targets.iter().filter_map(|target| target.result.as_ref());
                entity.symbol.shape.is_empty()
                    && entity.symbol.class != Class::Unknown
                    && !results.any(|result| result.has(Attribute::Pointer))
            }
            Meaning::Unknown(_) => false,
            Meaning::Undeclared => true,
        };
        if !is_free || !may_define_function(&statement.kind) {
            return None;
        }
        self.open_construct();
        formals.iter().filter_map(Expr::base_name).for_each(|formal| self.declare_index(formal));
        let formals = formals.iter().filter_map(Expr::base_name).map(|formal| self.mention(formal).0).collect();
        let value = self.expression(body);
        self.close_construct();
        self.mark_used_by_statement_function(&value);
        let mut symbol = Symbol {
            data_type: self.scopes.local(name).symbol.data_type.clone(),
            ..Symbol::new(name, Class::StatementFunction)
        };
        self.scopes.type_implicitly(&mut symbol);
        *self.scopes.local(name) = Entity::of(Symbol { value: Some(value), formals, ..symbol });
        let text = self.file.place(statement.id).text.clone();
        Some(Statement { id: statement.id, kind: Kind::Declaration("statement-function".to_owned(), text, Vec::new()) })
    }

    fn mark_used_by_statement_function(&mut self, expression: &Expr) {
        if let Expr::Var(name) | Expr::Element(name, _) = expression
            && !name.contains('@')
        {
            self.mark(name, Attribute::InStatementFunction);
        }
        expression.operands().into_iter().for_each(|operand| self.mark_used_by_statement_function(operand));
    }
}

fn deferred_shape(rank: usize) -> Vec<Dimension> {
    vec![Dimension { lower: None, upper: None }; rank]
}
