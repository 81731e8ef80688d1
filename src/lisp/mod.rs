//! The Lisp host.
//!
//! Values are rust_lisp's. Text is read by `reader`, turned once into a tree
//! of `node`s by `compile`, and evaluated by `run`. Each thread has its own
//! interpreter, which [`spawn`] starts and hands its primitives.

mod advice;
mod boundary;
pub(crate) mod changes;
mod compile;
mod convert;
mod datum;
mod error;
pub(crate) mod examples;
pub(crate) mod help;
pub(crate) mod library;
pub(crate) mod lint;
mod load;
pub(crate) mod memo;
mod names;
mod node;
mod order;
pub(crate) mod output;
mod primitive;
pub(crate) mod printer;
mod procedure;
pub(crate) mod profile;
mod reader;
pub(crate) mod reads;
mod record;
mod repl;
mod run;
mod set;
pub(crate) mod steps;
mod symbol;
mod thread;
mod tokens;
mod value;

pub use convert::{FromLisp, IntoLisp, Object};
pub use datum::Datum;
pub use error::{Error, Result};
pub use load::{beside_loading_file, eval, eval_text, load, macroexpand};
pub use order::{Key, Sought, compare, equal, equal_to, identical};
pub(crate) use primitive::{Arity, Parameter, Primitive, primitive};
pub use primitive::{Rest, Values};
pub use printer::{displayed, written};
pub use procedure::{Function, call_global};
pub(crate) use reader::parse_number;
pub use reader::read;
pub use record::Record;
pub use repl::repl;
pub use rust_lisp::model::{List, Value};
pub use set::Set;
pub use symbol::{Symbol, define_global, global, symbol, symbol_name};
pub use thread::interrupt;
pub use value::{Held, ListExt, NIL, ValueExt, list};

pub(crate) use error::Condition;
pub(crate) use names::GlobalName;
pub(crate) use procedure::Wrapper;
pub(crate) use symbol::known_symbol;
pub(crate) use thread::{Primitives, finally, poll, room_for_helpers, spawn, spawn_helper};
