//! Running a solution and an interactor, each reading what the other writes.
//!
//! All that they say passes through this module. A side sees the end of its input only once the
//! other's ending has been noted, so it is known which one ended first.

use super::process::{POLL, Process};
use super::{Ending, Limits, Run};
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
const TIME_TO_REJECT: Duration = Duration::from_millis(300);
/// How long an interactor that is reading gets to notice the end of its input.
const TIME_TO_WAKE: Duration = Duration::from_secs(1);

pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// Whether the interactor ended on what it had been told, and not because the solution left.
    pub interactor_ended_first: bool,
    pub stall: Option<Stall>,
    /// The last lines, each marked with its speaker.
    pub conversation: String,
}

/// Why a solution that was not computing had to be stopped.
pub enum Stall {
    /// One side had written more than the pipe to the other holds.
    FullPipe { writer: &'static str, reader: &'static str },
    /// The interactor was computing or sleeping, and not reading.
    SlowInteractor,
    /// The interactor was reading, and the solution wrote nothing.
    Silence,
}

/// What the two sides have said. The arrays are indexed by speaker.
#[derive(Default)]
struct Transcript {
    lines: VecDeque<(usize, Vec<u8>)>,
    bytes_written: [u64; 2],
    /// The time that each side let pass, in all, before it spoke.
    pauses: [Duration; 2],
    last_speech: Option<Instant>,
    /// Whether a side's last block is still waiting for room in the pipe to the other.
    is_undelivered: [bool; 2],
}

/// The time since either side last wrote or computed.
struct Lull {
    began: Instant,
    /// Each side's CPU time, where the system tells it, and bytes written, when the lull began.
    progress: [(Option<Duration>, u64); 2],
    /// A side whose output has been seen to wait for the other during the lull.
    blocked_writer: Option<usize>,
}

/// Stops the solution once neither side has written or computed for `longest_lull`.
pub fn converse(mut sides: [(Command, Limits); 2], longest_lull: Duration) -> Result<Dialogue> {
    let half_the_wall_time = sides[SOLUTION].1.wall / 2;
    let transcript = Arc::new(Mutex::new(Transcript::default()));
    // Dropping a side's hold ends the other side's input.
    let mut holds = Vec::new();
    for speaker in [SOLUTION, INTERACTOR] {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        sides[speaker].0.stdout(stdout);
        sides[1 - speaker].0.stdin(stdin);
        holds.push(Some(relay(speaker, from, to, transcript.clone())));
    }
    let [solution, interactor] = sides.map(|(command, limits)| Process::start(command, limits));
    let (children, processes): (Vec<_>, Vec<_>) = [solution?, interactor?].into_iter().unzip();
    let written = |side: usize| transcript.lock().unwrap().bytes_written[side];

    thread::scope(|scope| {
        let (sender, endings) = mpsc::channel();
        for (side, (child, process)) in children.into_iter().zip(&processes).enumerate() {
            let sender = sender.clone();
            scope.spawn(move || sender.send((side, process.finish(child, || written(side)))));
        }
        let progress = || [SOLUTION, INTERACTOR].map(|x| (processes[x].cpu_time(), written(x)));
        let new_lull =
            || Lull { began: Instant::now(), progress: progress(), blocked_writer: None };
        let (mut lull, mut was_stopped) = (new_lull(), false);
        let (first, first_run) = loop {
            if let Ok(ending) = endings.recv_timeout(POLL) {
                break ending;
            } else if was_stopped {
                continue;
            } else if progress() != lull.progress {
                lull = new_lull();
            } else if lull.began.elapsed() > longest_lull {
                let is_undelivered = transcript.lock().unwrap().is_undelivered;
                lull.blocked_writer =
                    lull.blocked_writer.or(is_undelivered.iter().rposition(|&x| x));
                // Where CPU time cannot be read, the solution may be computing. Its wall limit
                // then ends a stall.
                was_stopped = lull.progress.iter().all(|(time, _)| time.is_some());
                if was_stopped {
                    processes[SOLUTION].kill();
                }
            }
        };
        let (first_run, was_silent) = (first_run?, lull.began.elapsed() > longest_lull);
        let has_waited_to_the_limit =
            matches!(first_run.ending, Ending::WallLimit(_)) && first_run.usage.time < longest_lull;
        let has_stalled = first == SOLUTION && (was_stopped || has_waited_to_the_limit);

        let mut second = None;
        if first_run.failure().is_some() && first == INTERACTOR {
            processes[SOLUTION].kill();
        } else if first_run.failure().is_some() && !has_stalled {
            second = endings.recv_timeout(TIME_TO_REJECT).ok();
        }
        let interactor_ended_first = first == INTERACTOR || second.is_some();
        holds[first] = None;
        // An interactor that was reading now meets the end of its input, and ends or stirs.
        let mut was_reading = false;
        if has_stalled {
            second = endings.recv_timeout(TIME_TO_WAKE).ok();
            let has_stirred = was_stopped && progress()[INTERACTOR] != lull.progress[INTERACTOR];
            was_reading = second.is_some() || has_stirred;
            processes[INTERACTOR].kill();
        }
        let mut runs = [first_run, second.map_or_else(|| endings.recv(), Ok)?.1?];
        runs.swap(SOLUTION, first);
        let [solution, interactor] = runs;

        let transcript = transcript.lock().unwrap();
        let interactors_time = interactor.usage.time.max(transcript.pauses[INTERACTOR]);
        let is_slow = !was_reading || !was_stopped && interactors_time > half_the_wall_time;
        let stall = match lull.blocked_writer {
            _ if !has_stalled => None,
            Some(x) => Some(Stall::FullPipe { writer: SPEAKERS[x], reader: SPEAKERS[1 - x] }),
            None if is_slow => Some(Stall::SlowInteractor),
            None => was_silent.then_some(Stall::Silence),
        };
        let conversation = transcript.show();
        Ok(Dialogue { solution, interactor, interactor_ended_first, stall, conversation })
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
            transcript.lock().unwrap().is_undelivered[speaker] = false;
        }
        released.recv()
    });
    hold
}

impl Transcript {
    fn add(&mut self, speaker: usize, said: &[u8]) {
        self.bytes_written[speaker] += said.len() as u64;
        self.is_undelivered[speaker] = true;
        let previous = self.last_speech.replace(Instant::now());
        self.pauses[speaker] += previous.map_or(Duration::ZERO, |time| time.elapsed());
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
