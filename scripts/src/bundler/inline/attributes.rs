//! Removing the attributes that a bundle has no use for.

use super::Inliner;
use crate::bundler::load::Conditions;
use crate::bundler::source::Built;
use std::ops::Range;

/// The starts of the names of common lints that only warn. A library's module allows all warnings.
const MINOR_LINTS: [&str; 6] = ["clippy", "dead_code", "deprecated", "missing_", "non_", "unused"];

impl Inliner<'_, '_> {
    pub(super) fn remove_needless_attributes(&mut self) {
        let tokens = &self.program.tokens;
        for at in self.draft.kept().collect::<Vec<_>>() {
            let Some(attribute) = tokens.attribute(at) else { continue };
            // An attribute in a macro's call or matcher stays, as the rule may require it.
            let is_plain = || {
                (tokens.calls_around(at).next().is_none()
                    || tokens.text(attribute.start) == "macro_export")
                    && !tokens.is_in_matcher(at)
                    && !tokens.has(attribute.clone(), "$")
            };
            if self.is_needless(attribute.clone()) && is_plain() {
                self.draft.remove(at..attribute.end + 1);
            }
        }
    }

    fn is_needless(&self, attribute: Range<usize>) -> bool {
        let (tokens, at) = (&self.program.tokens, attribute.start);
        let condition =
            || Conditions::of(self.configured_by(at), self.rustc).of_call(tokens, at + 1);
        let is_minor_lint = |lint: &Range<usize>| {
            MINOR_LINTS.iter().any(|x| tokens.text(lint.start).starts_with(x))
        };
        match tokens.text(at) {
            "path" => true,
            "cfg" => condition() == Built::Always,
            "cfg_attr" if condition() == Built::Never || tokens.has(attribute.clone(), "path") => {
                true
            }
            _ if self.program.crate_at(at).is_solution => false,
            "cfg_attr" => tokens.has(attribute, "no_std"),
            "no_std" | "warn" | "deny" | "forbid" | "must_use" | "rustfmt" | "macro_export" => true,
            "allow" | "expect" => tokens.list(tokens.inside(at + 1)).iter().all(is_minor_lint),
            _ => false,
        }
    }
}
