//! Finding the workspace and its problems by looking at folders.

use crate::{Settings, text};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

#[derive(Clone)]
pub struct Workspace {
    pub root: PathBuf,
    /// Where the search began. Cargo runs there, so that a relative `CARGO_TARGET_DIR` holds.
    pub start: PathBuf,
    /// Whether Cargo writes to stderr. Otherwise its messages go into the error of a failed build.
    pub shows_cargo: bool,
}

/// A binary crate in `crates`. Its package, its binary and its case folder have its name.
#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
    pub case_folder: PathBuf,
    pub settings: Settings,
}

impl Workspace {
    /// The workspace that holds the folder `start`.
    pub fn find(start: &Path) -> Result<Workspace> {
        let is_root =
            |path: &&Path| ["crates", "judge-tests"].iter().all(|x| path.join(x).is_dir());
        let root = start.ancestors().find(is_root).with_context(|| {
            format!("{} is not in a workspace with `crates` and `judge-tests`", start.display())
        })?;
        Ok(Workspace { root: root.into(), start: start.into(), shows_cargo: false })
    }

    /// The current workspace, as if entered at its root. Cargo starts a test or a benchmark in
    /// its package's folder, which is not where the user was.
    pub fn from_root() -> Result<Workspace> {
        let found = Workspace::find(&std::env::current_dir()?)?;
        Ok(Workspace { start: found.root.clone(), ..found })
    }

    pub fn crates(&self) -> PathBuf {
        self.root.join("crates")
    }

    pub fn cases(&self) -> PathBuf {
        self.root.join("judge-tests").join("cases")
    }

    /// Every problem and every case folder, so that one without the other is noticed.
    pub fn problem_names(&self) -> Result<Vec<String>> {
        let mut names = entries(&self.crates())?;
        names.retain(|name| self.is_problem(name));
        names.extend(entries(&self.cases())?);
        names.sort_by(|a, b| natural_order(a, b));
        names.dedup();
        Ok(names)
    }

    /// The problem whose crate or case folder holds `start`.
    pub fn current_problem(&self) -> Option<&str> {
        let inside = [self.crates(), self.cases()].map(|path| self.start.strip_prefix(path).ok());
        inside.into_iter().flatten().next()?.iter().next()?.to_str()
    }

    pub fn problem(&self, name: &str) -> Result<Problem> {
        ensure!(
            self.is_problem(name),
            "there is no problem named `{name}`: crates/{name}/src/main.rs does not exist"
        );
        let folder = self.crates().join(name);
        let read_settings = || {
            let manifest: DocumentMut = text::read(&folder.join("Cargo.toml"))?.parse()?;
            let package = manifest.get("package").context("there is no [package]")?;
            let package_name = package.get("name").and_then(|name| name.as_str());
            ensure!(
                package_name == Some(name),
                "the package must be named `{name}`, as its folder is"
            );
            Settings::parse(package.get("metadata").and_then(|metadata| metadata.get("judge")))
        };
        let settings = read_settings().with_context(|| format!("crates/{name}/Cargo.toml"))?;
        Ok(Problem { name: name.into(), case_folder: self.cases().join(name), folder, settings })
    }

    fn is_problem(&self, name: &str) -> bool {
        !name.contains(['/', '\\']) && self.crates().join(name).join("src/main.rs").is_file()
    }
}

/// The names in a folder, without those that editors and file managers leave. Git keeps no empty
/// folder, so a missing one counts as empty.
pub(crate) fn entries(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if folder.exists() {
        for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
    }
    let litter = ["~", ".md", "Thumbs.db", "desktop.ini"];
    names.retain(|name| !name.starts_with('.') && !litter.iter().any(|end| name.ends_with(end)));
    Ok(names)
}

/// Puts 2 before 10.
pub(crate) fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    natord::compare(a, b).then(a.cmp(b))
}
