//! Immutable sets of any values, kept sorted by `compare`.

use std::cmp::Ordering;

use super::order::sort_key;
use super::{Value, ValueExt, compare, equal, identical};

#[derive(Default)]
pub struct Set(Vec<Member>);

struct Member {
    key: u64,
    value: Value,
}

impl Clone for Member {
    #[inline]
    fn clone(&self) -> Member {
        Member { key: self.key, value: self.value.copy() }
    }
}

impl Member {
    #[inline]
    fn order(&self, key: u64, value: &Value) -> Ordering {
        match self.key.cmp(&key) {
            Ordering::Equal if !identical(&self.value, value) => compare(&self.value, value),
            order => order,
        }
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Set) -> bool {
        self.len() == other.len() && self.iter().zip(other.iter()).all(|(a, b)| equal(a, b))
    }
}

impl FromIterator<Value> for Set {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Set {
        let member = |value| Member { key: sort_key(&value), value };
        let mut members: Vec<_> = values.into_iter().map(member).collect();
        members.sort_by(|a, b| a.order(b.key, &b.value));
        members.dedup_by(|a, b| a.key == b.key && equal(&a.value, &b.value));
        Set(members)
    }
}

/// The operations that make a set return `None` when it would equal `self`.
impl Set {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Value> {
        self.0.iter().map(|member| &member.value)
    }

    fn search(&self, key: u64, value: &Value) -> Result<usize, usize> {
        self.0.binary_search_by(|member| member.order(key, value))
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.search(sort_key(value), value).is_ok()
    }

    pub(crate) fn with(&self, value: &Value) -> Option<Set> {
        let key = sort_key(value);
        let (before, after) = self.0.split_at(self.search(key, value).err()?);
        Some(Set([before, &[Member { key, value: value.copy() }], after].concat()))
    }

    pub(crate) fn without(&self, value: &Value) -> Option<Set> {
        let index = self.search(sort_key(value), value).ok()?;
        Some(Set([&self.0[..index], &self.0[index + 1..]].concat()))
    }

    /// Each member, and whether `other` has it too.
    fn against<'a>(&'a self, other: &'a Set) -> impl Iterator<Item = (&'a Member, bool)> + Clone {
        let mut rest = &other.0[..];
        self.0.iter().map(move |member| {
            while let [next, later @ ..] = rest {
                match next.order(member.key, &member.value) {
                    Ordering::Less => rest = later,
                    Ordering::Equal => {
                        rest = later;
                        return (member, true);
                    }
                    Ordering::Greater => break,
                }
            }
            (member, false)
        })
    }

    pub(crate) fn is_subset(&self, other: &Set) -> bool {
        self.len() <= other.len() && self.against(other).all(|(_, shared)| shared)
    }

    /// The members that `other` has (if `shared`) or lacks.
    pub(crate) fn select(&self, other: &Set, shared: bool) -> Option<Set> {
        let marked = self.against(other);
        if marked.clone().all(|(_, found)| found == shared) {
            return None;
        }
        let mut members = Vec::with_capacity(self.len() - 1);
        members.extend(marked.filter(|(_, found)| *found == shared).map(|(member, _)| member.clone()));
        Some(Set(members))
    }

    pub(crate) fn union(&self, other: &Set) -> Option<Set> {
        if other.is_subset(self) {
            return None;
        }
        let mut members = Vec::with_capacity(self.len() + other.len());
        let (mut left, mut right) = (&self.0[..], &other.0[..]);
        while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
            let order = a.order(b.key, &b.value);
            members.push(if order.is_le() { a } else { b }.clone());
            if order.is_le() {
                left = left_rest;
            }
            if order.is_ge() {
                right = right_rest;
            }
        }
        members.extend_from_slice(left);
        members.extend_from_slice(right);
        Some(Set(members))
    }
}
