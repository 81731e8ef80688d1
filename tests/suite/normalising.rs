//! The steps to a normal form that whole programs need: that each is taken, gives the same results at small and
//! awkward sizes, and is not taken where it would be wrong.

use crate::planner::driven;
use crate::support::Folder;

const SMALL: &str = "--min-work 0 --script small.lisp";
const INNER: &str = "do j = 2, m - 1; do i = 2, n - 1";
const END: &str = "end do; end do";
const MEAN: &str = "aint((a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1))/4)";

fn step() -> String {
    format!("{INNER}; b(i, j) = {MEAN}; {END}; {INNER}; a(i, j) = b(i, j); {END}")
}

/// What telaio makes of FILE under OPTIONS. It must print what FILE does, on three threads and with bounds checked.
#[track_caller]
fn checked(folder: &Folder, options: &str, file: &str) -> String {
    let written = folder.sh(&format!("telaio parallelize {options} {file} -o new.f90 && cat new.f90")).ok();
    let printed =
        |source| folder.sh(&format!("gfortran -w -fopenmp -fcheck=bounds {source} && OMP_NUM_THREADS=3 ./a.out")).ok();
    assert!(printed(file) == printed("new.f90"), "the results differ for\n{written}");
    written
}

/// Require that what telaio makes of NEST under OPTIONS is right, and holds MARKS.
#[track_caller]
fn check_with(options: &str, nest: &str, marks: &[&str]) -> String {
    let written = checked(&driven(nest), options, "nest.f90");
    for mark in marks {
        assert!(written.contains(mark), "no {mark:?} in\n{written}");
    }
    written
}

/// Require that what telaio makes of NEST holds none of MARKS.
#[track_caller]
fn check_without(nest: &str, marks: &[&str]) {
    let written = driven(nest).sh(&format!("telaio parallelize {SMALL} nest.f90")).ok();
    assert!(!marks.iter().any(|mark| written.contains(mark)), "{written}");
}

const RECORDS: &str = "
module plates
  implicit none
  real(8) :: source = 1
  type plate
    integer :: nx, ny
    real(8) :: moved = 0
    real(8), allocatable :: old(:), new(:)
  contains
    procedure :: sweep, commit
    procedure, pass(self) :: at
  end type
contains
  integer function at(i, j, self)
    class(plate), intent(in) :: self
    integer, intent(in) :: i, j
    at = i + j*self%nx
  end function
  subroutine sweep(self)
    class(plate), intent(inout) :: self
    integer :: i, j, k
    associate (u => self%old)
      do j = 1, self%ny - 2
        do i = 1, self%nx - 2
          k = self%at(i, j)
          self%new(k) = aint((u(k-1) + u(k+1) + u(k-self%nx) + u(k+self%nx))/4) + source
          self%moved = self%moved + abs(self%new(k) - u(k))
        end do
      end do
    end associate
  end subroutine
  subroutine commit(self)
    class(plate), intent(inout) :: self
    integer :: j
    do j = 1, self%ny - 2
      self%old(j*self%nx+1:j*self%nx+self%nx-2) = self%new(j*self%nx+1:j*self%nx+self%nx-2)
    end do
  end subroutine
end module
program main
  use plates
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 3, 17, 38]
  type(plate) :: p
  integer :: n, m, k
  !$telaio serial
  do n = 1, size(sizes)
    !$telaio serial
    do m = 1, size(sizes)
      p = plate(sizes(n), sizes(m))
      allocate (p%old(0:p%nx*p%ny-1), p%new(0:p%nx*p%ny-1))
      p%old(:) = [(mod(7*k, 23), k = 1, size(p%old))]
      call march(p, mod(n + 3*m, 11))
      print *, p%moved, sum(p%old**2)
    end do
  end do
contains
  subroutine march(p, steps)
    type(plate), intent(inout) :: p
    integer, intent(in) :: steps
    integer :: left
    left = steps
    do while (left > 0)
      call p%sweep()
      call p%commit()
      left = left - 1
    end do
  end subroutine
end program
";

