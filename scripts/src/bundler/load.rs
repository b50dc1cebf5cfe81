//! Reading each crate's module tree as rustc does, without what its features leave out.

use super::cfg;
use super::graph::Crate;
use super::program::{Item, Module, Program, refusal};
use super::tokens::{self, Kind, Token, Tokens};
use anyhow::{Context, Result, anyhow, ensure};
use judge_tests::text;
use proc_macro2::{Span, TokenStream};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

/// The inside of a module.
struct Body {
    tokens: Vec<Token>,
    attributes: Vec<syn::Attribute>,
    items: Vec<syn::Item>,
    last_gap: String,
}

/// Where a module's children are looked for.
struct Folders {
    by_name: PathBuf,
    by_path: PathBuf,
}

pub fn load(crates: Vec<Crate>) -> Result<Program> {
    let root = |(krate, Crate { name, root, .. }): (usize, &Crate)| Module {
        krate,
        name: name.clone(),
        file: root.clone(),
        ..Module::default()
    };
    let mut program = Program { modules: crates.iter().enumerate().map(root).collect(), crates };
    for id in 0..program.crates.len() {
        let file = program.modules[id].file.clone();
        let folder = file.with_file_name("");
        program.load_file(id, Folders { by_name: folder.clone(), by_path: folder })?;
        program.add_extern_names(id);
    }
    Ok(program)
}

impl Program {
    fn load_file(&mut self, id: usize, folders: Folders) -> Result<()> {
        let file = &self.modules[id].file;
        let mut source = text::read(file)?;
        if source.starts_with("#!/") {
            source.replace_range(..source.find('\n').unwrap_or(source.len()), "");
        }
        let parse = || -> syn::Result<_> {
            let stream: TokenStream = source.parse()?;
            Ok((tokens::flatten(&source, stream.clone()), syn::parse2::<syn::File>(stream)?))
        };
        let (mut tokens, syntax) = parse().map_err(|error| {
            anyhow!("{}:{}: {error}", file.display(), error.span().start().line)
        })?;
        let last_gap = source[tokens.last().map_or(0, |x| x.offset + x.text.len())..].to_string();
        Prune { tokens: &mut tokens, features: &self.crate_of(id).features }.visit_file(&syntax);
        self.add_body(
            id,
            Body { tokens, attributes: syntax.attrs, items: syntax.items, last_gap },
            &folders,
        )
    }

    fn add_body(&mut self, id: usize, body: Body, folders: &Folders) -> Result<()> {
        let summary = body.attributes.iter().find_map(|attribute| string_value(attribute, "doc"));
        self.modules[id].summary = summary.unwrap_or_default().trim().into();
        self.modules[id].last_gap = body.last_gap;
        let (mut rest, mut items) = (body.tokens, Vec::new());
        for syntax in body.items.into_iter().rev() {
            let tokens = rest.split_off(within(&rest, syntax.span()).start);
            items.push(Item { tokens, syntax: Some(syntax), child: None });
        }
        items.retain(|item| !item.tokens.is_empty());
        if cfg::is_left_out(&rest, &self.crate_of(id).features) {
            items.clear();
        }
        items.push(Item { tokens: rest, syntax: None, child: None });
        for mut item in items.into_iter().rev() {
            match item.syntax.take() {
                Some(syn::Item::Mod(module)) => {
                    item.child = Some(self.add_child(id, &mut item.tokens, module, folders)?)
                }
                syntax => item.syntax = syntax,
            }
            self.modules[id].has_glob |= has_glob(&item.tokens);
            self.modules[id].items.push(item);
        }
        Ok(())
    }

