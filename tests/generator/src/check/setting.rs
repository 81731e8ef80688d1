//! The ways to run telaio and to build its output. Each batch of programs takes one.

use std::fmt;

use crate::model::Style;

/// Small tiles, so that small arrays have several.
pub const SMALL_TILES: &str = "(set! *strip* 4) (set! *depth-tile* 5) (set! *outer-tile* 6)
(set! *time-block* 2) (set! *band-rows* 3) (set! *l2-bytes* 256)\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// Unoptimized, on the stand-in for libgomp.
    Interleaved,
    /// With libgomp, at this level.
    Threaded(u8),
    WithoutOpenMp,
}

#[derive(Clone, Copy)]
pub struct Setting {
    pub options: &'static str,
    pub build: Build,
    pub style: Style,
    pub second_run: bool,
}

impl Build {
    pub fn level(self) -> u8 {
        match self {
            Build::Interleaved => 0,
            Build::Threaded(level) => level,
            Build::WithoutOpenMp => 1,
        }
    }
}

impl Setting {
    pub fn draw(random: &mut fastrand::Rng, alone: bool) -> Setting {
        let options = match random.u8(..100) {
            0..14 => "",
            14..28 => "--min-work 60",
            28..70 => "--min-work 0",
            70..82 => "--min-work 0 --script small-tiles.lisp",
            82..90 => "--min-work 0 --enable join-regions",
            _ => "--min-work 0 --strict-fp",
        };
        let build = match random.u8(..100) {
            0..72 => Build::Interleaved,
            72..95 => Build::Threaded(2),
            95..98 => Build::Threaded(0),
            _ => Build::WithoutOpenMp,
        };
        let strict = options.ends_with("--strict-fp");
        let style = Style { alone, large: random.u8(..8) == 0, strict, fixed_form: random.u8(..10) == 0 };
        Setting { options, build, style, second_run: random.u8(..5) == 0 }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let options = if self.options.is_empty() { "default options" } else { self.options };
        match self.build {
            Build::Interleaved => write!(out, "{options}, interleaved"),
            Build::Threaded(level) => write!(out, "{options}, -O{level}"),
            Build::WithoutOpenMp => write!(out, "{options}, without OpenMP"),
        }
    }
}
