//! Passes that change declarations, procedures and calls.

use std::fs;

use crate::support::{Finished, Folder, project};

const MODERN: &str = "shapes.f90";
const OLD: &str = "old.f";

fn with_programs() -> Folder {
    let folder = Folder::new();
    for name in [MODERN, OLD] {
        folder.write(name, fs::read(project("tests/edits").join(name)).unwrap());
    }
    folder
}

/// Exports what `edit` makes of `units`, the program `file`. `(u NAME)` is one of them.
fn export(folder: &Folder, file: &str, edit: &str) -> Finished {
    let names = format!("(define units (fortran_front_end \"{file}\")) (defun u (name) (find-unit units name))");
    folder.eval(&format!("{names} (export-fortran {edit} \"new-{file}\")"))
}

fn printed(folder: &Folder, files: &str) -> String {
    folder.sh(&format!("gfortran -w -fopenmp {files} -o program; OMP_NUM_THREADS=2 ./program")).ok()
}

/// Each edit writes its text, and the program prints what it did.
#[track_caller]
fn check_edits(file: &str, edits: &[(&str, &str)]) {
    let folder = with_programs();
    let expected = printed(&folder, file);
    for (edit, text) in edits {
        export(&folder, file, edit).ok();
        let written = folder.read(&format!("new-{file}"));
        assert!(written.contains(text), "{edit}: no {text:?} in\n{written}");
        assert_eq!(printed(&folder, &format!("new-{file}")), expected, "{edit}");
    }
}

#[track_caller]
fn check_refusals(folder: &Folder, file: &str, refusals: &[(&str, &str)]) {
    for (edit, message) in refusals {
        export(folder, file, edit).fails(1, message);
        assert!(!folder.path(&format!("new-{file}")).exists(), "{edit}");
    }
}

#[test]
fn the_cookbook_is_true() {
    let page = fs::read_to_string(project("docs/cookbook.md")).unwrap();
    let blocks = |fence| page.split(fence).skip(1).map(|block: &str| block.split("```").next().unwrap());
    let folder = Folder::new();
    folder.sh("sed -i 's/n = 900/n = 90/' examples/products.f90").ok();
    let [heat, products] = ["examples/cookbook/*", "examples/products.f90"].map(|files| printed(&folder, files));
    assert_eq!(blocks("```lisp\n").count(), 6);
    for (script, shown) in blocks("```lisp\n").zip(blocks("```fortran\n")) {
        assert!(script.lines().count() <= 20, "{script}");
        let written =
            folder.write("recipe.lisp", script).sh("rm -rf out *.mod; telaio run recipe.lisp; cat out/*").ok();
        assert!(written.contains(shown), "no\n{shown}in\n{written}");
        assert_eq!(&printed(&folder, "out/*"), if script.contains("products") { &products } else { &heat }, "{script}");
    }
}

#[test]
fn renaming_follows_scopes_and_keeps_the_text() {
    check_edits(
        MODERN,
        &[
            ("(rename-variable (u 'grow) \"COUNT\" \"many\")", "if (many .GT. 1) write(*,*) 'count', many\n"),
            (
                "(rename-variable (u 'grow) 'by 'factor)",
                "grow(b,   factor,   &  ! the factor\n                  times)",
            ),
            ("(rename-variable (rename-variable (u 'main) 'i 'j) 'unit_size 'i2)", "    real :: i\n    i = 0.5\n"),
            ("(rename-entity units 'shapes 'unit_size 'base)", "* self%unit_size * base\n"),
            ("(rename-entity units 'kinds 'wp 'rk)", "sides(2) = (/ 3.0_rk, 4.0_rk /)"),
            ("(rename-entity units 'shapes 'box 'crate)", "end type crate"),
            ("(rename-procedure (rename-procedure units 'area 'surface) 'twice 'doubled)", "area => surface"),
        ],
    );
    check_edits(
        OLD,
        &[
            (
                "(rename-variable (u 'old) 'a 'values)",
                &format!("{:72}OLD00050", "      DATA VALUES /2*1.5, -2.0, 2*0.25/"),
            ),
            ("(rename-variable (u 'old) 'total 'k_grand_total)", "   10 K_GRAND_TOTAL = K_GRAND_TOTAL + SQ( A(I) )"),
            ("(rename-procedure units 'half 'ihalf)", "FUNCTION IHALF(X)"),
        ],
    );
}

