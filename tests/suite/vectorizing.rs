//! Each rewrite for vectors is made where it applies and nowhere else, and keeps the results at awkward sizes.

use crate::planner::driven;

/// Short strips and bands. Without jamming, no other plan competes for a recurrence.
const SCRIPT: &str = "(set! *strip* 4) (set! *band-rows* 3) (set! *time-block* 5) (set! *jam* 1)";
/// Only the first plan is tried, which for diagonals is the pipeline. With such short bands it would lose.
pub const PIPELINE: &str = "(set! (internal +most-candidates+) 1)";

/// What telaio makes of the kernel NESTS, once that is seen to print what they print and to be final.
#[track_caller]
fn rewritten(settings: &str, nests: &str) -> String {
    let folder = driven(nests);
    folder.write("lanes.lisp", format!("{SCRIPT} {settings}"));
    let script = "telaio parallelize --min-work 0 --disable arrays --script lanes.lisp nest.f90 -o new.f90
        telaio parallelize --min-work 0 --disable arrays --script lanes.lisp new.f90 | cmp - new.f90
        gfortran nest.f90 -o old && ./old > old.txt
        gfortran -fopenmp -std=f2008 -fcheck=bounds -finit-real=nan -finit-integer=99999 new.f90 -o new
        OMP_NUM_THREADS=3 ./new | cmp - old.txt";
    folder.sh(script).ok();
    let text = folder.read("new.f90");
    text[text.find("subroutine kernel").unwrap()..].to_owned()
}

#[track_caller]
pub fn check(nests: &str, present: &[&str], absent: &[&str]) {
    check_with("", nests, present, absent);
}

#[track_caller]
pub fn check_with(settings: &str, nests: &str, present: &[&str], absent: &[&str]) {
    let text = rewritten(settings, nests);
    let holds = |mark: &str| text.replace(' ', "").contains(&mark.replace(' ', ""));
    for mark in present {
        assert!(holds(mark), "no {mark:?} in\n{text}");
    }
    for mark in absent {
        assert!(!holds(mark), "{mark:?} in\n{text}");
    }
}

#[test]
fn short_loops_and_small_arrays_become_scalars() {
    let nests = "real(8) :: d(3), e(-1:1), r(3, 3); r = 1; r(1, 2) = 3;
        do i = 2, n - 1; s = 0;
          do k = -1, 1; e(k) = x(i+k)*k; if (k /= 0) s = s + e(k) + 4/k; if (x(i) > 9) s = 1d0/k; end do;
          d = [e(1), s, e(0) + 2]; e = matmul(r, d) + sum(d); y(i) = e(1) - 2*d(3) + dot_product(d, e);
        end do";
    check(nests, &["short loops unrolled", "e_m1 = "], &["matmul"]);
}

#[test]
fn roundings_are_respelled_exactly() {
    let nests = "do i = 1, n; s = x(i) + 7*y(i);
        a(i, 1) = nint(s/2 - 3) + 2*anint(s/2 - 3) + 4*aint(s/4 - 1) + anint(s*1d18)/1d18 + nint(real(s)/2);
        b(i, 1) = anint(0.49999999999999994d0 + 0*s) + sign(1d0, anint(-s/128));
        c(i, 1) = floor(s/4 - 3) + 32*ceiling(real(s)/4 - 3); end do";
    check(nests, &["0.49999999999999994d0, 8)", "sign(0.49999997", "merge(1, 0,"], &["nint(", "floor(", "ceiling("]);
}

#[test]
fn pair_forces_under_a_cutoff() {
    let nests = "do j = 2, m; s = (x(1) - x(j))/4;
        if (s > -1) then; y(1) = y(1) + s*(s - 1); y(j) = y(j) - s; end if; end do";
    check(nests, &["y_part = s - 1", "if (y_sum /= 0)", "reduction(+:y_sum)"], &[]);
}

#[test]
fn histograms_are_split_from_their_arithmetic() {
    let nests = "do i = 1, n; k = 1 + min(top - 1, int(sqrt(4*x(i)**2)/2)); y(k) = y(k) + a(i, 1)/8; end do;
        do j = 1, m; s = a(j, 1)/2 + b(j, 1)/4;
          if (s < 5) then; k = 1 + min(top - 1, int(sqrt(s*s))); x(k) = x(k) + 1; end if;
        end do";
    check(nests, &["i split into stages", "j split into stages, compacted", "parallel do"], &[]);
}

