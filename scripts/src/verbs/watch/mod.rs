//! `cargo judge watch`: judging each problem when it is saved, and keeping the clipboard current.
//!
//! One loop takes every event. `saves` tells which problems a change concerns, `agenda` chooses the
//! next one, a `job` runs it, and `status` copies its bundle and words the last line.

mod agenda;
mod enter;
pub mod job;
mod saves;
mod snapshot;
mod status;

use crate::choice;
use crate::intake::{self, Task};
use crate::terminal::{self, BOLD};
use agenda::Agenda;
use anstream::println;
use anyhow::Result;
use job::{Goal, Job};
use judge_tests::Workspace;
use saves::{Save, Saves};
use status::Status;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

/// One save is several changes in quick succession. It is over after this long without one.
const QUIET: Duration = Duration::from_millis(5);
/// A shorter wait is enough once the file that was being written is closed, which Linux reports.
const QUIET_AFTER_WRITE: Duration = Duration::from_millis(1);
/// How often an idle `watch` looks for changes that the system has not reported.
const POLL: Duration = Duration::from_millis(250);
/// For this many problems, the files that earlier builds read are watched from the start.
const RECENT_PROBLEMS: usize = 16;

pub enum Event {
    /// Competitive Companion has sent a problem.
    Received(Box<Result<Task>>),
    Changed(PathBuf),
    /// Some file that was open for writing has been closed.
    WriteEnded,
    /// Some job has ended, though it may be one that was cancelled.
    JobEnded,
    Enter,
    StdinEnded,
}

struct Watch<'a> {
    workspace: &'a Workspace,
    /// This program. The path is taken early, since Cargo may replace the file.
    program: PathBuf,
    events: Sender<Event>,
    saves: Saves<'a>,
    /// The saves that wait for `QUIET` to pass.
    unsettled: Vec<Save>,
    agenda: Agenda,
    job: Option<Job>,
    /// The problems that have been judged since `watch` began.
    judged: HashSet<String>,
    /// This is `None` without `--copy`.
    status: Option<Status>,
}

pub fn run(workspace: &Workspace, port: u16, copies: bool) -> Result<()> {
    let (sender, events) = mpsc::channel();
    let mut watch = Watch {
        workspace,
        program: std::env::current_exe()?,
        events: sender.clone(),
        saves: Saves::watch(workspace, sender.clone())?,
        unsettled: Vec::new(),
        agenda: Agenda::default(),
        job: None,
        judged: HashSet::new(),
        status: copies.then(Status::default),
    };
    let mut problems = choice::by_last_edit(workspace, |name| is_begun(workspace, name))?;
    for problem in &problems[problems.len().saturating_sub(RECENT_PROBLEMS)..] {
        watch.saves.look_at(problem, workspace.sources_of(problem).unwrap_or_default());
    }
    watch.agenda.in_hand = problems.pop();
    if copies {
        enter::listen(sender.clone());
    }
    let deliver = move |task| drop(sender.send(Event::Received(Box::new(task))));
    if let Err(error) = intake::serve(port, deliver) {
        terminal::note(format!("{error:#}"));
    }
    println!("watching: save a solution to have it judged, or press Ctrl-C to stop");

    let mut deadline = Instant::now() + POLL;
    loop {
        let wait = deadline.checked_duration_since(Instant::now());
        match wait.and_then(|wait| events.recv_timeout(wait).ok()) {
            Some(Event::Received(task)) => intake::accept(workspace, *task),
            Some(Event::Changed(path)) if watch.note_change(&path) => {
                deadline = Instant::now() + QUIET;
            }
            Some(Event::WriteEnded) if !watch.unsettled.is_empty() => {
                deadline = Instant::now() + QUIET_AFTER_WRITE;
            }
            Some(Event::Changed(_) | Event::WriteEnded) => {}
            Some(Event::JobEnded) => watch.end_job(),
            Some(Event::Enter) => watch.copy_anyway()?,
            Some(Event::StdinEnded) => {
                watch.status.iter_mut().for_each(|x| x.has_stdin_ended = true)
            }
            None if watch.unsettled.is_empty() => {
                let began = Instant::now();
                watch.poll();
                // With thousands of cases a poll is slow. It gets a hundredth of the time at most.
                deadline = Instant::now() + POLL.max(100 * began.elapsed());
            }
            None => watch.settle(),
        }
        if watch.job.is_none() && watch.unsettled.is_empty() {
            watch.start_next()?;
        }
    }
}

