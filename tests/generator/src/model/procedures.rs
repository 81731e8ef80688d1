//! Procedures, each written at its call.

use std::collections::BTreeSet;

use super::frames::Dummy;
use super::text::tokens;
use super::{Frame, Generator, Group, Home, Lines, Role, ScopeKind, Value, lines};

#[derive(Default)]
pub struct Signature {
    /// The type of a function's result, with its attributes.
    pub result: Option<&'static str>,
    /// It changes nothing that its caller can see.
    pub reads_only: bool,
    /// Its one argument is the innermost index, so that it can be called through a dummy procedure.
    pub callback: bool,
    /// It needs an explicit interface.
    pub explicit: bool,
    pub in_module: bool,
    pub generic: bool,
    /// Expressions of the caller to pass, besides what the body asks for.
    pub values: Vec<Value>,
    /// The name of an optional vector that the call leaves out.
    pub absent: Option<String>,
}

pub struct Call {
    pub name: String,
    pub arguments: String,
    pub touched: BTreeSet<usize>,
}

impl Call {
    pub fn text(&self) -> String {
        format!("{}({})", self.name, self.arguments)
    }
}

impl Generator {
    pub fn may_call(&mut self) -> bool {
        !self.frame().pure && self.depth() < 4 && self.trips <= 1000
    }

    fn callee_frame(&mut self, signature: &Signature) -> Frame {
        let host = match self.frame().home {
            Home::Internal(host) => host,
            _ => self.depth(),
        };
        let mut homes = vec![Home::Module, Home::Internal(host)];
        if !signature.explicit {
            homes.extend([Home::External, Home::Interfaced]);
        }
        let home = if signature.in_module { Home::Module } else { self.pick(&homes) };
        let plain = signature.callback || signature.explicit;
        let may_be_pure = !plain && (signature.reads_only || signature.result.is_none());
        let pure = may_be_pure && self.in_loop() && self.uses(Group::Calls, "PURE", 40);
        let scalar = pure && signature.reads_only && home != Home::External;
        let elemental = scalar && self.varies(Group::Calls, "ELEMENTAL", 35);
        let implicit_typing = match home {
            Home::Internal(host) => self.frames[host].implicit_typing,
            _ => self.uses(Group::Scope, "implicit typing", 70),
        };
        Frame {
            home,
            implicit_typing,
            pure,
            elemental,
            recursive: !plain && !elemental && self.uses(Group::Calls, "RECURSIVE", 40),
            generic: signature.generic,
            closed: elemental,
            floor: if signature.reads_only { self.depth() + 1 } else { self.frame().floor },
            ..Frame::default()
        }
    }

    /// Write a procedure whose body WRITE gives, from the name of the result, and return how to call it here.
    pub fn procedure(&mut self, signature: Signature, write: impl FnOnce(&mut Self, &str) -> Lines) -> Call {
        let (name, result) = (self.global_name("proc"), self.name("kr"));
        let index = self.indices().pop();
        let frame = self.callee_frame(&signature);
        if matches!(frame.home, Home::Internal(_)) {
            self.expose_indices();
        }
        self.frames.push(frame);
        self.open_scope(ScopeKind::Unit);
        for value in &signature.values {
            self.value_dummy(value, Role::Data);
        }
        match index {
            Some(index) if signature.callback || self.frame().elemental => drop(self.control_dummy(&index)),
            None if signature.callback => drop(self.value_dummy(&Value::constant(1), Role::Data)),
            _ => {}
        }
        self.frame().closed |= signature.callback;
        let mut body = write(self, &result);
        if self.frame().recursive {
            body = self.recursion(&name, signature.result.and(Some(&result)), body);
        }
        let frame = self.frames.pop().expect("it was pushed above");
        let arguments = self.define(&name, &result, &signature, &frame, body);
        Call { name, arguments, touched: frame.touched }
    }

    /// BODY, reached after the procedure has called itself.
    fn recursion(&mut self, name: &str, result: Option<&String>, body: Lines) -> Lines {
        let levels = Value::constant(self.between(0, 2));
        let level = self.value_dummy(&levels, Role::Reserved).name;
        let dummies: Vec<_> = self.frame().dummies.iter().map(|dummy| dummy.name.as_str()).collect();
        let again = format!("{name}({} - 1)", dummies.join(", "));
        let again = result.map_or(format!("call {again}"), |result| format!("{result} = {again}"));
        lines!["if ({level} > 0) then", "{again}", "else", { body }, "end if"]
    }