#[test]
fn random_numbers_are_drawn_in_their_order() {
    let nests = "integer :: seeds(64); seeds = 7; call random_seed(put=seeds); k = steps;
        do i = 1, n; call random_number(s); x(i) = sqrt(s)/2 + x(i)/4;
          call random_number(s); y(i) = s/(1 + x(i)); end do;
        do j = 1, m; s = draw()/8; a(j, 1) = sqrt(s)*sin(s) + cos(s)/4; end do; x = x + k;
        contains; real(8) function draw(); k = mod(17*k + 3, 101); draw = k; end function";
    check(nests, &["i split into stages", "j split into stages"], &[]);
}

#[test]
fn helpers_that_draw_are_split_from_their_arithmetic() {
    let helpers = "contains;
        real(8) function uniform(state); integer(8) :: state; state = mod(48271_8*state, 2147483647_8);
          uniform = mod(state, 8_8); end function;
        real(8) function noise(state); integer(8) :: state; real(8) :: u, v; u = uniform(state); v = uniform(state);
          noise = anint(sqrt(u + 1)*exp(v/4) + 1d-3); end function;
        real(8) function kick(); real(8) :: u, v; call random_number(u); call random_number(v);
          kick = anint(8*sqrt(u + 1)*exp(v/4)); end function";
    let start = "integer(8) :: state; integer :: seeds(64); seeds = 7; call random_seed(put=seeds); state = 7";
    let nests = |body: &str| format!("{start}; do i = 1, n; {body}; end do; x = state; {helpers}");
    check(&nests("y(i) = x(i) + 2*noise(state)"), &["split into stages", "_noise_by_i("], &[]);
    check(&nests("y(i) = x(i) + 2*kick()"), &["split into stages", "u_kick_by_i("], &[]);
    // Two calls draw twice, and what a call changes cannot be read before or after it at will.
    check(&nests("y(i) = x(i) + kick() + kick()"), &[], &["u_kick"]);
    check(&nests("y(i) = noise(state) + 0*state"), &[], &["_noise"]);
}

#[test]
fn small_matrices_of_many_points_are_copied_for_vectors() {
    let nests = "real(8) :: f(3, 3, top), g(3, 3), l(3, 3); l = 1; l(2, 3) = 2; f = 1; f(1, 2, :) = x;
        do step = 1, m;
          do j = 1, 3; do i = 1, 3; s = 0; do k = 1, 3; s = s + l(i, k)*f(k, j, step)*y(step); end do;
            g(i, j) = s/2 + s*s; end do; end do; f(:, :, step) = g;
        end do; y = sum(sum(f, 1), 1) + f(2, 3, :)";
    check(nests, &["their state copied", "f_held("], &[]);
}

#[test]
fn arithmetic_that_feeds_back_stays_in_its_loop() {
    let nests = "do i = 1, n; s = sqrt(y(1)**2)/2 + x(i)/4; k = 1 + mod(int(s), top); y(k) = aint(s/2); end do;
        do j = 1, m; s = sqrt(x(j)**2)/2 + y(j)/4; if (s > 1d9) print *, s; a(j, 1) = s; end do";
    check(nests, &[], &["stages"]);
}

#[test]
fn tables_are_swept_by_diagonals() {
    let nests = "integer :: t(0:top, 0:top), u(0:top, 0:top); t = -1; u = 0;
        do j = 1, m; t(0, j) = j; do i = 1, n; k = 1; if (a(i, 1) == b(j, 1)) k = 0;
          t(i, j) = min(t(i-1, j) + 1, t(i, j-1) + 1, t(i-1, j-1) + k); end do; end do;
        c = t(1:, 1:);
        do j = 1, m; do i = 1, n;
          if (x(i) == y(j)) then; u(i, j) = u(i-1, j-1) + 1; else; u(i, j) = max(u(i-1, j), u(i, j-1)); end if;
        end do; end do;
        x = u(n, m)";
    check(nests, &["t(i,j) = t_tile(", "u(n,m) = u_above(n)"], &["u_tile"]);
}

#[test]
fn two_rows_with_a_best_cell_are_swept_by_diagonals() {
    let nests = "integer :: best, bi, bj; integer, allocatable :: old(:), new(:); allocate(old(0:top), new(0:top));
        old = 0; new = 5; best = 0; bi = 0; bj = 0;
        do j = 1, m; new(0) = mod(j, 3);
          do i = 1, n; new(i) = max(0, old(i-1) + merge(2, -1, x(i) == y(j)), old(i) - 1, new(i-1) - 1);
            if (new(i) > best) then; best = new(i); bi = i; bj = j; end if;
          end do;
          old = new;
        end do;
        x = old(1:) + new(1:) + best + 3*bi + 7*bj";
    check_with(PIPELINE, nests, &["swept by diagonals", "best_by_row", "do front"], &[]);
}

