//! Adding to a manifest the crates that a build has missed: libraries of `crates`, and the judge's.

use crate::{scaffold, terminal};
use anyhow::{Result, bail, ensure};
use cargo_metadata::{DependencyKind, Metadata, Package};
use judge_tests::build::BuildFailure;
use judge_tests::run::{self, Scratch};
use judge_tests::{Problem, Provided, Workspace, text};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use toml_edit::{Array, DocumentMut, InlineTable};

/// The errors that rustc gives for a crate that it was not told of: in `use x::y`, in `x::y()` and
/// in `extern crate x`. Their wording changes between compilers, and their codes do not.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];
/// Keeps Cargo from choosing an indirect dependency that needs a newer compiler.
const FITS_RUSTC: &str = "resolver.incompatible-rust-versions='fallback'";

/// Adds each crate for want of which a build failed with `error`. Tells whether there was any.
pub fn add_missing(
    workspace: &Workspace,
    problem: &Problem,
    error: &anyhow::Error,
) -> Result<bool> {
    let missed = error
        .downcast_ref()
        .map(|failure| unresolved_names(workspace, failure))
        .unwrap_or_default();
    if missed.is_empty() {
        return Ok(false);
    }
    let metadata = workspace.describe_members()?;
    let mut members = serde_json::from_slice::<Metadata>(&metadata)?.packages;
    members.retain(|member| member.manifest_path.starts_with(workspace.crates()));
    let mut has_added = false;
    for (manifest, name) in missed {
        // One library may miss another, so the crate that misses it need not be the problem.
        let Some(user) = members.iter().find(|x| x.manifest_path == manifest) else { continue };
        let lacks = |package: &str| {
            let mut normal = user.dependencies.iter().filter(|x| x.kind == DependencyKind::Normal);
            *user.name != package
                && normal.all(|dependency| {
                    dependency.name != package
                        && dependency.rename.as_ref() != Some(&package.into())
                })
        };
        // A package called `x-rs` has a library called `x`.
        let provides = |package: &str| {
            [package, package.trim_end_matches("-rs")].iter().any(|x| x.replace('-', "_") == name)
        };
        let provided = problem.settings.crates.iter().find(|(package, _)| provides(package));
        let libraries: Vec<_> = members.iter().filter(|x| has_library(x, &name)).collect();
        match (&libraries[..], provided) {
            ([library], _) if lacks(&library.name) => add_library(workspace, user, library)?,
            ([], Some((package, provided))) if lacks(package) && *user.name == problem.name => {
                add_first_that_resolves(workspace, manifest, package, ways_to_require(provided))?;
            }
            ([first, second, ..], _) if libraries.iter().all(|library| lacks(&library.name)) => {
                let (first, second, manifest) =
                    (&first.name, &second.name, workspace.shown(manifest));
                bail!("both {first} and {second} have a library `{name}`: add one to {manifest}");
            }
            _ => continue,
        }
        has_added = true;
    }
    Ok(has_added)
}

/// The names that may be those of missing crates, each with the manifest of the crate that uses it.
/// They are read from the code that the errors point at.
fn unresolved_names<'a>(
    workspace: &Workspace,
    failure: &'a BuildFailure,
) -> BTreeSet<(&'a Path, String)> {
    let mut names = BTreeSet::new();
    for error in &failure.diagnostics {
        for span in error.primary_spans().filter(|_| UNRESOLVED.contains(&error.code())) {
            let source = fs_err::read_to_string(workspace.root.join(&span.file_name));
            let name = first_name(&source.unwrap_or_default(), span.byte_start..span.byte_end);
            names.extend(name.map(|name| (&*error.manifest_path, name)));
        }
    }
    names
}

/// The name with which the path or the `extern crate` item at `span` begins. There is none if the
/// span begins within a path, as at `algo` in `crate::algo::gcd`, since that names no crate.
fn first_name(source: &str, span: Range<usize>) -> Option<String> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (before, code) = (source.get(..span.start)?, source.get(span)?);
    if code == "self" {
        // In `use algo::{self}`, the error points at `self`.
        let (path, _) = before.rsplit_once("::{")?;
        return first_name(source, path.trim_end_matches(is_in_name).len()..path.len());
    }
    let code = code.split_once("extern crate ").map_or(code, |(_, name)| name);
    let name = code.split(|letter| !is_in_name(letter)).find(|word| !word.is_empty())?;
    before
        .strip_suffix("::")
        .is_none_or(|before| !before.ends_with(is_in_name))
        .then(|| name.into())
}

fn has_library(package: &Package, name: &str) -> bool {
    let mut libraries =
        package.targets.iter().filter(|x| x.is_lib() || x.is_rlib() || x.is_proc_macro());
    libraries.any(|library| library.name.replace('-', "_") == name)
}

fn add_library(workspace: &Workspace, user: &Package, library: &Package) -> Result<()> {
    let [from, to] = [user, library].map(|package| {
        let folder = package.manifest_path.parent().expect("a manifest is in a folder");
        folder.strip_prefix(workspace.crates()).expect("only those in `crates` were kept")
    });
    let path = Vec::from_iter(from.iter().map(|_| "..").chain(to)).join("/");
    let dependency = InlineTable::from_iter([("path", path)]);
    add_first_that_resolves(workspace, user.manifest_path.as_ref(), &library.name, vec![dependency])
}

/// The ways to depend on one of the judge's crates, the best first.
fn ways_to_require(provided: &Provided) -> Vec<InlineTable> {
    // Another member of the workspace may need a later release than the judge's exact one.
    let versions = provided.version.as_ref().map(|x| vec![format!("={x}"), x.clone()]);
    let dependency = |version| {
        let mut dependency = InlineTable::from_iter([("version", version)]);
        if !provided.features.is_empty() {
            dependency.insert("features", Array::from_iter(&provided.features).into());
        }
        dependency
    };
    versions.unwrap_or(vec!["*".into()]).into_iter().map(dependency).collect()
}

/// Leaves the manifest as it was if Cargo can resolve none of `ways`. A dependency that does not
/// resolve, or that closes a cycle, would stop every Cargo command in the workspace.
fn add_first_that_resolves(
    workspace: &Workspace,
    manifest: &Path,
    package: &str,
    ways: Vec<InlineTable>,
) -> Result<()> {
    let (shown, manifest) = (workspace.shown(manifest), &fs_err::canonicalize(manifest)?);
    let mut document: DocumentMut = text::read(manifest)?.parse()?;
    let _whole = run::defer_interrupts();
    // Each version of the manifest is renamed into place, so a full disk cannot cut one short.
    let staging = Scratch::inside(&manifest.with_file_name(""))?;
    let [old, new] = ["old", "new"].map(|name| staging.join(name));
    let mut complaint = String::new();
    for way in ways {
        scaffold::set(&mut document, &["dependencies", package], way.clone())?;
        fs_err::copy(manifest, &old)?;
        fs_err::write(&new, document.to_string())?;
        fs_err::rename(&new, manifest)?;
        let update =
            workspace.cargo().args(["update", "--workspace", "--config", FITS_RUSTC]).output();
        if update.as_ref().is_ok_and(|update| update.status.success()) {
            terminal::note(format!("added {package} = {way} to {shown}"));
            return Ok(());
        }
        fs_err::rename(&old, manifest)?;
        let update = update?;
        ensure!(update.status.code().is_some(), "interrupted");
        complaint = String::from_utf8_lossy(&update.stderr).into();
    }
    bail!("cannot add `{package}` to {shown}: {complaint}")
}
