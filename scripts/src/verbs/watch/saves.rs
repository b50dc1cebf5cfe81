//! Noticing saved files, and which problem they concern.

use super::Event;
use anyhow::{Context, Result};
use judge_tests::{Workspace, is_litter};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

pub struct Saves {
    watcher: RecommendedWatcher,
    /// The libraries outside `crates` that are watched.
    libraries: HashSet<PathBuf>,
}

#[derive(PartialEq)]
pub struct Save {
    /// None for a library.
    pub problem: Option<String>,
    pub is_manifest: bool,
}

impl Saves {
    pub fn watch(workspace: &Workspace, events: Sender<Event>) -> Result<Saves> {
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let changes = event.into_iter().filter(|event| !event.kind.is_access());
                changes.flat_map(|x| x.paths).for_each(|x| drop(events.send(Event::Changed(x))));
            })?;
        for folder in [workspace.crates(), workspace.cases()] {
            fs_err::create_dir_all(&folder)?;
            let watched = watcher.watch(&folder, RecursiveMode::Recursive);
            watched.with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        let mut saves = Saves { watcher, libraries: HashSet::new() };
        saves.follow_libraries(workspace);
        Ok(saves)
    }

    /// Adds those that manifests name by path. A broken manifest is for the next build to report.
    pub fn follow_libraries(&mut self, workspace: &Workspace) {
        let Ok(metadata) = cargo_metadata::MetadataCommand::new().no_deps().exec() else { return };
        let is_inside = |path: &Path| path.starts_with(workspace.crates());
        let members = metadata.packages.iter().filter(|x| is_inside(x.manifest_path.as_ref()));
        for library in members.flat_map(|x| &x.dependencies).filter_map(|x| x.path.as_ref()) {
            // Its folder may also hold a `target` of any size.
            let sources =
                Some(library.join("src")).filter(|x| x.is_dir()).unwrap_or(library.clone());
            if !is_inside(sources.as_ref()) && self.libraries.insert(sources.clone().into()) {
                let _ = self.watcher.watch(sources.as_ref(), RecursiveMode::Recursive);
            }
        }
    }
}

/// What calls for a run, among files that changed together: the last problem, or else a library.
pub fn sort_out(workspace: &Workspace, paths: impl Iterator<Item = PathBuf>) -> Option<Save> {
    let mut saves: Vec<Save> = paths.filter_map(|path| save_of(workspace, &path)).collect();
    saves.dedup();
    saves.retain(|save| save.problem.as_ref().is_none_or(|name| is_begun(workspace, name)));
    let problem = saves.iter().rev().find_map(|save| save.problem.clone());
    (!saves.is_empty()).then(|| Save { problem, is_manifest: saves.iter().all(|x| x.is_manifest) })
}

fn save_of(workspace: &Workspace, path: &Path) -> Option<Save> {
    let inside = path.strip_prefix(&workspace.root).unwrap_or(path.file_name()?.as_ref());
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_case = path.starts_with(workspace.cases());
    let kinds: &[&str] = if is_case { &["in", "out", "ans", "sha256"] } else { &["rs", "toml"] };
    // The files of a new folder may be there before it is watched.
    let matters = kinds.iter().any(|kind| extension == *kind) || path.is_dir();
    if !matters || inside.iter().filter_map(|part| part.to_str()).any(is_litter) {
        return None;
    }
    let owner = workspace.owner(path);
    let problem = owner.filter(|name| workspace.is_problem(name));
    // Neither the cases nor the sources of a problem that has been deleted are a library's.
    let is_library =
        !is_case && owner.is_none_or(|x| workspace.crates().join(x).join("Cargo.toml").exists());
    (problem.is_some() || is_library)
        .then(|| Save { problem: problem.map(String::from), is_manifest: extension == "toml" })
}

/// A problem that has only just been made is not worth a run. A broken one is.
pub fn is_begun(workspace: &Workspace, name: &str) -> bool {
    !workspace.problem(name).is_ok_and(|problem| workspace.is_untouched(&problem))
}
