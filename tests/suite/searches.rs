//! Loops that may end the run, and the forms of DO CONCURRENT that gfortran 12 cannot compile.

use crate::support::Folder;

const FAILING: &str = "real :: a(900)
a = -1 - command_argument_count()
print *, 'before'
do i = 1, 900
  if (a(i) < 0) then
    print *, 'first line'
    print *, 'second line'
    stop 7
  end if
  a(i) = sqrt(a(i))
end do
print *, a(3)
end
";

#[test]
fn one_thread_reports_a_failure_with_its_status() {
    let folder = Folder::new();
    folder.write("x.f90", FAILING);
    for (options, action) in [("", "checks made afterwards"), ("--disable restructure", "another than the first")] {
        let options = format!("--min-work 0 {options} x.f90");
        folder.sh(&format!("telaio parallelize {options} -o y.f90; gfortran -fopenmp y.f90")).ok();
        assert!(folder.read("y.f90").contains("!$omp parallel do"));
        let run = folder.sh("OMP_NUM_THREADS=6 ./a.out");
        assert_eq!((run.status, run.out.as_str()), (Some(7), " before\n first line\n second line\n"));
        assert!(folder.loops(&options)[0]["actions"].to_string().contains(action));
    }
    assert_eq!(folder.loops("--strict-stop x.f90")[0]["reasons"][0]["hint"], "leave out --strict-stop");
}

#[test]
fn a_bare_stop_needs_an_assertion() {
    let (folder, bare) = (Folder::new(), FAILING.replace("stop 7", "stop"));
    let hint = folder.write("x.f90", &bare).loops("x.f90")[0]["reasons"][0]["hint"].to_string();
    assert!(hint.contains("write !$telaio stop_is_failure"), "{hint}");
    folder.write("x.f90", bare.replace("do i", "!$telaio stop_is_failure\ndo i"));
    assert_eq!(folder.verdicts("x.f90"), ["parallel"]);
}

#[test]
fn do_concurrent_keeps_its_locals_its_kinds_and_its_names() {
    let text = "subroutine s(a, n, t, u, total)
real :: a(n,4)
total = 0
do concurrent (integer(8) :: j = 1:4, i = 1:n) local(t) local_init(u) shared(a) reduce(+:total)
  if (i > 2) t = i*j
  u = u + 1
  if (i > 2) total = total + a(i,j)*t*u
end do
end
";
    let folder = Folder::new();
    let report = folder.write("x.f90", text).loops("--min-work 0 x.f90").remove(0);
    assert_eq!((&report["index"], &report["threaded"]), (&"j".into(), &true.into()));
    assert_eq!(report["private"].to_string(), r#"["i","u","t"]"#);
    let output = folder.sh("telaio parallelize --min-work 0 x.f90").ok();
    for line in ["integer(8) :: j_, i_", "reduction(+:total)", "u_ = u\n", "if (i_ > 2) t_ = i_*j_"] {
        assert!(output.contains(line), "no {line} in {output}");
    }
}
