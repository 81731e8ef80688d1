//! Taking the user's build as it is: `--compile-commands`, `--fflags`, `--main` and walks through folders.

use serde_json::json;

use crate::support::{Folder, project};

pub const LOOP: &str = "subroutine s(n, a)\n  real a(n)\n  do i = 1, n\n    a(i) = i\n  end do\nend\n";

/// Write a database with an entry for each of COMMANDS, whose last word is the file.
fn database(folder: &Folder, commands: &[&str]) {
    let entry =
        |command: &&str| json!({"directory": folder.path(""), "command": command, "file": command.rsplit(' ').next()});
    folder.write("compile_commands.json", json!(commands.iter().map(entry).collect::<Vec<_>>()).to_string());
}

#[track_caller]
fn verifies_example(folder: &Folder, arguments: &str) {
    let report =
        folder.sh(&format!("cd examples/builds; telaio verify --threads 2 --compile-commands {arguments}")).ok();
    assert!(report.contains("verified: the same results") && !report.contains("nothing"), "{report}");
}

#[test]
fn a_make_build_is_taken_from_bear() {
    let folder = Folder::new();
    folder.sh("cd examples/builds; bear -- make").ok();
    verifies_example(&folder, "compile_commands.json");
    let script = "cd examples/builds; ./heat; telaio parallelize --compile-commands . --in-place
                  make -s FC='gfortran -fopenmp'; ./heat; grep -q 'omp parallel' src/plate.F90";
    let output = folder.sh(script).ok();
    assert!(output.starts_with("heat:") && output.lines().next() == output.lines().nth(1), "{output}");
}

#[test]
fn a_cmake_build_is_taken_with_its_libraries_before_it_has_run() {
    let folder = Folder::new();
    // Only the link script says where this library is.
    let list = folder.read("examples/builds/CMakeLists.txt").replace(" src/edge.c", "");
    folder.write(
        "examples/builds/CMakeLists.txt",
        list + "target_link_libraries(heat \"${PROJECT_SOURCE_DIR}/libedge.a\")",
    );
    let script =
        "cd examples/builds; cc -c src/edge.c; ar rc libedge.a edge.o; cmake -B b -DCMAKE_EXPORT_COMPILE_COMMANDS=ON";
    folder.sh(script).ok();
    folder
        .sh("cd examples/builds; telaio verify --compile-commands b")
        .fails(1, "--main cells  program cells at app/cells.f90:1");
    verifies_example(&folder, "b --main heat");
    let walked =
        folder.sh("cd examples/builds; telaio parallelize . -I include -D CELLS=9 -o out; find out -iname '*.f*'");
    assert!(walked.err.starts_with("3 files") && !walked.out.contains("CMake"), "{}{}", walked.err, walked.out);
}

#[test]
fn the_databases_of_fpm_and_meson_are_read() {
    for (tool, place) in [("fpm", "build"), ("meson", "mb")] {
        let folder = Folder::new();
        let sample = std::fs::read_to_string(project(&format!("tests/builds/{tool}.json"))).unwrap();
        let root = folder.path("examples/builds").display().to_string();
        folder.write(&format!("examples/builds/{place}/compile_commands.json"), sample.replace("@ROOT@", &root));
        verifies_example(&folder, &format!("{place} --main heat"));
        folder
            .sh(&format!("cd examples/builds; telaio parallelize --compile-commands {place} --main heat -o out"))
            .ok();
        assert!(folder.read("examples/builds/out/src/plate.F90").contains("!$omp"));
        assert!(!folder.path("examples/builds/out/app/cells.f90").exists());
    }
}

#[test]
fn libraries_are_found_in_a_ninja_file_or_asked_for() {
    let folder = Folder::new();
    folder.write("p.f90", "call tick\nprint *, 1\nend\n").write("tick.c", "void tick_(void) {}\n");
    folder.sh("cc -c tick.c; mkdir 'my lib'; ar rc 'my lib/libtick.a' tick.o").ok();
    database(&folder, &["gfortran -o p.p/p.o -c p.f90"]);
    let verify = |arguments: &str| folder.sh(&format!("telaio verify --threads 1 {arguments}"));
    let unlinked = verify("--compile-commands .");
    assert!(unlinked.err.contains("undefined reference to `tick_'"), "{}", unlinked.err);
    unlinked.fails(1, "--build and --run");
    verify("p.f90 --fflags '-O0 tick.c'").ok();
    folder.write(
        "build.ninja",
        "build p: fortran_LINKER p.p/p.o\n LINK_ARGS = '-Lmy$ lib' -ltick\n\nbuild all: phony p\n",
    );
    verify("--compile-commands .").ok();
}

