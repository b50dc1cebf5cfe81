//! Noticing saved files, and telling which problems they concern.

use super::Event;
use super::snapshot::{Snapshot, is_manifest, real_path};
use anyhow::{Context, Result};
use judge_tests::cases::Role;
use judge_tests::{Workspace, is_litter};
use notify::event::{AccessKind, AccessMode, EventKind};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

pub struct Saves<'a> {
    workspace: &'a Workspace,
    watcher: RecommendedWatcher,
    /// Problems, each with its files as `look_at` last saw them. The one seen latest is last.
    snapshots: Vec<(String, Snapshot)>,
    /// For each file that a symbolic link in a crate leads to, the link's own path.
    links: HashMap<PathBuf, PathBuf>,
}

/// A reason to judge a problem.
#[derive(PartialEq)]
pub enum Save {
    /// One of the problem's own files was saved, which shows that the contestant is working on it.
    Own(String),
    /// Something that the problem uses was saved, such as a library.
    Used(String),
}

impl<'a> Saves<'a> {
    pub fn watch(workspace: &'a Workspace, events: Sender<Event>) -> Result<Self> {
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let closed = EventKind::Access(AccessKind::Close(AccessMode::Write));
            if event.as_ref().is_ok_and(|event| event.kind == closed) {
                let _ = events.send(Event::WriteEnded);
            }
            let changes = event.into_iter().filter(|event| !event.kind.is_access());
            changes.flat_map(|x| x.paths).for_each(|x| drop(events.send(Event::Changed(x))));
        })?;
        let mut saves = Saves { workspace, watcher, snapshots: Vec::new(), links: HashMap::new() };
        for folder in [workspace.crates(), workspace.cases()] {
            fs_err::create_dir_all(&folder)?;
            saves.watch_folder_of(&folder);
            let watched = saves.watcher.watch(&folder, RecursiveMode::Recursive);
            watched.with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        for entry in walkdir::WalkDir::new(workspace.crates()).into_iter().flatten() {
            saves.follow_link(entry.path());
        }
        Ok(saves)
    }

    /// Notes how a problem's files stand now, and tells whether they have changed since the last
    /// call. `sources` are those that a build has just read, and are empty if none has run.
    pub fn look_at(&mut self, problem: &str, mut sources: BTreeSet<PathBuf>) -> bool {
        let position = self.snapshots.iter().position(|(name, _)| name == problem);
        let earlier = position.map(|position| self.snapshots.remove(position).1);
        // No source is ever forgotten. A build cannot read a file that has been deleted, but it
        // will when the file is back.
        sources.extend(earlier.iter().flat_map(|earlier| earlier.sources.iter().cloned()));
        let snapshot = Snapshot::take(self.workspace, problem, sources);
        for path in &snapshot.real_paths {
            if earlier.as_ref().is_none_or(|earlier| !earlier.real_paths.contains(path)) {
                self.watch_folder_of(path);
            }
        }
        let has_changed = earlier.is_some_and(|earlier| snapshot.has_changed_since(&earlier));
        self.snapshots.push((problem.into(), snapshot));
        has_changed
    }

    /// The runs that a change at `path` calls for. `running` is the problem that is being judged.
    pub fn concerning(
        &mut self,
        path: &Path,
        in_hand: Option<&str>,
        running: Option<&str>,
    ) -> Vec<Save> {
        let (workspace, used) = (self.workspace, |name: &str| Save::Used(name.into()));
        if path == workspace.crates() || path == workspace.cases() {
            // The whole folder has been replaced or removed, and its watch went with the old one.
            let _ = self.watcher.watch(path, RecursiveMode::Recursive);
            return Vec::from_iter(in_hand.map(used));
        }
        self.follow_link(path);
        let real = real_path(path);
        let path =
            self.links.get(&real).filter(|_| workspace.owner(path).is_none()).map_or(path, |x| x);
        let readers = self.snapshots.iter().filter(|(_, files)| files.real_paths.contains(&real));
        let readers: Vec<&str> = readers.map(|(name, _)| name.as_str()).collect();
        if readers.is_empty() && !may_matter(workspace, path) {
            return Vec::new();
        }
        let owner = workspace.owner(path).filter(|name| workspace.is_problem(name));
        // A run may add a crate to a manifest, and must not cancel itself by that. `look_at` finds
        // the change once the run has ended.
        if is_manifest(path) && running.is_some() && (owner.is_none() || owner == running) {
            return Vec::new();
        }
        let reader_in_hand = in_hand.filter(|name| readers.contains(name));
        match (owner, reader_in_hand) {
            (Some(owner), Some(reader)) if owner != reader => vec![used(reader), used(owner)],
            // A run also corrects answers and writes templates, but it never writes in `src`.
            (Some(owner), _) if running == Some(owner) && !is_in_src(workspace, owner, path) => {
                vec![used(owner)]
            }
            (Some(owner), _) => vec![Save::Own(owner.into())],
            (None, Some(reader)) => vec![used(reader)],
            (None, None) => {
                // The problem in hand may be failing for want of this very library.
                let in_hand = in_hand.filter(|_| is_in_library(workspace, path));
                in_hand.into_iter().chain(readers.last().copied()).map(used).collect()
            }
        }
    }

    /// Watches the file that `path` leads to, if it is a symbolic link in a crate.
    fn follow_link(&mut self, path: &Path) {
        if path.starts_with(self.workspace.crates()) && path.is_symlink() && path.is_file() {
            self.watch_folder_of(&real_path(path));
            self.links.insert(real_path(path), path.into());
        }
    }

    /// Editors save by replacing a file, which would end a watch on the file itself. A folder that
    /// cannot be watched is left to `look_at`.
    fn watch_folder_of(&mut self, path: &Path) {
        let watched = [self.workspace.crates(), self.workspace.cases()].map(|x| real_path(&x));
        let is_watched = |folder: &Path| watched.iter().any(|whole| folder.starts_with(whole));
        if let Some(folder) = path.parent().filter(|folder| !is_watched(folder)) {
            let _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }
}

/// Whether a file that no build is known to have read is a case, a source or a manifest.
fn may_matter(workspace: &Workspace, path: &Path) -> bool {
    let Ok(inside) = path.strip_prefix(&workspace.root) else { return false };
    let is_of_its_kind = if path.starts_with(workspace.cases()) {
        Role::of(&inside.to_string_lossy()).1 != Role::Unknown
    } else {
        path.extension().is_some_and(|extension| extension == "rs" || extension == "toml")
    };
    // A folder counts too, since its files may be there before it is watched.
    (is_of_its_kind || path.is_dir()) && !inside.iter().flat_map(|x| x.to_str()).any(is_litter)
}

fn is_in_src(workspace: &Workspace, problem: &str, path: &Path) -> bool {
    path.starts_with(workspace.crates().join(problem).join("src"))
}

/// Whether a path that belongs to no problem is in a crate. What is left of a deleted problem has
/// no manifest, and so is not taken for a library.
fn is_in_library(workspace: &Workspace, path: &Path) -> bool {
    let folder = workspace.owner(path).map(|name| workspace.crates().join(name));
    folder.is_some_and(|folder| path.starts_with(&folder) && folder.join("Cargo.toml").exists())
}
