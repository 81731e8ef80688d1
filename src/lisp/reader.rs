//! Text to values, with the line of every list.

use std::rc::Rc;

use pest::Parser;
use rustc_hash::FxHashMap;

use super::error::Location;
use super::{Error, List, ListExt, NIL, Result, Value, list, symbol};

/// How deep lists may nest in text.
const NESTING_LIMIT: usize = 1000;

#[derive(pest_derive::Parser)]
#[grammar = "grammars/lisp.pest"]
struct Tokenizer;

/// A top-level form, and where it and its lists were written.
pub(super) struct Form {
    pub value: Value,
    pub start: Location,
    /// Lines by list address, valid for as long as `value` keeps the lists alive.
    pub lines: FxHashMap<usize, u32>,
}

/// The values written in `text`. Messages call it `file`.
pub fn read(text: &str, file: &str) -> Result<Vec<Value>> {
    Ok(read_forms(text, file, 1)?
        .into_iter()
        .map(|form| form.value)
        .collect())
}

pub(super) fn read_forms(text: &str, file: &str, first_line: u32) -> Result<Vec<Form>> {
    let mut reader = Reader {
        file: file.into(),
        line: first_line,
        open: Vec::new(),
        items: Vec::new(),
        lines: FxHashMap::default(),
        forms: Vec::new(),
    };
    let mut counted = 0;
    for token in Tokenizer::parse(Rule::tokens, text)? {
        let start = token.as_span().start();
        reader.line += text.as_bytes()[counted..start]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count() as u32;
        counted = start;
        reader.take(token.as_rule(), token.as_str())?;
    }
    Ok(reader.forms)
}

struct Reader {
    file: Rc<str>,
    line: u32,
    /// What has been begun and not finished, with its line.
    open: Vec<(Open, u32)>,
    /// The elements read so far of all the open lists.
    items: Vec<Value>,
    lines: FxHashMap<usize, u32>,
    forms: Vec<Form>,
}

enum Open {
    /// A list whose elements start at this index of `items`.
    List(usize),
    Prefix(&'static str),
}

impl Reader {
    fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::verbatim(format!("{}:{}: {message}", self.file, self.line))
    }

    fn unfinished(&self, line: u32, message: &str) -> Error {
        Error::unfinished(format!("{}:{line}: {message}", self.file))
    }

    fn take(&mut self, rule: Rule, text: &str) -> Result<()> {
        match rule {
            Rule::open => self.begin(Open::List(self.items.len()))?,
            Rule::prefix => self.begin(Open::Prefix(match text {
                "'" => "quote",
                "`" => "quasiquote",
                "," => "unquote",
                _ => "unquote-splicing",
            }))?,
            Rule::close => match self.open.pop() {
                Some((Open::List(start), line)) => {
                    let list = List::NIL.prepend(self.items.drain(start..));
                    self.lines.insert(list.address(), line);
                    self.finish(Value::List(list), line);
                }
                Some((Open::Prefix(name), _)) => {
                    return Err(self.error(format!("nothing follows the {name} mark")));
                }
                None => return Err(self.error("this ) closes nothing")),
            },
            Rule::atom => {
                let value = match parse_number(text) {
                    Some(number) => number
                        .ok_or_else(|| self.error(format!("the number {text} is too large")))?,
                    None if text == "nil" => NIL,
                    None => symbol(text),
                };
                self.finish(value, self.line);
            }
            Rule::string => self.finish(Value::String(self.unescape(text)?), self.line),
            Rule::barred => self.finish(symbol(&self.unescape(text)?), self.line),
            Rule::unclosed => {
                return Err(
                    self.unfinished(self.line, &format!("this {} is never closed", &text[..1]))
                );
            }
            Rule::EOI => match self.open.last() {
                Some((Open::List(_), line)) => {
                    return Err(self.unfinished(*line, "this ( is never closed"));
                }
                Some((Open::Prefix(name), line)) => {
                    return Err(self.unfinished(*line, &format!("nothing follows the {name} mark")));
                }
                None => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, open: Open) -> Result<()> {
        if self.open.len() == NESTING_LIMIT {
            return Err(self.error(format!("lists are nested more than {NESTING_LIMIT} deep")));
        }
        self.open.push((open, self.line));
        Ok(())
    }

    fn finish(&mut self, mut value: Value, mut line: u32) {
        while let Some(&(Open::Prefix(name), start)) = self.open.last() {
            self.open.pop();
            (value, line) = (list([symbol(name), value]), start);
        }
        if self.open.is_empty() {
            let start = Location {
                file: self.file.clone(),
                line,
            };
            self.forms.push(Form {
                value,
                start,
                lines: std::mem::take(&mut self.lines),
            });
        } else {
            self.items.push(value);
        }
    }

    /// The text between the delimiters of `token`.
    fn unescape(&self, token: &str) -> Result<String> {
        let inside = token[1..token.len() - 1].replace("\r\n", "\n");
        if !inside.contains('\\') {
            return Ok(inside);
        }
        let mut text = String::new();
        let mut characters = inside.chars();
        while let Some(character) = characters.next() {
            if character != '\\' {
                text.push(character);
                continue;
            }
            match characters.next().unwrap_or('\\') {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                'r' => text.push('\r'),
                '\n' => {}
                plain @ ('\\' | '"' | '|') => text.push(plain),
                other => return Err(self.error(format!("unknown escape \\{other}"))),
            }
        }
        Ok(text)
    }
}

/// `None` if `text` is not a number, and `Some(None)` if it is one out of range.
pub(crate) fn parse_number(text: &str) -> Option<Option<Value>> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !digits
        .trim_start_matches('.')
        .starts_with(|c: char| c.is_ascii_digit())
    {
        return None;
    }
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(text.parse().ok().map(Value::Int));
    }
    let number: f64 = text.parse().ok()?;
    Some(number.is_finite().then_some(Value::Float(number)))
}

fn tokens(text: &str) -> impl Iterator<Item = pest::iterators::Pair<'_, Rule>> {
    Tokenizer::parse(Rule::tokens, text).into_iter().flatten()
}

/// The offsets of each opening bracket in `text` and of the one that closes it.
pub(super) fn bracket_pairs(text: &str) -> Vec<(usize, usize)> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for token in tokens(text) {
        match token.as_rule() {
            Rule::open => open.push(token.as_span().start()),
            Rule::close => pairs.extend(open.pop().map(|start| (start, token.as_span().start()))),
            _ => {}
        }
    }
    pairs
}

pub(super) fn ends_in_string(text: &str) -> bool {
    tokens(text).any(|token| token.as_rule() == Rule::unclosed)
}
