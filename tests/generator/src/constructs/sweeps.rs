//! Time loops around several sweeps over one grid: stencils, copies of time levels, sums and boundaries, as nests, as
//! array statements and in subroutines. Some arrays are never looked at afterwards, and so are work space.

use super::{Construct, as_main_part, keep, when};
use crate::model::{Generator, Group, LARGEST, Lines, Value, lines, plus};

pub const MAIN_PARTS: &[Construct<Lines>] = &[("sweeps over a grid", 8, |g| as_main_part(g, time_steps))];

const ARRAYS: [&str; 5] = ["a", "b", "c", "d", "e"];
const SIZES: [&str; 3] = ["n", "m", "l"];

/// The first subscript, and what the last exceeds the size by, in each dimension.
type Region = Vec<(i64, i64)>;

/// An array, read at these offsets.
type Term = (&'static str, Vec<i64>);

/// A time step so far. Every array runs from -1 to its size plus 2.
struct Grid {
    rank: usize,
    /// The array that was stored into last, and one that it came from.
    latest: (&'static str, &'static str),
    procedures: Lines,
}

fn time_steps(g: &mut Generator) -> Option<Lines> {
    when(g.may_call())?;
    let mut grid = Grid { rank: g.pick(&[1, 2, 2, 2, 3]), latest: ("b", "a"), procedures: vec![] };
    let step = if g.varies(Group::Loops, "two time levels", 35) {
        levels(g, &mut grid)
    } else {
        let first = stencil(g, &mut grid);
        first.into_iter().chain((0..g.between(1, 5)).flat_map(|_| part(g, &mut grid))).collect()
    };
    let head = g.pick(&["do it = 1, steps", "do while (it < steps)"]);
    let count = if head.contains("while") { lines!["it = it + 1"] } else { vec![] };
    let shown = ARRAYS.iter().filter(|array| **array == "a" || g.chance(15));
    let digests: Lines = shown.map(|array| format!("total = mod(7*total + digest([{array}]), 1024)")).collect();
    let fill = |array| {
        format!("{array} = reshape([(mod(mod(i, 101)**2 + iachar('{array}')*i, 97), i = 1, size(a))], shape(a))")
    };
    let fills: Lines = ARRAYS.iter().map(fill).collect();
    let body = lines![{ fills }, "it = 0", "s = 1", "f = 1", "{head}", { count }, { step }, "end do"];
    let sizes = [1, 2, 3].map(|k| if k == grid.rank { g.pick(&[0, 1, 2, 9, 23, 40, 61]) } else { g.between(0, 6) });
    let name = procedure(g, grid, lines![{ body }, "total = mod(s, 1024)", { digests }]);
    let total = g.name("k");
    g.unit().declarations.push(format!("integer :: {total}"));
    let (unknown, steps) = (g.pick(&["", " + command_argument_count()"]), g.pick(&[0, 1, 2, 4, 9, 9]));
    let kept = keep(g, Value::integer_up_to(LARGEST, total.clone()));
    let [n, m, l] = sizes;
    Some(lines!["call {name}({n}{unknown}, {m}{unknown}, {l}{unknown}, {steps}{unknown}, {total})", "{kept}"])
}

/// The name of a new subroutine that runs BODY on automatic, allocatable or dummy arrays.
fn procedure(g: &mut Generator, grid: Grid, body: Lines) -> String {
    let (name, all, bounds) = (g.global_name("steps"), ARRAYS.join(", "), declared_bounds(grid.rank));
    let (scalars, explicit) = ("n, m, l, steps, total", format!("integer, dimension({bounds}) :: {all}"));
    let (mut inner, mut dummies) = (name.clone(), String::new());
    let declarations = match g.between(0, 3) {
        0 => vec![explicit],
        1 => {
            (inner, dummies) = (g.global_name("steps"), format!(", {all}"));
            let head = lines!["subroutine {name}({scalars})", "integer :: {scalars}", "{explicit}"];
            g.externals.extend(lines![{ head }, "call {inner}({scalars}, {all})", "end subroutine"]);
            vec![explicit]
        }
        _ => {
            let (deferred, objects) =
                (vec![":"; grid.rank].join(","), ARRAYS.map(|array| format!("{array}({bounds})")));
            let objects = objects.join(", ");
            lines!["integer, allocatable, dimension({deferred}) :: {all}", "allocate({objects})"]
        }
    };
    g.externals.extend(lines![
        "subroutine {inner}({scalars}{dummies})",
        "integer :: {scalars}, i, j, k, it, s, f, t",
        { declarations },
        { body },
        "contains",
        { grid.procedures },
        "integer function digest(values)",
        "integer :: values(:), p",
        "digest = mod(sum(mod(values*[(1 + mod(p, 13), p = 1, size(values))], 1021)), 1024)",
        "end function",
        "end subroutine"
    ]);
    name
}

fn declared_bounds(rank: usize) -> String {
    SIZES[..rank].iter().map(|size| format!("-1:{size} + 2")).collect::<Vec<_>>().join(", ")
}

fn part(g: &mut Generator, grid: &mut Grid) -> Lines {
    match g.between(0, 19) {
        0..=7 => stencil(g, grid),
        8..=11 => copy(g, grid),
        12..=13 => reduction(g, grid),
        14..=17 => boundary(g, grid),
        18 => lines!["f = mod(s, 5) + 1"],
        _ => lines!["if (mod(s + it, 7) == 0) exit"],
    }
}

/// A new level from the neighbours in an old one, and a copy before or after it; now and then any other part.
fn levels(g: &mut Generator, grid: &mut Grid) -> Lines {
    let (region, saved) = (region(g, grid.rank), g.chance(30));
    let (new, old) = if saved { ("a", "b") } else { ("b", "a") };
    let terms = [(new, vec![0; grid.rank]), (old, vec![-1; grid.rank]), (old, vec![1; grid.rank])];
    let update = sweep(g, grid, &region, &terms, |e, _| vec![format!("{} = mod({} + 3*{}, 1024)", e[0], e[1], e[2])]);
    grid.latest = (new, old);
    let copied = copy(g, grid);
    let [between, after] = [(); 2].map(|()| if g.chance(35) { part(g, grid) } else { vec![] });
    if saved { [copied, between, update, after] } else { [update, between, copied, after] }.concat()
}

/// Mostly the interior, or that with a halo.
fn region(g: &mut Generator, rank: usize) -> Region {
    match g.between(0, 9) {
        0..=5 => vec![(1, 0); rank],
        6..=7 => vec![(0, 1); rank],
        _ => (0..rank).map(|_| (g.between(0, 2), g.between(-1, 1))).collect(),
    }
}

fn stencil(g: &mut Generator, grid: &mut Grid) -> Lines {
    let (target, other) = (g.pick(&ARRAYS), g.pick(&ARRAYS));
    let sources = [grid.latest.0, g.pick(&[grid.latest.0, grid.latest.1, "a"]), other];
    let local = g.chance(35);
    let terms: Vec<Term> = sources
        .iter()
        .map(|source| {
            let still = local || *source == target && g.chance(90);
            (*source, (0..grid.rank).map(|_| if still { 0 } else { g.pick(&[-1, 0, 0, 1]) }).collect())
        })
        .collect();
    grid.latest = (target, sources[1]);
    let (region, test) = (region(g, grid.rank), g.between(0, 9));
    sweep(g, grid, &region, &[vec![(target, vec![0; grid.rank])], terms].concat(), |e, scalar| {
        let (value, target) = (format!("{} + 3*{} + f*{}", e[1], e[2], e[3]), &e[0]);
        match test {
            0 if scalar => lines!["if (mod({value}, 3) > 0) {target} = mod({value}, 1024)"],
            1..=2 if scalar => lines!["t = {value}", "{target} = mod(t, 1024)"],
            _ => lines!["{target} = mod({value}, 1024)"],
        }
    })
}

/// Mostly back into the array that the latest came from, or through it into an older level.
fn copy(g: &mut Generator, grid: &mut Grid) -> Lines {
    let (source, target) = if g.chance(80) { grid.latest } else { (g.pick(&ARRAYS), g.pick(&ARRAYS)) };
    let older = g.varies(Group::Loops, "three time levels", 20).then(|| (g.pick(&ARRAYS), target));
    let (whole, region, still) = (g.chance(50), region(g, grid.rank), vec![0; grid.rank]);
    let copies = older.into_iter().chain([(target, source)]).filter(|(to, from)| to != from);
    let statements = copies.flat_map(|(to, from)| {
        if whole {
            return lines!["{to} = {from}"];
        }
        sweep(g, grid, &region, &[(to, still.clone()), (from, still.clone())], |e, _| vec![e.join(" = ")])
    });
    statements.collect()
}

fn reduction(g: &mut Generator, grid: &mut Grid) -> Lines {
    let terms = [grid.latest.0, grid.latest.1].map(|array| (array, vec![0; grid.rank]));
    let (region, largest) = (region(g, grid.rank), g.chance(40));
    let nest = sweep(g, grid, &region, &terms, |e, scalar| {
        let term = format!("abs({} - {})", e[0], e[1]);
        match (scalar, largest) {
            (true, true) => lines!["s = max(s, {term})"],
            (true, false) => lines!["s = s + {term}"],
            (false, _) => lines!["s = s + sum({term})"],
        }
    });
    let (reset, after) = (g.pick(&["s = 0", "s = mod(s, 1024)"]), g.pick(&["continue", "s = mod(s, 99)"]));
    lines!["{reset}", { nest }, { if g.chance(50) { lines!["{after}"] } else { vec![] } }]
}

/// One face of an array takes the values of its neighbour, or of the opposite face.
fn boundary(g: &mut Generator, grid: &mut Grid) -> Lines {
    let (array, across) = (g.pick(&[grid.latest.0, grid.latest.0, "a"]), g.between(0, grid.rank as i64 - 1) as usize);
    let size = SIZES[across];
    let beyond = format!("{size} + 1");
    let (to, from) = g.pick(&[("0", "1"), (&beyond, size), ("0", "1"), ("0", size), ("1", "2")]);
    let (as_loops, region) = (g.chance(60), region(g, grid.rank));
    let face = |place: &str| {
        let along = |k: usize| if as_loops { ["i", "j", "k"][k].to_owned() } else { section(&region, k, 0) };
        let subscripts: Vec<_> = (0..grid.rank).map(|k| if k == across { place.into() } else { along(k) }).collect();
        format!("{array}({})", subscripts.join(", "))
    };
    let statement = vec![format!("{} = {}", face(to), face(from))];
    if as_loops { nest(&region, (0..grid.rank).filter(|k| *k != across), statement) } else { statement }
}

/// The row INDEX, perhaps wrapped around SIZE rows or clamped to them, as the number WAY says.
fn within_edges(index: &str, size: &str, way: i64) -> String {
    match way {
        0 => format!("modulo({index} - 1, {size}) + 1"),
        1 => format!("merge({size}, merge(1, {index}, {index} > {size}), {index} < 1)"),
        2 => format!("min(max({index}, 1), {size})"),
        _ => index.to_owned(),
    }
}

fn section(region: &Region, k: usize, offset: i64) -> String {
    format!("{}:{}", region[k].0 + offset, plus(SIZES[k], region[k].1 + offset))
}

/// BODY in loops over the DIMENSIONS of REGION, of which the first is innermost.
fn nest(region: &Region, dimensions: impl Iterator<Item = usize>, body: Lines) -> Lines {
    dimensions.fold(body, |inner, k| {
        let (index, first, last) = (["i", "j", "k"][k], region[k].0, plus(SIZES[k], region[k].1));
        lines!["do {index} = {first}, {last}", { inner }, "end do"]
    })
}

/// What WRITE makes of TERMS over REGION, given whether those are scalars: in a nest or not, and perhaps in a callee.
fn sweep(
    g: &mut Generator,
    grid: &mut Grid,
    region: &Region,
    terms: &[Term],
    write: impl Fn(&[String], bool) -> Lines,
) -> Lines {
    let scalar = g.chance(70);
    let rows = grid.rank - 1;
    let edge = if region[rows] == (1, 0) { g.between(0, 7) } else { 7 };
    let spelled = |(array, offsets): &Term| {
        let subscript = |k: usize| match plus(["i", "j", "k"][k], offsets[k]) {
            _ if !scalar => section(region, k, offsets[k]),
            index if k == rows && offsets[k] != 0 => within_edges(&index, SIZES[k], edge),
            index => index,
        };
        format!("{array}({})", (0..grid.rank).map(subscript).collect::<Vec<_>>().join(", "))
    };
    let mut statements = write(&terms.iter().map(spelled).collect::<Vec<_>>(), scalar);
    if scalar {
        let mut order: Vec<_> = (0..grid.rank).collect();
        order.rotate_left(usize::from(g.chance(10)));
        statements = nest(region, order.into_iter(), statements);
    }
    if !g.varies(Group::Calls, "sweep in a subroutine", 15) {
        return statements;
    }
    let (name, passed) = (g.global_name("part"), terms[0].0);
    let bounds = if g.chance(50) { declared_bounds(grid.rank) } else { vec!["-1:"; grid.rank].join(", ") };
    let head = lines!["subroutine {name}({passed})", "integer :: {passed}({bounds}), i, j, k, t"];
    grid.procedures.extend(lines![{ head }, { statements }, "end subroutine"]);
    lines!["call {name}({passed})"]
}
