//! Conjunctions of affine constraints over integer unknowns.
//!
//! An affine form is a slice: the constant in column 0, then one coefficient per unknown.
//! An unknown is named by its column.

use petgraph::unionfind::UnionFind;

use super::{Interval, Overflow};

/// What a constraint says of its form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Zero,
    NonNegative,
}

/// The rows share one buffer, so a copy takes two allocations. No cell is `i64::MIN`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct System {
    pub(super) width: usize,
    pub(super) cells: Vec<i64>,
    pub(super) relations: Vec<Relation>,
}

impl System {
    /// The system that every point satisfies.
    pub fn new(unknowns: usize) -> Self {
        Self::with_capacity(unknowns, 0)
    }

    pub fn with_capacity(unknowns: usize, rows: usize) -> Self {
        Self {
            width: unknowns + 1,
            cells: Vec::with_capacity(rows * (unknowns + 1)),
            relations: Vec::with_capacity(rows),
        }
    }

    /// The system -1 >= 0.
    pub fn contradiction(unknowns: usize) -> Self {
        let mut system = Self::new(unknowns);
        system.push_blank(Relation::NonNegative)[0] = -1;
        system
    }

    pub fn unknowns(&self) -> usize {
        self.width - 1
    }

    pub fn constraints(&self) -> impl Iterator<Item = (Relation, &[i64])> {
        self.relations.iter().copied().zip(self.cells.chunks_exact(self.width))
    }

    /// Add a constraint. Coefficients missing from the end of `form` are zero.
    pub fn push(&mut self, relation: Relation, form: &[i64]) -> Result<(), Overflow> {
        if form.contains(&i64::MIN) {
            return Err(Overflow);
        }
        self.push_row(relation, form);
        Ok(())
    }

    /// A copy in which the unknown `column` lies in `range`.
    pub fn restricted(&self, column: usize, range: Interval) -> Self {
        let mut system = self.with_room(2);
        // Clamping an end that has no negation only loosens the constraint.
        if let Some(low) = range.low.filter(|&low| low != i64::MIN) {
            let row = system.push_blank(Relation::NonNegative);
            (row[0], row[column]) = (-low, 1);
        }
        if let Some(high) = range.high {
            let row = system.push_blank(Relation::NonNegative);
            (row[0], row[column]) = (high.max(-i64::MAX), -1);
        }
        system
    }

    /// Per column, the range that the constraints on that unknown alone allow.
    pub fn simple_bounds(&self) -> Vec<Interval> {
        let mut ranges = vec![Interval::ALL; self.width];
        for (relation, row) in self.constraints() {
            let Some(column) = sole_unknown(row) else {
                continue;
            };
            for sign in relation.signs() {
                let (constant, coefficient) = (sign * row[0], sign * row[column]);
                let bound = constant.div_euclid(coefficient.abs());
                ranges[column] = ranges[column].intersection(Interval {
                    low: (coefficient > 0).then_some(-bound),
                    high: (coefficient < 0).then_some(bound),
                });
            }
        }
        ranges
    }

    /// The constraints for which `keep` holds.
    pub fn filtered(&self, mut keep: impl FnMut(Relation, &[i64]) -> bool) -> Self {
        let mut system = Self::with_capacity(self.unknowns(), self.len());
        for (relation, row) in self.constraints().filter(|&(relation, row)| keep(relation, row)) {
            system.push_row(relation, row);
        }
        system
    }

    pub(super) fn len(&self) -> usize {
        self.relations.len()
    }

    pub(super) fn row(&self, index: usize) -> &[i64] {
        &self.cells[index * self.width..][..self.width]
    }

    pub(super) fn row_mut(&mut self, index: usize) -> &mut [i64] {
        &mut self.cells[index * self.width..][..self.width]
    }

    /// A copy that takes `rows` more constraints without growing.
    pub(super) fn with_room(&self, rows: usize) -> Self {
        let mut system = Self::with_capacity(self.unknowns(), self.len() + rows);
        system.extend(self);
        system
    }

    pub(super) fn extend(&mut self, other: &Self) {
        assert_eq!(self.width, other.width, "systems over different unknowns");
        self.cells.extend_from_slice(&other.cells);
        self.relations.extend_from_slice(&other.relations);
    }

    pub(super) fn push_row(&mut self, relation: Relation, form: &[i64]) {
        self.push_blank(relation)[..form.len()].copy_from_slice(form);
    }

    pub(super) fn push_blank(&mut self, relation: Relation) -> &mut [i64] {
        self.relations.push(relation);
        self.cells.resize(self.cells.len() + self.width, 0);
        self.row_mut(self.len() - 1)
    }

    /// Keep, in order, the rows for whose index and form `keep` holds; say whether any was dropped.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(usize, &[i64]) -> bool) -> bool {
        let (rows, width) = (self.len(), self.width);
        let mut kept = 0;
        for index in 0..rows {
            if keep(index, self.row(index)) {
                if kept != index {
                    self.cells.copy_within(index * width..(index + 1) * width, kept * width);
                    self.relations[kept] = self.relations[index];
                }
                kept += 1;
            }
        }
        self.cells.truncate(kept * width);
        self.relations.truncate(kept);
        kept < rows
    }

    /// Split into systems that share no unknown, each with only its own columns.
    pub(super) fn components(&self) -> Vec<Self> {
        let mut groups = UnionFind::new(self.width);
        // Rows without unknowns form the group of column 0.
        let leader = |row: &[i64]| unknowns_of(row).next().unwrap_or(0);
        let mut used = vec![false; self.width];
        for (_, row) in self.constraints() {
            let first = leader(row);
            used[first] = true;
            for column in unknowns_of(row).skip(1) {
                used[column] = true;
                groups.union(first, column);
            }
        }
        let groups = groups.into_labeling();
        let mut parts: Vec<Self> = Vec::new();
        let mut part_of_group = vec![None; self.width];
        let mut places = vec![(0, 0); self.width];
        for column in (0..self.width).filter(|&column| used[column]) {
            let part = *part_of_group[groups[column]].get_or_insert_with(|| {
                parts.push(Self::new(0));
                parts.len() - 1
            });
            places[column] = (part, parts[part].width);
            parts[part].width += 1;
        }
        for (relation, row) in self.constraints() {
            let copy = parts[places[leader(row)].0].push_blank(relation);
            copy[0] = row[0];
            for column in unknowns_of(row) {
                copy[places[column].1] = row[column];
            }
        }
        parts
    }
}

impl Relation {
    /// The constraint holds when the form times each of these signs is not negative.
    pub(super) fn signs(self) -> impl Iterator<Item = i64> {
        [1, -1].into_iter().take(if self == Self::Zero { 2 } else { 1 })
    }
}

/// The columns of the unknowns that occur in `form`.
pub(super) fn unknowns_of(form: &[i64]) -> impl Iterator<Item = usize> {
    (1..form.len()).filter(|&column| form[column] != 0)
}

pub(super) fn sole_unknown(form: &[i64]) -> Option<usize> {
    let mut columns = unknowns_of(form);
    columns.next().filter(|_| columns.next().is_none())
}
