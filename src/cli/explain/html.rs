//! The report as one page. All text from the user is data in it, which page.js puts into text nodes.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use similar::{Algorithm, DiffOp, capture_diff_slices, group_diff_ops};

use super::for_each_file;
use crate::cli::failure::Result;
use crate::cli::session::Session;
use crate::cli::terminal;
use crate::lisp::{self, ListExt, Value, ValueExt};
use crate::program::{File, LoopReport, Tally};

const CONTEXT_LINES: usize = 2;

pub(super) fn print(session: &Session) -> Result<Tally> {
    let details = session.call("page-details", &[])?;
    let mut details: BTreeMap<usize, Json> =
        details.as_list().into_iter().flat_map(|list| list.items()).map(|unit| to_json(&unit)).enumerate().collect();
    terminal::print(include_str!("page.html").replace("/* page.css */", include_str!("page.css")))?;
    let tally = for_each_file(session, |file, loops| {
        let details = file.units.clone().filter_map(|unit| details.remove(&unit));
        let details: Vec<Json> = details.flat_map(|unit| unit.as_array().cloned().unwrap_or_default()).collect();
        if loops.is_empty() {
            return Ok(());
        }
        // In a script element only `<` can end the data or start a comment.
        let data = file_data(session, file, loops, &details)?.to_string().replace('<', "\\u003c");
        terminal::print(format!("<script type=\"application/json\">{data}</script>\n"))
    })?;
    terminal::print(format!("<script>\n{}</script>\n</body>\n</html>\n", include_str!("page.js")))?;
    Ok(tally)
}

/// LOOPS holds the array statements too, which have no DETAILS.
/// Each of those is `[first line of the nest, its last line, the loop's last line, seconds, dependences]`.
fn file_data(session: &Session, file: &File, loops: &[LoopReport], details: &[Json]) -> Result<Json> {
    let text = session.program.rewrite_with_stored_edits(file)?;
    let [old, new] = [&text.original[..], text.bytes()].map(String::from_utf8_lossy);
    let [old, new]: [Vec<&str>; 2] = [old.lines().collect(), new.lines().collect()];
    let number = |value: &Json| value.as_u64().unwrap_or(0) as usize;
    let in_nests = details.iter().flat_map(|detail| number(&detail[0])..=number(&detail[1]) + CONTEXT_LINES);
    let reasons = loops.iter().flat_map(|report| &report.reasons);
    let blamed = reasons.flat_map(|reason| [Some(reason.line), reason.other_line]).flatten().map(|line| line as usize);
    let statements = loops.iter().filter(|report| report.array_statement).map(|report| report.line as usize);
    let shown = in_nests.chain(blamed).chain(statements.flat_map(|line| line..=line + CONTEXT_LINES));
    let lines: BTreeMap<usize, &str> = shown.filter_map(|line| Some((line, *old.get(line.checked_sub(1)?)?))).collect();
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES);
    let hunks: Vec<Vec<Json>> =
        hunks.iter().map(|hunk| hunk.iter().flat_map(|change| rows(change, &old, &new)).collect()).collect();
    Ok(json!({ "name": file.path.name(), "lines": lines, "loops": loops, "details": details, "hunks": hunks }))
}

/// Each row is `[line, text before, text after]`, with only the first two where nothing changed.
fn rows(change: &DiffOp, old: &[&str], new: &[&str]) -> Vec<Json> {
    let (start, before, after) = (change.old_range().start, &old[change.old_range()], &new[change.new_range()]);
    let row = |offset: usize| match change {
        DiffOp::Equal { .. } => json!([start + offset + 1, before[offset]]),
        _ => json!([start + offset.min(before.len()) + 1, before.get(offset), after.get(offset)]),
    };
    (0..before.len().max(after.len())).map(row).collect()
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::Int(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::List(items) => items.items().map(|item| to_json(&item)).collect(),
        other => lisp::displayed(other).into(),
    }
}
