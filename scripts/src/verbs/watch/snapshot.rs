//! How the files behind a problem's verdict stood at one moment.
//!
//! The system does not report every change: not a link that now leads elsewhere, a folder that was
//! swapped for another, or a file on some network drives. Comparing snapshots finds them all.

use crate::case_store::digest;
use judge_tests::{Workspace, is_litter};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Snapshot {
    taken: SystemTime,
    /// The files that the problem's builds read, by the paths that those used.
    pub sources: BTreeSet<PathBuf>,
    /// Where the sources and their manifests really are, with every link resolved.
    pub real_paths: BTreeSet<PathBuf>,
    /// The state of each source and manifest. A file that does not exist has none.
    files: BTreeMap<PathBuf, Option<State>>,
    cases: BTreeMap<PathBuf, Option<State>>,
}

#[derive(PartialEq)]
enum State {
    /// When the file was made and last written, and its size.
    Stamp(Option<SystemTime>, SystemTime, u64),
    /// A manifest goes by its content, since a run may write one and then restore it.
    Digest(String),
}

impl Snapshot {
    pub fn take(workspace: &Workspace, problem: &str, sources: BTreeSet<PathBuf>) -> Snapshot {
        let (taken, root) = (SystemTime::now(), &workspace.root);
        let main = workspace.crates().join(problem).join("src/main.rs");
        let mut paths = BTreeSet::from([root.join("Cargo.toml"), root.join("judges.toml")]);
        for source in sources.iter().chain([&main]) {
            let mut manifests = source.ancestors().skip(1).map(|folder| folder.join("Cargo.toml"));
            paths.extend(manifests.find(|manifest| manifest.is_file()));
            paths.insert(source.clone());
        }
        let real_paths = paths.iter().map(|path| real_path(path)).collect();
        let files = paths.into_iter().map(with_state).collect();
        let cases = workspace.cases().join(problem).read_dir().into_iter().flatten().flatten();
        let cases = cases.filter(|file| !is_litter(&file.file_name().to_string_lossy()));
        let cases = cases.map(|file| with_state(file.path())).collect();
        Snapshot { taken, sources, real_paths, files, cases }
    }

    /// Whether anything was saved between `earlier` and this snapshot.
    pub fn has_changed_since(&self, earlier: &Snapshot) -> bool {
        let has_changed = |(path, state): (&PathBuf, _)| match earlier.files.get(path) {
            Some(earlier_state) => earlier_state != state,
            // A build has only now shown that it reads this file, so only its date can tell.
            None => modified(path).is_some_and(|time| earlier.taken < time && time < self.taken),
        };
        self.cases != earlier.cases || self.files.iter().any(has_changed)
    }
}

fn with_state(path: PathBuf) -> (PathBuf, Option<State>) {
    let state = if is_manifest(&path) {
        digest(&path).ok().map(State::Digest)
    } else {
        let stamp =
            |x: std::fs::Metadata| Ok(State::Stamp(x.created().ok(), x.modified()?, x.len()));
        path.metadata().and_then(stamp).ok()
    };
    (path, state)
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

pub fn is_manifest(path: &Path) -> bool {
    path.ends_with("Cargo.toml")
}

/// The path with every link resolved. The file itself may have been deleted.
pub fn real_path(path: &Path) -> PathBuf {
    let by_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(by_folder).unwrap_or_else(|| path.into())
}