#[test]
fn bindings_are_written_out_unless_their_components_are_private_or_they_are_overridden() {
    let folder = driven("");
    folder.write("p.f90", RECORDS);
    let pipelined =
        |folder: &Folder| folder.sh(&format!("telaio parallelize {SMALL} p.f90")).ok().contains("pipelined");
    assert!(checked(&folder, SMALL, "p.f90").contains("pipelined"));

    folder.write("p.f90", RECORDS.replace("real(8) :: moved", "real(8), private :: moved").replace("p%moved, ", ""));
    assert!(!pipelined(&folder));
    let extension = "end type\n type, extends(plate) :: idle\n contains\n procedure :: commit => keep\n end type
        contains\n subroutine keep(self)\n class(idle), intent(inout) :: self\n end subroutine";
    let overridden = RECORDS.replace("end type\ncontains", extension).replace("type(plate), in", "class(plate), in");
    folder.write("p.f90", overridden);
    assert!(!pipelined(&folder));
}

const SOLVES: &str = "do i = 1, n; y(1) = a(i, 1);
    do j = 2, m; y(j) = aint((a(i, j) + y(j-1))/2); end do;
    do j = m, 2, -1; b(i, j) = y(j) + aint(b(i, j-1)/2); end do; end do";

#[test]
fn a_work_array_that_is_needed_afterwards_gets_its_values_from_the_last_iteration() {
    check_with(SMALL, &format!("if (m == 0) return; {SOLVES}"), &["y_own", "i innermost"]);
    check_without(&SOLVES.replace("2, m;", "2, min(m, n - i);"), &["y_own"]);
    check_without(&SOLVES.replace("y(1) = a(i, 1)", "y(1) = y(2)"), &["y_own"]);
}

#[test]
fn partial_sums_carried_scalars_and_loops_under_their_own_tests_leave_a_recurrence_its_plan() {
    let nest = "real(8) :: left, row; s = 0; if (n == 0) return; do step = 1, steps; do j = 2, m - 1;
        row = 0; left = a(1, j);
        do i = 2, n - 1; left = aint((left + a(i+1, j) + a(i, j-1) + a(i, j+1))/4); a(i, j) = left; row = row + left;
        end do; s = s + row; end do; end do; x = s";
    check_with(SMALL, nest, &["step pipelined", "j jammed"]);
    check_without(&nest.replace("left = a(1, j)", "left = a(2, j)"), &["a(i-1,j)", "jammed"]);
    check_without(&nest.replace("s = s + row", "s = s + row; y(j) = row"), &["s = s + left", "s = s + a"]);
    let nest = "do step = 1, steps; do j = 2, m - 1; i = 2; do while (i < n);
        a(i, j) = aint((a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1))/4); i = i + 1; end do; end do; end do";
    check_with(SMALL, nest, &["step pipelined", "j jammed"]);
}

#[test]
fn the_ends_of_rows_go_apart() {
    let nests = "do j = 1, m; do i = 1, n; k = i + 1; if (k > n) k = 1;
          b(i, j) = a(k, j) + 2*a(modulo(i - 3, n) + 1, j) + 3*a(max(i - 1, 1), j) + merge(i, 7, i == n);
        end do; end do;
        do j = 1, m; do i = 1, n; if (i == 1 .or. j == m .or. .not. i < n) then; c(i, j) = 1; else;
          c(i, j) = b(i - 1, j) + b(i + 1, j + 1); end if; end do; end do";
    check_with("--min-work 0", nests, &["do i = 3, n - 2", "do i = 2, n - 1"]);
}

#[test]
fn an_exit_is_a_bound_and_a_diagonal_has_an_iteration_of_its_own() {
    let nests = "do j = 1, n; do i = 1, n; if (i > j) exit;
          do k = 1, m; c(i, j) = c(i, j) + b(i, k)*b(j, k); end do; end do; end do;
        do j = 1, n; do i = j, n; s = a(i, j); do k = 1, j - 1; s = s - a(i, k)*a(j, k); end do;
          if (i == j) then; a(j, j) = 1 + mod(s, 2d0); else; a(i, j) = mod(s*a(j, j), 5d0); end if; end do; end do";
    check_with(SMALL, nests, &["k jammed", "steps in blocks"]);
}

