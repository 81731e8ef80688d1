//! Each program uses a few features often and the others never, so that rare pairs of them meet.

use super::Generator;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Calls,
    Allocation,
    Scope,
    Aliases,
    Stack,
    FloatingPoint,
    Types,
    Loops,
    Arrays,
    Records,
}

pub type Feature = (Group, &'static str);

impl Generator {
    /// Whether this program may use FEATURE. That is drawn when it is first asked.
    pub fn allows(&mut self, feature: Feature) -> bool {
        let allowed = self.chance(if feature.0 == self.focus { 45 } else { 14 });
        *self.enabled.entry(feature).or_insert(allowed)
    }

    /// Make FEATURE the star of this program, and the others of its group likely.
    pub fn focus_on(&mut self, feature: Feature) {
        (self.star, self.focus) = (Some(feature), feature.0);
        self.enabled.insert(feature, true);
    }

    pub fn record(&mut self, feature: Feature) {
        self.used.insert(feature);
    }

    /// Whether to use a feature here: PERCENT of the time in the programs that allow it.
    pub fn uses(&mut self, group: Group, name: &'static str, percent: i64) -> bool {
        self.allows((group, name)) && self.varies(group, name, percent)
    }

    /// Whether to use here a variant that every program allows: PERCENT of the time.
    pub fn varies(&mut self, group: Group, name: &'static str, percent: i64) -> bool {
        let chosen = self.chance(percent);
        if chosen {
            self.record((group, name));
        }
        chosen
    }
}
