//! Runs the user's preprocessor and leads its output back to the lines it came from.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustc_hash::FxHashSet;

use super::hash_lines::{self, Conditional, Survey};
use super::lines::{self, Lines};
use super::macros::MacroNames;
use super::options::Margins;
use super::scanner::{self, Scanned};
use super::{MAX_FILE_BYTES, MISSING_INCLUDE, Options, SourceForm, SourceStatement, align};
use crate::fortran::compiler;
use crate::fortran::diagnostic::Diagnostic;

/// Put at the top of each branch of a conditional: if it comes out, the branch was taken.
const BRANCH_MARK: &str = "!telaio_branch_";
/// Put at the end of the input: it must come out where the line markers say.
const END_MARK: &str = "!telaio_end";
const STANDARD_INPUT: &str = "<stdin>";

/// What export has to know of a file that went through the preprocessor.
#[derive(Clone, Debug)]
pub struct Preprocessed {
    /// In the order of their `#if` lines.
    pub conditionals: Vec<Conditional>,
    pub(super) macros: MacroNames,
}

/// Where a line of output came from. Lines are indexed from 0.
#[derive(Clone, Copy)]
pub(super) struct Provenance {
    /// An index into `Expansion::headers`, and the line there.
    pub header: Option<(usize, usize)>,
    /// The line of the file itself; for a header, that of the `#include`.
    pub line: usize,
}

/// The preprocessor's output without its markers.
#[derive(Default)]
pub(super) struct Expansion {
    pub text: Vec<u8>,
    pub provenance: Vec<Provenance>,
    pub headers: Vec<PathBuf>,
    /// The lines that open the branches that were taken.
    taken: FxHashSet<usize>,
}

/// Scans the file as the OpenMP build sees it, and adds its headers' contents to `included`.
pub(super) fn scan(
    path: &Path,
    bytes: &[u8],
    lines: &Lines,
    options: &Options,
    margins: Margins,
    included: &mut Vec<(PathBuf, Vec<u8>)>,
) -> Result<(Scanned, Preprocessed), Diagnostic> {
    let survey = hash_lines::survey(bytes, lines);
    let job = Job::new(path, bytes, lines, &survey, options, margins);
    let (expansion, statements) = job.statements(true)?;
    // A header may be `<built-in>`.
    included.extend(expansion.headers.iter().filter_map(|h| Some((h.clone(), lines::read_file(h).ok()?))));
    let mut macros = MacroNames::default();
    let texts = || included.iter().map(|(_, bytes)| bytes.as_slice()).chain([bytes]);
    texts().for_each(|text| macros.define_all_in(text));
    let defines = || options.defines.iter().map(String::as_bytes);
    defines().for_each(|define| macros.define(define));
    let preprocessed = Preprocessed {
        conditionals: hash_lines::conditionals(&survey.hash_lines, |line| expansion.taken.contains(&line)),
        macros,
    };
    let mut statements = statements;
    let mut serial_only = Vec::new();
    if (texts().chain(defines())).any(|text| memchr::memmem::find(text, b"_OPENMP").is_some()) {
        let (serial, serial_statements) = job.statements(false)?;
        serial_only = compare_builds(&mut statements, &expansion, &serial_statements, &serial);
    }
    let original = align::Original::new(bytes, lines, &survey, &preprocessed, margins);
    let mut scanned = original.place(statements, &expansion);
    for line in serial_only {
        let offset = lines.start(line) as u32;
        let after = scanned.statements.partition_point(|s| s.span.start <= offset);
        if let Some(nearest) = scanned.statements.get_mut(after.saturating_sub(1)) {
            nearest.varies_with_openmp = true;
        }
    }
    Ok((scanned, preprocessed))
}

/// Marks the statements that the serial build lacks, and returns the lines of those it alone has.
fn compare_builds(
    statements: &mut [SourceStatement],
    expansion: &Expansion,
    serial_statements: &[SourceStatement],
    serial: &Expansion,
) -> Vec<usize> {
    let key = |statement: &SourceStatement, expansion: &Expansion| {
        let from = expansion.provenance[statement.line as usize - 1];
        (from.line, from.header.map(|(_, line)| line), statement.label, statement.text.clone())
    };
    let parallel_keys: FxHashSet<_> = statements.iter().map(|s| key(s, expansion)).collect();
    let serial_keys: FxHashSet<_> = serial_statements.iter().map(|s| key(s, serial)).collect();
    for statement in statements {
        statement.varies_with_openmp |= !serial_keys.contains(&key(statement, expansion));
    }
    serial_keys.difference(&parallel_keys).map(|key| key.0).collect()
}

