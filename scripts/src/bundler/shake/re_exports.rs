//! Telling whether kept code uses a `pub use`.

use super::Shaker;
use crate::bundler::program::{Item, Program};
use crate::bundler::tokens::{self, Kind, Token, Tokens};
use syn::UseTree;

/// Globs may form a cycle, so one that leads through more than this many counts as used.
const GLOB_DEPTH: usize = 3;

/// What an item re-exports, unless that is from std.
pub fn tree(item: &Item) -> Option<&UseTree> {
    let Some(syn::Item::Use(import)) = &item.syntax else { return None };
    let is_private = matches!(import.vis, syn::Visibility::Inherited);
    (!is_private && item.tokens.iter().all(|token| !token.is_std)).then_some(&import.tree)
}

/// Each path in a tree, as its segments. The last may be `*`, `self` or `a as b`.
fn paths(tree: &UseTree) -> Vec<Vec<String>> {
    match tree {
        UseTree::Path(path) => paths(&path.tree)
            .into_iter()
            .map(|rest| [vec![path.ident.to_string()], rest].concat())
            .collect(),
        UseTree::Group(group) => group.items.iter().flat_map(paths).collect(),
        UseTree::Name(leaf) => vec![vec![leaf.ident.to_string()]],
        UseTree::Glob(_) => vec![vec!["*".into()]],
        UseTree::Rename(leaf) => vec![vec![format!("{} as {}", leaf.ident, leaf.rename)]],
    }
}

/// Gives each path of a library's `pub use {a::X, b::Y}` its own item, so that one can go alone.
pub fn split(program: &mut Program) {
    for module in program.modules.iter_mut().filter(|x| !program.crates[x.krate].is_solution) {
        let items = std::mem::take(&mut module.items).into_iter();
        module.items = items.flat_map(|item| parts(&item).unwrap_or_else(|| vec![item])).collect();
    }
}

fn parts(item: &Item) -> Option<Vec<Item>> {
    let (tree, start) = (tree(item)?, item.tokens.iter().position(|token| token.text == "use")?);
    let (prefix, rest) = item.tokens.split_at(start);
    let group = rest.iter().skip_while(|token| token.text != "{");
    if group.filter(|token| token.text == "::").count() < 2 || rest.text(1) == "::" {
        return None;
    }
    let part = |path: Vec<String>| {
        let (last, parents) = path.split_last()?;
        let parents: String = parents.iter().map(|parent| format!("{parent}::")).collect();
        let last =
            if last.split(' ').next() == Some("self") { &format!("{{{last}}}") } else { last };
        let source = format!(" use {parents}{last};");
        let tokens = tokens::flatten(&source, source.parse().ok()?).into_iter();
        let tokens =
            prefix.iter().cloned().chain(tokens.map(|x| Token { line: rest[0].line, ..x }));
        Some(Item {
            tokens: tokens.collect(),
            syntax: syn::parse_str(&format!("pub{source}")).ok(),
            child: None,
        })
    };
    paths(tree).into_iter().map(part).collect()
}

impl<'a> Shaker<'a> {
    /// Whether kept code may use a name that this item provides.
    pub(super) fn is_used(&self, item: &'a Item, depth: usize) -> bool {
        let Some(tree) = tree(item) else {
            // A re-export from std may be a trait, whose members we do not know.
            return matches!(item.syntax, Some(syn::Item::Use(_))) && item.tokens.has("pub")
                || item.macro_name().is_some_and(|name| self.words.contains(&*name))
                || self.provided(item).iter().any(|name| self.words.contains(name));
        };
        paths(tree).iter().any(|path| {
            match &path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                [.., parent, "*"] => {
                    let mut targets =
                        self.program.modules.iter().filter(|x| x.name == *parent).peekable();
                    depth > GLOB_DEPTH
                        || targets.peek().is_none()
                        || targets.flat_map(|x| &x.items).any(|item| self.is_used(item, depth + 1))
                }
                [.., name, "self"] | [.., name] if !name.contains([' ', '*']) => {
                    self.words.contains(name) || self.is_used_trait(name)
                }
                _ => true,
            }
        })
    }

    /// A trait is used through its members, with its name unsaid.
    fn is_used_trait(&self, name: &str) -> bool {
        self.program.items().any(|(_, item)| {
            let may_be_it = match &item.syntax {
                Some(syn::Item::Trait(declared)) => declared.ident == name,
                Some(syn::Item::Macro(_)) => {
                    self.expansions(item).iter().any(|x| x.has("trait"))
                        && self.provided(item).contains(&name)
                }
                Some(syn::Item::Use(_)) => {
                    (0..item.tokens.len()).any(|at| item.tokens.spell(at, &["as", name]))
                }
                _ => false,
            };
            may_be_it && (tree(item).is_some() || self.is_used(item, 0))
        })
    }

    /// The names that an item declares, with a trait's members. For a macro call, a superset.
    fn provided(&self, item: &'a Item) -> Vec<&'a str> {
        use syn::Item::{ExternCrate, ForeignMod, Impl, Macro, Trait, Use};
        let declaring = "fn struct enum union trait type const static mut mod";
        let is_open = matches!(item.syntax, Some(Macro(_) | ExternCrate(_)));
        let mut names = Vec::new();
        for (index, tokens) in self.expansions(item).into_iter().enumerate() {
            let is_name = |&at: &usize| {
                tokens[at].kind == Kind::Word
                    && (is_open && index == 0
                        || declaring.split(' ').any(|x| x == tokens.before(at, 1)))
                    && !tokens::is_keyword(tokens.text(at))
            };
            names.extend((0..tokens.len()).filter(is_name).map(|at| tokens.text(at)));
        }
        names.truncate(match item.syntax {
            Some(Impl(_) | Use(_)) => 0,
            Some(Trait(_) | Macro(_) | ForeignMod(_) | ExternCrate(_)) => usize::MAX,
            _ => 1,
        });
        names
    }
}
