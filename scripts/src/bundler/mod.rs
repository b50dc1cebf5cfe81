//! Turns a solution and its libraries into one source file, in which rustc decides what stays.
//!
//! ```text
//! load ⇄ survey → refuse hazards → choose items → inline → render → compile → compare
//!                                       ↑ keep more ←──────────────────┴─────────┘
//! ```
//!
//! This file does the steps up to the first choice of items, and `proof` is the loop from there on.
//! Each module uses only those that are above it in this list:
//!
//! | Module | Its job |
//! |---|---|
//! | `source` | Holds code as tokens, items and macros |
//! | `rustc` | Runs the compiler, and reads its diagnostics and IR. The survey is here |
//! | `load` | Reads Cargo's packages and their files |
//! | `hazards` | Refuses calls that would compile alike and still give wrong output |
//! | `prune` | Chooses the items to keep |
//! | `inline` | Respells them for one crate |
//! | `render` | Writes them as one file |
//! | `compare` | Compares that file's IR with the crates' |
//! | `advice` | Words the errors |
//! | `proof` | Runs the loop |
//! | `catalogue` | Lists what `snippet` can be asked for |
//! | `submission` | Seals the file, and compiles it as the judge would |

mod advice;
mod catalogue;
mod compare;
mod hazards;
mod inline;
mod load;
mod proof;
mod prune;
mod render;
mod rustc;
mod source;
mod submission;

pub use submission::Bundle;

use crate::terminal;
use anyhow::Result;
use cargo_metadata::Package;
use judge_tests::build::Artifact;
use judge_tests::{Problem, Settings, Workspace};
use load::{Loader, Packages};
use proof::{Subject, prove};
use prune::{Graph, Selection};
use rustc::{Rustc, Survey};
use source::{InLibrary, ItemKind, Program};
use std::collections::BTreeMap;
use std::thread;

pub fn bundle(workspace: &Workspace, problem: &Problem) -> Result<Bundle> {
    let build = || {
        let mut packages = Packages::read(workspace)?;
        Ok((packages.build_dependencies(problem)?, packages))
    };
    let (built, rustc) = thread::scope(|scope| {
        let rustc = scope.spawn(|| Rustc::new(&problem.settings));
        (build(), rustc.join().expect("it returns its errors"))
    });
    let rustc = rustc?;
    built
        .and_then(|(binary, packages)| bundle_in_any_edition(&packages, &rustc, binary))
        .map_err(|error| advice::on_compiler(error, rustc.version()))
}

/// Tries the solution's edition first. If a library cannot be carried into that one, and the judge
/// also offers the library's own, that is tried next.
fn bundle_in_any_edition(packages: &Packages, rustc: &Rustc, binary: Artifact) -> Result<Bundle> {
    let (settings, binary) = (rustc.judge, [binary]);
    let first = settings.edition(binary[0].target.edition.parse()?);
    let others = settings.editions.iter().filter(|&&x| x != first && packages.uses_edition(x));
    let mut first_failure = None;
    for &edition in [&first].into_iter().chain(others) {
        let subject = load_and_survey(packages, rustc, &binary, edition)?;
        let Subject { program, survey, .. } = &subject;
        hazards::check(program, survey)?;
        let graph = Graph::new(program, &survey.uses);
        let selection = Selection::for_bundle(&graph, &survey.code);
        match prove(&subject, selection, Bundle::room(settings)) {
            Ok(proven) => {
                if edition != first {
                    terminal::note(format!(
                        "a library needs edition {edition}: choose that on the judge"
                    ));
                }
                return Bundle::new(&subject, proven);
            }
            Err(failure) => first_failure = first_failure.or(Some(failure)),
        }
    }
    Err(first_failure.expect("one edition has been tried"))
}

/// The libraries and their top-level modules, as `library::module`, each with its first line of
/// docs.
pub fn modules(workspace: &Workspace) -> Result<Vec<(String, String)>> {
    let (packages, settings) = (Packages::read(workspace)?, Settings::default());
    let mut found = Vec::new();
    for (_, program) in libraries(&packages, &Rustc::new(&settings)?) {
        for (path, id) in catalogue::paths(&program, 0) {
            if program.items[id].kind == ItemKind::Module && path.matches("::").count() <= 1 {
                found.push((path, catalogue::summary(&program, id)));
            }
        }
    }
    Ok(found)
}

/// The named modules and items, and what they need. A name is the last part or parts of a path.
pub fn snippet(workspace: &Workspace, names: &[String]) -> Result<String> {
    let (mut packages, settings) = (Packages::read(workspace)?, Settings::default());
    let rustc = &Rustc::new(&settings)?;
    let mut offered = BTreeMap::new();
    for (package, program) in libraries(&packages, rustc) {
        offered.extend(catalogue::paths(&program, 0).into_iter().map(|(path, _)| (path, package)));
    }
    let (mut wanted, mut sources) = (Vec::new(), Vec::<Package>::new());
    for name in names {
        let path = catalogue::find(offered.keys(), name)?;
        sources.extend((!sources.contains(offered[path])).then(|| offered[path].clone()));
        wanted.push(path.clone());
    }

    let proven = packages.build_libraries(&sources).and_then(|roots| {
        let edition =
            roots.iter().flat_map(|root| root.target.edition.parse()).fold(2018, u16::max);
        let subject = load_and_survey(&packages, rustc, &roots, edition)?;
        let graph = Graph::new(&subject.program, &subject.survey.uses);
        let paths = (0..roots.len()).flat_map(|krate| catalogue::paths(&subject.program, krate));
        let named = paths.filter(|(path, _)| wanted.contains(path));
        let items = named.flat_map(|(_, id)| catalogue::contents(&graph, id));
        prove(&subject, Selection::for_snippet(&graph, items), usize::MAX)
    });
    Ok(proven.map_err(|error| advice::on_compiler(error, rustc.version()))?.file.source)
}

/// Reads each library in `crates`, and warns of those that cannot be read.
fn libraries<'a>(packages: &'a Packages, rustc: &Rustc) -> Vec<(&'a Package, Program)> {
    let loader = Loader { packages, rustc, unusable: BTreeMap::new() };
    let load = |(package, target)| {
        let loaded = loader.load_alone(package, target);
        Some((package, loaded.inspect_err(|error| terminal::warning(format!("{error:#}"))).ok()?))
    };
    packages.libraries().filter_map(load).collect()
}

/// Loads and surveys the `roots` and their dependencies. A dependency that fails either step is
/// from then on linked as Cargo built it, and is refused only if kept code uses it.
fn load_and_survey<'a>(
    packages: &Packages,
    rustc: &'a Rustc,
    roots: &[Artifact],
    edition: u16,
) -> Result<Subject<'a>> {
    let mut loader = Loader { packages, rustc, unusable: BTreeMap::new() };
    let cache = packages.target_folder().join("surveys");
    loop {
        let attempt = loader.load(roots).and_then(|program| {
            let survey = Survey::make(&program, roots.len(), edition, rustc, &cache)?;
            Ok(Subject { program, survey, rustc, edition })
        });
        let Err(error) = &attempt else { return attempt };
        match error.downcast_ref() {
            Some(InLibrary(package, _)) if !roots.iter().any(|x| x.package_id == *package) => {
                loader.unusable.insert(package.clone(), format!("{error:#}"));
            }
            _ => return attempt,
        }
    }
}