#[test]
fn types_arguments_and_procedures_change() {
    let added = "(add-argument units '(grow twice) \"real(wp), intent(in) :: z\" :value \"1.0\")";
    check_edits(
        MODERN,
        &[
            (added, "call grow(b, by=2.0, times=unit_size, z=1.0)"),
            (
                &format!("(remove-argument {added} '(grow twice) 'z)"),
                &fs::read_to_string(project("tests/edits/shapes.f90")).unwrap(),
            ),
            ("(change-kind units 4 8)", "wp = kind(1.0d0)   ! working precision"),
            (
                "(outline-loop units 'grow 'k 'stretch)",
                "b%sides = b%sides*by   ! both sides\n      end do\n    end subroutine stretch",
            ),
            ("(inline-function (u 'main) 'twice)", "h(i) = (2*x_twice) + scale"),
            (
                "(add-procedure units \"subroutine idle\nend subroutine\" :in 'shapes)",
                "  subroutine idle\n  end subroutine\nend module",
            ),
        ],
    );
    check_edits(
        OLD,
        &[
            ("(change-kind units 4 8)", "MAX( A(I), REAL(J, KIND=8) )"),
            ("(change-type units 'half 'half \"double precision\")", "DOUBLE PRECISION :: HALF"),
            ("(outline-loop (outline-loop units 'old 'i 'inner) 'show 'k 'lines)", "CALL INNER(A, J)\n   10 CONTINUE"),
            ("(outline-statements units 'show 16 20 'lines)", "CALL LINES()\n   30 FORMAT"),
            ("(inline-function (inline-function (u 'old) 'half) 'sq)", "X_HALF = A(I)"),
        ],
    );
}

