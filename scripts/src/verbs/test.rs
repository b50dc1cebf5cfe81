//! `cargo judge test`: judging some cases, one problem or all of them.

use crate::choice::choose;
use crate::scoreboard::{self, Rows, Score};
use crate::solution;
use crate::terminal::{self, AlreadyShown};
use anstream::println;
use anyhow::{Result, ensure};
use judge_tests::{Problem, Workspace};
use std::path::Path;
use std::process::Command;

pub fn run(workspace: &Workspace, wanted: Option<&str>, cases: &[String]) -> Result<()> {
    if let Some(wanted) = wanted.or(workspace.owner(&workspace.start)) {
        return test(workspace, &choose(workspace, Some(wanted))?, cases);
    }
    let mut failed = workspace.problem_names()?;
    failed.retain(|name| {
        let problem = workspace.problem(name);
        if problem.as_ref().is_ok_and(|problem| workspace.is_untouched(problem)) {
            println!("{name}: ignored, as it is still the template");
            return false;
        }
        println!("{name}");
        problem.and_then(|x| test(workspace, &x, &[])).inspect_err(terminal::error).is_err()
    });
    ensure!(failed.is_empty(), "these problems failed: {}", failed.join(", "));
    Ok(())
}

fn test(workspace: &Workspace, problem: &Problem, cases: &[String]) -> Result<()> {
    let program = solution::build(workspace, problem)?;
    if let Some(score) = judge_solution(workspace, problem, &program, cases)? {
        println!("{score}{}", score.offer(&problem.name));
        ensure!(score.failed == 0, AlreadyShown);
    }
    Ok(())
}

/// Prints a row for each of the `wanted` cases, or for every case if none is named. A problem that
/// cannot be judged has no score.
pub fn judge_solution(
    workspace: &Workspace,
    problem: &Problem,
    program: &Path,
    wanted: &[String],
) -> Result<Option<Score>> {
    if !solution::prepare_cases(workspace, problem)? {
        return Ok(None);
    }
    let judge = solution::judge(workspace, problem)?;
    let cases = if wanted.is_empty() { problem.cases()? } else { problem.cases_named(wanted)? };
    let table = (&mut anstream::stdout(), Rows::All);
    let judge_case = |case: &_| judge.judge(Command::new(program), case);
    scoreboard::judge_cases(workspace, problem, cases, table, judge_case).map(Some)
}
