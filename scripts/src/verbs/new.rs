//! `cargo judge new`

use crate::scaffold;
use anstream::println;
use anyhow::{Result, ensure};
use judge_tests::Workspace;
use std::collections::HashSet;

pub fn run(workspace: &Workspace, names: &[String]) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        scaffold::check_name(workspace, name)?;
        ensure!(seen.insert(scaffold::normal(name)), "`{name}` is named twice");
    }
    for name in names {
        scaffold::create(workspace, name, "", Vec::new())?;
        println!(
            "made crates/{name}/src/main.rs; its first case goes in \
             judge-tests/cases/{name}/1.in and 1.out"
        );
    }
    Ok(())
}
