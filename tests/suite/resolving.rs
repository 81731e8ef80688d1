//! What the front end says of names, constants and sizes. Where it can be, gfortran is asked too.

use crate::support::Folder;

/// The value of the Lisp `question` about `unit`, the unit called `name` in `text`.
fn ask(text: &str, name: &str, question: &str) -> String {
    let lisp = format!("(let ((unit (read-unit \"x.f90\" '{name}))) {question})");
    Folder::new().write("x.f90", text).eval(&lisp).ok().trim().to_owned()
}

fn key_of(text: &str, unit: &str, name: &str, key: &str) -> String {
    ask(text, unit, &format!("(symbol-ref (find-symbol unit '{name}) {key})"))
}

/// Checks that each of `expressions` is folded, to what gfortran makes of it under `flags`.
fn assert_folded(declarations: &str, expressions: &[&str], flags: &str) {
    let names: Vec<String> = (0..expressions.len()).map(|number| format!("c{number}")).collect();
    let each =
        |line: fn(&str, &str) -> String| names.iter().zip(expressions).map(|(a, b)| line(a, b)).collect::<String>();
    let constants = each(|name, value| format!("integer(8), parameter :: {name} = {value}\n"));
    let prints = each(|name, _| format!("print '(i0)', {name}\n"));
    let folder = Folder::new();
    folder.write("x.f90", format!("{declarations}\n{constants}{prints}end\n"));
    let expected = folder.sh(&format!("gfortran {flags} x.f90; ./a.out")).ok();
    let found = folder.eval(&format!(
        "(let ((unit (last (fortran_front_end \"x.f90\" :fflags \"{flags}\"))))
           (dolist (name '({})) (println (symbol-ref (find-symbol unit name) :value))))",
        names.join(" ")
    ));
    assert_eq!(expected.lines().count(), expressions.len());
    for ((found, expected), expression) in found.ok().lines().zip(expected.lines()).zip(expressions) {
        assert_eq!(found, expected, "{expression} under {flags:?}");
    }
}

#[test]
fn constant_expressions_fold_as_in_gfortran() {
    let declarations = "module m
        real, parameter :: big = 2.5e6
        integer, parameter :: grid(0:1, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3]), squares(*) = [(i*i, i=1, 9, 2)]
        character(*), parameter :: word = 'it''s  '
        type sizes
          real :: scale
          integer :: n, edge(2)
        end type
        type(sizes), parameter :: model = sizes(1.5, edge=[3, 4], n=2e6)
        end module
        use m
        use iso_fortran_env
        use iso_c_binding
        character(7) :: line
        real(8) :: a(-2:5, 3)
        parameter (n = 2e6)";
    let expressions = "n; int(4e6); nint(big/3); 16777217.0; floor(-2.5) + ceiling(2.1d0); int(sqrt(1d6)); 10.0**6
        ceiling(log(1000.)/log(2.)); int(4*atan(1d0)*100); 2**(-1); (-1)**(-3); ishft(1, 22); ishft(-1, -3); ishft(1, 31)
        ishftc(5, -1, 4); ishftc(1_1, -1); shiftl(1_8, 40); shifta(-64, 3); ibset(0, 20); ibclr(7, 1); ibits(1000, 3, 4)
        iand(12, not(4)) + ior(1, 8) + ieor(3, 5); popcnt(-1); leadz(1); trailz(0_2); maskr(5); maskl(3, 8); int(z'ff')
        mod(-7, 3); modulo(-7, 3); max(1, 5, 3) - min(2, -2); abs(-3)*sign(2, -1) + dim(5, 3); merge(1, 2, big > 1e7)
        size(a); size(a, dim=2); lbound(a, 1) + 10*ubound(a, 1); product(shape(a)); len(line); len(word); len_trim(word)
        len(word(2:3)//'x'); kind(a); kind(1d0*2); kind((1, 2d0)); a%kind; huge(1); huge(1_8); digits(1d0); range(1_2)
        precision(1.0); bit_size(n); minexponent(big); grid(1, 2); sum(grid(0, :)); squares(3); size(squares)
        maxval(squares); count(squares > 9); selected_real_kind(18); selected_real_kind(r=400, p=30); selected_int_kind(10)
        real128; int16; c_long_double; real_kinds(2); storage_size(a); c_sizeof(n); selected_char_kind('ISO_10646')
        model%n; model%edge(2)*model%scale; size(a(::3, 2:)); kind(a*big); maxloc(squares, 1); findloc(squares, 25, dim=1)
        sum(squares, mask=squares > 9); minval(squares, 1); size(grid(0, :)); index(word, 's', back=.true.)
        scan(word, 'st'); verify(word, ' ', .true.)";
    assert_folded(declarations, &expressions.split([';', '\n']).collect::<Vec<_>>(), "");
}

#[test]
fn kinds_follow_the_compiler_flags() {
    let declarations = "real(4) a; real*8 b; double precision c; complex d; logical e; integer(4) f; complex*16 g";
    let operands =
        ["a", "b", "c", "d", "e", "f", "g", "x", "i", "1", "1_4", "1.0", "1d0", "1.0_4", "dble(1)", "real(1)"];
    let kinds = operands.map(|operand| format!("kind({operand})"));
    for flags in [
        "-fdefault-real-8",
        "-fdefault-real-8 -fdefault-double-8 -fdefault-integer-8",
        "-freal-4-real-8 -freal-8-real-16 -finteger-4-integer-8",
        "-freal-8-real-4",
    ] {
        assert_folded(declarations, &kinds.each_ref().map(String::as_str), flags);
    }
}

const RECORDS: &str = "type base
      integer(1) :: tag
      real(8) :: v(ishft(1, 3))
      character(3) :: name
    end type
    type, extends(base) :: child
      complex :: z
      real, allocatable :: grid(:, :)
      type(child), pointer :: next
      class(base), allocatable :: any
      character(:), allocatable :: text
      procedure(), pointer, nopass :: action
      type(base) :: parts(2)
    end type
    type(base) :: b(2)
    type(child) :: c(5)";

#[test]
fn derived_types_have_the_size_that_gfortran_gives_them() {
    let text = format!("{RECORDS}\nprint '(i0)', loc(b(2)) - loc(b(1)), loc(c(2)) - loc(c(1))\nend\n");
    let expected = Folder::new().write("x.f90", &text).sh("gfortran x.f90; ./a.out").ok();
    assert_eq!(["b", "c"].map(|name| key_of(&text, "main", name, ":bytes") + "\n").concat(), expected);
}

#[test]
fn an_intricate_constant_bound_is_folded_and_a_plain_one_is_kept() {
    let text = "parameter (n = 4)\nreal a(2*n, 2**n, int(1e2))\nend\n";
    assert_eq!(key_of(text, "main", "a", ":shape"), "((bounds 1 (* 2 (var n))) (bounds 1 16) (bounds 1 100))");
}

#[test]
fn every_name_of_a_scope_is_declared() {
    let text = "module far\nend\nmodule near\nuse far\nend
        module home\ncontains\nsubroutine host\nuse near\nnamelist /group/ v\nw = 1
        named: do\nend do named\nreturn\nentry door\ncontains\nsubroutine inner\nend subroutine\nend subroutine\nend\n";
    let question =
        "(remove (partial (internal name-declared?) unit) '(far near home host group v w named door inner other))";
    assert_eq!(ask(text, "inner", question), "(other)");
}

#[test]
fn a_block_tells_the_names_that_it_hides() {
    let text = "module m\nreal shared\nend\nprogram p\nblock\nuse m\nparameter (k = 1)\nintrinsic sin\ntype t\nend type
        x = 1\nend block\nblock\nuse missing\nend block\nend\n";
    let question =
        "(map (lambda (block) (filter (partial (internal block-declares?) unit (second block)) '(m shared k sin t x)))
                         (unit-body unit))";
    assert_eq!(ask(text, "p", question), "((m shared k sin t) (m shared k sin t x))");
}

#[test]
fn what_an_inner_scope_says_of_a_variable_holds_in_its_host() {
    let text = "subroutine s(a)\nreal b, c, d\ncontains\nsubroutine inner\nnamelist /g/ a\nvolatile b\nf(x) = x + c
        print *, loc(d)\nend subroutine\nend\n";
    let question = "(map (lambda (name attribute) (and (symbol-has? (find-symbol unit name) attribute) name))
                         '(a b c d) '(in-namelist volatile in-statement-function target))";
    assert_eq!(ask(text, "s", question), "(a b c d)");
}

