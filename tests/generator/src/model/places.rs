//! Scalars and elements to read and to store into. Most subscripts keep the iterations of a loop apart.

use super::{Generator, Group, Range, Role, Type, Variable, Want, plus};

#[derive(Clone)]
pub struct Subscript {
    pub text: String,
    pub values: Range,
}

#[derive(Clone)]
pub struct Place {
    pub text: String,
    pub variable: Variable,
}

impl Subscript {
    pub fn shifted(&self, offset: i64) -> Subscript {
        let values = Range::new(self.values.low + offset, self.values.high + offset);
        Subscript { text: plus(&self.text, offset), values }
    }
}

impl Place {
    pub fn new(variable: Variable, subscripts: &[Subscript]) -> Place {
        let subscripts: Vec<_> = subscripts.iter().map(|subscript| subscript.text.clone()).collect();
        Place { text: variable.part(&subscripts), variable }
    }
}

impl Generator {
    pub fn subscript_of(&mut self, index: &Variable) -> Subscript {
        Subscript { text: self.spell(index), values: index.values() }
    }

    pub fn constant_subscript(&mut self, bounds: Range) -> Subscript {
        let number = self.pick(&[bounds.low.max(1).min(bounds.high), bounds.high]);
        Subscript { text: number.to_string(), values: Range::new(number, number) }
    }

    /// An index, or a constant outside all loops.
    pub fn plain_subscript(&mut self) -> Subscript {
        match self.pick_recent(&self.indices()) {
            Some(index) => self.subscript_of(&index),
            None => self.constant_subscript(Range::new(1, 3)),
        }
    }

    /// A subscript that is mostly INDEX itself.
    fn subscript_near(&mut self, index: &Variable) -> Subscript {
        let plain = self.subscript_of(index);
        let Subscript { text, values: Range { low, high } } = plain.clone();
        if self.varies(Group::Loops, "neighbour", 9) {
            plain.shifted(self.pick(&[-1, 1]))
        } else if self.varies(Group::Loops, "fixed element", 4) {
            self.constant_subscript(plain.values)
        } else if self.uses(Group::Loops, "stride", 40) {
            Subscript { text: format!("2*{text}"), values: Range::new(2 * low, 2 * high) }.shifted(self.between(-1, 0))
        } else if self.uses(Group::Loops, "run-time offset", 35) {
            let offset = self.offset();
            let by = offset.values().high;
            Subscript { text: format!("{text} + {}", self.spell(&offset)), values: Range::new(low + by, high + by) }
        } else if self.uses(Group::Loops, "mirrored subscript", 20) {
            Subscript {
                text: format!("{} - {text}", self.spell_number(high + 1)),
                values: Range::new(1, high + 1 - low),
            }
        } else if self.uses(Group::Aliases, "subscript from memory", 20) {
            let source = self.variable(&Want::read(Role::Data, &[]).of(Type::INTEGER)).whole();
            let text = format!("{text} + {}", self.remainder_of(&source, 2));
            Subscript { text, values: Range::new(low, high + 1) }
        } else {
            plain
        }
    }

    /// A size, or a local that was computed from one. Its value decides whether iterations meet.
    fn offset(&mut self) -> Variable {
        let size = self.pick(&self.sizes.clone());
        if self.chance(40) {
            return size;
        }
        let value = self.pick(&[0, 1, size.values().high]);
        self.at_unit_level(|g| {
            let computed = plus(&g.spell(&size), value - size.values().high);
            let offset = g.control("k", Type::INTEGER, Range::new(value, value));
            g.unit().prologue.push(format!("{} = {computed}", offset.name));
            offset
        })
    }

    /// RANK subscripts, mostly with the innermost index first.
    pub fn subscripts(&mut self, rank: usize) -> Vec<Subscript> {
        let mut indices = self.indices();
        while indices.len() > rank {
            indices.remove(self.between(0, indices.len() as i64 - 1) as usize);
        }
        let mut subscripts: Vec<_> = indices.iter().map(|index| self.subscript_near(index)).collect();
        subscripts.resize_with(rank, || self.constant_subscript(Range::new(1, 3)));
        if !self.uses(Group::Loops, "transposed", 50) {
            subscripts.reverse();
        }
        subscripts
    }

    /// An element of VARIABLE, or itself if it is a scalar.
    pub fn element_of(&mut self, variable: Variable, write: bool) -> Place {
        self.touch(&variable, write);
        if variable.size() < 8 && self.chance(if self.calm { 75 } else { 40 }) {
            let subscripts: Vec<_> = variable.shape.iter().map(|bounds| self.constant_subscript(*bounds)).collect();
            return Place::new(variable, &subscripts);
        }
        let mut subscripts = self.subscripts(variable.shape.len());
        for (subscript, bounds) in subscripts.iter_mut().zip(&variable.shape) {
            if !bounds.covers(subscript.values) {
                let index = self.indices().into_iter().rfind(|index| bounds.covers(index.values()));
                *subscript = match index {
                    Some(index) => self.subscript_of(&index),
                    None => self.constant_subscript(*bounds),
                };
            }
        }
        Place::new(variable, &subscripts)
    }

    /// An element at SUBSCRIPTS of some array that suits WANT.
    pub fn place_at(&mut self, want: &Want, subscripts: &[Subscript]) -> Place {
        let shape = subscripts.iter().map(|subscript| subscript.values).collect();
        Place::new(self.variable(&Want { shape, ..want.clone() }), subscripts)
    }

    /// An element that belongs to this iteration of the open loops.
    pub fn own_element(&mut self, want: &Want) -> Place {
        let rank = self.indices().len().clamp(1, 2);
        let subscripts = self.subscripts(rank);
        self.place_at(want, &subscripts)
    }

    /// Any scalar or element to read, often one that was used a moment ago.
    pub fn source(&mut self) -> Place {
        let want = Want::read(Role::Data, &[]);
        match self.pick_recent(&self.candidates(&want)) {
            Some(variable) if self.chance(if self.calm { 25 } else { 60 }) => self.element_of(variable, false),
            _ if self.chance(35) => self.place_at(&want, &[]),
            _ => self.own_element(&want),
        }
    }
}
