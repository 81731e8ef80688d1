//! List functions that take a function.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};

use super::lists::{as_list, concatenate};
use super::tables::Map;
use crate::lisp::{Error, Function, IntoLisp, Key, List, ListExt, NIL, Rest, Result};
use crate::lisp::{Value, ValueExt, Values, compare, primitive};

primitive! {
    /// Call FUNCTION on ARGUMENTS, of which the last is a list of further ones.
    ///
    /// (apply + 1 '(2 3)) => 6
    "apply" => fn(function: Function, arguments: Values) -> Result<Value> {
        let (last, front) = arguments.split_last().ok_or_else(|| Error::new("needs a list of arguments"))?;
        let further: Vec<Value> = as_list(last, "the last argument")?.items().collect();
        function.call(&front.iter().copied().chain(&further).collect::<Vec<_>>())
    }

    /// Return FUNCTION with its LEADING arguments filled in.
    ///
    /// (map (partial - 10) '(1 2)) => (9 8)
    "partial" => fn(function: Function, leading: Values) -> Result<Value> {
        Ok(function.partial(leading))
    }

    /// Return FUNCTION's value for each element of LIST, or of several lists side by side.
    ///
    /// (map + '(1 2) '(10 20 30)) => (11 22)
    "map" => fn(function: Function, list: &List, others: Rest<&List>) -> Result<Vec<Value>> {
        gather(&function, list, others, |value| Ok(Some(value)))
    }

    /// Like map, without the values that are nil.
    ///
    /// (filter-map second '((a 1) (b))) => (1)
    "filter-map" => fn(function: Function, list: &List, others: Rest<&List>) -> Result<Vec<Value>> {
        gather(&function, list, others, |value| Ok((!value.is_nil()).then_some(value)))
    }

    /// Like map, with the values appended.
    ///
    /// (append-map range '(2 3)) => (0 1 0 1 2)
    "append-map" => fn(function: Function, list: &List, others: Rest<&List>) -> Result<List> {
        let lists = gather(&function, list, others, |value| {
            Ok(Some(as_list(&value, "the function's value")?.clone()).filter(|list| !list.is_empty()))
        });
        Ok(concatenate(lists?))
    }

    /// Return FUNCTION's value for each index, from 0, and element of LIST.
    ///
    /// (map-indexed list '(a b)) => ((0 a) (1 b))
    "map-indexed" => fn(function: Function, list: &List) -> Result<List> {
        (0..).zip(list.items()).map(|(index, item)| function.call(&[&Value::Int(index), &item])).collect()
    }

    /// Call FUNCTION as map does, for its effect.
    ///
    /// (let ((n 0)) (for-each (lambda (x) (inc! n x)) '(1 2)) n) => 3
    "for-each" => fn(function: Function, list: &List, others: Rest<&List>) -> Result<()> {
        visit(&function, list, others, |_| Ok(Continue(()))).map(drop)
    }

    /// Return the first true value that FUNCTION gives for the elements, or nil.
    ///
    /// (any second '((a) (b 2))) => 2
    "any" => fn(function: Function, list: &List, others: Rest<&List>) -> Result<Option<Value>> {
        visit(&function, list, others, |value| Ok(if value.is_nil() { Continue(()) } else { Break(value) }))
    }

    /// Whether FUNCTION is true of all the elements.
    ///
    /// (every < '(1 2) '(2 3)) => t
    "every" => fn(function: Function, list: &List, others: Rest<&List>) -> Result<bool> {
        let stop = |value: Value| Ok(if value.is_nil() { Break(NIL) } else { Continue(()) });
        Ok(visit(&function, list, others, stop)?.is_none())
    }

    /// Return the elements of LIST that satisfy PREDICATE.
    ///
    /// (filter odd? '(1 2 3)) => (1 3)
    "filter" => fn(predicate: Function, list: &List) -> Result<Vec<Value>> {
        select(&predicate, list, true)
    }

    /// Return the elements of LIST that do not satisfy PREDICATE.
    ///
    /// (remove odd? '(1 2 3)) => (2)
    "remove" => fn(predicate: Function, list: &List) -> Result<Vec<Value>> {
        select(&predicate, list, false)
    }

    /// Return how many elements of LIST satisfy PREDICATE.
    ///
    /// (count odd? '(1 2 3)) => 2
    "count" => fn(predicate: Function, list: &List) -> Result<usize> {
        list.items().map(|item| predicate.accepts(&item).map(usize::from)).sum()
    }

    /// Return the elements that satisfy PREDICATE, and the others.
    ///
    /// (partition odd? '(1 2 3)) => ((1 3) (2))
    "partition" => fn(predicate: Function, list: &List) -> Result<(Vec<Value>, Vec<Value>)> {
        let (mut yes, mut no) = (Vec::new(), Vec::new());
        for item in list.items() {
            if predicate.accepts(&item)? { yes.push(item) } else { no.push(item) }
        }
        Ok((yes, no))
    }

    /// Return the first element of LIST that satisfies PREDICATE, or nil.
    ///
    /// (find even? '(1 2 4)) => 2
    "find" => fn(predicate: Function, list: &List) -> Result<Value> {
        Ok(skip_until(&predicate, list, true)?.1.first())
    }

    /// Return the index of the first element that satisfies PREDICATE, or nil.
    ///
    /// (position even? '(1 2 4)) => 1
    "position" => fn(predicate: Function, list: &List) -> Result<Option<usize>> {
        let (index, rest) = skip_until(&predicate, list, true)?;
        Ok((!rest.is_empty()).then_some(index))
    }

    /// Return the leading elements of LIST that satisfy PREDICATE.
    ///
    /// (take-while odd? '(1 2 3)) => (1)
    "take-while" => fn(predicate: Function, list: &List) -> Result<List> {
        Ok(list.items().take(skip_until(&predicate, list, false)?.0).collect())
    }

    /// Return LIST from the first element that does not satisfy PREDICATE.
    ///
    /// (drop-while odd? '(1 2 3)) => (2 3)
    "drop-while" => fn(predicate: Function, list: &List) -> Result<List> {
        Ok(skip_until(&predicate, list, false)?.1)
    }

    /// Combine INITIAL with each element in turn, calling (FUNCTION so-far element).
    ///
    /// (fold - 10 '(1 2)) => 7
    "fold" => fn(function: Function, initial: Value, list: &List) -> Result<Value> {
        list.items().try_fold(initial, |so_far, item| function.call(&[&so_far, &item]))
    }

    /// Return LIST in the order of the predicate LESS, or of compare. Ties keep their order.
    ///
    /// (list (sort '(b 1 a)) (sort '(1 3 2) >)) => ((1 a b) (3 2 1))
    "sort" => fn(list: &List, less: Option<Function>) -> Result<Vec<Value>> {
        let mut items: Vec<Value> = list.items().collect();
        match less {
            Some(less) => items = merge_sort(items, &less)?,
            None => items.sort_by(compare),
        }
        Ok(items)
    }

    /// Return LIST in the compare order of each element's KEY. Ties keep their order.
    ///
    /// (sort-by - '(1 3 2)) => (3 2 1)
    "sort-by" => fn(key: Function, list: &List) -> Result<List> {
        let mut entries = with_keys(&key, list)?;
        entries.sort_by(by_key);
        Ok(entries.into_iter().map(|(_, item)| item).collect())
    }

    /// Return the first element of LIST with the least KEY, or nil.
    ///
    /// (min-by abs '(3 -1 1)) => -1
    "min-by" => fn(key: Function, list: &List) -> Result<Option<Value>> {
        Ok(with_keys(&key, list)?.into_iter().min_by(by_key).map(|(_, item)| item))
    }

    /// Return the first element of LIST with the greatest KEY, or nil.
    ///
    /// (max-by abs '(1 -3 3)) => -3
    "max-by" => fn(key: Function, list: &List) -> Result<Option<Value>> {
        Ok(with_keys(&key, list)?.into_iter().rev().max_by(by_key).map(|(_, item)| item))
    }

    /// Return a list (key element...) for each KEY, in the order first seen.
    ///
    /// (group-by odd? '(1 2 3)) => ((t 1 3) (nil 2))
    "group-by" => fn(key: Function, list: &List) -> Result<List> {
        let mut groups: Map<Vec<Value>> = Map::default();
        for (key, item) in with_keys(&key, list)? {
            groups.entry(Key(key.copy())).or_insert_with(|| vec![key]).push(item);
        }
        Ok(groups.into_values().map(Vec::into_lisp).collect())
    }
}