#[test]
fn a_name_that_compilers_scope_differently_is_the_hosts_and_says_so() {
    let text =
        "integer a(3), d(3)\ndata (d(k1), k1=1, 3)/3*0/\nf(k2) = k2\na = [(k3, k3=1, 3)]\nforall (k4=1:3) a(k4) = 0
        block\nk5 = 1\nend block\na = [(k6, k6=1, 3)]\nk6 = 0
        contains\nsubroutine inner\nprint *, k1, k2, k3, k4, k5, k6, k7\nend subroutine\nend\n";
    let question = "(map (lambda (name)
                           (let ((entry (find-symbol unit name)))
                             (if (symbol-has? entry 'maybe-shared) 'either (second (symbol-ref entry :storage)))))
                         '(k1 k2 k3 k4 k5 k6 k7))";
    assert_eq!(ask(text, "inner", question), "(either either either either either main main::inner)");
}

#[test]
fn a_name_means_what_it_means_to_the_compiler() {
    let renamed = "module m\nreal b\nend\nprogram p\nuse m\nuse m, only: a => b\nb = 1\nend\n";
    assert_eq!(key_of(renamed, "p", "b", ":storage"), "(local p b 0)");
    let listed = "module m\nprivate count\ncontains\nsubroutine s\ncount = 1\nend subroutine\nend\n";
    assert_eq!(key_of(listed, "s", "count", ":storage"), "(module m count 0)");
    let recursive = "recursive subroutine free(n)\nif (n > 0) call free(n - 1)\nend\n";
    assert_eq!(key_of(recursive, "free", "free", ":class"), "procedure");
    let entry =
        "module m\ncontains\nfunction f(x)\nreal(8) f, g\nentry g(x)\nend function\nend\nuse m\ny = g(1.0)\nend\n";
    assert_eq!(key_of(entry, "main", "g", ":type"), "(real 8)");
    let array = "y = sum(f())\ncontains\nfunction f()\nreal f(2, 3)\nend function\nend\n";
    assert_eq!(key_of(array, "main", "f", ":shape"), "((bounds 1 2) (bounds 1 3))");
    let separate = "module m\ninterface\nmodule subroutine s(a, n)\nreal a(n)\nend subroutine\nend interface\nend
        submodule (m) body\ncontains\nmodule procedure s\nend procedure\nend\n";
    assert_eq!(key_of(separate, "s", "a", ":shape"), "((bounds 1 (var n)))");

    let heads = "(map first (collect-nodes '(function intrinsic) (unit-body unit)))";
    assert_eq!(ask("y = sinpi(x)\nend\n", "main", heads), "(intrinsic)");
    assert_eq!(ask("y = sinpi(x)\nend\nfunction sinpi(x)\nend\n", "main", heads), "(function)");
}

