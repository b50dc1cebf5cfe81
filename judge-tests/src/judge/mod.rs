//! From a program and a case to a verdict.

mod files;
mod referee;
mod verdict;

pub use files::WorkingFolder;
pub use verdict::{Report, Verdict};

use crate::compare::Output;
use crate::excerpt::{self, labelled};
use crate::run::{self, Ending, Limits, Run, Scratch};
use crate::{Answer, Case, Comparison, Expected, Problem, Tolerance, Workspace, text};
use anyhow::{Context, Result, bail, ensure};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// A verdict other than a pass, and its cause.
type Fault = (Verdict, String);

/// Judges any program by one problem's settings.
#[derive(Clone)]
pub struct Judge {
    problem: Problem,
    limits: Limits,
    /// The checker or the interactor.
    referee: Option<PathBuf>,
}

impl Judge {
    /// Builds the problem's checker or interactor, if it has one.
    pub fn new(workspace: &Workspace, problem: &Problem) -> Result<Judge> {
        let name = &problem.name;
        if let Some(reason) = workspace.why_unjudged(problem) {
            bail!("`{name}` cannot be judged: {reason}");
        }
        let build = |referee| {
            let source = problem.example(referee);
            ensure!(
                source.is_file() && !workspace.is_template(&source),
                "nothing was judged: fill in crates/{name}/examples/{referee}.rs"
            );
            workspace.build_referee(problem, referee)
        };
        let referee = problem.settings.referee().map(build).transpose()?;
        Ok(Judge { problem: problem.clone(), limits: problem.settings.limits(), referee })
    }

    /// For tests, whose result must not depend on the machine: time only guards against hangs.
    pub fn without_time_limit(mut self) -> Judge {
        self.limits.time = self.limits.wall;
        self
    }

    pub fn with_stack(mut self, bytes: u64) -> Judge {
        self.limits.stack = bytes;
        self
    }

    /// An error is a fault of the case, the referee or the machine, never of the program.
    pub fn judge(&self, program: Command, case: &Case) -> Result<Report> {
        let (run, fault) = match &self.referee {
            Some(interactor) if self.problem.settings.interactive => {
                self.interact(program, interactor, case)?
            }
            _ => self.run(program, case)?,
        };
        let (verdict, detail) = fault.unwrap_or((Verdict::Passed, String::new()));
        Ok(Report { verdict, detail, stderr: run.stderr, usage: run.usage })
    }

    fn run(&self, mut program: Command, case: &Case) -> Result<(Run, Option<Fault>)> {
        let settings = &self.problem.settings;
        let (folder, stdin) =
            WorkingFolder::prepare(settings, &mut program, text::open(&case.input)?)?;
        let limits = Limits { output: self.output_limit(case), ..self.limits };
        let (run, mut output) = run::run_watching(program, stdin, limits, || folder.output_size())?;
        let mut fault = self.fault_of(&run);
        if let (Some(path), Some(name)) = (&folder.output, &settings.output_file) {
            let missing = (Verdict::WrongAnswer, format!("the solution did not write {name}"));
            match File::open(path) {
                Ok(file) => output = file,
                Err(_) => fault = fault.or(Some(missing)),
            }
        }
        if fault.is_none() {
            fault = self.compare(case, &output)?.map(|cause| (Verdict::WrongAnswer, cause));
        }
        if let Some((_, detail)) = &mut fault {
            *detail += &excerpt::of_file("input", &case.input)?;
            if let Some(Answer::Text(answer)) = &case.answer {
                *detail += &excerpt::of_file("answer", answer)?;
            }
            *detail += &labelled("output", &excerpt::start(output.read_from_start()?)?);
        }
        Ok((run, fault))
    }

