//! The Lisp host beside rust_lisp's own `eval`: `cargo bench --bench lisp`.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

const FIB: &str = "(defun fib (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))) (fib 27)";

fn least_seconds(work: impl Fn() -> String) -> f64 {
    let time = |_| {
        let started = Instant::now();
        assert_eq!(work(), "196418");
        started.elapsed().as_secs_f64()
    };
    (0..3).map(time).fold(f64::INFINITY, f64::min)
}

/// The resident memory, in kB, after making COUNT closures that call themselves.
fn memory_after(count: usize) -> String {
    let text = format!(
        "(dotimes (i {count}) (let ((data (list i i))) (labels ((down (n) (if (zero? n) data (down (1- n))))) (down 1))))
         (find (partial string-prefix? \"VmRSS\") (split (read-file \"/proc/self/status\") \"\\n\"))"
    );
    telaio::eval(&text).expect("the script runs").chars().filter(char::is_ascii_digit).collect()
}

fn main() {
    println!(
        "resident after 10,000 closures: {} kB; after 1,000,000: {} kB",
        memory_after(10_000),
        memory_after(1_000_000)
    );
    let ours = least_seconds(|| telaio::eval(FIB).expect("fib runs"));
    let theirs = least_seconds(|| {
        let environment = Rc::new(RefCell::new(rust_lisp::default_env()));
        rust_lisp::interpreter::eval_block(environment, rust_lisp::parser::parse(FIB).flatten())
            .expect("fib runs")
            .to_string()
    });
    println!("(fib 27): telaio {ours:.3} s, rust_lisp {theirs:.3} s: {:.0} times as fast", theirs / ours);
}
