//! What the fuzzers in fuzz/ call. Any input may be refused, and none may panic or hang.

use std::path::Path;

use crate::fortran::resolve::{Modules, resolve};
use crate::fortran::{export, parse, print, source};

/// Read BYTES in both source forms. What is accepted must print, and come back as it was.
pub fn fortran(bytes: &[u8]) {
    // An INCLUDE would read a file that the input names.
    if bytes
        .to_ascii_lowercase()
        .into_iter()
        .filter(|byte| !byte.is_ascii_whitespace())
        .collect::<Vec<_>>()
        .windows(7)
        .any(|word| word == b"include")
    {
        return;
    }
    for name in ["input.f", "input.f90"] {
        let Ok(file) = source::from_bytes(Path::new(name), bytes.to_vec(), &source::Options::default()) else {
            continue;
        };
        let Ok(parsed) = parse::parse(&file) else { continue };
        let Ok(resolved) = resolve(&parsed, &Modules::new([&parsed])) else { continue };
        resolved.units.iter().for_each(|unit| drop(print::unit(unit)));
        assert_eq!(export::export(&file, &resolved, &resolved.units).ok().as_deref(), Some(bytes));
    }
}

/// Read BYTES as Lisp. What is accepted must print as something that reads back.
pub fn lisp(bytes: &[u8]) {
    for value in crate::lisp::read(&String::from_utf8_lossy(bytes), "input").unwrap_or_default() {
        assert!(crate::lisp::read(&crate::lisp::written(&value), "printed").is_ok());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};
    use walkdir::WalkDir;

    /// Give CHECK seeded mutants of each file below FOLDER.
    fn mutate(folder: &'static str, check: fn(&[u8])) {
        let work = move || {
            let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
            let mut below = |limit: usize| random.next_u32() as usize % limit;
            let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
            let texts: Vec<Vec<u8>> = files.filter_map(|entry| std::fs::read(entry.path()).ok()).collect();
            assert!(texts.len() > 3);
            for text in texts.iter().cycle().take(1500) {
                let mut text = text[..text.len().min(4000)].to_vec();
                for _ in 0..=below(3) {
                    let (at, from, length) = (below(text.len()), below(text.len()), below(20));
                    match below(3) {
                        0 => text[at] = b"()'\",=&!;\n 0:*\\\xff"[below(16)],
                        1 => drop(text.splice(at..at, text[from..text.len().min(from + length)].to_vec())),
                        _ => drop(text.drain(at..(text.len() - 1).min(at + length))),
                    }
                }
                check(&text);
            }
        };
        crate::lisp::spawn(crate::primitives::ALL, work).unwrap().join().unwrap();
    }

    #[test]
    fn mutated_fortran_never_panics() {
        mutate("tests/cases", super::fortran);
    }

    #[test]
    fn mutated_lisp_never_panics() {
        mutate("lisp-lib/prelude", super::lisp);
    }
}
