//! `cargo judge test`

use crate::terminal::{self, BAD, GOOD};
use anstream::println;
use anyhow::{Result, ensure};
use judge_tests::{Comparison, Judge, Problem, Verdict, Workspace, text};
use std::io::Write;
use std::path::Path;
use std::process::Command;

/// Later failures get a line each, so that the first ones stay on the screen.
const DETAILED_FAILURES: usize = 3;

pub fn run(workspace: &Workspace, name: Option<&str>) -> Result<()> {
    if let Some(name) = name {
        return test(workspace, &workspace.problem(name)?);
    }
    let mut failed = workspace.problem_names()?;
    failed.retain(|name| {
        println!("{name}");
        let result =
            workspace.problem(name).and_then(|problem| match problem.settings.comparison {
                Comparison::Unjudged => {
                    workspace.build(&problem).map(|_| println!("builds, and is not judged"))
                }
                _ => test(workspace, &problem),
            });
        result.inspect_err(terminal::error).is_err()
    });
    ensure!(failed.is_empty(), "these problems failed: {}", failed.join(", "));
    Ok(())
}

fn test(workspace: &Workspace, problem: &Problem) -> Result<()> {
    judge_cases(workspace, problem, &workspace.build(problem)?, &mut anstream::stdout(), true)
}

/// Writes a line for each case and a summary, and fails unless all pass.
pub fn judge_cases(
    workspace: &Workspace,
    problem: &Problem,
    program: &Path,
    log: &mut impl Write,
    shows_memory: bool,
) -> Result<()> {
    let (judge, cases) = (Judge::new(workspace, problem)?, problem.cases()?);
    let width = cases.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let (total, mut failures) = (cases.len(), 0);
    for (number, (name, case)) in (1..).zip(cases) {
        terminal::progress(&format!("case {number} of {total}"));
        let report = case.and_then(|case| judge.judge(Command::new(program), &case));
        terminal::progress("");
        let name = text::escape(name);
        let report = match report {
            Ok(report) => report,
            Err(error) => {
                failures += 1;
                writeln!(log, "{name:width$}  {BAD}not judged{BAD:#}     {error:#}")?;
                continue;
            }
        };
        let style = if report.verdict == Verdict::Passed { GOOD } else { BAD };
        let time = report.time.as_secs_f64() * 1e3;
        let memory = format!(" {:7.1} MiB", report.peak_memory as f64 / 1048576.0);
        let memory = if shows_memory { &memory } else { "" };
        writeln!(
            log,
            "{name:width$}  {style}{:13}{style:#} {time:6.0} ms{memory}",
            report.verdict
        )?;
        failures += usize::from(report.verdict != Verdict::Passed);
        for line in report.detail.lines().filter(|_| failures <= DETAILED_FAILURES) {
            writeln!(log, "    {line}")?;
        }
    }
    let style = if failures == 0 { GOOD } else { BAD };
    writeln!(log, "{style}{} passed, {failures} failed{style:#}", total - failures)?;
    ensure!(failures == 0, "`{}` did not pass its cases", problem.name);
    Ok(())
}
