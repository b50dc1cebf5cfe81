//! Running a program within limits.
//!
//! Its output streams into unnamed temporary files. So the harness stays small, and the time
//! measured does not depend on how fast the output is compared.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::confine;

use crate::text;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

pub const STACK_LIMIT: u64 = 1 << 30;
/// Far above any judge's limit: this only stops a runaway.
pub const MEMORY_LIMIT: u64 = 3 << 30;
/// For output whose right size is unknown.
pub const OUTPUT_LIMIT: u64 = 1 << 30;
const STDERR_LIMIT: u64 = 256 << 20;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(ExitStatus),
    TimeLimit(Duration),
    OutputLimit(&'static str, u64),
}

pub struct Run {
    pub ending: Ending,
    pub time: Duration,
    /// In bytes.
    pub peak_memory: u64,
    /// Positioned at its start.
    pub stdout: File,
    /// The last few lines of stderr, each after a line break.
    pub stderr: String,
}

impl Run {
    /// Why the run failed, if it did.
    pub fn failure(&self) -> Option<String> {
        let cause = match self.ending {
            Ending::Exited(status) if status.success() => return None,
            Ending::Exited(status) => status.to_string(),
            Ending::TimeLimit(limit) => format!("ran for more than {limit:?}"),
            Ending::OutputLimit(stream, limit) => format!("wrote over {limit} bytes to {stream}"),
        };
        Some(cause + &self.stderr)
    }
}

pub fn run(mut command: Command, input: impl Read, limits: Limits) -> Result<Run> {
    let temporary = || tempfile::tempfile().context("cannot make a temporary file");
    let (mut stdin, mut stdout, mut stderr) = (temporary()?, temporary()?, temporary()?);
    text::for_each_block(input, |block| stdin.write_all(block))?;
    stdin.rewind()?;
    command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    // A backtrace would push the panic's message out of the lines that are shown.
    command.env("RUST_BACKTRACE", "0");

    let began = Instant::now();
    let (child, tree) = system::Tree::spawn(&mut command)
        .with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let overrun = |time| {
        [("stdout", &stdout, limits.output), ("stderr", &stderr, STDERR_LIMIT)]
            .into_iter()
            .find(|(_, file, limit)| file.metadata().is_ok_and(|file| file.len() > *limit))
            .map(|(stream, _, limit)| Ending::OutputLimit(stream, limit))
            .or((time > limits.time).then_some(Ending::TimeLimit(limits.time)))
    };
    let (waited, time) = std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        let (tree, overrun) = (&tree, &overrun);
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(5)) == Err(RecvTimeoutError::Timeout) {
                if overrun(began.elapsed()).is_some() {
                    return tree.kill();
                }
            }
        });
        (system::wait(child), began.elapsed())
    });
    drop(tree);
    let (status, peak_memory) = waited?;
    let ending = overrun(time).unwrap_or(Ending::Exited(status));
    stdout.rewind()?;
    Ok(Run { ending, time, peak_memory, stdout, stderr: last_lines(&mut stderr)? })
}

fn last_lines(file: &mut File) -> Result<String> {
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(1000)))?;
    file.take(1000).read_to_end(&mut end)?;
    let is_shown = |line: &&[u8]| !line.is_empty() && !line.starts_with(b"note: run with `RUST_");
    let lines: Vec<_> = end.split(|&byte| byte == b'\n').filter(is_shown).collect();
    let last = &lines[lines.len().saturating_sub(8)..];
    Ok(last.iter().map(|line| format!("\n{}", text::escape(line))).collect())
}
