//! Settling the conditions that Cargo decides: features, and the cfgs of build scripts.

use super::Inliner;
use crate::bundler::source::Kind;
use std::collections::BTreeSet;
use std::ops::Range;

/// A cfg that holds on every judge. A macro with `cfg!(feature = $name)` has no place for `all()`,
/// so it gets this key, and each call with a feature that is on gets this value.
const STAND_IN: (&str, &str) = ("target_endian", "\"little\"");

impl Inliner<'_, '_> {
    /// Writes each feature as `all()`, which is true, or `any()`, which is false.
    pub(super) fn settle_conditions(&mut self) {
        let (program, tokens) = (self.program, &self.program.tokens);
        let takes_name = |at| tokens.starts(at, &["feature", "=", "$"]);
        let given_names = program.macros.containing(tokens, takes_name);
        let from_scripts: BTreeSet<_> = program
            .crates
            .iter()
            .flat_map(|x| &x.options)
            .filter_map(|x| x.split('=').next())
            .collect();

        for at in self.draft.kept().collect::<Vec<_>>() {
            let passes_name =
                || tokens.calls_around(at).any(|call| given_names.contains(tokens.text(call)));
            let is_set = |option: &str| self.configured_by(at).options.contains(option);
            if takes_name(at) && !tokens.is_in_matcher(at) {
                self.draft.set(at, STAND_IN.0);
            } else if tokens[at].kind == Kind::Literal
                && self.draft.text(at).is_some()
                && passes_name()
            {
                if is_set(&format!("feature={}", tokens.text(at))) {
                    self.draft.set(at, STAND_IN.1);
                }
            } else if (tokens.text(at) == "feature" || from_scripts.contains(tokens.text(at)))
                && let Some(option) = self.option(at)
                && !self.is_matched_as_name(at)
            {
                let text: String = option.clone().map(|at| tokens.text(at)).collect();
                let value = if is_set(&text) { "all()" } else { "any()" };
                self.draft.replace(option, value.into());
            }
        }
    }

    /// The tokens of the `name` or `name = "value"` at `at`, if it is in a condition, or in the
    /// arguments of a macro that may make it one.
    fn option(&self, at: usize) -> Option<Range<usize>> {
        let tokens = &self.program.tokens;
        let has_value = tokens.next(at) == "=" && tokens[at + 2].kind == Kind::Literal;
        let end = if has_value { at + 3 } else { at + 1 };
        let is_whole = !matches!(tokens.previous(at), "let" | "mut" | "." | "$" | "::");
        let mut around =
            tokens.groups(at).skip_while(|&x| matches!(tokens.previous(x), "all" | "any" | "not"));
        let is_condition =
            around.next().is_some_and(|x| matches!(tokens.previous(x), "cfg" | "cfg_attr"));
        let is_cfg = |at| matches!(tokens.text(at), "cfg" | "cfg_attr" | "cfg_select");
        let is_passed = tokens.calls_around(at).next().is_some_and(|call| {
            is_cfg(call) || self.program.macros.expansion(tokens, call).any(is_cfg)
        });
        let is_option = has_value || tokens.text(at) != "feature";
        (is_option && is_whole && (is_condition || is_passed) && !tokens.is_in_matcher(at))
            .then_some(at..end)
    }

    /// Whether `feature = "…"` is an argument of a macro with a rule like `(feature = $x:literal)`.
    fn is_matched_as_name(&self, at: usize) -> bool {
        let tokens = &self.program.tokens;
        let mut rules =
            tokens.calls_around(at).take(1).flat_map(|x| self.program.macros.expansion(tokens, x));
        rules.any(|at| tokens.starts(at, &["feature", "="]) && tokens.is_in_matcher(at))
    }
}
