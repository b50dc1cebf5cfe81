//! Code for another platform or build. rustc has told nothing of it, so it goes by names: it stays
//! if kept code names it, and keeps whatever it names.

use super::Selection;
use super::graph::Words;
use crate::bundler::closure;
use crate::bundler::program::{Extern, ItemKind};
use crate::bundler::tokens::{Kind, Tokens};
use std::collections::BTreeSet;

#[derive(Default, Clone)]
pub struct Needs<'a> {
    /// Every name in kept code of that kind.
    words: Words<'a>,
    /// Those that are written as an item's would be, and not as a variable's or a method's.
    /// Each is with a crate that it may be in.
    items: BTreeSet<(usize, &'a str)>,
    methods: Words<'a>,
    /// The names of the kept items of any kind, each with its crate.
    kept_names: BTreeSet<(usize, &'a str)>,
    /// The modules that have such code.
    modules: BTreeSet<usize>,
    /// Those, the modules that they import everything from, and the traits that this puts in scope.
    in_scope: BTreeSet<usize>,
    /// The types that its variables may have. It may use their operators without a word.
    nearby: BTreeSet<usize>,
    /// What it may use, directly or not. Nothing shows which of these items' `impl`s it needs.
    reached: BTreeSet<usize>,
    /// Whether it may show a value of a type that it does not name.
    formats: bool,
}

impl<'a> Selection<'a> {
    pub(super) fn follow_for_other_builds(&mut self, id: usize) {
        let program = self.program;
        let (item, call) = (&program.items[id], self.graph.calls.get(&id));
        let made =
            call.into_iter().flat_map(|call| call.items.iter().chain(&call.members)).copied();
        let names = made.chain(call.is_none().then_some(&*item.name));
        self.other_builds.kept_names.extend(names.map(|name| (item.krate, name)));
        // A snippet's macros are called by code that is yet to be written.
        let is_offered = program.solution().is_none() && program.is_exported_macro(id);
        self.note_names(id, is_offered);
    }

    /// Notes the names in an item's code for other builds, or in all of it.
    fn note_names(&mut self, id: usize, in_all: bool) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let is_import = matches!(program.items[id].kind, ItemKind::Import | ItemKind::List);
        let source = is_import.then(|| program.source_of(id)).flatten();
        let (mut has_code, mut has_variables) = (false, false);
        for at in program.own_tokens(id).filter(|&at| in_all || tokens[at].built.is_uncertain()) {
            let (needs, text) = (&mut self.other_builds, tokens.text(at));
            let krate =
                source.or(program.extern_at(tokens.path_start(at))).and_then(Extern::inlined);
            let crates = &self.graph.globbed[krate.unwrap_or(program.items[id].krate)];
            let mut add_item = |name| needs.items.extend(crates.iter().map(|&krate| (krate, name)));
            if tokens[at].kind == Kind::Literal && text.contains('{') {
                let captured = text.split('{').skip(1).filter_map(|x| x.split([':', '}']).next());
                captured.clone().for_each(add_item);
                needs.words.extend(captured);
                needs.formats = true;
            } else if tokens[at].is_name() && !tokens[at].is_std && !is_in_condition(tokens, at) {
                let is_applied = matches!(tokens.next(at), "(" | "::" | "!");
                let is_plain = text.starts_with(char::is_lowercase) && !is_applied && !is_import;
                let may_be_item =
                    !is_plain || matches!(tokens.previous(at), "(" | "," | "=" | "::");
                if may_be_item && !matches!(tokens.previous(at), "." | "$" | "fn") {
                    add_item(text);
                }
                if may_be_item && matches!(tokens.previous(at), "." | "::" | "fn") {
                    needs.methods.insert(text);
                }
                needs.words.insert(text);
                needs.formats |= matches!(text, "dbg" | "Debug");
                has_code |= !is_import;
                has_variables |= is_plain || text.starts_with('_');
            }
        }
        if has_variables {
            let used = self.graph.targets_of(id);
            self.other_builds.nearby.extend(used.flat_map(|x| self.graph.targets_of(x).chain([x])));
        }
        if has_code && self.other_builds.modules.insert(program.module_of(id)) {
            let in_scope = self.graph.scope_of(program.module_of(id));
            self.other_builds.in_scope.extend(in_scope);
        }
    }

    /// Extends `reached` by what has been kept or named since the last call, and tells whether it
    /// has grown.
    pub(super) fn catch_up_with_other_builds(&mut self) -> bool {
        let (program, known) =
            (self.program, self.other_builds.reached.len() + self.other_builds.items.len());
        let named: Vec<_> = (0..self.kept.len())
            .filter(|&id| self.kept[id] && self.is_named_by_other_builds(id))
            .collect();
        let impls =
            (0..self.kept.len()).filter(|&id| self.kept[id] && self.is_impl_for_other_builds(id));
        let reached = closure(impls.chain(named.clone()), |id| {
            let item = &program.items[id];
            let members = self.graph.mere_impl(id).map_or(&[][..], |_| &item.children);
            let next = self.graph.targets_of(id).chain(item.parent).chain(members.iter().copied());
            next.filter(|&id| program.items[id].kind != ItemKind::Module)
        });
        self.other_builds.reached.extend(reached);
        // rustc has not seen the rules that those calls would use.
        for id in named.into_iter().filter(|&id| program.items[id].kind == ItemKind::Macro) {
            self.note_names(id, true);
        }
        self.other_builds.reached.len() + self.other_builds.items.len() > known
    }

    pub(super) fn is_needed_by_other_builds(&self, id: usize) -> bool {
        self.is_named_by_other_builds(id)
            || self.is_impl_for_other_builds(id)
            || self.is_implicit_in_other_builds(id)
            || self.is_stand_in(id)
    }

    pub(super) fn is_import_for_other_builds(&self, id: usize) -> bool {
        let (needs, item) = (&self.other_builds, &self.program.items[id]);
        let is_own_non_trait = |target: usize| {
            !matches!(self.program.items[target].kind, ItemKind::Trait | ItemKind::Call)
                && item.name != "*"
        };
        let may_be_implicit = !item.name.starts_with(char::is_lowercase)
            && !self.graph.targets_of(id).any(is_own_non_trait);
        let is_seen = needs.in_scope.contains(&self.program.module_of(id));
        needs.words.contains(&*item.name) || may_be_implicit && is_seen
    }

    /// Whether another build may call this macro, and so need any of its rules.
    pub fn is_macro_for_other_builds(&self, name: &str) -> bool {
        let mut called =
            self.other_builds.items.iter().flat_map(|x| self.program.macros.reached(x.1));
        called.any(|called| called == name)
    }

    pub(super) fn is_named_by_other_builds(&self, id: usize) -> bool {
        let (needs, item) = (&self.other_builds, &self.program.items[id]);
        let is_named = |name: &str| needs.items.contains(&(item.krate, name));
        let Some(parent) = item.parent.filter(|_| item.kind != ItemKind::Module) else {
            return false;
        };
        match self.graph.calls.get(&id) {
            Some(call) => {
                let is_inherent = !self.graph.impls.contains_key(&id) && self.is_offered(parent);
                call.items.iter().any(|name| is_named(name))
                    || is_inherent && !call.members.is_disjoint(&needs.methods)
            }
            None if self.is_member(id) => {
                needs.methods.contains(&*item.name) && self.is_offered(parent)
            }
            None if item.kind == ItemKind::Import => {
                let is_seen = needs.modules.contains(&self.program.module_of(id))
                    || self.program.is_visible_outside(id);
                is_named(&item.name) && is_seen
            }
            None => is_named(&item.name),
        }
    }

    fn is_impl_for_other_builds(&self, id: usize) -> bool {
        let Some(found) = self.graph.mere_impl(id) else {
            return false;
        };
        let is_reached = |item: &usize| self.other_builds.reached.contains(item);
        found.needs.iter().flatten().any(is_reached) && self.can_apply(found)
    }

    /// Whether they may use an `impl` of one of std's traits on a type that they do not name.
    fn is_implicit_in_other_builds(&self, id: usize) -> bool {
        let Some(found) = self.graph.mere_impl(id).filter(|x| x.trait_item.is_none()) else {
            return false;
        };
        let needs = &self.other_builds;
        let shows = found.traits.contains("Debug") || found.traits.contains("Display");
        let is_nearby = |&item: &usize| {
            needs.nearby.contains(&item) && self.program.items[item].kind != ItemKind::Trait
        };
        (shows && needs.formats || found.needs.iter().flatten().any(is_nearby))
            && self.can_apply(found)
    }

    /// Whether an item for another build may take the place there of one that is used here.
    fn is_stand_in(&self, id: usize) -> bool {
        let (program, item) = (self.program, &self.program.items[id]);
        let is_named =
            |name: &&str| self.words.contains(name) || !name.starts_with(char::is_alphabetic);
        let has_namesake =
            |&name: &&str| self.other_builds.kept_names.contains(&(item.krate, name));
        let is_uncertain = |at: usize| program.tokens[at].built.is_uncertain();
        let call = self.graph.calls.get(&id);
        let is_conditional = is_uncertain(item.tokens.end - 1)
            || call.is_some() && item.tokens.clone().any(is_uncertain);
        if !is_conditional || !self.kept[program.crates[item.krate].root] {
            return false;
        }
        if let Some(found) = self.graph.mere_impl(id) {
            return self.can_apply(found)
                && (found.types.is_empty() || found.types.iter().any(is_named));
        }
        let is_offered = !self.is_member(id) || item.parent.is_some_and(|x| self.is_offered(x));
        is_offered
            && call.map_or(is_named(&&*item.name), |x| {
                x.items.iter().chain(&x.members).any(has_namesake)
            })
    }

    fn is_member(&self, id: usize) -> bool {
        let parent = self.program.items[id].parent.map(|parent| &self.program.items[parent].kind);
        matches!(parent, Some(ItemKind::Trait | ItemKind::Impl(_)))
    }

    /// Whether kept code could call the methods of a trait or of an inherent `impl`.
    fn is_offered(&self, parent: usize) -> bool {
        match self.graph.impls.get(&parent) {
            Some(found) => found.traits.is_empty() && self.can_apply(found),
            None => self.kept[parent] || self.other_builds.in_scope.contains(&parent),
        }
    }
}

fn is_in_condition(tokens: &Tokens, at: usize) -> bool {
    tokens.text(at) == "cfg" || tokens.groups(at).any(|open| tokens.previous(open) == "cfg")
}
