//! Libraries without source: compiled modules, the compiler's own folders, and BLAS, LAPACK and MPI.

use crate::support::{Folder, project};

/// Holds the program NAME of tests/libraries, and in lib/ only what gfortran makes of its library.
fn with_library(name: &str) -> Folder {
    let folder = Folder::new();
    for file in [format!("{name}.f90"), format!("{name}_library.f90")] {
        folder.write(&file, std::fs::read(project("tests/libraries").join(&file)).unwrap());
    }
    folder
        .sh(&format!("mkdir lib; gfortran -c -frecursive -Jlib {name}_library.f90 -o lib/all.o; rm *_library.f90"))
        .ok();
    folder
}

/// The loops of NAME have the verdicts of their labels, and it prints the same on threads.
fn check(name: &str) -> Folder {
    let folder = with_library(name);
    let (source, loops) = (folder.read(&format!("{name}.f90")), folder.loops(&format!("{name}.f90 -I lib")));
    let labels =
        source.lines().zip(2..).filter_map(|(line, next)| Some((line.trim().strip_prefix("! expect: ")?, next)));
    for (label, line) in labels {
        let found = loops.iter().find(|entry| entry["line"] == line).unwrap();
        assert_eq!(found["verdict"], label, "{found:#}");
    }
    let run =
        |file: &str| folder.sh(&format!("gfortran -fopenmp -Ilib {file} lib/all.o; OMP_NUM_THREADS=3 ./a.out")).ok();
    folder
        .sh(&format!("telaio parallelize {name}.f90 -I lib --min-work 0 -o out.f90; grep -qi 'omp parallel' out.f90"))
        .ok();
    assert_eq!(run("out.f90"), run(&format!("{name}.f90")));
    folder
}

fn parallel_loops(folder: &Folder, arguments: &str) -> usize {
    folder.verdicts(arguments).iter().filter(|verdict| *verdict == "parallel").count()
}

#[test]
fn a_compiled_module_tells_what_it_exports() {
    check("compiled");
}

#[test]
fn calls_of_blas_and_lapack_touch_only_their_extents() {
    let folder = check("numeric");
    folder.write("xerbla.f90", "subroutine xerbla(name, k)\ncharacter(*) name\ncommon /errors/ n\nn = n + k\nend");
    assert_eq!(parallel_loops(&folder, "numeric.f90 xerbla.f90"), 0);
    // DGEMV and DGETRF can end the run.
    assert_eq!(parallel_loops(&folder, "numeric.f90 --strict-stop"), parallel_loops(&folder, "numeric.f90") - 2);
}

#[test]
fn calls_of_mpi_touch_only_their_arguments_and_what_they_were_lent() {
    let folder = check("messages");
    let source = folder.read("messages.f90");
    let extended = "call mpi_init(error)\n  call mpi_op_create(fill, .true., rank, error)";
    folder.write("extended.f90", source.replace("call mpi_init(error)", extended));
    assert_eq!(parallel_loops(&folder, "extended.f90"), 0);
}

const USES_MPI: &str =
    "use mpi\ninclude 'mpif.h'\nreal a(9)\ndo i = 1, ranks + extra\na(i) = sqrt(1.0*i)\nend do\nend\n";

/// Holds a program that needs an MPI, and the wrapper bin/mpif90 of one.
fn with_wrapper() -> Folder {
    let folder = Folder::new();
    folder.write("m.f90", "module mpi\ninteger, parameter :: ranks = 4\nend").write("p.f90", USES_MPI);
    folder.write("my mpi/mpif.h", "      integer, parameter :: extra = 5\n");
    folder.write("bin/mpif90", format!("#!/bin/sh\nexec gfortran -I'{}' \"$@\"\n", folder.path("my mpi").display()));
    folder.sh("chmod +x bin/mpif90; gfortran -c -J'my mpi' m.f90").ok();
    folder
}

#[test]
fn the_compiler_is_asked_for_its_folders() {
    let folder = with_wrapper();
    folder.write("q.F90", USES_MPI.replace("include 'mpif.h'", "#include \"mpif.h\""));
    for setting in ["export FC=bin/mpif90", "unset FC; PATH=$PWD/bin:$PATH"] {
        for file in ["p.f90", "q.F90"] {
            let run = folder.sh(&format!("{setting}; telaio explain -q --format json {file}"));
            assert_eq!(run.err, "");
            assert!(run.ok().contains("\"parallel\""));
        }
    }
    folder.sh("export FC=gfortran PATH=$PWD/bin:$PATH; telaio explain p.f90").fails(1, "name its folder with -I");
}

#[test]
fn a_missing_module_gets_one_message_whose_way_out_works() {
    let folder = with_library("compiled");
    let routine = |name: &str, only: &str| {
        format!("subroutine {name}(a)\nuse base{only}\nreal a(9)\ndo k = 1, 9\na(k) = sqrt(a(k))\nend do\nend\n")
    };
    folder.write("two/a.f90", routine("one", "")).write("two/b.f90", routine("other", ""));
    let told = folder.sh("telaio explain -q two").err;
    assert_eq!(told.lines().count(), 1, "{told}");
    assert!(told.contains("name the folder of base.mod with -I"), "{told}");
    assert_eq!(folder.verdicts("two"), ["serial"; 2]);
    assert_eq!(folder.verdicts("two -I lib"), ["parallel"; 2]);
    assert_eq!(folder.verdicts("two --fflags -Jlib"), ["parallel"; 2]);
    for damage in
        ["echo '!mod$ v1'", "zcat lib/base.mod | sed \"1s/'1/'9/\" | gzip", "zcat lib/base.mod | head -20 | gzip"]
    {
        let told = folder.sh(&format!("mkdir -p bad; {damage} > bad/base.mod; telaio explain -q two -I bad")).err;
        assert!(told.lines().count() == 1 && told.contains("bad/base.mod") && told.contains("ONLY list"), "{told}");
    }
    folder.write("only.f90", routine("one", ", only: width"));
    assert_eq!(folder.verdicts("only.f90 -I bad"), ["parallel"]);
}
