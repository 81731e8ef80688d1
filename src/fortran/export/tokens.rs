//! Cuts Fortran into the smallest pieces that a blank or a line end may stand between.

use std::ops::Range;

use crate::fortran::print::line::{Line, Token, TokenClass};
use crate::fortran::source::{encode, is_word_byte, latin1};

const PAIRS: [&[u8]; 10] = [b"(/", b"/)", b"**", b"//", b"==", b"/=", b"<=", b">=", b"=>", b"::"];

pub fn token_ranges(text: &[u8]) -> Vec<Range<usize>> {
    let (mut ranges, mut at) = (Vec::new(), 0);
    while let Some(blanks) = text[at..].iter().position(|byte| !byte.is_ascii_whitespace()) {
        let start = at + blanks;
        at = start + token_length(&text[start..]);
        ranges.push(start..at);
    }
    ranges
}

/// `line` with each token of a class that `divides` cut into such pieces.
pub fn divided(line: &Line, divides: impl Fn(&TokenClass) -> bool) -> Line {
    let pieces = |token: &Token| {
        if !divides(&token.class) {
            return vec![token.clone()];
        }
        let (bytes, mut end) = (encode(&token.text), 0);
        let piece = |range: Range<usize>| {
            let blank_before = range.start > end || end == 0 && token.blank_before;
            end = range.end;
            Token { text: latin1(&bytes[range]), blank_before, ..token.clone() }
        };
        token_ranges(&bytes).into_iter().map(piece).collect()
    };
    Line { kind: line.kind, tokens: line.tokens.iter().flat_map(pieces).collect() }
}

fn token_length(text: &[u8]) -> usize {
    let start = match text {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(text),
        _ => dotted_length(text),
    };
    // A kind may follow a constant, and a kind or a radix may precede a string.
    let is_operator = text[0] == b'.' && start > 0 && text.get(start) != Some(&b'_');
    let word = if is_operator { start } else { start + run(&text[start..], is_word_byte) };
    match text.get(word) {
        Some(&quote @ (b'\'' | b'"')) if !is_operator => word + quoted_length(&text[word..], quote),
        _ if word > 0 => word,
        _ => 1 + usize::from(PAIRS.iter().any(|pair| text.starts_with(pair))),
    }
}

fn run(text: &[u8], holds: fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| holds(byte)).count()
}

fn dotted_length(text: &[u8]) -> usize {
    let letters = text.strip_prefix(b".").map_or(0, |rest| run(rest, |byte| byte.is_ascii_alphabetic()));
    if letters > 0 && text.get(letters + 1) == Some(&b'.') { letters + 2 } else { 0 }
}

fn number_length(text: &[u8]) -> usize {
    let digits = |from: usize| from + run(&text[from..], |byte| byte.is_ascii_digit());
    let mut end = digits(0);
    if text.get(end) == Some(&b'.') && dotted_length(&text[end..]) == 0 {
        end = digits(end + 1);
    }
    match &text[end..] {
        [b'e' | b'd' | b'q' | b'E' | b'D' | b'Q', b'+' | b'-' | b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    }
}

fn quoted_length(text: &[u8], quote: u8) -> usize {
    let mut end = 0;
    while text.get(end) == Some(&quote) {
        end = memchr::memchr(quote, &text[end + 1..]).map_or(text.len(), |inside| end + inside + 2);
    }
    end
}
