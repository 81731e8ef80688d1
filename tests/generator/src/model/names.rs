//! Names. Each is unique at first; at the end some are exchanged for ones that trip a careless rewriter.

use super::text::{renamed, tokens};
use super::{Generator, Group, Lines, Type};

/// Intrinsics that telaio writes, and names like those of its temporaries.
const HOSTILE: &[&str] = &[
    "min",
    "min",
    "min",
    "max",
    "max",
    "mod",
    "mod",
    "modulo",
    "int",
    "iand",
    "ior",
    "ieor",
    "merge",
    "kind",
    "lbound",
    "size",
    "size",
    "ubound",
    "abs",
    "real",
    "dble",
    "huge",
    "allocated",
    "present",
    "omp_get_thread_num",
];

fn implicitly_integer(name: &str) -> bool {
    name.starts_with(['i', 'j', 'k', 'l', 'm', 'n'])
}

impl Generator {
    pub fn name(&mut self, stem: &str) -> String {
        self.names.push(format!("{stem}{}", self.names.len() + 10));
        self.names[self.names.len() - 1].clone()
    }

    /// A name for a variable of type TY that implicit typing agrees with.
    pub fn name_for(&mut self, ty: Type, rank: usize) -> String {
        self.name(match (ty, rank) {
            (Type::Integer(_), 0) => "k",
            (Type::Integer(_), _) => "la",
            (Type::Real(_), 0) => "t",
            (Type::Real(_), _) => "a",
            (Type::Logical, _) => "flag",
            (Type::Character(_), _) => "text",
        })
    }

    pub fn label(&mut self) -> usize {
        self.labels += 10;
        self.labels
    }

    pub fn global_name(&mut self, stem: &str) -> String {
        format!("{}_{}", self.name(stem), self.number)
    }

    /// LINES with some names exchanged for hostile ones that they do not hold yet.
    pub(super) fn with_hostile_names(&mut self, mut lines: Lines) -> Lines {
        for _ in 0..8 {
            let holds = |name: &str| lines.iter().any(|line| tokens(line).any(|token| token == name));
            let names = self.names.clone();
            let (mut old, other) = (self.pick(&names), self.pick(&names));
            let new = if self.uses(Group::Scope, "name of an intrinsic", 90) {
                self.pick(HOSTILE).to_owned()
            } else if self.uses(Group::Scope, "name of 63 characters", 50) {
                // In fixed form gfortran counts the DO before a name as part of it.
                format!("{old:_<width$}x", width = if self.style.fixed_form { 50 } else { 62 })
            } else if self.uses(Group::Scope, "name of a temporary", 50) {
                format!("{other}_{}", self.pick(&["strip", "end", "packed", "i", "start"]))
            } else {
                continue;
            };
            let module = self.style.alone && new.len() < 10 && self.varies(Group::Scope, "module named so", 30);
            if module {
                old = format!("m_{}", self.number);
            }
            let is_label = old.starts_with("loop");
            // gfortran takes `allocate (real(n))` for a type-spec.
            let is_allocated = lines.iter().any(|line| line.contains("allocate") && line.contains(&old));
            let is_intrinsic_type = new == "real" && (old.starts_with("record") || is_allocated);
            if !holds(&new)
                && !is_intrinsic_type
                && (module || is_label || implicitly_integer(&old) == implicitly_integer(&new))
            {
                lines = lines.iter().map(|line| renamed(line, &old, &new)).collect();
            }
        }
        lines
    }
}
