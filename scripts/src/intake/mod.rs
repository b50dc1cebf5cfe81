//! From a click on Competitive Companion's button to a crate with its samples.

mod names;
mod server;
mod task;

pub use server::serve;
pub use task::Task;

use crate::case_store::CaseStore;
use crate::{scaffold, terminal};
use anstream::println;
use anyhow::{Context, Result};
use judge_tests::{Comparison, Workspace};

/// Makes the task's crate unless it has one, adds its samples, and reports that or the error.
pub fn accept(workspace: &Workspace, task: Result<Task>) {
    let added = task.and_then(|task| add(workspace, &task).with_context(|| task.title()));
    added.unwrap_or_else(|error| terminal::error(&error));
}

fn add(workspace: &Workspace, task: &Task) -> Result<()> {
    let (action, name) = match names::existing(workspace, task)? {
        Some(name) => ("kept", name),
        None => ("made", create(workspace, task)?),
    };
    let cases = if task.interactive {
        // An interactive problem's samples are conversations, and not an interactor's input.
        "it is interactive, so it is judged by examples/interact.rs, on cases that you add".into()
    } else if task.has_samples() {
        let mut store = CaseStore::open(&workspace.cases().join(&name))?;
        task.add_samples(&mut store)?.iter().for_each(terminal::warning);
        store.summary()
    } else {
        format!("it has no samples: `cargo judge add {name}` takes a case")
    };
    match workspace.problem(&name) {
        Ok(problem) if problem.settings.comparison == Comparison::Unjudged => {
            terminal::warning(format!("`{name}` is not judged while it has compare = \"none\""));
        }
        Ok(_) => {}
        Err(error) => terminal::warning(format!("{error:#}")),
    }
    println!("{}: {action} crates/{name}/src/main.rs; {cases}", task.title());
    Ok(())
}

fn create(workspace: &Workspace, task: &Task) -> Result<String> {
    let (name, title) = (names::unused(workspace, task)?, task.title());
    let mut settings = task.settings();
    if workspace.sites.identify(&task.url, "").is_none() {
        settings.push(("title", title.as_str().into()));
    }
    scaffold::create(workspace, &name, &format!("//! {title}\n\n"), settings)?;
    if let Some(mebibytes) = task.implausible_memory_limit() {
        terminal::warning(format!(
            "a memory limit of {mebibytes} MiB is implausible, as an empty program needs about \
             that or more; it was left out, so set `memory-limit` in crates/{name}/Cargo.toml"
        ));
    }
    if task.interactive {
        scaffold::example(workspace, &workspace.problem(&name)?, "interact")?;
    }
    Ok(name)
}
