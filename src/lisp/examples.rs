//! The `EXPRESSION => VALUE` examples in doc strings.

use super::{Error, Result, changes, equal, eval_text, help, output, read, written};

const ARROW: &str = "=>";

/// The paragraphs of `doc` that hold examples.
fn paragraphs(doc: &str) -> impl Iterator<Item = &str> {
    doc.split("\n\n").map(str::trim).filter(|paragraph| {
        let arrow = paragraph.split_whitespace().position(|word| word == ARROW);
        arrow.is_some_and(|at| at == 1 || ["(", "'", "`("].iter().any(|start| paragraph.starts_with(start)))
    })
}

pub(super) fn has_example(doc: &str) -> bool {
    paragraphs(doc).next().is_some()
}

fn is_complete(text: &str) -> bool {
    read(text, "").is_ok_and(|forms| !forms.is_empty())
}

/// The code and the expected value of the first example in `text`, and the text after it.
fn split_example(text: &str) -> Option<(&str, &str, &str)> {
    let mut arrows = text.match_indices(ARROW).map(|(at, _)| (&text[..at], &text[at + ARROW.len()..]));
    let (code, after) = arrows.find(|(code, _)| code.ends_with(char::is_whitespace) && is_complete(code))?;
    let mut line_ends = after.match_indices('\n').map(|(at, _)| at).chain([after.len()]);
    let (expected, rest) = after.split_at(line_ends.find(|&end| is_complete(&after[..end]))?);
    Some((code.trim(), expected.trim(), rest))
}

/// Run the examples of every global, and return a message for each global with one that fails.
pub(crate) fn example_problems() -> Result<Vec<String>> {
    let mut problems = Vec::new();
    for name in help::global_names() {
        let Some(help) = help::help(&name) else {
            continue;
        };
        let run_all = || paragraphs(help.doc.as_deref().unwrap_or_default()).try_for_each(run_paragraph);
        match changes::without_trace(|| output::capture(run_all).0) {
            Ok(()) => {}
            Err(error) if error.is_catchable() => problems.push(format!("{}: {name}: {error}", help.place())),
            Err(error) => return Err(error),
        }
    }
    Ok(problems)
}

fn run_paragraph(mut text: &str) -> Result<()> {
    while !text.trim().is_empty() {
        let malformed = || Error::verbatim(format!("this is not EXPRESSION => VALUE: {}", text.trim()));
        let (code, expected, rest) = split_example(text).ok_or_else(malformed)?;
        let value = eval_text(code, "<example>")?;
        let found = written(&value);
        // Sets and records do not read back, so they go by their text.
        let agrees = found.split_whitespace().eq(expected.split_whitespace())
            || matches!(&read(expected, "<example>")?[..], [datum] if equal(datum, &value));
        if !agrees {
            return Err(Error::verbatim(format!("{code} gives {found}, not {expected}")));
        }
        text = rest;
    }
    Ok(())
}
