//! The items that belong with what is kept, though nothing names them.

use super::graph::Impl;
use super::{Margin, Selection};
use crate::bundler::program::ItemKind;

impl Selection<'_> {
    pub(super) fn is_implied(&self, id: usize) -> bool {
        let (program, item) = (self.program, &self.program.items[id]);
        let Some(parent) = item.parent else { return false };
        let is_in_use = self.kept[program.crates[item.krate].root];
        match (&item.kind, &program.items[parent].kind) {
            (ItemKind::Import, _) => self.is_import_needed(id),
            (ItemKind::List | ItemKind::Module, _) => false,
            _ if self.margin == Margin::Everything && is_in_use => true,
            _ if self.is_needed_by_other_builds(id) => true,
            (_, ItemKind::Trait) => {
                self.kept[parent] && (item.kind != ItemKind::Value || self.margin > Margin::None)
            }
            (_, ItemKind::Impl(header)) if !header.trait_path.is_empty() => {
                let declared = self.graph.impls.get(&parent).and_then(|x| x.trait_item).into_iter();
                let mut namesakes =
                    declared.flat_map(|x| program.children(x)).filter(|x| x.1.name == item.name);
                self.kept[parent] && namesakes.next().is_none_or(|(first, _)| self.kept[first])
            }
            // A snippet's user may call any method.
            (_, ItemKind::Impl(_)) => {
                program.solution().is_none()
                    && item.is_public
                    && self.can_apply(&self.graph.impls[&parent])
            }
            _ => {
                self.is_impl_implied(id)
                    || self.are_imports_needed(id)
                    || is_in_use && self.is_for_the_linker(id)
            }
        }
    }

    fn is_impl_implied(&self, id: usize) -> bool {
        let Some(found) = self.graph.mere_impl(id) else {
            return false;
        };
        let is_blanket = matches!(&self.program.items[id].kind,
            ItemKind::Impl(header) if header.self_type.len() == 1 && found.types.is_empty());
        // No code names these, and without the first two it may compile and mean something else.
        let is_implicit = ["Drop", "Copy", "Send", "Sync"].iter().any(|x| found.traits.contains(x));
        let is_wanted = self.margin > Margin::None || is_blanket || is_implicit;
        is_wanted && !found.needs.is_empty() && self.can_apply(found)
    }

    pub(super) fn can_apply(&self, found: &Impl) -> bool {
        found.needs.iter().all(|set| set.iter().any(|&item| self.is_present(item)))
    }

    /// An alias counts as there when what it stands for is.
    fn is_present(&self, item: usize) -> bool {
        let is_alias = self.program.items[item].kind == ItemKind::Alias;
        self.kept[item]
            || is_alias && self.graph.targets_of(item).all(|x| x != item && self.is_present(x))
    }

    /// Such an item has its effect without being named. A snippet has those of its own modules.
    fn is_for_the_linker(&self, id: usize) -> bool {
        let (program, tokens) = (self.program, &self.program.tokens);
        let is_mark = |at| {
            matches!(tokens.text(at), "used" | "global_allocator" | "no_mangle" | "export_name")
        };
        let is_wanted = program.solution().is_some() || self.has_code[program.module_of(id)];
        is_wanted
            && tokens.attributes(program.items[id].tokens.start).into_iter().flatten().any(is_mark)
    }
}
