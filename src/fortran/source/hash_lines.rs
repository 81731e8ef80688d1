//! What the C preprocessor sees in a file: `#` lines, conditionals and C comments.

use std::ops::Range;

use super::lines::{Lines, is_word_byte, latin1};

/// A `#` line with the lines that continue it. Lines are indexed from 0.
pub(super) struct HashLine {
    pub lines: Range<usize>,
    pub keyword: String,
}

/// `#if` to `#endif`. Lines are indexed from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Conditional {
    pub branches: Vec<Branch>,
    /// The line of the `#endif`.
    pub end: usize,
    /// The line that opens the branch around it.
    pub within: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    /// Its `#if`, `#elif` or `#else` line, with those that continue it.
    pub lines: Range<usize>,
    pub taken: bool,
}

impl HashLine {
    pub fn opens_branch(&self) -> bool {
        self.keyword.starts_with("if") || self.keyword.starts_with("el")
    }

    /// `#line 12` or `# 12 "file"`.
    pub fn is_line_marker(&self) -> bool {
        self.keyword == "line" || self.keyword.starts_with(|c: char| c.is_ascii_digit())
    }
}

/// The word after the `#` that starts a line, and the rest of the line.
pub(super) fn split(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let rest = line.strip_prefix(b"#")?.trim_ascii_start();
    Some(rest.split_at(rest.iter().take_while(|&&byte| is_word_byte(byte)).count()))
}

/// Whether the file makes sense only when preprocessed, whatever its extension.
pub(super) fn has_directives(bytes: &[u8], lines: &Lines) -> bool {
    (0..lines.count()).any(|line| {
        matches!(split(&bytes[lines.range(line)]), Some((b"if" | b"ifdef" | b"ifndef" | b"define" | b"include", _)))
    })
}

pub(super) struct Survey {
    pub hash_lines: Vec<HashLine>,
    pub c_comments: Vec<Range<usize>>,
    /// For each line, whether a backslash or a C comment joins it to the one before.
    pub joined: Vec<bool>,
}

/// Follows the traditional mode that gfortran uses: `#` is in column 1, a quote ends with its
/// line, and `!` means nothing.
pub(super) fn survey(bytes: &[u8], lines: &Lines) -> Survey {
    let mut survey = Survey { hash_lines: Vec::new(), c_comments: Vec::new(), joined: Vec::new() };
    let (mut comment, mut quote, mut joined) = (None, None, false);
    for line in 0..lines.count() {
        let range = lines.range(line);
        let text = &bytes[range.clone()];
        survey.joined.push(joined);
        if !joined {
            quote = None;
            survey
                .hash_lines
                .extend(split(text).map(|(keyword, _)| HashLine { lines: line..line + 1, keyword: latin1(keyword) }));
        } else if let Some(last) = survey.hash_lines.last_mut().filter(|h| h.lines.end == line) {
            last.lines.end += 1;
        }
        let mut at = 0;
        while at < text.len() {
            match (comment, quote, &text[at..]) {
                (Some(start), _, [b'*', b'/', ..]) => {
                    at += 1;
                    survey.c_comments.push(start..range.start + at + 1);
                    comment = None;
                }
                (None, None, [b'/', b'*', ..]) => {
                    comment = Some(range.start + at);
                    at += 1;
                }
                (None, _, [b'\\', b'\\' | b'\'' | b'"', ..]) => at += 1,
                (None, None, [open @ (b'\'' | b'"'), ..]) => quote = Some(*open),
                (None, Some(open), [close, ..]) if open == *close => quote = None,
                _ => {}
            }
            at += 1;
        }
        joined = comment.is_some() || text.trim_ascii_end().ends_with(b"\\");
    }
    survey
}

/// The file's conditionals, by their first line. `taken` says whether the branch that opens at a
/// line was taken.
pub(super) fn conditionals(hash_lines: &[HashLine], taken: impl Fn(usize) -> bool) -> Vec<Conditional> {
    let mut all: Vec<Conditional> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for hash_line in hash_lines {
        let line = hash_line.lines.start;
        if hash_line.keyword.starts_with("if") {
            let around = open.last().and_then(|&outer| all[outer].branches.last());
            let within = around.map(|branch| branch.lines.start);
            open.push(all.len());
            all.push(Conditional { branches: Vec::new(), end: line, within });
        }
        let Some(&current) = open.last() else {
            continue;
        };
        if hash_line.opens_branch() {
            all[current].branches.push(Branch { lines: hash_line.lines.clone(), taken: taken(line) });
        } else if hash_line.keyword == "endif" {
            all[current].end = line;
            open.pop();
        }
    }
    all
}

impl Conditional {
    /// The lines of each branch that was not taken.
    pub(super) fn skipped(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = self.branches.iter().skip(1).map(|next| next.lines.start);
        (self.branches.iter().zip(ends.chain([self.end])))
            .filter(|(branch, _)| !branch.taken)
            .map(|(branch, end)| branch.lines.end..end)
    }
}
