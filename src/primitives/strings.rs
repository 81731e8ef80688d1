//! Strings and symbols. Positions count characters, from 0.

use crate::lisp::{Error, FromLisp, List, ListExt, Result, Symbol, Value, Values};
use crate::lisp::{displayed, parse_number, primitive, printer, read, symbol, symbol_name, written};

primitive! {
    /// Return TEMPLATE with ~a replaced by a value as displayed, ~s by one as written,
    /// ~% by a new line and ~~ by a tilde.
    ///
    /// (format "~a is ~s" "x" "y") => "x is \"y\""
    "format" => fn(template: &str, values: Values) -> Result<String> {
        format(template, values)
    }

    /// Return the displayed forms of VALUES, run together.
    ///
    /// (str "a" 1 'b) => "a1b"
    "str" => fn(values: Values) -> Result<String> {
        Ok(concatenate(values))
    }

    /// Return the displayed forms of VALUES with SEPARATOR between them.
    ///
    /// (join '(a "b" 1) ", ") => "a, b, 1"
    "join" => fn(values: &List, separator: &str) -> Result<String> {
        Ok(values.items().map(|value| displayed(&value)).collect::<Vec<_>>().join(separator))
    }

    /// Return the pieces of STRING between occurrences of SEPARATOR, or its characters if that is "".
    ///
    /// (split "a,,b" ",") => ("a" "" "b")
    /// (split "ab" "") => ("a" "b")
    "split" => fn(string: &str, separator: &str) -> Result<Vec<String>> {
        if separator.is_empty() {
            return Ok(string.chars().map(String::from).collect());
        }
        Ok(string.split(separator).map(String::from).collect())
    }

    /// Return the number of characters in STRING.
    ///
    /// (string-length "año") => 3
    "string-length" => fn(string: &str) -> Result<usize> {
        Ok(string.chars().count())
    }

    /// Return the characters of STRING from FROM up to but not including BELOW, or the end.
    ///
    /// (substring "telaio" 1 3) => "el"
    "substring" => fn(string: &str, from: usize, below: Option<usize>) -> Result<String> {
        let length = string.chars().count();
        let below = below.unwrap_or(length);
        if from > below || below > length {
            return Err(Error::new(format!("{from} to {below} is not within a string of {length}")));
        }
        Ok(string.chars().take(below).skip(from).collect())
    }

    /// Whether PART occurs in STRING.
    ///
    /// (string-contains? "telaio" "la") => t
    "string-contains?" => fn(string: &str, part: &str) -> Result<bool> {
        Ok(string.contains(part))
    }

    /// Whether STRING starts with PREFIX.
    ///
    /// (string-prefix? "te" "telaio") => t
    "string-prefix?" => fn(prefix: &str, string: &str) -> Result<bool> {
        Ok(string.starts_with(prefix))
    }

    /// Whether STRING ends with SUFFIX.
    ///
    /// (string-suffix? ".f" "a.f90") => nil
    "string-suffix?" => fn(suffix: &str, string: &str) -> Result<bool> {
        Ok(string.ends_with(suffix))
    }

    /// Return STRING in upper case.
    ///
    /// (string-upcase "do") => "DO"
    "string-upcase" => fn(string: &str) -> Result<String> {
        Ok(string.to_uppercase())
    }

    /// Return STRING in lower case.
    ///
    /// (string-downcase "DO") => "do"
    "string-downcase" => fn(string: &str) -> Result<String> {
        Ok(string.to_lowercase())
    }

    /// Return STRING without white space at either end.
    ///
    /// (string-trim " a b ") => "a b"
    "string-trim" => fn(string: &str) -> Result<String> {
        Ok(string.trim().into())
    }

    /// Return a unified diff from the text BEFORE to the text AFTER, which is "" if they agree.
    "text-diff" => fn(before: &str, after: &str) -> Result<String> {
        let diff = similar::TextDiff::from_lines(before, after);
        Ok(diff.unified_diff().missing_newline_hint(false).to_string())
    }

    /// Return the number that STRING spells, or nil.
    ///
    /// (map string->number '("12" "1e3" "x")) => (12 1000.0 nil)
    "string->number" => fn(string: &str) -> Result<Option<Value>> {
        Ok(parse_number(string).flatten())
    }

    /// Return the symbol named STRING.
    ///
    /// (string->symbol "nil") => |nil|
    "string->symbol" => fn(string: &str) -> Result<Value> {
        Ok(symbol(string))
    }

    /// Return the name of SYMBOL.
    ///
    /// (symbol->string 'a) => "a"
    "symbol->string" => fn(symbol: Name) -> Result<String> {
        Ok(symbol.0)
    }

    /// Return the symbol named by the displayed forms of VALUES.
    ///
    /// (symbol-append 'i "_" 2) => i_2
    "symbol-append" => fn(values: Values) -> Result<Value> {
        Ok(symbol(&concatenate(values)))
    }

    /// Return a new symbol, equal to no other.
    ///
    /// (eq? (gensym) (gensym)) => nil
    "gensym" => fn(stem: Option<&Value>) -> Result<Value> {
        Ok(Symbol::generate(&stem.map_or("g".into(), displayed)))
    }

    /// Return the first value written in TEXT.
    ///
    /// (read-from-string "(a 1)") => (a 1)
    "read-from-string" => fn(text: &str) -> Result<Value> {
        read(text, "<string>")?.into_iter().next().ok_or_else(|| Error::new("the text holds no value"))
    }

    /// Return VALUE as written, on indented lines, cut short after LIMIT characters.
    "pretty-string" => fn(value: &Value, limit: Option<usize>) -> Result<String> {
        Ok(printer::pretty(value, limit.unwrap_or(usize::MAX)))
    }
}

/// The name of any symbol, `t` included.
pub(super) struct Name(pub String);

impl FromLisp<'_> for Name {
    fn expected() -> String {
        "a symbol".into()
    }

    fn from_lisp(value: &Value) -> Option<Name> {
        symbol_name(value).map(|name| Name(name.into()))
    }
}

pub(super) fn concatenate(values: Values) -> String {
    values.iter().map(|value| displayed(value)).collect()
}

pub(super) fn format(template: &str, values: Values) -> Result<String> {
    let miscounted = |how: &str| Error::new(format!("too {how} values for {template:?}"));
    let (mut text, mut values, mut characters) = (String::new(), values.iter(), template.chars());
    while let Some(character) = characters.next() {
        if character != '~' {
            text.push(character);
            continue;
        }
        match characters.next() {
            Some('a') => text += &displayed(values.next().ok_or_else(|| miscounted("few"))?),
            Some('s') => text += &written(values.next().ok_or_else(|| miscounted("few"))?),
            Some('%') => text.push('\n'),
            Some('~') => text.push('~'),
            _ => {
                return Err(Error::new(format!("in {template:?}, ~ must be followed by a, s, % or ~")));
            }
        }
    }
    if values.next().is_some() { Err(miscounted("many")) } else { Ok(text) }
}