#[test]
fn an_operation_that_may_be_the_users_own_is_marked() {
    let text = "module m\ninterface operator(<)\nmodule procedure less\nend interface\ncontains
        logical function less(a, b)\ncomplex, intent(in) :: a, b\nend function\nend
        use m\ncomplex y, z\nprint *, y < z, i < j\nend\n";
    assert_eq!(
        ask(text, "main", "(map first (collect-nodes '(< defined-operation) (unit-body unit)))"),
        "(defined-operation <)"
    );
}

#[test]
fn sequence_types_that_agree_have_one_name() {
    let unit = |name: &str, extent: &str| {
        format!("subroutine {name}(x)\ntype t\nsequence\nreal v({extent})\nend type\ntype(t) x\nend\n")
    };
    let text = [unit("a", "4"), unit("b", "2*2"), unit("c", "5")].concat();
    let [a, b, c] = ["a", "b", "c"].map(|name| key_of(&text, name, "x", ":type"));
    assert!(a == b && a != c && a.ends_with("::t sequence)"), "{a} {b} {c}");
}

#[test]
fn type_parameters_and_coarrays_are_in_the_tree_and_print_back() {
    let statements = "s = [character(len=n) :: 'a']
allocate (character(n + 1) :: t)
allocate (c(n)[0:*])
x = c(1)[n] + 1
sync all (stat=n)
sync images (*)
only: critical
end critical only
stop 1, quiet=q";
    let text =
        format!("character(:), allocatable :: s(:), t\nreal, allocatable :: c(:)[:]\nlogical q\n{statements}\nend\n");
    assert_eq!(
        ask(&text, "main", "(println (fortran-text (unit-body unit)))").trim_end_matches("nil").trim(),
        statements
    );
    assert_eq!(ask(&text, "main", "(count (partial equal? '(var n)) (collect-nodes '(var) (unit-body unit)))"), "5");
    assert_eq!(key_of(&text, "main", "t", ":attributes"), "(deferred-length allocatable)");
    assert_eq!(key_of(&text, "main", "c", ":attributes"), "(allocatable coarray)");
}

