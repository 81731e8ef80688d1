//! Recurrences in two and three dimensions, and dynamic programming whose cells take from far away.

use crate::support::Folder;
use crate::vectorizing::{PIPELINE, check, check_with};

#[test]
fn sweeps_in_a_direction_that_a_variable_gives_go_through_skewed_tiles() {
    let nests =
        "integer :: is, js; is = 1 - mod(steps, 4); js = 1 - 2*mod(steps/4, 2); if (is == 0) is = -1; a = a + 9;
        do j = merge(2, m - 1, js > 0), merge(m - 1, 2, js > 0), js;
          do i = merge(2, n - 1, is > 0), merge(n - 1, 2, is > 0), is;
            s = min(a(i-1, j), a(i+1, j), a(i, j-js), a(i+1, j-js)) + b(i, j); if (s < a(i, j)) a(i, j) = s;
        end do; end do";
    check_with(PIPELINE, nests, &["abs(is) == 1", "do front", "a_tile(", "b_here = b("], &[]);
}

#[test]
fn a_backward_sweep_with_nine_points_and_a_residual_is_swept_by_diagonals() {
    let nests = "real(8) :: worst; worst = 0;
        do i = n - 1, 2, -1; do j = m - 1, 2, -1;
          s = aint((a(i+1, j+1) + a(i+1, j-1) + a(i, j+1) + a(i-1, j+1) + a(i-1, j))/4 + b(i, j) - b(i-1, j));
          if (abs(s - a(i, j)) > worst) worst = abs(s - a(i, j)); a(i, j) = s;
        end do; end do; x = worst";
    check(nests, &["swept by diagonals", "b_tile(", "worst_by_row"], &[]);
}

#[test]
fn a_band_and_a_transport_sweep_are_swept_by_diagonals() {
    let nests = "integer :: is; is = 1 - 2*mod(steps, 2);
        do j = 2, m; do i = max(2, j - 60), min(n, j + 6);
          if (x(i) == y(j)) then; a(i, j) = a(i-1, j-1) + 2; else; a(i, j) = max(a(i-1, j), a(i, j-1)); end if;
        end do; end do;
        do j = m, 1, -1; s = j; do i = merge(1, n, is > 0), merge(n, 1, is > 0), is;
          b(i, j) = aint((b(i, j) + s + x(i))/3); s = b(i, j) + 1; x(i) = b(i, j) + 2;
        end do; end do";
    check_with(PIPELINE, nests, &["a_tile(", "b_tile(", "s_by_row"], &[]);
}

#[test]
fn the_planes_of_a_recurrence_in_three_dimensions_form_a_pipeline() {
    let nests = "real(8) :: u(0:top, 0:top, 0:top); u = 1;
        do k = 1, top; do j = 1, m; do i = 1, n;
          u(i, j, k) = min(u(i-1, j, k) + a(i, j), u(i, j-1, k) + b(i, j), u(i, j, k-1) + c(i, j));
        end do; end do; end do; a = u(1:, 1:, top)";
    check_with("(set! *jam* 2)", nests, &["k pipelined", "skewed along j"], &[]);
}

#[test]
fn knapsacks_lose_their_tests() {
    let nests = "integer :: weight(m); weight = int(y(:m));
        do j = 2, m; do i = 1, n;
          if (weight(j) >= i) then; a(i, j) = a(i, j-1); else; a(i, j) = max(a(i, j-1), a(i-weight(j), j-1) + y(j)); end if;
        end do; end do;
        do j = 1, m; do i = n, weight(j) + 1, -1;
          s = x(i-weight(j)) + j; if (s > x(i)) then; x(i) = s; b(i, j) = -1; end if;
        end do; end do";
    check(nests, &["i split at its test", "count up", "weight(j) >= 1"], &[]);
}

#[test]
fn tables_over_intervals_and_transitions_get_mirrors() {
    let nests = "real(8) :: best; integer :: place;
        do step = 1, n - 1; do i = 1, n - step; j = i + step; a(i, j) = 1d9;
          do k = i, j - 1; s = a(i, k) + a(k+1, j) + x(k); if (s < a(i, j)) then; a(i, j) = s; b(i, j) = k; end if; end do;
        end do; end do;
        do step = 1, steps;
          do j = 1, m; best = -1; place = 0;
            do i = 1, m; if (y(i) + c(i, j) >= best) then; best = y(i) + c(i, j); place = i; end if; end do;
            w(j) = mod(best + place, 7d0);
          end do; y(:m) = w(:m);
        end do;
        do j = 2, m; do i = j - 1, 1, -1; b(i, j) = b(i, j-1);
          do k = i, j - 2; if (x(k) + x(j) == 5) b(i, j) = max(b(i, j), min(b(i, k), b(k+1, j-1)) + 1); end do;
        end do; end do";
    check(nests, &["the best k found by vectors", "a_across(k,i)", "c_across(j,i)", "b_best = b(i,j)"], &[]);
}

