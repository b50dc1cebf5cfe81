//! Building many solutions with few Cargo commands.
//!
//! Every Cargo command reads every manifest of the workspace. With a command for each problem, the
//! time would grow as the square of their number.

use super::{Build, debugging_options, own_copy};
use crate::{Problem, Workspace, text};
use anyhow::Result;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

/// A command line on Windows holds 32,767 characters.
const MOST_IN_A_COMMAND: usize = if cfg!(windows) { 64 } else { 2000 };

impl Workspace {
    /// Builds solutions as `build` does, and returns their executables by name. Those that do not
    /// build are left out: `build` gives the errors of each.
    pub fn build_all<'a>(
        &self,
        problems: impl IntoIterator<Item = &'a Problem>,
    ) -> Result<HashMap<String, PathBuf>> {
        // Cargo gives a library every feature that any package in the command asks for. Only
        // problems with the same dependencies are therefore built together.
        let mut groups: BTreeMap<String, Vec<&Problem>> = BTreeMap::new();
        for problem in problems {
            groups.entry(dependencies(problem)?).or_default().push(problem);
        }
        let mut programs = HashMap::new();
        for batch in groups.values().flat_map(|group| group.chunks(MOST_IN_A_COMMAND)) {
            let _lock = self.lock_builds()?;
            let mut build = self.build_together(batch)?;
            if !build.succeeded {
                // Only a command that succeeds shows that its executables are of these sources.
                let mut sound = batch.to_vec();
                sound.retain(|problem| executable_of(problem, &build).is_some());
                if sound.is_empty() {
                    continue;
                }
                build = self.build_together(&sound)?;
            }
            for problem in batch.iter().filter(|_| build.succeeded) {
                if let Some(shared) = executable_of(problem, &build) {
                    let program = own_copy(shared, problem, problem.settings.limits().stack)?;
                    programs.insert(problem.name.clone(), program);
                }
            }
        }
        Ok(programs)
    }

    fn build_together(&self, problems: &[&Problem]) -> Result<Build> {
        let mut cargo = self.cargo_build("build");
        for problem in problems {
            cargo.args(["--package", &problem.name, "--bin", &problem.name]);
            cargo.args(debugging_options(problem));
        }
        self.build_afresh(cargo.arg("--keep-going"), |_| true)
    }
}

/// The tables of a problem's manifest that decide which features its libraries get.
fn dependencies(problem: &Problem) -> Result<String> {
    let manifest = text::read(&problem.folder.join("Cargo.toml"))?;
    let manifest: serde_json::Value = toml_edit::de::from_str(&manifest)?;
    let tables = ["dependencies", "build-dependencies", "target", "features"];
    Ok(tables.map(|table| manifest[table].to_string()).concat())
}

fn executable_of<'a>(problem: &Problem, build: &'a Build) -> Option<&'a PathBuf> {
    let mut named = build.artifacts.iter().filter(|artifact| artifact.target.name == problem.name);
    named.find_map(|artifact| artifact.executable.as_ref())
}
