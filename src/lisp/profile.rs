//! Time spent in each Lisp function. Primitives count towards their caller.

use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::node::Lambda;

/// If set, each interpreter thread prints its profile as it ends.
const VARIABLE: &str = "TELAIO_PROFILE";

/// How many functions `profile` shows. A whole thread's table has them all, for `sort` and `head`.
const ROWS_SHOWN: usize = 40;

#[derive(Default)]
struct Profile {
    /// Rows by the address of the function's name, which each row keeps alive.
    rows: FxHashMap<usize, Row>,
    /// The time that the running function has spent in others.
    in_callees: Duration,
}

#[derive(Default)]
struct Row {
    name: Rc<str>,
    place: String,
    calls: u64,
    active: u32,
    own: Duration,
    total: Duration,
}

thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(false) };
    static PROFILE: RefCell<Profile> = RefCell::default();
}

#[inline(always)]
pub(super) fn is_on() -> bool {
    IS_ON.get()
}

pub(super) fn start_thread() {
    IS_ON.set(std::env::var_os(VARIABLE).is_some());
}

pub(super) fn finish_thread() {
    if is_on() {
        eprint!("{}", report(PROFILE.take(), usize::MAX));
    }
}

/// Run `work`, and return its result with the table of where the time went.
pub(crate) fn profiled<T>(work: impl FnOnce() -> T) -> (T, String) {
    let (was_on, outer) = (IS_ON.replace(true), PROFILE.take());
    let result = work();
    IS_ON.set(was_on);
    (result, report(PROFILE.replace(outer), ROWS_SHOWN))
}

pub(super) fn measure<T>(lambda: &Lambda, body: impl FnOnce() -> T) -> T {
    let key = Rc::as_ptr(&lambda.name).addr();
    let in_siblings = PROFILE.with_borrow_mut(|profile| {
        let new = || Row { name: lambda.name.clone(), place: lambda.start.to_string(), ..Row::default() };
        profile.rows.entry(key).or_insert_with(new).active += 1;
        std::mem::take(&mut profile.in_callees)
    });
    let start = Instant::now();
    let result = body();
    let elapsed = start.elapsed();
    PROFILE.with_borrow_mut(|profile| {
        let row = profile.rows.entry(key).or_default();
        row.calls += 1;
        row.active -= 1;
        row.own += elapsed.saturating_sub(profile.in_callees);
        if row.active == 0 {
            row.total += elapsed;
        }
        profile.in_callees = in_siblings + elapsed;
    });
    result
}

fn report(profile: Profile, most_rows: usize) -> String {
    let mut rows: Vec<Row> = profile.rows.into_values().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.own));
    let mut table = format!("{:>10} {:>10} {:>10}  function\n", "self ms", "total ms", "calls");
    for Row { name, place, calls, own, total, .. } in rows.iter().take(most_rows) {
        let (own, total) = (own.as_secs_f64() * 1e3, total.as_secs_f64() * 1e3);
        let _ = writeln!(table, "{own:>10.1} {total:>10.1} {calls:>10}  {name} ({place})");
    }
    table
}
