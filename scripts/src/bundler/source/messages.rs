//! Recognising code that only makes a message for stderr. A judge ignores that text, so a bundle
//! may word it differently from its crates.

use super::tokens::Tokens;
use std::ops::Range;

/// The macros of std that write to stderr, some of them quoting their arguments or their line.
pub const STDERR_MACROS: [&str; 13] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "panic",
    "todo",
    "unimplemented",
    "unreachable",
];

/// Whether a token is part of a message, as `x` is in `eprintln!("{}", x)`, `assert!(ok, "{}", x)`
/// and `result.expect(x)`.
pub fn is_in_message(tokens: &Tokens, at: usize) -> bool {
    let is_message_of = |call: usize| {
        let arguments = tokens.list(tokens.call(call).unwrap_or_default());
        let is_from = |first: usize| arguments.get(first).is_some_and(|x| x.start <= at);
        match tokens.text(call) {
            "eprint" | "eprintln" | "panic" | "unreachable" | "todo" | "unimplemented" => true,
            "assert" | "debug_assert" => is_from(1),
            "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => is_from(2),
            "write" | "writeln" => arguments.first().is_some_and(|x| is_stderr(tokens, x.clone())),
            _ => false,
        }
    };
    let is_expectation =
        |open| tokens.follows(open, &[".", "expect"]) || tokens.follows(open, &[".", "expect_err"]);
    tokens.calls_around(at).chain(tokens.call_from(at)).any(is_message_of)
        || tokens.groups(at).any(is_expectation)
}

/// Whether an expression is `stderr()`, or is `log` after `let log = stderr().lock();`.
fn is_stderr(tokens: &Tokens, expression: Range<usize>) -> bool {
    let last = expression.end - 1;
    let start = tokens.groups(last).last().unwrap_or(0);
    let binds = |&at: &usize| {
        tokens.text(at) == tokens.text(last)
            && (tokens.previous(at) == "let" || tokens.follows(at, &["let", "mut"]))
            && tokens[at].parent.is_some_and(|block| tokens[block].end > last)
    };
    let binding = (start..last).rfind(binds).into_iter();
    let value = binding.flat_map(|at| (at..last).take_while(|&at| tokens.text(at) != ";"));
    expression.chain(value).any(|at| tokens.starts(at, &["stderr", "("]))
}

/// Whether a token's value goes only into messages, directly or through a variable, as in
/// `let place = format!("{}", line!()); eprintln!("{place}");`.
pub fn is_for_message(tokens: &Tokens, at: usize) -> bool {
    let is_only_for_messages = |part: usize| {
        let block = tokens.inside(tokens[part].parent?);
        let start = tokens
            .outermost(block.start..part)
            .filter(|&x| matches!(tokens.text(x), ";" | "let"))
            .last()?;
        let name = start + 1 + usize::from(tokens.next(start) == "mut");
        let is_binding = tokens.text(start) == "let" && matches!(tokens.next(name), "=" | ":");
        let is_use = |&at: &usize| {
            tokens.text(at) == tokens.text(name)
                || tokens[at].captured_names().any(|captured| captured == tokens.text(name))
        };
        let adds =
            |at| tokens.starts(at + 1, &["+", "="]) || tokens.starts(at + 1, &[".", "push_str"]);
        let end = tokens.outermost(part..block.end).find(|&x| tokens.text(x) == ";")?;
        let has_block = tokens.has(start..end, "{");
        Some(
            is_binding
                && !has_block
                && (end..block.end).filter(is_use).all(|x| adds(x) || is_in_message(tokens, x)),
        )
    };
    // Only these two macros may stand between the value and its variable. Any other call could
    // do anything with the value.
    let is_formatting =
        |open: &usize| matches!(tokens.text(open.saturating_sub(2)), "format" | "concat");
    let mut parts = [at].into_iter().chain(tokens.groups(at).take_while(is_formatting));
    is_in_message(tokens, at) || parts.any(|part| is_only_for_messages(part) == Some(true))
}
