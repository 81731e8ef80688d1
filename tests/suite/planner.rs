//! Each path of the planner is taken, and what it writes gives the same results at small and awkward sizes.

use crate::support::{Folder, project};

/// Calls `kernel` with every pair of sizes. The data are small whole numbers, so sums are exact in any order.
const DRIVER: &str = "
program driver
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 2, 3, 5, 8, 15, 16, 17, 37, 70]
  real(8), allocatable :: a(:, :), b(:, :), c(:, :), x(:), y(:)
  integer :: p, q, k, top
  !$telaio serial
  do p = 1, size(sizes)
    !$telaio serial
    do q = 1, size(sizes)
      top = max(sizes(p), sizes(q))
      a = reshape([(mod(7*k, 11), k = 1, top*top)], [top, top])
      b = reshape([(mod(5*k, 13), k = 1, top*top)], [top, top])
      c = reshape([(mod(3*k, 17), k = 1, top*top)], [top, top])
      x = [(mod(3*k, 7), k = 1, top)]
      y = [(mod(2*k, 5), k = 1, top)]
      call kernel(sizes(p), sizes(q), mod(p + 5*q, 20), top, a, b, c, x, y)
      print '(5f24.3)', digest([a]), digest([b]), digest([c]), digest(x), digest(y)
    end do
  end do
contains
  real(8) function digest(values)
    real(8), intent(in) :: values(:)
    digest = sum(values*[(1 + mod(k, 19), k = 1, size(values))])
  end function
end program
subroutine kernel(n, m, steps, top, a, b, c, x, y)
  implicit none
  integer :: n, m, steps, top, i, j, k, step
  real(8) :: a(top, top), b(top, top), c(top, top), x(top), y(top), w(top), s
";

const SMALL_TILES: &str =
    "(set! *strip* 4) (set! *depth-tile* 5) (set! *outer-tile* 6) (set! *time-block* 2) (set! *band-rows* 3)";

/// A folder with the driver around NEST, whose statements are divided by `;`, in nest.f90; and with small.lisp.
pub fn driven(nest: &str) -> Folder {
    let folder = Folder::new();
    let statements: String = nest.split(';').map(|statement| format!("  {}\n", statement.trim())).collect();
    folder.write("nest.f90", format!("{DRIVER}{statements}end subroutine\n")).write("small.lisp", SMALL_TILES);
    folder
}

/// Check NEST under OPTIONS. What telaio writes and says must hold MARKS.
#[track_caller]
pub fn check_with(options: &str, nest: &str, marks: &[&str]) {
    let folder = driven(nest);
    let mut told = folder.sh(&format!("telaio parallelize {options} nest.f90")).ok();
    told.extend(folder.loops(&format!("{options} nest.f90")).iter().map(|entry| entry["actions"].to_string()));
    for mark in marks {
        assert!(told.contains(mark), "no {mark:?} with {options:?} in\n{told}");
    }
    let flags = "--fflags '-O0 -fcheck=bounds' --threads 1,3 --tolerance 0";
    folder.sh(&format!("telaio verify {options} {flags} nest.f90")).ok();
}

/// Check NEST with no size test, both with the usual tiles and with tiles of which small arrays have several.
#[track_caller]
fn check(nest: &str, marks: &[&str]) {
    check_with("--min-work 0", nest, marks);
    check_with("--min-work 0 --script small.lisp", nest, marks);
}

const PRODUCT: &str =
    "do j = 1, n; do i = 1, m; do k = 1, n; c(i, j) = c(i, j) + a(k, i)*b(k, j); end do; end do; end do";

#[test]
fn interchange() {
    check("do i = 1, n; do j = 1, m; a(i, j) = b(i, j) + c(i, j); end do; end do", &["loops reordered to j, i"]);
}

#[test]
fn strips_sink_through_an_imperfect_nest() {
    let nest = "do i = 1, n; s = x(i); do j = 1, m; s = s + a(i, j)*b(i, j); end do; y(i) = s; end do";
    check(nest, &["i in strips of", "i innermost"]);
}

#[test]
fn tiles_packing_and_jamming() {
    check(PRODUCT, &["i in strips of", "k in strips of", "j in strips of", "a packed", "k jammed", "j jammed"]);
}