#[test]
fn one_row_and_rows_that_take_turns_are_swept_by_diagonals() {
    let nests = "real(8) :: up, corner, left, total; integer :: t(0:top, 2), now, before; total = 0; w = 1; t = 2;
        do j = 1, m; corner = j - 1; left = j; do i = 1, n;
          up = w(i); left = abs(x(i) - y(j)) + min(up, left, corner); corner = up; w(i) = left; total = total + left;
        end do; end do;
        now = 1;
        do j = 1, m; before = now; now = 3 - now; t(0, now) = j; do i = 1, n;
          t(i, now) = min(t(i-1, now) + 1, t(i, before) + 1, t(i-1, before) + int(a(i, 1)*y(j)));
        end do; end do;
        x = w + total + t(1:, 1) + 3*t(1:, 2)";
    check_with(PIPELINE, nests, &["corner_by_row", "total_by_row", "t_older"], &[]);
}

#[test]
fn rows_that_are_no_lattice_keep_their_order() {
    let nests = "w = 1;
        do j = 1, m; do i = 2, n - 1; x(i) = min(x(i-1) + 1, x(i+1) + y(j)); end do; end do;
        do j = 1, m; w(1) = w(max(n, 1)); do i = 2, n; w(i) = min(w(i-1) + 1, w(i) + y(j)); end do; end do;
        s = 0; do j = 1, m; do i = 1, n; s = min(s + 1, w(i) + j); w(i) = s; end do; end do;
        do j = 2, m; do i = 2, n; if (b(i, j) > 3) a(i, j) = min(a(i-1, j), a(j, i-1)) + 1; end do; end do;
        y = w";
    check(nests, &[], &["diagonals"]);
}

#[test]
fn columns_in_a_callee_run_together() {
    let nests = "do j = 1, m; call solve(top, a(:, j), b(1, j), c(:, j), y(j)); end do;
        contains; subroutine solve(n, p, q, r, last); integer :: n, i; real(8) :: p(n), q(0:n-1), r(:), g(n), last;
          g(1) = p(1); do i = 2, n; g(i) = g(i-1)/2 + p(i) + q(i-1); end do;
          do i = size(r) - 1, 1, -1; r(i) = r(i+1)/4 + g(i); end do; last = r(1);
        end subroutine";
    check(nests, &["j innermost", "_by_j(j-j_strip+1,"], &[]);
}

#[test]
fn ensembles_and_filters_run_together() {
    let nests = "real(8) :: v(2), k1(2), z(3), u;
        do i = 1, n; v = [x(i), y(i)]; do step = 1, m; k1 = slope(v);
          v = (v + slope(v + k1/2))/4; end do; x(i) = v(1); end do;
        do j = 1, m; z = 0; do i = 1, n; s = a(i, j);
          do k = 1, 3; u = s/2 + z(k)/4; z(k) = s/4 - u/8 + k; s = u; end do; a(i, j) = a(i, j) + s;
        end do; end do;
        contains; function slope(u) result(f); real(8) :: u(2), f(2); f(1) = u(2); f(2) = 9 - u(1); end function";
    check(nests, &["i innermost", "j innermost", "a_part_by_j"], &[]);
}

#[test]
fn repetitions_run_in_lockstep() {
    let nests = "do i = 1, n; s = x(i); do k = 1, steps; s = s*1.5d0 + y(i); if (s > 200) exit; end do;
          x(i) = k + s; end do;
        do j = 1, m; s = 100*y(j); k = 0; do while (s > x(j) + 1); s = (s - 1)/2; k = k + 1; end do;
          y(j) = s + k; end do";
    check(nests, &["i in lockstep", "j in lockstep"], &[]);
}

#[test]
fn by_default_only_what_matters_is_rewritten() {
    let folder = driven("");
    folder.write(
        "pairs.f90",
        "program pairs
          real(8) :: x(3, 3000), d(3), r
          integer :: h(300) = 0
          do i = 1, 3000
            do k = 1, 3
              x(k, i) = anint(sqrt(1d0*k*i))/100
            end do
          end do
          do i = 1, 3000
            do j = 1, 3000
              d = x(:, i) - x(:, j)
              r = sqrt(sum(d*d))
              h(int(100*r) + 1) = h(int(100*r) + 1) + 1
            end do
          end do
          print *, h
        end",
    );
    folder
        .sh("telaio parallelize pairs.f90 -o new.f90; gfortran -fopenmp -fsyntax-only -Werror=unused-variable new.f90")
        .ok();
    let text = folder.read("new.f90");
    assert!(
        text.contains("split into stages")
            && text.contains("simd private(d_1")
            && text.contains("anint(sqrt(1d0*k*i))"),
        "{text}"
    );
    assert_eq!(text.matches("telaio rewritten").count(), 1, "{text}");
}

