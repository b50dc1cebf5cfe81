//! `cargo judge new`

use crate::scaffold;
use anstream::println;
use anyhow::{Result, ensure};
use judge_tests::Workspace;
use std::collections::HashSet;

pub fn run(workspace: &Workspace, names: &[String], site: Option<&str>) -> Result<()> {
    let mut seen = HashSet::new();
    for name in names {
        scaffold::check_name(workspace, name)?;
        ensure!(seen.insert(scaffold::normal(name)), "`{name}` is named twice");
    }
    for name in names {
        let settings = site.map(|site| ("site", site.into())).into_iter().collect();
        scaffold::create(workspace, name, "", settings)?;
        println!(
            "made crates/{name}/src/main.rs; `cargo judge add {name}` saves its first case as \
             judge-tests/cases/{name}/1.in and 1.out"
        );
    }
    Ok(())
}
