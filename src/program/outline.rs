//! What the call graph needs of a unit, so that its tree can stay in the store.

use std::collections::BTreeSet;

use crate::fortran::layout::UnitLayout;
use crate::fortran::symbol::{Attribute, Class, Storage, Symbol};
use crate::fortran::tree::{Expr, Name, Statement, StatementKind, Unit, UnitAttribute, UnitKind};

#[derive(Clone, Debug)]
pub struct Outline {
    pub key: Name,
    pub kind: UnitKind,
    pub name: Name,
    /// The number of its file within the program.
    pub file: usize,
    pub line: u32,
    pub host: Option<Name>,
    pub attributes: Vec<UnitAttribute>,
    /// DO loops of any kind.
    pub loops: usize,
    pub commons: Vec<Name>,
    /// The intrinsic functions whose names mean something else in it.
    pub hidden_intrinsics: Vec<Name>,
    /// The keys that a call may reach it by: its own and those of its entries.
    pub(super) defines: Vec<Name>,
    /// The keys of the procedures that it may call or pass on.
    pub(super) calls: Vec<Name>,
    /// Those of them that have BIND(C) in their interfaces.
    pub(super) c_calls: Vec<Name>,
    /// The keys of the procedures that it passes, points to or binds to a type.
    pub(super) exposes: Vec<Name>,
}

impl Outline {
    /// NEIGHBOURS are the units of its file, among them those that it contains.
    pub(super) fn of(unit: &Unit, layout: &UnitLayout, neighbours: &[Unit]) -> Outline {
        let mut survey = Survey::default();
        survey.block(&unit.declarations);
        survey.block(&unit.body);
        for symbol in &unit.symbols {
            let bounds = symbol.shape.iter().flat_map(|bounds| [&bounds.lower, &bounds.upper]).flatten();
            bounds.chain(&symbol.value).for_each(|value| survey.expression(value));
            if let Some(Storage::Common(block, _)) = &symbol.storage
                && unit.attributes.contains(&UnitAttribute::OpaqueDeclarations)
            {
                survey.commons.insert(block);
            }
        }

        let procedures = || unit.symbols.iter().filter(|symbol| symbol.class == Class::Procedure);
        let exposed = procedures().filter(|symbol| survey.exposes(&symbol.name)).flat_map(target_keys);
        let contained = neighbours.iter().filter(|other| other.host.as_ref() == Some(&unit.key));
        let contained_and_exposed = contained.filter(|other| survey.exposes(&other.name)).map(|other| &other.key);
        let is_procedure = matches!(unit.kind, UnitKind::Subroutine | UnitKind::Function);
        let runs = is_procedure || unit.kind == UnitKind::Program;
        let scope = unit.key.rfind("::").map_or("", |end| &unit.key[..end + 2]);
        let entries = survey.entries.iter().map(|entry| format!("{scope}{entry}"));
        let direct = procedures().filter(|symbol| !symbol.has(Attribute::Indirect)).flat_map(|symbol| &symbol.targets);
        let c_targets =
            direct.filter(|target| target.attributes.contains(&UnitAttribute::BindC) && !target.key.contains("::"));
        let exposes = sorted(exposed.chain(contained_and_exposed));
        Outline {
            key: unit.key.clone(),
            kind: unit.kind,
            name: unit.name.clone(),
            file: 0,
            line: unit.line,
            host: unit.host.clone(),
            attributes: unit.attributes.clone(),
            loops: survey.loops,
            commons: sorted(survey.commons.iter().copied()),
            hidden_intrinsics: layout.hidden_intrinsics(),
            defines: is_procedure.then(|| unit.key.clone()).into_iter().chain(entries).collect(),
            calls: if runs { sorted(procedures().flat_map(target_keys)) } else { Vec::new() },
            c_calls: sorted(c_targets.map(|target| &target.key)),
            exposes,
        }
    }
}

/// The targets of an indirect procedure are interfaces, which are not called.
fn target_keys(symbol: &Symbol) -> impl Iterator<Item = &Name> {
    let is_known = !symbol.attributes.contains(&Attribute::Indirect) || symbol.name.contains('%');
    symbol.targets.iter().filter(move |_| is_known).map(|target| &target.key)
}

fn sorted<'a>(names: impl Iterator<Item = &'a Name>) -> Vec<Name> {
    names.collect::<BTreeSet<_>>().into_iter().cloned().collect()
}

#[derive(Default)]
struct Survey<'a> {
    loops: usize,
    commons: BTreeSet<&'a Name>,
    entries: Vec<&'a Name>,
    /// Names that stand alone, as a procedure does when it is passed or pointed to.
    bare_names: rustc_hash::FxHashSet<&'a str>,
    /// Statements that are kept as text and may bind, point to or pass a procedure.
    binding_texts: Vec<String>,
    /// The last INTERFACE statement was for input or output procedures.
    in_transfer_interface: bool,
}

impl<'a> Survey<'a> {
    fn exposes(&self, name: &str) -> bool {
        let bare = name.split('@').next().unwrap_or(name);
        name.contains('%')
            || self.bare_names.contains(name)
            || self.binding_texts.iter().any(|text| text.contains(bare))
    }

    fn block(&mut self, block: &'a [Statement]) {
        for statement in block {
            match &statement.kind {
                StatementKind::Do(..) | StatementKind::While(..) | StatementKind::DoConcurrent(..) => self.loops += 1,
                StatementKind::Entry(name, _) => self.entries.push(name),
                StatementKind::Declaration(keyword, _, blocks) if keyword == "common" => self.commons.extend(blocks),
                StatementKind::Declaration(keyword, text, _) => self.declaration(keyword, text),
                StatementKind::Opaque(text, _) => self.binding_texts.push(text.to_lowercase()),
                _ => {}
            }
            if !matches!(statement.kind, StatementKind::Assertion(..)) {
                statement.expressions().into_iter().for_each(|expression| self.expression(expression));
            }
            statement.blocks().into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn declaration(&mut self, keyword: &str, text: &str) {
        match keyword {
            "interface" => self.in_transfer_interface = text.ends_with("formatted)"),
            "subroutine" if !self.in_transfer_interface => {}
            // An initial value may hold a procedure.
            "type" if !text.contains('=') => {}
            "procedure" | "final" | "generic" | "subroutine" | "type" => self.binding_texts.push(text.to_lowercase()),
            _ => {}
        }
    }

    fn expression(&mut self, expression: &'a Expr) {
        if let Expr::Var(name) = expression {
            self.bare_names.insert(name);
        }
        expression.operands().into_iter().for_each(|operand| self.expression(operand));
    }
}
