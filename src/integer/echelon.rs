//! Echelon form by unimodular row operations, and the diophantine systems that it solves.

use std::ops::Range;

use super::Overflow;
use super::arithmetic::nearest_quotient;
use super::matrix::{Matrix, MatrixError, WideMatrix, add_product, require_columns, require_square, swap_rows};

/// Shortening only keeps entries small, so it may stop before it has converged.
const SHORTENING_PASSES: usize = 64;

/// `transform` is unimodular, and `transform` times the matrix is `form`.
#[derive(Debug)]
pub struct Echelon {
    pub transform: Matrix,
    pub form: Matrix,
}

/// Every solution is `particular` plus an integer combination of the rows of `basis`.
#[derive(Debug)]
pub struct Solutions {
    pub particular: Vec<i64>,
    pub basis: Matrix,
}

/// Bring `matrix` to Hermite normal form: pivots are positive and larger than the entries above them.
pub fn echelon(matrix: &Matrix) -> Result<Echelon, Overflow> {
    let tableau = Tableau::reduce(matrix)?;
    Ok(Echelon {
        transform: tableau.transform(0..matrix.nrows())?,
        form: tableau.block(0..matrix.nrows(), 0..matrix.ncols())?,
    })
}

/// Solve `x * matrix = target` in integers.
pub fn diophantine(matrix: &Matrix, target: &[i64]) -> Result<Option<Solutions>, MatrixError> {
    require_columns(matrix, target.len())?;
    let mut tableau = Tableau::reduce(matrix)?;
    let (spare, rank) = (matrix.nrows(), tableau.pivots.len());
    // The spare row holds (xA - target | x), from x = 0 until its left part vanishes.
    for (column, &value) in target.iter().enumerate() {
        tableau.cells[[spare, column]] = -i128::from(value);
    }
    for row in 0..rank {
        tableau.reduce_entry(spare, row, tableau.pivots[row])?;
    }
    if tableau.leading_column(spare).is_some() {
        return Ok(None);
    }
    tableau.shorten(spare..spare + 1, rank..spare)?;
    Ok(Some(Solutions {
        particular: tableau.transform(spare..spare + 1)?.into_iter().collect(),
        basis: tableau.transform(rank..spare)?,
    }))
}

pub fn unimodular_inverse(matrix: &Matrix) -> Result<Matrix, MatrixError> {
    let size = require_square(matrix)?;
    let Echelon { transform, form } = echelon(matrix)?;
    if form == Matrix::eye(size) { Ok(transform) } else { Err(MatrixError::NotUnimodular) }
}

/// The block matrix (UA | U), with a spare row below.
struct Tableau {
    cells: WideMatrix,
    /// The width of A.
    columns: usize,
    /// The leading column of each nonzero row of UA.
    pivots: Vec<usize>,
}

impl Tableau {
    /// Rows join one at a time and all are reduced after each, as in Kannan and Bachem's
    /// algorithm. Clearing whole columns instead makes entries grow exponentially.
    fn reduce(matrix: &Matrix) -> Result<Self, Overflow> {
        let (rows, columns) = matrix.dim();
        let cells = WideMatrix::from_shape_fn((rows + 1, columns + rows), |(row, column)| {
            matrix.get((row, column)).map_or(i128::from(column == columns + row), |&a| a.into())
        });
        let mut tableau = Self { cells, columns, pivots: Vec::new() };
        for row in 0..rows {
            tableau.insert(row)?;
            tableau.reduce_above_pivots()?;
            tableau.shorten(0..row + 1, tableau.pivots.len()..row + 1)?;
        }
        Ok(tableau)
    }

    fn insert(&mut self, row: usize) -> Result<(), Overflow> {
        while let Some(column) = self.leading_column(row) {
            match self.pivots.binary_search(&column) {
                Ok(pivot) => self.euclid(row, pivot, column)?,
                Err(place) => {
                    for above in (place..row).rev() {
                        swap_rows(&mut self.cells, above, above + 1);
                    }
                    self.pivots.insert(place, column);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Leave the gcd of the two rows' entries in `pivot`, and zero in `row`.
    fn euclid(&mut self, row: usize, pivot: usize, column: usize) -> Result<(), Overflow> {
        loop {
            self.reduce_entry(row, pivot, column)?;
            if self.cells[[row, column]] == 0 {
                return Ok(());
            }
            swap_rows(&mut self.cells, row, pivot);
        }
    }

    fn reduce_entry(&mut self, row: usize, pivot: usize, column: usize) -> Result<(), Overflow> {
        let quotient = nearest_quotient(self.cells[[row, column]], self.cells[[pivot, column]]);
        self.subtract(row, quotient, pivot)
    }

    fn reduce_above_pivots(&mut self) -> Result<(), Overflow> {
        for pivot in 0..self.pivots.len() {
            let column = self.pivots[pivot];
            if self.cells[[pivot, column]] < 0 {
                self.cells.row_mut(pivot).mapv_inplace(|entry| -entry);
            }
            for row in 0..pivot {
                let quotient = self.cells[[row, column]].div_euclid(self.cells[[pivot, column]]);
                self.subtract(row, quotient, pivot)?;
            }
        }
        Ok(())
    }

    /// Make `rows` shorter with multiples of the `kernel` rows, which leaves UA as it is.
    fn shorten(&mut self, rows: Range<usize>, kernel: Range<usize>) -> Result<(), Overflow> {
        for _ in 0..SHORTENING_PASSES {
            let mut changed = false;
            for row in rows.clone() {
                for other in kernel.clone().filter(|&other| other != row) {
                    // Any multiple is correct, so an estimate in floating point will do.
                    let ratio = self.dot(row, other) / self.dot(other, other);
                    if ratio.abs() > 0.501 {
                        self.subtract(row, ratio.round() as i128, other)?;
                        changed = true;
                    }
                }
            }
            if !changed {
                break;
            }
        }
        Ok(())
    }

    fn dot(&self, first: usize, second: usize) -> f64 {
        let pairs = self.cells.row(first).into_iter().zip(self.cells.row(second));
        pairs.map(|(&a, &b)| a as f64 * b as f64).sum()
    }

    fn subtract(&mut self, row: usize, times: i128, other: usize) -> Result<(), Overflow> {
        if times == 0 {
            return Ok(());
        }
        for column in 0..self.cells.ncols() {
            let (entry, step) = (self.cells[[row, column]], self.cells[[other, column]]);
            self.cells[[row, column]] = add_product(entry, times, -step)?;
        }
        Ok(())
    }

    fn leading_column(&self, row: usize) -> Option<usize> {
        (0..self.columns).find(|&column| self.cells[[row, column]] != 0)
    }

    fn transform(&self, rows: Range<usize>) -> Result<Matrix, Overflow> {
        self.block(rows, self.columns..self.cells.ncols())
    }

    fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Result<Matrix, Overflow> {
        let mut block = Matrix::zeros((rows.len(), columns.len()));
        for ((row, column), entry) in block.indexed_iter_mut() {
            let wide = self.cells[[rows.start + row, columns.start + column]];
            *entry = i64::try_from(wide).map_err(|_| Overflow)?;
        }
        Ok(block)
    }
}
