//! Searching and rewriting nested lists.

use crate::lisp::{Function, Held, List, ListExt, Result, Value, ValueExt, equal, identical, poll, primitive};

primitive! {
    /// Return every list in TREE, in preorder, that starts with one of the symbols HEADS.
    ///
    /// (collect-nodes '(var) '(+ (var a) (* 2 (var b)))) => ((var a) (var b))
    "collect-nodes" => fn(heads: Vec<Value>, tree: &Value) -> Result<Vec<Value>> {
        let mut nodes = Vec::new();
        search_nodes(&heads, tree, &mut |node| {
            nodes.push(node.copy());
            false
        })?;
        Ok(nodes)
    }

    /// Whether a list in TREE starts with one of the symbols HEADS.
    ///
    /// (contains-node? '(call) '(+ 1 (call f))) => t
    "contains-node?" => fn(heads: Vec<Value>, tree: &Value) -> Result<bool> {
        search_nodes(&heads, tree, &mut |_| true)
    }

    /// Whether TREE, or an element of it at any depth, is equal to ITEM.
    ///
    /// (occurs? '(var a) '(+ 1 (var a))) => t
    "occurs?" => fn(item: &Value, tree: &Value) -> Result<bool> {
        search(tree, &mut |part| equal(part, item))
    }

    /// Replace each part of TREE that equals a key of ALIST with its value, all at once.
    ///
    /// (substitute '((a b) (b a)) '(- a (f b))) => (- b (f a))
    "substitute" => fn(alist: Vec<(Value, Value)>, tree: &Value) -> Result<Value> {
        substitute(&alist, tree)
    }

    /// Replace each non-empty list in TREE, innermost first, with FUNCTION's value for it.
    /// Parts that do not change stay eq?.
    ///
    /// (rewrite (match-lambda (`(+ ,x 0) x) (x x)) '(* 2 (+ (+ a 0) 0))) => (* 2 a)
    "rewrite" => fn(function: Function, tree: &Value) -> Result<Value> {
        rewrite(&function, tree)
    }
}

/// Visit the lists in `tree` that start with one of `heads`, in preorder, until `found` is true of one.
fn search_nodes(heads: &[Value], tree: &Value, found: &mut impl FnMut(&Value) -> bool) -> Result<bool> {
    let Value::List(list) = tree else { return Ok(false) };
    poll()?;
    for (index, item) in list.each().enumerate() {
        if index == 0 && heads.iter().any(|head| identical(head, &item)) && found(tree)
            || item.as_list().is_some_and(|list| !list.is_empty()) && search_nodes(heads, &item, found)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Visit the parts of `tree` in preorder until `found` is true of one.
pub(super) fn search(tree: &Value, found: &mut impl FnMut(&Value) -> bool) -> Result<bool> {
    if found(tree) {
        return Ok(true);
    }
    let Value::List(list) = tree else { return Ok(false) };
    poll()?;
    for item in list.each() {
        if if matches!(*item, Value::List(_)) { search(&item, found)? } else { found(&item) } {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `list` with `change` applied to each element, sharing the end that stays the same.
pub(super) fn map_sharing(list: &List, change: impl Fn(&Value) -> Result<Value>) -> Result<Value> {
    poll()?;
    let (mut front, mut tail, mut unchanged) = (Vec::new(), list.clone(), 0);
    let mut items = list.items();
    while let Some(item) = items.next().map(Held::new) {
        let new = change(&item)?;
        if identical(&new, &item) {
            new.discard();
            unchanged += 1;
        } else {
            tail.items().take(unchanged).for_each(|item| front.push(item));
            front.push(new);
            (tail, unchanged) = (items.rest().clone(), 0);
        }
    }
    Ok(Value::List(tail.prepend(front.into_iter())))
}

fn substitute(alist: &[(Value, Value)], tree: &Value) -> Result<Value> {
    match (alist.iter().find(|(key, _)| equal(key, tree)), tree) {
        (Some((_, replacement)), _) => Ok(replacement.copy()),
        (None, Value::List(list)) => map_sharing(list, |item| substitute(alist, item)),
        (None, _) => Ok(tree.copy()),
    }
}

fn rewrite(function: &Function, tree: &Value) -> Result<Value> {
    match tree {
        Value::List(list) if !list.is_empty() => function.call(&[&map_sharing(list, |item| rewrite(function, item))?]),
        _ => Ok(tree.copy()),
    }
}
