//! Dependence tests over affine systems, from the cheap and conservative to the exact.
//!
//! A test claims independence only when it has a proof.

mod banerjee;
mod cascade;
mod gcd;
mod vectors;

#[cfg(test)]
mod tests;

pub use banerjee::{LoopTerm, banerjee_test};
pub use cascade::{Test, Verdict, decide};
pub use gcd::{gcd_test, generalized_gcd_test};
pub use vectors::{Direction, dependence_vectors};
