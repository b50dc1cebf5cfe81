//! `cargo judge add`: saving a pasted input and its answer as a case.

use crate::case_store::{CaseStore, Outcome};
use anstream::{eprintln, println};
use anyhow::{Context, Result, bail, ensure};
use judge_tests::{Answer, Problem, Workspace, text};
use std::io::{self, IsTerminal};

/// The line between the input and the answer in a pipe, which unlike a terminal ends only once.
const DIVIDER: &str = "---";
/// A terminal silently drops what follows this many bytes of a line.
const TERMINAL_LINE: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };
const END_KEY: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

pub fn run(workspace: &Workspace, problem: &Problem) -> Result<()> {
    let read = if io::stdin().is_terminal() { ask_at_terminal } else { read_from_pipe };
    let (input, answer) = read(problem)?;
    let answer = answer.filter(|answer| problem.needs_answers() || !answer.is_empty());
    let is_empty = input.is_empty() && answer.as_ref().is_none_or(String::is_empty);
    ensure!(!is_empty, "nothing was given, so no case was saved");

    let mut store = CaseStore::open(&problem.case_folder)?;
    let input = store.stage(input.as_bytes())?;
    let answer = answer.map(|answer| store.stage(answer.as_bytes())).transpose()?;
    let file = |name| workspace.shown(&problem.case_folder.join(format!("{name}.in")));
    match store.add_staged(store.next_numbers(), &input, answer.map(Answer::Text))? {
        Outcome::Added(name) => println!("saved {}", file(name)),
        Outcome::Known(name) => println!("that is already {}", file(name)),
        Outcome::Contradicted(name) => bail!("{} is that input, with another answer", file(name)),
    }
    Ok(())
}

fn ask_at_terminal(problem: &Problem) -> Result<(String, Option<String>)> {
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

fn read_from_pipe(problem: &Problem) -> Result<(String, Option<String>)> {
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

/// Joins lines into a text in which each, the last too, ends with a line break.
fn whole_lines(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}
