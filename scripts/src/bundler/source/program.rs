//! All the code that may go into a bundle, as crates and items. Once loaded, it does not change.
//!
//! A crate or an item is known by its index. Throughout the bundler, `id` is the index of an item.

use super::errors::{InLibrary, Refusal};
use super::macros::Macros;
use super::tokens::{Built, Tokens};
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;

pub struct Program {
    /// The solution is the first crate. A snippet has only libraries.
    pub crates: Vec<Crate>,
    pub tokens: Tokens,
    /// Each item comes after the item that holds it.
    pub items: Vec<Item>,
    pub macros: Macros,
}

#[derive(Default)]
pub struct Crate {
    /// Cargo's ID for the crate's package.
    pub package: String,
    /// The crate's name as Rust code spells it, with `_` for `-`.
    pub name: String,
    /// The name of the module that a library becomes.
    pub module: String,
    pub file: PathBuf,
    pub edition: u16,
    pub is_solution: bool,
    /// Whether the manifest says that the crate means the same in every edition.
    pub is_edition_neutral: bool,
    /// The cfgs that Cargo sets, such as `feature="std"`.
    pub options: BTreeSet<String>,
    /// The environment variables that Cargo sets while it compiles the crate.
    pub environment: BTreeMap<String, String>,
    /// The dependencies that the crate's code mentions, by the names that Cargo gives it for them.
    pub externs: BTreeMap<String, Extern>,
    /// The further names that the crate has for crates, as from `extern crate a as b`.
    pub aliases: BTreeMap<String, Extern>,
    /// The authors and the licence of a crate that is not the user's own.
    pub notice: Option<String>,
    /// The item that is the crate's root module. An empty token stands at each of its ends.
    pub root: usize,
}

impl Crate {
    /// The edition whose meaning the crate must have in a bundle of this edition. Edition 2015
    /// compiles to the same code as 2018, but would need an `extern crate` for each dependency.
    pub fn edition_within(&self, bundle: u16) -> u16 {
        if self.is_edition_neutral { bundle.max(self.edition.min(2018)) } else { self.edition }
    }

    /// Marks an error as this crate's, if the crate is a library.
    pub fn blame<T>(&self, result: Result<T>) -> Result<T> {
        match self.is_solution {
            true => result,
            false => result.with_context(|| InLibrary(self.package.clone(), self.name.clone())),
        }
    }

    /// The crate that a name stands for in this crate's code.
    pub fn extern_named(&self, name: &str) -> Option<&Extern> {
        self.aliases.get(name).or(self.externs.get(name))
    }

    /// The dependencies whose code goes into the bundle.
    pub fn inlined(&self) -> impl Iterator<Item = usize> {
        self.externs.values().filter_map(Extern::inlined)
    }

    /// The dependencies that are taken as Cargo built them, with this crate's names for them.
    pub fn linked(&self) -> impl Iterator<Item = (&String, &Linked)> {
        self.externs.iter().filter_map(|(name, found)| match found {
            Extern::Provided(linked) | Extern::Unusable(Some(linked), _) => Some((name, linked)),
            _ => None,
        })
    }
}

/// What the name of another crate stands for.
#[derive(Clone)]
pub enum Extern {
    /// The crate with this index, whose code goes into the bundle.
    Inlined(usize),
    /// Another name for `std`, `core` or `alloc`.
    Std,
    /// A crate that the judge has, and that therefore stays out of the bundle.
    Provided(Linked),
    /// A crate that no bundle can hold, with Cargo's build of it, if any, and the reason.
    Unusable(Option<Linked>, String),
}

impl Extern {
    pub fn inlined(&self) -> Option<usize> {
        if let &Extern::Inlined(krate) = self { Some(krate) } else { None }
    }
}

/// A crate as Cargo built it.
#[derive(Clone, Default)]
pub struct Linked {
    pub name: String,
    /// The library and its metadata, which Cargo may keep in two files.
    pub files: Vec<PathBuf>,
    /// The folders of everything that Cargo built, where rustc finds the crate's own dependencies.
    pub folders: BTreeSet<PathBuf>,
    /// How the version or the features differ from those of the judge's copy.
    pub warnings: Vec<String>,
}

impl Linked {
    /// The flags with which rustc lets code use this crate under the given name.
    pub fn flags(&self, name: &str) -> Vec<OsString> {
        let files = self.files.iter().map(|file| (format!("--extern={name}="), file));
        let folders = self.folders.iter().map(|folder| ("-Ldependency=".into(), folder));
        let join = |(flag, path): (String, &PathBuf)| {
            [flag.as_ref(), path.as_os_str()].into_iter().collect()
        };
        files.chain(folders).map(join).collect()
    }

