//! The rustc commands: the judge's own, and the variant of it that writes unoptimised LLVM IR.

use super::diagnostics;
use anyhow::{Context, Result, ensure};
use judge_tests::build::Diagnostic;
use judge_tests::{Settings, text};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// The name under which every source is compiled, so that a place never depends on a file's name.
pub const FILE: &str = "bundle.rs";
/// The crate name under which a solution or a bundle is compiled.
pub const ROOT: &str = "bundle_root";

/// How long a cached result stays once a later one has been made for the same library.
const KEPT_FOR: Duration = Duration::from_secs(3600);

const IR_FLAGS: [&str; 9] = [
    "-Copt-level=0",
    "-Clto=off",
    // rustc turns these on whenever it does not optimise.
    "-Cdebug-assertions=off",
    "-Ccodegen-units=1",
    // Without this, an `#[inline(always)]` function would leave no trace.
    "-Cno-prepopulate-passes",
    // This mangling spells out each function's generic arguments.
    "-Csymbol-mangling-version=v0",
    // These give each instruction a line. For what a macro makes, that is the line of the call.
    "-Cdebuginfo=line-tables-only",
    "-Ccollapse-macro-debuginfo=yes",
    "--json=diagnostic-short",
];

/// Gives a compiler the judge's flags, cfgs and variables.
pub fn judges_command(mut compiler: Command, judge: &Settings) -> Command {
    compiler.args(&judge.flags).envs(&judge.environment);
    compiler.args(judge.cfgs.iter().flat_map(|cfg| ["--cfg", cfg]));
    compiler
}

/// The user's compiler, set up for one judge.
pub struct Rustc<'a> {
    pub judge: &'a Settings,
    /// The cfgs that hold on this machine, such as `unix` or `target_os="linux"`, and the judge's.
    pub cfgs: BTreeSet<String>,
    /// What `rustc -vV` prints.
    description: String,
}

impl<'a> Rustc<'a> {
    pub fn new(judge: &'a Settings) -> Result<Rustc<'a>> {
        let ask = |command: &mut Command| {
            let output = command.output().context("cannot run rustc")?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(String::from_utf8(output.stdout)?)
        };
        let description = ask(Rustc::bare().arg("-vV"))?;
        let mut command = judges_command(Rustc::bare(), judge);
        let cfgs = ask(command.args(["-Cdebug-assertions=off", "--print=cfg"]))?;
        Ok(Rustc { judge, cfgs: cfgs.lines().map(String::from).collect(), description })
    }

    /// The compiler that Cargo would run, with no arguments.
    pub fn bare() -> Command {
        Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
    }

    /// The compiler's version, such as `1.95.0` or `1.97.0-nightly`.
    pub fn version(&self) -> &str {
        let mut lines = self.description.lines();
        lines.find_map(|line| line.strip_prefix("release: ")).unwrap_or_default()
    }

    /// The judge's command, with flags after its own that keep every function apart in the IR.
    pub fn for_ir(&self) -> Command {
        let mut command = judges_command(Rustc::bare(), self.judge);
        command.args(IR_FLAGS);
        command
    }

    /// Saves `source` in `folder` and compiles it there. The result has the errors, if any.
    pub fn compile(command: &mut Command, source: &str, folder: &Path) -> Result<Vec<Diagnostic>> {
        fs::write(folder.join(FILE), source)?;
        let remapping = ["--remap-path-prefix=".as_ref(), folder.join("=").as_os_str()]
            .into_iter()
            .collect::<OsString>();
        diagnostics::run(command.arg(remapping).arg("--out-dir").arg(folder).arg(folder.join(FILE)))
    }

    /// A folder in `cache` that `fill` has filled, now or on an earlier run with the same `inputs`
    /// and the same compiler. Folders with this `name` and other inputs are removed once old.
    pub fn cached(
        &self,
        cache: &Path,
        name: &str,
        inputs: &str,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let digest = text::short_digest(format!("{}{inputs}", self.description).as_bytes(), 16);
        let prefix = format!("{name}-");
        let folder = cache.join(format!("{prefix}{digest}"));
        if folder.is_dir() {
            return Ok(folder);
        }
        fs_err::create_dir_all(cache)?;
        for entry in cache.read_dir()?.flatten() {
            let age =
                entry.metadata().and_then(|x| x.modified()).ok().and_then(|x| x.elapsed().ok());
            if entry.file_name().to_string_lossy().starts_with(&prefix) && age > Some(KEPT_FOR) {
                // This may fail because another run is removing the same folder.
                _ = fs::remove_dir_all(entry.path());
            }
        }
        let unfinished = tempfile::Builder::new().prefix(&prefix).tempdir_in(cache)?;
        fill(unfinished.path())?;
        match fs::rename(&unfinished, &folder) {
            Err(error) if !folder.is_dir() => Err(error.into()),
            _ => Ok(folder),
        }
    }
}
