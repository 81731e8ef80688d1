//! Which comments are directives.

use super::TextKind;
use super::lines::{is_blank, is_word_byte, strip_prefix_ignoring_case};

/// What follows the comment character. Any other `!$word` is a comment.
const SENTINELS: [(&str, TextKind); 18] = [
    ("$omp", TextKind::OpenMp),
    ("$acc", TextKind::OpenAcc),
    ("$telaio", TextKind::Telaio),
    ("dir$", TextKind::Vendor),
    ("dec$", TextKind::Vendor),
    ("gcc$", TextKind::Vendor),
    ("pgi$", TextKind::Vendor),
    ("mic$", TextKind::Vendor),
    ("hpf$", TextKind::Vendor),
    ("fpp$", TextKind::Vendor),
    ("vd$", TextKind::Vendor),
    ("ibm*", TextKind::Vendor),
    ("$pgi", TextKind::Vendor),
    ("$cuf", TextKind::Vendor),
    ("$par", TextKind::Vendor),
    ("$doacross", TextKind::Vendor),
    ("$nec", TextKind::Vendor),
    ("ocl", TextKind::Vendor),
];

pub(super) struct Sentinel {
    pub kind: TextKind,
    /// With the comment character.
    pub length: usize,
}

/// The sentinel that opens `comment`. In fixed form any mark in column 6 may follow OpenMP's or
/// OpenACC's; otherwise a sentinel that ends in a letter must end its word.
pub(super) fn find(comment: &[u8], in_fixed_columns: bool) -> Option<Sentinel> {
    let body = comment.get(1..).filter(|b| !b.first().is_some_and(|&b| is_blank(b)))?;
    SENTINELS.iter().find_map(|&(word, kind)| {
        let rest = strip_prefix_ignoring_case(body, word)?;
        let ends_word = word.ends_with(['$', '*']) || !rest.first().is_some_and(|&b| is_word_byte(b));
        (ends_word || in_fixed_columns && is_standard(kind)).then_some(Sentinel { kind, length: word.len() + 1 })
    })
}

pub(super) fn is_standard(kind: TextKind) -> bool {
    matches!(kind, TextKind::OpenMp | TextKind::OpenAcc)
}

/// The length of a directive's text without its trailing comment and blanks. A note, which starts
/// with a word and a colon, runs to the end of its line.
pub(super) fn text_length(kind: TextKind, text: &[u8]) -> usize {
    let after_word = (text.trim_ascii_start().iter()).find(|&&b| !is_word_byte(b) && b != b'-');
    let is_note = kind == TextKind::Telaio && after_word == Some(&b':');
    let end = match memchr::memchr(b'!', text) {
        Some(comment) if !is_note => comment,
        _ => text.len(),
    };
    text[..end].trim_ascii_end().len()
}
