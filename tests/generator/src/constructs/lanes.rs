//! Loops that the planner rewrites for vectors, with any variables and now and then a flaw that must stop it.

use super::loops::{self, Header};
use super::{Construct, as_main_part, condition, datum, keep, observe, simple_value, statement, when};
use crate::model::{Generator, Group, LARGEST, Lines, Place, Range, Role, Subscript, Type, Value, Want, lines};

pub const MAIN_PARTS: &[Construct<Lines>] = &[
    ("short loops in a long one", 6, |g| as_main_part(g, short_loops)),
    ("arithmetic around a scatter", 6, |g| as_main_part(g, stages)),
    ("table of a dynamic program", 6, |g| as_main_part(g, table)),
    ("rows of a dynamic program", 6, |g| as_main_part(g, rows)),
    ("columns in a callee", 6, |g| as_main_part(g, columns)),
    ("repetition for each point", 6, |g| as_main_part(g, repetition)),
    ("time steps of independent members", 8, |g| as_main_part(g, members)),
];

/// New variables of TYPE that no other construct knows, each with its bounds.
fn own<const N: usize>(g: &mut Generator, ty: &str, bounds: [&str; N]) -> [String; N] {
    bounds.map(|bounds| {
        let name = g.name(if bounds.is_empty() { "k" } else { "work" });
        g.unit().declarations.push(format!("{ty} :: {name}{bounds}"));
        name
    })
}

/// RIGHT, or now and then one of the FLAWS.
fn mostly<T: Clone>(g: &mut Generator, right: T, flaws: &[T]) -> T {
    if g.varies(Group::Loops, "flaw in a loop for vectors", 12) { g.pick(flaws) } else { right }
}

fn now_and_then(g: &mut Generator) -> Lines {
    if g.chance(12) { statement(g) } else { vec![] }
}

fn over_size(g: &mut Generator, which: usize, write: impl FnOnce(&mut Generator, Subscript) -> Lines) -> Lines {
    let header = Header::to_size(g, which, 1, 0);
    loops::over(g, header, |g| {
        let index = g.indices().pop().expect("a loop is open");
        let subscript = g.subscript_of(&index);
        write(g, subscript)
    })
}

fn kept(g: &mut Generator, expression: &str) -> String {
    keep(g, Value::integer_up_to(LARGEST, format!("iand(int({expression}), {LARGEST})")))
}

fn short_loops(g: &mut Generator) -> Option<Lines> {
    let [v, w, m, s] = own(g, "real(8)", ["(3)", "(-1:1)", "(3, 3)", ""]);
    let [k] = own(g, "integer", [""]);
    let nest = loops::counted(g, |g| {
        let (a, b, test) = (datum(g), datum(g), condition(g));
        let last = mostly(g, 3, &[2]);
        let fill = match g.between(0, 2) {
            0 => lines!["do {k} = 1, {last}", "{v}({k}) = {a} + {k}", "end do"],
            1 => lines!["{v} = [{a} + 0d0, 1d0, {b} + 2d0]"],
            _ => lines!["{v}(:{last}) = {b}"],
        };
        let mix = match g.between(0, 4) {
            0 => lines!["{w} = matmul({m}, {v})"],
            1 => lines!["{w} = matmul({v}, transpose({m})) + {v}(3:1:-1)"],
            2 => lines!["{w} = 2", "do {k} = 1, -1, -1", "if ({k} /= 0) {w}({k}) = {v}({k} + 2) + 4/{k}**2", "end do"],
            3 => lines!["{w} = 1", "if ({test}) {w} = ({v} + 1)*2"],
            _ => lines!["{v} = [{v}(2), {v}(3), {v}(1)]", "{w} = {v} + sum({v})"],
        };
        let rounded = g.pick(&["nint", "anint", "aint"]);
        let result = kept(g, &format!("{s} + {rounded}({w}(0)/2)"));
        lines![{ fill }, { mix }, { now_and_then(g) }, "{s} = dot_product({v}, {w})/64", "{result}"]
    });
    let shown = mostly(g, None, &[Some(&v), Some(&w)]).map(|array| observe(g, array));
    Some(lines!["{v} = 1", "{w} = 2", "{m} = 1", "{m}(1, 2) = 3", { nest }, { Vec::from_iter(shown) }])
}

