//! One test for each case of each problem, named `<problem>::<case>`.

use anyhow::Result;
use judge_tests::{Answer, Case, Expected, Judge, Problem, Workspace, run, text};
use libtest_mimic::{Arguments, Failed, Trial};
use std::io::Read;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, OnceLock};

/// Files up to this size are also piped through assert_cmd, which holds them in memory.
const SMALL: u64 = 100_000;

/// A problem that is built when its first case runs, so that a filter skips the others' builds.
struct Subject {
    workspace: Workspace,
    problem: Problem,
    built: OnceLock<Result<(PathBuf, Judge)>>,
}

impl Subject {
    fn build(&self) -> Result<(PathBuf, Judge)> {
        let program = self.workspace.build(&self.problem)?;
        Ok((program, Judge::new(&self.workspace, &self.problem)?.without_time_limit()))
    }

    fn test(&self, case: &Case) -> Result<()> {
        let built = self.built.get_or_init(|| self.build());
        let (program, judge) = built.as_ref().map_err(|error| anyhow::anyhow!("{error:#}"))?;
        // The runner goes first: assert_cmd cannot cap an output or kill a grandchild.
        judge.judge(Command::new(program), case)?.into_result()?;
        let settings = &self.problem.settings;
        if let Some(answer @ Answer::Text(path)) = &case.answer
            && self.problem.needs_answers()
            && !settings.uses_files()
            && case.input.metadata()?.len().max(path.metadata()?.len()) <= SMALL
        {
            let (mut command, mut input) = (Command::new(program), Vec::new());
            let limits = settings.helper_limits();
            run::confine(&mut command, limits);
            text::open(&case.input)?.read_to_end(&mut input)?;
            let mut command = assert_cmd::Command::from_std(command);
            let assert = command.write_stdin(input).timeout(limits.wall).assert();
            assert.success().stdout(Expected::new(answer.clone(), settings));
        }
        Ok(())
    }
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| Failed::from(format!("{error:#}"))))
}

fn trials(workspace: &Workspace, name: &str) -> Result<Vec<Trial>> {
    let problem = workspace.problem(name)?;
    let is_untouched = workspace.is_untouched(&problem);
    let trials = cases(workspace.clone(), problem);
    let trials = trials.unwrap_or_else(|error| vec![trial(name.into(), || Err(error))]);
    Ok(trials.into_iter().map(|trial| trial.with_ignored_flag(is_untouched)).collect())
}

fn cases(workspace: Workspace, problem: Problem) -> Result<Vec<Trial>> {
    let name = problem.name.clone();
    if let Some(reason) = workspace.why_unjudged(&problem) {
        return Ok(vec![trial(format!("{name}::builds"), move || {
            eprintln!("warning: `{}` is not judged: {reason}", problem.name);
            workspace.build(&problem).map(drop)
        })]);
    }
    let cases = problem.cases()?;
    let subject = Arc::new(Subject { workspace, problem, built: OnceLock::new() });
    let trials = cases.into_iter().map(|(case_name, case)| {
        let subject = subject.clone();
        trial(format!("{name}::{case_name}"), move || subject.test(&case?))
    });
    Ok(trials.collect())
}

fn main() -> Result<()> {
    let workspace = Workspace::from_root()?;
    let mut all = Vec::new();
    for name in workspace.problem_names()? {
        all.extend(
            trials(&workspace, &name).unwrap_or_else(|error| vec![trial(name, || Err(error))]),
        );
    }
    let mut arguments = Arguments::from_args();
    // The memory cap is for each program, so a runaway must not run on every core.
    arguments.test_threads.get_or_insert(2);
    libtest_mimic::run(&arguments, all).exit()
}
