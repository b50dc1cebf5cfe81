//! `cargo judge`: the command line.

mod brute;
mod bundler;
mod case_store;
mod choice;
mod clipboard;
mod dependencies;
mod intake;
mod layouts;
mod rehearsal;
mod scaffold;
mod scoreboard;
mod solution;
mod terminal;
mod verbs;

use anyhow::Result;
use choice::choose;
use clap::{Parser, Subcommand};
use judge_tests::Workspace;
use std::path::PathBuf;
use std::process::ExitCode;
use verbs::watch::job;

/// From a problem's page to a tested file to paste.
#[derive(Parser)]
#[command(bin_name = "cargo judge")]
struct Arguments {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// Judge each solution when it is saved, and take problems as `listen` does
    Watch {
        /// Copy the file to submit when it passes, or when you press Enter
        #[arg(long)]
        copy: bool,
        #[command(flatten)]
        port: Port,
    },
    /// Make a problem of each page that the Competitive Companion extension sends
    Listen(Port),
    /// Make a crate and a case folder for each name, from scripts/templates
    New {
        #[arg(required = true)]
        names: Vec<String>,
        /// The judge, as judges.toml names it
        #[arg(long)]
        site: Option<String>,
    },
    /// Save a pasted input and its answer as the next case
    Add(Choice),
    /// Add cases from a folder, a zip or a Competitive Companion JSON file
    #[command(allow_missing_positional = true)]
    Import {
        /// The problem, which may be left out inside its folder
        problem: Option<String>,
        /// The folder or file to take the cases from
        path: PathBuf,
    },
    /// Build a solution and judge it on its cases
    Test {
        /// The problem; with none, the one whose folder you are in, or else all of them
        problem: Option<String>,
        /// The cases to judge, by name or by file; with none, all of them
        cases: Vec<String>,
    },
    /// Run a solution, and show its output, time and memory
    Run {
        #[command(flatten)]
        choice: Choice,
        /// The input, which is a case or a file; with neither, it is stdin
        input: Option<String>,
    },
    /// Look for a short input from examples/generate.rs on which a solution fails
    Stress {
        #[command(flatten)]
        choice: Choice,
        /// How many inputs to try
        #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
        rounds: u64,
        /// The first round's seed; each round adds one
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Print a solution as one file, once that has compiled and passed as on its judge
    Bundle {
        #[command(flatten)]
        choice: Choice,
        #[command(flatten)]
        options: verbs::bundle::Options,
    },
    /// Print library modules or items to paste into your own template
    Snippet {
        /// The modules or items; with none, the modules are listed
        modules: Vec<String>,
    },
    #[command(name = rehearsal::VERB, hide = true)]
    JudgeBundle { problem: String, rows: String, program: PathBuf },
    #[command(name = job::VERB, hide = true)]
    WatchJob { problem: String, goal: job::Goal, report: PathBuf },
    #[command(name = clipboard::VERB, hide = true)]
    HoldClipboard,
}

#[derive(clap::Args)]
struct Choice {
    /// Its name, the end of its name (`a` for cf-1-a) or a path in its crate; with none, the
    /// problem whose folder you are in, or else the one edited last
    problem: Option<String>,
}

#[derive(clap::Args)]
struct Port {
    /// The port on this machine that the extension sends to
    #[arg(long, default_value_t = 10045)]
    port: u16,
}

fn run(verb: Verb) -> Result<()> {
    let workspace = &Workspace { shows_cargo: true, ..Workspace::find(&std::env::current_dir()?)? };
    let chosen = |choice: Choice| choose(workspace, choice.problem.as_deref());
    match verb {
        Verb::Watch { copy, port } => verbs::watch::run(workspace, port.port, copy),
        Verb::Listen(Port { port }) => verbs::listen::run(workspace, port),
        Verb::New { names, site } => verbs::new::run(workspace, &names, site.as_deref()),
        Verb::Add(choice) => verbs::add::run(workspace, &chosen(choice)?),
        Verb::Import { problem, path } => verbs::import::run(workspace, problem.as_deref(), &path),
        Verb::Test { problem, cases } => verbs::test::run(workspace, problem.as_deref(), &cases),
        Verb::Run { choice, input } => verbs::run::run(workspace, choice.problem, input),
        Verb::Stress { choice, rounds, seed } => {
            verbs::stress::run(workspace, &chosen(choice)?, rounds, seed)
        }
        Verb::Bundle { choice, options } => verbs::bundle::run(workspace, chosen(choice), &options),
        Verb::Snippet { modules } => verbs::snippet::run(workspace, &modules),
        Verb::JudgeBundle { problem, rows, program } => {
            let (problem, rows) = (workspace.problem(&problem)?, serde_json::from_str(&rows)?);
            rehearsal::judge_in_this_process(workspace, &problem, rows, &program)
        }
        Verb::WatchJob { problem, goal, report } => job::work(workspace, &problem, goal, &report),
        Verb::HoldClipboard => clipboard::hold(),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(Arguments::parse().verb) else { return ExitCode::SUCCESS };
    terminal::error(&error);
    ExitCode::FAILURE
}
