//! Puts a directive under the `#if` conditions that its loop was analysed with.

use std::ops::Range;

use crate::fortran::source::SourceFile;

/// `directive` between copies of the `#` lines that select the code now on `lines`.
pub fn under_conditions(source: &SourceFile, lines: Range<usize>, directive: Vec<String>) -> Vec<String> {
    let conditionals = source.preprocessed.iter().flat_map(|preprocessed| &preprocessed.conditionals);
    let (mut opening, mut taken, mut count) = (Vec::new(), Vec::new(), 0);
    for conditional in conditionals
        .filter(|conditional| conditional.branches.first().is_some_and(|first| lines.contains(&first.lines.start)))
    {
        if conditional.within.is_some_and(|outer| lines.contains(&outer) && !taken.contains(&outer)) {
            continue;
        }
        let chosen = conditional.branches.iter().position(|branch| branch.taken);
        let passed = &conditional.branches[..chosen.map_or(conditional.branches.len(), |chosen| chosen + 1)];
        opening.extend(passed.iter().flat_map(|branch| branch.lines.clone()).map(|line| source.line_text(line)));
        match chosen {
            Some(chosen) => taken.push(conditional.branches[chosen].lines.start),
            None => opening.push("#else".to_owned()),
        }
        count += 1;
    }
    [opening, directive, vec!["#endif".to_owned(); count]].concat()
}
