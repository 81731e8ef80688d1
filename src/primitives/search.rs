//! Lists used as sets and as maps, under `equal?`.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::lists::as_list;
use super::tables::Map;
use crate::lisp::{
    Error, Key, List, ListExt, Result, Symbol, Value, ValueExt, Values, compare, equal, equal_to, identical, primitive,
};

/// Up to this many elements, a search is quicker than a hash table.
const FEW: usize = 12;

/// How many answers of `getf` are remembered.
const REMEMBERED: usize = 256;

primitive! {
    /// Return LIST from the first element equal to ITEM, or nil.
    ///
    /// (member 'b '(a b c)) => (b c)
    "member" => fn(item: &Value, list: &List) -> Result<List> {
        let (mut rest, is_item) = (list.clone(), equal_to(item));
        while !rest.is_empty() && !is_item(&rest.head()) {
            rest = rest.cdr();
        }
        Ok(rest)
    }

    /// Return the index of the first element equal to ITEM, or nil.
    ///
    /// (index-of 'b '(a b)) => 1
    "index-of" => fn(item: &Value, list: &List) -> Result<Option<usize>> {
        Ok(list.items().position(|other| equal(&other, item)))
    }

    /// Return the elements of LIST that are not equal to ITEM.
    ///
    /// (without 'a '(a b a)) => (b)
    "without" => fn(item: &Value, list: &List) -> Result<List> {
        Ok(list.items().filter(|other| !equal(other, item)).collect())
    }

    /// Return the first occurrence of each element of LIST.
    ///
    /// (unique '(a b a)) => (a b)
    "unique" => fn(list: &List) -> Result<List> {
        Ok(unique(list.items()))
    }

    /// Return the elements of A and then B, each once.
    ///
    /// (union '(a b) '(c a)) => (a b c)
    "union" => fn(a: &List, b: &List) -> Result<List> {
        Ok(unique(a.items().chain(b.items())))
    }

    /// Return the elements of A that are in B.
    ///
    /// (intersection '(a b c) '(c a)) => (a c)
    "intersection" => fn(a: &List, b: &List) -> Result<List> {
        if b.is_empty() {
            return Ok(List::NIL);
        }
        let members = Members::of(b);
        Ok(a.items().filter(|item| members.contains(item)).collect())
    }

    /// Return the elements of A that are not in B.
    ///
    /// (difference '(a b c) '(b)) => (a c)
    "difference" => fn(a: &List, b: &List) -> Result<List> {
        let members = Members::of(b);
        Ok(a.items().filter(|item| !members.contains(item)).collect())
    }

    /// Whether every element of A is in B.
    ///
    /// (subset? '(a) '(b a)) => t
    "subset?" => fn(a: &List, b: &List) -> Result<bool> {
        let members = Members::of(b);
        Ok(a.items().all(|item| members.contains(&item)))
    }

    /// Return the first list in ALIST that starts with KEY, or nil.
    ///
    /// (assoc 'b '((a 1) (b 2))) => (b 2)
    "assoc" => fn(key: &Value, alist: &List) -> Result<Option<List>> {
        assoc(key, alist)
    }

    /// Return the second element of KEY's entry in ALIST, or DEFAULT.
    ///
    /// (lookup 'c '((a 1)) 0) => 0
    "lookup" => fn(key: &Value, alist: &List, default: Option<Value>) -> Result<Option<Value>> {
        Ok(assoc(key, alist)?.map(|entry| entry.cdr().first()).or(default))
    }

    /// Return what follows KEY in PLIST, a list of keys and values in turn, or DEFAULT.
    ///
    /// (getf '(:a 1 :b 2) :b) => 2
    "getf" => fn(plist: &List, key: &Value, default: Option<Value>) -> Result<Option<Value>> {
        Ok(property(plist, key).or(default))
    }

    /// Return PLIST with KEYS-AND-VALUES in front, and without what it had under those keys. The
    /// part after the last of them is shared.
    "put-first" => fn(plist: &List, keys_and_values: Values) -> Result<List> {
        let pairs = keys_and_values.as_chunks().0;
        if pairs.len() > 1 && let Some(plist) = put_symbols_first(plist, pairs) {
            return Ok(plist);
        }
        let mut plist = plist.clone();
        for [key, value] in pairs {
            let (before, found) = from_key(&plist, key);
            if !found.is_empty() {
                let front: Vec<Value> = plist.items().take(before).collect();
                plist = found.after(2).prepend(front.into_iter());
            }
            plist = plist.cons(value.copy()).cons(key.copy());
        }
        Ok(plist)
    }

    /// Return the keys under which the property lists A and B differ, sorted.
    "differing-keys" => fn(a: &List, b: &List) -> Result<Vec<Value>> {
        let (mut a, mut b) = (entries(a), entries(b));
        while let (Some(x), Some(y)) = (a.last(), b.last())
            && equal(&x.0, &y.0)
            && equal(&x.1, &y.1)
        {
            a.pop();
            b.pop();
        }
        let mut others: Map<Value> = b.into_iter().map(|(key, value)| (Key(key), value)).collect();
        a.retain(|(key, value)| !others.swap_remove(&Key(key.copy())).is_some_and(|other| equal(value, &other)));
        let mut keys: Vec<Value> = a.into_iter().map(|(key, _)| key).chain(others.into_keys().map(|key| key.0)).collect();
        keys.sort_by(compare);
        Ok(keys)
    }

    /// Return PLIST with each key given its value, in place or at the end.
    ///
    /// (putf '(:a 1 :b 2) :a 3 :c 4) => (:a 3 :b 2 :c 4)
    "putf" => fn(plist: &List, keys_and_values: Values) -> Result<Vec<Value>> {
        let mut items: Vec<Value> = plist.items().collect();
        if items.len() % 2 == 1 || keys_and_values.len() % 2 == 1 {
            return Err(Error::new("every key needs a value"));
        }
        for pair in keys_and_values.chunks(2) {
            match items.chunks_mut(2).find(|known| equal(&known[0], pair[0])) {
                Some(known) => known[1] = pair[1].copy(),
                None => items.extend([pair[0].copy(), pair[1].copy()]),
            }
        }
        Ok(items)
    }
}

