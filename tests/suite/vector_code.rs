//! gfortran does make vector instructions of the SIMD loops that telaio writes.

use crate::support::Folder;

/// The program SOURCE as telaio rewrites it under OPTIONS, and the lines at which gfortran then vectorizes loops for AVX-512.
fn vectorized(options: &str, source: &str) -> (String, Vec<usize>) {
    let folder = Folder::new();
    folder.write("old.f90", source.replace(';', "\n"));
    let script = format!(
        "telaio verify {options} --fflags '-fcheck=bounds' old.f90 >&2
        telaio parallelize {options} old.f90 -o new.f90
        telaio parallelize {options} new.f90 | cmp - new.f90
        gfortran -O3 -fopenmp -march=skylake-avx512 -fopt-info-vec-optimized -S new.f90 2>&1 |
        grep 'loop vectorized' | cut -d: -f2"
    );
    let lines = folder.sh(&script).ok().lines().map(|line| line.parse().unwrap()).collect();
    (folder.read("new.f90"), lines)
}

/// Check that gfortran vectorizes the first SIMD loop of the subroutine, with the statements NEST, that a program calls.
#[track_caller]
fn check_vectors(options: &str, nest: &str) {
    let (text, lines) = vectorized(
        options,
        &format!(
            "subroutine kernel(n, a, b, w, p, q); real(8) :: a(n, n), b(n, n), w(n - 1), v(2:n), p, q, s, u; v = w; {nest}; end;
        real(8), allocatable :: a(:, :), b(:, :), v(:); n = 300 + command_argument_count();
        a = reshape([(mod(7*k, 31), k = 1, n*n)], [n, n]); a(:, 1) = 0; b = a/4; v = [(k, k = 2, n)];
        do k = 1, 9; call kernel(n, a, b, v, 0.5d0, 2d0); a(2, 2) = k; end do; print *, b; end"
        ),
    );
    let first = text.lines().position(|line| line.contains("omp simd")).unwrap() + 1;
    let length = text.lines().skip(first).position(|line| line.contains("end do")).unwrap();
    assert!(lines.iter().any(|line| (first..=first + length).contains(line)), "{text}");
}

#[test]
fn gfortran_uses_the_vectors_that_it_is_offered() {
    for body in [
        "if (a(i, j) > 3) b(i, j) = a(i, j)*p + q/a(i, j)",
        // Only the test keeps J within the bounds of V.
        "if (a(i, j) > 3) b(i, j) = a(i, j)*v(j) + n/a(i, j)",
        "b(i, j) = merge((a(i, j) + p)/(a(i, j) + q), 0d0, a(i, j) > 3)",
        "s = sqrt(a(i, j))/q + a(i, j)/(b(i, j) + 3); k = int(s);
         if (k >= 2 .and. k < n) b(i, j) = v(k)*i + (s - k)/v(k+1)",
    ] {
        check_vectors("", &format!("do j = 1, n; do i = 1, n; {body}; end do; end do"));
    }
    let triangle = "do j = 1, n; do i = 1, j; s = 0; u = 0; do k = 1, n; s = s + a(k, i)*a(k, j);
        u = u + (a(k, i) - a(k, j))**2; end do; b(i, j) = s + u; b(j, i) = s; end do; end do";
    check_vectors("--disable restructure", triangle);
}

#[test]
fn a_phase_factor_is_a_sine_and_a_cosine_in_a_plain_nest() {
    let (text, _) = vectorized(
        "",
        "complex(8) :: z(300, 300); z = 1; do k = 1, 99; z(k, :) = z(1, :); do j = 1, 300; do i = 1, 300;
        z(i, j) = z(i, j)*exp(cmplx(0, real(z(i, j))/j, 8)); end do; end do; end do; print '(f12.3)', sum(z); end",
    );
    assert!(text.contains("cos((angle))"), "{text}");
}
