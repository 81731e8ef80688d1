//! The nested lists that gfortran writes a module as.

const MAX_DEPTH: usize = 256;

#[derive(Debug)]
pub enum Item {
    Word(Box<str>),
    Text(Box<str>),
    Number(i64),
    List(Vec<Item>),
}

impl Item {
    pub fn word(&self) -> Option<&str> {
        if let Item::Word(word) = self { Some(word) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Item::Text(text) = self { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<i64> {
        if let Item::Number(number) = self { Some(*number) } else { None }
    }

    pub fn list(&self) -> Option<&[Item]> {
        if let Item::List(items) = self { Some(items) } else { None }
    }
}

/// The items of `text`, unless its parentheses or quotes are not balanced.
pub fn parse(text: &str) -> Option<Vec<Item>> {
    let (mut open, mut items) = (Vec::new(), Vec::new());
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '(' if open.len() == MAX_DEPTH => return None,
            '(' => {
                open.push(std::mem::take(&mut items));
                1
            }
            ')' => {
                let inner = std::mem::replace(&mut items, open.pop()?);
                items.push(Item::List(inner));
                1
            }
            '\'' => {
                let length = quoted_length(rest)?;
                items.push(Item::Text(rest[1..length - 1].into()));
                length
            }
            _ => {
                let word = rest.split(|each: char| each.is_whitespace() || "()'".contains(each)).next()?;
                items.push(word.parse().map_or_else(|_| Item::Word(word.into()), Item::Number));
                word.len()
            }
        };
        rest = rest[length..].trim_start();
    }
    open.is_empty().then_some(items)
}

/// The length of the string that `text` starts with. A quote within it is doubled.
fn quoted_length(text: &str) -> Option<usize> {
    let mut length = 0;
    while text[length..].starts_with('\'') {
        length += text[length + 1..].find('\'')? + 2;
    }
    Some(length)
}
