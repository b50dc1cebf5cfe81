//! Checkers and interactors: the files that they are given, and what their exit codes mean.

use crate::run::{self, Ending, Limits, Run};
use crate::text::save;
use crate::{Answer, Case, Problem, Workspace, excerpt, text};
use anyhow::{Context, Result, ensure};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The exit codes that reject a solution: testlib's for a wrong answer, a wrong format, extra
/// output, partial points and an early end, and Rust's for a panic.
const REJECTIONS: [i32; 6] = [1, 2, 4, 7, 8, 101];
/// The most bytes that a checker may print.
const CHECKER_OUTPUT: u64 = 1 << 20;

/// A checker or an interactor that is ready to run.
#[derive(Clone)]
pub struct Referee {
    program: PathBuf,
    /// What messages call it.
    pub name: String,
}

/// The arguments of a referee, which are clean copies of a case's files and of an output.
pub struct Files {
    paths: [PathBuf; 3],
    _folder: run::Scratch,
}

impl Files {
    /// A case with no answer gives an empty file.
    pub fn new(case: &Case, output: impl Read) -> Result<Files> {
        let answer = match &case.answer {
            Some(Answer::Text(path)) => text::open(path)?,
            _ => Box::new(io::empty()),
        };
        let folder = run::Scratch::new()?;
        let paths = [
            save(text::open(&case.input)?, folder.join("input"))?,
            save(output, folder.join("output"))?,
            save(answer, folder.join("answer"))?,
        ];
        Ok(Files { paths, _folder: folder })
    }
}

impl Referee {
    /// Finds the program that the settings name or, with none, builds the problem's `example`.
    pub fn prepare(
        workspace: &Workspace,
        problem: &Problem,
        program: Option<&String>,
        example: &str,
    ) -> Result<Referee> {
        if let Some(name) = program {
            let program = problem.folder.join(name);
            let exists = program.is_file() || with_exe_suffix(&program).is_file();
            ensure!(exists, "nothing was judged: {} does not exist", workspace.shown(&program));
            return Ok(Referee { program, name: text::escape(name) });
        }
        let name = format!("examples/{example}.rs");
        ensure!(
            workspace.is_filled_in(&problem.example(example)),
            "nothing was judged: fill in crates/{}/{name}",
            problem.name
        );
        Ok(Referee { program: workspace.build_referee(problem, example)?, name })
    }

    pub fn command(&self, files: &Files) -> Command {
        let mut command = Command::new(&self.program);
        // A panic is how a referee rejects an output, and no cause for a backtrace.
        command.env("RUST_BACKTRACE", "0").args(&files.paths);
        command
    }

    /// Runs a checker, and returns why it rejects the output, if it does.
    pub fn check(&self, files: &Files, limits: Limits) -> Result<Option<String>> {
        let limits = Limits { output: CHECKER_OUTPUT, ..limits };
        let (run, stdout) = run::run(self.command(files), io::empty(), limits)?;
        self.rejection(&Run { stderr: excerpt::end(&stdout)? + "\n" + &run.stderr, ..run })
    }

    /// Why a run of this referee rejected the solution, if it did. An error is its own failure.
    pub fn rejection(&self, run: &Run) -> Result<Option<String>> {
        match run.ending {
            Ending::Exited(status) if status.code().is_some_and(|x| REJECTIONS.contains(&x)) => {
                let reason = excerpt::labelled("reason", run.stderr.trim());
                Ok(Some(format!("{} rejected the output{reason}", self.name)))
            }
            _ => run.check().map(|()| None).with_context(|| format!("{} failed", self.name)),
        }
    }
}

/// On Windows, `Command` runs `check.exe` when it is given `check`.
fn with_exe_suffix(program: &Path) -> PathBuf {
    program.with_added_extension(std::env::consts::EXE_EXTENSION)
}
