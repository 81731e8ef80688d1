use std::fs;
use std::path::Path;

use super::*;

fn scan(name: &str, text: impl AsRef<[u8]>) -> Result<SourceFile, Diagnostic> {
    from_bytes(Path::new(name), text.as_ref().to_vec(), &Options::default())
}

/// Each statement as `line:label text`, with its kind and flags where it has any.
fn summary(source: &SourceFile) -> Vec<String> {
    let describe = |s: &SourceStatement| {
        let label = s.label.map_or(String::new(), |label| format!("{label} "));
        let kind = (s.kind != TextKind::Code).then(|| format!("{:?} ", s.kind));
        let flags: String = s.flags.iter().map(|flag| format!(" {flag:?}")).collect();
        let varies = if s.varies_with_openmp { " Varies" } else { "" };
        let text = format!("{}:{}{label}{}", s.line, kind.unwrap_or_default(), s.text);
        format!("{}{flags}{varies}", text.trim_end())
    };
    source.statements.iter().map(describe).collect()
}

#[track_caller]
fn check(name: &str, text: impl AsRef<[u8]>, expected: &[&str]) {
    assert_eq!(summary(&scan(name, text).unwrap()), expected);
}

#[track_caller]
fn refused(name: &str, text: impl AsRef<[u8]>, expected: &str) {
    let message = scan(name, text).unwrap_err().to_string();
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn fixed_form_columns() {
    let card = format!("{:72}00000010\n", "      K = 1");
    let rest = "C note\n     ! + 2 ! it's\n  1 00GO TO 1 0; X = 1\n20\tY =\n\t13\n";
    check("a.f", card + rest, &["1:K=1+2", "4:10 GOTO10", "4:X=1", "5:20 Y=3"]);
}

#[test]
fn a_short_line_pads_its_literal() {
    let expected = format!("1:S='A{}B'", " ".repeat(62));
    check("a.f", "      S='A\n     &B'\n", &[&expected]);

    check("a.f", "      K=3HA\n", &["1:K=3H'A  '"]);
}

#[test]
fn hollerith_constants() {
    check(
        "a.f",
        "      REAL*8 H\n      DATA T/2*3H'!;/\n      DO 1 H=1,2\n    2 FORMAT(1X2H) ,A)\n",
        &["1:REAL*8H", "2:DATAT/2*3H'''!;'/", "3:DO1H=1,2", "4:2 FORMAT(1X2H') ',A)"],
    );
}

#[test]
fn free_form_continuations() {
    let source = scan("a.f90", "10 ca&\n! c\n &ll f('a &\n  &b!', & ! c\n x); end do").unwrap();
    assert_eq!(summary(&source), ["1:10 callf('a b!',x)", "5:enddo"]);
    assert_eq!(source.statements[0].breaks, [4, 13]);
    assert_eq!(source.comments.len(), 2);
}

#[test]
fn files_as_saved() {
    let saved = b"\xef\xbb\xbfx = 1\r\n\x0c\r\ns = '\xe9' // t ! \xc3\xa9\ny = 2";
    check("a.f90", saved, &["1:x=1", "3:s='\u{e9}'//t", "4:y=2"]);
    assert_eq!(scan("a.f90", saved).unwrap().statements[1].breaks, [1, 2, 6, 8]);
    check("a.f", "", &[]);
}

#[test]
fn sentinels() {
    check(
        "a.f90",
        "!$omp parallel &\n !$omp& do ! c\n!$ x = &\n!$ & 1\n!$Id\n!DIR$ IVDEP\n!$telaio serial ! c\n\
         call f(a &\n!$ , b &\n)\n",
        &[
            "1:OpenMp parallel  do",
            "3:x=1 Conditional",
            "6:Vendor IVDEP",
            "7:Telaio serial",
            "8:callf(a,b) Frozen Varies",
        ],
    );
    check(
        "a.f",
        "C$OMP PARALLEL\n*$OMP+ DO\nC$ 10 X = 1\nC$Log\n      !$omp no\n*$telaio kept: a! b\n",
        &["1:OpenMp PARALLEL DO", "3:10 X=1 Conditional", "6:Telaio kept: a! b"],
    );
}

#[test]
fn bad_input_names_its_cause() {
    refused("a.f", b"\xff\xfeC\0", "a.f: the file is in UTF-16");
    refused("a.f", b"\x7fELF\0", "a.f: this is a binary file");
    refused("a.f", "C\r      END\r", "a.f: its lines end in a carriage return");
    refused("a.f", "program p\n", "a.f:1:1: columns 1 to 5");
    refused("a.f90", "\nx = 'a\n", "a.f90:2:1: a character constant is not closed");
    refused("a.f90", "x = &\n", "a.f90:1:1: the file ends where");
    refused("a.txt", "", "a.txt: the extension does not tell");
    refused("a.f90", "x".repeat(MAX_STATEMENT_BYTES + 1), "a.f90:1:1: the statement is longer");
    refused("a.f90", "include 'absent.h'", "a.f90:1:1: cannot find the included file");
    refused("a.F90", "#if 1\n#error no\n#endif\n", "a.F90:2: the preprocessor failed: #error no");
    refused("a.F90", "#include \"absent.h\"\n", "a.F90:1: the preprocessor failed: absent.h");
}

#[test]
fn included_files() {
    let folder = tempfile::tempdir().unwrap();
    let main = folder.path().join("a.F90").display().to_string();
    fs::write(folder.path().join("a b.h"), "\ninteger Hidden\n").unwrap();
    fs::write(folder.path().join("loop.h"), "include 'loop.h'\n").unwrap();
    let source = scan(&main, "include 'a b.h'\n#include \"a b.h\"\nx = 1\n").unwrap();
    let expected = [
        "1:Boundary include'a b.h'",
        "2:integerHidden Frozen Unreachable",
        "1:Boundary include'a b.h' Frozen Unreachable",
        "2:Boundary",
        "2:integerHidden Frozen Unreachable",
        "2:Boundary Frozen Unreachable",
        "3:x=1",
    ];
    assert_eq!(summary(&source), expected);
    assert!(source.words().contains("hidden") && !source.words().contains("absent"));
    let cycle = scan(&main, "include 'loop.h'\n").unwrap_err();
    assert_eq!(cycle.message, "'loop.h' includes itself");
    assert!(scan(&main, "include 'omp_lib.h'\n").unwrap().words().contains("omp_in_parallel"));
}

#[test]
fn macros_are_aligned() {
    let text = "#define N 10\n#define AT(k) \\\n a(k)\n#define TWO x=1; y=2\n#define NONE\n\
                #line 90\nAT(i) = N + 10\nTWO\nNONE\nz = AT(\n1)\nw = 1\n";
    let source = scan("a.F90", text).unwrap();
    let expected = [
        "1:Boundary",
        "7:a(i)=10+10",
        "8:x=1 Frozen",
        "8:y=2 Frozen Unreachable",
        "9:Boundary",
        "10:z=a(1) Frozen",
        "12:w=1",
    ];
    assert_eq!(summary(&source), expected);
    let uses = source.statements[1].macros.iter();
    let uses: Vec<_> = uses.map(|m| (m.spelling.as_str(), m.range.clone())).collect();
    assert_eq!(uses, [("AT(i)", 0..4), ("N", 5..7)]);
}

#[test]
fn conditionals_and_the_serial_build() {
    check(
        "a.F90",
        "call f(a, &\n#if 0\nb, &\n#endif\nc)\n#ifdef _OPENMP\nx = 1\n#endif\ny = 1\n\
         #ifndef _OPENMP\nz = 1\n#endif\n",
        &[
            "1:Boundary",
            "1:callf(a,c) Frozen",
            "6:Boundary",
            "7:x=1 Varies",
            "8:Boundary",
            "9:y=1",
            "10:Boundary Varies",
        ],
    );
}
