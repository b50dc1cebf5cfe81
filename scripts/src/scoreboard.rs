//! Judging a program on cases, and the table that has a row for each.

use crate::brute;
use crate::terminal::{self, BAD, GOOD};
use anyhow::Result;
use judge_tests::{Case, Problem, Report, Verdict, Workspace, excerpt, text};
use std::fmt;
use std::io::Write;

/// Failures after this many get only their row, so that the first ones stay on the screen.
const DETAILED_FAILURES: usize = 3;
/// Once passing cases have shown this many lines of stderr, later ones only say that they have
/// some.
const STDERR_LINES: usize = 40;

/// Which cases get a row in the table.
#[derive(Clone, Copy, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Rows {
    All,
    Failures,
    /// No case gets a row. Judging stops at a failure other than a wrong answer, since each time
    /// limit that follows would only add to the wait.
    None,
}

/// What a table adds up to. It is displayed as the table's last line.
#[derive(Clone, Copy, Default, serde::Deserialize, serde::Serialize)]
pub struct Score {
    pub passed: usize,
    pub failed: usize,
    pub has_wrong_answer: bool,
    /// Whether the program wrote to stderr in a run that came to its end, as `dbg!` does.
    pub wrote_to_stderr: bool,
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let style = if self.failed == 0 { GOOD } else { BAD };
        write!(formatter, "{style}{} passed, {} failed{style:#}", self.passed, self.failed)
    }
}

impl Score {
    /// After a wrong answer, the end of a last line that tells how to submit the solution anyway.
    pub fn offer(&self, problem: &str) -> String {
        let command = format!("cargo judge bundle {problem} --copy --anyway");
        let offer = format!("; if your answer is right too, `{command}` copies it");
        if self.has_wrong_answer { offer } else { String::new() }
    }
}

/// Calls `judge` on each case and writes the rows to `table`. The last line is left to the caller.
pub fn judge_cases(
    workspace: &Workspace,
    problem: &Problem,
    cases: Vec<(String, Result<Case>)>,
    (table, rows): (&mut impl Write, Rows),
    mut judge: impl FnMut(&Case) -> Result<Report>,
) -> Result<Score> {
    let width = cases.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let (total, mut score, mut stderr_lines) = (cases.len(), Score::default(), 0);
    for (number, (name, case)) in (1..).zip(cases) {
        terminal::progress(&format!("case {number} of {total}"));
        let judged = case.and_then(|case| Ok((judge(&case)?, case)));
        terminal::progress("");
        let report = judged.as_ref().ok().map(|(report, _)| report);
        let has_passed = report.is_some_and(Report::passed);
        let is_wrong = report.is_some_and(|report| report.verdict == Verdict::WrongAnswer);
        let has_stderr = report.is_some_and(|report| !report.stderr.is_empty());
        *(if has_passed { &mut score.passed } else { &mut score.failed }) += 1;
        score.has_wrong_answer |= is_wrong;
        score.wrote_to_stderr |= has_stderr && (has_passed || is_wrong);
        match rows {
            Rows::None if !has_passed && !is_wrong => break,
            Rows::None => continue,
            Rows::Failures if has_passed => continue,
            Rows::Failures | Rows::All => {}
        }

        let style = if has_passed { GOOD } else { BAD };
        let mut row = match &judged {
            Ok((report, _)) => format!("{style}{:13}{style:#} {}", report.verdict, report.usage),
            Err(error) => format!("{style}not judged{style:#}     {error:#}"),
        };
        match &judged {
            Ok((report, _)) if has_passed && stderr_lines < STDERR_LINES => {
                stderr_lines += report.stderr.lines().count();
                row += &excerpt::labelled("stderr", &report.stderr);
            }
            Ok(_) if has_passed && has_stderr => row += "  (wrote to stderr)",
            Ok((report, case)) if !has_passed && score.failed <= DETAILED_FAILURES => {
                row += &format!("\n{}\n{}", workspace.shown(&case.input), report.explanation());
                if is_wrong && brute::has_answered(problem, &name, case) {
                    row += "\nthe answer is from examples/brute.rs: if it is wrong, correct that";
                }
            }
            _ => {}
        }
        writeln!(table, "{:width$}  {}", text::escape(&name), row.replace('\n', "\n    "))?;
    }
    Ok(score)
}
