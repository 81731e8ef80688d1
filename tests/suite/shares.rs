//! What a loop gets depends on the work that runs beside it: a copy, an IF clause, or nothing.

use crate::support::Folder;

const SCALING: &str = "do j = 1, n; do i = 1, n; a(i, j) = 2*a(i, j); end do; end do";
const PRODUCT: &str = "call dgemm('n', 'n', n, n, n, 1d0, a, lda, b, lda, 0d0, c, lda)";
const VECTOR: &str = "do i = 1, n; x(i) = x(i) + y(i); end do";

/// What telaio makes of a subroutine with ARRAYS and STATEMENTS, which are divided by `;`. A second run must keep it.
fn written(arrays: &str, statements: &str) -> String {
    let lines: String = statements.split(';').map(|statement| format!("  {}\n", statement.trim())).collect();
    let head = format!("subroutine work(n, m, lda, incx, a, b, c, x, y)\n  real(8) :: {arrays}, x(*), y(*), s\n");
    let folder = Folder::new();
    let output =
        folder.write("work.f90", head + &lines + "end\n").sh("telaio parallelize work.f90 | tee once.f90").ok();
    assert_eq!(folder.sh("telaio parallelize once.f90").ok(), output);
    output
}

/// How many directives for threads, and how many serial copies, STATEMENTS get.
fn counts(arrays: &str, statements: &str) -> (usize, usize) {
    let output = written(arrays, statements);
    (output.matches("!$omp parallel").count(), output.matches("!$telaio serial").count())
}

const MATRICES: &str = "a(lda, *), b(lda, *), c(lda, *)";
const VECTORS: &str = "a(*), b(*), c(*)";

#[test]
fn only_work_that_surely_runs_with_a_loop_hides_its_if_clause() {
    let products = [PRODUCT; 6].join(";");
    assert_eq!(counts(MATRICES, SCALING), (1, 1));
    assert_eq!(counts(MATRICES, &format!("{SCALING}; {products}")), (1, 0));
    assert_eq!(counts(MATRICES, &format!("if (m > 0) then; {SCALING}; end if; {products}")), (1, 0));
    assert_eq!(counts(MATRICES, &format!("{SCALING}; if (m > 0) then; {products}; end if")), (1, 1));
    assert_eq!(counts(MATRICES, &format!("if (m > 0) then; {SCALING}; return; end if; {products}")), (1, 1));
    assert_eq!(counts(MATRICES, &format!("{products}; 1 continue; {SCALING}; if (a(1, 1) < 9) goto 1")), (1, 1));
}

#[test]
fn a_single_loop_is_threaded_only_if_it_can_be_long_and_matter() {
    let pairs = "do j = 1, n; do i = 1, n; a(1) = a(1)*b(i) + c(j); end do; end do";
    assert_eq!(counts(VECTORS, VECTOR), (1, 1));
    assert_eq!(counts(MATRICES, VECTOR), (0, 0));
    assert_eq!(counts(VECTORS, &format!("do k = 1, m; {pairs}; {VECTOR}; end do")).1, 0);
    assert_eq!(counts(VECTORS, &format!("{pairs}; do while (x(1) < 9); {VECTOR}; x(1) = x(n); end do")).1, 1);
}

#[test]
fn a_nest_that_only_sets_up_is_not_rewritten() {
    let transposition = "do j = 1, n; do i = j + 1, n; a(i, j) = a(j, i); end do; end do";
    assert!(written(MATRICES, transposition).contains("rewritten"));
    assert!(!written(MATRICES, &format!("{transposition}; {}", [PRODUCT; 6].join(";"))).contains("rewritten"));
}

#[test]
fn no_copy_stands_under_a_test_that_its_branch_rules_out() {
    let solve = "k = 1; do j = 1, n; s = x(k); l = k; do i = j + 1, n; l = l + incx; x(l) = x(l) - s*a(i, j); end do; \
                 k = k + incx; end do";
    assert_eq!(counts(MATRICES, &format!("if (incx /= 1) then; {solve}; end if")), (0, 0));
}
