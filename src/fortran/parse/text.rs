//! Single passes over a statement's text that come before, or instead of, the grammar.

use super::grammar::Pair;

/// Each byte that is outside character constants, with its offset.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut quote = None;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        match quote {
            Some(open) if byte == open => quote = None,
            Some(_) => {}
            None if byte == b'\'' || byte == b'"' => quote = Some(byte),
            None => return true,
        }
        false
    })
}

/// Lower case, but for character constants.
pub fn fold_case(text: &str) -> String {
    let mut folded = text.as_bytes().to_vec();
    for (at, byte) in unquoted(text) {
        folded[at] = byte.to_ascii_lowercase();
    }
    String::from_utf8(folded).expect("only ASCII letters change")
}

/// Text with blanks in the form that the grammar reads.
pub fn squeeze(text: &str) -> String {
    let mut blanks = unquoted(text).filter(|(_, byte)| byte.is_ascii_whitespace()).peekable();
    let kept = text.char_indices().filter(|&(at, _)| blanks.next_if(|blank| blank.0 == at).is_none());
    fold_case(&kept.map(|(_, character)| character).collect::<String>())
}

pub fn parenthesis_depth(text: &str) -> usize {
    let (mut depth, mut deepest) = (0usize, 0);
    for (_, byte) in unquoted(text) {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

pub fn name_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| is_name_byte(byte)).count()
}

/// Keywords are not reserved, so this is the test: a variable, `=`, and no comma after it.
pub fn is_assignment(text: &str) -> bool {
    let (mut depth, mut assigned, mut previous) = (0usize, false, b' ');
    for (_, byte) in unquoted(text) {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            b',' => return false,
            _ if assigned => {}
            b'=' => assigned = true,
            b'%' => {}
            _ if is_name_byte(byte) && previous != b')' => {}
            _ => return false,
        }
        previous = byte;
    }
    assigned
}

/// Splits `name:` from the statement that opens a construct.
pub fn construct_name(text: &str) -> (Option<&str>, &str) {
    let (name, rest) = text.split_at(name_length(text));
    match rest.strip_prefix(':') {
        Some(statement) if !name.is_empty() && !statement.starts_with(':') => (Some(name), statement),
        _ => (None, text),
    }
}

/// The integers in a statement, any of which may be a label.
pub fn integers(text: &str) -> impl Iterator<Item = u32> {
    text.split(|character: char| !character.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

/// The text that `pair` matched, with the blanks that free form needs between its words.
pub fn spaced(pair: &Pair) -> String {
    let text = pair.get_input();
    let bytes = text.as_bytes();
    let mut gaps = Vec::new();
    for part in pair.clone().into_inner().flatten() {
        let span = part.as_span();
        gaps.extend([span.start(), span.end()].into_iter().filter(|&at| {
            at > 0
                && bytes.get(at).is_some_and(u8::is_ascii_alphabetic)
                && (is_name_byte(bytes[at - 1]) || bytes[at - 1] == b')')
        }));
    }
    gaps.sort_unstable();
    gaps.dedup();
    with_blanks(text, gaps)
}

/// Puts a blank before each of the ascending offsets, and writes Hollerith constants out.
pub fn with_blanks(text: &str, gaps: impl IntoIterator<Item = usize>) -> String {
    let mut result = String::with_capacity(text.len() + 8);
    let mut from = 0;
    for gap in gaps {
        if let Some(piece) = text.get(from..gap).filter(|piece| !piece.is_empty()) {
            result.push_str(piece);
            result.push(' ');
            from = gap;
        }
    }
    result.push_str(&text[from..]);
    if result.contains("h'") { unquote_hollerith(&result) } else { result }
}

/// `4h'ab''c'` back to `4hab'c`.
pub fn unquote_hollerith(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut from = 0;
    let mut outside = unquoted(text).peekable();
    while let Some((at, byte)) = outside.next() {
        let counted = at > 0 && text.as_bytes()[at - 1].is_ascii_digit();
        if byte == b'h' && counted && text[at + 1..].starts_with('\'') {
            let end = outside.peek().map_or(text.len(), |next| next.0);
            let quoted = &text[at + 2..end];
            result.push_str(&text[from..=at]);
            result.push_str(&quoted.strip_suffix('\'').unwrap_or(quoted).replace("''", "'"));
            from = end;
        }
    }
    result + &text[from..]
}

/// Whether the text is one pair of parentheses and what they hold.
pub fn is_one_group(text: &str) -> bool {
    let mut depth = 0;
    let closing = unquoted(text).find(|&(_, byte)| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    text.starts_with('(') && closing.is_some_and(|(at, _)| at + 1 == text.len())
}
