//! Work space that is filled by elements, by packed columns or by a callee that sees another shape, and then read in
//! one of those ways. Now and then the reader takes more than was filled. Also cells that may not fit their array.

use super::{Construct, as_main_part, datum, keep, loops, observe, when};
use crate::model::{Generator, Group, LARGEST, Lines, Value, lines};

pub const MAIN_PARTS: &[Construct<Lines>] = &[
    ("packed work space", 8, |g| as_main_part(g, work_space)),
    ("work space read either way", 4, |g| as_main_part(g, either_way)),
    ("cells of an allocatable", 4, |g| as_main_part(g, cells)),
];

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

/// A work array that is read forwards or backwards, as an IF or a MERGE chooses.
fn either_way(g: &mut Generator) -> Option<Lines> {
    let [work, n, i, at, total] = ["work", "k", "k", "k", "k"].map(|stem| g.name(stem));
    g.unit().declarations.push(format!("integer :: {work}(0:9), {n}, {i}, {at}, {total}"));
    let length = g.between(2, 7);
    let past = if g.varies(Group::Loops, "work space read backwards past its fill", 35) { " + 1" } else { "" };
    let nest = loops::counted(g, |g| {
        let (seed, back) = (datum(g), format!("mod({total}, 2) == 0"));
        let (mirrored, upwards) = (format!("{n}{past} + 1 - {i}"), format!("do {i} = 1, {n}"));
        let head = match g.between(0, 2) {
            0 => lines!["{upwards}", "{at} = {i}", "if ({back}) {at} = {mirrored}"],
            1 => lines!["{upwards}", "{at} = merge({mirrored}, {i}, {back})"],
            _ => lines![
                "{at} = merge(-1, 1, {back})",
                "do {i} = merge({n}{past}, 1, {at} < 0), merge(1, {n}, {at} < 0), {at}",
                "{at} = {i}"
            ],
        };
        let kept = keep(g, Value::integer_up_to(LARGEST, total.clone()));
        let sum = format!("{total} = mod(3*{total} + {at} + {work}({at}), {LARGEST})");
        lines!["{total} = {seed}", "{work}(1:{n}) = {total}", { head }, "{sum}", "end do", "{kept}", "{work} = {total}"]
    });
    Some(lines!["{work} = 1", "{n} = {length} + command_argument_count()", { nest }])
}

/// A loop that passes each cell of an allocatable array by its first element, to a dummy that may be larger.
fn cells(g: &mut Generator) -> Option<Lines> {
    when(g.may_call())?;
    let [field, rows, cell] = ["work", "k", "k"].map(|stem| g.name(stem));
    g.unit().declarations.extend(lines!["integer, allocatable :: {field}(:,:,:)", "integer :: {rows}, {cell}"]);
    let (name, height, width) = (g.global_name("cell"), g.between(2, 4), g.between(2, 4));
    let unknown = g.pick(&["", " + command_argument_count()"]);
    let (mut start, mut columns) = (1, width);
    if g.varies(Group::Loops, "cell that runs into the next", 35) {
        if g.chance(50) { start += 1 } else { columns += 1 }
    }
    let last = if g.chance(50) { "*".to_string() } else { columns.to_string() };
    g.externals.extend(lines![
        "subroutine {name}(b, m, s)",
        "integer :: m, s, b(m, {last})",
        "b(:, :{columns}) = mod(3*b(:, :{columns}) + b(1, 1) + s, {LARGEST})",
        "end subroutine"
    ]);
    let shown = observe(g, &field);
    Some(lines![
        "allocate({field}({height}{unknown}, {width}{unknown}, 14), source=1)",
        "{rows} = {height}{unknown}",
        "do {cell} = 1, 12",
        "call {name}({field}({start}, 1, {cell}), {rows}, {cell})",
        "end do",
        "{shown}",
        "deallocate({field})"
    ])
}
