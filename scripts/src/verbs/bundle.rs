//! `cargo judge bundle`

use crate::{bundler, clipboard, rehearsal, solution, terminal};
use anstream::eprintln;
use anyhow::{Context, Result, ensure};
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
    if !settings.crates.is_empty() {
        // This only adds the crates that the manifest lacks. Errors are the bundler's to report.
        let _ = solution::build(workspace, problem);
    }
    let bundle = bundler::bundle(workspace, problem)?;
    let size = bundle.source.len();
    if !options.no_check {
        rehearsal::check(workspace, problem, &bundle).context("no bundle was made")?;
    }
    match &options.output {
        Some(path) => write(path, &bundle.source)
            .with_context(|| format!("cannot write {}", path.display()))?,
        None if options.copy => {}
        None => terminal::print_source(&bundle.source)?,
    }
    let site = settings.site.as_ref().map(|site| format!(" for {site}")).unwrap_or_default();
    eprintln!("bundled {name}{site}: {size} bytes, edition {}", bundle.edition);
    if options.copy {
        clipboard::copy(&bundle.source)?;
        eprintln!("{name} is on the clipboard");
    }
    Ok(())
}

fn remove_old(path: &Path) -> Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    let old = if metadata.is_file() { text::read(path).unwrap_or_default() } else { String::new() };
    ensure!(
        bundler::Bundle::is_unedited(&old),
        "{} is not a bundle, or has been edited, so it was left alone",
        path.display()
    );
    Ok(fs_err::remove_file(path)?)
}

fn write(path: &Path, source: &str) -> Result<()> {
    let staging = Scratch::inside(&std::path::absolute(path)?.with_file_name(""))?;
    let file = text::save(source.as_bytes(), staging.join("bundle"))?;
    Ok(tempfile::TempPath::try_from_path(file)?.persist_noclobber(path)?)
}
