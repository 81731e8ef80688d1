//! Running a process, and all that it starts, for a limited time.

use std::fmt;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use super::Watch;
use super::scratch::leftovers;

const WATCH_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ending::Exited(status) => write!(formatter, "exits with status {status}"),
            Ending::Signalled(signal) => write!(formatter, "is killed by signal {signal}"),
            Ending::TimedOut => write!(formatter, "does not finish in time"),
        }
    }
}

pub(super) fn run(mut command: Command, limit: Duration, watch: Watch) -> io::Result<(Ending, Duration)> {
    let started = Instant::now();
    let mut held = leftovers();
    let child = command.process_group(0).spawn()?;
    let group = Pid::from_child(&child);
    held.groups.push(group);
    // The command holds the writing end of any pipe.
    drop((held, command));
    let outcome = wait(child, started, limit, watch);
    // What it has left running in the background goes too.
    let _ = kill_process_group(group, Signal::KILL);
    leftovers().groups.retain(|other| *other != group);
    outcome
}

fn wait(mut child: Child, started: Instant, limit: Duration, watch: Watch) -> io::Result<(Ending, Duration)> {
    let group = Pid::from_child(&child);
    let (sender, finished) = mpsc::channel();
    // A thread that only waits gives the time of the end exactly.
    thread::spawn(move || sender.send((child.wait(), started.elapsed())));
    loop {
        if let Ok((status, time)) = finished.recv_timeout(WATCH_INTERVAL) {
            let status = status?;
            return Ok((status.code().map_or(Ending::Signalled(status.signal().unwrap_or(0)), Ending::Exited), time));
        }
        let is_stopped = watch();
        if is_stopped || started.elapsed() > limit {
            // The group may have ended by itself in the meantime.
            let _ = kill_process_group(group, Signal::KILL);
            let _ = finished.recv();
            return if is_stopped { Err(io::Error::other("interrupted")) } else { Ok((Ending::TimedOut, limit)) };
        }
    }
}
