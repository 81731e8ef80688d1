//! Work on files that needs no interpreter, spread over the cores.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;

use super::{Result, Settings};
use crate::stacks::Stacks;

/// Trees are walked recursively, and a long sum is a deep tree.
const STACK_SIZE: usize = 256 << 20;

impl Settings {
    /// WORK's results for ITEMS, in order, under the name ACTIVITY on the progress bar.
    pub fn in_parallel<T: Send, R: Send>(
        &self,
        activity: &'static str,
        items: Vec<T>,
        work: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        self.start(activity, items.len());
        let step = |item| work(item).inspect(|_| self.progress.inc(1));
        let Stacks { threads, bytes } = Stacks::share(self.jobs.min(items.len()), STACK_SIZE, STACK_SIZE / 2);
        if threads <= 1 {
            return items.into_iter().map(step).collect();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(bytes);
        // The threads have ended when this returns, so their stacks are free for others.
        pool.build_scoped(|thread| thread.run(), |pool| pool.install(|| items.into_par_iter().map(step).collect()))?
    }

    /// Add STEPS to the progress bar, which starts again when the activity changes.
    pub(super) fn start(&self, activity: &str, steps: usize) {
        if self.progress.message() != activity {
            self.progress.set_message(activity.to_owned());
            self.progress.set_position(0);
            self.progress.set_length(0);
        }
        self.progress.inc_length(steps as u64);
    }
}

/// WORK's result, or what it panicked with: a fault on one file or unit must not stop the rest.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic").to_owned()
    })
}
