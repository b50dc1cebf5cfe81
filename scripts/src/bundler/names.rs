//! Clashes between a crate's name and the other names in a bundle.

use super::program::{Item, Module, Program, refusal};
use super::tokens::{Token, Tokens};
use anyhow::{Result, bail};

/// The name of each crate's module: the crate's own, unless the solution has another use for it.
pub fn of_modules(program: &Program) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (index, krate) in program.crates.iter().enumerate() {
        let is_taken = |name: &str| {
            let is_dependency = program.crates[0].externs.get(name) == Some(&index);
            let clashes = |tokens: &[Token], at: usize| match tokens.text(at + 1) {
                "::" => !(is_dependency && tokens[at].is_head) || own_import(tokens, at).is_some(),
                _ => tokens[at].is_import || is_declared(tokens, at) || tokens[..at].has("extern"),
            };
            program.solution_items().any(|item| uses(item, name, clashes))
        };
        let mut name = krate.name.clone();
        while names.contains(&name) || is_taken(&name) {
            name += "_crate";
        }
        names.push(if krate.is_solution { String::new() } else { name });
    }
    names
}

/// In `use name::{a, self}`, with `name` at `at`, the index of `self`.
pub fn own_import(tokens: &[Token], at: usize) -> Option<usize> {
    let is_group = tokens[at].is_import && tokens.spell(at + 1, &["::", "{"]);
    let mut next = is_group.then_some(at + 3)?;
    while next < tokens.len() && tokens.text(next) != "}" {
        if tokens.text(next) == "self" && matches!(tokens.text(next + 1), "," | "}") {
            return Some(next);
        }
        next = tokens.group_end(next);
    }
    None
}

/// Whether `head`, which starts a path in `item` and is a crate's name, means something else there.
pub fn is_shadowed(program: &Program, module: &Module, item: &Item, head: &Token) -> Result<bool> {
    let name = &*head.text;
    if module.items.iter().any(|other| other.child.is_some() && uses(other, name, is_declared)) {
        return Ok(true);
    }
    let is_imported = |tokens: &[Token], at: usize| {
        let is_leaf = tokens.text(at + 1) != "::" || own_import(tokens, at).is_some();
        tokens[at].is_import && !tokens[at].is_head && is_leaf
    };
    let is_from_std = |tokens: &[Token], at: usize| is_imported(tokens, at) && tokens[at].is_std;
    let is_named = |tokens: &[Token], at: usize| {
        is_declared(tokens, at) || tokens[at].is_import && tokens.before(at, 1) == "as"
    };
    // An import that a glob could shadow would not have compiled, and none shadows itself.
    let may_see_namesake = module.has_glob && !head.is_import
        || module.items.iter().any(|other| {
            let is_itself = head.is_import && std::ptr::eq(other, item);
            uses(other, name, is_declared) || !is_itself && uses(other, name, is_imported)
        });
    if module.items.iter().any(|other| uses(other, name, is_from_std)) {
        if head.is_std {
            return Ok(true);
        }
    } else if !(may_see_namesake && program.items().any(|(_, any)| uses(any, name, is_named))) {
        return Ok(false);
    }
    let what = format!("`{name}`, which may or may not be the crate: start with `::` or `self::`");
    bail!(refusal(&module.file, head, &what))
}

fn uses(item: &Item, name: &str, test: impl Fn(&[Token], usize) -> bool) -> bool {
    (0..item.tokens.len()).any(|at| item.tokens[at].text == name && test(&item.tokens, at))
}

/// Whether the word is being declared in the namespace that modules are in.
fn is_declared(tokens: &[Token], at: usize) -> bool {
    matches!(tokens.before(at, 1), "mod" | "struct" | "enum" | "union" | "trait" | "type")
}
