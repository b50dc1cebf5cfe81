//! The crates to inline and their features, from `cargo metadata`.

use anyhow::{Context, Result, bail, ensure};
use judge_tests::{Workspace, text};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub struct Crate {
    /// As Rust code spells it.
    pub name: String,
    pub root: PathBuf,
    pub edition: u16,
    pub is_solution: bool,
    /// Whether it is the user's own, as opposed to one from a registry or Git.
    pub is_local: bool,
    pub is_edition_neutral: bool,
    pub features: BTreeSet<String>,
    /// The index of the crate that each name stands for in this one.
    pub externs: BTreeMap<String, usize>,
    /// Who wrote it and on what terms, if it is not local.
    pub notice: String,
}

#[derive(Deserialize)]
pub struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    version: String,
    authors: Vec<String>,
    license: Option<String>,
    source: Option<String>,
    manifest_path: PathBuf,
    metadata: Value,
    targets: Vec<Target>,
    features: BTreeMap<String, Vec<String>>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    edition: String,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
    kind: Option<String>,
    target: Option<String>,
    optional: bool,
    uses_default_features: bool,
    features: Vec<String>,
}

#[derive(Deserialize)]
struct Resolve {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
}

/// A package that is being built.
struct Active<'a> {
    package: &'a Package,
    features: BTreeSet<String>,
    externs: BTreeMap<String, usize>,
}

impl Metadata {
    pub fn read(workspace: &Workspace) -> Result<Metadata> {
        let mut cargo = workspace.cargo();
        let output = cargo.args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
        let output = output.stderr(std::process::Stdio::inherit()).output()?;
        ensure!(output.status.success(), "`cargo metadata` failed");
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// The problem's binary first, then what it depends on.
    pub fn solution(&self, name: &str) -> Result<Vec<Crate>> {
        let package = self.packages.iter().find(|x| x.name == name && x.source.is_none());
        let package = package.with_context(|| format!("`{name}` is not a workspace member"))?;
        let active = self.activate([package])?;
        let binary = package.targets.iter().find(|x| x.name == name && x.kind == ["bin"]);
        let mut crates = vec![active[0].to_crate(binary.context("the problem has no binary")?)?];
        for library in &active[1..] {
            crates.push(library.to_crate(library.package.library()?)?);
        }
        if let Ok(target) = package.library() {
            let (library, index) = (active[0].to_crate(target)?, crates.len());
            crates[0].externs.insert(library.name.clone(), index);
            crates.push(library);
        }
        Ok(crates)
    }

    /// The libraries in `crates`, then what they depend on.
    pub fn libraries(&self, workspace: &Workspace) -> Result<Vec<Crate>> {
        let is_library = |package: &&Package| {
            package.manifest_path.starts_with(workspace.crates())
                && !package.has("bin")
                && self
                    .activate([*package])
                    .is_ok_and(|all| all.iter().all(|x| x.package.check().is_ok()))
        };
        let active = self.activate(self.packages.iter().filter(is_library))?;
        active.iter().map(|library| library.to_crate(library.package.library()?)).collect()
    }

    /// Cargo reports the features of the whole workspace taken together, but builds one problem
    /// with only its own. So they are worked out again from the manifests.
    fn activate<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Package>,
    ) -> Result<Vec<Active<'a>>> {
        let mut active = Vec::new();
        for package in roots {
            self.enable(&mut active, package, vec!["default"])?;
        }
        Ok(active)
    }

    fn enable<'a>(
        &'a self,
        active: &mut Vec<Active<'a>>,
        package: &'a Package,
        mut asked: Vec<&'a str>,
    ) -> Result<usize> {
        let known = active.iter().position(|other| other.package.id == package.id);
        let index = known.unwrap_or_else(|| {
            active.push(Active { package, features: BTreeSet::new(), externs: BTreeMap::new() });
            active.len() - 1
        });
        let features = &mut active[index].features;
        let before = features.len();
        while let Some(value) = asked.pop() {
            // `dependency/feature` also turns on the feature named after the dependency.
            let name = value.split('/').next().unwrap_or(value);
            if let Some(values) = package.features.get(name)
                && features.insert(name.into())
            {
                asked.extend(values.iter().map(String::as_str));
            }
        }
        if known.is_some() && features.len() == before {
            return Ok(index);
        }
        let values: Vec<&str> =
            features.iter().flat_map(|x| &package.features[x]).map(|x| &**x).collect();
        for dependency in package.dependencies.iter().filter(|dependency| dependency.kind.is_none())
        {
            let key = dependency.rename.as_ref().unwrap_or(&dependency.name);
            let after =
                |mark| values.iter().filter_map(move |x| x.strip_prefix(&format!("{key}{mark}")));
            let is_on = values.contains(&&*format!("dep:{key}")) || after("/").next().is_some();
            if dependency.optional && !is_on {
                continue;
            }
            if let Some(target) = &dependency.target {
                bail!("cannot inline `{key}`: `{}` uses it only for {target}", package.name);
            }
            let mut asked: Vec<&str> = after("/").chain(after("?/")).collect();
            asked.extend(dependency.features.iter().map(String::as_str));
            asked.extend(dependency.uses_default_features.then_some("default"));
            let (name, other) = self.find(package, dependency)?;
            let other = self.enable(active, other, asked)?;
            active[index].externs.insert(name.into(), other);
        }
        Ok(index)
    }

    /// The name that a dependency has in code, and its package.
    fn find(&self, package: &Package, dependency: &Dependency) -> Result<(&str, &Package)> {
        let nodes = self.resolve.nodes.iter().filter(|node| node.id == package.id);
        let found = nodes.flat_map(|node| &node.deps).find_map(|edge| {
            let other =
                self.packages.iter().find(|x| x.id == edge.pkg && x.name == dependency.name)?;
            let name = dependency.rename.as_ref().or(other.library().ok().map(|x| &x.name))?;
            (edge.name == name.replace('-', "_")).then_some((&*edge.name, other))
        });
        found.with_context(|| format!("cannot inline `{}`: it is not a library", dependency.name))
    }
}