fn stages(g: &mut Generator) -> Option<Lines> {
    let [s, t] = own(g, "real(8)", ["", ""]);
    let [seed, bin, bins] = own(g, "integer", ["", "", "(0:16)"]);
    let nest = loops::counted(g, |g| {
        let mut all = vec![];
        for _ in 0..g.between(1, 2) {
            let (a, test) = (datum(g), condition(g));
            let draw = g.pick(&[format!("{seed} = mod(5*{seed} + 3, 64)"), format!("{bins}(16) = {bins}(16) + 1")]);
            let source = mostly(g, seed.clone(), &[format!("mod({bins}(3), 64)"), t.clone(), bin.clone()]);
            let work = lines!["{s} = sqrt(({a} + 2d0*{source})**2)/4", "{t} = aint({s}/32)"];
            let scatter = lines!["{bin} = mod(int({s}), 16)", "{bins}({bin}) = {bins}({bin}) + int({t}/2)"];
            all.extend(match g.between(0, 2) {
                0 => lines!["{draw}", { work }, { now_and_then(g) }, { scatter }],
                1 => lines![{ work }, "if ({test}) then", { scatter }, { now_and_then(g) }, "end if"],
                _ => lines!["{draw}", { work }, { now_and_then(g) }],
            });
            all.push(kept(g, &s));
        }
        all
    });
    let shown = lines!["{bins}(0) = {bins}(0) + {seed}", { vec![observe(g, &bins)] }];
    Some(lines!["{seed} = 1", "{bin} = 0", "{t} = 0", "{bins} = 0", { nest }, { shown }])
}

/// What a cell makes of its NEIGHBOURS, in one assignment to TARGET or in two branches.
fn cell(g: &mut Generator, target: &str, [left, above, corner]: [&str; 3]) -> Lines {
    let (cost, test) = (datum(g), condition(g));
    let least = format!("{target} = min({left} + 1, {above} + 2, {corner} + iand({cost}, 3), {LARGEST})");
    match g.between(0, 2) {
        0 => lines!["if ({test}) then", "{target} = {corner}", "else", "{least}", "end if"],
        _ => lines![{ vec![mostly(g, least.clone(), &[format!("if ({test}) {least}")])] }],
    }
}

/// Statements that keep the best VALUE, and perhaps where it was.
fn best(g: &mut Generator, [best, place]: &[String; 2], value: &str, at: [&Subscript; 2]) -> Lines {
    let (relation, [i, j]) = (g.pick(&[">", ">", ">="]), at.map(|at| &at.text));
    match g.between(0, 3) {
        0 => lines!["{best} = max({best}, int({value}))"],
        1 => lines!["if ({value} {relation} {best}) then", "{best} = {value}", "{place} = {i} + 50*{j}", "end if"],
        _ => vec![],
    }
}

fn table(g: &mut Generator) -> Option<Lines> {
    when(g.sizes[0].values().high < 40)?;
    let found = own(g, "integer", ["", ""]);
    let shape = [0, 1].map(|which| Range::new(0, g.sizes[which].values().high + 1));
    let array = g.variable(&Want::write(Role::Data, &shape).of(Type::INTEGER));
    let nest = over_size(g, 1, |g, j| {
        let at = |i: &Subscript, j: Subscript| Place::new(array.clone(), &[i.clone(), j]).text;
        let column = mostly(g, 0, &[1]);
        let column = Subscript { text: column.to_string(), values: Range::new(column, column) };
        let edge =
            if g.chance(50) { lines![{ vec![format!("{} = {}", at(&column, j.clone()), j.text)] }] } else { vec![] };
        let cells = over_size(g, 0, |g, i| {
            let (right, down) = mostly(g, (-1, -1), &[(1, -1), (-1, 1)]);
            let neighbours = [(-1, 0), (0, -1), (right, down)].map(|(x, y)| at(&i.shifted(x), j.shifted(y)));
            let here = at(&i, j.clone());
            let core = cell(g, &here, neighbours.each_ref().map(String::as_str));
            lines![{ core }, { best(g, &found, &here, [&i, &j]) }, { now_and_then(g) }]
        });
        [edge, cells].concat()
    });
    let [most, place] = &found;
    Some(lines!["{most} = 0", "{place} = 0", { nest }, { vec![kept(g, &format!("{most} + {place}"))] }])
}

