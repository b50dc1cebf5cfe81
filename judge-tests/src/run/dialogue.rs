//! Running a solution and an interactor, each reading what the other writes.
//!
//! All that they say passes through the harness. A side sees the end of its input only once the
//! other's ending has been noted, so it is known which one ended first.

use super::process::{POLL, Process};
use super::transcript::{INTERACTOR, SOLUTION, SPEAKERS, Transcript, relay};
use super::{Ending, Limits, Run};
use anyhow::Result;
use std::io;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How long an interactor gets to finish a rejection that the solution has already died of.
const TIME_TO_REJECT: Duration = Duration::from_millis(300);
/// How long an interactor that is reading takes to notice the end of its input: as a rule, and on a
/// busy machine.
const USUAL_TIME_TO_WAKE: Duration = Duration::from_millis(50);
const MOST_TIME_TO_WAKE: Duration = Duration::from_secs(1);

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

/// The two running sides. The arrays are indexed by side.
struct Sides<'a> {
    processes: &'a [Process],
    transcript: &'a Mutex<Transcript>,
    /// Gives each side's number and run when it ends.
    endings: Receiver<(usize, Result<Run>)>,
    /// Dropping a side's hold ends the other side's input.
    holds: Vec<Option<mpsc::Sender<()>>>,
}

/// A side's CPU time, where the system tells it, and how many bytes it has written.
type Progress = (Option<Duration>, u64);

/// A time in which neither side has written or computed.
struct Lull {
    began: Instant,
    progress: [Progress; 2],
    /// A side whose output has been seen to wait for room in the pipe.
    blocked_writer: Option<usize>,
    has_stopped_solution: bool,
}

/// Stops the solution once neither side has written or computed for `longest_lull`.
pub fn converse(mut sides: [(Command, Limits); 2], longest_lull: Duration) -> Result<Dialogue> {
    let wall_limit = sides[SOLUTION].1.wall;
    let (transcript, mut holds) = (Arc::new(Mutex::new(Transcript::default())), Vec::new());
    for speaker in [SOLUTION, INTERACTOR] {
        let ((from, stdout), (stdin, to)) = (io::pipe()?, io::pipe()?);
        sides[speaker].0.stdout(stdout);
        sides[1 - speaker].0.stdin(stdin);
        holds.push(Some(relay(speaker, from, to, transcript.clone())));
    }
    let [solution, interactor] = sides.map(|(command, limits)| Process::start(command, limits));
    let (children, processes): (Vec<_>, Vec<_>) = [solution?, interactor?].into_iter().unzip();
    let (processes, transcript) = (&processes[..], &*transcript);
    std::thread::scope(|scope| {
        let (sender, endings) = mpsc::channel();
        for (side, child) in children.into_iter().enumerate() {
            let written = move || transcript.lock().unwrap().bytes_written[side];
            let sender = sender.clone();
            scope.spawn(move || sender.send((side, processes[side].finish(child, written))));
        }
        let sides = Sides { processes, transcript, endings, holds };
        let (first, run, lull) = sides.wait_for_first(longest_lull);
        let run = run?;
        let has_waited_to_the_limit =
            matches!(run.ending, Ending::WallLimit(_)) && run.usage.time < longest_lull;
        if first == SOLUTION && (lull.has_stopped_solution || has_waited_to_the_limit) {
            sides.end_after_stall(run, lull, longest_lull, wall_limit)
        } else {
            sides.end_after(first, run)
        }
    })
}

