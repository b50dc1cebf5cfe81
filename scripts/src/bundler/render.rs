//! Writing the bundle: the solution as it was written, and the libraries compactly.

use super::macros::Macros;
use super::program::Program;
use super::tokens::{Kind, Token, Tokens};

/// In each library module with exported macros, the module that gives them a path.
const EXPORTS: &str = "exported_macros";

struct Renderer<'a> {
    program: &'a Program,
    macros: &'a Macros,
    names: &'a [String],
    text: String,
}

pub fn render(program: &Program, macros: &Macros, names: &[String]) -> String {
    let mut renderer = Renderer { program, macros, names, text: String::new() };
    let mut roots: Vec<usize> = (0..program.crates.len()).collect();
    roots.retain(|&root| !program.modules[root].items.is_empty());
    roots.sort_by_key(|&root| !program.crates[root].is_local);
    // Libraries were never subject to the solution's lints.
    let lints = program
        .solution_items()
        .next()
        .map(|item| item.tokens.leading_attributes())
        .unwrap_or_default();
    let lints =
        lints.iter().filter(|attribute| matches!(attribute.text(0), "warn" | "deny" | "forbid"));
    let mut lints: String = lints
        .map(|x| format!(", {}", spelling(&x[2..x.len() - 1]).trim_end_matches(',')))
        .collect();
    if !program.crates[0].is_solution {
        // The template's lints are unknown, but this is the one that unused modules would trip.
        lints += ", unused";
    }
    for root in roots {
        let krate = &program.crates[root];
        if krate.is_solution {
            renderer.module(root);
            continue;
        }
        renderer.text += "\n";
        if !krate.is_local {
            // Comments nest, so neither of their marks may be inside.
            let notice =
                krate.notice.trim().replace("\n\n", "\n").replace("/*", "/ *").replace("*/", "* /");
            renderer.text += &format!("/* {notice} */\n");
        }

        renderer.text += &format!("#[allow(warnings{lints})]\npub mod {} {{", names[root]);
        renderer.module(root);
        renderer.text += "}\n";
    }
    renderer.text
}

impl Renderer<'_> {
    fn module(&mut self, id: usize) {
        let (module, is_solution) =
            (&self.program.modules[id], self.program.crate_of(id).is_solution);
        let mut is_first = !module.is_inline && (module.parent.is_some() || !is_solution);
        for (index, item) in module.items.iter().enumerate() {
            for (at, token) in item.tokens.iter().enumerate() {
                let gap = if std::mem::take(&mut is_first) {
                    &format!("\n{}", token.gap.trim_start_matches('\n'))
                } else {
                    &token.gap
                };
                self.gap(gap, is_solution);
                // The libraries' modules could not undo a `forbid`.
                let is_forbid = is_solution
                    && id == 0
                    && index == 0
                    && token.text == "forbid"
                    && item.tokens.before(at, 1) == "[";
                self.text += if is_forbid { "deny" } else { &token.text };
                if token.kind == Kind::Doc && token.text.starts_with("//") && !is_solution {
                    self.text += "\n";
                }
            }
            if let Some(child) = item.child {
                self.text += " {";
                self.module(child);
                self.text += "}";
            }
        }
        let added = self.macro_imports(id) + &self.macro_exports(id);
        if module.is_inline && added.is_empty() {
            return self.gap(&module.last_gap, is_solution);
        }
        self.gap(module.last_gap.trim_end(), is_solution);
        self.text += &format!("\n{added}");
    }

    /// A library loses its empty lines and its comments, but not a licence, and is indented by tabs.
    fn gap(&mut self, gap: &str, is_solution: bool) {
        let is_notice =
            || ["copyright", "licen"].iter().any(|word| gap.to_lowercase().contains(word));
        match gap.rsplit_once('\n') {
            _ if is_solution || gap.is_empty() || gap.contains('/') && is_notice() => {
                self.text += gap
            }
            Some((_, last)) => {
                let indent = last
                    .chars()
                    .map_while(|x| [(' ', 1), ('\t', 4)].iter().find(|y| y.0 == x).map(|y| y.1));
                self.text += &format!("\n{}", "\t".repeat(indent.sum::<usize>() / 4));
            }
            None => self.text += " ",
        }
    }

    /// `#[macro_export]` would put a macro in the root of the bundle. In its place, imports carry it
    /// up to the root of its library.
    fn macro_exports(&self, id: usize) -> String {
        let module = &self.program.modules[id];
        let mut lines = String::new();
        for (index, item) in module.items.iter().enumerate() {
            let own = self.macros.exports.iter().find(|export| (export.0, export.1) == (id, index));
            let child = item.child.filter(|&child| !self.macro_exports(child).is_empty());
            let below = child
                .map(|child| format!("super::{}::{EXPORTS}::*", self.program.modules[child].name));
            if let Some(path) = below.or(own.map(|export| export.2.clone())) {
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
            for (_, _, name) in
                self.macros.exports.iter().filter(|x| self.program.modules[x.0].krate == target)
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
