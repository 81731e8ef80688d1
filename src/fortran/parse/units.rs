//! Program units, from header to END.

use super::blocks::{Builder, Stop};
use super::grammar::Rule;
use super::reader::Reader;
use super::statement::Parsed;
use super::syntax::{Header, ParsedUnit, Separate};
use super::{directive, header};
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::layout::UnitLayout;
use crate::fortran::source::TextKind;
use crate::fortran::tree::{Block, StatementKind, UnitKind};

pub fn file(reader: &mut Reader) -> Result<Vec<ParsedUnit>, Diagnostic> {
    let mut units = Vec::new();
    while let Some(at) = reader.next_code() {
        units.push(match read_header(reader, header::OUTERMOST, at) {
            Some(header) => {
                skip_comments(reader, at)?;
                unit(reader, header, Some(at))?
            }
            None => {
                refuse_unread_header(reader, at)?;
                unit(reader, Header::new(UnitKind::Program, "main"), None)?
            }
        });
    }
    skip_comments(reader, reader.source.len())?;
    Ok(units)
}

fn read_header(reader: &Reader, rules: &[Rule], at: usize) -> Option<Header> {
    header::read(rules, &reader.places[at].text, &reader.source[at].breaks).map(|(header, _)| header)
}

/// Taken as a main program, such a procedure would have its dummies for locals.
fn refuse_unread_header(reader: &Reader, at: usize) -> Result<(), Diagnostic> {
    let text = &reader.places[at].text;
    let suspect = ["subroutine", "function", "module"].iter().any(|word| text.contains(word));
    if suspect && matches!(reader.parse(at), Parsed::Opaque) {
        return Err(reader.error(at, "cannot read the statement that starts this program unit"));
    }
    Ok(())
}

/// Passes over what stands between units, where an assertion would be lost.
fn skip_comments(reader: &mut Reader, until: usize) -> Result<(), Diagnostic> {
    for at in (reader.next..until).filter(|&at| reader.source[at].kind == TextKind::Telaio) {
        let nodes = directive::telaio(&reader.source[at].text).map_err(|message| reader.error(at, message))?;
        if !matches!(nodes[..], [StatementKind::Note(_)]) {
            return Err(reader.error(at, "a !$telaio assertion must stand among declarations or above a loop"));
        }
    }
    reader.next = until;
    Ok(())
}

/// The word that may follow the unit's END.
pub fn ending(header: &Header) -> &'static str {
    match header.kind {
        _ if header.separate == Some(Separate::Inherited) => "procedure",
        UnitKind::Program => "program",
        UnitKind::Subroutine => "subroutine",
        UnitKind::Function => "function",
        UnitKind::Module => "module",
        UnitKind::Submodule => "submodule",
        UnitKind::BlockData => "blockdata",
    }
}

/// Reads a unit whose header, if it has one, is the statement `at`.
pub fn unit(reader: &mut Reader, header: Header, at: Option<usize>) -> Result<ParsedUnit, Diagnostic> {
    let first = at.or(reader.next_code()).unwrap_or(reader.next);
    reader.next = at.map_or(reader.next, |at| at + 1);
    reader.enter(first)?;
    let first_id = reader.layouts.len() as i64 + 1;
    let mut statements = Block::new();
    let mut builder = Builder::new(reader);
    let mut stop = builder.run(&mut statements)?;
    let mut ids = first_id..builder.reader.layouts.len() as i64 + 1;
    let (mut contains, mut contained) = (None, Vec::new());
    if let Stop::Contains(at) = stop {
        contains = Some(at);
        stop = contained_units(builder.reader, &mut contained)?;
        // A jump to the host's END is a jump to the end of its body.
        if let Stop::End(end, _) = stop
            && let Some(label) = builder.reader.source[end].label
        {
            builder.labels.define(label, end, true, builder.reader)?;
            builder.push_label(end, &mut statements);
            ids.end = builder.reader.layouts.len() as i64 + 1;
        }
    }
    let Builder { reader, labels, specifications, mut constructs, last_specification, .. } = builder;
    let end = check_end(reader, &header, first, stop)?;
    reader.leave();
    let layout = UnitLayout {
        header: at,
        first,
        last_specification: last_specification.or(at),
        contains,
        end,
        labels: labels.finish(&mut constructs, reader)?,
        ..UnitLayout::default()
    };
    Ok(ParsedUnit { header, specifications, statements, constructs, contained, ids, layout })
}

fn contained_units(reader: &mut Reader, units: &mut Vec<ParsedUnit>) -> Result<Stop, Diagnostic> {
    while let Some(at) = reader.next_code() {
        skip_comments(reader, at)?;
        if let Some(header) = read_header(reader, header::CONTAINED, at) {
            units.push(unit(reader, header, Some(at))?);
            continue;
        }
        reader.next += 1;
        return match reader.parse(at) {
            Parsed::End(ending) => Ok(Stop::End(at, ending)),
            _ => Err(reader.error(at, "expected a SUBROUTINE, a FUNCTION or END after CONTAINS")),
        };
    }
    Ok(Stop::EndOfFile)
}

fn check_end(reader: &Reader, header: &Header, first: usize, stop: Stop) -> Result<usize, Diagnostic> {
    let (word, name) = (ending(header), &header.name);
    let at = match stop {
        Stop::End(at, text)
            if text.is_empty() || text.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest == name) =>
        {
            return Ok(at);
        }
        Stop::End(at, _) | Stop::Middle(at, _) | Stop::Terminal(at, _) | Stop::Contains(at) => at,
        Stop::EndOfFile => return Err(reader.error(first, format!("the file ends before the END of {word} {name}"))),
    };
    let line = reader.line(first);
    Err(reader
        .error(at, format!("this statement matches no open construct in {word} {name}, which starts on line {line}")))
}
