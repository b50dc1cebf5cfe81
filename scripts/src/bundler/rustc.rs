//! Running rustc as the judge's release build would, for its diagnostics and unoptimised LLVM IR.

use super::program::Linked;
use super::tokens::Tokens;
use anyhow::{Context, Result, ensure};
use judge_tests::Settings;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

/// Every source has this name, so that a line alone tells which token is meant.
pub const FILE: &str = "bundle.rs";
/// The name of a solution's crate, and of a bundle's.
pub const ROOT: &str = "bundle_root";

const FLAGS: [&str; 9] = [
    "--error-format=json",
    "--json=diagnostic-short",
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    "-Ccodegen-units=1",
    // Otherwise an `#[inline(always)]` function leaves no trace.
    "-Cno-prepopulate-passes",
    // These name each instance in full, and place what a macro makes at its call.
    "-Csymbol-mangling-version=v0",
    "-Cdebuginfo=line-tables-only",
    "-Ccollapse-macro-debuginfo=yes",
];

pub struct Rustc<'a> {
    pub judge: &'a Settings,
    /// As `unix` or `target_os="linux"`, with the judge's own.
    pub cfgs: BTreeSet<String>,
    pub version: String,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    pub message: String,
    level: String,
    code: Option<Code>,
    pub spans: Vec<Span>,
    pub children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
pub struct Span {
    file_name: String,
    line_start: usize,
    column_start: usize,
    line_end: usize,
    column_end: usize,
    is_primary: bool,
    pub label: Option<String>,
    pub suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl<'a> Rustc<'a> {
    pub fn new(judge: &'a Settings) -> Result<Rustc<'a>> {
        let mut rustc = Rustc { judge, cfgs: BTreeSet::new(), version: String::new() };
        let output = rustc.command().arg("--print=cfg").output();
        let output = output.context("cannot run rustc")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        rustc.cfgs = String::from_utf8(output.stdout)?.lines().map(String::from).collect();
        rustc.version = String::from_utf8(Command::new(program()).arg("-vV").output()?.stdout)?;
        Ok(rustc)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(program());
        command.args(FLAGS).envs(&self.judge.environment);
        command.args(self.judge.cfgs.iter().flat_map(|cfg| ["--cfg", cfg]));
        command
    }
}

fn program() -> OsString {
    std::env::var_os("RUSTC").unwrap_or("rustc".into())
}

/// Compiles `source` in `folder`. There is a diagnostic that `is_error` if and only if that fails.
pub fn compile(command: &mut Command, source: &str, folder: &Path) -> Result<Vec<Diagnostic>> {
    fs::write(folder.join(FILE), source)?;
    let remapping = joined("--remap-path-prefix=", folder.join("=").as_ref());
    command.arg(remapping).arg("--out-dir").arg(folder).arg(folder.join(FILE));
    let output = command.output().context("cannot run rustc")?;
    let lines = output.stderr.split(|&byte| byte == b'\n');
    let diagnostics: Vec<Diagnostic> = lines.flat_map(serde_json::from_slice).collect();
    ensure!(
        output.status.success() || diagnostics.iter().any(Diagnostic::is_error),
        "rustc failed\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(diagnostics)
}

/// The flags that let code use a crate under this name, and find what that depends on.
pub fn link_flags(name: &str, file: &Path) -> [OsString; 2] {
    let folder = file.parent().unwrap_or(file);
    [joined(&format!("--extern={name}="), file), joined("-Ldependency=", folder)]
}

impl Linked {
    pub fn flags(&self) -> [OsString; 2] {
        link_flags(&self.name, &self.file)
    }
}

pub fn joined(flag: &str, path: &Path) -> OsString {
    OsString::from_iter([flag.as_ref(), path.as_os_str()])
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.level.starts_with("error") && !self.message.starts_with("aborting due to")
    }

    /// As `E0308`, or a lint's name.
    pub fn code(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    pub fn primary(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.is_primary)
    }

    pub fn call_site(&self) -> Option<usize> {
        self.primary().find_map(Span::call_site)
    }

    /// The message, with the user's file and line in the place of rustc's.
    pub fn show(&self, tokens: &Tokens) -> String {
        let code =
            if self.code().is_empty() { String::new() } else { format!("[{}]", self.code()) };
        let mut text = format!("{}{code}: {}", self.level, self.message);
        for span in self.primary() {
            let Some(token) = span.call_site().and_then(|at| tokens.get(at)) else { continue };
            let label = span.label.as_ref().map_or(String::new(), |label| format!(": {label}"));
            text += &format!("\n --> {}:{}{label}", token.place(), token.column);
        }
        text
    }
}

impl Span {
    pub fn token(&self) -> Option<usize> {
        (self.file_name == FILE).then(|| self.line_start - 1)
    }

    /// All of its tokens. A line has more than one where they make an operator.
    pub fn tokens(&self, tokens: &Tokens) -> Option<Range<usize>> {
        let boundary = |line: usize, column: usize| {
            let (mut at, mut passed) = (line - 1, 1);
            while passed < column {
                passed += tokens.get(at)?.text.chars().count();
                at += 1;
            }
            (passed == column).then_some(at)
        };
        self.token()?;
        Some(
            boundary(self.line_start, self.column_start)?
                ..boundary(self.line_end, self.column_end)?,
        )
    }

    pub fn is_sure(&self) -> bool {
        self.suggestion_applicability.as_deref() == Some("MachineApplicable")
    }

    /// Its token, or within a macro that of the outermost call.
    pub fn call_site(&self) -> Option<usize> {
        self.expansion.as_ref().and_then(|call| call.span.call_site()).or(self.token())
    }
}

/// The first few errors, if there are any.
pub fn show_errors(diagnostics: &[Diagnostic], tokens: &Tokens) -> Option<String> {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let shown: Vec<_> = errors.take(5).map(|error| error.show(tokens)).collect();
    (!shown.is_empty()).then(|| shown.join("\n"))
}
