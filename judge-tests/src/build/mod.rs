//! Having Cargo build what is about to run.

mod batch;
mod caches;
mod diagnostic;
mod freshness;
mod messages;
mod sources;

pub use diagnostic::{Diagnostic, Span};
pub use messages::{Artifact, Build, BuildScript, Profile, Target};

use crate::{Problem, Workspace, run, text};
use anyhow::{Context, Result, bail, ensure};
use std::env::consts::EXE_SUFFIX;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// How many lines of a failed build's errors a test shows.
const LINES_IN_A_TEST: usize = 16;

/// The error of a solution or an example that does not build.
#[derive(Debug)]
pub struct BuildFailure {
    pub diagnostics: Vec<Diagnostic>,
    text: String,
}

impl std::fmt::Display for BuildFailure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl std::error::Error for BuildFailure {}

impl Workspace {
    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.start).stdin(Stdio::null());
        cargo.envs(self.configured_target.get().map(|folder| ("CARGO_TARGET_DIR", folder)));
        cargo
    }

    /// Runs a Cargo command for its stdout. If it fails, its stderr is the error.
    pub fn ask_cargo(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.cargo().args(arguments).output().context("cannot run cargo")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(output.stdout)
    }

    /// The JSON in which Cargo describes the workspace's members. It fails if a manifest is broken.
    pub fn describe_members(&self) -> Result<Vec<u8>> {
        self.ask_cargo(&["metadata", "--format-version=1", "--no-deps"])
    }

    /// A Cargo command, such as `build`, in the judge's profile and with its messages in JSON.
    pub fn cargo_build(&self, verb: &str) -> Command {
        let in_colour = self.shows_cargo && std::io::stderr().is_terminal();
        let format = if in_colour { "json-diagnostic-rendered-ansi" } else { "json" };
        let mut cargo = self.cargo();
        cargo.args([verb, "--quiet", "--profile=judge", "--message-format", format]);
        cargo
    }

    /// Builds the solution alone: optimised, and with overflow checks and debug assertions.
    pub fn build(&self, problem: &Problem) -> Result<PathBuf> {
        self.build_target(problem, "bin", &problem.name, problem.settings.limits().stack)
    }

    /// Builds `examples/<name>.rs` in the problem's crate.
    pub fn build_example(&self, problem: &Problem, name: &str) -> Result<PathBuf> {
        self.build_target(problem, "example", name, problem.settings.helper_limits().stack)
    }

    /// Runs a Cargo command that writes JSON messages, and returns the executable that it built.
    pub fn run_build(&self, cargo: &mut Command, name: &str) -> Result<PathBuf> {
        self.executable(Build::run(cargo)?, name)
    }

    /// Runs a command from `cargo_build`, and sees that the libraries that it reports are of the
    /// present sources. A build that fails is no error here: the result tells.
    pub fn fresh_libraries(&self, cargo: &mut Command) -> Result<Build> {
        let _lock = self.lock_builds()?;
        self.build_afresh(cargo, |artifact| artifact.executable.is_none())
    }

    fn build_target(
        &self,
        problem: &Problem,
        kind: &str,
        name: &str,
        stack: u64,
    ) -> Result<PathBuf> {
        let mut cargo = self.cargo_build("build");
        cargo.arg("--manifest-path").arg(problem.folder.join("Cargo.toml"));
        cargo.args(debugging_options(problem)).args([&format!("--{kind}"), name]);

        let _lock = self.lock_builds()?;
        let mut build = self.build_afresh(&mut cargo, |_| true)?;
        self.note_sources(problem, &format!("{kind}-{name}"), &build)?;
        let judges_cfgs = self.sites.cfgs().chain(problem.settings.cfgs.iter().map(String::as_str));
        for cfg in judges_cfgs {
            let warning = format!("unexpected `cfg` condition name: `{cfg}`");
            build.diagnostics.retain(|x| !build.succeeded || x.message != warning);
        }
        own_copy(&self.executable(build, name)?, problem, stack)
    }

    /// Cargo's own lock ends with each command, and one build here may take several.
    fn lock_builds(&self) -> Result<fs_err::File> {
        let folder = self.state_folder()?;
        fs_err::create_dir_all(&folder)?;
        let file = fs_err::File::create(folder.join("lock"))?;
        file.lock()?;
        Ok(file)
    }

    /// The harness's own folder in Cargo's target folder, so that `cargo clean` removes it.
    fn state_folder(&self) -> Result<PathBuf> {
        let target = match (std::env::var_os("CARGO_TARGET_DIR"), self.configured_target.get()) {
            (_, Some(folder)) => folder.clone(),
            (Some(folder), None) => self.start.join(folder),
            // Asking Cargo would add to the wait after every save.
            _ if self.root.join("target").is_dir() => self.root.join("target"),
            _ => {
                let metadata = self.describe_members()?;
                let metadata: serde_json::Value = serde_json::from_slice(&metadata)?;
                let folder =
                    metadata["target_directory"].as_str().context("Cargo names no target")?;
                self.configured_target.get_or_init(|| folder.into()).clone()
            }
        };
        Ok(target.join("judge-state"))
    }

    fn executable(&self, build: Build, name: &str) -> Result<PathBuf> {
        if !build.succeeded {
            let most = if self.shows_cargo { usize::MAX } else { LINES_IN_A_TEST };
            let errors = build.errors();
            let lines: Vec<_> = errors.lines().take(most).collect();
            let text = format!("`{name}` does not build\n{}", lines.join("\n"));
            bail!(BuildFailure { diagnostics: build.diagnostics, text });
        }
        if self.shows_cargo {
            eprint!("{}", build.warnings());
        }
        let built = build.artifacts.iter().rev().find_map(|x| x.executable.clone());
        built.with_context(|| format!("Cargo built no executable for `{name}`"))
    }
}

/// Cargo's options that turn on `debug_assert!` in the problem's crate and not in its libraries,
/// and that give a backtrace its line numbers if one is wanted.
fn debugging_options(problem: &Problem) -> Vec<String> {
    let mut keys = vec!["debug-assertions=true"];
    if std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0") {
        keys.extend(["debug='line-tables-only'", "strip='none'"]);
    }
    let name = &problem.name;
    keys.iter().map(|key| format!("--config=profile.judge.package.'{name}'.{key}")).collect()
}

/// A short text that stands for a path in a file's name.
fn tag(path: impl AsRef<Path>) -> String {
    text::short_digest(path.as_ref().as_os_str().as_encoded_bytes(), 16)
}

/// Gives a program a path that no later build takes away, as Cargo gives every problem's `brute`
/// the same one. On Windows, the copy is also given its `stack`.
fn own_copy(shared: &Path, problem: &Problem, stack: u64) -> Result<PathBuf> {
    let stack_tag = if cfg!(windows) { format!("-{stack}") } else { String::new() };
    let own = shared.with_extension(tag(&problem.folder) + &stack_tag + EXE_SUFFIX);
    let stamp = |path| fs_err::metadata(path).and_then(|x| Ok((x.len(), x.modified()?))).ok();
    if stamp(shared) != stamp(&own) {
        if own.exists() {
            fs_err::remove_file(&own)?;
        }
        run::copy_program(shared, &own, stack)?;
    }
    Ok(own)
}
