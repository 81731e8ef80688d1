//! How a unit is written, so that new statements can be written alike.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::items::{Item, Role};
use crate::fortran::layout::Layouts;
use crate::fortran::print::line::{Line, TokenClass};
use crate::fortran::print::page::{FIXED_MARGIN, Page};
use crate::fortran::print::writer::Habits;
use crate::fortran::source::{SourceFile, SourceForm, TextKind, words};

pub struct Style<'s> {
    source: &'s SourceFile,
    pub page: Page,
    pub habits: Habits,
    /// The columns by which a block is indented.
    pub step: usize,
    spellings: FxHashMap<String, &'s str>,
    upper_case_names: bool,
}

impl<'s> Style<'s> {
    pub fn of(source: &'s SourceFile, statements: Range<usize>, items: &[Item], layouts: &Layouts) -> Style<'s> {
        let own = |at: &usize| source.statements[*at].kind == TextKind::Code && source.statements[*at].file.is_none();
        let code: Vec<usize> = statements.filter(own).collect();
        let texts: Vec<&[u8]> = code.iter().map(|&at| &source.bytes[source.span(at)]).collect();
        let holds = |part: &str| {
            texts.iter().any(|text| text.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes())))
        };
        let mut spellings = FxHashMap::default();
        for (_, word) in texts.iter().flat_map(|text| words(text)).filter(|(_, word)| !source.is_macro(word)) {
            spellings.entry(word.to_ascii_lowercase()).or_insert(word);
        }
        let is_upper = |word: &&str| !word.bytes().any(|byte| byte.is_ascii_lowercase());
        let lines =
            || code.iter().flat_map(|&at| source.lines_of(at)).map(|line| &source.bytes[source.lines.range(line)]);
        let is_fixed = source.form == SourceForm::Fixed;
        let mark =
            lines().filter_map(|line| line.strip_prefix(b"     ")?.first()).find(|mark| mark.is_ascii_punctuation());
        let tab_margin = is_fixed
            && lines().filter(|line| line.iter().take(FIXED_MARGIN).any(|&byte| byte == b'\t')).count() * 2
                > code.len();
        let page = Page {
            form: source.form,
            width: source.line_length,
            tab_margin,
            tab_indent: !is_fixed && lines().filter(|line| line.starts_with(b"\t")).count() * 2 > code.len(),
            mark: mark.map_or('&', |&mark| mark as char),
            upper_case: ["do", "end"].iter().find_map(|keyword| spellings.get(*keyword)).is_some_and(is_upper),
        };
        let habits = Habits {
            dotted_relations: [".lt.", ".le.", ".gt.", ".ge.", ".eq.", ".ne."].into_iter().any(holds)
                || is_fixed && !holds("<") && !holds(">") && !holds("=="),
            spaced_subscripts: holds("(i, j") || holds("( i, j"),
            joined_endings: holds("enddo"),
            bare_declarations: is_fixed && !holds("::"),
        };
        let upper_case_names = spellings.values().filter(|word| is_upper(word)).count() * 4 > spellings.len() * 3;
        Style { source, page, habits, step: indent_step(source, items, layouts), spellings, upper_case_names }
    }

    pub fn recase(&self, line: &mut Line) {
        for token in &mut line.tokens {
            let cased = match token.class {
                TokenClass::Keyword if self.page.upper_case => token.text.to_ascii_uppercase(),
                TokenClass::Text if !token.text.contains(['\'', '"']) => match self.spellings.get(&token.text) {
                    Some(spelling) => (*spelling).to_owned(),
                    None if self.upper_case_names => token.text.to_ascii_uppercase(),
                    None => token.text.clone(),
                },
                TokenClass::Keyword => token.text.clone(),
                _ => continue,
            };
            let is_safe = |text: &String| !words(text.as_bytes()).any(|(_, word)| self.source.is_macro(word));
            let choices = [cased, token.text.to_ascii_lowercase(), token.text.to_ascii_uppercase()];
            if let Some(text) = choices.into_iter().find(is_safe) {
                token.text = text;
            }
        }
    }
}

fn indent_step(source: &SourceFile, items: &[Item], layouts: &Layouts) -> usize {
    let indent = |item: &Item| item.statement(layouts).filter(|_| !item.is_remark()).map(|at| source.indent_of(at));
    let openings = items.windows(2).filter(|pair| pair[0].role == Role::Open && pair[1].depth > pair[0].depth);
    let mut steps = openings.filter_map(|pair| indent(&pair[1])?.checked_sub(indent(&pair[0])?));
    steps.find(|step| (1..=8).contains(step)).unwrap_or(2)
}
