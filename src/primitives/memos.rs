//! The results of a unit's analyses. See lisp-lib/ir/cache.lisp.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::lisp::{FromLisp, Key, List, ListExt, NIL, Object, Record, Result, Symbol, Value, ValueExt, Values};
use crate::lisp::{identical, primitive};

/// Each result heads a list of its arguments, which keeps their addresses from being used again.
#[derive(Default)]
struct Memo(RefCell<FxHashMap<Question, List>>);

impl Object for Memo {
    const NAME: &'static str = "memo";
}

#[derive(PartialEq, Eq, Hash)]
struct Question {
    analysis: usize,
    leading: [Subject; 2],
    others: Vec<Subject>,
}

/// What stands for an argument.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Absent,
    Number(i64),
    /// The address of a symbol.
    Name(usize),
    Other(Box<Key>),
}

impl Question {
    #[inline]
    fn new(analysis: &Value, arguments: &[&Value]) -> Question {
        let subject = |index: usize| arguments.get(index).map_or(Subject::Absent, |value| Subject::of(value));
        let others = (2..arguments.len()).map(subject).collect();
        Question { analysis: analysis.address(), leading: [subject(0), subject(1)], others }
    }
}

impl Subject {
    /// A statement stands for itself by its id, and a variable by its name.
    #[inline]
    fn of(argument: &Value) -> Subject {
        match argument {
            Value::List(statement) if !statement.is_empty() => Subject::atom(&statement.cdr().first()),
            _ => match argument.foreign::<Record>().filter(|record| record.type_name() == "variable") {
                Some(variable) => Subject::atom(&variable.values()[0]),
                None => Subject::atom(argument),
            },
        }
    }

    #[inline]
    fn atom(value: &Value) -> Subject {
        match value {
            Value::Int(number) => Subject::Number(*number),
            _ if value.foreign::<Symbol>().is_some() => Subject::Name(value.address()),
            _ => Subject::Other(Box::new(Key(value.copy()))),
        }
    }
}

primitive! {
    /// Return a place for the results of analyses.
    "make-memo" => fn() -> Result<Memo> {
        Ok(Memo::default())
    }

    /// Return (RESULT . ARGUMENTS) if the first of CACHES is (UNIT MEMO), and MEMO holds the
    /// RESULT of ANALYSIS on ARGUMENTS; else nil.
    "recall" => fn(caches: &List, unit: &Value, analysis: &Value, arguments: Values) -> Result<Value> {
        let Value::List(latest) = caches.first() else { return Ok(NIL) };
        if !identical(&latest.first(), unit) {
            return Ok(NIL);
        }
        let known = |memo: &Memo| memo.0.borrow().get(&Question::new(analysis, arguments)).cloned();
        Ok(<&Memo>::from_lisp(&latest.cdr().first()).and_then(known).map_or(NIL, Value::List))
    }

    /// Keep in MEMO the RESULT of ANALYSIS on ARGUMENTS, and return what recall will.
    "memo-set!" => fn(memo: &Memo, result: Value, analysis: &Value, arguments: Values) -> Result<List> {
        let held = List::NIL.prepend(arguments.iter().map(|argument| argument.copy())).cons(result);
        memo.0.borrow_mut().insert(Question::new(analysis, arguments), held.clone());
        Ok(held)
    }

    /// Drop from MEMO every result of ANALYSIS.
    "memo-forget!" => fn(memo: &Memo, analysis: &Value) -> Result<()> {
        memo.0.borrow_mut().retain(|question, _| question.analysis != analysis.address());
        Ok(())
    }
}
