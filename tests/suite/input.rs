//! Bad input, limits, and where output goes.

use crate::support::Folder;

const LOOP: &str = "subroutine s(n, a)\n  real a(n)\n  do i = 1, n\n    a(i) = i\n  end do\nend\n";

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    let nested = |open: &str, close: &str| format!("{}{}end\n", open.repeat(300), close.repeat(300)).into_bytes();
    let inputs: [(Vec<u8>, &str); 9] = [
        (b"program p\ndo i = 1, 2\nend if\nend\n".into(), "x.f90:3"),
        (b"goto 5\nend\n".into(), "x.f90:1"),
        ("\u{feff}end\n".encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
        (b"\x7fELF\0\0\0\x01".into(), "binary"),
        (b"include 'x.f90'\nend\n".into(), "includ"),
        (nested("do\n", "end do\n"), "256"),
        (format!("x = {}1{}\nend\n", "(".repeat(300), ")".repeat(300)).into(), "256"),
        (b"real a(9)\n!$telaio independent(\ndo i = 1, 9\na(i) = 0\nend do\nend\n".into(), "x.f90:2"),
        (b"real a(9)\n!$telaio independent(a)\ndo i = 2, 99\na(i) = a(i-1)\nend do\nend\n".into(), "is false"),
    ];
    for (bytes, message) in inputs {
        folder.write("x.f90", bytes).sh("telaio parallelize x.f90 -o out.f90").fails(1, message);
        assert!(!folder.path("out.f90").exists());
    }
    folder.sh("telaio explain missing.f90").fails(1, "missing.f90");
    folder.sh("telaio parallelize examples").fails(2, "-o DIR");
    folder.sh("telaio parallelize examples/totals.f90 --phases nonesuch").fails(2, "nonesuch");
}

#[test]
fn large_and_deep_input_within_the_limits_is_read() {
    let folder = Folder::new();
    let terms = format!("x = 0 &\n{} + 1\nend\n", " + a*b &\n".repeat(10_000));
    let deep = format!("x = {}1{}\nend\n", "f(&\n".repeat(200), ")&\n".repeat(200).trim_end_matches("&\n"));
    for text in [terms, deep, format!("{}end\n", "x = x + 1\n".repeat(50_000))] {
        folder.write("x.f90", text).sh("telaio parallelize x.f90 | cmp - x.f90").ok();
    }
}

#[test]
fn an_unknown_statement_or_module_keeps_its_loop_serial() {
    let folder = Folder::new();
    folder.write("x.f90", LOOP.replace("a(i) = i", "frobnicate a"));
    assert!(folder.sh("telaio explain x.f90").err.contains("warning: x.f90:4"));
    assert_eq!(folder.verdicts("x.f90"), ["serial"]);
    folder.write("x.f90", LOOP.replace("  real", "  use grid\n  real").replace("a(i) = i", "a(i) = f(i)"));
    assert!(folder.sh("telaio explain x.f90").ok().contains("add the file that defines module grid"));
}

#[test]
fn a_folder_is_mirrored_and_one_bad_file_stops_no_other() {
    let folder = Folder::new();
    folder.write("src/a b/good.f90", LOOP).write("src/bad.f90", "do i = 1, 2\n");
    folder.sh("telaio parallelize src -o out").fails(1, "bad.f90");
    assert!(folder.read("out/a b/good.f90").contains("!$omp") && !folder.path("out/bad.f90").exists());
}

#[test]
fn a_patch_and_an_edit_in_place_give_the_same_file() {
    let script = "telaio parallelize 'a b.f90' -o expected.f90
                  telaio parallelize 'a b.f90' --diff | git apply; cmp 'a b.f90' expected.f90
                  chmod 640 c.f90; telaio parallelize c.f90 --in-place; cmp c.f90 expected.f90; ls -l c.f90";
    let text = LOOP.replace('\n', "\r\n");
    assert!(Folder::new().write("a b.f90", &text).write("c.f90", &text).sh(script).ok().starts_with("-rw-r-----"));
}

#[test]
fn an_input_is_never_overwritten_and_a_full_disk_leaves_nothing() {
    let folder = Folder::new();
    folder.write("x.f90", LOOP).sh("telaio parallelize x.f90 -o ./x.f90").fails(1, "overwrite");
    assert_eq!(folder.read("x.f90"), LOOP);
    folder.sh("telaio parallelize x.f90 > /dev/full").fails(1, "cannot write");
    folder.sh("mkdir out; ulimit -f 1; telaio parallelize examples/kernels.f90 -o out").fails(1, "kernels.f90");
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 0);
}
