//! Finding a variable that a statement may use.

use std::collections::BTreeSet;

use super::frames::MODULE;
use super::{Generator, Group, Home, Range, Role, Type, Variable};

/// What a statement needs of a variable.
#[derive(Clone)]
pub struct Want {
    pub role: Role,
    pub ty: Option<Type>,
    /// The subscripts that must be in bounds.
    pub shape: Vec<Range>,
    pub write: bool,
    /// It is used as a whole, so its size must be known and small.
    pub whole: bool,
    /// A declaration of the innermost scope reads it.
    pub incoming: bool,
    pub fresh: bool,
    pub excluded: BTreeSet<usize>,
}

const LARGEST_WHOLE: i64 = 300;

impl Want {
    pub fn read(role: Role, shape: &[Range]) -> Want {
        let (shape, excluded) = (shape.to_vec(), BTreeSet::new());
        Want { role, ty: None, shape, write: false, whole: false, incoming: false, fresh: false, excluded }
    }

    pub fn write(role: Role, shape: &[Range]) -> Want {
        Want { write: true, ..Want::read(role, shape) }
    }

    pub fn of(self, ty: Type) -> Want {
        Want { ty: Some(ty), ..self }
    }

    pub fn whole(self) -> Want {
        Want { whole: true, ..self }
    }

    fn has_room_in(&self, variable: &Variable) -> bool {
        self.role == Role::Resizable
            || self.shape.len() == variable.shape.len()
                && variable.shape.iter().zip(&self.shape).all(|(bounds, wanted)| bounds.covers(*wanted))
    }
}

impl Generator {
    /// The variables that the frame at DEPTH can name.
    pub(super) fn visible_at(&self, depth: usize) -> Vec<&Variable> {
        let frame = &self.frames[depth];
        let mut scopes = vec![MODULE];
        if let Home::Internal(host) = frame.home {
            scopes.push(self.frames[host].scopes[0]);
        }
        scopes.extend(&frame.scopes);
        let open: Vec<_> = self.variables.iter().filter(|variable| scopes.contains(&variable.scope)).collect();
        let hidden = |outer: &Variable| open.iter().any(|inner| inner.name == outer.name && inner.scope > outer.scope);
        open.iter().copied().filter(|variable| !hidden(variable)).collect()
    }

    pub fn visible(&self) -> Vec<Variable> {
        self.visible_at(self.depth()).into_iter().cloned().collect()
    }

    /// Storage that a dummy stands for may be used only through that dummy.
    fn respects_dummies(&self, variable: &Variable) -> bool {
        self.frames.iter().skip(variable.depth + 1).all(|frame| !frame.bound.contains(&variable.storage))
    }

    pub fn may_write(&self, variable: &Variable) -> bool {
        let frame = &self.frames[self.depth()];
        !variable.read_only && variable.owner >= frame.floor && (!frame.pure || variable.depth == self.depth())
    }

    /// Whether VARIABLE is all that WANT asks, whatever its shape.
    pub(super) fn suits(&self, variable: &Variable, want: &Want) -> bool {
        variable.role == want.role
            && !want.fresh
            && want.ty.is_none_or(|ty| ty == variable.ty)
            && !want.excluded.contains(&variable.storage)
            && self.respects_dummies(variable)
            && (!want.write || self.may_write(variable))
            && (!want.whole || !variable.assumed_size && variable.size() <= LARGEST_WHOLE)
            && (!want.incoming || !variable.optional && (variable.incoming || variable.scope != self.innermost()))
    }

    /// The variables in scope that suit WANT, whatever their shape. The one used last comes last.
    pub fn candidates(&self, want: &Want) -> Vec<Variable> {
        let mut suitable = self.visible();
        suitable.retain(|variable| self.suits(variable, want));
        suitable.sort_by_key(|variable| self.last_use(variable));
        suitable
    }

    /// A variable of any of ROLES that statements have used, mostly a moment ago.
    pub fn recent(&mut self, roles: &[Role], write: bool) -> Option<Variable> {
        let suitable = |role: &Role| self.candidates(&Want { write, ..Want::read(*role, &[]) });
        let mut used: Vec<_> =
            roles.iter().flat_map(suitable).filter(|variable| self.last_use(variable).is_some()).collect();
        used.sort_by_key(|variable| self.last_use(variable));
        self.pick_recent(&used)
    }

