//! Which imports stay. rustc does not say which import a name came through, so they are first kept
//! on a generous guess, and those that it then reports as unused are dropped.

use super::Selection;
use crate::bundler::program::{Extern, ItemKind};

impl Selection<'_> {
    pub(super) fn is_import_needed(&self, id: usize) -> bool {
        let (program, item) = (self.program, &self.program.items[id]);
        let is_in_use = self.kept[program.crates[item.krate].root];
        // A facade has nothing but imports, and may be reached through another's `*`.
        let mut globbing = program.crates.iter().zip(&self.graph.globbed);
        if !globbing.any(|(krate, seen)| self.kept[krate.root] && seen.contains(&item.krate)) {
            return false;
        }
        let has_code = self.has_code[program.module_of(id)];
        let is_named = self.words.contains(&*item.name);
        // A trait has its effect without being named.
        let may_be_implicit = item.name.starts_with(|x: char| x.is_uppercase() || "*_".contains(x));
        if self.is_named_by_other_builds(id)
            && !matches!(program.source_of(id), Some(Extern::Unusable(..)))
        {
            return true;
        }
        if program.last_token(id).built.is_uncertain() {
            let is_seen = has_code || item.is_public && self.kept[program.module_of(id)];
            return is_seen && (is_named || may_be_implicit) && self.has_source(id);
        }
        if program.attribute(id, "macro_use").is_some() {
            return is_in_use && self.has_source(id);
        }
        let is_visible = has_code || program.is_visible_outside(id);
        let is_needed = |target: usize| {
            let is_trait = matches!(program.items[target].kind, ItemKind::Trait | ItemKind::Call);
            self.kept[target]
                && (is_named || is_trait || item.name == "*" || program.solution().is_none())
        };
        match self.graph.uses[id].is_empty() {
            true => is_visible && is_in_use && (is_named || may_be_implicit) && self.has_source(id),
            false => is_visible && self.graph.targets_of(id).any(is_needed),
        }
    }

    /// The same for a macro call that makes only imports, as a facade's does.
    pub(super) fn are_imports_needed(&self, id: usize) -> bool {
        let is_for_imports =
            self.graph.calls.get(&id).is_some_and(|x| x.makes_imports && x.members.is_empty());
        let is_needed =
            |target: usize| self.kept[target] && self.program.items[target].kind != ItemKind::Macro;
        let is_external =
            self.graph.targets_of(id).all(|x| self.program.items[x].kind == ItemKind::Macro);
        is_for_imports
            && (self.graph.targets_of(id).any(is_needed)
                || is_external && self.kept[self.program.module_of(id)])
    }

    /// Whether the crate that an import starts at will be there.
    fn has_source(&self, id: usize) -> bool {
        match self.program.source_of(id) {
            Some(&Extern::Inlined(krate)) => self.kept[self.program.crates[krate].root],
            Some(Extern::Unusable(..)) => false,
            Some(Extern::Provided(_) | Extern::Std) | None => true,
        }
    }

    /// Gives up an import that does not resolve, and tells whether the token is in one.
    pub(super) fn ban_import_at(&mut self, at: usize) -> bool {
        let imports = self.imports_at(at);
        for &import in &imports {
            self.kept[import] = false;
            self.banned.insert(import);
        }
        self.drop_empty_lists();
        !imports.is_empty()
    }

    /// Drops the imports at these tokens, and what that leaves empty.
    pub fn drop_unused_imports(&mut self, unused: impl Iterator<Item = usize>) {
        let program = self.program;
        for import in unused.flat_map(|at| self.imports_at(at)).collect::<Vec<_>>() {
            let is_offered = program.solution().is_none() && program.items[import].is_public;
            self.kept[import] = is_offered || self.is_import_for_other_builds(import);
        }
        self.drop_empty_lists();
        for (id, module) in program.items.iter().enumerate().rev() {
            let is_mention = |at| {
                program.tokens.text(at) == module.name
                    && self.has_token(at)
                    && program.tokens[at].item != id
            };
            if module.kind == ItemKind::Module && module.parent.is_some() && self.is_empty(id) {
                self.kept[id] = (0..program.tokens.len()).any(is_mention);
            }
        }
    }

    /// A library's kept imports that are at a token, or in the list that it starts.
    fn imports_at(&self, at: usize) -> Vec<usize> {
        let (program, mut found) = (self.program, Vec::new());
        let mut pending = vec![program.tokens[at].item];
        while let Some(id) = pending.pop() {
            match program.items[id].kind {
                ItemKind::Import if self.kept[id] && program.is_library(id) => found.push(id),
                ItemKind::List => pending.extend(&program.items[id].children),
                _ => {}
            }
        }
        found
    }

    fn drop_empty_lists(&mut self) {
        for id in (0..self.kept.len()).rev() {
            if self.program.items[id].kind == ItemKind::List && self.is_empty(id) {
                self.kept[id] = false;
            }
        }
    }

    /// Whether a library's item is kept without any of its children.
    fn is_empty(&self, id: usize) -> bool {
        let mut children = self.program.items[id].children.iter();
        self.kept[id] && self.program.is_library(id) && !children.any(|&child| self.kept[child])
    }
}
