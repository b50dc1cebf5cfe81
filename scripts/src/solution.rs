//! Getting a solution ready to be judged.

use crate::{brute, scaffold, terminal};
use anyhow::Result;
use judge_tests::{Problem, Provided, Workspace, text};
use std::path::PathBuf;
use toml_edit::{Array, DocumentMut, InlineTable};

/// Keeps Cargo from choosing an indirect dependency that needs a newer compiler.
const FITS_RUSTC: &str = "resolver.incompatible-rust-versions='fallback'";

/// Builds it, and adds to its manifest those of the judge's crates that it turns out to use.
pub fn build(workspace: &Workspace, problem: &Problem) -> Result<PathBuf> {
    terminal::progress("building");
    let error = match workspace.build(problem) {
        Err(error) => error,
        built => return built.inspect(|_| terminal::progress("")),
    };
    let (errors, mut has_added) = (error.to_string(), false);
    for (package, provided) in &problem.settings.crates {
        // A package called `x-rs` has a library called `x`.
        let mut libraries = [package, package.trim_end_matches("-rs")].into_iter();
        if libraries.any(|name| is_missed(&errors, &name.replace('-', "_"))) {
            has_added |= add_crate(workspace, problem, package, provided)?;
        }
    }
    if has_added { build(workspace, problem) } else { Err(error) }
}

fn is_missed(errors: &str, library: &str) -> bool {
    ["unlinked crate", "can't find crate for", "unresolved import"]
        .iter()
        .any(|complaint| errors.contains(&format!("{complaint} `{library}`")))
}

/// Tells whether the manifest lacked it.
fn add_crate(
    workspace: &Workspace,
    problem: &Problem,
    package: &str,
    provided: &Provided,
) -> Result<bool> {
    let path = problem.folder.join("Cargo.toml");
    let before = fs_err::read(&path)?;
    let mut manifest: DocumentMut = text::read(&path)?.parse()?;
    if manifest.get("dependencies").is_some_and(|table| table.get(package).is_some()) {
        return Ok(false);
    }
    let mut require = |version: String| -> Result<bool> {
        let mut dependency = InlineTable::from_iter([("version", &version)]);
        if !provided.features.is_empty() {
            dependency.insert("features", Array::from_iter(&provided.features).into());
        }
        scaffold::set(&mut manifest, &["dependencies", package], dependency)?;
        fs_err::write(&path, manifest.to_string())?;
        // A dependency that does not resolve would stop every Cargo command in the workspace.
        if let Err(error) = workspace.ask_cargo(&["update", "--workspace", "--config", FITS_RUSTC])
        {
            fs_err::write(&path, &before)?;
            return Err(error.context(format!("cannot add the judge's crate `{package}`")));
        }
        terminal::note(format!("added {package} {version} to {}", workspace.shown(&path)));
        Ok(true)
    };
    let Some(version) = &provided.version else { return require("*".into()) };
    // Another member may need a later release than the judge's.
    require(format!("={version}")).or_else(|_| require(version.clone()))
}

/// Writes the checker's or the interactor's template on first use, and has a corrected brute force
/// correct the answers that it saved. Warns, and returns false, if the problem cannot be judged.
pub fn prepare_cases(workspace: &Workspace, problem: &Problem) -> Result<bool> {
    if let Some(referee) = problem.settings.referee() {
        scaffold::example(workspace, problem, referee)?;
    }
    if let Some(reason) = workspace.why_unjudged(problem) {
        terminal::warning(format!("`{}` builds, but is not judged: {reason}", problem.name));
        return Ok(false);
    }
    if let Err(error) = brute::heal_if_changed(workspace, problem) {
        terminal::warning(format!("the answers that `stress` saved may be wrong: {error:#}"));
    }
    Ok(true)
}
