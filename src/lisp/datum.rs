//! A copy of a value that can go to another thread or into a store.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Error, FromLisp, GlobalName, IntoLisp, List, ListExt, Record, Result, Set, Symbol, Value, ValueExt};
use super::{poll, printer, symbol};

/// Plain data: no procedures, and nothing mutable. It is flat, each part before what holds it, so
/// that storing, reading and dropping it take no stack however deep the value is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Datum(Vec<u8>);

/// Each part is one of these bytes and a number.
mod tag {
    pub const INTEGER: u8 = 0;
    pub const FLOAT: u8 = 1;
    /// The number is the length of the text that follows.
    pub const STRING: u8 = 2;
    pub const NEW_SYMBOL: u8 = 3;
    /// The number counts the new symbols before the one that is meant.
    pub const SYMBOL: u8 = 4;
    /// The number counts the parts.
    pub const LIST: u8 = 5;
    pub const SET: u8 = 6;
    /// The parts are keywords and values, then the name of the library's or the user's constructor.
    pub const RECORD: u8 = 7;
    pub const USERS_RECORD: u8 = 8;
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    /// The number of each symbol written, by address.
    symbols: FxHashMap<usize, u64>,
}

impl Writer {
    fn part(&mut self, tag: u8, mut number: u64) {
        self.bytes.push(tag);
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn text(&mut self, tag: u8, text: &str) {
        self.part(tag, text.len() as u64);
        self.bytes.extend(text.as_bytes());
    }

    fn symbol(&mut self, address: usize, name: &str) {
        let count = self.symbols.len() as u64;
        match *self.symbols.entry(address).or_insert(count) {
            number if number < count => self.part(tag::SYMBOL, number),
            _ => self.text(tag::NEW_SYMBOL, name),
        }
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Int(number) => self.part(tag::INTEGER, (number << 1 ^ number >> 63).cast_unsigned()),
            Value::Float(number) => self.part(tag::FLOAT, number.to_bits()),
            Value::String(text) => self.text(tag::STRING, text),
            Value::True => self.symbol(0, "t"),
            Value::List(list) => {
                poll()?;
                let count = list.items().try_fold(0, |count, item| self.value(&item).map(|()| count + 1))?;
                self.part(tag::LIST, count);
            }
            _ => match value.foreign::<Symbol>() {
                Some(symbol) => self.symbol(value.address(), symbol.name()),
                None => self.object(value)?,
            },
        }
        Ok(())
    }

    #[inline(never)]
    fn object(&mut self, value: &Value) -> Result<()> {
        poll()?;
        if let Some(set) = value.foreign::<Set>() {
            set.iter().try_for_each(|member| self.value(member))?;
            self.part(tag::SET, set.len() as u64);
            return Ok(());
        }
        let record: &Record =
            value.foreign().ok_or_else(|| Error::new(format!("{} is not plain data", printer::brief(value))))?;
        for (keyword, value) in record.keywords().iter().zip(record.values()) {
            self.value(keyword)?;
            self.value(value)?;
        }
        let constructor = record.constructor();
        self.symbol(std::ptr::from_ref(constructor).addr(), constructor.name());
        self.part(if constructor.is_users { tag::USERS_RECORD } else { tag::RECORD }, 2 * record.values().len() as u64);
        Ok(())
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    symbols: Vec<Value>,
    parts: Vec<Value>,
}

impl<'a> Reader<'a> {
    fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.bytes.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return Some(number);
            }
        }
        None
    }

    fn text(&mut self, length: u64) -> Option<&'a str> {
        str::from_utf8(self.bytes.split_off(..length as usize)?).ok()
    }

    fn last_parts(&mut self, count: u64) -> Option<std::vec::Drain<'_, Value>> {
        let start = self.parts.len().checked_sub(count as usize)?;
        Some(self.parts.drain(start..))
    }

    /// The part that starts with `tag`; `None` if the bytes are not a datum's.
    fn part(&mut self, tag: u8) -> Option<Result<Value>> {
        let number = self.number()?;
        Some(Ok(match tag {
            tag::INTEGER => Value::Int((number >> 1).cast_signed() ^ -(number & 1).cast_signed()),
            tag::FLOAT => Value::Float(Some(f64::from_bits(number)).filter(|number| number.is_finite())?),
            tag::STRING => self.text(number)?.into_lisp(),
            tag::NEW_SYMBOL => {
                let symbol = symbol(self.text(number)?);
                self.symbols.push(symbol.copy());
                symbol
            }
            tag::SYMBOL => self.symbols.get(number as usize)?.copy(),
            tag::LIST => Value::List(List::NIL.prepend(self.last_parts(number)?)),
            tag::SET => self.last_parts(number)?.collect::<Set>().into_lisp(),
            tag::RECORD | tag::USERS_RECORD => {
                let name = self.parts.pop()?.foreign::<Symbol>()?.name().into();
                let fields: Vec<Value> = self.last_parts(number)?.collect();
                let constructor = GlobalName { name, is_users: tag == tag::USERS_RECORD };
                return Some(constructor.call(&fields.iter().collect::<Vec<_>>()));
            }
            _ => return None,
        }))
    }
}

impl Datum {
    pub fn from_value(value: &Value) -> Result<Datum> {
        let mut writer = Writer::default();
        writer.value(value)?;
        Ok(Datum(writer.bytes))
    }

    /// The value in this thread's interpreter, which must know the record types.
    pub fn to_value(&self) -> Result<Value> {
        let malformed = || Error::new("these bytes do not hold a Lisp value");
        let mut reader = Reader { bytes: &self.0, symbols: Vec::new(), parts: Vec::new() };
        while let Some(&tag) = reader.bytes.split_off_first() {
            let part = reader.part(tag).ok_or_else(malformed)??;
            reader.parts.push(part);
        }
        reader.parts.pop().filter(|_| reader.parts.is_empty()).ok_or_else(malformed)
    }
}

impl FromLisp<'_> for Datum {
    fn expected() -> String {
        "plain data (numbers, strings, symbols, lists, sets and records)".into()
    }

    fn from_lisp(value: &Value) -> Option<Datum> {
        Datum::from_value(value).ok()
    }
}
