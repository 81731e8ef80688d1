//! Standard output, colour and the progress bar.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::failure::{Failure, Result};
use crate::program::slow_unit;

/// Write to standard output. A closed pipe or a full disk ends the command.
pub(super) fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    let written = out.write_all(bytes.as_ref()).and_then(|()| out.flush());
    written.map_err(|error| Failure::Error(format!("cannot write to standard output: {error}")))
}

pub(super) fn wants_colour() -> bool {
    let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdout().is_terminal() && !refused && !is_dumb
}

/// A bar on standard error, which shows only if that is a terminal.
pub(super) fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:20} {wide_bar} {pos}/{len}{slow}")
        .expect("the template is well formed")
        .with_key("slow", |_: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = slow_unit().map(|unit| write!(out, " ({unit})"));
        });
    let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(500));
    }
    bar
}

/// "1 loop", "2 loops".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
