//! A verb running in a process of its own, so that it can be cancelled at any point.

use super::Event;
use anyhow::{Context, Result};
use judge_tests::run::Tree;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// How long a cancelled job gets to stop its own programs before it is killed.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Test,
    Bundle,
}

/// Dropping this cancels it.
pub struct Job {
    step: Step,
    tree: Tree,
    ending: Receiver<io::Result<Option<String>>>,
}

impl Job {
    pub fn start(program: &Path, step: Step, problem: &str, events: Sender<Event>) -> Result<Job> {
        let mut command = Command::new(program);
        match step {
            Step::Test => command.args(["test", "--", problem]),
            Step::Bundle => command.args(["bundle", "--", problem]).stdout(Stdio::piped()),
        };
        let (mut child, tree) = Tree::spawn(command.stdin(Stdio::null()), None)
            .with_context(|| format!("cannot run {}", program.display()))?;
        let (sender, ending) = mpsc::channel();
        std::thread::spawn(move || {
            let mut stdout = String::new();
            let read = child.stdout.take().map(|mut pipe| pipe.read_to_string(&mut stdout));
            let status = child.wait().and_then(|status| read.transpose().map(|_| status));
            let _ = sender.send(status.map(|status| status.success().then_some(stdout)));
            let _ = events.send(Event::Ended);
        });
        Ok(Job { step, tree, ending })
    }

    /// Once it has ended: its step and, if it succeeded, the bundle that it printed.
    pub fn outcome(&mut self) -> Option<(Step, Option<String>)> {
        Some((self.step, self.ending.try_recv().ok()?.ok().flatten()))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.tree.interrupt();
        let _ = self.ending.recv_timeout(GRACE);
    }
}
