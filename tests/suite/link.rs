//! `telaio link`.

use crate::support::Folder;

/// Prints the size of the zeroed static data of each program named.
const BSS: &str = "bss() { size \"$@\" | awk 'NR > 1 { print $3 }'; }";

#[test]
fn the_map_names_what_is_missing_doubled_or_at_odds() {
    let folder = Folder::new();
    folder.write("lib/scalars.f90", folder.read("examples/scalars.f90"));
    folder.write(
        "x.f90",
        "real(8) a(9)\ncommon /c/ k\ncall clear(9, a)\ncall s\nend\nsubroutine s\ncommon /c/ k, l\nend\n",
    );
    folder.sh("telaio link x.f90").fails(1, "clear is not defined");
    let map = folder.sh("telaio link x.f90 -L lib").ok();
    for expected in
        ["lib/scalars.f90:48  (library)", "takes a as real(4) and is given real(8)", "/c/ has 4 bytes", "OMP_STACKSIZE"]
    {
        assert!(map.contains(expected), "no {expected} in {map}");
    }
    folder
        .write("y.f90", "subroutine s\nend\n")
        .sh("telaio link x.f90 y.f90 -L lib")
        .fails(1, "s is defined more than once");
}

#[test]
fn an_overlaid_program_prints_the_same_in_less_static_memory() {
    let script = format!(
        "{BSS}; telaio link examples/link/stages.f90 --overlay -o small > map; grep -q 'window 1: 4.0 MB' map
         gfortran -O1 examples/link/stages.f90 -o before; gfortran -O1 -Werror small/stages.f90 -o after
         test \"$(./before)\" = \"$(./after)\"; bss before after"
    );
    let sizes: Vec<i64> = Folder::new().sh(&script).ok().lines().map(|line| line.parse().unwrap()).collect();
    assert!(sizes[0] - sizes[1] > 2_300_000, "{sizes:?}");
}

#[test]
fn a_virtual_array_may_be_four_times_the_memory_limit() {
    let script = "telaio link examples/link/stages.f90 --virtual grid -o paged > map
                  gfortran -O1 examples/link/stages.f90 -o before; gfortran -O1 paged/*.f90 -o after
                  ./before; ulimit -v 32768; ./after; ! ./before";
    let printed = Folder::new().sh(script).ok();
    let lines: Vec<&str> = printed.lines().collect();
    assert!(lines.len() == 2 && lines[0] == lines[1], "{printed}");
}

#[test]
fn an_allocatable_array_can_be_virtual_and_other_uses_are_refused_by_line() {
    let folder = Folder::new();
    folder
        .sh("telaio link examples/products.f90 --virtual c -o paged")
        .fails(1, "products.f90:22: cannot page this use of c");
    assert!(!folder.path("paged").exists());
    folder.write("x.f90", folder.read("examples/products.f90").replace("900", "70"));
    let script = "telaio link x.f90 --virtual a --virtual products:b -o paged
                  gfortran x.f90 -o before; gfortran paged/*.f90 -o after; test \"$(./before)\" = \"$(./after)\"";
    folder.sh(script).ok();
}

#[test]
fn a_package_runs_its_processes_unless_they_share_state() {
    let folder = Folder::new();
    let script = "telaio link examples/link/processes.f90 --package examples/link/processes.lisp -o task > map
                  gfortran -fopenmp task/*.f90 -o program; sh task/launch.sh ./program | sort";
    assert_eq!(folder.sh(script).ok(), "odd 50\nsum 3000000\n");
    folder.write(
        "x.f90",
        "subroutine a\ncommon /c/ tally\ntally = 1\nend\nsubroutine b\ncommon /c/ tally\nprint *, tally\nend\n",
    );
    folder
        .write("p.lisp", "(process a)\r\n(process b)\r\n")
        .sh("telaio link x.f90 --package p.lisp -o t")
        .fails(1, "both use tally");
    folder
        .write("p.lisp", "(process a)\n(process b :stack)")
        .sh("telaio link x.f90 --package p.lisp -o t")
        .fails(1, "p.lisp:2");
}
