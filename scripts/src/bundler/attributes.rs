//! Settling features, and removing the attributes that make no sense in a bundle.

use super::cfg;
use super::macros::{Macros, Reader};
use super::program::{Program, refusal};
use super::tokens::{self, Kind, Token, Tokens};
use anyhow::{Result, bail};
use std::collections::BTreeSet;
use std::path::Path;

pub fn rewrite(program: &mut Program, macros: &Macros) -> Result<()> {
    let Program { crates, modules } = program;
    let none = BTreeSet::new();
    let solution_features = crates.iter().find(|x| x.is_solution).map_or(&none, |x| &x.features);
    for (id, module) in modules.iter_mut().enumerate() {
        let krate = &crates[module.krate];
        for (index, item) in module.items.iter_mut().enumerate() {
            let readers: Vec<_> = match macros.reader(id, index) {
                Reader::OwnCrate => vec![&krate.features],
                Reader::Solution => vec![solution_features],
                Reader::AnyCrate => crates.iter().map(|any| &any.features).collect(),
            };
            let tokens = &mut item.tokens;
            if tokens.leading_attributes().iter().any(|x| x.has("local_inner_macros")) {
                call_through_own_crate(tokens);
            }
            settle_conditions(tokens, &krate.features, &readers, macros, &module.file)?;
            let is_inlined = |name: &syn::Ident| krate.externs.contains_key(&name.to_string());
            let imports_macros =
                matches!(&item.syntax, Some(syn::Item::ExternCrate(x)) if is_inlined(&x.ident));
            remove_needless(tokens, |attribute| match attribute.text(0) {
                "path" => item.child.is_some(),
                "macro_use" => imports_macros,
                _ => is_needless(attribute, krate.is_solution),
            });
        }
    }
    Ok(())
}

/// What `#[macro_export(local_inner_macros)]` asks for.
fn call_through_own_crate(tokens: &mut Vec<Token>) {
    for at in (0..tokens.len()).rev() {
        if tokens.is_call(at) && tokens[at].is_head {
            let name = tokens[at].text.clone();
            tokens::respell(tokens, at..at + 1, &["$", "crate", "::", &name]);
        }
    }
}

/// Writes each option that Cargo decides as `all()`, which is true, or `any()`, which is false.
/// Within a macro's definition the features are those of its `readers`, which must agree.
fn settle_conditions(
    tokens: &mut Vec<Token>,
    own: &BTreeSet<String>,
    readers: &[&BTreeSet<String>],
    macros: &Macros,
    file: &Path,
) -> Result<()> {
    let (mut at, mut condition_end) = (0, 0);
    while at < tokens.len() {
        let is_attribute = matches!(tokens.text(at), "cfg" | "cfg_attr")
            && tokens.text(at + 1) == "("
            && matches!(tokens.before(at, 1), "[" | ",");
        if is_attribute || tokens.text(at) == "cfg" && tokens.is_call(at) {
            at += if is_attribute { 2 } else { 3 };
            condition_end = cfg::evaluate(tokens, at, own).1;
        }
        if tokens.spell(at, &["feature", "="]) {
            let is_argument = || {
                tokens.enclosing_macros(at).iter().any(|name| {
                    macros.in_solution.contains(*name) || macros.in_libraries.contains(*name)
                })
            };
            let is_literal = cfg::option(tokens, at, own).is_some();
            let is_passed =
                if at < condition_end { !is_literal } else { is_literal && is_argument() };
            if is_passed {
                bail!(refusal(file, &tokens[at], "a feature that is passed through a macro"));
            }
        }
        if at < condition_end
            && let Some((mut value, end)) = cfg::option(tokens, at, own)
        {
            if tokens.enclosing_macros(at).contains(&"macro_rules") {
                let values: BTreeSet<_> =
                    readers.iter().map(|x| cfg::option(tokens, at, x)).collect();
                if values.len() > 1 {
                    bail!(refusal(
                        file,
                        &tokens[at],
                        "a feature in a macro that several crates may call"
                    ));
                }
                value = values.contains(&Some((true, end)));
            }
            tokens::respell(tokens, at..end, &[if value { "all" } else { "any" }, "(", ")"]);
            condition_end = condition_end + 3 - (end - at);
        }
        at += 1;
    }
    Ok(())
}

fn remove_needless(tokens: &mut Vec<Token>, is_needless: impl Fn(&[Token]) -> bool) {
    for at in (0..tokens.len()).rev() {
        let (end, is_needless) = match tokens.attribute(at) {
            Some((name, end)) => (end, is_needless(&tokens[name..end - 1])),
            None => (at + 1, tokens[at].kind == Kind::Doc && is_needless(&tokens[at..=at])),
        };
        // A macro may be matching on an attribute, so in a call or a pattern it stays.
        let is_plain = || {
            tokens.enclosing_macros(at).iter().all(|&name| name == "macro_rules")
                && !is_matcher(tokens, at)
        };
        if is_needless && is_plain() {
            tokens::remove(tokens, at..end);
        }
    }
}

/// Whether the token is on the left of a rule's `=>`.
fn is_matcher(tokens: &[Token], at: usize) -> bool {
    let holds = |open: usize| {
        let end = tokens.group_end(open);
        end > at && tokens.spell(end, &["=", ">"])
    };
    tokens[..at].has("macro_rules") && (0..at).any(holds)
}

/// Judges an attribute from its name on, or a doc comment.
fn is_needless(attribute: &[Token], is_solution: bool) -> bool {
    let condition = || cfg::evaluate(attribute, 2, &BTreeSet::new()).0;
    match attribute.text(0) {
        "cfg" => condition() == Some(true),
        "cfg_attr" => condition() == Some(false) || !is_solution && attribute.has("no_std"),
        _ if is_solution => false,
        "doc" | "no_std" | "macro_export" | "warn" | "deny" | "forbid" => true,
        "allow" => attribute[1..]
            .iter()
            .all(|x| !x.is_head || x.text == "clippy" || x.text.starts_with("unused_")),
        _ => attribute.iter().any(|token| token.kind == Kind::Doc),
    }
}
