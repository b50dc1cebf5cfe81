//! Makes `cargo test` of one problem's crate judge that problem's cases.
//!
//! Every problem links this crate, so it holds nothing of the harness. It only runs the `golden`
//! test of `judge-tests`, and has that keep to one problem.

use std::process::{Command, ExitCode};

/// The environment variable that names the one problem to judge.
pub const ONLY_PROBLEM: &str = "JUDGE_ONLY_PROBLEM";

/// Judges a problem, with this process's own arguments, such as a filter or nextest's `--list`.
pub fn judge(problem: &str) -> ExitCode {
    // Plain `cargo test` runs `golden` itself, which builds all problems in one Cargo command.
    if cfg!(feature = "all-at-once") {
        return ExitCode::SUCCESS;
    }
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    // Cargo starts a test in the problem's folder, `crates/<problem>`.
    cargo.current_dir("../..").env(ONLY_PROBLEM, problem);
    cargo.args(["test", "--package=judge-tests", "--test=golden", "--"]);
    match cargo.args(std::env::args_os().skip(1)).status().expect("cannot run cargo").success() {
        true => ExitCode::SUCCESS,
        false => ExitCode::FAILURE,
    }
}
