//! Refusing library code that would mean something else in the bundle's edition.
//!
//! Tokens show where a change is possible. Only types can tell, so rustc is then asked, through
//! the lints that it has for moving to a new edition.

use super::macros::Reader;
use super::render::Renderer;
use super::tokens::{Token, Tokens};
use anyhow::{Context, Result, bail, ensure};

/// Each edition that changed a meaning, the one before it, and the lints that find the changes.
const CHANGES: [(u16, u16, &str); 2] = [
    (2021, 2018, "array_into_iter, rust_2021_incompatible_closure_captures"),
    (2024, 2021, "boxed_slice_into_iter, if_let_rescope, tail_expr_drop_order"),
];

pub fn check(renderer: &Renderer, edition: u16) -> Result<()> {
    let Renderer { program, macros, .. } = renderer;
    let has_drop = program.items().any(|(_, item)| item.tokens.has("Drop"));
    for (index, krate) in program.crates.iter().enumerate() {
        if krate.edition == edition || krate.is_edition_neutral || !program.is_kept(index) {
            continue;
        }
        let refusal = format!(
            "cannot inline `{}`: it may mean something else in edition {edition} than in its own, \
             {}. Give the problem the same edition",
            krate.name, krate.edition,
        );
        ensure!(krate.edition != 2015, refusal);
        for (year, earlier, lints) in CHANGES {
            if (krate.edition < year) == (edition < year) {
                continue;
            }
            let mut is_in_doubt = has_drop;
            for (id, module) in program.modules.iter().enumerate().filter(|x| x.1.krate == index) {
                for (number, item) in module.items.iter().enumerate() {
                    // rustc sees nothing in a macro that only the solution calls.
                    let is_hidden = macros.reader(id, number) != Reader::OwnCrate;
                    for (at, token) in item.tokens.iter().enumerate() {
                        let is_possible = may_change(&item.tokens, at, year);
                        if is_possible && is_hidden || changes(&item.tokens, at, year) {
                            bail!("{refusal}: see {}:{}", module.file.display(), token.line);
                        }
                        is_in_doubt |= is_possible;
                    }
                }
            }
            if is_in_doubt {
                ask_rustc(&renderer.library_denying(index, lints), earlier)
                    .context(refusal.clone())?;
            }
        }
    }
    Ok(())
}

/// What edition `year` changed whatever the types are.
fn changes(tokens: &[Token], at: usize, year: u16) -> bool {
    match (year, tokens.text(at)) {
        (2021, "panic" | "unreachable" | "assert" | "debug_assert") if tokens.is_call(at) => {
            let arguments = &tokens[at + 3..tokens.group_end(at + 2) - 1];
            let last = arguments.iter().rfind(|token| token.text != ",");
            last.and_then(Token::string).is_some_and(|message| message.contains(['{', '}']))
        }
        // A fragment matches more than it did, which matters if a later rule wanted that.
        (2021, "pat") => {
            tokens.before(at, 3) == "$"
                && (at..tokens.len()).any(|at| tokens.spell(at, &["pat", "|"]))
        }
        (2024, "expr") => {
            let is_rival = |at| tokens.spell(at, &["(", "_"]) || tokens.spell(at, &["(", "const"]);
            tokens.before(at, 3) == "$" && (at..tokens.len()).any(is_rival)
        }
        _ => false,
    }
}

/// What it changed for some types: iterating by value, and when a guard is dropped.
fn may_change(tokens: &[Token], at: usize, year: u16) -> bool {
    match tokens.text(at) {
        "into_iter" => tokens.before(at, 1) == ".",
        "borrow" | "borrow_mut" | "lock" | "read" | "write" => {
            year == 2024 && tokens.spell(at + 1, &["(", ")"])
        }
        _ => false,
    }
}

fn ask_rustc(source: &str, edition: u16) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut rustc = super::rustc(source, edition, folder.path())?;
    let output = rustc.args(["--crate-type=lib", "--emit=metadata", "-Awarnings"]).output()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "\n{}",
        messages.lines().take(12).collect::<Vec<_>>().join("\n")
    );
    Ok(())
}
