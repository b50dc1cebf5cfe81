//! Running a program within limits.
//!
//! A program's output goes to unnamed temporary files. The harness therefore needs little memory,
//! and the time measured does not depend on how fast the output is compared.

mod dialogue;
mod process;
mod scratch;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod transcript;

pub use dialogue::{Dialogue, Stall, converse};
pub use scratch::{Scratch, defer_interrupts};
pub use system::{Tree, confine, wait};
pub(crate) use system::{copy_program, last_change};

use crate::text;
use anyhow::{Context, Result};
use process::Process;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// The limits on one run of a program. Sizes are in bytes.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The most CPU time.
    pub time: Duration,
    /// The most time by the clock, which guards against a program that waits for ever.
    pub wall: Duration,
    pub stack: u64,
    /// Allocation fails past this size. It is far above a judge's limit, and only stops a runaway.
    pub memory: u64,
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        let time = Duration::from_secs(600);
        Limits { time, wall: time, stack: 1 << 30, memory: 3 << 30, output: 1 << 30 }
    }
}

impl Limits {
    /// A note for the user, if the system gives a program less stack than these limits ask for.
    pub fn stack_shortfall(&self) -> Option<String> {
        let most = system::largest_stack().filter(|&most| most < self.stack)?;
        let [most, wanted] = [most, self.stack].map(|bytes| (bytes as f64 / 1048576.0).round());
        Some(format!(
            "this system limits the stack to {most} MiB, in place of the {wanted} MiB that the \
             problem should get; docs/judges.md shows how to run on a larger one"
        ))
    }
}

/// What a program that has ended used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// The CPU time.
    pub time: Duration,
    /// The peak of resident memory, in bytes. On Unix it is never under the size of the process
    /// that started the program.
    pub peak_memory: u64,
}

impl std::fmt::Display for Usage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (time, memory) = (self.time.as_secs_f64() * 1e3, self.peak_memory as f64 / 1048576.0);
        write!(formatter, "{time:6.0} ms {memory:7.1} MiB")
    }
}

/// How a run ended: by itself, or at one of the limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(ExitStatus),
    TimeLimit(Duration),
    WallLimit(Duration),
    /// The name of the stream, and its limit in bytes.
    OutputLimit(&'static str, u64),
}

pub struct Run {
    pub ending: Ending,
    pub usage: Usage,
    /// The last lines that the program wrote to stderr.
    pub stderr: String,
}

impl Run {
    /// Why the run failed, if it did.
    pub fn failure(&self) -> Option<String> {
        Some(match self.ending {
            Ending::Exited(status) if status.success() => return None,
            Ending::Exited(status) => status.to_string(),
            Ending::TimeLimit(limit) => format!("used more than {limit:?} of CPU time"),
            Ending::WallLimit(limit) => format!("had not ended after {limit:?}"),
            Ending::OutputLimit(stream, limit) => format!("wrote over {limit} bytes to {stream}"),
        })
    }

    /// Turns a failed run into an error that shows its stderr.
    pub fn check(&self) -> Result<()> {
        let Some(failure) = self.failure() else { return Ok(()) };
        anyhow::bail!(failure + &crate::excerpt::labelled("stderr", &self.stderr))
    }
}

/// Runs a program on an input, and also returns a file with its stdout, positioned at the start.
pub fn run(command: Command, input: impl Read, limits: Limits) -> Result<(Run, File)> {
    run_watching(command, input, limits, || 0)
}

/// As `run`, for a program that may write its output to a file. `file_size` tells the size of that
/// file so far, which the output limit applies to.
pub(crate) fn run_watching(
    mut command: Command,
    input: impl Read,
    limits: Limits,
    file_size: impl Fn() -> u64 + Sync,
) -> Result<(Run, File)> {
    let (mut stdin, mut stdout) = (temporary()?, temporary()?);
    text::for_each_block(input, |block| stdin.write_all(block))?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(stdout.try_clone()?);
    let (child, process) = Process::start(command, limits)?;
    let run = process.finish(child, || size(&stdout).max(file_size()))?;
    stdout.rewind()?;
    Ok((run, stdout))
}

fn temporary() -> Result<File> {
    let place = || format!("cannot make a file in {}", std::env::temp_dir().display());
    tempfile::tempfile().with_context(place)
}

fn size(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}