#[test]
fn tiles_of_a_triangle() {
    let nest = "do j = 1, n; do i = j, n; do k = 1, m; c(i, j) = c(i, j) + a(k, i)*a(k, j); end do; end do; end do";
    check(nest, &["i in strips of", "j in strips of", "a packed"]);
}

#[test]
fn jamming_in_place() {
    check("do j = 1, m; do i = 1, n; y(i) = y(i) + a(i, j)*x(j); end do; end do", &["j jammed"]);
}

#[test]
fn scalar_replacement() {
    let nest = "do j = 1, n; do i = 1, m; y(j) = y(j) + a(i, j); end do; end do";
    check(nest, &["elements kept in scalars"]);
}

#[test]
fn split_at_a_test() {
    let nest = "do j = 1, n; do i = 1, m; if (i == j) cycle; y(j) = y(j) + a(i, j)*x(i); end do; end do";
    check(nest, &["i split at its test"]);
}

#[test]
fn pipeline_of_time_steps() {
    let nest = "do step = 1, steps;
        do j = 2, m - 1; do i = 2, n - 1; b(i, j) = (a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1))/2; end do; end do;
        do j = 2, m - 1; do i = 2, n - 1; a(i, j) = aint(b(i, j)); end do; end do;
      end do";
    check(nest, &["step pipelined in blocks of"]);
}

const RELAXATION: &str = "do j = 2, m - 1; do i = 2, n - 1;
    a(i, j) = aint((a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1))/4 + b(i, j)); end do; end do";

#[test]
fn wavefront() {
    check(RELAXATION, &["skewed along j", "j jammed", "j pipelined"]);
}

#[test]
fn wavefront_in_a_pipeline_of_time_steps() {
    check(&format!("do step = 1, steps; {RELAXATION}; end do"), &["step pipelined", "skewed along j"]);
}

#[test]
fn scratch_is_kept_through_a_time_loop() {
    let nest = "do step = 1, steps;
        do i = 1, n - mod(step, 2);
          w(1) = a(i, 1);
          do j = 2, top; w(j) = aint(w(j - 1)/2) + a(i, j); end do;
          do j = 1, top; a(i, j) = aint(w(top + 1 - j)/4) + b(i, j); end do;
        end do;
      end do";
    check_with("--min-work 0", nest, &["i innermost", "!$omp parallel private(", "!$omp end parallel"]);
}

#[test]
fn regions_are_joined() {
    let nest = "do step = 1, steps;
        do i = 1, n; x(i) = aint(y(n + 1 - i)/2) + 3; end do; do i = 1, n; y(i) = x(n + 1 - i) + 1; end do;
      end do";
    check_with("--min-work 0 --enable join-regions", nest, &["!$omp do", "!$omp end parallel"]);
}

#[test]
fn small_sizes_take_the_nest_as_it_was() {
    check_with("", PRODUCT, &["a packed", "!$telaio serial: the nest as it was"]);
}

#[test]
fn a_loop_that_is_parallel_only_at_some_sizes_has_both_versions() {
    let nest = "do i = 1, top - m; x(i + m) = x(i) + 1; end do";
    check_with("--min-work 0", nest, &["threaded when", "!$telaio serial: the same loop"]);
}

#[test]
fn strips_of_columns_are_skipped_where_the_columns_would_evict_each_other() {
    let nest = "do j = 1, m; do i = 2, n; a(i,j) = a(i-1,j)/2 + b(i,j)*c(i,j); end do; end do";
    check_with("--min-work 60", nest, &["j in strips", "mod(size(a, 1), 256) /= 0"]);
}

#[test]
fn a_simd_loop_keeps_the_last_value_of_a_scalar() {
    let nest = "do j = 1, m; do i = 1, n; x(j) = b(i,j) + c(i,j); a(i,j) = a(i,j) + x(j)*x(j); end do; end do";
    check(nest, &["simd lastprivate("]);
}

#[test]
fn a_row_and_a_column_that_all_iterations_read_are_split_off() {
    let nest =
        "do k = 1, n; do j = 1, m; do i = 1, n; a(i, j) = min(a(i, j), a(i, k) + a(k, j) - 1); end do; end do; end do";
    check(nest, &["i split around k", "j split around k", "parallel do"]);
}

