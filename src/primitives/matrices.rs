//! Integer matrices, written as lists of rows.

use crate::integer::{self, Matrix};
use crate::lisp::{Error, FromLisp, IntoLisp, Result, Value, list, primitive};

/// The most rows of a matrix that is made from a number.
const SIZE_LIMIT: usize = 1000;

primitive! {
    /// Return (U S), where U is unimodular, S is in echelon form and U times MATRIX is S.
    ///
    /// (echelon '((4 1) (6 2))) => (((2 -1) (-3 2)) ((2 0) (0 1)))
    "echelon" => fn(matrix: Matrix) -> Result<(Matrix, Matrix)> {
        let echelon = integer::echelon(&matrix)?;
        Ok((echelon.transform, echelon.form))
    }

    /// Solve x times MATRIX = VECTOR in integers. Return (X0 BASIS), a solution and the
    /// rows that generate all others, or nil when there is none.
    ///
    /// (diophantine '((2 0) (0 3)) '(4 9)) => ((2 3) nil)
    /// (diophantine '((2) (4)) '(3)) => nil
    "diophantine" => fn(matrix: Matrix, vector: Vec<i64>) -> Result<Option<(Vec<i64>, Matrix)>> {
        let solutions = integer::diophantine(&widened(matrix, vector.len()), &vector)?;
        Ok(solutions.map(|solutions| (solutions.particular, solutions.basis)))
    }

    /// Return the product of LEFT and RIGHT; overflow is an error.
    ///
    /// (matrix-multiply '((1 2)) '((3) (4))) => ((11))
    "matrix-multiply" => fn(left: Matrix, right: Matrix) -> Result<Matrix> {
        Ok(integer::multiply(&widened(left, right.nrows()), &right)?)
    }

    /// Return MATRIX with its rows as columns.
    ///
    /// (transpose '((1 2) (3 4))) => ((1 3) (2 4))
    "transpose" => fn(matrix: Matrix) -> Result<Matrix> {
        Ok(matrix.reversed_axes())
    }

    /// Return the identity matrix with SIZE rows, at most 1000.
    ///
    /// (identity-matrix 2) => ((1 0) (0 1))
    "identity-matrix" => fn(size: usize) -> Result<Matrix> {
        if size > SIZE_LIMIT {
            return Err(Error::new(format!("the size is at most {SIZE_LIMIT}, got {size}")));
        }
        Ok(Matrix::eye(size))
    }

    /// Return the determinant of the square MATRIX.
    ///
    /// (matrix-determinant '((1 2) (3 4))) => -2
    "matrix-determinant" => fn(matrix: Matrix) -> Result<i64> {
        Ok(integer::determinant(&matrix)?)
    }

    /// Return the inverse of MATRIX, whose determinant must be 1 or -1.
    ///
    /// (unimodular-inverse '((1 1) (0 1))) => ((1 -1) (0 1))
    "unimodular-inverse" => fn(matrix: Matrix) -> Result<Matrix> {
        Ok(integer::unimodular_inverse(&matrix)?)
    }
}

/// A list of no rows does not say how wide it is, so it takes the width that is needed.
pub(super) fn widened(matrix: Matrix, columns: usize) -> Matrix {
    match matrix.nrows() {
        0 => Matrix::zeros((0, columns)),
        _ => matrix,
    }
}

impl FromLisp<'_> for Matrix {
    fn expected() -> String {
        "an integer matrix, a list of rows of one length".into()
    }

    fn from_lisp(value: &Value) -> Option<Self> {
        let rows = Vec::<Vec<i64>>::from_lisp(value)?;
        let columns = rows.first().map_or(0, Vec::len);
        if rows.iter().any(|row| row.len() != columns) {
            return None;
        }
        Matrix::from_shape_vec((rows.len(), columns), rows.concat()).ok()
    }
}

impl IntoLisp for Matrix {
    fn into_lisp(self) -> Value {
        list(self.outer_iter().map(|row| row.to_vec().into_lisp()))
    }
}
