//! Statements as lines, and their layout.

pub type Lines = Vec<String>;

/// Join formatted lines, and `Lines` written as `{expression}`.
macro_rules! lines {
    (@part $line:literal) => { vec![format!($line)] };
    (@part $lines:block) => { $lines };
    ($($part:tt),* $(,)?) => {{
        #[allow(unused_braces)]
        let parts: Vec<Vec<String>> = vec![$(lines!(@part $part)),*];
        parts.concat()
    }};
}
pub(crate) use lines;

const WIDTH: usize = 110;

/// The names and keywords in TEXT, and what stands between them.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.as_bytes().chunk_by(move |a, b| in_word(a) == in_word(b)).flat_map(str::from_utf8)
}

pub fn renamed(line: &str, old: &str, new: &str) -> String {
    tokens(line).map(|token| if token == old { new } else { token }).collect()
}

/// Whether nothing follows the first parenthesis of STATEMENT once it has closed.
fn ends_with_its_header(statement: &str) -> bool {
    let mut depth = 0;
    let end = statement.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        byte == b')' && depth == 0
    });
    end == Some(statement.len() - 1)
}

fn opens_construct(line: &str) -> bool {
    let statement = line.split_once(": ").filter(|(name, _)| !name.contains([' ', '('])).map_or(line, |pair| pair.1);
    let starts = ["do ", "associate ", "select ", "module m", "program ", "type ::", "type,", "interface"];
    starts.iter().any(|start| statement.starts_with(start))
        || statement == "block"
        || ["where (", "forall ("].iter().any(|start| statement.starts_with(start)) && ends_with_its_header(statement)
        || statement.ends_with(" then")
        || tokens(statement).any(|word| word == "subroutine" || word == "function")
}

fn fixed_form(line: &str) -> String {
    if line.starts_with('!') {
        return format!("{line}\n");
    }
    let (label, statement) = line.split_at(line.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(0));
    let pieces: Vec<_> = statement.as_bytes().chunks(66).flat_map(str::from_utf8).collect();
    format!("{label:<6}{}\n", pieces.join("\n     &"))
}

/// LINES as source: in fixed form, or in free form and indented.
pub fn laid_out(lines: &[String], fixed: bool) -> String {
    if fixed {
        return lines.iter().map(|line| fixed_form(line)).collect();
    }
    let mut text = String::new();
    let mut depth = 0_usize;
    for line in lines {
        let closes = line.starts_with("end ");
        let divides = ["else", "contains", "case "].iter().any(|start| line.starts_with(start));
        depth = depth.saturating_sub(usize::from(closes || divides));
        let indent = "  ".repeat(depth.min(8));
        let mut rest = line.as_str();
        while rest.len() > WIDTH && !line.starts_with('!') {
            let Some(cut) = rest[..WIDTH].rfind([' ', '(', '%']) else { break };
            text += &format!("{indent}{} &\n", rest[..=cut].trim_end());
            rest = &rest[cut + 1..];
        }
        text += &format!("{indent}{rest}\n");
        depth += usize::from(divides || (!closes && !line.starts_with('!') && opens_construct(line)));
    }
    text
}
