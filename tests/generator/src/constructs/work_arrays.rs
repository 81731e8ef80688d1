//! Work space that is filled by elements, by packed columns or by a callee that sees another shape, and then read in
//! one of those ways. Now and then the reader takes more than was filled.

use super::{Construct, as_main_part, datum, keep, loops, observe, when};
use crate::model::{Generator, Group, LARGEST, Lines, Value, lines};

pub const MAIN_PARTS: &[Construct<Lines>] = &[("packed work space", 8, |g| as_main_part(g, work_space))];

/// A matrix within the array BUFFER. PITCH is an expression.
#[derive(Clone)]
struct Plane {
    buffer: String,
    pitch: String,
    rows: i64,
    columns: i64,
}

/// Makes the statement that uses an element, from that element and a scalar.
type Use = fn(&str, &str) -> String;

fn work_space(g: &mut Generator) -> Option<Lines> {
    when(g.may_call())?;
    let (buffer, pitch, total) = (g.name("work"), g.name("k"), g.name("k"));
    g.unit().declarations.push(format!("integer :: {buffer}(100), {pitch}, {total}"));
    let (rows, columns) = (g.between(2, 6), g.between(2, 6));
    let unknown = g.pick(&["", " + command_argument_count()"]);
    let start = lines!["{buffer} = 1", "{pitch} = {rows}{unknown}"];
    let filled = Plane { buffer: buffer.clone(), pitch: pitch + g.pick(&["", " + 1"]), rows, columns };
    let mut read = filled.clone();
    if g.varies(Group::Loops, "work space read past its fill", 35) {
        match g.between(0, 2) {
            0 => read.columns += 1,
            1 => read.pitch += " + 1",
            _ => (read.rows, read.pitch) = (rows + 1, (rows + 1).to_string()),
        }
    }
    let nest = loops::counted(g, |g| {
        let seed = datum(g);
        let fill = sweep(g, &filled, &total, |element, scalar| format!("{element} = {scalar}"));
        let sum =
            sweep(g, &read, &total, |element, scalar| format!("{scalar} = mod(3*{scalar} + {element}, {LARGEST})"));
        let kept = keep(g, Value::integer_up_to(LARGEST, total.clone()));
        let spoiled = if g.chance(60) { lines!["{buffer} = {total}"] } else { vec![] };
        lines!["{total} = {seed}", { fill }, { sum }, "{kept}", { spoiled }]
    });
    let shown = if g.chance(40) { vec![observe(g, &buffer)] } else { vec![] };
    Some([start, nest, shown].concat())
}

/// Statements that apply STATEMENT to each element of PLANE and to SCALAR, perhaps in a callee.
fn sweep(g: &mut Generator, plane: &Plane, scalar: &str, statement: Use) -> Lines {
    let Plane { buffer, pitch, .. } = plane;
    if g.chance(40) {
        let [row, column] = [(); 2].map(|()| g.name("k"));
        g.unit().declarations.push(format!("integer :: {row}, {column}"));
        let visit = |i: &str, j: &str| statement(&format!("{buffer}({i} + ({pitch})*({j} - 1))"), scalar);
        return each_element(g, plane, [&row, &column], visit);
    }
    let (name, matrix) = (g.global_name("sweep"), g.chance(65));
    let shape = if matrix { "ld, *" } else { "*" };
    let body = each_element(g, plane, ["i", "j"], |i, j| {
        statement(&if matrix { format!("b({i}, {j})") } else { format!("b({i} + ld*({j} - 1))") }, "s")
    });
    let head = lines!["subroutine {name}(b, ld, s)", "integer :: ld, s, i, j, b({shape})"];
    g.externals.extend(lines![{ head }, { body }, "end subroutine"]);
    lines!["call {name}({buffer}, {pitch}, {scalar})"]
}

/// What VISIT gives for each row and column of PLANE, written out or in loops over INDICES.
fn each_element(g: &mut Generator, plane: &Plane, indices: [&str; 2], visit: impl Fn(&str, &str) -> String) -> Lines {
    let ([i, j], Plane { rows, columns, .. }) = (indices, plane);
    let column = |j: &str| -> Lines { (1..=*rows).map(|row| visit(&row.to_string(), j)).collect() };
    let (unrolled, one) = (column(j), visit(i, j));
    match g.between(0, 3) {
        0 => (1..=*columns).flat_map(|j| column(&j.to_string())).collect(),
        1 => lines!["do {j} = 1, {columns}", { unrolled }, "end do"],
        2 => lines!["do {j} = 1, {columns}", "do {i} = 1, {rows}", "{one}", "end do", "end do"],
        _ => lines!["do {i} = 1, {rows}", "do {j} = 1, {columns}", "{one}", "end do", "end do"],
    }
}
