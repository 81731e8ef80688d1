//! Writes the items of a changed unit that have no place in the source, and says where they go.

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::under_conditions;
use super::items::{Item, Role, flatten};
use super::matching::{Matcher, partners};
use super::patch::Patch;
use super::splice::{Change, Changes};
use super::style::Style;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::layout::{Layouts, UnitLayout};
use crate::fortran::print::line::{Line, TokenClass};
use crate::fortran::print::statement::split_label;
use crate::fortran::print::writer::{Abbreviation, Writer};
use crate::fortran::resolve::parse_expression;
use crate::fortran::source::{SourceFile, SourceForm, latin1};
use crate::fortran::tree::{Id, Label, OriginFlag, Statement, StatementKind as Kind, Unit};

pub struct Renderer<'a> {
    pub source: &'a SourceFile,
    pub layout: &'a UnitLayout,
    pub style: Style<'a>,
    pub body_indent: usize,
    layouts: &'a Layouts,
    unit: &'a Unit,
    old: Vec<Item<'a>>,
    positions: FxHashMap<(Id, Role), usize>,
    end: usize,
}

/// The new items, and what becomes of each.
struct Plan<'t> {
    items: Vec<Item<'t>>,
    kept: Vec<Option<usize>>,
    partners: Vec<usize>,
    indents: Vec<usize>,
    /// Those of the items that have changed and moved too.
    patches: Vec<Option<Patch>>,
}

impl<'a> Renderer<'a> {
    pub fn new(source: &'a SourceFile, layouts: &'a Layouts, layout: &'a UnitLayout, unit: &'a Unit) -> Self {
        let old = flatten(unit, layouts, &|_| true);
        let end = layout.contains.unwrap_or(layout.end);
        let first_code = old.iter().find(|item| !item.is_remark() && !matches!(item.node.kind, Kind::Declaration(..)));
        Renderer {
            style: Style::of(source, layout.first..end + 1, &old, layouts),
            body_indent: source.indent_of(first_code.and_then(|item| item.statement(layouts)).unwrap_or(end)),
            positions: old.iter().enumerate().map(|(at, item)| ((item.id, item.role), at)).collect(),
            source,
            layout,
            layouts,
            unit,
            old,
            end,
        }
    }

    pub fn change(&self, unit: &Unit, changes: &mut Changes) -> Result<(), Diagnostic> {
        let is_unchanged =
            |node: &Statement| self.positions.get(&(node.id, Role::Whole)).is_some_and(|&at| self.old[at].node == node);
        let items = flatten(unit, self.layouts, &is_unchanged);
        let mut patches: Vec<_> = items.iter().map(|item| self.patch_for(item)).collect();
        let is_level = |item: &Item| self.original(item).is_some_and(|old| self.old[old].depth == item.depth);
        let is_patched = |at: usize| patches[at].is_some() && is_level(&items[at]);
        let kept =
            Matcher { layouts: self.layouts, old: &self.old, new: &items, is_patched: &is_patched, end: self.end }
                .kept();
        for (patch, old) in patches.iter_mut().zip(&kept).filter(|(patch, _)| patch.is_some()) {
            if let Some(old) = old {
                self.change_at(changes, self.statement(*old)).patch = patch.take();
            }
        }
        self.change_header(self.unit, unit, changes)?;
        let plan = Plan { partners: partners(&items), indents: self.indents(&items, &kept), items, kept, patches };
        self.declare(unit, changes)?;
        let staying: FxHashSet<usize> = plan.kept.iter().flatten().map(|&at| self.statement(at)).collect();
        let mut commented = FxHashSet::default();
        let (mut next_old, mut run_start) = (0, 0);
        let anchors = plan.kept.iter().enumerate().filter_map(|(at, kept)| Some((at, (*kept)?)));
        for (run_end, old) in anchors.chain([(plan.items.len(), self.old.len())]) {
            let dropped =
                (next_old..old).map(|at| self.statement(at)).find(|at| !staying.contains(at) && *at < self.end);
            let place = dropped.unwrap_or_else(|| self.statement(old));
            // New variables are declared at the end of the specification part, so code must not come before that.
            let body_place = place.max(self.place_for_declarations().min(self.statement(old)));
            let split =
                if dropped.is_some() { run_start } else { run_start + trailing_part(&plan, run_start, run_end) };
            // The comments above the place are not repeated.
            commented.insert(place);
            for at in run_start..run_end {
                let lines = self.lines(&plan, at, &mut commented)?;
                let change = self.change_at(changes, if at < unit.declarations.len() { place } else { body_place });
                match at < split {
                    _ if plan.items[run_start..=at].iter().all(Item::opens_declarations) => {
                        change.foremost.extend(lines)
                    }
                    true => change.above_comments.extend(lines),
                    false => change.below_comments.extend(lines),
                }
            }
            commented.remove(&place);
            (next_old, run_start) = (old + 1, run_end + 1);
        }
        self.cut(&plan, &staying, &commented, changes);
        Ok(())
    }