    /// Blames the side that failed first.
    fn interact(
        &self,
        program: Command,
        interactor: &Path,
        case: &Case,
    ) -> Result<(Run, Option<Fault>)> {
        let (settings, folder) = (&self.problem.settings, Scratch::new()?);
        let interactor = referee::command(interactor, case, io::empty(), &folder)?;
        // It must outlast a solution that hangs.
        let helper = Limits { wall: 2 * self.limits.wall, ..settings.helper_limits() };
        let patience = settings.time_limit + Duration::from_secs(1);
        let dialogue = run::converse([(program, self.limits), (interactor, helper)], patience)?;
        let rejection = referee::rejection("interact", &dialogue.interactor)
            .map(|cause| cause.map(|cause| (Verdict::WrongAnswer, cause)));
        let own = self.fault_of(&dialogue.solution);
        // Where a running program's CPU time cannot be read, this is how a deadlock ends.
        let is_stuck = matches!(dialogue.solution.ending, Ending::WallLimit(_))
            && dialogue.solution.usage.time < settings.time_limit;
        let mut fault = if dialogue.is_deadlocked || is_stuck && !dialogue.interactor_ended_first {
            let cause = "the solution and the interactor are each waiting for the other: \
                         does each end its line and flush its output before it reads?";
            Some((Verdict::TimeLimit, cause.into()))
        } else if dialogue.interactor_ended_first || own.is_none() {
            rejection?.or(own)
        } else {
            own
        };
        if let Some((_, detail)) = &mut fault {
            *detail += &excerpt::of_file("input", &case.input)?;
            *detail += &dialogue.conversation;
        }
        Ok((dialogue.solution, fault))
    }

    /// What is wrong with a run, whatever it wrote.
    fn fault_of(&self, run: &Run) -> Option<Fault> {
        let failure = run.failure();
        if let Some(limit) = self.problem.settings.memory_limit {
            // One that asks for more than the cap dies before it can use any of it.
            let was_refused = failure.is_some() && run.stderr.contains("memory allocation of");
            // Printing a backtrace takes tens of MiB, which are not the solution's.
            let is_inflated = failure.is_some() && run.stderr.contains(excerpt::BACKTRACE);
            if run.usage.peak_memory > limit && !is_inflated || was_refused {
                let cause = format!("needed more than {} MiB", limit as f64 / 1048576.0);
                return Some((Verdict::MemoryLimit, cause));
            }
        }
        let verdict = match run.ending {
            Ending::Exited(_) => Verdict::RuntimeError,
            Ending::TimeLimit(_) | Ending::WallLimit(_) => Verdict::TimeLimit,
            Ending::OutputLimit(..) => Verdict::OutputLimit,
        };
        failure.map(|cause| (verdict, cause))
    }

    /// Generous for a right output, and soon reached by an endless one.
    fn output_limit(&self, case: &Case) -> u64 {
        let Some(Answer::Text(path)) = &case.answer else { return self.limits.output };
        let size = path.metadata().map_or(0, |file| file.len());
        match self.problem.settings.comparison {
            Comparison::Checker => 32 * size + (64 << 20),
            Comparison::BuiltIn(Tolerance::Float(_)) => 32 * size + (256 << 10),
            _ => 4 * size + (256 << 10),
        }
    }

    /// Why an output is wrong, if it is.
    pub fn compare(&self, case: &Case, output: &File) -> Result<Option<String>> {
        let Problem { name, settings, .. } = &self.problem;
        if let (Some(checker), None | Some(Answer::Text(_))) = (&self.referee, &case.answer) {
            let output = output.read_from_start()?;
            return referee::check(checker, case, output, settings.helper_limits());
        }
        let expected = Expected::new(case.answer.clone().context("there is no answer")?, settings);
        let Some(mut difference) = expected.difference(output)? else { return Ok(None) };
        for [way, setting] in expected.near_miss(output)? {
            let hint = format!(
                "it differs only {way}; if the judge allows that, set\n\
                 {setting} in crates/{name}/Cargo.toml"
            );
            difference += &labelled("hint", &hint);
        }
        Ok(Some(difference))
    }
}
