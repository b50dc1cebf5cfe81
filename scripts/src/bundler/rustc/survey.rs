//! The survey: compiling each crate by itself, as Cargo does, to learn what uses what and what can
//! run.
//!
//! Every item of a library is first marked `#[deprecated = "@N"]`, where N is its first token. Each
//! warning is then one use of an item, with its names and methods resolved by rustc.

use super::diagnostics::{CompileError, call_site, show_errors};
use super::editions::{self, Fix};
use super::{Code, ROOT, Rustc, StdNames};
use crate::bundler::source::{Crate, Draft, Extern, ItemKind, Linked, Program, Tokens, reachable};
use anyhow::{Context, Result, ensure};
use judge_tests::build::Diagnostic;
use judge_tests::run::Scratch;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The file in which a crate's uses and fixes are kept, beside its IR.
const FINDINGS: &str = "findings.json";

pub struct Survey {
    pub uses: Vec<Use>,
    /// The edits that carry the libraries into the bundle's edition.
    pub fixes: Vec<Fix>,
    /// What the crates compile to, which is what the bundle must compile to.
    pub code: Code,
    pub std_names: StdNames,
}

/// One place where code uses an item of a library.
#[derive(Serialize, Deserialize)]
pub struct Use {
    pub at: usize,
    /// The first token of the item that is used. An item that a macro made has no mark of its own,
    /// so this is then the first token of the module or `impl` around the macro's call.
    pub mark: usize,
    /// The path of what is used, as `module::Type::method`.
    pub path: String,
}

impl Survey {
    /// Surveys the first `roots` crates and those that they use, for a bundle of this edition. The
    /// results for libraries are kept in `cache`.
    pub fn make(
        program: &Program,
        roots: usize,
        edition: u16,
        rustc: &Rustc,
        cache: &Path,
    ) -> Result<Survey> {
        let (std_names, scratch) = (StdNames::learn(rustc, cache)?, Scratch::new()?);
        let folders = BTreeMap::new();
        let mut surveyor = Surveyor { program, rustc, edition, cache, scratch: &scratch, folders };
        (0..roots).try_for_each(|root| surveyor.survey(root))?;
        let (mut uses, mut fixes, mut modules) = (Vec::new(), Vec::new(), Vec::new());
        for (&index, folder) in &surveyor.folders {
            let found: (Vec<Use>, Vec<Fix>) =
                serde_json::from_slice(&fs::read(folder.join(FINDINGS))?)?;
            uses.extend(found.0);
            fixes.extend(found.1);
            let name = crate_name(&program.crates[index]);
            modules.push(fs::read_to_string(folder.join(format!("{name}.ll")))?);
        }
        let names: Vec<_> = program.crates.iter().map(crate_name).collect();
        let code = Code::read(&modules, &program.tokens, &names, program.solution().is_some());
        Ok(Survey { uses, fixes, code, std_names })
    }
}

struct Surveyor<'a> {
    program: &'a Program,
    rustc: &'a Rustc<'a>,
    /// The bundle's edition.
    edition: u16,
    cache: &'a Path,
    /// Where the solution is compiled. It changes too often to be worth caching.
    scratch: &'a Path,
    /// For each crate that has been surveyed, the folder with its results.
    folders: BTreeMap<usize, PathBuf>,
}

