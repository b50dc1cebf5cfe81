//! Running a compiled bundle on its problem's cases, as the judge would.
//!
//! The cases are run by a new process of this program. On Unix a program's peak memory starts at
//! the size of its parent, and making a bundle leaves this process large.

use crate::scoreboard::{self, Rows, Score};
use crate::terminal::{self, AlreadyShown};
use anyhow::{Result, ensure};
use judge_tests::{Judge, Problem, Verdict, Workspace};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The hidden verb with which the new process runs `judge_in_this_process`.
pub const VERB: &str = "judge-bundle";
/// What Linux gives a program unless it is told otherwise.
const USUAL_STACK: u64 = 8 << 20;

/// Judges `program`, shows the chosen rows on stderr, and warns of what may fail on the judge.
pub fn judge(problem: &Problem, program: &Path, rows: Rows) -> Result<Score> {
    let mut judge = Command::new(std::env::current_exe()?);
    judge.args([VERB, "--", &problem.name, &serde_json::to_string(&rows)?]).arg(program);
    let output = judge.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), AlreadyShown);
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The end of a sentence that says where a bundle is, such as ", but it did not pass". It is empty
/// if there is nothing to beware of. `score` is `None` for a bundle that was not judged.
pub fn caveats(score: Option<Score>) -> String {
    let caveats = [
        score.is_none().then_some("it was not judged"),
        score.is_some_and(|score| score.failed > 0).then_some("it did not pass"),
        score.is_some_and(|score| score.wrote_to_stderr).then_some("it writes to stderr"),
    ];
    let caveats = caveats.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    let style = terminal::NOTICE;
    if caveats.is_empty() { caveats } else { format!(", {style}but {caveats}{style:#}") }
}

/// Does the work of `judge`, and prints the score on stdout as JSON.
pub fn judge_in_this_process(
    workspace: &Workspace,
    problem: &Problem,
    rows: Rows,
    program: &Path,
) -> Result<()> {
    let (settings, judge) = (&problem.settings, crate::solution::judge(workspace, problem)?);
    let (cases, site) = (problem.cases()?, settings.site.as_deref().unwrap_or("a judge"));
    let heading = Some(format!("the bundle, as {site} runs it:\n"));
    // On Windows the stack is fixed when the program is linked, so a smaller one cannot be tried.
    let is_stack_in_doubt = settings.stack.is_none() && cfg!(unix);
    let (on_usual_stack, mut overflowing_case) = (judge.clone().with_stack(USUAL_STACK), None);
    let run = |judge: &Judge, case: &_| {
        let mut command = Command::new(program);
        command.envs(&settings.environment);
        judge.judge(command, case)
    };
    let table = (&mut StderrUnder(heading), rows);
    let score = scoreboard::judge_cases(workspace, problem, cases, table, |case| {
        let report = run(&judge, case)?;
        let has_ended = matches!(report.verdict, Verdict::Passed | Verdict::WrongAnswer);
        let may_overflow = has_ended && report.usage.peak_memory > USUAL_STACK;
        if is_stack_in_doubt && may_overflow && overflowing_case.is_none() {
            let overflows = run(&on_usual_stack, case)?.verdict == Verdict::RuntimeError;
            overflowing_case = overflows.then(|| workspace.shown(&case.input));
        }
        Ok(report)
    })?;
    if rows == Rows::All || rows == Rows::Failures && score.failed > 0 {
        anstream::eprintln!("{score}");
    }
    if let Some(case) = overflowing_case {
        terminal::warning(format!(
            "the solution needs over 8 MiB of stack on {case}, and this judge's stack is not \
             confirmed; docs/judges.md shows how to run on a larger one"
        ));
    }
    if score.wrote_to_stderr {
        terminal::warning(
            "the bundle writes to stderr, which counts against the time limit: remove `dbg!` and \
             `eprintln!`, or put them under `if cfg!(debug_assertions)`",
        );
    }
    Ok(serde_json::to_writer(std::io::stdout(), &score)?)
}

/// Stderr, with a heading before the first text, so that a table with no rows has no heading.
struct StderrUnder(Option<String>);

impl Write for StderrUnder {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        anstream::eprint!("{}", self.0.take().unwrap_or_default());
        anstream::stderr().write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
