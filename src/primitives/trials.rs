//! Building, running and comparing versions of a program.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::bytes::Regex;

use super::fortran::{option, trees_by_index};
use super::programs::{Handle, UnitForm};
use crate::fortran::compiler::Compiler;
use crate::fortran::tree::UnitKind;
use crate::lisp::printer::brief;
use crate::lisp::{
    Error, Function, IntoLisp, NIL, Object, Result, Value, ValueExt, Values, poll, primitive, symbol_name,
};
use crate::trial::{Bench, Build, Harness, Outcome, Version, Watch, until_stopped};

struct BenchObject(RefCell<Bench>);

impl Object for BenchObject {
    const NAME: &'static str = "bench";
}

impl Object for Build {
    const NAME: &'static str = "build";
}

impl Object for Outcome {
    const NAME: &'static str = "outcome";
}

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

primitive! {
    /// Return a scratch folder in which versions of PROGRAM are built and run. OPTIONS are :fc,
    /// :fflags, :build, :run and :stdin, each a string; :arguments, :data, :outputs and :ignore, each
    /// a list of strings; the numbers :tolerance and :abs-tolerance; and :strict-fp.
    "make-bench" => fn(program: Handle, options: Values) -> Result<BenchObject> {
        Ok(BenchObject(RefCell::new(Bench::new(program.program, harness(options)?)?)))
    }

    /// Build the program of BENCH with UNITS in place of those that were read, with OpenMP if OPENMP is
    /// true. APPENDIX is Fortran to put at the end of the main program's file; the build then has line numbers.
    "bench-build" => fn(bench: &BenchObject, units: Vec<UnitForm>, openmp: bool, appendix: Option<&str>) -> Result<Rc<Build>> {
        let mut bench = bench.0.borrow_mut();
        let (program, trees) = (bench.program.clone(), trees_by_index(&units)?);
        if units.iter().any(|unit| !std::sync::Arc::ptr_eq(&unit.program.program, &program)) {
            return Err(Error::new("the units belong to another program"));
        }
        let mut texts = Vec::new();
        for file in &program.files()[program.own_files()] {
            let mut text = program.rewrite(file, |unit| Ok(trees.get(&unit).cloned()))?.bytes().to_vec();
            let is_main = |unit| program.outline(unit).is_ok_and(|outline| outline.kind == UnitKind::Program);
            if let Some(appendix) = appendix.filter(|_| file.units.clone().any(is_main)) {
                text.extend(format!("\n{appendix}").bytes());
            }
            texts.push(text);
        }
        watching(|watch| bench.build(Version { texts, openmp, is_instrumented: appendix.is_some() }, watch))
    }

    /// Return the number of BUILD. Builds of the same text have the same one.
    "build-number" => fn(build: &Build) -> Result<usize> {
        Ok(build.number)
    }

    /// Whether some file of BUILD differs from the original.
    "build-changed?" => fn(build: &Build) -> Result<bool> {
        Ok(build.is_changed)
    }

    /// Return what went wrong in making BUILD, or nil.
    "build-problem" => fn(build: &Build) -> Result<Option<String>> {
        Ok(build.problem.clone())
    }

    /// Run BUILD on THREADS threads for at most SECONDS, and return the outcome.
    "bench-run" => fn(bench: &BenchObject, build: &Build, threads: usize, seconds: f64) -> Result<Outcome> {
        let limit = Duration::try_from_secs_f64(seconds)?;
        watching(|watch| bench.0.borrow().run(build, threads, limit, watch))
    }

    /// Return the wall time of OUTCOME.
    "outcome-seconds" => fn(outcome: &Outcome) -> Result<f64> {
        Ok(outcome.seconds)
    }

    /// Return (FRAMES SAMPLES) for each stack that the run sampled. FRAMES has (FILE LINE), innermost first.
    "outcome-stacks" => fn(outcome: &Outcome) -> Result<Value> {
        Ok(outcome.measurements.stacks.clone().into_lisp())
    }

    /// Return the lists of numbers that the run counted.
    "outcome-counts" => fn(outcome: &Outcome) -> Result<Vec<Vec<i64>>> {
        Ok(outcome.measurements.counts.clone())
    }

    /// Return why OUTCOME cannot be what other runs are compared with, or nil.
    "outcome-flaw" => fn(bench: &BenchObject, outcome: &Outcome) -> Result<Option<String>> {
        Ok(bench.0.borrow().flaw(outcome))
    }

    /// Return how the outcome GOT differs from EXPECTED, or nil. If AGAIN is true, both are of one build.
    "outcome-difference" => fn(bench: &BenchObject, expected: &Outcome, got: &Outcome, again: Option<bool>) -> Result<Option<String>> {
        let labels = if again == Some(true) { ["first run", "second run"] } else { ["original", "rewritten"] };
        Ok(bench.0.borrow().difference(expected, got, labels))
    }

    /// Return a pattern that the lines match in which the outcomes ONE and OTHER differ, or nil.
    "outcome-varying-lines" => fn(bench: &BenchObject, one: &Outcome, other: &Outcome) -> Result<Option<String>> {
        Ok(bench.0.borrow().varying_lines(one, other))
    }

    /// Whether OUTCOME has nothing to compare but its exit status.
    "outcome-silent?" => fn(bench: &BenchObject, outcome: &Outcome) -> Result<bool> {
        Ok(bench.0.borrow().is_silent(outcome))
    }

    /// Return the names of the files that the run of OUTCOME wrote and that are not compared.
    "outcome-other-files" => fn(outcome: &Outcome) -> Result<Vec<String>> {
        Ok(outcome.other_files.clone())
    }

    /// Call THUNK and return its value. A signal such as Ctrl-C ends only that, and the value is then nil.
    "call-until-stopped" => fn(thunk: Function) -> Result<Value> {
        until_stopped(|| thunk.call(&[])).unwrap_or(Ok(NIL))
    }

    /// Return the seconds since some moment before the first call.
    ///
    /// (>= (clock) 0) => t
    "clock" => fn() -> Result<f64> {
        Ok(STARTED.elapsed().as_secs_f64())
    }

    /// Return the number of cores.
    "core-count" => fn() -> Result<usize> {
        Ok(std::thread::available_parallelism().map_or(1, usize::from))
    }
}