fn rows(g: &mut Generator) -> Option<Lines> {
    when(g.sizes[0].values().high < 40)?;
    let [old, new, both, k, now, before, carried] =
        own(g, "integer", ["(0:41)", "(0:41)", "(0:41, 0:1)", "", "", "", ""]);
    let (found, form) = (own(g, "integer", ["", ""]), g.between(0, 3));
    let nest = over_size(g, 1, |g, j| {
        let (row, size) = (&j.text, g.sizes[0].clone());
        let (from, to) = (mostly(g, 0, &[1, 2]), g.spell(&size) + mostly(g, "", &[" - 1", " + 1"]));
        let copy = lines!["do {k} = {from}, {to}", "{old}({k}) = {new}({k})", "end do"];
        let copy = if g.chance(30) { lines!["{old} = {new}"] } else { copy };
        let other = mostly(g, format!("1 - {now}"), &["0".into(), now.clone()]);
        let edge = mostly(g, 0, &[1]);
        let start = match form {
            0 => lines!["{new}({edge}) = {row}"],
            1 => lines![{ copy.clone() }, "{new}({edge}) = {row}"],
            2 => {
                let turn = g.pick(&[format!("mod({row}, 2)"), format!("1 - {now}")]);
                lines!["{now} = {turn}", "{before} = {other}", "{both}({edge}, {now}) = {row}"]
            }
            _ => mostly(g, lines!["{carried} = {old}(0)", "{old}({edge}) = {row}"], &[vec![]]),
        };
        let cells = over_size(g, 0, |g, at| {
            let (i, far) = (&at.text, mostly(g, "- 1", &["+ 1"]));
            let [here, left, above, corner] = match form {
                2 => [("", &now), ("- 1", &now), ("", &before), (far, &before)]
                    .map(|(x, y)| format!("{both}({i} {x}, {y})")),
                3 => [format!("{old}({i})"), format!("{old}({i} {far})"), k.clone(), carried.clone()],
                _ => [(&new, ""), (&new, "- 1"), (&old, ""), (&old, far)].map(|(line, x)| format!("{line}({i} {x})")),
            };
            let mut core = cell(g, &here, [&left, &above, &corner]);
            if form == 3 {
                core = lines!["{k} = {here}", { core }, "{carried} = {k}"];
            }
            lines![{ core }, { best(g, &found, &here, [&at, &j]) }, { now_and_then(g) }]
        });
        [start, cells, if form == 0 { copy } else { vec![] }].concat()
    });
    let [most, place] = &found;
    let start =
        lines!["{old} = 3", "{new} = 5", "{both} = 7", "{now} = 0", "{carried} = 0", "{most} = 0", "{place} = 0"];
    let shown = [&old, &new, &format!("reshape({both}, [84])")].map(|array| observe(g, array));
    Some(lines![{ start }, { nest }, "{old}(41) = {most} + {place}", { shown.to_vec() }])
}

fn columns(g: &mut Generator) -> Option<Lines> {
    when(g.may_call() && g.sizes[0].values().high < 40)?;
    let [field, other, length] = own(g, "integer", ["(0:29, 0:41)", "(30, 0:41)", ""]);
    let (name, low) = (g.global_name("solve"), g.between(-1, 1));
    let (work, back) = (g.pick(&["n", "30"]), g.pick(&["b(i)", "b(n + 1 - i)"]));
    g.externals.extend(lines![
        "subroutine {name}(n, a, b, s)",
        "integer :: n, s, i, a({low}:n + ({low})), b(n), w({work})",
        "w(1) = a({low}) + s",
        "do i = 2, n",
        "w(i) = iand(3*w(i - 1) + a(i + ({low})), {LARGEST})",
        "end do",
        "do i = n, 1, -1",
        "b(i) = iand(w(i) + {back}, {LARGEST})",
        "end do",
        "end subroutine"
    ]);
    let nest = over_size(g, 0, |g, j| {
        let (j, seed) = (&j.text, datum(g));
        let read = g.pick(&[format!("{field}(:, {j})"), format!("{field}(2:, {j})"), format!("{field}(0, {j})")]);
        let read = mostly(g, read, &[format!("{other}(:, {j} - 1)"), format!("{field}(25, {j})")]);
        let n = g.pick(&[length.clone(), "20".into(), format!("{length} - mod({j}, 2)")]);
        lines!["call {name}({n}, {read}, {other}(:, {j}), {seed})", { now_and_then(g) }]
    });
    let start = lines!["{field} = 2", "{field}(3, :) = 5", "{other} = 1", "{length} = 19 + command_argument_count()"];
    Some(lines![{ start }, { nest }, { vec![observe(g, &format!("reshape({other}, [1260])"))] }])
}

