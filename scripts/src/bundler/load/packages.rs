//! What Cargo knows of the crates.
//!
//! Features and paths come from Cargo's build of the problem's dependencies. Only a build resolves
//! the features for one problem alone, and it downloads nothing that `test` does not need.

use super::licence;
use crate::bundler::source::{Crate, Linked};
use anyhow::{Context, Result, ensure};
use cargo_metadata::semver::{Version, VersionReq};
use cargo_metadata::{Dependency, Metadata, Package, Target};
use judge_tests::build::{Artifact, Build};
use judge_tests::{Problem, Provided, Workspace};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Packages<'a> {
    pub workspace: &'a Workspace,
    members: Metadata,
    built: Build,
}

impl<'a> Packages<'a> {
    /// Reads the workspace's members, and builds nothing.
    pub fn read(workspace: &'a Workspace) -> Result<Packages<'a>> {
        let members = serde_json::from_slice(&workspace.describe_members()?)?;
        Ok(Packages { workspace, members, built: Build::default() })
    }

    /// Builds what the problem depends on, and returns the problem's own binary target.
    pub fn build_dependencies(&mut self, problem: &Problem) -> Result<Artifact> {
        let mut cargo = self.cargo("rustc");
        cargo.arg("--manifest-path").arg(problem.folder.join("Cargo.toml"));
        // rustc stops after printing, so the solution itself is not built.
        self.build(cargo.args(["--bin", &problem.name, "--", "--print=sysroot"]))?;
        let binary = self.built.artifacts.iter().find(|artifact| artifact.target.is("bin"));
        binary.cloned().context("the problem has no binary")
    }

    pub fn build_libraries(&mut self, libraries: &[Package]) -> Result<Vec<Artifact>> {
        let mut cargo = self.cargo("build");
        self.build(cargo.args(libraries.iter().flat_map(|x| ["--package", &x.id.repr])))?;
        let find = |package| self.library_of(package).cloned().context("Cargo built no library");
        libraries.iter().map(find).collect()
    }

    pub fn target_folder(&self) -> &Path {
        self.members.target_directory.as_ref()
    }

    /// Whether any library that has been built is written in this edition.
    pub fn uses_edition(&self, edition: u16) -> bool {
        self.built.artifacts.iter().any(|x| x.target.edition == edition.to_string())
    }

    /// The libraries in `crates`.
    pub fn libraries(&self) -> impl Iterator<Item = (&Package, &Target)> {
        let members = self.members.packages.iter().filter(|package| {
            package.manifest_path.starts_with(self.workspace.crates())
                && !package.targets.iter().any(Target::is_bin)
        });
        let is_plain = |target: &&Target| target.is_lib() || target.is_rlib();
        members.filter_map(move |package| Some((package, package.targets.iter().find(is_plain)?)))
    }

    pub fn library_of(&self, package: &Package) -> Option<&Artifact> {
        self.find_library(|artifact| artifact.package_id == package.id.repr)
    }

    /// Cargo's build of a dependency. One that is optional and off, or for another platform, has
    /// none.
    pub fn resolve(&self, dependency: &Dependency) -> Option<&Artifact> {
        self.find_library(|artifact| {
            let (name, version) = name_and_version(&artifact.package_id);
            match &dependency.path {
                Some(folder) => artifact.manifest_path.parent() == Some(folder.as_ref()),
                None => name == dependency.name && accepts(&dependency.req, version),
            }
        })
    }

    /// The manifest of the package that an artifact was built from.
    pub fn package(&self, artifact: &Artifact) -> Result<Package> {
        let find = |all: &Metadata| {
            all.packages.iter().find(|x| x.manifest_path == artifact.manifest_path).cloned()
        };
        let alone = || metadata(self.workspace, &artifact.manifest_path, "--no-deps").ok();
        if let Some(package) = find(&self.members).or_else(|| find(&alone()?)) {
            return Ok(package);
        }
        // Cargo will not describe a package alone if that is vendored, or if its own workspace is
        // broken. It does so as our dependency, but may first download the other members' crates.
        let root = self.workspace.root.join("Cargo.toml");
        find(&metadata(self.workspace, &root, "--filter-platform=host-tuple")?).with_context(|| {
            format!("Cargo does not describe {}", artifact.manifest_path.display())
        })
    }

    /// The crate as Cargo built it, with what its build script set.
    pub fn built_crate(&self, package: &Package, artifact: &Artifact) -> Result<Crate> {
        let (target, features) = (&artifact.target, &artifact.features);
        let mut krate =
            new_crate(package, &target.name, &target.src_path, &target.edition, features)?;
        (krate.package, krate.is_solution) = (artifact.package_id.clone(), target.is("bin"));
        for script in self.built.scripts.iter().filter(|script| script.package_id == krate.package)
        {
            krate.options.extend(script.cfgs.iter().cloned());
            krate.environment.extend(script.env.iter().cloned());
            krate.environment.insert("OUT_DIR".into(), script.out_dir.display().to_string());
        }
        if !artifact.is_local() {
            krate.notice = Some(licence::notice(package)?);
        }
        Ok(krate)
    }

    /// Cargo's build of a crate that the judge has too, with warnings of how the two differ.
    pub fn provided(&self, artifact: &Artifact, judges: &Provided) -> Result<Linked> {
        let (package, mut linked) = (self.package(artifact)?, self.linked(artifact));
        let Package { name, version, .. } = &package;
        if let Some(theirs) = &judges.version
            && !format!("={theirs}").parse().is_ok_and(|exact: VersionReq| exact.matches(version))
        {
            linked.warnings.push(format!("the judge has {name} {theirs}, but this is {version}"));
        }
        let theirs = features(&package, &judges.features);
        for feature in artifact.features.iter().filter(|feature| !theirs.contains(feature)) {
            linked.warnings.push(format!("the judge's {name} may lack the feature `{feature}`"));
        }
        Ok(linked)
    }

    pub fn linked(&self, artifact: &Artifact) -> Linked {
        // A proc macro is one shared library, and any other crate an rlib and perhaps its metadata.
        let is_linkable = |file: &&PathBuf| {
            let kinds = ["rlib", "rmeta", std::env::consts::DLL_EXTENSION];
            let kinds = if artifact.target.is("proc-macro") { &kinds[2..] } else { &kinds[..2] };
            kinds.iter().any(|&kind| file.extension() == Some(kind.as_ref()))
        };
        let libraries = self.built.artifacts.iter().filter(|other| is_library(other));
        let all_files = libraries.flat_map(|other| &other.filenames);
        Linked {
            name: code_name(artifact),
            files: artifact.filenames.iter().filter(is_linkable).cloned().collect(),
            folders: all_files.filter_map(|file| Some(file.parent()?.into())).collect(),
            warnings: Vec::new(),
        }
    }

    /// Cargo builds a library a second time, unoptimised, if a proc macro or a build script uses
    /// it. The optimised build is the one that the solution links.
    fn find_library(&self, is_wanted: impl Fn(&Artifact) -> bool) -> Option<&Artifact> {
        let found = self.built.artifacts.iter().filter(|x| is_library(x) && is_wanted(x));
        found.max_by_key(|artifact| (artifact.profile.opt_level != "0", &artifact.package_id))
    }

    /// A build that bare rustc can link with, whatever the user's Cargo config says of panics, LTO
    /// and flags.
    fn cargo(&self, verb: &str) -> Command {
        let mut cargo = self.workspace.cargo_build(verb);
        cargo.args(["--config=profile.judge.panic='unwind'", "--config=profile.judge.lto=false"]);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "");
        cargo
    }

