//! The property lists that the phases report loops with.

use super::codec::*;
use crate::lisp::{List, Value, ValueExt};
use crate::program::{LoopReport, Reason, Reduction, Verdict};

macro_rules! property_list {
    ($($type:ident, $what:literal { $($key:literal $field:ident: $codec:ty,)* })*) => {$(
        impl Codec<$type> for Node {
            fn put(entry: &$type, rest: List) -> List {
                rest.cons(Value::List(put_properties!(List::NIL, false; $($key &entry.$field => $codec,)*)))
            }

            fn take(elements: &mut List) -> Result<$type> {
                let form = next(elements, $what)?;
                let plist = form.as_list().ok_or_else(|| Malformed::expected($what, &form))?;
                let read = || -> Result<$type> { Ok($type { $($field: property::<_, $codec>(plist, $key)?,)* }) };
                read().map_err(|fault| fault.within(&form, Surroundings::Node))
            }
        }
    )*};
}

property_list! {
    LoopReport, "a loop's report" {
        ":file" file: Text,
        ":unit" unit: WordOrText,
        ":line" line: Node,
        ":index" index: Maybe<WordOrText>,
        ":verdict" verdict: Node,
        ":private" private: Many<WordOrText>,
        ":reductions" reductions: Many<Node>,
        ":reasons" reasons: Many<Node>,
        ":threaded" threaded: Node,
        ":actions" actions: Many<Text>,
        ":array-statement" array_statement: Node,
        ":statement" statement: Maybe<Node>,
    }
    Reduction, "a reduction" {
        ":operator" operator: WordOrText,
        ":variable" variable: WordOrText,
        ":reorders" reorders: Node,
    }
    Reason, "a reason" {
        ":kind" kind: WordOrText,
        ":variable" variable: Maybe<WordOrText>,
        ":line" line: Node,
        ":message" message: Text,
        ":other-line" other_line: Maybe<Node>,
        ":call-path" call_path: Many<WordOrText>,
        ":hint" hint: Maybe<Text>,
    }
}

constants! {
    Verdict, "parallel or serial" { Parallel = "parallel", Serial = "serial" }
}
