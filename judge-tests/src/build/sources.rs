//! Which source files a build read.

use super::{Artifact, Build, tag};
use crate::workspace::entries;
use crate::{Problem, Settings, Workspace};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

impl Workspace {
    /// The files that the last builds of a problem's solution and examples read, those of its local
    /// libraries included, and the programs that its settings name as checker and interactor. The
    /// paths are absolute, and may pass through `..` and symbolic links.
    pub fn sources_of(&self, problem: &str) -> Result<BTreeSet<PathBuf>> {
        let folder = self.notes_on(problem)?;
        Ok(entries(&folder)?.iter().flat_map(|list| read_list(&folder.join(list))).collect())
    }

    pub(super) fn sources_of_target(&self, problem: &str, target: &str) -> Result<Vec<PathBuf>> {
        Ok(serde_json::from_slice(&fs_err::read(self.notes_on(problem)?.join(target))?)?)
    }

    /// Keeps the list for `sources_of`, which may be called in another process.
    pub(super) fn note_sources(
        &self,
        problem: &Problem,
        target: &str,
        build: &Build,
    ) -> Result<()> {
        let folder = self.notes_on(&problem.name)?;
        let mut sources = BTreeSet::new();
        for artifact in build.with_known_sources() {
            sources.extend(self.sources_of_artifact(artifact)?);
        }
        if !build.succeeded {
            // Cargo lists no sources for a target that fails. Those of the build before, with the
            // files that the errors name, are the nearest that can be known.
            sources.extend(read_list(&folder.join(target)));
            sources.extend(build.files_in_diagnostics().map(|file| self.root.join(file)));
            sources.insert(problem.folder.join("src/main.rs"));
        }
        let Settings { checker_program, interactor_program, .. } = &problem.settings;
        let programs = checker_program.iter().chain(interactor_program);
        sources.extend(programs.map(|program| problem.folder.join(program)));
        // What a build script generates changes with a build, and never by a save.
        sources.retain(|path| path.is_file() && !build.has_generated(path));
        fs_err::create_dir_all(&folder)?;
        let list = tempfile::NamedTempFile::new_in(&folder)?;
        fs_err::write(&list, serde_json::to_vec(&sources)?)?;
        Ok(list.persist(folder.join(target)).map(drop)?)
    }

    /// Reads the Makefile rule in which Cargo or rustc lists what an artifact was built from.
    pub(super) fn sources_of_artifact(&self, artifact: &Artifact) -> Result<Vec<PathBuf>> {
        let not_found = || {
            let Artifact { target, filenames, .. } = artifact;
            format!(
                "cannot find the sources of `{}`: no .d file is with {filenames:?}",
                target.name
            )
        };
        // A space within a path is escaped.
        let rule = fs_err::read_to_string(dep_info(artifact).with_context(not_found)?)?;
        let first_line = rule.lines().next().unwrap_or_default().replace("\\ ", "\0");
        let (_, sources) = first_line.split_once(": ").with_context(not_found)?;
        Ok(sources.split(' ').map(|path| self.root.join(path.replace('\0', " "))).collect())
    }

    /// The folder that holds a list of sources for each of the problem's targets.
    pub(super) fn notes_on(&self, problem: &str) -> Result<PathBuf> {
        Ok(self.state_folder()?.join(tag(self.crates().join(problem))))
    }
}

impl Build {
    /// The artifacts of local packages. A build that fails lists no sources for its executables,
    /// even for those that it did make, so they are then left out.
    pub(super) fn with_known_sources(&self) -> impl Iterator<Item = &Artifact> {
        let is_listed = |artifact: &&Artifact| self.succeeded || artifact.executable.is_none();
        self.artifacts.iter().filter(|artifact| artifact.is_local()).filter(is_listed)
    }

    /// Whether a build script of this build made the file.
    pub(super) fn has_generated(&self, file: &Path) -> bool {
        self.scripts.iter().any(|script| file.starts_with(&script.out_dir))
    }
}

/// A list that is missing is that of a target that was never built.
fn read_list(path: &Path) -> Vec<PathBuf> {
    serde_json::from_slice(&fs_err::read(path).unwrap_or_default()).unwrap_or_default()
}

/// An artifact's `.d` file. Cargo's messages do not name it, but it lies beside the files that they
/// do name.
fn dep_info(artifact: &Artifact) -> Option<PathBuf> {
    if artifact.target.is("custom-build") {
        // A build script has a folder to itself, in which its `.d` file may have another name.
        let files = artifact.filenames.first()?.parent()?.read_dir().ok()?.flatten();
        return files.map(|file| file.path()).find(|x| x.extension().is_some_and(|end| end == "d"));
    }
    artifact.filenames.iter().find_map(|file| {
        // Cargo writes `libname.d` for `libname.rlib`, and rustc writes `name.d`.
        let own = file.with_extension("d");
        let without_prefix = own.file_name()?.to_str()?.strip_prefix("lib");
        let rustcs = without_prefix.filter(|_| artifact.executable.is_none());
        let rustcs = rustcs.map(|name| own.with_file_name(name));
        [own].into_iter().chain(rustcs).find(|path| path.is_file())
    })
}
