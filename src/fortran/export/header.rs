//! Carries a unit's new name, dummies, result and prefixes into its first and last statements.

use super::render::Renderer;
use super::splice::Changes;
use super::tokens::divided;
use crate::fortran::diagnostic::Diagnostic;
use crate::fortran::parse::{PREFIXES, revised_header};
use crate::fortran::print::writer::Writer;
use crate::fortran::source::TextKind;
use crate::fortran::tree::{Unit, UnitAttribute};

impl Renderer<'_> {
    pub fn change_header(&self, old: &Unit, new: &Unit, changes: &mut Changes) -> Result<(), Diagnostic> {
        let refusal =
            |what: &str| Diagnostic::new(&old.file, old.line, 0, format!("cannot export {what} of {}", old.name));
        let differs =
            |attribute: &UnitAttribute| old.attributes.contains(attribute) != new.attributes.contains(attribute);
        if (old.kind, &old.host, old.result.is_some()) != (new.kind, &new.host, new.result.is_some()) {
            return Err(refusal("a change to the kind or the host"));
        }
        if differs(&UnitAttribute::BindC) {
            return Err(refusal("a change to the BIND(C)"));
        }
        let fields =
            |unit: &Unit| (unit.name.clone(), unit.dummies.clone(), unit.result.clone(), unit.header_type.clone());
        if fields(old) == fields(new) && !PREFIXES.iter().any(|(attribute, _)| differs(attribute)) {
            return Ok(());
        }
        let unfit = || refusal("this change, which has no place in the first statement");
        let at = self.layout.header.ok_or_else(unfit)?;
        let text = |unit| revised_header(&self.source.statements[at].text, old, unit).ok_or_else(unfit);
        self.restate(at, &text(old)?, &text(new)?, changes);
        let end = self.source.statements[self.layout.end].text.to_ascii_lowercase();
        let words = ["subroutine", "function", "program", "module", "submodule", "procedure", "blockdata"];
        if let Some(word) = words.iter().find(|word| old.name != new.name && end == format!("end{word}{}", old.name)) {
            self.restate(
                self.layout.end,
                &format!("end {word} {}", old.name),
                &format!("end {word} {}", new.name),
                changes,
            );
        }
        Ok(())
    }

    fn restate(&self, at: usize, old: &str, new: &str, changes: &mut Changes) {
        let line = |text| divided(&Writer::default().text(text).finish(TextKind::Code), |_| true);
        let change = self.change_at(changes, at);
        change.patch = self.patch(at, &line(old), &line(new));
        if change.patch.is_none() {
            let indent = self.source.indent_of(at);
            change.drops_statement = true;
            change.last_lines = self.comment_lines(at, indent);
            change.last_lines.extend(self.lay_out(line(new), self.source.statements[at].label, indent));
        }
    }
}
