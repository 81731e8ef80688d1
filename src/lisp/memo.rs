//! Cached results. One is found by its arguments, and holds while what it read stays as it was.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHasher};

use super::reads::{self, Read};
use super::thread::finally;
use super::{List, ListExt, Record, Result, Set, Symbol, Value, ValueExt, equal, steps};

/// How many parts of an argument are hashed.
const HASHED_PARTS: u32 = 32;

/// Integers up to this are too common to tell one list from another.
const COMMON_INTEGER: i64 = 2;

pub(crate) struct Memo {
    entries: RefCell<FxHashMap<u64, Entry>>,
    /// Whether code whose steps are counted may ask.
    is_counted: bool,
}

struct Entry {
    asker: u64,
    arguments: Box<[Value]>,
    reads: Box<[Read]>,
    result: Value,
    debt: Option<Rc<Debt>>,
    /// An older entry with the same hash.
    next: Option<Box<Entry>>,
}

/// The steps of a result that uncounted code computed. Counted code pays them when it first uses
/// the result, so that its count does not depend on who came first.
#[derive(Default)]
struct Debt {
    steps: Cell<u64>,
    /// Those of the results that it used.
    others: RefCell<Vec<Rc<Debt>>>,
}

thread_local! {
    /// The debts of the computations under way that have one.
    static DEBTS: RefCell<Vec<Rc<Debt>>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct Question<'a> {
    asker: u64,
    arguments: &'a [&'a Value],
    hash: u64,
}

impl<'a> Question<'a> {
    /// The question of the function numbered `asker` about `arguments`.
    #[inline(always)]
    pub fn new(asker: u64, arguments: &'a [&'a Value]) -> Question<'a> {
        // After a redefinition, every function is a new one.
        let asker = asker ^ reads::definitions();
        let mut state = FxHasher::default();
        state.write_u64(asker);
        for argument in arguments {
            hash_part(argument, &mut state, &mut { HASHED_PARTS });
        }
        Question { asker, arguments, hash: state.finish() }
    }
}

/// Hash as little of `value` as is likely to tell it from others. Values that are `equal` hash alike.
#[inline(always)]
fn hash_part(value: &Value, state: &mut FxHasher, budget: &mut u32) {
    match value {
        Value::Int(number) => state.write_i64(*number),
        Value::List(list) => hash_list(list, state, budget),
        Value::Foreign(_) if value.foreign::<Symbol>().is_some() => state.write_usize(value.address()),
        _ => hash_other(value, state, budget),
    }
}

/// A list is taken to be known by a number before its first sublist, as a statement is by its id.
fn hash_list(list: &List, state: &mut FxHasher, budget: &mut u32) {
    let mut is_numbered = false;
    for (index, item) in list.each().enumerate() {
        match *item {
            _ if *budget == 0 => return,
            Value::List(_) if is_numbered => return,
            Value::Int(number) if index == 1 => is_numbered = number > COMMON_INTEGER,
            _ => {}
        }
        *budget -= 1;
        hash_part(&item, state, budget);
    }
}

/// A record that starts with a symbol is taken to be known by it, as a variable is by its name.
fn hash_other(value: &Value, state: &mut FxHasher, budget: &mut u32) {
    let mut each = |parts: &mut dyn Iterator<Item = &Value>| {
        while let (Some(part), 1..) = (parts.next(), *budget) {
            *budget -= 1;
            hash_part(part, state, budget);
        }
    };
    match (value, value.foreign().map(Record::values), value.foreign::<Set>()) {
        (_, Some([name, ..]), _) if name.foreign::<Symbol>().is_some() => state.write_usize(name.address()),
        (_, Some(fields), _) => each(&mut fields.iter()),
        (_, _, Some(set)) => each(&mut set.iter()),
        (Value::String(text), ..) => text.hash(state),
        (Value::Float(number), ..) => state.write_u64(number.to_bits()),
        _ => state.write_usize(value.address()),
    }
}

impl Entry {
    #[inline(always)]
    fn answers(&self, question: &Question) -> bool {
        self.asker == question.asker
            && self.arguments.len() == question.arguments.len()
            && self.arguments.iter().zip(question.arguments).all(|(known, asked)| equal(known, asked))
            && self.reads.iter().all(Read::holds)
    }
}

impl Debt {
    /// Pay the debt, or pass it on to the uncounted computation under way.
    #[cold]
    fn incur(self: &Rc<Debt>) {
        if self.steps.get() == 0 {
            return;
        }
        if !steps::is_counted() {
            return DEBTS.with_borrow(|debts| debts.iter().last().map_or((), |debt| debt.add(self)));
        }
        let mut pending = vec![self.clone()];
        while let Some(debt) = pending.pop() {
            steps::set_taken(steps::taken() + debt.steps.take());
            pending.extend(debt.others.take());
        }
    }

    fn add(&self, other: &Rc<Debt>) {
        let mut others = self.others.borrow_mut();
        if !others.iter().rev().take(8).any(|known| Rc::ptr_eq(known, other)) {
            others.push(other.clone());
        }
    }

    fn run_up<T>(work: impl FnOnce() -> T) -> (T, Rc<Debt>) {
        let (debt, start) = (Rc::new(Debt::default()), steps::taken());
        DEBTS.with_borrow_mut(|debts| debts.push(debt.clone()));
        let result = finally(work, || drop(DEBTS.with_borrow_mut(Vec::pop)));
        debt.steps.set(steps::taken() - start);
        steps::set_taken(start);
        debt.incur();
        (result, debt)
    }
}

/// Run `work`, whose steps nobody is ever to pay for.
pub(crate) fn free_of_charge<T>(work: impl FnOnce() -> T) -> T {
    let outer = DEBTS.take();
    finally(|| steps::uncounted(work), || DEBTS.set(outer))
}

impl Default for Memo {
    fn default() -> Memo {
        Memo { entries: RefCell::default(), is_counted: steps::is_counted() }
    }
}

impl Memo {
    pub fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    #[inline(always)]
    pub fn find(&self, question: &Question) -> Option<Value> {
        let entries = self.entries.borrow();
        let mut entry = entries.get(&question.hash)?;
        while !entry.answers(question) {
            entry = entry.next.as_deref()?;
        }
        entry.reads.iter().for_each(Read::repeat);
        if let Some(debt) = &entry.debt {
            debt.incur();
        }
        Some(entry.result.copy())
    }

    /// Keep the result of `work` as the answer to `question`.
    pub fn compute(&self, question: &Question, work: impl FnOnce() -> Result<Value>) -> Result<Value> {
        let ((result, reads), debt) = if self.is_counted && !steps::is_counted() {
            let (outcome, debt) = Debt::run_up(|| reads::noting(work));
            (outcome, Some(debt))
        } else {
            (reads::noting(work), None)
        };
        let result = result?;
        let arguments = question.arguments.iter().map(|argument| argument.copy()).collect();
        let entry =
            Entry { asker: question.asker, arguments, reads: reads.into(), result: result.copy(), debt, next: None };
        let mut entries = self.entries.borrow_mut();
        if let Some(older) = entries.insert(question.hash, entry) {
            entries.entry(question.hash).and_modify(|entry| entry.next = Some(older.into()));
        }
        Ok(result)
    }
}
