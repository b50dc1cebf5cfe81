//! Compiling and running a bundle as its judge would.

use crate::bundler::Bundle;
use crate::terminal::{self, AlreadyShown};
use crate::{scoreboard, solution};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::diagnostic::Diagnostic;
use judge_tests::run::Scratch;
use judge_tests::{Judge, Problem, Settings, Verdict, Workspace};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

/// The hidden verb that runs `judge`.
pub const VERB: &str = "judge-bundle";
/// What Linux gives a program unless it is told otherwise.
const USUAL_STACK: u64 = 8 << 20;
const NEWER_STD: &str = "clippy::incompatible_msrv";

pub fn check(workspace: &Workspace, problem: &Problem, bundle: &Bundle) -> Result<()> {
    let (settings, folder) = (&problem.settings, Scratch::new()?);
    fs_err::write(folder.join("bundle.rs"), &bundle.source)?;
    let compiler = |program: OsString| {
        let mut command = Command::new(program);
        command.arg(folder.join("bundle.rs")).arg(format!("--edition={}", bundle.edition));
        command.arg(format!("--remap-path-prefix={}=", folder.display()));
        command.args(settings.cfgs.iter().flat_map(|cfg| ["--cfg", cfg]));
        command.args(&settings.flags).args(&bundle.link_flags).envs(&settings.environment);
        command
    };
    let program = folder.join("bundle").with_extension(std::env::consts::EXE_EXTENSION);
    terminal::progress("compiling the bundle");
    let mut rustc = compiler(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(settings.stack_flags()).arg("-Awarnings").arg("-o").arg(&program);
    let mut rustc = rustc.spawn().context("cannot run rustc")?;
    let is_old_enough = refuse_newer_std(compiler("clippy-driver".into()), settings, &folder);
    ensure!(rustc.wait()?.success(), "the file does not compile");
    is_old_enough?;
    terminal::progress("");

    if solution::prepare_cases(workspace, problem)? {
        // A program's peak memory starts at its parent's size, which bundling has raised.
        let mut judge = Command::new(std::env::current_exe()?);
        ensure!(judge.args([VERB, &problem.name]).arg(program).status()?.success(), AlreadyShown);
    }
    Ok(())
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

/// Runs the cases on the compiled bundle.
pub fn judge(workspace: &Workspace, problem: &Problem, program: &Path) -> Result<()> {
    let (settings, judge) = (&problem.settings, Judge::new(workspace, problem)?);
    let command = || {
        let mut command = Command::new(program);
        command.envs(&settings.environment);
        command
    };
    anstream::eprintln!(
        "the bundle, as {} runs it:",
        settings.site.as_deref().unwrap_or("a judge")
    );
    // On Windows the stack is fixed when the program is linked.
    let is_stack_in_doubt = settings.stack.is_none() && cfg!(unix);
    let (on_usual_stack, mut overflows) = (judge.clone().with_stack(USUAL_STACK), None);
    scoreboard::judge_cases(
        workspace,
        problem,
        problem.cases()?,
        &mut anstream::stderr(),
        |case| {
            let report = judge.judge(command(), case)?;
            let may_overflow = report.passed() && report.usage.peak_memory > USUAL_STACK;
            if is_stack_in_doubt && may_overflow && overflows.is_none() {
                let verdict = on_usual_stack.judge(command(), case)?.verdict;
                overflows =
                    (verdict == Verdict::RuntimeError).then(|| workspace.shown(&case.input));
            }
            Ok(report)
        },
    )?;
    if let Some(case) = overflows {
        terminal::warning(format!(
            "the solution needs over 8 MiB of stack on {case}, and this judge's stack is not \
             confirmed; docs/judges.md shows how to run on a larger one"
        ));
    }
    Ok(())
}
