//! A fresh copy of the workspace, in which `cargo judge` runs through its alias.

use anyhow::{Context, Result, ensure};
use judge_tests::Workspace;
use judge_tests::run::Scratch;
use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::time::Instant;

const COPIED: [&str; 8] = [
    "Cargo.toml",
    "Cargo.lock",
    "LICENSE",
    "judges.toml",
    ".cargo",
    "crates",
    "judge-tests",
    "scripts",
];

pub struct Checkout {
    pub workspace: Workspace,
    _folder: Scratch,
}

/// A verb that runs until it is dropped.
pub struct Running {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Checkout {
    pub fn of(real: &Workspace) -> Result<Checkout> {
        let folder = Scratch::new()?;
        for entry in COPIED.iter().flat_map(|top| walkdir::WalkDir::new(real.root.join(top))) {
            let from = entry?.into_path();
            let to = folder.join(from.strip_prefix(&real.root)?);
            if from.is_dir() { fs::create_dir(to)? } else { fs::copy(from, to).map(drop)? }
        }
        Ok(Checkout { workspace: Workspace::find(&folder)?, _folder: folder })
    }

    pub fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = self.workspace.cargo();
        cargo
            .args(arguments.split(' '))
            .env_remove("CARGO_TARGET_DIR")
            .env_remove("RUST_BACKTRACE");
        cargo
    }

    /// The milliseconds that a verb takes. `succeeds` tells which exit status it must have.
    pub fn time(&self, arguments: &str, succeeds: bool) -> Result<f64> {
        Ok(timed(&mut self.cargo(&format!("judge {arguments}")), succeeds)?.0)
    }

    pub fn start(&self, arguments: &str) -> Result<Running> {
        let mut command = self.cargo(&format!("judge {arguments}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let lines = BufReader::new(child.stdout.take().context("no stdout")?).lines();
        Ok(Running { child, lines })
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.workspace.root.join(path), content)?)
    }
}

/// The milliseconds that a command took, and what it wrote.
pub fn timed(command: &mut Command, succeeds: bool) -> Result<(f64, Output)> {
    let began = Instant::now();
    let output = command.output()?;
    ensure!(output.status.success() == succeeds, "{}", String::from_utf8_lossy(&output.stderr));
    Ok((began.elapsed().as_secs_f64() * 1e3, output))
}

impl Running {
    /// The next line on the verb's stdout that has `part`.
    pub fn until(&mut self, part: &str) -> Result<String> {
        let mut lines = self.lines.by_ref().map_while(Result::ok);
        lines.find(|line| line.contains(part)).with_context(|| format!("it never said {part:?}"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
