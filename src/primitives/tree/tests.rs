use super::*;
use crate::lisp::{eval_text, written};

fn form(text: &str) -> Value {
    eval_text(&format!("'{text}"), "test").unwrap()
}

fn assert_round_trip<T: Form>(text: &str) {
    let form = form(text);
    assert_eq!(written(&T::from_form(&form).unwrap().to_form()), written(&form));
}

fn problem<T: Form>(text: &str) -> String {
    T::from_form(&form(text)).err().unwrap().to_string()
}

#[test]
fn every_kind_of_statement_comes_back() {
    let statements = [
        "(assign 1 (var t) (var |nil|))",
        "(point 1 (var p) (var q))",
        "(do 1 outer (var i) 1 (var n) -1 ((continue 2)))",
        "(while 1 nil nil ((exit 2 nil) (cycle 3 outer)))",
        "(do-concurrent 1 nil ((control (var i) 1 9 1)) nil ((keyword local (var x))) nil)",
        "(forall 1 nil ((control (var i) 1 9 1)) (var m) nil)",
        "(forall 1 nil ((control (var i) 1 9 1 :type \"integer(8)\")) nil nil)",
        "(if 1 nil (var c) ((goto 2 10)) ((label 3 10)))",
        "(where 1 nil (var m) nil nil)",
        "(select 1 nil (var k) ((case 2 (1 (range 3 nil nil)) ((return 3 nil))) (case 4 nil nil)))",
        "(select-type 1 nil (var k) ((case 2 ((text \"type is (real)\")) nil)))",
        "(select-rank 1 nil (var k) nil)",
        "(associate 1 nil ((keyword x@1 (var y))) nil)",
        "(block 1 nil ((var x@2)) nil)",
        "(call 1 f (jump 10) 2)",
        "(intrinsic-call 1 random_number (var x))",
        "(bound-call 1 shape%draw (var s) 1)",
        "(defined-assign 1 assignment= (var a) (var b))",
        "(computed-goto 1 (var k) 10 20)",
        "(assigned-goto 1 (var k) 10)",
        "(arithmetic-if 1 (var x) 10 20 30)",
        "(assign-label 1 (var k) 10)",
        "(stop 1 error-stop 3)",
        "(stop 1 stop nil (keyword quiet (var q)))",
        "(image-control 1 sync-images (text \"*\"))",
        "(io 1 write ((keyword unit (text \"*\"))) (implied-do (var i) 1 3 1 (var i)))",
        "(allocation 1 allocate ((keyword stat (var s))) (element a 9))",
        "(entry 1 other (var x))",
        "(declaration 1 common \"common /a/ x\" a)",
        "(directive 1 omp \"barrier\")",
        "(assertion 1 independent (var a))",
        "(note 0 \"tiled: 32\")",
        "(omp 0 (clause reduction + (var s)))",
        "(boundary 1)",
        "(opaque 1 \"sync all\" 10)",
    ];
    statements.into_iter().for_each(assert_round_trip::<Statement>);
    let all = statements.concat();
    for head in StatementKind::HEADS {
        assert!(all.contains(&format!("({head} ")), "no sample of {head}");
    }
}

#[test]
fn every_kind_of_expression_comes_back() {
    let expressions = [
        "(literal (derived point pointers unknown) \"x\" nil)",
        "(literal (integer 8) \"3_8\" 3)",
        "(component (element a 1 (range nil nil 2)) point%x 1)",
        "(coindexed (element a 1) 2)",
        "(array nil (type-spec character (keyword len (var n))) (var s))",
        "(substring (var s) nil 3)",
        "(function f (intrinsic max 1 (keyword a2 2)) (statement-function g))",
        "(bound-function shape%area (var s))",
        "(defined-operation operator.cross. (var a) (structure point 1))",
        "(array \"real\" (implied-do (var i) 1 3 1 (complex 1 2)) (jump 1))",
        "(namelist group (var a) (text \"*\"))",
        "(neqv (not (<= (neg 1) (paren (** 2 (pos 3))))) (/= (// (var a) (var b)) 1))",
    ];
    expressions.into_iter().for_each(assert_round_trip::<Expr>);
    let all = expressions.concat();
    for head in Expr::HEADS {
        assert!(all.contains(&format!("({head} ")), "no sample of {head}");
    }
}

const UNIT: &str = "(unit :kind function :name f :key m::f :file \"m.f90\" :line 3 :host m
    :dummies (a) :result f :header-type nil :attributes (pure bind-c)
    :symbols ((symbol a :class variable :type (real 8) :shape ((bounds 1 nil))
                      :attributes (intent-in) :storage (dummy))
              (symbol c :class variable :storage (common // 8) :like a)
              (symbol g :class procedure
                      :targets ((target g :dummies ((symbol x :class variable)) :pass 0 :interface t))))
    :declarations nil :body ((continue 4)) :origins ((origin 4 5 7 nil frozen))";

#[test]
fn a_unit_comes_back_and_unknown_keys_are_ignored() {
    assert_round_trip::<Unit>(&format!("{UNIT})"));
    let with_more = Unit::from_form(&form(&format!("{UNIT} :report (1 2))"))).unwrap();
    assert_eq!(with_more, Unit::from_form(&form(&format!("{UNIT})"))).unwrap());
}

#[test]
fn a_bare_symbol_is_a_clause() {
    let statement = Statement::from_form(&form("(omp 0 parallel)")).unwrap();
    assert_eq!(written(&statement.to_form()), "(omp 0 (clause parallel nil))");
}

#[test]
fn errors_name_the_node_and_its_statement() {
    assert_eq!(
        problem::<Block>("((do 1 nil (var i) 1 9 1 ((assign 2 (var x) (+ 1 y)))))"),
        "malformed form: expected an expression, got y, in (+ 1 y), in (assign 2 (var x) (+ 1 y))"
    );
    assert_eq!(problem::<Expr>("(+ 1)"), "malformed form: an expression is missing, in (+ 1)");
    assert_eq!(problem::<Expr>("(+ 1 2 3)"), "malformed form: expected no more fields, got 3, in (+ 1 2 3)");
    assert_eq!(problem::<Statement>("(asign 1 2 3)"), "malformed form: expected a statement, got (asign 1 2 3)");
    assert_eq!(
        problem::<Unit>("(unit :kind routine)"),
        "malformed form: expected a kind of unit, got routine for :kind, in (unit :kind routine)"
    );
}