impl Package {
    fn has(&self, kind: &str) -> bool {
        self.targets.iter().any(|target| target.kind == [kind])
    }

    fn library(&self) -> Result<&Target> {
        let is_library = |kind: &String| ["lib", "rlib", "proc-macro"].contains(&&**kind);
        let target = self.targets.iter().find(|target| target.kind.iter().any(is_library));
        target.with_context(|| format!("cannot inline `{}`: it is not a library", self.name))
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.has("proc-macro"), "cannot inline `{}`: it is a proc macro", self.name);
        ensure!(!self.has("custom-build"), "cannot inline `{}`: it has a build script", self.name);
        Ok(())
    }

    /// Of a choice of licences this takes MIT, which is the shortest.
    fn notice(&self) -> Result<String> {
        let terms = self.license.as_deref().unwrap_or("no stated licence");
        let mut notice = format!("{} {}, {terms}", self.name, self.version);
        if !self.authors.is_empty() {
            let names: Vec<_> = self.authors.iter().filter_map(|x| x.split(" <").next()).collect();
            notice += &format!(", by {}", names.join(", "));
        }
        let files = ["LICENSE-MIT", "LICENSE", "LICENSE.md", "LICENSE.txt", "COPYING"];
        let mut files = files.iter().map(|name| self.manifest_path.with_file_name(name));
        if let Some(file) = files.find(|file| file.is_file()) {
            notice += &format!("\n{}", text::read(&file)?);
        }
        Ok(notice)
    }
}

impl Active<'_> {
    fn to_crate(&self, target: &Target) -> Result<Crate> {
        let Active { package, features, externs } = self;
        package.check()?;
        let is_local = package.source.is_none();
        Ok(Crate {
            name: target.name.replace('-', "_"),
            root: target.src_path.clone(),
            edition: target.edition.parse()?,
            is_solution: target.kind == ["bin"],
            is_local,
            is_edition_neutral: package.metadata["bundle"]["edition-neutral"] == true,
            features: features.clone(),
            externs: externs.clone(),
            notice: if is_local { String::new() } else { package.notice()? },
        })
    }
}