fn repetition(g: &mut Generator) -> Option<Lines> {
    let [x, rounds, k] = own(g, "integer", ["", "", ""]);
    let nest = loops::counted(g, |g| {
        let (start, more) = (simple_value(g).integer(), datum(g));
        let round = lines!["{x} = {x}/2", "{rounds} = {rounds} + iand({more}, 3)", { now_and_then(g) }];
        let repeated = match g.between(0, 2) {
            0 => lines!["do while ({x} > 3)", { round }, "end do"],
            1 => lines!["do", { round }, "if ({x} < 2) exit", "end do"],
            _ => lines!["do {k} = 1, 30", "if ({x} == 1) exit", { round }, "end do", "{x} = {k}"],
        };
        let reset = mostly(g, lines!["{rounds} = 0"], &[vec![]]);
        lines!["{x} = {start}", { reset }, { repeated }, { vec![kept(g, &format!("{x} + {rounds}"))] }]
    });
    Some(lines!["{rounds} = 0", { nest }])
}

/// A loop over members that each change their STATE, by way of the WORK array, under a FORCE. SUM adds them up.
fn member_loop(g: &mut Generator, [state, work, force, sum, k, levels]: [&str; 6]) -> Lines {
    over_size(g, 0, |g, i| {
        let (i, a, test) = (&i.text, datum(g), condition(g));
        let from = mostly(g, i.clone(), &[format!("{i} - 1"), "1".into()]);
        let force = mostly(g, force.to_owned(), &[sum.to_owned()]);
        let update = match g.between(0, 3) {
            0 => lines!["{state}(1, {i}) = min({state}(2, {from}) + {force} + {a}, 99d0)"],
            1 => lines!["if ({test}) {state}({levels}, {i}) = max({state}(0, {from}) - {force}, -9d0)"],
            2 => lines!["{state}(:2, {i}) = min({state}(:2, {from}) + {force} + {state}(5, {i})/2*4, 99d0)"],
            _ => lines![
                "{work}(0) = {force}",
                "do {k} = 1, {levels}",
                "{work}({k}) = min({work}({k} - 1), {state}({k}, {from})) + 1",
                "{state}({k} - 1, {i}) = min({work}({k}), 99d0)",
                "end do"
            ],
        };
        let tally = match g.between(0, 3) {
            0 => lines!["{sum} = {sum} + {state}(1, {i})"],
            1 => lines!["{sum} = max({sum}, {state}(0, {i}))"],
            _ => vec![],
        };
        lines![{ update }, { tally }, { now_and_then(g) }]
    })
}

fn members(g: &mut Generator) -> Option<Lines> {
    when(g.sizes[0].values().high < 40)?;
    let [state, work, force, sum, time, log] = own(g, "real(8)", ["(0:5, 0:41)", "(0:5)", "", "", "", "(0:1)"]);
    let [k, levels, period] = own(g, "integer", ["", "", ""]);
    let nest = over_size(g, 1, |g, step| {
        let step = &step.text;
        let mut all = vec![];
        for _ in 0..g.between(1, 2) {
            let around = [
                format!("{force} = mod({step}, 5)"),
                format!("{force} = mod({time}, 4d0)"),
                format!("{time} = {time} + 1"),
                format!("{sum} = 0"),
                format!("{log}(0) = mod(3*{log}(0) + {sum} + {time}, 1024d0)"),
            ];
            let flaws = [format!("{force} = mod({sum}, 3d0)"), format!("{log}(1) = {log}(1) + {state}(1, 2)")];
            let remainder = g.pick(&["== 0", "== 1", "== 0 .or. @ == 1"]).replace('@', step);
            let pause = format!("if (mod({step}, {period}) {remainder}) {log}(1) = {log}(1) + sum({state})");
            let mut body = vec![member_loop(g, [&state, &work, &force, &sum, &k, &levels])];
            for _ in 0..g.between(0, 3) {
                let right = g.pick(&around);
                let line = if g.chance(20) { pause.clone() } else { mostly(g, right, &flaws) };
                body.insert(g.between(0, body.len() as i64) as usize, vec![line]);
            }
            all.extend(body.concat());
        }
        lines![{ all }, { now_and_then(g) }]
    });
    let depth = g.between(0, 4);
    let start = lines![
        "{state} = reshape([(mod(7*{k}, 11), {k} = 1, 252)], [6, 42])",
        "{levels} = {depth} + command_argument_count()",
        "{period} = 3 + command_argument_count()"
    ];
    let ends = [&force, &sum, &time, &log].map(|name| format!("{name} = 0")).to_vec();
    let shown = [format!("reshape({state}, [252])"), format!("[{log}, {force}, {sum}, {time}]")];
    Some(lines![{ start }, { ends }, { nest }, { shown.map(|array| observe(g, &array)).to_vec() }])
}
