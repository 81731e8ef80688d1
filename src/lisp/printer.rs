//! Values to text.

use std::fmt::Write;

use super::convert::Opaque;
use super::procedure::Procedure;
use super::reader::parse_number;
use super::thread::deeper;
use super::{List, ListExt, Record, Set, Value, ValueExt, symbol, symbol_name};

/// The column that `pretty` tries to stay within.
const WIDTH: usize = 80;

/// Nesting past this is printed as `...`.
const DEPTH_LIMIT: usize = 100_000;

/// `value` as the reader would take it back.
pub fn written(value: &Value) -> String {
    flat(value, true, usize::MAX)
}

/// `value` for people: strings and symbols as they are.
pub fn displayed(value: &Value) -> String {
    flat(value, false, usize::MAX)
}

/// `written`, cut short to fit in a message.
pub(crate) fn brief(value: &Value) -> String {
    cut(flat(value, true, 4 * 160), 160)
}

/// `written`, broken into indented lines and cut after about `limit` characters.
pub(crate) fn pretty(value: &Value, limit: usize) -> String {
    let mut printer = Printer { out: String::new(), readable: true, limit: limit.saturating_mul(4) };
    printer.indented(value, 0);
    cut(printer.out, limit)
}

fn cut(mut text: String, limit: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(limit) {
        text.truncate(end);
        text.push_str(" ...");
    }
    text
}

fn flat(value: &Value, readable: bool, limit: usize) -> String {
    let mut printer = Printer { out: String::new(), readable, limit };
    printer.value(value, 0);
    printer.out
}

struct Printer {
    out: String,
    readable: bool,
    /// Printing stops soon after this many bytes.
    limit: usize,
}

/// A value with parts: its opening text, the parts and its closing text.
fn compound(value: &Value) -> Option<(String, List, &'static str)> {
    if let Some(list) = value.as_list().filter(|list| !list.is_empty()) {
        let mark = match symbol_name(&list.first()) {
            _ if list.cdr().is_empty() || !list.after(2).is_empty() => None,
            Some("quote") => Some("'"),
            Some("quasiquote") => Some("`"),
            Some("unquote") => Some(","),
            Some("unquote-splicing") => Some(",@"),
            _ => None,
        };
        return Some(mark.map_or_else(|| ("(".into(), list.clone(), ")"), |mark| (mark.into(), list.cdr(), "")));
    }
    if let Some(set) = value.foreign::<Set>() {
        return Some(("#{".into(), set.iter().collect(), "}"));
    }
    let record = value.foreign::<Record>()?;
    let fields = record.fields().flat_map(|(name, value)| [symbol(&format!(":{name}")), value.clone()]);
    Some(("#<".into(), fields.collect::<List>().cons(symbol(record.type_name())), ">"))
}

fn needs_bars(name: &str) -> bool {
    name.is_empty()
        || name == "nil"
        || name.starts_with(['|', '@', '\u{feff}'])
        || name.contains(|c: char| c.is_whitespace() || "()\"';`,".contains(c))
        || parse_number(name).is_some()
}

impl Printer {
    fn value(&mut self, value: &Value, depth: usize) {
        let Some((open, parts, close)) = compound(value) else {
            return self.atom(value);
        };
        if depth == DEPTH_LIMIT {
            return self.out.push_str("...");
        }
        self.out.push_str(&open);
        for (index, part) in parts.items().enumerate() {
            if self.out.len() > self.limit {
                return;
            }
            if index > 0 {
                self.out.push(' ');
            }
            deeper(|| self.value(&part, depth + 1));
        }
        self.out.push_str(close);
    }

    fn atom(&mut self, value: &Value) {
        // Writing to a string cannot fail.
        let _ = match (value, symbol_name(value)) {
            (_, Some(name)) if self.readable && needs_bars(name) => {
                return self.delimited(name, '|');
            }
            (_, Some(name)) => self.out.write_str(name),
            (Value::String(text), _) if self.readable => return self.delimited(text, '"'),
            (Value::String(text), _) => self.out.write_str(text),
            (Value::Int(number), _) => write!(self.out, "{number}"),
            (Value::Float(number), _) => write!(self.out, "{number:?}"),
            _ if value.is_nil() => self.out.write_str("nil"),
            _ => match (value.foreign::<Procedure>(), value.foreign().map(Opaque::describe)) {
                (Some(procedure), _) => write!(self.out, "#<procedure {}>", procedure.name()),
                (_, Some((name, summary))) if summary.is_empty() => write!(self.out, "#<{name}>"),
                (_, Some((name, summary))) => write!(self.out, "#<{name} {summary}>"),
                _ => write!(self.out, "#<{}>", value.type_name()),
            },
        };
    }

    fn delimited(&mut self, text: &str, delimiter: char) {
        self.out.push(delimiter);
        for character in text.chars() {
            match character {
                '\n' => self.out.push_str("\\n"),
                '\t' => self.out.push_str("\\t"),
                '\r' => self.out.push_str("\\r"),
                _ if character == delimiter || character == '\\' => self.out.extend(['\\', character]),
                _ => self.out.push(character),
            }
        }
        self.out.push(delimiter);
    }

    fn column(&self) -> usize {
        self.out.len() - self.out.rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn indented(&mut self, value: &Value, depth: usize) {
        let column = self.column();
        let fits = |value: &Value, column: usize| column + flat(value, true, WIDTH).len() <= WIDTH;
        let Some((open, parts, close)) = compound(value).filter(|_| column < WIDTH && !fits(value, column)) else {
            return self.value(value, depth);
        };
        self.out.push_str(&open);
        let has_head = symbol_name(&parts.first()).is_some();
        let indent = column + if has_head { 2 } else { open.len() };
        let is_keyword = |value: &Value| symbol_name(value).is_some_and(|name| name.starts_with(':'));
        let mut previous: Option<Value> = None;
        for part in parts.items() {
            if self.out.len() > self.limit {
                return;
            }
            // Atoms fill the line, and a keyword starts one that its value shares.
            match &previous {
                None => {}
                Some(previous)
                    if is_keyword(previous)
                        || compound(previous).is_none() && !is_keyword(&part) && fits(&part, self.column() + 1) =>
                {
                    self.out.push(' ')
                }
                Some(_) => self.out.push_str(&format!("\n{:indent$}", "")),
            }
            self.indented(&part, depth + 1);
            previous = Some(part);
        }
        self.out.push_str(close);
    }
}
