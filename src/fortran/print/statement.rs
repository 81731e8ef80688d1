//! The lines that belong to a statement itself: all of a simple one, and those that open, divide
//! and close a construct.

use super::line::Line;
use super::writer::Writer;
use crate::fortran::source::TextKind;
use crate::fortran::tree::{Clause, Control, Expr, Label, Name, Statement, StatementKind as Kind};
use crate::fortran::walk::ending;

/// What a logical IF, a WHERE statement or a FORALL statement would control, if `kind` can be one.
pub fn sole_action(kind: &Kind) -> Option<&Statement> {
    let body = match kind {
        Kind::If(None, _, body, otherwise) | Kind::Where(None, _, body, otherwise) if otherwise.is_empty() => body,
        Kind::Forall(None, .., body) => body,
        _ => return None,
    };
    let [action] = body.as_slice() else { return None };
    let fits = match action.kind {
        Kind::Assign(..) | Kind::DefinedAssign(..) => true,
        Kind::Point(..)
        | Kind::Call(..)
        | Kind::IntrinsicCall(..)
        | Kind::BoundCall(..)
        | Kind::Goto(_)
        | Kind::ComputedGoto(..)
        | Kind::AssignedGoto(..)
        | Kind::AssignLabel(..)
        | Kind::Exit(_)
        | Kind::Cycle(_)
        | Kind::Return(_)
        | Kind::Stop(..)
        | Kind::Continue
        | Kind::ImageControl(..)
        | Kind::Io(..)
        | Kind::Allocation(..) => matches!(kind, Kind::If(..)),
        _ => false,
    };
    fits.then_some(action)
}

/// The IF or WHERE that is all of the ELSE block of `kind` and can be one of its branches.
pub fn next_branch(kind: &Kind) -> Option<&Statement> {
    let (Kind::If(.., otherwise) | Kind::Where(.., otherwise)) = kind else { return None };
    let [next] = otherwise.as_slice() else { return None };
    let continues =
        matches!((kind, &next.kind), (Kind::If(..), Kind::If(None, ..)) | (Kind::Where(..), Kind::Where(None, ..)));
    continues.then_some(next)
}

/// The label that starts the text of a FORMAT, and the rest.
pub fn split_label(text: &str) -> (Option<Label>, &str) {
    let rest = text.trim_start_matches(|first: char| first.is_ascii_digit());
    (text[..text.len() - rest.len()].parse().ok(), rest.trim_start())
}

/// The flag and the condition of `(omp ID (clause narrow nil FLAG CONDITION))`.
fn narrowed_flag(clauses: &[Clause]) -> Option<(&Expr, &Expr)> {
    match clauses {
        [Clause { word, arguments, .. }] if word == "narrow" => arguments.first().zip(arguments.get(1)),
        _ => None,
    }
}

/// The statement of `(omp ID (clause conditional nil (text "STATEMENT")))`.
fn conditional_text(clauses: &[Clause]) -> Option<&str> {
    let [Clause { word, arguments, .. }] = clauses else { return None };
    if let ("conditional", [Expr::Text(text)]) = (word.as_str(), arguments.as_slice()) { Some(text) } else { None }
}

