//! Comparing what two runs wrote. Reals may differ within a tolerance; all else must be the same,
//! but for the blanks around numbers.

use std::sync::LazyLock;

use regex::bytes::Regex;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)[-+]?(?:\d+\.\d*|\.\d+)(?:[eEdD][-+]?\d+|[-+]\d{3})?|\d+|\S").expect("the pattern is well formed")
});

/// A number printed with so many digits may be rounded the other way in its last one.
const FINE_DIGITS: usize = 6;

#[derive(Default)]
pub struct Comparison {
    pub relative: f64,
    pub absolute: f64,
    /// Lines that match one of these are left out.
    pub ignored: Vec<Regex>,
}

/// A printed real.
struct Real {
    value: f64,
    /// The worth of its last digit, or 0 if it has few.
    grain: f64,
}

impl Real {
    fn parse(token: &[u8]) -> Option<Real> {
        let text = str::from_utf8(token).ok()?;
        let point = text.find('.')?;
        let end = text[point + 1..].find(|c: char| !c.is_ascii_digit()).map_or(text.len(), |at| point + 1 + at);
        let exponent = text[end..].trim_start_matches(['e', 'E', 'd', 'D']);
        let exponent: i32 = if exponent.is_empty() { 0 } else { exponent.parse().ok()? };
        let digits = text[..end].chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0').count();
        let grain = 10f64.powi(exponent.saturating_sub((end - point - 1) as i32));
        Some(Real {
            value: format!("{}e{exponent}", &text[..end]).parse().ok()?,
            grain: if digits >= FINE_DIGITS { grain } else { 0.0 },
        })
    }
}

impl Comparison {
    /// Where GOT first differs from EXPECTED. LABELS name the two.
    pub fn difference(&self, expected: &[u8], got: &[u8], labels: [&str; 2]) -> Option<String> {
        let (mut expected, mut got) = (self.lines(expected), self.lines(got));
        loop {
            let (number, before, after) = match (expected.next(), got.next()) {
                (None, None) => return None,
                (Some((_, before)), Some((_, after))) if self.same_line(before, after) => continue,
                (Some((number, before)), Some((_, after))) => (number, shown(before), shown(after)),
                (Some((number, before)), None) => (number, shown(before), "(nothing)".into()),
                (None, Some((number, after))) => (number, "(nothing)".into(), shown(after)),
            };
            let [first, second] = labels.map(|label| format!("{label}:"));
            let width = first.len().max(second.len());
            return Some(format!("line {}:\n  {first:width$} {before}\n  {second:width$} {after}", number + 1));
        }
    }

    /// The first words of each line in which ONE and OTHER differ. `None` if some such line has none.
    pub fn patterns_of_differences(&self, one: &[u8], other: &[u8]) -> Option<Vec<String>> {
        static WORDS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u)[A-Za-z_]{2,}(?: [A-Za-z_]+)*").expect("the pattern is well formed"));
        let differing = self.lines(one).zip(self.lines(other)).filter(|((_, a), (_, b))| !self.same_line(a, b));
        differing
            .map(|((_, line), _)| Some(String::from_utf8_lossy(WORDS.find(line)?.as_bytes()).into_owned()))
            .collect()
    }

    fn lines<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = (usize, &'t [u8])> {
        let lines = text.split_inclusive(|&byte| byte == b'\n').enumerate();
        lines.filter(|(_, line)| !self.ignored.iter().any(|pattern| pattern.is_match(line.trim_ascii_end())))
    }

    fn same_line(&self, before: &[u8], after: &[u8]) -> bool {
        let tokens = |line| TOKEN.find_iter(line).map(|token| token.as_bytes()).collect::<Vec<_>>();
        before == after
            || str::from_utf8(before).is_ok() && {
                let (before, after) = (tokens(before), tokens(after));
                before.len() == after.len() && before.iter().zip(after).all(|(a, b)| *a == b || self.close(a, b))
            }
    }

    fn close(&self, a: &[u8], b: &[u8]) -> bool {
        let (Some(a), Some(b)) = (Real::parse(a), Real::parse(b)) else { return false };
        let rounding = if self.relative > 0.0 { 1.001 * a.grain.max(b.grain) } else { 0.0 };
        (a.value - b.value).abs() <= self.absolute.max(self.relative * a.value.abs().max(b.value.abs())).max(rounding)
    }
}

fn shown(line: &[u8]) -> String {
    String::from_utf8_lossy(line.trim_ascii()).chars().filter(|c| !c.is_control()).take(160).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(relative: f64, a: &str, b: &str) -> bool {
        let ignored = vec![Regex::new("^ *time").unwrap()];
        Comparison { relative, absolute: 0.0, ignored }.difference(a.as_bytes(), b.as_bytes(), ["a", "b"]).is_none()
    }

    #[test]
    fn reals_may_differ_within_the_tolerance() {
        assert!(same(1e-9, "x = 1.0000000000001D+00\n", "x =  1.0000000000004D+00\n"));
        assert!(same(1e-9, "0.100000000000-100", "0.100000000001-100"));
        assert!(same(1e-9, "1.23456", "1.23457"));
        assert!(!same(1e-9, "1.23456", "1.23458"));
        assert!(!same(1e-9, "1.5", "1.6"));
        assert!(!same(0.0, "1.23456", "1.23457"));
    }

    #[test]
    fn all_else_must_be_the_same() {
        assert!(!same(1e-3, "1000000", "1000001"));
        assert!(!same(1e-3, "-1.0", "1.0"));
        assert!(!same(1e-3, "1.0", "NaN"));
        assert!(!same(1e-3, "1 2", "12"));
        assert!(!same(1e-3, "a\n", "a\nb\n"));
    }

    #[test]
    fn ignored_lines_are_left_out() {
        assert!(same(0.0, " time 1.0\nok\n", " time 2.0\nok\n"));
    }
}