/// `put-first` in one pass, if the keys are different symbols.
fn put_symbols_first(plist: &List, pairs: &[[&Value; 2]]) -> Option<List> {
    // The symbol `t` has no address, and Fortran programs are fond of that name.
    let identity =
        |key: &Value| if matches!(key, Value::True) { Some(1) } else { key.foreign::<Symbol>().map(|_| key.address()) };
    let mut keys: Vec<usize> = pairs.iter().map(|[key, _]| identity(key)).collect::<Option<_>>()?;
    keys.sort_unstable();
    if keys.windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }
    let (mut kept, mut copied, mut tail, mut missing) = (Vec::new(), 0, plist.clone(), keys.len());
    let mut items = plist.items();
    while missing > 0
        && let Some((key, value)) = items.next().zip(items.next())
    {
        if identity(&key).is_some_and(|key| keys.binary_search(&key).is_ok()) {
            (copied, tail, missing) = (kept.len(), items.rest().clone(), missing - 1);
        } else {
            kept.extend([key, value]);
        }
    }
    kept.truncate(copied);
    Some(
        pairs
            .iter()
            .fold(tail.prepend(kept.into_iter()), |plist, [key, value]| plist.cons(value.copy()).cons(key.copy())),
    )
}

/// What a property list has under a key. Holding the two keeps their addresses from being used again.
struct Property {
    plist: List,
    key: Value,
    value: Option<Value>,
}

thread_local! {
    /// The properties found last, each at a place that its addresses give. Units and symbol table
    /// entries are long property lists, and the same few are asked again and again.
    static PROPERTIES: RefCell<[Option<Property>; REMEMBERED]> = const { RefCell::new([const { None }; REMEMBERED]) };
}

#[inline(always)]
fn property(plist: &List, key: &Value) -> Option<Value> {
    let place = FxBuildHasher.hash_one((plist.address(), key.address())) as usize % REMEMBERED;
    let is_it = |known: &&Property| known.plist.address() == plist.address() && identical(&known.key, key);
    let known = PROPERTIES
        .with_borrow(|all| all[place].as_ref().filter(is_it).map(|known| known.value.as_ref().map(Value::copy)));
    known.unwrap_or_else(|| find_property(plist, key, place))
}

#[inline(never)]
fn find_property(plist: &List, key: &Value, place: usize) -> Option<Value> {
    let (before, found) = from_key(plist, key);
    let value = (!found.is_empty()).then(|| found.cdr().first());
    if before > 0 {
        let known = Property { plist: plist.clone(), key: key.copy(), value: value.as_ref().map(Value::copy) };
        drop(PROPERTIES.with_borrow_mut(|all| all[place].replace(known)));
    }
    value
}

/// How many elements of `plist` come before `key`, and the rest, which is empty if it has no such key.
#[inline]
fn from_key(plist: &List, key: &Value) -> (usize, List) {
    let (mut before, mut rest, is_key) = (0, plist.clone(), equal_to(key));
    while !rest.is_empty() && !is_key(&rest.head()) {
        (before, rest) = (before + 2, rest.cdr().cdr());
    }
    (before, rest)
}

fn entries(plist: &List) -> Vec<(Value, Value)> {
    let mut items = plist.items();
    std::iter::from_fn(|| items.next().zip(items.next())).collect()
}

fn assoc(key: &Value, alist: &List) -> Result<Option<List>> {
    let is_key = equal_to(key);
    for entry in alist.each() {
        let entry = as_list(&entry, "each entry")?;
        if !entry.is_empty() && is_key(&entry.head()) {
            return Ok(Some(entry.clone()));
        }
    }
    Ok(None)
}

fn unique(items: impl Iterator<Item = Value>) -> List {
    let mut seen = Members::default();
    items.filter(|item| seen.insert(item)).collect()
}

#[derive(Default)]
struct Members {
    first: Vec<Value>,
    others: FxHashSet<Key>,
}

impl Members {
    fn of(list: &List) -> Members {
        let mut items = list.items();
        Members { first: items.by_ref().take(FEW).collect(), others: items.map(Key).collect() }
    }

    fn contains(&self, item: &Value) -> bool {
        self.first.iter().any(equal_to(item)) || !self.others.is_empty() && self.others.contains(&Key(item.copy()))
    }

    /// Add `item`, and tell whether it is new.
    fn insert(&mut self, item: &Value) -> bool {
        if self.first.iter().any(equal_to(item)) {
            return false;
        }
        if self.first.len() == FEW {
            return self.others.insert(Key(item.copy()));
        }
        self.first.push(item.copy());
        true
    }
}
