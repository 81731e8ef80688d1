//! The tool's own time and memory. It needs Linux. docs/performance.md has the figures.
//!
//!     cargo bench --bench scale                              growth with the number of routines
//!     cargo bench --bench scale -- against PEER PATH FLAG...   PATH beside the compiler command PEER
//!     cargo bench --bench scale -- shapes PRINTER            growth for each shape of program
//!
//! `PRINTER` alone lists its shapes, one on a line, and `PRINTER SHAPE SIZE` prints a program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const SIZES: [usize; 2] = [500, 5000];
const RUNS: usize = 2;

/// Routine NUMBER of COUNT. The routines form a binary tree of calls.
fn routine(number: usize, count: usize) -> String {
    let callees = [2 * number, 2 * number + 1].into_iter().filter(|&callee| callee <= count);
    let calls: String = callees.map(|callee| format!("  call step{callee}(n, b, a, total)\n")).collect();
    let (shift, period) = (number % 3, 2 + number % 7);
    format!(
        "subroutine step{number}(n, a, b, total)
  implicit none
  integer :: n, i, j
  real(8) :: a(n, n), b(n, n), total, row(64), t, scale
  common /settings/ scale
  do j = 1 + {shift}, n
    do i = 2, n - 1
      t = a(i - 1, j) + a(i + 1, j)
      b(i, j) = scale*t + {number}*b(i, j - {shift})
    end do
  end do
  do j = 1, n
    do i = 1, 64
      row(i) = a(1 + mod(i, n), j)
    end do
    if (mod(j, {period}) == 0) total = total + sum(row)
  end do
{calls}end subroutine step{number}
"
    )
}

fn write_program(folder: &Path, count: usize) {
    let main = "program main
  real(8) :: a(300, 300) = 1, b(300, 300) = 2, total = 0, scale
  common /settings/ scale
  scale = 0.5d0
  call step1(300, a, b, total)
  print *, total
end program main
";
    fs::create_dir(folder).expect("the folder is made");
    fs::write(folder.join("main.f90"), main).expect("the file is written");
    for number in 1..=count {
        fs::write(folder.join(format!("step{number}.f90")), routine(number, count)).expect("the file is written");
    }
}

fn peak_kilobytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

/// The seconds and the megabytes that the default phases take on `path`, and what they said.
fn measure(path: &Path, flags: &[String]) -> (f64, f64, String) {
    let scratch = tempfile::tempdir().expect("there is a scratch folder");
    let log = scratch.path().join("log");
    let mut command = Command::new(env!("CARGO_BIN_EXE_telaio"));
    command.arg("parallelize").arg(path).args(flags).arg("-o").arg(scratch.path().join("out/"));
    command.stderr(fs::File::create(&log).expect("the log is made"));
    let started = Instant::now();
    let (mut telaio, mut peak) = (command.spawn().expect("telaio starts"), 0.0);
    while let Some(kilobytes) = peak_kilobytes(telaio.id()) {
        peak = kilobytes;
        std::thread::sleep(Duration::from_millis(2));
    }
    let succeeded = telaio.wait().expect("telaio ends").success();
    let (seconds, said) = (started.elapsed().as_secs_f64(), fs::read_to_string(log).expect("the log is read"));
    assert!(succeeded && !said.contains("internal fault"), "{said}");
    (seconds, peak / 1024.0, said)
}

/// The least seconds and megabytes for each of `paths`, from interleaved runs.
fn least_of_runs(paths: &[PathBuf; 2]) -> [(f64, f64); 2] {
    let mut least = [(f64::INFINITY, f64::INFINITY); 2];
    for _ in 0..RUNS {
        for (path, least) in paths.iter().zip(&mut least) {
            let (seconds, megabytes, _) = measure(path, &[]);
            *least = (least.0.min(seconds), least.1.min(megabytes));
        }
    }
    least
}

