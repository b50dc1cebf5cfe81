//! Answering rustc's errors in a pruned bundle: they name the traits and items that it lacks.

use super::Selection;
use super::calls::{Call, best};
use super::graph::{Words, words_of};
use crate::bundler::rustc::Diagnostic;

/// A path that does not resolve, as in an import.
const BAD_PATHS: [&str; 2] = ["E0432", "E0433"];
/// An unknown macro has no code.
const UNKNOWN_NAMES: [&str; 8] =
    ["E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531", ""];
/// An `impl` has a member that its trait does not.
const UNKNOWN_MEMBERS: [&str; 2] = ["E0407", "E0438"];

impl Selection<'_> {
    /// Tells whether anything changed.
    pub fn repair(&mut self, errors: &[&Diagnostic]) -> bool {
        let (mut has_changed, mut wanted) = (false, Vec::new());
        for error in errors {
            let missing = self.missing(error);

            if missing.is_empty() && BAD_PATHS.contains(&error.code()) {
                for at in error.primary().filter_map(|span| span.call_site()) {
                    has_changed |= self.ban_import_at(at);
                }
            }
            // They are kept together afterwards, so that one error does not answer for another.
            wanted.extend(missing);
        }
        wanted.into_iter().for_each(|item| self.keep(item));
        has_changed |= !self.pending.is_empty();
        self.complete();
        has_changed
    }

    /// The likeliest items to cure an error.
    fn missing(&self, error: &Diagnostic) -> Vec<usize> {
        let labels = error.spans.iter().filter_map(|span| span.label.as_deref());
        let notes = error.children.iter().map(|note| &*note.message);
        let notes =
            notes.filter(|x| !x.contains("other types") && !x.contains("is implemented for"));
        let texts = labels.chain(notes).chain([&*error.message]);
        let quoted = texts.flat_map(|text| text.split('`').skip(1).step_by(2));
        let words: Words = quoted.flat_map(words_of).collect();
        if UNKNOWN_NAMES.contains(&error.code()) {
            self.missing_calls(&words, error.call_site())
        } else if UNKNOWN_MEMBERS.contains(&error.code()) {
            let traits =
                words.iter().flat_map(|x| self.graph.named(x)).filter(|&&id| self.kept[id]);
            let members = traits.flat_map(|&id| self.program.children(id));
            members
                .filter(|(id, x)| !self.kept[*id] && words.contains(&*x.name))
                .map(|x| x.0)
                .collect()
        } else {
            self.missing_impls(&words)
        }
    }

    fn absent_calls(&self) -> impl Iterator<Item = (usize, &Call<'_>)> {
        self.graph.calls.iter().map(|(&id, call)| (id, call)).filter(|&(id, _)| !self.kept[id])
    }

    fn missing_calls(&self, words: &Words, at: Option<usize>) -> Vec<usize> {
        let module = at.map(|at| self.program.module_of(self.program.tokens[at].item));
        best(self.absent_calls().map(|(id, call)| {
            let is_near = module == Some(self.program.module_of(id));
            (id, [!call.items.is_disjoint(words), is_near && !call.words.is_disjoint(words)])
        }))
    }

    fn missing_impls(&self, words: &Words) -> Vec<usize> {
        let absent =
            self.graph.impls.iter().filter(|(id, x)| !self.kept[**id] && !x.traits.is_empty());
        let likely = best(absent.map(|(&id, found)| {
            let of_trait = !found.traits.is_disjoint(words);
            let of_type = found.types.iter().any(|name| name.len() > 1 && words.contains(name));
            let of_both = of_trait && (found.types.is_empty() || !found.types.is_disjoint(words));
            let fits = self.can_apply(found) && self.graph.mere_impl(id).is_some();
            let [first, second, third, fourth] =
                [of_both && of_type, of_both, of_trait, of_type].map(|x| x && fits);
            (id, [first, second, third, fourth, of_both])
        }));
        if !likely.is_empty() {
            return likely;
        }
        // A macro may put an `impl` together in ways that could not be read.
        let is_own =
            |x: &&str| x.starts_with(char::is_uppercase) && !self.graph.named(x).is_empty();
        let own: Words = words.iter().copied().filter(is_own).collect();
        let calls = self.absent_calls().filter(|(_, call)| call.items.is_empty());
        best(
            calls.map(|(id, x)| (id, [!x.arguments.is_disjoint(&own), !x.words.is_disjoint(&own)])),
        )
    }
}