    fn declaration(&mut self, dummy: &Dummy, frame: &Frame) -> String {
        let Dummy { name, declared, bounds, storage, .. } = dummy;
        let intent = match storage {
            _ if declared.ends_with("value") || !frame.pure && self.chance(55) => "",
            Some(storage) if frame.written.contains(storage) => ", intent(inout)",
            _ => ", intent(in)",
        };
        format!("{declared}{intent} :: {name}{bounds}")
    }

    /// Put the procedure of FRAME in its home, make it known to the caller, and return the actual arguments.
    fn define(&mut self, name: &str, result: &str, signature: &Signature, frame: &Frame, body: Lines) -> String {
        let mut scope = self.scopes[frame.scopes[0]].clone();
        let mut dummies: Lines = frame.dummies.iter().map(|dummy| self.declaration(dummy, frame)).collect();
        for (dummy, declaration) in frame.dummies.iter().zip(&dummies) {
            scope
                .declarations
                .iter_mut()
                .filter(|line| **line == dummy.name)
                .for_each(|line| line.clone_from(declaration));
        }
        dummies.extend(signature.result.map(|ty| format!("{ty} :: {result}")));
        scope.declarations.extend(signature.result.map(|ty| format!("{ty} :: {result}")));
        scope.declarations.extend(signature.absent.iter().map(|name| format!("integer, optional :: {name}(:)")));

        let prefixes = [(frame.recursive, "recursive "), (frame.pure, "pure "), (frame.elemental, "elemental ")];
        let prefix: String = prefixes.iter().filter(|prefix| prefix.0).map(|prefix| prefix.1).collect();
        let mut keywords: Vec<_> = frame.dummies.iter().map(|dummy| dummy.name.clone()).collect();
        let list = keywords.iter().chain(&signature.absent).cloned().collect::<Vec<_>>().join(", ");
        let (first, last) = match signature.result {
            Some(_) => (format!("{prefix}function {name}({list}) result({result})"), "end function"),
            None => (format!("{prefix}subroutine {name}({list})"), "end subroutine"),
        };
        let definition = lines!["{first}", { scope.around(!frame.implicit_typing, body) }, "{last}"];
        let renames = frame.home == Home::Interfaced && self.varies(Group::Calls, "interface renames dummies", 35);
        match frame.home {
            Home::Module => self.module().contained.extend(definition),
            Home::Internal(host) => self.scopes[self.frames[host].scopes[0]].contained.extend(definition),
            Home::External => {
                self.externals.extend(definition);
                let ty = signature.result.map_or(String::new(), |ty| format!("{ty}, "));
                self.unit().declarations.push(format!("{ty}external :: {name}"));
            }
            Home::Interfaced => {
                self.externals.extend(definition);
                let mut types = frame.types.clone();
                types.sort_by_key(Vec::len);
                let mut body = lines!["{first}", { types.concat() }, { dummies }, "{last}"];
                if renames {
                    body = self.with_other_keywords(body, &mut keywords);
                }
                self.unit().declarations.extend(lines!["interface", { body }, "end interface"]);
            }
        }
        let mut arguments: Vec<_> = frame.dummies.iter().map(|dummy| dummy.actual.clone()).collect();
        if frame.home != Home::External && !signature.callback && (renames || self.uses(Group::Calls, "keywords", 80)) {
            arguments =
                keywords.iter().zip(arguments).map(|(keyword, actual)| format!("{keyword} = {actual}")).collect();
            self.random.shuffle(&mut arguments);
        }
        arguments.join(", ")
    }

    /// An interface BODY need not name the dummies as the definition does. It may even exchange their names.
    fn with_other_keywords(&mut self, body: Lines, keywords: &mut [String]) -> Lines {
        let mut others = keywords.to_vec();
        self.random.shuffle(&mut others);
        if self.chance(50) {
            others = others.iter().map(|_| self.name("key")).collect();
        }
        let other = |token: &str| {
            keywords.iter().position(|name| name == token).map_or(token.to_owned(), |k| others[k].clone())
        };
        let body = body.iter().map(|line| tokens(line).map(other).collect()).collect();
        keywords.clone_from_slice(&others);
        body
    }
}
