//! The finished file, and compiling it as its judge would.

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::Diagnostic;
use judge_tests::{Settings, text};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const NEWER_STD: &str = "clippy::incompatible_msrv";

pub struct Bundle {
    pub source: String,
    pub edition: u16,
    /// What rustc needs to find Cargo's build of the judge's crates, if the file uses any.
    pub(super) link_flags: Vec<OsString>,
}

impl Bundle {
    /// Compiles the file in `folder` as the judge would, and returns the executable.
    pub fn compile(&self, settings: &Settings, folder: &Path) -> Result<PathBuf> {
        fs_err::write(folder.join("bundle.rs"), &self.source)?;
        let compiler = |program: OsString| {
            let mut command = Command::new(program);
            command.arg(folder.join("bundle.rs")).arg(format!("--edition={}", self.edition));
            command.arg(format!("--remap-path-prefix={}=", folder.display()));
            command.args(settings.cfgs.iter().flat_map(|cfg| ["--cfg", cfg]));
            command.args(&settings.flags).args(&self.link_flags).envs(&settings.environment);
            command
        };
        let program = folder.join("bundle").with_extension(std::env::consts::EXE_EXTENSION);
        let mut rustc = compiler(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(settings.stack_flags()).arg("-Awarnings").arg("-o").arg(&program);
        let mut rustc = rustc.spawn().context("cannot run rustc")?;
        let is_old_enough = refuse_newer_std(compiler("clippy-driver".into()), settings, folder);
        ensure!(rustc.wait()?.success(), "the file does not compile");
        is_old_enough?;
        Ok(program)
    }

    /// Whether a text is a bundle that nobody has edited.
    pub fn is_unedited(text: &str) -> bool {
        let (body, last) = text.split_at(text.trim_end().rfind('\n').map_or(0, |at| at + 1));
        last == seal(body)
    }
}

/// The last line of a bundle, which holds a checksum of the lines before it.
pub fn seal(body: &str) -> String {
    format!("// bundle {:.8}\n", text::sha256(body.as_bytes()).expect("a slice can be read"))
}

fn refuse_newer_std(mut clippy: Command, settings: &Settings, folder: &Path) -> Result<()> {
    let Some(version) = &settings.rustc else { return Ok(()) };
    fs_err::write(folder.join("clippy.toml"), format!("msrv = \"{version}\"\n"))?;
    clippy.env("CLIPPY_CONF_DIR", folder).env_remove("CARGO_PKG_RUST_VERSION");
    clippy.args(["-Awarnings", "--force-warn", NEWER_STD, "--error-format=json"]);
    clippy.args(["--emit=metadata", "--out-dir"]).arg(folder).stdin(Stdio::null());
    let needs = "the check against the judge's rustc needs `rustup component add clippy`";
    let output = clippy.output().context(needs)?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{needs}\n{stderr}");
    let mut uses = BTreeSet::new();
    for lint in stderr.lines().flat_map(serde_json::from_str::<Diagnostic>) {
        let is_newer = lint.code.is_some_and(|code| code.code == NEWER_STD);
        for span in lint.spans.iter().filter(|span| is_newer && span.is_primary) {
            let Some(line) = span.text.first() else { continue };
            let name =
                line.text.chars().take(line.highlight_end - 1).skip(line.highlight_start - 1);
            let since = lint.message.rsplit('`').nth(1).unwrap_or_default();
            uses.insert((span.line_start, name.collect::<String>(), since.to_string()));
        }
    }
    if !uses.is_empty() {
        let show = |(line, name, since)| format!("\nline {line}: `{name}` needs {since}");
        bail!("the judge has rustc {version}{}", uses.into_iter().map(show).collect::<String>());
    }
    Ok(())
}
