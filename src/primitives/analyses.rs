//! Where the results of analyses are kept, and which versions of a unit share them. See
//! lisp-lib/ir/cache.lisp.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::lisp::memo::{Memo, Question, free_of_charge};
use crate::lisp::reads::{self, Read};
use crate::lisp::{Datum, Error, FromLisp, Function, GlobalName, IntoLisp, List, ListExt, NIL, Result, Symbol};
use crate::lisp::{
    Value, ValueExt, Values, Wrapper, equal, finally, global, identical, list, primitive, printer, symbol,
};

/// With more results than these, a memo that belongs to no unit starts afresh.
const MOST_TREE_RESULTS: usize = 100_000;
const MOST_RECENT_FACTS: usize = 2_000;
const MOST_VISITED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Unit,
    Statement,
    Tree,
}

struct Analysis {
    scope: Scope,
    /// What its results are kept under.
    number: Cell<u64>,
}

/// A unit, and the results that hold for it.
struct Version {
    unit: List,
    memo: Rc<Memo>,
    family: Rc<OnceCell<Rc<Family>>>,
}

/// The versions of a unit in which a statement means the same.
struct Family {
    founder: List,
    /// The symbols that all of them have.
    declared: Value,
    /// The entry of each name that a pass has added to any of them, by the name's address.
    added: RefCell<FxHashMap<usize, Value>>,
    memo: Rc<Memo>,
}

#[derive(Default)]
struct Caches {
    /// The versions that were analysed last, the latest first.
    recent: Vec<Rc<Version>>,
    /// The version that stays, however long ago it was analysed.
    kept: Option<Rc<Version>>,
    trees: Rc<Memo>,
}

thread_local! {
    static CACHES: RefCell<Caches> = RefCell::default();
    static RECENT_FACTS: RefCell<Rc<Memo>> = RefCell::new(free_of_charge(Rc::default));
    /// The other units of the program that were asked about last, the latest first.
    static VISITED: RefCell<Vec<(Value, Rc<Version>)>> = const { RefCell::new(Vec::new()) };
    static LAST_NUMBER: Cell<u64> = const { Cell::new(0) };
}

fn new_number() -> u64 {
    LAST_NUMBER.set(LAST_NUMBER.get() + 1);
    LAST_NUMBER.get()
}

impl Wrapper for Analysis {
    fn call(&self, function: &Function, arguments: Values) -> Result<Value> {
        let [Value::List(unit), further @ ..] = arguments else { return function.call(arguments) };
        let question = Question::new(self.number.get(), further);
        let known = CACHES.with_borrow(|caches| {
            let latest = || caches.recent.first().filter(|version| version.unit.address() == unit.address());
            let memo = match self.scope {
                Scope::Unit => &latest()?.memo,
                Scope::Statement => &latest()?.family.get()?.memo,
                Scope::Tree => &caches.trees,
            };
            memo.find(&question)
        });
        match known {
            Some(result) => Ok(result),
            None => self.look_further(unit, &question, &|| function.call(arguments)),
        }
    }
}

impl Analysis {
    #[inline(never)]
    fn look_further(&self, unit: &List, question: &Question, work: &dyn Fn() -> Result<Value>) -> Result<Value> {
        let memo = match self.scope {
            Scope::Unit => version_of(unit)?.memo.clone(),
            Scope::Statement => version_of(unit)?.family()?.memo.clone(),
            Scope::Tree => CACHES.with_borrow_mut(|caches| bounded(&mut caches.trees, MOST_TREE_RESULTS)),
        };
        memo.find(question).map_or_else(|| memo.compute(question, work), Ok)
    }
}

fn bounded(memo: &mut Rc<Memo>, most: usize) -> Rc<Memo> {
    if memo.len() > most {
        *memo = Rc::default();
    }
    memo.clone()
}

/// The version for `unit`, which becomes the latest.
fn version_of(unit: &List) -> Result<Rc<Version>> {
    let known = CACHES.with_borrow_mut(|caches| {
        let place = caches.recent.iter().position(|version| version.unit.address() == unit.address())?;
        caches.recent[..=place].rotate_right(1);
        caches.recent.first().cloned()
    });
    if let Some(version) = known {
        return Ok(version);
    }
    let (ignored, most) = (setting::<Vec<Value>>("+history-keys+")?, setting::<usize>("*cached-units*")?);
    Ok(CACHES.with_borrow_mut(|caches| {
        let is_alike = |version: &Rc<Version>| agree(&version.unit, unit, &ignored);
        let alike = caches.recent.iter().position(is_alike).map(|place| caches.recent.remove(place));
        let version = Rc::new(match alike.or_else(|| caches.kept.clone().filter(is_alike)) {
            Some(alike) => Version { unit: unit.clone(), memo: alike.memo.clone(), family: alike.family.clone() },
            None => Version::new(unit),
        });
        caches.recent.truncate(most);
        caches.recent.insert(0, version.clone());
        version
    }))
}

