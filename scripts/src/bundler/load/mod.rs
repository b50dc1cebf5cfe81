//! The first step: reading the crates that the code mentions into a `Program`.

mod cfg;
mod files;
mod items;
mod lexer;
mod licence;
mod packages;
mod positions;

pub use cfg::{Built, Conditions};
pub use packages::Packages;

use super::macros::Macros;
use super::program::{Crate, Extern, Program};
use super::rustc::Rustc;
use super::tokens::{Token, Tokens};
use anyhow::{Context, Result};
use cargo_metadata::{Artifact, DependencyKind, Package, PackageId, Target};
use std::collections::{BTreeMap, HashSet};
use std::fmt;

/// The libraries start at a multiple of this, so that their surveys outlast edits to the solution.
const ROOM_FOR_A_SOLUTION: usize = 1 << 14;

/// Marks an error as one library's. That matters only if the bundle needs the library.
#[derive(Debug)]
pub struct InLibrary(pub PackageId, pub String);

impl fmt::Display for InLibrary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cannot inline `{}`", self.1)
    }
}

impl Crate {
    pub fn blame<T>(&self, result: Result<T>) -> Result<T> {
        match self.is_solution {
            true => result,
            false => result.with_context(|| InLibrary(self.package.clone(), self.name.clone())),
        }
    }

    pub fn conditions<'a>(&'a self, rustc: &'a Rustc) -> Conditions<'a> {
        Conditions { cargo: &self.options, host: &rustc.cfgs, is_users_own: self.notice.is_none() }
    }
}

pub struct Loader<'a> {
    pub packages: &'a Packages<'a>,
    pub rustc: &'a Rustc<'a>,
    /// The libraries that have failed, and how.
    pub unusable: BTreeMap<PackageId, String>,
}

impl<'a> Loader<'a> {
    pub fn load(&self, roots: &'a [Artifact]) -> Result<Program> {
        let mut artifacts: Vec<&Artifact> = roots.iter().collect();
        let mut crates = Vec::new();
        while let Some(&artifact) = artifacts.get(crates.len()) {
            let package = self.packages.package(artifact)?;
            let mut krate = self.packages.built_crate(&package, artifact)?;
            let tokens = self.read(&krate)?;
            krate.externs = self.externs(&package, krate.is_solution, &tokens, &mut artifacts)?;
            add_aliases(&mut krate, crates.len(), &tokens);
            crates.push((krate, tokens));
        }
        self.join(crates)
    }

    /// One library with its default features, which takes no build.
    pub fn load_alone(&self, package: &Package, target: &Target) -> Result<Program> {
        let krate = packages::new_crate(package, target, &packages::features(package, &[]))?;
        let tokens = self.read(&krate)?;
        self.join(vec![(krate, tokens)])
    }

    fn read(&self, krate: &Crate) -> Result<Tokens> {
        let conditions = krate.conditions(self.rustc);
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
        if let Some(own) = self.packages.library_of(package).filter(|_| is_solution)
            && words.contains(&*packages::linked(own).name)
        {
            externs.insert(packages::linked(own).name, self.inline(own, artifacts));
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
                        format!("cannot inline `{name}`: it is only for {target}"),
                    )
                }
            };
            externs.insert(name, found);
        }
        Ok(externs)
    }

    fn inline(&self, artifact: &'a Artifact, artifacts: &mut Vec<&'a Artifact>) -> Extern {
        let linked = packages::linked(artifact);
        let is_macro = artifact.target.is_proc_macro();
        let reason =
            is_macro.then(|| format!("cannot inline `{}`: it is a proc macro", linked.name));
        if let Some(reason) = reason.or(self.unusable.get(&artifact.package_id).cloned()) {
            return Extern::Unusable(Some(linked), reason);
        }
        let known = artifacts.iter().position(|other| *other == artifact);
        Extern::Inlined(known.unwrap_or_else(|| {
            artifacts.push(artifact);
            artifacts.len() - 1
        }))
    }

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
            let conditions = krate.conditions(self.rustc);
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
        name_modules(&mut program);
        positions::settle(&mut program, self.rustc, &self.packages.workspace.root);
        Ok(program)
    }
}

/// `extern crate a as b` makes `b` a name in all of a crate's modules. An exported macro may use
/// the name that its callers have for its crate.
fn add_aliases(krate: &mut Crate, index: usize, tokens: &Tokens) {
    let names_itself = |at: usize| {
        tokens[at].is_head && tokens.starts(at, &[&krate.name, "::"]) && tokens.is_in_definition(at)
    };
    if !krate.is_solution && (0..tokens.len()).any(names_itself) {
        krate.externs.entry(krate.name.clone()).or_insert(Extern::Inlined(index));
    }
    for at in (0..tokens.len()).filter(|&at| tokens.follows(at, &["extern", "crate"])) {
        let own = match tokens.text(at) {
            "self" => Some(Extern::Inlined(index)),
            "std" | "core" | "alloc" => Some(Extern::Std),
            _ => None,
        };
        if let Some(target) = own.or(krate.externs.get(tokens.text(at)).cloned())
            && tokens.next(at) == "as"
        {
            krate.externs.insert(tokens.text(at + 2).into(), target);
        }
    }
}

/// A library's module has the crate's name, unless the solution has another use for that.
fn name_modules(program: &mut Program) {
    let tokens = &program.tokens;
    let solution = program.solution().map(|solution| program.tokens_of(solution));
    for index in 0..program.crates.len() {
        let clashes = |at: usize| match program.extern_at(at) {
            Some(&Extern::Inlined(found)) if found == index && tokens.next(at) == "::" => {
                tokens.own_import(at).is_some()
            }
            Some(_) => !program.is_crate_argument(at),
            None if tokens.next(at) == "::" => {
                tokens[at].is_head || tokens.own_import(at).is_some()
            }
            None => tokens[at].is_import || tokens.declares_type(at),
        };
        let is_taken = |name: &str| {
            program.crates[..index].iter().any(|other| !other.is_solution && other.module == name)
                || solution
                    .clone()
                    .unwrap_or_default()
                    .any(|at| tokens.text(at) == name && clashes(at))
        };
        let mut name = program.crates[index].name.clone();
        while is_taken(&name) {
            name += "_crate";
        }
        program.crates[index].module = name;
    }
}
