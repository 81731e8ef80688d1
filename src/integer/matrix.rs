//! Integer matrices: products and determinants.

use ndarray::Array2;

use super::Overflow;

pub type Matrix = Array2<i64>;

/// Working storage, so that only a result has to fit in 64 bits.
pub(super) type WideMatrix = Array2<i128>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatrixError {
    #[error(transparent)]
    Overflow(#[from] Overflow),
    #[error("the matrix has {columns} columns, but the other operand needs {needed}")]
    Mismatch { columns: usize, needed: usize },
    #[error("the matrix must be square, but is {0} by {1}")]
    NotSquare(usize, usize),
    #[error("the matrix is not unimodular: its determinant is not 1 or -1")]
    NotUnimodular,
}

pub fn multiply(left: &Matrix, right: &Matrix) -> Result<Matrix, MatrixError> {
    require_columns(left, right.nrows())?;
    let mut product = Matrix::zeros((left.nrows(), right.ncols()));
    for ((row, column), entry) in product.indexed_iter_mut() {
        let mut pairs = left.row(row).into_iter().zip(right.column(column));
        let sum = pairs.try_fold(0, |sum, (&a, &b)| add_product(sum, a.into(), b.into()))?;
        *entry = i64::try_from(sum).map_err(|_| Overflow)?;
    }
    Ok(product)
}

/// Bareiss's elimination, in which every division is exact and every entry is a minor.
pub fn determinant(matrix: &Matrix) -> Result<i64, MatrixError> {
    let size = require_square(matrix)?;
    let mut work = matrix.mapv(i128::from);
    let (mut sign, mut previous) = (1, 1);
    for step in 0..size {
        let Some(pivot) = (step..size).find(|&row| work[[row, step]] != 0) else {
            return Ok(0);
        };
        if pivot != step {
            swap_rows(&mut work, pivot, step);
            sign = -sign;
        }
        for row in step + 1..size {
            for column in step + 1..size {
                let diagonal = add_product(0, work[[row, column]], work[[step, step]])?;
                let minor = add_product(diagonal, -work[[row, step]], work[[step, column]])?;
                work[[row, column]] = minor / previous;
            }
        }
        previous = work[[step, step]];
    }
    Ok(i64::try_from(sign * previous).map_err(|_| Overflow)?)
}

/// `sum + a * b`; never `i128::MIN`, which could not be negated.
pub(super) fn add_product(sum: i128, a: i128, b: i128) -> Result<i128, Overflow> {
    let total = a.checked_mul(b).and_then(|product| sum.checked_add(product));
    total.filter(|&total| total != i128::MIN).ok_or(Overflow)
}

pub(super) fn swap_rows(matrix: &mut WideMatrix, first: usize, second: usize) {
    for column in 0..matrix.ncols() {
        matrix.swap([first, column], [second, column]);
    }
}

pub(super) fn require_square(matrix: &Matrix) -> Result<usize, MatrixError> {
    match matrix.dim() {
        (rows, columns) if rows == columns => Ok(rows),
        (rows, columns) => Err(MatrixError::NotSquare(rows, columns)),
    }
}

pub(super) fn require_columns(matrix: &Matrix, needed: usize) -> Result<(), MatrixError> {
    match matrix.ncols() {
        columns if columns == needed => Ok(()),
        columns => Err(MatrixError::Mismatch { columns, needed }),
    }
}
