//! The compiler flags that change what a program's declarations mean.

use serde::{Deserialize, Serialize};

use super::symbol::Type;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialect {
    kinds: Kinds,
    no_automatic: bool,
    recursive: bool,
    recursion_check: bool,
    starts_as_nan: bool,
    traps_invalid: bool,
    max_stack_bytes: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Kinds {
    default_integer: Option<i64>,
    default_real: Option<i64>,
    default_double: Option<i64>,
    /// What each of these kinds becomes, however it is written.
    integer_4: Option<i64>,
    real_4: Option<i64>,
    real_8: Option<i64>,
}

impl Dialect {
    /// Takes note of one of gfortran's flags. Returns whether it means anything here.
    pub fn note(&mut self, flag: &str) -> bool {
        let (word, number) = flag.split_at(flag.trim_end_matches(|last: char| last.is_ascii_digit()).len());
        let number = number.parse().ok();
        match word {
            "-fdefault-integer-" => self.kinds.default_integer = number,
            "-fdefault-real-" => self.kinds.default_real = number,
            "-fdefault-double-" => self.kinds.default_double = number,
            "-finteger-4-integer-" => self.kinds.integer_4 = number,
            "-freal-4-real-" => self.kinds.real_4 = number,
            "-freal-8-real-" => self.kinds.real_8 = number,
            "-fmax-stack-var-size=" => self.max_stack_bytes = number,
            "-fno-automatic" | "-fautomatic" => self.no_automatic = word == "-fno-automatic",
            "-frecursive" | "-fno-recursive" => self.recursive = word == "-frecursive",
            _ if flag.starts_with("-finit-real=") => self.starts_as_nan = flag.ends_with("nan"),
            _ if flag.starts_with("-ffpe-trap=") => self.traps_invalid |= flag.contains("invalid"),
            _ if flag.starts_with("-fcheck=") => return self.note_checks(&flag["-fcheck=".len()..]),
            _ => return false,
        }
        true
    }

    /// Takes note of the list of run-time checks in one `-fcheck`. Returns whether it speaks of recursion.
    fn note_checks(&mut self, checks: &str) -> bool {
        let last = checks.split(',').rfind(|check| ["all", "recursion", "no-recursion"].contains(check));
        self.recursion_check = last.map_or(self.recursion_check, |check| check != "no-recursion");
        last.is_some()
    }

    /// Whether a procedure that is not RECURSIVE stops the run when it is entered twice at once, even with -fopenmp.
    pub fn checks_recursion(&self) -> bool {
        self.recursion_check && !self.recursive && self.static_above().is_some()
    }

    /// Whether arithmetic on a real that was never set stops the run.
    pub fn traps_undefined(&self) -> bool {
        self.starts_as_nan && self.traps_invalid
    }

    pub fn promotes_kinds(&self) -> bool {
        self.kinds != Kinds::default()
    }

    /// The size past which a local of a procedure that is not RECURSIVE is static, even with -fopenmp.
    pub fn static_above(&self) -> Option<i64> {
        if self.no_automatic { Some(-1) } else { self.max_stack_bytes.filter(|_| !self.recursive) }
    }

    /// What a type that is written without a kind is. `usual` is what it is without any flag.
    pub fn default_type(&self, usual: &Type) -> Type {
        let Kinds { default_integer, default_real, default_double, integer_4, real_4, real_8 } = self.kinds;
        let kind = match usual {
            Type::Integer(Some(4)) | Type::Logical(Some(4)) => default_integer.or(integer_4),
            Type::Real(Some(4)) | Type::Complex(Some(4)) => default_real.or(real_4),
            Type::Real(Some(8)) | Type::Complex(Some(8)) => default_double.or(default_real.map(|_| 16)).or(real_8),
            _ => None,
        };
        usual.with_kind(kind.or(usual.kind()))
    }

    /// What a type that is written with its kind is.
    pub fn explicit_type(&self, written: &Type) -> Type {
        let kind = match written {
            Type::Integer(Some(4)) => self.kinds.integer_4,
            Type::Real(Some(4)) | Type::Complex(Some(4)) => self.kinds.real_4,
            Type::Real(Some(8)) | Type::Complex(Some(8)) => self.kinds.real_8,
            _ => None,
        };
        written.with_kind(kind.or(written.kind()))
    }

    /// The kind to write so as to get `wanted`.
    pub fn written_kind(&self, wanted: &Type) -> Option<i64> {
        let gives_it = |kind: &i64| self.explicit_type(&wanted.with_kind(Some(*kind))) == *wanted;
        [wanted.kind()?, 4, 8].into_iter().find(gives_it)
    }
}
