//! Having Cargo build what is about to run.

mod freshness;

use crate::{Problem, Workspace, text};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// How much of a failed build a test shows.
const LINES_IN_A_TEST: usize = 16;

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Line {
    CompilerArtifact(Artifact),
    CompilerMessage {
        message: Diagnostic,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
    fresh: bool,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    rendered: String,
}

/// What one Cargo command did.
struct Build {
    artifacts: Vec<Artifact>,
    diagnostics: Vec<Diagnostic>,
    output: Output,
}

impl Workspace {
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.start).stdin(Stdio::null());
        cargo
    }

    /// Runs a Cargo command for its stdout. If it fails, its stderr is the error.
    pub fn ask_cargo(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.cargo().args(arguments).output().context("cannot run cargo")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(output.stdout)
    }

    /// Builds the solution alone: optimised, and with overflow checks and debug assertions.
    pub fn build(&self, problem: &Problem) -> Result<PathBuf> {
        self.build_target(problem, "bin", &problem.name, problem.settings.stack_flags())
    }

    /// Builds `examples/<name>.rs` in the problem's crate.
    pub fn build_example(&self, problem: &Problem, name: &str) -> Result<PathBuf> {
        self.build_target(problem, "example", name, crate::Settings::default().stack_flags())
    }

    /// Runs a Cargo command that writes JSON messages, and returns the executable that it built.
    pub fn run_build(&self, cargo: &mut Command, name: &str) -> Result<PathBuf> {
        self.executable(Build::run(cargo)?, name)
    }

    /// Runs a Cargo command that writes JSON messages, for the libraries that it builds.
    pub fn build_libraries(&self, cargo: &mut Command) -> Result<Output> {
        let _lock = self.lock_builds()?;
        Ok(self.build_afresh(cargo, |artifact| artifact.executable.is_none())?.output)
    }

    fn build_target(
        &self,
        problem: &Problem,
        kind: &str,
        name: &str,
        stack_flags: Vec<String>,
    ) -> Result<PathBuf> {
        let in_colour = self.shows_cargo && std::io::stderr().is_terminal();
        let format = if in_colour { "json-diagnostic-rendered-ansi" } else { "json" };
        let mut cargo = self.cargo();
        cargo.args(["rustc", "--quiet", "--profile=judge", "--message-format", format]);
        cargo.arg("--manifest-path").arg(problem.folder.join("Cargo.toml"));
        cargo.args([&format!("--{kind}"), name, "--", "-Cdebug-assertions"]).args(stack_flags);
        if std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0") {
            cargo.args(["-Cdebuginfo=line-tables-only", "-Cstrip=none"]);
        }

        let _lock = self.lock_builds()?;
        let mut build = self.build_afresh(&mut cargo, |_| true)?;
        let judges_cfgs = self.sites.cfgs().chain(problem.settings.cfgs.iter().map(String::as_str));
        for cfg in judges_cfgs {
            let warning = format!("unexpected `cfg` condition name: `{cfg}`");
            build.diagnostics.retain(|x| x.level != "warning" || x.message != warning);
        }
        let shared = self.executable(build, name)?;
        link(&shared, &format!("{name}.{kind}.{}", tag(&problem.folder)?))
    }

    /// Runs the command again if it kept a stale artifact among those that matter.
    fn build_afresh(&self, cargo: &mut Command, matters: fn(&&Artifact) -> bool) -> Result<Build> {
        let mut build = Build::run(cargo)?;
        if freshness::discard_stale(self, build.artifacts.iter().filter(matters))? {
            build = Build::run(cargo)?;
            freshness::discard_stale(self, build.artifacts.iter().filter(matters))?;
        }
        Ok(build)
    }

    /// Cargo's own lock ends with each command, and one build here may take three.
    fn lock_builds(&self) -> Result<fs_err::File> {
        // Workspaces that share a target folder share the lock.
        let target = std::env::var_os("CARGO_TARGET_DIR").map(|folder| self.start.join(folder));
        let name = format!("judge-{}.lock", tag(target.as_ref().unwrap_or(&self.root))?);
        let file = fs_err::File::create(std::env::temp_dir().join(name))?;
        file.lock()?;
        Ok(file)
    }

    fn executable(&self, build: Build, name: &str) -> Result<PathBuf> {
        let (errors, warnings): (Vec<_>, _) =
            build.diagnostics.iter().partition(|diagnostic| diagnostic.level.starts_with("error"));
        let render = |all: Vec<&Diagnostic>| all.iter().map(|x| &*x.rendered).collect::<String>();
        if !build.output.status.success() {
            let stderr = String::from_utf8_lossy(&build.output.stderr).into();
            let text = if errors.is_empty() { stderr } else { render(errors) };
            let most = if self.shows_cargo { usize::MAX } else { LINES_IN_A_TEST };
            let lines: Vec<_> = text.trim_end().lines().take(most).collect();
            bail!("`{name}` does not build\n{}", lines.join("\n"));
        }
        if self.shows_cargo {
            eprint!("{}", render(warnings));
        }
        let built = build.artifacts.into_iter().filter_map(|x| x.executable).next_back();
        built.with_context(|| format!("Cargo built no executable for `{name}`"))
    }
}

impl Build {
    fn run(cargo: &mut Command) -> Result<Build> {
        let output = cargo.output().context("cannot run cargo")?;
        let (mut artifacts, mut diagnostics) = (Vec::new(), Vec::new());
        // A line that is no message is what a proc macro printed.
        for message in output.stdout.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice) {
            match message {
                Line::CompilerArtifact(artifact) => artifacts.push(artifact),
                Line::CompilerMessage { message } => diagnostics.push(message),
                Line::Other => {}
            }
        }
        Ok(Build { artifacts, diagnostics, output })
    }
}

/// A short text that stands for a path in a file's name.
fn tag(path: impl AsRef<Path>) -> Result<String> {
    Ok(text::sha256(path.as_ref().as_os_str().as_encoded_bytes())?[..16].into())
}

/// Gives a program a path that no later build takes away. Cargo gives every problem's `brute` the
/// same one.
fn link(shared: &Path, name: &str) -> Result<PathBuf> {
    let own = shared.with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    let stamp = |path| fs_err::metadata(path).and_then(|x| Ok((x.len(), x.modified()?))).ok();
    if stamp(shared) != stamp(&own) {
        if own.exists() {
            fs_err::remove_file(&own)?;
        }
        fs_err::hard_link(shared, &own).or_else(|_| fs_err::copy(shared, &own).map(drop))?;
    }
    Ok(own)
}
