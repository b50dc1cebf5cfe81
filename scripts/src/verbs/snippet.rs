//! `cargo judge snippet`: library code to paste into a template.

use crate::{bundler, terminal};
use anstream::{eprintln, println};
use anyhow::Result;
use judge_tests::Workspace;

pub fn run(workspace: &Workspace, modules: &[String]) -> Result<()> {
    if !modules.is_empty() {
        let snippet = bundler::snippet(workspace, modules)?;
        terminal::print_source(&snippet)?;
        eprintln!("the snippet has {} bytes", snippet.len());
        return Ok(());
    }
    let modules = bundler::modules(workspace)?;
    let width = modules.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, summary) in modules {
        println!("{name:width$}  {summary}");
    }
    Ok(())
}
