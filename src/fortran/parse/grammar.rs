//! The pest parser, and a cursor over the children of what it matched.

use pest::Parser;
use pest::iterators::Pairs;

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/fortran.pest"]
struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Matches `rule` at the start of `text`.
pub fn match_start(rule: Rule, text: &str) -> Option<Pair<'_>> {
    Grammar::parse(rule, text).ok()?.next()
}

pub fn match_whole(rule: Rule, text: &str) -> Option<Pair<'_>> {
    match_start(rule, text).filter(|pair| pair.as_str().len() == text.len())
}

pub struct Children<'a>(std::iter::Peekable<Pairs<'a, Rule>>);

impl<'a> Children<'a> {
    pub fn of(pair: Pair<'a>) -> Self {
        Children(pair.into_inner().peekable())
    }

    /// The next child, if `rule` matched it.
    pub fn accept(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }

    pub fn text(&mut self, rule: Rule) -> Option<String> {
        self.accept(rule).map(|pair| pair.as_str().to_owned())
    }

    pub fn name(&mut self) -> Option<String> {
        self.text(Rule::name)
    }

    /// Reads the run of children that `rule` matched; None if `read` refuses one.
    pub fn each<T>(&mut self, rule: Rule, read: impl FnMut(Pair<'a>) -> Option<T>) -> Option<Vec<T>> {
        std::iter::from_fn(|| self.accept(rule)).map(read).collect()
    }

    pub fn names(&mut self) -> Vec<String> {
        std::iter::from_fn(|| self.name()).collect()
    }

    pub fn peek(&mut self) -> Option<&Pair<'a>> {
        self.0.peek()
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}
