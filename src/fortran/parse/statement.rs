//! Tells what kind of statement a text is, and enters the grammar at its rule.

use super::grammar::{Pair, Rule, match_start, match_whole};
use super::syntax::{Guard, Interface, Specification, TypeDefinition};
use super::{declaration, executable, text};
use crate::fortran::tree::{Expr, Label, Name, StatementKind};

#[expect(clippy::large_enum_variant, reason = "one value at a time, which is taken apart at once")]
pub enum Parsed {
    Simple(StatementKind),
    /// A logical IF, WHERE or FORALL with empty blocks, and the offset and node of its action.
    OneLine(StatementKind, usize, StatementKind),
    /// A construct with empty blocks, and the label that ends it.
    Open(StatementKind, Option<Label>),
    /// Not understood, but it opens a construct that ends with END and this word.
    OpaqueOpen(&'static str, Option<Name>, Option<Label>),
    Middle(Middle),
    /// What follows END.
    End(String),
    Contains,
    /// With the keyword and text of its `declaration` node.
    Declaration(&'static str, String, Declared),
    Opaque,
}

pub enum Middle {
    Else,
    ElseIf(Expr),
    ElseWhere(Option<Expr>),
    Case(Vec<Expr>, Option<Guard>),
    Opaque,
}

#[expect(clippy::large_enum_variant, reason = "one value at a time, which is taken apart at once")]
pub enum Declared {
    Complete(Specification),
    InterfaceBlock(Interface),
    TypeBlock(TypeDefinition),
    EnumerationBlock,
    Final(Vec<Name>),
}

/// The rules to try, in order, for a statement that starts with a keyword. Those of declarations
/// have the keyword of their node.
const KEYWORDS: &[(&str, Rule, Option<&str>)] = &[
    ("if(", Rule::if_head, None),
    ("call", Rule::call, None),
    ("do", Rule::do_head, None),
    ("continue", Rule::continue_statement, None),
    ("elseif", Rule::else_if, None),
    ("elsewhere", Rule::else_where, None),
    ("else", Rule::else_plain, None),
    ("return", Rule::return_statement, None),
    ("goto", Rule::go_to, None),
    ("integer", Rule::type_declaration, Some("integer")),
    ("real", Rule::type_declaration, Some("real")),
    ("doubleprecision", Rule::type_declaration, Some("double-precision")),
    ("doublecomplex", Rule::type_declaration, Some("double-complex")),
    ("complex", Rule::type_declaration, Some("complex")),
    ("logical", Rule::type_declaration, Some("logical")),
    ("character", Rule::type_declaration, Some("character")),
    ("byte", Rule::type_declaration, Some("byte")),
    ("parameter", Rule::parameter, Some("parameter")),
    ("external", Rule::attribute_statement, Some("external")),
    ("intrinsic", Rule::attribute_statement, Some("intrinsic")),
    ("read", Rule::io, None),
    ("write", Rule::io, None),
    ("print", Rule::print, None),
    ("open", Rule::io, None),
    ("close", Rule::io, None),
    ("inquire", Rule::io, None),
    ("rewind", Rule::io, None),
    ("backspace", Rule::io, None),
    ("endfile", Rule::io, None),
    ("flush", Rule::io, None),
    ("wait", Rule::io, None),
    ("where(", Rule::where_head, None),
    ("forall(", Rule::forall_head, None),
    ("selectcase", Rule::select_case, None),
    ("selecttype", Rule::select_type, None),
    ("selectrank", Rule::select_rank, None),
    ("case", Rule::case, None),
    ("typeis(", Rule::type_guard, None),
    ("class", Rule::type_guard, None),
    ("rank", Rule::rank_guard, None),
    ("associate", Rule::associate, None),
    ("block", Rule::block, None),
    ("assign", Rule::assign_label, None),
    ("exit", Rule::exit, None),
    ("cycle", Rule::cycle, None),
    ("stop", Rule::stop, None),
    ("errorstop", Rule::stop, None),
    ("pause", Rule::stop, None),
    ("allocate", Rule::allocation, None),
    ("deallocate", Rule::allocation, None),
    ("nullify", Rule::allocation, None),
    ("sync", Rule::image_control, None),
    ("lock(", Rule::image_control, None),
    ("unlock(", Rule::image_control, None),
    ("event", Rule::image_control, None),
    ("failimage", Rule::image_control, None),
    ("critical", Rule::image_control, None),
    ("endcritical", Rule::image_control, None),
    ("formteam", Rule::image_control, None),
    ("changeteam", Rule::image_control, None),
    ("endteam", Rule::image_control, None),
    ("type(", Rule::type_declaration, Some("type")),
    ("class(", Rule::type_declaration, Some("class")),
    ("type", Rule::derived_type, Some("derived-type")),
    ("implicitnone", Rule::implicit_none, Some("implicit")),
    ("implicit", Rule::implicit, Some("implicit")),
    ("use", Rule::use_statement, Some("use")),
    ("import", Rule::import, Some("import")),
    ("format(", Rule::format, Some("format")),
    ("data", Rule::data, Some("data")),
    ("common", Rule::common, Some("common")),
    ("namelist", Rule::namelist, Some("namelist")),
    ("equivalence", Rule::equivalence, Some("equivalence")),
    ("entry", Rule::entry, Some("entry")),
    ("pointer(", Rule::cray_pointer, Some("pointer")),
    ("pointer", Rule::attribute_statement, Some("pointer")),
    ("dimension", Rule::attribute_statement, Some("dimension")),
    ("allocatable", Rule::attribute_statement, Some("allocatable")),
    ("target", Rule::attribute_statement, Some("target")),
    ("save", Rule::attribute_statement, Some("save")),
    ("optional", Rule::attribute_statement, Some("optional")),
    ("value", Rule::attribute_statement, Some("value")),
    ("volatile", Rule::attribute_statement, Some("volatile")),
    ("asynchronous", Rule::attribute_statement, Some("asynchronous")),
    ("protected", Rule::attribute_statement, Some("protected")),
    ("contiguous", Rule::attribute_statement, Some("contiguous")),
    ("codimension", Rule::attribute_statement, Some("codimension")),
    ("intent", Rule::attribute_statement, Some("intent")),
    ("bind", Rule::attribute_statement, Some("bind")),
    ("public", Rule::access, Some("public")),
    ("private", Rule::access, Some("private")),
    ("procedure", Rule::procedure, Some("procedure")),
    ("moduleprocedure", Rule::procedure, Some("procedure")),
    ("interface", Rule::interface, Some("interface")),
    ("abstract", Rule::interface, Some("interface")),
    ("generic", Rule::generic, Some("generic")),
    ("final", Rule::final_statement, Some("final")),
    ("sequence", Rule::sequence, Some("sequence")),
    ("enumerator", Rule::enumerator, Some("enumerator")),
    ("enum", Rule::enumeration, Some("enum")),
];

/// The words that may follow END. Any other statement that starts so is not understood.
const ENDINGS: &[&str] = &[
    "if",
    "do",
    "select",
    "where",
    "forall",
    "associate",
    "block",
    "interface",
    "type",
    "enum",
    "program",
    "module",
    "submodule",
    "subroutine",
    "function",
    "procedure",
];

/// `first_break` is the offset of the first free-form blank.
pub fn parse(statement: &str, first_break: Option<usize>) -> Parsed {
    let one_word = first_break.is_none_or(|at| at >= text::name_length(statement));
    if one_word && text::is_assignment(statement) {
        return executable::assignment(statement).map_or(Parsed::Opaque, Parsed::Simple);
    }
    if let Some(ending) = statement.strip_prefix("end")
        && (ending.is_empty() || ENDINGS.iter().any(|word| ending.starts_with(word)))
        && text::construct_name(statement).0.is_none()
    {
        return Parsed::End(ending.to_owned());
    }
    if statement == "contains" {
        return Parsed::Contains;
    }
    let (name, rest) = text::construct_name(statement);
    let mut candidates = KEYWORDS.iter().filter(|(keyword, ..)| rest.starts_with(keyword));
    let parsed = candidates.find_map(|&(_, rule, keyword)| match keyword {
        Some(keyword) => {
            let pair = match_whole(rule, rest)?;
            let spaced = text::spaced(&pair);
            Some(Parsed::Declaration(keyword, spaced, declaration::read(pair)?))
        }
        None if matches!(rule, Rule::if_head | Rule::where_head | Rule::forall_head) => {
            executable::controlled(match_start(rule, rest)?, name.map(str::to_owned))
        }
        None => executable::read(match_whole(rule, rest)?, name.map(str::to_owned)),
    });
    match parsed {
        Some(parsed)
            if name.is_none()
                || matches!(parsed, Parsed::Open(..) | Parsed::Simple(StatementKind::ImageControl(..))) =>
        {
            parsed
        }
        _ => unread(rest, name.map(str::to_owned)),
    }
}

/// The keyword of the declaration `statement`, and what the grammar makes of it.
pub fn match_declaration(statement: &str) -> Option<(&'static str, Pair<'_>)> {
    let mut candidates = KEYWORDS.iter().filter(|(keyword, ..)| statement.starts_with(keyword));
    candidates.find_map(|&(_, rule, keyword)| keyword.zip(match_whole(rule, statement)))
}

/// Spellings with one meaning.
pub const SYNONYMS: [(&str, &str); 8] = [
    ("(/", "["),
    ("/)", "]"),
    (".eq.", "=="),
    (".ne.", "/="),
    (".lt.", "<"),
    (".le.", "<="),
    (".gt.", ">"),
    (".ge.", ">="),
];

/// Whether two statements without blanks certainly mean the same.
pub fn read_alike(one: &str, other: &str) -> bool {
    let (one, other) = (text::fold_case(one), text::fold_case(other));
    let plain = |text: &str| SYNONYMS.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    one == other
        || match (parse(&one, None), parse(&other, None)) {
            (Parsed::Simple(a), Parsed::Simple(b)) => a == b,
            (Parsed::OneLine(a, _, x), Parsed::OneLine(b, _, y)) => (a, x) == (b, y),
            (Parsed::Open(a, x), Parsed::Open(b, y)) => (a, x) == (b, y),
            (Parsed::Middle(Middle::ElseIf(a)), Parsed::Middle(Middle::ElseIf(b))) => a == b,
            (Parsed::Middle(Middle::ElseWhere(a)), Parsed::Middle(Middle::ElseWhere(b))) => a == b,
            (Parsed::Middle(Middle::Case(a, None)), Parsed::Middle(Middle::Case(b, None))) => a == b,
            (Parsed::Declaration(..), Parsed::Declaration(..)) => plain(&one) == plain(&other),
            _ => false,
        }
}

/// A statement that is not understood keeps its part in the block structure.
fn unread(statement: &str, name: Option<Name>) -> Parsed {
    let starts = |words: &[&str]| words.iter().any(|word| statement.starts_with(word));
    let whole_head = |keyword: &str| {
        let rest = statement.strip_prefix(keyword);
        rest.is_some_and(text::is_one_group)
    };
    let ending = if starts(&["if("]) && statement.ends_with(")then") {
        "if"
    } else if starts(&["do"]) && !starts(&["double"]) {
        let labelled = statement[2..].starts_with(|first: char| first.is_ascii_digit());
        let label = text::integers(statement).next().filter(|_| labelled);
        return Parsed::OpaqueOpen("do", name, label);
    } else if starts(&["selectcase(", "selecttype(", "selectrank("]) {
        "select"
    } else if let Some(keyword) = ["where", "forall", "associate"].into_iter().find(|word| whole_head(word)) {
        keyword
    } else if starts(&["elseif(", "elsewhere(", "case(", "typeis(", "classis(", "rank("]) {
        return Parsed::Middle(Middle::Opaque);
    } else {
        return Parsed::Opaque;
    };
    Parsed::OpaqueOpen(ending, name, None)
}

/// Whether a statement that was not understood starts like an executable one.
pub fn looks_executable(statement: &str) -> bool {
    let keywords = KEYWORDS.iter().filter(|(keyword, ..)| statement.starts_with(keyword));
    let longest = keywords.max_by_key(|(keyword, ..)| keyword.len());
    text::is_assignment(statement) || longest.is_some_and(|(_, _, declares)| declares.is_none())
}
