//! Tests that ignore loop bounds: do the subscript equations have any integer solution?

use crate::integer::{Matrix, MatrixError, content, diophantine, divides};

/// Whether `sum(coefficients[i] * x[i]) = constant` has an integer solution.
pub fn gcd_test(coefficients: &[i64], constant: i64) -> bool {
    divides(content(coefficients.iter().copied()), constant)
}

/// Whether `x * matrix = target` may have an integer solution. Exact, but for overflow.
pub fn generalized_gcd_test(matrix: &Matrix, target: &[i64]) -> Result<bool, MatrixError> {
    match diophantine(matrix, target) {
        Err(MatrixError::Overflow(_)) => Ok(true),
        solutions => Ok(solutions?.is_some()),
    }
}
