//! Telling code that makes a message for stderr, where a bundle may differ from its crates.

use super::tokens::{Kind, Tokens};
use std::ops::Range;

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

/// Whether an expression is `stderr()`, or a variable that a `let` made of it.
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

/// Whether a token's value goes into a message, perhaps by way of a variable that is only for that.
pub fn is_for_message(tokens: &Tokens, at: usize) -> bool {
    let is_only_for_messages = |part: usize| {
        let block = tokens.inside(tokens[part].parent?);
        let start = tokens
            .outermost(block.start..part)
            .filter(|&x| matches!(tokens.text(x), ";" | "let"))
            .last()?;
        let name = start + 1 + usize::from(tokens.next(start) == "mut");
        let is_binding = tokens.text(start) == "let" && matches!(tokens.next(name), "=" | ":");
        let captured = format!("{{{}", tokens.text(name));
        let is_use = |&at: &usize| {
            tokens.text(at) == tokens.text(name)
                || tokens[at].kind == Kind::Literal && tokens.text(at).contains(&captured)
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
    // A function that is given the value could do anything with it.
    let is_formatting =
        |open: &usize| matches!(tokens.text(open.saturating_sub(2)), "format" | "concat");
    let mut parts = [at].into_iter().chain(tokens.groups(at).take_while(is_formatting));
    is_in_message(tokens, at) || parts.any(|part| is_only_for_messages(part) == Some(true))
}
