//! The sizes of threads' stacks. They take address space, which `ulimit -v` rations.

use rustix::process::{Resource, getrlimit};

/// What the allocator is taken to have reserved where the system does not say.
const USUAL_RESERVATION: usize = 1 << 30;

/// A number of threads, and the stack of each.
#[derive(Clone, Copy)]
pub struct Stacks {
    pub threads: usize,
    pub bytes: usize,
}

impl Stacks {
    /// The stack of a thread that may start others: `ample` if there is room, and never below `least`.
    pub fn first(ample: usize, least: usize) -> usize {
        (free_address_space() / 3).clamp(least, ample)
    }

    /// Stacks of `least` to `ample` bytes for as many of `threads` as there is room for, which may be none.
    pub fn share(threads: usize, ample: usize, least: usize) -> Stacks {
        // The rest is for the heap.
        let room = free_address_space() / 5 * 4;
        let threads = threads.min(room / least);
        Stacks { threads, bytes: (room / threads.max(1)).clamp(least, ample) }
    }
}

fn free_address_space() -> usize {
    let Some(limit) = getrlimit(Resource::As).current else { return usize::MAX };
    usize::try_from(limit).unwrap_or(usize::MAX).saturating_sub(address_space_in_use().unwrap_or(USUAL_RESERVATION))
}

fn address_space_in_use() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let size = status.lines().find_map(|line| line.strip_prefix("VmSize:"))?;
    Some(size.split_whitespace().next()?.parse::<usize>().ok()? << 10)
}