impl Watch<'_> {
    /// Tells whether the change concerns any problem.
    fn note_change(&mut self, path: &Path) -> bool {
        let running = self.job.as_ref().map(|job| job.problem.as_str());
        let saves = self.saves.concerning(path, self.agenda.in_hand.as_deref(), running);
        let concerns_any = !saves.is_empty();
        self.unsettled.extend(saves);
        self.unsettled.dedup();
        concerns_any
    }

    /// Puts the latest saves on the agenda, and cancels the job if they have overtaken it.
    fn settle(&mut self) {
        for save in std::mem::take(&mut self.unsettled) {
            let (Save::Own(name) | Save::Used(name)) = &save;
            // A problem that has only just been made is not worth a run. One that is the template
            // again is, since its last verdict no longer holds.
            if self.judged.contains(name) || is_begun(self.workspace, name) {
                match save {
                    Save::Own(name) => self.agenda.note_save(&name, Instant::now()),
                    Save::Used(name) => _ = self.agenda.due.insert(name),
                }
            }
        }
        let (agenda, Some(job)) = (&self.agenda, &self.job) else { return };
        let is_overtaken = agenda.due.iter().any(|x| *x == job.problem || agenda.is_in_hand(x));
        if is_overtaken || job.goal != Goal::Judge && !agenda.is_in_hand(&job.problem) {
            self.cancel();
        }
    }

    /// Stops the job. Its problem is due again, since it has had no verdict.
    fn cancel(&mut self) {
        if let Some(problem) = self.job.take().map(|job| job.problem.clone()) {
            terminal::progress("");
            println!("cancelled");
            self.agenda.due.insert(problem);
        }
    }

    /// Makes the problem in hand due if its files have changed. A running job does that at its end.
    fn poll(&mut self) {
        if let (Some(problem), None) = (self.agenda.in_hand.clone(), &self.job)
            && self.saves.look_at(&problem, BTreeSet::new())
        {
            self.unsettled.push(Save::Used(problem));
            self.settle();
        }
    }

    fn copy_anyway(&mut self) -> Result<()> {
        self.settle();
        let Some(problem) = self.agenda.in_hand.clone() else { return Ok(()) };
        if self.job.as_ref().is_some_and(|job| job.goal == Goal::BundleAnyway) {
            return Ok(());
        }
        self.cancel();
        self.agenda.due.remove(&problem);
        self.start(problem, Goal::BundleAnyway)
    }

    fn start_next(&mut self) -> Result<()> {
        let Some(problem) = self.agenda.take_next() else { return Ok(()) };
        let copies = self.status.is_some() && self.agenda.is_in_hand(&problem);
        self.start(problem, if copies { Goal::BundleIfPassed } else { Goal::Judge })
    }

    fn start(&mut self, problem: String, goal: Goal) -> Result<()> {
        println!("\n{BOLD}{problem}{BOLD:#}");
        self.judged.insert(problem.clone());
        self.status.iter_mut().for_each(|status| status.begin_run(&problem, goal));
        self.saves.look_at(&problem, BTreeSet::new());
        self.job = Some(Job::start(&self.program, problem, goal, self.events.clone())?);
        Ok(())
    }

    fn end_job(&mut self) {
        let ended = self.job.as_ref().and_then(|job| Some((job.problem.clone(), job.outcome()?)));
        let Some((problem, mut outcome)) = ended else { return };
        self.job = None;
        if self.saves.look_at(&problem, std::mem::take(&mut outcome.sources)) {
            // The outcome is that of files which have since changed.
            self.agenda.due.insert(problem);
            return;
        }
        if self.status.as_mut().is_some_and(|status| status.end_run(&problem, outcome)) {
            self.agenda.end_burst();
        }
        let is_in_hand = self.agenda.is_in_hand(&problem);
        if !is_in_hand {
            // The last line speaks of the problem in hand, which was not looked at during this job.
            self.poll();
        }
        if let Some(status) =
            self.status.as_ref().filter(|_| is_in_hand || self.agenda.due.is_empty())
        {
            println!("{}", status.last_line(self.agenda.in_hand.as_deref()));
        }
    }
}

/// Whether the solution differs from the template. A problem that cannot be read counts as begun.
fn is_begun(workspace: &Workspace, name: &str) -> bool {
    workspace.is_problem(name)
        && !workspace.problem(name).is_ok_and(|problem| workspace.is_untouched(&problem))
}
