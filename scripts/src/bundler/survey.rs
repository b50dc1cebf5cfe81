//! The second step: compiling each crate by itself, as Cargo does, to learn what uses what and
//! what can run.
//!
//! Every item of a library is marked as deprecated, so each warning is one use, with its names
//! and methods resolved by rustc.

use super::closure;
use super::draft::Draft;
use super::editions::{self, Fix};
use super::ir::Code;
use super::program::{Crate, Extern, ItemKind, Program};
use super::rustc::{self, Diagnostic, ROOT, Rustc};
use anyhow::{Result, bail};
use judge_tests::run::Scratch;
use judge_tests::text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const FINDINGS: &str = "findings.json";
/// How long a survey is kept once a later one of its library has been made.
const KEPT_FOR: Duration = Duration::from_secs(3600);

pub struct Survey {
    pub uses: Vec<Use>,
    pub fixes: Vec<Fix>,
    pub code: Code,
}

#[derive(Serialize, Deserialize)]
pub struct Use {
    pub at: usize,
    /// The first token of what is used or, if a macro made that, of the item around the call.
    pub mark: usize,
    /// As `module::Type::method`.
    pub path: String,
}

pub struct Surveyor<'a> {
    pub program: &'a Program,
    pub rustc: &'a Rustc<'a>,
    /// The bundle's.
    pub edition: u16,
    /// Where the surveys of libraries are kept, each under a digest of all that went into it.
    pub cache: PathBuf,
}

