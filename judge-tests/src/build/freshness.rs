//! Checking by content that what Cargo takes for up to date is so.
//!
//! Cargo goes by dates, and so keeps the old build after `mv backup.rs main.rs`. Each artifact of
//! a local package therefore has a record of the sources that it was built from.

use super::{Artifact, tag};
use crate::{Workspace, text};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Records what has just been built, has Cargo forget the packages that it wrongly kept, and tells
/// whether there were any.
pub fn discard_stale<'a>(
    workspace: &Workspace,
    artifacts: impl Iterator<Item = &'a Artifact>,
) -> Result<bool> {
    let mut clean = Vec::new();
    for artifact in artifacts.filter(|artifact| artifact.package_id.starts_with("path+")) {
        let Some(file) = artifact.filenames.first() else { continue };
        // Examples of one name share a file, whichever package they are from.
        let record = file.with_extension(tag(&artifact.package_id)? + ".sources");
        let state = state(workspace, file, &rule_of(artifact, file))?;
        if !artifact.fresh {
            fs_err::write(record, state)?;
        } else if fs_err::read_to_string(record).ok() != Some(state) {
            clean.extend(["--package", &artifact.package_id]);
        }
    }
    if !clean.is_empty() {
        workspace.ask_cargo(&[&["clean", "--profile=judge"], &clean[..]].concat())?;
    }
    Ok(!clean.is_empty())
}

/// The Makefile rule in which Cargo or rustc lists an artifact's sources.
fn rule_of(artifact: &Artifact, file: &Path) -> PathBuf {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let rule = file.with_extension("d");
    if artifact.executable.is_some() || rule.exists() {
        rule
    } else if let Some(library) = name(&rule).strip_prefix("lib") {
        rule.with_file_name(library)
    } else {
        // A build script has its hash in its folder's name.
        let folder = name(&file.with_file_name(""));
        let hash = folder.rsplit('-').next().unwrap_or_default();
        let script = name(&file.with_extension("")).replace('-', "_");
        rule.with_file_name(format!("{script}-{hash}.d"))
    }
}

/// The artifact's own date, which shows a build that was not recorded, and each source's digest.
fn state(workspace: &Workspace, file: &Path, rule: &Path) -> Result<String> {
    let mut state = format!("{:?}\n", fs_err::metadata(file)?.modified()?);
    // A failed build leaves no rule for an executable. A space within a path is escaped.
    let rule = fs_err::read_to_string(rule).unwrap_or_default().replace("\\ ", "\0");
    let first_line = rule.lines().next().unwrap_or_default();
    let sources = first_line.split_once(": ").map_or("", |(_, sources)| sources);
    for path in sources.split(' ').map(|path| path.replace('\0', " ")) {
        let digest = fs_err::File::open(workspace.root.join(&path)).and_then(text::sha256);
        state += &format!("{} {path}\n", digest.unwrap_or_default());
    }
    Ok(state)
}
