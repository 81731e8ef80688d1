//! Contractions, searches among points and sums over windows get their plans, and keep their results at awkward sizes.

use crate::planner::{check_with, driven};
use crate::support::Folder;

const SMALL: &str = "--min-work 0 --script small.lisp";

/// Check NEST with tiles of which small arrays have several.
#[track_caller]
fn check(nest: &str, marks: &[&str]) {
    check_with(SMALL, nest, marks);
}

/// Check that a second run leaves NEST as the first has written it.
#[track_caller]
fn check_settled(nest: &str) {
    let folder = driven(nest);
    let once = folder.sh("telaio parallelize nest.f90 | tee once.f90").ok();
    assert_eq!(folder.sh("telaio parallelize once.f90").ok(), once);
}

/// Check the whole program SOURCE, whose sizes telaio can see. Its output must hold MARKS.
#[track_caller]
fn check_program(source: &str, marks: &[&str]) {
    let folder = Folder::new();
    folder.write("whole.f90", source);
    let output = folder.sh("telaio parallelize whole.f90").ok();
    for mark in marks {
        assert!(output.contains(mark), "no {mark:?} in\n{output}");
    }
    folder.sh("telaio verify --fflags '-O0 -fcheck=bounds' --threads 3 --tolerance 0 whole.f90").ok();
}

#[test]
fn a_sum_sinks_through_the_loops_between() {
    check(
        "do k = 1, m; w = b(:, k) - x; do j = 1, n; do i = 1, n; c(i, j) = c(i, j) + w(i)*w(j); end do; end do; end do",
        &["k jammed", "j jammed"],
    );
}

#[test]
fn a_contraction_of_sections_is_jammed_and_one_that_reads_its_target_keeps_its_results() {
    let program = |operand| {
        format!(
            "
program modes
  real(8), allocatable :: x(:, :, :), u(:, :), y(:, :, :)
  do n = 0, 37, 37
    x = reshape([(mod(7*k, 11), k = 1, n*19*23)], [n, 19, 23])
    u = reshape([(mod(5*k, 3) - 1, k = 1, 23*23)], [23, 23])
    y = x
    call mode(x, u, y)
    print *, sum(y), sum(y(:, 3, :)), sum(y(:, :, 22))
  end do
contains
  subroutine mode(x, u, y)
    real(8) :: x(:, :, :), u(:, :), y(:, :, :)
    integer :: k, l
    do l = 1, size(u, 2)
      do k = 1, size(u, 1)
        y(:, :, l) = y(:, :, l) + u(k, l)*{operand}(:, :, k)
      end do
    end do
  end subroutine
end program"
        )
    };
    check_program(&program("x"), &["k jammed", "l jammed"]);
    check_program(&program("y"), &[]);
}

const NEAREST: &str = "do i = 1, n; y(i) = 1d9; do j = 1, m; SKIP s = 0;
    do k = 1, min(steps, top); s = s + (a(k, i) - b(k, j))**2; end do;
    if (s < y(i)) then; y(i) = s; x(i) = j; end if; end do; end do";

#[test]
fn a_search_takes_several_candidates_at_a_time_and_keeps_the_first_of_equals() {
    check(&NEAREST.replace("SKIP", ""), &["a packed", "k unrolled", "j jammed", "i innermost"]);
}

#[test]
fn a_search_may_skip_its_own_point() {
    let nest = NEAREST.replace("SKIP", "if (j == i) cycle;");
    check(&nest, &["a packed", "i innermost"]);
    check_settled(&nest);
}

#[test]
fn the_few_coordinates_that_callers_give_are_written_out_under_a_test() {
    let program = "
program points
  real(8) :: x(5, 901), y(5, 301), r(901)
  x = reshape([(mod(7*k, 31), k = 1, size(x))], shape(x))
  y = reshape([(mod(5*k, 29), k = 1, size(y))], shape(y))
  call weigh(x, y, r)
  print *, sum(r*[(k, k = 1, 901)])
  call rank(x, y, r)
  print *, sum(r*[(k, k = 1, 901)])
contains
  subroutine weigh(x, y, r)
    real(8) :: x(:, :), y(:, :), r(:)
    do i = 1, size(x, 2)
      r(i) = 0
      do j = 1, size(y, 2)
        r(i) = max(r(i), sum((x(:, i) - y(:, j))**2))
      end do
    end do
  end subroutine
  subroutine rank(x, y, r)
    real(8) :: x(:, :), y(:, :), r(:), d(size(y, 2))
    do i = 1, size(x, 2)
      do j = 1, size(y, 2)
        d(j) = sum(abs(x(:, i) - y(:, j)))
      end do
      r(i) = minloc(d, 1) + r(max(1, i - 1))
    end do
  end subroutine
end program";
    check_program(program, &["x packed", "y packed", "written out", "size(x, 1) == 5"]);
}