    /// The flags for all of these crates, each under its own name.
    pub fn all_flags(crates: &[Linked]) -> BTreeSet<OsString> {
        crates.iter().flat_map(|linked| linked.flags(&linked.name)).collect()
    }
}

/// The unit that is kept or dropped. The items within it, such as the methods of an `impl`, are its
/// children, and are kept or dropped one by one.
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
    /// A `type` item, whether in a module, a trait or an `impl`.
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
    /// A `use`, a pair of braces within one, or an `extern` block. It goes when its children do.
    List,
}

/// The parts of `impl<Parameters> Trait for Type`.
#[derive(Clone, PartialEq)]
pub struct Header {
    /// The trait's tokens. There are none in an inherent `impl`.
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

    /// The item itself, then its parent, and so on up to the root of its crate.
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

    /// The items in a module, with their members and imports, but not the items in its submodules.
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

    /// An item's own tokens, and then those of the rules of every macro that it may come to call.
    pub fn expanded(&self, item: usize) -> Vec<usize> {
        let calls = self.own_tokens(item).filter(|&at| self.tokens.call(at).is_some());
        let distinct: BTreeMap<_, _> = calls.map(|at| (self.tokens.text(at), at)).collect();
        let rules =
            distinct.into_values().flat_map(|call| self.macros.expansion(&self.tokens, call));
        self.own_tokens(item).chain(rules).collect()
    }

    /// Which builds an item is part of.
    pub fn built(&self, item: usize) -> Built {
        self.tokens[self.items[item].tokens.end - 1].built
    }

    /// The names that a token of `expanded(item)` may stand for. See [`Macros::names_at`].
    pub fn names_at(&self, item: usize, at: usize) -> Vec<&str> {
        self.macros.names_at(&self.tokens, self.first_call(item), at)
    }

    /// The token that names the first macro which an item calls.
    pub fn first_call(&self, item: usize) -> Option<usize> {
        self.own_tokens(item).find(|&at| self.tokens.call(at).is_some())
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

    /// The other crate that an import's path starts with, if it starts with one.
    pub fn source_of(&self, import: usize) -> Option<&Extern> {
        self.statement_of(import).find_map(|at| self.extern_at(at))
    }

    /// An import's tokens, with those of the `use` that lead up to it.
    pub fn statement_of(&self, import: usize) -> impl Iterator<Item = usize> {
        let parts =
            self.ancestors(import).take_while(|&id| self.items[id].kind != ItemKind::Module);
        parts.flat_map(|id| self.own_tokens(id))
    }

    /// An item's path, as `library::module::item`.
    pub fn path_of(&self, item: usize) -> String {
        let named = self.ancestors(item).filter(|&id| self.items[id].kind != ItemKind::List);
        let mut names: Vec<_> = named.map(|id| &*self.items[id].name).collect();
        names.reverse();
        names.join("::")
    }

    /// The crate that a word names, assuming that no module or import nearby has the same name.
    pub fn extern_at(&self, at: usize) -> Option<&Extern> {
        let (tokens, token) = (&self.tokens, &self.tokens[at]);
        let found = self.crate_at(at).extern_named(&token.text).filter(|_| token.is_head)?;
        let is_path = tokens.next(at) == "::" && !tokens.starts(at + 1, &["::", "<"]);
        let is_declared = tokens.follows(at, &["extern", "crate"]);
        (is_path || token.is_import || is_declared || self.is_crate_argument(at)).then_some(found)
    }

    /// Whether a word is an argument that a macro may use as a crate's name, as `first` is in
    /// `export!(first)` when the macro has `pub use $name::*` or `extern crate $name`.
    pub fn is_crate_argument(&self, at: usize) -> bool {
        let tokens = &self.tokens;
        let starts_path = |at| {
            tokens.previous(at) == "$"
                && tokens.text(at) != "crate"
                && (tokens.next(at) == "::"
                    || tokens[at].is_import
                    || tokens.follows(at, &["extern", "crate", "$"]))
        };
        let is_whole = !matches!(tokens.next(at), "::" | "." | "(" | "!") && !tokens[at].is_import;
        let call = tokens.calls_around(at).next().filter(|_| is_whole);
        call.is_some_and(|call| self.macros.expansion(tokens, call).any(starts_path))
    }

    /// The refusal of code that uses a crate which is `Extern::Unusable` for this reason.
    pub fn refuse_crate(&self, at: usize, reason: &str) -> anyhow::Error {
        let (place, name) = (self.tokens[at].place(), self.tokens.text(at));
        Refusal(format!(
            "{place}: {reason}\nThe judge does not provide it, so rewrite the code that uses \
             `{name}`. If the judge does, add it to `crates` in the problem's settings"
        ))
        .into()
    }

    pub fn refusal(&self, at: usize, what: &str) -> anyhow::Error {
        Refusal(format!("{}: cannot bundle {what}", self.tokens[at].place())).into()
    }
}