impl Writer<'_> {
    /// A simple statement, or the first line of a construct. A DO names the label `terminal`.
    pub fn opening(&mut self, kind: &Kind, terminal: Option<Label>) -> Line {
        let text_kind = match kind {
            Kind::Omp(clauses) if narrowed_flag(clauses).is_some() || conditional_text(clauses).is_some() => {
                TextKind::Conditional
            }
            Kind::Omp(_) => TextKind::OpenMp,
            Kind::Directive(family, _) if family == "omp" => TextKind::OpenMp,
            Kind::Directive(family, _) if family == "acc" => TextKind::OpenAcc,
            Kind::Directive(..) => TextKind::Vendor,
            Kind::Assertion(..) | Kind::Note(_) => TextKind::Telaio,
            Kind::Boundary => TextKind::Boundary,
            _ => TextKind::Code,
        };
        if let Some((_, Some(name))) = ending(kind) {
            self.name(name).mark(":").blank();
        }
        self.head(kind, terminal);
        if matches!(kind, Kind::If(..)) {
            self.blank().keyword("then");
        }
        self.finish(text_kind)
    }

    pub fn one_line(&mut self, kind: &Kind, action: &Kind) -> Line {
        self.head(kind, None).blank().head(action, None).finish(TextKind::Code)
    }

    /// ELSE or ELSEWHERE; given a condition, ELSE IF or a masked ELSEWHERE.
    pub fn branch(&mut self, kind: &Kind, condition: Option<&Expr>) -> Line {
        match (kind, condition) {
            (Kind::Where(..), None) => self.keyword("elsewhere"),
            (Kind::Where(..), Some(mask)) => self.headed("elsewhere", mask),
            (_, None) => self.keyword("else"),
            (_, Some(condition)) => self.headed("else if", condition).blank().keyword("then"),
        }
        .finish(TextKind::Code)
    }

    pub fn case(&mut self, kind: &Kind, values: &[Expr]) -> Line {
        match (kind, values) {
            (Kind::SelectType(..), []) => self.keyword("class default"),
            (Kind::SelectRank(..), []) => self.keyword("rank default"),
            (Kind::SelectType(..) | Kind::SelectRank(..), guard) => self.list(guard),
            (_, []) => self.keyword("case default"),
            (_, values) => self.keyword("case").blank().arguments(values),
        }
        .finish(TextKind::Code)
    }

    pub fn closing(&mut self, word: &str, name: &Option<Name>) -> Line {
        let joined = self.habits.joined_endings && matches!(word, "do" | "if");
        self.keyword(&format!("end{}{word}", if joined { "" } else { " " }));
        self.trailing_name(name).finish(TextKind::Code)
    }

    fn head(&mut self, kind: &Kind, terminal: Option<Label>) -> &mut Self {
        match kind {
            Kind::Assign(target, value) | Kind::DefinedAssign(_, target, value) => {
                self.expression(target).spaced_mark("=").expression(value)
            }
            Kind::Point(pointer, target) => self.expression(pointer).spaced_mark("=>").expression(target),
            Kind::Do(_, control, _) => self.do_word(terminal).blank().control(control),
            Kind::While(_, None, _) => self.do_word(terminal),
            Kind::While(_, Some(condition), _) => self.do_word(terminal).blank().headed("while", condition),
            Kind::DoConcurrent(_, controls, mask, locality, _) => {
                self.do_word(terminal).blank().triplets("concurrent", controls, mask).locality(locality)
            }
            Kind::Forall(_, controls, mask, _) => self.triplets("forall", controls, mask),
            Kind::If(_, condition, ..) => self.headed("if", condition),
            Kind::Where(_, mask, ..) => self.headed("where", mask),
            Kind::Select(_, selector, _) => self.headed("select case", selector),
            Kind::SelectType(_, selector, _) => self.associations("select type", std::slice::from_ref(selector)),
            Kind::SelectRank(_, selector, _) => self.associations("select rank", std::slice::from_ref(selector)),
            Kind::Associate(_, associations, _) => self.associations("associate", associations),
            Kind::Block(..) => self.keyword("block"),
            Kind::Call(name, arguments) | Kind::IntrinsicCall(name, arguments) => {
                self.keyword("call").blank().name(name).arguments(arguments)
            }
            Kind::BoundCall(binding, object, arguments) => {
                self.keyword("call").blank().expression(object).mark("%").name(binding).arguments(arguments)
            }
            Kind::Label(_) | Kind::Continue => self.keyword("continue"),
            Kind::Goto(label) => self.keyword("go to").blank().number(label),
            Kind::ComputedGoto(index, labels) => {
                self.keyword("go to").blank().open("(").labels(labels).close(")").comma().expression(index)
            }
            Kind::AssignedGoto(variable, labels) => {
                self.keyword("go to").blank().expression(variable);
                if labels.is_empty() { self } else { self.comma().open("(").labels(labels).close(")") }
            }
            Kind::ArithmeticIf(value, labels) => self.headed("if", value).blank().labels(labels),
            Kind::AssignLabel(variable, label) => {
                self.keyword("assign").blank().number(label).blank().keyword("to").blank().expression(variable)
            }
            Kind::Exit(name) => self.keyword("exit").trailing_name(name),
            Kind::Cycle(name) => self.keyword("cycle").trailing_name(name),
            Kind::Return(alternate) => self.keyword("return").blank().optional(alternate.as_ref()),
            Kind::Stop(verb, code, options) => {
                self.keyword(&verb.replace('-', " ")).blank().optional(code.as_ref());
                options.iter().fold(self, |writer, option| writer.comma().specifier(option))
            }
            Kind::ImageControl(verb, arguments) => self.image_control(verb, arguments),
            Kind::Io(verb, specifiers, items) => self.io(verb, specifiers, items),
            Kind::Allocation(verb, options, objects) => self.allocation(verb, options, objects),
            Kind::Entry(name, dummies) => self.keyword("entry").blank().name(name).arguments(dummies),
            Kind::Declaration(_, text, _) => self.text(split_label(text).1),
            Kind::Directive(_, text) | Kind::Opaque(text, _) => self.text(text),
            Kind::Assertion(word, arguments) if arguments.is_empty() => self.mark(word),
            Kind::Assertion(word, arguments) => match arguments.as_slice() {
                [Expr::Text(operator), names @ ..] => {
                    self.mark(word).open("(").mark(operator).mark(":").list(names).close(")")
                }
                _ => self.mark(word).arguments(arguments),
            },
            Kind::Note(text) => self.prose(text),
            Kind::Omp(clauses) => match (narrowed_flag(clauses), conditional_text(clauses)) {
                (_, Some(text)) => self.text(text),
                (Some((flag, condition)), _) => {
                    self.keyword("if").blank().open("(").expression(flag).close(")");
                    self.blank().expression(flag).spaced_mark("=").expression(condition)
                }
                _ => clauses.iter().fold(self, |writer, clause| writer.blank().clause(clause)),
            },
            Kind::Boundary => self.prose("an INCLUDE or # line"),
        }
    }

    fn image_control(&mut self, verb: &str, arguments: &[Expr]) -> &mut Self {
        let (construct, arguments) = match arguments.split_last() {
            Some((Expr::Keyword(word, name), others)) if word == "construct" => (Some(&**name), others),
            _ => (None, arguments),
        };
        let closes = verb.starts_with("end");
        if let Some(name) = construct.filter(|_| !closes) {
            self.expression(name).mark(":").blank();
        }
        self.keyword(&verb.replace('-', " "));
        if !arguments.is_empty() {
            self.blank().arguments(arguments);
        }
        construct.filter(|_| closes).into_iter().fold(self, |writer, name| writer.blank().expression(name))
    }

    fn headed(&mut self, word: &str, condition: &Expr) -> &mut Self {
        self.keyword(word).blank().parenthesized(condition)
    }

    fn trailing_name(&mut self, name: &Option<Name>) -> &mut Self {
        name.iter().fold(self, |writer, name| writer.blank().name(name))
    }

    fn do_word(&mut self, terminal: Option<Label>) -> &mut Self {
        terminal.iter().fold(self.keyword("do"), |writer, label| writer.blank().number(label))
    }

    fn labels(&mut self, labels: &[Label]) -> &mut Self {
        self.separated(labels, |writer, label| _ = writer.number(label))
    }

    fn triplets(&mut self, word: &str, controls: &[Control], mask: &Option<Expr>) -> &mut Self {
        self.keyword(word).blank().open("(");
        if let Some(index_type) = controls.first().and_then(|control| control.index_type.as_ref()) {
            self.text(index_type).spaced_mark("::");
        }
        self.separated(controls, |writer, control| {
            writer.expression(&control.index).spaced_mark("=");
            writer.expression(&control.first).mark(":").expression(&control.last);
            if control.step != Expr::Integer(1) {
                writer.mark(":").expression(&control.step);
            }
        });
        mask.iter().fold(self, |writer, mask| writer.comma().expression(mask)).close(")")
    }

    fn locality(&mut self, specifiers: &[Expr]) -> &mut Self {
        for specifier in specifiers {
            let Expr::Keyword(word, variable) = specifier else { continue };
            match word.split_once(':') {
                Some((word, operator)) => {
                    self.blank().keyword(word).open("(").keyword(operator).mark(":").expression(variable).close(")");
                }
                None => {
                    self.blank().keyword(word).parenthesized(variable);
                }
            }
        }
        self
    }

    fn associations(&mut self, word: &str, associations: &[Expr]) -> &mut Self {
        self.keyword(word).blank().open("(").separated(associations, |writer, association| {
            match association {
                Expr::Keyword(name, selector) => writer.name(name).spaced_mark("=>").expression(selector),
                selector => writer.expression(selector),
            };
        });
        self.close(")")
    }

    fn io(&mut self, verb: &str, specifiers: &[Expr], items: &[Expr]) -> &mut Self {
        self.keyword(verb).blank();
        if let ("print", [Expr::Keyword(_, format)]) = (verb, specifiers) {
            return items.iter().fold(self.expression(format), |writer, item| writer.comma().expression(item));
        }
        let is_named =
            |(specifier, name): &(&Expr, &str)| matches!(specifier, Expr::Keyword(given, _) if given == name);
        let positional = specifiers.iter().zip(["unit", "fmt"]).take_while(is_named).count();
        self.open("(").separated(specifiers.iter().enumerate(), |writer, (position, specifier)| {
            match specifier {
                Expr::Keyword(_, value) if position < positional => writer.expression(value),
                specifier => writer.specifier(specifier),
            };
        });
        self.close(")").blank().list(items)
    }

    fn specifier(&mut self, specifier: &Expr) -> &mut Self {
        let Expr::Keyword(name, value) = specifier else { return self.expression(specifier) };
        self.keyword(name).mark("=");
        match **value {
            Expr::Jump(label) => self.number(label),
            _ => self.expression(value),
        }
    }

    fn allocation(&mut self, verb: &str, options: &[Expr], objects: &[Expr]) -> &mut Self {
        self.keyword(verb).blank().open("(");
        let mut others = Vec::new();
        for option in options {
            match option {
                Expr::Keyword(name, type_spec) if name == "type" => _ = self.expression(type_spec).spaced_mark("::"),
                other => others.push(other),
            }
        }
        others.into_iter().fold(self.list(objects), |writer, option| writer.comma().specifier(option)).close(")")
    }

    fn clause(&mut self, clause: &Clause) -> &mut Self {
        self.keyword(&clause.word);
        if clause.modifier.is_none() && clause.arguments.is_empty() {
            return self;
        }
        self.open("(");
        match clause.modifier.as_deref() {
            Some(logical @ ("and" | "or" | "eqv" | "neqv")) => self.keyword(&format!(".{logical}.")).mark(":"),
            Some(modifier) => self.keyword(modifier).mark(":"),
            None => self,
        }
        .list(&clause.arguments)
        .close(")")
    }

    /// Words of a comment. A preprocessor would act on a backslash or on the start of a C comment.
    fn prose(&mut self, text: &str) -> &mut Self {
        let text = text.replace('\\', "/").replace("/*", "/ *");
        let words = text.split(|character: char| character.is_whitespace() || character.is_control());
        words.filter(|word| !word.is_empty()).fold(self, |writer, word| writer.blank().mark(word))
    }
}
