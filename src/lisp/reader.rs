//! Text to values, with the line of every list.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::error::Location;
use super::tokens::{Token, tokens};
use super::{Error, List, ListExt, NIL, Result, Value, list, symbol};

/// How deep lists may nest in text.
const NESTING_LIMIT: usize = 1000;

/// A top-level form, and where it and its lists were written.
pub(super) struct Form {
    pub value: Value,
    pub start: Location,
    /// Lines by list address, valid for as long as `value` keeps the lists alive.
    pub lines: FxHashMap<usize, u32>,
}

/// The values written in `text`. Messages call it `file`.
pub fn read(text: &str, file: &str) -> Result<Vec<Value>> {
    Ok(read_forms(text, file, 1)?.into_iter().map(|form| form.value).collect())
}

pub(super) fn read_forms(text: &str, file: &str, first_line: u32) -> Result<Vec<Form>> {
    let mut reader = Reader::new(file, first_line);
    reader.feed(text)?;
    reader.end()?;
    Ok(reader.take_forms())
}

/// Reads text that may come a line at a time.
#[derive(Default)]
pub(super) struct Reader {
    /// A string or barred symbol whose end is yet to come.
    unclosed: String,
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
    pub fn new(file: &str, line: u32) -> Reader {
        Reader { file: file.into(), line, ..Reader::default() }
    }

    /// Read `text`, which is one or more whole lines.
    pub fn feed(&mut self, text: &str) -> Result<()> {
        let text = std::mem::take(&mut self.unclosed) + text;
        let mut counted = 0;
        let lines = |text: &str| text.bytes().filter(|&byte| byte == b'\n').count() as u32;
        for (token, start, written) in tokens(&text) {
            self.line += lines(&text[counted..start]);
            counted = start;
            if token == Token::Unclosed {
                self.unclosed = written.into();
                return Ok(());
            }
            self.take(token, written)?;
        }
        self.line += lines(&text[counted..]);
        Ok(())
    }

    /// The forms completed since the last call.
    pub fn take_forms(&mut self) -> Vec<Form> {
        std::mem::take(&mut self.forms)
    }

    /// Fail if the text stops inside a form.
    pub fn end(&self) -> Result<()> {
        let (line, message) = match (self.unclosed.get(..1), self.open.last()) {
            (Some(mark), _) => (self.line, format!("this {mark} is never closed")),
            (_, Some((Open::List(_), line))) => (*line, "this ( is never closed".into()),
            (_, Some((Open::Prefix(name), line))) => (*line, format!("nothing follows the {name} mark")),
            (None, None) => return Ok(()),
        };
        Err(Error::unfinished(format!("{}:{line}: {message}", self.file)))
    }

    fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::verbatim(format!("{}:{}: {message}", self.file, self.line))
    }

    fn take(&mut self, token: Token, text: &str) -> Result<()> {
        match token {
            Token::Open => self.begin(Open::List(self.items.len()))?,
            Token::Prefix => self.begin(Open::Prefix(match text {
                "'" => "quote",
                "`" => "quasiquote",
                "," => "unquote",
                _ => "unquote-splicing",
            }))?,
            Token::Close => match self.open.pop() {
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
            Token::Atom => {
                let value = match parse_number(text) {
                    Some(number) => number.ok_or_else(|| self.error(format!("the number {text} is too large")))?,
                    None if text == "nil" => NIL,
                    None => symbol(text),
                };
                self.finish(value, self.line);
            }
            Token::String => self.finish(Value::String(self.unescape(text)?), self.line),
            Token::Barred => self.finish(symbol(&self.unescape(text)?), self.line),
            Token::Unclosed => {}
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
            let start = Location { file: self.file.clone(), line };
            self.forms.push(Form { value, start, lines: std::mem::take(&mut self.lines) });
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
    if !digits.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(text.parse().ok().map(Value::Int));
    }
    let number: f64 = text.parse().ok()?;
    Some(number.is_finite().then_some(Value::Float(number)))
}

/// Where the brackets of a text are, by offset.
#[derive(Default)]
pub(super) struct Brackets {
    pub pairs: Vec<(usize, usize)>,
    /// Those that are not closed, outermost first.
    pub open: Vec<usize>,
    /// Whether the text ends inside a string.
    pub in_string: bool,
}

pub(super) fn brackets(text: &str) -> Brackets {
    let mut found = Brackets::default();
    for (token, at, _) in tokens(text) {
        match token {
            Token::Open => found.open.push(at),
            Token::Close => found.pairs.extend(found.open.pop().map(|start| (start, at))),
            Token::Unclosed => found.in_string = true,
            _ => {}
        }
    }
    found
}
