//! Answering rustc's errors in a pruned bundle: they name the traits and items that it lacks.

use super::Selection;
use super::calls::{Call, best};
use super::graph::{Words, words_of};
use crate::bundler::rustc::Diagnostic;

impl Selection<'_> {
    /// Tells whether anything changed.
    pub fn repair(&mut self, errors: &[&Diagnostic]) -> bool {
        let mut has_changed = false;
        for error in errors {
            let missing = self.missing(error);
            has_changed |= !missing.is_empty();
            if missing.is_empty() && matches!(error.code(), "E0432" | "E0433") {
                for at in error.primary().filter_map(|span| span.call_site()) {
                    has_changed |= self.ban_import_at(at);
                }
            }
            // They are kept together afterwards, so that one error does not answer for another.
            self.pending.extend(missing);
        }
        std::mem::take(&mut self.pending).into_iter().for_each(|item| self.keep(item));
        self.complete();
        has_changed
    }

    /// The likeliest items to cure an error.
    fn missing(&self, error: &Diagnostic) -> Vec<usize> {
        let labels = error.spans.iter().filter_map(|span| span.label.as_deref());
        let notes = error.children.iter().map(|note| &*note.message);
        let notes = notes
            .filter(|note| !note.contains("other types") && !note.contains("is implemented for"));
        let texts = labels.chain(notes).chain([&*error.message]);
        let quoted = texts.flat_map(|text| text.split('`').skip(1).step_by(2));
        let words: Words = quoted.flat_map(words_of).collect();

        if matches!(
            error.code(),
            "E0405" | "E0412" | "E0422" | "E0425" | "E0432" | "E0433" | "E0531" | ""
        ) {
            let mentions = |call: &Call| !call.words.is_disjoint(&words);
            let module =
                error.call_site().map(|at| self.program.module_of(self.program.tokens[at].item));
            let calls = self.graph.calls.iter().filter(|(id, call)| {
                !self.kept[**id] && mentions(call) && module == Some(self.program.module_of(**id))
            });
            return calls.map(|(&id, _)| id).collect();
        }
        if matches!(error.code(), "E0407" | "E0438") {
            let traits =
                words.iter().flat_map(|word| self.graph.named(word)).filter(|&&id| self.kept[id]);
            let members = traits.flat_map(|&id| self.program.children(id));
            return members
                .filter(|(id, x)| !self.kept[*id] && words.contains(&*x.name))
                .map(|x| x.0)
                .collect();
        }
        let absent =
            self.graph.impls.iter().filter(|(id, x)| !self.kept[**id] && !x.traits.is_empty());
        best(absent.map(|(&id, found)| {
            let is_for_trait = !found.traits.is_disjoint(&words);
            let is_for_type = !found.types.is_disjoint(&words);
            let is_for_both = is_for_trait && (is_for_type || found.types.is_empty());
            let fits = self.can_apply(found) && self.is_mere_impl(id);
            let is_named = found.types.iter().any(|x| x.len() > 1 && words.contains(x));
            (
                id,
                [
                    fits && is_for_both && is_named,
                    fits && is_for_both,
                    fits && is_for_trait,
                    fits && is_named,
                    is_for_both,
                ],
            )
        }))
    }
}
