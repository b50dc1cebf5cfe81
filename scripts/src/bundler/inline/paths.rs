//! Pointing paths at the modules that the libraries have become.

use super::Inliner;
use crate::bundler::source::{Extern, ItemKind, Kind, reachable};
use std::collections::BTreeSet;

/// The name of the module in which a macro's `use $name::*` finds the crate that it is given.
const CRATES: &str = "crates_";

const PUB_CRATE: [&str; 4] = ["pub", "(", "crate", ")"];

impl Inliner<'_, '_> {
    pub(super) fn rewrite_paths(&mut self) {
        let (tokens, hiding) = (&self.program.tokens, self.crates_with_names_to_hide());
        for at in self.draft.kept().filter(|&at| tokens[at].kind == Kind::Word).collect::<Vec<_>>()
        {
            let is_quoted =
                tokens.calls_around(at).next().is_some_and(|x| tokens.text(x) == "stringify");
            let is_library = !self.program.crate_at(at).is_solution;
            if is_quoted && tokens.previous(at) != "$"
                || self.draft.text(at) != Some(tokens.text(at))
            {
                continue;
            }
            match (tokens.previous(at), tokens.text(at), self.program.extern_at(at)) {
                ("extern", "crate", _) => self.extern_crate(at - 1),
                (_, "crate", _) if is_library => self.own_crate(at, &hiding),
                (_, _, Some(found)) if self.program.is_crate_argument(at) => {
                    self.argument(at, found)
                }
                ("crate", _, _) => {}
                (_, _, Some(found)) if !self.is_shadowed(at) => self.other_crate(at, found),
                _ if is_library && tokens[at].is_head => self.library_head(at),
                _ => {}
            }
        }
        for (root, lines) in std::mem::take(&mut self.named_crates) {
            self.add_to_module(
                root,
                format!("pub mod {CRATES} {{{}\n}}", String::from_iter(lines)),
            );
        }
    }

    /// Respells a library's `crate` or `$crate` as the path of that library's module.
    fn own_crate(&mut self, at: usize, hiding: &BTreeSet<usize>) {
        let tokens = &self.program.tokens;
        if tokens.previous(at) == "$" {
            // Both tokens become one, since a macro may take `$crate` for a single name.
            self.draft.replace(at - 1..at + 1, self.path_to(self.program.item_at(at).krate));
            return;
        }
        let krate = self.compiled_in(at);
        if !tokens.follows(at + 2, &PUB_CRATE) {
            self.draft.set(at, self.path_to(krate));
        } else if hiding.contains(&krate) {
            self.draft.set(at, format!("in {}", self.path_to(krate)));
        }
    }

    /// The libraries whose `pub(crate)` must become `pub(in crate::library)`, because a crate that
    /// uses them has the name of such an item. In one file, `pub(crate) fn drop` would hide std's
    /// from a solution with `use library::*`.
    fn crates_with_names_to_hide(&self) -> BTreeSet<usize> {
        let (program, tokens) = (self.program, &self.program.tokens);
        let names_in = |krate| -> BTreeSet<_> {
            let kept = program.tokens_of(krate).filter(|&at| self.selection.has_token(at));
            kept.map(|at| (tokens.text(at), tokens.previous(at) == ".", tokens.next(at) == "::"))
                .collect()
        };
        let mut hiding = BTreeSet::new();
        for user in program.crates.iter().filter(|user| user.inlined().next().is_some()) {
            let names = names_in(user);
            let may_be_meant = |start: usize| {
                let name = (start..tokens.len()).find(|&at| tokens[at].is_name()).unwrap_or(start);
                let (is_field, is_module) = (name == start, tokens.previous(name) == "mod");
                let mut uses = names.iter().filter(|x| x.0 == tokens.text(name));
                uses.any(|&(_, has_dot, has_colons)| {
                    (has_dot || !is_field) && (has_colons || !is_module)
                }) || tokens[name].is_import
                    || tokens.previous(name) == "$"
            };
            let dependencies = reachable(user.inlined(), |krate| program.crates[krate].inlined());
            hiding.extend(dependencies.into_iter().filter(|&used| {
                let mut kept = program
                    .tokens_of(&program.crates[used])
                    .filter(|&at| self.selection.has_token(at));
                kept.any(|at| tokens.starts(at, &PUB_CRATE) && may_be_meant(at + PUB_CRATE.len()))
            }));
        }
        hiding
    }

