//! Running a solution and an interactor, each reading what the other writes.
//!
//! All that they say passes through here. A side sees the end of its input only once the other's
//! ending has been noted, so the one that ended first is known.

use super::process::{POLL, Process};
use super::{Limits, Run};
use crate::excerpt;
use anyhow::Result;
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

const SOLUTION: usize = 0;
const INTERACTOR: usize = 1;
const SPEAKERS: [&str; 2] = ["solution", "interactor"];
const KEPT_LINES: usize = 12;
const KEPT_LINE_BYTES: usize = 1000;
/// How long an interactor gets to finish a rejection that the solution has already died of.
const GRACE: Duration = Duration::from_millis(300);

pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// Whether the interactor ended on what it had been told, and not because the solution left.
    pub interactor_ended_first: bool,
    /// Whether both were stopped because each was waiting for the other.
    pub is_deadlocked: bool,
    /// The last lines, each marked with its speaker.
    pub conversation: String,
}

#[derive(Default)]
struct Transcript {
    lines: VecDeque<(usize, Vec<u8>)>,
    /// How many bytes each side has written.
    sizes: [u64; 2],
}

/// Both sides are taken to be waiting once neither has spoken or computed for `patience`.
pub fn converse(mut sides: [(Command, Limits); 2], patience: Duration) -> Result<Dialogue> {
    let transcript = Arc::new(Mutex::new(Transcript::default()));
    let mut holds = Vec::new();
    for speaker in [SOLUTION, INTERACTOR] {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        sides[speaker].0.stdout(stdout);
        sides[1 - speaker].0.stdin(stdin);
        holds.push(Some(relay(speaker, from, to, transcript.clone())));
    }
    let [solution, interactor] = sides.map(|(command, limits)| Process::start(command, limits));
    let (children, processes): (Vec<_>, Vec<_>) = [solution?, interactor?].into_iter().unzip();
    let written = |side: usize| transcript.lock().unwrap().sizes[side];

    thread::scope(|scope| {
        let (sender, endings) = mpsc::channel();
        for (side, (child, process)) in children.into_iter().zip(&processes).enumerate() {
            let sender = sender.clone();
            scope.spawn(move || sender.send((side, process.finish(child, || written(side)))));
        }
        let mut last_activity = (Instant::now(), [(None, 0); 2]);
        let mut is_deadlocked = false;
        let (first, first_run) = loop {
            if let Ok(ending) = endings.recv_timeout(POLL) {
                break ending;
            }
            let activity = [SOLUTION, INTERACTOR].map(|x| (processes[x].cpu_time(), written(x)));
            if activity != last_activity.1 || activity.iter().any(|(time, _)| time.is_none()) {
                last_activity = (Instant::now(), activity);
            } else if last_activity.0.elapsed() > patience {
                is_deadlocked = true;
                processes.iter().for_each(Process::kill);
            }
        };
        let has_failed = !first_run.as_ref().is_ok_and(|run| run.failure().is_none());
        let mut unprompted = None;
        if has_failed && first == SOLUTION {
            unprompted = endings.recv_timeout(GRACE).ok();
        } else if has_failed {
            processes[SOLUTION].kill();
        }
        let interactor_ended_first = first == INTERACTOR || unprompted.is_some();
        holds[first] = None;
        let (_, second_run) = unprompted.map_or_else(|| endings.recv(), Ok)?;
        let mut runs = [first_run?, second_run?];
        runs.swap(SOLUTION, first);
        let [solution, interactor] = runs;
        let conversation = transcript.lock().unwrap().show();
        Ok(Dialogue { solution, interactor, interactor_ended_first, is_deadlocked, conversation })
    })
}

/// Passes on what one side writes. The other's input stays open until the result is dropped.
fn relay(
    speaker: usize,
    mut from: PipeReader,
    mut to: PipeWriter,
    transcript: Arc<Mutex<Transcript>>,
) -> Sender<()> {
    let (hold, released) = mpsc::channel();
    thread::spawn(move || {
        let mut block = vec![0; 1 << 16];
        while let Ok(size @ 1..) = from.read(&mut block) {
            transcript.lock().unwrap().add(speaker, &block[..size]);
            // A side may well go on talking to one that has left.
            let _ = to.write_all(&block[..size]);
        }
        released.recv()
    });
    hold
}

impl Transcript {
    fn add(&mut self, speaker: usize, said: &[u8]) {
        self.sizes[speaker] += said.len() as u64;
        for part in said.split_inclusive(|&byte| byte == b'\n') {
            match self.lines.back_mut() {
                Some((last, line)) if *last == speaker && !line.ends_with(b"\n") => {
                    line.truncate(KEPT_LINE_BYTES);
                    line.extend(part);
                }
                _ => self.lines.push_back((speaker, part.to_vec())),
            }
            if self.lines.len() > KEPT_LINES {
                self.lines.pop_front();
            }
        }
    }

    fn show(&self) -> String {
        let show = |(speaker, line): &(usize, Vec<u8>)| {
            format!("\n{:>10}: {}", SPEAKERS[*speaker], excerpt::line(line.trim_ascii_end()))
        };
        self.lines.iter().map(show).collect()
    }
}
