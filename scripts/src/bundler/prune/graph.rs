//! The survey's uses as edges between items, and what each `impl` is for.

use super::calls::{Call, names_at};
use crate::bundler::closure;
use crate::bundler::load::Built;
use crate::bundler::program::{Header, ItemKind, Program};
use crate::bundler::survey::Use;
use crate::bundler::tokens::{Kind, is_primitive};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

pub type Words<'a> = BTreeSet<&'a str>;

/// How references, tuples and arrays start.
const SHAPES: [&str; 3] = ["&", "(", "["];

pub struct Graph<'a> {
    pub program: &'a Program,
    /// For each item, the items that it uses, each with the token that does so.
    pub uses: Vec<Vec<(usize, usize)>>,
    /// The items that give each name a meaning.
    pub named: HashMap<&'a str, Vec<usize>>,
    pub calls: BTreeMap<usize, Call<'a>>,
    /// By their items.
    pub impls: BTreeMap<usize, Impl<'a>>,
    /// For each crate, itself and those whose names a `use …::*` may bring into it.
    pub globbed: Vec<Vec<usize>>,
}

/// An `impl`, or an item that hides some: a macro call, or a `const _`.
#[derive(Default)]
pub struct Impl<'a> {
    pub traits: Words<'a>,
    /// The outermost names, or else one of `SHAPES`. None if it is for every type.
    pub types: Words<'a>,
    /// It cannot apply unless one item of each of these sets is kept.
    pub needs: Vec<Vec<usize>>,
    /// The trait's item, if it is the program's own.
    pub trait_item: Option<usize>,
}

impl<'a> Graph<'a> {
    pub fn new(program: &'a Program, uses: &[Use]) -> Graph<'a> {
        let mut graph = Graph {
            program,
            uses: vec![Vec::new(); program.items.len()],
            named: HashMap::new(),
            calls: BTreeMap::new(),
            impls: BTreeMap::new(),
            globbed: Vec::new(),
        };
        let built =
            || (0..program.items.len()).filter(|&id| program.last_token(id).built != Built::Never);
        for id in built() {
            let mut names = Words::from([&*program.items[id].name]);
            if program.items[id].kind == ItemKind::Call {
                graph.calls.insert(id, Call::read(program, id));
                names = graph.calls[&id].items.clone();
            }
            names.into_iter().for_each(|name| graph.named.entry(name).or_default().push(id));
        }
        for found in uses {
            let targets = graph.targets(found).into_iter().map(|target| (target, found.at));
            graph.uses[program.tokens[found.at].item].extend(targets);
        }
        for id in built() {
            let found = match &program.items[id].kind {
                ItemKind::Impl(header) => Some(graph.read_impl(id, header)),
                ItemKind::Call => graph.read_hidden_impls(id),
                _ if program.items[id].name == "_" => graph.read_hidden_impls(id),
                _ => None,
            };
            graph.impls.extend(found.map(|found| (id, found)));
        }
        graph.globbed = (0..program.crates.len()).map(|krate| graph.globbed_by(krate)).collect();
        graph
    }

    fn globbed_by(&self, krate: usize) -> Vec<usize> {
        let program = self.program;
        closure([krate], |krate| {
            let is_glob = |&id: &usize| {
                program.items[id].name == "*"
                    || self.calls.get(&id).is_some_and(|x| x.makes_imports)
            };
            let globs = (0..program.items.len())
                .filter(move |&id| program.items[id].krate == krate)
                .filter(is_glob);
            globs
                .flat_map(|id| program.statement_of(id))
                .filter_map(|at| program.extern_at(at)?.inlined())
                .collect::<Vec<_>>()
        })
    }

    pub fn named(&self, name: &str) -> &[usize] {
        self.named.get(name).map_or(&[], Vec::as_slice)
    }

    /// An item that implements a trait, and makes nothing that could be asked for by name.
    pub fn mere_impl(&self, id: usize) -> Option<&Impl<'a>> {
        let makes_nothing = || self.calls.get(&id).is_none_or(|call| call.items.is_empty());
        self.impls.get(&id).filter(|found| !found.traits.is_empty() && makes_nothing())
    }

