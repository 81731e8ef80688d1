//! Whole programs, and the source file that holds one or several.

use std::collections::{BTreeMap, BTreeSet};

use super::frames::MODULE;
use super::text::{laid_out, tokens};
use super::{Feature, Frame, Generator, Group, Lines, Range, Role, Scope, ScopeKind, Type, Variable, lines};

/// What the way that a program is checked allows it.
#[derive(Clone, Copy)]
pub struct Style {
    /// It is a main program, in a file of its own.
    pub alone: bool,
    /// It may have variables of many megabytes.
    pub large: bool,
    /// telaio must keep every bit, so arithmetic may round.
    pub strict: bool,
    pub fixed_form: bool,
}

pub struct Program {
    pub number: u64,
    pub features: BTreeSet<Feature>,
    style: Style,
    /// The names in it, which a continuation line may divide in the text.
    words: BTreeSet<String>,
    text: String,
}

impl Program {
    /// The comment that starts each program of a file, before its number.
    pub const MARK: &str = "! Program ";
    /// The environment variable that names the first program of a file to run.
    pub const FIRST: &str = "FIRST_PROGRAM";

    pub fn generate(seed: u64, number: u64, style: Style, write: fn(&mut Generator) -> Lines) -> Program {
        let mut g = Generator::new(seed, number, style);
        let body = write(&mut g);
        let implicit_none = !g.frame().implicit_typing;
        let kind = if style.alone { "program" } else { "subroutine" };
        let main = lines!["{kind} p_{number}", { g.unit().clone().around(implicit_none, body) }, "end {kind}"];
        let mut module = g.scopes[MODULE].clone().around(false, vec![]);
        if !module.is_empty() {
            module = lines!["module m_{number}", { module }, "end module"];
        }
        let all = g.with_hostile_names([g.modules.clone(), module, g.externals.clone(), main].concat());
        let features: String = g.used.iter().map(|(group, name)| format!("!   {group:?}: {name}\n")).collect();
        let text = format!("{}{number}\n{features}{}", Program::MARK, laid_out(&all, style.fixed_form));
        let words = all.iter().flat_map(|line| tokens(line)).map(str::to_owned).collect();
        Program { number, features: g.used, style, words, text }
    }

    /// A file that runs PROGRAMS in turn, and prints `#` and its number before each.
    pub fn source(programs: &[&Program]) -> String {
        let mut text: String = programs.iter().map(|program| program.text.as_str()).collect();
        let mut support = vec![];
        if !programs[0].style.alone {
            let calls = programs.iter().map(|Program { number, .. }| format!("if (due({number})) call p_{number}"));
            support = lines!["program driver", "logical, external :: due", { calls.collect() }, "end program"];
        }
        let called =
            |name: &str| ["due", "show"].contains(&name) || programs.iter().any(|program| program.words.contains(name));
        support.extend(helpers().into_iter().filter(|(name, _)| called(name)).flat_map(|helper| helper.1));
        text += &format!("{}support\n{}", Program::MARK, laid_out(&support, programs[0].style.fixed_form));
        text
    }
}

/// The routines that fill and print, by name. Calls cost far less to compile than loops and PRINT statements.
fn helpers() -> Vec<(String, Lines)> {
    let first = Program::FIRST;
    let due = lines![
        "function due(number)",
        "logical :: due",
        "character(20) :: text",
        "call get_environment_variable('{first}', text)",
        "read (text, '(i20)') least",
        "due = number >= least",
        "if (due) print '(a, i0)', '#', number",
        "flush (6)",
        "end function"
    ];
    let show = lines!["subroutine show(x)", "real(8), intent(in) :: x", "print *, x", "end subroutine"];
    let mut helpers = vec![("due".to_owned(), due), ("show".to_owned(), show)];
    for (tag, ty) in [("i2", "integer(2)"), ("i4", "integer"), ("i8", "integer(8)"), ("r4", "real"), ("r8", "real(8)")]
    {
        let each = lines!["!$telaio serial", "do i = 1, n"];
        let fill = lines![
            "subroutine fill_{tag}(a, n, k)",
            "{ty} :: a(n)",
            { each.clone() },
            "a(i) = mod(k + i*(k + 36), 1021)",
            "end do",
            "end subroutine"
        ];
        let show = lines![
            "subroutine show_{tag}(a, n)",
            "{ty}, intent(in) :: a(n)",
            "integer(8) :: digest",
            "digest = 0",
            { each },
            "digest = modulo(31*digest + modulo(transfer(dble(a(i)), digest), 1000000007_8), 1000000007_8)",
            "end do",
            "call show(dble(digest))",
            "end subroutine"
        ];
        helpers.extend([(format!("fill_{tag}"), fill), (format!("show_{tag}"), show)]);
    }
    helpers
}

impl Generator {
    fn new(seed: u64, number: u64, style: Style) -> Generator {
        let mut g = Generator {
            random: fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..) ^ number),
            number,
            style,
            focus: Group::Loops,
            star: None,
            calm: false,
            enabled: BTreeMap::new(),
            used: BTreeSet::new(),
            names: vec![],
            labels: 0,
            variables: vec![],
            history: vec![],
            scopes: vec![Scope::default()],
            frames: vec![Frame::default()],
            modules: vec![],
            externals: vec![],
            sizes: vec![],
            remainder: "mod",
            trips: 1,
            fuel: 0,
            loop_due: true,
        };
        g.remainder = g.pick(&["mod", "modulo", "iand"]);
        g.calm = g.chance(65);
        g.fuel = g.between(2, if g.calm { 3 } else { 4 }) as i32;
        g.frame().implicit_typing = g.varies(Group::Scope, "implicit typing", 25);
        g.open_scope(ScopeKind::Unit);
        let sizes = if g.chance(6) {
            [g.between(130, 260), g.between(17, 40)]
        } else {
            [g.pick(&[0, 1, 2, 7, 9, 11, 13, 16, 17, 19, 21, 23, 26, 33]), g.pick(&[0, 1, 3, 4, 5, 6, 9, 17, 18])]
        };
        g.sizes = sizes.map(|value| g.size(value)).into();
        g
    }

    /// A named constant, or a variable whose VALUE no analysis can know.
    fn size(&mut self, value: i64) -> Variable {
        let role = Role::Control(Range::new(value, value));
        let size = Variable { name: self.name("n"), ..self.undeclared(Type::INTEGER, &[], role) };
        if self.chance(15) {
            self.declare(&size, ", parameter", &format!(" = {value}"));
        } else {
            self.declare(&size, "", "");
            self.unit().prologue.push(format!("{} = {value} + command_argument_count()", size.name));
        }
        self.register(size)
    }
}