#[test]
fn clocks_sources_receivers_and_output_leave_a_time_loop_its_pipeline() {
    let step = step();
    let counted = format!(
        "if (min(n, m) < 2) return; s = 0; do step = 1, 3*steps; k = mod(step, 5); {step}; a(2, 2) = a(2, 2) + k;
        do i = 1, n; a(i, 1) = a(i, 2); a(i, m) = a(i, m - 1) + 1; end do;
        s = s + a(1, 2); if (mod(step, 17) == 0) then; y(1) = y(1) + sum(a) + k; if (y(1) > 9999) exit; end if; end do;
        x = s + step"
    );
    check_with(SMALL, &counted, &["epoch_step pipelined", "k_by_step", "reduction(+:s)"]);
    let timed = format!(
        "real(8) :: time, dt; time = 0; dt = 0.5; do; if (time >= steps) exit; time = time + dt; {step};
        if (time > top) then; c = c + a; dt = 2*dt; end if; end do; x = time + dt"
    );
    check_with(SMALL, &timed, &["epoch_step pipelined", "epoch_steps >= 16"]);
}

#[test]
fn steps_are_not_counted_ahead_of_what_they_depend_on() {
    let step = step();
    for nest in [
        format!("s = 0; do while (s < 9); {step}; s = s + a(2, 2); end do"),
        format!("do step = 1, steps; {step}; if (a(2, 2) > 9) print *, step; end do"),
        format!("do step = 1, steps; {step}; if (x(1) > step) cycle; s = step; end do; x = s"),
        format!(
            "s = 0; do while (s < 9); s = s + 1; {step}; call add; end do; contains; subroutine add; a(2, 2) = s; end"
        ),
    ] {
        check_without(&nest, &["epoch"]);
    }
}

#[test]
fn sweeps_are_fused_in_any_spelling() {
    let nest = format!(
        "real(8) :: f(top, top); do step = 1, steps;
          do j = 1, m; if (j == 1 .or. j == m) cycle; call smooth(j); end do;
          do j = 2, m - 1; a(2:n-1, j) = f(2:n-1, j); end do;
          if (sum(a) > 99999) exit; end do;
        contains; subroutine smooth(j); integer :: i, j; do i = 2, n - 1; f(i, j) = {MEAN}; end do; end subroutine"
    );
    check_with("--min-work 0", &nest, &["2 sweeps fused row by row in bands"]);
}

const PRODUCT: &str = "do j = 1, n; do k = 1, m; if (b(k, j) == 0) cycle;
    do i = 1, n; c(i, j) = c(i, j) + a(i, k)*b(k, j) + 1; end do; end do; end do";

#[test]
fn a_test_that_only_spares_work_gives_way_to_a_scan() {
    check_with(SMALL, &format!("if (mod(steps, 2) == 0) b = b + 1; {PRODUCT}"), &["always_passes", "j jammed"]);
    check_without(&PRODUCT.replace("+ 1;", "; b(i, k) = 0;"), &["always_passes"]);
    check_without(&PRODUCT.replace("if (b", "if (k > steps) cycle; if (x(k) > 3) cycle; if (b"), &["b(k_scan"]);
}

#[test]
fn a_plan_minds_what_the_other_branch_did_or_will_read() {
    let scanned = "s = 1; x = x + 1; do step = 1, 2; do j = 1, n; do k = 1, m; if (x(k) /= 0) s = x(k);
        do i = 1, n; c(i, j) = c(i, j) + a(i, k)*s*b(k, j); end do; end do; end do; x = 0; end do";
    check_with("--min-work 0", scanned, &[]);
    let reallocated = "real(8), allocatable :: v(:); allocate (v(20)); do step = 1, 2;
        do j = 1, m; v = b(:, j); call solve(top, v); b(:, j) = v; end do; end do;
        contains; subroutine solve(n, r); integer :: n, i, k; real(8) :: r(n);
        do k = 1, n - 1; do i = k + 1, n; r(i) = r(i) - a(i, k)*r(k)/4096; end do; end do; end subroutine";
    check_with(SMALL, reallocated, &[]);
}