    /// A module, those that it imports everything from, and the traits that any of them has.
    pub fn scope_of(&self, module: usize) -> Vec<usize> {
        let items = &self.program.items;
        closure([module], |module| {
            let within = self
                .program
                .items_within(module)
                .filter(move |_| items[module].kind == ItemKind::Module);
            within.flat_map(move |id| {
                let imported =
                    self.targets_of(id).filter(move |_| items[id].kind == ItemKind::Import);
                imported.chain([id]).filter(move |&x| {
                    items[x].kind == ItemKind::Trait || items[id].name == "*" && x != id
                })
            })
        })
    }

    pub fn targets_of(&self, item: usize) -> impl Iterator<Item = usize> {
        self.uses[item].iter().map(|&(target, _)| target)
    }

    /// The marked item, or else the calls in it that may have made what is used.
    fn targets(&self, found: &Use) -> Vec<usize> {
        let marked = self.program.tokens[found.mark].item;
        let item = &self.program.items[marked];
        let is_itself = found.path.rsplit("::").next() == Some(&item.name);
        let makers = if is_itself { Vec::new() } else { self.makers_of_item(marked, &found.path) };
        if makers.is_empty() { vec![marked] } else { makers }
    }

    fn read_impl(&self, id: usize, header: &'a Header) -> Impl<'a> {
        let tokens = &self.program.tokens;
        let names = |range: Range<usize>| {
            let is_fixed = |&at: &usize| !header.parameters.contains(&tokens[at].text);
            range
                .filter(move |&at| tokens[at].is_name() && tokens.next(at) != "::")
                .filter(is_fixed)
        };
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

    fn read_hidden_impls(&self, id: usize) -> Option<Impl<'a>> {
        let (tokens, mut found) = (&self.program.tokens, Impl::default());
        for start in self.program.expanded(id).into_iter().filter(|&at| tokens.text(at) == "impl") {
            let header = (start..tokens.len())
                .take_while(|&at| !matches!(tokens.text(at), "{" | "where" | ";" | ""));
            let header: Vec<_> = header.collect();
            let Some(middle) = header.iter().position(|&at| tokens.text(at) == "for") else {
                continue;
            };
            let parts =
                [(&header[..middle], &mut found.traits), (&header[middle..], &mut found.types)];
            for (part, words) in parts {
                let is_plain =
                    |&at: &usize| tokens[at].kind == Kind::Word && tokens.next(at) != "::";
                let is_shape =
                    |&at: &usize| tokens.previous(at) == "for" && SHAPES.contains(&tokens.text(at));
                let named = part.iter().copied().filter(|at| is_plain(at) || is_shape(at));
                let names = named.flat_map(|at| names_at(self.program, id, at));
                // Generic parameters are mostly one letter.
                words.extend(
                    names.filter(|&x| {
                        x.len() > 1 && x != "for" && x != "impl" || SHAPES.contains(&x)
                    }),
                );
            }
        }
        for (words, of_traits) in [(&found.traits, true), (&found.types, false)] {
            let meanings = words.iter().map(|word| self.types_named(word));
            let is_wanted =
                |&id: &usize| (self.program.items[id].kind == ItemKind::Trait) == of_traits;
            let own: Vec<_> = meanings.clone().flatten().filter(is_wanted).collect();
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
        self.named(name).iter().copied().filter(is_type).collect()
    }
}

/// The names and shapes in a text of rustc's.
pub fn words_of(text: &str) -> Words<'_> {
    let names = text.split(|x: char| !x.is_alphanumeric() && x != '_').filter(|x| !x.is_empty());
    names.chain(SHAPES.into_iter().filter(|shape| text.contains(shape))).collect()
}
