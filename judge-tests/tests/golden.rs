//! One test for each case of each problem, named `<problem>::<case>`.

use anyhow::{Result, anyhow};
use judge_tests::{Case, Judge, Problem, Workspace};
use libtest_mimic::{Arguments, Failed, Trial};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, OnceLock};

/// A problem under test, with what its cases share.
struct Subject {
    workspace: Workspace,
    problem: Problem,
    /// The solution's executable. `main` builds most of them together, before any test runs.
    program: OnceLock<Result<PathBuf>>,
    judge: OnceLock<Result<Judge>>,
}

impl Subject {
    fn program(&self) -> Result<&PathBuf> {
        shared(self.program.get_or_init(|| self.workspace.build(&self.problem)))
    }

    fn test(&self, case: &Case) -> Result<()> {
        let program = Command::new(self.program()?);
        // A test must not depend on the speed of the machine.
        let judge = || Judge::new(&self.workspace, &self.problem).map(Judge::without_time_limit);
        shared(self.judge.get_or_init(judge))?.judge(program, case)?.into_result()
    }

    fn trials(self: &Arc<Self>) -> Vec<Trial> {
        let name = self.problem.name.clone();
        if let Some(reason) = self.workspace.why_unjudged(&self.problem) {
            let subject = self.clone();
            return vec![trial(format!("{name}::builds"), move || {
                eprintln!("warning: `{name}` is not judged: {reason}");
                subject.program().map(drop)
            })];
        }
        let of_case = |(case_name, case): (String, Result<Case>)| {
            let subject = self.clone();
            trial(format!("{name}::{case_name}"), move || subject.test(&case?))
        };
        match self.problem.cases() {
            Ok(cases) => cases.into_iter().map(of_case).collect(),
            Err(error) => vec![trial(name, || Err(error))],
        }
    }
}

/// A result that several cases need, with a copy of its error for each.
fn shared<T>(result: &Result<T>) -> Result<&T> {
    result.as_ref().map_err(|error| anyhow!("{error:#}"))
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| Failed::from(format!("{error:#}"))))
}

fn main() -> Result<()> {
    let (workspace, mut arguments) = (Workspace::from_root()?, Arguments::from_args());
    let names = match std::env::var(golden_hook::ONLY_PROBLEM) {
        Ok(name) => vec![name],
        Err(_) => workspace.problem_names()?,
    };
    let (mut trials, mut needed) = (Vec::new(), Vec::new());
    for name in names {
        let problem = match workspace.problem(&name) {
            Ok(problem) => problem,
            Err(error) => {
                trials.push(trial(name, || Err(error)));
                continue;
            }
        };
        let is_untouched = workspace.is_untouched(&problem);
        let (program, judge) = Default::default();
        let subject = Arc::new(Subject { workspace: workspace.clone(), problem, program, judge });
        let own = subject.trials().into_iter().map(|trial| trial.with_ignored_flag(is_untouched));
        let own: Vec<Trial> = own.collect();
        if own.iter().any(|x| !arguments.is_filtered_out(x) && !arguments.is_ignored(x)) {
            needed.push(subject);
        }
        trials.extend(own);
    }
    if !arguments.list {
        // A problem that this leaves out is built again by its first case, which shows the errors.
        let mut programs = workspace.build_all(needed.iter().map(|subject| &subject.problem))?;
        for subject in &needed {
            if let Some(program) = programs.remove(&subject.problem.name) {
                subject.program.get_or_init(|| Ok(program));
            }
        }
    }
    // The memory cap is for each program, so a runaway must not run on every core.
    arguments.test_threads.get_or_insert(2);
    libtest_mimic::run(&arguments, trials).exit()
}
