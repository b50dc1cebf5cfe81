//! Dropping the library modules that nothing needs.
//!
//! This goes by names and not by types, so it errs towards keeping. A module is kept whole or not
//! at all, except for its re-exports, which are kept only if they are used.

mod impls;
mod re_exports;

use super::program::{Item, Program};
use super::tokens::{Kind, Token, Tokens};
use std::collections::{BTreeMap, BTreeSet};

/// Keeps the `wanted` modules with all that is in them, and what they need.
pub fn shake(program: &mut Program, wanted: &[usize]) {
    re_exports::split(program);
    let mut shaker = Shaker::new(program);
    for id in 0..program.modules.len() {
        let mut ancestors = std::iter::successors(Some(id), |&id| program.modules[id].parent);
        if ancestors.any(|ancestor| wanted.contains(&ancestor)) {
            shaker.keep_module(id);
            shaker.keep_items(id, |_, _| true);
        }
    }
    let mut before = 0;
    while std::mem::replace(&mut before, shaker.items.len()) < before {
        for (id, module) in program.modules.iter().enumerate() {
            if shaker.modules.contains(&id) {
                shaker
                    .keep_items(id, |shaker, item| item.child.is_none() && shaker.is_used(item, 0));
            } else if shaker.modules.contains(&module.krate) && shaker.is_needed(id) {
                shaker.keep_module(id);
            }
        }
    }
    let kept = shaker.items;
    for (id, module) in program.modules.iter_mut().enumerate() {
        let items = std::mem::take(&mut module.items).into_iter().enumerate();
        module.items = items.filter(|x| kept.contains(&(id, x.0))).map(|x| x.1).collect();
    }
}

struct Shaker<'a> {
    program: &'a Program,
    /// The definitions of each macro.
    definitions: BTreeMap<String, Vec<&'a [Token]>>,
    /// Whether a path that starts with `core` or `alloc` may lead into a bundled module.
    has_own_core: bool,
    /// What is kept so far. An item is its module and its index there.
    modules: BTreeSet<usize>,
    items: BTreeSet<(usize, usize)>,
    /// Every word in kept code.
    words: BTreeSet<&'a str>,
    /// The words that may name a module: any module, or a child of the given one.
    segments: BTreeSet<(Option<usize>, &'a str)>,
}

impl<'a> Shaker<'a> {
    fn new(program: &'a Program) -> Self {
        let mut definitions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (name, item) in program.items().filter_map(|(_, x)| Some((x.macro_name()?, x))) {
            definitions.entry(name).or_default().push(&item.tokens[..]);
        }
        let (modules, items, words, segments) = Default::default();
        let has_own_core = program.modules.iter().any(|x| x.name == "core" || x.name == "alloc");
        Shaker { program, definitions, has_own_core, modules, items, words, segments }
    }

    fn keep_module(&mut self, id: usize) {
        if self.modules.insert(id) {
            self.keep_items(id, |_, item| item.child.is_none() && re_exports::tree(item).is_none());
            if let Some(parent) = self.program.modules[id].parent {
                self.keep_module(parent);
                self.keep_items(parent, |_, item| item.child == Some(id));
            }
        }
    }

    fn keep_items(&mut self, id: usize, test: impl Fn(&Self, &'a Item) -> bool) {
        for (index, item) in self.program.modules[id].items.iter().enumerate() {
            if !self.items.contains(&(id, index)) && test(self, item) {
                self.items.insert((id, index));
                self.note_names(id, &item.tokens);
            }
        }
    }

    fn note_names(&mut self, id: usize, tokens: &'a [Token]) {
        let program = self.program;
        // A glob can bring any module into scope, and a macro can be called from anywhere.
        let sees_all = program.modules[id].has_glob || tokens.has("macro_rules");
        let mut arguments_end = 0;
        for (at, token) in tokens.iter().enumerate() {
            if token.kind == Kind::Literal && token.text.contains('{') {
                // A format string can capture a name.
                self.words.extend(token.text.split(|x: char| !x.is_alphanumeric() && x != '_'));
            }
            if token.kind != Kind::Word {
                continue;
            }
            self.words.insert(&token.text);
            if self.definitions.contains_key(&token.text) && tokens.is_call(at) {
                arguments_end = arguments_end.max(tokens.group_end(at + 2));
            }
            let is_path = token.is_import || tokens.text(at + 1) == "::";
            if at < arguments_end {
                self.segments.insert((None, &token.text));
            } else if is_path && (!token.is_std || self.has_own_core) {
                self.segments.insert(((token.is_head && !sees_all).then_some(id), &token.text));
            }
            if (is_path && token.is_head || at < arguments_end || tokens.before(at, 2) == "extern")
                && let Some(&root) = program.crate_of(id).externs.get(&token.text)
            {
                self.keep_module(root);
            }
        }
    }

    fn is_needed(&self, id: usize) -> bool {
        let module = &self.program.modules[id];
        let is_named = |scope| self.segments.contains(&(scope, &module.name));
        let is_reachable = module.parent.is_some_and(|parent| self.modules.contains(&parent));
        let is_for_linker = |attribute: &&[Token]| {
            ["no_mangle", "export_name", "global_allocator", "used"]
                .iter()
                .any(|x| attribute.has(x))
        };
        let works_unnamed = |item: &'a Item| {
            item.tokens.leading_attributes().iter().any(is_for_linker)
                || item.macro_name().is_some_and(|name| self.words.contains(&*name))
                || self.has_live_impl(id, item)
        };
        is_reachable && (is_named(None) || is_named(module.parent))
            || module.items.iter().any(works_unnamed)
    }

    /// An item's tokens and, for a macro call, those of the macros that it may expand.
    fn expansions(&self, item: &'a Item) -> Vec<&'a [Token]> {
        let mut found = if item.macro_name().is_some() { vec![] } else { vec![&item.tokens[..]] };
        let (mut seen, mut next) = (BTreeSet::new(), 0);
        while let (Some(&tokens), Some(syn::Item::Macro(_))) = (found.get(next), &item.syntax) {
            let calls =
                (0..tokens.len()).filter(|&at| tokens.is_call(at)).map(|at| tokens.text(at));
            found.extend(
                calls.filter(|x| seen.insert(*x)).filter_map(|x| self.definitions.get(x)).flatten(),
            );
            next += 1;
        }
        found
    }
}
