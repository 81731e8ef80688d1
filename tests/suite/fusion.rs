//! Each path of fusion is taken, and what it writes gives the same results at small and awkward sizes.

use crate::planner::check_with;
use crate::support::Folder;

/// BODY for each I from I0 to n - I1, and each J from J0 to m - J1.
fn sweep([i0, i1, j0, j1]: [i32; 4], body: &str) -> String {
    format!("do j = {j0}, m - {j1}; do i = {i0}, n - {i1}; {body}; end do; end do")
}

const ALL: [i32; 4] = [1, 0, 1, 0];
const INNER: [i32; 4] = [2, 1, 2, 1];
const MEAN: &str = "aint((a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1))/4)";

/// Check STEP, after the statements START, in a time loop that its results may end, and that so is no pipeline.
#[track_caller]
fn check_steps(start: &str, step: &[&str], marks: &[&str]) {
    let nest = format!("{start}; do step = 1, steps; {}; if (a(1, 1) > step + 999) exit; end do", step.join(";"));
    check_with("--min-work 0", &nest, marks);
}

#[test]
fn sweeps_in_step_become_one_nest_with_a_scalar_for_their_work_array() {
    let step = [
        &sweep(ALL, "f(i, j) = aint(a(i, j)/2) + b(i, j)"),
        "s = 0",
        &sweep(ALL, "a(i, j) = f(i, j) + 1"),
        "do i = 1, n; do j = 1, m; s = s + a(i, j); end do; end do; y(1) = s",
    ];
    let start = "real(8), allocatable :: f(:, :); allocate(f(n, m)); if (top == 0) return";
    check_steps(start, &step, &["3 sweeps fused, without storing f", "reduction(+:s)"]);
}

#[test]
fn fluxes_with_boundaries_between_them_run_in_bands_and_in_rings() {
    let step = [
        &sweep([1, 1, 1, 0], "f(i, j) = aint((a(i+1, j) - a(i, j))/4)"),
        &sweep([1, 0, 1, 1], "g(i, j) = aint((a(i, j+1) - a(i, j))/4)"),
        &sweep(INNER, "a(i, j) = a(i, j) + f(i, j) - f(i-1, j) + g(i, j) - g(i, j-1)"),
        "do j = 2, m - 1; a(1, j) = a(top, j); end do; do i = 1, n; a(i, 1) = a(i, 2); end do",
        &sweep(INNER, &format!("b(i, j) = {MEAN}")),
    ];
    let start = "real(8) :: f(top, top), g(top, top); if (top < 2) return";
    check_steps(start, &step, &["6 sweeps fused row by row in bands, f, g kept in a few rows", "omp_get_max_threads"]);
}

#[test]
fn a_new_level_keeps_its_edges_while_its_interior_is_in_a_ring() {
    let step = [&sweep(INNER, &format!("f(i, j) = {MEAN}")), "a = f"];
    check_steps("real(8) :: f(top, top); if (top == 0) return; f = b", &step, &["f kept in a few rows"]);
}

#[test]
fn a_periodic_grid_is_a_circle_of_bands() {
    let step = [
        "do j = 1, m; k = mod(j, m) + 1; do i = 1, n; f(i, j) = aint((a(i, k) + a(i, j))/4); end do; end do",
        "do i = 1, n; f(i, 0) = f(i, m); end do",
        &sweep(ALL, "a(i, j) = f(i, j) + f(i, j-1) + b(i, min(j + 1, m))"),
    ];
    let marks = ["3 sweeps fused row by row in bands", "modulo(row"];
    check_steps("real(8) :: f(top, 0:top); if (top == 0) return; f = 0", &step, &marks);
}

#[test]
fn a_wrapped_row_is_clamped_by_its_true_value() {
    let step: [&str; 2] = [
        &sweep(ALL, "f(i, j) = aint((a(i, mod(j, m) + 1) + a(i, j))/4)"),
        &sweep(ALL, "a(i, j) = f(i, min(mod(j + m - 4, m) + 1, j)) + b(i, j)"),
    ];
    check_steps("real(8) :: f(top, top); if (m < 5) return", &step, &[]);
}

#[test]
fn flattened_arrays_are_fused_by_their_true_shape() {
    let step: [&str; 2] = [
        &sweep(INNER, "k = i + (j - 1)*n; f(k) = aint((u(k - n) + u(k + n) + u(k + 1))/3)"),
        &sweep(INNER, "u(i + (j - 1)*n) = f(i + (j - 1)*n); a(i, j) = u(i + (j - 1)*n)"),
    ];
    check_steps("real(8) :: f(top*top), u(top*top); if (top == 0) return; u = [a]", &step, &["f kept in a few rows"]);
}