#[test]
fn a_kind_is_not_guessed_from_a_first_letter() {
    let result = "real(8) function f()\nuse iso_c_binding\nreal(kind(f)) t\nend\n";
    assert_eq!(key_of(result, "f", "t", ":type"), "(real 8)");
    let associated = "real(8) d\nassociate (x => 2*d)\nblock\nreal(kind(x)) t\nend block\nend associate\nend\n";
    assert_eq!(key_of(associated, "main", "t@2", ":type"), "(real nil)");
}

#[test]
fn a_procedure_that_a_declaration_names_escapes() {
    let names = ["bound", "initial", "held", "plain"];
    let procedures = names.map(|name| format!("subroutine {name}\nend subroutine\n")).concat();
    let text = format!(
        "module library\ncontains\n{procedures}end
         module user\nuse library\ntype t\nprocedure(), pointer, nopass :: p\ncontains\nprocedure, nopass :: b => bound
         end type\nprocedure(), pointer :: q => initial\ntype(t) :: x = t(held)\nend\n"
    );
    let escapes = names.map(|name| ask(&text, name, "(getf ((internal unit-outline) unit) :escapes)"));
    assert_eq!(escapes, ["t", "t", "t", "nil"]);
}

#[test]
fn a_function_in_c_is_not_the_fortran_procedure_of_its_name() {
    let text = |binding: &str| {
        format!(
            "interface\nsubroutine s() bind(c)\nend\nend interface\ndo i = 1, 9\ncall s\nend do\nend\nsubroutine s() {binding}\nend\n"
        )
    };
    assert_eq!(Folder::new().write("x.f90", text("bind(c)")).verdicts("x.f90"), ["parallel"]);
    assert_eq!(Folder::new().write("x.f90", text("")).verdicts("x.f90"), ["serial"]);
}

#[test]
fn a_store_through_a_pointer_function_defines_no_statement_function() {
    let text = "module m\ncontains\nfunction cell(i)\nreal, pointer :: cell\nend function
        subroutine fill(i)\ncell(i) = 1\nend subroutine\nend\n";
    assert_eq!(ask(text, "fill", "(third (first (unit-body unit)))"), "(function cell (var i))");
}
