//! New dummies, and the ways to associate them, or an ASSOCIATE name, with the caller's variables.

use super::frames::Dummy;
use super::storage::constant_bounds;
use super::variables::parenthesized;
use super::{Dynamic, Generator, Group, Home, Range, Role, Type, Value, Variable, Want};

/// A variable or a part of it, as an actual argument or a selector.
pub struct View {
    pub of: Variable,
    pub text: String,
    /// Bounds that the new name can be given.
    pub shape: Vec<Range>,
    pub ty: Type,
    pub is_whole: bool,
    /// Only sequence association makes sense of it.
    pub by_sequence: bool,
}

impl View {
    fn part(of: Variable, subscripts: &[String], shape: &[Range]) -> View {
        let (text, shape, ty) = (of.part(subscripts), shape.to_vec(), of.ty);
        View { of, text, shape, ty, is_whole: subscripts.is_empty(), by_sequence: false }
    }
}

fn triplet(low: i64, high: i64, step: i64) -> String {
    if step == 1 { format!("{low}:{high}") } else { format!("{low}:{high}:{step}") }
}

impl Generator {
    /// Something here that has the shape of WANT, for an ASSOCIATE name or a dummy. If PASSED, it may rely on
    /// sequence association.
    pub fn view(&mut self, want: &Want, passed: bool) -> View {
        let shaped = |shape: &[Range]| Want { shape: shape.to_vec(), whole: false, ..want.clone() };
        let of_array = want.role != Role::Resizable && want.role != Role::Reserved;
        match want.shape[..] {
            [] if of_array && self.in_loop() && self.chance(35) => {
                let subscript = self.plain_subscript();
                View::part(self.obtain(&shaped(&[subscript.values])), &[subscript.text], &[])
            }
            [range] if of_array && self.uses(Group::Calls, "strided section", 40) => {
                let last = range.low + 2 * (range.extent() - 1);
                let of = self.obtain(&shaped(&[Range::new(range.low, last)]));
                let section = self.pick(&[triplet(range.low, last, 2), triplet(range.high, range.low, -1)]);
                View::part(of, &[section], &[range])
            }
            [range] if of_array && self.uses(Group::Calls, "row or column", 50) => {
                let fixed =
                    if self.chance(40) { self.constant_subscript(Range::new(1, 3)) } else { self.plain_subscript() };
                let mut parts = [(range, triplet(range.low, range.high, 1)), (fixed.values, fixed.text)];
                parts.rotate_left(self.pick(&[0, 0, 1]));
                let (shape, subscripts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
                View::part(self.obtain(&shaped(&shape)), &subscripts, &[range])
            }
            [range] if of_array && passed && self.uses(Group::Calls, "element starts array", 50) => {
                let start = self.plain_subscript();
                let last = start.values.high + range.extent() - 1;
                let of = self.obtain(&shaped(&[Range::new(start.values.low, last)]));
                let section = format!("{0}:{1}", start.text, super::plus(&start.text, range.extent() - 1));
                let by_sequence = of.sequential;
                View { by_sequence, ..View::part(of, &[if by_sequence { start.text } else { section }], &[range]) }
            }
            [range] if passed && self.regroups(want) => {
                let letters = [Range::new(1, 2 * range.extent())];
                let of = self.obtain(&shaped(&letters).of(Type::Character(1)).whole());
                View { ty: Type::Character(2), by_sequence: true, is_whole: false, ..View::part(of, &[], &[range]) }
            }
            _ => {
                let of = self.obtain(&Want { whole: want.whole || !passed, ..want.clone() });
                let shape = of.shape.clone();
                View { by_sequence: of.assumed_size, ..View::part(of, &[], &shape) }
            }
        }
    }

    fn regroups(&mut self, want: &Want) -> bool {
        want.role == Role::Data && want.ty.is_none() && self.uses(Group::Calls, "regrouped characters", 40)
    }

    /// A name in the innermost scope for what VIEW shows.
    pub fn name_view(&mut self, view: &View) -> Variable {
        Variable {
            storage: view.of.storage,
            owner: view.of.owner,
            read_only: view.of.read_only,
            incoming: true,
            ..self.undeclared(view.ty, &view.shape, view.of.role)
        }
    }

    pub(super) fn dummy(&mut self, want: &Want) -> Variable {
        let mut wanted = Want { incoming: false, ..want.clone() };
        wanted.excluded.extend(&self.frame().touched);
        let by_sequence = !self.frame().generic;
        let mut view = self.in_frame(self.depth() - 1, |g| {
            let view = g.view(&wanted, by_sequence);
            g.touch(&view.of, false);
            view
        });
        // An actual argument that the caller may not change stays as it is.
        let read_only = !self.in_frame(self.depth() - 1, |g| g.may_write(&view.of));
        let mut dummy = Variable { read_only, ..self.name_view(&view) };
        let (declared, bounds) = self.dummy_declaration(&mut dummy, &mut view, want);
        let (name, storage) = (dummy.name.clone(), Some(dummy.storage).filter(|_| !declared.ends_with("value")));
        self.frame().bound.insert(dummy.storage);
        self.frame().touched.insert(dummy.storage);
        self.add_dummy(Dummy { name, actual: view.text, declared, bounds, storage });
        self.register(dummy)
    }

    /// The type with its attributes, and the bounds.
    fn dummy_declaration(&mut self, dummy: &mut Variable, view: &mut View, want: &Want) -> (String, String) {
        let explicit = self.frame().home != Home::External;
        let allocatable = view.is_whole && view.of.dynamic == Dynamic::Allocatable;
        if allocatable && (want.role == Role::Resizable || explicit && self.varies(Group::Allocation, "passed on", 35))
        {
            self.require_interface();
            dummy.dynamic = Dynamic::Allocatable;
            return dummy.deferred();
        }
        if let Some(record) = view.of.record.clone().filter(|record| view.is_whole && !record.is_array)
            && self.chance(75)
        {
            let declared = format!("type({})", record.type_name);
            self.admit_type(dummy.scope, &record.access);
            self.frame().types.push(record.access.clone());
            (view.text, dummy.record) = (view.of.name.clone(), Some(record));
            return (declared, String::new());
        }
        let mut declared = dummy.ty.to_string();
        if dummy.shape.is_empty() {
            if explicit && !want.incoming && self.uses(Group::Calls, "OPTIONAL", 40) {
                dummy.optional = true;
                declared += ", optional";
            } else if explicit && dummy.ty.is_number() && !self.frame().pure && self.uses(Group::Calls, "VALUE", 40) {
                declared += ", value";
            }
            return (declared, String::new());
        }
        (declared, self.dummy_bounds(dummy, view, want))
    }

    fn dummy_bounds(&mut self, dummy: &mut Variable, view: &View, want: &Want) -> String {
        let last = dummy.shape.len() - 1;
        if self.frame().home != Home::External && !view.by_sequence && self.varies(Group::Calls, "assumed shape", 25) {
            dummy.sequential = false;
            return parenthesized(&dummy.shape.iter().map(|range| format!("{}:", range.low)).collect::<Vec<_>>());
        }
        if !want.whole && self.varies(Group::Calls, "assumed size", 25) {
            dummy.assumed_size = true;
            let bounds = constant_bounds(&dummy.shape);
            return format!("{}:*)", bounds.rsplit_once(':').map_or("", |parts| parts.0));
        }
        if view.is_whole && self.varies(Group::Calls, "dummy smaller than actual", 55) {
            dummy.shape[last].high = want.shape[last].high;
        }
        if self.chance(60) { self.run_time_bounds(&dummy.shape) } else { constant_bounds(&dummy.shape) }
    }

    fn require_interface(&mut self) {
        if self.frame().home == Home::External {
            self.frame().home = Home::Interfaced;
        }
    }

    /// Leave a mark where the declaration belongs: its intent is known only at the end.
    fn add_dummy(&mut self, dummy: Dummy) {
        self.unit().declarations.push(dummy.name.clone());
        self.frame().dummies.push(dummy);
    }

    /// A dummy that nothing changes, for the caller's default integer ACTUAL.
    fn integer_dummy(&mut self, actual: String, role: Role, storage: Option<usize>) -> Variable {
        let new = self.undeclared(Type::INTEGER, &[], role);
        let dummy = Variable { storage: storage.unwrap_or(new.storage), read_only: true, incoming: true, ..new };
        let (name, declared) = (dummy.name.clone(), "integer".to_owned());
        self.add_dummy(Dummy { name, actual, declared, bounds: String::new(), storage: None });
        self.register(dummy)
    }

    pub(super) fn control_dummy(&mut self, control: &Variable) -> Variable {
        let actual = self.in_frame(self.depth() - 1, |g| g.spell(control));
        self.integer_dummy(actual, control.role, Some(control.storage))
    }

    pub(super) fn value_dummy(&mut self, value: &Value, role: Role) -> Variable {
        self.integer_dummy(format!("({})", value.integer()), role, None)
    }
}