#[test]
fn a_test_of_colour_becomes_a_step() {
    let nests = "do k = 0, 1; do j = 2, m - 1; do i = 2, n - 1; if (iand(i - j, 1) /= k) cycle;
          a(i, j) = aint((a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1))/4 + 3*b(i, j));
        end do; end do; end do";
    check(nests, &["n - 1, 2", "!$omp simd"], &[]);
}

#[test]
fn what_only_looks_alike_stays() {
    let nests = "real(8) :: best; integer :: place; best = 0; place = 0;
        do j = 1, m; do i = 1, n; if (a(i, j) > best) then; best = a(i, j); place = place + 1; end if; end do; end do;
        do j = 1, m; do i = n - 1, 3, -1; if (x(i-2) > x(i+1)) x(i) = x(i+1) + j; end do; end do;
        do j = 2, m; do i = 2, n; if (b(i, j) > 3) a(i, j) = min(a(i-1, j), a(i, j-1)) + 1; end do; end do;
        do k = 0, 2; do j = 2, m; do i = 1, n; if (mod(i - j, 2) == k) c(i, j) = aint(c(i, j)/3)*b(i, j) + 2*k - 1;
        end do; end do; end do; y = best + place";
    check(nests, &[], &["found by vectors", "count up", "diagonals", "modulo"]);
}

/// When it optimizes, gfortran 12 crashes on a shared loop with a bound that calls SIZE twice.
#[test]
fn a_pipeline_over_arrays_of_assumed_shape_compiles() {
    let source = "subroutine common_part(a, b, c)
      integer :: a(:), b(:), c(0:, 0:), i, j
      do j = 1, size(b)
        do i = 1, size(a)
          if (a(i) == b(j)) then; c(i, j) = c(i-1, j-1) + 1; else; c(i, j) = max(c(i-1, j), c(i, j-1)); end if
        end do
      end do
    end subroutine\n";
    let folder = Folder::new();
    folder.write("part.f90", source);
    folder.sh("telaio parallelize part.f90 -o new.f90 && gfortran -O1 -fopenmp -c new.f90").ok();
    assert!(folder.read("new.f90").contains("do front"));
}

const TABLES: &str = "module tables
  integer :: dead(0:300, 0:300), seen(0:300, 0:300)
contains
  subroutine fill(n, work, kept, best)
    integer, intent(in) :: n
    integer :: work(0:300, 0:300), kept(0:300, 0:300), best, i, j
    do j = 1, n
      do i = 1, n
        dead(i, j) = max(dead(i-1, j), dead(i, j-1)) + mod(i*j, 3)
        seen(i, j) = max(seen(i-1, j), dead(i, j))
        work(i, j) = min(work(i-1, j-1) + 1, seen(i, j))
        kept(i, j) = kept(i, j-1) + work(i, j)
      end do
    end do
    best = dead(n, n) + work(n, n)
  end subroutine
end module
program main
  use tables, other => seen
  integer :: work(0:300, 0:300), kept(0:300, 0:300), best, n
  dead = 0; other = 1; work = 2; kept = 3
  do n = 300, 0, -75
    call fill(n, work, kept, best)
    print *, best, other(7, 9), kept(9, 7)
  end do
end program
";

#[test]
fn a_table_of_a_module_or_a_caller_is_stored_only_if_it_is_read() {
    let folder = Folder::new();
    folder.write("tables.f90", TABLES).write("plain.lisp", "(set! *jam* 1)");
    let script = "telaio parallelize --min-work 0 --script plain.lisp tables.f90 -o new.f90
        gfortran tables.f90 -o old && ./old > old.txt
        gfortran -fopenmp -fcheck=bounds new.f90 -o new && OMP_NUM_THREADS=3 ./new | cmp - old.txt";
    folder.sh(script).ok();
    let text = folder.read("new.f90");
    for (name, stored) in [("dead", false), ("work", false), ("seen", true), ("kept", true)] {
        assert_eq!(text.contains(&format!("{name}_tile")), stored, "{name} in\n{text}");
    }
}

#[test]
fn a_table_gets_only_the_rims_that_are_read() {
    let table = |reader: &str| {
        format!(
            "real(8) :: d(0:top, 0:top); d(:, 0) = 1; d(0, :) = 2;
            do j = 1, m; do i = 1, n; d(i, j) = min(d(i-1, j) + x(i), d(i, j-1) + y(j), d(i-1, j-1) + 3); end do; end do;
            {reader}"
        )
    };
    for reader in [
        "do j = 1, m; y(j) = d(n, j); end do",
        "x(1:n) = d(1:n, m)",
        "s = 0; do j = 0, m; s = s + d(n, j); end do; x = s + sum(d(0:n, m))",
    ] {
        check(&table(reader), &["swept by diagonals"], &["d_tile"]);
    }
    check(&table("do j = 1, m; y(j) = d(n/2, j); end do"), &[], &["d_above"]);
    // No cell of E looks to its left, where there is no column.
    let edgeless = table("if (n > 0) y(1:m) = e(n, 1:m)").replace("top);", "top), e(top, top);");
    check(&edgeless.replace("+ 3);", "+ 3); e(i, j) = 2*d(i, j);"), &["e_last"], &["e_tile"]);
}
