//! From a program and a case to a verdict.

mod files;
mod interaction;
mod output;
mod referee;
mod verdict;

pub use files::WorkingFolder;
pub use verdict::{Report, Verdict};

use crate::excerpt::{self, labelled};
use crate::run::{Ending, Limits, Run};
use crate::{Case, Comparison, Problem, Workspace};
use anyhow::{Result, bail};
use referee::Referee;
use std::process::Command;

/// A verdict other than a pass, and its cause.
type Fault = (Verdict, String);

/// Judges any program by one problem's settings.
#[derive(Clone)]
pub struct Judge {
    problem: Problem,
    limits: Limits,
    checker: Option<Referee>,
    interactor: Option<Referee>,
}

impl Judge {
    /// Builds the problem's checker and interactor, where it has them.
    pub fn new(workspace: &Workspace, problem: &Problem) -> Result<Judge> {
        let Problem { name, settings, .. } = problem;
        if let Some(reason) = workspace.why_unjudged(problem) {
            bail!("`{name}` cannot be judged: {reason}");
        }
        let referee = |is_used: bool, program: &Option<String>, example| {
            let prepare = || Referee::prepare(workspace, problem, program.as_ref(), example);
            is_used.then(prepare).transpose()
        };
        let has_checker = settings.comparison == Comparison::Checker;
        Ok(Judge {
            problem: problem.clone(),
            limits: settings.limits(),
            interactor: referee(settings.interactive, &settings.interactor_program, "interact")?,
            checker: referee(has_checker, &settings.checker_program, "check")?,
        })
    }

    /// Lifts the limit on CPU time, and keeps only the guard against a hang.
    pub fn without_time_limit(mut self) -> Judge {
        self.limits.time = self.limits.wall;
        self
    }

    pub fn with_stack(mut self, bytes: u64) -> Judge {
        self.limits.stack = bytes;
        self
    }

    /// Runs the program once on the case. An error is a fault of the case, the referee or the
    /// machine, never of the program.
    pub fn judge(&self, program: Command, case: &Case) -> Result<Report> {
        let (run, fault) = match &self.interactor {
            Some(interactor) => self.interact(program, interactor, case)?,
            None => self.run_on_input(program, case)?,
        };
        let (verdict, detail) = fault.unwrap_or((Verdict::Passed, String::new()));
        Ok(Report { verdict, detail, stderr: run.stderr, usage: run.usage })
    }

    /// The limit that a run went over, if any.
    fn overrun(&self, run: &Run) -> Option<Fault> {
        let failure = run.failure();
        if let Some(limit) = self.problem.settings.memory_limit {
            // A program that asks for more than the cap dies before it can use any of it.
            let was_refused = failure.is_some() && run.stderr.contains("memory allocation of");
            // Printing a backtrace takes tens of MiB, which are not the solution's.
            let is_inflated = failure.is_some() && run.stderr.contains(excerpt::BACKTRACE);
            if run.usage.peak_memory > limit && !is_inflated || was_refused {
                let cause = format!("needed more than {} MiB", limit as f64 / 1048576.0);
                return Some((Verdict::MemoryLimit, cause));
            }
        }
        match run.ending {
            Ending::Exited(_) => None,
            Ending::TimeLimit(_) | Ending::WallLimit(_) => Some((Verdict::TimeLimit, failure?)),
            Ending::OutputLimit(..) => Some((Verdict::OutputLimit, failure?)),
        }
    }

    /// The runtime error of a run that kept to its limits, if it had one.
    fn crash(&self, run: &Run) -> Option<Fault> {
        let mut cause = run.failure()?;
        if run.stderr.contains("has overflowed its stack") {
            cause.extend(self.limits.stack_shortfall().map(|note| labelled("note", &note)));
        }
        Some((Verdict::RuntimeError, cause))
    }
}
