//! Which problem the user means.

use crate::{scaffold, terminal};
use anyhow::{Context, Result};
use judge_tests::{Problem, Workspace, text};
use std::time::SystemTime;

/// Takes a whole name, a path or a name's last parts, in that order. With none, it is the problem
/// whose folder this is, or else the one last edited.
pub fn choose(workspace: &Workspace, wanted: Option<&str>) -> Result<Problem> {
    if let Some(name) = wanted.map_or(workspace.owner(&workspace.start), Some)
        && workspace.is_problem(name)
    {
        return workspace.problem(name);
    }
    let name = match wanted {
        Some(wanted) => {
            by_path(workspace, wanted).or(by_ending(workspace, wanted)?).with_context(|| {
                format!("no problem has the name, ending or path `{}`", text::escape(wanted))
            })?
        }
        None => last_edited(workspace, |_| true)?.context("there are no problems yet")?,
    };
    terminal::note(format!("the problem is {name}"));
    workspace.problem(&name)
}

pub fn last_edited(workspace: &Workspace, fits: impl Fn(&str) -> bool) -> Result<Option<String>> {
    let names = workspace.problem_names()?.into_iter();
    let names = names.filter(|name| fits(name) && workspace.is_problem(name));
    Ok(names.max_by_key(|name| edited(workspace, name)))
}

fn edited(workspace: &Workspace, name: &str) -> Option<SystemTime> {
    let files = walkdir::WalkDir::new(workspace.crates().join(name)).into_iter().flatten();
    let sources = files.filter(|file| file.path().extension().is_some_and(|x| x == "rs"));
    sources.filter_map(|file| file.metadata().ok()?.modified().ok()).max()
}

fn by_path(workspace: &Workspace, path: &str) -> Option<String> {
    // Both sides are resolved, since either may lead through a link.
    let resolved = Workspace { root: workspace.root.canonicalize().ok()?, ..workspace.clone() };
    resolved.owner(&workspace.start.join(path).canonicalize().ok()?).map(String::from)
}

fn by_ending(workspace: &Workspace, ending: &str) -> Result<Option<String>> {
    let ending = scaffold::normal(&format!("-{ending}"));
    last_edited(workspace, |name| scaffold::normal(&format!("-{name}")).ends_with(&ending))
}
