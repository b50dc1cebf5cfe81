//! Running a Cargo build and reading its JSON messages. No other module reads them.

use super::Diagnostic;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::path::PathBuf;
use std::process::Command;

/// What one Cargo command reported.
#[derive(Default)]
pub struct Build {
    pub succeeded: bool,
    /// The targets that are ready, whether Cargo compiled them now or kept them from before.
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
    pub diagnostics: Vec<Diagnostic>,
    stderr: String,
}

/// One compiled target of a package.
#[derive(Clone, Debug, Deserialize)]
pub struct Artifact {
    pub package_id: String,
    pub manifest_path: PathBuf,
    pub target: Target,
    pub profile: Profile,
    pub features: Vec<String>,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    /// Whether Cargo kept the files of an earlier build.
    pub fresh: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Target {
    pub name: String,
    /// Cargo's words for what the target is, such as `lib`, `proc-macro` or `bin`.
    #[serde(rename = "kind")]
    pub kinds: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Profile {
    pub opt_level: String,
}

/// What a package's build script asked for when it ran.
#[derive(Clone, Debug, Deserialize)]
pub struct BuildScript {
    pub package_id: String,
    pub cfgs: Vec<String>,
    pub env: Vec<(String, String)>,
    pub out_dir: PathBuf,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Line {
    CompilerArtifact(Artifact),
    BuildScriptExecuted(BuildScript),
    CompilerMessage {
        manifest_path: PathBuf,
        message: Diagnostic,
    },
    #[serde(other)]
    Other,
}

impl Build {
    /// Runs a Cargo command that has been given a JSON `--message-format`.
    pub fn run(cargo: &mut Command) -> Result<Build> {
        let output = cargo.output().context("cannot run cargo")?;
        let stderr = String::from_utf8_lossy(&output.stderr).into();
        let mut build = Build { succeeded: output.status.success(), stderr, ..Build::default() };
        // The other lines are what a proc macro or rustc itself printed.
        let lines = output.stdout.split(|&byte| byte == b'\n');
        for line in lines.filter(|line| line.starts_with(br#"{"reason":"#)) {
            match serde_json::from_slice(line).context("cannot read a message of Cargo's")? {
                Line::CompilerArtifact(artifact) => build.artifacts.push(artifact),
                Line::BuildScriptExecuted(script) => build.scripts.push(script),
                Line::CompilerMessage { manifest_path, mut message } => {
                    message.manifest_path = manifest_path;
                    build.diagnostics.push(message);
                }
                Line::Other => {}
            }
        }
        Ok(build)
    }

    /// The compiler's errors as it would print them or, if it gave none, Cargo's own complaint.
    pub fn errors(&self) -> String {
        let errors = self.rendered(true);
        if errors.is_empty() { &self.stderr } else { &errors }.trim_end().into()
    }

    pub(super) fn warnings(&self) -> String {
        self.rendered(false)
    }

    /// The source files that the compiler's messages point into.
    pub(super) fn files_in_diagnostics(&self) -> impl Iterator<Item = &PathBuf> {
        let all = self.diagnostics.iter().flat_map(|x| x.children.iter().chain([x]));
        all.flat_map(|diagnostic| &diagnostic.spans).map(|span| &span.file_name)
    }

    fn rendered(&self, errors: bool) -> String {
        let wanted = self.diagnostics.iter().filter(|x| x.is_error() == errors);
        wanted.filter_map(|diagnostic| diagnostic.rendered.as_deref()).collect()
    }
}

impl Artifact {
    /// Whether the package is a folder that the user can edit, and not from a registry or Git.
    pub fn is_local(&self) -> bool {
        self.package_id.starts_with("path+")
    }
}

impl Target {
    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }
}