impl Sides<'_> {
    fn progress(&self) -> [Progress; 2] {
        let written = self.transcript.lock().unwrap().bytes_written;
        [SOLUTION, INTERACTOR].map(|side| (self.processes[side].cpu_time(), written[side]))
    }

    /// Returns the side that ends first, its run, and the lull that was going on then.
    fn wait_for_first(&self, longest_lull: Duration) -> (usize, Result<Run>, Lull) {
        let new_lull = || Lull {
            began: Instant::now(),
            progress: self.progress(),
            blocked_writer: None,
            has_stopped_solution: false,
        };
        let mut lull = new_lull();
        loop {
            if let Ok((side, run)) = self.endings.recv_timeout(POLL) {
                return (side, run, lull);
            } else if self.progress() != lull.progress && !lull.has_stopped_solution {
                lull = new_lull();
            } else if lull.began.elapsed() > longest_lull {
                let is_undelivered = self.transcript.lock().unwrap().is_undelivered;
                let blocked_writer = is_undelivered.iter().rposition(|&is_blocked| is_blocked);
                lull.blocked_writer = lull.blocked_writer.or(blocked_writer);
                // Where CPU time cannot be read, the solution may be computing, so only its wall
                // limit stops it.
                if lull.progress.iter().all(|(time, _)| time.is_some()) {
                    lull.has_stopped_solution = true;
                    self.processes[SOLUTION].kill();
                }
            }
        }
    }

    /// Waits for the other side, after the side `first` has ended by itself or at a limit.
    fn end_after(mut self, first: usize, run: Run) -> Result<Dialogue> {
        let mut unprompted = None;
        if run.failure().is_some() && first == SOLUTION {
            unprompted = self.endings.recv_timeout(TIME_TO_REJECT).ok();
        } else if run.failure().is_some() {
            self.processes[SOLUTION].kill();
        }
        let interactor_ended_first = first == INTERACTOR || unprompted.is_some();
        self.holds[first] = None;
        let mut runs = [run, unprompted.map_or_else(|| self.endings.recv(), Ok)?.1?];
        runs.swap(SOLUTION, first);
        let ([solution, interactor], conversation) = (runs, self.transcript.lock().unwrap().show());
        Ok(Dialogue { solution, interactor, interactor_ended_first, stall: None, conversation })
    }

    /// Finds why the solution had to be stopped. No system tells portably whether a program is
    /// reading or asleep, so this ends the interactor's input and sees whether that wakes it.
    fn end_after_stall(
        mut self,
        solution: Run,
        lull: Lull,
        longest_lull: Duration,
        wall_limit: Duration,
    ) -> Result<Dialogue> {
        let was_silent = lull.began.elapsed() > longest_lull;
        let (conversation, pauses) = {
            let transcript = self.transcript.lock().unwrap();
            (transcript.show(), transcript.pauses[INTERACTOR])
        };
        self.holds[SOLUTION] = None;
        let at_once = self.endings.recv_timeout(USUAL_TIME_TO_WAKE).ok();
        let has_stirred = self.progress()[INTERACTOR] != lull.progress[INTERACTOR];
        let woke_at_once = at_once.is_some() || was_silent && has_stirred;
        let ending = at_once.or_else(|| self.endings.recv_timeout(MOST_TIME_TO_WAKE).ok());
        // An interactor may end before the relay has read its last words.
        let deadline = Instant::now() + MOST_TIME_TO_WAKE;
        let is_complete = || self.transcript.lock().unwrap().is_complete[INTERACTOR];
        while ending.is_some() && !is_complete() && Instant::now() < deadline {
            std::thread::sleep(POLL);
        }
        let has_answered_late = self.progress()[INTERACTOR].1 != lull.progress[INTERACTOR].1;
        let was_reading = woke_at_once || ending.is_some() && !has_answered_late;
        self.processes[INTERACTOR].kill();
        let interactor = ending.map_or_else(|| self.endings.recv(), Ok)?.1?;

        let has_used_up_the_time =
            !lull.has_stopped_solution && interactor.usage.time.max(pauses) > wall_limit / 2;
        let stall = match lull.blocked_writer {
            Some(x) => Some(Stall::FullPipe { writer: SPEAKERS[x], reader: SPEAKERS[1 - x] }),
            None if !was_reading || has_used_up_the_time => Some(Stall::SlowInteractor),
            None => was_silent.then_some(Stall::Silence),
        };
        Ok(Dialogue { solution, interactor, interactor_ended_first: false, stall, conversation })
    }
}
