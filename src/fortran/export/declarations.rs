//! Declares the variables that passes added.

use super::render::Renderer;
use super::splice::Changes;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::layout::TypeSpelling;
use crate::fortran::print::declaration::{attribute_words, new_symbols, plain_type, word_and_kind};
use crate::fortran::print::line::{Token, TokenClass};
use crate::fortran::print::writer::Writer;
use crate::fortran::source::TextKind;
use crate::fortran::symbol::{Symbol, Type};
use crate::fortran::tree::Unit;

impl Renderer<'_> {
    pub fn declare(&self, unit: &Unit, changes: &mut Changes) -> Result<(), Diagnostic> {
        let mut groups: Vec<(Vec<Token>, Vec<&Symbol>)> = Vec::new();
        for symbol in new_symbols(&unit.symbols) {
            let refusal = || {
                Diagnostic::new(
                    &unit.file,
                    unit.line,
                    0,
                    format!("cannot spell the type of the new variable {}", symbol.name),
                )
            };
            let tokens = self.type_tokens(symbol).ok_or_else(refusal)?;
            let is_alike = |(others, members): &&mut (Vec<Token>, Vec<&Symbol>)| {
                others.iter().map(|token| &token.text).eq(tokens.iter().map(|token| &token.text))
                    && attribute_words(members[0]) == attribute_words(symbol)
            };
            match groups.iter_mut().find(is_alike) {
                Some((_, members)) => members.push(symbol),
                None => groups.push((tokens, vec![symbol])),
            }
        }
        let is_own = |at: &usize| self.layout.header != Some(*at) && self.source.statements[*at].file.is_none();
        let indent =
            self.layout.last_specification.filter(is_own).map_or(self.body_indent, |at| self.source.indent_of(at));
        for (tokens, members) in groups {
            let lines = self.lay_out(Writer::new(self.style.habits, &[]).declaration(&tokens, &members), None, indent);
            self.change_at(changes, self.place_for_declarations()).above_comments.extend(lines);
        }
        Ok(())
    }

    /// The statement to put them before: past any INCLUDE or `#endif` that ends the declarations.
    pub fn place_for_declarations(&self) -> usize {
        let first = self.layout.last_specification.map_or(self.layout.first, |last| last + 1);
        let is_boundary = |at: usize| self.source.statements[at].kind == TextKind::Boundary;
        let closes = |at: usize| {
            is_boundary(at)
                && ["#endif", "#el"].iter().any(|word| {
                    self.source.line_text(self.source.lines_of(at).start).replace(' ', "").starts_with(word)
                })
        };
        (first..self.layout.end).find(|&at| self.source.has_gap_before(at) && !closes(at)).unwrap_or(self.layout.end)
    }

    fn type_tokens(&self, symbol: &Symbol) -> Option<Vec<Token>> {
        let mut writer = Writer::default();
        let is_character = matches!(symbol.data_type, Some(Type::Character(_)));
        let spelling = symbol
            .like
            .as_ref()
            .and_then(|like| self.layout.type_specs.get(like))
            .filter(|spelling| !spelling.own_length && !is_character);
        if spelling.and_then(|spelling| self.spell_again(spelling, &mut writer)).is_none() {
            writer = Writer::default();
            let (word, _) = symbol.data_type.as_ref().and_then(word_and_kind).unzip();
            let by_kind = || Some(format!("{}(kind({}))", word?, symbol.like.as_ref()?));
            writer.text(&self.type_text(symbol).or_else(by_kind)?);
        }
        Some(writer.finish(TextKind::Code).tokens)
    }

    fn type_text(&self, symbol: &Symbol) -> Option<String> {
        let (data_type, dialect) = (symbol.data_type.as_ref()?, self.source.dialect);
        match word_and_kind(data_type).filter(|_| dialect.promotes_kinds()) {
            Some((word, _)) => Some(format!("{word}({})", dialect.written_kind(data_type)?)),
            None => plain_type(symbol),
        }
    }

    /// Writes the type as its declaration has it, with the same macros.
    fn spell_again(&self, spelling: &TypeSpelling, writer: &mut Writer) -> Option<()> {
        let statement = &self.source.statements[spelling.statement];
        let plain =
            |writer: &mut Writer, text: &str| match text.get(..6).filter(|word| word.eq_ignore_ascii_case("double")) {
                Some(word) => _ = writer.mark(word).blank().mark(&text[6..]),
                None => _ = writer.mark(text),
            };
        let mut from = 0;
        for used in statement.macros.iter().take_while(|used| used.range.start < spelling.range.end) {
            let expansion = statement.text.get(used.range.clone()).filter(|_| used.range.end <= spelling.range.end)?;
            plain(writer, statement.text.get(from..used.range.start)?);
            writer.token(TokenClass::of_macro(used, expansion), &used.spelling);
            from = used.range.end;
        }
        plain(writer, statement.text.get(from..spelling.range.end)?);
        Some(())
    }
}
