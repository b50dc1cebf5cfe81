//! Carrying a library into a later edition, with the edits that rustc's own lints suggest. The
//! comparison then tells whether the library's meaning has held.

use super::FILE;
use crate::bundler::source::Tokens;
use judge_tests::build::{Diagnostic, Span};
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

/// An edit that rustc suggests.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// The tokens to replace. If the range is empty, the text goes in before its start.
    pub tokens: Range<usize>,
    pub text: String,
}

/// The flags that ask for the fixes from one edition to another.
pub fn flags(from: u16, to: u16) -> impl Iterator<Item = String> {
    let crossed = LINTS.iter().filter(move |(year, _)| from < *year && *year <= to);
    crossed.map(|(_, lint)| format!("--force-warn={lint}"))
}

/// The fixes in the diagnostics that `flags` asked for.
pub fn fixes(diagnostics: &[Diagnostic], tokens: &Tokens) -> Vec<Fix> {
    // A fix that copies a path such as `crate::a` would copy it as it was before inlining.
    let has_path = |span: &Span| span.suggested_replacement.iter().any(|x| x.contains("crate"));
    let mut found = Vec::new();
    for lint in diagnostics.iter().filter(|x| LINTS.iter().any(|(_, name)| *name == x.code())) {
        let suggestion =
            lint.children.iter().find(|child| child.spans.iter().any(Span::is_sure_fix));
        let suggestion = suggestion.filter(|child| !child.spans.iter().any(has_path));
        for span in suggestion.into_iter().flat_map(|suggestion| &suggestion.spans) {
            let words = span.suggested_replacement.iter().flat_map(|text| text.split_whitespace());
            let text = words.collect::<Vec<_>>().join(" ");
            let fix = tokens_in(span, tokens).map(|tokens| Fix { tokens, text });
            // Code in a macro is reported once for each call.
            found.extend(fix.filter(|fix| !found.contains(fix)));
        }
    }
    found
}

/// The tokens that a span covers, unless it is in another file or splits a token.
fn tokens_in(span: &Span, tokens: &Tokens) -> Option<Range<usize>> {
    let boundary = |line: usize, column: usize| {
        let (mut at, mut passed) = (line - 1, 1);
        while passed < column {
            passed += tokens.get(at)?.text.chars().count();
            at += 1;
        }
        (passed == column && span.file_name.as_os_str() == FILE).then_some(at)
    };
    Some(boundary(span.line_start, span.column_start)?..boundary(span.line_end, span.column_end)?)
}
