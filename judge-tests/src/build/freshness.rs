//! Checking by content that what Cargo takes for up to date is so.
//!
//! Cargo goes by modification dates, and so keeps the old build after `mv backup.rs main.rs`. Each
//! artifact of a local package therefore has a record of the sources that it was built from.

use super::{Artifact, Build, tag};
use crate::run::last_change;
use crate::{Problem, Workspace, text};
use anyhow::{Result, bail};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

/// One build may find a stale artifact, and the next may be overtaken by a save.
const MOST_ATTEMPTS: usize = 5;

impl Workspace {
    /// Runs a Cargo build until every local artifact that `matters` is of the present sources.
    pub(super) fn build_afresh(
        &self,
        cargo: &mut Command,
        matters: impl Fn(&Artifact) -> bool,
    ) -> Result<Build> {
        // A relative path in a `.d` file then starts at the root, whatever the user's config says.
        cargo.env("CARGO_BUILD_DEP_INFO_BASEDIR", &self.root);
        for _ in 0..MOST_ATTEMPTS {
            let began = SystemTime::now();
            let build = Build::run(cargo)?;
            let (mut stale, mut digests) = (Vec::new(), HashMap::new());
            for artifact in build.with_known_sources().filter(|artifact| matters(artifact)) {
                if !self.is_current(artifact, &build, began, &mut digests)? {
                    stale.push(artifact);
                }
            }
            if stale.is_empty() {
                build.remove_old_caches();
                return Ok(build);
            }
            self.discard(&stale)?;
        }
        bail!("after {MOST_ATTEMPTS} builds, what Cargo made is still not of the present sources")
    }

    /// As `build_example`, for a checker or an interactor, and with no Cargo command if nothing
    /// that it was built from has changed. Examples of one name share a file, so they cannot be
    /// built together as solutions are.
    pub(crate) fn build_referee(&self, problem: &Problem, name: &str) -> Result<PathBuf> {
        let record = self.notes_on(&problem.name)?.join(format!(".{name}.json"));
        let recorded = serde_json::from_slice(&fs_err::read(&record).unwrap_or_default());
        let (program, files, then): (PathBuf, Vec<PathBuf>, String) = recorded.unwrap_or_default();
        if state(&program, &files, &mut HashMap::new()).is_ok_and(|now| now == then) {
            return Ok(program);
        }
        let began = SystemTime::now();
        let program = self.build_example(problem, name)?;
        let mut files = self.sources_of_target(&problem.name, &format!("example-{name}"))?;
        // Any folder above a source may hold its package's manifest, or the workspace's.
        let manifests =
            files.iter().flat_map(|file| file.ancestors()).map(|x| x.join("Cargo.toml"));
        files.extend(manifests.filter(|path| path.is_file()).collect::<HashSet<_>>());
        let now = state(&program, &files, &mut HashMap::new())?;
        if !files.iter().any(|file| has_changed(file, began)) {
            fs_err::write(record, serde_json::to_vec(&(&program, files, now))?)?;
        }
        Ok(program)
    }

    /// Has Cargo forget the packages of these artifacts, so that it compiles them again.
    fn discard(&self, stale: &[&Artifact]) -> Result<()> {
        let mut clean = vec!["clean", "--profile=judge"];
        clean.extend(stale.iter().flat_map(|artifact| ["--package", &artifact.package_id]));
        self.ask_cargo(&clean)?;
        // Cargo 1.95 cleans a config's `build.target` only if told of it. Its files are then in
        // `<platform>/judge`. Cargo refuses a folder's name that is no platform's, which is fine.
        let platforms = stale.iter().filter_map(|artifact| {
            let profile =
                artifact.filenames[0].ancestors().skip(1).find(|x| x.ends_with("judge"))?;
            profile.parent()?.file_name()?.to_str().filter(|name| name.contains('-'))
        });
        for platform in platforms.collect::<HashSet<_>>() {
            let _ = self.ask_cargo(&[&clean[..], &["--target", platform]].concat());
        }
        Ok(())
    }

    /// Checks an artifact that Cargo kept against its record, or writes the record of a new one.
    /// `digests` spares hashing a library again for each problem that uses it.
    fn is_current(
        &self,
        artifact: &Artifact,
        build: &Build,
        began: SystemTime,
        digests: &mut HashMap<PathBuf, String>,
    ) -> Result<bool> {
        let sources = self.sources_of_artifact(artifact)?;
        let file = &artifact.filenames[0];
        let state = state(file, &sources, digests)?;
        // Examples of one name share a file, whichever package they are from.
        let record = file.with_extension(tag(&artifact.package_id) + ".sources");
        if artifact.fresh {
            return Ok(fs_err::read_to_string(record).ok() == Some(state));
        }
        // The digests are of what rustc read only if no file has been touched since it started.
        if sources.iter().any(|path| !build.has_generated(path) && has_changed(path, began)) {
            return Ok(false);
        }
        fs_err::write(record, state)?;
        Ok(true)
    }
}

/// A text that changes if a built file, or the content of one of its sources, does.
fn state(
    built: &Path,
    sources: &[PathBuf],
    digests: &mut HashMap<PathBuf, String>,
) -> Result<String> {
    // The built file's own date shows up a later build that was not recorded.
    let mut state = format!("{:?}\n", fs_err::metadata(built)?.modified()?);
    for path in sources {
        let digest = || fs_err::File::open(path).and_then(text::sha256).unwrap_or_default();
        state += digests.entry(path.clone()).or_insert_with(digest);
        state += &format!(" {}\n", path.display());
    }
    Ok(state)
}

/// Whether the file at `path` was written or replaced, or a folder or link that leads to it was
/// moved into place. The system dates all of these, whatever modification date the file carries.
fn has_changed(path: &Path, since: SystemTime) -> bool {
    let resolved = path.canonicalize().unwrap_or_default();
    path.ancestors().chain(resolved.ancestors()).any(|step| {
        let Ok((metadata, changed)) = last_change(step) else { return false };
        // Making or deleting a file in a folder modifies the folder. Moving the folder does not.
        let is_only_used = metadata.is_dir() && metadata.modified().is_ok_and(|date| date >= since);
        // A date in the future comes from a file server's clock, and says nothing of this build.
        !is_only_used && (since..=SystemTime::now()).contains(&changed)
    })
}