#[test]
fn blocks_statement_functions_and_components_are_only_names() {
    let nests = "type star; real(8) :: at(3), mass; end type; type(star) :: p(top), own; real(8) :: d(3), term;
        term(i, k) = a(i, k) - x(i);
        do i = 1, top; p(i) = star([x(i), y(i), 1d0], a(i, 1)); end do;
        do j = 1, n; do i = 1, n; block; real(8) :: total; total = 0; own%mass = y(j);
          do k = 1, m; total = total + term(i, k)*term(j, k)*own%mass; end do; c(i, j) = total;
        end block; end do; end do;
        do i = 1, n; s = 0; j = 0; do while (j < m); j = j + 1; if (j == i) cycle;
          d = p(j)%at - p(i)%at; s = s + p(j)%mass*sum(d*d); end do; x(i) = s; end do";
    check_with("--min-work 0", nests, &["i innermost", "k jammed", "j split at its test"]);
}

#[test]
fn pointer_components_have_their_plan_where_they_are_apart() {
    let nest = "type grid; real(8), pointer :: old(:, :), new(:, :); end type; type(grid), save :: g;
        allocate (g%old(top, top), g%new(top, top)); g%old = a; g%new = b; if (mod(steps, 3) == 0) call join;
        do step = 1, steps; do j = 2, m - 1; do i = 2, n - 1; g%new(i, j) = aint((g%old(i-1, j-1) + g%old(i+1, j+1))/2);
          end do; end do; g%old(2:n-1, 2:m-1) = g%new(2:n-1, 2:m-1); end do; a = g%old;
        contains; subroutine join; g%new => g%old; end subroutine";
    check_with(SMALL, nest, &["g_old => g%old", "if (apart)", "step pipelined"]);
}

#[test]
fn one_index_over_a_matrix_short_extents_and_steps_that_take_turns() {
    let back = MEAN.replace("a(i", "b(i");
    let nests = format!(
        "real(8), allocatable :: r(:, :); real(8) :: d(3); allocate (r(3, top)); r = 2; r(2, :) = x;
        do k = 1, n*m; j = (k - 1)/n + 1; i = mod(k - 1, n) + 1; s = 0;
          do step = 1, top; s = s + a(i, step)*b(step, j); end do; c(i, j) = s + k; end do;
        do i = 1, n; s = 0; do j = 1, m; if (j == i) cycle;
          d = r(:, j) - r(:, i); s = s + sum(d*d); end do; y(i) = s; end do;
        do step = 1, steps; if (mod(step, 2) == 0) then; {INNER}; b(i, j) = {MEAN}; {END};
          else; {INNER}; a(i, j) = {back}; {END}; end if; end do"
    );
    check_with(SMALL, &nests, &["k_row innermost", "j split at its test", "step pipelined"]);
}

#[test]
fn a_test_around_an_exponential_leaves_the_vector_loop_if_it_is_the_same_all_along_it() {
    let nest = "do i = 1, n; s = 0; do k = 1, m; s = s + term(y(k) - 2, x(i)); end do; a(i, 1) = s; end do;
        contains; real(8) function term(p, q); real(8) :: p, q, u; term = 1; if (p <= 0) return;
          u = exp(p)*log(p + 2)/sqrt(p)*cos(p); term = aint(u*exp(-q)); end function";
    let written = check_with("--min-work 0", nest, &["i innermost"]);
    let (_, vector_loop) = written.split_once("if (p_term > 0)").or(written.split_once("p_term <= 0")).expect(&written);
    assert!(vector_loop.lines().take(4).any(|line| line.contains("do i = i_strip")), "{written}");
}

/// A program that solves for each row of a grid, with CHECK at each pivot. With an argument, one pivot is zero.
fn solver(check: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "checks.f90",
        format!(
            "module rows
contains
  subroutine solve(d, x, n)
    real(8) :: d(:), x(:), pivot
    do j = 2, n
      pivot = d(j)
      {check}
      x(j) = aint(x(j) + x(j-1)/pivot)
    end do
  end subroutine
  subroutine sweep(d, x, m, n)
    real(8) :: d(m, n), x(m, n)
    do i = 1, m
      call solve(d(i, :), x(i, :), n)
    end do
  end subroutine
end module
use rows
real(8), allocatable :: d(:, :), x(:, :)
m = 301 + command_argument_count(); n = m - 90
allocate (d(m, n), x(m, n))
d = 2; x = 9; x(:, 1) = [(i, i = 1, m)]
if (command_argument_count() > 0) d(77, 41) = 0
call sweep(d, x, m, n)
print *, sum(x)
end
"
        ),
    );
    folder
}