    /// The edit that makes the text of a statement do for `item`, which is that statement with other fields.
    fn patch_for(&self, item: &Item) -> Option<Patch> {
        let at = *self.positions.get(&(item.id, item.role))?;
        let old = &self.old[at];
        if !old.can_become(item) || old.reads_like(item) {
            return None;
        }
        let abbreviations = self.abbreviations(self.statement(at));
        let print = |item: &Item| item.print(&mut Writer::new(self.style.habits, &abbreviations), self.terminal(item));
        self.patch(self.statement(at), &print(old), &print(item))
    }

    /// Removes the statements that do not stay, and the labels that are written anew.
    fn cut(&self, plan: &Plan, staying: &FxHashSet<usize>, commented: &FxHashSet<usize>, changes: &mut Changes) {
        let written = || plan.items.iter().zip(&plan.kept).filter(|(_, kept)| kept.is_none()).map(|(item, _)| item);
        let labels: FxHashSet<Label> = written().filter_map(Item::label).collect();
        let with_heirs: FxHashSet<usize> =
            written().filter_map(|item| self.original(item)).map(|at| self.statement(at)).collect();
        let mut statements: Vec<usize> = self.old.iter().filter_map(|item| item.statement(self.layouts)).collect();
        statements.dedup();
        for at in statements {
            if at < self.end && !staying.contains(&at) {
                let orphans = if with_heirs.contains(&at) {
                    Vec::new()
                } else {
                    self.comment_lines(at, self.source.indent_of(at))
                };
                let change = self.change_at(changes, at);
                (change.drops_statement, change.drops_comments) = (true, commented.contains(&at));
                change.below_comments.extend(orphans);
                if self.source.follows_on_line(at + 1) {
                    self.change_at(changes, at + 1);
                }
            } else if self.source.statements[at].label.is_some_and(|label| labels.contains(&label)) {
                self.change_at(changes, at).drops_label = true;
            }
        }
    }

