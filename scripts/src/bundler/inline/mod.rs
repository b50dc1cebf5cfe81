//! The fourth step: respelling the kept tokens, so that they mean the same inside one crate.

mod attributes;
mod conditions;
mod exports;
mod paths;

use super::draft::Draft;
use super::editions::Fix;
use super::load::Built;
use super::program::{Crate, Extern, Program};
use super::prune::Selection;
use super::rustc::Rustc;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

struct Inliner<'a, 's> {
    program: &'a Program,
    selection: &'s Selection<'s>,
    rustc: &'s Rustc<'s>,
    draft: Draft<'a>,
    /// The lines that end each module.
    additions: BTreeMap<usize, BTreeSet<String>>,
    /// By each crate's root, the imports of the crates whose names it gives to macros.
    named_crates: BTreeMap<usize, BTreeSet<String>>,
    /// Whether a library's module is imported itself, perhaps by a `pub use`.
    exposes_crates: bool,
}

/// `lints` are those that the libraries must be spared.
pub fn inline<'a>(
    program: &'a Program,
    selection: &Selection,
    rustc: &Rustc,
    fixes: &[Fix],
    lints: &BTreeSet<String>,
) -> Result<Draft<'a>> {
    let draft = Draft::new(&program.tokens, |at| selection.has_token(at));
    let (additions, named_crates) = Default::default();
    let mut inliner = Inliner {
        program,
        selection,
        rustc,
        draft,
        additions,
        named_crates,
        exposes_crates: false,
    };
    inliner.remove_needless_attributes();
    inliner.check()?;
    inliner.settle_conditions();
    inliner.rewrite_paths();
    inliner.export_macros();
    fixes.iter().for_each(|fix| inliner.apply(fix));
    inliner.raise_recursion_limit();
    inliner.wrap_libraries(lints.clone());
    for (module, lines) in inliner.additions {
        let lines: String = lines.iter().map(|line| format!("\n{line}")).collect();
        inliner.draft.prepend(program.items[module].tokens.end - 1, &format!("{}\n", &lines[1..]));
    }
    Ok(inliner.draft)
}

impl Inliner<'_, '_> {
    /// Refuses what is kept and cannot be.
    fn check(&self) -> Result<()> {
        let (program, tokens) = (self.program, &self.program.tokens);
        for at in self.draft.kept().filter(|&at| tokens[at].built != Built::Never) {
            if let Some(fault) = tokens[at].fault {
                return Err(program.refusal(at, fault));
            }
            if let Some(Extern::Unusable(built, reason)) = program.extern_at(at)
                && (built.is_none() || tokens[at].built != Built::Elsewhere)
                && !self.is_shadowed(at)
            {
                anyhow::bail!("{}: {reason}", tokens[at].place());
            }
        }
        Ok(())
    }

    fn apply(&mut self, Fix { tokens, text }: &Fix) {
        match self.draft.text(tokens.start) {
            Some(_) if tokens.is_empty() => self.draft.prepend(tokens.start, &format!(" {text} ")),
            Some(_) => self.draft.replace(tokens.clone(), format!(" {text} ")),
            None => {}
        }
    }

    /// The crate whose features and `crate` a token means.
    fn reader(&self, at: usize) -> &Crate {
        &self.program.crates[self.selection.reader(at)]
    }

    fn add_to_module(&mut self, module: usize, line: String) {
        self.additions.entry(module).or_default().insert(line);
    }

    /// A library's `#![recursion_limit]` has an effect only at the top of the file.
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

    fn wrap_libraries(&mut self, mut lints: BTreeSet<String>) {
        let (program, tokens) = (self.program, &self.program.tokens);
        lints.insert("warnings".into());
        // A template's lints are unknown, but this is the one that a library would trip.
        lints.extend(program.solution().is_none().then(|| "unused".into()));
        // Libraries were never subject to the solution's lints, and could not undo a `forbid`.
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
        // rustc tells of an unused `pub use` only where no other crate could see it.
        let visibility =
            if self.exposes_crates || program.solution().is_none() { "pub " } else { "" };
        for krate in program.crates.iter().filter(|x| !x.is_solution && self.selection.has(x.root))
        {
            let range = program.tokens_of(krate);
            self.draft.set(
                range.start,
                format!("#[allow({lints})]\n{visibility}mod {} {{", krate.module),
            );
            self.draft.set(range.end - 1, "}");
        }
    }
}