#[test]
fn windows_are_whole_away_from_the_ends() {
    let clamped = "do j = 1, m; do i = 1, n; s = 0;
        do k = -steps, steps; s = s + (k + 2)*a(min(max(i + k, 1), n), j); end do; b(i, j) = s; end do; end do";
    check(clamped, &["i innermost", "k jammed"]);
    let wrapped = "do i = 1, n; y(i) = 0;
        do k = -steps, steps; y(i) = y(i) + (k + 2)*x(modulo(i + k - 1, n) + 1); end do; end do";
    check(wrapped, &["i innermost", "k jammed"]);
    check_settled(wrapped);
}

#[test]
fn the_ends_of_a_recurrence_over_a_window_keep_their_order() {
    let nest = "do i = 1, n; do k = -steps, steps; x(i) = max(x(i), x(min(max(i + k, 1), n)) - 1); end do; end do";
    check_with(SMALL, nest, &[]);
}

#[test]
fn a_circular_sum_is_cut_where_it_wraps() {
    let nest =
        "do j = 0, n - 1; s = 0; do i = 1, n; s = s + x(i)*w(mod(i + j - 1, n) + 1); end do; y(j + 1) = s; end do";
    check_with("--min-work 0", &format!("w = 2*x - y; {nest}"), &["j innermost"]);
}

#[test]
fn products_with_vectors_in_a_loop_are_one_product_of_matrices() {
    check("do j = 1, m; c(:n, j) = max(9d0, matmul(a(:n, :), b(:, j))); end do", &["j jammed"]);
    check_with(SMALL, "do j = 1, m; c(:, j) = matmul(c(:, j), a) - x; end do", &[]);
}

#[test]
fn a_convolution_that_scatters_its_terms_gathers_them() {
    let nest = "do i = 1, n/2; do j = 1, m/2; y(i + j) = y(i + j) + x(i)*a(j, 1); end do; end do";
    check(nest, &["j innermost", "i jammed"]);
    check_with(SMALL, &nest.replace("x(i)", "mod(y(i), 3d0)"), &[]);
}

#[test]
fn extremes_of_sections_and_of_lists_keep_their_places() {
    check("do j = 1, m; do i = 1, n; c(i, j) = minval(a(i, :n) + b(:n, j)); end do; end do", &["innermost"]);
    let listed = "do i = 1, n; do j = 1, top; w(j) = sum(abs(a(i, :m) - b(j, :m))); end do;
        x(i) = minloc(w, 1); end do";
    check_with("--min-work 0", listed, &["innermost"]);
    check(&listed.replace("sum(abs(a(i, :m) - b(j, :m)))", "max(huge(s), sum(a(i, :m)*b(j, :m)))"), &[]);
}

#[test]
fn lengths_and_phases_of_pairs_get_vector_forms_at_any_scale() {
    let program = "
program pairs
  real(8) :: x(3, 403), r(403), unit
  complex(8) :: z(403)
  do k = -1, 1
    unit = merge(1d300, 1d-120**k, k < 0)
    x = unit*reshape([(mod(7*i, 31), i = 1, size(x))], shape(x))
    call lengths(3, 403, x, r)
    print '(f20.3)', sum(r/unit)
  end do
  call phases(403, x(1, :)/unit, z)
  print '(2f20.3)', sum(z)
end program
subroutine lengths(nd, n, x, r)
  real(8) :: x(nd, n), r(n)
  do i = 1, n
    r(i) = 0
    do j = 1, n
      r(i) = r(i) + norm2(x(:, i) - x(:, j))
    end do
  end do
end subroutine
subroutine phases(n, x, z)
  real(8) :: x(n)
  complex(8) :: z(n)
  complex(8), parameter :: ci = (0, 1), tilted = (1d-3, 1)
  do k = 1, n
    z(k) = 0
    do i = 1, n
      z(k) = z(k) + exp(-ci*x(i)*k/n)
    end do
    z(k) = z(k) + exp(tilted*x(k))
  end do
end subroutine";
    check_program(program, &["norm_scale", "nd == 3", "sin(angle)", "exp(tilted*x(k))"]);
}

#[test]
fn a_window_counts_from_its_centre_and_a_sum_in_a_test_is_planned() {
    let window = "do j = 1, m; do i = 1, n; s = 0;
        do k = max(1, i - steps), min(n, i + steps); s = s + (k - 2*i)*a(k, j); end do; b(i, j) = s; end do; end do";
    check(window, &["i innermost"]);
    let near = "do i = 1, n; do j = 1, m; if (sum((a(:, i) - b(:, j))**2) < 25*top) x(i) = x(i) + j; end do; end do";
    check(near, &["a packed", "i innermost"]);
}