#[test]
fn columns_that_are_passed_over_again_run_on_copies() {
    let nests = "real(8) :: work(70), older, old; common /space/ work;
        do j = 1, m; work(1:top) = a(:, j); s = 0; older = 0; old = 0; k = 0;
          do step = 1, steps; call pass(top, work, 1, top, 1); call pass(top, work, top, 1, -1); end do;
          do i = 1, n; k = k + 1; s = min(old + x(k), 9 - older); older = old; old = s; end do;
          do i = 1, top; b(i, j) = work(i) + a(i, j) + s; end do;
          do i = 2, n; b(i, j) = min(b(i, j), b(i-1, j) + y(j)/2*4); end do;
        end do;
        contains; subroutine pass(n, v, first, last, by); integer :: n, first, last, by, i; real(8) :: v(n), held;
          held = 0; do i = first, last, by; held = min(held + 1, v(i)); v(i) = held; end do;
        end subroutine";
    let settings = "(set! *jam* 3) (set! (internal +most-candidates+) 1)";
    check_with(settings, nests, &["their state copied", "jammed 3 times", "work_by_j(", "b_steady("], &[]);
}

#[test]
fn columns_of_a_component_are_copied_though_they_may_be_empty() {
    let nests = "type field; real(8), allocatable :: t(:, :); end type; type(field) :: air; real(8) :: v(0:top);
        allocate (air%t(n, m)); air%t = a(:n, :m);
        do j = 1, m; v(0) = y(j); do i = 1, n; v(i) = min(v(i-1)/2*4, air%t(i, j)); end do;
          do i = 1, n; air%t(i, j) = air%t(i, j) + v(i) - v(i-1); end do; end do; b(:n, :m) = air%t";
    check_with("(set! (internal +most-candidates+) 1)", nests, &["air_t_held("], &[]);
}

#[test]
fn a_callee_with_tables_works_on_a_block_of_an_array() {
    let nests = "real(8) :: e(2, 2, top); integer :: node(2, top);
        node = reshape([(1 + mod(7*k, top), k = 1, 2*top)], [2, top]);
        do j = 1, m; call element(x, node(1, j), e(1, 1, j), y(j)); end do; y(:m) = sum(sum(e(:, :, :m), 1), 1);
        contains; subroutine element(x, node, e, f); real(8) :: x(*), e(2, 2), f, p(16), q, r(2, 2), t;
          real(8), parameter :: v(2, 0:1) = reshape([1, 2, 3, 4], [2, 2])/2d0;
          integer :: node(2), g, i, k; real(8), save :: u(2) = [2, -1];
          data p, q /1, 7*2d0, 8*-1., 3/, r /1, 2, 3, 4/; e = 0;
          do g = 1, 16; do k = 1, 2; do i = 1, 2; t = p(g)*x(node(i)) + q; t = t*u(k); t = t - f;
            e(i, k) = e(i, k) + r(i, k)*t + v(i, k-1); end do; end do; end do;
        end subroutine";
    check_with("(set! *strip* 16)", nests, &["calls inlined", "e_held(", "_steady("], &[]);
}

#[test]
fn tables_that_change_and_blocks_of_another_shape_stay_in_their_callee() {
    let nests = "real(8) :: e(3, 2, top); e = 1;
        do j = 1, m; call askew(e(1, 1, j), y(j)); end do; x = sum(sum(e, 1), 1) + e(3, 1, :);
        do j = 1, m; call counting(y(j)); end do;
        contains; subroutine askew(e, f); real(8) :: e(2, 2), f; integer :: i;
          do i = 1, 2; e(i, 2) = e(i, 1)*f + f/2; end do; end subroutine;
        subroutine counting(f); real(8) :: f, p(2); integer :: i; data p /1, 2/;
          do i = 1, 2; f = f + p(i)/2; p(i) = 3 - p(i); end do; end subroutine";
    check(nests, &[], &["short loops unrolled"]);
}

#[test]
fn lists_of_neighbours_run_in_stages() {
    let nests = "integer :: count(top); count = [(mod(5*k, top + 1), k = 1, top)];
        do j = 1, m; do k = 1, count(j); i = 1 + mod(3*k + j, top); s = sqrt(x(i)**2)/2 + anint(x(j)/4);
          y(i) = y(i) + s; y(j) = y(j) - s; end do; end do";
    check(nests, &["k_last = count(j)", "k split into stages"], &[]);
}

