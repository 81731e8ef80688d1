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
    folder.write("x.f90", "real, allocatable :: c(:)\nallocate(c(9))\nc = 1\nprint *, c\nend\n");
    folder.sh("telaio link x.f90 --virtual c -o paged").fails(1, "x.f90:4: cannot page this use of c");
    assert!(!folder.path("paged").exists());
    folder.write("x.f90", folder.read("examples/products.f90").replace("900", "70"));
    let script = "telaio link x.f90 --virtual a --virtual products:b -o paged
                  gfortran x.f90 -o before; gfortran paged/*.f90 -o after; test \"$(./before)\" = \"$(./after)\"";
    folder.sh(script).ok();
}

#[test]
fn a_virtual_array_keeps_its_values_however_it_is_declared() {
    let long = "a_name_that_is_nearly_as_long_as_the_standard_allows_one_to_be";
    let long_names = format!("program {long}\nreal {0}(9)\n{0}(1) = 1\nprint *, {0}(1)\nend\n", &long[2..]);
    for (arrays, text) in [
        ("a", "real a(9)\na(1) = 1\nprint *, a(1)\nend\n"),
        ("a", "type t\nreal a(3)\nend type\nreal a(9)\ntype(t) x\nx%a = 1\na(5) = 2\nprint *, x, a(5)\nend\n"),
        ("a", "real a, beta(3)\ndimension a(9)\nbeta = 1\na(5) = 2\nprint *, beta, a(5)\nend\n"),
        ("a --virtual k", "integer, dimension(9) :: a, k, c\nc = 1\nk(1) = 4\na(k(1)) = 2\nprint *, c, a(k(1))\nend\n"),
        ("m:a", "module m\nreal a(9)\nend\nuse m, only: a, b => a\na(1) = 1\nb(2) = 2\nprint *, a(2), b(1)\nend\n"),
        (
            "a",
            "real, allocatable :: a(:)\nallocate(a(2_8**32:2_8**32 + 1))\na(2_8**32) = 3\nprint *, a(2_8**32)\nend\n",
        ),
        (
            "a",
            "implicit none (type, external)\nreal, allocatable :: a(:)\nallocate(a(9))\na(1) = 2\nprint *, a(1)\nend\n",
        ),
        (&long[2..], long_names.as_str()),
    ] {
        let script = format!(
            "cat x.f90; telaio link x.f90 --virtual {arrays} -o paged
             gfortran x.f90 -o before; gfortran paged/*.f90 -o after; test \"$(./before)\" = \"$(./after)\""
        );
        Folder::new().write("x.f90", text).sh(&script).ok();
    }
}

#[test]
fn array_statements_on_a_virtual_array_become_loops() {
    let script = "telaio link tests/lisp/paged.f90 --virtual a --virtual u --virtual v --virtual w -o paged > map
                  gfortran tests/lisp/paged.f90 -o before; gfortran -fcheck=bounds paged/*.f90 -o after; ./before; echo @; ./after";
    let printed = Folder::new().sh(script).ok();
    let (before, after) = printed.split_once("@\n").unwrap();
    assert_eq!(before, after);
    let large = "real(8), allocatable :: a(:,:)\nallocate(a(3000,3000), source=1d0)\na(:,2) = 2*a(:,1)
                 where (a > 1) a = a + 1\ns = sum(a)\nprint *, nint(s)\nend\n";
    let script = "telaio link x.f90 --virtual a -o paged > map; gfortran -O1 paged/*.f90; ulimit -v 32768; ./a.out";
    assert_eq!(Folder::new().write("x.f90", large).sh(script).ok().trim(), "9006000");
}

#[test]
fn an_array_that_is_needed_in_memory_is_not_made_virtual() {
    let folder = Folder::new();
    for (message, text) in [
        ("x.f90:2: cannot page", "real a(9)\ninteger, parameter :: n = size(a)\nend\n"),
        ("x.f90:3: cannot page", "real a(9)\ntype t\nreal c(size(a))\nend type\nend\n"),
        ("x.f90:5: cannot page", "real a(9)\ncall s\ncontains\nsubroutine s\nreal w(int(a(1)))\nend\nend\n"),
        ("x.f90:5: cannot page", "module m\nreal a(9)\nend\nuse m, b => a\ninteger :: n = size(b)\nend\n"),
        ("x.f90:2: cannot page", "complex a(9)\na(1)%re = 5\nend\n"),
        ("x.f90:2: cannot page", "real a(9)\ncall s(a(1))\nend\nsubroutine s(x)\nreal, intent(out) :: x\nend\n"),
        ("x.f90:2: cannot page", "real a(9)\ncall s(a(1))\nend\nsubroutine s(x)\nreal x(*)\nend\n"),
        ("the result of a function", "function a()\nreal a(9)\na(1) = 1\nend\n"),
        (
            "parallel region",
            "real a(9)\n!$omp parallel\ncall s\n!$omp end parallel\ncontains\nsubroutine s\na(1) = 1\nend\nend\n",
        ),
    ] {
        folder.write("x.f90", text).sh("telaio link x.f90 --virtual a -o paged").fails(1, message);
    }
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

#[test]
fn processes_may_share_no_unit_no_file_and_no_allocation() {
    let folder = Folder::new();
    folder.write("p.lisp", "(process a)\n(process b)\n");
    let link = |a: &str, b: &str| {
        let processes = format!("subroutine a\n{a}\nend\nsubroutine b\n{b}\nend\n");
        let text = format!("module m\nreal, allocatable :: h(:)\ncontains\n{processes}end\n");
        folder.write("x.f90", text).sh("telaio link x.f90 --package p.lisp -o task")
    };
    for (a, b, message) in [
        ("write (10, *) 1", "rewind 10", "both may use unit 10"),
        ("write (n, *) 1", "write (11, *) 1", "both may use unit 11"),
        ("read *, x", "read (5, *) x", "both may use unit 5"),
        ("close (6)", "print *, 1", "both may use unit 6"),
        ("close (n)", "print *, 1", "both may use unit 6"),
        ("open (10, file='fort.11')", "write (11, *) 1", "both may use unit 11"),
        ("open (10, file='f')", "open (11, file='./f')", "both may use file f"),
        ("allocate (h(3))", "print *, allocated(h)", "both use h"),
        ("print *, size(h)", "h = [1, 2]", "both use h"),
    ] {
        link(a, b).fails(1, message);
    }
    for (a, b) in [
        ("write (10, *) 1; print *, 1", "write (11, *) 1; write (6, *) 1"),
        ("open (newunit=k, file='f'); write (k, *) 1", "open (newunit=k, file='g'); close (k)"),
        ("print *, allocated(h)", "print *, allocated(h)"),
    ] {
        link(a, b).ok();
    }
}
