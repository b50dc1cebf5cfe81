//! One run of one problem. It has a process of its own, so that it can be cancelled at any point.

use super::Event;
use crate::scoreboard::{Rows, Score};
use crate::verbs::{bundle, test};
use crate::{rehearsal, solution, terminal};
use anstream::println;
use anyhow::{Context, Result};
use judge_tests::run::{Scratch, Tree};
use judge_tests::{Problem, Workspace};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// The hidden verb with which a job's process runs `work`.
pub const VERB: &str = "watch-job";
/// How long a cancelled job gets to stop its own programs before it is killed.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Goal {
    /// Judge the solution, and leave the clipboard alone.
    Judge,
    /// Judge the solution and, if it passes, make and check its bundle.
    BundleIfPassed,
    /// Make and compile the bundle, whatever its verdicts.
    BundleAnyway,
}

/// What a job reports to `watch`.
#[derive(Default, serde::Deserialize, serde::Serialize)]
pub struct Outcome {
    /// The files that the job's builds read.
    pub sources: BTreeSet<PathBuf>,
    /// Whether the solution compiled, and its bundle too if the job came to that.
    pub compiles: bool,
    /// The score of the last program that the job judged, if it judged any.
    pub score: Option<Score>,
    /// The text to copy.
    pub bundle: Option<String>,
}

/// A job as `watch` sees it. Dropping this cancels the job.
pub struct Job {
    pub problem: String,
    pub goal: Goal,
    tree: Tree,
    ending: Receiver<Outcome>,
}

impl Job {
    /// `program` is this program. `events` hears when the job ends.
    pub fn start(
        program: &Path,
        problem: String,
        goal: Goal,
        events: Sender<Event>,
    ) -> Result<Job> {
        // The job's stdout is the terminal, so its outcome comes back in a file.
        let folder = Scratch::new()?;
        let mut command = Command::new(program);
        command.args([VERB, "--", &problem, &format!("{goal:?}")]).arg(folder.join("outcome"));
        let (mut child, tree) = Tree::spawn(command.stdin(Stdio::null()), None)
            .with_context(|| format!("cannot run {}", program.display()))?;
        let (sender, ending) = mpsc::channel();
        std::thread::spawn(move || {
            let json = child.wait().and_then(|_| std::fs::read(folder.join("outcome")));
            let outcome = serde_json::from_slice(&json.unwrap_or_default());
            let _ = sender.send(outcome.unwrap_or_default());
            let _ = events.send(Event::JobEnded);
        });
        Ok(Job { problem, goal, tree, ending })
    }

    /// This is `None` until the job has ended.
    pub fn outcome(&self) -> Option<Outcome> {
        self.ending.try_recv().ok()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.tree.interrupt();
        let _ = self.ending.recv_timeout(GRACE);
    }
}

/// What a job's process does. It writes its outcome to `report`, even if it fails.
pub fn work(workspace: &Workspace, name: &str, goal: Goal, report: &Path) -> Result<()> {
    let mut outcome = Outcome::default();
    let result =
        workspace.problem(name).and_then(|x| work_towards(workspace, &x, goal, &mut outcome));
    outcome.sources.extend(workspace.sources_of(name)?);
    fs_err::write(report, serde_json::to_vec(&outcome)?)?;
    result
}

/// Fills in `outcome` step by step, so that it tells how far the job got before an error.
fn work_towards(
    workspace: &Workspace,
    problem: &Problem,
    goal: Goal,
    outcome: &mut Outcome,
) -> Result<()> {
    let name = &problem.name;
    if goal != Goal::BundleAnyway && workspace.is_untouched(problem) {
        println!("{name} is not judged while it is the template");
        return Ok(());
    }
    let read_manifest = || fs_err::read(problem.folder.join("Cargo.toml"));
    let manifest = read_manifest()?;
    let program = solution::build(workspace, problem)?;
    if read_manifest()? != manifest {
        // The build has added a crate. `watch` runs a changed problem again, and one table will do.
        return Ok(());
    }
    outcome.compiles = true;

    if goal != Goal::BundleAnyway {
        outcome.score = test::judge_solution(workspace, problem, &program, &[])?;
        match outcome.score {
            Some(score) if goal == Goal::Judge => println!("{score}{}", score.offer(name)),
            Some(score) if score.failed > 0 => println!("{score}"),
            // A passing score would look like the sign to paste, so it waits for the copy.
            _ => {}
        }
        if goal == Goal::Judge || outcome.score.is_some_and(|score| score.failed > 0) {
            return Ok(());
        }
    }

    println!("{name} is not copied yet: checking the file to submit...");
    outcome.compiles = false;
    let (bundle, folder) = (bundle::make(workspace, problem)?, Scratch::new()?);
    // Code that only the judge compiles may come from files that no build here reads.
    outcome.sources.extend(bundle.files.iter().cloned());
    let program = bundle::compile(&bundle, problem, &folder)?;
    outcome.compiles = true;
    if goal == Goal::BundleAnyway {
        let score = bundle::judge(workspace, problem, &program, Rows::None);
        outcome.score = score.inspect_err(terminal::error).unwrap_or_default();
    } else if outcome.score.is_some() {
        outcome.score = Some(rehearsal::judge(problem, &program, Rows::Failures)?);
        if outcome.score.is_some_and(|score| score.failed > 0) {
            return Ok(());
        }
    }
    outcome.bundle = Some(bundle.source);
    Ok(())
}
