//! `thread-loop`, and the data from which a user's phase writes directives of its own.

use crate::support::Folder;

const UNITS: &str = r#"(define units (fortran_front_end "tests/lisp/by-hand.f90"))"#;

fn with_units(lisp: &str) -> String {
    format!("{UNITS} (defun unit (name) (find-unit units name)) {lisp}")
}

#[test]
fn loops_threaded_by_hand_print_the_same() {
    let folder = Folder::new();
    let script = with_units(
        "(write-file \"new.f90\"
           (export-fortran (list (thread-loop (unit 'box) 'k :collapse 3 :schedule 'guided :chunk 2)
                                 (thread-loop (thread-loop (unit 'triangle) 'j :schedule 'dynamic) '(2))
                                 (thread-loop (unit 'columns) 'j) (thread-loop (unit 'peak) 'i :chunk 1)
                                 (thread-loop (unit 'row) 'i))))",
    );
    folder.eval(&script).ok();
    let text = folder.read("new.f90");
    for part in ["collapse(3) schedule(guided, 2)", "lastprivate(last)", "omp critical", "omp_get_level() == 0"] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    let run = |flags: &str| folder.sh(&format!("gfortran -fcheck=bounds {flags}; OMP_NUM_THREADS=3 ./a.out")).ok();
    let expected = run("tests/lisp/by-hand.f90");
    assert_eq!([run("-fopenmp new.f90"), run("new.f90")], [expected.clone(), expected]);
}

#[test]
fn a_loop_that_cannot_be_threaded_so_is_refused() {
    let folder = Folder::new();
    for (call, message) in [
        ("(thread-loop (read-unit \"examples/kernels.f90\" 'shift) 'i)", "flow dependence: a(i) is written on line 40"),
        ("(loop-data-sharing (read-unit \"examples/kernels.f90\" 'wave) 'j)", "flow dependence"),
        (
            "(thread-loop (read-unit \"examples/kernels.f90\" 'multiply) 'i :collapse 3)",
            "k shares its variables in another way",
        ),
        ("(thread-loop (unit 'triangle) 'j :collapse 2)", "i cannot be counted before"),
        ("(thread-loop (unit 'box) 'k :collapse 4)", "not a perfect nest of 4"),
        ("(thread-loop (unit 'triangle) '(2) :schedule 'dynamic)", "use the static schedule"),
        ("(thread-loop (thread-loop (unit 'box) 'k) 'j)", "must not nest"),
        ("(thread-loop (thread-loop (unit 'box) 'j) 'k)", "must not nest"),
        ("(thread-loop (unit 'box) 'k :schedule 'fast)", ":schedule must be"),
        ("(thread-loop (unit 'box) 'k :chunk 0)", ":chunk must be"),
    ] {
        folder.eval(&with_units(call)).fails(1, message);
    }
}

#[test]
fn a_loop_gives_its_sharing_and_its_sections() {
    let folder = Folder::new();
    let sharing = |name: &str| folder.eval(&with_units(&format!("(loop-data-sharing (unit '{name}) '(1))"))).ok();
    assert!(sharing("box").starts_with("((k live-index) (j private) (i private) (s private) (total reduction +)"));
    assert!(sharing("peak").contains("(best merged maxloc)"));
    let sections = |name: &str| {
        let print = "(lambda (`(,name ,mode ,section)) (println mode \" \" (if section (fortran-text section) name)))";
        folder.eval(&with_units(&format!("(for-each {print} (loop-sections (unit '{name}) '(1)))"))).ok()
    };
    let columns = sections("columns");
    assert!(columns.contains("read table\n") && !columns.contains(" t\n") && !columns.contains(" i\n"), "{columns}");
    assert!(sections("peak").contains("read a(:)\n"));
    assert!(sections("triangle").contains("write a(1:5,1:5)\n"));
}

#[test]
fn the_offloading_example_builds_and_prints_the_same() {
    let folder = Folder::new();
    let offload = |path: &str| folder.sh(&format!("telaio parallelize {path} --script examples/offload.lisp")).ok();
    let text = offload("examples/offload.f90");
    assert!(text.contains("map(tofrom:v(:,10:30))") && text.contains("map(to:u(:,9:31))"), "{text}");
    folder.write("new.f90", &text);
    assert_eq!(offload("new.f90"), text);
    let run = |flags: &str| folder.sh(&format!("gfortran {flags}; ./a.out")).ok();
    assert_eq!(run("-fopenmp -foffload=disable new.f90"), run("examples/offload.f90"));
}
