//! One running program, and the watch that is kept on its limits.

use super::system::{self, Clock, Tree};
use super::{Ending, Limits, Run, size, temporary};
use crate::excerpt;
use anyhow::{Context, Result};
use std::fs::File;
use std::process::{Child, Command};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const STDERR_LIMIT: u64 = 256 << 20;
/// How often a running program is checked against its limits.
pub const POLL: Duration = Duration::from_millis(5);

pub struct Process {
    tree: Tree,
    clock: Clock,
    began: Instant,
    limits: Limits,
    stderr: File,
}

impl Process {
    /// Consumes the command, because a pipe stays open while a `Command` holds one of its ends.
    pub fn start(mut command: Command, limits: Limits) -> Result<(Child, Process)> {
        let stderr = temporary()?;
        system::confine(command.stderr(stderr.try_clone()?), limits);
        let (child, tree) = Tree::spawn(&mut command, Some(limits.memory))
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let clock = Clock::of(&child)?;
        Ok((child, Process { tree, clock, began: Instant::now(), limits, stderr }))
    }

    /// The CPU time used so far, on systems that can tell it while a program runs.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.clock.read()
    }

    pub fn kill(&self) {
        self.tree.kill();
    }

    /// Waits for the program to end, or kills it at a limit. Then kills whatever it started.
    pub fn finish(&self, child: Child, output_size: impl Fn() -> u64 + Sync) -> Result<Run> {
        let Limits { time, wall, output, .. } = self.limits;
        let overrun = |used: Duration| match () {
            _ if output_size() > output => Some(Ending::OutputLimit("its output", output)),
            _ if size(&self.stderr) > STDERR_LIMIT => {
                Some(Ending::OutputLimit("stderr", STDERR_LIMIT))
            }
            _ if used > time => Some(Ending::TimeLimit(time)),
            _ => None,
        };
        let (waited, stopped) = std::thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let overrun = &overrun;
            let watch = scope.spawn(move || {
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    let late = (self.began.elapsed() > wall).then_some(Ending::WallLimit(wall));
                    if let Some(ending) = overrun(self.cpu_time().unwrap_or_default()).or(late) {
                        self.kill();
                        return Some(ending);
                    }
                }
                None
            });
            let waited = system::wait(child);
            drop(running);
            (waited, watch.join().expect("the watch does not panic"))
        });
        self.kill();
        let (status, usage) = waited?;
        let ending = stopped.or(overrun(usage.time)).unwrap_or(Ending::Exited(status));
        Ok(Run { ending, usage, stderr: excerpt::end(&self.stderr)? })
    }
}
