//! Conditions that Cargo decides: features, and whether tests or docs are being built.

use super::tokens::{Token, Tokens};
use std::collections::BTreeSet;

/// The value of the option at `at`, if Cargo decides it, and the index after the option.
pub fn option(tokens: &[Token], at: usize, features: &BTreeSet<String>) -> Option<(bool, usize)> {
    match (tokens.text(at), tokens.text(at + 1)) {
        ("feature", "=") => Some((features.contains(&tokens.get(at + 2)?.string()?), at + 3)),
        ("test" | "doc" | "doctest", "," | ")") if tokens.before(at, 1) != "$" => {
            Some((false, at + 1))
        }
        _ => None,
    }
}

/// The value of the condition at `at`, unless the judge's compiler decides it, and the index after
/// it.
pub fn evaluate(tokens: &[Token], at: usize, features: &BTreeSet<String>) -> (Option<bool>, usize) {
    if let Some((value, end)) = option(tokens, at, features) {
        return (Some(value), end);
    }
    if !matches!(tokens.text(at), "all" | "any" | "not") || tokens.text(at + 1) != "(" {
        let mut end = at;
        while end < tokens.len() && !matches!(tokens.text(end), "," | ")") {
            end = tokens.group_end(end);
        }
        return (None, end);
    }
    let (end, mut next, mut values) = (tokens.group_end(at + 1), at + 2, Vec::new());
    while next < end - 1 {
        let (value, after) = evaluate(tokens, next, features);
        values.push(value);
        next = after + 1;
    }
    let decisive = tokens.text(at) == "any";
    let value = match values.contains(&Some(decisive)) {
        true => Some(decisive),
        false => (!values.contains(&None)).then_some(!decisive),
    };
    (value.map(|value| value != (tokens.text(at) == "not")), end)
}

/// Whether the attributes that `tokens` starts with leave out what they stand on.
pub fn is_left_out(tokens: &[Token], features: &BTreeSet<String>) -> bool {
    tokens.leading_attributes().iter().any(|attribute| match attribute.text(0) {
        "test" | "bench" => attribute.len() == 1,
        "cfg" => evaluate(attribute, 2, features).0 == Some(false),
        _ => false,
    })
}