#[test]
fn a_check_that_stops_is_made_after_its_nest() {
    for (check, said) in [("stop 'singular'", "STOP singular\n"), ("error stop 7", "ERROR STOP 7\n7\n")] {
        let folder = solver(&format!("if (pivot == 0) {check}"));
        let written = checked(&folder, "", "checks.f90");
        assert!(written.contains("i innermost") && written.contains("failures = 0"), "{written}");
        assert_eq!(folder.sh("(./a.out fail 2>&1 || echo $?) | grep -E '^(STOP|ERROR|[0-9 ])'").ok(), said);
        assert_eq!(folder.sh("telaio parallelize new.f90").ok(), written);
    }
}

#[test]
fn a_check_stays_where_running_on_could_be_seen() {
    for (options, check) in [
        ("--strict-stop", "if (pivot == 0) error stop"),
        ("--strict-fp", "if (pivot == 0) error stop"),
        ("", "if (pivot == 0) stop 'zero'; if (x(j-1) > 1d300) stop 'large'"),
        ("", "if (pivot == 0) stop 'zero'; x(j) = x(j) + 8/int(pivot)"),
        ("", "if (pivot == 0) stop 'zero'; x(j) = x(j) + d(int(pivot))"),
        ("", "if (pivot == 0) stop j"),
        ("", "if (n < 2) stop 'rank'; x(j) = x(j) + sum(spread([pivot], n, 2))"),
        ("", "if (n < 2) stop 'count'; x(j) = x(j) + len_trim(repeat('a', n - 2))"),
        ("", "do k = 1, 2000000000; pivot = 2*pivot; if (pivot > 1d9) stop 'diverges'; end do"),
    ] {
        let written = solver(check).sh(&format!("telaio parallelize {options} checks.f90")).ok();
        assert!(!written.contains("failures = 0"), "{written}");
    }
}

#[test]
fn a_stop_that_may_end_a_list_is_deferred_only_within_the_arrays() {
    let folder = Folder::new();
    folder.write(
        "list.f90",
        "real(8), allocatable :: x(:, :)
allocate (x(300, 200 + command_argument_count()))
x = 1; x(250, 100) = -1
call sweep(x, 400, size(x, 2))
contains
subroutine sweep(x, m, n)
  real(8) :: x(:, :)
  do i = 1, m; do j = 2, n
    if (x(i, j) < 0) stop 'done'
    x(i, j) = x(i, j) + x(i, j-1)/2
  end do; end do
end subroutine
end
",
    );
    checked(&folder, "", "list.f90");
    assert!(folder.read("new.f90").contains("failures = 0"));
}

#[test]
fn a_clamp_leaves_an_exponential_its_vector_form() {
    let folder = Folder::new();
    folder.write(
        "clamp.f90",
        "real(8) :: t(90000), y(90000), x
do i = 1, 90000; t(i) = (i - 45000)/400d0; end do
do i = 1, 90000
  x = t(i)
  if (x > 50) x = 50
  if (x < 1d-3) x = 0
  y(i) = exp(x)
end do
print '(es14.6)', sum(log(y)), y(1), y(90000)
end
",
    );
    let written = checked(&folder, "", "clamp.f90");
    assert!(written.contains("x = sign(50d0, x)") && written.contains("x = 0 + sign(0d0, x)"), "{written}");
    assert_eq!(folder.sh("telaio parallelize new.f90").ok(), written);
}

#[test]
fn a_solver_with_automatic_arrays_and_a_message_runs_in_strips() {
    let folder = solver("");
    let source = folder.read("checks.f90").replace("x(:), pivot", "x(:), pivot, w(0:n)").replace(
        "x(j) = aint(x(j) + x(j-1)/pivot)\n    end do",
        "if (pivot == 0) then; print *, 'singular'; stop; end if
      w(j) = aint(x(j) + x(j-1)/pivot)
    end do
    do j = n, 2, -1; x(j-1) = aint(x(j)/2) + w(j); end do",
    );
    let written = checked(folder.write("checks.f90", source), "", "checks.f90");
    assert!(written.contains("i innermost") && written.contains("allocate (w_solve(0:n))"), "{written}");
    assert_eq!(folder.sh("./a.out fail 2> notes").ok(), " singular\n");
}