#[test]
fn strips_of_rows_go_through_a_recurrence_across_columns() {
    let nest = "do j = 2, m; do i = 1, n; a(i, j) = max(a(i, j - 1), b(i, j)) + c(i, j); end do; end do";
    check(nest, &["do i_strip", "parallel do"]);
}

#[test]
fn tiles_follow_the_size_of_the_numbers_and_the_machine_that_is_asked_for() {
    let folder = Folder::new();
    let double = folder.read("examples/products.f90");
    folder.write("single.f90", double.replace("real(8)", "real(4)"));
    assert!(folder.sh("telaio parallelize examples/products.f90").ok().contains("in strips of 128"));
    assert!(folder.sh("telaio parallelize single.f90").ok().contains("in strips of 256"));

    folder.write("show.lisp", "(warn \"~a cores\" *cores*)");
    let told = |options| folder.sh(&format!("telaio parallelize single.f90 --script show.lisp {options}")).err;
    assert!(told("").starts_with("4 cores"));
    assert!(told("--machine native").starts_with(&format!("{} cores", std::thread::available_parallelism().unwrap())));
}

#[test]
fn neighbouring_loops_share_a_test_and_no_variable_is_left_unused() {
    let folder = Folder::new();
    let sweep = |low, statement| format!("do j = {low}, m\ndo i = 1, n\n{statement}\nend do\nend do\n");
    let sweeps = sweep(1, "a(i, j) = sin(a(i, j))") + &sweep(2, "b(i, j) = cos(b(i, j))");
    folder.write("two.f90", format!("subroutine two(n, m, a, b)\nreal :: a(n, m), b(n, m)\n{sweeps}end\n"));
    let output = folder.sh("telaio parallelize two.f90 | tee once.f90").ok();
    assert_eq!((output.matches("parallel do").count(), output.matches("else").count()), (2, 1), "{output}");
    assert_eq!(folder.sh("telaio parallelize once.f90").ok(), output);

    folder.write("solve.f90", std::fs::read(project("benches/programs/plain/cholsolve.f90")).unwrap());
    folder.sh("telaio parallelize solve.f90 -o out.f90; gfortran -fopenmp -Werror=unused-variable -c out.f90").ok();
}

#[test]
fn a_sum_along_an_assumed_shape_array_goes_into_partial_sums() {
    let source = "
module sums
contains
  subroutine weigh(a, x, y)
    real(8) :: a(:, :), x(:), y(:), s
    do j = 1, size(a, 2)
      s = 1
      do i = 1, size(a, 1)
        s = s + a(i, j)*x(i)
      end do
      y(j) = s
    end do
  end subroutine
end module
use sums
real(8) :: a(140, 9), x(70), y(9)
a = reshape([(mod(7*k, 11), k = 1, 1260)], [140, 9])
x = [(mod(3*k, 7), k = 1, 70)]
do n = 0, 70
  call weigh(a(:n, :), x, y)
  print *, y
  call weigh(a(2:2*n:2, :), x(70:1:-1), y)
  print *, y
end do
end
";
    let folder = Folder::new();
    folder.write("sums.f90", source).write("plain.lisp", "(set! (internal *restructuring*) nil)");
    let options = "--min-work 0 --script plain.lisp sums.f90";
    assert!(folder.sh(&format!("telaio parallelize {options}")).ok().contains("s = s + sum(s_parts)"));
    folder.sh(&format!("telaio verify --fflags '-O0 -fcheck=bounds' --threads 1,3 --tolerance 0 {options}")).ok();
}

#[test]
fn the_iterations_of_a_strip_share_a_running_subscript() {
    let nest = "do i = 1, n; s = x(i); k = 0; do step = 1, min(m, 3); do j = step, m/3; k = k + 1;
                s = max(s, b(k, 1)) + y(k); end do; end do; x(i) = s; end do";
    check(nest, &["i innermost", "y(k)"]);
}

#[test]
fn a_declaration_with_a_macro_keeps_its_unused_variable() {
    let folder = Folder::new();
    let source = std::fs::read_to_string(project("benches/programs/plain/cholsolve.f90")).unwrap();
    folder.write("solve.F90", source.replace("real(8) :: s\n", "R8 :: s, spare\n"));
    assert_eq!(folder.sh("telaio parallelize -D 'R8=real(8)' solve.F90").ok().matches("R8 :: s, spare").count(), 2);
}