#[test]
fn what_a_pass_changes_is_exported() {
    let symbol = |changes| format!("(replace-symbol (u 'main) (symbol-with (find-symbol (u 'main) 'i) {changes}))");
    let statements = "(let ((loop (find-loop (u 'grow) 'k)))
        (replace-statement (u 'grow) loop (list (loop-with loop :body (append (loop-body loop)
            (fortran-statements (u 'grow) \"if (area(b) < unit_size) exit; if (k < 0) call flush(6)\"))))))";
    check_edits(
        MODERN,
        &[
            (&symbol(":type '(integer 2) :attributes '(saved)"), "  integer :: unit_size\n  integer(2), save :: i\n"),
            (
                "(unit-with (u 'grow) :attributes '(recursive has-contains))",
                "  recursive subroutine grow(b,   by,   &  !",
            ),
            (
                "(rewrite-unit (match-lambda (`(* ,a (var by)) `(* (var by) ,a)) (x x)) (u 'grow))",
                "= by*b%sides   ! both",
            ),
            (statements, "if (area(b) < unit_size) exit"),
        ],
    );
}

#[test]
fn what_cannot_be_done_is_refused_with_its_place() {
    let folder = with_programs();
    check_refusals(
        &folder,
        MODERN,
        &[
            (
                "(unit-with (u 'twice) :dummies '(x y))",
                "shapes.f90:62: cannot export: the argument y of twice is missing",
            ),
            ("(unit-with (u 'twice) :name 'other)", "main calls twice, which is no longer defined"),
            ("(unit-with (u 'main) :body (list (new-assignment '(var z) 1)))", "cannot export: z is not declared"),
            ("(unit-with (u 'main) :kind 'subroutine)", "cannot export a change to the kind"),
            (
                "(replace-symbol (u 'area) (symbol-with (find-symbol (u 'area) 'unit_size) :type '(real 8)))",
                "no declaration of area can give unit_size its new :type",
            ),
            ("(rename-variable (u 'grow) 'k 'unit_size)", "the name unit_size is already used in grow"),
            ("(rename-variable (u 'grow) 'k 'present)", "would hide the intrinsic"),
            ("(rename-variable (u 'area) 'unit_size 'x)", "it is not a variable of area itself"),
            ("(rename-entity units 'shapes 'grow 'h)", "the name h is already used in main"),
            ("(change-type units 'grow 'by \"real(8)\")", "shapes.f90:54: cannot change the type of by"),
            ("(add-argument units 'area \"integer :: n\" :value \"1\")", "area is passed, bound or taken"),
            (
                "(add-argument units 'grow \"integer :: n\")",
                "shapes.f90:54: cannot add an argument: n cannot be passed",
            ),
            ("(remove-argument units 'grow 'by)", "shapes.f90:31: cannot remove the argument by: grow uses it here"),
            ("(add-use (u 'kinds) 'shapes)", "the module kinds would then use itself"),
            ("(add-procedure units \"subroutine twice\nend\")", "already has a unit of that name"),
            ("(outline-statements units 'main 57 57 'part)", "use a name of this construct"),
        ],
    );
    let shared = "subroutine s(n)\nnamelist /g/ x\nequivalence (y, k)\ndo i = 1, n\nif (f(x) > 0) return\nend do\nend
        function f(x)\nx = 1\nf = x\nend\nsubroutine t\n#ifdef MORE\nw = 1\n#endif\nw = 2\nend
        subroutine r(g)\nreal g\nprint *, g(1)\nif (k > 0) then\nk = 1\n\telse if (k < 0) then\nk = 2\nend if\nend\n";
    check_refusals(
        folder.write("shared.F90", shared),
        "shared.F90",
        &[
            ("(rename-variable (u 's) 'x 'z)", "it is in a NAMELIST"),
            ("(rename-variable (u 't) 'w 'z)", "shared.F90:14: cannot rename w: this line may name w"),
            ("(change-kind units 4 8)", "shared.F90:3: cannot change the kind 4: EQUIVALENCE joins"),
            ("(outline-loop units 's 'i 'part)", "shared.F90:5: cannot outline: this statement may jump out"),
            ("(outline-statements units 'r 20 20 'part)", "g is declared only by its use here"),
            ("(outline-statements units 'r 23 24 'part)", "this is a branch of another construct"),
            ("(inline-function (u 's) 'f)", "cannot inline f: it changes x"),
        ],
    );
}

#[test]
fn phases_change_dummies_and_calls_together_or_not_at_all() {
    let folder = with_programs();
    let callee = "(defphase callee (unit) \"Add a dummy.\" :before thread
        (if (eq? (unit-name unit) 'show) (rename-variable (unit-with unit :dummies '(m)) 'k 'turn) unit))";
    let caller = "(defphase caller (unit) \"Pass it.\" :before thread
        (rewrite-unit (match-lambda (`(call ,id show) `(call ,id show 6)) (other other)) unit))";
    folder.write("half.lisp", callee).write("both.lisp", format!("{callee}\n{caller}"));
    folder.sh("telaio parallelize old.f --script half.lisp -o new.f").fails(1, "the argument m of show is missing");
    assert!(!folder.path("new.f").exists());
    folder.sh("telaio parallelize old.f --script both.lisp -o new.f; grep 'SHOW(M)' new.f; grep ' TURN =' new.f").ok();
    assert_eq!(printed(&folder, "new.f"), printed(&folder, OLD));
}

#[test]
fn an_edit_keeps_line_ends_and_a_byte_order_mark() {
    let folder = with_programs();
    let edit = "(outline-loop (rename-variable (u 'main) 'h (join (make-list 60 'h) \"\")) 'main 'i 'fill)";
    export(&folder, MODERN, edit).ok();
    let saved = |name| format!("\u{feff}{}", folder.read(name).replace('\n', "\r\n"));
    export(folder.write("dos.f90", saved(MODERN)), "dos.f90", edit).ok();
    assert_eq!(folder.read("new-dos.f90"), saved("new-shapes.f90"));
}

#[test]
fn random_edits_keep_what_programs_print() {
    let folder = with_programs();
    telaio_generator::write_programs(&folder.path("programs"), 5, 1).unwrap();
    let steps = folder.sh("sh tests/lisp/editing.sh \"$TELAIO\" 12 1 programs/* shapes.f90 old.f").ok();
    for step in ["renamed-variable", "renamed-procedure", "outlined-loop", "outlined-statements", "added-argument"] {
        assert!(steps.matches(&format!("done {step}")).count() > 2, "{steps}");
    }
}
