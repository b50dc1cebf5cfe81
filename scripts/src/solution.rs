//! Building a problem's programs, and getting its cases ready to be judged.

use crate::{brute, dependencies, scaffold, terminal};
use anyhow::Result;
use judge_tests::{Judge, Problem, Workspace};
use std::path::PathBuf;

pub fn build(workspace: &Workspace, problem: &Problem) -> Result<PathBuf> {
    with_missing_crates(workspace, problem, || workspace.build(problem))
}

/// Builds `examples/<name>.rs`.
pub fn build_example(workspace: &Workspace, problem: &Problem, name: &str) -> Result<PathBuf> {
    with_missing_crates(workspace, problem, || workspace.build_example(problem, name))
}

/// The problem's judge, with its checker or its interactor built.
pub fn judge(workspace: &Workspace, problem: &Problem) -> Result<Judge> {
    with_missing_crates(workspace, problem, || Judge::new(workspace, problem))
}

/// Adds the crates that a build of the solution misses, and tells whether there were any. The
/// build's other errors are not reported.
pub fn add_missing_crates(workspace: &Workspace, problem: &Problem) -> Result<bool> {
    let (quiet, mut has_added) = (Workspace { shows_cargo: false, ..workspace.clone() }, false);
    while let Err(error) = quiet.build(problem)
        && dependencies::add_missing(workspace, problem, &error)?
    {
        has_added = true;
    }
    Ok(has_added)
}

/// Calls `build` again for as long as it fails for want of a crate that can be added.
fn with_missing_crates<T>(
    workspace: &Workspace,
    problem: &Problem,
    build: impl Fn() -> Result<T>,
) -> Result<T> {
    loop {
        terminal::progress("building");
        let built = build();
        terminal::progress("");
        match built {
            Err(error) if dependencies::add_missing(workspace, problem, &error)? => {}
            built => return built,
        }
    }
}

/// Writes the checker's or the interactor's template on first use, and has a corrected brute force
/// correct the answers that it saved. Warns, and returns false, if the problem cannot be judged.
pub fn prepare_cases(workspace: &Workspace, problem: &Problem) -> Result<bool> {
    for referee in problem.settings.referee_examples() {
        scaffold::example(workspace, problem, referee)?;
    }
    if let Some(reason) = workspace.why_unjudged(problem) {
        terminal::warning(format!("`{}` builds, but is not judged: {reason}", problem.name));
        return Ok(false);
    }
    if let Err(error) = brute::correct_outdated_answers(workspace, problem) {
        terminal::warning(format!("the answers that `stress` saved may be wrong: {error:#}"));
    }
    Ok(true)
}
