//! Code for another platform or build. rustc has told nothing of it, so it goes by names: it stays
//! if kept code names it, and keeps whatever it names.

use super::Selection;
use super::graph::Words;
use crate::bundler::program::{ItemKind, Program};
use crate::bundler::tokens::{Kind, Tokens};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Needs<'a> {
    /// Every name in kept code of that kind.
    words: Words<'a>,
    /// Those that are written as an item's would be, and not as a variable's or a method's.
    items: Words<'a>,
    methods: Words<'a>,
    /// The modules that have such code.
    modules: BTreeSet<usize>,
    /// What it may use, directly or not. Nothing shows which of these items' `impl`s it needs.
    reached: BTreeSet<usize>,
    /// Whether it may show a value of a type that it does not name.
    formats: bool,
}

impl<'a> Selection<'a> {
    pub(super) fn follow_for_other_builds(&mut self, id: usize) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let is_import = matches!(program.items[id].kind, ItemKind::Import | ItemKind::List);
        for at in program.own_tokens(id).filter(|&at| tokens[at].built.is_uncertain()) {
            let (needs, word) = (&mut self.other_builds, tokens.text(at));
            needs.formats |= matches!(word, "dbg" | "Debug")
                || tokens[at].kind == Kind::Literal && word.contains('{');
            if !tokens[at].is_name() || tokens[at].is_std || is_in_condition(tokens, at) {
                continue;
            }
            needs.words.insert(word);
            needs.modules.extend((!is_import).then(|| program.module_of(id)));
            let is_applied = matches!(tokens.next(at), "(" | "::" | "!");
            let is_plain = word.starts_with(char::is_lowercase) && !is_applied && !is_import;
            let is_value = is_plain && matches!(tokens.previous(at), "(" | "," | "=" | "::");
            if matches!(tokens.previous(at), "." | "::" | "fn") && (!is_plain || is_value) {
                needs.methods.insert(word);
            }
            if !matches!(tokens.previous(at), "." | "$" | "fn") && (!is_plain || is_value) {
                needs.items.insert(word);
            }
        }
    }

    fn reach(&mut self, id: usize) {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            let item = &self.program.items[id];
            if item.kind != ItemKind::Module && self.other_builds.reached.insert(id) {
                let members = item.children.iter().filter(|_| self.is_mere_impl(id));
                pending
                    .extend(self.graph.targets_of(id).chain(item.parent).chain(members.copied()));
            }
        }
    }

    /// Extends `reached` by what has been kept or named since the last call.
    pub(super) fn catch_up_with_other_builds(&mut self) {
        for id in (0..self.kept.len()).filter(|&id| self.kept[id]).collect::<Vec<_>>() {
            if self.is_named_by_other_builds(id) || self.is_impl_for_other_builds(id) {
                self.reach(id);
            }
        }
    }

    pub(super) fn is_needed_by_other_builds(&self, id: usize) -> bool {
        self.is_named_by_other_builds(id)
            || self.is_impl_for_other_builds(id)
            || self.is_shown_by_other_builds(id)
            || is_for_other_builds(self.program, id) && self.is_stand_in(id)
    }

    pub(super) fn is_import_for_other_builds(&self, id: usize) -> bool {
        let (needs, item) = (&self.other_builds, &self.program.items[id]);
        let is_own_non_trait = |target: usize| {
            !matches!(self.program.items[target].kind, ItemKind::Trait | ItemKind::Call)
                && item.name != "*"
        };
        let may_be_implicit = !item.name.starts_with(char::is_lowercase)
            && !self.graph.targets_of(id).any(is_own_non_trait);
        let is_seen = needs.modules.contains(&self.program.module_of(id))
            || self.program.is_visible_outside(id) && !needs.modules.is_empty() && item.name == "*";
        needs.words.contains(&*item.name) || may_be_implicit && is_seen
    }

    /// Whether another build may call this macro, and so need any of its rules.
    pub fn is_macro_for_other_builds(&self, name: &str) -> bool {
        let mut called =
            self.other_builds.items.iter().flat_map(|x| self.program.macros.reached(x));
        called.any(|called| called == name)
    }

    fn is_named_by_other_builds(&self, id: usize) -> bool {
        let (needs, item) = (&self.other_builds, &self.program.items[id]);
        let Some(parent) = item.parent.filter(|_| item.kind != ItemKind::Module) else {
            return false;
        };
        match self.graph.calls.get(&id) {
            Some(call) => {
                let is_inherent = !self.graph.impls.contains_key(&id) && self.is_offered(parent);
                !call.items.is_disjoint(&needs.items)
                    || is_inherent && !call.members.is_disjoint(&needs.methods)
            }
            None if self.is_member(id) => {
                needs.methods.contains(&*item.name) && self.is_offered(parent)
            }
            None => needs.items.contains(&*item.name),
        }
    }

    fn is_impl_for_other_builds(&self, id: usize) -> bool {
        let Some(found) = self.graph.impls.get(&id).filter(|_| self.is_mere_impl(id)) else {
            return false;
        };
        let is_reached = |item: &usize| self.other_builds.reached.contains(item);
        found.needs.iter().flatten().any(is_reached) && self.can_apply(found)
    }

    fn is_shown_by_other_builds(&self, id: usize) -> bool {
        let Some(found) = self.graph.impls.get(&id).filter(|_| self.other_builds.formats) else {
            return false;
        };
        let shows = found.traits.contains("Debug") || found.traits.contains("Display");
        shows && self.is_mere_impl(id) && self.can_apply(found)
    }

    /// Whether an item for another build may take the place there of one that is used here.
    fn is_stand_in(&self, id: usize) -> bool {
        let (program, item) = (self.program, &self.program.items[id]);
        let is_named =
            |name: &&str| self.words.contains(name) || !name.starts_with(char::is_alphabetic);
        let is_in_use = self.kept[program.crates[item.krate].root];
        let call = self.graph.calls.get(&id);
        is_in_use
            && match self.graph.impls.get(&id).filter(|_| self.is_mere_impl(id)) {
                Some(found) => {
                    self.can_apply(found)
                        && (found.types.is_empty() || found.types.iter().any(is_named))
                }
                None if call.is_some() => {
                    call.is_some_and(|x| x.items.iter().chain(&x.members).any(is_named))
                }
                None => {
                    is_named(&&*item.name)
                        && (!self.is_member(id) || item.parent.is_some_and(|x| self.is_offered(x)))
                }
            }
    }

    fn is_member(&self, id: usize) -> bool {
        let parent = self.program.items[id].parent.map(|parent| &self.program.items[parent].kind);
        matches!(parent, Some(ItemKind::Trait | ItemKind::Impl(_)))
    }

    /// Whether kept code could call the methods of a trait or of an inherent `impl`.
    fn is_offered(&self, parent: usize) -> bool {
        match self.graph.impls.get(&parent) {
            Some(found) => found.traits.is_empty() && self.can_apply(found),
            None => self.kept[parent] || self.words.contains(&*self.program.items[parent].name),
        }
    }
}

fn is_for_other_builds(program: &Program, id: usize) -> bool {
    let item = &program.items[id];
    let is_uncertain = |at: usize| program.tokens[at].built.is_uncertain();
    is_uncertain(item.tokens.end - 1)
        || item.kind == ItemKind::Call && item.tokens.clone().any(is_uncertain)
}

fn is_in_condition(tokens: &Tokens, at: usize) -> bool {
    tokens.text(at) == "cfg" || tokens.groups(at).any(|open| tokens.previous(open) == "cfg")
}
