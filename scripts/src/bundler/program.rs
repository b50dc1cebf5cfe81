//! All the code that may go into a bundle.

use super::graph::Crate;
use super::tokens::{Token, Tokens};
use anyhow::anyhow;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub struct Program {
    pub crates: Vec<Crate>,
    /// Module `i` is the root of crate `i`. The others follow, each after its parent.
    pub modules: Vec<Module>,
}

#[derive(Default)]
pub struct Module {
    pub krate: usize,
    pub parent: Option<usize>,
    pub name: String,
    pub file: PathBuf,
    /// Whether it is written between braces in its parent's file.
    pub is_inline: bool,
    pub is_public: bool,
    /// Whether it imports everything from some module that is not std's.
    pub has_glob: bool,
    /// The first line of its docs.
    pub summary: String,
    /// The first has the inner attributes, and no syntax.
    pub items: Vec<Item>,
    /// The whitespace and comments after the last item.
    pub last_gap: String,
}

pub struct Item {
    /// For a module, these stop before the `;` or `{`.
    pub tokens: Vec<Token>,
    pub syntax: Option<syn::Item>,
    pub child: Option<usize>,
}

impl Program {
    pub fn crate_of(&self, module: usize) -> &Crate {
        &self.crates[self.modules[module].krate]
    }

    /// Each item with its module. After shaking, only those that are kept.
    pub fn items(&self) -> impl Iterator<Item = (&Module, &Item)> {
        self.modules.iter().flat_map(|module| module.items.iter().map(move |item| (module, item)))
    }

    /// The crate that `extern crate name` stands for in `krate`, if it is one of these.
    pub fn extern_crate(&self, krate: usize, name: &str) -> Option<usize> {
        self.crates[krate].externs.get(name).copied().or((name == "self").then_some(krate))
    }

    pub fn with_dependencies(&self, krate: usize) -> Vec<usize> {
        let mut found = vec![krate];
        for next in 0.. {
            let Some(&index) = found.get(next) else { break };
            let new: BTreeSet<_> =
                self.crates[index].externs.values().filter(|x| !found.contains(x)).collect();
            found.extend(new);
        }
        found
    }

    pub fn is_kept(&self, module: usize) -> bool {
        !self.modules[module].items.is_empty()
    }

    pub fn solution_items(&self) -> impl Iterator<Item = &Item> {
        self.items().filter(|(module, _)| self.crates[module.krate].is_solution).map(|pair| pair.1)
    }

    /// The local libraries and their public top-level modules.
    pub fn public_modules(&self) -> Vec<usize> {
        let of_crate = |root: usize| {
            let children = self.modules[root].items.iter().filter_map(|item| item.child);
            [root].into_iter().chain(children.filter(|&child| self.modules[child].is_public))
        };
        (0..self.crates.len())
            .filter(|&root| self.crates[root].is_local)
            .flat_map(of_crate)
            .collect()
    }

    pub fn path_of(&self, id: usize) -> String {
        let Module { parent, name, .. } = &self.modules[id];
        parent.map_or(name.clone(), |parent| format!("{}::{name}", self.path_of(parent)))
    }
}

impl Item {
    /// The name of the macro that this item defines.
    pub fn macro_name(&self) -> Option<String> {
        let Some(syn::Item::Macro(definition)) = &self.syntax else { return None };
        definition.ident.as_ref().map(ToString::to_string)
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.tokens.leading_attributes().iter().any(|attribute| attribute.text(0) == name)
    }
}

pub fn refusal(file: &std::path::Path, token: &Token, what: &str) -> anyhow::Error {
    anyhow!("{}:{}: cannot bundle {what}", file.display(), token.line)
}