#[test]
fn each_file_is_read_with_its_own_flags() {
    let folder = Folder::new();
    let shifted = |name: &str| LOOP.replace("s(n", &format!("{name}(n")).replace("= i", "= a(i - BACK)");
    let caller = LOOP.replace("s(n", "d(n").replace("= i", "= f(i)");
    let long = format!(
        "      subroutine e(a)\n      real a(9)\n      do i = 2, 9\n{:72}+ a(i-1)\n      end do\n      end\n",
        "      a(i) = 1"
    );
    let kinds =
        "subroutine g(a)\nreal a(99)\nparameter (k = kind(1.0))\ndo i = 9, 90\na(i) = a(i - k + 8)\nend do\nend\n";
    folder.write("a.F90", shifted("a0")).write("b.f90", shifted("b")).write("e.f", long).write("g.f90", kinds);
    folder
        .write("c.f", shifted("c").replace("  real", "include 'back.h'\nreal"))
        .write("my inc/back.h", "integer, parameter :: back = 0\n");
    folder
        .write("d.f90", caller + "function f(i)\nreal w(9)\nw = i\nf = sum(w)\nend\n")
        .write("flags", "-cpp -D BACK=1\n");
    let commands = [
        "ccache gfortran -DBACK=1 -UBACK -DBACK=0 -c a.F90",
        "gfortran @flags -c b.f90",
        "gfortran -ffree-form -I 'my inc' -c c.f",
        "gfortran -fno-automatic -c d.f90",
        "gfortran -ffixed-line-length-132 -c e.f",
        "no-such-ifx -r8 -c g.f90",
    ];
    database(&folder, &commands);
    assert_eq!(
        folder.verdicts("--compile-commands ."),
        ["parallel", "serial", "parallel", "serial", "serial", "parallel"]
    );
    assert_eq!(folder.verdicts("g.f90"), ["serial"]);
    assert_eq!(folder.verdicts("b.f90 --compile-commands . --fflags -DBACK=0"), ["parallel"]);
    for command in ["graph --kind calls", "link", "parallelize -o out"] {
        folder
            .sh(&format!(
                "telaio {command} c.f --fflags -ffree-form -I 'my inc'; telaio {command} c.f --compile-commands ."
            ))
            .ok();
    }
}

