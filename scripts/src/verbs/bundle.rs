//! `cargo judge bundle`: making the file to submit, checking it, and handing it over.

use crate::bundler::{self, Bundle};
use crate::scoreboard::{Rows, Score};
use crate::{clipboard, rehearsal, solution, terminal};
use anstream::eprintln;
use anyhow::{Context, Result, bail, ensure};
use judge_tests::run::Scratch;
use judge_tests::{Problem, Workspace, text};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// Write to FILE, which must be new or an unedited bundle
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the file on the clipboard
    #[arg(long)]
    copy: bool,
    /// Give the file once it compiles, even if it does not pass its cases
    #[arg(long, conflicts_with = "no_check")]
    anyway: bool,
    /// Do not compile or judge the file
    #[arg(long)]
    no_check: bool,
}

pub fn run(workspace: &Workspace, problem: Result<Problem>, options: &Options) -> Result<()> {
    // This comes first, so that no failure leaves an old bundle to be pasted.
    options.output.as_deref().map(remove_old).transpose()?;
    let delivered = problem.and_then(|problem| deliver(workspace, &problem, options));
    if options.copy { delivered.context("the clipboard is out of date") } else { delivered }
}

fn deliver(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<()> {
    let Problem { name, settings, .. } = problem;
    let bundle = make(workspace, problem)?;
    let mut caveats = String::new();
    if !options.no_check {
        let folder = Scratch::new()?;
        let program = compile(&bundle, problem, &folder).context("no bundle was made")?;
        let score = match judge(workspace, problem, &program, Rows::All) {
            score if options.anyway => score.inspect_err(terminal::error).unwrap_or_default(),
            Ok(Some(score)) if score.failed > 0 => bail!("no bundle was made{}", score.offer(name)),
            score => score.context("no bundle was made")?,
        };
        caveats = rehearsal::caveats(score);
    }
    match &options.output {
        Some(path) => write(path, &bundle.source)
            .with_context(|| format!("cannot write {}", path.display()))?,
        None if options.copy => {}
        None => terminal::print_source(&bundle.source)?,
    }
    let site = settings.site.as_ref().map(|site| format!(" for {site}")).unwrap_or_default();
    let (size, edition) = (bundle.source.len(), bundle.edition);
    let mut summary = format!("bundled {name}{site}: {size} bytes, edition {edition}");
    if options.copy {
        clipboard::copy(&bundle.source)?;
        summary += &format!("\n{name} is on the clipboard");
    }
    eprintln!("{summary}{caveats}");
    Ok(())
}

/// Bundles the solution. If that fails for want of a crate, it adds the crate and tries again.
pub fn make(workspace: &Workspace, problem: &Problem) -> Result<Bundle> {
    bundler::bundle(workspace, problem).or_else(|error| {
        let has_added = solution::add_missing_crates(workspace, problem)?;
        if has_added { bundler::bundle(workspace, problem) } else { Err(error) }
    })
}

/// Compiles the bundle in `folder` as its judge would, and returns the executable.
pub fn compile(bundle: &Bundle, problem: &Problem, folder: &Path) -> Result<PathBuf> {
    terminal::progress("compiling the bundle");
    bundle.compile(&problem.settings, folder).inspect(|_| terminal::progress(""))
}

/// Judges the compiled bundle. A problem that cannot be judged has no score.
pub fn judge(
    workspace: &Workspace,
    problem: &Problem,
    program: &Path,
    rows: Rows,
) -> Result<Option<Score>> {
    let can_be_judged = solution::prepare_cases(workspace, problem)?;
    can_be_judged.then(|| rehearsal::judge(problem, program, rows)).transpose()
}

/// Removes an earlier bundle at `path`. Any other file there is an error.
fn remove_old(path: &Path) -> Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    let old = if metadata.is_file() { text::read(path).unwrap_or_default() } else { String::new() };
    ensure!(
        Bundle::is_unedited(&old),
        "{} is not a bundle, or has been edited, so it was left alone",
        path.display()
    );
    Ok(fs_err::remove_file(path)?)
}

/// Writes the file whole or not at all, and never over another.
fn write(path: &Path, source: &str) -> Result<()> {
    let staging = Scratch::inside(&std::path::absolute(path)?.with_file_name(""))?;
    let file = text::save(source.as_bytes(), staging.join("bundle"))?;
    Ok(tempfile::TempPath::try_from_path(file)?.persist_noclobber(path)?)
}
