//! The fifth step: compiling the bundle, and adding to it until it has the code that its crates
//! have.

mod compare;

use super::draft::Draft;
use super::inline::inline;
use super::ir::Code;
use super::program::{Extern, ItemKind, Linked, Program};
use super::prune::Selection;
use super::rustc::{self, Diagnostic, ROOT, Rustc};
use super::survey::Survey;
use anyhow::{Error, Result, anyhow};
use compare::Comparison;
use judge_tests::run::Scratch;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

const USUAL_CAUSES: &str = "Look for a crate's path that a macro turns into text, `crate::` or a \
    feature in a macro that several crates call, or a name that is both a crate's and a module's";

#[derive(Clone, Copy, PartialEq)]
enum Emit {
    Diagnostics,
    Code,
}

pub struct Prover<'a> {
    pub program: &'a Program,
    pub rustc: &'a Rustc<'a>,
    pub edition: u16,
    pub survey: &'a Survey,
}

impl<'a> Prover<'a> {
    pub fn prove(&self, mut selection: Selection) -> Result<Draft<'a>> {
        let comparison = Comparison::new(self.program, &self.survey.code, self.edition);
        let (mut lints, mut failure) = (BTreeSet::new(), None);
        loop {
            let draft = match self.inline(&selection, &lints) {
                Ok(draft) => draft,
                Err(refusal) => return Err(failure.unwrap_or(refusal)),
            };
            // A check is quick, and tells what to tidy away. The draft is proven only if that fails.
            let (mut diagnostics, mut code) = self.compile(&draft, Emit::Diagnostics)?;
            if !diagnostics.iter().any(Diagnostic::is_error) {
                let tidy = self.tidy(selection.clone(), &lints, &diagnostics)?;
                let tidy_code = self.compile(&tidy, Emit::Code)?.1;
                if tidy_code.is_some_and(|code| comparison.difference(&code).is_none()) {
                    return Ok(tidy);
                }
                (diagnostics, code) = self.compile(&draft, Emit::Code)?;
            }
            let errors: Vec<_> = diagnostics.iter().filter(|x| x.is_error()).collect();
            let cause = match code.map(|code| comparison.difference(&code)) {
                Some(None) => return Ok(draft),
                Some(Some(at)) => self.change_of_meaning(at),
                None if self.allow_lints(&errors, &mut lints) || selection.repair(&errors) => {
                    continue;
                }
                None => self.failure_to_compile(&diagnostics, &errors),
            };
            // Later failures may be in code that is kept only for safety.
            let first = failure.take().unwrap_or(cause);
            if !selection.widen() {
                return Err(first);
            }
            failure = Some(first);
        }
    }

    fn inline(&self, selection: &Selection, lints: &BTreeSet<String>) -> Result<Draft<'a>> {
        inline(self.program, selection, self.rustc, &self.survey.fixes, lints)
    }

    fn compile(&self, draft: &Draft, emit: Emit) -> Result<(Vec<Diagnostic>, Option<Code>)> {
        let (folder, mut command) = (Scratch::new()?, self.rustc.command());
        let is_program = self.program.solution().is_some();
        command.args(["--crate-name", ROOT, "-Awarnings"]);
        command.arg(if emit == Emit::Code { "--emit=llvm-ir" } else { "--emit=metadata" });
        command.args(["--crate-type", if is_program { "bin" } else { "rlib" }]);
        command.args(["--force-warn=unused_imports", "--force-warn=unused_macro_rules"]);
        command.arg(format!("--edition={}", self.edition));
        command.args(provided(self.program, draft).flat_map(Linked::flags));
        let source = draft.spread(0..self.program.tokens.len(), 0);
        let diagnostics = rustc::compile(&mut command, &source, &folder)?;
        if emit == Emit::Diagnostics || diagnostics.iter().any(Diagnostic::is_error) {
            return Ok((diagnostics, None));
        }
        let module = fs::read_to_string(folder.join(format!("{ROOT}.ll")))?;
        Ok((diagnostics, Some(Code::read(&[module], is_program))))
    }

    /// Some lints are errors, which Cargo spares a dependency. Tells whether there were new ones.
    fn allow_lints(&self, errors: &[&Diagnostic], lints: &mut BTreeSet<String>) -> bool {
        let known = lints.len();
        let in_libraries = errors.iter().filter(|error| self.is_in_library(error));
        let names = in_libraries.map(|x| x.code()).filter(|x| x.starts_with(char::is_lowercase));
        lints.extend(names.map(String::from));
        lints.len() > known
    }

    fn is_in_library(&self, error: &Diagnostic) -> bool {
        error.call_site().is_some_and(|at| !self.program.crate_at(at).is_solution)
    }

    /// Leaves out the libraries' imports and macro rules that rustc has found no use of.
    fn tidy(
        &self,
        mut selection: Selection,
        lints: &BTreeSet<String>,
        found: &[Diagnostic],
    ) -> Result<Draft<'a>> {
        let (program, tokens) = (self.program, &self.program.tokens);
        let places = |lint| {
            let spans =
                found.iter().filter(move |x| x.code() == lint).flat_map(Diagnostic::primary);
            spans.filter_map(|span| span.token())
        };
        selection.drop_unused_imports(places("unused_imports"));
        let mut draft = self.inline(&selection, lints)?;
        for matcher in places("unused_macro_rules").filter(|_| program.solution().is_some()) {
            let item = program.item_at(matcher);
            if item.kind == ItemKind::Macro
                && program.is_library(tokens[matcher].item)
                && tokens.groups(matcher).filter(|open| item.tokens.contains(open)).count() == 1
                && !selection.is_macro_for_other_builds(&item.name)
            {
                // Past the matcher, the two marks of `=>`, and the rule's body.
                let end = tokens[tokens[matcher].end + 2].end;
                draft.remove(matcher..end + usize::from(tokens.text(end) == ";"));
            }
        }
        Ok(draft)
    }

    fn change_of_meaning(&self, at: usize) -> Error {
        let advice = self.edition_advice(at).unwrap_or(USUAL_CAUSES.into());
        let what = format!("this, as it would mean something else in one file. {advice}");
        self.program.refusal(at, &what)
    }

    fn failure_to_compile(&self, diagnostics: &[Diagnostic], errors: &[&Diagnostic]) -> Error {
        let shown = rustc::show_errors(diagnostics, &self.program.tokens).unwrap_or_default();
        let mut notes = BTreeSet::new();
        for found in self.program.crates.iter().flat_map(|krate| krate.externs.values()) {
            if let Extern::Unusable(Some(_), reason) = found {
                notes.insert(reason.clone());
            }
        }
        notes.extend(errors.iter().find_map(|error| self.edition_advice(error.call_site()?)));
        let notes: String = notes.iter().map(|note| format!("\nnote: {note}")).collect();
        anyhow!("the code does not compile as one file\n{shown}{notes}")
    }

    fn edition_advice(&self, at: usize) -> Option<String> {
        let edition = self.edition;
        // A macro brings its own edition into its caller's code.
        let tokens = &self.program.tokens;
        let own = self.program.item_at(at).tokens.clone().filter(|&at| tokens.call(at).is_some());
        let rules = own.flat_map(|call| self.program.macros.expansion(tokens, call));
        let mut crates = [at].into_iter().chain(rules).map(|at| self.program.crate_at(at));
        let krate = crates.find(|x| x.edition_within(edition) != edition)?;
        Some(format!(
            "`{}` is written in edition {}, and the bundle is in {edition}",
            krate.name, krate.edition
        ))
    }
}

/// The crates of the judge's that a draft uses.
pub fn provided<'a>(
    program: &'a Program,
    draft: &Draft,
) -> impl Iterator<Item = &'a Linked> + use<'a> {
    // A path that has been respelled is all in its first token.
    let found = (0..program.tokens.len()).filter(|&at| {
        program.tokens[at].is_head && draft.text(program.tokens.path_start(at)).is_some()
    });
    let linked = found.filter_map(|at| match program.extern_at(at)? {
        Extern::Provided(linked) => Some((&linked.name, linked)),
        _ => None,
    });
    linked.collect::<BTreeMap<_, _>>().into_values()
}
