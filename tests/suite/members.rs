//! A time loop around independent members is turned inside out where that is right, and nowhere else.

use crate::planner::check_with;
use crate::vectorizing::check;

#[test]
fn members_go_through_batches_of_steps() {
    let nests = "real(8) :: p(3, top), time, push(2), total, peak, history(20); integer, parameter :: next(3) = [2, 3, 1];
        p = 1; time = 0; total = 0; history = 0; peak = 0;
        do step = 1, steps; push = [time, 1d0*step]; s = 0; peak = -1;
          do i = 1, n; do k = 1, 3; p(k, i) = min(p(next(k), i) + push(1) - x(i)/2*y(i), 9 + push(2)); end do;
            s = s + p(1, i); peak = max(peak, p(2, i)); end do;
          time = time + 2;
          do j = 1, n; p(3, j) = p(3, j) - time; total = total + p(3, j); history(step) = history(step) + p(2, j); end do;
          print *, step, time, s, peak;
        end do;
        x = sum(p, 1) + total + sum(history) + time + peak";
    check(nests, &["step in batches of 5, i outside step", "p_held(", "p_steady(", "time_by_step("], &[]);
}

#[test]
fn what_is_done_at_a_period_sees_all_the_members() {
    let nests = "do step = 1, steps; do j = 1, m; a(1, j) = min(a(1, j) + step, 40d0); end do;
          if (step == 1 .or. mod(step + 2, n + 1) == 0) then; print *, step, sum(a); a = a(top:1:-1, top:1:-1); end if;
          x = x + step;
        end do;
        do step = -3, steps; if (mod(step, 2*n - 3) == 1 .or. step == steps) print *, step, sum(b);
          do j = 1, m; b(1, j) = max(b(1, j) - step, -40d0); end do;
        end do;
        do k = 2, steps; do j = 1, m; c(1, j) = c(1, j) + k; end do; if (mod(k, 7) == 3) print *, k, sum(c); end do";
    check(nests, &["do step_period =", "do step_period2 =", "do k_period ="], &[]);
}

#[test]
fn columns_in_a_callee_go_through_the_steps() {
    let nests =
        "real(8) :: level; do step = 1, steps; call advance(n, m, top, a, b, 2d0*step, level); s = level; end do;
        contains; subroutine advance(nz, nc, ld, t, u, force, mean); integer :: nz, nc, ld, k, c;
          real(8) :: t(ld, nc), u(ld, nc), force, mean, e(0:nz), work(nc); mean = 0;
          do c = 1, nc; e(0) = force; work(c) = 0;
            do k = 1, nz; e(k) = min(e(k-1) + u(k, c)/4, t(k, c)); work(c) = work(c) + e(k); end do;
            do k = nz - 1, 1, -1; t(k, c) = max(t(k+1, c) - 1, e(k)); end do;
          end do;
          do c = 1, nc; mean = mean + work(c); u(1, c) = min(work(c), 8d0); end do;
        end subroutine";
    check(nests, &["calls inlined", "a_held(", "work2_held("], &[]);
}

#[test]
fn members_that_meet_keep_their_steps() {
    let nests = "real(8) :: mean; w = 0; mean = 0;
        do step = 1, steps; s = 0; do i = 1, n; a(1, i) = min(a(1, i) + mean, 9d0); s = s + a(1, i); end do;
          mean = mod(s, 3d0); end do;
        do step = 1, steps; do i = 2, n; w(i) = b(1, i-1); end do; do i = 2, n; b(1, i) = w(i) + 1; end do; end do;
        do step = 1, steps; do i = 1, n; c(1, i) = c(1, i) + 1; end do; if (n > 0) print *, c(1, n); end do;
        do step = 1, steps; do i = 1, n; s = max(s - 1, c(1, i)); c(1, i) = s - step; end do; end do;
        do step = 1, steps; s = 0; do i = 1, n; a(1, i) = a(1, i) + 1; s = s + a(1, i); end do;
          if (s > 200) exit; end do;
        do step = 1, steps; s = 0; do i = 1, n; s = s + b(1, i); end do;
          do i = 1, n; b(1, i) = min(b(1, i) + s, 5d0*i); end do; end do";
    check(nests, &[], &["outside step"]);
}

#[test]
fn records_in_a_callee_are_members_too() {
    let nests = "type ion; real(8) :: x(2), v(2), q; end type; type(ion), allocatable :: p(:);
        allocate(p(mod(m, 2):n));
        do i = lbound(p, 1), ubound(p, 1); p(i) = ion([i, 2], 1, mod(i, 3)); end do;
        do step = 1, steps; call push(p, 1d0*step); end do;
        x = sum(p%x(1)) + 2*sum(p%v(2));
        contains; subroutine push(p, time); type(ion), intent(inout) :: p(:); real(8) :: time, e(2); integer :: i;
          do i = 1, size(p); e = [p(i)%x(2), time]; p(i)%v = min(p(i)%v + p(i)%q*e, 7d0); p(i)%x = p(i)%x - p(i)%v;
            p(i)%x(2) = max(p(i)%x(2), -5d0); end do;
        end subroutine";
    check(nests, &["p_v_held("], &[]);
}

#[test]
fn whole_arrays_are_members_as_long_as_they_keep_their_shapes() {
    let nest = "real(8), allocatable :: u(:), force(:); allocate(u(n), force(m)); u(:) = y(1:n);
        do step = 1, steps; force = 2*u - sqrt(4d0*step**2); u = max(min(u + force, 9d0), -9d0); print *, step; end do;
        x = sum(u) + size(force)";
    check_with("--min-work 0", nest, &["outside step", "forcing_by_step("]);
}

#[test]
fn an_index_that_a_function_reads_keeps_its_name() {
    let nests = "real(8) :: other; other(s) = s + j;
        do step = 1, steps; do i = 1, n; a(1, i) = a(1, i) + 1; end do;
          do j = 1, n; a(1, j) = min(other(a(1, j)), 50d0); end do; end do";
    check(nests, &[], &["outside step"]);
}

#[test]
fn copies_are_not_stored_back_over_the_elements_of_other_threads() {
    let nests = "do j = 0, 1; do step = 1, steps; do i = 1, m;
          do k = 2, n/2; a(2*k-j, i) = min(a(2*k-j-2, i) + step, a(2*k-j, i) + 1); end do;
        end do; end do; end do";
    check(nests, &["a_held)\ndo i_strip"], &[]);
}
