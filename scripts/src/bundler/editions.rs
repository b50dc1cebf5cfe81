//! Carrying a library into a later edition, with the edits that rustc's own lints suggest. The
//! proof then tells whether its meaning has held.

use super::rustc::{Diagnostic, Span};
use super::tokens::Tokens;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Each edition, with the lints whose fixes keep earlier code as it was.
const LINTS: [(u16, &str); 14] = [
    (2018, "anonymous_parameters"),
    (2018, "keyword_idents_2018"),
    (2021, "array_into_iter"),
    (2021, "bare_trait_objects"),
    (2021, "ellipsis_inclusive_range_patterns"),
    (2021, "rust_2021_incompatible_closure_captures"),
    (2024, "boxed_slice_into_iter"),
    (2024, "deprecated_safe_2024"),
    (2024, "if_let_rescope"),
    (2024, "impl_trait_overcaptures"),
    (2024, "keyword_idents_2024"),
    (2024, "missing_unsafe_on_extern"),
    (2024, "rust_2024_incompatible_pat"),
    (2024, "unsafe_attr_outside_unsafe"),
];

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// If there are none, the text goes before the first.
    pub tokens: Range<usize>,
    pub text: String,
}

/// The flags that ask for the fixes from one edition to another.
pub fn flags(from: u16, to: u16) -> impl Iterator<Item = String> {
    let crossed = LINTS.iter().filter(move |(year, _)| from < *year && *year <= to);
    crossed.map(|(_, lint)| format!("--force-warn={lint}"))
}

pub fn fixes(diagnostics: &[Diagnostic], tokens: &Tokens) -> Vec<Fix> {
    let mut found = Vec::new();
    for lint in diagnostics.iter().filter(|x| LINTS.iter().any(|(_, name)| *name == x.code())) {
        let mut suggestions = lint.children.iter().filter(|x| x.spans.iter().any(|x| x.is_sure()));
        // One that copies a path would copy it as it was before inlining.
        let has_path = |span: &Span| span.suggested_replacement.iter().any(|x| x.contains("crate"));
        let suggestion = suggestions.next().filter(|x| !x.spans.iter().any(has_path));
        for span in suggestion.into_iter().flat_map(|suggestion| &suggestion.spans) {
            let words = span.suggested_replacement.iter().flat_map(|text| text.split_whitespace());
            let text = words.collect::<Vec<_>>().join(" ");
            // Code in a macro is reported once for each call.
            let fix = span.tokens(tokens).map(|tokens| Fix { tokens, text });
            found.extend(fix.filter(|fix| !found.contains(fix)));
        }
    }
    found
}
