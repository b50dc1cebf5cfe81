//! `cargo judge run`

use crate::choice::choose;
use crate::{solution, terminal};
use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use judge_tests::run::{self, Limits, Scratch, Usage};
use judge_tests::{Case, Problem, WorkingFolder, Workspace, cases, text};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn run(workspace: &Workspace, wanted: Option<String>, input: Option<String>) -> Result<()> {
    let is_input = |path: &Path| path.is_file() && !path.extension().is_some_and(is_source);
    let (problem, input) = match (wanted, input) {
        // A lone argument that is a file is the input. If it lies in a problem's folder, it also
        // chooses the problem.
        (Some(file), None) if is_input(file.as_ref()) && !workspace.is_problem(&file) => {
            (choose(workspace, Some(&file)).or_else(|_| choose(workspace, None))?, Some(file))
        }
        (wanted, input) => (choose(workspace, wanted.as_deref())?, input),
    };
    let input = input.map(|input| find_input(&problem, input)).transpose()?;
    let program = Command::new(solution::build(workspace, &problem)?);
    match input {
        Some(input) if problem.settings.interactive => {
            let case = Case { input, answer: None };
            let report =
                solution::judge(workspace, &problem)?.without_time_limit().judge(program, &case)?;
            show_usage(&problem, report.usage);
            report.into_result()
        }
        input => run_plainly(&problem, program, input),
    }
}

fn is_source(extension: &std::ffi::OsStr) -> bool {
    extension == "rs" || extension == "toml"
}

/// The file that the user has named, or else the input of the case of that name.
fn find_input(problem: &Problem, input: String) -> Result<PathBuf> {
    if Path::new(&input).exists() && !Path::new(&input).is_dir() {
        return Ok(input.into());
    }
    let mut cases = cases::in_folder(&problem.case_folder, false)?;
    let found = cases::find_case(&cases, &input)
        .with_context(|| format!("`{input}` is neither a file nor a case of `{}`", problem.name))?;
    Ok(cases.remove(found).1?.input)
}

/// Runs the program with no judge. It stays in the terminal's foreground, so that it can read what
/// is typed.
fn run_plainly(problem: &Problem, mut program: Command, input: Option<PathBuf>) -> Result<()> {
    let (settings, scratch) = (&problem.settings, Scratch::new()?);
    let content = input.as_deref().map_or(Ok(Box::new(io::stdin()) as _), text::open)?;
    let (folder, stdin) = WorkingFolder::prepare(settings, &mut program, content)?;
    if input.is_some() || settings.input_file.is_some() {
        program.stdin(fs_err::File::open(text::save(stdin, scratch.join("stdin"))?)?.into_file());
    }
    run::confine(&mut program, Limits { time: Limits::default().time, ..settings.limits() });
    let (status, usage) = run::wait(program.spawn().context("cannot run the solution")?)?;
    if let Some(path) = folder.output.as_ref().filter(|path| status.success() || path.exists()) {
        io::copy(&mut fs_err::File::open(path)?, &mut io::stdout())?;
    }
    show_usage(problem, usage);
    // An overflow of the stack ends a program by a signal, which leaves it no exit code.
    if let Some(note) = settings.limits().stack_shortfall().filter(|_| status.code().is_none()) {
        terminal::note(note);
    }
    ensure!(status.success(), "{status}");
    Ok(())
}

fn show_usage(problem: &Problem, usage: Usage) {
    eprintln!("{}", usage.to_string().trim_start());
    if usage.time > problem.settings.time_limit {
        terminal::warning(format!("the time limit is {:?}", problem.settings.time_limit));
    }
    if let Some(limit) = problem.settings.memory_limit.filter(|&limit| usage.peak_memory > limit) {
        terminal::warning(format!("the memory limit is {} MiB", limit >> 20));
    }
}
