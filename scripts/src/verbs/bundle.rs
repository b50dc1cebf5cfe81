//! `cargo judge bundle`

use super::test::judge_cases;
use crate::bundler::{self, Bundle};
use crate::terminal;
use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use judge_tests::{Comparison, Problem, Workspace, stack_flags, text};
use std::fs;
use std::io::Write;
use std::path::Path;

pub fn run(
    workspace: &Workspace,
    problem: Result<Problem>,
    output: Option<&Path>,
    check: bool,
) -> Result<()> {
    // This comes first, so that no failure leaves an old bundle to be pasted.
    output.map(remove_old).transpose()?;
    let problem = problem?;
    let mut bundle = bundler::bundle(workspace, &problem)?;
    bundle.source += &seal(&bundle.source)?;
    let (size, limit) = (bundle.source.len(), problem.settings.source_limit);
    ensure!(size <= limit, "the bundle has {size} bytes, and `source-limit` is {limit}");
    if check {
        prove(workspace, &problem, &bundle).context("no bundle was written")?;
    }
    match output {
        Some(path) => write(path, &bundle.source)
            .with_context(|| format!("cannot write {}", path.display()))?,
        None => terminal::print_source(&bundle.source)?,
    }
    eprintln!("bundled {}: {size} bytes, edition {}", problem.name, bundle.edition);
    Ok(())
}

/// The last line, by which an unedited bundle is known.
fn seal(body: &str) -> Result<String> {
    Ok(format!("// bundle {}\n", &text::sha256(body.as_bytes())?[..8]))
}

fn remove_old(path: &Path) -> Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    let old = if metadata.is_file() { text::read(path).unwrap_or_default() } else { String::new() };
    let (body, last) = old.split_at(old.trim_end().rfind('\n').map_or(0, |at| at + 1));
    ensure!(
        last == seal(body)?,
        "{} is not a bundle, or has been edited, so it was left alone",
        path.display()
    );
    fs::remove_file(path).with_context(|| format!("cannot replace {}", path.display()))
}

fn write(path: &Path, source: &str) -> Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(source.as_bytes())?;
    Ok(file.into_temp_path().persist_noclobber(path)?)
}

/// Compiles the bundle as a judge would, and runs the problem's cases on it.
fn prove(workspace: &Workspace, problem: &Problem, bundle: &Bundle) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("bundle").with_extension(std::env::consts::EXE_EXTENSION);
    eprintln!("compiling the bundle with rustc -O");
    let mut rustc = bundler::rustc(&bundle.source, bundle.edition, folder.path())?;
    let status = rustc.args(stack_flags()).status().context("cannot run rustc")?;
    ensure!(status.success(), "the file does not compile");
    if problem.settings.comparison == Comparison::Unjudged {
        terminal::warning(
            "the file compiles, but was not judged: the problem has compare = \"none\"",
        );
        return Ok(());
    }
    // A child's peak memory starts at our own, which bundling has raised.
    judge_cases(workspace, problem, &program, &mut anstream::stderr(), false)
}
