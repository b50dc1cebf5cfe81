//! From a run to a verdict.

use crate::run::{Ending, Limits, OUTPUT_LIMIT, run};
use crate::{Answer, Case, Comparison, Expected, Problem, Tolerance, Workspace, text};
use anyhow::{Result, bail, ensure};
use predicates::Predicate;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fmt, fs};
use tempfile::TempPath;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Passed,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    OutputLimit,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Verdict::Passed => "passed",
            Verdict::WrongAnswer => "wrong answer",
            Verdict::RuntimeError => "runtime error",
            Verdict::TimeLimit => "time limit",
            Verdict::OutputLimit => "output limit",
        })
    }
}

#[derive(Debug)]
pub struct Report {
    pub verdict: Verdict,
    /// A few lines on what went wrong.
    pub detail: String,
    pub time: Duration,
    /// In bytes.
    pub peak_memory: u64,
}

impl Report {
    pub fn into_result(self) -> Result<()> {
        ensure!(self.verdict == Verdict::Passed, "{}: {}", self.verdict, self.detail);
        Ok(())
    }
}

/// Judges any program by one problem's settings.
pub struct Judge {
    time_limit: Duration,
    hang_limit: Duration,
    tolerance: Tolerance,
    checker: Option<TempPath>,
}

impl Judge {
    /// Builds the problem's checker, if it has one.
    pub fn new(workspace: &Workspace, problem: &Problem) -> Result<Judge> {
        let Problem { name, settings, .. } = problem;
        let (tolerance, checker) = match settings.comparison {
            Comparison::BuiltIn(tolerance) => (tolerance, None),
            Comparison::Checker => {
                ensure!(
                    problem.folder.join("examples/check.rs").is_file(),
                    "compare = \"check\" needs crates/{name}/examples/check.rs"
                );
                (Tolerance::Exact, Some(workspace.build_example(problem, "check")?))
            }
            Comparison::Unjudged => bail!(
                "`{name}` has compare = \"none\": the harness does not judge problems that are \
                 interactive or use named files"
            ),
        };
        let (time_limit, hang_limit) = (settings.time_limit, settings.hang_limit());
        Ok(Judge { time_limit, hang_limit, tolerance, checker })
    }

    /// For tests, on a machine that may be busy: the time limit only guards against hangs.
    pub fn patient(self) -> Judge {
        Judge { time_limit: self.hang_limit, ..self }
    }

    /// An error is a fault of the case, the checker or the machine, never of the program.
    pub fn judge(&self, program: Command, case: &Case) -> Result<Report> {
        let limits = Limits { time: self.time_limit, output: self.output_limit(&case.answer) };
        let run = run(program, text::open(&case.input)?, limits)?;
        let (verdict, detail) = match (run.ending, run.failure()) {
            (Ending::TimeLimit(_), detail) => (Verdict::TimeLimit, detail),
            (Ending::OutputLimit(..), detail) => (Verdict::OutputLimit, detail),
            (_, detail @ Some(_)) => (Verdict::RuntimeError, detail),
            (_, None) => match self.compare(case, &run.stdout)? {
                None => (Verdict::Passed, None),
                difference => (Verdict::WrongAnswer, difference),
            },
        };
        let detail = detail.unwrap_or_default();
        Ok(Report { verdict, detail, time: run.time, peak_memory: run.peak_memory })
    }

    /// Generous for a right output, and soon reached by an endless one.
    fn output_limit(&self, answer: &Answer) -> u64 {
        let Answer::Text(path) = answer else { return OUTPUT_LIMIT };
        let size = fs::metadata(path).map_or(0, |file| file.len());
        match self.tolerance {
            _ if self.checker.is_some() => 32 * size + (64 << 20),
            Tolerance::Float(_) => 32 * size + (256 << 10),
            Tolerance::Exact | Tolerance::Lines | Tolerance::Tokens => 4 * size + (256 << 10),
        }
    }

    fn compare(&self, case: &Case, output: &File) -> Result<Option<String>> {
        if let (Some(checker), Answer::Text(answer)) = (&self.checker, &case.answer) {
            let files =
                [text::open(&case.input)?, Box::new(output.try_clone()?), text::open(answer)?];
            return self.check(checker, files);
        }
        let expected = Expected { answer: case.answer.clone(), tolerance: self.tolerance };
        let Some(failed) = expected.find_case(false, output) else { return Ok(None) };
        let fault = failed.products().next().expect("a failed case says why");
        ensure!(fault.name() == "difference", "{}", fault.value());
        Ok(Some(fault.value().to_string()))
    }

    fn check(&self, checker: &Path, files: [Box<dyn Read>; 3]) -> Result<Option<String>> {
        let (folder, mut command) = (tempfile::tempdir()?, Command::new(checker));
        for (name, mut file) in ["input", "output", "answer"].into_iter().zip(files) {
            io::copy(&mut file, &mut File::create(folder.path().join(name))?)?;
            command.arg(folder.path().join(name));
        }
        let run = run(command, io::empty(), Limits { time: self.hang_limit, output: 1 << 20 })?;
        match (run.ending, run.failure()) {
            (_, None) => Ok(None),
            (Ending::Exited(status), _) if status.code() == Some(1) => {
                Ok(Some(format!("examples/check.rs rejected the output{}", run.stderr)))
            }
            (_, Some(failure)) => bail!("examples/check.rs failed: {failure}"),
        }
    }
}
