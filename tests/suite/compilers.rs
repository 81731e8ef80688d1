//! The table of compiler faults, with gfortran alone. scripts/check-compilers tries the other compilers.

use std::fs;

use crate::support::{Folder, project};

struct Fault {
    name: String,
    remedy: String,
}

impl Fault {
    fn program(&self) -> String {
        format!("{}.f90", self.name.replace('-', "_"))
    }
}

/// The program NAME of FOLDER as arguments for telaio, with the flags that its first line may ask for.
fn with_flags(folder: &Folder, name: &str) -> String {
    match folder.read(name).lines().next().unwrap().strip_prefix("! flags: ") {
        Some(flags) => format!("--fflags {flags} {name}"),
        None => name.to_owned(),
    }
}

/// The faults, and a folder that holds their programs.
fn faults() -> (Folder, Vec<Fault>) {
    let folder = Folder::new();
    for entry in fs::read_dir(project("tests/cases/compilers")).unwrap().flatten() {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    let lisp = r#"(use-internal +compiler-faults+ compiler-fault-name compiler-fault-remedy)
                  (dolist (f +compiler-faults+) (println (compiler-fault-name f) " " (compiler-fault-remedy f)))"#;
    let listed = folder.write("list.lisp", lisp).sh("telaio run list.lisp").ok();
    let words = listed.lines().map(|line| line.split_once(' ').unwrap());
    let faults = words.map(|(name, remedy)| Fault { name: name.into(), remedy: remedy.into() }).collect();
    (folder, faults)
}

#[test]
fn each_fault_has_a_program_and_a_row_in_the_manual() {
    let (_, faults) = faults();
    let manual = fs::read_to_string(project("docs/compilers.md")).unwrap();
    for fault in &faults {
        assert!(project("tests/cases/compilers").join(fault.program()).exists(), "{} has no program", fault.name);
        assert!(manual.contains(&format!("| `{}` |", fault.name)), "{} is not in docs/compilers.md", fault.name);
    }
    assert_eq!(fs::read_dir(project("tests/cases/compilers")).unwrap().count(), faults.len());
}

#[test]
fn each_program_meets_its_fault() {
    let (folder, faults) = faults();
    for fault in faults.iter().filter(|fault| fault.remedy != "avoided") {
        let others = format!("(remove (lambda (f) (eq? (compiler-fault-name f) '{})) +compiler-faults+)", fault.name);
        folder.write(
            "forget.lisp",
            format!("(use-internal +compiler-faults+ compiler-fault-name) (set! +compiler-faults+ {others})"),
        );
        // A copy on the heap would take the place of some of the clauses that compilers get wrong.
        let program = with_flags(&folder, &fault.program());
        let command = format!("telaio parallelize --min-work 0 --disable unblock {program}");
        let run = |options| folder.sh(&format!("{command} {options} 2>&1")).ok();
        assert_ne!(run(""), run("--script forget.lisp"), "{}", fault.name);
    }
}

#[test]
fn large_equivalenced_arrays_get_the_warning_that_common_ones_do() {
    let folder = Folder::new();
    let report = |rows: usize, storage: &str| {
        let program = format!(
            "program overlay
  real(8), save :: a({rows}, 950), flat({rows}*950)
  {storage}
  do j = 1, 950
    do i = 1, {rows}
      a(i, j) = i + j
    end do
  end do
  print *, a(1, 2)
end program
"
        );
        let report = folder.write("overlay.f90", program).sh("telaio parallelize overlay.f90 2>&1").ok();
        assert!(report.contains("!$omp parallel do"), "{report}");
        report
    };
    let large = report(950, "equivalence (a, flat)");
    assert!(large.contains("MB of each thread's stack at -O0 for the COMMON or EQUIVALENCE arrays"), "{large}");
    assert!(!report(500, "equivalence (a, flat)").contains("thread's stack"));
    assert!(!report(950, "").contains("thread's stack"));
}

#[test]
fn pipelines_have_no_ordered_directive() {
    let (folder, _) = faults();
    for program in ["no_doacross.f90", "deprecated_depend.f90"] {
        let output = folder.sh(&format!("telaio parallelize --disable fusion {program}")).ok();
        assert!(output.contains("pipelined") && !output.contains("ordered") && !output.contains("depend("), "{output}");
    }
}

#[test]
fn the_loops_get_their_verdicts_and_a_second_run_changes_nothing() {
    let (folder, faults) = faults();
    for name in faults.iter().map(Fault::program) {
        let loops = folder.loops(&with_flags(&folder, &name));
        for (index, line) in folder.read(&name).lines().enumerate() {
            if let Some(verdict) = line.trim().strip_prefix("! expect: ") {
                let entry = loops.iter().find(|entry| entry["line"] == index + 2).unwrap();
                assert_eq!(entry["verdict"], verdict, "{name}:{}", index + 2);
            }
        }
        let parallelize = "telaio parallelize --min-work 0";
        folder.sh(&format!("{parallelize} {name} -o once/; {parallelize} once/{name} | cmp - once/{name}")).ok();
    }
}

#[test]
fn gfortran_gets_every_program_right() {
    let (folder, faults) = faults();
    let programs: Vec<String> = faults.iter().map(Fault::program).collect();
    let script = project("scripts/check-compilers");
    let report = folder.sh(&format!("PROGRAMS='{}' '{}' gfortran", programs.join(" "), script.display())).ok();
    assert_eq!(report, format!("{} programs, 1 compilers, 0 failures\n", faults.len()));
}

#[test]
fn threads_share_no_variable_that_gfortran_adds() {
    let folder = Folder::new();
    let races = project("tests/races").display().to_string();
    folder.write("careless.lisp", "(set! *compilers* nil)").sh(&format!("gcc -O1 -c '{races}/races.c'")).ok();
    let expected = folder.sh(&format!("gfortran '{races}/constructs.f90' -o plain; ./plain")).ok();
    let run = |flags: &str, options: &str| {
        folder.sh(&format!(
            "telaio parallelize -q --phases thread --min-work 0 --fflags '{flags}' {options} '{races}/constructs.f90' -o .
             gfortran -w -g -fopenmp -fsanitize=thread -ffrontend-optimize {flags} -c constructs.f90
             gfortran constructs.o races.o -Wl,--wrap=_gfortran_st_flush -o watched
             ./watched"
        ))
    };
    assert_eq!(run("-fautomatic", "").ok(), expected);
    assert!(folder.read("constructs.f90").matches("!$omp parallel").count() >= 14);
    assert_eq!(run("-fno-automatic", "").ok(), expected);
    assert!(run("-fautomatic", "--script careless.lisp").err.contains("race in phase"));
}

#[test]
fn strict_floating_point_keeps_the_bits_of_elementary_functions() {
    let folder = Folder::new();
    let program = "module waves
contains
  real(8) function wave(x)
    real(8), intent(in) :: x
    wave = cos(x)
  end function
end module
program bits
  use waves
  integer, parameter :: n = 50000
  real(8), save :: a(n), b(n), c(n), d(n)
  do i = 1, n
    a(i) = sin(dble(i))
  end do
  do i = 1, n
    b(i) = wave(dble(i))
  end do
  do i = 1, n
    c(i) = dble(i)**0.3d0
  end do
  do i = 1, n
    d(i) = sqrt(dble(i))**3
  end do
  print *, iparity(transfer([a, b, c, d], [0_8]))
end program
";
    let loops = folder.write("bits.f90", program).loops("--strict-fp --min-work 0 bits.f90");
    let threaded: Vec<bool> = loops.iter().map(|entry| entry["threaded"] == true).collect();
    assert_eq!(threaded, [false, false, false, true]);
    folder.sh("telaio verify --strict-fp --min-work 0 --threads 3 --fflags '-O2 -ffp-contract=off' bits.f90").ok();
    folder.sh("telaio verify --strict-fp --min-work 0 --threads 3 bits.f90").ok();
}
