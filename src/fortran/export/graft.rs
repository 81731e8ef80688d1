//! Puts new text into a file where no tree has a place for it: whole units, and statements moved from one to another.

use std::ops::RangeInclusive;

use super::render::Renderer;
use super::splice::Changes;
use super::tokens::divided;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::layout::Layouts;
use crate::fortran::parse::with_blanks;
use crate::fortran::print::line::TokenClass;
use crate::fortran::print::writer::Writer;
use crate::fortran::resolve::Resolved;
use crate::fortran::source::{self, SourceFile, SourceForm, TextKind, latin1};
use crate::fortran::tree::{Id, Label, OriginFlag};

pub struct Graft {
    pub site: Site,
    pub pieces: Vec<Piece>,
}

/// A place by a unit.
pub enum Site {
    Before,
    After,
    /// After the last procedure that it contains.
    Inside,
    /// In place of the statements from one to another.
    Instead(Id, Id),
}

pub enum Piece {
    /// Free form, which is written in the manner of the file.
    Text(String),
    /// The lines of the unit from one statement to another, as they are, one step in.
    Lines(Id, Id),
}

/// The bytes of `source` with `grafts` made at its unit number `position`.
pub fn graft(
    source: &SourceFile,
    resolved: &Resolved,
    position: usize,
    grafts: &[Graft],
) -> Result<Vec<u8>, Diagnostic> {
    let (layouts, layout) = (&resolved.layouts, &resolved.layouts.units[position]);
    let renderer = Renderer::new(source, layouts, layout, &resolved.units[position]);
    let (mut changes, indent) = (Changes::new(source), source.indent_of(layout.first));
    for Graft { site, pieces } in grafts {
        let lines = |indent| renderer.pieces(layouts, pieces, None, indent);
        match *site {
            Site::Before => {
                changes.at(layout.first).above_comments.extend(lines(indent)?.into_iter().chain([String::new()]))
            }
            Site::After => changes.at(layout.end).after.extend([String::new()].into_iter().chain(lines(indent)?)),
            Site::Inside => {
                let sibling = resolved.layouts.units.get(position + 1).filter(|next| next.first < layout.end);
                let inner = sibling.map_or(indent + renderer.first_step(), |sibling| source.indent_of(sibling.first));
                let opening = match layout.contains {
                    Some(_) => vec![String::new()],
                    None => renderer.free_text("contains", None, indent)?,
                };
                renderer.change_at(&mut changes, layout.end).below_comments.extend([opening, lines(inner)?].concat());
            }
            Site::Instead(first, last) => {
                renderer.exchange(layouts, renderer.run(layouts, first, last)?, pieces, &mut changes)?
            }
        }
    }
    changes.apply()
}

