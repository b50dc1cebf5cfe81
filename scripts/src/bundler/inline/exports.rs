//! Keeping each crate's macros its own. `#[macro_export]` would put a macro in the root of the
//! bundle, so in its place imports carry the macro up to the root of its library.

use super::Inliner;
use crate::bundler::source::{Extern, ItemKind};
use std::collections::BTreeSet;

/// The name of the submodule that re-exports a module's exported macros, and those below it.
const EXPORTS: &str = "macros_";

impl Inliner<'_, '_> {
    pub(super) fn export_macros(&mut self) {
        let program = self.program;
        let exports = self.selection.exports();
        let carriers: BTreeSet<_> = exports.iter().flat_map(|x| program.ancestors(x.0)).collect();
        for &module in carriers.iter().filter(|&&id| program.items[id].kind == ItemKind::Module) {
            let mut lines = String::new();
            for (id, item) in program.children(module).filter(|(id, _)| carriers.contains(id)) {
                let own = exports.iter().filter(|export| export.0 == id).map(|x| x.1.to_string());
                let below = format!("super::{}::{EXPORTS}::*", item.name);
                for path in own.chain((item.kind == ItemKind::Module).then_some(below)) {
                    lines += &format!("\n    {}pub(crate) use {path};", self.conditions_of(id));
                }
            }
            self.add_to_module(module, format!("pub(crate) mod {EXPORTS} {{{lines}\n}}"));
            if program.items[module].parent.is_none() {
                self.add_to_module(module, format!("pub(crate) use self::{EXPORTS}::*;"));
            }
        }
        self.import_macros(&exports);
        self.rewrite_macro_paths(&exports);
    }

    /// The `#[cfg]` attributes of an item, which an import of that item must have too.
    fn conditions_of(&self, item: usize) -> String {
        let tokens = &self.program.tokens;
        let attributes = tokens.attributes(self.program.items[item].tokens.start).into_iter();
        let conditions = attributes.filter(|attribute| tokens.text(attribute.start) == "cfg");
        conditions
            .flat_map(|x| x.start - 2..x.end + 1)
            .filter_map(|at| self.draft.text(at))
            .collect()
    }

    /// Imports into each module the macros that `#[macro_use] extern crate` let it call.
    fn import_macros(&mut self, exports: &[(usize, &str)]) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let kept = || (0..program.items.len()).filter(|&id| self.selection.has(id));
        let mut lines = Vec::new();
        for import in kept().filter(|&id| program.attribute(id, "macro_use").is_some()) {
            let Some(&Extern::Inlined(source)) = program.source_of(import) else {
                continue;
            };
            let krate = program.items[import].krate;
            let calls = program
                .tokens_of(&program.crates[krate])
                .filter(|&at| self.selection.has_token(at) && tokens.call(at).is_some());
            let called: BTreeSet<_> =
                calls.flat_map(|at| program.macros.reached(tokens.text(at))).collect();
            let offered = exports.iter().filter(|x| program.items[x.0].krate == source);
            for &(_, name) in offered.filter(|(_, name)| called.contains(name)) {
                let is_namesake = |id: usize, kind| {
                    program.items[id].name == name
                        && program.items[id].kind == kind
                        && program.items[id].krate == krate
                };
                if kept().any(|id| is_namesake(id, ItemKind::Macro)) {
                    continue;
                }
                let modules = kept().filter(|&id| {
                    program.items[id].kind == ItemKind::Module && program.items[id].krate == krate
                });
                for module in modules.filter(|&x| {
                    !program
                        .items_within(x)
                        .any(|id| self.selection.has(id) && is_namesake(id, ItemKind::Import))
                }) {
                    lines.push((
                        module,
                        format!(
                            "#[allow(unused_imports)]\nuse {}::{EXPORTS}::{name};",
                            self.path_to(source)
                        ),
                    ));
                }
            }
        }
        lines.into_iter().for_each(|(module, line)| self.add_to_module(module, line));
    }

    /// Keeps each call and each `pub use` of a macro pointing at the macro that it meant.
    fn rewrite_macro_paths(&mut self, exports: &[(usize, &str)]) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let is_export = |at| exports.iter().any(|&(_, name)| name == tokens.text(at));
        let defines = |name: &str, in_library: bool| {
            program.macros.rules(name).iter().any(|rules| {
                self.selection.has_token(rules.start)
                    && program.crate_at(rules.start).is_solution != in_library
            })
        };
        for at in self
            .draft
            .kept()
            .filter(|&at| self.draft.text(at) == Some(tokens.text(at)))
            .collect::<Vec<_>>()
        {
            let (item, word) = (tokens[at].item, tokens.text(at));
            // A macro that is no longer exported cannot be in a `pub use`.
            if tokens.starts(at, &["pub", "use"]) && !exports.is_empty() {
                if program.is_library(item) || program.items[item].tokens.clone().any(is_export) {
                    self.draft.set(at, "pub(crate)");
                }
            } else if tokens[at].is_head && tokens.call(at).is_some() && program.is_library(item) {
                let export = program.attribute(item, "macro_export");
                // `#[macro_export(local_inner_macros)]` puts `$crate::` before each inner call.
                if export.is_some_and(|attribute| tokens.has(attribute, "local_inner_macros")) {
                    self.draft
                        .prepend(at, &format!("{}::", self.path_to(program.items[item].krate)));
                } else if defines(word, false) && !defines(word, true) && self.compiled_in(at) != 0
                {
                    // The solution comes first, so its own `println!` would reach the libraries.
                    self.draft.prepend(at, "std::");
                }
            }
        }
    }
}
