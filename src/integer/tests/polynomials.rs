use proptest::collection::vec;
use proptest::prelude::*;

use crate::integer::testing::seeded;
use crate::integer::{Overflow, Polynomial, Term};

type Poly = Polynomial<usize>;

fn term() -> impl Strategy<Value = Term<usize>> {
    (-4..=4_i64, vec(0..3_usize, 0..3)).prop_map(|(coefficient, atoms)| Term { coefficient, atoms })
}

fn polynomial() -> impl Strategy<Value = Poly> {
    vec(term(), 0..5).prop_map(|terms| Poly::new(0, terms).unwrap())
}

fn at(p: &Poly, point: &[i64]) -> i64 {
    let value = |term: &Term<usize>| term.atoms.iter().fold(term.coefficient, |v, &a| v * point[a]);
    p.constant() + p.terms().iter().map(value).sum::<i64>()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn operations_agree_with_evaluation(p in polynomial(), q in polynomial(), x in vec(-5..=5_i64, 3)) {
        let product = p.clone().multiply(q.clone()).unwrap();
        prop_assert_eq!(at(&product, &x), at(&p, &x) * at(&q, &x));
        prop_assert_eq!(product, q.clone().multiply(p.clone()).unwrap());
        prop_assert_eq!(Poly::sum([p.clone(), p.clone().scale(-1).unwrap()]).unwrap(), 0.into());
        let replaced = p.clone().substitute(&[(0, q.clone()), (1, Poly::atom(0))]).unwrap();
        prop_assert_eq!(at(&replaced, &x), at(&p, &[at(&q, &x), x[0], x[2]]));
        // The central difference of a quadratic at zero is its linear coefficient.
        let slope = (at(&p, &[1, x[1], x[2]]) - at(&p, &[-1, x[1], x[2]])) / 2;
        prop_assert_eq!(at(&p.coefficient(&0).unwrap(), &x), slope);
    }

    #[test]
    fn division_splits_off_the_multiples(p in polynomial(), divisor in term()) {
        let divisor = Poly::new(0, vec![divisor]).unwrap();
        let Some(term) = divisor.single_term() else { return Ok(()) };
        let (quotient, remainder) = p.divide(&term).unwrap();
        prop_assert_eq!(remainder.divide(&term).unwrap().0, 0.into());
        prop_assert_eq!(Poly::sum([quotient.multiply(divisor).unwrap(), remainder]).unwrap(), p);
    }
}

#[test]
fn coefficients_do_not_wrap() {
    let big = Poly::atom(0).scale(i64::MAX).unwrap();
    assert_eq!(Poly::sum([big.clone(), big.clone()]), Err(Overflow));
    assert_eq!(big.clone().multiply(big), Err(Overflow));
    assert_eq!(Poly::from(i64::MIN).content(), Err(Overflow));
    assert_eq!(Poly::from(i64::MIN).divide(&Term { coefficient: -1, atoms: vec![] }), Err(Overflow));
}
