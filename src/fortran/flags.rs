//! The words of a compiler's command line.

use std::path::{Path, PathBuf};

use super::dialect::Dialect;

/// Each takes a path, in the same word or the next.
const JOINED_PATHS: [&str; 3] = ["-I", "-J", "-L"];
/// Each takes a path in the next word.
const SEPARATE_PATHS: [&str; 7] =
    ["-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-fintrinsic-modules-path", "--sysroot"];

/// What other compilers write, and what gfortran does.
const SPELLINGS: [(&[&str], &[&str]); 9] = [
    (&["-r8", "-Mr8", "-autodouble", "-real-size 64"], &["-fdefault-real-8", "-fdefault-double-8"]),
    (&["-i8", "-integer-size 64"], &["-fdefault-integer-8"]),
    (&["-save", "-noauto", "-Msave"], &["-fno-automatic"]),
    (&["-fpp", "-Mpreprocess", "-x f95-cpp-input"], &["-cpp"]),
    (&["-x f77-cpp-input"], &["-cpp", "-ffixed-form"]),
    (&["-free", "-FR", "-Mfree", "-Mfreeform"], &["-ffree-form"]),
    (&["-fixed", "-FI", "-Mfixed", "-x f77"], &["-ffixed-form"]),
    (&["-80", "-extend-source 80"], &["-ffixed-line-length-80"]),
    (&["-132", "-extend-source", "-extend-source 132", "-Mextend"], &["-ffixed-line-length-132"]),
];

/// Flags by their purpose, so that they can be used in another folder and on another file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// None of these names an output. The folder that modules were written to is one to search.
    pub compiling: Vec<String>,
    /// What follows the objects when a program is linked.
    pub linking: Vec<String>,
    /// Sources and objects.
    pub inputs: Vec<PathBuf>,
    pub output: Option<PathBuf>,
}

impl Flags {
    /// Sort the `words` of a command that runs in `folder`.
    pub fn sort(words: &[String], folder: &Path) -> Flags {
        let rooted = |path: &str| folder.join(path).display().to_string();
        let (mut flags, mut module_folders) = (Flags::default(), Vec::new());
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let mut next = || words.next().unwrap_or_default();
            let (head, joined) = word.split_at_checked(2).unwrap_or((word, ""));
            let mut operand = || if joined.is_empty() { next() } else { joined };
            match word {
                "-c" | "-E" | "-M" | "-MM" | "-MD" | "-MMD" | "-MP" => {}
                "-MF" | "-MT" | "-MQ" => _ = next(),
                "-o" => flags.output = Some(folder.join(next())),
                "-module" | "-module-dir" => module_folders.push(format!("-I{}", rooted(next()))),
                "-framework" | "-Xlinker" => flags.linking.extend([word.into(), next().into()]),
                _ if SEPARATE_PATHS.contains(&word) => flags.compiling.extend([word.into(), rooted(next())]),
                _ if JOINED_PATHS.contains(&head) => match (head, rooted(operand())) {
                    ("-J", path) => module_folders.push(format!("-I{path}")),
                    ("-L", path) => flags.linking.push(format!("-L{path}")),
                    (_, path) => flags.compiling.push(format!("-I{path}")),
                },
                _ if head == "-D" || head == "-U" => flags.compiling.push(format!("{head}{}", operand())),
                _ if head == "-l" => flags.linking.push(format!("-l{}", operand())),
                _ if word.starts_with("-Wl,") => flags.linking.push(word.into()),
                _ if word.starts_with('-') => flags.compiling.push(word.into()),
                _ if is_library(word) => flags.linking.push(rooted(word)),
                _ if is_file_name(word) => flags.inputs.push(folder.join(word)),
                // The value of the flag before it.
                _ => flags.compiling.push(word.into()),
            }
        }
        flags.compiling.extend(module_folders);
        flags
    }

    /// Those that change what the source means, as gfortran spells them and each in one word.
    pub fn meaningful(&self) -> Vec<String> {
        let respelled = |text: &str| SPELLINGS.iter().find(|(others, _)| others.contains(&text)).map(|entry| entry.1);
        let mut found = Vec::new();
        for (at, word) in self.compiling.iter().enumerate() {
            let next = self.compiling.get(at + 1).map_or("", String::as_str);
            if let Some(spelling) = respelled(&format!("{word} {next}")).or_else(|| respelled(word)) {
                found.extend(spelling.iter().map(|flag| flag.to_string()));
            } else if word == "-isystem" {
                found.push(format!("-I{next}"));
            } else if let Some(passed) = word.strip_prefix("-Wp,") {
                found.extend(passed.split(',').filter(|flag| is_meaningful(flag)).map(String::from));
            } else if is_meaningful(word) {
                found.push(word.clone());
            }
        }
        found
    }
}

/// The words of the value of `--fflags`.
pub fn split(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn is_meaningful(flag: &str) -> bool {
    const STARTS: [&str; 8] = ["-D", "-U", "-I", "-cpp", "-nocpp", "-ffixed-", "-ffree-", "-fd-lines-as-"];
    STARTS.iter().any(|start| flag.starts_with(start)) || Dialect::default().note(flag)
}

fn is_library(word: &str) -> bool {
    [".a", ".so", ".dylib"].iter().any(|end| word.ends_with(end)) || word.contains(".so.")
}

fn is_file_name(word: &str) -> bool {
    let extension = Path::new(word).extension().and_then(|extension| extension.to_str());
    extension.is_some_and(|extension| extension.starts_with(|first: char| first.is_ascii_alphabetic()))
}
