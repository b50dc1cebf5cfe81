//! Passing on what a solution and an interactor say to each other, and keeping a record of it.

use crate::excerpt;
use std::collections::VecDeque;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

pub const SOLUTION: usize = 0;
pub const INTERACTOR: usize = 1;
pub const SPEAKERS: [&str; 2] = ["solution", "interactor"];
const KEPT_LINES: usize = 12;
const KEPT_LINE_BYTES: usize = 1000;

/// What the two sides have said. The arrays are indexed by speaker.
#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<(usize, Vec<u8>)>,
    pub bytes_written: [u64; 2],
    /// The time that each side let pass, in all, before it spoke.
    pub pauses: [Duration; 2],
    last_speech: Option<Instant>,
    /// Whether a side's last block is still waiting for room in the pipe to the other.
    pub is_undelivered: [bool; 2],
    /// Whether each side's output has been read to its end.
    pub is_complete: [bool; 2],
}

/// Passes on what one side writes. The other's input stays open until the result is dropped.
pub fn relay(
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
        transcript.lock().unwrap().is_complete[speaker] = true;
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

    /// The last lines, each marked with its speaker.
    pub fn show(&self) -> String {
        let show = |(speaker, line): &(usize, Vec<u8>)| {
            format!("\n{:>10}: {}", SPEAKERS[*speaker], excerpt::line(line.trim_ascii_end()))
        };
        self.lines.iter().map(show).collect()
    }
}
