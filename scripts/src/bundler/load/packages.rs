//! What Cargo knows of the crates. Their features come from its build of them, since only that
//! resolves them for one problem alone, and needs nothing that `test` has not downloaded.

use super::licence;
use crate::bundler::program::{Crate, Linked};
use anyhow::{Context, Result, ensure};
use cargo_metadata::semver::{Version, VersionReq};
use cargo_metadata::{Artifact, BuildScript, Dependency, Message, Metadata, Package, Target};
use judge_tests::run::Scratch;
use judge_tests::{Problem, Provided, Workspace};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

pub struct Packages<'a> {
    pub workspace: &'a Workspace,
    pub members: Metadata,
    artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
}

impl<'a> Packages<'a> {
    pub fn read(workspace: &'a Workspace) -> Result<Packages<'a>> {
        let members = metadata(workspace, &workspace.root.join("Cargo.toml"))?;
        Ok(Packages { workspace, members, artifacts: Vec::new(), scripts: Vec::new() })
    }

    /// Builds what the problem depends on, and finds its binary.
    pub fn of_problem(
        workspace: &'a Workspace,
        problem: &Problem,
    ) -> Result<(Packages<'a>, Artifact)> {
        let mut packages = Packages::read(workspace)?;
        let mut cargo = packages.cargo("rustc");
        cargo.arg("--manifest-path").arg(problem.folder.join("Cargo.toml"));
        // rustc stops after printing, so the solution itself is not built.
        packages.build(cargo.args(["--bin", &problem.name, "--", "--print=sysroot"]))?;
        let binary = packages.artifacts.iter().find(|artifact| artifact.target.is_bin()).cloned();
        Ok((packages, binary.context("the problem has no binary")?))
    }

    pub fn build_libraries(&mut self, libraries: &[Package]) -> Result<Vec<Artifact>> {
        let mut cargo = self.cargo("build");
        self.build(cargo.args(libraries.iter().flat_map(|x| ["--package", &x.id.repr])))?;
        let find = |package| self.library_of(package).cloned().context("Cargo built no library");
        libraries.iter().map(find).collect()
    }

    /// The libraries in `crates`.
    pub fn libraries(&self) -> impl Iterator<Item = (&Package, &Target)> {
        let members = self.members.packages.iter().filter(|package| {
            package.manifest_path.starts_with(self.workspace.crates())
                && !package.targets.iter().any(Target::is_bin)
        });
        let is_plain = |target: &&Target| is_library(target) && !target.is_proc_macro();
        members.filter_map(move |package| Some((package, package.targets.iter().find(is_plain)?)))
    }

    pub fn library_of(&self, package: &Package) -> Option<&Artifact> {
        self.best(|artifact| artifact.package_id == package.id)
    }

    /// A dependency that is off, or for another platform, was not built.
    pub fn resolve(&self, dependency: &Dependency) -> Option<&Artifact> {
        self.best(|artifact| {
            let (name, version) = name_and_version(&artifact.package_id.repr);
            let is_there = |folder| artifact.manifest_path.parent() == Some(folder);
            match dependency.path.as_deref() {
                Some(folder) => is_there(folder),
                None => name == dependency.name && accepts(&dependency.req, version),
            }
        })
    }

    pub fn package(&self, artifact: &Artifact) -> Result<Package> {
        let find = |all: &Metadata| {
            all.packages.iter().find(|x| x.manifest_path == artifact.manifest_path).cloned()
        };
        let is_vendored =
            artifact.manifest_path.starts_with(&self.members.workspace_root) && !is_local(artifact);
        let found = match find(&self.members) {
            Some(member) => Some(member),
            None if is_vendored => self.describe_copy(artifact)?,
            None => find(&metadata(self.workspace, artifact.manifest_path.as_ref())?),
        };
        found.with_context(|| format!("Cargo does not describe {}", artifact.manifest_path))
    }

    /// The crate as Cargo built it, with what its build script set.
    pub fn built_crate(&self, package: &Package, artifact: &Artifact) -> Result<Crate> {
        let mut krate = new_crate(package, &artifact.target, &artifact.features)?;
        krate.package = artifact.package_id.clone();
        for script in self.scripts.iter().filter(|script| script.package_id == krate.package) {
            krate.options.extend(script.cfgs.iter().cloned());
            krate.environment.extend(script.env.iter().cloned());
            krate.environment.insert("OUT_DIR".into(), script.out_dir.to_string());
        }
        if !is_local(artifact) {
            krate.notice = Some(licence::notice(package)?);
        }
        Ok(krate)
    }

    /// Cargo's build of a crate that the judge has too.
    pub fn provided(&self, artifact: &Artifact, judges: &Provided) -> Result<Linked> {
        let (package, mut linked) = (self.package(artifact)?, linked(artifact));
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

    /// Cargo describes no package that is inside a workspace without being a member.
    fn describe_copy(&self, artifact: &Artifact) -> Result<Option<Package>> {
        let (folder, copy) = (artifact.manifest_path.with_file_name(""), Scratch::new()?);
        for entry in walkdir::WalkDir::new(&folder).min_depth(1) {
            let entry = entry?;
            let path = copy.join(entry.path().strip_prefix(&folder)?);
            match entry.file_type().is_dir() {
                true => fs_err::create_dir(path)?,
                false => _ = fs_err::copy(entry.path(), path)?,
            }
        }
        let mut found = metadata(self.workspace, &copy.join("Cargo.toml"))?.packages.pop();
        found.iter_mut().for_each(|x| x.manifest_path = artifact.manifest_path.clone());
        Ok(found)
    }

    /// A crate that a proc macro or a build script uses is built again for them, unoptimised.
    fn best(&self, is_wanted: impl Fn(&Artifact) -> bool) -> Option<&Artifact> {
        let found = self.artifacts.iter().filter(|x| is_library(&x.target) && is_wanted(x));
        found.max_by_key(|artifact| (artifact.profile.opt_level != "0", &artifact.package_id))
    }

    fn cargo(&self, verb: &str) -> Command {
        let mut cargo = self.workspace.cargo();
        cargo.args([
            verb,
            "--quiet",
            "--profile=judge",
            "--message-format=json-render-diagnostics",
        ]);
        cargo
    }

    fn build(&mut self, cargo: &mut Command) -> Result<()> {
        let output = self.workspace.build_libraries(cargo)?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "a library does not compile\n{}", messages.trim_end());
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => self.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => self.scripts.push(script),
                _ => {}
            }
        }
        Ok(())
    }
}

