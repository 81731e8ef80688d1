//! Changes as a patch that `git apply` and `patch -p1` take.

use std::path::{Path, PathBuf};

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, capture_diff_slices, group_diff_ops};

use crate::program::{File, Program, common_parent};

const CONTEXT_LINES: usize = 3;

/// The folder that the names in a patch start from, if that is not the current one. A patch can neither lead out of
/// where it is applied nor be applied through a link.
pub(super) fn other_base(program: &Program) -> Option<PathBuf> {
    let files = &program.files()[program.own_files()];
    let folders = || files.iter().filter_map(|file| file.path.real.parent());
    let is_here = Path::new(".").canonicalize().is_ok_and(|here| folders().all(|folder| folder.starts_with(&here)));
    (!is_here).then(|| common_parent(folders().chain([program.common_parent.as_path()])))
}

/// The file's name in a patch that starts from BASE, or else from the current folder.
pub(super) fn path_of(file: &File, base: Option<&Path>) -> PathBuf {
    let base = base.map_or_else(|| Path::new(".").canonicalize().unwrap_or_default(), PathBuf::from);
    file.path.real.strip_prefix(base).unwrap_or(&file.path.given).into()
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
