//! All the code that may go into a bundle. Once loaded, it does not change.

use super::macros::Macros;
use super::tokens::{Token, Tokens};
use anyhow::anyhow;
use cargo_metadata::PackageId;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

pub struct Program {
    /// A solution, if there is one, is the first.
    pub crates: Vec<Crate>,
    pub tokens: Tokens,
    /// Each comes after its parent.
    pub items: Vec<Item>,
    pub macros: Macros,
}

pub struct Crate {
    pub package: PackageId,
    /// As Rust code spells it.
    pub name: String,
    /// The name of the module that a library becomes.
    pub module: String,
    pub file: PathBuf,
    pub edition: u16,
    pub is_solution: bool,
    pub is_edition_neutral: bool,
    /// The cfgs that Cargo sets, such as `feature="std"`.
    pub options: BTreeSet<String>,
    /// The variables that Cargo sets.
    pub environment: BTreeMap<String, String>,
    /// The crates that its code mentions, by the names that it has for them.
    pub externs: BTreeMap<String, Extern>,
    /// Who wrote it and on what terms, unless it is the user's own.
    pub notice: Option<String>,
    /// The item that is its root module. Its first and last tokens are empty.
    pub root: usize,
}

impl Crate {
    pub fn inlined(&self) -> impl Iterator<Item = usize> {
        self.externs.values().filter_map(Extern::inlined)
    }

    /// The crates that it needs Cargo's build of, with its names for them.
    pub fn linked(&self) -> impl Iterator<Item = (&String, &Linked)> {
        self.externs.iter().filter_map(|(name, found)| match found {
            Extern::Provided(linked) | Extern::Unusable(Some(linked), _) => Some((name, linked)),
            _ => None,
        })
    }
}

#[derive(Clone)]
pub enum Extern {
    Inlined(usize),
    /// Another name for `std`, `core` or `alloc`.
    Std,
    /// The judge has it.
    Provided(Linked),
    /// No bundle can hold it, for this reason.
    Unusable(Option<Linked>, String),
}

impl Extern {
    pub fn inlined(&self) -> Option<usize> {
        if let &Extern::Inlined(krate) = self { Some(krate) } else { None }
    }
}

/// A crate as Cargo built it.
#[derive(Clone)]
pub struct Linked {
    pub name: String,
    pub file: PathBuf,
    /// How it differs from the judge's.
    pub warnings: Vec<String>,
}

/// A part of the code that is kept or dropped as a whole, but for its children.
pub struct Item {
    pub kind: ItemKind,
    /// For an import, the name that it binds. For a macro call, the first name in its arguments.
    pub name: String,
    pub tokens: Range<usize>,
    pub krate: usize,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub is_public: bool,
}

#[derive(Clone, PartialEq)]
pub enum ItemKind {
    Module,
    /// A struct, an enum or a union.
    Type,
    /// With `type`, in a trait or an `impl` too.
    Alias,
    Trait,
    Impl(Header),
    /// A function, a constant or a static.
    Value,
    Macro,
    /// A macro call, with all that it makes.
    Call,
    /// One path in a `use`, or an `extern crate`.
    Import,
    /// A `use`, braces within one, or an `extern` block: nothing without its children.
    List,
}

#[derive(Clone, PartialEq)]
pub struct Header {
    /// Empty in an inherent `impl`.
    pub trait_path: Range<usize>,
    pub trait_name: String,
    pub self_type: Range<usize>,
    pub parameters: Vec<String>,
}

impl Program {
    pub fn item_at(&self, at: usize) -> &Item {
        &self.items[self.tokens[at].item]
    }

    pub fn crate_at(&self, at: usize) -> &Crate {
        &self.crates[self.item_at(at).krate]
    }

    pub fn tokens_of(&self, krate: &Crate) -> Range<usize> {
        self.items[krate.root].tokens.clone()
    }

    pub fn solution(&self) -> Option<&Crate> {
        self.crates.first().filter(|krate| krate.is_solution)
    }

    pub fn is_library(&self, item: usize) -> bool {
        !self.crates[self.items[item].krate].is_solution
    }

