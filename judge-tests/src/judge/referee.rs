//! Checkers and interactors: the files that they are given, and what their exit codes mean.

use crate::run::{self, Ending, Limits, Run, Scratch};
use crate::text::save;
use crate::{Answer, Case, excerpt, text};
use anyhow::{Context, Result};
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

/// testlib's wrong answer, wrong format, extra output, partial points and early end; and a panic.
const REJECTIONS: [i32; 6] = [1, 2, 4, 7, 8, 101];

/// The referee with the arguments `input output answer`, as clean copies in `folder`. A case with
/// no answer gives an empty file.
pub fn command(referee: &Path, case: &Case, output: impl Read, folder: &Path) -> Result<Command> {
    let answer = match &case.answer {
        Some(Answer::Text(path)) => text::open(path)?,
        _ => Box::new(io::empty()),
    };
    let mut command = Command::new(referee);
    // A panic is how it rejects an output, and no cause for a backtrace.
    command.env("RUST_BACKTRACE", "0");
    command.arg(save(text::open(&case.input)?, folder.join("input"))?);
    command.arg(save(output, folder.join("output"))?);
    command.arg(save(answer, folder.join("answer"))?);
    Ok(command)
}

/// Why the checker rejects the output, if it does.
pub fn check(
    checker: &Path,
    case: &Case,
    output: impl Read,
    limits: Limits,
) -> Result<Option<String>> {
    let folder = Scratch::new()?;
    let command = command(checker, case, output, &folder)?;
    let (run, stdout) = run::run(command, io::empty(), Limits { output: 1 << 20, ..limits })?;
    rejection("check", &Run { stderr: excerpt::end(&stdout)? + "\n" + &run.stderr, ..run })
}

/// An error is the referee's own failure.
pub fn rejection(name: &str, run: &Run) -> Result<Option<String>> {
    match run.ending {
        Ending::Exited(status) if status.code().is_some_and(|code| REJECTIONS.contains(&code)) => {
            let reason = excerpt::labelled("reason", run.stderr.trim());
            Ok(Some(format!("examples/{name}.rs rejected the output{reason}")))
        }
        _ => run.check().map(|()| None).with_context(|| format!("examples/{name}.rs failed")),
    }
}
