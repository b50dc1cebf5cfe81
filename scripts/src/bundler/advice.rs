//! Saying why a file could not be made, and what the user can do about it.

use super::rustc::{CompileError, show_errors};
use super::source::{Extern, ItemKind, Program, Refusal};
use anyhow::{Error, anyhow};

/// The newest rustc that the bundler's tests are run on, as the 97 of 1.97.
const NEWEST_TESTED: u32 = 97;
/// The newest stable rustc that they are run on.
const TESTED_STABLE: &str = "1.95.0";

const USUAL_CAUSES: &str = "Look for `crate::` or a feature in a macro that several crates call \
    (write `$crate::`), a crate's path that a macro turns into text (import the name first), or a \
    name that is both a crate's and a module's";

/// The error for a file that compiles, but to other code than its crates at this token.
pub fn change_of_meaning(program: &Program, edition: u16, at: usize) -> Error {
    let on_edition = other_edition(program, edition, at).map(|x| format!("\nnote: {x}"));
    anyhow!(
        "{}: cannot bundle this, as it would mean something else in one file. {USUAL_CAUSES}{}",
        program.tokens[at].place(),
        on_edition.unwrap_or_default()
    )
}

/// The error for a file that does not compile, whatever is kept.
pub fn failure_to_compile(program: &Program, edition: u16, errors: &[CompileError]) -> Error {
    if let Some(refusal) = errors.iter().find_map(|error| missing_crate(program, error)) {
        return refusal;
    }
    let externs = program.crates.iter().flat_map(|krate| krate.externs.values());
    let mut notes: Vec<_> = externs
        .filter_map(|found| match found {
            Extern::Unusable(Some(_), reason) => Some(reason.clone()),
            _ => None,
        })
        .collect();
    notes.extend(errors.iter().find_map(|error| other_edition(program, edition, error.at?)));
    notes.dedup();
    let notes: String = notes.iter().map(|note| format!("\nnote: {note}")).collect();
    anyhow!(
        "the code does not compile as one file\n{}{notes}",
        show_errors(errors, &program.tokens)
    )
}

/// If an error is about a name that a library imports from a crate that cannot be inlined, as
/// `proconio::fastout` is with `pub use proconio_derive::*`, the refusal of that crate.
fn missing_crate(program: &Program, error: &CompileError) -> Option<Error> {
    let names: Vec<_> = error.quoted().flat_map(|path| path.split("::")).collect();
    let is_named = |&id: &usize| {
        let item = &program.items[id];
        let name = if item.name == "*" { &program.crates[item.krate].name } else { &item.name };
        item.kind == ItemKind::Import && names.contains(&&**name)
    };
    (0..program.items.len()).filter(is_named).find_map(|id| match program.source_of(id)? {
        Extern::Unusable(_, reason) => Some(program.refuse_crate(error.at?, reason)),
        _ => None,
    })
}

/// Advice for code that comes from a crate of another edition than the file's.
fn other_edition(program: &Program, edition: u16, at: usize) -> Option<String> {
    // A macro brings its own edition into its caller's code.
    let tokens = [at].into_iter().chain(program.expanded(program.tokens[at].item));
    let krate = tokens
        .map(|at| program.crate_at(at))
        .find(|x| x.edition != edition && !x.is_edition_neutral)?;
    Some(format!(
        "`{}` is written in edition {1}, and the bundle is in {edition}. Give that crate the \
         bundle's edition or, if the judge offers {1}, add it to `editions` in the problem's \
         settings",
        krate.name, krate.edition
    ))
}

/// Adds the way back to a tested compiler, if this one is newer and may be the cause of the error.
pub fn on_compiler(error: Error, version: &str) -> Error {
    let minor = version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
    if error.is::<Refusal>() || minor.is_some_and(|minor| minor <= NEWEST_TESTED) {
        return error;
    }
    anyhow!(
        "{error:#}\nnote: rustc {version} is newer than those that bundling was tested on. If your \
         code is not at fault, run `rustup override set {TESTED_STABLE}` in the workspace"
    )
}
