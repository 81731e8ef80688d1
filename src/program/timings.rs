//! Where the time went.

use std::cell::RefCell;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::lock;

/// For each name, in order of first use, the runs and their time summed over all threads.
#[derive(Default)]
pub struct Timings(Mutex<IndexMap<String, (u64, Duration)>>);

thread_local! {
    static ACTIVITY: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The name that this thread is being measured under.
pub(super) fn activity() -> Option<String> {
    ACTIVITY.with_borrow(Clone::clone)
}

impl Timings {
    pub fn measure<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let (start, outer) = (Instant::now(), ACTIVITY.replace(Some(name.into())));
        let result = work();
        ACTIVITY.set(outer);
        self.add(name, start.elapsed());
        result
    }

    pub fn add(&self, name: &str, time: Duration) {
        let mut accounts = lock(&self.0);
        let (runs, total) = accounts.entry(name.into()).or_default();
        *runs += 1;
        *total += time;
    }

    pub fn table(&self) -> String {
        let accounts = lock(&self.0);
        let rows =
            accounts.iter().map(|(name, (runs, time))| format!("\n{:>9.3} {runs:>7}  {name}", time.as_secs_f64()));
        format!("{:>9} {:>7}  phase{}", "seconds", "runs", rows.collect::<String>())
    }
}
