//! Loop reports as text, with excerpts of the source.

use std::collections::HashMap;
use std::fs;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::overview::{self, Summary};
use super::selection::{Entry, Selection};
use crate::cli::failure::Result;
use crate::cli::terminal;
use crate::program::{LoopReport, Reason, Verdict};

/// Marks further apart than this get excerpts of their own, so that no loop costs a pass over the file.
const EXCERPT_GAP: u32 = 400;

/// A report with more entries starts with a summary; a ranking shows no more, unless it is narrowed.
const SCREENFUL: usize = 20;

pub(super) fn print(selection: &Selection, summary: &Summary) -> Result<()> {
    let Some(ranking) = selection.ranking else {
        if summary.tally.loops + summary.tally.array_statements > SCREENFUL {
            terminal::print(summary.text())?;
        }
        return selection.for_each_file(|_, entries| print_entries(selection, &entries));
    };
    let mut entries = selection.by_time()?;
    let shown = if selection.narrowing.is_on() { entries.len() } else { entries.len().min(SCREENFUL) };
    terminal::print(overview::outlook(&ranking.outlook) + &overview::ranking(&entries[..shown]))?;
    if shown < entries.len() {
        let others = entries.len() - shown;
        terminal::print(format!("... and {others} more; --unit NAME, --serial and --format html show them\n"))?;
    }
    if !selection.narrowing.is_on() {
        entries.retain(|entry| entry.measured.is_some_and(|measured| measured.way_out.is_some()));
        // A time-step loop has the largest share, but the loops that spend it are the ones to work on.
        entries.sort_by_key(|entry| entry.measured.is_some_and(|measured| measured.defers));
        terminal::print(if entries.is_empty() { "" } else { "\nHot, and not on threads:\n" })?;
    }
    terminal::print("\n")?;
    print_entries(selection, &entries)
}

fn print_entries(selection: &Selection, entries: &[Entry]) -> Result<()> {
    let renderer = if terminal::wants_colour() { Renderer::styled() } else { Renderer::plain() };
    let (mut sources, mut text) = (HashMap::new(), String::new());
    for entry in entries {
        let name = entry.report.file.as_str();
        if !sources.contains_key(name) {
            // A loop may stand in an included file. Without that, it is reported with no excerpt.
            let is_own = name == entry.file.path.name();
            let bytes =
                if is_own { selection.session.program.text(entry.file)? } else { fs::read(name).unwrap_or_default() };
            sources.insert(name, Source::new(&bytes));
        }
        text += &renderer.render(&[describe(entry, &sources[name])]);
        text += "\n\n";
    }
    terminal::print(text)
}

fn describe<'a>(Entry { report, measured, .. }: &'a Entry, source: &'a Source) -> Group<'a> {
    let level = match report.verdict {
        Verdict::Parallel => Level::NOTE.with_name("parallel"),
        Verdict::Serial => Level::WARNING.with_name("serial"),
    };
    let share = measured.map(|measured| format!(", {} of the run", overview::percent(measured.share)));
    let title = format!("{} in {}{}", overview::subject(report), report.unit, share.unwrap_or_default());
    let excerpts = source.excerpts(&report.file, marks(report));
    let mut notes = notes(report);
    let way_out = measured.and_then(|measured| measured.way_out.clone());
    let way_out = way_out.filter(|way_out| notes.iter().all(|(_, text)| text != way_out));
    notes.extend(way_out.map(|way_out| ("help".into(), way_out)));
    let notes = notes.into_iter().map(|(name, text)| Level::NOTE.with_name(name).message(text));
    Group::with_title(level.primary_title(title)).elements(excerpts).elements(notes)
}

/// A line to show. The loop's own has no number; the others have that of their reason.
struct Mark<'a> {
    line: u32,
    variable: Option<&'a str>,
    label: Option<String>,
}

fn marks(report: &LoopReport) -> Vec<Mark<'_>> {
    let mut marks = vec![Mark { line: report.line, variable: None, label: None }];
    for (number, reason) in (1..).zip(&report.reasons) {
        for line in [Some(reason.line), reason.other_line.filter(|&other| other != reason.line)].into_iter().flatten() {
            marks.push(Mark { line, variable: reason.variable.as_deref(), label: Some(format!("[{number}]")) });
        }
    }
    marks.sort_by_key(|mark| mark.line);
    marks
}

fn notes(report: &LoopReport) -> Vec<(String, String)> {
    let mut notes: Vec<_> =
        (1..).zip(&report.reasons).flat_map(|(number, reason)| reason_notes(number, reason)).collect();
    if !report.private.is_empty() {
        notes.push(("private".into(), report.private.join(", ")));
    }
    for reduction in &report.reductions {
        let rounding =
            if reduction.reorders { "; threading it changes the rounding, which --strict-fp forbids" } else { "" };
        notes.push(("reduction".into(), format!("{} by {}{rounding}", reduction.variable, reduction.operator)));
    }
    notes.extend(report.actions.iter().map(|action| ("action".into(), action.clone())));
    notes
}

fn reason_notes(number: usize, reason: &Reason) -> impl Iterator<Item = (String, String)> {
    let through = (!reason.call_path.is_empty()).then(|| ("through".into(), reason.call_path.join(" -> ")));
    let hint = reason.hint.clone().map(|hint| ("help".into(), hint));
    std::iter::once((format!("[{number}]"), reason.message.clone())).chain(through).chain(hint)
}

struct Source {
    text: String,
    /// Without their ends.
    lines: Vec<Range<usize>>,
}

impl Source {
    fn new(bytes: &[u8]) -> Source {
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned();
        let ranges = text.split_inclusive('\n').scan(0, |next, line| {
            let start = std::mem::replace(next, *next + line.len());
            Some(start..start + line.trim_end().len())
        });
        Source { lines: ranges.collect(), text }
    }

    fn line(&self, number: u32) -> Range<usize> {
        self.lines[number as usize - 1].clone()
    }

    fn excerpts<'a>(&'a self, path: &'a str, mut marks: Vec<Mark>) -> Vec<Snippet<'a, Annotation<'a>>> {
        marks.retain(|mark| (1..=self.lines.len()).contains(&(mark.line as usize)));
        let excerpt = |marks: &[Mark]| {
            let (first, last) = (marks[0].line, marks[marks.len() - 1].line);
            let start = self.line(first).start;
            let annotations = marks.iter().map(|mark| {
                let kind = if mark.label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
                let span = self.span(mark);
                kind.span(span.start - start..span.end - start).label(mark.label.clone())
            });
            let snippet = Snippet::source(&self.text[start..self.line(last).end]);
            snippet.path(path).line_start(first as usize).annotations(annotations)
        };
        marks.chunk_by(|a, b| b.line - a.line <= EXCERPT_GAP).map(excerpt).collect()
    }

    /// The mark's variable, if its line names it just once; otherwise the line's text.
    fn span(&self, mark: &Mark) -> Range<usize> {
        let range = self.line(mark.line);
        let line = self.text[range.clone()].to_ascii_lowercase();
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let stands_alone = |&(at, name): &(usize, &str)| {
            !line[..at].ends_with(is_word) && !line[at + name.len()..].starts_with(is_word)
        };
        let found: Vec<_> =
            mark.variable.into_iter().flat_map(|name| line.match_indices(name)).filter(stands_alone).collect();
        match found[..] {
            [(at, name)] => range.start + at..range.start + at + name.len(),
            _ => range.end - line.trim_start().len()..range.end,
        }
    }
}
