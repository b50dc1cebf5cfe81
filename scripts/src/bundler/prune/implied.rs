//! The items that belong with what is kept, although no kept code names them.

use super::impls::Impl;
use super::imports;
use super::kept::{Kept, Surplus};
use super::other_builds::OtherBuilds;
use super::words::Words;
use crate::bundler::source::{ItemKind, Program, is_primitive};

/// The traits that work without being named. Without `Drop` or `Copy`, the code may even compile
/// and mean something else.
const IMPLICIT_TRAITS: [&str; 4] = ["Drop", "Copy", "Send", "Sync"];
/// The attributes and the macro that give an item an effect through the linker.
const FOR_THE_LINKER: [&str; 6] =
    ["used", "global_allocator", "no_mangle", "export_name", "link_section", "global_asm"];

/// Whether an item that is not kept should be, given those that are.
pub fn is_implied(kept: &Kept, other_builds: &OtherBuilds, id: usize) -> bool {
    let (program, graph, item) = (kept.program, kept.graph, &kept.program.items[id]);
    let Some(parent) = item.parent else { return false };
    match (&item.kind, &program.items[parent].kind) {
        (ItemKind::Import, _) => imports::is_needed(kept, other_builds, id),
        (ItemKind::List | ItemKind::Module, _) => false,
        _ if kept.surplus == Surplus::Everything && kept.has_crate(item.krate) => true,
        _ if other_builds.needs(kept, id) => true,
        // A trait always has its associated types, and has a method only once that is used.
        (_, ItemKind::Trait) => {
            kept.has(parent) && (item.kind != ItemKind::Value || kept.surplus >= Surplus::Impls)
        }
        // An `impl` of a trait has the members that the trait has kept, and all those of std's.
        (_, ItemKind::Impl(header)) if !header.trait_path.is_empty() => {
            let declared = graph.impls.get(&parent).and_then(|x| x.trait_item).into_iter();
            let mut namesakes =
                declared.flat_map(|x| program.children(x)).filter(|x| x.1.name == item.name);
            kept.has(parent) && namesakes.next().is_none_or(|(first, _)| kept.has(first))
        }
        // Whoever pastes a snippet of a type may call any of its public methods.
        (_, ItemKind::Impl(_)) => {
            program.solution().is_none() && item.is_public && kept.can_apply(&graph.impls[&parent])
        }
        _ => is_impl_implied(kept, id) || imports::is_call_needed(kept, id),
    }
}

fn is_impl_implied(kept: &Kept, id: usize) -> bool {
    let Some(found) = kept.graph.nameless_impl(id) else { return false };
    let item = &kept.program.items[id];
    // A trait such as `Number`, with `impl<T: Add + Copy> Number for T {}`, is useless without it.
    let is_blanket = matches!(&item.kind,
        ItemKind::Impl(header) if header.self_type.len() == 1 && found.types.is_empty());
    // `impl Copy for Buffer {}` does not compile without `Clone`. Knowing that spares a round.
    let is_copy = |other: &Impl| other.traits.contains("Copy") && other.needs == found.needs;
    let is_implicit = IMPLICIT_TRAITS.iter().any(|name| found.traits.contains(name))
        || found.traits.contains("Clone") && kept.graph.impls.values().any(is_copy);
    let is_marker = matches!(item.kind, ItemKind::Impl(_)) && item.children.is_empty();
    // `impl Integer for u128` in itoa can wait, unless the user's own code speaks of `Integer`.
    let is_internal = kept.program.crates[item.krate].notice.is_some()
        && found.types.iter().any(|name| is_primitive(name))
        && !found.traits.iter().any(|name| kept.is_named_by_user(name));
    let level = match (is_marker, is_internal) {
        (true, false) => Surplus::Markers,
        (false, false) => Surplus::Impls,
        (_, true) => Surplus::Imports,
    };
    let is_wanted = kept.surplus >= level || is_blanket || is_implicit;
    is_wanted && !found.needs.is_empty() && kept.can_apply(found)
}

/// Whether an item has its effect through the linker, as `#[global_allocator] static A: …` does.
pub fn is_for_the_linker(program: &Program, id: usize) -> bool {
    let (tokens, item) = (&program.tokens, &program.items[id]);
    let is_mark = |at: usize| {
        FOR_THE_LINKER.contains(&tokens.text(at))
            && (tokens.call(at).is_some() || tokens.groups(at).any(|x| tokens.previous(x) == "#"))
    };
    match item.kind {
        ItemKind::Call => program.expanded(id).into_iter().any(is_mark),
        _ => tokens.attributes(item.tokens.start).into_iter().flatten().any(is_mark),
    }
}

/// The members of traits that a kept item needs without naming them. A trait must declare each
/// member that a kept `impl` defines, and `dyn Trait` needs them all to keep its vtable's order.
pub fn trait_members(kept: &Kept, id: usize) -> Vec<usize> {
    let (program, graph, tokens) = (kept.program, kept.graph, &kept.program.tokens);
    let own = program.items[id].parent.and_then(|parent| graph.impls.get(&parent)?.trait_item);
    let used = graph.uses[id].iter().filter(|x| program.items[x.0].kind == ItemKind::Trait);
    let traits: Vec<_> = used.copied().chain(own.map(|own| (own, 0))).collect();
    if traits.is_empty() {
        return Vec::new();
    }
    let expanded = program.expanded(id);
    let defined = expanded.iter().filter(|&&at| matches!(tokens.previous(at), "fn" | "const"));
    let mut names: Words = defined.map(|&at| tokens.text(at)).collect();
    names.extend(graph.calls.get(&id).into_iter().flat_map(|call| &call.members));
    // An `impl` may also be inside a macro call, or inside the body of a function.
    let implements = own.is_some()
        || graph.calls.contains_key(&id)
        || program.items[id].kind == ItemKind::Value
            && expanded.iter().any(|&at| tokens.text(at) == "impl");
    let mut members = Vec::new();
    for (target, at) in traits {
        let is_object = tokens.previous(tokens.path_start(at)) == "dyn";
        let is_needed = |name: &str| is_object || implements && names.contains(name);
        members.extend(program.children(target).filter(|x| is_needed(&x.1.name)).map(|x| x.0));
    }
    members
}

/// The other macro calls in a module that make an item which this call names. rustc reports no use
/// between them: `list!(Small)` needs `unit!(Small)`, and both have only their module's mark.
pub fn neighbouring_calls(kept: &Kept, id: usize) -> Vec<usize> {
    let (items, graph) = (&kept.program.items, kept.graph);
    let words = graph.calls.get(&id).into_iter().flat_map(|call| &call.words);
    let named = words.flat_map(|word| graph.named(word)).copied();
    named.filter(|x| graph.calls.contains_key(x) && items[*x].parent == items[id].parent).collect()
}
