//! `--comments-only`.

use std::fs;

use crate::support::{Folder, project};

/// Check the output for NAME in FOLDER, and return the lines that it adds.
fn added_lines(folder: &Folder, name: &str, options: &str) -> String {
    let options = format!("--comments-only {options}");
    let output = folder.sh(&format!("telaio parallelize {options} {name} -o once/; cat once/{name}")).bytes;
    let (added, kept): (Vec<&[u8]>, Vec<&[u8]>) =
        output.split_inclusive(|&byte| byte == b'\n').partition(|line| line.trim_ascii_start().starts_with(b"!$"));
    assert!(kept.concat() == fs::read(folder.path(name)).unwrap(), "{}", String::from_utf8_lossy(&output));
    folder
        .sh(&format!(
            "telaio parallelize {options} once/{name} | cmp - once/{name}
             ulimit -s 8192; telaio verify {options} --fflags '-O0 -w' --threads 3 {name}"
        ))
        .ok();
    String::from_utf8_lossy(&added.concat()).into_owned()
}

const MIXED: &str = "\
program mixed
  implicit none
  integer, parameter :: n = 400
  real(8) :: a(n,n), b(n,n), total, best
  integer :: i, j, k, m, at
  a = 1
  do i = 1, n
    do j = 1, n
      b(i,j) = sqrt(a(i,j) + i*j)
    end do
  end do
  total = 0; do j = 1, n
    do i = 1, n; total = total + exp(-b(i,j)); end do
  end do
  best = 0
  do j = 1, n*n
    if (sin(1d0*j) > best) then
      best = sin(1d0*j)
      at = j
    end if
  end do
  if (at > 0) go to 10
  a = 2
10 do j = 1, n
    a(:,j) = exp(-b(:,j))
  end do
  do k = 1, n
    b(:,k) = cos(a(:,k))
  end do
  m = command_argument_count() + 1
  call scale(a, n*n/m, m)
  print *, total, at, k, a(2,3), b(3,2)
end program

subroutine scale(x, n, inc)
  integer :: n, inc, i
  real(8) :: x(*)
  do i = 1, n
    x(i*inc) = exp(x(i*inc))
  end do
  do i = 1, n
    x(i) = exp(-x(i))
  end do
end subroutine
";

#[test]
fn what_needs_a_statement_is_left_and_says_why() {
    let folder = Folder::new();
    folder.write("mixed.f90", format!("\u{feff}{MIXED}").replace('\n', "\r\n"));
    let added = added_lines(&folder, "mixed.f90", "");
    assert!(added.matches("parallel do").count() == 2 && added.contains(" if(parallel:n >= "), "{added}");
    let loops = folder.loops("--comments-only mixed.f90");
    let actions = |line: u32| loops.iter().find(|entry| entry["line"] == line).unwrap()["actions"].to_string();
    for (line, need) in
        [(12, "one of its lines"), (16, "a new statement"), (24, "one of its lines"), (27, "last value")]
    {
        assert!(actions(line).contains("--comments-only") && actions(line).contains(need), "{}", actions(line));
    }
    assert_eq!(folder.verdicts("--comments-only mixed.f90"), folder.verdicts("mixed.f90"));
}

const LARGE: &str = "      PROGRAM LARGE
      CALL FILL
      END
      SUBROUTINE FILL
      DOUBLE PRECISION WORK(2000000)
      DO 10 I = 1, 2000000
   10 WORK(I) = SQRT(DBLE(I))
      PRINT *, WORK(77)
      END
";

#[test]
fn large_locals_stay_off_the_stack_or_nothing_is_changed() {
    let folder = Folder::new();
    let added = added_lines(folder.write("large.f", LARGE), "large.f", "");
    assert!(added.contains("!$    SAVE WORK") && added.contains("PARALLEL DO"), "{added}");
    // No line can go between the declarations and the first statement.
    let crowded = LARGE.replace("WORK(2000000)\n", "WORK(2000000); K = 0\n");
    let reversing = LARGE.replace("      PRINT", "      WORK = WORK(2000000:1:-1)\n      PRINT");
    for source in [crowded, reversing] {
        let finished = folder.write("large.f", &source).sh("telaio parallelize --comments-only large.f");
        assert!(finished.err.contains("nothing is changed"), "{}", finished.err);
        assert_eq!(finished.ok(), source);
    }
}

#[test]
fn hidden_work_space_becomes_threadprivate() {
    let source = "\
program hidden
  real(8) :: a(300,300)
  do j = 1, 300
    call column(a(:,j), j)
  end do
  print *, sum(a)
end program
subroutine column(x, j)
  real(8) :: x(300), w(300)
  common /work/ w
  do i = 1, 300
    w(i) = sin(1d0*i*j)
  end do
  x = w(300:1:-1)
end subroutine
";
    let added = added_lines(Folder::new().write("hidden.f90", source), "hidden.f90", "");
    assert!(added.contains("threadprivate(/work/)") && added.contains("parallel do"), "{added}");
}

#[test]
fn a_loop_that_may_be_short_and_run_often_waits_for_a_profile() {
    let folder = Folder::new();
    for name in ["fields.f90", "fields-version-1.json"] {
        folder.write(name, fs::read(project("tests/profiles").join(name)).unwrap());
    }
    let loops = folder.loops("--comments-only fields.f90 --unit nudge");
    assert!(loops[0]["actions"].to_string().contains("may be short"), "{}", loops[0]);
    let guided = folder.loops("--comments-only fields.f90 --unit react --use-profile fields-version-1.json");
    assert_eq!([&guided[0]["threaded"], &guided[1]["threaded"]], [false, true]);
}

#[test]
fn phases_that_change_statements_are_refused() {
    let folder = Folder::new();
    let command =
        |options: &str| folder.sh(&format!("telaio parallelize examples/totals.f90 --comments-only {options}"));
    command("--enable restructure").fails(2, "--comments-only forbids");
    folder.write("cut.lisp", "(defphase cut (unit) \"Cut.\" (unit-with unit :body (butlast (unit-body unit))))");
    let finished = command("--script cut.lisp");
    assert_eq!(finished.out, folder.read("examples/totals.f90"));
    finished.fails(1, "changed more than comments");
}
