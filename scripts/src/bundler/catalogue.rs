//! What `snippet` can be asked for: a library's public modules and their items, by name.

use super::prune::Graph;
use super::source::{Built, ItemKind, Program, reachable};
use anyhow::{Result, bail};

/// A crate's root and the public items of its public modules, each with its path.
pub fn paths(program: &Program, krate: usize) -> Vec<(String, usize)> {
    let root = program.crates[krate].root;
    let mut found = vec![(program.crates[krate].name.clone(), root)];
    for next in 0.. {
        let Some((path, module)) = found.get(next).cloned() else { break };
        if program.items[module].kind == ItemKind::Module {
            let named = public_items(program, module).into_iter();
            let named = named.filter(|&id| !matches!(&*program.items[id].name, "" | "*" | "_"));
            let unseen = named.filter(|&id| !program.ancestors(module).any(|around| around == id));
            found.extend(unseen.map(|id| (format!("{path}::{}", program.items[id].name), id)));
        }
    }
    found
}

/// The one path that ends in `name`. For `io`, `library::io` is preferred to `library::deep::io`.
pub fn find<'a>(paths: impl Iterator<Item = &'a String>, name: &str) -> Result<&'a String> {
    let ending = format!("::{}", name.replace('-', "_"));
    let mut found: Vec<_> = paths.filter(|path| format!("::{path}").ends_with(&ending)).collect();
    let is_near = |path: &&String| path.matches("::").count() <= ending.matches("::").count();
    if found.iter().any(is_near) {
        found.retain(is_near);
    }
    match found[..] {
        [path] => Ok(path),
        [] => bail!(
            "there is no module `{name}`, nor such an item; `cargo judge snippet` lists the modules"
        ),
        _ => bail!(
            "`{name}` could be {}",
            found.into_iter().cloned().collect::<Vec<_>>().join(" or ")
        ),
    }
}

/// The first line of a module's docs.
pub fn summary(program: &Program, module: usize) -> String {
    let docs = program.own_tokens(module).filter_map(|at| program.tokens[at].module_doc.as_deref());
    docs.map(|doc| {
        doc.trim_start_matches(['/', '*', '!']).lines().next().unwrap_or_default().trim().into()
    })
    .next()
    .unwrap_or_default()
}

/// The item, with all that is public in it if it is a module, or its target if it is a `pub use`.
pub fn contents(graph: &Graph, item: usize) -> Vec<usize> {
    reachable([item], |id| match graph.program.items[id].kind {
        ItemKind::Module => public_items(graph.program, id),
        ItemKind::Import => graph.targets_of(id).collect(),
        _ => Vec::new(),
    })
}

/// A module's public items, with those that its `pub use module::*` bring.
fn public_items(program: &Program, module: usize) -> Vec<usize> {
    let is_offered = |&id: &usize| {
        let item = &program.items[id];
        let is_member = item
            .parent
            .is_some_and(|x| !matches!(program.items[x].kind, ItemKind::Module | ItemKind::List));
        item.is_public
            && !is_member
            && item.kind != ItemKind::List
            && program.built(id) != Built::Never
    };
    let mut found: Vec<_> = program.items_within(module).filter(is_offered).collect();
    found.sort();
    for glob in found.clone().into_iter().filter(|&id| program.items[id].name == "*") {
        let source = program.own_tokens(glob).filter(|&at| program.tokens[at].is_name()).last();
        let source = source.map(|at| program.tokens.text(at));
        for (child, item) in program.children(module) {
            if item.kind == ItemKind::Module && Some(&*item.name) == source {
                found.extend(public_items(program, child));
            }
        }
    }
    found
}