fn routines(scratch: &Path) {
    let folders = SIZES.map(|size| scratch.join(size.to_string()));
    folders.iter().zip(SIZES).for_each(|(folder, size)| write_program(folder, size));
    let least = least_of_runs(&folders);
    for (size, (seconds, megabytes)) in SIZES.iter().zip(least) {
        println!("{size} routines: {seconds:.1} s, {megabytes:.0} MB");
    }
    let [small, large] = least;
    println!("time grows {:.1} times and memory {:.2} times", large.0 / small.0, large.1 / small.1);
}

fn printed(command: &mut Command) -> String {
    String::from_utf8(command.output().expect("the printer starts").stdout).expect("it prints text")
}

/// The smaller size of the shape with `description`. Nests and ranks cannot be hundreds deep.
fn base_size(description: &str) -> usize {
    match description {
        _ if description.contains("nest N deep") => 1,
        _ if description.contains("nested DO") || description.contains("nested loops") => 2,
        _ if description.contains("nested") => 20,
        _ => 100,
    }
}

fn shapes(scratch: &Path, printer: &str) {
    for line in printed(&mut Command::new(printer)).lines() {
        let (shape, description) = line.split_once(' ').unwrap_or((line, ""));
        let size = base_size(description);
        let files = [size, 10 * size].map(|size| {
            let file = scratch.join(format!("{shape}{size}.f90"));
            let program = printed(Command::new(printer).arg(shape).arg(size.to_string()));
            fs::write(&file, program).expect("the file is written");
            file
        });
        let [(small, _), (large, _)] = least_of_runs(&files);
        println!("{shape:12} {size:4}: {small:6.2} s, and {large:6.2} s at ten times the size: {:.1}", large / small);
    }
}

/// The seconds that `peer` takes on `files`, one at a time, and how many it cannot compile. A file
/// may wait for another's module, so only the run that succeeds counts.
fn peer_seconds(scratch: &Path, peer: &str, mut files: Vec<PathBuf>) -> (f64, usize) {
    let mut seconds = 0.0;
    loop {
        let before = files.len();
        files.retain(|file| {
            let (mut words, started) = (peer.split_whitespace(), Instant::now());
            let mut command = Command::new(words.next().expect("the peer has a name"));
            command.args(words).arg(file).current_dir(scratch).stderr(Stdio::null());
            let compiled = command.status().expect("the peer starts").success();
            seconds += if compiled { started.elapsed().as_secs_f64() } else { 0.0 };
            !compiled
        });
        if files.is_empty() || files.len() == before {
            return (seconds, files.len());
        }
    }
}

fn against(scratch: &Path, peer: &str, path: &Path, flags: &[String]) {
    let is_fortran = |file: &PathBuf| {
        file.extension().is_some_and(|end| ["f", "f90"].iter().any(|known| end.eq_ignore_ascii_case(known)))
    };
    let found = walkdir::WalkDir::new(path.canonicalize().expect("the path exists")).sort_by_file_name();
    let files: Vec<PathBuf> = found.into_iter().flatten().map(|entry| entry.into_path()).filter(is_fortran).collect();
    let (count, (theirs, failed)) = (files.len(), peer_seconds(scratch, peer, files));
    let (ours, megabytes, said) = measure(path, flags);
    println!("{peer}: {theirs:.2} s for {} of {count} files", count - failed);
    println!("telaio: {ours:.2} s, {megabytes:.0} MB, {} units over budget", said.matches("too intricate").count());
    println!("telaio takes {:.2} times as long", ours / theirs);
}

fn main() {
    let scratch = tempfile::tempdir().expect("there is a scratch folder");
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments[..] {
        [] => routines(scratch.path()),
        [verb, printer] if verb == "shapes" => shapes(scratch.path(), printer),
        [verb, peer, path, flags @ ..] if verb == "against" => against(scratch.path(), peer, Path::new(path), flags),
        _ => panic!("the arguments are none, `shapes PRINTER`, or `against PEER PATH FLAG...`"),
    }
}
