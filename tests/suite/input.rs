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
fn nested_calls_of_unknown_functions_are_each_looked_at_once() {
    let nested = format!("a(i) = {}i{}", "f(&\n".repeat(60), ")".repeat(60));
    let folder = Folder::new();
    folder.write("x.f90", LOOP.replace("  real", "  use grid\n  real").replace("a(i) = i", &nested));
    assert_eq!(folder.verdicts("x.f90"), ["serial"]);
    assert!(!folder.sh("telaio parallelize x.f90").err.contains("too intricate"));
}

#[test]
fn a_routine_in_c_does_not_open_the_program_unless_it_names_its_data() {
    let folder = Folder::new();
    folder.write(
        "x.f90",
        "subroutine work(x)\n common /space/ w(9)\n w = x\n x = sum(w)\nend\n\
         program p\n real a(90000)\n real(8) t\n a = 1\n do i = 1, 90000\n  call work(a(i))\n end do\n \
         call clock(t)\n print *, a(5)\nend\n",
    );
    let per_thread = || folder.sh("telaio parallelize x.f90").ok().contains("threadprivate(/space/)");
    assert!(!per_thread());
    folder.write("clock.c", "void clock_(double *t)\n{\n  *t = 0;\n}\n");
    assert!(per_thread());
    folder.write("clock.c", "extern float space_[9];\nvoid clock_(double *t) { *t = space_[0]; }\n");
    assert!(!per_thread());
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

#[test]
fn code_past_the_last_column_leaves_its_unit_alone() {
    let fixed = |tail: &str| {
        let assignment = format!("{:72}{tail}", "      A(I) = SQRT(B(I))");
        format!(
            "      SUBROUTINE S(A, B, N)\n      REAL A(N), B(N)\n      DO I = 2, N\n{assignment}\n      END DO\n      END\n"
        )
    };
    let folder = Folder::new();
    for remark in ["MAIN0040", "00000040", "BLAS.40", "SEE NOTE (3)", "! a = b", "&", "********"] {
        let run = folder.write("x.f", fixed(remark)).sh("telaio parallelize -q x.f");
        assert!(run.err.is_empty() && run.out.contains("!$OMP"), "{remark}: {}", run.err);
    }
    for code in [" + A(I-1)", "*2", "; T = A(I)"] {
        let run = folder.write("x.f", fixed(code)).sh("telaio parallelize x.f");
        assert!(run.err.contains("x.f:4") && run.err.contains("--line-length") && run.out == fixed(code), "{code}");
    }
    folder.write("x.f", fixed(" + A(I-1)"));
    assert_eq!(folder.verdicts("x.f --line-length 72"), ["parallel"]);
    assert_eq!(folder.verdicts("x.f --fflags -ffixed-line-length-132"), ["serial"]);

    folder.write("x.f90", LOOP.replace("    a(i) = i", &format!("{:132} + 1", "    a(i) = i")));
    assert!(folder.sh("telaio explain x.f90").err.contains("--line-length"));
    assert_eq!(folder.verdicts("x.f90 --fflags -ffree-line-length-none"), ["parallel"]);
}

#[test]
fn compiler_flags_say_how_the_sources_are_read() {
    let folder = Folder::new();
    folder.write("x.f90", LOOP.replace("= i", "= a(i - BACK)"));
    assert_eq!(folder.verdicts("x.f90 --fflags '-O2 -cpp -DBACK=0'"), ["parallel"]);
    assert_eq!(folder.verdicts("x.f90 --fflags '-cpp -D BACK=1'"), ["serial"]);

    folder.write(
        "x.f",
        "      REAL A(9)\n      DO I = 1, 9\n      A(I) = I\nD     PRINT *, I\n      END DO\n      END\n",
    );
    assert_eq!(folder.verdicts("x.f --fflags -fd-lines-as-comments"), ["parallel"]);
    assert_eq!(folder.verdicts("x.f --fflags -fd-lines-as-code"), ["serial"]);

    let caller = LOOP.replace("= i", "= f(i)");
    let callee = "function f(i) result(r)\n  real w(100)\n  w = i\n  r = sum(w)\nend\n";
    folder.write("x.f90", format!("{caller}{callee}")).write("recursive.f90", format!("{caller}recursive {callee}"));
    for (arguments, verdict) in [
        ("x.f90 --fflags -fno-automatic", "serial"),
        ("x.f90 --fflags -fmax-stack-var-size=399", "serial"),
        ("x.f90 --fflags -fmax-stack-var-size=400", "parallel"),
        ("x.f90 --fflags '-fmax-stack-var-size=399 -frecursive'", "parallel"),
        ("recursive.f90 --fflags -fno-automatic", "parallel"),
        ("x.f90 --fflags -fcheck=all", "parallel"),
        ("x.f90 --fflags '-fmax-stack-var-size=400 -fcheck=bounds,recursion'", "serial"),
        ("x.f90 --fflags '-fmax-stack-var-size=400 -fcheck=all,no-recursion'", "parallel"),
    ] {
        assert_eq!(folder.verdicts(arguments), [verdict], "{arguments}");
    }
    let question = "(let ((unit (last (fortran_front_end \"x.f90\" :fflags \"-fmax-stack-var-size=64\"))))
                      (map (partial (internal new-local-static?) unit) '(64 65 nil)))";
    assert_eq!(folder.eval(question).ok(), "(nil t t)\n");
}

#[test]
fn threads_merge_an_array_only_in_ways_that_the_flags_allow() {
    let folder = Folder::new();
    let program =
        "real h(0:99)\nh(0:2) = 0\ndo i = 1, 60\n  h(mod(i, 3)) = h(mod(i, 3)) + i\nend do\nprint *, h(0:2)\nend\n";
    folder.write("x.f90", program);
    for (flags, verdict) in [
        ("-fno-realloc-lhs", "parallel"),
        ("-finit-real=snan", "parallel"),
        ("-finit-real=snan -ffpe-trap=zero,invalid", "serial"),
    ] {
        assert_eq!(folder.verdicts(&format!("x.f90 --fflags '{flags}'")), [verdict], "{flags}");
        folder.sh(&format!("telaio verify --min-work 0 --threads 2 --fflags '-O0 {flags}' x.f90")).ok();
    }
}

#[test]
fn the_preprocessor_may_be_named_in_any_way_but_must_keep_the_lines() {
    let folder = Folder::new();
    folder.write("src/x.F90", format!("#define K 1\n{LOOP}")).write("main.F90", "print *, 1\nend\n");
    folder.write("bin/fc", "#!/bin/sh\nexec gfortran \"$@\"\n");
    folder.write("bin/other", "#!/bin/sh\ngfortran \"$@\" | sed 's/^# \\([0-9]*\\) \\(.*\\)/#line \\2 \\1/'\n");
    folder.write("bin/squeezing", "#!/bin/sh\ngfortran \"$@\" | grep .\n").sh("chmod +x bin/*").ok();
    for fc in ["", "bin/fc", "./bin/fc -w"] {
        let script = format!("export FC='{fc}'; telaio verify main.F90 --threads 1; telaio parallelize src/x.F90");
        assert!(folder.sh(&script).ok().contains("!$omp"), "{fc}");
    }
    for fc in ["bin/other", "bin/squeezing"] {
        folder.sh(&format!("export FC={fc}; telaio parallelize src/x.F90")).fails(1, "line markers");
    }
}

#[test]
fn the_longest_names_are_continued_in_both_forms() {
    let [scratch, sum] = ["t", "s"].map(|letter| letter.repeat(63));
    let lines = [
        "subroutine p(a, n)",
        "real a(n)",
        "do i = 1, n",
        &scratch,
        "& = a(i)",
        &sum,
        "& =",
        &sum,
        "& +",
        &scratch,
        "end do",
        "print *,",
        &sum,
        "end",
    ];
    let (mut fixed, mut free, mut goes_on) = (String::new(), String::new(), false);
    for line in lines {
        let continues = goes_on || line.starts_with('&');
        fixed += &format!("     {}{}\n", if continues { '&' } else { ' ' }, line.trim_start_matches('&'));
        free += &format!("{}{}", if continues { " &\n" } else { "\n" }, line.trim_start_matches('&'));
        goes_on = line.ends_with(['=', '+', ',']);
    }
    let folder = Folder::new();
    folder.write("x.f", fixed).write("x.f90", free + "\n");
    for (file, length) in [("x.f", 72), ("x.f90", 72), ("x.f90", 132)] {
        let script = format!(
            "telaio parallelize {file} --line-length {length} -o out{file}
             gfortran -fopenmp -Werror=line-truncation -ffree-line-length-{length} -fdump-tree-original=/dev/stdout -c out{file}"
        );
        let dump = folder.sh(&script).ok();
        assert!(
            dump.contains(&format!("private({scratch})")) && dump.contains(&format!("reduction(+:{sum})")),
            "{dump}"
        );
    }
}
