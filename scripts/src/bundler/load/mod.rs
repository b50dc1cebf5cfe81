//! Reading the crates that the code mentions into a `Program`.

mod cfg;
mod files;
mod items;
mod licence;
mod names;
mod packages;
mod positions;

pub use cfg::Conditions;
pub use packages::Packages;

use super::rustc::Rustc;
use super::source::{Built, Crate, Extern, Macros, Program, Token, Tokens};
use anyhow::Result;
use cargo_metadata::{DependencyKind, Package, Target};
use judge_tests::build::Artifact;
use std::collections::{BTreeMap, HashSet};

/// The libraries' tokens start at a multiple of this index. An edit to the solution then seldom
/// moves them, so their cached surveys still hold.
const ROOM_FOR_A_SOLUTION: usize = 1 << 14;

pub struct Loader<'a> {
    pub packages: &'a Packages<'a>,
    pub rustc: &'a Rustc<'a>,
    /// The libraries that cannot be inlined, by package ID, each with the reason.
    pub unusable: BTreeMap<String, String>,
}

impl<'a> Loader<'a> {
    /// Reads these crates and, one after another, each dependency that they mention.
    pub fn load(&self, roots: &'a [Artifact]) -> Result<Program> {
        let mut artifacts: Vec<&Artifact> = roots.iter().collect();
        let mut crates = Vec::new();
        while let Some(&artifact) = artifacts.get(crates.len()) {
            let package = self.packages.package(artifact)?;
            let mut krate = self.packages.built_crate(&package, artifact)?;
            let tokens = self.read(&krate)?;
            krate.externs = self.externs(&package, krate.is_solution, &tokens, &mut artifacts)?;
            crates.push((krate, tokens));
        }
        self.join(crates)
    }

    /// Reads one library with its default features and no dependencies, without building it.
    pub fn load_alone(&self, package: &Package, target: &Target) -> Result<Program> {
        let (file, edition) = (target.src_path.as_ref(), target.edition.as_str());
        let features = packages::features(package, &[]);
        let krate = packages::new_crate(package, &target.name, file, edition, &features)?;
        let tokens = self.read(&krate)?;
        self.join(vec![(krate, tokens)])
    }

    fn read(&self, krate: &Crate) -> Result<Tokens> {
        let conditions = Conditions::of(krate, self.rustc);
        let mut tokens = krate.blame(files::read(krate, &conditions))?;
        conditions.mark(&mut tokens);
        Ok(tokens)
    }

    /// Finds the dependencies that the tokens mention, and adds those to inline to `artifacts`.
    fn externs(
        &self,
        package: &Package,
        is_solution: bool,
        tokens: &Tokens,
        artifacts: &mut Vec<&'a Artifact>,
    ) -> Result<BTreeMap<String, Extern>> {
        let built = tokens.iter().filter(|token| token.built != Built::Never);
        let words: HashSet<&str> = built.map(|token| &*token.text).collect();
        let mut externs = BTreeMap::new();
        // A solution may keep part of its code in its own `src/lib.rs`.
        if let Some(own) = self.packages.library_of(package).filter(|_| is_solution)
            && words.contains(&*packages::code_name(own))
        {
            externs.insert(packages::code_name(own), self.inline(own, artifacts));
        }
        for dependency in package.dependencies.iter().filter(|x| x.kind == DependencyKind::Normal) {
            let artifact = self.packages.resolve(dependency);
            let name = dependency.rename.as_ref().or(artifact.map(|x| &x.target.name));
            let name = name.unwrap_or(&dependency.name).replace('-', "_");
            if !words.contains(&*name) {
                continue;
            }
            let found = match (artifact, self.rustc.judge.crates.get(&dependency.name)) {
                (Some(built), Some(theirs)) => {
                    Extern::Provided(self.packages.provided(built, theirs)?)
                }
                (Some(built), None) => self.inline(built, artifacts),
                (None, _) => {
                    let Some(target) = &dependency.target else { continue };
                    Extern::Unusable(
                        None,
                        format!("cannot inline `{name}`: Cargo builds it only for {target}"),
                    )
                }
            };
            externs.insert(name, found);
        }
        Ok(externs)
    }

    /// Adds a dependency to the `artifacts` that are to be read, unless it cannot be inlined.
    fn inline(&self, artifact: &'a Artifact, artifacts: &mut Vec<&'a Artifact>) -> Extern {
        let linked = self.packages.linked(artifact);
        let reason = artifact.target.is("proc-macro").then(|| {
            format!(
                "cannot inline `{}`: it is a proc macro, which one file cannot hold",
                linked.name
            )
        });
        if let Some(reason) = reason.or(self.unusable.get(&artifact.package_id).cloned()) {
            return Extern::Unusable(Some(linked), reason);
        }
        let known = artifacts.iter().position(|other| std::ptr::eq(*other, artifact));
        Extern::Inlined(known.unwrap_or_else(|| {
            artifacts.push(artifact);
            artifacts.len() - 1
        }))
    }

    /// Puts the tokens of all the crates in one list, and divides that into items.
    fn join(&self, loaded: Vec<(Crate, Tokens)>) -> Result<Program> {
        let (mut crates, mut ranges, mut list) = (Vec::new(), Vec::new(), Vec::new());
        for (krate, tokens) in loaded {
            ranges.push(list.len()..list.len() + tokens.len());
            list.extend(tokens.into_list());
            if krate.is_solution {
                let filler = Token { built: Built::Never, ..Token::new("", &list[0].file) };
                list.resize(list.len().next_multiple_of(ROOM_FOR_A_SOLUTION), filler);
            }
            crates.push(krate);
        }
        let (mut tokens, mut items) = (Tokens::new(list), Vec::new());
        for (index, (krate, range)) in crates.iter_mut().zip(ranges).enumerate() {
            krate.root = items.len();
            let conditions = Conditions::of(krate, self.rustc);
            krate.blame(items::add(
                &mut items,
                &mut tokens,
                range,
                (index, &krate.name),
                &conditions,
            ))?;
        }
        let macros = Macros::find(&tokens);
        cfg::mark_arguments(&mut tokens, &macros);
        let mut program = Program { crates, tokens, items, macros };
        names::add_aliases(&mut program);
        names::name_modules(&mut program);
        positions::settle(&mut program, self.rustc, &self.packages.workspace.root);
        Ok(program)
    }
}
