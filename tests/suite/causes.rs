//! One cause gets one message, and that names it.

use crate::builds::LOOP;
use crate::support::Folder;

/// The only message of `explain ARGUMENTS`.
#[track_caller]
fn message(folder: &Folder, arguments: &str) -> String {
    let run = folder.sh(&format!("telaio explain -q {arguments}"));
    assert!(
        run.err.lines().count() == 1 && !run.out.contains("not given") && !run.out.contains("add the file"),
        "{}{}",
        run.err,
        run.out
    );
    run.err
}

fn user_of_grid() -> String {
    LOOP.replace("  real", "  use grid\n  real").replace("= i", "= f(i)*width")
}

#[test]
fn a_missing_include_is_told_once() {
    for (extension, line) in [("f90", "include 'sizes.h'"), ("F90", "#include \"sizes.h\"")] {
        let folder = Folder::new();
        for name in ["grid", "other"] {
            folder.write(&format!("src/{name}.{extension}"), format!("module {name}\n{line}\nend module\n"));
        }
        let told = message(folder.write("src/user.f90", user_of_grid()), "src");
        assert!(told.contains(&format!("grid.{extension}:2")) && told.contains("the same in src/other"), "{told}");
        assert!(folder.sh("telaio explain src").out.contains("mend the error in src/grid"));
    }
}

#[test]
fn a_module_that_is_defined_twice_is_told_once() {
    let folder = Folder::new();
    folder.write("src/a.f90", "module grid\nend\nmodule extra\nend\n").write("src/b.f90", "module grid\nend\n");
    folder.write("src/user.f90", user_of_grid()).write("src/z.f90", "use extra\nend\n");
    assert!(message(&folder, "src").contains("module grid is also defined at src/a.f90:1"));
}

#[test]
fn macros_that_are_not_defined_are_named() {
    let folder = Folder::new();
    let with = |lines: &str| LOOP.replace("  real", &format!("{lines}\n  real"));
    for (name, lines, advice) in [
        (
            "x.F90",
            "integer, parameter :: nx = _NX\ninteger, parameter :: nz = _NZ",
            "_NX, _NZ may be macros that are not defined",
        ),
        ("x.F90", "REAL_T :: b", "REAL_T may be a macro"),
        ("x.F90", "implicit none\ninteger i, n\ninteger, parameter :: m = CELLS", "CELLS may be a macro"),
        ("x.f90", "integer, parameter :: nx = _NX", "-D and --fflags -cpp"),
        ("x.F90", "#ifndef NX\n#error no size\n#endif", "give them with -D"),
    ] {
        let told = message(folder.write(name, with(lines)), name);
        assert!(told.contains(advice), "{told}");
    }
    assert!(!message(folder.write("x.F90", with("frobnicate 1._wp, 'A_B'")), "x.F90").contains("macro"));
    let unclosed = "#ifdef A\ndo i = 1, 2\n#elif defined B\ndo i = 1, 3\n#endif\nend do\nend\n";
    assert!(message(folder.write("x.F90", unclosed), "x.F90").contains("A, B may be macros"));
}

#[test]
fn the_wrong_source_form_is_named() {
    let folder = Folder::new();
    let fixed = "C     One remark\nC     and another\n      X = 1 +\n     &    2\n      END\n";
    let indented = "      x = 1 + &\n          2\n      y = 1 + &\n          2\n      end\n";
    for (name, text, form) in [
        ("x.f90", fixed, "fixed"),
        ("x.f90", "C     This subroutine does nothing\n      SUBROUTINE S\n      END\n", "fixed"),
        ("x.f", LOOP, "free"),
        ("x.f", indented, "free"),
    ] {
        let told = message(folder.write(name, text), name);
        assert!(told.contains(&format!("--form {form}")), "{told}");
        assert_eq!(folder.sh(&format!("telaio explain -q {name} --form {form}")).err, "");
    }
}

#[test]
fn a_stray_conditional_line_is_pointed_at() {
    let folder = Folder::new();
    for stray in ["!$ if (n > 0) then", "!$ end if", "!$ do k = 1, 2"] {
        let text = LOOP.replace("  do i", &format!("!$ if (n > 1) then\n!$ end if\n{stray}\n  k = 1\n  do i"));
        let told = message(folder.write("x.f90", text), "x.f90");
        assert!(
            told.contains("behind !$")
                && (told.contains("x.f90:5") || stray == "!$ end if" && told.contains("x.f90:4")),
            "{told}"
        );
    }
}