#[test]
fn stores_that_wrap_around_are_apart_within_one_period() {
    let nests =
        "real(8) :: f(0:2, top), g(0:2, top), h(top); integer, parameter :: e(0:2) = [0, 1, -1]; f = 0; g = 0; h = 0;
        do j = 1, m; do k = 0, 2; f(k, modulo(j + e(k) - 1, m) + 1) = x(j) + k; end do; end do;
        do i = 1, m; do k = 0, 2; g(k, mod(i + e(k) + m, max(m - 1, 1)) + 1) = x(i) + k; end do; end do;
        do step = 1, m; do k = 0, 2; h(modulo(step + e(k) - 1, m) + 1) = x(step) + k; end do; end do;
        y = f(0, :) + 2*f(1, :) + 3*f(2, :) + 5*g(1, :) + 7*h";
    let verdicts = "(let ((unit (read-unit \"nest.f90\" (quote kernel))))
        (map (lambda (index) (loop-parallel? unit index)) (quote (j i step))))";
    assert_eq!(driven(nests).sh(&format!("telaio eval '{verdicts}'")).ok().trim(), "(t nil nil)");
    check(nests, &[], &[]);
}

#[test]
fn a_sum_along_a_diagonal_goes_by_columns_and_one_down_a_column_stays() {
    let nests = "real(8) :: gain; do k = 1, n; gain = 0; do i = 1, k - 1; gain = gain + a(i, k-i)*x(i)*x(k-i); end do;
        s = 0; do i = 1, m; s = s + a(i, k)*x(i); end do; y(k) = gain - s; end do";
    check(nests, &["k innermost", "a(k-i,i)", "reduction(+:s)"], &["s_by_k"]);
}

#[test]
fn a_scatter_stays_whole_beside_strips_in_vectors() {
    let nests = "real(8) :: e(8, 8), f(8); integer :: node(8, top), l;
        node = reshape([(1 + mod(7*k, max(top, 1)), k = 1, 8*top)], [8, top]);
        do j = 1, m; do k = 1, 8; f(k) = x(node(k, j)); end do;
          do l = 1, 8; do k = 1, 8; do i = 1, 8; e(i, k) = aint(f(i)*f(k)/(l + 64)); end do; end do;
            do k = 1, 8; f(k) = aint((e(k, l) + e(l, k))/16); end do; end do;
          do k = 1, 8; y(node(k, j)) = aint(y(node(k, j))/2) + f(k); end do; end do";
    check(nests, &["j innermost", "_by_j("], &[]);
}

#[test]
fn members_go_through_steps_whose_callee_gets_computed_arrays() {
    let nests = "type grain; real(8) :: axis(2), work; end type; type(grain) :: g(top); real(8) :: r(2, 2);
        do i = 1, top; g(i) = grain([x(i), y(i)], 0); end do;
        do step = 1, steps; r = 1; r(1, 2) = step; call turn(g, r - transpose(r), shift=2*r(:, 2)); end do;
        x = g%axis(1); y = g%work;
        contains; subroutine turn(g, spin, shift); type(grain) :: g(:); real(8) :: spin(2, 2), shift(0:1), e(2);
          integer :: i; do i = 1, size(g); e = spin(:, 1)*g(i)%axis(1) + spin(:, 2)*g(i)%axis(2) + shift;
          g(i)%axis = aint(e/32); g(i)%work = g(i)%work + e(1)*shift(1); end do; end subroutine";
    check(nests, &["calls inlined", "outside step"], &[]);
}

#[test]
fn paths_that_end_by_a_test_go_in_lockstep_on_copies() {
    let nests = "type ion; real(8) :: r(3), v(3); logical :: lost; end type; type(ion) :: p(top);
        do i = 1, top; p(i) = ion([x(i), y(i), 1d0], [y(i), 1d0, x(i)], .false.); end do;
        do i = 1, n; call follow(p(i)); end do;
        x = p%r(1) + 2*p%v(2); y = merge(p%r(3), -1d0, p%lost);
        contains; function cross(u, v) result(w); real(8), intent(in) :: u(3), v(3); real(8) :: w(3);
          w = [u(2)*v(3) - u(3)*v(2), u(3)*v(1) - u(1)*v(3), u(1)*v(2) - u(2)*v(1)]; end function;
        subroutine follow(q); type(ion) :: q; integer :: turn;
          do turn = 1, 40; q%v = min(4d0, max(-4d0, cross(q%v, q%r - 1))); q%r = q%r + q%v;
            if (abs(q%r(3)) > 9) then; q%lost = .true.; exit; end if; end do; end subroutine";
    check(nests, &["calls inlined", "still_going", "p_r_held(", "p_lost_held("], &[]);
}
