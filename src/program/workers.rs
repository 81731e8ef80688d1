//! Calling a Lisp function on many units at once. Each worker thread has its own interpreter.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread::JoinHandle;

use super::running::working_on;
use super::{Program, Severity, contain, timings};
use crate::lisp::{self, Datum, Error, GlobalName, IntoLisp, NIL, Result, Value};
use crate::stacks::Stacks;

type Setup = Arc<dyn Fn() -> bool + Send + Sync>;

/// Threads that are started when there is work for them, and kept between calls.
struct Pool {
    stacks: Stacks,
    setup: Setup,
    workers: Vec<(mpsc::Sender<Arc<Job>>, JoinHandle<()>)>,
}

struct Job {
    program: Arc<Program>,
    handle: usize,
    function: GlobalName,
    units: Vec<usize>,
    arguments: Vec<Datum>,
    /// Positions in `units`, callers before callees: a unit works out what its callees will ask of it.
    order: Vec<usize>,
    /// The first place in `order` that no thread has taken.
    next: AtomicUsize,
    exit_status: OnceLock<u8>,
    results: mpsc::Sender<Answer>,
}

struct Answer {
    position: usize,
    /// `None` after a fault.
    result: Option<Datum>,
    /// Held back so that it comes out in the order of the units.
    printed: String,
}

thread_local! {
    static POOL: RefCell<Option<Pool>> = const { RefCell::new(None) };
}

/// Run WORK with [`map`] spread over JOBS interpreters: this thread's, which the caller has set
/// up, and others that each run SETUP first, and take no work unless that returns true.
pub fn with_workers<T>(jobs: usize, setup: impl Fn() -> bool + Send + Sync + 'static, work: impl FnOnce() -> T) -> T {
    let stacks = lisp::room_for_helpers(jobs.saturating_sub(1));
    POOL.set(Some(Pool { stacks, setup: Arc::new(setup), workers: Vec::new() }));
    let result = work();
    for (jobs, thread) in POOL.take().into_iter().flat_map(|pool| pool.workers) {
        drop(jobs);
        // A worker's panics have been contained and reported.
        let _ = thread.join();
    }
    result
}

/// The results of `(FUNCTION HANDLE UNIT ARGUMENT...)` for each of UNITS, in order. A call that
/// fails is recorded as a fault and gives nil.
pub fn map(
    program: &Arc<Program>,
    handle: usize,
    function: &GlobalName,
    units: Vec<usize>,
    arguments: &[Value],
) -> Result<Vec<Value>> {
    function.symbol().value()?;
    units.iter().try_for_each(|&unit| program.outline(unit).map(drop))?;
    // Taking the pool makes a map inside one of the calls a plain one, as it is on a worker.
    let Some(mut pool) = POOL.take() else {
        let each = units.iter().map(|&unit| attempt(program, unit, || call(function, handle, unit, arguments)));
        return each.map(|result| Ok(result?.unwrap_or(NIL))).collect();
    };
    program.settings.start(timings::activity().as_deref().unwrap_or("unit phases"), units.len());
    let results = pool.map(program, handle, function, units, arguments);
    POOL.set(Some(pool));
    results
}

impl Pool {
    fn map(
        &mut self,
        program: &Arc<Program>,
        handle: usize,
        function: &GlobalName,
        units: Vec<usize>,
        arguments: &[Value],
    ) -> Result<Vec<Value>> {
        let count = units.len();
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_cached_key(|&position| program.calls(units[position]).map_or(0, |calls| calls.wave));
        let (sender, receiver) = mpsc::channel();
        let job = Arc::new(Job {
            program: program.clone(),
            handle,
            function: function.clone(),
            units,
            order,
            arguments: arguments.iter().map(Datum::from_value).collect::<Result<_>>()?,
            next: AtomicUsize::new(0),
            exit_status: OnceLock::new(),
            results: sender,
        });
        let helpers = self.stacks.threads.min(count.saturating_sub(1));
        while self.workers.len() < helpers {
            self.workers.push(start_worker(self.stacks, self.setup.clone())?);
        }
        for (jobs, _) in &self.workers[..helpers] {
            // The share of a worker that has given up falls to the others.
            let _ = jobs.send(job.clone());
        }
        job.work();
        let mut answers: Vec<Answer> = receiver.iter().take(count).collect();
        answers.sort_by_key(|answer| answer.position);
        let mut results = Vec::with_capacity(count);
        for answer in answers {
            lisp::output::print(&answer.printed)?;
            results.push(answer.result.map_or(Ok(NIL), |result| result.to_value())?);
        }
        job.exit_status.get().map_or(Ok(results), |&status| Err(Error::exit(status)))
    }
}

fn start_worker(stacks: Stacks, setup: Setup) -> Result<(mpsc::Sender<Arc<Job>>, JoinHandle<()>)> {
    let (sender, jobs) = mpsc::channel::<Arc<Job>>();
    let thread = lisp::spawn_helper(stacks, move || {
        if lisp::output::capture(&*setup).0 {
            jobs.iter().for_each(|job| job.work());
        }
    })?;
    Ok((sender, thread))
}

impl Job {
    /// Take units until none is left. Each one that is taken is answered.
    fn work(&self) {
        let arguments: Result<Vec<Value>> = self.arguments.iter().map(Datum::to_value).collect();
        loop {
            let Some(&position) = self.order.get(self.next.fetch_add(1, Relaxed)) else { return };
            let unit = self.units[position];
            let run = || {
                Datum::from_value(&call(&self.function, self.handle, unit, arguments.as_ref().map_err(Error::clone)?)?)
            };
            let (result, printed) = lisp::output::capture(|| match self.exit_status.get() {
                Some(_) => None,
                None => attempt(&self.program, unit, run).unwrap_or_else(|stop| {
                    self.exit_status.get_or_init(|| stop.exit_status().unwrap_or(1));
                    None
                }),
            });
            self.program.settings.progress.inc(1);
            // The receiver is gone only if the map has already failed.
            let _ = self.results.send(Answer { position, result, printed });
        }
    }
}

fn call(function: &GlobalName, handle: usize, unit: usize, arguments: &[Value]) -> Result<Value> {
    let leading = [handle.into_lisp(), unit.into_lisp()];
    // Which calls fall to this thread is a matter of chance, so they are outside its budget.
    lisp::steps::apart(|| function.call(&leading.iter().chain(arguments).collect::<Vec<_>>()))
}

/// WORK's result, or `None` after a fault. Only `exit` and Ctrl-C are passed on.
fn attempt<T>(program: &Program, unit: usize, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let outline = program.outline(unit)?;
    let fault = match working_on(&outline.key, || contain(work)) {
        Ok(Ok(result)) => return Ok(Some(result)),
        Ok(Err(error)) if !error.is_catchable() => return Err(error),
        Ok(Err(error)) => error.to_string(),
        Err(panic) => panic,
    };
    program.remark(Severity::Fault, unit, outline.line, &format!("in {}: {fault}", outline.key))?;
    Ok(None)
}