#[test]
fn a_bad_database_is_named() {
    let folder = Folder::new();
    let explain = |text: &str| folder.write("db.json", text).sh("telaio explain --compile-commands db.json");
    explain("[\n{\"file\": 1}]").fails(1, "db.json:2");
    explain("[]").fails(1, "no Fortran file");
    explain(r#"[{"directory": ".", "file": "x.f90", "command": "gfortran 'x.f90"}]"#).fails(1, "quotes");
    let saved =
        "\u{feff}[{\"directory\": \".\",\r\n\"file\": \"x.f90\", \"arguments\": [\"gfortran\", \"x.f90\"]}]\r\n";
    explain(saved).fails(1, "x.f90: cannot read");
    folder.write("x.f90", LOOP);
    explain(saved).ok();
    folder.sh("telaio parallelize x.f90 --compile-commands db.json -o db.json").fails(1, "overwrite");
    folder.sh("telaio explain --compile-commands none.json").fails(1, "none.json: cannot read");
}

#[test]
fn a_target_gives_its_flags_to_a_file_that_is_compiled_twice() {
    let folder = Folder::new();
    folder.write("s.F90", LOOP.replace("= i", "= a(i - BACK)")).write("p.f90", "real a(9)\ncall s(9, a)\nend\n");
    let commands = [("one", 0), ("two", 1)].map(|(target, back)| {
        ["s.F90", "p.f90"].map(|file| format!("gfortran -DBACK={back} -o CMakeFiles/{target}.dir/{file}.o -c {file}"))
    });
    database(&folder, &commands.as_flattened().iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(folder.verdicts("--compile-commands . --main one"), ["parallel"]);
    assert_eq!(folder.verdicts("--compile-commands . --main two"), ["serial"]);
    assert_eq!(folder.sh("telaio explain -q --compile-commands . --main two").err, "");
    assert!(folder.sh("telaio explain --compile-commands .").err.contains("holds only for those of one"));
}

#[test]
fn a_compiler_gets_only_flags_that_fit_it() {
    let folder = Folder::new();
    folder.write("p.F90", "if (N /= 3 .or. kind(1.0) /= 8) call abort\nprint *, N\nend\n");
    let script = "#!/bin/sh\n[ \"$1\" = --version ] && echo flang version 19 && exit\n\
                  case \"$*\" in *-std=*|*-fcheck*|*free-line*) echo \"error: unknown: $*\"; exit 1; esac\nexec gfortran \"$@\"\n";
    folder.write("flang", script).sh("chmod +x flang").ok();
    database(&folder, &["gfortran -std=gnu -fcheck=all -ffree-line-length-none -fdefault-real-8 -DN=3 -c p.F90"]);
    folder.sh("telaio verify --compile-commands . --fc ./flang --threads 1").ok();
    database(&folder, &["no-such-ifx -xHost -fp-model strict -real-size 64 -DN=3 -c p.F90"]);
    folder.sh("telaio verify --compile-commands . --threads 1").fails(1, "name another with --fc");
    folder.sh("telaio tune --compile-commands . --fc gfortran --threads 1 --budget 0.01").ok();
}

#[test]
fn main_takes_one_program_with_what_it_reaches() {
    let folder = Folder::new();
    for (name, size) in [("a", 2), ("b", 3)] {
        let main = format!("program {name}\nuse sizes\nuse tools\ncommon /c/ k\ncall helper(m)\n");
        folder.write(
            &format!("src/{name}/main.f90"),
            main + &format!("if (n + k + m + four() /= {size} + 10) call abort\nprint *, n\nend\n"),
        );
        folder
            .write(&format!("src/{name}/sizes.f90"), format!("module sizes\ninteger, parameter :: n = {size}\nend\n"));
    }
    folder.write(
        "src/lib/tools.f90",
        "module tools\ninterface\ninteger module function four()\nend\nend interface\nend\n",
    );
    folder.write(
        "src/lib/body.f90",
        "submodule (tools) body\ncontains\nmodule procedure four\nfour = 4\nend procedure\nend\n",
    );
    folder.write("src/lib/data.f90", "block data\ncommon /c/ k\ndata k /5/\nend\n");
    folder.write("src/lib/helper.f90", "subroutine helper(m)\nm = 1\nend\n").write("src/lib/unused.f90", LOOP);
    folder.write("src/lib/broken.f90", "subroutine other\ndo\n");
    let listed = folder.sh("telaio verify src");
    assert_eq!(listed.err.lines().count(), 3, "{}", listed.err);
    listed.fails(1, "--main b  program b at src/b/main.f90:1");
    folder.sh("telaio verify src --main B --fflags -O0 --threads 1").ok();
    let run = folder.sh("telaio parallelize -q src --main src/a/main.f90 -o out; cd out; ls */*");
    assert_eq!(run.err, "");
    assert_eq!(run.out, "a/main.f90\na/sizes.f90\nlib/body.f90\nlib/data.f90\nlib/helper.f90\nlib/tools.f90\n");
    folder.write("src/lib/helper.f90", LOOP.replace("s(n, a)", "helper(n)").replace("a(n)", "a(900000)"));
    assert!(folder.sh("telaio parallelize src --main a --diff").err.contains("this main program alone"));
    folder.sh("telaio explain src --main c").fails(1, "no main program is called c");
    folder.sh("telaio explain src --main main").fails(1, "several main programs are called main");
    folder
        .write("src/lib/helper.f90", "subroutine helper(m)\ndo\n")
        .sh("telaio explain src --main a")
        .fails(1, "helper.f90:2");
}

#[test]
fn main_keeps_what_only_the_linker_reaches() {
    let folder = Folder::new();
    folder.write("p.f90", "program p\ncall relay\nend\n").write("q.f90", "program q\nend\n");
    folder.write("relay.c", "void back_(void), bound(void);\nvoid relay_(void) { back_(); bound(); }\n");
    folder.write("back.f90", "subroutine back\nprint *, 1\nend\n").write("other.c", "this does not compile\n");
    folder.write("m.f90", "module m\ncontains\nsubroutine t() bind(c, name='bound')\nend\nend\n");
    database(
        &folder,
        &[
            "gfortran -c p.f90",
            "gfortran -c q.f90",
            "cc -c relay.c",
            "cc -c other.c",
            "gfortran -c back.f90",
            "gfortran -c m.f90",
        ],
    );
    folder.sh("telaio verify --compile-commands . --main p --threads 1").ok();
}

#[test]
fn a_walk_skips_the_output_and_locks_and_mirrors_links() {
    let folder = Folder::new();
    folder
        .write("p/src/s.f90", LOOP.replace("  real", "  include '../inc/k.h'\n  real"))
        .write("elsewhere/k.h", "integer k\n");
    folder.write("p/b/CMakeFiles/3.25/probe.F", "junk").write("p/b/meson-private/sanitycheckf.f90", "junk");
    folder.write("p/src/~$s.f90", "junk").write("far.f90", LOOP.replace("s(n", "far(n"));
    let script =
        "cd p; ln -s me@host.1 src/.#s.f90; ln -s s.f90 src/alias.f90; ln -s src mirror; ln -s ../far.f90 far.f90
                  ln -s ../elsewhere inc; telaio parallelize . -o threaded; telaio parallelize . -o threaded
                  cd threaded; readlink src/alias.f90 mirror; find . -type f | sort; gfortran -c mirror/alias.f90";
    let run = folder.sh(script);
    assert!(!run.err.contains("warning"), "{}", run.err);
    assert_eq!(run.ok(), "s.f90\nsrc\n./far.f90\n./src/s.f90\n");
    assert!(folder.read("p/threaded/far.f90").contains("!$omp") && !folder.read("far.f90").contains("!$omp"));
    folder.sh("cd p; telaio parallelize . -o src").fails(1, "is a copy of no input");
}
