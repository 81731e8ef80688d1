//! `verify` and `tune`.

use crate::support::Folder;

const FALSELY_ASSERTED: &str = "\
program p
  integer :: a(4000), b(4000), from(4000)
  do i = 1, 4000
    from(i) = max(i - 1, 1)
    a(i) = 1
  end do
  !$telaio independent(a)
  do i = 1, 4000
    a(i) = mod(a(from(i)) + i, 1009)
  end do
  do i = 1, 4000
    b(i) = 2*a(i)
  end do
  print *, sum(b)
end
";

#[test]
fn verify_names_the_loop_and_the_false_assertion() {
    let folder = Folder::new();
    let run = folder.write("x.f90", FALSELY_ASSERTED).sh("telaio verify x.f90 --min-work 0 --fflags -O0 --threads 7");
    assert!(run.out.contains("the phase thread, on the loop at x.f90:8"), "{}", run.out);
    run.fails(1, "x.f90:7: !$telaio independent(a)");
}

#[test]
fn verify_blames_a_wrong_phase_of_the_users() {
    let folder = Folder::new();
    folder.write(
        "x.lisp",
        "(defphase flip (unit) \"Wrong.\" (rewrite-unit (match-lambda (`(* . ,xs) `(+ ,@xs)) (x x)) unit))",
    );
    folder
        .sh("telaio verify examples/totals.f90 --script x.lisp --fflags -O0")
        .fails(1, "the phase flip, in totals at examples/totals.f90:8");
}

#[test]
fn verify_passes_on_input_arguments_and_files() {
    let folder = Folder::new();
    folder.write("src/z.f90", "module z\ninteger :: scale = 2\nend module\n").write("factor.dat", "5\n");
    folder.write(
        "src/a.f90",
        "use z\ncharacter(9) word\ninteger(8) now\nread *, n\ncall get_command_argument(1, word)\nopen (8, file='factor.dat', status='old')\nread (8, *) k
         if (word /= 'a b; $x') call abort\ncall system_clock(now)\nprint *, 'time', now\nopen (9, file='r.txt')\nwrite (9, *) n*k*scale\nend\n",
    );
    let verify = |options: &str| {
        folder.sh(&format!("echo 3 | telaio verify src --fflags -O0 --data factor.dat {options} -- 'a b; $x'"))
    };
    verify("").fails(1, "--ignore");
    verify("--ignore time --compare other.txt").fails(1, "does not write other.txt");
    verify("--ignore time --compare r.txt").ok();
    verify("--ignore time --compare r.txt --build '$FC $FFLAGS z.f90 a.f90 -o mine' --run ./mine").ok();
    folder.sh("telaio verify examples/kernels.f90").fails(1, "no main program");
    folder
        .write("hang.f90", "do\nend do\nend\n")
        .sh("telaio verify hang.f90 --timeout 0.2")
        .fails(1, "does not finish");
}

#[test]
fn tune_writes_a_recipe_that_replays_until_the_source_changes() {
    let folder = Folder::new();
    folder.write("x.f90", folder.read("examples/products.f90").replace("900", "200"));
    let report = folder.sh("telaio tune x.f90 --budget 4 --fflags -O1 -o r.lisp").ok();
    assert!(report.contains("in products nest 2") && report.contains("<- chosen"), "{report}");
    folder.sh("telaio verify x.f90 --script r.lisp --fflags -O1").ok();
    folder.sh("telaio tune x.f90 -o x.f90").fails(1, "overwrite");

    folder.write("r.lisp", "(tune-nest 'products 2 '(i j k) :strip 24 :jam 2)");
    assert!(folder.sh("telaio parallelize x.f90 --script r.lisp").ok().contains("i in strips of 24"));
    folder.sh("sed 's/\\bk\\b/l/g' x.f90 > y.f90; telaio parallelize y.f90 --script r.lisp").fails(1, "no longer fits");
}

#[test]
fn ctrl_c_keeps_the_best_recipe_so_far() {
    let script = "mkdir tmp; TMPDIR=$PWD/tmp \"$TELAIO\" tune x.f90 --budget 600 --fflags -O1 > log & tuner=$!
                  while kill -0 $tuner && ! grep -q 'the default plan' log; do sleep 0.1; done
                  kill -INT $tuner; wait $tuner; cat recipe.lisp; rmdir tmp";
    let folder = Folder::new();
    folder.write("x.f90", folder.read("examples/products.f90").replace("900", "200"));
    assert!(folder.sh(script).ok().contains("(set-phases!"));
}

#[test]
fn a_build_that_is_stopped_leaves_no_temporary_file() {
    let script = "mkdir tmp; build=\"mktemp; touch $PWD/started; sleep 600\"
                  TMPDIR=$PWD/tmp \"$TELAIO\" verify examples/relax.f90 --build \"$build\" --run true & checker=$!
                  while kill -0 $checker && ! test -e started; do sleep 0.1; done
                  kill -INT $checker; wait $checker || true; test -e started && rmdir tmp";
    Folder::new().sh(script).ok();
}