/// Give `consume` the function's value for each element, until it breaks.
#[inline(always)]
fn visit(
    function: &Function,
    list: &List,
    others: Rest<&List>,
    mut consume: impl FnMut(Value) -> Result<ControlFlow<Value>>,
) -> Result<Option<Value>> {
    let mut others: Vec<_> = others.0.iter().map(|list| list.items()).collect();
    for item in list.items() {
        let value = match &mut others[..] {
            [] => function.call(&[&item])?,
            [second] => match second.next() {
                Some(second) => function.call(&[&item, &second])?,
                None => break,
            },
            others => match others.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() {
                Some(row) => function.call(&[&item].into_iter().chain(&row).collect::<Vec<_>>())?,
                None => break,
            },
        };
        if let Break(value) = consume(value)? {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

/// What `keep` makes of the function's value for each element.
#[inline(always)]
fn gather<T>(
    function: &Function,
    list: &List,
    others: Rest<&List>,
    keep: impl Fn(Value) -> Result<Option<T>>,
) -> Result<Vec<T>> {
    let mut kept = Vec::new();
    visit(function, list, others, |value| {
        kept.extend(keep(value)?);
        Ok(Continue(()))
    })?;
    Ok(kept)
}

fn select(predicate: &Function, list: &List, wanted: bool) -> Result<Vec<Value>> {
    let mut kept = Vec::new();
    for item in list.items() {
        if predicate.accepts(&item)? == wanted {
            kept.push(item);
        }
    }
    Ok(kept)
}

/// How many elements come before the first whose answer is `wanted`, and the list from there.
fn skip_until(predicate: &Function, list: &List, wanted: bool) -> Result<(usize, List)> {
    let (mut index, mut rest) = (0, list.clone());
    while !rest.is_empty() && predicate.accepts(&rest.first())? != wanted {
        (index, rest) = (index + 1, rest.cdr());
    }
    Ok((index, rest))
}

fn with_keys(key: &Function, list: &List) -> Result<Vec<(Value, Value)>> {
    list.items().map(|item| Ok((key.call(&[&item])?, item))).collect()
}

fn by_key(a: &(Value, Value), b: &(Value, Value)) -> Ordering {
    compare(&a.0, &b.0)
}

/// The standard sort cannot stop for an error, and may panic if `less` is not an order.
fn merge_sort(mut items: Vec<Value>, less: &Function) -> Result<Vec<Value>> {
    if items.len() < 2 {
        return Ok(items);
    }
    let mut merged = Vec::with_capacity(items.len());
    let mut later = merge_sort(items.split_off(items.len() / 2), less)?.into_iter().peekable();
    for item in merge_sort(items, less)? {
        while let Some(next) = later.peek()
            && !less.call(&[next, &item])?.is_nil()
        {
            merged.extend(later.next());
        }
        merged.push(item);
    }
    merged.extend(later);
    Ok(merged)
}
