//! What the generator knows of a variable.

use std::fmt;

use super::Lines;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Integer(u8),
    Real(u8),
    Logical,
    Character(i64),
}

impl Type {
    pub const INTEGER: Type = Type::Integer(4);

    pub fn is_number(self) -> bool {
        matches!(self, Type::Integer(_) | Type::Real(_))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Integer(4) => write!(out, "integer"),
            Type::Integer(kind) => write!(out, "integer({kind})"),
            Type::Real(4) => write!(out, "real"),
            Type::Real(kind) => write!(out, "real({kind})"),
            Type::Logical => write!(out, "logical"),
            Type::Character(length) => write!(out, "character({length})"),
        }
    }
}

/// The bounds of a dimension, or of a value. Never empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub fn new(low: i64, high: i64) -> Range {
        Range { low, high: high.max(low) }
    }

    pub fn extent(self) -> i64 {
        self.high - self.low + 1
    }

    pub fn covers(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }
}

/// What a variable may hold, and so which statements may have it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Whole numbers from 0 to `LARGEST`, letters or truth values.
    Data,
    /// A whole number that only accumulation may take past `LARGEST`.
    Sum,
    /// Data in an allocatable vector or string whose size changes, but is never 0.
    Resizable,
    /// An index or a size. No statement assigns it.
    Control(Range),
    /// It belongs to the construct that asked for it.
    Reserved,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dynamic {
    No,
    Allocatable,
    /// It always points at a part of this vector, which has twice its extent and two more.
    Pointer(Box<Variable>),
}

/// The derived type that a variable is a component of.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub type_name: String,
    pub component: String,
    /// The subscripts go on the record, as in `q(i)%x`.
    pub is_array: bool,
    /// The definition of a SEQUENCE or BIND(C) type, which each unit repeats; else the USE statement.
    pub access: Lines,
}

/// One name for some storage.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub record: Option<Record>,
    pub ty: Type,
    pub shape: Vec<Range>,
    pub role: Role,
    pub dynamic: Dynamic,
    /// Equal for all names that may overlap.
    pub storage: usize,
    pub scope: usize,
    /// The frame through which this name reaches the storage; 0 for a global.
    pub depth: usize,
    /// The frame that the storage ends with; 0 if it lasts.
    pub owner: usize,
    pub common: Option<String>,
    /// It is contiguous, and an element of it may be passed as the start of an array.
    pub sequential: bool,
    pub assumed_size: bool,
    pub read_only: bool,
    pub optional: bool,
    /// It has a value when its scope starts, so that a declaration may read it.
    pub incoming: bool,
}

impl Variable {
    pub fn size(&self) -> i64 {
        self.shape.iter().map(|range| range.extent()).product()
    }

    pub fn whole(&self) -> String {
        self.part(&[])
    }

    /// An element or a section.
    pub fn part(&self, subscripts: &[String]) -> String {
        let name = &self.name;
        let list = parenthesized(subscripts);
        match &self.record {
            None => format!("{name}{list}"),
            Some(Record { component, is_array: true, .. }) => format!("{name}{list}%{component}"),
            Some(Record { component, .. }) => format!("{name}%{component}{list}"),
        }
    }

    /// The values of an index or a size.
    pub fn values(&self) -> Range {
        match self.role {
            Role::Control(range) => range,
            _ => unreachable!("{} is no index or size", self.name),
        }
    }
}

/// ITEMS in parentheses, or nothing.
pub fn parenthesized(items: &[String]) -> String {
    if items.is_empty() { String::new() } else { format!("({})", items.join(", ")) }
}

pub fn plus(text: &str, offset: i64) -> String {
    match offset {
        0 => text.to_owned(),
        ..0 => format!("{text} - {}", -offset),
        _ => format!("{text} + {offset}"),
    }
}