fn setting<T: for<'a> FromLisp<'a>>(name: &str) -> Result<T> {
    let value = global(name)?;
    T::from_lisp(&value).ok_or_else(|| Error::verbatim(format!("{name} must be {}", T::expected())))
}

fn fields(unit: &List) -> impl Iterator<Item = (Value, Value)> + use<> {
    let mut items = unit.cdr().items();
    std::iter::from_fn(move || items.next().zip(items.next()))
}

fn field(unit: &List, key: &Value) -> Value {
    fields(unit).find(|(other, _)| identical(key, other)).map_or(NIL, |(_, value)| value)
}

/// Whether the units `a` and `b` hold the very same values under all keys but the `ignored`.
fn agree(a: &List, b: &List, ignored: &[Value]) -> bool {
    let is_ignored = |key: &Value| ignored.iter().any(|other| identical(key, other));
    let mut in_step = 0;
    for ((key, left), (other, right)) in fields(a).zip(fields(b)) {
        if !identical(&key, &other) {
            break;
        }
        if !identical(&left, &right) && !is_ignored(&key) {
            return false;
        }
        in_step += 1;
    }
    let is_within = |one, other| {
        fields(one).skip(in_step).all(|(key, value)| is_ignored(&key) || identical(&value, &field(other, &key)))
    };
    is_within(a, b) && is_within(b, a)
}

impl Version {
    fn new(unit: &List) -> Version {
        Version { unit: unit.clone(), memo: Rc::default(), family: Rc::default() }
    }

    fn family(&self) -> Result<&Rc<Family>> {
        if let Some(family) = self.family.get() {
            return Ok(family);
        }
        let mut ignored = setting::<Vec<Value>>("+history-keys+")?;
        ignored.extend(setting::<Vec<Value>>("+body-keys+")?);
        ignored.push(symbol(":symbols"));
        let describe = setting::<Function>("statement-scope")?;
        let [declared, added] = match &Vec::<Value>::from_lisp(&describe.call(&[&Value::List(self.unit.clone())])?) {
            Some(parts) if let [declared, added] = &parts[..] => [declared.copy(), added.copy()],
            _ => return Ok(self.family.get_or_init(|| Family::new(&self.unit, Value::True))),
        };
        let added = Vec::<Value>::from_lisp(&added).unwrap_or_default();
        let known = CACHES.with_borrow(|caches| {
            let mut families = caches.kept.iter().chain(&caches.recent).filter_map(|version| version.family.get());
            let fits = |family: &&Rc<Family>| {
                agree(&family.founder, &self.unit, &ignored)
                    && equal(&family.declared, &declared)
                    && family.admits(&added)
            };
            families.find(fits).cloned()
        });
        let family = known.unwrap_or_else(|| Family::new(&self.unit, declared));
        family.added.borrow_mut().extend(added.into_iter().map(|entry| (name_of(&entry), entry)));
        Ok(self.family.get_or_init(|| family))
    }
}

fn name_of(entry: &Value) -> usize {
    entry.as_list().map_or(0, |entry| entry.cdr().first().address())
}

impl Family {
    fn new(founder: &List, declared: Value) -> Rc<Family> {
        Rc::new(Family { founder: founder.clone(), declared, added: RefCell::default(), memo: Rc::default() })
    }

    /// Whether no name has one meaning in `symbols` and another in a member.
    fn admits(&self, symbols: &[Value]) -> bool {
        let known = self.added.borrow();
        symbols.iter().all(|entry| known.get(&name_of(entry)).is_none_or(|other| equal(entry, other)))
    }
}

/// Call `function` with the caches that `make` makes from those in use, which then come back.
fn call_with(function: &Function, make: impl FnOnce(&Caches) -> Caches) -> Result<Value> {
    let outer = CACHES.replace(CACHES.with_borrow(make));
    finally(|| function.call(&[]), || CACHES.set(outer))
}

impl FromLisp<'_> for Scope {
    fn expected() -> String {
        "unit, statement or tree".into()
    }

    fn from_lisp(value: &Value) -> Option<Scope> {
        match value.foreign::<Symbol>()?.name() {
            "unit" => Some(Scope::Unit),
            "statement" => Some(Scope::Statement),
            "tree" => Some(Scope::Tree),
            _ => None,
        }
    }
}

