//! What each `impl` is for, and which types and traits must be there before it can apply.

use super::words::{SHAPES, Words};
use crate::bundler::source::{Header, ItemKind, Kind, Program, is_primitive};
use std::collections::HashMap;
use std::ops::Range;

/// An `impl`, or an item that hides some: a macro call, or a `const _: () = { … }`.
#[derive(Default)]
pub struct Impl<'a> {
    /// The names of the traits that are implemented. An inherent `impl` has none.
    pub traits: Words<'a>,
    /// The outermost name of each type, or else one of `SHAPES`. `impl<T> Trait for T` has none.
    pub types: Words<'a>,
    /// The items that each name in the header may stand for. The `impl` cannot apply unless at
    /// least one item of each list is kept.
    pub needs: Vec<Vec<usize>>,
    /// The trait's item, if the trait is the program's own.
    pub trait_item: Option<usize>,
}

/// Reads `impl`s, with the help of the graph's `uses` and `named`.
pub struct ImplReader<'a, 'g> {
    pub program: &'a Program,
    pub uses: &'g [Vec<(usize, usize)>],
    pub named: &'g HashMap<&'a str, Vec<usize>>,
}

impl<'a> ImplReader<'a, '_> {
    pub fn read(&self, id: usize) -> Option<Impl<'a>> {
        let item = &self.program.items[id];
        match &item.kind {
            ItemKind::Impl(header) => Some(self.read_impl(id, header)),
            kind if *kind == ItemKind::Call || item.name == "_" => self.read_hidden_impls(id),
            _ => None,
        }
    }

    fn read_impl(&self, id: usize, header: &'a Header) -> Impl<'a> {
        let tokens = &self.program.tokens;
        let names = |range: Range<usize>| {
            let is_fixed = |&at: &usize| !header.parameters.contains(&tokens[at].text);
            range
                .filter(move |&at| tokens[at].is_name() && tokens.next(at) != "::")
                .filter(is_fixed)
        };
        // rustc has not resolved the names in code for another build, so those go by spelling.
        let meanings = |at: usize| match tokens[at].built.is_uncertain() {
            true => self.types_named(tokens.text(at)),
            false => self.uses[id].iter().filter(|x| x.1 == at).map(|x| x.0).collect(),
        };
        // rustc places a use at the last name of its path, or at the first.
        let meanings = |at| [meanings(at), meanings(tokens.path_start(at))].concat();
        let of_trait = names(header.trait_path.clone()).next().map(meanings).unwrap_or_default();
        let shape =
            Some(tokens.text(header.self_type.start)).filter(|first| SHAPES.contains(first));
        let all = names(header.trait_path.clone()).chain(names(header.self_type.clone()));
        Impl {
            traits: [&*header.trait_name].into_iter().filter(|name| !name.is_empty()).collect(),
            types: shape
                .into_iter()
                .chain(names(header.self_type.clone()).map(|at| tokens.text(at)).take(1))
                .collect(),
            needs: all.map(meanings).filter(|set| !set.is_empty()).collect(),
            trait_item: of_trait
                .into_iter()
                .find(|&x| self.program.items[x].kind == ItemKind::Trait),
        }
    }

    /// Takes every `impl … for …` in an item, and in the macros that it calls, as one `Impl`.
    fn read_hidden_impls(&self, id: usize) -> Option<Impl<'a>> {
        let (tokens, mut found) = (&self.program.tokens, Impl::default());
        for start in self.program.expanded(id).into_iter().filter(|&at| tokens.text(at) == "impl") {
            let header = (start..tokens.len())
                .take_while(|&at| !matches!(tokens.text(at), "{" | "where" | ";" | ""));
            let header: Vec<_> = header.collect();
            let Some(middle) = header.iter().position(|&at| tokens.text(at) == "for") else {
                continue;
            };
            // In `impl<T: Clone> Pow<u8> for Ratio<T>`, the trait is what no `<…>` is around.
            let mut depth = 0;
            let is_outside = |&at: &usize| {
                let closes = tokens.text(at) == ">" && tokens.previous(at) != "-";
                depth += i32::from(tokens.text(at) == "<") - i32::from(closes);
                depth == 0
            };
            let trait_path: Vec<_> = header[..middle].iter().copied().filter(is_outside).collect();
            let parts =
                [(&trait_path[..], &mut found.traits), (&header[middle..], &mut found.types)];
            for (part, words) in parts {
                let is_plain =
                    |&at: &usize| tokens[at].kind == Kind::Word && tokens.next(at) != "::";
                let is_shape =
                    |&at: &usize| tokens.previous(at) == "for" && SHAPES.contains(&tokens.text(at));
                let named = part.iter().copied().filter(|at| is_plain(at) || is_shape(at));
                let names = named.flat_map(|at| self.program.names_at(id, at));
                // A name of one letter is taken for a generic parameter, as in
                // `impl<T> A for B<T>`.
                words.extend(
                    names.filter(|&x| {
                        x.len() > 1 && x != "for" && x != "impl" || SHAPES.contains(&x)
                    }),
                );
            }
        }
        // In `impl $name for $t`, either variable may have been read as every argument.
        found.traits.retain(|name| !is_primitive(name));
        for (words, of_traits) in [(&found.traits, true), (&found.types, false)] {
            let meanings = words.iter().map(|word| self.types_named(word));
            let is_wanted =
                |&id: &usize| (self.program.items[id].kind == ItemKind::Trait) == of_traits;
            let own: Vec<_> = meanings.clone().flatten().filter(is_wanted).collect();
            // `impl_all!(u8, Own)` applies to `u8` even if `Own` is not kept.
            let is_for_primitive = !of_traits && words.iter().any(|word| is_primitive(word));
            found.needs.extend((!own.is_empty() && !is_for_primitive).then_some(own));
        }
        (!found.traits.is_empty()).then_some(found)
    }

    fn types_named(&self, name: &str) -> Vec<usize> {
        let is_type = |&id: &usize| {
            let item = &self.program.items[id];
            matches!(item.kind, ItemKind::Type | ItemKind::Trait | ItemKind::Alias | ItemKind::Call)
                && item.parent.is_some_and(|x| self.program.items[x].kind == ItemKind::Module)
        };
        self.named.get(name).into_iter().flatten().copied().filter(is_type).collect()
    }
}
