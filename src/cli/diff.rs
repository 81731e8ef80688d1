//! Changes as a patch that `git apply` and `patch -p1` take.

use std::path::{Path, PathBuf};

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, capture_diff_slices, group_diff_ops};

use crate::program::{File, Program};

const CONTEXT_LINES: usize = 3;

/// The file's name in a patch: from the current folder or, since a patch cannot lead out of where
/// it is applied, from the common parent of the inputs.
pub(super) fn path_of(program: &Program, file: &File) -> PathBuf {
    let here = Path::new(".").canonicalize().ok().filter(|here| program.common_parent.starts_with(here));
    let base = here.as_ref().unwrap_or(&program.common_parent);
    // A patch is not applied through a link.
    let relative = file.path.real.strip_prefix(base).or(file.path.placed.strip_prefix(base));
    relative.unwrap_or(&file.path.given).into()
}

/// Lines end at line feeds alone, as they do for git, and their bytes are kept as they are.
pub(super) fn patch(path: &Path, old: &[u8], new: &[u8]) -> Vec<u8> {
    let [old, new]: [Vec<&[u8]>; 2] = [old, new].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect());
    let mut patch = format!("--- {}\n+++ {}\n", quoted("a/", path), quoted("b/", path)).into_bytes();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES) {
        patch.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            let line: &[u8] = change.value();
            patch.extend(change.tag().to_string().bytes());
            patch.extend(line);
            if !line.ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

/// The name in C quotes, if it holds anything but plain visible characters.
fn quoted(prefix: &str, path: &Path) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", byte as char),
        b' '..=b'~' => (byte as char).into(),
        _ => format!("\\{byte:03o}"),
    };
    let name: String = path.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    if name.contains(['\\', ' ']) { format!("\"{prefix}{name}\"") } else { format!("{prefix}{name}") }
}