    /// The item, and then those around it.
    pub fn ancestors(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(item), |&item| self.items[item].parent)
    }

    /// The module that an item is, or is in.
    pub fn module_of(&self, item: usize) -> usize {
        let found = self.ancestors(item).find(|&id| self.items[id].kind == ItemKind::Module);
        found.expect("a crate is a module")
    }

    pub fn children(&self, item: usize) -> impl Iterator<Item = (usize, &Item)> {
        self.items[item].children.iter().map(|&child| (child, &self.items[child]))
    }

    /// What a module holds, at any depth, but for what its own modules hold.
    pub fn items_within(&self, module: usize) -> impl Iterator<Item = usize> {
        let mut pending = self.items[module].children.clone();
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            let item = &self.items[id];
            pending.extend(item.children.iter().filter(|_| item.kind != ItemKind::Module));
            Some(id)
        })
    }

    /// An item's tokens, less those of its children.
    pub fn own_tokens(&self, item: usize) -> impl Iterator<Item = usize> {
        self.items[item].tokens.clone().filter(move |&at| self.tokens[at].item == item)
    }

    /// An item's own tokens, and those of the macros that it calls.
    pub fn expanded(&self, item: usize) -> Vec<usize> {
        let calls = self.own_tokens(item).filter(|&at| self.tokens.call(at).is_some());
        let distinct: BTreeMap<_, _> = calls.map(|at| (self.tokens.text(at), at)).collect();
        let rules =
            distinct.into_values().flat_map(|call| self.macros.expansion(&self.tokens, call));
        self.own_tokens(item).chain(rules).collect()
    }

    pub fn last_token(&self, item: usize) -> &Token {
        &self.tokens[self.items[item].tokens.end - 1]
    }

    /// What is in the brackets of an item's attribute of this name.
    pub fn attribute(&self, item: usize, name: &str) -> Option<Range<usize>> {
        let attributes = self.tokens.attributes(self.items[item].tokens.start);
        attributes.into_iter().find(|attribute| self.tokens.text(attribute.start) == name)
    }

    pub fn is_exported_macro(&self, item: usize) -> bool {
        self.items[item].kind == ItemKind::Macro && self.attribute(item, "macro_export").is_some()
    }

    /// Whether an import has a `pub` of any kind.
    pub fn is_visible_outside(&self, import: usize) -> bool {
        self.statement_of(import).any(|at| self.tokens.text(at) == "pub")
    }

    /// The crate that an import starts at, if it is another.
    pub fn source_of(&self, import: usize) -> Option<&Extern> {
        self.statement_of(import).find_map(|at| self.extern_at(at))
    }

    /// An import's tokens, with those of the `use` that lead up to it.
    pub fn statement_of(&self, import: usize) -> impl Iterator<Item = usize> {
        let parts =
            self.ancestors(import).take_while(|&id| self.items[id].kind != ItemKind::Module);
        parts.flat_map(|id| self.own_tokens(id))
    }

    /// As `library::module::item`.
    pub fn path_of(&self, item: usize) -> String {
        let named = self.ancestors(item).filter(|&id| self.items[id].kind != ItemKind::List);
        let mut names: Vec<_> = named.map(|id| &*self.items[id].name).collect();
        names.reverse();
        names.join("::")
    }

    /// The crate that a word stands for, unless something nearer has its name.
    pub fn extern_at(&self, at: usize) -> Option<&Extern> {
        let (tokens, token) = (&self.tokens, &self.tokens[at]);
        let found = self.crate_at(at).externs.get(&token.text).filter(|_| token.is_head)?;
        let is_path = tokens.next(at) == "::" && !tokens.starts(at + 1, &["::", "<"]);
        let is_declared = tokens.follows(at, &["extern", "crate"]);
        (is_path || token.is_import || is_declared || self.is_crate_argument(at)).then_some(found)
    }

    /// Whether a word is by itself an argument of a macro that starts a path with one.
    pub fn is_crate_argument(&self, at: usize) -> bool {
        let tokens = &self.tokens;
        let starts_path = |at| {
            tokens.previous(at) == "$"
                && tokens.text(at) != "crate"
                && (tokens.next(at) == "::" || tokens[at].is_import)
        };
        let is_whole = !matches!(tokens.next(at), "::" | "." | "(" | "!") && !tokens[at].is_import;
        let call = tokens.calls_around(at).next().filter(|_| is_whole);
        call.is_some_and(|call| self.macros.expansion(tokens, call).any(starts_path))
    }

    pub fn refusal(&self, at: usize, what: &str) -> anyhow::Error {
        anyhow!("{}: cannot bundle {what}", self.tokens[at].place())
    }
}