    fn add_child(
        &mut self,
        parent: usize,
        tokens: &mut Vec<Token>,
        syntax: syn::ItemMod,
        folders: &Folders,
    ) -> Result<usize> {
        let (id, name) = (self.modules.len(), syntax.ident.unraw().to_string());
        let (krate, file) = (self.modules[parent].krate, self.modules[parent].file.clone());
        let mut inside = tokens.split_off(within(tokens, syntax.ident.span()).end);
        let fault = |what: &str| refusal(&file, &inside[0], &format!("`mod {name}`: {what}"));
        let is_conditional = |x: &&[Token]| x.text(0) == "cfg_attr" && x.has("path");
        ensure!(
            !tokens.leading_attributes().iter().any(is_conditional),
            fault("its path is conditional")
        );
        let path = syntax.attrs.iter().find_map(|attribute| string_value(attribute, "path"));
        let path = path.map(|path| folders.by_path.join(path));
        let by_name = folders.by_name.join(&name);
        let (is_inline, is_public) =
            (syntax.content.is_some(), matches!(syntax.vis, syn::Visibility::Public(_)));
        let mut module = Module {
            krate,
            parent: Some(parent),
            name: syntax.ident.to_string(),
            file: file.clone(),
            is_inline,
            is_public,
            ..Module::default()
        };

        if let Some((_, items)) = syntax.content {
            let last_gap = inside.pop().expect("a closing brace").gap;
            inside.remove(0);
            let folder = path.unwrap_or(by_name);
            let folders = Folders { by_name: folder.clone(), by_path: folder };
            self.modules.push(module);
            self.add_body(
                id,
                Body { tokens: inside, attributes: syntax.attrs, items, last_gap },
                &folders,
            )?;
            return Ok(id);
        }
        let candidates = [folders.by_name.join(format!("{name}.rs")), by_name.join("mod.rs")];
        let found = path.clone().or(candidates.into_iter().find(|file| file.is_file()));
        module.file =
            found.filter(|file| file.is_file()).with_context(|| fault("its file is missing"))?;
        ensure!(!self.is_loading(parent, &module.file), fault("it includes itself"));
        let by_path = module.file.with_file_name("");
        let by_name = if path.is_some() { by_path.clone() } else { by_name };
        self.modules.push(module);
        self.load_file(id, Folders { by_name, by_path })?;
        Ok(id)
    }

    fn is_loading(&self, id: usize, file: &Path) -> bool {
        let module = &self.modules[id];
        module.file.canonicalize().ok() == file.canonicalize().ok()
            || module.parent.is_some_and(|parent| self.is_loading(parent, file))
    }

    /// `extern crate a as b` in a crate's root makes `b` a name in all of its modules.
    fn add_extern_names(&mut self, root: usize) {
        for item in &self.modules[root].items {
            if let Some(syn::Item::ExternCrate(syn::ItemExternCrate {
                ident,
                rename: Some((_, name)),
                ..
            })) = &item.syntax
            {
                let target = self.extern_crate(root, &ident.to_string());
                self.crates[root].externs.extend(target.map(|target| (name.to_string(), target)));
            }
        }
    }
}

fn has_glob(tokens: &[Token]) -> bool {
    (0..tokens.len()).filter(|&at| tokens.text(at) == "*").any(|at| {
        let word = tokens[..at].iter().rfind(|token| token.kind == Kind::Word);
        matches!(tokens.before(at, 1), "::" | "{" | ",")
            && word.is_some_and(|x| x.is_import && !x.is_std)
    })
}

/// The value of `#[name = "value"]`.
fn string_value(attribute: &syn::Attribute, name: &str) -> Option<String> {
    let pair = attribute.meta.require_name_value().ok().filter(|pair| pair.path.is_ident(name))?;
    match &pair.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

/// The indices of the tokens in `span`.
fn within(tokens: &[Token], span: Span) -> Range<usize> {
    let Range { start, end } = span.byte_range();
    tokens.partition_point(|x| x.offset < start)..tokens.partition_point(|x| x.offset < end)
}

/// Removes tests, and the items that features leave out.
struct Prune<'a> {
    tokens: &'a mut Vec<Token>,
    features: &'a BTreeSet<String>,
}

impl Prune<'_> {
    fn keeps(&mut self, node: &impl Spanned) -> bool {
        let range = within(self.tokens, node.span());
        let is_left_out = cfg::is_left_out(&self.tokens[range.clone()], self.features);
        if is_left_out {
            tokens::remove(self.tokens, range);
        }
        !is_left_out
    }
}

impl Visit<'_> for Prune<'_> {
    fn visit_item(&mut self, item: &syn::Item) {
        if self.keeps(item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &syn::ImplItem) {
        if self.keeps(item) {
            visit::visit_impl_item(self, item);
        }
    }
}
