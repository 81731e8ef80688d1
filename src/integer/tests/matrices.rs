use ndarray::array;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::integer::testing::{grid, seeded};
use crate::integer::*;

fn matrices(largest_side: usize, largest: i64) -> impl Strategy<Value = Matrix> {
    (0..=largest_side, 0..=largest_side).prop_flat_map(move |(rows, columns)| {
        vec(prop_oneof![1 => Just(0), 3 => -largest..=largest], rows * columns)
            .prop_map(move |cells| Matrix::from_shape_vec((rows, columns), cells).unwrap())
    })
}

fn times(vector: &[i64], matrix: &Matrix) -> Vec<i64> {
    let row = Matrix::from_shape_vec((1, vector.len()), vector.to_vec()).unwrap();
    multiply(&row, matrix).unwrap().into_iter().collect()
}

fn cofactor_expansion(matrix: &Matrix, columns: &[usize]) -> i64 {
    let row = matrix.nrows() - columns.len();
    let term = |(place, &column): (usize, &usize)| {
        let rest = [&columns[..place], &columns[place + 1..]].concat();
        (-1_i64).pow(place as u32) * matrix[[row, column]] * cofactor_expansion(matrix, &rest)
    };
    if columns.is_empty() { 1 } else { columns.iter().enumerate().map(term).sum() }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn echelon_is_a_unimodular_reduction(a in prop_oneof![matrices(8, 9), matrices(5, 100)]) {
        let result = echelon(&a).unwrap();
        let (u, s) = (result.transform, result.form);
        prop_assert_eq!(multiply(&u, &a).unwrap(), &s);
        prop_assert_eq!(determinant(&u).unwrap().abs(), 1);
        let leading: Vec<_> = s.outer_iter().map(|row| row.iter().position(|&x| x != 0)).collect();
        for pair in leading.windows(2) {
            prop_assert!(pair[1].is_none() || (pair[0].is_some() && pair[0] < pair[1]));
        }
        let inverse = unimodular_inverse(&u).unwrap();
        prop_assert_eq!(multiply(&inverse, &u).unwrap(), Matrix::eye(a.nrows()));
    }

    #[test]
    fn determinant_matches_cofactors(cells in vec(-3..=3_i64, 16)) {
        let a = Matrix::from_shape_vec((4, 4), cells).unwrap();
        prop_assert_eq!(determinant(&a).unwrap(), cofactor_expansion(&a, &[0, 1, 2, 3]));
    }

    #[test]
    fn diophantine_matches_enumeration(a in matrices(3, 4), target in vec(-4..=4_i64, 3)) {
        let target = &target[..a.ncols()];
        let mut found = grid(a.nrows(), -5..=5);
        found.retain(|x| times(x, &a) == target);
        let Some(solutions) = diophantine(&a, target).unwrap() else {
            prop_assert!(found.is_empty());
            return Ok(());
        };
        prop_assert_eq!(times(&solutions.particular, &a), target);
        prop_assert!(multiply(&solutions.basis, &a).unwrap().iter().all(|&x| x == 0));
        for x in found {
            let offset: Vec<i64> = x.iter().zip(&solutions.particular).map(|(x, p)| x - p).collect();
            let weights = diophantine(&solutions.basis, &offset).unwrap().unwrap().particular;
            prop_assert_eq!(times(&weights, &solutions.basis), offset);
        }
    }
}

#[test]
fn overflow_and_bad_shapes_are_errors() {
    let huge = array![[i64::MAX, 1], [i64::MIN, i64::MAX]];
    assert_eq!(multiply(&huge, &huge), Err(Overflow.into()));
    assert_eq!(determinant(&huge), Err(Overflow.into()));
    assert_eq!(echelon(&huge).unwrap_err(), Overflow);
    assert_eq!(determinant(&array![[1, 2]]), Err(MatrixError::NotSquare(1, 2)));
    assert_eq!(unimodular_inverse(&array![[2]]), Err(MatrixError::NotUnimodular));
    let mismatch = MatrixError::Mismatch { columns: 2, needed: 1 };
    assert_eq!(diophantine(&huge, &[1]).unwrap_err(), mismatch);
}
