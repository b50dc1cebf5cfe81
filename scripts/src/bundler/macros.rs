//! What is known of the `macro_rules` macros in a bundle.

use super::program::{Item, Program, refusal};
use super::tokens::{Token, Tokens};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Macros {
    pub exports: Vec<Export>,
    pub in_solution: BTreeSet<String>,
    pub in_libraries: BTreeSet<String>,
    /// Those that may turn their arguments into text.
    pub stringifying: BTreeSet<String>,
    /// Those that a library expands, directly or not.
    called_by_libraries: BTreeSet<String>,
}

/// A library's `#[macro_export]` macro.
pub struct Export {
    pub module: usize,
    /// The index of its item in the module.
    index: usize,
    pub name: String,
}

/// Where an item's tokens are read. In an exported macro, `crate`, features and the names of
/// other macros belong to the caller.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    OwnCrate,
    Solution,
    AnyCrate,
}

impl Macros {
    pub fn find(program: &Program) -> Result<Macros> {
        let mut macros = Macros::default();
        // Each definition's name and body.
        let mut bodies: Vec<(&str, &[Token])> = Vec::new();
        for (id, module) in program.modules.iter().enumerate() {
            let is_solution = program.crate_of(id).is_solution;
            for (index, item) in module.items.iter().enumerate() {
                let tokens = &item.tokens[..];
                for at in (0..tokens.len()).filter(|&at| tokens.spell(at, &["macro_rules", "!"])) {
                    let defined = if is_solution {
                        &mut macros.in_solution
                    } else {
                        &mut macros.in_libraries
                    };
                    defined.insert(tokens.text(at + 2).into());
                    bodies.push((tokens.text(at + 2), &tokens[at..tokens.group_end(at + 3)]));
                }
                if is_solution {
                    continue;
                }
                let exported = item.macro_name().filter(|_| item.has_attribute("macro_export"));
                if let Some(extra) =
                    tokens.iter().filter(|x| x.text == "macro_export").nth(exported.iter().len())
                {
                    return Err(refusal(
                        &module.file,
                        extra,
                        "a nested or conditional `macro_export`",
                    ));
                }
                let Some(name) = exported else {
                    macros.called_by_libraries.extend(calls(tokens));
                    continue;
                };
                let is_twin = |other: &Item| {
                    other.macro_name().as_ref() == Some(&name)
                        && !other.has_attribute("macro_export")
                };
                let is_redefined = module.items[index..].iter().any(is_twin);
                ensure!(
                    !is_redefined,
                    refusal(&module.file, &tokens[0], "an exported macro that is defined again")
                );
                macros.exports.push(Export { module: id, index, name });
            }
        }
        macros.stringifying.insert("stringify".into());
        // Each round follows calls one level further.
        for _ in 0..bodies.len() {
            let before = macros.called_by_libraries.len() + macros.stringifying.len();
            for &(name, body) in &bodies {
                if macros.called_by_libraries.contains(name) {
                    macros.called_by_libraries.extend(calls(body));
                }
                let quotes = |at| {
                    macros.stringifying.contains(body.text(at))
                        && body.is_call(at)
                        && !is_diagnostic(body, at)
                        && !quotes_only_names(body, at)
                };
                if (0..body.len()).any(quotes) {
                    macros.stringifying.insert(name.into());
                }
            }
            if before == macros.called_by_libraries.len() + macros.stringifying.len() {
                break;
            }
        }
        Ok(macros)
    }

    pub fn export(&self, module: usize, index: usize) -> Option<&Export> {
        self.exports.iter().find(|export| (export.module, export.index) == (module, index))
    }

    pub fn reader(&self, module: usize, index: usize) -> Reader {
        match self.export(module, index) {
            None => Reader::OwnCrate,
            Some(export) if self.called_by_libraries.contains(&export.name) => Reader::AnyCrate,
            Some(_) => Reader::Solution,
        }
    }
}

/// Whether the call at `at` is a `stringify!` of fragments that cannot hold a path.
fn quotes_only_names(body: &[Token], at: usize) -> bool {
    let is_name = |variable| {
        let declares = |at, kind| body.spell(at, &["$", variable, ":", kind]);
        (0..body.len()).any(|at| declares(at, "ident") || declares(at, "literal"))
    };
    let mut variables = (at..body.group_end(at + 2))
        .filter(|&at| body.before(at, 1) == "$" && body.text(at) != "(");
    body.text(at) == "stringify" && variables.all(|at| is_name(body.text(at)))
}

fn calls(tokens: &[Token]) -> impl Iterator<Item = String> {
    (0..tokens.len()).filter(|&at| tokens.is_call(at)).map(|at| tokens[at].text.clone())
}

/// Whether the token is in a message for stderr, where a bundle may differ from its crate.
pub fn is_diagnostic(tokens: &[Token], at: usize) -> bool {
    let name_reports = |name: &&str| {
        name.contains("assert") || matches!(*name, "eprint" | "eprintln" | "panic" | "unreachable")
    };
    tokens.enclosing_macros(at).iter().any(name_reports)
}
