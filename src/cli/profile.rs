//! A profile, as it is saved and as Lisp has it. docs/profiling.md describes the format.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::failure::{Failure, Result};
use crate::lisp::{self, IntoLisp, ListExt, NIL, Value, list, symbol, symbol_name};

const FORMAT: &str = "telaio profile";
const VERSION: u32 = 1;

/// What every version starts with.
#[derive(Serialize, Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Profile {
    pub seconds: f64,
    pub samples: u32,
    pub units: Vec<Unit>,
    pub stacks: Vec<Stack>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Unit {
    key: String,
    statements: u32,
    pub sites: Vec<Site>,
}

/// A loop or an array statement.
#[derive(Serialize, Deserialize)]
pub(super) struct Site {
    pub number: u32,
    statement: u32,
    name: String,
    pub runs: Option<i64>,
    pub trips: Option<i64>,
    pub most_trips: Option<i64>,
}

/// So many samples were taken within these sites, outermost first, and in no other.
#[derive(Serialize, Deserialize)]
pub(super) struct Stack {
    pub sites: Vec<u32>,
    pub samples: u32,
}

impl Profile {
    pub fn read(path: &Path) -> Result<Profile> {
        let refusal = |problem: String| Failure::Error(format!("{}: {problem}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| refusal(error.to_string()))?;
        Profile::parse(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)).map_err(refusal)
    }

    fn parse(bytes: &[u8]) -> std::result::Result<Profile, String> {
        let malformed = |problem: String| format!("it is not a profile from explain --save-profile: {problem}");
        match serde_json::from_slice(bytes).map_err(|error| malformed(error.to_string()))? {
            Heading { format, .. } if format != FORMAT => Err(malformed(format!("its format is {format:?}"))),
            Heading { version: VERSION, .. } => {
                let profile: Profile = serde_json::from_slice(bytes).map_err(|error| malformed(error.to_string()))?;
                profile.flaw().map_or(Ok(profile), |flaw| Err(malformed(flaw.into())))
            }
            Heading { version, .. } => Err(format!("it is of version {version}, and this telaio reads {VERSION}")),
        }
    }

    fn flaw(&self) -> Option<&'static str> {
        let numbers: HashSet<u32> = self.sites().map(|site| site.number).collect();
        let is_counted = |site: &Site| match [site.runs, site.trips, site.most_trips] {
            [Some(runs), Some(trips), Some(most)] => runs >= 0 && (0..=trips).contains(&most),
            counts => counts == [None; 3],
        };
        let is_within = |unit: &Unit| unit.sites.iter().all(|site| site.statement < unit.statements);
        let is_chain = |stack: &Stack| {
            let distinct: HashSet<u32> = stack.sites.iter().copied().collect();
            distinct.len() == stack.sites.len() && distinct.is_subset(&numbers)
        };
        let total: u64 = self.stacks.iter().map(|stack| u64::from(stack.samples)).sum();
        let checks = [
            ((0.0..1e12).contains(&self.seconds), "its time is impossible"),
            (numbers.len() == self.sites().count(), "two sites have one number"),
            (self.sites().all(is_counted), "the counts of a site do not agree"),
            (self.units.iter().all(is_within), "a site lies outside its unit"),
            (self.stacks.iter().all(is_chain), "a stack repeats a site, or has one that no unit lists"),
            (total == u64::from(self.samples), "the samples of its stacks do not add up"),
        ];
        checks.into_iter().find(|(holds, _)| !holds).map(|(_, flaw)| flaw)
    }

    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        self.units.iter().flat_map(|unit| &unit.sites)
    }

    /// One unit or stack a line.
    pub fn text(&self) -> String {
        let lines = |items: Json| {
            let lines: Vec<String> = items.as_array().into_iter().flatten().map(Json::to_string).collect();
            lines.join(",\n")
        };
        let Profile { seconds, samples, units, stacks } = self;
        format!(
            "{{\"format\": {FORMAT:?}, \"version\": {VERSION}, \"seconds\": {seconds:.6}, \"samples\": {samples},\n\
             \"units\": [\n{}\n],\n\"stacks\": [\n{}\n]}}\n",
            lines(json!(units)),
            lines(json!(stacks))
        )
    }

    pub fn from_lisp(value: &Value) -> Result<Profile> {
        Ok(serde_json::from_value(to_json(value))?)
    }

    pub fn to_lisp(&self) -> Value {
        to_lisp(&json!(self))
    }
}

/// A list that starts with a keyword becomes an object, and any other an array.
pub(super) fn to_json(value: &Value) -> Json {
    let key = |item: &Value| Some(symbol_name(item)?.strip_prefix(':')?.to_owned());
    match value {
        Value::Int(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::List(items) if key(&items.first()).is_some() => {
            let items: Vec<Value> = items.items().collect();
            let entries = items.chunks_exact(2).filter_map(|pair| Some((key(&pair[0])?, to_json(&pair[1]))));
            Json::Object(entries.collect())
        }
        Value::List(items) => items.items().map(|item| to_json(&item)).collect(),
        other => lisp::displayed(other).into(),
    }
}

fn to_lisp(json: &Json) -> Value {
    match json {
        Json::Null => NIL,
        Json::Bool(truth) => truth.into_lisp(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into_lisp(), IntoLisp::into_lisp),
        Json::String(text) => text.clone().into_lisp(),
        Json::Array(items) => list(items.iter().map(to_lisp)),
        Json::Object(keys) => list(keys.iter().flat_map(|(key, value)| [symbol(&format!(":{key}")), to_lisp(value)])),
    }
}
