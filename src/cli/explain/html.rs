//! The report as one page. All text from the user is data in it, which page.js puts into text nodes.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use similar::{Algorithm, DiffOp, capture_diff_slices, group_diff_ops};

use super::json::keys;
use super::selection::{Entry, Selection};
use crate::cli::failure::Result;
use crate::cli::profile::to_json;
use crate::cli::session::Session;
use crate::cli::terminal;
use crate::program::File;

const CONTEXT_LINES: usize = 2;

pub(super) fn print(selection: &Selection) -> Result<()> {
    let details = to_json(&selection.session.call("page-details", &[])?);
    terminal::print(include_str!("page.html").replace("/* page.css */", include_str!("page.css")))?;
    if let Some(ranking) = selection.ranking {
        print_data("outlook", &json!(ranking.outlook))?;
    }
    selection.for_each_file(|file, entries| {
        let details: Vec<&Json> = entries.iter().map(|entry| &details[entry.unit][entry.position]).collect();
        if entries.is_empty() {
            return Ok(());
        }
        print_data("file", &file_data(selection.session, file, &entries, &details)?)
    })?;
    terminal::print(format!("<script>\n{}</script>\n</body>\n</html>\n", include_str!("page.js")))
}

fn print_data(class: &str, data: &Json) -> Result<()> {
    // In a script element only `<` can end the data or start a comment.
    let data = data.to_string().replace('<', "\\u003c");
    terminal::print(format!("<script type=\"application/json\" class=\"{class}\">{data}</script>\n"))
}

/// Each of ENTRIES has its DETAILS: null for an array statement, and for a loop
/// `[first line of the nest, its last line, the loop's last line, seconds, dependences]`.
fn file_data(session: &Session, file: &File, entries: &[Entry], details: &[&Json]) -> Result<Json> {
    let loops = || entries.iter().map(|entry| &entry.report);
    let text = session.program.rewrite_with_stored_edits(file)?;
    let [old, new] = [&text.original[..], text.bytes()].map(String::from_utf8_lossy);
    let [old, new]: [Vec<&str>; 2] = [old.lines().collect(), new.lines().collect()];
    let number = |value: &Json| value.as_u64().unwrap_or(0) as usize;
    let in_nests = details.iter().flat_map(|detail| number(&detail[0])..=number(&detail[1]) + CONTEXT_LINES);
    let reasons = loops().flat_map(|report| &report.reasons);
    let blamed = reasons.flat_map(|reason| [Some(reason.line), reason.other_line]).flatten().map(|line| line as usize);
    let statements = loops().filter(|report| report.array_statement).map(|report| report.line as usize);
    let shown = in_nests.chain(blamed).chain(statements.flat_map(|line| line..=line + CONTEXT_LINES));
    let lines: BTreeMap<usize, &str> = shown.filter_map(|line| Some((line, *old.get(line.checked_sub(1)?)?))).collect();
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES);
    let hunks: Vec<Vec<Json>> =
        hunks.iter().map(|hunk| hunk.iter().flat_map(|change| rows(change, &old, &new)).collect()).collect();
    let loops: Vec<Json> = entries.iter().map(|entry| keys(entry, &["statement"])).collect();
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