    fn build(&mut self, cargo: &mut Command) -> Result<()> {
        self.built = self.workspace.fresh_libraries(cargo)?;
        ensure!(self.built.succeeded, "a library does not compile\n{}", self.built.errors());
        Ok(())
    }
}

/// A library as far as its manifest describes it.
pub fn new_crate(
    package: &Package,
    name: &str,
    file: &Path,
    edition: &str,
    features: &[String],
) -> Result<Crate> {
    let name = name.replace('-', "_");
    let folder = package.manifest_path.with_file_name("");
    Ok(Crate {
        package: package.id.repr.clone(),
        module: name.clone(),
        name,
        file: file.into(),
        edition: edition.parse()?,
        is_edition_neutral: package.metadata["bundle"]["edition-neutral"] == true,
        options: features.iter().map(|feature| format!("feature=\"{feature}\"")).collect(),
        environment: BTreeMap::from([("CARGO_MANIFEST_DIR".into(), folder.into())]),
        ..Crate::default()
    })
}

/// A crate's name as Rust code spells it.
pub fn code_name(artifact: &Artifact) -> String {
    artifact.target.name.replace('-', "_")
}

/// A package's default features and those that are `asked` for, with all that they turn on.
pub fn features(package: &Package, asked: &[String]) -> Vec<String> {
    let mut found = BTreeSet::new();
    let mut asked: Vec<&str> = asked.iter().map(String::as_str).chain(["default"]).collect();
    while let Some(value) = asked.pop() {
        let name = value.split('/').next().unwrap_or(value);
        if let Some(more) = package.features.get(name).filter(|_| found.insert(name.to_string())) {
            asked.extend(more.iter().map(String::as_str));
        }
    }
    found.into_iter().collect()
}

fn is_library(artifact: &Artifact) -> bool {
    ["lib", "rlib", "proc-macro"].iter().any(|kind| artifact.target.is(kind))
}

/// Whether a version meets a requirement. A dependency from Git asks for `*`, and then even a
/// pre-release will do.
fn accepts(requirement: &VersionReq, version: &str) -> bool {
    *requirement == VersionReq::STAR
        || Version::parse(version).is_ok_and(|x| requirement.matches(&x))
}

/// Takes apart a package's ID, which ends in `#name@version`, or in `/name#version`.
fn name_and_version(id: &str) -> (&str, &str) {
    let (source, fragment) = id.rsplit_once('#').unwrap_or_default();
    let folder = source.split('?').next().and_then(|path| path.rsplit('/').next());
    fragment.split_once('@').unwrap_or((folder.unwrap_or_default(), fragment))
}

fn metadata(workspace: &Workspace, manifest: &Path, scope: &str) -> Result<Metadata> {
    let arguments = ["metadata", "--format-version=1", scope, "--manifest-path"];
    let manifest = manifest.to_str().context("Cargo needs paths in UTF-8")?;
    Ok(serde_json::from_slice(&workspace.ask_cargo(&[&arguments[..], &[manifest]].concat())?)?)
}