/// A copy of the file with its branches marked and its own line markers blanked.
struct Job<'a> {
    path: &'a Path,
    options: &'a Options,
    margins: Margins,
    input: Vec<u8>,
    /// For each line of the input, the line of the file.
    source_lines: Vec<usize>,
}

impl<'a> Job<'a> {
    fn new(
        path: &'a Path,
        bytes: &[u8],
        lines: &Lines,
        survey: &Survey,
        options: &'a Options,
        margins: Margins,
    ) -> Self {
        let (mut input, mut source_lines) = (Vec::new(), Vec::new());
        let mut hash_lines = survey.hash_lines.iter().peekable();
        for line in 0..lines.count() {
            let hash_line = hash_lines.peek().filter(|next| next.lines.contains(&line));
            if !hash_line.is_some_and(|hash_line| hash_line.is_line_marker()) {
                input.extend(&bytes[lines.range(line)]);
            }
            input.push(b'\n');
            source_lines.push(line);
            if let Some(ended) = hash_lines.next_if(|next| next.lines.end == line + 1)
                && ended.opens_branch()
            {
                input.extend(format!("{BRANCH_MARK}{}\n", ended.lines.start).bytes());
                source_lines.push(line);
            }
        }
        input.extend(format!("\n{END_MARK}\n").bytes());
        Job { path, options, margins, input, source_lines }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn source_line(&self, input_line: usize) -> usize {
        let line = self.source_lines.get(input_line).or(self.source_lines.last());
        line.copied().unwrap_or(0)
    }

    /// The statements of one build; their lines and spans are those of the expansion.
    fn statements(&self, openmp: bool) -> Result<(Expansion, Vec<SourceStatement>), Diagnostic> {
        let expansion = self.read_markers(&self.run(openmp)?).ok_or_else(|| {
            let message = format!(
                "the line markers of the preprocessor `{}` are not understood; set FC to a gfortran, and give \
                 verify and tune the other compiler with --fc",
                self.options.compiler().program
            );
            Diagnostic::of_file(self.path.display().to_string(), message)
        })?;
        let scanned = scanner::scan(&expansion.text, &Lines::new(&expansion.text), self.margins);
        let Some(fault) = scanned.fault else {
            return Ok((expansion, scanned.statements));
        };
        let from = expansion.provenance[fault.line as usize - 1];
        let (file, line) = match from.header {
            Some((header, line)) => (expansion.headers[header].as_path(), line),
            None => (self.path, from.line),
        };
        let file = file.display().to_string();
        Err(Diagnostic::new(file, line as u32 + 1, fault.column, fault.message))
    }

    fn run(&self, openmp: bool) -> Result<Vec<u8>, Diagnostic> {
        let mut command = self.options.compiler().command();
        let program = command.get_program().display().to_string();
        let refuse = |message| Diagnostic::of_file(self.path.display().to_string(), message);
        let failed =
            |error: io::Error| refuse(format!("cannot run the preprocessor `{program}` (FC names another): {error}"));
        command.args(["-E", "-cpp"]).args(openmp.then_some("-fopenmp"));
        for folder in &self.options.include_dirs {
            command.arg("-I").arg(std::path::absolute(folder).map_err(failed)?);
        }
        if memchr::memmem::find(&self.input, compiler::MPI_HEADER.as_bytes()).is_some() {
            let header = self.options.compiler().find_file(compiler::MPI_HEADER);
            command.args(header.iter().filter_map(|path| path.parent()).flat_map(|folder| [Path::new("-I"), folder]));
        }
        command.args(self.options.defines.iter().map(|define| format!("-D{define}")));
        command.args(match self.margins.form {
            SourceForm::Fixed => ["-ffixed-form", "-x", "f77-cpp-input", "-"],
            SourceForm::Free => ["-ffree-form", "-x", "f95-cpp-input", "-"],
        });
        // Headers are looked for beside the file, which for standard input is the current folder.
        if self.folder().is_dir() {
            command.current_dir(self.folder());
        }
        command.env("LC_ALL", "C");
        match communicate(command, &self.input).map_err(failed)? {
            Ok(output) if output.len() > MAX_FILE_BYTES => {
                Err(refuse(format!("the preprocessor gives more than the limit of {} MiB", MAX_FILE_BYTES >> 20)))
            }
            Ok(output) => Ok(output),
            Err(messages) => Err(self.failure(&messages)),
        }
    }

    /// The preprocessor's first error, at the last place that it named before it.
    fn failure(&self, messages: &str) -> Diagnostic {
        let mut failure = Diagnostic::of_file(self.path.display().to_string(), "");
        let mut reason = messages.trim();
        // gfortran reports a missing header at the line after its `#include`.
        let is_missing = messages.contains("No such file");
        for message in messages.lines() {
            let mut parts = message.splitn(3, ':');
            if let (Some(file), Some(Ok(line))) = (parts.next(), parts.next().map(str::parse::<u32>)) {
                let line = line.saturating_sub(is_missing.into());
                (failure.file, failure.line) = if file == STANDARD_INPUT {
                    let line = self.source_line((line as usize).saturating_sub(1));
                    (self.path.display().to_string(), line as u32 + 1)
                } else {
                    (self.folder().join(file).display().to_string(), line)
                };
            }
            if let Some((_, text)) = message.split_once("rror: ") {
                reason = text;
                break;
            }
        }
        let hint = match reason {
            _ if is_missing => MISSING_INCLUDE,
            _ if reason.starts_with("#error") => {
                "; if the build defines macros, give them with -D or --compile-commands"
            }
            _ => "",
        };
        failure.message = format!("the preprocessor failed: {reason}{hint}");
        failure
    }

    /// None unless the output keeps the lines of the input, as gfortran's does.
    fn read_markers(&self, output: &[u8]) -> Option<Expansion> {
        let mut expansion = Expansion::default();
        // The next line of the input, and the header being read with its next line.
        let (mut input_line, mut header) = (0, None);
        let mut header_start = 0;
        let lines = Lines::new(output);
        line_marker(&output[lines.range(0)])?;
        for line in (0..lines.count()).map(|line| &output[lines.range(line)]) {
            if line == END_MARK.as_bytes() && header.is_none() && input_line == self.source_lines.len() + 1 {
                return Some(expansion);
            }
            if let Some((number, file)) = line_marker(line) {
                if file == STANDARD_INPUT {
                    // The marker that ends a header names the line after its `#include`.
                    let include = self.source_line(number.saturating_sub(1));
                    let from_header = expansion.provenance[header_start..].iter_mut();
                    from_header.for_each(|from| from.line = include);
                    (input_line, header) = (number, None);
                    header_start = expansion.provenance.len();
                } else {
                    header = Some((expansion.header_index(self.folder().join(file)), number));
                }
                continue;
            }
            let mark = line.strip_prefix(BRANCH_MARK.as_bytes());
            match mark.and_then(|number| str::from_utf8(number).ok()?.parse().ok()) {
                Some(branch) => drop(expansion.taken.insert(branch)),
                None => expansion.text.extend(line),
            }
            expansion.text.push(b'\n');
            let line = self.source_line(input_line);
            expansion.provenance.push(Provenance { header, line });
            match &mut header {
                Some((_, line)) => *line += 1,
                None => (input_line, header_start) = (input_line + 1, expansion.provenance.len()),
            }
        }
        None
    }
}

impl Expansion {
    fn header_index(&mut self, path: PathBuf) -> usize {
        self.headers.iter().position(|known| *known == path).unwrap_or_else(|| {
            self.headers.push(path);
            self.headers.len() - 1
        })
    }
}

/// Reads `# 12 "file" 2`, giving the line's index from 0.
fn line_marker(line: &[u8]) -> Option<(usize, String)> {
    let (number, rest) = hash_lines::split(line)?;
    let number: usize = str::from_utf8(number).ok()?.parse().ok()?;
    let rest = String::from_utf8_lossy(rest);
    let (file, _) = rest.split_once('"')?.1.rsplit_once('"')?;
    Some((number.saturating_sub(1), file.replace("\\\"", "\"").replace("\\\\", "\\")))
}

/// The command's output, cut just past the size limit, or its messages if it failed.
fn communicate(mut command: Command, input: &[u8]) -> io::Result<Result<Vec<u8>, String>> {
    let (mut stdin, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    io::Seek::rewind(&mut stdin)?;
    let mut child = (command.stdin(stdin).stdout(Stdio::piped())).stderr(stderr.try_clone()?).spawn()?;
    let mut output = Vec::new();
    if let Some(stdout) = child.stdout.take() {
        stdout.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut output)?;
    }
    if child.wait()?.success() || output.len() > MAX_FILE_BYTES {
        return Ok(Ok(output));
    }
    let mut messages = Vec::new();
    io::Seek::rewind(&mut stderr)?;
    stderr.read_to_end(&mut messages)?;
    Ok(Err(String::from_utf8_lossy(&messages).into_owned()))
}
