//! Turns a crate and its dependencies into one source file, in which rustc decides what stays.
//!
//! `load` reads the crates into tokens and items. `survey` compiles them, to learn what uses what
//! and what can run. `prune` chooses the items to keep, and `inline` respells them for one crate.
//! `prove` compiles that and compares its code with the crates'. `render` writes it.

mod draft;
mod editions;
mod hazards;
mod inline;
mod ir;
mod load;
mod macros;
mod messages;
mod offers;
mod program;
mod prove;
mod prune;
mod render;
mod rustc;
mod submission;
mod survey;
mod tokens;

pub use submission::Bundle;

use crate::terminal;
use anyhow::{Result, ensure};
use cargo_metadata::{Artifact, Package};
use judge_tests::{Problem, Settings, Workspace};
use load::{InLibrary, Loader, Packages};
use program::{ItemKind, Linked, Program};
use prove::Prover;
use prune::{Graph, Margin, Selection};
use rustc::Rustc;
use std::collections::{BTreeMap, BTreeSet};
use std::thread;
use survey::{Survey, Surveyor};

pub fn bundle(workspace: &Workspace, problem: &Problem) -> Result<Bundle> {
    let (packages, rustc) = thread::scope(|scope| {
        let rustc = scope.spawn(|| Rustc::new(&problem.settings));
        (Packages::of_problem(workspace, problem), rustc.join().expect("it returns its errors"))
    });
    let ((packages, binary), rustc) = (packages?, &rustc?);
    let edition = problem.settings.edition(binary.target.edition.as_str().parse()?);
    let (program, survey) = &load_and_survey(&packages, rustc, &[binary], edition)?;
    hazards::check(program, &survey.code)?;
    let graph = Graph::new(program, &survey.uses);
    let prover = Prover { program, rustc, edition, survey };
    let draft = prover.prove(Selection::of_solution(&graph, &survey.code))?;
    let provided: Vec<_> = prove::provided(program, &draft).collect();
    provided.iter().flat_map(|linked| &linked.warnings).for_each(terminal::warning);
    let link_flags = provided.into_iter().flat_map(Linked::flags).collect();
    let mut source = render::render(program, &draft);
    source += &submission::seal(&source);
    let (size, limit) = (source.len(), problem.settings.source_limit);
    ensure!(size <= limit, "the bundle has {size} bytes, and `source-limit` is {limit}");
    Ok(Bundle { source, edition, link_flags })
}

/// The libraries and their top-level modules, as `library::module`, each with its first line of
/// docs.
pub fn modules(workspace: &Workspace) -> Result<Vec<(String, String)>> {
    let (packages, settings) = (Packages::read(workspace)?, Settings::default());
    let mut found = Vec::new();
    for (_, program) in libraries(&packages, &Rustc::new(&settings)?) {
        for (path, id) in offers::paths(&program, 0) {
            let item = &program.items[id];
            if item.kind == ItemKind::Module && path.matches("::").count() <= 1 {
                found.push((path, offers::summary(&program, id)));
            }
        }
    }
    Ok(found)
}

/// The named modules and items, and what they need. A name is any end of a path.
pub fn snippet(workspace: &Workspace, names: &[String]) -> Result<String> {
    let (mut packages, settings) = (Packages::read(workspace)?, Settings::default());
    let rustc = &Rustc::new(&settings)?;
    let mut offered = BTreeMap::new();
    for (package, program) in libraries(&packages, rustc) {
        offered.extend(offers::paths(&program, 0).into_iter().map(|(path, _)| (path, package)));
    }
    let (mut wanted, mut sources) = (Vec::new(), Vec::<Package>::new());
    for name in names {
        let path = offers::find(offered.keys(), name)?;
        sources.extend((!sources.contains(offered[path])).then(|| offered[path].clone()));
        wanted.push(path.clone());
    }

    let roots = packages.build_libraries(&sources)?;
    let editions = roots.iter().flat_map(|root| root.target.edition.as_str().parse());
    let edition = editions.fold(2018, u16::max);
    let (program, survey) = &load_and_survey(&packages, rustc, &roots, edition)?;
    let graph = Graph::new(program, &survey.uses);
    let paths = (0..roots.len()).flat_map(|krate| offers::paths(program, krate));
    let items = paths.filter(|x| wanted.contains(&x.0)).flat_map(|x| offers::roots(&graph, x.1));
    let prover = Prover { program, rustc, edition, survey };
    Ok(render::render(program, &prover.prove(Selection::new(&graph, items, Margin::Impls))?))
}

/// Each library in `crates` that can be read.
fn libraries<'a>(packages: &'a Packages, rustc: &Rustc) -> Vec<(&'a Package, Program)> {
    let loader = Loader { packages, rustc, unusable: BTreeMap::new() };
    let load = |(package, target)| {
        let loaded = loader.load_alone(package, target);
        Some((package, loaded.inspect_err(|error| terminal::warning(format!("{error:#}"))).ok()?))
    };
    packages.libraries().filter_map(load).collect()
}

/// A library that fails is linked as Cargo built it, and is refused only if kept code uses it.
fn load_and_survey(
    packages: &Packages,
    rustc: &Rustc,
    roots: &[Artifact],
    edition: u16,
) -> Result<(Program, Survey)> {
    let mut loader = Loader { packages, rustc, unusable: BTreeMap::new() };
    loop {
        let attempt = loader.load(roots).and_then(|program| {
            let cache = packages.members.target_directory.join("surveys").into();
            let survey =
                Surveyor { program: &program, rustc, edition, cache }.survey(roots.len())?;
            Ok((program, survey))
        });
        let Err(error) = &attempt else { return attempt };
        match error.downcast_ref() {
            Some(InLibrary(package, _))
                if !roots.iter().any(|root| root.package_id == *package) =>
            {
                loader.unusable.insert(package.clone(), format!("{error:#}"));
            }
            _ => return attempt,
        }
    }
}

/// The start, and all that `next` leads to from there, in the order in which they are found.
fn closure<T: Copy + Ord, I: IntoIterator<Item = T>>(
    start: impl IntoIterator<Item = T>,
    mut next: impl FnMut(T) -> I,
) -> Vec<T> {
    let mut seen = BTreeSet::new();
    let mut found: Vec<T> = start.into_iter().filter(|&x| seen.insert(x)).collect();
    let mut done = 0;
    while let Some(&from) = found.get(done) {
        found.extend(next(from).into_iter().filter(|&x| seen.insert(x)));
        done += 1;
    }
    found
}