impl Renderer<'_> {
    /// By how much the unit's statements are indented from its first one.
    fn first_step(&self) -> usize {
        let inner = (self.layout.first + 1).min(self.layout.end);
        let is_code = |at: &usize| self.source.statements[*at].kind == TextKind::Code;
        let inner = (inner..self.layout.end).find(is_code).map(|at| self.source.indent_of(at));
        inner.map_or(self.style.step, |inner| inner.saturating_sub(self.source.indent_of(self.layout.first)))
    }

    /// The source statements from the node `first` to the end of `last`, which must have their lines to themselves.
    fn run(&self, layouts: &Layouts, first: Id, last: Id) -> Result<RangeInclusive<usize>, Diagnostic> {
        let source = self.source;
        let (first, last) = (layouts.statement(first).zip(layouts.statement(last)))
            .ok_or_else(|| Diagnostic::of_file(&source.path, "only statements of the source can be moved"))?;
        let (first, last) = (first.statement, last.end.unwrap_or(last.statement));
        match [first, last + 1].into_iter().find(|&at| source.follows_on_line(at)) {
            Some(at) => {
                Err(Diagnostic::new(&source.path, source.statements[at].line, 0, "cannot move a part of a line"))
            }
            None => Ok(first..=last),
        }
    }

    /// The labels at the two ends stay, since other statements may name them.
    fn exchange(
        &self,
        layouts: &Layouts,
        run: RangeInclusive<usize>,
        pieces: &[Piece],
        changes: &mut Changes,
    ) -> Result<(), Diagnostic> {
        let (first, last, statements) = (*run.start(), *run.end(), &self.source.statements);
        let indent = self.source.indent_of(first);
        let mut lines = self.pieces(layouts, pieces, statements[first].label, indent)?;
        let mut ended =
            layouts.statements.iter().filter(|layout| layout.terminal.is_some() && layout.end == Some(last));
        let is_needed = ended.next().is_none_or(|outermost| outermost.statement < first);
        if first < last && is_needed && statements[last].label.is_some() {
            lines.extend(self.free_text("continue", statements[last].label, indent)?);
        }
        for at in run {
            let change = changes.at(at);
            (change.drops_statement, change.drops_comments) = (true, at > first);
        }
        changes.at(first).last_lines = lines;
        Ok(())
    }

    /// The first statement gets `label`.
    fn pieces(
        &self,
        layouts: &Layouts,
        pieces: &[Piece],
        mut label: Option<Label>,
        indent: usize,
    ) -> Result<Vec<String>, Diagnostic> {
        let lines = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => self.free_text(text, label.take(), indent),
            Piece::Lines(first, last) => {
                Ok(self.moved_lines(self.run(layouts, *first, *last)?, indent + self.first_step()))
            }
        });
        Ok(lines.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// In fixed form, or where they would grow too long, they keep their columns.
    fn moved_lines(&self, run: RangeInclusive<usize>, indent: usize) -> Vec<String> {
        let source = self.source;
        let lines = source.lines_of(*run.start()).start..source.lines_of(*run.end()).end;
        let lines: Vec<String> = lines.map(|line| source.line_text(line)).collect();
        let (old, new) = (self.style.page.blanks(source.indent_of(*run.start())), self.style.page.blanks(indent));
        let fits = |line: &String| new.len() <= old.len() || line.len() + new.len() - old.len() <= source.line_length;
        if source.form == SourceForm::Fixed || !lines.iter().all(fits) {
            return lines;
        }
        let shifted =
            |line: &String| line.strip_prefix(&old).filter(|rest| !rest.is_empty()).map(|rest| format!("{new}{rest}"));
        lines.iter().map(|line| shifted(line).unwrap_or_else(|| line.clone())).collect()
    }

    /// Each two columns by which `text` is indented are one step.
    fn free_text(&self, text: &str, mut label: Option<Label>, indent: usize) -> Result<Vec<String>, Diagnostic> {
        let given = source::from_text(text.as_bytes())?;
        let mut lines = Vec::new();
        for (at, statement) in given.statements.iter().enumerate().filter(|(_, statement)| statement.file.is_none()) {
            let depth = given.indent_of(at) / 2;
            let indent = indent + depth.checked_sub(1).map_or(0, |inner| self.first_step() + inner * self.style.step);
            let comment =
                |text: &str| if text.is_empty() { String::new() } else { self.style.page.margin(None, indent) + text };
            lines.extend(given.leading_lines(at).map(|line| comment(given.line_text(line).trim())));
            let written = match statement.kind {
                TextKind::Code | TextKind::Boundary if given.lines_of(at).len() == 1 => {
                    latin1(&given.bytes[statement.span.text as usize..statement.span.end as usize])
                }
                _ => with_blanks(&statement.text, statement.breaks.iter().map(|&offset| offset as usize)),
            };
            let kind = match statement.kind {
                TextKind::Boundary if statement.has(OriginFlag::Frozen) => continue,
                TextKind::Code if statement.has(OriginFlag::Conditional) => TextKind::Conditional,
                TextKind::Boundary => TextKind::Code,
                kind => kind,
            };
            let line = divided(&Writer::default().text(&written).finish(kind), |class| *class == TokenClass::Text);
            lines.extend(self.lay_out(line, statement.label.or(label.take()), indent));
            if let Some(last) = lines.last_mut() {
                last.extend(given.comments_within(at).iter().flat_map(|comment| [" ", comment]));
            }
        }
        Ok(lines)
    }
}
