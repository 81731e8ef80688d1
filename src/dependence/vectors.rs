//! Direction and distance vectors, by refining one loop at a time.

use super::Test;
use super::banerjee::bounds_test;
use crate::integer::{Feasibility, Interval, Overflow, System};

/// Enough for every combination of directions in ten loops.
const VECTOR_LIMIT: usize = 60_000;
/// The deepest nest, which is also the depth of the recursion.
const LOOP_LIMIT: usize = 64;

/// How the source iteration of a loop compares with the sink iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Less,
    Equal,
    Greater,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DependenceVector {
    pub directions: Vec<Direction>,
    /// Sink minus source, where that is constant under these directions.
    pub distances: Vec<Option<i64>>,
    /// `Exact` when the dependence exists, `Budget` when it could not be ruled out.
    pub test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VectorError {
    #[error(transparent)]
    Overflow(#[from] Overflow),
    #[error("more than {LOOP_LIMIT} common loops or {VECTOR_LIMIT} direction vectors")]
    TooMany,
}

/// Every combination of signs that `differences` (sink minus source iteration, outermost loop
/// first) may take on `system`, in lexicographic order.
pub fn dependence_vectors(system: &System, differences: &[Vec<i64>]) -> Result<Vec<DependenceVector>, VectorError> {
    if differences.len() > LOOP_LIMIT {
        return Err(VectorError::TooMany);
    }
    let mut search = Search { loops: differences.len(), directions: Vec::new(), found: Vec::new() };
    if bounds_test(system) {
        search.refine(&system.image(differences)?)?;
    }
    Ok(search.found)
}

impl Direction {
    /// The distances that have this direction.
    fn distances(self) -> Interval {
        match self {
            Self::Less => Interval { low: Some(1), high: None },
            Self::Equal => Interval::point(0),
            Self::Greater => Interval { low: None, high: Some(-1) },
        }
    }
}

struct Search {
    loops: usize,
    /// The directions chosen so far.
    directions: Vec<Direction>,
    found: Vec<DependenceVector>,
}

impl Search {
    /// The first unknowns of `system` are the distances.
    fn refine(&mut self, system: &System) -> Result<(), VectorError> {
        let test = match system.feasibility() {
            Feasibility::Infeasible => return Ok(()),
            Feasibility::Feasible => Test::Exact,
            Feasibility::Unknown => Test::Budget,
        };
        let column = self.directions.len() + 1;
        if column > self.loops {
            return self.record(system, test);
        }
        let possible = system.simple_bounds()[column];
        for direction in [Direction::Less, Direction::Equal, Direction::Greater] {
            if !possible.intersection(direction.distances()).is_empty() {
                self.directions.push(direction);
                self.refine(&system.restricted(column, direction.distances()))?;
                self.directions.pop();
            }
        }
        Ok(())
    }

    fn record(&mut self, system: &System, test: Test) -> Result<(), VectorError> {
        if self.found.len() == VECTOR_LIMIT {
            return Err(VectorError::TooMany);
        }
        let bounds = system.simple_bounds();
        let distance =
            |column: usize| bounds[column].constant().or_else(|| system.range_of_unknown(column)?.constant());
        self.found.push(DependenceVector {
            directions: self.directions.clone(),
            distances: (1..=self.loops).map(distance).collect(),
            test,
        });
        Ok(())
    }
}