/// Do WORK, which gives up on Ctrl-C.
fn watching<T>(work: impl FnOnce(Watch) -> std::io::Result<T>) -> Result<T> {
    let mut interrupt = Ok(());
    let result = work(&mut || {
        interrupt = poll();
        interrupt.is_err()
    });
    interrupt?;
    result.map_err(|error| Error::verbatim(error.to_string()))
}

fn harness(options: Values) -> Result<Harness> {
    let mut harness = Harness::default();
    for pair in options.chunks(2) {
        let &[key, value] = pair else { return Err(Error::new(format!("{} has no value", brief(pair[0])))) };
        let paths = || Ok::<_, Error>(option::<Vec<String>>(key, value)?.into_iter().map(PathBuf::from).collect());
        match symbol_name(key) {
            _ if value.is_nil() => {}
            Some(":fc") => harness.compiler = Some(Compiler::named(option(key, value)?)),
            Some(":strict-fp") => harness.strict_fp = true,
            Some(":fflags") => harness.flags = Some(option(key, value)?),
            Some(":build") => harness.build = Some(option(key, value)?),
            Some(":run") => harness.run = Some(option(key, value)?),
            Some(":stdin") => harness.input = Some(option::<String>(key, value)?.into()),
            Some(":arguments") => harness.arguments = option(key, value)?,
            Some(":data") => harness.data = paths()?,
            Some(":outputs") => harness.outputs = paths()?,
            Some(":tolerance") => harness.comparison.relative = option(key, value)?,
            Some(":abs-tolerance") => harness.comparison.absolute = option(key, value)?,
            Some(":ignore") => {
                let patterns = option::<Vec<String>>(key, value)?;
                harness.comparison.ignored = patterns.iter().map(|text| Regex::new(text)).collect::<Result<_, _>>()?;
            }
            _ => return Err(Error::new(format!("unknown option {}", brief(key)))),
        }
    }
    Ok(harness)
}
