//! The items that have been chosen so far, in the form that the rules for choosing more look at.

use super::graph::Graph;
use super::impls::Impl;
use super::words::Words;
use crate::bundler::source::{Built, ItemKind, Program};
use std::collections::BTreeMap;

/// How much is kept beyond what is known to be needed. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Surplus {
    Nothing,
    /// Every `impl` with no members that could apply. Such an `impl` may choose between two
    /// methods: std's `Fuse` has a faster `next` for `impl FusedIterator for Chunks {}`.
    Markers,
    /// Every `impl` that the user's code could call, and every method of a kept trait.
    Impls,
    /// The other `impl`s, and every import that could be of a trait.
    Imports,
    /// Every item of the crates that are in use.
    Everything,
}

pub struct Kept<'a> {
    pub program: &'a Program,
    pub graph: &'a Graph<'a>,
    pub surplus: Surplus,
    /// Whether each item is kept.
    items: Vec<bool>,
    /// For each module, whether anything but modules and imports is kept in it, at any depth.
    has_code: Vec<bool>,
    /// The names in all the kept code.
    pub words: Words<'a>,
    /// For each module, the names in its kept code at any depth, and in the macros called there.
    words_by_module: BTreeMap<usize, Words<'a>>,
}

impl<'a> Kept<'a> {
    pub fn nothing(graph: &'a Graph<'a>, surplus: Surplus) -> Kept<'a> {
        let (program, none) = (graph.program, vec![false; graph.program.items.len()]);
        let (words, words_by_module) = Default::default();
        Kept {
            program,
            graph,
            surplus,
            items: none.clone(),
            has_code: none,
            words,
            words_by_module,
        }
    }

    pub fn insert(&mut self, id: usize) {
        let (program, tokens) = (self.program, &self.program.tokens);
        self.items[id] = true;
        let is_code =
            !matches!(program.items[id].kind, ItemKind::Module | ItemKind::Import | ItemKind::List);
        let mut words = Words::new();
        for at in program.expanded(id).into_iter().filter(|&at| tokens[at].built != Built::Never) {
            words.extend(tokens[at].captured_names());
            words.extend(
                (tokens[at].is_name() && !tokens.declares_type(at)).then(|| tokens.text(at)),
            );
        }
        for module in program.ancestors(id).filter(|&x| program.items[x].kind == ItemKind::Module) {
            self.has_code[module] |= is_code;
            self.words_by_module.entry(module).or_default().extend(&words);
        }
        self.words.extend(words);
    }

    pub fn remove(&mut self, id: usize) {
        self.items[id] = false;
    }

    pub fn has(&self, id: usize) -> bool {
        self.items[id]
    }

    pub fn ids(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(|&id| self.items[id])
    }

    /// Whether anything of this crate is kept.
    pub fn has_crate(&self, krate: usize) -> bool {
        self.items[self.program.crates[krate].root]
    }

    /// Whether the module that holds an item has kept code, which could use that item.
    pub fn has_code_beside(&self, id: usize) -> bool {
        self.has_code[self.program.module_of(id)]
    }

    /// Whether the kept code in the module that holds an item has the item's name in it.
    pub fn is_named_nearby(&self, id: usize) -> bool {
        let words = self.words_by_module.get(&self.program.module_of(id));
        words.is_some_and(|words| words.contains(&*self.program.items[id].name))
    }

    /// Whether the kept code of the user's own crates has this name in it.
    pub fn is_named_by_user(&self, name: &str) -> bool {
        let own = self.program.crates.iter().filter(|krate| krate.notice.is_none());
        own.filter_map(|krate| self.words_by_module.get(&krate.root)).any(|x| x.contains(name))
    }

    /// Whether the types and the trait of an `impl` are all there.
    pub fn can_apply(&self, found: &Impl) -> bool {
        found.needs.iter().all(|meanings| meanings.iter().any(|&id| self.is_present(id)))
    }

    /// After `type M = Matrix;`, an `impl Drop for M` applies to `Matrix` even if `M` is not kept.
    fn is_present(&self, id: usize) -> bool {
        let is_alias = self.program.items[id].kind == ItemKind::Alias;
        self.items[id]
            || is_alias && self.graph.targets_of(id).all(|x| x != id && self.is_present(x))
    }
}
