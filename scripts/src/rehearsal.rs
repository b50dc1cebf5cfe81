//! Compiling and running a bundle as its judge would.

use crate::bundler::Bundle;
use crate::terminal::{self, AlreadyShown};
use crate::{scoreboard, solution};
use anyhow::{Result, ensure};
use judge_tests::run::Scratch;
use judge_tests::{Judge, Problem, Verdict, Workspace};
use std::path::Path;
use std::process::Command;

/// The hidden verb that runs `judge`.
pub const VERB: &str = "judge-bundle";
/// What Linux gives a program unless it is told otherwise.
const USUAL_STACK: u64 = 8 << 20;

pub fn check(workspace: &Workspace, problem: &Problem, bundle: &Bundle) -> Result<()> {
    let (settings, folder) = (&problem.settings, Scratch::new()?);
    terminal::progress("compiling the bundle");
    let program = bundle.compile(settings, &folder)?;
    terminal::progress("");

    if solution::prepare_cases(workspace, problem)? {
        // A program's peak memory starts at its parent's size, which bundling has raised.
        let mut judge = Command::new(std::env::current_exe()?);
        ensure!(judge.args([VERB, &problem.name]).arg(program).status()?.success(), AlreadyShown);
    }
    Ok(())
}

/// Runs the cases on the compiled bundle.
pub fn judge(workspace: &Workspace, problem: &Problem, program: &Path) -> Result<()> {
    let (settings, judge) = (&problem.settings, Judge::new(workspace, problem)?);
    let command = || {
        let mut command = Command::new(program);
        command.envs(&settings.environment);
        command
    };
    anstream::eprintln!(
        "the bundle, as {} runs it:",
        settings.site.as_deref().unwrap_or("a judge")
    );
    // On Windows the stack is fixed when the program is linked.
    let is_stack_in_doubt = settings.stack.is_none() && cfg!(unix);
    let (on_usual_stack, mut overflows) = (judge.clone().with_stack(USUAL_STACK), None);
    scoreboard::judge_cases(
        workspace,
        problem,
        problem.cases()?,
        &mut anstream::stderr(),
        |case| {
            let report = judge.judge(command(), case)?;
            let may_overflow = report.passed() && report.usage.peak_memory > USUAL_STACK;
            if is_stack_in_doubt && may_overflow && overflows.is_none() {
                let verdict = on_usual_stack.judge(command(), case)?.verdict;
                overflows =
                    (verdict == Verdict::RuntimeError).then(|| workspace.shown(&case.input));
            }
            Ok(report)
        },
    )?;
    if let Some(case) = overflows {
        terminal::warning(format!(
            "the solution needs over 8 MiB of stack on {case}, and this judge's stack is not \
             confirmed; docs/judges.md shows how to run on a larger one"
        ));
    }
    Ok(())
}