impl Surveyor<'_> {
    /// Surveys the first `roots` crates, and those that they use.
    pub fn survey(&self, roots: usize) -> Result<Survey> {
        fs::create_dir_all(&self.cache)?;
        let (scratch, mut folders) = (Scratch::new()?, BTreeMap::new());
        for root in 0..roots {
            self.survey_crate(root, &scratch, &mut folders)?;
        }
        let (mut uses, mut fixes, mut modules) = (Vec::new(), Vec::new(), Vec::new());
        for (&index, folder) in &folders {
            let found: (Vec<Use>, Vec<Fix>) =
                serde_json::from_slice(&fs::read(folder.join(FINDINGS))?)?;
            uses.extend(found.0);
            fixes.extend(found.1);
            let name = crate_name(&self.program.crates[index]);
            modules.push(fs::read_to_string(folder.join(format!("{name}.ll")))?);
        }
        Ok(Survey { uses, fixes, code: Code::read(&modules, self.program.solution().is_some()) })
    }

    fn survey_crate(
        &self,
        index: usize,
        scratch: &Path,
        folders: &mut BTreeMap<usize, PathBuf>,
    ) -> Result<()> {
        if folders.contains_key(&index) {
            return Ok(());
        }
        let krate = &self.program.crates[index];
        let mut command = self.command(krate);
        for (name, found) in &krate.externs {
            if let &Extern::Inlined(other) = found
                && other != index
            {
                self.survey_crate(other, scratch, folders)?;
                let file = format!("lib{}.rmeta", self.program.crates[other].module);
                command.args(rustc::link_flags(name, &folders[&other].join(file)));
            }
        }
        command
            .args(krate.linked().flat_map(|(name, linked)| rustc::link_flags(name, &linked.file)));
        // rustc has to find the dependencies' dependencies too.
        let crates = &self.program.crates;
        for other in closure([index], |x| crates[x].inlined()).into_iter().skip(1) {
            let linked = crates[other].linked().filter_map(|(_, linked)| linked.file.parent());
            let found = linked.chain([&*folders[&other]]);
            command.args(found.map(|folder| rustc::joined("-Ldependency=", folder)));
        }
        let source = self.marked(krate);
        let folder = match krate.is_solution {
            true => self.compile(krate, &mut command, &source, scratch).map(|()| scratch.into()),
            false => krate.blame(self.compile_once(krate, &mut command, &source)),
        };
        folders.insert(index, folder?);
        Ok(())
    }

    fn command(&self, krate: &Crate) -> Command {
        let (mut command, tokens) = (self.rustc.command(), &self.program.tokens);
        command.args(["--cap-lints=allow", "--force-warn=deprecated"]);
        command.args(["--crate-name", crate_name(krate), "-Cmetadata=survey"]);
        let edition = krate.edition_within(self.edition);
        command.arg(format!("--edition={edition}"));
        match krate.is_solution {
            true => command.arg("--emit=llvm-ir"),
            false => command
                .args(["--crate-type=rlib", "--emit=metadata,llvm-ir"])
                .args(editions::flags(edition, self.edition)),
        };
        command.args(krate.options.iter().flat_map(|option| ["--cfg", option]));
        // Code that reads a variable which the judge lacks is refused if it is kept, and only then.
        for at in self.program.tokens_of(krate) {
            let name = || tokens[at + 3].string().filter(|name| !name.contains(['=', '\0']));
            match tokens.call(at).map(|_| tokens.text(at)) {
                Some("env") => command.envs(name().map(|name| (name, "0"))),
                Some("option_env") => command.env_remove(name().unwrap_or("_".into())),
                _ => continue,
            };
        }
        command.envs(&krate.environment).envs(&self.rustc.judge.environment);
        command
    }

    fn marked(&self, krate: &Crate) -> String {
        let range = self.program.tokens_of(krate);
        let mut draft = Draft::new(&self.program.tokens, |at| range.contains(&at));
        for item in &self.program.items {
            let at = item.tokens.start;
            let takes_a_mark = match item.kind {
                ItemKind::Call => false,
                ItemKind::Import | ItemKind::List => {
                    item.parent.is_some_and(|x| self.program.items[x].kind == ItemKind::Module)
                }
                _ => true,
            };
            if takes_a_mark && !krate.is_solution && range.contains(&at) {
                // At the end of the line before, a mark moves no code.
                match item.parent {
                    Some(_) => draft.append(at - 1, &format!(" #[deprecated = \"@{at}\"]")),
                    None => draft.append(at, &format!("#![deprecated = \"@{at}\"]")),
                }
            }
        }
        draft.spread(range, 0)
    }

    fn compile(
        &self,
        krate: &Crate,
        rustc: &mut Command,
        source: &str,
        folder: &Path,
    ) -> Result<()> {
        let diagnostics = rustc::compile(rustc, source, folder)?;
        if let Some(errors) = rustc::show_errors(&diagnostics, &self.program.tokens) {
            bail!("`{}` does not compile in the judge's build\n{errors}", krate.name);
        }
        let uses: Vec<_> = diagnostics.iter().filter_map(read_use).collect();
        let fixes = editions::fixes(&diagnostics, &self.program.tokens);
        Ok(fs::write(folder.join(FINDINGS), serde_json::to_vec(&(uses, fixes))?)?)
    }

    fn compile_once(&self, krate: &Crate, rustc: &mut Command, source: &str) -> Result<PathBuf> {
        let mut inputs = format!("{}{rustc:?}{source}", self.rustc.version);
        for (_, linked) in krate.linked() {
            inputs += &format!("{:?}", fs::metadata(&linked.file)?.modified()?);
        }
        let prefix = format!("{}-", krate.module);
        let folder = self.cache.join(format!("{prefix}{:.16}", text::sha256(inputs.as_bytes())?));
        if folder.is_dir() {
            return Ok(folder);
        }
        for entry in self.cache.read_dir()?.flatten() {
            let age =
                entry.metadata().and_then(|x| x.modified()).ok().and_then(|x| x.elapsed().ok());
            if entry.file_name().to_string_lossy().starts_with(&prefix) && age > Some(KEPT_FOR) {
                // Another run may be removing it too.
                _ = fs::remove_dir_all(entry.path());
            }
        }
        let unfinished = tempfile::Builder::new().prefix(&prefix).tempdir_in(&self.cache)?;
        self.compile(krate, rustc, source, unfinished.path())?;
        match fs::rename(&unfinished, &folder) {
            Err(error) if !folder.is_dir() => Err(error.into()),
            _ => Ok(folder),
        }
    }
}

impl Crate {
    /// The edition whose meaning the crate must have in a bundle of this edition.
    pub fn edition_within(&self, bundle: u16) -> u16 {
        if self.is_edition_neutral { bundle.max(self.edition) } else { self.edition }
    }
}

/// With these names, a function's path is the same here as in the bundle, but for `ROOT`.
fn crate_name(krate: &Crate) -> &str {
    if krate.is_solution { ROOT } else { &krate.module }
}

/// Reads ``use of deprecated method `path`: @mark``.
fn read_use(diagnostic: &Diagnostic) -> Option<Use> {
    let (start, mark) = diagnostic.message.rsplit_once("`: @")?;
    let path = start.split_once('`')?.1.into();
    Some(Use { at: diagnostic.call_site()?, mark: mark.parse().ok()?, path })
}
