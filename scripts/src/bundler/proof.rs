//! The loop at the heart of the bundler: write a file, compile it, compare it with its crates, and
//! keep more until the two are the same.

use super::advice;
use super::compare::Comparison;
use super::inline::inline;
use super::prune::Selection;
use super::render::Rendered;
use super::rustc::{Code, CompileError, ROOT, Rustc, Survey};
use super::source::{Linked, Program};
use anyhow::Result;
use judge_tests::run::Scratch;
use std::collections::BTreeSet;

/// A program that has been surveyed for a file of one edition.
pub struct Subject<'a> {
    pub program: Program,
    pub survey: Survey,
    pub rustc: &'a Rustc<'a>,
    pub edition: u16,
}

/// A file whose very text has compiled to the same code as its crates.
pub struct Proven {
    pub file: Rendered,
    /// The judge's crates that the file uses.
    pub provided: Vec<Linked>,
}

/// Grows the selection until its file is proven. A file over `limit` bytes is made compact.
pub fn prove(subject: &Subject, mut selection: Selection, limit: usize) -> Result<Proven> {
    let Subject { program, survey, rustc, edition } = subject;
    let (is_program, comparison) =
        (program.solution().is_some(), Comparison::new(program, survey, *edition));
    let (mut allowed_lints, mut first_failure) = (BTreeSet::new(), None);
    loop {
        // After a failure, a refusal may be of code that is kept only in the hope of a cure.
        let inlined = inline(program, &selection, rustc, &survey.fixes, &allowed_lints)
            .map_err(|refusal| first_failure.take().unwrap_or(refusal))?;
        let (file, folder) = (Rendered::within(program, &inlined.draft, limit), Scratch::new()?);

        let mut command = rustc.for_ir();
        command.args(["--crate-name", ROOT, "-Awarnings", "--emit=llvm-ir"]);
        command.args([
            format!("--edition={edition}"),
            format!("--crate-type={}", if is_program { "bin" } else { "rlib" }),
        ]);
        command.args(Linked::all_flags(&inlined.provided));
        let diagnostics = Rustc::compile(&mut command, &file.source, &folder)?;
        let errors = CompileError::all(&diagnostics, |span| file.token_at(span.byte_start));

        let failure = if errors.is_empty() {
            let code = Code::of_file(&folder, is_program)?;
            match comparison.difference(&code, &inlined.doubtful_macros) {
                None => return Ok(Proven { file, provided: inlined.provided }),
                Some(at) => advice::change_of_meaning(program, *edition, at),
            }
        } else if allow_lints(program, &errors, &mut allowed_lints) || selection.repair(&errors) {
            continue;
        } else {
            advice::failure_to_compile(program, *edition, &errors)
        };
        let failure = first_failure.take().unwrap_or(failure);
        if !selection.widen() {
            return Err(failure);
        }
        first_failure = Some(failure);
    }
}

/// Some lints, such as `overflowing_literals`, are errors that Cargo spares a dependency. Allows
/// those that the libraries have tripped, and tells whether there were new ones.
fn allow_lints(program: &Program, errors: &[CompileError], lints: &mut BTreeSet<String>) -> bool {
    let known = lints.len();
    let in_libraries =
        errors.iter().filter(|x| x.at.is_some_and(|at| !program.crate_at(at).is_solution));
    let names = in_libraries.map(|x| x.code()).filter(|x| x.starts_with(char::is_lowercase));
    lints.extend(names.map(String::from));
    lints.len() > known
}
