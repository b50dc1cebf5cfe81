//! `cargo judge watch`

mod job;
mod saves;

use crate::intake::{self, Task};
use crate::terminal::{self, BAD, BOLD, GOOD};
use crate::{choice, clipboard};
use anstream::println;
use anyhow::Result;
use job::{Job, Step};
use judge_tests::Workspace;
use saves::{Save, Saves};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

/// One save is several changes in quick succession. It is over after this long without one.
const QUIET: Duration = Duration::from_millis(5);

enum Event {
    Received(Box<Result<Task>>),
    Changed(PathBuf),
    /// Some job has ended, though it may be one that was cancelled.
    Ended,
}

struct Watch<'a> {
    workspace: &'a Workspace,
    /// This program. The path is taken early, since Cargo may replace the file.
    program: PathBuf,
    copies: bool,
    sender: Sender<Event>,
    /// The problem that is being judged, or was last.
    current: Option<String>,
    /// Whether it has changed since its last run began.
    is_due: bool,
    job: Option<Job>,
    on_clipboard: Option<String>,
}

pub fn run(workspace: &Workspace, port: u16, copies: bool) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let mut saves = Saves::watch(workspace, sender.clone())?;
    let deliver = sender.clone();
    if let Err(error) =
        intake::serve(port, move |task| drop(deliver.send(Event::Received(task.into()))))
    {
        terminal::note(format!("{error:#}"));
    }
    println!("watching: save a solution to have it judged, or press Ctrl-C to stop");
    let program = std::env::current_exe()?;
    let (current, job, on_clipboard) = (None, None, None);
    let mut watch =
        Watch { workspace, program, copies, sender, current, is_due: false, job, on_clipboard };
    let mut changed = Vec::new();
    loop {
        let event =
            if changed.is_empty() { events.recv().ok() } else { events.recv_timeout(QUIET).ok() };
        match event {
            Some(Event::Received(task)) => intake::accept(workspace, *task),
            Some(Event::Changed(path)) => changed.push(path),
            Some(Event::Ended) => {
                watch.go_on()?;
                saves.follow_libraries(workspace);
            }
            None => watch.notice(saves::sort_out(workspace, changed.drain(..)))?,
        }
        if changed.is_empty() && watch.is_due && watch.job.is_none() {
            watch.is_due = false;
            watch.start(Step::Test)?;
        }
    }
}

impl Watch<'_> {
    fn notice(&mut self, save: Option<Save>) -> Result<()> {
        let Some(Save { problem, is_manifest }) = save else { return Ok(()) };
        // A run may add the judge's crates to the manifest, and must not cancel itself.
        let lets_run_end = is_manifest && problem == self.current;
        if !lets_run_end && self.job.take().is_some() {
            terminal::progress("");
            println!("cancelled");
        }
        self.current = match problem.or(self.current.take()) {
            None => {
                choice::last_edited(self.workspace, |name| saves::is_begun(self.workspace, name))?
            }
            problem => problem,
        };
        self.is_due = true;
        Ok(())
    }

    fn start(&mut self, step: Step) -> Result<()> {
        let Some(name) = &self.current else { return Ok(()) };
        if step == Step::Test {
            println!("\n{BOLD}{name}{BOLD:#}");
        }
        self.job = Some(Job::start(&self.program, step, name, self.sender.clone())?);
        Ok(())
    }

    fn go_on(&mut self) -> Result<()> {
        let Some((step, outcome)) = self.job.as_mut().and_then(Job::outcome) else { return Ok(()) };
        self.job = None;
        let Some(name) = self.current.clone().filter(|_| self.copies && !self.is_due) else {
            return Ok(());
        };
        let copied = match (step, outcome) {
            (Step::Test, Some(_)) => return self.start(Step::Bundle),
            (Step::Bundle, Some(source)) => {
                clipboard::copy(&source).inspect_err(terminal::error).ok()
            }
            (_, None) => None,
        };
        match (copied, &self.on_clipboard) {
            (Some(()), _) => {
                println!("{GOOD}{name} is on the clipboard{GOOD:#}");
                self.on_clipboard = Some(name);
            }
            (None, Some(old)) => {
                println!(
                    "{BAD}the clipboard is out of date{BAD:#}: it has an earlier bundle, of {old}"
                );
            }
            (None, None) => {
                println!("{BAD}the clipboard is out of date{BAD:#}: nothing was copied")
            }
        }
        Ok(())
    }
}