#[test]
fn one_dimension_goes_in_strips() {
    let nest = "if (top < 2) return; do step = 1, steps;
        do i = 1, n - 1; w(i) = aint((x(i+1) - x(i))/3); end do;
        do i = 2, n - 1; x(i) = x(i) + w(i) - w(i-1); end do; x(1) = x(2);
        y(2:n-1) = x(1:n-2) + x(3:n); if (x(1) > step + 9) exit; end do";
    check_with("--min-work 0 --script small.lisp", nest, &["4 sweeps fused row by row in bands", "band_end, 3"]);
}

#[test]
fn called_sweeps_and_array_statements_form_a_pipeline() {
    let nest = format!(
        "do step = 1, steps; call smooth(a, b); a(2:n-1, 2:m-1) = b(2:n-1, 2:m-1) + 1; end do;
        contains; subroutine smooth(a, b); real(8) :: a(:, :), b(:, :); integer :: i, j; {}; end subroutine",
        sweep(INNER, &format!("b(i, j) = {MEAN}"))
    );
    check_with("--min-work 0 --script small.lisp", &nest, &["step pipelined in blocks of 2"]);
}

const LEVELS: &str = "real(8), allocatable :: u(:, :), v(:, :), old(:, :); if (top == 0) return; u = a; v = b; old = c";

#[track_caller]
fn check_levels(step: &[&str], marks: &[&str]) {
    let step = step.join(";").replace("a(i", "u(i");
    let nest = format!("{LEVELS}; do step = 1, steps; {step}; if (u(1, 1) > step + 9) exit; end do; a = u; c = old");
    check_with("--min-work 0", &nest, marks);
}

#[test]
fn time_levels_trade_places() {
    let new = sweep(INNER, &format!("v(i, j) = {MEAN} + aint(old(i, j)/3)"));
    check_levels(&[&new, &sweep(INNER, "u(i, j) = v(i, j)")], &["u and v trade places", "v = u"]);
    check_levels(&[&new, "old = u; u = v"], &["old and u and v trade places", "copies_left = 2"]);
}

#[test]
fn edges_that_change_are_still_copied() {
    let (new, edge) = (sweep(INNER, &format!("v(i, j) = {MEAN}")), "u(1, :) = u(top, :) + 1");
    check_levels(&[&new, "u = v", edge], &["u and v trade places", "v(:1, :) = u(:1, :)"]);
    let copies = sweep(INNER, "old(i, j) = u(i, j); u(i, j) = v(i, j)");
    check_levels(&[&new, &copies], &["old and u and v trade places", "u(:1, :) = old(:1, :)"]);
}

#[test]
fn a_level_that_is_saved_before_it_is_updated_trades_places() {
    let new = sweep(INNER, &format!("u(i, j) = {}", MEAN.replace("a(i", "old(i")));
    check_levels(&["old = u", &new], &["old and u trade places"]);
}

#[test]
fn small_sizes_take_the_sweeps_as_they_were() {
    let step = [sweep(INNER, &format!("f(i, j) = {MEAN}")), sweep(INNER, "a(i, j) = f(i, j)")].join(";");
    let nest = format!("real(8) :: f(top, top); {step}");
    check_with("--min-work 600", &nest, &["f kept in a few rows", "!$telaio serial: as it was"]);
}

/// What telaio makes of a program whose time loop has STEP, and that ends with the statement LAST.
fn output(declarations: &str, step: &str, last: &str) -> String {
    let text = format!(
        "program p; integer, parameter :: n = 900, m = 800; {declarations}; a = 1; b = 2; x = 1;
        do while (x > 0); {step}; x = x - a(1, 1); end do; {last}; end"
    );
    let folder = Folder::new();
    folder.write("p.f90", text.replace(';', "\n"));
    let written = folder.sh("telaio parallelize p.f90 -o once.f90 && cat once.f90").ok();
    folder.sh("telaio parallelize once.f90 | cmp - once.f90").ok();
    written
}

