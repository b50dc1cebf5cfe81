//! `cargo judge add`

use crate::case_store::{CaseStore, Outcome};
use anstream::{eprintln, println};
use anyhow::{Context, Result, bail, ensure};
use judge_tests::{Problem, Workspace, text};
use std::io::{self, IsTerminal};

/// In a pipe, which ends only once, this line comes between the input and the answer.
const DIVIDER: &str = "---";
/// A terminal silently drops what follows this many bytes of a line.
const TERMINAL_LINE: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };
const END_KEY: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

pub fn run(workspace: &Workspace, problem: &Problem) -> Result<()> {
    let (input, answer) = if io::stdin().is_terminal() { ask(problem)? } else { split(problem)? };
    let answer = answer.filter(|answer| problem.needs_answers() || !answer.is_empty());
    let is_empty = input.is_empty() && answer.as_ref().is_none_or(String::is_empty);
    ensure!(!is_empty, "nothing was given, so no case was saved");

    let mut store = CaseStore::open(&problem.case_folder)?;
    let name = store.next_number().to_string();
    let file = |name| workspace.shown(&problem.case_folder.join(format!("{name}.in")));
    match store.add_texts(&name, input.as_bytes(), answer.as_ref().map(String::as_bytes))? {
        Outcome::Added(name) => println!("saved {}", file(name)),
        Outcome::Known(name) => println!("that is already {}", file(name)),
        Outcome::Contradicted(name) => bail!("{} is that input, with another answer", file(name)),
    }
    Ok(())
}

fn ask(problem: &Problem) -> Result<(String, Option<String>)> {
    let paste = |what| {
        eprintln!("paste the {what}, then press {END_KEY} on an empty line");
        let pasted = io::read_to_string(io::stdin()).context("cannot read stdin")?;
        ensure!(
            pasted.lines().all(|line| line.len() < TERMINAL_LINE),
            "a terminal may cut a line of {TERMINAL_LINE} bytes or more: save this case as files"
        );
        Ok(whole_lines(&pasted.lines().collect::<Vec<_>>()))
    };
    Ok((paste("input")?, (!problem.settings.interactive).then(|| paste("answer")).transpose()?))
}

fn split(problem: &Problem) -> Result<(String, Option<String>)> {
    let piped = io::read_to_string(text::clean(io::stdin())).context("cannot read stdin")?;
    let lines: Vec<&str> = piped.lines().collect();
    match lines.split(|line| line.trim() == DIVIDER).collect::<Vec<_>>()[..] {
        [input, answer] => Ok((whole_lines(input), Some(whole_lines(answer)))),
        [input] if !problem.needs_answers() => Ok((whole_lines(input), None)),
        _ => {
            bail!("stdin must have exactly one line `{DIVIDER}`, between the input and the answer")
        }
    }
}

fn whole_lines(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}
