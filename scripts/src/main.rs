//! `cargo judge`: the command line.

mod bundler;
mod case_store;
mod companion;
mod scaffold;
mod terminal;
mod verbs;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use judge_tests::{Problem, Workspace};
use std::path::PathBuf;
use std::process::ExitCode;

/// From a problem's page to a tested file to paste.
#[derive(Parser)]
#[command(bin_name = "cargo judge")]
struct Arguments {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// Make a crate and a case folder for each name, from scripts/templates
    New {
        #[arg(required = true)]
        names: Vec<String>,
    },
    /// Add cases from a folder, a zip or a Competitive Companion JSON file
    #[command(allow_missing_positional = true)]
    Import {
        #[command(flatten)]
        problem: Choice,
        /// The folder or file to take them from
        path: PathBuf,
    },
    /// Make a problem of each page that the Competitive Companion extension sends
    Listen {
        /// The port on 127.0.0.1
        #[arg(long, default_value_t = 10045)]
        port: u16,
    },
    /// Build a solution and judge it on its cases
    Test {
        /// Inside a problem's folder, that problem; elsewhere, all of them
        problem: Option<String>,
    },
    /// Compare a solution with examples/brute.rs on inputs from examples/generate.rs
    Stress {
        #[command(flatten)]
        problem: Choice,
        /// How many inputs to try
        #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
        rounds: u64,
        /// The first round's seed; each round adds one
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Print a solution as one file, once that has compiled and passed the cases
    Bundle {
        #[command(flatten)]
        problem: Choice,
        /// Write to FILE, which must be new or an unedited bundle
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Do not compile or judge the file
        #[arg(long)]
        no_check: bool,
    },
    /// Print library modules to paste into your own template
    Snippet {
        /// With none, list the modules
        modules: Vec<String>,
    },
}

#[derive(clap::Args)]
struct Choice {
    /// May be left out inside the problem's folder
    problem: Option<String>,
}

impl Choice {
    fn find(&self, workspace: &Workspace) -> Result<Problem> {
        let name = self.problem.as_deref().or(workspace.current_problem());
        workspace.problem(name.context("name a problem, or run this inside its folder")?)
    }
}

fn run(verb: Verb) -> Result<()> {
    let workspace = &Workspace { shows_cargo: true, ..Workspace::find(&std::env::current_dir()?)? };
    match verb {
        Verb::New { names } => verbs::new::run(workspace, &names),
        Verb::Import { problem, path } => verbs::import::run(&problem.find(workspace)?, &path),
        Verb::Listen { port } => verbs::listen::run(workspace, port),
        Verb::Test { problem } => {
            verbs::test::run(workspace, problem.as_deref().or(workspace.current_problem()))
        }
        Verb::Stress { problem, rounds, seed } => {
            verbs::stress::run(workspace, &problem.find(workspace)?, rounds, seed)
        }
        Verb::Bundle { problem, output, no_check } => {
            verbs::bundle::run(workspace, problem.find(workspace), output.as_deref(), !no_check)
        }
        Verb::Snippet { modules } => verbs::snippet::run(workspace, &modules),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(Arguments::parse().verb) else { return ExitCode::SUCCESS };
    terminal::error(&error);
    ExitCode::FAILURE
}
