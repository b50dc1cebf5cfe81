//! `cargo judge snippet`

use crate::{bundler, terminal};
use anstream::println;
use anyhow::Result;
use judge_tests::Workspace;

pub fn run(workspace: &Workspace, modules: &[String]) -> Result<()> {
    if !modules.is_empty() {
        return terminal::print_source(&bundler::snippet(workspace, modules)?);
    }
    let modules = bundler::modules(workspace)?;
    let width = modules.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, summary) in modules {
        println!("{name:width$}  {summary}");
    }
    Ok(())
}
