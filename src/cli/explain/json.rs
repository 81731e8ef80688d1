//! The report as JSON: one entry a line, so that it can be searched with grep.

use serde_json::{Value as Json, json};

use super::selection::{Entry, Selection};
use crate::cli::failure::Result;
use crate::cli::terminal;

pub(super) fn print(selection: &Selection) -> Result<()> {
    let outlook = selection.ranking.map(|ranking| format!("\"profile\": {},\n", json!(ranking.outlook)));
    terminal::print(format!("{{{}\"loops\": [", outlook.unwrap_or_default()))?;
    print_entries(selection, false)?;
    terminal::print("\n], \"array_statements\": [")?;
    print_entries(selection, true)?;
    terminal::print("\n]}\n")
}

/// The ARRAY_STATEMENTS, or else the loops. Unless they are to be ranked, they are never all in memory.
fn print_entries(selection: &Selection, array_statements: bool) -> Result<()> {
    let mut separator = "\n";
    let mut show = |entries: Vec<Entry>| {
        let mut text = String::new();
        for entry in entries.iter().filter(|entry| entry.report.array_statement == array_statements) {
            text += std::mem::replace(&mut separator, ",\n");
            text += &keys(entry, &["array_statement", "statement"]).to_string();
        }
        terminal::print(text)
    };
    match selection.ranking {
        Some(_) => show(selection.by_time()?),
        None => selection.for_each_file(|_, entries| show(entries)),
    }
}

/// ENTRY without the keys HIDDEN.
pub(super) fn keys(entry: &Entry, hidden: &[&str]) -> Json {
    let mut json = json!(entry.report);
    if let Some(keys) = json.as_object_mut() {
        keys.retain(|key, _| !hidden.contains(&key.as_str()));
        keys.extend(entry.measured.map(|measured| ("profile".into(), json!(measured))));
    }
    json
}
