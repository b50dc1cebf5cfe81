//! Writing the bundle: the solution as it was written, and the libraries compactly.

use super::macros::{Export, Macros};
use super::program::Program;
use super::tokens::{Token, Tokens};

/// In each library module with exported macros, the module that gives them a path.
const EXPORTS: &str = "exported_macros";

pub struct Renderer<'a> {
    pub program: &'a Program,
    pub macros: &'a Macros,
    /// The name of each crate's module.
    pub names: &'a [String],
    /// Code that ends every module.
    pub footer: &'a str,
}

impl Renderer<'_> {
    pub fn bundle(&self) -> String {
        let mut text = String::new();
        // Libraries were never subject to the solution's lints. A template's lints are unknown,
        // but `unused` is the one that a library would trip.
        let mut allowed = vec!["warnings".to_string()];
        if self.program.crates[0].is_solution {
            self.module(0, &mut text);
            let attributes = self.program.modules[0].items[0].tokens.leading_attributes();
            let lints = attributes
                .iter()
                .filter(|x| x.spell(0, &["deny", "("]) || x.spell(0, &["forbid", "("]));
            allowed
                .extend(lints.map(|x| spelling(&x[2..x.len() - 1]).trim_end_matches(',').into()));
        } else {
            allowed.push("unused".into());
        }
        text + &self.libraries((0..self.program.crates.len()).collect(), |_| {
            format!("allow({})", allowed.join(", "))
        })
    }

    /// One library, with these lints turned into errors, and those that it depends on.
    pub fn library_denying(&self, krate: usize, lints: &str) -> String {
        // They may be compiled in an edition whose prelude lacks these.
        let prelude =
            "mod prelude_2021 { pub use std::{convert::{TryFrom, TryInto}, iter::FromIterator}; }";
        let renderer = Renderer { footer: "use crate::prelude_2021::*;\n", ..*self };
        renderer.libraries(self.program.with_dependencies(krate), |root| {
            format!("deny({})", if root == krate { lints } else { "" })
        }) + prelude
    }

    fn libraries(&self, mut roots: Vec<usize>, attribute: impl Fn(usize) -> String) -> String {
        let (crates, mut text) = (&self.program.crates, String::new());
        roots.retain(|&root| !crates[root].is_solution && self.program.is_kept(root));
        roots.sort_by_key(|&root| !crates[root].is_local);
        for root in roots {
            text += "\n";
            if !crates[root].is_local {
                // Comments nest, so neither of their marks may be inside.
                let notice = crates[root].notice.trim().replace("/*", "/ *").replace("*/", "* /");
                text += &format!("/* {} */\n", notice.replace("\n\n", "\n"));
            }
            text += &format!("#[{}]\npub mod {} {{", attribute(root), self.names[root]);
            self.module(root, &mut text);
            text += "}\n";
        }
        text
    }

    fn module(&self, id: usize, text: &mut String) {
        let module = &self.program.modules[id];
        let is_solution = self.program.crate_of(id).is_solution;
        let space = |gap: &str| if is_solution { gap.to_string() } else { compact(gap) };
        // A file that is inlined starts on a line of its own.
        let mut opens_file = !module.is_inline && !text.is_empty();
        for item in &module.items {
            for (at, token) in item.tokens.iter().enumerate() {
                let line_break = if std::mem::take(&mut opens_file) { "\n" } else { "" };
                *text += &space(&format!("{line_break}{}", token.gap));
                // The libraries' modules could not undo a `forbid`.
                let is_forbid = token.text == "forbid"
                    && at >= 3
                    && item.tokens.spell(at - 3, &["#", "!", "["]);
                *text += if is_forbid && id == 0 { "deny" } else { &token.text };
            }
            if let Some(child) = item.child {
                *text += " {";
                self.module(child, text);
                *text += "}";
            }
        }
        let added = self.macro_imports(id) + &self.macro_exports(id) + self.footer;
        *text += &match module.is_inline && added.is_empty() {
            true => space(&module.last_gap),
            false => format!("{}\n{added}", space(&module.last_gap).trim_end()),
        };
    }

    /// `#[macro_export]` would put a macro in the root of the bundle. In its place, imports carry
    /// it up to the root of its library.
    fn macro_exports(&self, id: usize) -> String {
        let module = &self.program.modules[id];
        let mut lines = String::new();
        for (index, item) in module.items.iter().enumerate() {
            let own = self.macros.export(id, index);
            let child = item.child.filter(|&child| !self.macro_exports(child).is_empty());
            let below = child
                .map(|child| format!("super::{}::{EXPORTS}::*", self.program.modules[child].name));
            if let Some(path) = below.or(own.map(|export| export.name.clone())) {
                let conditions =
                    item.tokens.leading_attributes().into_iter().filter(|x| x.text(0) == "cfg");
                let conditions: String =
                    conditions.map(|x| format!("#[{}] ", spelling(x))).collect();
                lines += &format!("\t{conditions}pub(crate) use {path};\n");
            }
        }
        let at_root = if module.parent.is_none() {
            format!("pub(crate) use self::{EXPORTS}::*;\n")
        } else {
            String::new()
        };
        if lines.is_empty() {
            lines
        } else {
            format!("pub(crate) mod {EXPORTS} {{\n{lines}}}\n{at_root}")
        }
    }

    /// What `#[macro_use] extern crate` gave every module of a crate.
    fn macro_imports(&self, id: usize) -> String {
        let (module, krate) = (&self.program.modules[id], self.program.crate_of(id));
        let mut paths = std::collections::BTreeSet::new();
        for item in &self.program.modules[module.krate].items {
            let Some(syn::Item::ExternCrate(import)) = &item.syntax else { continue };
            let target = krate.externs.get(&import.ident.to_string());
            let Some(&target) =
                target.filter(|_| import.attrs.iter().any(|x| x.path().is_ident("macro_use")))
            else {
                continue;
            };
            for Export { name, .. } in self
                .macros
                .exports
                .iter()
                .filter(|x| self.program.modules[x.module].krate == target)
            {
                let is_imported = module
                    .items
                    .iter()
                    .any(|x| x.tokens.iter().any(|x| x.is_import && x.text == *name));
                let is_own = self.program.items().any(|(x, item)| {
                    x.krate == module.krate && item.macro_name().as_ref() == Some(name)
                });
                if !is_imported && !is_own {
                    paths.insert(format!("crate::{}::{EXPORTS}::{name}", self.names[target]));
                }
            }
        }
        paths.iter().map(|path| format!("#[allow(unused_imports)]\nuse {path};\n")).collect()
    }
}

fn spelling(tokens: &[Token]) -> String {
    tokens.iter().map(|token| &*token.text).collect()
}

/// A library loses its empty lines and its comments, but not a licence, and is indented by tabs.
fn compact(gap: &str) -> String {
    let is_notice = || ["copyright", "licen"].iter().any(|word| gap.to_lowercase().contains(word));
    match gap.rsplit_once('\n') {
        _ if gap.is_empty() || gap.contains('/') && is_notice() => gap.into(),
        Some((_, last)) => {
            let spaces = last.replace('\t', "    ").chars().take_while(|&x| x == ' ').count();
            format!("\n{}", "\t".repeat(spaces / 4))
        }
        None => " ".into(),
    }
}