    fn last_use(&self, variable: &Variable) -> Option<usize> {
        self.history.iter().rposition(|storage| *storage == variable.storage)
    }

    /// A variable for WANT, which the statement being written then uses.
    pub fn variable(&mut self, want: &Want) -> Variable {
        let variable = self.obtain(want);
        self.touch(&variable, want.write);
        variable
    }

    /// Do WORK, and do not count the variables that it uses as recent.
    pub fn in_passing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.history.len();
        let result = work(self);
        self.history.truncate(length);
        result
    }

    pub fn touch(&mut self, variable: &Variable, write: bool) {
        if variable.scope == MODULE {
            self.use_module();
        }
        self.history.push(variable.storage);
        for frame in &mut self.frames {
            frame.touched.insert(variable.storage);
            frame.written.extend(write.then_some(variable.storage));
        }
    }

    pub(super) fn obtain(&mut self, want: &Want) -> Variable {
        let mut known = self.candidates(want);
        known.retain(|variable| want.has_room_in(variable));
        let reuse = if self.calm && want.role == Role::Data { 20 } else { 70 };
        match self.pick_recent(&known) {
            Some(variable) if self.chance(reuse) => variable,
            _ => self.bring_into_scope(want),
        }
    }

    /// A variable for WANT that the innermost scope has had no name for.
    pub(super) fn bring_into_scope(&mut self, want: &Want) -> Variable {
        let (depth, shared) = (self.depth(), !want.write || self.may_keep_state());
        let reaches = |g: &mut Self, frame: usize| !want.write || frame >= g.frame().floor;
        if let Home::Internal(host) = self.frame().home
            && reaches(self, host)
            && !(want.write && self.frame().pure)
            && self.chance(55)
        {
            return self.host_variable(host, want);
        }
        if shared && self.varies(Group::Calls, "module variable", 14) {
            return self.module_variable(want);
        }
        if shared && want.role != Role::Resizable && self.uses(Group::Aliases, "COMMON", 35) {
            return self.common_variable(want);
        }
        let passable = depth > 0 && !self.frame().closed && reaches(self, depth - 1);
        if passable && (self.chance(80) || want.incoming) {
            return self.at_unit_level(|g| g.dummy(want));
        }
        if want.incoming { self.module_variable(want) } else { self.local_variable(want) }
    }

    fn host_variable(&mut self, host: usize, want: &Want) -> Variable {
        let mut wanted = Want { incoming: false, ..want.clone() };
        wanted.excluded.extend(self.frames[host + 1..].iter().flat_map(|frame| &frame.bound));
        let variable = self.in_frame(host, |g| g.at_unit_level(|g| g.obtain(&wanted)));
        if self.visible().contains(&variable) && !(want.incoming && variable.optional) {
            return variable;
        }
        self.bring_into_scope(&Want { fresh: true, ..want.clone() })
    }

    fn reachable_at(&self, depth: usize, storage: usize) -> bool {
        self.visible_at(depth).iter().any(|variable| variable.storage == storage)
            || depth > 0 && !self.frames[depth].closed && self.reachable_at(depth - 1, storage)
    }

    /// The indices of the open loops that this frame can read, outermost first.
    pub fn indices(&self) -> Vec<Variable> {
        let open = self.frames.iter().flat_map(|frame| &frame.loops);
        open.filter(|index| self.reachable_at(self.depth(), index.storage)).cloned().collect()
    }

    /// An expression here for the index or size CONTROL, which is passed down if need be.
    pub fn spell(&mut self, control: &Variable) -> String {
        if !self.reachable_at(self.depth(), control.storage) {
            return control.values().high.to_string();
        }
        let known = self.visible().into_iter().rfind(|variable| variable.storage == control.storage);
        let variable = known.unwrap_or_else(|| self.at_unit_level(|g| g.control_dummy(control)));
        self.touch(&variable, false);
        if variable.ty == Type::INTEGER { variable.name } else { format!("int({})", variable.name) }
    }

    /// An expression whose value is NUMBER, in terms of a size if one is near.
    pub fn spell_number(&mut self, number: i64) -> String {
        for (size, factor) in [(0, 1), (1, 1), (0, 2)] {
            let size = self.sizes[size].clone();
            let rest = number - factor * size.values().high;
            if (0..=3).contains(&rest) {
                let name = self.spell(&size);
                return super::plus(&if factor == 1 { name } else { format!("{factor}*{name}") }, rest);
            }
        }
        number.to_string()
    }
}
