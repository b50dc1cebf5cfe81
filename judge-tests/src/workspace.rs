//! Finding the workspace and its problems by looking at folders.

use crate::{Settings, Sites, text};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub struct Workspace {
    pub root: PathBuf,
    /// The folder that the user is in. Cargo runs there, so that a relative `CARGO_TARGET_DIR`
    /// means what it does to the user's own commands.
    pub start: PathBuf,
    pub sites: Arc<Sites>,
    /// Whether to print a build's warnings and all of its errors, as a person wants and a test does
    /// not.
    pub shows_cargo: bool,
    /// Cargo's target folder, once Cargo has had to be asked for it or a test has chosen it.
    pub configured_target: Arc<OnceLock<PathBuf>>,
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
        let sites = Sites::parse(&text::read(&root.join("judges.toml"))?).context("judges.toml")?;
        let (root, start, sites) = (root.into(), start.into(), sites.into());
        Ok(Workspace { root, start, sites, shows_cargo: false, configured_target: Arc::default() })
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

    /// A path as a user at `start` would type it.
    pub fn shown(&self, path: &Path) -> String {
        text::escape(path.strip_prefix(&self.start).unwrap_or(path).as_os_str().as_encoded_bytes())
    }

    /// The names of all problems, and of all folders that have cases, so that cases which have lost
    /// their problem are noticed.
    pub fn problem_names(&self) -> Result<Vec<String>> {
        let mut names = entries(&self.crates())?;
        names.retain(|name| self.is_problem(name));
        // The cases of a problem that came with the workspace may stay when its crate is deleted.
        let shipped = text::read(&self.cases().join(".shipped")).unwrap_or_default();
        let is_users = |name: &String| !shipped.lines().any(|line| line == name);
        let folders = entries(&self.cases())?.into_iter().filter(is_users);
        names.extend(folders.filter(|name| self.has_cases(name)));
        names.sort_by(|a, b| natural_order(a, b));
        names.dedup();
        Ok(names)
    }

    /// The name of the crate or case folder that holds an absolute path.
    pub fn owner<'a>(&self, path: &'a Path) -> Option<&'a str> {
        let inside = [self.crates(), self.cases()].map(|folder| path.strip_prefix(folder).ok());
        inside.into_iter().flatten().next()?.iter().next()?.to_str()
    }

    pub fn problem(&self, name: &str) -> Result<Problem> {
        ensure!(
            self.is_problem(name),
            "there is no problem named `{name}`: crates/{name}/src/main.rs does not exist"
        );
        let folder = self.crates().join(name);
        let settings = Settings::read(name, &text::read(&folder.join("Cargo.toml"))?, &self.sites)
            .with_context(|| format!("crates/{name}/Cargo.toml"))?;
        Ok(Problem { name: name.into(), case_folder: self.cases().join(name), folder, settings })
    }

    pub fn is_problem(&self, name: &str) -> bool {
        !name.contains(['/', '\\']) && self.crates().join(name).join("src/main.rs").is_file()
    }

    pub fn has_cases(&self, name: &str) -> bool {
        !entries(&self.cases().join(name)).is_ok_and(|files| files.is_empty())
    }
}

impl Problem {
    pub fn example(&self, name: &str) -> PathBuf {
        self.folder.join("examples").join(name).with_extension("rs")
    }
}

/// Whether a file is hidden, is a user's note, or was left by an editor or a file manager.
pub fn is_litter(name: &str) -> bool {
    let endings = ["~", ".md", "Thumbs.db", "desktop.ini"];
    name.starts_with('.') || endings.iter().any(|end| name.ends_with(end))
}

/// The names in a folder, other than those that `is_litter`. Git keeps no empty folder, so a
/// missing one counts as empty.
pub(crate) fn entries(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if folder.exists() {
        for entry in fs_err::read_dir(folder)? {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
    }
    names.retain(|name| !is_litter(name));
    Ok(names)
}

/// The order of names in which `2` comes before `10`.
pub(crate) fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    natord::compare(a, b).then(a.cmp(b))
}
