//! Trees to Fortran text. The public functions give free form in lower case; export lays the same
//! tokens out in the manner of the user's file.

pub(super) mod declaration;
mod expression;
pub(super) mod line;
pub(super) mod page;
pub(super) mod statement;
pub(super) mod writer;

use self::line::Line;
use self::page::Page;
use self::statement::{next_branch, sole_action, split_label};
use self::writer::Writer;
use super::parse::PREFIXES;
use super::source::{TextKind, words};
use super::symbol::Attribute;
use super::tree::{Expr, Label, Statement, StatementKind as Kind, Unit, UnitKind};
use super::walk::ending;

const INDENT: usize = 2;

pub fn expression(expression: &Expr) -> String {
    Writer::default().expression(expression).finish(TextKind::Code).expanded()
}

/// The lines of `statements`, with no line end after the last.
pub fn block(statements: &[Statement]) -> String {
    let mut listing = Listing::default();
    listing.block(statements, 0);
    listing.lines.join("\n")
}

/// `unit` without the procedures that it contains.
pub fn unit(unit: &Unit) -> String {
    let mut listing = Listing::default();
    let word = match unit.kind {
        UnitKind::Program => "program",
        UnitKind::Subroutine => "subroutine",
        UnitKind::Function => "function",
        UnitKind::Module => "module",
        UnitKind::Submodule => "submodule",
        UnitKind::BlockData => "block data",
    };
    listing.add(&header(unit, word), None, 0);
    listing.block(&unit.declarations, INDENT);
    for symbol in declaration::new_symbols(&unit.symbols) {
        let type_text = declaration::plain_type(symbol).unwrap_or_else(|| "type(*)".into());
        let type_spec = Writer::default().text(&type_text).finish(TextKind::Code);
        listing.add(&Writer::default().declaration(&type_spec.tokens, &[symbol]), None, INDENT);
    }
    listing.block(&unit.body, INDENT);
    listing.add(&Writer::default().closing(word, &Some(unit.name.clone())), None, 0);
    listing.lines.join("\n")
}

fn header(unit: &Unit, word: &str) -> Line {
    let mut writer = Writer::default();
    for (_, prefix) in PREFIXES.iter().filter(|(attribute, _)| unit.attributes.contains(attribute)) {
        writer.keyword(prefix).blank();
    }
    if let Some(type_text) = type_in_header(unit) {
        writer.text(&type_text).blank();
    }
    writer.keyword(word).blank().name(&unit.name);
    if matches!(unit.kind, UnitKind::Subroutine | UnitKind::Function) {
        writer.open("(").separated(&unit.dummies, |writer, dummy| _ = writer.name(dummy)).close(")");
    }
    if let Some(result) = unit.result.as_ref().filter(|&result| *result != unit.name) {
        writer.blank().keyword("result").open("(").name(result).close(")");
    }
    writer.finish(TextKind::Code)
}

/// The type of a function's result, if neither a declaration nor implicit typing gives it.
fn type_in_header(unit: &Unit) -> Option<String> {
    let result = unit.symbols.iter().find(|symbol| Some(&symbol.name) == unit.result.as_ref())?;
    let declares = |node: &Statement| matches!(&node.kind, Kind::Declaration(_, text, _) if words(text.as_bytes()).any(|(_, word)| word == result.name));
    let is_given = result.attributes.contains(&Attribute::Implicit) || unit.declarations.iter().any(declares);
    declaration::plain_type(result).filter(|_| !is_given)
}

#[derive(Default)]
struct Listing {
    lines: Vec<String>,
}

impl Listing {
    fn add(&mut self, line: &Line, label: Option<Label>, indent: usize) {
        self.lines.extend(Page::FREE.lay_out(line, label, indent));
    }

    fn block(&mut self, statements: &[Statement], indent: usize) {
        let mut label = None;
        for (position, node) in statements.iter().enumerate() {
            let next = statements.get(position + 1).map(|next| &next.kind);
            match &node.kind {
                Kind::Label(number) if next.is_some_and(can_carry_label) => label = Some(*number),
                Kind::Label(number) => self.statement(&node.kind, Some(*number), indent),
                Kind::Declaration(_, text, _) => self.statement(&node.kind, split_label(text).0, indent),
                kind => self.statement(kind, label.take(), indent),
            }
        }
    }

    fn statement(&mut self, kind: &Kind, label: Option<Label>, indent: usize) {
        if let Some(action) = sole_action(kind) {
            return self.add(&Writer::default().one_line(kind, &action.kind), label, indent);
        }
        self.add(&Writer::default().opening(kind, None), label, indent);
        match kind {
            Kind::If(..) | Kind::Where(..) => self.branches(kind, indent),
            Kind::Select(.., cases) | Kind::SelectType(.., cases) | Kind::SelectRank(.., cases) => {
                for case in cases {
                    self.add(&Writer::default().case(kind, &case.values), None, indent);
                    self.block(&case.body, indent + INDENT);
                }
            }
            Kind::Do(.., body)
            | Kind::While(.., body)
            | Kind::DoConcurrent(.., body)
            | Kind::Forall(.., body)
            | Kind::Associate(.., body)
            | Kind::Block(.., body) => self.block(body, indent + INDENT),
            _ => {}
        }
        if let Some((word, name)) = ending(kind) {
            self.add(&Writer::default().closing(word, name), None, indent);
        }
    }

    fn branches(&mut self, first: &Kind, indent: usize) {
        let chain = std::iter::successors(Some(first), |kind| Some(&next_branch(kind)?.kind));
        for (position, kind) in chain.enumerate() {
            let (Kind::If(_, condition, then, otherwise) | Kind::Where(_, condition, then, otherwise)) = kind else {
                continue;
            };
            if position > 0 {
                self.add(&Writer::default().branch(kind, Some(condition)), None, indent);
            }
            self.block(then, indent + INDENT);
            if !otherwise.is_empty() && next_branch(kind).is_none() {
                self.add(&Writer::default().branch(kind, None), None, indent);
                self.block(otherwise, indent + INDENT);
            }
        }
    }
}

/// Whether a jump can go to the statement.
pub(super) fn can_carry_label(kind: &Kind) -> bool {
    use Kind::*;
    !matches!(
        kind,
        Label(_) | Entry(..) | Declaration(..) | Directive(..) | Assertion(..) | Note(_) | Omp(_) | Boundary
    )
}
