//! Pruning around code for another platform or build, such as `#[cfg(windows)]` on Linux.
//!
//! rustc has not looked at such code, which is called unseen code here. So it goes by spelling:
//! unseen code stays if kept code names it, and it keeps whatever it names.

use super::graph::Graph;
use super::kept::Kept;
use super::words::Words;
use crate::bundler::source::{Extern, ItemKind, Program, Tokens, reachable};
use std::collections::BTreeSet;

/// What the unseen code in the kept items may need.
#[derive(Default)]
pub struct OtherBuilds<'a> {
    /// The names in unseen code that are written as an item's would be, each with a crate that may
    /// define it: `helper` in `helper()` and `LIMIT` in `x + LIMIT`, but not `x`.
    items: BTreeSet<(usize, &'a str)>,
    /// The names in unseen code that may be of methods: `len` in `x.len()` and `new` in `A::new()`.
    methods: Words<'a>,
    /// The names of all kept items, seen or unseen, each with its crate.
    kept_names: BTreeSet<(usize, &'a str)>,
    /// The modules that have unseen code.
    modules: BTreeSet<usize>,
    /// The modules and traits that are in scope in `modules`, as `Graph::scope_of` finds them.
    in_scope: BTreeSet<usize>,
    /// The types that the variables in unseen code may have. That code may use their operators
    /// without naming anything, as in `-number`.
    nearby_types: BTreeSet<usize>,
    /// The items that unseen code may use, directly or not. Nothing shows which of their `impl`s
    /// it needs, so all stay.
    reached: BTreeSet<usize>,
    /// Whether unseen code formats a value, as in `dbg!(x)`, and so may need any `Debug`.
    formats: bool,
}

impl<'a> OtherBuilds<'a> {
    /// Takes note of an item that has just been kept.
    pub fn note(&mut self, graph: &Graph<'a>, id: usize) {
        let (program, call) = (graph.program, graph.calls.get(&id));
        let item = &program.items[id];
        let made =
            call.into_iter().flat_map(|call| call.items.iter().chain(&call.members)).copied();
        let names = made.chain(call.is_none().then_some(&*item.name));
        self.kept_names.extend(names.map(|name| (item.krate, name)));
        // A snippet's macros will be called by code that is yet to be written, so they are unseen.
        self.note_names(graph, id, program.solution().is_none() && program.is_exported_macro(id));
    }

    /// Notes the names in an item's unseen code, or in all its code if it `is_all_unseen`.
    fn note_names(&mut self, graph: &Graph<'a>, id: usize, is_all_unseen: bool) {
        let (program, tokens) = (graph.program, &graph.program.tokens);
        let is_import = matches!(program.items[id].kind, ItemKind::Import | ItemKind::List);
        let source = is_import.then(|| program.source_of(id)).flatten();
        let (mut has_code, mut has_variables) = (false, false);
        let is_unseen = |&at: &usize| is_all_unseen || tokens[at].built.is_uncertain();
        for at in program.own_tokens(id).filter(is_unseen) {
            let text = tokens.text(at);
            let krate =
                source.or(program.extern_at(tokens.path_start(at))).and_then(Extern::inlined);
            let crates = &graph.globbed[krate.unwrap_or(program.items[id].krate)];
            let mut add_item = |name| self.items.extend(crates.iter().map(|&krate| (krate, name)));
            for name in tokens[at].captured_names() {
                add_item(name);
                self.formats = true;
            }
            if !tokens[at].is_name() || tokens[at].is_std || is_in_condition(tokens, at) {
                continue;
            }
            // A lowercase word that is not called is taken for a variable. In `map(helper)` or
            // `= helper` it may be a function all the same.
            let is_applied = matches!(tokens.next(at), "(" | "::" | "!");
            let is_variable = text.starts_with(char::is_lowercase) && !is_applied && !is_import;
            let may_be_item = !is_variable || matches!(tokens.previous(at), "(" | "," | "=" | "::");
            if may_be_item && !matches!(tokens.previous(at), "." | "$" | "fn") {
                add_item(text);
            }
            if may_be_item && matches!(tokens.previous(at), "." | "::" | "fn") {
                self.methods.insert(text);
            }
            self.formats |= matches!(text, "dbg" | "Debug");
            has_code |= !is_import;
            has_variables |= is_variable || text.starts_with('_');
        }
        // After `let n = number();`, the type of `n` is among what `number` itself uses.
        if has_variables {
            let used = graph.targets_of(id);
            self.nearby_types.extend(used.flat_map(|x| graph.targets_of(x).chain([x])));
        }
        if has_code && self.modules.insert(program.module_of(id)) {
            self.in_scope.extend(graph.scope_of(program.module_of(id)));
        }
    }

    /// Extends `reached` by all that has been kept or named since the last call.
    pub fn catch_up(&mut self, kept: &Kept<'a>) {
        let (program, graph) = (kept.program, kept.graph);
        loop {
            let known = self.reached.len() + self.items.len();
            let named: Vec<_> = kept.ids().filter(|&id| self.names(kept, id)).collect();
            let impls = kept.ids().filter(|&id| self.reaches_impl(kept, id));
            let reached = reachable(impls.chain(named.clone()), |id| {
                let item = &program.items[id];
                let members = graph.nameless_impl(id).map_or(&[][..], |_| &item.children);
                let next = graph.targets_of(id).chain(item.parent).chain(members.iter().copied());
                next.filter(|&id| program.items[id].kind != ItemKind::Module)
            });
            self.reached.extend(reached);
            // Unseen code may call a macro by a rule that rustc has never expanded.
            for id in named.into_iter().filter(|&id| program.items[id].kind == ItemKind::Macro) {
                self.note_names(graph, id, true);
            }
            if self.reached.len() + self.items.len() == known {
                return;
            }
        }
    }

    /// Whether another build may need an item that is not an import.
    pub fn needs(&self, kept: &Kept, id: usize) -> bool {
        self.names(kept, id)
            || self.reaches_impl(kept, id)
            || self.may_use_std_trait(kept, id)
            || self.is_stand_in(kept, id)
    }

    /// Whether unseen code names an import, or may call methods of a trait that it brings in.
    pub fn may_use_import(&self, kept: &Kept, id: usize) -> bool {
        let (program, item) = (kept.program, &kept.program.items[id]);
        let may_be_trait =
            item.name.starts_with(char::is_uppercase) && kept.graph.uses[id].is_empty();
        self.names(kept, id) || may_be_trait && self.in_scope.contains(&program.module_of(id))
    }

    /// Whether unseen code has a name that could stand for this item.
    fn names(&self, kept: &Kept, id: usize) -> bool {
        let (program, graph, item) = (kept.program, kept.graph, &kept.program.items[id]);
        let is_named = |name: &str| self.items.contains(&(item.krate, name));
        let Some(parent) = item.parent.filter(|_| item.kind != ItemKind::Module) else {
            return false;
        };
        match graph.calls.get(&id) {
            Some(call) => {
                let is_inherent = !graph.impls.contains_key(&id) && self.is_callable(kept, parent);
                call.items.iter().any(|name| is_named(name))
                    || is_inherent && !call.members.is_disjoint(&self.methods)
            }
            None if is_member(program, id) => {
                self.methods.contains(&*item.name) && self.is_callable(kept, parent)
            }
            None if item.kind == ItemKind::Import => {
                let is_in_sight =
                    self.modules.contains(&program.module_of(id)) || program.is_visible_outside(id);
                is_named(&item.name) && is_in_sight
            }
            None => is_named(&item.name),
        }
    }

    /// Whether an item is an `impl` of a trait, or for a type, that unseen code may use.
    fn reaches_impl(&self, kept: &Kept, id: usize) -> bool {
        kept.graph.nameless_impl(id).is_some_and(|found| {
            found.needs.iter().flatten().any(|x| self.reached.contains(x)) && kept.can_apply(found)
        })
    }

    /// Whether an item is an `impl` of one of std's traits that unseen code may use without naming
    /// the type: `Debug` in `dbg!(graph)`, or `Neg` in `-number`.
    fn may_use_std_trait(&self, kept: &Kept, id: usize) -> bool {
        let Some(found) = kept.graph.nameless_impl(id).filter(|x| x.trait_item.is_none()) else {
            return false;
        };
        let shows = found.traits.contains("Debug") || found.traits.contains("Display");
        let is_nearby = |&need: &usize| {
            self.nearby_types.contains(&need) && kept.program.items[need].kind != ItemKind::Trait
        };
        (shows && self.formats || found.needs.iter().flatten().any(is_nearby))
            && kept.can_apply(found)
    }

    /// Whether an unseen item may take the place of one that is used here, as
    /// `#[cfg(windows)] fn register()` does for `#[cfg(unix)] fn register()`.
    fn is_stand_in(&self, kept: &Kept, id: usize) -> bool {
        let (program, item) = (kept.program, &kept.program.items[id]);
        let has_namesake = |&name: &&str| self.kept_names.contains(&(item.krate, name));
        let call = kept.graph.calls.get(&id);
        let is_unseen = program.built(id).is_uncertain()
            || call.is_some()
                && item.tokens.clone().any(|at| program.tokens[at].built.is_uncertain());
        if !is_unseen || !kept.has_crate(item.krate) {
            return false;
        }
        // `#[cfg(target_pointer_width = "32")] impl Integer for usize` stands in for a kept `impl`
        // of that trait for `usize`. It also stays if unseen code names its type.
        if let Some(found) = kept.graph.nameless_impl(id) {
            let has_twin = kept.graph.impls.iter().any(|(&other, twin)| {
                kept.has(other)
                    && !twin.traits.is_disjoint(&found.traits)
                    && !twin.types.is_disjoint(&found.types)
            });
            let is_named = found.types.iter().any(|name| self.items.contains(&(item.krate, name)));
            return kept.can_apply(found) && (found.types.is_empty() || has_twin || is_named);
        }
        let is_callable =
            !is_member(program, id) || item.parent.is_some_and(|x| self.is_callable(kept, x));
        is_callable
            && call.map_or(kept.words.contains(&*item.name), |call| {
                call.items.iter().chain(&call.members).any(has_namesake)
            })
    }

    /// Whether kept code could call the methods of this trait or inherent `impl`.
    fn is_callable(&self, kept: &Kept, owner: usize) -> bool {
        match kept.graph.impls.get(&owner) {
            Some(found) => found.traits.is_empty() && kept.can_apply(found),
            None => kept.has(owner) || self.in_scope.contains(&owner),
        }
    }
}

fn is_member(program: &Program, id: usize) -> bool {
    let parent = program.items[id].parent.map(|parent| &program.items[parent].kind);
    matches!(parent, Some(ItemKind::Trait | ItemKind::Impl(_)))
}

/// Whether a token is part of the `cfg(…)` itself, whose words name no item.
fn is_in_condition(tokens: &Tokens, at: usize) -> bool {
    tokens.text(at) == "cfg" || tokens.groups(at).any(|open| tokens.previous(open) == "cfg")
}