    pub fn change_at<'c>(&self, changes: &'c mut Changes, at: usize) -> &'c mut Change {
        let change = changes.at(at);
        change.margin = self.style.page.margin(None, self.source.indent_of(at));
        change
    }

    /// The source statement of an old item; past the last, the one that ends the body.
    fn statement(&self, old: usize) -> usize {
        self.old.get(old).and_then(|item| item.statement(self.layouts)).map_or(self.end, |at| at.min(self.end))
    }

    /// The old item that `item` is a copy or a changed version of.
    fn original(&self, item: &Item) -> Option<usize> {
        self.positions.get(&(item.id.origin(), item.role)).copied().filter(|_| item.label().is_none())
    }

    fn indents(&self, items: &[Item], kept: &[Option<usize>]) -> Vec<usize> {
        let mut levels = vec![self.body_indent];
        let first = self.old.first().filter(|first| matches!(first.node.kind, Kind::Declaration(..)));
        let declared = first.map(|_| self.source.indent_of(self.statement(0)));
        let mut indents = Vec::with_capacity(items.len());
        for (item, kept) in items.iter().zip(kept) {
            levels.resize(item.depth + 1, levels[levels.len() - 1] + self.style.step);
            let is_code =
                !item.is_remark() && item.label().is_none() && !matches!(item.node.kind, Kind::Declaration(..));
            if let Some(old) =
                kept.filter(|&old| is_code && self.old[old].depth == item.depth && item.role != Role::Close)
            {
                levels[item.depth] = self.source.indent_of(self.statement(old));
            }
            let is_declared = item.depth == 0 && matches!(item.node.kind, Kind::Declaration(..));
            indents.push(declared.filter(|_| is_declared).unwrap_or(levels[item.depth]));
        }
        // A directive lines up with the statement that it stands above.
        for at in (1..items.len()).rev() {
            if items[at - 1].is_remark() && items[at].depth == items[at - 1].depth && !closes_region(&items[at - 1]) {
                indents[at - 1] = kept[at]
                    .filter(|_| !items[at].is_remark())
                    .map_or(indents[at], |old| self.source.indent_of(self.statement(old)));
            }
        }
        indents
    }

    fn lines(&self, plan: &Plan, at: usize, commented: &mut FxHashSet<usize>) -> Result<Vec<String>, Diagnostic> {
        let (item, indent) = (&plan.items[at], plan.indents[at]);
        let original =
            self.original(item).filter(|&old| self.old[old].role != Role::Close || self.terminal(item).is_none());
        let statement = original.map(|old| self.statement(old));
        if let Some(frozen) = statement
            .map(|at| &self.source.statements[at])
            .filter(|statement| !statement.flags.is_empty() || item.node.kind == Kind::Boundary)
        {
            let reason = if frozen.has(OriginFlag::Conditional) {
                "it is behind !$"
            } else {
                "it is a # line, is included or is made by a macro"
            };
            return Err(Diagnostic::new(
                frozen.file.as_ref().unwrap_or(&self.source.path),
                frozen.line,
                0,
                format!("cannot move or change this statement: {reason}"),
            ));
        }
        let mut lines = Vec::new();
        // The comments above a loop stay above its directive.
        let is_directive = matches!(item.node.kind, Kind::Omp(_)) && !closes_region(item);
        let governed = plan
            .items
            .get(at + 1)
            .filter(|next| is_directive && next.role == Role::Open && plan.kept[at + 1].is_none());
        let commented_statement =
            governed.and_then(|next| self.original(next)).map(|old| self.statement(old)).or(statement);
        if let Some(statement) = commented_statement.filter(|&statement| commented.insert(statement)) {
            lines.extend(self.source.leading_lines(statement).map(|line| self.moved_comment(line, indent)));
        }
        let label = match &item.node.kind {
            Kind::Declaration(_, text, _) => split_label(text).0,
            _ => item.label(),
        };
        let keeps_terminal = item.role == Role::Open && plan.kept[plan.partners[at]].is_some();
        let is_reusable = |old: &usize| {
            (self.old[*old].reads_like(item) || plan.patches[at].is_some())
                && !item.is_remark()
                && (item.role != Role::Open || self.terminal(item).is_none())
        };
        let code = original
            .filter(is_reusable)
            .and_then(|old| self.reused(self.statement(old), plan.patches[at].as_ref(), label, indent))
            .unwrap_or_else(|| {
                let abbreviations = statement.map(|statement| self.abbreviations(statement)).unwrap_or_default();
                let line = item.print(
                    &mut Writer::new(self.style.habits, &abbreviations),
                    self.terminal(item).filter(|_| keeps_terminal),
                );
                self.lay_out(line, label, indent)
            });
        lines.extend(statement.map(|statement| self.comment_lines(statement, indent)).unwrap_or_default());
        lines.extend(match (&item.node.kind, self.governed_lines(plan, at)) {
            (Kind::Omp(_), Some(governed)) => under_conditions(self.source, governed, code),
            _ => code,
        });
        Ok(lines)
    }

    fn terminal(&self, item: &Item) -> Option<Label> {
        Some(self.layouts.statement(item.id)?.terminal?.label)
    }

    /// The source lines of the construct that follows the item, if that stays.
    fn governed_lines(&self, plan: &Plan, at: usize) -> Option<std::ops::Range<usize>> {
        let (first, last) = ((*plan.kept.get(at + 1)?)?, plan.kept[plan.partners[at + 1]]?);
        Some(self.source.lines_of(self.statement(first)).start..self.source.lines_of(self.statement(last)).end)
    }

    pub fn lay_out(&self, mut line: Line, label: Option<Label>, indent: usize) -> Vec<String> {
        self.style.recase(&mut line);
        self.style.page.lay_out(&line, label, indent)
    }

    /// The statement's own text at another indentation, if it is one line and fits there.
    fn reused(&self, at: usize, patch: Option<&Patch>, label: Option<Label>, indent: usize) -> Option<Vec<String>> {
        let statement = &self.source.statements[at];
        let own = || latin1(&self.source.bytes[statement.span.text as usize..statement.span.end as usize]);
        let line = self.style.page.margin(label, indent) + &patch.map_or_else(own, |patch| patch.code.clone());
        let growth: usize = statement.macros.iter().map(|used| used.width.saturating_sub(used.spelling.len())).sum();
        let tabs = 8 * line.matches('\t').count();
        (self.source.lines_of(at).len() == 1
            && !line.contains('\n')
            && line.chars().count() + growth + tabs <= self.style.page.width)
            .then(|| vec![line])
    }

    fn abbreviations(&self, at: usize) -> Vec<Abbreviation> {
        let statement = &self.source.statements[at];
        let known = statement.macros.iter().filter_map(|used| {
            let expansion = statement.text.get(used.range.clone())?;
            let expression = parse_expression(expansion, self.unit).ok()?;
            Some(Abbreviation {
                expression,
                spelling: used.spelling.clone(),
                class: TokenClass::of_macro(used, expansion),
            })
        });
        known.collect()
    }

    /// The comments that stood on the statement's lines, as lines of their own.
    pub fn comment_lines(&self, at: usize, indent: usize) -> Vec<String> {
        self.source
            .comments_within(at)
            .into_iter()
            .map(|comment| self.style.page.margin(None, indent) + &comment)
            .collect()
    }

    fn moved_comment(&self, line: usize, indent: usize) -> String {
        let text = self.source.line_text(line);
        let is_indented =
            self.source.form == SourceForm::Free && text.starts_with([' ', '\t']) && text.trim_start().starts_with('!');
        if is_indented { self.style.page.margin(None, indent) + text.trim_start() } else { text }
    }
}

fn closes_region(item: &Item) -> bool {
    matches!(&item.node.kind, Kind::Omp(clauses) if clauses.first().is_some_and(|first| first.word == "end"))
}

/// How many of the new items from `start` to `end` belong with the statement before them.
fn trailing_part(plan: &Plan, start: usize, end: usize) -> usize {
    let run = &plan.items[start..end];
    let finishes = |(offset, item): (usize, &Item)| {
        closes_region(item) || item.role == Role::Close && plan.partners[start + offset] < start
    };
    let closers = run.iter().enumerate().rposition(finishes).map_or(0, |last| last + 1);
    closers
        + run[closers..]
            .iter()
            .take_while(|item| item.role == Role::Whole && !item.is_remark() && item.label().is_none())
            .count()
}
