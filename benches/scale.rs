//! How time and memory grow with a program's size: `cargo bench --bench scale`. It needs Linux.

use std::fs;
use std::path::Path;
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

/// The seconds and the megabytes that the default phases take on FOLDER.
fn measure(folder: &Path) -> (f64, f64) {
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_telaio"));
    command.arg("parallelize").arg(folder).arg("-o").arg(folder.with_extension("out")).stderr(Stdio::null());
    let (mut telaio, mut peak) = (command.spawn().expect("telaio starts"), 0.0);
    while let Some(kilobytes) = peak_kilobytes(telaio.id()) {
        peak = kilobytes;
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(telaio.wait().expect("telaio ends").success());
    (started.elapsed().as_secs_f64(), peak / 1024.0)
}

fn main() {
    let scratch = tempfile::tempdir().expect("there is a scratch folder");
    let folders = SIZES.map(|size| scratch.path().join(size.to_string()));
    folders.iter().zip(SIZES).for_each(|(folder, size)| write_program(folder, size));
    let mut least = [(f64::INFINITY, f64::INFINITY); 2];
    for _ in 0..RUNS {
        for (folder, least) in folders.iter().zip(&mut least) {
            let (seconds, megabytes) = measure(folder);
            *least = (least.0.min(seconds), least.1.min(megabytes));
        }
    }
    for (size, (seconds, megabytes)) in SIZES.iter().zip(least) {
        println!("{size} routines: {seconds:.1} s, {megabytes:.0} MB");
    }
    let [small, large] = least;
    println!("time grows {:.1} times and memory {:.2} times", large.0 / small.0, large.1 / small.1);
}
