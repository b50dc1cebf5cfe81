//! The third step: choosing the items to keep.
//!
//! These are the solution, what can run, and all that they use. An `impl` that is needed only to
//! check types shows in neither, so the proof asks for it.

mod calls;
mod graph;
mod implied;
mod imports;
mod other_builds;
mod repair;

pub use graph::Graph;

use super::ir::Code;
use super::load::Built;
use super::program::{Extern, ItemKind, Program};
use graph::Words;
use std::collections::BTreeSet;

/// How much is kept beyond what is known to be needed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Margin {
    None,
    /// Every `impl` that could apply, and every method of a trait.
    Impls,
    /// Every item of the crates in use.
    Everything,
}

#[derive(Clone)]
pub struct Selection<'a> {
    program: &'a Program,
    graph: &'a Graph<'a>,
    pub margin: Margin,
    kept: Vec<bool>,
    /// For a module, whether more than imports is kept in it.
    has_code: Vec<bool>,
    /// The imports that did not resolve.
    banned: BTreeSet<usize>,
    /// The names in kept code.
    words: Words<'a>,
    other_builds: other_builds::Needs<'a>,
    /// Kept, but not yet followed.
    pending: Vec<usize>,
}

impl<'a> Selection<'a> {
    pub fn of_solution(graph: &'a Graph<'a>, code: &Code) -> Selection<'a> {
        let program = graph.program;
        let own = (0..program.items.len()).filter(|&id| !program.is_library(id));
        let running = code.functions.iter().filter_map(|x| Some(program.tokens[x.at?].item));
        let makers = code.functions.iter().flat_map(|function| graph.makers_of_function(function));
        Selection::new(graph, own.chain(running).chain(makers), Margin::None)
    }

    pub fn new(
        graph: &'a Graph,
        roots: impl Iterator<Item = usize>,
        margin: Margin,
    ) -> Selection<'a> {
        let none = vec![false; graph.program.items.len()];
        let mut selection = Selection {
            program: graph.program,
            graph,
            margin,
            kept: none.clone(),
            has_code: none,
            banned: BTreeSet::new(),
            words: Words::new(),
            other_builds: Default::default(),
            pending: Vec::new(),
        };
        roots.for_each(|root| selection.keep(root));
        selection.complete();
        selection
    }

    pub fn has(&self, item: usize) -> bool {
        self.kept[item]
    }

    pub fn has_token(&self, at: usize) -> bool {
        let item = self.program.tokens[at].item;
        self.kept[item] && self.program.items[item].tokens.contains(&at)
    }

    /// The crate in which a token is compiled. In an exported macro, that is a caller's.
    pub fn reader(&self, at: usize) -> usize {
        let (program, item) = (self.program, self.program.tokens[at].item);
        let calls = |&user: &usize| {
            let is_call = !matches!(program.items[user].kind, ItemKind::Import);
            self.kept[user] && is_call && self.graph.targets_of(user).any(|target| target == item)
        };
        let caller = program.is_exported_macro(item).then(|| (0..self.kept.len()).find(calls));
        program.items[caller.flatten().unwrap_or(item)].krate
    }

    /// The libraries' exported macros that are kept, each with the item that makes it.
    pub fn exports(&self) -> Vec<(usize, &'a str)> {
        let (program, graph) = (self.program, self.graph);
        let kept = (0..self.kept.len()).filter(|&id| self.kept[id] && program.is_library(id));
        let names = |id: usize| {
            let made = graph.calls.get(&id).into_iter().flat_map(|call| &call.exports).copied();
            made.chain(program.is_exported_macro(id).then_some(&*program.items[id].name))
        };
        kept.flat_map(|id| names(id).map(move |name| (id, name))).collect()
    }

    /// Moves on to the next margin, if there is one.
    pub fn widen(&mut self) -> bool {
        self.margin = match self.margin {
            Margin::None => Margin::Impls,
            Margin::Impls => Margin::Everything,
            Margin::Everything => return false,
        };
        self.complete();
        true
    }

    fn keep(&mut self, item: usize) {
        let is_built = self.program.last_token(item).built != Built::Never;
        if is_built
            && !self.banned.contains(&item)
            && !std::mem::replace(&mut self.kept[item], true)
        {
            self.pending.push(item);
        }
    }

    fn complete(&mut self) {
        loop {
            while let Some(item) = self.pending.pop() {
                self.follow(item);
            }
            while self.catch_up_with_other_builds() {}
            for item in 0..self.kept.len() {
                if !self.kept[item] && self.is_implied(item) {
                    self.keep(item);
                }
            }
            if self.pending.is_empty() {
                return;
            }
        }
    }

    /// Keeps what a kept item needs.
    fn follow(&mut self, id: usize) {
        let (program, graph, item) = (self.program, self.graph, &self.program.items[id]);
        item.parent.into_iter().for_each(|parent| self.keep(parent));
        if !matches!(item.kind, ItemKind::Module | ItemKind::Import | ItemKind::List) {
            program.ancestors(id).for_each(|around| self.has_code[around] = true);
        }
        // A name may stand for a macro and a module, say, and an import of it needs only one.
        if item.kind != ItemKind::Import || !graph.targets_of(id).any(|x| self.kept[x]) {
            graph.targets_of(id).for_each(|target| self.keep(target));
        }
        for at in program.own_tokens(id).filter(|&at| program.tokens[at].built != Built::Never) {
            if program.tokens[at].is_name() && !program.tokens.declares_type(at) {
                self.words.insert(program.tokens.text(at));
            }
            if let Some(&Extern::Inlined(krate)) = program.extern_at(at) {
                self.keep(program.crates[krate].root);
            }
        }
        self.keep_trait_members(id);
        self.keep_neighbouring_calls(id);
        self.follow_for_other_builds(id);
    }

    /// A trait needs the members that its kept `impl`s have, and as `dyn` it needs them all.
    fn keep_trait_members(&mut self, id: usize) {
        let (program, graph, tokens) = (self.program, self.graph, &self.program.tokens);
        let own = program.items[id].parent.and_then(|parent| graph.impls.get(&parent)?.trait_item);
        let used = graph.uses[id].iter().filter(|x| program.items[x.0].kind == ItemKind::Trait);
        let traits: Vec<_> = used.copied().chain(own.map(|own| (own, 0))).collect();
        if traits.is_empty() {
            return;
        }
        let expanded = program.expanded(id).into_iter();
        let defined = expanded.filter(|&at| matches!(tokens.previous(at), "fn" | "const"));
        let mut names: Words = defined.map(|at| tokens.text(at)).collect();
        names.extend(graph.calls.get(&id).into_iter().flat_map(|call| &call.members));
        let implements = own.is_some()
            || graph.calls.contains_key(&id)
            || program.items[id].kind == ItemKind::Value
                && program.expanded(id).iter().any(|&at| tokens.text(at) == "impl");
        for (target, at) in traits {
            let is_object = tokens.previous(tokens.path_start(at)) == "dyn";
            let is_needed = |name: &str| is_object || implements && names.contains(name);
            program.children(target).filter(|x| is_needed(&x.1.name)).for_each(|x| self.keep(x.0));
        }
    }

    /// rustc reports no use between the items that macros make in one module.
    fn keep_neighbouring_calls(&mut self, id: usize) {
        let (program, graph) = (self.program, self.graph);
        let words = graph.calls.get(&id).into_iter().flat_map(|call| &call.words);
        for &other in words.flat_map(|word| graph.named(word)) {
            if graph.calls.contains_key(&other)
                && program.items[other].parent == program.items[id].parent
            {
                self.keep(other);
            }
        }
    }
}