impl Surveyor<'_> {
    /// Surveys a crate's dependencies, and then the crate.
    fn survey(&mut self, index: usize) -> Result<()> {
        let (crates, krate) = (&self.program.crates, &self.program.crates[index]);
        if self.folders.contains_key(&index) {
            return Ok(());
        }
        krate.inlined().try_for_each(|other| self.survey(other))?;

        let dependencies = reachable([index], |other| crates[other].inlined());
        let linked = dependencies.iter().flat_map(|&other| crates[other].linked());
        let mut folders: BTreeSet<_> = linked.flat_map(|(_, x)| x.folders.clone()).collect();
        folders.extend(dependencies[1..].iter().map(|other| self.folders[other].clone()));
        let mut flags: BTreeSet<_> = krate.linked().flat_map(|(name, x)| x.flags(name)).collect();
        for (name, found) in &krate.externs {
            if let &Extern::Inlined(other) = found {
                let file = self.folders[&other].join(format!("lib{}.rmeta", crates[other].module));
                let (files, folders) = (vec![file], folders.clone());
                flags.extend(Linked { files, folders, ..Linked::default() }.flags(name));
            }
        }
        let (mut command, source) = (self.command(krate), self.marked(krate));
        command.args(flags);

        let folder = if krate.is_solution {
            self.compile(krate, &mut command, &source, self.scratch)?;
            self.scratch.into()
        } else {
            let mut inputs = format!("{command:?}{source}");
            for file in krate.linked().flat_map(|(_, linked)| &linked.files) {
                inputs += &format!("{:?}", fs_err::metadata(file)?.modified()?);
            }
            let fill = |folder: &Path| self.compile(krate, &mut command, &source, folder);
            krate.blame(self.rustc.cached(self.cache, &krate.module, &inputs, fill))?
        };
        self.folders.insert(index, folder);
        Ok(())
    }

    fn command(&self, krate: &Crate) -> Command {
        let (mut command, tokens) = (self.rustc.for_ir(), &self.program.tokens);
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
        // `env!("NAME")` must compile even if the judge lacks the variable, since such code is
        // refused only if the bundle keeps it. `option_env!("NAME")` must not see our variables.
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

    /// The crate's source, spread over lines, and for a library with every item marked.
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
                // The mark goes at the end of the line before the item, where it moves no token.
                match item.parent {
                    Some(_) => draft.append(at - 1, &format!(" #[deprecated = \"@{at}\"]")),
                    None => draft.append(at, &format!("#![deprecated = \"@{at}\"]")),
                }
            }
        }
        draft.spread(range, 0)
    }

    /// Compiles a crate in `folder`, and leaves its findings there.
    fn compile(
        &self,
        krate: &Crate,
        command: &mut Command,
        source: &str,
        folder: &Path,
    ) -> Result<()> {
        let (diagnostics, tokens) =
            (Rustc::compile(command, source, folder)?, &self.program.tokens);
        let errors =
            CompileError::all(&diagnostics, |x| tokens.at_position(x.line_start, x.column_start));
        ensure!(
            errors.is_empty(),
            "`{}` does not compile in the judge's build\n{}",
            krate.name,
            show_errors(&errors, tokens)
        );
        let mut uses = Vec::new();
        for warning in &diagnostics {
            uses.extend(read_use(warning, tokens)?);
        }
        let fixes = editions::fixes(&diagnostics, tokens);
        Ok(fs::write(folder.join(FINDINGS), serde_json::to_vec(&(uses, fixes))?)?)
    }
}

/// The name under which a crate is surveyed. It gives each function the path that it has in the
/// bundle, where a library is a module of `ROOT`.
pub fn crate_name(krate: &Crate) -> &str {
    if krate.is_solution { ROOT } else { &krate.module }
}

/// Reads a warning such as ``use of deprecated method `a::B::c`: @17``. A warning with no mark
/// is about something else, such as an item that std has truly deprecated.
fn read_use(warning: &Diagnostic, tokens: &Tokens) -> Result<Option<Use>> {
    let Some((start, end)) = warning.message.rsplit_once('@') else { return Ok(None) };
    let mark = end.split(|x: char| !x.is_ascii_digit()).next().and_then(|x| x.parse().ok());
    let (Some(mark), Some(span)) = (mark, call_site(warning)) else { return Ok(None) };
    let path = start.split('`').nth(1);
    let path = path.with_context(|| format!("cannot read rustc's warning: {}", warning.message))?;
    let at = tokens.at_position(span.line_start, span.column_start);
    Ok(Some(Use { at, mark, path: path.into() }))
}
