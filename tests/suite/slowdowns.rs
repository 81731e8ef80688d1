//! What would run slower with directives gets none, or a form that the compiler still vectorizes.

use crate::support::Folder;

/// The output for the program whose statements, divided by `;`, are SOURCE. It must print what that does.
fn parallelized(source: &str) -> String {
    let folder = Folder::new();
    folder.write("in.f90", source.replace(';', "\n"));
    let output = folder.sh("telaio parallelize in.f90 | tee out.f90").ok();
    assert_eq!(folder.sh("gfortran -fopenmp out.f90; ./a.out").ok(), folder.sh("gfortran in.f90; ./a.out").ok());
    output
}

#[test]
fn sweeps_that_end_sooner_than_a_fork_stay_serial() {
    let smoothing = |n: usize| {
        parallelized(&format!(
            "real(8) :: a({n}), b({n}); a = 1; a(9) = 50; do step = 1, 20;
             do i = 2, {n} - 1; b(i) = (a(i-1) + a(i) + a(i+1))*0.25d0; end do; do i = 2, {n} - 1; a(i) = b(i); end do;
             end do; print '(es14.6)', a(20); end"
        ))
    };
    assert!(!smoothing(11_000).contains("omp parallel"));
    assert!(smoothing(100_000).contains("omp parallel"));
}

#[test]
fn an_update_of_pages_that_were_never_stored_into_stays_serial() {
    let update = |start: &str| {
        let folder = Folder::new();
        let source = format!(
            "subroutine add(n, a); real(8) :: a(n, n); do j = 1, n; do i = 1, n; a(i, j) = a(i, j) + i; end do; end do;
             end; real(8), allocatable :: a(:, :); allocate (a(900, 900), stat=k); {start}; call add(900, a); print *, a(1, 1); end"
        );
        folder.write("in.f90", source.replace(';', "\n"));
        folder.loops("in.f90")[0]["threaded"].clone()
    };
    assert_eq!(update("continue"), false);
    assert_eq!(update("read *, a"), true);
}

#[test]
fn a_substitution_of_a_few_steps_is_left_as_it_is() {
    let output = parallelized(
        "subroutine substitute(x, m, lo, hi); integer :: lo, hi, r, c; real(8) :: x(4000, 5), m(4000, 5, 5);
         do r = 2, 5; do c = 1, r - 1; x(lo:hi, r) = x(lo:hi, r) - m(lo:hi, r, c)*x(lo:hi, c); end do; end do; end;
         real(8), save :: x(4000, 5) = 1, m(4000, 5, 5) = 0.125d0;
         call substitute(x, m, 1 + command_argument_count(), 4000); print *, x(9, 5); end",
    );
    assert!(!output.contains("!$"), "{output}");
}

#[test]
fn elements_that_a_threaded_nest_sums_into_are_kept_in_scalars() {
    let output = parallelized(
        "subroutine lags(n, m, x, total); real(8) :: x(n, m), total(m);
         do lag = 1, m/2; total(lag) = 0; do j = 1, m - lag; do i = 1, n;
         r = abs(x(i, j+lag) - x(i, j)); total(lag) = total(lag) + r; end do; end do; end do; end;
         real(8) :: x(40, 60), total(60); x = reshape([(mod(7*i, 11), i = 1, 2400)], [40, 60]);
         call lags(40 - iargc(), 60 - iargc(), x, total); print *, sum(total(:30)); end",
    );
    assert!(output.contains("omp parallel") && output.contains("total_acc"), "{output}");
}

#[test]
fn two_products_with_one_vector_keep_their_sums_in_scalars_on_threads() {
    let output = parallelized(
        "subroutine both(n, a, b, x, y, z); real(8) :: a(n, n), b(n, n), x(n), y(n), z(n);
         do i = 1, n; y(i) = 0; z(i) = 0; do j = 1, n; y(i) = a(j, i)*x(j) + y(i); z(i) = b(j, i)*x(j) + z(i); end do;
         z(i) = 2*y(i) + 3*z(i); end do; end;
         real(8), allocatable :: a(:, :), b(:, :); real(8) :: x(2000) = 2, y(2000), z(2000);
         allocate (a(2000, 2000), b(2000, 2000), source=1d0); call both(2000, a, b, x, y, z); print *, sum(z); end",
    );
    assert!(output.contains("omp parallel") && output.contains("y_acc"), "{output}");
}

#[test]
fn a_sine_and_its_cosine_are_kept_apart_in_a_procedure_that_threads_call() {
    let output = parallelized(
        "subroutine power(n, t, w, p); real(8) :: t(n), w, p, s, c; character(9) :: label; s = 0; c = 0; label = 'x';
         do i = 1, n; s = s + sin(w*t(i)); c = c + cos(w*t(i)); end do; p = s*s + c*c + len_trim(label); end;
         real(8) :: t(500), p(400); t = [(sqrt(1d0*i), i = 1, 500)];
         do k = 1, 400; call power(500, t, 0.01d0*k, p(k)); end do; print '(es14.6)', sum(p); end",
    );
    assert!(output.contains("!$omp simd reduction(+:s, c)") && output.contains("cos((w*t(i)))"), "{output}");
}
