//! Dividing a crate into items, with syn.

use super::cfg::{self, Conditions};
use crate::bundler::source::{Draft, Header, Item, ItemKind, Tokens};
use anyhow::{Result, anyhow};
use std::ops::Range;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{ForeignItem, ImplItem, TraitItem, UseTree, Visibility};

/// Adds the items of the crate that has this range of tokens, index and name, its root first.
pub fn add(
    items: &mut Vec<Item>,
    tokens: &mut Tokens,
    range: Range<usize>,
    (krate, name): (usize, &str),
    conditions: &Conditions,
) -> Result<()> {
    let origin = range.start;
    let file = syn::parse_file(&outline(tokens, range.clone())).map_err(|error| {
        let at = (origin + error.span().start().line - 1).min(range.end - 1);
        anyhow!("{}: does not compile: {error}", tokens[at].place())
    })?;
    let mut divider = Divider { items, tokens, conditions, krate, origin, parent: None };
    divider.add(ItemKind::Module, name.into(), range, true, |divider| divider.visit_file(&file));
    Ok(())
}

/// The crate without the bodies of its functions, which would take most of syn's time.
fn outline(tokens: &Tokens, range: Range<usize>) -> String {
    let mut draft = Draft::new(tokens, |at| range.contains(&at));
    let mut at = range.start;
    while at < range.end {
        let is_body = tokens.text(at) == "{" && tokens.is_function_body(at);
        if is_body {
            draft.remove(tokens.inside(at));
        }
        // Before edition 2021, `&Fn(u8)` is a type. syn takes it only as `&dyn Fn(u8)`.
        let is_type = matches!(tokens.previous(at), "<" | "&" | "mut")
            || tokens.previous(at).starts_with('\'');
        if matches!(tokens.text(at), "Fn" | "FnMut" | "FnOnce") && is_type {
            draft.prepend(at, "dyn ");
        }
        at = if is_body { tokens[at].end } else { at + 1 };
    }
    draft.spread(range.clone(), range.start)
}

struct Divider<'a> {
    items: &'a mut Vec<Item>,
    tokens: &'a mut Tokens,
    conditions: &'a Conditions<'a>,
    krate: usize,
    /// The token that is on the first line of the text that syn has read.
    origin: usize,
    /// The item whose children are being added.
    parent: Option<usize>,
}

