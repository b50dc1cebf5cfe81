//! `cargo judge test`

use crate::choice::choose;
use crate::{scoreboard, solution, terminal};
use anstream::println;
use anyhow::{Result, ensure};
use judge_tests::{Judge, Problem, Workspace};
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

fn test(workspace: &Workspace, problem: &Problem, wanted: &[String]) -> Result<()> {
    let program = solution::build(workspace, problem)?;
    if !solution::prepare_cases(workspace, problem)? {
        return Ok(());
    }
    let judge = Judge::new(workspace, problem)?;
    let cases = if wanted.is_empty() { problem.cases()? } else { problem.cases_named(wanted)? };
    scoreboard::judge_cases(workspace, problem, cases, &mut anstream::stdout(), |case| {
        judge.judge(Command::new(&program), case)
    })
}
