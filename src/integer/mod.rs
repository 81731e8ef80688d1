//! Exact integer algebra: matrices, polynomials and systems of affine constraints.
//!
//! All arithmetic is checked. An operation that computes a value reports [`Overflow`]; one that
//! answers a question falls back on the answer that claims nothing.

mod arithmetic;
mod difference;
mod echelon;
mod elimination;
mod interval;
mod matrix;
mod omega;
mod polynomial;
mod projection;
mod system;
mod tidy;

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use arithmetic::{Overflow, content, divides};
pub use echelon::{diophantine, echelon, unimodular_inverse};
pub use interval::Interval;
pub use matrix::{Matrix, MatrixError, determinant, multiply};
pub use omega::Feasibility;
pub use polynomial::{Polynomial, Term};
pub use system::{Relation, System};
