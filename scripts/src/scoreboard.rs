//! Judging a program on cases, with a line for each.

use crate::brute;
use crate::terminal::{self, AlreadyShown, BAD, GOOD};
use anyhow::{Result, ensure};
use judge_tests::{Case, Problem, Report, Verdict, Workspace, text};
use std::io::Write;

/// Later failures get a line each, so that the first ones stay on the screen.
const DETAILED_FAILURES: usize = 3;

/// Ends with a summary, and fails unless all pass.
pub fn judge_cases(
    workspace: &Workspace,
    problem: &Problem,
    cases: Vec<(String, Result<Case>)>,
    log: &mut impl Write,
    mut judge: impl FnMut(&Case) -> Result<Report>,
) -> Result<()> {
    let width = cases.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let (total, mut failures) = (cases.len(), 0);
    for (number, (name, case)) in (1..).zip(cases) {
        terminal::progress(&format!("case {number} of {total}"));
        let judged = case.and_then(|case| Ok((judge(&case)?, case)));
        terminal::progress("");
        write!(log, "{:width$}  ", text::escape(&name))?;
        let (report, case) = match judged {
            Ok((report, _)) if report.passed() => {
                let note = if report.stderr.is_empty() { "" } else { "  (wrote to stderr)" };
                writeln!(log, "{GOOD}{:13}{GOOD:#} {}{note}", report.verdict, report.usage)?;
                continue;
            }
            Ok(judged) => judged,
            Err(error) => {
                failures += 1;
                writeln!(log, "{BAD}not judged{BAD:#}     {error:#}")?;
                continue;
            }
        };
        failures += 1;
        writeln!(log, "{BAD}{:13}{BAD:#} {}", report.verdict, report.usage)?;
        if failures <= DETAILED_FAILURES {
            let mut lines = format!("{}\n{}", workspace.shown(&case.input), report.explanation());
            if report.verdict == Verdict::WrongAnswer && brute::has_answered(problem, &name, &case)
            {
                lines += "\nthe answer is from examples/brute.rs: if it is wrong, correct that";
            }
            lines.lines().try_for_each(|line| writeln!(log, "    {line}"))?;
        }
    }
    let style = if failures == 0 { GOOD } else { BAD };
    writeln!(log, "{style}{} passed, {failures} failed{style:#}", total - failures)?;
    ensure!(failures == 0, AlreadyShown);
    Ok(())
}
