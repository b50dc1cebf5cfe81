//! `cargo judge stress`

use crate::case_store::CaseStore;
use crate::scaffold;
use crate::terminal::{self, BAD, GOOD};
use anstream::println;
use anyhow::{Context, Result, bail, ensure};
use judge_tests::run::{Limits, OUTPUT_LIMIT};
use judge_tests::{Answer, Case, Judge, Problem, Verdict, Workspace, text};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::Command;

pub fn run(workspace: &Workspace, problem: &Problem, rounds: u64, first_seed: u64) -> Result<()> {
    let judge = Judge::new(workspace, problem)?;
    write_templates(workspace, problem)?;
    let solution = workspace.build(problem)?;
    let generator = workspace.build_example(problem, "generate")?;
    let brute = workspace.build_example(problem, "brute")?;

    let limits = Limits { time: problem.settings.hang_limit(), output: OUTPUT_LIMIT };
    for round in 0..rounds {
        let seed = first_seed.wrapping_add(round);
        terminal::progress(&format!("round {} of {rounds}", round + 1));
        // Rewriting a file makes some file systems wait for the disk, so each round has new ones.
        let folder = tempfile::tempdir()?;
        let (input, answer) = (folder.path().join("input"), folder.path().join("answer"));
        let mut generate = Command::new(&generator);
        generate.arg(seed.to_string());
        capture(generate, io::empty(), limits, &input)
            .with_context(|| format!("examples/generate.rs failed on seed {seed}"))?;
        capture(Command::new(&brute), text::open(&input)?, limits, &answer)
            .with_context(|| format!("examples/brute.rs failed on seed {seed}"))?;
        let case = Case { input, answer: Answer::Text(answer.clone()) };
        let report =
            judge.judge(Command::new(&solution), &case).with_context(|| format!("seed {seed}"))?;
        if report.verdict != Verdict::Passed {
            terminal::progress("");
            println!("seed {seed}: {BAD}{}{BAD:#}\n{}", report.verdict, report.detail);
            show_input(&case.input)?;
            let mut store = CaseStore::open(problem)?;
            let (input, answer) =
                (store.stage(File::open(&case.input)?)?, store.stage(File::open(&answer)?)?);
            let name = store.add(&format!("stress-{seed}"), input, answer)?;
            bail!("seed {seed} is saved as judge-tests/cases/{}/{name}.in", problem.name);
        }
    }
    terminal::progress("");
    println!("{GOOD}no difference{GOOD:#} in {rounds} rounds from seed {first_seed}");
    Ok(())
}

/// Stops after writing any, since a template knows nothing of the problem.
fn write_templates(workspace: &Workspace, problem: &Problem) -> Result<()> {
    let mut written = Vec::new();
    fs::create_dir_all(problem.folder.join("examples"))?;
    for name in ["generate.rs", "brute.rs"] {
        let path = problem.folder.join("examples").join(name);
        if !path.exists() {
            let template = scaffold::template(workspace, name)?;
            File::create_new(path)?.write_all(template.as_bytes())?;
            written.push(format!("crates/{}/examples/{name}", problem.name));
        }
    }
    ensure!(
        written.is_empty(),
        "nothing was tested yet: fill in {}, then run this again",
        written.join(" and ")
    );
    Ok(())
}

fn capture(command: Command, input: impl Read, limits: Limits, output: &Path) -> Result<()> {
    let mut run = judge_tests::run::run(command, input, limits)?;
    if let Some(failure) = run.failure() {
        bail!(failure);
    }
    io::copy(&mut run.stdout, &mut File::create(output)?)?;
    Ok(())
}

/// Shows the input if it is short.
fn show_input(path: &Path) -> Result<()> {
    let mut input = Vec::new();
    File::open(path)?.take(400).read_to_end(&mut input)?;
    let lines: Vec<_> =
        input.trim_ascii_end().split(|&byte| byte == b'\n').map(text::escape).collect();
    if input.len() < 400 && lines.len() <= 12 {
        println!("input    {}", lines.join("\n         "));
    }
    Ok(())
}