#[test]
fn what_is_read_later_or_far_away_stays_as_it_is() {
    // AINT would cost more than the traffic that fusion saves.
    let mean = MEAN.replace("aint", "");
    let (new, copy) = (sweep(INNER, &format!("b(i, j) = {mean}")), sweep(INNER, "a(i, j) = b(i, j)"));
    let (fixed, step) = ("real(8) :: a(n, m), b(n, m)", format!("{new}; {copy}"));
    let heap = "real(8), allocatable :: a(:, :), b(:, :); allocate(a(n, m), b(n, m))";
    assert!(output(fixed, &step, "print *, a").contains("b kept in a few rows"));
    assert!(output(heap, &step, "print *, a").contains("trade places"));
    for (declarations, step, last, unsound) in [
        (fixed, step.clone(), "print *, b", "few rows"),
        (heap, step.clone(), "print *, b", "trade places"),
        (heap, format!("{step}; x = b(9, 9)"), "print *, a", "trade places"),
        (&heap.replace("allocatable", "allocatable, target"), step.clone(), "print *, a", "trade places"),
        (fixed, format!("{new}; b(:, 2) = b(:, m/2); {copy}"), "print *, a", "fused"),
        (fixed, format!("{new}; if (b(9, 9) > x) exit; {copy}"), "print *, a", "fused"),
        (&format!("{fixed}; equivalence (a(1, 99), b)"), step.clone(), "print *, a", "fused"),
    ] {
        let written = output(declarations, &step, last);
        assert!(!written.contains(unsound), "{written}");
    }
}

#[test]
fn sweeps_on_common_blocks_that_their_caller_lacks_are_fused() {
    let grid = "parameter (n = 99); common /grid/ a(n, n)";
    let source = format!(
        "subroutine flux; {grid}; parameter (ik = 8); common /work/ k, f(0:n, n + 0_ik);
         do j = 1, n - 1; do i = 1, n;
         f(i, j) = aint((a(i, j+1) - a(n + 1 - i, j))/4); end do; end do; end;
         subroutine update; {grid}; common /work/ k, g(0:n, n); do j = 2, n - 1; do i = 1, n;
         a(i, j) = a(i, j) + g(i, j) - g(i, j-1); end do; end do; end;
         subroutine note; common /work/ k, f(100*99); k = k + 1; print *, k, sum(f); end;
         {grid}; a = reshape([(mod(i*i, 97), i = 1, n*n)], [n, n]); k = 5; call note;
         do it = 1, 9; call flux; call update; end do; call note; print *, k, sum(a**2); end"
    );
    let folder = Folder::new();
    folder.write("in.f90", source.replace(';', "\n"));
    let output = folder.sh("telaio parallelize --min-work 0 in.f90").ok();
    assert!(output.contains("common /work/ k2, f2") && output.contains("2 sweeps fused"), "{output}");
    folder.sh("telaio verify --min-work 0 --fflags '-O0 -fcheck=bounds' --threads 1,3 --tolerance 0 in.f90").ok();
}

#[test]
fn a_short_loop_over_clamped_rows_reads_a_ring() {
    let step = [
        &sweep(ALL, "f(i, j) = aint(a(i, j)/8)"),
        &sweep(ALL, "a(i, j) = 0; do k = -2, 2; a(i, j) = a(i, j) + f(i, min(max(j + k, 1), m)); end do"),
    ];
    check_steps("real(8) :: f(top, top); if (top == 0) return", &step.map(String::as_str), &["f kept in a few rows"]);
}

#[test]
fn a_short_vector_at_each_point_is_no_dimension_of_the_grid() {
    let step = [
        &sweep(ALL, "f(:, i, j) = [a(i, j), b(i, j)]"),
        &sweep(INNER, "do k = 1, 2; a(i, j) = aint((a(i, j) + f(k, i, j-1))/3); end do"),
    ];
    let start = "real(8) :: f(2, top, top); if (top == 0) return";
    check_steps(start, &step.map(String::as_str), &["2 sweeps fused row by row in bands"]);
}

#[test]
fn a_component_gets_a_ring_unless_its_record_is_read() {
    let step = [&sweep(INNER, &format!("g%f(i, j) = {MEAN}")), &sweep(INNER, "a(i, j) = g%f(i, j)")];
    let step = step.map(String::as_str);
    let start = "type work; real(8), allocatable :: f(:, :); end type; type(work) :: g, h; if (top == 0) return;
        allocate(g%f, source=b)";
    check_steps(start, &step, &["g%f kept in a few rows"]);
    check_steps(start, &[step[0], step[1], "h = g; c = c + h%f"], &["sweeps fused"]);
    let start = start.replace(":: g, h", ":: g; type(work), allocatable :: h");
    let copy = "allocate(h, source=g); c = c + h%f; deallocate(h)";
    check_steps(&start, &[step[0], step[1], copy], &["sweeps fused"]);
}
