//! Respelling the kept tokens, so that they mean the same inside one crate.

mod attributes;
mod conditions;
mod exports;
mod paths;

use super::prune::Selection;
use super::rustc::{Fix, Rustc};
use super::source::{Built, Crate, Draft, Extern, ItemKind, Linked, Program};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

pub struct Inlined<'a> {
    pub draft: Draft<'a>,
    /// The judge's crates that the draft uses.
    pub provided: Vec<Linked>,
    /// The exported macros that mean something else to each of the crates that call them, as one
    /// with `crate::MOD` does. They have been respelled for the first of those crates.
    pub doubtful_macros: BTreeSet<usize>,
}

struct Inliner<'a, 's> {
    program: &'a Program,
    selection: &'s Selection<'s>,
    rustc: &'s Rustc<'s>,
    draft: Draft<'a>,
    /// For each module, the lines to add at its end.
    additions: BTreeMap<usize, BTreeSet<String>>,
    /// For each crate's root, the imports of the crates whose names it passes to macros.
    named_crates: BTreeMap<usize, BTreeSet<String>>,
}

/// Makes the draft of one file from the selected items. `fixes` are the edits that change the
/// libraries' editions, and `lints` are those to allow in the libraries.
pub fn inline<'a>(
    program: &'a Program,
    selection: &Selection,
    rustc: &Rustc,
    fixes: &[Fix],
    lints: &BTreeSet<String>,
) -> Result<Inlined<'a>> {
    let draft = Draft::new(&program.tokens, |at| selection.has_token(at));
    let (additions, named_crates) = Default::default();
    let mut inliner = Inliner { program, selection, rustc, draft, additions, named_crates };
    inliner.remove_needless_attributes();
    inliner.refuse_what_cannot_be_inlined()?;
    let (provided, doubtful_macros) = (inliner.provided(), inliner.doubtful_macros());
    inliner.settle_conditions();
    inliner.rewrite_paths();
    inliner.export_macros();
    inliner.tidy_imports();
    fixes.iter().for_each(|fix| inliner.apply(fix));
    inliner.raise_recursion_limit();
    inliner.wrap_libraries(lints.clone());
    for (module, lines) in inliner.additions {
        let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
        inliner.draft.prepend(program.items[module].tokens.end - 1, &lines);
    }
    Ok(Inlined { draft: inliner.draft, provided, doubtful_macros })
}

impl Inliner<'_, '_> {
    fn refuse_what_cannot_be_inlined(&self) -> Result<()> {
        let (program, tokens) = (self.program, &self.program.tokens);
        for at in self.draft.kept().filter(|&at| tokens[at].built != Built::Never) {
            if let Some(refusal) = tokens[at].refusal {
                return Err(program.refusal(at, refusal));
            }
            // A crate that is built here may be named by `#[cfg(debug_assertions)]` code.
            if let Some(Extern::Unusable(built, reason)) = program.extern_at(at)
                && (built.is_none() || tokens[at].built != Built::Elsewhere)
                && !self.is_shadowed(at)
            {
                return Err(program.refuse_crate(at, reason));
            }
        }
        Ok(())
    }

    fn provided(&self) -> Vec<Linked> {
        let linked = self.draft.kept().filter_map(|at| match self.program.extern_at(at)? {
            Extern::Provided(linked) => Some((&linked.name, linked)),
            _ => None,
        });
        linked.collect::<BTreeMap<_, _>>().into_values().cloned().collect()
    }

    fn doubtful_macros(&self) -> BTreeSet<usize> {
        let (program, tokens) = (self.program, &self.program.tokens);
        let depends_on_caller = |&at: &usize| {
            tokens.text(at) == "crate" && tokens.previous(at) != "$"
                || tokens.text(at).starts_with("cfg")
        };
        let items: BTreeSet<_> =
            self.draft.kept().filter(depends_on_caller).map(|at| tokens[at].item).collect();
        let macros = items.into_iter().filter(|&id| program.is_exported_macro(id));
        macros.filter(|&id| self.selection.expanding_crates(id).len() > 1).collect()
    }