impl Divider<'_> {
    fn range(&self, node: &impl Spanned) -> Range<usize> {
        let span = node.span();
        self.origin + span.start().line - 1..self.origin + span.end().line
    }

    fn add(
        &mut self,
        kind: ItemKind,
        name: String,
        tokens: Range<usize>,
        is_public: bool,
        add_children: impl FnOnce(&mut Self),
    ) {
        let (id, parent, krate) = (self.items.len(), self.parent, self.krate);
        for attribute in self.tokens.attributes(tokens.start) {
            let built = self.conditions.of_attribute(self.tokens, attribute);
            cfg::limit(self.tokens, tokens.clone(), built);
        }
        self.tokens[tokens.clone()].iter_mut().for_each(|token| token.item = id);
        self.items.push(Item {
            kind,
            name,
            tokens,
            krate,
            parent,
            children: Vec::new(),
            is_public,
        });
        parent.into_iter().for_each(|parent| self.items[parent].children.push(id));
        self.parent = Some(id);
        add_children(self);
        self.parent = parent;
    }

    fn leaf(&mut self, node: &impl Spanned, kind: ItemKind, name: &syn::Ident, is_public: bool) {
        self.add(kind, name.to_string(), self.range(node), is_public, |_| {});
    }

    /// Adds a macro call, or any other item whose inside is unknown.
    fn call(&mut self, node: &impl Spanned) {
        let (range, tokens) = (self.range(node), &*self.tokens);
        let arguments = range.clone().find_map(|at| tokens.call(at)).unwrap_or_default();
        let name = tokens.outermost(arguments).find(|&at| tokens[at].is_name());
        let name = name.map_or("", |at| tokens.text(at)).into();
        self.add(ItemKind::Call, name, range, true, |_| {});
    }

    fn header(&self, block: &syn::ItemImpl) -> Header {
        let path = block.trait_.as_ref().map(|(path, _)| path);
        let name = path.and_then(|path| path.segments.last()).map(|last| last.ident.to_string());
        let types = block.generics.type_params().map(|parameter| &parameter.ident);
        let parameters = types.chain(block.generics.const_params().map(|x| &x.ident));
        Header {
            trait_path: path.map(|path| self.range(path)).unwrap_or_default(),
            trait_name: name.unwrap_or_default(),
            self_type: self.range(&block.self_ty),
            parameters: parameters.map(ToString::to_string).collect(),
        }
    }

    /// Adds each path in a `use`. `module` is the name that `self` binds: `a` in `use a::{self}`.
    fn import(&mut self, tree: &UseTree, mut module: String, is_public: bool) {
        let (mut range, mut last) = (self.range(tree), tree);
        range.end += usize::from(self.tokens.text(range.end) == ",");
        while let UseTree::Path(path) = last {
            (module, last) = (path.ident.to_string(), &path.tree);
        }
        let name = match last {
            UseTree::Group(group) => {
                return self.add(ItemKind::List, String::new(), range, is_public, |divider| {
                    group.items.iter().for_each(|x| divider.import(x, module.clone(), is_public));
                });
            }
            UseTree::Name(name) if name.ident == "self" => module,
            UseTree::Name(name) => name.ident.to_string(),
            UseTree::Rename(name) => name.rename.to_string(),
            _ => "*".into(),
        };
        self.add(ItemKind::Import, name, range, is_public, |_| {});
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

impl Visit<'_> for Divider<'_> {
    fn visit_item(&mut self, item: &syn::Item) {
        use syn::Item::*;
        let (kind, name, is_public) = match item {
            Mod(x) => (ItemKind::Module, Some(&x.ident), is_public(&x.vis)),
            Struct(x) => (ItemKind::Type, Some(&x.ident), is_public(&x.vis)),
            Enum(x) => (ItemKind::Type, Some(&x.ident), is_public(&x.vis)),
            Union(x) => (ItemKind::Type, Some(&x.ident), is_public(&x.vis)),
            Type(x) => (ItemKind::Alias, Some(&x.ident), is_public(&x.vis)),
            Trait(x) => (ItemKind::Trait, Some(&x.ident), is_public(&x.vis)),
            Impl(x) => (ItemKind::Impl(self.header(x)), None, false),
            Fn(x) => (ItemKind::Value, Some(&x.sig.ident), is_public(&x.vis)),
            Const(x) => (ItemKind::Value, Some(&x.ident), is_public(&x.vis)),
            Static(x) => (ItemKind::Value, Some(&x.ident), is_public(&x.vis)),
            Macro(x) if x.ident.is_some() => {
                let is_exported = x.attrs.iter().any(|x| x.path().is_ident("macro_export"));
                (ItemKind::Macro, x.ident.as_ref(), is_exported)
            }
            ExternCrate(x) => {
                let name = x.rename.as_ref().map_or(&x.ident, |(_, name)| name);
                (ItemKind::Import, Some(name), is_public(&x.vis))
            }
            Use(x) => (ItemKind::List, None, is_public(&x.vis)),
            ForeignMod(_) => (ItemKind::List, None, true),
            _ => return self.call(item),
        };
        let name = name.map(ToString::to_string).unwrap_or_default();
        self.add(kind, name, self.range(item), is_public, |divider| match item {
            Use(import) => divider.import(&import.tree, String::new(), is_public),
            Mod(_) | Trait(_) | Impl(_) | ForeignMod(_) => visit::visit_item(divider, item),
            _ => {}
        });
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        match item {
            ImplItem::Fn(x) => self.leaf(x, ItemKind::Value, &x.sig.ident, is_public(&x.vis)),
            ImplItem::Const(x) => self.leaf(x, ItemKind::Value, &x.ident, is_public(&x.vis)),
            ImplItem::Type(x) => self.leaf(x, ItemKind::Alias, &x.ident, is_public(&x.vis)),
            _ => self.call(item),
        }
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        match item {
            TraitItem::Fn(x) => self.leaf(x, ItemKind::Value, &x.sig.ident, true),
            TraitItem::Const(x) => self.leaf(x, ItemKind::Value, &x.ident, true),
            TraitItem::Type(x) => self.leaf(x, ItemKind::Alias, &x.ident, true),
            _ => self.call(item),
        }
    }

    fn visit_foreign_item(&mut self, item: &ForeignItem) {
        match item {
            ForeignItem::Fn(x) => self.leaf(x, ItemKind::Value, &x.sig.ident, is_public(&x.vis)),
            ForeignItem::Static(x) => self.leaf(x, ItemKind::Value, &x.ident, is_public(&x.vis)),
            _ => self.call(item),
        }
    }

    fn visit_expr(&mut self, _: &syn::Expr) {}
}
