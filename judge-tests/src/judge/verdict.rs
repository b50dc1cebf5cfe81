//! The verdict on one run of a solution, with what explains it.

use crate::excerpt;
use crate::run::Usage;
use anyhow::{Result, ensure};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Passed,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Verdict::Passed => "passed",
            Verdict::WrongAnswer => "wrong answer",
            Verdict::RuntimeError => "runtime error",
            Verdict::TimeLimit => "time limit",
            Verdict::MemoryLimit => "memory limit",
            Verdict::OutputLimit => "output limit",
        })
    }
}

#[derive(Debug)]
pub struct Report {
    pub verdict: Verdict,
    /// What went wrong, with a few lines of the input, the answer and the output. Empty for a pass.
    pub detail: String,
    /// The last lines that the solution wrote to stderr.
    pub stderr: String,
    pub usage: Usage,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Passed
    }

    /// The `detail`, followed by the `stderr`.
    pub fn explanation(&self) -> String {
        self.detail.clone() + &excerpt::labelled("stderr", &self.stderr)
    }

    pub fn into_result(self) -> Result<()> {
        ensure!(self.passed(), "{}: {}", self.verdict, self.explanation());
        Ok(())
    }
}
