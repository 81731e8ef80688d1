//! A Lisp-hosted, source-to-source parallelizing toolkit for Fortran.
//!
//! The toolkit is used through its command and its Lisp. Rust programs get [`eval`].

mod cli;
mod dependence;
mod fortran;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod integer;
mod lisp;
mod picture;
mod primitives;
mod program;
mod stacks;
mod store;
mod trial;

pub use cli::main;

/// Evaluate the Lisp forms in `text` in an interpreter of their own. Returns the last value as
/// `telaio eval` prints it, or an error's message and backtrace.
///
/// ```
/// assert_eq!(telaio::eval("(diophantine '((2) (4)) '(3))").unwrap(), "nil");
/// ```
pub fn eval(text: &str) -> Result<String, String> {
    let text = text.to_owned();
    let work =
        move || lisp::eval_text(&text, "<eval>").map(|value| lisp::written(&value)).map_err(|error| error.to_string());
    lisp::spawn(primitives::ALL, work)
        .map_err(|error| error.to_string())?
        .join()
        .map_err(|_| "the interpreter panicked".to_owned())?
}
