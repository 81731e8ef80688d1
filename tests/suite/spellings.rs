//! How a benchmark is spelled makes no difference to its plan; docs/normalising.md says how to try every spelling.

use std::collections::HashMap;

use crate::support::{Folder, project};

#[test]
fn respelled_benchmarks_keep_their_plans_and_results() {
    let folder = Folder::new();
    std::os::unix::fs::symlink(project("benches"), folder.path("benches")).unwrap();
    let told = folder.sh("telaio run tests/lisp/spellings.lisp quick").ok();
    assert_eq!(told, "40 of 40 spellings keep their plans\n");

    let build = "gfortran -w -fopenmp -fcheck=bounds -fallow-argument-mismatch spelled.f90";
    let printed = folder.sh(&format!("{build} && OMP_NUM_THREADS=3 ./a.out")).ok();
    let mut digests: HashMap<&str, Vec<f64>> = HashMap::new();
    for (kernel, digest) in printed.lines().filter_map(|line| line.split_once(' ')) {
        digests.entry(kernel).or_default().push(digest.trim().parse().unwrap());
    }
    assert_eq!(digests.len(), 16);
    for (kernel, found) in digests {
        let [plain, combined] = found[..] else { panic!("{kernel} printed {found:?}") };
        assert!((plain - combined).abs() < 1e-10 * plain, "{kernel}: {plain} became {combined}");
    }
}
