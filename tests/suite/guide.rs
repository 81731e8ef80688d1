//! The transcripts in the guide and the README are true.

use std::fs;

use regex::Regex;

use crate::support::{Folder, project};

/// TEXT with single blanks, and without the figures that depend on the machine.
fn steady(text: &str) -> String {
    let figures = Regex::new(r"\d+\.\d+|\d+ (core|thread)s?\b").unwrap();
    let line = |line: &str| figures.replace_all(line, "#").split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    text.lines().map(line).collect()
}

/// Run the commands of the `console` blocks of PAGE in the folder START. Each must print the lines under it, where
/// `...` stands for any lines.
fn follow(page: &str, start: &str) -> usize {
    let (text, folder) = (fs::read_to_string(project(page)).unwrap(), Folder::new());
    let blocks = text.split("```console").skip(1).map(|block| block.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for step in &steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let printed = steady(&folder.sh(&format!("cd {start}; exec 2>&1; {command}")).ok());
        let parts: Vec<String> = steady(shown).split("...\n").map(regex::escape).collect();
        let pattern = Regex::new(&format!("^{}$", parts.join(r"(?:.*\n)*"))).unwrap();
        assert!(pattern.is_match(&printed), "{page}: {command}\n{printed}");
    }
    steps.len()
}

#[test]
fn the_guide_is_a_true_transcript() {
    assert!(follow("docs/guide.md", "examples/plume") >= 6);
}

#[test]
fn the_readme_shows_what_telaio_prints() {
    assert_eq!(follow("README.md", "."), 2);
}

#[test]
fn the_links_of_the_docs_lead_somewhere() {
    let link = Regex::new(r"\]\(([^)#\s:]*)(?:#([^)\s]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !(letter.is_alphanumeric() || "-_".contains(letter)), "")
    };
    let pages =
        fs::read_dir(project("docs")).unwrap().flatten().map(|entry| entry.path()).chain([project("README.md")]);
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has = |name: &str| {
                fs::read_to_string(&target).unwrap().lines().any(|line| line.starts_with('#') && anchor(line) == name)
            };
            assert!(target.exists() && found.get(2).is_none_or(|name| has(name.as_str())), "{page:?}: {}", &found[0]);
        }
    }
}
