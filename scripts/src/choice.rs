//! Which problem the user means.

use crate::{scaffold, terminal};
use anyhow::{Context, Result};
use judge_tests::{Problem, Workspace, text};
use std::time::SystemTime;

/// `wanted` is tried as a whole name, then as a path, and then as the end of a name, such as `a`
/// for `cf-1-a`. With none, the problem is the one whose folder the user is in, or else the last
/// edited.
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
        None => by_last_edit(workspace, |_| true)?.pop().context("there are no problems yet")?,
    };
    terminal::note(format!("the problem is {name}"));
    workspace.problem(&name)
}

/// The problems whose names fit, in the order of their newest source files. The latest is last.
pub fn by_last_edit(workspace: &Workspace, fits: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let mut names = workspace.problem_names()?;
    names.retain(|name| fits(name) && workspace.is_problem(name));
    names.sort_by_cached_key(|name| time_of_last_edit(workspace, name));
    Ok(names)
}

fn time_of_last_edit(workspace: &Workspace, name: &str) -> Option<SystemTime> {
    let files = walkdir::WalkDir::new(workspace.crates().join(name)).into_iter().flatten();
    let sources = files.filter(|file| file.path().extension().is_some_and(|x| x == "rs"));
    sources.filter_map(|file| file.metadata().ok()?.modified().ok()).max()
}

fn by_path(workspace: &Workspace, path: &str) -> Option<String> {
    // The root and the path are both resolved, since either may lead through a symbolic link.
    let resolved = Workspace { root: workspace.root.canonicalize().ok()?, ..workspace.clone() };
    resolved.owner(&workspace.start.join(path).canonicalize().ok()?).map(String::from)
}

fn by_ending(workspace: &Workspace, ending: &str) -> Result<Option<String>> {
    let ending = scaffold::normal(&format!("-{ending}"));
    let fits = |name: &str| scaffold::normal(&format!("-{name}")).ends_with(&ending);
    Ok(by_last_edit(workspace, fits)?.pop())
}
