//! Which imports stay. rustc tells what an import refers to, but not which import a name came
//! through, so that is guessed from the names in the kept code.

use super::kept::{Kept, Surplus};
use super::other_builds::OtherBuilds;
use crate::bundler::source::{Extern, ItemKind, Program};

pub fn is_needed(kept: &Kept, other_builds: &OtherBuilds, id: usize) -> bool {
    let (program, graph, item) = (kept.program, kept.graph, &kept.program.items[id]);
    // A crate that has only `pub use` lines may be reached through another's `pub use facade::*`.
    let mut globbed = graph.globbed.iter().enumerate();
    if !globbed.any(|(krate, seen)| kept.has_crate(krate) && seen.contains(&item.krate)) {
        return false;
    }
    if other_builds.may_use_import(kept, id)
        && !matches!(program.source_of(id), Some(Extern::Unusable(..)))
    {
        return true;
    }
    let is_visible_outside = program.is_visible_outside(id);
    let is_named = match is_visible_outside || kept.surplus >= Surplus::Imports {
        true => kept.words.contains(&*item.name),
        false => kept.is_named_nearby(id),
    };
    let is_nameless = matches!(&*item.name, "*" | "_");
    let may_be_trait = is_nameless || item.name.starts_with(char::is_uppercase);
    // rustc has not looked at `#[cfg(windows)] use std::os::windows::io::AsRawHandle;`.
    if program.built(id).is_uncertain() {
        let is_seen = kept.has_code_beside(id) || item.is_public && kept.has(program.module_of(id));
        return is_seen && (is_named || may_be_trait) && has_source(kept, id);
    }
    if program.attribute(id, "macro_use").is_some() {
        return kept.has_crate(item.krate) && has_source(kept, id);
    }
    if !kept.has_code_beside(id) && !is_visible_outside {
        return false;
    }
    if graph.uses[id].is_empty() {
        // This import is from std or from a crate of the judge's, so whether it is a trait is not
        // known. If its module never names it, as with `use std::io::Read;`, it must be one.
        let is_for_methods = || !is_visible_outside && !is_named_in_module(program, id);
        let is_trait = || is_nameless || kept.surplus >= Surplus::Imports || is_for_methods();
        return kept.has_crate(item.krate)
            && (is_named || may_be_trait && is_trait())
            && has_source(kept, id);
    }
    let is_offered = program.solution().is_none() && item.is_public;
    graph.targets_of(id).any(|target| {
        let is_trait = matches!(program.items[target].kind, ItemKind::Trait | ItemKind::Call);
        kept.has(target) && (is_named || is_trait || is_nameless || is_offered)
    })
}

/// Whether a macro call that makes only imports, such as `export!(first, second);`, is needed.
pub fn is_call_needed(kept: &Kept, id: usize) -> bool {
    let (program, graph) = (kept.program, kept.graph);
    let is_macro = |target: usize| program.items[target].kind == ItemKind::Macro;
    let imports_kept_item = || graph.targets_of(id).any(|x| kept.has(x) && !is_macro(x));
    let imports_from_std = || graph.targets_of(id).all(is_macro) && kept.has(program.module_of(id));
    graph.calls.get(&id).is_some_and(|call| call.makes_imports && call.members.is_empty())
        && (imports_kept_item() || imports_from_std())
}

/// Whether any other code in an import's module has its name, be that code kept or not.
fn is_named_in_module(program: &Program, id: usize) -> bool {
    let (module, name) = (&program.items[program.module_of(id)], &program.items[id].name);
    program.tokens[module.tokens.clone()]
        .iter()
        .any(|token| token.text == *name && !token.is_import)
}

/// Whether the crate that an import starts with will be there.
pub fn has_source(kept: &Kept, id: usize) -> bool {
    match kept.program.source_of(id) {
        Some(&Extern::Inlined(krate)) => kept.has_crate(krate),
        Some(Extern::Unusable(..)) => false,
        Some(Extern::Provided(_) | Extern::Std) | None => true,
    }
}

/// The kept imports of a library that are at a token, or in the list that starts there.
pub fn at_token(kept: &Kept, at: usize) -> Vec<usize> {
    let (program, mut found) = (kept.program, Vec::new());
    let mut pending = vec![program.tokens[at].item];
    while let Some(id) = pending.pop() {
        match program.items[id].kind {
            ItemKind::Import if kept.has(id) && program.is_library(id) => found.push(id),
            ItemKind::List => pending.extend(&program.items[id].children),
            _ => {}
        }
    }
    found
}
