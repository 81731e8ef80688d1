//! The executor on modern programs, against gfortran.

use std::fs;

use crate::support::{Folder, project};

/// Each program, with the edits that make it small.
const PROGRAMS: &[(&str, &str)] = &[
    ("modern/plain/cg_class", "init(450)>init(4)"),
    ("modern/plain/grayscott", "n = 400>n = 6;180:220>2:4;1, 200>1, 3"),
    ("modern/plain/heat", "n = 600>n = 5;1, 1000>1, 6"),
    ("modern/plain/kmeans", "d = 16, n = 40000, nc = 32>d = 3, n = 12, nc = 3;1, 12>1, 2;1, 10000>1, 9"),
    ("modern/plain/mlp", "ni = 128, nh = 256, no = 32, m = 2000>ni = 4, nh = 3, no = 2, m = 5;1, 12>1, 3"),
    ("modern/plain/montecarlo", "300000>9;1, 50>1, 5;s/50>s/5"),
    ("modern/plain/nbody", "n = 3000>n = 5;1, 10>1, 2"),
    ("modern/plain/pic", "= 64>= 4;0:64>0:4;*64>*4;500000>15;1, 20>1, 3"),
    ("modern/plain/shallow", "n = 400>n = 6;150:250>2:3;1, 150>1, 2"),
    ("modern/plain/wave3d", "128>5;60:68>2:3;1, 120>1, 4;step, 10>step, 2"),
    ("modern-more/plain/american", "nopt = 900>nopt = 4;400 + nint(200>4 + nint(2"),
    ("modern-more/plain/filters", "w = 960, h = 720, nframes = 26>w = 9, h = 8, nframes = 2"),
    ("modern-more/plain/lbm", "nx = 360, ny = 180, nsteps = 180>nx = 6, ny = 5, nsteps = 2"),
    ("modern-more/plain/multigrid", "top = 10>top = 3;nsteps = 7>nsteps = 1;1, 4>1, 1"),
    ("modern-more/plain/ocean", "ncol = 2000, nz = 60, nsteps = 168>ncol = 3, nz = 10, nsteps = 2"),
    ("modern-more/plain/tracer", "n = 480, nsteps = 120>n = 6, nsteps = 2"),
];

/// The words that the executor prints for FILE must be those of gfortran's build. The file as telaio would write it
/// must behave the same in parallel mode. Returns the number of its directives.
fn agrees(folder: &Folder, file: &str) -> usize {
    let expected = folder.sh(&format!("gfortran -fcheck=bounds {file} && ./a.out")).ok();
    let answer = folder.sh(&format!("telaio run tests/lisp/execute-modern.lisp {file}")).ok();
    let (directives, printed) = answer.split_once('\n').unwrap();
    let [got, expected] = [printed, &expected].map(|text| {
        text.split([' ', '\n', '(', ')', ',']).filter(|word| !word.is_empty()).map(str::to_owned).collect::<Vec<_>>()
    });
    let same = |(a, b): (&String, &String)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= 1e-6 * b.abs(),
        _ => a == b,
    };
    assert!(!got.is_empty() && got.len() == expected.len(), "{file}: {got:?} {expected:?}");
    assert_eq!(got.iter().zip(&expected).find(|pair| !same(*pair)), None, "{file}");
    directives.parse().unwrap()
}

#[test]
fn the_modern_programs_print_what_they_do_with_gfortran() {
    let folder = Folder::new();
    let mut directives = 0;
    for (path, edits) in PROGRAMS {
        let mut text = fs::read_to_string(project(&format!("benches/programs/{path}.f90"))).unwrap();
        for (old, new) in edits.split(';').map(|edit| edit.split_once('>').unwrap()) {
            assert!(text.contains(old), "{path} has no {old}");
            text = text.replace(old, new);
        }
        let file = format!("{}.f90", path.rsplit('/').next().unwrap());
        directives += agrees(folder.write(&file, text), &file);
        folder.sh(&format!("telaio link {file}")).ok();
    }
    assert!(directives > PROGRAMS.len(), "only {directives} directives");
}

#[test]
fn objects_pointers_characters_and_complex_numbers_run() {
    agrees(&Folder::new(), "tests/lisp/language.f90");
}

#[test]
fn an_edited_program_runs_with_its_new_declarations() {
    let folder = Folder::new();
    folder.write("x.f90", "type t\nreal :: x = 0.1\nend type\ntype(t) :: v\ninteger :: n = 4\ncall s\ncontains\nsubroutine s\nprint *, n, v\nend\nend\n");
    let script = "(define units (fortran_front_end \"x.f90\"))
                  (list (same-behaviour? units (rename-variable (first units) 'n 'm))
                        (getf (execute (change-kind units 4 8)) :printed))";
    assert_eq!(folder.eval(script).ok(), "(t ((4 0.1)))\n");
}

#[test]
fn parallel_mode_knows_exits_locks_and_records() {
    Folder::new().sh("telaio run tests/lisp/parallel-mode.lisp").ok();
}

#[test]
fn a_serial_loop_over_components_is_observed() {
    let text = "type grid\nreal, allocatable :: h(:)\ninteger :: to(8)\nend type\ntype(grid) :: g\nallocate(g%h(8))
                g%to = [(mod(3*i, 8) + 1, i = 1, 8)]\ndo i = 1, 8\ng%h(g%to(i)) = i\nend do\nprint *, g%h\nend\n";
    let observe = |text: &str| Folder::new().write("x.f90", text).sh("telaio explain x.f90 --observe").ok();
    assert!(observe(text).contains("x.f90:8: no conflict in up to 8 iterations"));
    assert!(observe(&text.replace("3*i", "2*i")).contains("bears out no assertion"));
}
