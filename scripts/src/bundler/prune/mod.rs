//! Choosing the items to keep.
//!
//! These are the solution, the functions that can run, and all that they use. An `impl` that is
//! needed only to check types shows in neither the IR nor the uses, so it is added when rustc
//! reports that the bundle lacks it.

mod calls;
mod graph;
mod implied;
mod impls;
mod imports;
mod kept;
mod other_builds;
mod repair;
mod words;

pub use graph::Graph;

use super::rustc::{Code, CompileError};
use super::source::{Built, Extern, ItemKind, Program};
use kept::{Kept, Surplus};
use other_builds::OtherBuilds;
use std::collections::BTreeSet;

/// A set of items that is closed under what they need, and that can grow.
pub struct Selection<'a> {
    program: &'a Program,
    graph: &'a Graph<'a>,
    kept: Kept<'a>,
    other_builds: OtherBuilds<'a>,
    /// The imports that rustc could not resolve, which are never kept again.
    banned: BTreeSet<usize>,
    /// The items that have an effect through the linker, without being named.
    for_the_linker: Vec<usize>,
    /// The kept items whose needs are still to be kept.
    pending: Vec<usize>,
}

impl<'a> Selection<'a> {
    /// Starts from all of the solution, and from the functions in `code`.
    pub fn for_bundle(graph: &'a Graph<'a>, code: &Code) -> Selection<'a> {
        let program = graph.program;
        let own = (0..program.items.len()).filter(|&id| !program.is_library(id));
        let running = code.definitions.iter().filter_map(|x| Some(program.tokens[x.at?].item));
        let makers = code.definitions.iter().flat_map(|function| graph.makers_of(function));
        Selection::new(graph, own.chain(running).chain(makers), Surplus::Nothing)
    }

    /// Starts from these items. What will be done with them is not known, so every `impl` stays.
    pub fn for_snippet(graph: &'a Graph<'a>, items: impl Iterator<Item = usize>) -> Selection<'a> {
        Selection::new(graph, items, Surplus::Impls)
    }

    fn new(
        graph: &'a Graph,
        roots: impl Iterator<Item = usize>,
        surplus: Surplus,
    ) -> Selection<'a> {
        let (program, kept) = (graph.program, Kept::nothing(graph, surplus));
        let all = 0..program.items.len();
        let for_the_linker = all.filter(|&id| implied::is_for_the_linker(program, id)).collect();
        let (other_builds, banned, pending) = Default::default();
        let mut selection =
            Selection { program, graph, kept, other_builds, banned, for_the_linker, pending };
        roots.for_each(|root| selection.keep(root));
        selection.complete();
        selection
    }

    pub fn has(&self, id: usize) -> bool {
        self.kept.has(id)
    }

    pub fn has_token(&self, at: usize) -> bool {
        let id = self.program.tokens[at].item;
        self.has(id) && self.program.items[id].tokens.contains(&at)
    }

    /// The crates in which an item's code is compiled. For an exported macro, those are the crates
    /// of its kept callers, whose root and features its `crate::` and `cfg!(feature = …)` mean.
    pub fn expanding_crates(&self, id: usize) -> BTreeSet<usize> {
        let items = &self.program.items;
        let calls = |&user: &usize| {
            items[user].kind != ItemKind::Import && self.graph.targets_of(user).any(|x| x == id)
        };
        let mut crates = BTreeSet::new();
        if self.program.is_exported_macro(id) {
            crates.extend(self.kept.ids().filter(calls).map(|user| items[user].krate));
        }
        if crates.is_empty() { BTreeSet::from([items[id].krate]) } else { crates }
    }

    /// The libraries' exported macros that are kept, each as the item that makes it and its name.
    pub fn exports(&self) -> Vec<(usize, &'a str)> {
        let (program, graph) = (self.program, self.graph);
        let names = |id: usize| {
            let made = graph.calls.get(&id).into_iter().flat_map(|call| &call.exports).copied();
            made.chain(program.is_exported_macro(id).then_some(&*program.items[id].name))
        };
        let kept = self.kept.ids().filter(|&id| program.is_library(id));
        kept.flat_map(|id| names(id).map(move |name| (id, name))).collect()
    }

    /// Keeps what rustc's errors ask for, and gives up the imports that do not resolve. Tells
    /// whether anything has changed.
    pub fn repair(&mut self, errors: &[CompileError]) -> bool {
        let (known_bans, mut wanted) = (self.banned.len(), Vec::new());
        for error in errors {
            let missing = repair::missing(&self.kept, error);
            if missing.is_empty() && repair::BAD_PATHS.contains(&error.code()) {
                self.banned
                    .extend(error.at.into_iter().flat_map(|at| imports::at_token(&self.kept, at)));
            }
            // Nothing is kept until all have been read, or a second error with the same cause
            // would find its cure gone, and ask for something less likely.
            wanted.extend(missing);
        }
        self.remove_banned();
        wanted.into_iter().for_each(|id| self.keep(id));
        let has_changed = self.banned.len() > known_bans || !self.pending.is_empty();
        self.complete();
        has_changed
    }

    /// Raises the surplus until more is kept. Tells whether there was any more to keep.
    pub fn widen(&mut self) -> bool {
        let known = self.kept.ids().count();
        let levels = [Surplus::Markers, Surplus::Impls, Surplus::Imports, Surplus::Everything];
        levels.into_iter().any(|surplus| {
            if surplus > self.kept.surplus {
                self.kept.surplus = surplus;
                self.complete();
            }
            self.kept.ids().count() > known
        })
    }

    fn keep(&mut self, id: usize) {
        if !self.has(id) && self.program.built(id) != Built::Never && !self.banned.contains(&id) {
            self.kept.insert(id);
            self.pending.push(id);
        }
    }

    /// Removes the banned imports, and each `use` or pair of braces that they leave empty.
    fn remove_banned(&mut self) {
        let program = self.program;
        for id in self.banned.iter().flat_map(|&import| program.ancestors(import)) {
            let item = &program.items[id];
            let is_empty = !item.children.iter().any(|&child| self.kept.has(child));
            if is_empty && matches!(item.kind, ItemKind::Import | ItemKind::List) {
                self.kept.remove(id);
            }
        }
    }

    /// Keeps more until nothing that is kept needs anything that is not.
    fn complete(&mut self) {
        loop {
            while let Some(id) = self.pending.pop() {
                self.keep_needs_of(id);
            }
            self.other_builds.catch_up(&self.kept);
            for id in 0..self.program.items.len() {
                if !self.has(id) && implied::is_implied(&self.kept, &self.other_builds, id) {
                    self.keep(id);
                }
            }
            // The crates link such an item even if nothing else in its crate is used. A snippet has
            // one only from a module that it takes code from.
            for id in self.for_the_linker.clone() {
                let is_linked =
                    self.program.solution().is_some() && self.program.built(id) >= Built::Here;
                if is_linked || self.kept.has_code_beside(id) {
                    self.keep(id);
                }
            }
            if self.pending.is_empty() {
                return;
            }
        }
    }

    fn keep_needs_of(&mut self, id: usize) {
        let (program, graph, item) = (self.program, self.graph, &self.program.items[id]);
        let mut needs = Vec::from_iter(item.parent);
        // `use a::twice;` may import both a macro and a module, and needs only one of them.
        if item.kind != ItemKind::Import || !graph.targets_of(id).any(|target| self.has(target)) {
            needs.extend(graph.targets_of(id));
        }
        let built = program.own_tokens(id).filter(|&at| program.tokens[at].built != Built::Never);
        let named_crates = built.filter_map(|at| program.extern_at(at).and_then(Extern::inlined));
        needs.extend(named_crates.map(|krate| program.crates[krate].root));
        needs.extend(implied::trait_members(&self.kept, id));
        needs.extend(implied::neighbouring_calls(&self.kept, id));
        needs.into_iter().for_each(|need| self.keep(need));
        self.other_builds.note(graph, id);
    }
}