pub fn new_crate(package: &Package, target: &Target, features: &[String]) -> Result<Crate> {
    let name = target.name.replace('-', "_");
    let folder = package.manifest_path.with_file_name("");
    Ok(Crate {
        package: package.id.clone(),
        module: name.clone(),
        name,
        file: target.src_path.clone().into(),
        edition: target.edition.as_str().parse()?,
        is_solution: target.is_bin(),
        is_edition_neutral: package.metadata["bundle"]["edition-neutral"] == true,
        options: features.iter().map(|feature| format!("feature=\"{feature}\"")).collect(),
        environment: [("CARGO_MANIFEST_DIR".into(), folder.into())].into(),
        externs: BTreeMap::new(),
        notice: None,
        root: 0,
    })
}

pub fn linked(artifact: &Artifact) -> Linked {
    let rlib = artifact.filenames.iter().find(|file| file.extension() == Some("rlib"));
    let file = rlib.or(artifact.filenames.first()).cloned().unwrap_or_default();
    Linked { name: artifact.target.name.replace('-', "_"), file: file.into(), warnings: Vec::new() }
}

/// The default features and these, with all that they turn on.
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

fn is_local(artifact: &Artifact) -> bool {
    artifact.package_id.repr.starts_with("path+")
}

fn is_library(target: &Target) -> bool {
    target.is_lib() || target.is_rlib() || target.is_proc_macro()
}

/// `*` is what a dependency from Git asks for, and takes a pre-release too.
fn accepts(requirement: &VersionReq, version: &str) -> bool {
    *requirement == VersionReq::STAR
        || Version::parse(version).is_ok_and(|x| requirement.matches(&x))
}

/// A package's ID ends in `#name@version`, or in `/name#version`.
fn name_and_version(id: &str) -> (&str, &str) {
    let (source, fragment) = id.rsplit_once('#').unwrap_or_default();
    let folder = source.split('?').next().and_then(|path| path.rsplit('/').next());
    fragment.split_once('@').unwrap_or((folder.unwrap_or_default(), fragment))
}

fn metadata(workspace: &Workspace, manifest: &Path) -> Result<Metadata> {
    let arguments = ["metadata", "--format-version=1", "--no-deps", "--manifest-path"];
    let manifest = manifest.to_str().context("Cargo needs paths in UTF-8")?;
    Ok(serde_json::from_slice(&workspace.ask_cargo(&[&arguments[..], &[manifest]].concat())?)?)
}
