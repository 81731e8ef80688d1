//! The tokens of Lisp text. The reader nests them with a stack of its own, so that it can limit the
//! depth and name the bracket that was never closed.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Open,
    Close,
    /// A quote, a backquote or a comma, perhaps with `@`.
    Prefix,
    /// A number or a symbol.
    Atom,
    String,
    /// A symbol with any name: `|nil|`, `|two words|`.
    Barred,
    /// A string or a barred symbol that lasts to the end of the text.
    Unclosed,
}

/// Each token of `text`, with its offset and its own text.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Token, usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = text.len() - after_gap(&text.as_bytes()[end..]).len();
        let (token, length) = first_token(&text.as_bytes()[start..])?;
        end = start + length;
        Some((token, start, &text[start..end]))
    })
}

/// `bytes` without the white space, byte order marks and comments at their start.
fn after_gap(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = match bytes.trim_ascii_start() {
            [0xef, 0xbb, 0xbf, rest @ ..] => rest,
            [b';', rest @ ..] => &rest[memchr::memchr(b'\n', rest).unwrap_or(rest.len())..],
            rest => return rest,
        };
    }
}

fn first_token(bytes: &[u8]) -> Option<(Token, usize)> {
    let ends_atom =
        |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b'(' | b')' | b',' | b'\'' | b'`' | b'"' | b';');
    Some(match bytes {
        [] => return None,
        [b'(', ..] => (Token::Open, 1),
        [b')', ..] => (Token::Close, 1),
        [b',', b'@', ..] => (Token::Prefix, 2),
        [b',' | b'\'' | b'`', ..] => (Token::Prefix, 1),
        [b'"', ..] => delimited(bytes, Token::String),
        [b'|', ..] => delimited(bytes, Token::Barred),
        _ => (Token::Atom, bytes.iter().position(ends_atom).unwrap_or(bytes.len())),
    })
}

/// The `token` that ends where the first of `bytes` comes again, with no backslash before it.
fn delimited(bytes: &[u8], token: Token) -> (Token, usize) {
    let mut from = 1;
    while let Some(offset) = bytes.get(from..).and_then(|rest| memchr::memchr2(bytes[0], b'\\', rest)) {
        if bytes[from + offset] == bytes[0] {
            return (token, from + offset + 1);
        }
        from += offset + 2;
    }
    (Token::Unclosed, bytes.len())
}
