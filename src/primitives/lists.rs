//! Building lists and taking them apart.

use crate::lisp::{Error, List, ListExt, Rest, Result, Value, ValueExt, Values, primitive, printer};

/// The most elements that one call makes from nothing.
const LENGTH_LIMIT: usize = 5_000_000;

primitive! {
    /// Return the first element of LIST, or nil.
    ///
    /// (car '(a b c d)) => a
    "car" => fn(list: &List) -> Result<Value> {
        Ok(list.first())
    }

    /// Return the second element of LIST, or nil.
    ///
    /// (cadr '(a b c d)) => b
    "cadr" => fn(list: &List) -> Result<Value> {
        Ok(list.after(1).first())
    }

    /// Return the first element of LIST, or nil.
    ///
    /// (first '(a b c d)) => a
    "first" => fn(list: &List) -> Result<Value> {
        Ok(list.first())
    }

    /// Return the second element of LIST, or nil.
    ///
    /// (second '(a b c d)) => b
    "second" => fn(list: &List) -> Result<Value> {
        Ok(list.after(1).first())
    }

    /// Return the third element of LIST, or nil.
    ///
    /// (third '(a b c d)) => c
    "third" => fn(list: &List) -> Result<Value> {
        Ok(list.after(2).first())
    }

    /// Return the fourth element of LIST, or nil.
    ///
    /// (fourth '(a b c d)) => d
    "fourth" => fn(list: &List) -> Result<Value> {
        Ok(list.after(3).first())
    }

    /// Return the element of LIST at INDEX, counting from 0, or nil.
    ///
    /// (nth 1 '(a b)) => b
    "nth" => fn(index: usize, list: &List) -> Result<Value> {
        Ok(list.after(index).first())
    }

    /// Return the last element of LIST, or nil.
    ///
    /// (last '(a b)) => b
    "last" => fn(list: &List) -> Result<Option<Value>> {
        Ok(list.items().last())
    }

    /// Return LIST without its first element.
    ///
    /// (cdr '(a b)) => (b)
    "cdr" => fn(list: &List) -> Result<List> {
        Ok(list.cdr())
    }

    /// Return LIST without its first element.
    ///
    /// (rest nil) => nil
    "rest" => fn(list: &List) -> Result<List> {
        Ok(list.cdr())
    }

    /// Return LIST without its first two elements.
    ///
    /// (cddr '(a b c)) => (c)
    "cddr" => fn(list: &List) -> Result<List> {
        Ok(list.after(2))
    }

    /// Return LIST without its last element.
    ///
    /// (butlast '(a b c)) => (a b)
    "butlast" => fn(list: &List) -> Result<List> {
        Ok(list.items().take(list.length().saturating_sub(1)).collect())
    }

    /// Return the first COUNT elements of LIST, or all if it has fewer.
    ///
    /// (take '(a b c) 2) => (a b)
    "take" => fn(list: &List, count: usize) -> Result<List> {
        Ok(list.items().take(count).collect())
    }

    /// Return LIST without its first COUNT elements.
    ///
    /// (drop '(a b c) 2) => (c)
    "drop" => fn(list: &List, count: usize) -> Result<List> {
        Ok(list.after(count))
    }

    /// Return the number of elements in LIST.
    ///
    /// (length '(a b)) => 2
    "length" => fn(list: &List) -> Result<usize> {
        Ok(list.length())
    }

    /// Return LIST with ITEM in front.
    ///
    /// (cons 'a '(b)) => (a b)
    "cons" => fn(item: Value, list: &List) -> Result<List> {
        Ok(list.cons(item))
    }

    /// Return the list of ITEMS.
    ///
    /// (list 1 'a) => (1 a)
    "list" => fn(items: Values) -> Result<List> {
        Ok(List::NIL.prepend(items.iter().map(|item| item.copy())))
    }

    /// Put the arguments in front of the last one, which is a list.
    ///
    /// (list* 1 2 '(3)) => (1 2 3)
    "list*" => fn(item: &Value, others: Values) -> Result<List> {
        let mut items = [item].into_iter().chain(others.iter().copied());
        let tail = as_list(items.next_back().unwrap_or(item), "the last argument")?;
        Ok(tail.clone().prepend(items.map(Value::copy)))
    }

    /// Return the elements of all the LISTS.
    ///
    /// (append '(a) nil '(b c)) => (a b c)
    "append" => fn(lists: Rest<List>) -> Result<List> {
        Ok(concatenate(lists.0))
    }

    /// Return the elements of each list in LISTS.
    ///
    /// (flatten-once '((a) ((b) c))) => (a (b) c)
    "flatten-once" => fn(lists: Vec<List>) -> Result<List> {
        Ok(concatenate(lists))
    }

    /// Return the elements of LIST, last first.
    ///
    /// (reverse '(a b)) => (b a)
    "reverse" => fn(list: &List) -> Result<List> {
        Ok(list.items().fold(List::NIL, |rest, item| rest.cons(item)))
    }

    /// Return the integers from FROM up to but not including BELOW; with one argument, from 0 up to it.
    ///
    /// (list (range 3) (range 2 4)) => ((0 1 2) (2 3))
    "range" => fn(from: i64, below: Option<i64>) -> Result<List> {
        let (from, below) = below.map_or((0, from), |below| (from, below));
        check_length(below.saturating_sub(from).max(0) as usize)?;
        Ok(List::NIL.prepend((from..below).map(Value::Int)))
    }

    /// Return a list of COUNT copies of ITEM.
    ///
    /// (make-list 2 'a) => (a a)
    "make-list" => fn(count: usize, item: &Value) -> Result<List> {
        check_length(count)?;
        Ok(List::NIL.prepend((0..count).map(|_| item.copy())))
    }

    /// Return LIST with VALUE in place of the element at INDEX.
    ///
    /// (replace-nth 1 '(a b c) 'x) => (a x c)
    "replace-nth" => fn(index: usize, list: &List, value: Value) -> Result<List> {
        let rest = list.after(index);
        if rest.is_empty() {
            return Err(Error::new(format!("index {index} is past the end of the list")));
        }
        let front: Vec<Value> = list.items().take(index).collect();
        Ok(rest.cdr().cons(value).prepend(front.into_iter()))
    }

    /// Pair the elements of A and B, for as long as both last.
    ///
    /// (zip '(a b c) '(1 2)) => ((a 1) (b 2))
    "zip" => fn(a: &List, b: &List) -> Result<Vec<(Value, Value)>> {
        Ok(a.items().zip(b.items()).collect())
    }
}

/// `value` as a list, or an error that calls it `what`.
pub(super) fn as_list<'a>(value: &'a Value, what: &str) -> Result<&'a List> {
    value.as_list().ok_or_else(|| Error::new(format!("{what} must be a list, got {}", printer::brief(value))))
}

pub(super) fn check_length(length: usize) -> Result<()> {
    if length > LENGTH_LIMIT {
        return Err(Error::new(format!("{length} elements are more than the limit of {LENGTH_LIMIT}")));
    }
    Ok(())
}

/// Join `lists`, sharing the last that is not empty.
pub(super) fn concatenate(mut lists: Vec<List>) -> List {
    lists.retain(|list| !list.is_empty());
    let tail = lists.pop().unwrap_or(List::NIL);
    let mut front = Vec::with_capacity(if lists.is_empty() { 0 } else { 16 });
    for list in &lists {
        for item in list.items() {
            front.push(item);
        }
    }
    tail.prepend(front.into_iter())
}
