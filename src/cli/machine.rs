//! What `--machine native` tells the cost model of the machine that telaio runs on.

use std::fs;
use std::thread::available_parallelism;

/// The parameters that can be found out, each as a keyword of `use-machine!` and its value.
pub(super) fn native() -> Vec<(&'static str, usize)> {
    let (vector_bytes, registers) = vector_unit();
    let caches = [(":l1-bytes", 1), (":l2-bytes", 2), (":l3-bytes", 3)];
    [(":vector-bytes", vector_bytes), (":registers", registers)]
        .into_iter()
        .chain(available_parallelism().map(|cores| (":cores", cores.get())))
        .chain(caches.into_iter().filter_map(|(key, level)| Some((key, cache_bytes(level)?))))
        .collect()
}

#[cfg(target_arch = "x86_64")]
fn vector_unit() -> (usize, usize) {
    match (is_x86_feature_detected!("avx512f"), is_x86_feature_detected!("avx")) {
        (true, _) => (64, 32),
        (false, true) => (32, 16),
        (false, false) => (16, 16),
    }
}

/// As on Arm and POWER.
#[cfg(not(target_arch = "x86_64"))]
fn vector_unit() -> (usize, usize) {
    (16, 32)
}

/// The size of the data cache at LEVEL, as Linux lists it.
fn cache_bytes(level: usize) -> Option<usize> {
    fs::read_dir("/sys/devices/system/cpu/cpu0/cache").ok()?.flatten().find_map(|cache| {
        let field = |name| fs::read_to_string(cache.path().join(name)).ok();
        let is_wanted = field("level")?.trim().parse() == Ok(level) && field("type")?.trim() != "Instruction";
        is_wanted.then_some(1024 * field("size")?.trim().strip_suffix('K')?.parse::<usize>().ok()?)
    })
}