#[test]
fn verify_shows_the_builds_own_error() {
    let folder = Folder::new();
    let noise = "yes 'a warning' | head -50";
    let build = format!("{noise}; echo Error: the real one; {noise}; false");
    folder
        .write("p.f90", "print *, 1\nend\n")
        .sh(&format!("telaio verify p.f90 --build \"{build}\" --run true"))
        .fails(1, "the real one");
    folder.write("p.f90", "implicit none\nx = 1\nend\n").sh("telaio verify p.f90").fails(1, "has no IMPLICIT type");
    folder.write("p.f90", "open (8, file='in.dat', status='old')\nend\n").sh("telaio verify p.f90").fails(1, "--data");
}

#[test]
fn verify_blames_no_program_for_a_fault_of_the_machine() {
    let folder = Folder::new();
    folder.write("p.f90", "print *, 1\nend\n").write("loud.f90", "do i = 1, 99999\nprint *, i\nend do\nend\n");
    folder.write("full", "#!/bin/sh\necho 'f951: Fatal Error: No space left on device'; exit 1\n");
    folder.write(
        "serial",
        "#!/bin/sh\ncase \"$*\" in *-fopenmp*) echo 'ld: cannot find -lgomp'; exit 1; esac\nexec gfortran \"$@\"\n",
    );
    folder.sh("chmod +x full serial").ok();
    for (script, cause) in [
        ("telaio verify p.f90 --fc ./full", "set TMPDIR"),
        ("ulimit -f 4; telaio verify p.f90", "set TMPDIR"),
        ("ulimit -f 400; telaio verify loud.f90", "set TMPDIR"),
        ("export TMPDIR=$PWD/none; telaio verify p.f90", "set TMPDIR"),
        ("telaio verify p.f90 --fc ./serial", "cannot find -lgomp"),
        ("telaio verify p.f90 --fc no-such-compiler", "--fc"),
    ] {
        let run = folder.sh(script);
        assert!(!format!("{}{}", run.out, run.err).contains("original"), "{script}: {}{}", run.out, run.err);
        run.fails(1, cause);
    }
}

#[test]
fn verify_labels_its_runs_truly() {
    let folder = Folder::new();
    let verify = |text: &str, options: &str| {
        folder.write("p/p.f90", text).sh(&format!("telaio verify p --fflags -O0 --threads 2 {options}"))
    };
    let timed = "integer(8) t\ncall system_clock(t)\nprint *, 'Wall clock', t\nprint *, 7\nprint *, 'ticks:', t\nend\n";
    let unsteady = verify(timed, "");
    assert!(unsteady.err.contains("second run:") && !unsteady.err.contains("rewritten"), "{}", unsteady.err);
    unsteady.fails(1, "--ignore 'Wall clock|ticks'");
    assert!(verify(timed, "--ignore 'Wall clock|ticks'").ok().contains("nothing in the program is changed"));

    let report = verify("open (8, file='r.txt')\n!$ k = 1\nwrite (8, *) 1\nend\n", "").ok();
    for words in ["with its own OpenMP, on 1 thread", "not compared: r.txt", "verified: only the exit status"] {
        assert!(report.contains(words), "{report}");
    }
    let threaded = format!("real a(9)\ncall s(9, a)\nprint *, a\nend\n{LOOP}");
    verify(&threaded, "--min-work 0 --build 'gfortran p.f90' --run ./a.out").fails(1, "pass $FFLAGS on");
    verify(&threaded, "--min-work 0 --build 'gfortran $FFLAGS p.f90' --run ./a.out").ok();
    let fatal = "!$ use omp_lib\n!$ if (omp_get_max_threads() > 1) stop 3\nprint *, 1\nend\n";
    verify(fatal, "").fails(1, "2 threads     it exits with status 3");
}

#[test]
fn tune_checks_its_output_before_it_builds() {
    let folder = Folder::new();
    folder.write("p/p.f90", "end\n");
    for output in ["p/p.f90/r.lisp", "new/", "p"] {
        folder.sh(&format!("telaio tune p -o {output} --build \"touch $PWD/built\" --run true")).fails(1, output);
        assert!(!folder.path("built").exists());
    }
}
