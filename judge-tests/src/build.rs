//! Having Cargo build what is about to run, so that it is never stale.

use crate::{Problem, Workspace, backdated};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs::{self, File};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tempfile::TempPath;

/// The flags that give a program its stack where, as on Windows, that is fixed when it is linked.
pub fn stack_flags() -> Vec<String> {
    let bytes = crate::run::STACK_LIMIT;
    match (cfg!(windows), cfg!(target_env = "msvc")) {
        (true, true) => vec![format!("-Clink-arg=/STACK:{bytes}")],
        (true, false) => vec![format!("-Clink-arg=-Wl,--stack,{bytes}")],
        (false, _) => Vec::new(),
    }
}

impl Workspace {
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.start).stdin(Stdio::null());
        cargo
    }

    /// Builds the solution alone, optimised and with overflow checks.
    pub fn build(&self, problem: &Problem) -> Result<PathBuf> {
        self.build_target(problem, ["--bin", &problem.name])
    }

    /// Builds `examples/<name>.rs` in the problem's crate.
    pub fn build_example(&self, problem: &Problem, name: &str) -> Result<TempPath> {
        // Cargo gives every problem's `brute` the same path. So build again under a lock, which
        // puts this problem's there, and take a private link to it before letting go.
        let shared = self.ask_cargo(problem, ["--example", name])?;
        let lock = File::create(shared.with_extension("lock"))?;
        lock.lock()?;
        self.build_target(problem, ["--example", name])?;
        let link = tempfile::Builder::new()
            .suffix(std::env::consts::EXE_SUFFIX)
            .make_in(shared.with_file_name(""), |link| fs::hard_link(&shared, link))?;
        Ok(link.into_temp_path())
    }

    fn build_target(&self, problem: &Problem, target: [&str; 2]) -> Result<PathBuf> {
        let program = self.ask_cargo(problem, target)?;
        let record = program.with_extension(format!("{}.dates", problem.name));
        if backdated::touch_sources(&program, &record)? {
            self.ask_cargo(problem, target)?;
        }
        Ok(program)
    }

    fn ask_cargo(&self, problem: &Problem, target: [&str; 2]) -> Result<PathBuf> {
        let mut cargo = self.cargo();
        cargo.args(["rustc", "--profile=judge", "--message-format=json-render-diagnostics"]);
        cargo.arg("--manifest-path").arg(problem.folder.join("Cargo.toml")).args(target);
        if self.shows_cargo {
            cargo.stderr(Stdio::inherit());
        }
        if !(self.shows_cargo && std::io::stderr().is_terminal()) {
            cargo.arg("--quiet");
        }
        self.run_build(cargo.arg("--").args(stack_flags()), target[1])
    }

    /// Runs a Cargo command that writes JSON messages, and returns the executable that it built.
    pub fn run_build(&self, cargo: &mut Command, name: &str) -> Result<PathBuf> {
        let output = cargo.output().context("cannot run cargo")?;
        let messages = String::from_utf8_lossy(&output.stderr);
        let shown: String = messages.lines().take(16).map(|line| format!("\n{line}")).collect();
        ensure!(output.status.success(), "`{name}` does not build{shown}");
        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let built = messages.flatten().filter_map(|x| x["executable"].as_str().map(PathBuf::from));
        built.last().with_context(|| format!("Cargo built no executable for `{name}`"))
    }
}