    /// Respells the name of a dependency at the start of a path.
    fn other_crate(&mut self, at: usize, found: &Extern) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let word = tokens.text(at);
        let start = tokens.path_start(at);
        let path = match found {
            &Extern::Inlined(krate) => self.path_to(krate),
            Extern::Std => "::std".into(),
            Extern::Provided(linked) if linked.name != word => format!("::{}", linked.name),
            _ => return,
        };
        // At the top level of the solution, `library::f()` already finds the module.
        let is_in_scope = program.crate_at(at).is_solution
            && program.module_of(tokens[at].item) == 0
            && !tokens.groups(at).any(|open| {
                tokens.defined_by(open).is_some() || tokens.previous(open - 1) == "mod"
            });
        if is_in_scope && start == at && path == format!("crate::{word}") {
            return;
        }
        let own_import = tokens.own_import(at);
        own_import.into_iter().for_each(|own| self.draft.set(own, format!("self as {word}")));
        let is_bare = !matches!(tokens.next(at), "::" | "as");
        self.draft.replace(start..at + 1, if is_bare { format!("{path} as {word}") } else { path });
    }

    /// Turns `extern crate a as b;` into an import.
    fn extern_crate(&mut self, start: usize) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let (item, name) = (tokens[start].item, tokens.text(start + 2));
        let own = (name == "self").then(|| Extern::Inlined(program.items[item].krate));
        let target = own.or(program.extern_at(start + 2).cloned());
        let macro_use = program.attribute(item, "macro_use");
        // `#[macro_use] extern crate` is allowed only at the root of a crate. It moves there for a
        // crate of the judge's, and `exports` takes its place for an inlined one.
        if let Some(attribute) = macro_use
            .filter(|_| program.is_library(item) || matches!(target, Some(Extern::Inlined(_))))
        {
            self.draft.remove(attribute.start - 2..attribute.end + 1);
            if let Some(Extern::Provided(linked)) = &target {
                self.add_to_module(0, format!("#[macro_use]\nextern crate {} as _;", linked.name));
            }
        }
        let alias =
            if tokens.next(start + 2) == "as" { String::new() } else { format!(" as {name}") };
        match target {
            Some(Extern::Inlined(krate)) => {
                let is_public = matches!(tokens.previous(start), "pub" | ")");
                let lint = if is_public || program.is_library(item) {
                    ""
                } else {
                    "#[allow(unused_imports)] "
                };
                self.draft
                    .replace(start..start + 3, format!("{lint}use {}{alias}", self.path_to(krate)));
            }
            Some(Extern::Provided(linked)) if linked.name != name => {
                self.draft.set(start + 2, format!("{}{alias}", linked.name));
            }
            _ => {}
        }
    }

    /// Makes a crate's name work as a macro's argument, as in `export!(first)`. The name has to
    /// stay one word, so the macro's imports are pointed at `CRATES`, or the name is imported
    /// nearby.
    fn argument(&mut self, at: usize, found: &Extern) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let &Extern::Inlined(krate) = found else { return };
        let caller = program.item_at(at).krate;
        let rules =
            tokens.calls_around(at).take(1).flat_map(|call| program.macros.expansion(tokens, call));
        let heads = rules.filter(|&at| tokens.text(at) == "$" && tokens.next(at) != "crate");
        let is_declared = |at: usize| tokens.follows(at, &["extern", "crate"]);
        let imports: Vec<_> = heads
            .filter(|&at| {
                tokens.previous(at) == "use"
                    || tokens.follows(at, &["use", "::"])
                    || is_declared(at)
            })
            .collect();
        for &head in imports.iter().filter(|&&head| self.selection.has_token(head)) {
            let (start, keyword) =
                if is_declared(head) { (head - 2, "use ") } else { (tokens.path_start(head), "") };
            let path = format!("{keyword}{}::{CRATES}::$", self.path_to(caller));
            self.draft.replace(start..head + 1, path);
        }
        let module = program.module_of(tokens[at].item);
        let is_imported = program.items_within(module).any(|id| {
            self.selection.has(id)
                && program.items[id].name == tokens.text(at)
                && program.items[id].kind != ItemKind::Call
        });
        if !imports.is_empty() {
            let line = format!("\n    pub use {} as {};", self.path_to(krate), tokens.text(at));
            self.named_crates.entry(program.crates[caller].root).or_default().insert(line);
        } else if !is_imported && (module != 0 || program.crates[krate].module != tokens.text(at)) {
            self.add_to_module(
                module,
                format!("use {} as {};", self.path_to(krate), tokens.text(at)),
            );
        }
    }

    /// Respells the first word of a library's path, where that is not the name of a dependency. In
    /// edition 2015, `use a::b` and `::a::b` start at the root of the crate.
    fn library_head(&mut self, at: usize) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let word = tokens.text(at);
        let (krate, start) = (program.item_at(at).krate, tokens.path_start(at));
        let edition = program.crates[krate].edition;
        let is_path = tokens.next(at) == "::" || tokens[at].is_import;
        let is_rooted = (tokens[at].is_import || start < at)
            && tokens[at].is_name()
            && !matches!(word, "self" | "super" | "Self");
        if tokens[at].is_std && is_path {
            // Edition 2015 cannot import from `core`, and `alloc` needs declaring in the root.
            let is_bare = !matches!(tokens.next(at), "::" | "as");
            if word != "std" && !self.is_shadowed(at) {
                self.draft.set(at, if is_bare { format!("std as {word}") } else { "std".into() });
            }
        } else if edition == 2015 && is_rooted {
            self.draft.replace(start..at + 1, format!("{}::{word}", self.path_to(krate)));
        }
    }

    /// Whether a crate's name at the start of a path stands for something nearer, as `itoa::X` does
    /// after `mod itoa { … }`. This is a guess, and a wrong one fails the proof.
    pub(super) fn is_shadowed(&self, at: usize) -> bool {
        let (program, tokens) = (self.program, &self.program.tokens);
        let name = tokens.text(at);
        let module = program.module_of(tokens[at].item);
        let is_own_statement = |other: usize| tokens[at].is_import && other == tokens[at].item;
        let nearby = || {
            let items = program
                .items_within(module)
                .filter(|&id| !is_own_statement(id) && self.selection.has(id));
            items
                .filter(|&id| id == tokens[at].item || program.items[id].name == name)
                .flat_map(|id| program.own_tokens(id))
        };
        let is_namesake = |other: usize| {
            tokens.text(other) == name
                && (tokens.declares_type(other)
                    || tokens[other].is_import && tokens.previous(other) == "as")
        };
        let is_imported = |other: usize| {
            tokens[other].is_import
                && !tokens[other].is_head
                && tokens.text(other) == name
                && tokens.next(other) != "::"
        };
        let has_glob = || {
            !tokens[at].is_import
                && program.items_within(module).any(|id| program.items[id].name == "*")
        };
        let is_declared_somewhere = || self.draft.kept().any(is_namesake);
        tokens.previous(at) != "::"
            && (nearby()
                .any(|other| is_namesake(other) || is_imported(other) && tokens[other].is_std)
                || (nearby().any(is_imported) || has_glob()) && is_declared_somewhere())
    }

    /// The path of a crate's root in the bundle.
    pub(super) fn path_to(&self, krate: usize) -> String {
        let krate = &self.program.crates[krate];
        if krate.is_solution { "crate".into() } else { format!("crate::{}", krate.module) }
    }
}
