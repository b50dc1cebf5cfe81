//! What each item needs: the survey's uses as edges between items, with what is known of macro
//! calls and `impl`s.

use super::calls::Call;
use super::impls::{Impl, ImplReader};
use super::words::{Words, likeliest, words_of};
use crate::bundler::rustc::{Definition, Use};
use crate::bundler::source::{Built, ItemKind, Program, reachable};
use std::collections::{BTreeMap, HashMap};

pub struct Graph<'a> {
    pub program: &'a Program,
    /// For each item, the items that it uses, each with the token that does so.
    pub uses: Vec<Vec<(usize, usize)>>,
    /// For each name, the items that have it and the macro calls that make an item with it.
    named: HashMap<&'a str, Vec<usize>>,
    /// The items that are macro calls.
    pub calls: BTreeMap<usize, Call<'a>>,
    /// The items that are `impl`s, or that hide some.
    pub impls: BTreeMap<usize, Impl<'a>>,
    /// For each crate, that crate and the others whose names a `use other::*` may bring into it.
    pub globbed: Vec<Vec<usize>>,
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
        let built = || (0..program.items.len()).filter(|&id| program.built(id) != Built::Never);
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
        let reader = ImplReader { program, uses: &graph.uses, named: &graph.named };
        graph.impls = built().filter_map(|id| Some((id, reader.read(id)?))).collect();
        graph.globbed = (0..program.crates.len()).map(|krate| graph.globbed_by(krate)).collect();
        graph
    }

    fn globbed_by(&self, krate: usize) -> Vec<usize> {
        let program = self.program;
        reachable([krate], |krate| {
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

    /// The item as an `Impl`, if it implements a trait and makes nothing that has a name of its
    /// own. No code names such an item, so the survey shows no use of it.
    pub fn nameless_impl(&self, id: usize) -> Option<&Impl<'a>> {
        let makes_nothing = || self.calls.get(&id).is_none_or(|call| call.items.is_empty());
        self.impls.get(&id).filter(|found| !found.traits.is_empty() && makes_nothing())
    }

    /// What is in scope in a module without being named there: the module itself, the modules that
    /// it imports with `*`, and the traits that any of those modules defines or imports.
    pub fn scope_of(&self, module: usize) -> Vec<usize> {
        let items = &self.program.items;
        reachable([module], |module| {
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

    /// The items that an item uses.
    pub fn targets_of(&self, item: usize) -> impl Iterator<Item = usize> {
        self.uses[item].iter().map(|&(target, _)| target)
    }

    /// The item that a use refers to. If a macro made it, rustc reports the mark of the module or
    /// `impl` around the call, and the likeliest calls there are taken instead.
    fn targets(&self, found: &Use) -> Vec<usize> {
        let marked = self.program.tokens[found.mark].item;
        let item = &self.program.items[marked];
        if found.path.rsplit("::").next() == Some(&item.name) {
            return vec![marked];
        }
        let clues = |&id: &usize| Some((id, self.calls.get(&id)?.clues_for_item(&found.path)));
        let makers = likeliest(item.children.iter().filter_map(clues));
        if makers.is_empty() { vec![marked] } else { makers }
    }

    /// The macro calls that may have made a function. The IR places such a function in the macro's
    /// definition, which does not tell one call from another.
    pub fn makers_of(&self, function: &Definition) -> Vec<usize> {
        let definition = function.at.map(|at| self.program.tokens[at].item);
        let Some(definition) =
            definition.filter(|&id| self.program.items[id].kind == ItemKind::Macro)
        else {
            return Vec::new();
        };
        let words = words_of(&function.name);
        let callers = self.calls.iter().filter(|&(&id, _)| {
            // A call in `impl Add for Big { forward!(add); }` makes only methods of that `impl`.
            let around = self.program.items[id].parent.and_then(|parent| self.impls.get(&parent));
            self.targets_of(id).any(|target| target == definition)
                && around.is_none_or(|x| x.types.is_subset(&words) && x.traits.is_subset(&words))
        });
        likeliest(callers.map(|(&id, call)| (id, call.clues_for_function(&function.name))))
    }
}