/// `reads` as plain data, if their values are.
fn write_settings(reads: &[Read]) -> Option<Value> {
    let entry = |read: &Read| {
        Datum::from_lisp(&read.value)?;
        Some((GlobalName::of(&read.symbol), read.value.copy()))
    };
    reads.iter().map(entry).collect::<Option<Vec<_>>>().map(Vec::into_lisp)
}

primitive! {
    /// Return FUNCTION, of a unit and further arguments, with its results kept for SCOPE.
    "make-analysis" => fn(scope: Scope, function: Function) -> Result<Function> {
        Ok(function.wrapped(Analysis { scope, number: new_number().into() }))
    }

    /// Drop every result of FUNCTION, if it is an analysis.
    "forget-results!" => fn(function: &Value) -> Result<()> {
        let function = Function::from_lisp(function)
            .ok_or_else(|| Error::new(format!("{} is not an analysis", printer::brief(function))))?;
        function.wrapper::<Analysis>().inspect(|analysis| analysis.number.set(new_number()));
        Ok(())
    }

    /// Call FUNCTION with empty caches, in which the analyses of UNIT, unless it is nil, stay throughout.
    "call-keeping-analyses" => fn(unit: &List, function: Function) -> Result<Value> {
        let outer = CACHES.take();
        let work = || {
            if !unit.is_empty() {
                let version = Rc::new(Version::new(unit));
                CACHES.with_borrow_mut(|caches| caches.kept = Some(version.clone()));
                version.family()?;
            }
            function.call(&[])
        };
        finally(work, || CACHES.set(outer))
    }

    /// Call FUNCTION on the unit that LOAD returns. The unit and its analyses are kept for a while
    /// under KEY, since one question about a callee is soon followed by another.
    "call-visiting" => fn(key: Value, load: Function, function: Function) -> Result<Value> {
        let known = VISITED.with_borrow_mut(|all| Some(all.remove(all.iter().position(|(other, _)| equal(other, &key))?)));
        let version = match known {
            Some((_, version)) => version,
            None => Rc::new(Version::new(load.call(&[])?.as_list().ok_or_else(|| Error::new("LOAD must return a unit"))?)),
        };
        let outer = CACHES.replace(Caches { kept: Some(version.clone()), ..Caches::default() });
        let result = finally(|| function.call(&[&Value::List(version.unit.clone())]), || CACHES.set(outer));
        VISITED.with_borrow_mut(|all| {
            all.truncate(MOST_VISITED - 1);
            all.insert(0, (key, version));
        });
        result
    }

    /// Call FUNCTION with no analyses but those of the unit that is kept.
    "call-with-fresh-caches" => fn(function: Function) -> Result<Value> {
        call_with(&function, |caches| Caches { kept: caches.kept.clone(), ..Caches::default() })
    }

    /// Call FUNCTION, and then have the same versions of units in the caches as before.
    "call-apart-from-caches" => fn(function: Function) -> Result<Value> {
        call_with(&function, |Caches { recent, kept, trees }| Caches {
            recent: recent.clone(),
            kept: kept.clone(),
            trees: trees.clone(),
        })
    }

    /// Return what COMPUTE gave for KEYS, if this thread has had it lately; else call it on them.
    /// Its steps are not counted.
    "recent-fact" => fn(compute: Function, keys: Values) -> Result<Value> {
        let question = Question::new(0, keys);
        if let Some(fact) = RECENT_FACTS.with_borrow(|facts| facts.find(&question)) {
            return Ok(fact);
        }
        free_of_charge(|| {
            let facts = RECENT_FACTS.with_borrow_mut(|facts| bounded(facts, MOST_RECENT_FACTS));
            facts.compute(&question, || compute.call(keys))
        })
    }

    /// Call FUNCTION, and return (VALUE SETTINGS), with the parameters that it read as plain data;
    /// or (VALUE) if they are not that.
    "call-noting-settings" => fn(function: Function) -> Result<Value> {
        let (value, reads) = reads::noting(|| function.call(&[]));
        Ok(list([value?].into_iter().chain(write_settings(&reads))))
    }

    /// Whether the parameters have the values in SETTINGS. If so, they count as read.
    "settings-hold?" => fn(settings: Vec<(GlobalName, Value)>) -> Result<bool> {
        let reads: Vec<Read> = settings.into_iter().map(|(name, value)| Read { symbol: name.symbol(), value }).collect();
        let hold = reads.iter().all(|read| read.symbol.value().is_ok() && read.holds());
        reads.iter().filter(|_| hold).for_each(Read::repeat);
        Ok(hold)
    }

    /// Return a number that changes whenever the user replaces a definition.
    "definitions-stamp" => fn() -> Result<i64> {
        Ok(reads::definitions().cast_signed())
    }
}