    /// Turns what is left of `use a::{b, c, d};` from `{b, c,}` into `{b, c}`, and `{b,}` into `b`.
    fn tidy_imports(&mut self) {
        let (program, tokens) = (self.program, &self.program.tokens);
        for (id, list) in program.items.iter().enumerate().filter(|x| x.1.kind == ItemKind::List) {
            let left: Vec<_> = program.children(id).filter(|x| self.selection.has(x.0)).collect();
            let Some((_, last)) = left.last().filter(|_| left.len() < list.children.len()) else {
                continue;
            };
            let Some(open) = tokens[last.tokens.start].parent else { continue };
            let close = tokens[open].end - 1;
            if tokens[last.tokens.start].is_import && tokens[open].line == tokens[close].line {
                if tokens.previous(last.tokens.end) == "," {
                    self.draft.remove(last.tokens.end - 1..last.tokens.end);
                }
                if left.len() == 1 && tokens.text(last.tokens.start) != "self" {
                    [open, close].into_iter().for_each(|at| self.draft.remove(at..at + 1));
                }
            }
        }
    }

    fn apply(&mut self, Fix { tokens, text }: &Fix) {
        match self.draft.text(tokens.start) {
            Some(_) if tokens.is_empty() => self.draft.prepend(tokens.start, &format!(" {text} ")),
            Some(_) => self.draft.replace(tokens.clone(), format!(" {text} ")),
            None => {}
        }
    }

    /// The index of the crate in which a token is compiled. For a token in an exported macro, that
    /// is the first crate to call it.
    fn compiled_in(&self, at: usize) -> usize {
        let crates = self.selection.expanding_crates(self.program.tokens[at].item);
        *crates.first().expect("an item is compiled in some crate")
    }

    /// The crate whose features a token means.
    fn configured_by(&self, at: usize) -> &Crate {
        &self.program.crates[self.compiled_in(at)]
    }

    fn add_to_module(&mut self, module: usize, line: String) {
        self.additions.entry(module).or_default().insert(line);
    }

    /// Copies a library's `#![recursion_limit]` to the top of the file, the only place where it
    /// works.
    fn raise_recursion_limit(&mut self) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let keys = self.draft.kept().filter(|&at| tokens.starts(at, &["recursion_limit", "="]));
        let limits: Vec<_> = keys
            .filter_map(|at| Some((tokens[at + 2].string()?.parse::<u32>().ok()?, at)))
            .collect();
        let is_left_to_libraries = program.solution().is_some()
            && !limits.iter().any(|x| program.crate_at(x.1).is_solution);
        if let Some((limit, _)) = limits.iter().max().filter(|_| is_left_to_libraries) {
            self.draft.set(0, format!("#![recursion_limit = \"{limit}\"] "));
        }
    }

    /// Makes each library a module in which these lints, and all warnings, are allowed.
    fn wrap_libraries(&mut self, mut lints: BTreeSet<String>) {
        let (program, tokens) = (self.program, &self.program.tokens);
        lints.insert("warnings".into());
        // The template that a snippet is pasted into may have `#![deny(unused)]`.
        lints.extend(program.solution().is_none().then(|| "unused".into()));
        // The solution's `#![forbid(unsafe_code)]` never held for its libraries. It becomes a
        // `deny`, which their modules can undo.
        let attributes =
            program.solution().map(|x| tokens.attributes(program.tokens_of(x).start + 1));
        let is_strict =
            |at| tokens.follows(at, &["!", "["]) && matches!(tokens.text(at), "deny" | "forbid");
        for at in attributes.into_iter().flatten().map(|x| x.start).filter(|&at| is_strict(at)) {
            self.draft.set(at, "deny");
            let denied = tokens.list(tokens.inside(at + 1)).into_iter();
            lints.extend(denied.map(|lint| lint.map(|at| tokens.text(at)).collect()));
        }
        let lints = Vec::from_iter(lints).join(", ");
        // A snippet is pasted into a file that an editor may format, which would indent it.
        let skip = if program.solution().is_none() { "#[rustfmt::skip]\n" } else { "" };
        for krate in program.crates.iter().filter(|x| !x.is_solution && self.selection.has(x.root))
        {
            let range = program.tokens_of(krate);
            self.draft
                .set(range.start, format!("{skip}#[allow({lints})]\npub mod {} {{", krate.module));
            self.draft.set(range.end - 1, "}");
        }
    }
}
